format: 1
cases:
- id: short-1
  args:
    n: 4
    heights: [1, 1, 1, 7]
  expected: 3
- id: short-2
  args:
    n: 1
    heights: [1]
  expected: 0
- id: short-3
  args:
    n: 4
    heights: [1, 1, 1, 1]
  expected: 0
- id: short-4
  args:
    n: 4
    heights: [6, 2, 6, 6]
  expected: 0
- id: short-5
  args:
    n: 3
    heights: [2, 1, 1]
  expected: 0
- id: short-6
  args:
    n: 3
    heights: [2, 1, 2]
  expected: 0
- id: short-7
  args:
    n: 3
    heights: [2, 2, 2]
  expected: 0
- id: short-8
  args:
    n: 3
    heights: [1, 1, 1]
  expected: 0
- id: short-9
  args:
    n: 2
    heights: [2, 1]
  expected: 0
- id: short-10
  args:
    n: 4
    heights: [1, 2, 1, 2]
  expected: 1
- id: short-11
  args:
    n: 1
    heights: [2]
  expected: 0
- id: short-12
  args:
    n: 3
    heights: [1, 2, 2]
  expected: 1
- id: short-13
  args:
    n: 4
    heights: [2, 2, 1, 1]
  expected: 0
- id: short-14
  args:
    n: 2
    heights: [2, 2]
  expected: 0
- id: short-15
  args:
    n: 4
    heights: [1, 1, 2, 1]
  expected: 2
- id: short-16
  args:
    n: 2
    heights: [1, 2]
  expected: 1
- id: short-17
  args:
    n: 2
    heights: [1, 1]
  expected: 0
- id: short-18
  args:
    n: 4
    heights: [1, 2, 2, 1]
  expected: 1
- id: short-19
  args:
    n: 4
    heights: [2, 1, 2, 1]
  expected: 0
- id: short-20
  args:
    n: 3
    heights: [1, 1, 2]
  expected: 2
- id: short-21
  args:
    n: 4
    heights: [2, 2, 1, 2]
  expected: 0
- id: short-22
  args:
    n: 3
    heights: [2, 2, 1]
  expected: 0
- id: short-23
  args:
    n: 3
    heights: [1, 2, 1]
  expected: 1
- id: short-24
  args:
    n: 4
    heights: [1, 1, 2, 2]
  expected: 2
- id: short-25
  args:
    n: 4
    heights: [2, 1, 2, 2]
  expected: 0
- id: short-26
  args:
    n: 4
    heights: [1, 2, 2, 2]
  expected: 1
- id: short-27
  args:
    n: 4
    heights: [2, 1, 1, 1]
  expected: 0
- id: short-28
  args:
    n: 4
    heights: [2, 1, 1, 2]
  expected: 0
- id: short-29
  args:
    n: 4
    heights: [1, 1, 1, 2]
  expected: 3
- id: short-30
  args:
    n: 4
    heights: [1, 2, 1, 1]
  expected: 1
- id: short-31
  args:
    n: 4
    heights: [2, 2, 2, 1]
  expected: 0
- id: short-32
  args:
    n: 4
    heights: [2, 2, 2, 2]
  expected: 0
- id: short-33
  args:
    n: 4
    heights: [0, 8, 4, 0]
  expected: 1
- id: short-34
  args:
    n: 3
    heights: [3, 4, 6]
  expected: 2
- id: short-35
  args:
    n: 4
    heights: [7, 7, 0, 0]
  expected: 0
- id: short-36
  args:
    n: 3
    heights: [6, 4, 6]
  expected: 0
- id: short-37
  args:
    n: 2
    heights: [3, 1]
  expected: 0
- id: short-38
  args:
    n: 3
    heights: [6, 2, 5]
  expected: 0
- id: short-39
  args:
    n: 4
    heights: [7, 2, 8, 1]
  expected: 2
- id: short-40
  args:
    n: 2
    heights: [3, 3]
  expected: 0
