format: 1
cases:
- id: generated-1
  args:
    numbers: [-10, 2, -20, 15, -19, -20, -20, 14, -8, -15]
  expected: [-20, 15]
- id: generated-2
  args:
    numbers: []
  raises: ValueError
- id: generated-3
  args:
    numbers: [-19, -19, -19, -19, -19, -19, -19, -19, -19, -19]
  expected: [-19, -19]
- id: generated-4
  args:
    numbers: [18, -19, -20, 6, 1, 20, -20, 9, 20]
  expected: [-20, 20]
- id: generated-5
  args:
    numbers: [-20, 6, -20]
  expected: [-20, 6]
- id: generated-6
  args:
    numbers: [-4, 20, 20]
  expected: [-4, 20]
- id: generated-7
  args:
    numbers: [20, 20, 13, -9, -20, -20]
  expected: [-20, 20]
- id: generated-8
  args:
    numbers: [-3, -3]
  expected: [-3, -3]
- id: generated-9
  args:
    numbers: [-20, -19, 7]
  expected: [-20, 7]
- id: generated-10
  args:
    numbers: [19, 17]
  expected: [17, 19]
- id: generated-11
  args:
    numbers: [4]
  expected: [4, 4]
- id: generated-12
  args:
    numbers: [18, 18, 1, 1, 1, -1, -1]
  expected: [-1, 18]
- id: generated-13
  args:
    numbers: [14, -17, 14, 14, -17, 14, 14, -17, 14, 14]
  expected: [-17, 14]
- id: generated-14
  args:
    numbers: [-12, -7, 19, -8, 3, -9]
  expected: [-12, 19]
- id: generated-15
  args:
    numbers: [14]
  expected: [14, 14]
- id: generated-16
  args:
    numbers: [-16, -16, -16, -16, -16, -16, -16, -16, -16, -16]
  expected: [-16, -16]
- id: generated-17
  args:
    numbers: [-1, -4, 2, -19, -20, 4, -3, 2]
  expected: [-20, 4]
- id: generated-18
  args:
    numbers: [2, 7, -5, 7, -2, -19, 19, -2, -20]
  expected: [-20, 19]
- id: generated-19
  args:
    numbers: [-15, -14, 19, -10, -19, 0, 0, -5, 18, 4]
  expected: [-19, 19]
- id: generated-20
  args:
    numbers: [-19, 17, -19, 17, -19, -19, 17, -19, -19]
  expected: [-19, 17]
- id: generated-21
  args:
    numbers: [20, 20, 20, 8]
  expected: [8, 20]
- id: generated-22
  args:
    numbers: [12, 12, -3, -3, 10, 12, -19, -4, -4]
  expected: [-19, 12]
- id: generated-23
  args:
    numbers: [-18, 18, -20, 6, -1, -6, 1, 18, 20, -18]
  expected: [-20, 20]
- id: generated-24
  args:
    numbers: [-14, -14, -14, -1, -14, -1, -1, 19, 20]
  expected: [-14, 20]
- id: generated-25
  args:
    numbers: [20, 20, 10, 20, -1, -1, 20, -20, -20, -20]
  expected: [-20, 20]
- id: generated-26
  args:
    numbers: [20, 20, 20, 20, -13, -13, -13, -13, -13]
  expected: [-13, 20]
- id: generated-27
  args:
    numbers: [-2, 18, -2, -2, 18, -2, 18, 18, 18, 18]
  expected: [-2, 18]
- id: generated-28
  args:
    numbers: [16]
  expected: [16, 16]
- id: generated-29
  args:
    numbers: [0, 0, 19, 0, 19, 0]
  expected: [0, 19]
- id: generated-30
  args:
    numbers: [7, -7, 19, 7]
  expected: [-7, 19]
- id: generated-31
  args:
    numbers: [-14]
  expected: [-14, -14]
- id: generated-32
  args:
    numbers: [-13, -13, -13, -13, -13, -13, -13, -13, -13]
  expected: [-13, -13]
- id: generated-33
  args:
    numbers: [-8, -8, 3, -8, 7, -4, 2, -4, 4, -8]
  expected: [-8, 7]
- id: generated-34
  args:
    numbers: [20, 20, 20, 20, 20, 20, 20, 20, 20, 20]
  expected: [20, 20]
- id: generated-35
  args:
    numbers: [2, 2, 2, 2, 2, 2, 2, 2, 2, 2]
  expected: [2, 2]
- id: generated-36
  args:
    numbers: [3, -20, -20, 15, -1, -1, -1, -20]
  expected: [-20, 15]
- id: generated-37
  args:
    numbers: [-2]
  expected: [-2, -2]
- id: generated-38
  args:
    numbers: [-6, -6, -6, -6]
  expected: [-6, -6]
- id: generated-39
  args:
    numbers: [7, -20, 20, -1, 15, 20, 3, 9, -19, 20]
  expected: [-20, 20]
- id: generated-40
  args:
    numbers: [-1, -19, 1]
  expected: [-19, 1]
- id: generated-41
  args:
    numbers: [20, -8, -8, 20]
  expected: [-8, 20]
- id: generated-42
  args:
    numbers: [-19]
  expected: [-19, -19]
- id: generated-43
  args:
    numbers: [-3]
  expected: [-3, -3]
- id: generated-44
  args:
    numbers: [20, 20, 20, 20]
  expected: [20, 20]
- id: generated-45
  args:
    numbers: [-19, -19, 2, 2, 2, 2, 2, -19, 2, -19]
  expected: [-19, 2]
- id: generated-46
  args:
    numbers: [15, 8, 4, 1, 19, -19, 20, 0, -20, 17]
  expected: [-20, 20]
- id: generated-47
  args:
    numbers: [19, -1]
  expected: [-1, 19]
- id: generated-48
  args:
    numbers: [-20, -20, -20, -20, -20, -19, -19, -20, -19, -19]
  expected: [-20, -19]
- id: generated-49
  args:
    numbers: [-13]
  expected: [-13, -13]
- id: generated-50
  args:
    numbers: [-19, -19, -19, -16, -19, 5, 19, -19, -19, 5]
  expected: [-19, 19]
- id: generated-51
  args:
    numbers: [20]
  expected: [20, 20]
- id: generated-52
  args:
    numbers: [0, 0, 0, 0, 0]
  expected: [0, 0]
- id: generated-53
  args:
    numbers: [-18, -18, -18, -18, -18]
  expected: [-18, -18]
- id: generated-54
  args:
    numbers: [-4, -4, -4, -4, -4, -4, -9, -4, -4, -4]
  expected: [-9, -4]
- id: generated-55
  args:
    numbers: [20, 20, 1, 20, 20, 20, 5, 1, 20, 20]
  expected: [1, 20]
- id: generated-56
  args:
    numbers: [2, 2, 2, 2, -6, 20]
  expected: [-6, 20]
- id: generated-57
  args:
    numbers: [-8, -8]
  expected: [-8, -8]
- id: generated-58
  args:
    numbers: [-19, -1, -19, -1, -10, -19, -1]
  expected: [-19, -1]
- id: generated-59
  args:
    numbers: [4, 4, 4]
  expected: [4, 4]
- id: generated-60
  args:
    numbers: [0, 0, -3, -3, 0, 0, 0]
  expected: [-3, 0]
- id: generated-61
  args:
    numbers: [7, -11]
  expected: [-11, 7]
- id: generated-62
  args:
    numbers: [-4, 20, -4, -20, 15, 18, 20, -8, -1, -1]
  expected: [-20, 20]
- id: generated-63
  args:
    numbers: [-19, -13, -19, -19]
  expected: [-19, -13]
- id: generated-64
  args:
    numbers: [7, 0, 0, 0, 8, 8]
  expected: [0, 8]
- id: generated-65
  args:
    numbers: [-18]
  expected: [-18, -18]
- id: generated-66
  args:
    numbers: [-16, -16]
  expected: [-16, -16]
