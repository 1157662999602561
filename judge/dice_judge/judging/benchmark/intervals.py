"""From the samples to a ratio and its interval, as pure functions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from ...model import Benchmark
from .timing import Sample, over_both_orders

_CONFIDENCE = 0.95
_BETWEEN_BUILDS = 0.005  # Two builds of one source differ by about this in every pair, which the samples cannot show.
_NARROW = math.log(1.1)  # An interval of this width is narrow, whatever the ratio.
_NARROW_SHARE = 0.15  # So is one whose width is this share of the ratio's distance from 1.

# Passing the inputs and the results may cost a submission this share more or less than it costs the baseline.
_DOUBT = 0.2
_DOUBT_ACROSS_LANGUAGES = 1.0
_LEAST_RATIO = 0.001  # Where passing is most of the time, the outside clock's ratio may come out below 0.
_NOISE = 1.5  # An honest ratio may lie below the outside clock's least by this factor.


def ratio_interval(log_ratios: Sequence[float]) -> tuple[float, float, float]:
    """The median, and the two ends of its 95% interval. However far off a few samples are, they hardly move these."""
    ordered = sorted(log_ratios)
    middle = median(ordered)
    outside = _samples_outside(len(ordered))
    below = math.hypot(middle - ordered[outside], _BETWEEN_BUILDS)
    above = math.hypot(ordered[-1 - outside] - middle, _BETWEEN_BUILDS)
    return math.exp(middle), math.exp(middle - below), math.exp(middle + above)


def is_narrow(ratio: float, low: float, high: float) -> bool:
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
    return replace(timing, ratio=likely, low=least, high=most, seconds_per_call=seconds, outside_clock=True)


def seems_forged(samples: Sequence[Sample], language: str, baseline_language: str) -> bool:
    least = _outside_ratio(samples, 1 + _doubt(language, baseline_language))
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
