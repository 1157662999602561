cases:
  - {id: two-pairs, args: {numbers: [1, 4, 2, 3], target: 5}, expected: [0, 1]}
  - {id: equal-values, args: {numbers: [3, 1, 3], target: 6}, expected: [2, 0]}
  - id: no-pair
    why: An element cannot pair with itself.
    args: {numbers: [3, 1, 4], target: 6}
    expected: []
