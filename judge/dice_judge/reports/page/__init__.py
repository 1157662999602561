"""report.html: one page that needs no other file and no network."""

from __future__ import annotations

import base64
import hashlib
import math
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from ...model import Grade
from ...text import printable
from ..lines import TITLES, headline, report_lines
from ..summary import by_mistake, isolation_levels, tally

_FOLDER = Path(__file__).parent
_MOST_MISTAKES = 8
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
    value: int
    css_class: str


def class_page(title: str, grades: Sequence[Grade]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        finalize=_as_shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    script = (_FOLDER / "page.js").read_text("utf-8")
    scores = [grade.report.score for grade in grades if grade.report.score is not None]
    return environment.get_template("page.html").render(
        title=title,
        grades=grades,
        mean_score=fmean(scores) if scores else None,
        isolation=isolation_levels(grades),
        verdicts=[Bar(TITLES[verdict], count, verdict.value) for verdict, count in tally(grades).items()],
        mistakes=[Bar(text, len(makers), "WA") for text, makers in by_mistake(grades)[:_MOST_MISTAKES]],
        speeds=_speed_bars(grades),
        titles=TITLES,
        headline=headline,
        report_lines=report_lines,
        style=Markup((_FOLDER / "page.css").read_text("utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _as_shown(value: object) -> str:
    """Jinja2 escapes markup. This takes care of control characters, in every value that the template prints."""
    if isinstance(value, Markup):
        return value
    return "" if value is None else printable(str(value))


def _speed_bars(grades: Sequence[Grade]) -> list[Bar]:
    ratios = [grade.report.benchmark.ratio for grade in grades if grade.report.benchmark]
    bars = []
    for label, (low, high) in _SPEED_BANDS.items():
        in_band = [ratio for ratio in ratios if low <= ratio < high]
        bars.append(Bar(label, len(in_band), "AC"))
    return bars