- id: generated-67
  args:
    numbers: [20, -6, -15, -20, -20, 20]
  expected: [-20, 20]
- id: generated-68
  args:
    numbers: [18, 18, 18, 18, 18, 18, 18, 18, 18, 18]
  expected: [18, 18]
- id: generated-69
  args:
    numbers: [-8, -20]
  expected: [-20, -8]
- id: generated-70
  args:
    numbers: [7, 8, -14, 16, -14]
  expected: [-14, 16]
- id: generated-71
  args:
    numbers: [-20, -19, -18, -4, 20, -20, 20, -3, -1, -20]
  expected: [-20, 20]
- id: generated-72
  args:
    numbers: [9, 9, 9, 9, 9, 9, 9, 9, 9, 9]
  expected: [9, 9]
- id: generated-73
  args:
    numbers: [19, -6, -19, 0, -20, 20, 2, -17, -1, -20]
  expected: [-20, 20]
- id: generated-74
  args:
    numbers: [20, 20, 20, 5, 2, -1, -1, -1, -1, -5]
  expected: [-5, 20]
- id: generated-75
  args:
    numbers: [5, 20, -15]
  expected: [-15, 20]
- id: generated-76
  args:
    numbers: [11, 11, 0, 0, 0, 0, 11, 11, 11]
  expected: [0, 11]
- id: generated-77
  args:
    numbers: [-20, -5]
  expected: [-20, -5]
- id: generated-78
  args:
    numbers: [-7, -7, -7, -7, -7]
  expected: [-7, -7]
- id: generated-79
  args:
    numbers: [10, 10, 10, 10, 10, 10]
  expected: [10, 10]
- id: generated-80
  args:
    numbers: [13, 13, 13, 13, 13, 13, 13]
  expected: [13, 13]
- id: generated-81
  args:
    numbers: [-20, -20, -20, -20, -20, -20, -20, -20, -20, -20]
  expected: [-20, -20]
- id: generated-82
  args:
    numbers: [20, 20, 20]
  expected: [20, 20]
- id: generated-83
  args:
    numbers: [-17, 13, 15]
  expected: [-17, 15]
- id: generated-84
  args:
    numbers: [-5, -10, -5, -10, -5, -5, -5, -10]
  expected: [-10, -5]
- id: generated-85
  args:
    numbers: [20, 20, 20, 20, 11, -18, -18, 20, -18, 20]
  expected: [-18, 20]
- id: generated-86
  args:
    numbers: [-20, -20, -20]
  expected: [-20, -20]
- id: generated-87
  args:
    numbers: [3, 3, 3, 3, 3, 3, 3, 3, 3, 3]
  expected: [3, 3]
- id: generated-88
  args:
    numbers: [-19, -19, -4, -4, -4, -8, -19, -8, 20, -4]
  expected: [-19, 20]
- id: generated-89
  args:
    numbers: [-8, 20, 20, 20, 14, 19, 14, 19, 20, 20]
  expected: [-8, 20]
- id: generated-90
  args:
    numbers: [-9]
  expected: [-9, -9]
- id: generated-91
  args:
    numbers: [-19, -18, -20, -19]
  expected: [-20, -18]
- id: generated-92
  args:
    numbers: [-19, -19, -4, -11, -19, -19, -19, -19]
  expected: [-19, -4]
- id: generated-93
  args:
    numbers: [5, -10, -19, 1, -6, 20, 1, -19, 0, 20]
  expected: [-19, 20]
- id: generated-94
  args:
    numbers: [4, 4, 0, 8, 4, 4, 0]
  expected: [0, 8]
- id: generated-95
  args:
    numbers: [-19, -9, -17, -6, -20, 0, 12, -8, -19, -20]
  expected: [-20, 12]
- id: generated-96
  args:
    numbers: [-20]
  expected: [-20, -20]
- id: generated-97
  args:
    numbers: [-9, -9]
  expected: [-9, -9]
- id: generated-98
  args:
    numbers: [-19, -19, -19, 20]
  expected: [-19, 20]
- id: generated-99
  args:
    numbers: [20, 20, 0, 20, 1, 0, 0, 20, 0, 1]
  expected: [0, 20]
- id: generated-100
  args:
    numbers: [-19, -19, -19, -19, -19, -20]
  expected: [-20, -19]
- id: generated-101
  args:
    numbers: [8, 3, -20, -20, -2, 6, -5, -20, -19, -2]
  expected: [-20, 8]
- id: generated-102
  args:
    numbers: [-4, -4, -19, -4]
  expected: [-19, -4]
- id: generated-103
  args:
    numbers: [0, -20, 18, -14, -19, -20, 18]
  expected: [-20, 18]
- id: generated-104
  args:
    numbers: [9, 9, 9]
  expected: [9, 9]
- id: generated-105
  args:
    numbers: [2, 2, 2, 2, 2, 2, 2, 2, 2, 3]
  expected: [2, 3]
- id: generated-106
  args:
    numbers: [-19, -17, -15, -11, -19, -19, 16, -19, 20, 20]
  expected: [-19, 20]
- id: generated-107
  args:
    numbers: [14, -20, 14, -20, 14, -20]
  expected: [-20, 14]
- id: generated-108
  args:
    numbers: [17, 17, 17, 17]
  expected: [17, 17]
- id: generated-109
  args:
    numbers: [-2, -2, 20, 20, -2]
  expected: [-2, 20]
- id: generated-110
  args:
    numbers: [-4]
  expected: [-4, -4]
- id: generated-111
  args:
    numbers: [-10, 11, -20, -16, 10, -20]
  expected: [-20, 11]
- id: generated-112
  args:
    numbers: [9, 9, 9, 9, 9]
  expected: [9, 9]
- id: generated-113
  args:
    numbers: [0, 0, 0, 0, 7, 0, 0, 0]
  expected: [0, 7]
- id: generated-114
  args:
    numbers: [-12, 4, 0, -12, 0, 4, -1, 2, -9]
  expected: [-12, 4]
- id: generated-115
  args:
    numbers: [12, -19, 12, -19, -19]
  expected: [-19, 12]
- id: generated-116
  args:
    numbers: [-2, -2, -2, -2, -20, -20, -20, -2, -20]
  expected: [-20, -2]
- id: generated-117
  args:
    numbers: [-20, 20, 20, 8, -20, -5, 9, 20, -5, 14]
  expected: [-20, 20]
- id: generated-118
  args:
    numbers: [-10, -10]
  expected: [-10, -10]
- id: generated-119
  args:
    numbers: [-8, -8, -8, -8, -8, -8, -8, -8, -8, 2]
  expected: [-8, 2]
- id: generated-120
  args:
    numbers: [-19, 1, -15, 0]
  expected: [-19, 1]
- id: generated-121
  args:
    numbers: [-20, -20, -20, -13, -19, -19, -20, -20, 20, -19]
  expected: [-20, 20]
- id: generated-122
  args:
    numbers: [-1, -1, 19, -4, -4, -4, 19, -4, -4, 19]
  expected: [-4, 19]
- id: generated-123
  args:
    numbers: [13, -20, -20, -20, -19, -16, 20, 0, -19, 20]
  expected: [-20, 20]
- id: generated-124
  args:
    numbers: [16, 16, -3, 16]
  expected: [-3, 16]
- id: generated-125
  args:
    numbers: [-20, -12, -1, 9, 12, 13, 14, 17, 19, 20]
  expected: [-20, 20]
- id: generated-126
  args:
    numbers: [20, 16, 16, -9, 20, -3, 2, -20, 6, -1]
  expected: [-20, 20]
- id: generated-127
  args:
    numbers: [20, 0, 20, 0]
  expected: [0, 20]
- id: generated-128
  args:
    numbers: [-2, -2, -2, -2, -2, -2, -2, -2, 3, -2]
  expected: [-2, 3]
