"""Plays a suite so that the verdict is the one that a new process for each case would give."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..execution.runner import Reset
from ..model import Verdict
from ..problem.case import Case
from ..problem.suite import Suite
from .allowance import Allowance
from .caller import Caller
from .verdict import Outcome


@dataclass(frozen=True)
class Trial:
    suite: Suite
    caller: Caller  # This way of calling gave the outcomes.
    outcomes: dict[int, Outcome]  # Each is under its case's index, in order.
    excused: frozenset[int]  # There was no time for these cases, so they do not count.
    first_try: Trial | None = None  # This one had the usual convention, and did worse.
    unsanitized: int = 0  # Under --sanitize, so many cases did not end within the limits once they were checked.

    @property
    def played(self) -> list[tuple[Case, Outcome]]:
        return [(self.suite.cases[index], outcome) for index, outcome in self.outcomes.items()]

    @property
    def counted(self) -> list[Case]:
        return [case for index, case in enumerate(self.suite.cases) if index not in self.excused]

    @cached_property
    def first_failure(self) -> int | None:
        for index, outcome in self.outcomes.items():
            if not outcome.passed:
                return index
        return None

    @property
    def cases_left(self) -> int:
        """So many were not played because of costly failures. They count as failed."""
        return len(self.suite.cases) - len(self.outcomes) - len(self.excused)

    @property
    def verdict(self) -> Verdict:
        first = self.first_failure
        if first is None:
            assert self.cases_left == 0
            return Verdict.AC
        return self.outcomes[first].verdict


def play(suite: Suite, caller: Caller, conventions: Sequence[int]) -> Trial:
    """The trial under the one of these conventions that suits the submission best."""
    best = first_try = _play_in_fresh_state(suite, replace(caller, convention=conventions[0]))
    for convention in conventions[1:]:
        other_caller = replace(caller, convention=convention)
        if _does_better_on_first_failure(other_caller, best):
            other = _play_in_fresh_state(suite, other_caller)
            if _merit(other, best) > _merit(best, other):
                best = replace(other, first_try=first_try)
    return best


def _play_in_fresh_state(suite: Suite, caller: Caller) -> Trial:
    """Use the cheapest reset whose failures can be trusted."""
    trial, is_trusted = _play_once(suite, replace(caller, weakest_reset=Reset.CHEAP), known={})
    if is_trusted:
        return trial
    # The case files have had the strict reset already.
    known = {index: outcome for index, outcome in trial.outcomes.items() if index < len(suite.written)}
    trial, is_trusted = _play_once(suite, replace(caller, weakest_reset=Reset.STRICT), known)
    return trial if is_trusted else _replay_each_alone(trial)


def _play_once(suite: Suite, caller: Caller, known: Mapping[int, Outcome]) -> tuple[Trial, bool]:
    """The trial, and whether the first failure that leftovers may have caused also happens alone."""
    allowance = Allowance(suite, caller)
    outcomes = {}
    is_trusted = None
    calls = None
    for index, case in enumerate(suite.cases):
        if not allowance.admits(index):
            caller.stop()
            calls = None
            continue
        outcome = known.get(index)
        if outcome is None:
            calls = calls or caller.call_suite(suite, start=index)
            outcome = next(calls)
        outcomes[index] = outcome
        allowance.charge(index, outcome)
        if outcome.passed:
            continue
        if is_trusted is None and not outcome.reply.fresh:
            is_trusted = caller.call_alone(case).verdict is outcome.verdict
            if caller.has_one_runner:
                calls = None  # The call alone has ended the others.
        # Under the cheap reset the rest would be in vain, and with a process for each case it would be slow.
        is_in_vain = is_trusted is False and caller.weakest_reset is Reset.CHEAP
        if is_in_vain or caller.weakest_reset is Reset.PROCESS:
            caller.stop()
            break
    excused = allowance.excused
    counted = {index: outcome for index, outcome in outcomes.items() if index not in excused}
    return Trial(suite, caller, counted, excused), is_trusted is not False


def _replay_each_alone(trial: Trial) -> Trial:
    """This ends at the first failure. Later cases keep their outcomes."""
    alone, _ = _play_once(trial.suite, replace(trial.caller, weakest_reset=Reset.PROCESS), known={})
    end = alone.first_failure
    if end is None:
        return alone
    later_outcomes = {index: outcome for index, outcome in trial.outcomes.items() if index > end}
    later_excused = {index for index in trial.excused if index > end}
    return replace(alone, outcomes=alone.outcomes | later_outcomes, excused=alone.excused | later_excused)


def _does_better_on_first_failure(caller: Caller, trial: Trial) -> bool:
    first = trial.first_failure
    if first is None:
        return False
    outcome = caller.call_alone(trial.suite.cases[first])
    return _rank(outcome) > _rank(trial.outcomes[first])


def _merit(trial: Trial, rival: Trial) -> tuple[int, int]:
    """On the cases for which both had time."""
    outcomes = [outcome for index, outcome in trial.outcomes.items() if index not in rival.excused]
    passed = [outcome for outcome in outcomes if outcome.passed]
    return len(passed), sum(map(_rank, outcomes))


def _rank(outcome: Outcome) -> int:
    """A wrong answer shows that the arguments were understood, so it is better than any other failure."""
    return {Verdict.AC: 2, Verdict.WA: 1}.get(outcome.verdict, 0)
