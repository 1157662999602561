"""report.html: one page that needs no other file and no network."""

from __future__ import annotations

import base64
import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from ...grades import ClassResult, Grade
from ...model import Report
from ...text import clip, counted, listed, printable
from ..classes import (
    benchmarks_of,
    by_function,
    by_mistake,
    by_same_code,
    grade_lines,
    grows_faster,
    isolation_levels,
    tally,
    topics_of,
)
from ..lines import STEPS_TITLE, TITLES, cells_of, headline, key_to, report_lines, step_rows
from ..speed import power_name
from .plots import plots_of

MOST_LINES = 400
_MOST_FILES = 6
_LONGEST_LINE = 300
_FOLDER = Path(__file__).parent
_STEEPER = "faster than the baseline"
# Each band holds the ratios from the first figure up to, but not including, the second.
_SPEED_BANDS = {
    "under 0.8×": (0, 0.8),
    "0.8× to 1.25×": (0.8, 1.25),
    "1.25× to 2×": (1.25, 2),
    "2× to 5×": (2, 5),
    "over 5×": (5, math.inf),
}


class Bar(NamedTuple):
    """A click on it sets the filter of its chart."""

    label: str
    students: int
    choice: str  # This is the value that its filter takes.
    css_class: str = ""
    details: Sequence[tuple[str, int]] = ()  # Each is a sentence, and how many of its students that fits.


class Listing(NamedTuple):
    """The part of a student's file that the page shows."""

    name: str
    faulty_lines: dict[int, list[str]]  # Each has the functions whose reports name it.
    first: int  # This is the number of the first line that is shown.
    lines: list[str]
    total: int


def class_page(result: ClassResult) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        finalize=_as_shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    script = (_FOLDER / "page.js").read_text("utf-8")
    grades = result.grades
    percents = [grade.percent for grade in grades if grade.percent is not None]
    same_code = by_same_code(grades)
    return environment.get_template("page.html").render(
        result=result,
        students=counted(len(grades), "student"),
        mean_grade=fmean(percents) if percents else None,
        seeds=", ".join(map(str, sorted({grade.report.seed for grade in grades}))),
        isolation=isolation_levels(grades),
        languages=sorted({grade.report.language for grade in grades if grade.report.language}),
        same_code={number: listed([one.student.label for one in same], 20) for number, same in same_code.items()},
        verdicts=_verdict_bars(grades),
        bands=_grade_bars(grades),
        mistakes=_mistake_bars(grades),
        changes=_change_bars(grades),
        changes_of=_changes_of,
        has_right_but_for_form=any(grade.report.is_right_but_for_form for grade in grades),
        functions=_function_bars(grades),
        speeds=_speed_bars(grades),
        growths=_growth_bars(grades),
        growths_of=_growths_of,
        plots_of=plots_of,
        band_of=_band_of,
        titles=TITLES,
        headline=headline,
        key_to=key_to,
        steps_title=STEPS_TITLE,
        step_rows=step_rows,
        cells_of=cells_of,
        topics_of=topics_of,
        speed_of=_speed_of,
        grade_lines=grade_lines,
        listings_of=listings_of,
        explanation_of=_explanation_of,
        style=Markup((_FOLDER / "page.css").read_text("utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _explanation_of(report: Report) -> list[str]:
    """The walkthrough and the steps are left out, since the page makes real tables of them."""
    rest = replace(report, walkthrough=None, steps=[], returned_at=None)
    return [line.text for line in report_lines(rest, whole=True)]


def _as_shown(value: object) -> str:
    """Jinja2 escapes markup. This takes care of control characters, in every value that the template prints."""
    if isinstance(value, Markup):
        return value
    return "" if value is None else printable(str(value))


def _verdict_bars(grades: Sequence[Grade]) -> list[Bar]:
    return [Bar(TITLES[verdict], count, verdict.value, verdict.value) for verdict, count in tally(grades).items()]


def _mistake_bars(grades: Sequence[Grade]) -> list[Bar]:
    return [
        Bar(one.topic, len(one.grades), one.topic, "CE" if one.is_catch_all else "WA", one.slips)
        for one in by_mistake(grades)
    ]


def _change_bars(grades: Sequence[Grade]) -> list[Bar]:
    counts = Counter(topic for grade in grades for topic in _changes_of(grade))
    return [Bar(topic, count, topic, "WA") for topic, count in counts.most_common()]


def _changes_of(grade: Grade) -> list[str]:
    return [f"{function}: {change.topic}" if function else change.topic for function, change in grade.changes.items()]


def _function_bars(grades: Sequence[Grade]) -> list[Bar]:
    """Each counts those who got it wrong."""
    return [
        Bar(f"{one.function}: {one.sentence}", len(one.scores) - one.accepted, one.function, "WA")
        for one in by_function(grades)
    ]


def _grade_bars(grades: Sequence[Grade]) -> list[Bar]:
    counts = Counter(_band_of(grade.percent) for grade in grades)
    bands = [_band_of(percent) for percent in range(100, -1, -10)]
    return [Bar(band, counts[band], band) for band in bands]


def _band_of(percent: float | None) -> str:
    if percent is None:
        return ""
    low = int(percent // 10 * 10)
    return "100" if low == 100 else f"{low} to {low + 9.9:g}"


def _speed_bars(grades: Sequence[Grade]) -> list[Bar]:
    counts = Counter(_speed_of(grade.report) for grade in grades)
    return [Bar(band, counts[band], band, "AC") for band in _SPEED_BANDS]


def _speed_of(report: Report) -> str:
    if report.benchmark is None:
        return ""
    return next((band for band, (low, high) in _SPEED_BANDS.items() if low <= report.benchmark.ratio < high), "")


def _growth_bars(grades: Sequence[Grade]) -> list[Bar]:
    counts = Counter(label for grade in grades for label in _growths_of(grade.report))
    labels = sorted(counts, key=lambda label: (label != _STEEPER, label))
    return [Bar(label, counts[label], label, "TLE" if label == _STEEPER else "AC") for label in labels]


def _growths_of(report: Report) -> list[str]:
    """A time-out has no baseline beside it, and counts only under its own power."""
    exponents = {timing.exponent for timing in benchmarks_of(report).values()}
    exponents |= {one.growth.exponent for one in (report, *(part.report for part in report.functions)) if one.growth}
    labels = [f"as {power_name(exponent)}" for exponent in exponents if exponent is not None]
    return [_STEEPER] * grows_faster(report) + sorted(labels)


def listings_of(grade: Grade) -> list[Listing]:
    """The main file, those with faults, and the nearest others."""
    faulty: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for function, report in grade.report.by_function.items():
        if report.repair:
            faulty[report.repair.file][report.repair.line].append(function)
        if report.line:
            faulty[report.file or report.submission][report.line].append(function)
    names = sorted(grade.sources, key=lambda name: name != grade.report.submission and name not in faulty)
    return [_listing_of(name, grade.sources[name], dict(faulty[name])) for name in names[:_MOST_FILES]]


def _listing_of(name: str, source: str, faulty_lines: dict[int, list[str]]) -> Listing:
    """A long file is cut to the lines around the first faulty one."""
    lines = source.rstrip().split("\n")
    start = min(next(iter(faulty_lines), 0) - MOST_LINES // 2, len(lines) - MOST_LINES)
    start = max(start, 0)
    shown = [clip(line.expandtabs(4), _LONGEST_LINE) for line in lines[start : start + MOST_LINES]]
    return Listing(name, faulty_lines, start + 1, shown, len(lines))