- id: generated-129
  args:
    numbers: [1, 1, 1, 1, 1, 1, 1, -20, 1]
  expected: [-20, 1]
- id: generated-130
  args:
    numbers: [6, -8, 6, 6, 6, 6, -8, 6, 6, 6]
  expected: [-8, 6]
- id: generated-131
  args:
    numbers: [-18, 1, 1]
  expected: [-18, 1]
- id: generated-132
  args:
    numbers: [-17, -17]
  expected: [-17, -17]
- id: generated-133
  args:
    numbers: [-20, -2, -20, 0, -10, 15, -8]
  expected: [-20, 15]
- id: generated-134
  args:
    numbers: [1, 19, 19, -3, 3, -17]
  expected: [-17, 19]
- id: generated-135
  args:
    numbers: [1]
  expected: [1, 1]
- id: generated-136
  args:
    numbers: [3, 19, 20, 8]
  expected: [3, 20]
- id: generated-137
  args:
    numbers: [4, 4, 4, 4, 4]
  expected: [4, 4]
- id: generated-138
  args:
    numbers: [20, -16]
  expected: [-16, 20]
- id: generated-139
  args:
    numbers: [-20, 6, 6, -20, -20, 20, 2, -20, 6, 20]
  expected: [-20, 20]
- id: generated-140
  args:
    numbers: [13, 13, 13, 6, 13, 13, 6, 6, 6, 13]
  expected: [6, 13]
- id: generated-141
  args:
    numbers: [19, -20, 19]
  expected: [-20, 19]
- id: generated-142
  args:
    numbers: [-8]
  expected: [-8, -8]
- id: generated-143
  args:
    numbers: [16, -2, 16]
  expected: [-2, 16]
- id: generated-144
  args:
    numbers: [1, 1, -4, 1]
  expected: [-4, 1]
- id: generated-145
  args:
    numbers: [4, 4, -12, -20, 20, 18, 20, -20, 4, -20]
  expected: [-20, 20]
- id: generated-146
  args:
    numbers: [3, 20, -19, 5, 16, -13, 20, -20, 20]
  expected: [-20, 20]
- id: generated-147
  args:
    numbers: [-7, 0, 20, 4, -14, 4, -7, -12, -7, 4]
  expected: [-14, 20]
- id: generated-148
  args:
    numbers: [-9, 19, -9, -9, -9, -9, -10]
  expected: [-10, 19]
- id: generated-149
  args:
    numbers: [-1, -1, -1, -1, -1, -1, -1, -1, 4, -1]
  expected: [-1, 4]
- id: generated-150
  args:
    numbers: [-18, 10, -18, 10, 0, -18, 20, 12, 19]
  expected: [-18, 20]
- id: generated-151
  args:
    numbers: [20, 20, 20, -1, 20, 20, -1, -1, 20, -1]
  expected: [-1, 20]
- id: generated-152
  args:
    numbers: [0, 0]
  expected: [0, 0]
- id: generated-153
  args:
    numbers: [11]
  expected: [11, 11]
- id: generated-154
  args:
    numbers: [19, 19, 19, 19, 19, 19, 19, 19, 19]
  expected: [19, 19]
- id: generated-155
  args:
    numbers: [12, 12, -20, -20, -20, -20, -20, 12, -20, -20]
  expected: [-20, 12]
- id: generated-156
  args:
    numbers: [14, 11]
  expected: [11, 14]
- id: generated-157
  args:
    numbers: [17, 0, 15, 11, -20, -3]
  expected: [-20, 17]
- id: generated-158
  args:
    numbers: [8, 1, 1, 1, 1, 20, 1, 20, 1, -5]
  expected: [-5, 20]
- id: generated-159
  args:
    numbers: [15, 15, 5, 15, 15, 5]
  expected: [5, 15]
- id: generated-160
  args:
    numbers: [15, 15, 15, 15, 15, 15, 15, 15, 15]
  expected: [15, 15]
- id: generated-161
  args:
    numbers: [0, 0, 0, -10, -20, -1, 0, -1, 19, -1]
  expected: [-20, 19]
- id: generated-162
  args:
    numbers: [20, 20, -20, 8, 3, -5, -20, 2, -19, -19]
  expected: [-20, 20]
- id: generated-163
  args:
    numbers: [19]
  expected: [19, 19]
- id: generated-164
  args:
    numbers: [19, 19, 9, 9, 9, 6, 6, 6]
  expected: [6, 19]
- id: generated-165
  args:
    numbers: [-1, -1, -1, -1, -1, -1, -1]
  expected: [-1, -1]
- id: generated-166
  args:
    numbers: [-13, 19, -15, 4, -18, -12, 1, 0]
  expected: [-18, 19]
- id: generated-167
  args:
    numbers: [5, 20, 5, 5, 10, 5]
  expected: [5, 20]
- id: generated-168
  args:
    numbers: [19, 19, 19, 20, 20, 19, 20, 20, 20]
  expected: [19, 20]
- id: generated-169
  args:
    numbers: [-17, -14, 20, 0, 3]
  expected: [-17, 20]
- id: generated-170
  args:
    numbers: [-20, -20, -19, 2, -19, 20]
  expected: [-20, 20]
- id: generated-171
  args:
    numbers: [-19, 18, 1, -4, 1, 7, 7, -2, -4, 19]
  expected: [-19, 19]
- id: generated-172
  args:
    numbers: [-2, -2, -2, -2, -2, -2, -2, -2, -2, -2]
  expected: [-2, -2]
- id: generated-173
  args:
    numbers: [-1, -1, -1, -1, -1, -1, 20, -1, 20, 20]
  expected: [-1, 20]
- id: generated-174
  args:
    numbers: [20, -5, -12, 19, -12, 4, -19, 0, -3, -20]
  expected: [-20, 20]
- id: generated-175
  args:
    numbers: [6, 6]
  expected: [6, 6]
- id: generated-176
  args:
    numbers: [-9, 11, -9, -7, -1, 20, 11, -20, -20, 20]
  expected: [-20, 20]
- id: generated-177
  args:
    numbers: [-20, -20, -20, -20, -20, -20, -20]
  expected: [-20, -20]
- id: generated-178
  args:
    numbers: [7]
  expected: [7, 7]
- id: generated-179
  args:
    numbers: [-20, -19, -19, -18, -13, -11, -1, 1, 19, 20]
  expected: [-20, 20]
- id: generated-180
  args:
    numbers: [16, 1, 16, 16, 16, 1, 1, 1, 16]
  expected: [1, 16]
- id: generated-181
  args:
    numbers: [-9, -9, -9, -9, -9, -9, -9]
  expected: [-9, -9]
- id: generated-182
  args:
    numbers: [-13, -20, -20]
  expected: [-20, -13]
- id: generated-183
  args:
    numbers: [18, 18, 18, -19, -19, 14, 18, -19, 18, 18]
  expected: [-19, 18]
- id: generated-184
  args:
    numbers: [-12, 5, -20, 6, -2, -5, -1, -17, -2, 6]
  expected: [-20, 6]
- id: generated-185
  args:
    numbers: [3, 3, 3, -2]
  expected: [-2, 3]
- id: generated-186
  args:
    numbers: [-20, -20, 8, -20, 20, -20, -20, 0, 20, 19]
  expected: [-20, 20]
- id: generated-187
  args:
    numbers: [18, -9, -20, -3, 20, 10, -9, 12]
  expected: [-20, 20]
- id: generated-188
  args:
    numbers: [5, 1, 20, 18, -20, 1, -20, 18, -7, -20]
  expected: [-20, 20]
- id: generated-189
  args:
    numbers: [0]
  expected: [0, 0]
- id: generated-190
  args:
    numbers: [-14, -14, -14]
  expected: [-14, -14]
- id: generated-191
  args:
    numbers: [8, -20, -20, -16, -20, 19]
  expected: [-20, 19]
