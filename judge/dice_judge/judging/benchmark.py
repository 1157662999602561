"""Times an accepted submission against the baseline. docs/benchmark.md gives the method and its reasons."""

from __future__ import annotations

import math
import os
import random
import re
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from statistics import median

from .. import cache
from ..execution.program import Program
from ..execution.replies import Reply
from ..execution.session import Session
from ..model import Benchmark, JudgeError, Submission
from ..problem import wire
from ..problem.generation import generate, generate_sized
from ..problem.loading import Problem
from ..problem.suite import Case, make_case
from ..problem.values import is_array, matches
from .setup import Setup
from .statistics import ratio_interval

MIN_PAIRS = 6
ROUNDS = 12  # in each pair of processes
BATCH = 100  # calls in a round; fewer if they are slow
_ROUND_SECONDS, _WARM_SECONDS = 0.002, 0.3
_SIZES = (0.0, 0.5, 1.0)


class _WrongAnswer(JudgeError):
    pass


@dataclass(frozen=True)
class _Plan:
    warm: bool  # if not, the submission is loaded anew before each call
    warm_up: list[list[Case]]
    rounds: list[list[Case]]


class _Timer:
    """One process. No input may be given to it twice."""

    def __init__(self, program: Program, convention: int, warm: bool, core: int | None) -> None:
        steady = program.language.timing_environment
        self.session = Session(program, lambda job: replace(job, core=core, environment={**job.environment, **steady}))
        self._returns, self._convention, self._warm = program.shop.signature.returns, convention, warm
        self._loaded = False

    def close(self) -> None:
        self.session.close()

    def time(self, batches: Sequence[Sequence[Case]]) -> list[float]:
        """Seconds for a call, in each batch."""
        if not self._loaded and self.session.load().kind != "loaded":
            raise JudgeError("it failed to load")
        self._loaded = True
        requests: list[bytes] = []
        for batch in batches:
            requests += [b"L0"] * (not self._warm)
            requests.append(b"B%d %d %s" % (self._convention, len(batch), b" ".join(case.request for case in batch)))
        replies = [reply for reply in self.session.ask(requests) if reply.kind != "loaded"]
        if len(replies) != len(batches):
            raise _WrongAnswer("it does not survive being called many times in one process")
        return [self._checked(reply, batch) for reply, batch in zip(replies, batches, strict=True)]

    def _checked(self, reply: Reply, batch: Sequence[Case]) -> float:
        nanoseconds, _, results = reply.payload.partition(b" ")
        answers, types = b" ".join(case.answer for case in batch), [self._returns] * len(batch)
        try:
            right = results == answers or all(
                map(matches, types, wire.decode(types, answers), wire.decode(types, results))
            )
        except ValueError:
            right = False
        if not (right and reply.kind == "timed" and re.fullmatch(rb"\d{1,15}", nanoseconds)):
            raise _WrongAnswer("it did not give the right answers while it was timed")
        return max(int(nanoseconds), 1) / 1e9 / len(batch)


def benchmark(setup: Setup, program: Program, seconds: float) -> Benchmark:
    deadline, problem = time.monotonic() + seconds, setup.problem
    file = f"solution/{problem.signature.cls}{program.language.suffixes[0]}"
    file = file if file in problem.files else problem.reference_file
    pool, sized = _inputs(problem, program.language.warm_calls + ROUNDS * BATCH)
    with setup.build(Submission(file, problem.files[file])) as baseline:
        ways = [(warm, convention) for warm in (True, False) for convention in range(program.language.conventions)]
        for warm, convention in ways[:-1]:
            try:
                return _compare(program, baseline, warm, convention, pool, sized, deadline)
            except _WrongAnswer:
                continue  # written for the other convention, or it keeps state from call to call
        return _compare(program, baseline, *ways[-1], pool, sized, deadline)


