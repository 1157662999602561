<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="dice-judge" tests="2" failures="1" errors="0">
  <testsuite name="dice-judge" tests="2" failures="1" errors="0" skipped="0">
    <testcase classname="dice-judge" name="Student A (1)">
      <system-out>AC  Accepted  peak.py
104/104 cases, score 100, python, seed 7, isolation full
examples 2/2  short 40/40 (all or nothing)  long 60/60  secret 2/2 (hidden)
</system-out>
    </testcase>
    <testcase classname="dice-judge" name="Student B (2)">
      <failure type="WA" message="The last height is never looked at.">WA  Wrong answer  peak.py
95/104 cases, score 53.6, python, seed 7, isolation full
examples 1/2  short 35/40 (all or nothing)  long 58/60  secret 1/2 (hidden)

This problem has several right answers, and yours is none of them. The one expected is an example.
The last height is never looked at.
First failed case: last. The smallest input that fails alike:
  peak(2, [0, 1])
  expected 1   actual 0
</failure>
    </testcase>
  </testsuite>
</testsuites>