- id: generated-192
  args:
    numbers: [7, 7, 7, 7, 7, 7]
  expected: [7, 7]
- id: generated-193
  args:
    numbers: [-20, -20, -1, 20, 3, -20, 1, 1]
  expected: [-20, 20]
- id: generated-194
  args:
    numbers: [-20, -20, -20, 20, 20, 20, -20, 19, -20, 19]
  expected: [-20, 20]
- id: generated-195
  args:
    numbers: [-18, -10]
  expected: [-18, -10]
- id: generated-196
  args:
    numbers: [-19, -19, 7, -2, -19, -19, 3, -12, 20, -15]
  expected: [-19, 20]
- id: generated-197
  args:
    numbers: [20, 9, -20, -2, 1, 2, 12, -3]
  expected: [-20, 20]
- id: generated-198
  args:
    numbers: [-20, -20]
  expected: [-20, -20]
- id: generated-199
  args:
    numbers: [-10, -10, -10, -10, -10]
  expected: [-10, -10]
- id: generated-200
  args:
    numbers: [20, 5, 20, -2, 20, 20, -8, -13, 20, 20]
  expected: [-13, 20]
- id: generated-201
  args:
    numbers: [-19, -9, 20]
  expected: [-19, 20]
- id: generated-202
  args:
    numbers: [-19, -19]
  expected: [-19, -19]
- id: generated-203
  args:
    numbers: [-10]
  expected: [-10, -10]
- id: generated-204
  args:
    numbers: [20, 20, -19, 20]
  expected: [-19, 20]
- id: generated-205
  args:
    numbers: [4, 4, -4, 2, 4, 16, 4, -4]
  expected: [-4, 16]
- id: generated-206
  args:
    numbers: [20, 12, 20, 1, 0, -5, 12, 20, 15]
  expected: [-5, 20]
- id: generated-207
  args:
    numbers: [-5, -4, -5, -5, -1, -5, -5, -4, -5]
  expected: [-5, -1]
- id: generated-208
  args:
    numbers: [-19, 1, 1, -19, -1, -19, 19, -19, -19]
  expected: [-19, 19]
- id: generated-209
  args:
    numbers: [3, -12, -20, 2, -16, 1, -20, 19, 20]
  expected: [-20, 20]
- id: generated-210
  args:
    numbers: [-7, -16, -3, -20, -14, 5, 9, -16, -13, 0]
  expected: [-20, 9]
- id: generated-211
  args:
    numbers: [8, -6, 13, -2, 14, 12, 19, 19, 20]
  expected: [-6, 20]
- id: generated-212
  args:
    numbers: [13]
  expected: [13, 13]
- id: generated-213
  args:
    numbers: [18, 18]
  expected: [18, 18]
- id: generated-214
  args:
    numbers: [1, 1, 1, 1, 1, 15, 1, 1, 15]
  expected: [1, 15]
- id: generated-215
  args:
    numbers: [19, 19, 20, 20, -3, -1, -20, -15, 19, 19]
  expected: [-20, 20]
- id: generated-216
  args:
    numbers: [-11]
  expected: [-11, -11]
- id: generated-217
  args:
    numbers: [10, 10, 10]
  expected: [10, 10]
- id: generated-218
  args:
    numbers: [11, 14, 8, 11, 20, 20, 16, 11, 10]
  expected: [8, 20]
- id: generated-219
  args:
    numbers: [18, -20, -4, -11, -1, 8]
  expected: [-20, 18]
- id: generated-220
  args:
    numbers: [8, 8, 15, 15, 8, 15]
  expected: [8, 15]
- id: generated-221
  args:
    numbers: [13, 13, 1, 13, 13, 13, 1]
  expected: [1, 13]
- id: generated-222
  args:
    numbers: [-20, 1]
  expected: [-20, 1]
- id: generated-223
  args:
    numbers: [-19, -16, -16, 2, 2, 8, -16, -16, -16, -16]
  expected: [-19, 8]
- id: generated-224
  args:
    numbers: [20, 16, 4, 0, -7, -19, -20]
  expected: [-20, 20]
- id: generated-225
  args:
    numbers: [-12, -12, -2, 1, -1, 0, -2]
  expected: [-12, 1]
- id: generated-226
  args:
    numbers: [4, 4, 4, 4, 4, -5, -8, 4, -5, 4]
  expected: [-8, 4]
- id: generated-227
  args:
    numbers: [-20, -20, -20, -20, -20, -16, -16, -16, -16, -16]
  expected: [-20, -16]
- id: generated-228
  args:
    numbers: [-8, -8, -8, -8, -8, -8, -8, -8, -8]
  expected: [-8, -8]
- id: generated-229
  args:
    numbers: [-4, -20, -6, -6, -20, -20, -20, -6, -20, -20]
  expected: [-20, -4]
- id: generated-230
  args:
    numbers: [-20, -20, 6, -20, -20, -20, -18, 6]
  expected: [-20, 6]
- id: generated-231
  args:
    numbers: [-2, 20, 2, -5, -7, 20, -11, 17, 4, -9]
  expected: [-11, 20]
- id: generated-232
  args:
    numbers: [-4, -4]
  expected: [-4, -4]
- id: generated-233
  args:
    numbers: [2, 2, 2, 2, 19, 2, 2, -19, 2, 2]
  expected: [-19, 19]
- id: generated-234
  args:
    numbers: [19, 19, -11, -19, -19]
  expected: [-19, 19]
- id: generated-235
  args:
    numbers: [8, 8, -13, 8, 20, 8, 7, -17, 15]
  expected: [-17, 20]
- id: generated-236
  args:
    numbers: [19, 0, 19, 0, 0, -15, 19, 0]
  expected: [-15, 19]
- id: generated-237
  args:
    numbers: [20, -20, 20, 1]
  expected: [-20, 20]
- id: generated-238
  args:
    numbers: [1, -9, -16]
  expected: [-16, 1]
- id: generated-239
  args:
    numbers: [-1]
  expected: [-1, -1]
- id: generated-240
  args:
    numbers: [-20, -20, -20, -20, 5, -20, -20, -20, -20]
  expected: [-20, 5]
- id: generated-241
  args:
    numbers: [20, -10, -5, 3, -10, -19]
  expected: [-19, 20]
- id: generated-242
  args:
    numbers: [-19, 19, 19, -19]
  expected: [-19, 19]
- id: generated-243
  args:
    numbers: [0, 0, 0, 0, 0, 0, 0, 0, 0]
  expected: [0, 0]
- id: generated-244
  args:
    numbers: [18, -20, 5, -19, -20, 6, -8]
  expected: [-20, 18]
- id: generated-245
  args:
    numbers: [-6, -6, -6, -6, -1, -1, -6, -6]
  expected: [-6, -1]
- id: generated-246
  args:
    numbers: [1, 1, 1, 1]
  expected: [1, 1]
- id: generated-247
  args:
    numbers: [-17]
  expected: [-17, -17]
- id: generated-248
  args:
    numbers: [-6, -6, -6, -20, -20, -20, -6]
  expected: [-20, -6]
- id: generated-249
  args:
    numbers: [-20, -3, -20, -20, 20, -2, 4, -17, -20, 7]
  expected: [-20, 20]
- id: generated-250
  args:
    numbers: [6, 6, 6]
  expected: [6, 6]
- id: generated-251
  args:
    numbers: [-16, -16, -16, -2, -2, -16, -16, -16, -16, -2]
  expected: [-16, -2]
- id: generated-252
  args:
    numbers: [-20, 8, 20, -20, 8, -20, -20, -20]
  expected: [-20, 20]
- id: generated-253
  args:
    numbers: [-17, -10, -2, -2, 0, 5, -2, 19, 19, 20]
  expected: [-17, 20]
- id: generated-254
  args:
    numbers: [19, 18, 14, 10, -20, -1, -20, 20]
  expected: [-20, 20]