def _compare(
    program: Program,
    baseline: Program,
    warm: bool,
    convention: int,
    pool: list[Case],
    sized: dict[int, list[Case]],
    deadline: float,
) -> Benchmark:
    rng, plan = random.Random(), None
    log_ratios: list[float] = []
    times: tuple[list[float], list[float]] = ([], [])
    while True:
        started = time.monotonic()
        # Cores differ in speed from moment to moment, so both sides take turns on one.
        core = rng.choice(list(os.sched_getaffinity(0))) if hasattr(os, "sched_getaffinity") else None
        with ExitStack() as stack:
            timers = [
                stack.enter_context(closing(_Timer(*side, warm, core)))
                for side in ((program, convention), (baseline, 0))
            ]
            plan = plan or _plan(timers, pool, warm)
            for timer in rng.sample(timers, 2):
                timer.time(plan.warm_up[: None if timer.session.program.language is program.language else 3])
            rounds = []
            for batch in plan.rounds:
                rounds.append({side: timers[side].time([batch])[0] for side in rng.sample((0, 1), 2)})
            log_ratios.append(median(math.log(timed[0] / timed[1]) for timed in rounds))
            for side in (0, 1):
                times[side].append(median(timed[side] for timed in rounds))
            if len(log_ratios) >= MIN_PAIRS and 2 * time.monotonic() - started > deadline:
                growth = _growth(timers[0], sized, plan)
                peak = timers[0].session.close().peak / 2**20
                ours, theirs = map(median, times)
                return Benchmark(
                    *ratio_interval(log_ratios),
                    baseline.language.name,
                    ours,
                    theirs,
                    peak,
                    len(log_ratios),
                    warm,
                    growth,
                )


def _plan(timers: list[_Timer], pool: list[Case], warm: bool) -> _Plan:
    """Fit the work to the slower side. A small input space has to be shared out as well."""
    if len(pool) < 4:
        raise JudgeError("the problem has too few distinct inputs")
    probes, pool = pool[: min(4, len(pool) // 2)], pool[min(4, len(pool) // 2) :]
    call = max(min(timer.time([[case] for case in probes])) for timer in timers)
    batch = max(1, min(BATCH, int(_ROUND_SECONDS / call), len(pool) // (2 * ROUNDS))) if warm else 1
    batches = [pool[start : start + batch] for start in range(0, len(pool) - batch + 1, batch)]
    rounds = max(1, min(ROUNDS, int(0.04 / call), len(batches)))
    wanted = timers[0].session.program.language.warm_calls if warm else 0
    return _Plan(warm, batches[rounds:][: int(min(wanted, _WARM_SECONDS / call) / batch)], batches[:rounds])


def _growth(timer: _Timer, sized: dict[int, list[Case]], plan: _Plan) -> list[list[float]]:
    batch = len(plan.rounds[0])
    times: dict[int, list[float]] = {length: [] for length in sized}
    for start in range(0, batch * min(3, len(plan.rounds)), batch):
        for length, cases in sized.items():
            if cases[start:]:
                times[length] += timer.time([cases[start : start + batch]])
    return [[length, median(seconds)] for length, seconds in times.items()]


def _inputs(problem: Problem, wanted: int) -> tuple[list[Case], dict[int, list[Case]]]:
    """Distinct inputs: the usual mix, and by total length some of the shortest, middling and longest."""

    def compute() -> tuple[list[tuple[bytes, bytes]], dict[int, list[tuple[bytes, bytes]]]]:
        params = problem.signature.params
        sequences = [index for index, param in enumerate(params) if is_array(param.type) or param.type == "String"]
        mix = generate(problem, "benchmark", wanted)
        random.Random(0).shuffle(mix)
        taken, by_length = set(map(repr, mix)), {}
        for size in _SIZES if sequences else ():
            inputs = generate_sized(problem, size, 3 * BATCH)
            if unused := [args for args in inputs if repr(args) not in taken]:
                by_length[sum(len(unused[0][index]) for index in sequences)] = [
                    make_case(problem, args)[:2] for args in unused
                ]
        return [make_case(problem, args)[:2] for args in mix], by_length

    mix, by_length = cache.value(("benchmark", problem.digest, wanted), compute)
    return [Case(*row) for row in mix], {length: [Case(*row) for row in rows] for length, rows in by_length.items()}
