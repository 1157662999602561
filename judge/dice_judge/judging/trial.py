"""Plays a suite so that the verdict is the one that a new process for each case would give."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

from ..execution.runner import Reset
from ..model import JudgeError, Verdict
from ..problem.case import Case
from ..problem.suite import Suite
from .caller import Caller
from .verdict import Outcome

# Cases that are not run count as failed.
MAX_TIMEOUTS = 2  # This many in one group end that group.
MAX_CRASHES = 8  # This many other costly failures end the play.


@dataclass(frozen=True)
class Trial:
    suite: Suite
    caller: Caller  # This way of calling gave the outcomes.
    outcomes: dict[int, Outcome]  # Each is under its case's index, in order. Only a failure leaves cases out.

    @property
    def played(self) -> list[tuple[Case, Outcome]]:
        return [(self.suite.cases[index], outcome) for index, outcome in self.outcomes.items()]

    @property
    def first_failure(self) -> int | None:
        for index, outcome in self.outcomes.items():
            if not outcome.passed:
                return index
        return None

    @property
    def cases_left(self) -> int:
        return len(self.suite.cases) - len(self.outcomes)

    @property
    def verdict(self) -> Verdict:
        first = self.first_failure
        if first is None:
            assert self.cases_left == 0
            return Verdict.AC
        return self.outcomes[first].verdict


def play(suite: Suite, caller: Caller) -> Trial:
    """The trial under the convention that suits the submission best."""
    best = _play_in_fresh_state(suite, caller)
    for convention in range(1, caller.program.language.conventions):
        other_caller = replace(caller, convention=convention)
        if _does_better_on_first_failure(other_caller, best):
            other = _play_in_fresh_state(suite, other_caller)
            best = max(best, other, key=_merit)
    return best


def _play_in_fresh_state(suite: Suite, caller: Caller) -> Trial:
    """Use the cheapest reset whose failures can be trusted."""
    for reset in (Reset.CHEAP, Reset.STRICT):
        trial = _play_once(suite, replace(caller, weakest_reset=reset))
        if _is_confirmed(trial):
            return trial
    return _replay_each_alone(trial)


def _play_once(suite: Suite, caller: Caller) -> Trial:
    outcomes = {}
    has_failed = False
    timeouts: Counter[str] = Counter()
    crashes = 0
    calls = None
    for index, case in enumerate(suite.cases):
        if timeouts[case.group] == MAX_TIMEOUTS:
            caller.stop()
            calls = None
            continue
        calls = calls or caller.call_suite(suite, start=index)
        outcome = next(calls)
        outcomes[index] = outcome
        if not outcome.passed:
            has_failed = True
        if outcome.verdict is Verdict.TLE:
            timeouts[case.group] += 1
        elif outcome.reply.kind.is_costly:
            crashes += 1
        if crashes == MAX_CRASHES or (has_failed and caller.is_overdue):
            caller.stop()
            break
        if not has_failed:
            _refuse_if_overdue(suite, caller, passed=len(outcomes))
    return Trial(suite, caller, outcomes)


def _is_confirmed(trial: Trial) -> bool:
    """Whether the first failure that leftovers may have caused also happens alone."""
    for case, outcome in trial.played:
        if not outcome.passed and not outcome.reply.fresh:
            return trial.caller.call_alone(case).verdict is outcome.verdict
    return True


def _replay_each_alone(trial: Trial) -> Trial:
    """A process for each case is slow, so this ends at the first failure. Later cases keep their outcomes."""
    caller = replace(trial.caller, weakest_reset=Reset.PROCESS)
    outcomes = dict(trial.outcomes)
    for index, outcome in enumerate(caller.call(trial.suite.cases)):
        outcomes[index] = outcome
        if not outcome.passed:
            caller.stop()
            break
        _refuse_if_overdue(trial.suite, caller, passed=index + 1)
    return Trial(trial.suite, caller, dict(sorted(outcomes.items())))


def _refuse_if_overdue(suite: Suite, caller: Caller, passed: int) -> None:
    """No call broke a limit, so this is not the submission's fault."""
    if caller.is_overdue and passed < len(suite.cases):
        raise JudgeError(
            f"only {passed} of {len(suite.cases)} cases were done after "
            f"{caller.program.limits.total_seconds:g} s, all of them right and within the limits; "
            "to wait longer, raise limits.total_seconds in problem.yaml"
        )


def _does_better_on_first_failure(caller: Caller, trial: Trial) -> bool:
    first = trial.first_failure
    if first is None:
        return False
    outcome = caller.call_alone(trial.suite.cases[first])
    return _rank(outcome) > _rank(trial.outcomes[first])


def _merit(trial: Trial) -> tuple[int, int]:
    outcomes = trial.outcomes.values()
    passed = [outcome for outcome in outcomes if outcome.passed]
    return len(passed), sum(map(_rank, outcomes))


def _rank(outcome: Outcome) -> int:
    """A wrong answer shows that the arguments were understood, so it is better than any other failure."""
    return {Verdict.AC: 2, Verdict.WA: 1}.get(outcome.verdict, 0)
