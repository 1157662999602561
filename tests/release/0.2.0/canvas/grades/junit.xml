<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="dice-judge" tests="4" failures="2" errors="0">
  <testsuite name="dice-judge" tests="4" failures="2" errors="0" skipped="0">
    <testcase classname="dice-judge" name="studenta (101)">
      <system-out>AC  Accepted  Dice.py
3296/3296 cases, score 100, python, seed 0, isolation full
examples 5/5  wrap_around 30/30  chains 48/48  bounds 13/13  generated 3200/3200

1.29x the time of the baseline (95% interval 1.22 to 1.37): slower
7.49 µs a call against 5.83 µs; peak memory 9 MB
By input length: 3 µs at 10, 7.57 µs at 30, 12 µs at 50
</system-out>
    </testcase>
    <testcase classname="dice-judge" name="studentb (102)">
      <failure type="WA" message="From the second repeat on, your multiplier is one too high.">WA  Wrong answer  Dice.py
961/3296 cases, score 44.9, python, seed 0, isolation full
examples 3/5  wrap_around 26/30  chains 11/48  bounds 8/13  generated 913/3200

From the second repeat on, your multiplier is one too high.
First failed case: walkthrough. Its purpose: The statement's worked example.
A short input that fails alike:
  Dice().getScores(5, [5, 5, 5, 6, 6, 5, 3, 3, 3, 3])
  expected [15, 23, 20, 0, 0]   actual [15, 28, 26, 0, 0]

  roll  face  player  gain   next  expected            yours
  1     5     1       3      2     [3, 0, 0, 0, 0]     [3, 0, 0, 0, 0]
  2     5     2       3 + 5  2     [3, 8, 0, 0, 0]     [3, 8, 0, 0, 0]
&gt; 3     5     2       2 x 5  2     [3, 18, 0, 0, 0]    [3, 23, 0, 0, 0]
  4     6     2       3      1     [3, 21, 0, 0, 0]    [3, 26, 0, 0, 0]
  5     6     1       3 + 6  1     [12, 21, 0, 0, 0]   [12, 26, 0, 0, 0]
  6     5     1       3      2     [15, 21, 0, 0, 0]   [15, 26, 0, 0, 0]
  7     3     2       2      3     [15, 23, 0, 0, 0]   [15, 28, 0, 0, 0]
  8     3     3       2 + 3  3     [15, 23, 5, 0, 0]   [15, 28, 5, 0, 0]
  9     3     3       2 x 3  3     [15, 23, 11, 0, 0]  [15, 28, 14, 0, 0]
  10    3     3       3 x 3  3     [15, 23, 20, 0, 0]  [15, 28, 26, 0, 0]
&gt; A later repeat gains k times the face, where k counts the equal rolls just before it.
</failure>
    </testcase>
    <testcase classname="dice-judge" name="studentc (103)">
      <failure type="CE" message="Found get_scores, but expected the method getScores. Rename it.">CE  Compile error  Dice.py
score 0, python, seed 0, isolation full

Found get_scores, but expected the method getScores. Rename it.
  Dice.py:3: def get_scores(self, iNumberOfPlayers: int, dieRolls: list[int]) -&gt; list[int]:

With its form mended, it would get AC and score 100:
  - Rename get_scores to getScores.
</failure>
    </testcase>
    <testcase classname="dice-judge" name="studentd (104)">
      <system-out>AC  Accepted  fixed.py
3296/3296 cases, score 100, python, seed 0, isolation full
examples 5/5  wrap_around 30/30  chains 48/48  bounds 13/13  generated 3200/3200

0.996x the time of the baseline (95% interval 0.981 to 1.01): no clear difference
5.7 µs a call against 5.71 µs; peak memory 9 MB
By input length: 2.25 µs at 10, 5.06 µs at 30, 7.96 µs at 50
</system-out>
    </testcase>
  </testsuite>
</testsuites>