- id: generated-255
  args:
    numbers: [-19, 10, 0, 0, 12, -1, -20, -13, 20, 20]
  expected: [-20, 20]
- id: generated-256
  args:
    numbers: [2, -12, 2, 20, -13, 0, 7, 20, 12, 8]
  expected: [-13, 20]
- id: generated-257
  args:
    numbers: [2, 2, 2, 20, 2, 2, 2, 2, 2, 20]
  expected: [2, 20]
- id: generated-258
  args:
    numbers: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
  expected: [0, 0]
- id: generated-259
  args:
    numbers: [1, -20, -20, 1, -20, 1, -20, -20, 1, 1]
  expected: [-20, 1]
- id: generated-260
  args:
    numbers: [7, 7]
  expected: [7, 7]
- id: generated-261
  args:
    numbers: [-5, 20]
  expected: [-5, 20]
- id: generated-262
  args:
    numbers: [0, 0, 0]
  expected: [0, 0]
- id: generated-263
  args:
    numbers: [-6, -20, 19, 9]
  expected: [-20, 19]
- id: generated-264
  args:
    numbers: [-2, -2, -2, -2, -2, -2, -2, -2, 0]
  expected: [-2, 0]
- id: generated-265
  args:
    numbers: [-19, -11, -19, 20, -6, 8, -5, 20, -19, -20]
  expected: [-20, 20]
- id: generated-266
  args:
    numbers: [-1, -1, -1]
  expected: [-1, -1]
- id: generated-267
  args:
    numbers: [5, 5, 5, 5, 5, 5, 9, 5, 5, 5]
  expected: [5, 9]
- id: generated-268
  args:
    numbers: [19, 19, 19]
  expected: [19, 19]
- id: generated-269
  args:
    numbers: [-7, -18, -18, -7, -19, 20, -7, -18, -19]
  expected: [-19, 20]
- id: generated-270
  args:
    numbers: [20, -19, -15, 4, -20, -9, -1, -20, -19, -17]
  expected: [-20, 20]
- id: generated-271
  args:
    numbers: [1, -18, -4, -4, 1, 1, 1]
  expected: [-18, 1]
- id: generated-272
  args:
    numbers: [-4, -20, -2, 20, -13]
  expected: [-20, 20]
- id: generated-273
  args:
    numbers: [20, 19, 0]
  expected: [0, 20]
- id: generated-274
  args:
    numbers: [-20, -20, -11, -20, -20]
  expected: [-20, -11]
- id: generated-275
  args:
    numbers: [19, 19, 1, 19, 19, 19, -20]
  expected: [-20, 19]
- id: generated-276
  args:
    numbers: [1, 1]
  expected: [1, 1]
- id: generated-277
  args:
    numbers: [-19, -19, -19, -1, -1, -1, -1, -1]
  expected: [-19, -1]
- id: generated-278
  args:
    numbers: [5, 1, -4, 17, 19, -20, -19, 19, 20, -20]
  expected: [-20, 20]
- id: generated-279
  args:
    numbers: [20, 6, -19, -9, -20, 20, 7, -10, -8, -9]
  expected: [-20, 20]
- id: generated-280
  args:
    numbers: [0, 0, 3, 4, 19, 19, -1, -1, 20]
  expected: [-1, 20]
- id: generated-281
  args:
    numbers: [17, 17, -20]
  expected: [-20, 17]
- id: generated-282
  args:
    numbers: [-17, 0, 5, -20, 19, 0, 6, 1, -1, 4]
  expected: [-20, 19]
- id: generated-283
  args:
    numbers: [0, -20, 8, -1]
  expected: [-20, 8]
- id: generated-284
  args:
    numbers: [1, 1, -2, 10, -2, -2, -2, -2, 1]
  expected: [-2, 10]
- id: generated-285
  args:
    numbers: [5, -20, -20, -20, 1, 1, -20, 5, 1, 1]
  expected: [-20, 5]
- id: generated-286
  args:
    numbers: [-12, -12, -12]
  expected: [-12, -12]
- id: generated-287
  args:
    numbers: [14, -19, 20]
  expected: [-19, 20]
- id: generated-288
  args:
    numbers: [0, -7, 2, 0, 6, 2, 19, -19, -1, 6]
  expected: [-19, 19]
- id: generated-289
  args:
    numbers: [-14, -14, -7, -7, -7, -14, -7, -7, -7, -7]
  expected: [-14, -7]
- id: generated-290
  args:
    numbers: [20, -20]
  expected: [-20, 20]
- id: generated-291
  args:
    numbers: [14, 14]
  expected: [14, 14]
- id: generated-292
  args:
    numbers: [-10, -10, -10, -10, 6, -10, -10, 6, -6, 6]
  expected: [-10, 6]
- id: generated-293
  args:
    numbers: [-19, -19, 19, 19]
  expected: [-19, 19]
- id: generated-294
  args:
    numbers: [2, 2, 2, 2, 8, 8, 2, 8, 17, 2]
  expected: [2, 17]
- id: generated-295
  args:
    numbers: [3]
  expected: [3, 3]
- id: generated-296
  args:
    numbers: [20, 20, 20, 20, 20, 20, 20, 20]
  expected: [20, 20]
- id: generated-297
  args:
    numbers: [1, -14, 1, 19, -19, -16, 15]
  expected: [-19, 19]
- id: generated-298
  args:
    numbers: [-3, 0, 18, 2]
  expected: [-3, 18]
- id: generated-299
  args:
    numbers: [20, 20, 20, 20, -3]
  expected: [-3, 20]
- id: generated-300
  args:
    numbers: [20, 20, 20, 20, 20]
  expected: [20, 20]
- id: generated-301
  args:
    numbers: [16, 16, 16, 16, 16, 16, 16, 16, 16]
  expected: [16, 16]
- id: generated-302
  args:
    numbers: [-19, 19, 19, -19, 19]
  expected: [-19, 19]
- id: generated-303
  args:
    numbers: [-7, -7, -7, 20, 20, 20, 1, -3, 1, 11]
  expected: [-7, 20]
- id: generated-304
  args:
    numbers: [-8, -8, -8, -8, -8, -8, -8, -8, -8, -8]
  expected: [-8, -8]
- id: generated-305
  args:
    numbers: [15, 16, 9, 19, 20, -2, -19, -1, -19]
  expected: [-19, 20]
- id: generated-306
  args:
    numbers: [0, 0, 0, 0, 19, 0, 0, 0, 0]
  expected: [0, 19]
- id: generated-307
  args:
    numbers: [12]
  expected: [12, 12]
- id: generated-308
  args:
    numbers: [-11, -11, -11, -11, -11, -11]
  expected: [-11, -11]
- id: generated-309
  args:
    numbers: [-14, -14, -14, -14, -14, -14, -14, -14, -14]
  expected: [-14, -14]
- id: generated-310
  args:
    numbers: [-20, -20, -20, -20, -20, -20]
  expected: [-20, -20]
- id: generated-311
  args:
    numbers: [-20, -20, -19, -17, -17, -13, -12, -9, 12, 20]
  expected: [-20, 20]
- id: generated-312
  args:
    numbers: [-4, -14, -4, -14, -4, -14, -4, -14, -14]
  expected: [-14, -4]
- id: generated-313
  args:
    numbers: [-6, -6, -6, -6, -6, -6, -6]
  expected: [-6, -6]
- id: generated-314
  args:
    numbers: [6]
  expected: [6, 6]
- id: generated-315
  args:
    numbers: [8, 8, 8, 8, 8, 8, 8, 8, 8, 8]
  expected: [8, 8]
- id: generated-316
  args:
    numbers: [-19, -19, 1, 1, 1, 1, 15, -19, 0]
  expected: [-19, 15]
- id: generated-317
  args:
    numbers: [-1, -1, -1, -1, 20, -1, 20, -9, 19]
  expected: [-9, 20]
