"""Times an accepted submission against the baseline. docs/speed.md gives the method and its reasons."""

from __future__ import annotations

import math
import random
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import median

from ... import cache
from ...execution.adapter import Adapter
from ...execution.languages import language_of
from ...execution.program import Program, adapter_of
from ...model import Args, Benchmark, JudgeError, Submission
from ...problem.base import Case, Checked, Checker, hiding_faults
from ...problem.file_problem import FileProblem
from ...problem.generation import generate, generate_sized, widest_group
from ...problem.loading import with_signature
from ...problem.signature_problem import SignatureProblem
from ...records import record
from ..reference import solution_in
from ..setup import Setup
from .timing import (
    BATCH,
    ROUNDS,
    Plan,
    Sample,
    Timer,
    TimingFailed,
    TimingMode,
    make_plan,
    over_both_orders,
    sample_of,
    started_pairs,
    warm_up,
)

# Large inputs and slow references get fewer cases, so that the mix keeps to these two figures.
_MAX_ELEMENTS = 1_000_000
_SOLVING_SECONDS = 2.0
_FEWEST_CASES = 8
_SIZES = (0.0, 0.5, 1.0)
_Rows = list[tuple[bytes, bytes]]  # The cache keeps each case as its request and its answer.

_CONFIDENCE = 0.95
_FEWEST_PAIRS = 6  # No fewer samples give an interval of that confidence.
_BETWEEN_BUILDS = 0.005  # Two builds of one source differ by about this in every pair, which the samples cannot show.
_NARROW = math.log(1.1)  # An interval of this width is narrow, whatever the ratio.
_NARROW_SHARE = 0.15  # So is one whose width is this share of the ratio's distance from 1.
_OVERTIME = 10  # A wider one gets up to this many times the seconds that were asked for.

# Passing the inputs and the results may cost a submission this share more or less than it costs the baseline.
_DOUBT = 0.2
_DOUBT_ACROSS_LANGUAGES = 1.0
_PAIRS_IF_IN_DOUBT = 24
_LEAST_RATIO = 0.001  # Where passing is most of the time, the outside clock's ratio may come out below 0.
_NOISE = 1.5  # An honest ratio may lie below the outside clock's least by this factor.


def benchmark(
    setup: Setup, program: Program, seconds: float, on_sample: Callable[[Sample], None] | None = None
) -> Benchmark:
    """The last samples that `on_sample` gets are those of the result. Any earlier ones did not count."""
    start = time.monotonic()
    problem = setup.problem
    if isinstance(problem, FileProblem):
        # Samples would time only the start of a process. An accepted submission has nothing to gain from the rest.
        baseline_files = _jury_baseline(problem, program.adapter)
        inputs = inputs_among(problem.suite.cases, _Discreet(problem.checker, setup.load_suite().hidden))
    else:
        problem = with_signature(problem, "a benchmark")
        baseline_files = _baseline(problem, program.adapter)
        if problem.spec.generating:
            inputs = load_inputs(
                problem, _warm_calls(program.adapter, adapter_of(baseline_files, problem.signature)) + ROUNDS * BATCH
            )
        else:
            inputs = inputs_among(setup.load_suite().visible_part.cases, problem.checker)
    if program.fills_much:
        program.stop_filling()
    *preferred_modes, last_mode = _modes(program.adapter)
    with setup.compiled(baseline_files, is_baseline=True) as baseline:
        for mode in preferred_modes:
            # The submission may be written for another form of array, or keep state from call to call.
            with suppress(TimingFailed):
                return _compare(program, baseline, mode, inputs, start, seconds, on_sample)
        return _compare(program, baseline, last_mode, inputs, start, seconds, on_sample)


def _baseline(problem: SignatureProblem, adapter: Adapter) -> Submission:
    file = f"solution/{problem.name}{adapter.language.suffixes[0]}"
    if file not in problem.files:
        file = problem.reference_file
    if file not in problem.files:
        raise JudgeError("this copy of the problem has no solution to compare with")
    its_language = language_of(file)
    assert its_language
    solution = solution_in(problem, file)
    if not solution.is_program:
        return replace(adapter.baseline(solution.main, its_language), others=solution.others)
    if not adapter.target.is_program:
        raise JudgeError("the problem's only solution is a whole program, which cannot be compared with a call")
    return solution


