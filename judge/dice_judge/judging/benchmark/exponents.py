"""Reads a power of the size off measured times, as pure functions. It says nothing unless the times leave no doubt."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

# Each power has the slopes that stand for it. A logarithm, or a cache that the input outgrows, raises a slope.
_SLOPES = {1: (0.8, 1.38), 2: (1.68, 2.4), 3: (2.62, 3.4), 4: (3.62, 4.4)}
_WOBBLE = 0.7  # The slope between two neighbouring sizes may miss the power by this.
_LAST_RISE = 0.5  # The last slope is the first to show a higher power, so it may pass this one by less.
_LAST_RISE_OF_MANY = 0.4
_MANY = 6
_FULL_SPAN = 7.5  # The largest sizes count, down to one that is so many times smaller.
_LEAST_SPAN = 3.5  # Three sizes must span this much, and two the full span.
_SMALL = 500  # Up to this size the lesser terms weigh much, so the shorter span is the better one.
_LEAST_FOR_LINEAR = 100  # Below this size, the lesser terms of a quadratic can outweigh the square.
_NEGLIGIBLE = 30  # On an input that is so many times smaller than the largest, only the fixed cost is left.
_LEVEL = 2.5  # A time is level if it grows by less than this, and is too short to have looked at every element:
_LEAST_SECONDS_PER_ELEMENT = 1e-10
_CLEARLY_STEEPER = 0.6


class Point(NamedTuple):
    size: float
    seconds: float


class FixedCost(NamedTuple):
    """What a call or a process takes on any input."""

    seconds: float = 0.0  # This counts where no input is small enough to show it.
    margin: float = 1.0  # A time shows growth only if it passes the fixed cost by this many times that.


def exponent_of(points: Sequence[Point], fixed: FixedCost) -> int | None:
    """The points come in the order of their sizes."""
    if not fixed.seconds and _is_level(points):
        return 0
    top = _telling(points, fixed)
    if not top:
        return None
    many = _net(points, fixed)[-_MANY:]
    for power, (lowest, highest) in _SLOPES.items():
        is_steady = all(abs(one - power) <= _WOBBLE for one in _slopes(top))
        fits_top = is_steady and lowest <= _slope(top[0], top[-1]) <= highest
        # One jump, as where the input outgrows a cache, hardly moves the slope over many sizes.
        fits_many = len(many) == _MANY and all(
            lowest <= slope <= highest for slope in (_slope(many[0], many[-1]), median(_slopes(many)))
        )
        is_large_enough = power > 1 or top[-1].size >= _LEAST_FOR_LINEAR
        if (fits_top or fits_many) and is_large_enough and not _is_steepening(many, power):
            return power
    return None


def _is_steepening(points: Sequence[Point], power: int) -> bool:
    """Whether the largest sizes may show the start of a higher power."""
    slopes = _slopes(points)[-3:]
    keeps_rising = len(slopes) == 3 and slopes == sorted(slopes)
    return slopes[-1] > power + (_LAST_RISE_OF_MANY if keeps_rising else _LAST_RISE)


def grows_faster(points: Sequence[Point], fixed: FixedCost, other: Sequence[Point], its_fixed: FixedCost) -> bool:
    """Also where a power is unknown, as that of an exponential is. A fixed cost may hide linear growth."""
    own, others = exponent_of(points, fixed), exponent_of(other, its_fixed)
    if own is not None and others is not None:
        return own > others
    if len(other) < len(points):
        return False
    least = own if own is not None else min(_slopes(_telling(points, fixed)), default=0)
    most = others if others is not None else max([1, *_slopes(_net(other, its_fixed)[-3:])])
    return least > most + _CLEARLY_STEEPER


def extrapolated(points: Sequence[Point], fixed: FixedCost, exponent: int, size: float) -> float:
    """The seconds at another size."""
    last = _net(points, fixed)[-1]
    return points[-1].seconds + last.seconds * ((size / last.size) ** exponent - 1)


def _net(points: Sequence[Point], fixed: FixedCost) -> list[Point]:
    """The largest points, as far down as they stand out from the fixed cost, and without that."""
    small = [point.seconds for point in points if _NEGLIGIBLE * point.size <= points[-1].size]
    cost = min(small, default=fixed.seconds)
    net = []
    for size, seconds in reversed(points):
        if seconds <= cost * (1 + fixed.margin):
            break
        net.append(Point(size, seconds - cost))
    return net[::-1]


def _telling(points: Sequence[Point], fixed: FixedCost) -> list[Point]:
    """Those on which a slope may rest, if there are enough."""
    net = _net(points, fixed)
    far = [index for index, point in enumerate(net) if _FULL_SPAN * point.size <= net[-1].size]
    near = [index for index, point in enumerate(net[:-2]) if _LEAST_SPAN * point.size <= net[-1].size]
    starts = (near or far) if net and net[-1].size <= _SMALL else (far or near)
    return net[starts[-1] :] if starts else []


def _is_level(points: Sequence[Point]) -> bool:
    if not points or points[-1].seconds > _LEAST_SECONDS_PER_ELEMENT * points[-1].size:
        return False
    far = [point.seconds for point in points if _NEGLIGIBLE * point.size <= points[-1].size]
    return bool(far) and points[-1].seconds < _LEVEL * far[-1]


def _slope(one: Point, other: Point) -> float:
    return math.log(other.seconds / one.seconds) / math.log(other.size / one.size)


def _slopes(points: Sequence[Point]) -> list[float]:
    return [_slope(one, other) for one, other in pairwise(points)]
