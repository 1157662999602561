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
STEP = 4  # The time is looked at only when the number of cases has grown by this factor, which dwarfs its noise.
MOST_OVERTIME = 5  # A step is given up at this many times `total_seconds`. Only cases of very unequal cost get there.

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


class Steps:
    """Says when a submission has spent `total_seconds`. docs/judging.md gives the rule."""

    def __init__(self, suite: Suite, caller: Caller) -> None:
        self.start = 0  # The step in hand began at this index.
        self.is_spent = False
        self.is_given_up = False  # The time ran out within the step, so at a case that noise has chosen.
        self._end = len(suite.written) + FEWEST_PLAYED
        self._caller = caller

    def reach(self, index: int) -> None:
        """Call this before each case."""
        if self.is_spent:
            return
        share = self._caller.own_seconds / self._caller.program.limits.total_seconds
        if index >= self._end:
            self.start = index
            self._end *= STEP
            self.is_spent = share >= 1
        elif self.start and share >= MOST_OVERTIME:
            self.is_spent = self.is_given_up = True


class Allowance:
    """Ask it about each case in turn, and tell it of each outcome."""

    def __init__(self, suite: Suite, caller: Caller) -> None:
        self._suite = suite
        self._steps = Steps(suite, caller)
        self._unplayed: set[int] = set()
        self._dispensable: list[int] = []  # These were played, but the result could do without them.
        self._played: Counter[str] = Counter()
        self._failed_groups: set[str] = set()
        self._timeouts: Counter[str] = Counter()
        self._crashes: Counter[str | None] = Counter()

    @property
    def excused(self) -> frozenset[int]:
        """The cases that do not count, since there was no time for them or for the rest of their step."""
        steps = self._steps
        given_up = [index for index in self._dispensable if steps.is_given_up and index >= steps.start]
        return frozenset(self._unplayed.union(given_up))

    def admits(self, index: int) -> bool:
        self._steps.reach(index)
        group = self._suite.cases[index].group
        if self._crashes[self._subtask(group)] == MAX_CRASHES or self._timeouts[group] == MAX_TIMEOUTS:
            return False
        if self._steps.is_spent and self._is_optional(index):
            self._unplayed.add(index)
            return False
        return True

    def charge(self, index: int, outcome: Outcome) -> None:
        group = self._suite.cases[index].group
        is_first_failure = not outcome.passed and group not in self._failed_groups
        if self._is_optional(index) and not is_first_failure:
            self._dispensable.append(index)
        self._played[group] += 1
        if outcome.passed:
            return
        self._failed_groups.add(group)
        if outcome.verdict is Verdict.TLE:
            self._timeouts[group] += 1
        elif outcome.reply.kind.is_costly:
            self._crashes[self._subtask(group)] += 1

    def _is_optional(self, index: int) -> bool:
        return index >= len(self._suite.written) and self._played[self._suite.cases[index].group] >= FEWEST_PLAYED

    def _subtask(self, group: str) -> str | None:
        return group if group in self._suite.subtasks else None
