"""The interval around a benchmark's ratio."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence

_RESAMPLES = 1000
_BETWEEN_BUILDS = 0.005  # two builds of one source differ by about this in every pair, unseen by resampling


def _mean_and_error(values: Sequence[float]) -> tuple[float, float]:
    mean = sum(values) / len(values)
    return mean, math.sqrt(sum((value - mean) ** 2 for value in values) / (len(values) - 1) / len(values))


def ratio_interval(log_ratios: Sequence[float]) -> tuple[float, float, float]:
    """The geometric mean and its 95% interval, by a studentised bootstrap.

    With as few as ten samples, plain percentiles would give an interval that is too narrow.
    """
    rng = random.Random(0)
    mean, error = _mean_and_error(log_ratios)
    resamples = (_mean_and_error(rng.choices(log_ratios, k=len(log_ratios))) for _ in range(_RESAMPLES))
    pivots = sorted(abs(its_mean - mean) / its_error for its_mean, its_error in resamples if its_error > 1e-12)
    margin = min(error * pivots[int(0.95 * len(pivots))], 20) if pivots else 0.0
    margin = math.hypot(margin, _BETWEEN_BUILDS)
    return math.exp(mean), math.exp(mean - margin), math.exp(mean + margin)
