cases:
  - {id: tie, args: {n: 5, heights: [9, 1, 9, 0, 2]}}
  - {id: end, args: {n: 5, heights: [3, 1, 9, 0, 10]}}
