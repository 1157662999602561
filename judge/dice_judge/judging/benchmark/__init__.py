"""Times an accepted submission against the baseline. docs/benchmark.md gives the method and its reasons."""

from __future__ import annotations

import math
import os
import random
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from statistics import median

from ...execution.program import Program
from ...model import Benchmark, JudgeError, Submission
from ...problem.suite import Case
from ..setup import Setup
from .inputs import Inputs, load_inputs
from .interval import ratio_interval
from .timer import Timer, Unfit

ROUNDS = 12  # in each pair of processes
BATCH = 100  # calls in a round
# Slow calls get smaller batches, fewer rounds and less warming, to fit these.
_ROUND_SECONDS, _PAIR_SECONDS, _WARM_SECONDS = 0.002, 0.04, 0.3


@dataclass(frozen=True)
class _Plan:
    warm_up: list[list[Case]]
    rounds: list[list[Case]]


def benchmark(setup: Setup, program: Program, seconds: float) -> Benchmark:
    deadline, problem, language = time.monotonic() + seconds, setup.problem, program.language
    file = f"solution/{problem.signature.cls}{language.suffixes[0]}"
    file = file if file in problem.files else problem.reference_file
    inputs = load_inputs(problem, language.warm_calls + ROUNDS * BATCH)
    with setup.build(Submission(file, problem.files[file])) as baseline:
        *ways, last_way = [(convention, warm) for warm in (True, False) for convention in range(language.conventions)]
        for way in ways:
            with suppress(Unfit):  # written for another convention, or it keeps state from call to call
                return _compare(program, baseline, *way, inputs, deadline)
        return _compare(program, baseline, *last_way, inputs, deadline)


def _compare(
    program: Program, baseline: Program, convention: int, warm: bool, inputs: Inputs, deadline: float
) -> Benchmark:
    plan, pairs = None, []
    while True:
        started = time.monotonic()
        # Cores differ in speed from moment to moment, so both sides take turns on one.
        core = random.choice(list(os.sched_getaffinity(0))) if hasattr(os, "sched_getaffinity") else None
        with closing(Timer(program, convention, warm, core)) as ours, closing(Timer(baseline, 0, warm, core)) as theirs:
            plan = plan or _plan([ours, theirs], inputs.mix, program.language.warm_calls if warm else None)
            pairs.append(_time_pair(ours, theirs, plan))
            time_for_another = 2 * time.monotonic() - started < deadline
            if time_for_another or len(pairs) < program.language.timing_pairs:
                continue
            log_ratios, our_times, their_times = zip(*pairs, strict=True)
            return Benchmark(
                *ratio_interval(log_ratios),
                baseline=baseline.language.name,
                seconds_per_call=median(our_times),
                baseline_seconds_per_call=median(their_times),
                pairs=len(pairs),
                warm=warm,
                growth=_growth(ours, inputs, plan),
                peak_megabytes=ours.close() / 2**20,
            )


def _time_pair(ours: Timer, theirs: Timer, plan: _Plan) -> tuple[float, float, float]:
    """The median log-ratio over the rounds, and each side's median time."""
    times: dict[Timer, list[float]] = {ours: [], theirs: []}
    for timer in random.sample([ours, theirs], 2):
        timer.time(plan.warm_up)
    for batch in plan.rounds:
        for timer in random.sample([ours, theirs], 2):
            times[timer] += timer.time([batch])
    log_ratios = (math.log(one / other) for one, other in zip(times[ours], times[theirs], strict=True))
    return median(log_ratios), median(times[ours]), median(times[theirs])


def _plan(timers: list[Timer], cases: list[Case], warm_calls: int | None) -> _Plan:
    """Fit the work to the slower side, and to the inputs that there are. Cold calls are timed one by one."""
    if len(cases) < 2:
        raise JudgeError("the problem has too few distinct inputs")
    probes = min(4, len(cases) // 2)
    call = max(min(timer.time([[case] for case in cases[:probes]])) for timer in timers)
    size = max(1, min(BATCH, int(_ROUND_SECONDS / call), len(cases) // (2 * ROUNDS))) if warm_calls else 1
    batches = [cases[start : start + size] for start in range(probes, len(cases) - size + 1, size)]
    rounds = max(1, min(ROUNDS, int(_PAIR_SECONDS / call)))
    return _Plan(batches[rounds:][: int(min(warm_calls or 0, _WARM_SECONDS / call) / size)], batches[:rounds])


def _growth(timer: Timer, inputs: Inputs, plan: _Plan) -> list[list[float]]:
    size = len(plan.rounds[0])
    times: dict[int, list[float]] = {length: [] for length in inputs.by_length}
    for start in range(0, size * min(3, len(plan.rounds)), size):
        for length, cases in inputs.by_length.items():
            if cases[start:]:
                times[length] += timer.time([cases[start : start + size]])
    return [[length, median(seconds)] for length, seconds in times.items()]
