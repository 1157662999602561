format: 1
function: peak
params:
- {name: n, type: int, range: [1, 30]}
- {name: heights, type: 'int[]', length: n, range: [0, 2 * n]}
returns: int
generated: 0
compare: unknown
groups:
  examples: 10
  short: {weight: 30, where: {n: [1, 4]}, all_or_nothing: true}
  long: {weight: 40}
