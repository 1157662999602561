cases:
  - {id: land, args: {grid: [[0, 1]], row: 0, column: 0}, expected: 0}
  - {id: ring, args: {grid: [[1, 1, 1], [1, 0, 1], [1, 1, 1]], row: 2, column: 1}, expected: 8}
  - id: corners
    why: Cells that touch only at a corner are two lakes.
    args: {grid: [[1, 0], [0, 1]], row: 0, column: 0}
    expected: 1
