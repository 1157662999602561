format: 1
cases:
- id: long-1
  args:
    n: 30
    heights: [3, 60, 3, 60, 60, 3, 60, 60, 3, 60, 60, 60, 3, 60, 60, 60, 60, 3, 60, 60, 3, 60, 60, 60, 3, 3, 60, 60, 60, 60]
  expected: 1
- id: long-2
  args:
    n: 1
    heights: [2]
  expected: 0
- id: long-3
  args:
    n: 30
    heights: [0, 0, 19, 1, 60, 60, 60, 7, 0, 9, 59, 9, 1, 60, 16, 1, 60, 21, 2, 6, 0, 46, 2, 5, 1, 45, 36, 0, 1, 0]
  expected: 4
- id: long-4
  args:
    n: 30
    heights: [25, 16, 42, 8, 34, 31, 60, 2, 58, 60, 60, 15, 16, 60, 60, 10, 42, 3, 14, 0, 7, 60, 60, 0, 0, 15, 45, 3, 0, 60]
  expected: 6
- id: long-5
  args:
    n: 10
    heights: [3, 3, 3, 3, 20, 20, 20, 20, 20, 20]
  expected: 4
- id: long-6
  args:
    n: 3
    heights: [6, 6, 2]
  expected: 0
- id: long-7
  args:
    n: 6
    heights: [1, 2, 1, 2, 1, 2]
  expected: 1
- id: long-8
  args:
    n: 4
    heights: [2, 2, 1, 1]
  expected: 0
- id: long-9
  args:
    n: 6
    heights: [2, 2, 2, 2, 1, 1]
  expected: 0
- id: long-10
  args:
    n: 24
    heights: [2, 2, 2, 2, 2, 1, 1, 2, 2, 1, 2, 1, 2, 1, 1, 2, 2, 1, 2, 1, 2, 2, 2, 2]
  expected: 0
- id: long-11
  args:
    n: 6
    heights: [2, 2, 2, 1, 2, 2]
  expected: 0
- id: long-12
  args:
    n: 28
    heights: [1, 1, 2, 2, 1, 1, 2, 1, 1, 2, 1, 2, 1, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 2, 2, 1, 2, 1]
  expected: 2
- id: long-13
  args:
    n: 29
    heights: [1, 2, 1, 1, 2, 2, 2, 1, 2, 1, 1, 2, 1, 2, 2, 1, 2, 2, 2, 1, 1, 1, 1, 2, 1, 2, 2, 1, 1]
  expected: 1
- id: long-14
  args:
    n: 5
    heights: [1, 1, 2, 2, 1]
  expected: 2
- id: long-15
  args:
    n: 19
    heights: [2, 2, 1, 1, 2, 1, 1, 1, 2, 1, 1, 1, 2, 2, 2, 2, 1, 2, 2]
  expected: 0
- id: long-16
  args:
    n: 2
    heights: [2, 1]
  expected: 0
- id: long-17
  args:
    n: 12
    heights: [1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 2, 1]
  expected: 1
- id: long-18
  args:
    n: 4
    heights: [1, 2, 2, 2]
  expected: 1
- id: long-19
  args:
    n: 11
    heights: [2, 2, 2, 2, 1, 2, 2, 1, 1, 1, 2]
  expected: 0
- id: long-20
  args:
    n: 6
    heights: [1, 2, 2, 1, 2, 2]
  expected: 1
- id: long-21
  args:
    n: 25
    heights: [2, 1, 2, 1, 1, 1, 2, 2, 1, 1, 2, 1, 2, 1, 1, 1, 2, 1, 1, 1, 1, 1, 2, 2, 1]
  expected: 0
- id: long-22
  args:
    n: 8
    heights: [2, 2, 2, 1, 2, 1, 2, 2]
  expected: 0
- id: long-23
  args:
    n: 23
    heights: [1, 2, 1, 1, 1, 2, 1, 1, 1, 2, 1, 2, 1, 2, 2, 2, 2, 2, 1, 1, 1, 1, 2]
  expected: 1
- id: long-24
  args:
    n: 27
    heights: [1, 1, 2, 2, 1, 2, 2, 2, 2, 2, 2, 1, 1, 2, 1, 1, 1, 1, 1, 1, 1, 2, 2, 1, 1, 1, 2]
  expected: 2
- id: long-25
  args:
    n: 7
    heights: [2, 1, 2, 2, 1, 1, 1]
  expected: 0
- id: long-26
  args:
    n: 10
    heights: [1, 2, 1, 1, 1, 2, 2, 2, 1, 1]
  expected: 1
- id: long-27
  args:
    n: 22
    heights: [1, 2, 2, 2, 1, 1, 2, 2, 1, 2, 2, 2, 2, 1, 1, 2, 1, 1, 1, 1, 1, 1]
  expected: 1
- id: long-28
  args:
    n: 18
    heights: [1, 1, 1, 2, 1, 2, 1, 1, 2, 1, 1, 1, 1, 1, 1, 1, 2, 2]
  expected: 3
- id: long-29
  args:
    n: 30
    heights: [2, 2, 2, 2, 1, 1, 1, 2, 1, 1, 2, 2, 2, 2, 1, 1, 2, 1, 1, 1, 2, 2, 2, 1, 2, 2, 2, 1, 2, 1]
  expected: 0
