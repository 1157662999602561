"""Times calls in pairs of processes, one for the submission and one for the baseline, and checks what they return."""

from __future__ import annotations

import math
import os
import random
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from statistics import fmean, median
from typing import NamedTuple

from ...execution.program import Program
from ...execution.replies import Kind, Reply
from ...execution.sandbox.process import Job
from ...execution.session import LOAD_REQUEST, Session
from ...execution.stdio import run_of
from ...model import CompileError, JudgeError
from ...problem.checker import Case, Checker
from ..verdict import decide

_WRONG = "did not give the right answers while it was timed"

ROUNDS = 12  # Each pair of processes times up to this many batches.
BATCH = 100  # A batch has up to this many calls.
# Slow calls get smaller batches, fewer rounds and less warming, to fit these times.
_BATCH_SECONDS = 0.002
_PAIR_SECONDS = 0.04
_WARM_UP_SECONDS = 0.3

_PAIRS_AT_ONCE = 2


class Unfit(JudgeError):
    """The submission does not give the right answers when it is timed in this way."""


class Time(NamedTuple):
    """The seconds for a call, by two clocks."""

    inside: float  # This is the driver's figure, which the submission can forge.
    outside: float  # This is the supervisor's, which includes passing the input and the result.


@dataclass(frozen=True)
class Way:
    convention: int
    warm: bool  # Unless it is warm, the program is loaded anew for each batch.


class Timer:
    """Give it no input twice, and always call `close`."""

    def __init__(self, program: Program, checker: Checker, way: Way, core: int | None) -> None:
        def for_timing(job: Job) -> Job:
            return replace(job, core=core, environment={**job.environment, **program.language.timing_environment})

        self._session = Session(program, for_timing)
        self._program = program
        self._peak_of_runs = 0
        self._checker = checker
        self._way = way
        self._has_loaded = False

    def close(self) -> int:
        """Returns the peak of its resident bytes."""
        peak = self._session.close().peak
        return self._peak_of_runs or peak

    def time(self, batch: Sequence[Case]) -> Time:
        self._await_load()
        for request in self._requests([batch]):  # One at a time, so that no work can be done ahead of the clock.
            self._session.send([request])
            reply = self._session.receive()
        return Time(self._seconds_per_call(reply, batch), self._session.reply_seconds / len(batch))

    def begin(self, batches: Sequence[Sequence[Case]]) -> None:
        """These calls only warm it up."""
        self._await_load()
        self._session.send(self._requests(batches))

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
        return JudgeError(f"the baseline {what}") if self._program.build.is_baseline else Unfit(f"it {what}")

    def _requests(self, batches: Sequence[Sequence[Case]]) -> list[bytes]:
        requests = []
        for batch in batches:
            if not self._way.warm:
                requests.append(LOAD_REQUEST)
            inputs = b" ".join([self._program.request_for(case.request) for case in batch])
            count = b"" if self._program.language.is_whole else b"%d " % len(batch)
            requests.append(b"B%d %s%s" % (self._way.convention, count, inputs))
        return requests

    def _seconds_per_call(self, reply: Reply, batch: Sequence[Case]) -> float:
        if self._program.language.is_whole:
            return self._seconds_of_run(reply, *batch)
        nanoseconds, _, answers = reply.payload.partition(b" ")
        is_well_formed = reply.kind is Kind.TIMED and re.fullmatch(rb"\d{1,15}", nanoseconds)
        if not is_well_formed or not self._are_right(batch, answers):
            raise self._failure(_WRONG)
        return max(int(nanoseconds), 1) / 1e9 / len(batch)

    def _seconds_of_run(self, reply: Reply, case: Case) -> float:
        run = run_of(reply)
        if run is None or not decide(self._program.understood(reply), case, self._checker).passed:
            raise self._failure(_WRONG)
        self._peak_of_runs = max(self._peak_of_runs, run.peak)
        return max(run.nanoseconds, 1) / 1e9

    def _are_right(self, batch: Sequence[Case], answers: bytes) -> bool:
        try:
            return self._checker.accepts_encoded(batch, answers)
        except ValueError:
            return False


@dataclass(frozen=True)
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
    starts = range(len(probes), len(cases) - batch_size + 1, batch_size)
    batches = [cases[start : start + batch_size] for start in starts]

    rounds = max(1, min(ROUNDS, int(_PAIR_SECONDS / seconds_per_call)))
    warm_up_batches = int(min(warm_calls, _WARM_UP_SECONDS / seconds_per_call) / batch_size)
    return Plan(warm_up=batches[rounds : rounds + warm_up_batches], rounds=batches[:rounds])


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
