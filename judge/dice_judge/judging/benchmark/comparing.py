"""The steps of a benchmark: the two sides, the inputs, the ratio, and then the growth."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from statistics import median

from ...execution.program import Program
from ...model import BENCH_SECONDS, Benchmark, Costs, JudgeError, Submission
from ...problem.base import hiding_faults
from ..costs import seconds_by_request
from ..setup import Setup
from .baselines import Sides, sides_for
from .exponents import exponent_of, grows_faster
from .growth import climb, fixed_cost_of, shown_times, start_up_seconds
from .intervals import held_against_outside_clock, is_narrow, ratio_interval, seems_forged
from .ladders import ladder_beyond, ladder_for
from .planning import Inputs, inputs_for, make_plan, what_is_timed
from .timing import Discreet, Pair, Plan, Sample, TimingFailed, TimingMode, sample_of, started_pairs, warm_up

_FEWEST_PAIRS = 6  # No fewer samples give a 95% interval.
_OVERTIME = 10  # A wide interval gets up to this many times the seconds that were asked for.
_PAIRS_IF_IN_DOUBT = 24
_ENOUGH_SECONDS = 0.05  # Beyond the problem's cases, a program climbs no higher once a call takes this long.
_START_UP_SLACK = 0.002  # Libraries that the empty program lacks take about so many seconds to load.


def benchmark(
    setup: Setup,
    submission: Submission,
    program: Program,
    costs: Costs,
    seconds: float,
    on_sample: Callable[[Sample], None],
) -> Benchmark:
    """With 0 seconds, it ends as soon as the interval is narrow.

    The last samples that `on_sample` gets are those of the result. Any earlier ones did not count.
    """
    start = time.monotonic()
    with sides_for(setup, submission, program) as sides:
        for side in (sides.program, sides.baseline):
            if side.fills_much:
                side.stop_filling()
        comparison = _Comparison(setup, sides, costs, start, seconds, on_sample)
        *preferred_modes, last_mode = _modes(sides)
        for mode in preferred_modes:
            # A solution may be written for another form of array, or keep state from call to call.
            with suppress(JudgeError if sides.against else TimingFailed):
                return comparison.timed(mode)
        return comparison.timed(last_mode)


def _modes(sides: Sides) -> list[TimingMode]:
    forms = range(sides.program.adapter.array_forms)
    baseline_forms = range(sides.baseline.adapter.array_forms if sides.against else 1)
    return [TimingMode(form, warm, other) for warm in (True, False) for form in forms for other in baseline_forms]


class _Comparison:
    def __init__(
        self,
        setup: Setup,
        sides: Sides,
        costs: Costs,
        start: float,
        seconds: float,
        on_sample: Callable[[Sample], None],
    ) -> None:
        self._setup = setup
        self._sides = sides
        self._costs = costs
        self._start = start
        self._seconds = seconds
        self._on_sample = on_sample
        self._suite = suite = setup.load_suite()
        self._checker = Discreet(setup.problem.checker, suite.hidden)
        self._cases = [case for case in suite.cases if not case.may_time_out]
        self._case_seconds = [seconds_by_request(suite, its) for its in (costs, sides.baseline_costs)]
        # A baseline in another language may need more calls to warm up.
        self._warm_calls = max(sides.program.adapter.warm_calls, sides.baseline.adapter.warm_calls)
        self._inputs: Inputs = inputs_for(
            setup.problem, self._cases, suite.hidden, self._case_seconds, self._warm_calls
        )

    def timed(self, mode: TimingMode) -> Benchmark:
        program, baseline, *_ = self._sides
        samples: list[Sample] = []
        started = time.monotonic()
        with started_pairs(program, baseline, mode, self._checker) as all_pairs:
            warm_calls = self._warm_calls if mode.warm else 0
            plan = make_plan(all_pairs[0], self._inputs, warm_calls)
            pairs = all_pairs[1:] if warm_calls and not plan.has_like_batches else all_pairs
            while True:
                warm_up(pairs, plan)
                for pair in pairs:
                    samples.append(sample_of(pair, plan))
                    self._on_sample(samples[-1])
                if not self._wants_more(samples, time.monotonic() - started):
                    timing = self._ratio(samples, plan, mode)
                    return timing if timing.outside_clock else self._with_growth(timing, pairs[-1], plan)
                started = time.monotonic()
                pairs = all_pairs
                for timer in chain.from_iterable(pairs):
                    timer.renew()

    def _wants_more(self, samples: Sequence[Sample], seconds_for_more: float) -> bool:
        if len(samples) < _FEWEST_PAIRS:
            return True
        program, baseline, *_ = self._sides
        spent = time.monotonic() - self._start
        interval = ratio_interval([sample.log_ratio for sample in samples])
        overtime = _OVERTIME * (self._seconds or BENCH_SECONDS)
        if spent + seconds_for_more < (self._seconds if is_narrow(*interval) else overtime):
            return True
        # A busy machine can slow one side in each of a few pairs, and so make an honest clock look forged.
        may_look_again = len(samples) < _PAIRS_IF_IN_DOUBT and spent < self._seconds + program.limits.total_seconds / 4
        return may_look_again and seems_forged(samples, program.language.name, baseline.language.name)

    def _ratio(self, samples: Sequence[Sample], plan: Plan, mode: TimingMode) -> Benchmark:
        program, baseline, _, against = self._sides
        ratio, low, high = ratio_interval([sample.log_ratio for sample in samples])
        whole_programs = program.adapter.target.is_program
        timing = Benchmark(
            ratio=ratio,
            low=low,
            high=high,
            baseline=baseline.language.name,
            seconds_per_call=median(sample.seconds for sample in samples),
            baseline_seconds_per_call=median(sample.baseline_seconds for sample in samples),
            peak_megabytes=self._costs.peak_megabytes,
            pairs=len(samples),
            warm=mode.warm,
            growth=[],
            against=against,
            timed=what_is_timed(plan, self._suite.hidden),
            whole_programs=whole_programs,
            mostly_start_up=whole_programs and self._is_mostly_start_up(samples, slower=0 if ratio > 1 else 1),
        )
        timing = held_against_outside_clock(timing, samples, program.language.name)
        for sample in samples if timing.outside_clock else ():
            self._on_sample(sample._replace(log_ratio=math.log(timing.ratio)))
        return timing

    def _is_mostly_start_up(self, samples: Sequence[Sample], slower: int) -> bool:
        """`slower` is the index of a side."""
        seconds = min(times[slower].working for sample in samples for times in sample.rounds)
        program = (self._sides.program, self._sides.baseline)[slower]
        return seconds < 2 * start_up_seconds(program) + _START_UP_SLACK

    def _with_growth(self, timing: Benchmark, pair: Pair, plan: Plan) -> Benchmark:
        if timing.mostly_start_up:
            return timing
        problem = self._setup.problem
        hidden = self._suite.hidden
        with hiding_faults(any(case.group in hidden for case in plan.top)):
            ladder = ladder_beyond(problem, self._suite.visible_part.cases) or ladder_for(
                problem, list(plan.top), self._cases, self._case_seconds[0]
            )
        own, other = (
            climb(timer, ladder, _ENOUGH_SECONDS if ladder.is_beyond_the_cases else math.inf) for timer in pair
        )
        own_cost, other_cost = fixed_cost_of(self._sides.program), fixed_cost_of(self._sides.baseline)
        return replace(
            timing,
            size=ladder.words,
            growth=shown_times(own, ladder, hidden),
            baseline_growth=shown_times(other, ladder, hidden),
            exponent=exponent_of(own, own_cost),
            baseline_exponent=exponent_of(other, other_cost),
            grows_faster=grows_faster(own, own_cost, other, other_cost),
        )
