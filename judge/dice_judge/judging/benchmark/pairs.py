"""A pair of processes, one for the submission and one for the baseline, and the sample that it gives."""

from __future__ import annotations

import math
import os
import random
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from statistics import fmean, median
from typing import NamedTuple

from ...execution.program import Program
from ...problem.checker import Checker
from .plan import Plan
from .timer import Time, Timer, Way

_PAIRS_AT_ONCE = 2


class Pair(NamedTuple):
    submission: Timer
    baseline: Timer


class Sample(NamedTuple):
    """What one pair measured, over all its rounds."""

    log_ratio: float  # This is above 0 where the submission is the slower.
    seconds: float
    baseline_seconds: float
    rounds: Sequence[tuple[Time, Time]] = ()  # Each has the submission's time, and then the baseline's.


@contextmanager
def started_pairs(program: Program, baseline: Program, way: Way, checker: Checker) -> Iterator[list[Pair]]:
    """Cores differ in speed from moment to moment, so both sides of a pair take turns on one."""
    with ExitStack() as processes:
        pairs = []
        for core in _some_cores(1 if program.build.sandbox.low_memory else _PAIRS_AT_ONCE):
            timer = processes.enter_context(closing(Timer(program, checker, way, core)))
            baseline_timer = processes.enter_context(closing(Timer(baseline, checker, Way(0, way.warm), core)))
            pairs.append(Pair(timer, baseline_timer))
        yield pairs


def warm_up(pairs: Sequence[Pair], plan: Plan) -> None:
    """These times do not count, so all the processes work at once. Afterwards all are idle."""
    timers = [timer for pair in pairs for timer in pair]
    random.shuffle(timers)
    for timer in timers:
        timer.begin(plan.warm_up)
    for timer in timers:
        timer.finish(plan.warm_up)


def sample_of(pair: Pair, plan: Plan) -> Sample:
    """The side that goes first warms the core for the other, by up to a tenth. So each order counts for half."""
    times: dict[Timer, list[Time]] = {side: [] for side in pair}
    order = random.sample(pair, 2)
    for batch in plan.rounds:
        for side in order:
            times[side].append(side.time(batch))
        order.reverse()
    own_times, baseline_times = ([time.inside for time in times[side]] for side in pair)
    log_ratios = [math.log(own / other) for own, other in zip(own_times, baseline_times, strict=True)]
    medians_by_order = [median(rounds) for rounds in (log_ratios[::2], log_ratios[1::2]) if rounds]
    both = list(zip(times[pair.submission], times[pair.baseline], strict=True))
    return Sample(fmean(medians_by_order), median(own_times), median(baseline_times), both)


def _some_cores(most: int) -> Sequence[int | None]:
    if not hasattr(os, "sched_getaffinity"):
        return [None]
    cores = list(os.sched_getaffinity(0))
    return random.sample(cores, min(most, len(cores)))
