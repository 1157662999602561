"""Tries further inputs on a submission, until the time or a budget of processes is spent."""

from __future__ import annotations

from ...execution.runner import Reset
from ...model import Args, Verdict
from ...problem.case import Case
from ...problem.loading import Problem
from ..caller import Caller
from ..verdict import Outcome, same_failure
from .shrink import OutOfBudget

Played = list[tuple[Case, Outcome]]
_PROCESS_BUDGET = 60  # A search may use up this many processes.
_COST_OF_TIMEOUT = 30  # A time-out counts as this many.
_COST_OF_WANTED_TIMEOUT = 6  # These are sought under a far shorter limit.
_COST_OF_SLOW_START = 0.75  # A whole program that starts slowly counts as this many.


class Search:
    def __init__(
        self, problem: Problem, caller: Caller, wanted: Outcome, reset: Reset, withheld: frozenset[bytes]
    ) -> None:
        self.played: Played = []  # These are the calls of the last batch.
        self.has_seen_an_end = False  # Some call did not run out of time.
        self._problem = problem
        self._caller = caller
        self._wanted = wanted
        self._reset = reset
        self._withheld = withheld  # These inputs must not be found.
        self._budget: float = _PROCESS_BUDGET

    def first_failing(self, inputs: list[Args]) -> Args | None:
        """The first that fails as wanted. Raises OutOfBudget."""
        if self._is_spent:
            raise OutOfBudget
        if self._withheld:
            inputs = [args for args in inputs if self._problem.signature.encode_args(args) not in self._withheld]
        cases = list(self._problem.make_cases(inputs))
        self.played = []
        found = None
        for args, case, outcome in zip(inputs, cases, self._caller.call(cases, self._reset), strict=True):
            self.played.append((case, outcome))
            self.has_seen_an_end |= outcome.verdict is not Verdict.TLE
            if found is None and same_failure(outcome, self._wanted):
                found = args
            cost = self._cost_of(outcome)
            self._budget -= cost
            if self._is_spent and found is None:
                raise OutOfBudget
            # Replies that cost nothing are read to the end, which keeps the process for the next batch.
            if found is not None and (cost or self._is_spent):
                break
        return found

    @property
    def _is_spent(self) -> bool:
        return self._budget <= 0 or self._caller.seconds_left <= 0

    def _cost_of(self, outcome: Outcome) -> float:
        if outcome.verdict is Verdict.TLE:
            return _COST_OF_WANTED_TIMEOUT if self._wanted.verdict is Verdict.TLE else _COST_OF_TIMEOUT
        if outcome.reply.kind.is_costly or self._caller.weakest_reset is Reset.PROCESS:
            return 1
        return _COST_OF_SLOW_START if self._caller.program.language.starts_slowly else 0
