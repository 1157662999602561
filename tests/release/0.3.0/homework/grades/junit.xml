<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="dice-judge" tests="3" failures="2" errors="0">
  <testsuite name="dice-judge" tests="3" failures="2" errors="0" skipped="0">
    <testcase classname="dice-judge" name="studenta (101)">
      <system-out>AC  Accepted  hw.py
1004/1004 cases, score 100, python, seed 0, isolation full
AC  span      score 100, weight 1
AC  initials  score 100, weight 1

0.983x the time of the baseline (95% interval 0.927 to 1): no clear difference
489 ns a call against 496 ns; peak memory 9 MB
By input length: 362 ns at 5, 500 ns at 10
That is the slowest function: span 0.983x, initials 0.974x
</system-out>
    </testcase>
    <testcase classname="dice-judge" name="studentb (102)">
      <failure type="WA" message="span: It fails only where numbers is not in ascending order: in 307 of those 335 cases, and in none of the other 167.">WA  Wrong answer  hw.py
697/1004 cases, score 70.8, python, seed 0, isolation full
WA  span      score 41.6, weight 1
AC  initials  score 100, weight 1

span: Wrong answer
examples 1/2  generated 194/500
It fails only where numbers is not in ascending order: in 307 of those 335 cases, and in none of the other 167.
First failed case: span-1. The smallest input that fails alike:
  span([1, 0])
  expected (0, 1)   actual (1, 0)

Your own run on this input:
  hw.py:4  ordered = numbers               ordered = [1, 0]
  hw.py:5  return ordered[0], ordered[-1]  the call ends here
</failure>
    </testcase>
    <testcase classname="dice-judge" name="studentc (103)">
      <failure type="CE" message="ModuleNotFoundError: No module named 'pytest'. Only the files handed in and the standard library are available: hand in the whole folder, paste in what you need, or remove the line.">CE  Compile error  hw.py
score 0, python, seed 0, isolation full

ModuleNotFoundError: No module named 'pytest'. Only the files handed in and the standard library are available: hand in the whole folder, paste in what you need, or remove the line.
  hw.py:1: import pytest

With its form mended, it would get AC and score 100:
  - Remove the import of pytest: the judge lacks it, and the solution does not need it.
</failure>
    </testcase>
  </testsuite>
</testsuites>