- id: long-30
  args:
    n: 7
    heights: [2, 2, 1, 2, 1, 1, 1]
  expected: 0
- id: long-31
  args:
    n: 20
    heights: [1, 2, 1, 2, 1, 1, 2, 2, 1, 2, 1, 2, 1, 2, 2, 1, 2, 1, 1, 2]
  expected: 1
- id: long-32
  args:
    n: 12
    heights: [2, 1, 1, 2, 1, 1, 1, 1, 2, 2, 1, 1]
  expected: 0
- id: long-33
  args:
    n: 13
    heights: [2, 1, 1, 2, 1, 2, 1, 2, 1, 2, 1, 1, 1]
  expected: 0
- id: long-34
  args:
    n: 20
    heights: [1, 1, 2, 1, 2, 2, 1, 2, 2, 1, 1, 1, 2, 2, 2, 2, 1, 1, 2, 1]
  expected: 2
- id: long-35
  args:
    n: 14
    heights: [1, 1, 1, 1, 1, 1, 1, 2, 2, 1, 2, 2, 1, 1]
  expected: 7
- id: long-36
  args:
    n: 9
    heights: [2, 2, 2, 1, 2, 1, 2, 2, 1]
  expected: 0
- id: long-37
  args:
    n: 11
    heights: [1, 2, 2, 1, 1, 1, 1, 2, 2, 2, 1]
  expected: 1
- id: long-38
  args:
    n: 7
    heights: [1, 1, 2, 1, 2, 1, 1]
  expected: 2
- id: long-39
  args:
    n: 6
    heights: [1, 2, 2, 2, 1, 2]
  expected: 1
- id: long-40
  args:
    n: 10
    heights: [2, 1, 1, 1, 1, 1, 2, 2, 1, 2]
  expected: 0
- id: long-41
  args:
    n: 9
    heights: [1, 1, 2, 2, 1, 1, 1, 2, 2]
  expected: 2
- id: long-42
  args:
    n: 23
    heights: [1, 1, 1, 2, 2, 1, 1, 2, 1, 2, 2, 2, 1, 1, 2, 1, 1, 2, 1, 2, 2, 2, 1]
  expected: 3
- id: long-43
  args:
    n: 26
    heights: [1, 1, 1, 2, 2, 1, 1, 2, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 1, 2, 2, 2, 1, 1, 2, 1]
  expected: 3
- id: long-44
  args:
    n: 4
    heights: [1, 2, 2, 1]
  expected: 1
- id: long-45
  args:
    n: 12
    heights: [2, 1, 2, 1, 1, 1, 2, 1, 2, 1, 1, 2]
  expected: 0
- id: long-46
  args:
    n: 10
    heights: [2, 1, 1, 2, 1, 1, 2, 1, 2, 1]
  expected: 0
- id: long-47
  args:
    n: 25
    heights: [2, 2, 2, 1, 2, 2, 2, 1, 2, 2, 2, 2, 1, 2, 2, 1, 2, 2, 1, 1, 1, 2, 1, 2, 2]
  expected: 0
- id: long-48
  args:
    n: 16
    heights: [1, 1, 2, 1, 1, 2, 1, 1, 1, 2, 2, 1, 2, 2, 2, 1]
  expected: 2
- id: long-49
  args:
    n: 18
    heights: [1, 1, 2, 1, 1, 2, 1, 1, 1, 2, 1, 2, 1, 1, 1, 2, 2, 2]
  expected: 2
- id: long-50
  args:
    n: 13
    heights: [1, 1, 2, 2, 2, 1, 1, 1, 1, 2, 1, 2, 1]
  expected: 2
- id: long-51
  args:
    n: 17
    heights: [2, 2, 1, 1, 1, 2, 2, 1, 1, 2, 2, 2, 2, 1, 2, 2, 2]
  expected: 0
- id: long-52
  args:
    n: 2
    heights: [1, 2]
  expected: 1
- id: long-53
  args:
    n: 2
    heights: [1, 1]
  expected: 0
- id: long-54
  args:
    n: 19
    heights: [2, 1, 2, 2, 2, 2, 1, 2, 2, 2, 2, 1, 2, 1, 2, 2, 2, 2, 2]
  expected: 0
- id: long-55
  args:
    n: 6
    heights: [2, 2, 2, 2, 2, 2]
  expected: 0
- id: long-56
  args:
    n: 2
    heights: [2, 2]
  expected: 0
- id: long-57
  args:
    n: 24
    heights: [1, 1, 1, 2, 2, 2, 1, 2, 2, 1, 1, 2, 2, 2, 1, 1, 1, 2, 2, 2, 1, 1, 2, 1]
  expected: 3
- id: long-58
  args:
    n: 17
    heights: [2, 2, 2, 1, 1, 2, 2, 2, 1, 2, 2, 2, 2, 2, 2, 2, 1]
  expected: 0
- id: long-59
  args:
    n: 30
    heights: [1, 2, 1, 2, 1, 1, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 1, 2, 1, 1, 1, 2, 2, 2, 1, 2, 1, 2, 2, 1]
  expected: 1
- id: long-60
  args:
    n: 21
    heights: [2, 2, 1, 1, 1, 2, 2, 1, 1, 2, 1, 2, 2, 2, 1, 2, 2, 1, 2, 1, 2]
  expected: 0