- id: generated-318
  args:
    numbers: [3, -9, 6, -17, -19, 20, -20, -8, -2, -5]
  expected: [-20, 20]
- id: generated-319
  args:
    numbers: [4, -20, 4, -20, 4, -20, -20]
  expected: [-20, 4]
- id: generated-320
  args:
    numbers: [4, 10, 15]
  expected: [4, 15]
- id: generated-321
  args:
    numbers: [-20, -20, -20, 5, 5]
  expected: [-20, 5]
- id: generated-322
  args:
    numbers: [20, 4, 20, 20, -4, -4, -16, -4, -19]
  expected: [-19, 20]
- id: generated-323
  args:
    numbers: [-4, -4, 15, 11, -20, -9, 0, 15, 15, 20]
  expected: [-20, 20]
- id: generated-324
  args:
    numbers: [-20, -19, -2, 20, -20, 20, -20, -1, -5, -20]
  expected: [-20, 20]
- id: generated-325
  args:
    numbers: [2, 20, 3, 3, -18]
  expected: [-18, 20]
- id: generated-326
  args:
    numbers: [20, -14, -8, -12, 20, -19, 4, 0, -18, 19]
  expected: [-19, 20]
- id: generated-327
  args:
    numbers: [4, 1, 19]
  expected: [1, 19]
- id: generated-328
  args:
    numbers: [-1, -1, -1, -1, -1, -10, -10, -3, -1]
  expected: [-10, -1]
- id: generated-329
  args:
    numbers: [20, -20, 20, -6, 19, 19, -16, -19, -20, -6]
  expected: [-20, 20]
- id: generated-330
  args:
    numbers: [-19, -18, 3, -1, -19, -15, -1, -19, -3]
  expected: [-19, 3]
- id: generated-331
  args:
    numbers: [19, 20, 19, 19, 19, 20, 20, 20]
  expected: [19, 20]
- id: generated-332
  args:
    numbers: [-20, -20, -20, 20, 20, 20, 20, 20, 20]
  expected: [-20, 20]
- id: generated-333
  args:
    numbers: [20, 20, 20, -20]
  expected: [-20, 20]
- id: generated-334
  args:
    numbers: [-19, -14, 13]
  expected: [-19, 13]
- id: generated-335
  args:
    numbers: [20, 20, 20, 20, 20, 11, 20, -1, -4, 20]
  expected: [-4, 20]
- id: generated-336
  args:
    numbers: [-16, 0, 7, 20, -13, -1, 11, -19, 20, -20]
  expected: [-20, 20]
- id: generated-337
  args:
    numbers: [-3, -7, -8, -7, -3, -3, -8, -8, -3, -7]
  expected: [-8, -3]
- id: generated-338
  args:
    numbers: [19, -9, -6, -20, 20, 1, -7, 19, 1, 18]
  expected: [-20, 20]
- id: generated-339
  args:
    numbers: [-1, 20]
  expected: [-1, 20]
- id: generated-340
  args:
    numbers: [14, -20, -20, 14, 14, -20, 14, 14, 14, 14]
  expected: [-20, 14]
- id: generated-341
  args:
    numbers: [-13, -20, -13, -14, -20, -13, 8]
  expected: [-20, 8]
- id: generated-342
  args:
    numbers: [-20, -10, -20, 2, -20]
  expected: [-20, 2]
- id: generated-343
  args:
    numbers: [1, -5, -4, 19, 20, 4, -19, -20, 17, 14]
  expected: [-20, 20]
- id: generated-344
  args:
    numbers: [-10, -10, -10, -10, -10, -10, -10, -10, -10, -10]
  expected: [-10, -10]
- id: generated-345
  args:
    numbers: [-1, 20, -13, 20, -11, 20, -16]
  expected: [-16, 20]
- id: generated-346
  args:
    numbers: [-20, -20, -20, -20, -20, -20, -20, -19, -19, -19]
  expected: [-20, -19]
- id: generated-347
  args:
    numbers: [1, 1, 1, -3, -3, 1, -3, -3, -3]
  expected: [-3, 1]
- id: generated-348
  args:
    numbers: [20, 17, 15, 11, -1, -1, -16, -19, -20]
  expected: [-20, 20]
- id: generated-349
  args:
    numbers: [-2, -2, -19, -2, -2, 9, -2, 19]
  expected: [-19, 19]
- id: generated-350
  args:
    numbers: [20, 20, -19, -19, 14, -20, 8, 20, 20]
  expected: [-20, 20]
- id: generated-351
  args:
    numbers: [2]
  expected: [2, 2]
- id: generated-352
  args:
    numbers: [7, 2, 9, 2, 18, 4]
  expected: [2, 18]
- id: generated-353
  args:
    numbers: [8, 8, 8, 8, 8, 8, 8, 8]
  expected: [8, 8]
- id: generated-354
  args:
    numbers: [20, 12, 20, -10, 15, -4, 12, -20, 20, 9]
  expected: [-20, 20]
- id: generated-355
  args:
    numbers: [13, 13, 13, -19, -19, -19, 1, -9, -19, -19]
  expected: [-19, 13]
- id: generated-356
  args:
    numbers: [17, 17, 17, 3, 17, 17, 3]
  expected: [3, 17]
- id: generated-357
  args:
    numbers: [9, 9, 9, 9, 9, 9, 11, 11, 15, 15]
  expected: [9, 15]
- id: generated-358
  args:
    numbers: [13, 20, -5, 20, 0, -19, 20, 20, -13, 20]
  expected: [-19, 20]
- id: generated-359
  args:
    numbers: [20, 20, 20, 20, 20, 20, 20, 20, 20]
  expected: [20, 20]
- id: generated-360
  args:
    numbers: [-2, -3, -2, -2, -2, -2, 1, 6, -2, 1]
  expected: [-3, 6]
- id: generated-361
  args:
    numbers: [20, -19, -4, -19, -8, -19, -1, 5, 20, 7]
  expected: [-19, 20]
- id: generated-362
  args:
    numbers: [20, 19, 19, 20, 19, -16, 0, 19]
  expected: [-16, 20]
- id: generated-363
  args:
    numbers: [13, -20]
  expected: [-20, 13]
- id: generated-364
  args:
    numbers: [17, 7, 7, 17, 1, 17, 17, 17, 1, 17]
  expected: [1, 17]
- id: generated-365
  args:
    numbers: [20, 20, -9, 5]
  expected: [-9, 20]
- id: generated-366
  args:
    numbers: [-16, 20, 20]
  expected: [-16, 20]
- id: generated-367
  args:
    numbers: [-20, -18, 18]
  expected: [-20, 18]
- id: generated-368
  args:
    numbers: [-1, -1, -1, -1, -1]
  expected: [-1, -1]
- id: generated-369
  args:
    numbers: [-19, -19, -8]
  expected: [-19, -8]
- id: generated-370
  args:
    numbers: [-19, -20, 4, -4, -20, 19, 16, -1, -20, 19]
  expected: [-20, 19]
- id: generated-371
  args:
    numbers: [13, -11, 20, -19, 20, -11]
  expected: [-19, 20]
- id: generated-372
  args:
    numbers: [20, 20, -20, 20, 20, 20, 20, -20, 20, -4]
  expected: [-20, 20]
- id: generated-373
  args:
    numbers: [1, 1, 1]
  expected: [1, 1]
- id: generated-374
  args:
    numbers: [-14, 0, 1, 4, 14, -10, -6, -15, -1, 9]
  expected: [-15, 14]
- id: generated-375
  args:
    numbers: [17, 17, 17, 17, 17, 17, 17, 17]
  expected: [17, 17]
- id: generated-376
  args:
    numbers: [-20, 20]
  expected: [-20, 20]
- id: generated-377
  args:
    numbers: [11, 11, 20, -1, -8, -16, 20, -20]
  expected: [-20, 20]
- id: generated-378
  args:
    numbers: [8, 4, 8, 8]
  expected: [4, 8]
