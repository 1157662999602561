format: 1
function: peak
params:
  - {name: n, type: int, range: [1, 30]}
  - {name: heights, type: "int[]", length: n, range: [0, 2 * n]}
returns: int
groups:
  examples: 10
  secret: {weight: 20, hidden: true}
  short: {weight: 30, generated: 40, where: {n: [1, 4]}, all_or_nothing: true}
  long: {weight: 40, generated: 60}
