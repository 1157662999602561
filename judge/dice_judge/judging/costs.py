"""What the cases cost a submission while it was judged."""

from __future__ import annotations

import heapq
from dataclasses import replace

from ..execution.sandbox.process import MIB
from ..model import CaseResult, Costs, Report, Resources
from ..problem.base import Suite
from .play import Results, SuiteRun
from .setup import Setup

_MOST_KEPT = 200  # The benchmark is told of so many slowest cases.


def with_case_results(report: Report, setup: Setup, results: Results) -> Report:
    """For test files. A hidden case's figures could tell its input, so only their greatest are given."""
    limits = setup.problem.limits
    run = results.visible
    rows = []
    for index, case in enumerate(run.suite.cases):
        if outcome := run.outcomes.get(index):
            seconds, peak = outcome.reply.usage
            rows.append(CaseResult(case.id, case.group, outcome.verdict, round(seconds, 4), round(peak / MIB, 1)))
        else:
            rows.append(CaseResult(case.id, case.group, None, None, None))
    hidden_peak = peak_of(results.hidden) if results.hidden else None
    return replace(
        report, case_results=rows, hidden_peak=hidden_peak, limits=Resources(limits.seconds, limits.megabytes)
    )


def peak_of(run: SuiteRun) -> Resources:
    """For a whole program."""
    usages = [outcome.reply.usage for outcome in run.outcomes.values()]
    seconds = max((usage.seconds for usage in usages), default=0.0)
    return Resources(round(seconds, 4), round(max((usage.peak for usage in usages), default=0) / MIB, 1))


def costs_of(setup: Setup, results: Results) -> Costs:
    """This ends the submission's processes, since only then is their peak known."""
    results.visible.caller.stop()
    run = results.whole
    if run.caller.program.adapter.target.is_program:
        megabytes = peak_of(run).megabytes
    else:
        megabytes = max(part.caller.peak for part in (results.visible, results.hidden) if part) / MIB
    indexes = {case.request: index for index, case in enumerate(setup.load_suite().cases)}
    slowest = heapq.nlargest(_MOST_KEPT, run.played, key=lambda pair: pair[1].reply.usage.seconds)
    return Costs(megabytes, [(indexes[case.request], outcome.reply.usage.seconds) for case, outcome in slowest])


def seconds_by_request(suite: Suite, costs: Costs) -> dict[bytes, float]:
    """The slowest comes first."""
    return {suite.cases[index].request: seconds for index, seconds in costs.slowest}
