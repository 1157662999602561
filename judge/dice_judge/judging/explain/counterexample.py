"""Turns a failed case into one that fails alike and is easy to follow: a clear one, or else the smallest."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace

from ...execution.replies import Kind
from ...execution.runner import Reset
from ...model import Args
from ...problem.case import Case
from ...problem.loading import Problem
from ..trial import Trial
from ..verdict import Outcome, same_failure
from .search import Played, Search
from .shrink import OutOfBudget, shrink, size

# A broken limit or a huge result is too slow to repeat, and a write to the judge's channel is no matter of the input.
_SHRINKABLE = (Kind.VALUE, Kind.WRONG_TYPE, Kind.ERROR, Kind.CRASH, Kind.EXIT, Kind.FORK_DIED, Kind.PROCESS_DIED)
_STARTS_COMPARED = 20


@dataclass(frozen=True)
class Failure:
    case: Case
    outcome: Outcome
    shrunk: bool = False
    is_cut_short: bool = False  # Shrinking ran out of time or of work.
    is_chosen: bool = False  # It is one of the problem's clear inputs.
    hangs_within: float = math.inf  # After so many seconds, a time-out is in the loop that it never leaves.


def clear_inputs(problem: Problem) -> list[Args]:
    return list(filter(problem.is_legal, problem.hooks.clear_inputs())) if problem.has_reference else []


def play_clear_inputs(problem: Problem, trial: Trial, first: Failure) -> Played:
    """All of them or, where calls are costly, those up to the first that fails alike."""
    if first.outcome.reply.kind not in _SHRINKABLE or not problem.hooks.has("clear_inputs"):
        return []
    caller = replace(trial.caller, deadline=math.inf)  # These calls name the slips, on which a grade may rest.
    search = Search(problem, caller, first.outcome, Reset.CHEAP, trial.suite.withheld)
    with suppress(OutOfBudget):
        search.first_failing(clear_inputs(problem))
    return search.played


def clearest_failure(problem: Problem, trial: Trial, first: Failure, clear: Played, example: Args | None) -> Failure:
    """A case that fails alone as `first` did, or else `first` itself. `example` is tried before the clear ones."""
    if first.outcome.reply.kind not in _SHRINKABLE:
        return first
    if trial.caller.seconds_left <= 0:
        return replace(first, is_cut_short=True)
    start = _simplest_input_that_failed(problem, trial, first.outcome)
    offered = [case for case, outcome in clear if same_failure(outcome, first.outcome)][:1]
    if example and problem.has_reference and problem.is_legal(example):
        offered.insert(0, problem.make_case(example))
    if not problem.spec.generating:  # An input that the judge made up might be illegal, or have no known answer.
        request = problem.signature.encode_args(start)
        offered += [case for case, _ in trial.played if case.request == request != first.case.request][:1]
    for case in offered:
        if case.request in trial.suite.withheld:
            continue
        if _elements(problem, problem.signature.decode_args(case.request)) <= 2 * _elements(problem, start):
            outcome = trial.caller.call_alone(case)
            if same_failure(outcome, first.outcome):
                return Failure(case, outcome, shrunk=True, is_chosen=True)
    return _smallest_failure(problem, trial, first, start) if problem.spec.generating else first


def _elements(problem: Problem, args: Args) -> int:
    return size(problem.signature.types, args)[0]


def _smallest_failure(problem: Problem, trial: Trial, first: Failure, start: Args) -> Failure:
    # If leftovers mislead the cheap reset, its result does not fail alone, and the strict one must do.
    for reset in (Reset.CHEAP, Reset.STRICT):
        search = Search(problem, trial.caller, first.outcome, reset, trial.suite.withheld)
        args, is_smallest = shrink(problem.signature, start, problem.is_legal, search.first_failing)
        case = problem.make_case(args)
        outcome = trial.caller.call_alone(case)
        if same_failure(outcome, first.outcome):
            return Failure(case, outcome, shrunk=True, is_cut_short=not is_smallest)
    return first


def _simplest_input_that_failed(problem: Problem, trial: Trial, wanted: Outcome) -> Args:
    requests = [case.request for case, outcome in trial.played if same_failure(outcome, wanted)]
    shortest = sorted(requests, key=len)[: min(_STARTS_COMPARED, problem.signature.batch_size)]
    inputs = map(problem.signature.decode_args, shortest)
    return min(inputs, key=lambda args: size(problem.signature.types, args))
