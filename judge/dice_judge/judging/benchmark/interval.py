"""The interval around a benchmark's ratio."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from statistics import fmean

_RESAMPLES = 1000
_CONFIDENCE = 0.95
_WIDEST_MARGIN = 20  # Like the next figure, this is a logarithm. It keeps the interval's ends finite.
_BETWEEN_BUILDS = 0.005  # Two builds of one source differ by about this in every pair, which resampling cannot see.


def ratio_interval(log_ratios: Sequence[float]) -> tuple[float, float, float]:
    """The geometric mean, and the two ends of its 95% interval."""
    mean = fmean(log_ratios)
    margin = min(_standard_error(log_ratios) * _errors_to_cover(log_ratios), _WIDEST_MARGIN)
    margin = math.hypot(margin, _BETWEEN_BUILDS)
    return math.exp(mean), math.exp(mean - margin), math.exp(mean + margin)


def _errors_to_cover(samples: Sequence[float]) -> float:
    """How many standard errors the interval spans on each side, by a studentised bootstrap.

    With as few as ten samples, plain percentiles would give an interval that is too narrow.
    """
    rng = random.Random(0)
    mean = fmean(samples)
    distances = []
    for _ in range(_RESAMPLES):
        resample = rng.choices(samples, k=len(samples))
        error = _standard_error(resample)
        if error > 1e-12:
            distances.append(abs(fmean(resample) - mean) / error)
    if not distances:
        return 0.0
    return sorted(distances)[int(_CONFIDENCE * len(distances))]


def _standard_error(samples: Sequence[float]) -> float:
    mean = fmean(samples)
    squares = [(sample - mean) ** 2 for sample in samples]  # `statistics.variance` is too slow to call so often.
    variance = sum(squares) / (len(samples) - 1)
    return math.sqrt(variance / len(samples))
