format: 1
class: Summary
method: describe
params:
  - {name: name, type: String, length: [0, 8]}
  - {name: count, type: int}
  - {name: total, type: long}
  - {name: share, type: double}
  - {name: initial, type: char}
  - {name: open, type: boolean}
  - {name: counts, type: "int[]", length: [0, 4], range: [-9, 9]}
  - {name: totals, type: "long[]", length: [0, 4]}
  - {name: shares, type: "double[]", length: [0, 4], range: [0, 1]}
  - {name: initials, type: "char[]", length: [1, 4], alphabet: abc}
  - {name: flags, type: "boolean[]", length: [0, 4]}
  - {name: names, type: "String[]", length: [0, 3], item_length: [1, 3], alphabet: xyz}
returns: String
generated: 300
