"""Turns a failed case into one that fails alike and is easy to follow: a clear one, or else the smallest."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace

from ...execution.adapter import Reset
from ...execution.replies import Kind
from ...model import Args, Verdict
from ...problem.base import Case
from ...problem.signature_problem import SignatureProblem
from ..caller import Caller
from ..play import SuiteRun
from ..verdict import Outcome, same_failure
from .shrink import OutOfBudget, shrink, size

# A broken limit or a huge result is too slow to repeat, and a write to the judge's channel is no matter of the input.
_SHRINKABLE = (Kind.VALUE, Kind.WRONG_TYPE, Kind.ERROR, Kind.CRASH, Kind.EXIT, Kind.FORK_DIED, Kind.PROCESS_DIED)
_STARTS_COMPARED = 20

Played = list[tuple[Case, Outcome]]
_PROCESS_BUDGET = 60  # A search may use up this many processes.
_COST_OF_TIMEOUT = 30  # A time-out counts as this many.
_COST_OF_WANTED_TIMEOUT = 6  # These are sought under a far shorter limit.
_COST_OF_SLOW_START = 0.75  # A whole program that starts slowly counts as this many.


@dataclass(frozen=True)
class Failure:
    case: Case
    outcome: Outcome
    shrunk: bool = False
    is_cut_short: bool = False  # Shrinking ran out of time or of work.
    is_chosen: bool = False  # It is one of the problem's clear inputs.
    hangs_within: float = math.inf  # After so many seconds, a time-out is in the loop that it never leaves.


def clear_inputs(problem: SignatureProblem) -> list[Args]:
    return list(filter(problem.is_legal, problem.hooks.clear_inputs())) if problem.has_reference else []


def play_clear_inputs(problem: SignatureProblem, run: SuiteRun, first: Failure) -> Played:
    """All of them or, where calls are costly, those up to the first that fails alike."""
    if first.outcome.reply.kind not in _SHRINKABLE or not problem.hooks.has("clear_inputs"):
        return []
    caller = replace(run.caller, deadline=math.inf)  # These calls name the slips, on which a grade may rest.
    search = Search(problem, caller, first.outcome, Reset.CHEAP, run.suite.withheld)
    with suppress(OutOfBudget):
        search.first_failing(clear_inputs(problem))
    return search.played


def clearest_failure(
    problem: SignatureProblem, run: SuiteRun, first: Failure, clear: Played, example: Args | None
) -> Failure:
    """A case that fails alone as `first` did, or else `first` itself. `example` is tried before the clear ones."""
    if first.outcome.reply.kind not in _SHRINKABLE:
        return first
    if run.caller.seconds_left <= 0:
        return replace(first, is_cut_short=True)
    start = _simplest_input_that_failed(problem, run, first.outcome)
    offered = [case for case, outcome in clear if same_failure(outcome, first.outcome)][:1]
    if example and problem.has_reference and problem.is_legal(example):
        offered.insert(0, problem.make_case(example))
    if not problem.spec.generating:  # An input that the judge made up might be illegal, or have no known answer.
        request = problem.signature.encode_args(start)
        offered += [case for case, _ in run.played if case.request == request != first.case.request][:1]
    for case in offered:
        if case.request in run.suite.withheld:
            continue
        if _elements(problem, problem.signature.decode_args(case.request)) <= 2 * _elements(problem, start):
            outcome = run.caller.call_alone(case)
            if same_failure(outcome, first.outcome):
                return Failure(case, outcome, shrunk=True, is_chosen=True)
    return _smallest_failure(problem, run, first, start) if problem.spec.generating else first


def _elements(problem: SignatureProblem, args: Args) -> int:
    return size(problem.signature.types, args)[0]


def _smallest_failure(problem: SignatureProblem, run: SuiteRun, first: Failure, start: Args) -> Failure:
    # If leftovers mislead the cheap reset, its result does not fail alone, and the strict one must do.
    for reset in (Reset.CHEAP, Reset.STRICT):
        search = Search(problem, run.caller, first.outcome, reset, run.suite.withheld)
        args, is_smallest = shrink(problem.signature, start, problem.is_legal, search.first_failing)
        case = problem.make_case(args)
        outcome = run.caller.call_alone(case)
        if same_failure(outcome, first.outcome):
            return Failure(case, outcome, shrunk=True, is_cut_short=not is_smallest)
    return first


def _simplest_input_that_failed(problem: SignatureProblem, run: SuiteRun, wanted: Outcome) -> Args:
    requests = [case.request for case, outcome in run.played if same_failure(outcome, wanted)]
    shortest = sorted(requests, key=len)[: min(_STARTS_COMPARED, problem.signature.batch_size)]
    inputs = map(problem.signature.decode_args, shortest)
    return min(inputs, key=lambda args: size(problem.signature.types, args))


class Search:
    def __init__(
        self, problem: SignatureProblem, caller: Caller, wanted: Outcome, reset: Reset, withheld: frozenset[bytes]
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
        return _COST_OF_SLOW_START if self._caller.program.adapter.starts_slowly else 0
