"""The plot of how a student's time grows. Both axes are logarithmic, so a power is a line, and n² is twice as steep."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...model import Report
from ..classes import benchmarks_of
from ..speed import Curve, curves_of, duration, growth_sentence

_MOST_SIZES = 8
# The curves lie between these coordinates of the picture, which student.html makes 420 by 190.
_LEFT, _RIGHT = 70, 400
_BOTTOM, _TOP = 160, 15


class Mark(NamedTuple):
    position: float
    label: str


class Plot(NamedTuple):
    caption: str
    size: str
    curves: list[tuple[str, str]]  # Each is a title, and its points as SVG writes them.
    sizes: list[Mark]
    times: list[Mark]


def plots_of(report: Report) -> Iterator[Plot]:
    for function, timing in benchmarks_of(report).items():
        sentence = growth_sentence(timing)
        if sentence and len(timing.growth) > 2:
            yield _plot(f"{function}: {sentence}" if function else sentence, timing.size, curves_of(timing))


def _plot(caption: str, size: str, curves: Sequence[Curve]) -> Plot:
    sizes = [one for one, _ in curves[0].times[-_MOST_SIZES:]]
    shown = [(curve.title, [point for point in curve.times if point[0] in sizes]) for curve in curves]
    seconds = [one for _, points in shown for _, one in points]
    x = _scale(sizes, _LEFT, _RIGHT)
    y = _scale(seconds, _BOTTOM, _TOP)
    return Plot(
        caption,
        size,
        [(title, " ".join(f"{x(one)},{y(time)}" for one, time in points)) for title, points in shown],
        [Mark(x(one), f"{one:,.0f}") for one in (sizes[0], sizes[len(sizes) // 2], sizes[-1])],
        [Mark(y(one), duration(one)) for one in (min(seconds), max(seconds))],
    )


def _scale(values: Sequence[float], start: float, end: float) -> Callable[[float], float]:
    span = math.log(max(values) / min(values)) or 1
    return lambda value: round(start + (end - start) * math.log(value / min(values)) / span, 1)