def _jury_baseline(problem: FileProblem, adapter: Adapter) -> Submission:
    """The first accepted submission in the same language, or else in any."""
    from ..jury import submission_of, why_skipped

    accepted = [submission_of(one, problem) for one in problem.jury if one.is_accepted and not why_skipped(one)]
    if not accepted:
        raise JudgeError("the problem has no accepted submission to compare with")
    return next((one for one in accepted if language_of(one.main.typed_name) is adapter.language), accepted[0])


@record
class _Discreet(Checker):
    """Its errors quote no hidden case."""

    checker: Checker
    hidden: frozenset[str]

    def check_output(self, case: Case, output: bytes) -> Checked:
        with hiding_faults(case.group in self.hidden):
            return self.checker.check_output(case, output)


def _warm_calls(adapter: Adapter, baseline: Adapter | None) -> int:
    """A baseline in another language may need more."""
    return max(adapter.warm_calls, baseline.warm_calls if baseline and adapter.warm_calls else 0)


def _modes(adapter: Adapter) -> list[TimingMode]:
    return [TimingMode(array_form, warm) for warm in (True, False) for array_form in range(adapter.array_forms)]


def _compare(
    program: Program,
    baseline: Program,
    mode: TimingMode,
    inputs: Inputs,
    start: float,
    seconds: float,
    on_sample: Callable[[Sample], None] | None,
) -> Benchmark:
    plan = None
    samples = []
    while True:
        started = time.monotonic()
        with started_pairs(program, baseline, mode, inputs.checker) as pairs:
            if plan is None:
                plan = make_plan(
                    pairs[0], inputs.mix, _warm_calls(program.adapter, baseline.adapter) if mode.warm else 0
                )
            warm_up(pairs, plan)
            for pair in pairs:
                samples.append(sample_of(pair, plan))
                if on_sample:
                    on_sample(samples[-1])
            now = time.monotonic()
            ratio, low, high = ratio_interval([sample.log_ratio for sample in samples])
            allowed = seconds if _is_narrow(ratio, low, high) else _OVERTIME * seconds
            has_time_for_more = now + (now - started) < start + allowed
            if has_time_for_more or len(samples) < _FEWEST_PAIRS:
                continue
            # A busy machine can slow one side in each of a few pairs, and so make an honest clock look forged.
            is_late = now > start + seconds + program.limits.total_seconds / 4
            if not is_late and len(samples) < _PAIRS_IF_IN_DOUBT and _seems_forged(samples, program, baseline):
                continue
            timer = pairs[-1].submission
            growth = _growth(timer, inputs, plan)
            peak_bytes = timer.close()
            break
    timing = Benchmark(
        ratio=ratio,
        low=low,
        high=high,
        baseline=baseline.language.name,
        seconds_per_call=median(sample.seconds for sample in samples),
        baseline_seconds_per_call=median(sample.baseline_seconds for sample in samples),
        peak_megabytes=peak_bytes / 2**20,
        pairs=len(samples),
        warm=mode.warm,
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


@record
class Inputs:
    mix: list[Case]  # These are as the problem's generator makes them.
    by_length: dict[int, list[Case]]  # These are the shortest, the middling and the longest.
    checker: Checker


def load_inputs(problem: SignatureProblem, wanted: int) -> Inputs:
    mix, by_length = cache.value(("benchmark", problem.digest, wanted), lambda: _make_rows(problem, wanted))
    cases_by_length = {length: _as_cases(rows) for length, rows in by_length.items()}
    return Inputs(_as_cases(mix), cases_by_length, problem.checker)


def inputs_among(cases: list[Case], checker: Checker) -> Inputs:
    """For a problem that generates none."""
    distinct = list({case.request: case for case in cases}.values())
    random.Random(0).shuffle(distinct)
    return Inputs(distinct, {}, checker)


def _as_cases(rows: _Rows) -> list[Case]:
    return [Case(request, answer) for request, answer in rows]


def _make_rows(problem: SignatureProblem, wanted: int) -> tuple[_Rows, dict[int, _Rows]]:
    affordable = _MAX_ELEMENTS // max(1, widest_group(problem).signature.most_elements)
    wanted = max(20, min(wanted, affordable))
    mix = generate(problem, "benchmark", wanted)
    random.Random(0).shuffle(mix)
    by_length = _rows_by_length(problem, min(300, wanted // 4), taken=set(map(problem.signature.in_python, mix)))
    return _solved(problem, mix, _SOLVING_SECONDS), by_length


def _rows_by_length(problem: SignatureProblem, wanted: int, taken: set[str]) -> dict[int, _Rows]:
    sequences = [index for index, type_ in enumerate(problem.signature.types) if type_.has_length]
    # Where inputs grow or come from such a hook, the constraints do not say which are legal.
    if not sequences or problem.spec.grows or problem.hooks.generates_by_group:
        return {}
    by_length = {}
    for size in _SIZES:
        unused = [
            args for args in generate_sized(problem, size, wanted) if problem.signature.in_python(args) not in taken
        ]
        if unused:
            length = sum(len(unused[0][index]) for index in sequences)
            by_length[length] = _solved(problem, unused, _SOLVING_SECONDS / 10)
    return by_length


def _solved(problem: SignatureProblem, inputs: list[Args], seconds: float) -> _Rows:
    rows: _Rows = []
    deadline = time.monotonic() + seconds
    for args in inputs:
        rows += [(case.request, case.answer) for _, case in problem.answered([args])]
        if len(rows) >= _FEWEST_CASES and time.monotonic() > deadline:
            break
    return rows


def ratio_interval(log_ratios: Sequence[float]) -> tuple[float, float, float]:
    """The median, and the two ends of its 95% interval. However far off a few samples are, they hardly move these."""
    ordered = sorted(log_ratios)
    middle = median(ordered)
    outside = _samples_outside(len(ordered))
    below = math.hypot(middle - ordered[outside], _BETWEEN_BUILDS)
    above = math.hypot(ordered[-1 - outside] - middle, _BETWEEN_BUILDS)
    return math.exp(middle), math.exp(middle - below), math.exp(middle + above)


def _is_narrow(ratio: float, low: float, high: float) -> bool:
    width = math.log(high / low)
    distance = abs(math.log(ratio))
    return width <= max(_NARROW, _NARROW_SHARE * distance)


def _samples_outside(count: int) -> int:
    """How many lie beyond each end of the interval. Each falls below the true median as a coin falls heads."""
    outside = 0
    ways_to_miss = 1 + count  # With one sample outside, it misses if none or one falls below the true median.
    while ways_to_miss / 2**count <= (1 - _CONFIDENCE) / 2:
        outside += 1
        ways_to_miss += math.comb(count, outside + 1)
    return outside


def held_against_outside_clock(timing: Benchmark, samples: Sequence[Sample], language: str) -> Benchmark:
    """The benchmark as it is, unless it claims less time than the submission can have taken."""
    doubt = _doubt(language, timing.baseline)
    least, likely, most = (_outside_ratio(samples, 1 + error) for error in (doubt, 0, -doubt))
    if timing.ratio >= least / _NOISE:
        return replace(timing, low=max(timing.low, least / _NOISE))  # Forged noise must not widen the interval.
    seconds = likely * timing.baseline_seconds_per_call
    return replace(timing, ratio=likely, low=least, high=most, seconds_per_call=seconds, growth=[], outside_clock=True)


def _seems_forged(samples: Sequence[Sample], program: Program, baseline: Program) -> bool:
    least = _outside_ratio(samples, 1 + _doubt(program.language.name, baseline.language.name))
    return math.exp(median(sample.log_ratio for sample in samples)) < least / _NOISE


def _doubt(language: str, baseline_language: str) -> float:
    return _DOUBT if language == baseline_language else _DOUBT_ACROSS_LANGUAGES


def _outside_ratio(samples: Sequence[Sample], passing_cost: float) -> float:
    """All pairs play the same batches. Noise only ever adds time, so each batch counts with its quickest."""
    ratios: list[float] = []
    for times in zip(*(sample.rounds for sample in samples), strict=True):
        total = min(own.outside for own, _ in times)
        calls = min(baseline.inside for _, baseline in times)
        passing = max(0.0, min(baseline.outside for _, baseline in times) - calls)
        ratios.append((total - passing_cost * passing) / calls)
    return math.exp(over_both_orders([math.log(max(ratio, _LEAST_RATIO)) for ratio in ratios]))