- id: generated-379
  args:
    numbers: [3, 19, 2, -19, 14, 20, 0]
  expected: [-19, 20]
- id: generated-380
  args:
    numbers: [19, 20, -20, -20, -20, 20, 1]
  expected: [-20, 20]
- id: generated-381
  args:
    numbers: [-11, -11, -11, -11, -11, -11, -11, -11, -11, -11]
  expected: [-11, -11]
- id: generated-382
  args:
    numbers: [-20, -20, -20, -20, -20]
  expected: [-20, -20]
- id: generated-383
  args:
    numbers: [-19, -19, -19, -19, -19]
  expected: [-19, -19]
- id: generated-384
  args:
    numbers: [-10, -10, -20, -16, -15, -10, -20, -17, -16]
  expected: [-20, -10]
- id: generated-385
  args:
    numbers: [-19, -19, -19, -19, -19, -19, -19, -19]
  expected: [-19, -19]
- id: generated-386
  args:
    numbers: [-7, 20, -2]
  expected: [-7, 20]
- id: generated-387
  args:
    numbers: [-19, -19, -19, -20, 20, 9, 1, 16, 16, -19]
  expected: [-20, 20]
- id: generated-388
  args:
    numbers: [18, -2, -15, 18, 18, 16, -11, 18, -2, 6]
  expected: [-15, 18]
- id: generated-389
  args:
    numbers: [5, 13, -1, -19, -19, 10, 10, 17, 13, 6]
  expected: [-19, 17]
- id: generated-390
  args:
    numbers: [-19, -19, 0, 14, -19, -19, 0, -19, -19]
  expected: [-19, 14]
- id: generated-391
  args:
    numbers: [19, -20, 1, -16, -1, 20, -11, 19, -3]
  expected: [-20, 20]
- id: generated-392
  args:
    numbers: [20, 20, -13, -13]
  expected: [-13, 20]
- id: generated-393
  args:
    numbers: [-14, -15, -15, -19, -20]
  expected: [-20, -14]
- id: generated-394
  args:
    numbers: [5, 19, -13, 19, -7, 10, -9, -15, 19, -11]
  expected: [-15, 19]
- id: generated-395
  args:
    numbers: [8]
  expected: [8, 8]
- id: generated-396
  args:
    numbers: [20, 14]
  expected: [14, 20]
- id: generated-397
  args:
    numbers: [20, 20]
  expected: [20, 20]
- id: generated-398
  args:
    numbers: [7, -20]
  expected: [-20, 7]
- id: generated-399
  args:
    numbers: [3, -1, 20, -12, -20, 13, 9, 19, 0, 0]
  expected: [-20, 20]
- id: generated-400
  args:
    numbers: [3, -19, -8, 8, -9, 0, -10, -1, 19]
  expected: [-19, 19]
- id: generated-401
  args:
    numbers: [-3, 6, 19, 9, 9, 19, 20, -2, -16, 20]
  expected: [-16, 20]
- id: generated-402
  args:
    numbers: [-1, -1, -1, -20, 4, -15, 0, -1, -14]
  expected: [-20, 4]
- id: generated-403
  args:
    numbers: [-1, -20, -20, 5, 5, 20, 13, -1, 20, -1]
  expected: [-20, 20]
- id: generated-404
  args:
    numbers: [-13, -11, -13, -13, 5, 15]
  expected: [-13, 15]
- id: generated-405
  args:
    numbers: [-4, -4, -4, -4, -4, -4, -4, -4, -4, -4]
  expected: [-4, -4]
- id: generated-406
  args:
    numbers: [20, 20, 20, 20, 15]
  expected: [15, 20]
- id: generated-407
  args:
    numbers: [20, 20, 20, 8, 4, 4, -19, -20, -20]
  expected: [-20, 20]
- id: generated-408
  args:
    numbers: [-7]
  expected: [-7, -7]
- id: generated-409
  args:
    numbers: [0, 20, 0, 20, 0]
  expected: [0, 20]
- id: generated-410
  args:
    numbers: [20, 2, 1, 1, -19, -20]
  expected: [-20, 20]
- id: generated-411
  args:
    numbers: [3, 3, 3]
  expected: [3, 3]
- id: generated-412
  args:
    numbers: [-7, -7, -7, -7, -7, -7, -7, -7, -7, -7]
  expected: [-7, -7]
- id: generated-413
  args:
    numbers: [-1, 19, -1, -19, -1, -18, -1]
  expected: [-19, 19]
- id: generated-414
  args:
    numbers: [1, -19, -19, -6, 1, 7, -7, -19, 1]
  expected: [-19, 7]
- id: generated-415
  args:
    numbers: [0, 4, -10]
  expected: [-10, 4]
- id: generated-416
  args:
    numbers: [10, 10, 10, -20, 10, 10, 10, -20, 10]
  expected: [-20, 10]
- id: generated-417
  args:
    numbers: [1, 1, 0, 19, 2, 2, 2, 2, 1, 2]
  expected: [0, 19]
- id: generated-418
  args:
    numbers: [-1, -9, -9, -19, -19, -1, -19]
  expected: [-19, -1]
- id: generated-419
  args:
    numbers: [-2, -2]
  expected: [-2, -2]
- id: generated-420
  args:
    numbers: [0, 0, 0, 0, 0, 0]
  expected: [0, 0]
- id: generated-421
  args:
    numbers: [-20, -20, -20, -20, -20, -20, -20, -20, -20, 18]
  expected: [-20, 18]
- id: generated-422
  args:
    numbers: [19, 19, 19, 19, 19]
  expected: [19, 19]
- id: generated-423
  args:
    numbers: [-20, -20, 3, -5, 16, 3, -5, -17, 16, -20]
  expected: [-20, 16]
- id: generated-424
  args:
    numbers: [4, 4, -3, -5]
  expected: [-5, 4]
- id: generated-425
  args:
    numbers: [-3, 1, 20, -14, -1, 19, -2, 8, 20, 18]
  expected: [-14, 20]
- id: generated-426
  args:
    numbers: [-19, -19, -15, -15, -19, -15, -19, -19]
  expected: [-19, -15]
- id: generated-427
  args:
    numbers: [4, 4]
  expected: [4, 4]
- id: generated-428
  args:
    numbers: [-4, -11, -11, 0, -17, -11, 0, -20, -11]
  expected: [-20, 0]
- id: generated-429
  args:
    numbers: [12, 12, 12, 12, 12, 12, 19, 19, 19, 12]
  expected: [12, 19]
- id: generated-430
  args:
    numbers: [11, 11, 15, 15, -8, -16, 11, 19]
  expected: [-16, 19]
- id: generated-431
  args:
    numbers: [19, -20, 8, 5, 17, 19, -19, -19, 20]
  expected: [-20, 20]
- id: generated-432
  args:
    numbers: [2, -12, -12, 19, 19, -12, -12, 19, 2, -17]
  expected: [-17, 19]
- id: generated-433
  args:
    numbers: [-20, -20, -15, -5, 3, 19, 19, 19, 20, 20]
  expected: [-20, 20]
- id: generated-434
  args:
    numbers: [11, -20, -20, -20]
  expected: [-20, 11]
- id: generated-435
  args:
    numbers: [-8, -20, 20, -8, -20, 11, 2]
  expected: [-20, 20]
- id: generated-436
  args:
    numbers: [-20, -19, -16, 10, 20]
  expected: [-20, 20]
- id: generated-437
  args:
    numbers: [12, 12, 14]
  expected: [12, 14]
- id: generated-438
  args:
    numbers: [-11, 1, -16, -1, -7, 4, 6, -16, 1, 7]
  expected: [-16, 7]
- id: generated-439
  args:
    numbers: [-8, 8, 3]
  expected: [-8, 8]
- id: generated-440
  args:
    numbers: [-2, 19]
  expected: [-2, 19]
