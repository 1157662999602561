format: 1
cases:
- id: span-1
  args:
    numbers: [3, 1, 2]
  expected: [1, 3]
- id: span-2
  args:
    numbers: []
  raises: ValueError
