"""Times an accepted submission against the baseline. docs/benchmark.md gives the method and its reasons."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from contextlib import suppress
from statistics import median

from ...decoding import file_text
from ...execution.language import FEWEST_PAIRS, Language
from ...execution.languages import language_of
from ...execution.program import Program
from ...execution.whole.form import around
from ...model import Benchmark, JudgeError, SourceFile, Submission
from ...problem.loading import Problem
from ..setup import Setup
from .inputs import Inputs, inputs_among, load_inputs
from .interval import ratio_interval
from .outside import held_against_outside_clock
from .pairs import Sample, sample_of, started_pairs, warm_up
from .plan import BATCH, ROUNDS, Plan, make_plan
from .timer import Timer, Unfit, Way


def benchmark(
    setup: Setup, program: Program, seconds: float, on_sample: Callable[[Sample], None] | None = None
) -> Benchmark:
    """The last samples that `on_sample` gets are those of the result. Any earlier ones did not count."""
    deadline = time.monotonic() + seconds
    baseline_files = _baseline(setup.problem, program.language)
    if setup.problem.spec.generating:
        inputs = load_inputs(setup.problem, program.language.warm_calls + ROUNDS * BATCH)
    else:
        inputs = inputs_among(setup.load_suite().visible_part.cases, setup.problem.checker)
    *preferred_ways, last_way = _ways(program.language)
    with setup.compiled(baseline_files, is_baseline=True) as baseline:
        for way in preferred_ways:
            # The submission may be written for another convention, or keep state from call to call.
            with suppress(Unfit):
                return _compare(program, baseline, way, inputs, deadline, on_sample)
        return _compare(program, baseline, last_way, inputs, deadline, on_sample)


def _baseline(problem: Problem, language: Language) -> Submission:
    """For a whole program, the class gets the stub's reading and printing."""
    file = f"solution/{problem.name}{language.suffixes[0]}"
    if file not in problem.files:
        file = problem.reference_file
    if file not in problem.files:
        raise JudgeError("this copy of the problem has no solution to compare with")
    baseline = SourceFile(file, problem.files[file])
    its_language = language_of(file)
    assert its_language
    if not language.is_whole or its_language.is_whole:
        return Submission(baseline)
    program = around(its_language, problem.signature, file_text(baseline.data))
    return Submission(SourceFile(file, program.encode()), is_program=True)


def _ways(language: Language) -> list[Way]:
    return [Way(convention, warm) for warm in (True, False) for convention in range(language.conventions)]


def _compare(
    program: Program,
    baseline: Program,
    way: Way,
    inputs: Inputs,
    deadline: float,
    on_sample: Callable[[Sample], None] | None,
) -> Benchmark:
    plan = None
    samples = []
    while True:
        started = time.monotonic()
        with started_pairs(program, baseline, way, inputs.checker) as pairs:
            if plan is None:
                plan = make_plan(pairs[0], inputs.mix, program.language.warm_calls if way.warm else 0)
            warm_up(pairs, plan)
            for pair in pairs:
                samples.append(sample_of(pair, plan))
                if on_sample:
                    on_sample(samples[-1])
            now = time.monotonic()
            has_time_for_more = now + (now - started) < deadline
            is_late = now > deadline + program.limits.total_seconds / 4
            if has_time_for_more or len(samples) < (FEWEST_PAIRS if is_late else program.language.timing_pairs):
                continue
            timer = pairs[-1].submission
            growth = _growth(timer, inputs, plan)
            peak_bytes = timer.close()
            break
    ratio, low, high = ratio_interval([sample.log_ratio for sample in samples])
    timing = Benchmark(
        ratio=ratio,
        low=low,
        high=high,
        baseline=baseline.language.name,
        seconds_per_call=median(sample.seconds for sample in samples),
        baseline_seconds_per_call=median(sample.baseline_seconds for sample in samples),
        peak_megabytes=peak_bytes / 2**20,
        pairs=len(samples),
        warm=way.warm,
        growth=growth,
    )
    timing = held_against_outside_clock(timing, samples, program.language.name)
    if timing.outside_clock and on_sample:
        for sample in samples:
            on_sample(sample._replace(log_ratio=math.log(timing.ratio)))
    return timing


def _growth(timer: Timer, inputs: Inputs, plan: Plan) -> list[list[float]]:
    """The seconds for a call at each input length, from up to three batches of each."""
    batch_size = len(plan.rounds[0])
    times: dict[int, list[float]] = {length: [] for length in inputs.by_length}
    for number in range(min(3, len(plan.rounds))):
        for length, cases in inputs.by_length.items():
            if batch := cases[number * batch_size : (number + 1) * batch_size]:
                times[length].append(timer.time(batch).inside)
    return [[length, median(seconds)] for length, seconds in times.items()]
