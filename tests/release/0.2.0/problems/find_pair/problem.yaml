format: 1
function: find_pair
params:
  - {name: numbers, type: "int[]", length: [2, 100000], range: [-1000000, 1000000]}
  - {name: target, type: int, range: [2 * min(numbers), 2 * max(numbers)]}
returns: int[]
limits: {seconds: 1}
groups:
  examples: 0
  small: {weight: 60, generated: 200, where: {numbers: {length: [2, 1000], range: [-500, 500]}}, all_or_nothing: true}
  large: {weight: 40, generated: 8, all_or_nothing: true, hidden: true}
