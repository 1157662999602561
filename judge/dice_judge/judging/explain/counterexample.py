"""Turns a failed case into one that fails alike and is easy to follow: a clear one, or else a small one."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from ...execution.adapters.adapter import Reset
from ...execution.running.replies import Kind, fault_of
from ...model import Args, Verdict
from ...problem.base import Case
from ...problem.generation import cases_among
from ...problem.signature_problem import SignatureProblem
from ...records import record
from ..caller import Caller
from ..play import SuiteRun
from ..verdict import Outcome, same_failure
from .relations import Finding
from .shrink import BUDGET, OutOfBudget, shrink, size
from .telling import empty_parts, variations

# A broken limit or a huge result is too slow to repeat, and a write to the judge's channel is no matter of the input.
_SHRINKABLE = (Kind.VALUE, Kind.WRONG_TYPE, Kind.ERROR, Kind.CRASH, Kind.EXIT, Kind.FORK_DIED, Kind.PROCESS_DIED)
# Shrinking may look at so many elements, and one more for so many bytes of the cases. So it takes no longer than they.
_LEAST_WORK = 150_000
_BYTES_FOR_ONE_MORE = 100

Played = list[tuple[Case, Outcome]]
_PROCESS_BUDGET = 60  # A search may use up this many processes.
_COST_OF_TIMEOUT = 30  # A time-out counts as this many.
_COST_OF_WANTED_TIMEOUT = 6  # These are sought under a far shorter limit.
_COST_OF_SLOW_START = 0.75  # A whole program that starts slowly counts as this many.


@record
class Failure:
    case: Case
    outcome: Outcome
    shrunk: bool = False
    is_cut_short: bool = False  # Shrinking ran out of time or of work.
    is_chosen: bool = False  # It was chosen for being clear, so a smaller one may fail too.
    alike: Sequence[Args] = ()  # On the way to it, these made-up inputs failed alike.
    hangs_within: float = math.inf  # After so many seconds, a time-out is in the loop that it never leaves.


@record
class Likeness:
    """What a failure must share with the first one, so that it shows the same fault."""

    outcome: Outcome
    relation: Finding | None = None
    keeps_line: bool = False

    def __call__(self, case: Case, outcome: Outcome) -> bool:
        if not same_failure(outcome, self.outcome):
            return False
        if self.keeps_line and outcome.reply.kind is Kind.ERROR:
            return fault_of(outcome.reply.payload).places[:1] == fault_of(self.outcome.reply.payload).places[:1]
        return self.relation is None or self.relation.holds(case, outcome)


def clear_inputs(problem: SignatureProblem) -> list[Args]:
    return list(filter(problem.is_legal, problem.hooks.clear_inputs())) if problem.has_reference else []


def play_clear_inputs(problem: SignatureProblem, run: SuiteRun, first: Failure) -> Played:
    """All of them or, where calls are costly, those up to the first that fails alike."""
    if first.outcome.reply.kind not in _SHRINKABLE or not problem.hooks.has("clear_inputs"):
        return []
    caller = replace(run.caller, deadline=math.inf)  # These calls name the slips, on which a grade may rest.
    search = Search(problem, caller, Likeness(first.outcome), Reset.CHEAP, run.suite.withheld)
    with suppress(OutOfBudget):
        search.first_failing(clear_inputs(problem))
    return search.played


def clearest_failure(
    problem: SignatureProblem, run: SuiteRun, first: Failure, is_alike: Likeness, clear: Played, example: Args | None
) -> Failure:
    """A case that fails alone as `first` did, or else `first` itself. `example` is tried before the clear ones."""
    if first.outcome.reply.kind not in _SHRINKABLE:
        return first
    if run.caller.seconds_left <= 0:
        return replace(first, is_cut_short=True)
    start = _simplest_input_that_failed(problem, run, is_alike)
    offered = [case for case, outcome in clear if is_alike(case, outcome)][:1]
    if example and problem.has_reference and problem.is_legal(example):
        offered[:0] = [case for _, case in problem.answered([example])]
    if not problem.spec.generating:  # An input that the judge made up might be illegal, or have no known answer.
        request = problem.signature.encode_args(start)
        offered += [case for case, _ in run.played if case.request == request != first.case.request][:1]
    for case in offered:
        if case.request in run.suite.withheld:
            continue
        if _elements(problem, problem.signature.decode_args(case.request)) <= 2 * _elements(problem, start):
            outcome = run.caller.call_alone(case)
            if is_alike(case, outcome):
                return Failure(case, outcome, shrunk=True, is_chosen=True)
    if not problem.spec.generating:
        return first
    work = min(BUDGET, _LEAST_WORK + sum(len(case.request) for case, _ in run.played) // _BYTES_FOR_ONE_MORE)
    return _shrunk(problem, run, is_alike, partial(_telling_input, start=start, work=work)) or first


def smallest_failure(problem: SignatureProblem, run: SuiteRun, first: Failure, is_alike: Likeness) -> Failure:
    """For a competitor, who wants that even if it is all zeros."""
    if first.outcome.reply.kind not in _SHRINKABLE:
        return first
    start = problem.signature.decode_args(first.case.request)

    def smallest(search: Search) -> _Input:
        return _Input(*shrink(problem.signature, start, problem.is_legal, search.first_failing))

    return _shrunk(problem, run, is_alike, smallest) or first


class _Input(NamedTuple):
    args: Args
    has_reached_end: bool
    is_chosen: bool = False


def _shrunk(
    problem: SignatureProblem, run: SuiteRun, is_alike: Likeness, find: Callable[[Search], _Input]
) -> Failure | None:
    # If leftovers mislead the cheap reset, its result does not fail alone, and the strict one must do.
    for reset in (Reset.CHEAP, Reset.STRICT):
        search = Search(problem, run.caller, is_alike, reset, run.suite.withheld)
        found = find(search)
        case = problem.make_case(found.args)
        outcome = run.caller.call_alone(case)
        if is_alike(case, outcome):
            return Failure(case, outcome, True, not found.has_reached_end, found.is_chosen, [*search.found, found.args])
    return None


def _telling_input(search: Search, start: Args, work: int) -> _Input:
    """An empty input often meets another fault, and shows no step of this one. So does one of zeros."""
    problem = search.problem
    signature = problem.signature
    smallest, has_reached_end = shrink(signature, start, problem.is_legal, search.first_failing, work)
    args = smallest
    if empty_parts(smallest) > empty_parts(start):

        def is_allowed(new: Args) -> bool:
            return empty_parts(new) <= empty_parts(start) and problem.is_legal(new)

        last = [start, *filter(is_allowed, search.found)][-1]
        args, has_reached_end = shrink(signature, last, is_allowed, search.first_failing, work)
    with suppress(OutOfBudget):
        if others := list(filter(problem.is_legal, variations(signature, args))):
            args = search.first_failing(others) or args
            failed = [case for case, outcome in search.played if not outcome.passed]
            search.found += [signature.decode_args(case.request) for case in failed]
    return _Input(args, has_reached_end, is_chosen=args != smallest)


def _elements(problem: SignatureProblem, args: Args) -> int:
    return size(problem.signature.types, args)[0]


def _simplest_input_that_failed(problem: SignatureProblem, run: SuiteRun, is_alike: Likeness) -> Args:
    is_candidate = replace(is_alike, relation=None)  # The relation is known to hold of them all.
    by_length = sorted(run.played, key=lambda pair: len(pair[0].request))
    requests = (case.request for case, outcome in by_length if is_candidate(case, outcome))
    inputs = map(problem.signature.decode_args, islice(requests, problem.signature.batch_size))
    return min(inputs, key=lambda args: (empty_parts(args), size(problem.signature.types, args)))


class Search:
    def __init__(
        self, problem: SignatureProblem, caller: Caller, is_alike: Likeness, reset: Reset, withheld: frozenset[bytes]
    ) -> None:
        self.played: Played = []  # These are the calls of the last batch.
        self.has_seen_an_end = False  # Some call did not run out of time.
        self.found: list[Args] = []
        self.problem = problem
        self._caller = caller
        self._is_alike = is_alike
        self._reset = reset
        self._withheld = withheld  # These inputs must not be found.
        self._budget: float = _PROCESS_BUDGET

    def first_failing(self, inputs: list[Args]) -> Args | None:
        """The first that fails as wanted. Raises OutOfBudget."""
        if self._is_spent:
            raise OutOfBudget
        if self._withheld:
            inputs = [args for args in inputs if self.problem.signature.encode_args(args) not in self._withheld]
        answered = cases_among(self.problem, inputs)
        outcomes = self._caller.call([case for _, case in answered], self._reset)
        self.played = []
        found = None
        for (args, case), outcome in zip(answered, outcomes, strict=True):
            self.played.append((case, outcome))
            self.has_seen_an_end |= outcome.verdict is not Verdict.TLE
            if found is None and self._is_alike(case, outcome):
                found = args
                self.found.append(args)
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
            return _COST_OF_WANTED_TIMEOUT if self._is_alike.outcome.verdict is Verdict.TLE else _COST_OF_TIMEOUT
        if outcome.reply.kind.is_costly or self._caller.weakest_reset is Reset.PROCESS:
            return 1
        return _COST_OF_SLOW_START if self._caller.program.adapter.starts_slowly else 0
