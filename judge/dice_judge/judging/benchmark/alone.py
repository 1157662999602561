"""How the time of a submission grows where it has no benchmark: it lacks a baseline, or it broke the time limit."""

from __future__ import annotations

import os
from contextlib import closing

from ...execution.running.replies import Kind
from ...model import Growth
from ...problem.base import Case, Problem
from ...problem.signatures.sizes import size_in
from ..play import Results
from ..setup import Setup
from .exponents import FixedCost, Point, exponent_of, extrapolated
from .growth import LEAST_START_UP, climb, fixed_cost_of, shown_times
from .ladders import Ladder, ladder_for
from .timing import Discreet, Timer, TimingMode

_SHARE_OF_LIMIT = 1 / 3  # A rung may take this much of the time limit.
_ENOUGH = 1 / 40  # No rung is tried above one that takes this much of it.
_LEAST_SIZE = 16  # A smaller input leaves too few rungs.
_NEARLY = 0.6  # A forecast below this much of the limit does not explain the failure.
_MARGIN = 2.0  # Each case was run once, beside another, so only a long time counts.


def growth_on_files(setup: Setup, results: Results) -> Growth | None:
    """From the times that the test files have taken. Nothing is run."""
    seconds = {case.request: outcome.reply.usage.seconds for case, outcome in results.whole.played}
    suite = setup.load_suite()
    ladder = ladder_for(setup.problem, [], [case for case in suite.cases if case.request in seconds], seconds)
    points = [Point(rung.size, seconds[rung.cases[0].request]) for rung in ladder.rungs]
    exponent = exponent_of(points, FixedCost(LEAST_START_UP, _MARGIN))
    return None if exponent is None else Growth(exponent, ladder.words, shown_times(points, ladder, suite.hidden))


def forecast(setup: Setup, results: Results) -> Growth | None:
    """For a run whose first failure broke the time limit. None unless the smaller inputs explain that."""
    run = results.whole
    assert run.first_failure is not None
    failed = run.suite.cases[run.first_failure]
    size = _size_of(setup.problem, failed)
    if run.outcomes[run.first_failure].reply.kind is not Kind.CPU or size < _LEAST_SIZE:
        return None
    seconds = {case.request: outcome.reply.usage.seconds for case, outcome in run.played}
    failures = {case.request for case, outcome in run.played if not outcome.passed}
    others = [case for case in run.suite.cases if case.request not in failures]
    ladder = ladder_for(setup.problem, [failed], others, seconds)
    ladder = Ladder([rung for rung in ladder.rungs if rung.size < size], ladder.words)

    caller = run.caller
    limit = caller.program.limits.seconds
    hidden = setup.load_suite().hidden
    hasty = caller.program.with_seconds(limit if setup.problem.signature is None else _SHARE_OF_LIMIT * limit)
    with closing(Timer(hasty, Discreet(caller.checker, hidden), TimingMode(caller.array_form, warm=True))) as timer:
        points = climb(timer, ladder, (_SHARE_OF_LIMIT if hasty.adapter.target.is_program else _ENOUGH) * limit)
    fixed = fixed_cost_of(hasty)
    exponent = exponent_of(points, fixed)
    if not exponent or (failed_seconds := extrapolated(points, fixed, exponent, size)) < _NEARLY * limit:
        return None
    return Growth(exponent, ladder.words, shown_times(points, ladder, hidden), max(failed_seconds, limit))


def _size_of(problem: Problem, case: Case) -> int:
    if problem.signature is None:
        return os.path.getsize(case.request)
    args = problem.signature.decode_args(case.request)
    size = size_in(problem.signature, args)
    return size.of(args) if size else 0
