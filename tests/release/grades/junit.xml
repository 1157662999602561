<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="dice-judge" tests="4" failures="3" errors="0">
  <testsuite name="dice-judge" tests="4" failures="3" errors="0" skipped="0">
    <testcase classname="dice-judge" name="studenta (101)">
      <system-out>AC  Accepted  Tally.py
3002/3002 cases, score 100, python, seed 0, isolation full
examples 2/2  generated 3000/3000

0.672x the time of the baseline (95% interval 0.634 to 0.712): faster
1.27 µs a call against 1.95 µs; peak memory 10 MB
By input length: 1.14 µs at 0, 2.49 µs at 25, 2.76 µs at 50
</system-out>
    </testcase>
    <testcase classname="dice-judge" name="studentb (102)">
      <failure type="WA" message="The answer differs from the reference's.">WA  Wrong answer  Tally.py
2609/3002 cases, score 68.4, python, seed 0, isolation full
examples 1/2  generated 2608/3000

The answer differs from the reference's.
First failed case: some-above. The smallest input that fails alike:
  Tally().countAbove([0], 0)
  expected 0   actual 1
</failure>
    </testcase>
    <testcase classname="dice-judge" name="studentc (103)">
      <failure type="RE" message="IndexError: list index out of range">RE  Runtime error  Tally.py
2611/3002 cases, score 68.5, python, seed 0, isolation full
examples 1/2  generated 2610/3000

IndexError: list index out of range
  Tally.py:3: return sum(number &gt; limit for number in numbers) + 0 * numbers[0]
First failed case: empty. The smallest input that fails alike:
  Tally().countAbove([], 0)
  expected 0   actual nothing
</failure>
    </testcase>
    <testcase classname="dice-judge" name="studentd (104)">
      <failure type="CE" message="SyntaxError: '(' was never closed. Correct this line or the one before it.">CE  Compile error  Tally.py
score 0, python, seed 0, isolation full

SyntaxError: '(' was never closed. Correct this line or the one before it.
  Tally.py:1: class Tally(
</failure>
    </testcase>
  </testsuite>
</testsuites>
