"""The page's charts. A click on a bar sets the filter of its chart."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...grades import Grade
from ..lines import TITLES
from ..summary import by_mistake, tally

# Each band holds the ratios from the first figure up to, but not including, the second.
_SPEED_BANDS = {
    "under 0.8×": (0, 0.8),
    "0.8× to 1.25×": (0.8, 1.25),
    "1.25× to 2×": (1.25, 2),
    "2× to 5×": (2, 5),
    "over 5×": (5, math.inf),
}


class Bar(NamedTuple):
    label: str
    students: int
    choice: str  # This is the value that its filter takes.
    css_class: str = ""


def verdict_bars(grades: Sequence[Grade]) -> list[Bar]:
    return [Bar(TITLES[verdict], count, verdict.value, verdict.value) for verdict, count in tally(grades).items()]


def mistake_bars(grades: Sequence[Grade]) -> list[Bar]:
    return [Bar(mistake, len(makers), mistake, "WA") for mistake, makers in by_mistake(grades)]


def grade_bars(grades: Sequence[Grade]) -> list[Bar]:
    counts = Counter(band_of(grade.percent) for grade in grades)
    bands = [band_of(percent) for percent in range(100, -1, -10)]
    return [Bar(band, counts[band], band) for band in bands]


def band_of(percent: float | None) -> str:
    if percent is None:
        return ""
    low = int(percent // 10 * 10)
    return "100" if low == 100 else f"{low} to {low + 9.9:g}"


def speed_bars(grades: Sequence[Grade]) -> list[Bar]:
    ratios = [grade.report.benchmark.ratio for grade in grades if grade.report.benchmark]
    bars = []
    for label, (low, high) in _SPEED_BANDS.items():
        in_band = [ratio for ratio in ratios if low <= ratio < high]
        bars.append(Bar(label, len(in_band), label, "AC"))
    return bars
