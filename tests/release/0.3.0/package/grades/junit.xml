<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="dice-judge" tests="2" failures="1" errors="0">
  <testsuite name="dice-judge" tests="2" failures="1" errors="0" skipped="0">
    <testcase classname="dice-judge" name="Student A (1)">
      <system-out>AC  Accepted  a.py
4/4 cases, score 100, python program, seed 0, isolation full
sample 1/1  secret/signed 2/2 (hidden)  secret/small 1/1 (all or nothing, hidden)
</system-out>
    </testcase>
    <testcase classname="dice-judge" name="Student B (2)">
      <failure type="WA" message="A case of the hidden group secret/signed failed, so no input is shown.">WA  Wrong answer  b.py
3/4 cases, score 70, python program, seed 0, isolation full
sample 1/1  secret/signed 1/2 (hidden)  secret/small 1/1 (all or nothing, hidden)

A case of the hidden group secret/signed failed, so no input is shown.
</failure>
    </testcase>
  </testsuite>
</testsuites>
