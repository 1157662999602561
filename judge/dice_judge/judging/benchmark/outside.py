"""Holds the driver's figures against the supervisor's clock, which no submission can reach."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from ...model import Benchmark
from .pairs import Sample

# Passing the inputs and the results may cost a submission this share more or less than it costs the baseline.
_DOUBT = 0.2
_DOUBT_ACROSS_LANGUAGES = 1.0
_NOISE = 1.5  # An honest ratio may lie below the outside clock's least by this factor.


def held_against_outside_clock(timing: Benchmark, samples: Sequence[Sample], language: str) -> Benchmark:
    """The benchmark as it is, unless it claims less time than the submission can have taken."""
    doubt = _DOUBT if timing.baseline == language else _DOUBT_ACROSS_LANGUAGES
    least, likely, most = (_outside_ratio(samples, 1 + error) for error in (doubt, 0, -doubt))
    if timing.ratio >= least / _NOISE:
        return replace(timing, low=max(timing.low, least / _NOISE))  # Forged noise must not widen the interval.
    seconds = likely * timing.baseline_seconds_per_call
    return replace(timing, ratio=likely, low=least, high=most, seconds_per_call=seconds, growth=[], outside_clock=True)


def _outside_ratio(samples: Sequence[Sample], passing_cost: float) -> float:
    """All pairs play the same batches. Noise only ever adds time, so each batch counts with its quickest."""
    ratios: list[float] = []
    for times in zip(*(sample.rounds for sample in samples), strict=True):
        total = min(own.outside for own, _ in times)
        calls = min(baseline.inside for _, baseline in times)
        passing = max(0.0, min(baseline.outside for _, baseline in times) - calls)
        ratios.append((total - passing_cost * passing) / calls)
    return median(ratios)
