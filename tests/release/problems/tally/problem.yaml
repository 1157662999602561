format: 1
class: Tally
method: countAbove
params:
  # Types: int, long, double, char, String, boolean, and arrays such as String[].
  - name: numbers
    type: int[]
    length: [0, 50]
    range: [-1000, 1000]  # a String takes `length` and `alphabet` instead
  - name: limit
    type: int
    range: [-1000, 1000]
returns: int
limits: {seconds: 2, megabytes: 256}