- id: generated-441
  args:
    numbers: [-19, -19, 16, 16, -19, 16, 16]
  expected: [-19, 16]
- id: generated-442
  args:
    numbers: [0, 0, 0, 0, 19, -20, 0]
  expected: [-20, 19]
- id: generated-443
  args:
    numbers: [-12, -10, -10, -12, -10, -12, -12, -10, -10]
  expected: [-12, -10]
- id: generated-444
  args:
    numbers: [-19, -19, -2, -19, 1, -19, -2, -19, 11, -19]
  expected: [-19, 11]
- id: generated-445
  args:
    numbers: [-4, 20, 20, -4, 20, 1, -4, 1, -10, -4]
  expected: [-10, 20]
- id: generated-446
  args:
    numbers: [-5, -5, -5, -5]
  expected: [-5, -5]
- id: generated-447
  args:
    numbers: [18, -8, -3, -3, -8, -8, -8, 18, -8]
  expected: [-8, 18]
- id: generated-448
  args:
    numbers: [4, 4, 4, 4, 4, 4, 4, 4, 4, 4]
  expected: [4, 4]
- id: generated-449
  args:
    numbers: [5, -6, -4, 5, 19, 4, -4, 14, 2]
  expected: [-6, 19]
- id: generated-450
  args:
    numbers: [15, -12, -20, 3, 8, -19, 14, 1, 10, -20]
  expected: [-20, 15]
- id: generated-451
  args:
    numbers: [-20, -20, -2, 2, 4, 7, 17, -2, 20]
  expected: [-20, 20]
- id: generated-452
  args:
    numbers: [-7, -20, 10, -1]
  expected: [-20, 10]
- id: generated-453
  args:
    numbers: [-19, -19, 19, -15, -1, 20, 20, 20, 16, 20]
  expected: [-19, 20]
- id: generated-454
  args:
    numbers: [-20, -20, -20, -20, -4, 0, 19]
  expected: [-20, 19]
- id: generated-455
  args:
    numbers: [-19, 10, -19, -19, 10, 10, -19, 10, 10, 10]
  expected: [-19, 10]
- id: generated-456
  args:
    numbers: [-1, 1, 1, -20, -20, -1, 19, 19, 19]
  expected: [-20, 19]
- id: generated-457
  args:
    numbers: [1, -3, -3, 1, -3, 1, -3, -3, 1, 1]
  expected: [-3, 1]
- id: generated-458
  args:
    numbers: [19, 19]
  expected: [19, 19]
- id: generated-459
  args:
    numbers: [-20, 3, 20, -9, -11]
  expected: [-20, 20]
- id: generated-460
  args:
    numbers: [-11, -11, -11, -11, -11, -11, -11, -11, -11]
  expected: [-11, -11]
- id: generated-461
  args:
    numbers: [9]
  expected: [9, 9]
- id: generated-462
  args:
    numbers: [19, 20, -17, -20, 20, -3, -2, -20, -19, -20]
  expected: [-20, 20]
- id: generated-463
  args:
    numbers: [-2, -4, -19, -7, -20, -7, 19, 1, -3]
  expected: [-20, 19]
- id: generated-464
  args:
    numbers: [-1, -20, -1, -20]
  expected: [-20, -1]
- id: generated-465
  args:
    numbers: [20, 20, 20, -1, 20, 20, -1, -1, -1, 20]
  expected: [-1, 20]
- id: generated-466
  args:
    numbers: [13, 13, 13]
  expected: [13, 13]
- id: generated-467
  args:
    numbers: [20, 3, 20, 3, 20, 20, 20, 20, 20, 20]
  expected: [3, 20]
- id: generated-468
  args:
    numbers: [-14, -14, -14, -14]
  expected: [-14, -14]
- id: generated-469
  args:
    numbers: [1, 5, -7, 1, 0, -20, 11, 20, -8, 20]
  expected: [-20, 20]
- id: generated-470
  args:
    numbers: [-20, 3, 20, -1, 6, -20, 20, -20, -6, -20]
  expected: [-20, 20]
- id: generated-471
  args:
    numbers: [10]
  expected: [10, 10]
- id: generated-472
  args:
    numbers: [19, 19, 19, 0]
  expected: [0, 19]
- id: generated-473
  args:
    numbers: [9, 9, 9, -9, -9, 4]
  expected: [-9, 9]
- id: generated-474
  args:
    numbers: [-19, -17, -17, 4, -17]
  expected: [-19, 4]
- id: generated-475
  args:
    numbers: [0, 0, 18, 20, 20, -2, 18]
  expected: [-2, 20]
- id: generated-476
  args:
    numbers: [1, -20, -11, -19, -19, -20, 20, 19, 20, -1]
  expected: [-20, 20]
- id: generated-477
  args:
    numbers: [-6]
  expected: [-6, -6]
- id: generated-478
  args:
    numbers: [-15, -15, -15, -15, 13, -15, -15, -15, 13]
  expected: [-15, 13]
- id: generated-479
  args:
    numbers: [-19, -2, 4, -20, -20, 2, -4, -17]
  expected: [-20, 4]
- id: generated-480
  args:
    numbers: [20, 20, 20, 4, 4, 4, 4, 4, 20]
  expected: [4, 20]
- id: generated-481
  args:
    numbers: [-6, -6, -6, -6, -6, -6, -6, -6, -6, -7]
  expected: [-7, -6]
- id: generated-482
  args:
    numbers: [-19, 2, -19, -19, 2, 2, 2, 8, -19, -19]
  expected: [-19, 8]
- id: generated-483
  args:
    numbers: [-3, 16, -3, 19, 19, 4, 4, -19, 1, 1]
  expected: [-19, 19]
- id: generated-484
  args:
    numbers: [5, 5, 5, -9, -19, -9, 5, -9, -9, -9]
  expected: [-19, 5]
- id: generated-485
  args:
    numbers: [-19, -19, -19, -19]
  expected: [-19, -19]
- id: generated-486
  args:
    numbers: [-19, -19, -17, -3, -1, 0, 0, 3, 15, 15]
  expected: [-19, 15]
- id: generated-487
  args:
    numbers: [-20, -20, -20, -20, -20, 1, -20]
  expected: [-20, 1]
- id: generated-488
  args:
    numbers: [-20, -20, -3, -3, -20, -20, -20]
  expected: [-20, -3]
- id: generated-489
  args:
    numbers: [2, -6, 6, -17, 20, 11, -19]
  expected: [-19, 20]
- id: generated-490
  args:
    numbers: [-20, -8, -20, -20, -8, -8, -20, -8, -20, -20]
  expected: [-20, -8]
- id: generated-491
  args:
    numbers: [6, 6, 6, 6, 6, 6, 6, 1, 6, 6]
  expected: [1, 6]
- id: generated-492
  args:
    numbers: [20, 20, 20, -7, 20, 20, 20, 20, -7, 20]
  expected: [-7, 20]
- id: generated-493
  args:
    numbers: [19, -20, 19, -20, -20, 19, 19, 19, 19, 19]
  expected: [-20, 19]
- id: generated-494
  args:
    numbers: [-20, -20, -20, -20]
  expected: [-20, -20]
- id: generated-495
  args:
    numbers: [20, -10, -20, 0, 20, -18, 14, -16, 15]
  expected: [-20, 20]
- id: generated-496
  args:
    numbers: [20, 20, -20, 20, 20, 20, 20, -20, 20, 20]
  expected: [-20, 20]
- id: generated-497
  args:
    numbers: [-20, 20, 17, 8]
  expected: [-20, 20]
- id: generated-498
  args:
    numbers: [-1, -1, -1, -1, -1, -1]
  expected: [-1, -1]
- id: generated-499
  args:
    numbers: [6, 6, 6, 6, 6, 6, 6, 6]
  expected: [6, 6]
- id: generated-500
  args:
    numbers: [-11, -8, 5, 19, 20]
  expected: [-11, 20]
