"""Times calls in pairs of processes, one for the submission and one for the baseline, and checks what they return."""

from __future__ import annotations

import math
import os
import random
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from statistics import fmean, median
from typing import NamedTuple

from ...execution.adapters.adapter import Timed
from ...execution.program import Program
from ...execution.running.replies import Kind, Reply
from ...execution.running.session import Session
from ...execution.sandbox.process import Job
from ...model import CompileError, JudgeError
from ...problem.base import Case, Checked, Checker, hiding_faults
from ...records import record

_PAIRS_AT_ONCE = 2
_CPU_CLOCK_STEP = 1e-6
_COMPILING_SECONDS = 0.02


class TimingFailed(JudgeError):
    """The submission does not give the right answers when it is timed in this way."""


class Time(NamedTuple):
    """The seconds for a call, by three clocks."""

    inside: float  # This is the driver's figure, which the submission can forge.
    outside: float  # This is the supervisor's, which includes passing the input and the result.
    cpu: float = math.inf  # This is the driver's too.

    @property
    def working(self) -> float:
        """Without any time that it waited for a core."""
        return min(self.inside, self.cpu)


@record
class TimingMode:
    array_form: int
    warm: bool  # Unless it is warm, the program is loaded anew for each batch.
    baseline_array_form: int = 0


@record
class Discreet(Checker):
    """Its errors quote no hidden case."""

    checker: Checker
    hidden: frozenset[str]

    def check_output(self, case: Case, output: bytes) -> Checked:
        with hiding_faults(case.group in self.hidden):
            return self.checker.check_output(case, output)

    def accepts_values(self, cases: Sequence[Case], values: bytes) -> bool:
        with hiding_faults(any(case.group in self.hidden for case in cases)):
            return self.checker.accepts_values(cases, values)


class Timer:
    """A program may keep its answers, so a ratio must rest on no input that it gets twice. Always call `close`."""

    def __init__(
        self, program: Program, checker: Checker, mode: TimingMode, core: int | None = None, is_baseline: bool = False
    ) -> None:
        def for_timing(job: Job) -> Job:
            return replace(job, core=core, environment={**job.environment, **program.adapter.timing_environment})

        self._session = Session(program, for_timing)
        self._program = program
        self._is_baseline = is_baseline
        self.has_jit = not program.adapter.forks  # No runtime with a JIT compiler survives a fork.
        self._checker = checker
        self._mode = mode
        self._has_loaded = False

    def close(self) -> None:
        self._session.close()

    def renew(self) -> None:
        """Gives it a new process."""
        self._await_load()
        self._session.renew()
        self._has_loaded = False

    def forget(self) -> None:
        """Loads the program anew, unless that would undo the work of a JIT compiler."""
        if not self.has_jit:
            self._reload()

    def time(self, batch: Sequence[Case]) -> Time:
        self._await_load()
        if not self._mode.warm:
            self._reload()  # No work can be done ahead of the clock, since the batch is not sent yet.
        self._ask_to_time(batch)
        timed = self._checked(self._session.receive(), batch)
        seconds = (
            max(timed.nanoseconds, 1) / 1e9,
            self._session.reply_seconds,
            timed.cpu_nanoseconds / 1e9 + _CPU_CLOCK_STEP,
        )
        return Time(*(total / len(batch) for total in seconds))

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
            self._checked(reply, batch)

    def _reload(self) -> None:
        self._await_load()
        self._session.ask_to_load()
        self._session.receive()

    def _await_load(self) -> None:
        with suppress(CompileError):
            self._has_loaded = self._has_loaded or self._session.await_load().kind is Kind.LOADED
        if not self._has_loaded:
            raise self._failure("failed to load")

    def _failure(self, what: str) -> JudgeError:
        return JudgeError(f"the baseline {what}") if self._is_baseline else TimingFailed(f"it {what}")

    def _ask_to_time(self, batch: Sequence[Case]) -> None:
        self._session.ask_to_time([case.request for case in batch], self._mode.array_form)

    def _checked(self, reply: Reply, batch: Sequence[Case]) -> Timed:
        timed = self._program.adapter.timed(reply, self._program.build, batch, self._checker)
        if timed is None:
            raise self._failure("did not give the right answers while it was timed")
        return timed


@record
class Plan:
    warm_up: list[list[Case]]
    rounds: list[list[Case]]
    # Like batches count alike, so a few disturbed ones do no harm. Other rounds are cases, whose times are added.
    has_like_batches: bool = True
    top: Sequence[Case] = ()  # The submission's growth is timed on these, and on shorter copies of them.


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
            its_mode = TimingMode(mode.baseline_array_form, mode.warm)
            baseline_timer = processes.enter_context(
                closing(Timer(baseline, checker, its_mode, core, is_baseline=True))
            )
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
    if not plan.has_like_batches:
        times = {side: [_mean(its, side.has_jit and side is pair.submission)] for side, its in times.items()}
    own_times, baseline_times = ([time.inside for time in times[side]] for side in pair)
    log_ratios = [math.log(own / other) for own, other in zip(own_times, baseline_times, strict=True)]
    both = list(zip(times[pair.submission], times[pair.baseline], strict=True))
    return Sample(over_both_orders(log_ratios), median(own_times), median(baseline_times), both)


def _mean(times: Sequence[Time], excuses_compiling: bool) -> Time:
    """After so few calls, a JIT compiler is still at work on the driver. That must not pass for a forged clock."""
    inside, outside, cpu = map(fmean, zip(*times, strict=True))
    return Time(inside, max(inside, outside - _COMPILING_SECONDS) if excuses_compiling else outside, cpu)


def over_both_orders(log_ratios: Sequence[float]) -> float:
    """One figure for a pair's rounds. Both clocks must use it, or inputs of unequal cost would set them apart."""
    return fmean(median(rounds) for rounds in (log_ratios[::2], log_ratios[1::2]) if rounds)


def _some_cores(most: int) -> Sequence[int | None]:
    if not hasattr(os, "sched_getaffinity"):
        return [None]
    cores = list(os.sched_getaffinity(0))
    return random.sample(cores, min(most, len(cores)))
