format: 1
class: Lake
method: area
params:
  - {name: grid, type: "int[][]", length: [1, 20], item_length: [1, 20], range: [0, 1], rectangular: true}
  - {name: row, type: int, range: [0, len(grid) - 1]}
  - {name: column, type: int, range: [0, "len(grid[0]) - 1"]}
returns: int
generated: 500
groups: {examples: 1, generated: 3}
