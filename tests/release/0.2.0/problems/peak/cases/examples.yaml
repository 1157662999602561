cases:
  - {id: middle, why: The peak is inside., args: {n: 3, heights: [1, 5, 2]}, expected: 1}
  - {id: last, args: {n: 2, heights: [0, 4]}, expected: 1}
