"""Which cases of a suite are played, so that every run ends soon."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from ..execution.language import Language
from ..model import Verdict
from ..problem.case import Case
from ..problem.suite import EXHAUSTIVE, Suite
from .caller import Caller
from .verdict import Outcome

# The cases that these two leave unplayed count as failed.
MAX_TIMEOUTS = 2  # This many in one group end that group.
MAX_CRASHES = 8  # This many other costly failures end the play. A subtask counts its own, and they end only it.

FEWEST_PLAYED = 5  # However late it is, a group of generated cases gets this many, so that it has a score.
SHARE_TO_EXPLAIN = 0.2  # Once a case has failed, this much of the time is kept for the explanation.

# A whole program that starts slowly plays this many cases, but at least so many of each generated group.
SLOW_CASES = 200
FEWEST_SLOW_GENERATED = 50


def suite_for(language: Language, suite: Suite) -> Suite:
    """Those generated cases that stay are spread evenly, and are the same on every machine."""
    if not language.starts_slowly:
        return suite
    groups: dict[str, list[Case]] = {}
    for case in suite.generated:
        groups.setdefault(case.group, []).append(case)
    exhaustive = groups.pop(EXHAUSTIVE, [])
    wanted = max(FEWEST_SLOW_GENERATED, (SLOW_CASES - len(suite.written)) // max(1, len(groups)))
    kept = []
    for cases in groups.values():
        count = min(wanted, len(cases))
        kept += [cases[index * len(cases) // count] for index in range(count)]
    return replace(suite, generated=kept + exhaustive)


class Allowance:
    """Ask it about each case in turn, and tell it of each outcome."""

    def __init__(self, suite: Suite, caller: Caller) -> None:
        self.excused: set[int] = set()  # There was no time for these cases.
        self._suite = suite
        self._caller = caller
        self._played: Counter[str] = Counter()
        self._timeouts: Counter[str] = Counter()
        self._crashes: Counter[str | None] = Counter()
        self._seconds_kept = 0.0

    def admits(self, index: int) -> bool:
        group = self._suite.cases[index].group
        if self._crashes[self._subtask(group)] == MAX_CRASHES or self._timeouts[group] == MAX_TIMEOUTS:
            return False
        is_optional = index >= len(self._suite.written) and self._played[group] >= FEWEST_PLAYED
        if is_optional and self._caller.seconds_left <= self._seconds_kept:
            self.excused.add(index)
            return False
        return True

    def charge(self, case: Case, outcome: Outcome) -> None:
        self._played[case.group] += 1
        if outcome.passed:
            return
        self._seconds_kept = SHARE_TO_EXPLAIN * self._caller.program.limits.total_seconds
        if outcome.verdict is Verdict.TLE:
            self._timeouts[case.group] += 1
        elif outcome.reply.kind.is_costly:
            self._crashes[self._subtask(case.group)] += 1

    def _subtask(self, group: str) -> str | None:
        return group if group in self._suite.subtasks else None
