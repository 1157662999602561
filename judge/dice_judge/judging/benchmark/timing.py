"""Times calls in pairs of processes, one for the submission and one for the baseline, and checks what they return."""

from __future__ import annotations

import math
import os
import random
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from itertools import accumulate
from statistics import fmean, median
from typing import NamedTuple

from ...execution.program import Program
from ...execution.replies import Kind, Reply
from ...execution.sandbox.process import Job
from ...execution.session import Session
from ...model import CompileError, JudgeError
from ...problem.base import Case, Checker
from ...records import record

ROUNDS = 12  # Each pair of processes times up to this many batches.
BATCH = 100  # A batch has up to this many calls.
# Slow calls get smaller batches, fewer rounds and less warming, to fit these times.
_BATCH_SECONDS = 0.002
_PAIR_SECONDS = 0.04
_WARM_UP_SECONDS = 0.3

_FAIR_SAMPLE = 4  # A batch of fewer random inputs may hold only tiny ones.
_PAIRS_AT_ONCE = 2


class TimingFailed(JudgeError):
    """The submission does not give the right answers when it is timed in this way."""


class Time(NamedTuple):
    """The seconds for a call, by two clocks."""

    inside: float  # This is the driver's figure, which the submission can forge.
    outside: float  # This is the supervisor's, which includes passing the input and the result.


@record
class TimingMode:
    array_form: int
    warm: bool  # Unless it is warm, the program is loaded anew for each batch.


class Timer:
    """Give it no input twice, and always call `close`."""

    def __init__(self, program: Program, checker: Checker, mode: TimingMode, core: int | None) -> None:
        def for_timing(job: Job) -> Job:
            return replace(job, core=core, environment={**job.environment, **program.adapter.timing_environment})

        self._session = Session(program, for_timing)
        self._program = program
        self._peak_of_runs = 0
        self._checker = checker
        self._mode = mode
        self._has_loaded = False

    def close(self) -> int:
        """Returns the peak of its resident bytes."""
        peak = self._session.close().peak
        return self._peak_of_runs or peak

    def time(self, batch: Sequence[Case]) -> Time:
        self._await_load()
        if not self._mode.warm:
            self._session.ask_to_load()
            self._session.receive()  # No work can be done ahead of the clock, since the batch is not sent yet.
        self._ask_to_time(batch)
        reply = self._session.receive()
        return Time(self._seconds_per_call(reply, batch), self._session.reply_seconds / len(batch))

    def begin(self, batches: Sequence[Sequence[Case]]) -> None:
        """These calls only warm it up."""
        self._await_load()
        for batch in batches:
            if not self._mode.warm:
                self._session.ask_to_load()
            self._ask_to_time(batch)

    def finish(self, batches: Sequence[Sequence[Case]]) -> None:
        replies = []
        while self._session.owes_replies:
            reply = self._session.receive()
            if reply.kind is not Kind.LOADED:
                replies.append(reply)
        if len(replies) != len(batches):
            raise self._failure("does not survive being called many times in one process")
        for reply, batch in zip(replies, batches, strict=True):
            self._seconds_per_call(reply, batch)

    def _await_load(self) -> None:
        with suppress(CompileError):
            self._has_loaded = self._has_loaded or self._session.await_load().kind is Kind.LOADED
        if not self._has_loaded:
            raise self._failure("failed to load")

    def _failure(self, what: str) -> JudgeError:
        return JudgeError(f"the baseline {what}") if self._program.build.is_baseline else TimingFailed(f"it {what}")

    def _ask_to_time(self, batch: Sequence[Case]) -> None:
        self._session.ask_to_time([case.request for case in batch], self._mode.array_form)

    def _seconds_per_call(self, reply: Reply, batch: Sequence[Case]) -> float:
        timed = self._program.adapter.timed(reply, self._program.build, batch, self._checker)
        if timed is None:
            raise self._failure("did not give the right answers while it was timed")
        self._peak_of_runs = max(self._peak_of_runs, timed.peak)
        return max(timed.nanoseconds, 1) / 1e9 / len(batch)


@record
class Plan:
    warm_up: list[list[Case]]
    rounds: list[list[Case]]


def make_plan(timers: Sequence[Timer], cases: list[Case], warm_calls: int) -> Plan:
    """Fit the work to the slower side, and to the inputs that there are. With no warm calls, a batch is one call."""
    if len(cases) < 2:
        raise JudgeError("the problem has too few distinct inputs")
    probes = cases[: min(4, len(cases) // 2)]
    seconds_per_call = max(_quickest_call(timer, probes) for timer in timers)

    batch_size = 1
    if warm_calls:
        batch_size = max(1, min(BATCH, int(_BATCH_SECONDS / seconds_per_call), len(cases) // (2 * ROUNDS)))
    rounds = max(1, min(ROUNDS, int(_PAIR_SECONDS / seconds_per_call)))

    unused = cases[len(probes) :]
    if batch_size < _FAIR_SAMPLE and warm_calls:
        unused = _typical_first(unused, rounds * batch_size)
    starts = range(0, len(unused) - batch_size + 1, batch_size)
    batches = [unused[start : start + batch_size] for start in starts]
    warm_up_batches = int(min(warm_calls, _WARM_UP_SECONDS / seconds_per_call) / batch_size)
    return Plan(warm_up=batches[rounds : rounds + warm_up_batches], rounds=batches[:rounds])


def _typical_first(cases: list[Case], count: int) -> list[Case]:
    """Load decides how few slow calls are timed, and must not decide the ratio too.

    So these inputs are of the size at which half of all the input's bytes lie in larger ones.
    """
    sizes = sorted(len(case.request) for case in cases)
    typical = sizes[bisect_left(list(accumulate(sizes)), sum(sizes) / 2)]
    chosen = set(sorted(cases, key=lambda case: abs(len(case.request) - typical))[:count])
    return sorted(cases, key=lambda case: case not in chosen)


def _quickest_call(timer: Timer, cases: list[Case]) -> float:
    return min(timer.time([case]).inside for case in cases)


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
def started_pairs(program: Program, baseline: Program, mode: TimingMode, checker: Checker) -> Iterator[list[Pair]]:
    """Cores differ in speed from moment to moment, so both sides of a pair take turns on one."""
    with ExitStack() as processes:
        pairs = []
        for core in _some_cores(1 if program.build.sandbox.low_memory else _PAIRS_AT_ONCE):
            timer = processes.enter_context(closing(Timer(program, checker, mode, core)))
            baseline_timer = processes.enter_context(closing(Timer(baseline, checker, TimingMode(0, mode.warm), core)))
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
    both = list(zip(times[pair.submission], times[pair.baseline], strict=True))
    return Sample(over_both_orders(log_ratios), median(own_times), median(baseline_times), both)


def over_both_orders(log_ratios: Sequence[float]) -> float:
    """One figure for a pair's rounds. Both clocks must use it, or inputs of unequal cost would set them apart."""
    return fmean(median(rounds) for rounds in (log_ratios[::2], log_ratios[1::2]) if rounds)


def _some_cores(most: int) -> Sequence[int | None]:
    if not hasattr(os, "sched_getaffinity"):
        return [None]
    cores = list(os.sched_getaffinity(0))
    return random.sample(cores, min(most, len(cores)))
