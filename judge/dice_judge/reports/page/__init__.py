"""report.html: one page that needs no other file and no network."""

from __future__ import annotations

import base64
import hashlib
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import jinja2
from markupsafe import Markup

from ...grades import ClassResult
from ...model import Report
from ...text import counted, listed, printable
from ..feedback import grade_lines
from ..lines import TITLES, cells_of, headline, key_to, report_lines
from ..summary import by_same_code, isolation_levels, mistakes_of
from . import charts
from .listing import listings_of

_FOLDER = Path(__file__).parent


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
        charts=charts,
        titles=TITLES,
        headline=headline,
        key_to=key_to,
        cells_of=cells_of,
        mistakes_of=mistakes_of,
        grade_lines=grade_lines,
        listings_of=listings_of,
        explanation_of=_explanation_of,
        style=Markup((_FOLDER / "page.css").read_text("utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _explanation_of(report: Report) -> list[str]:
    """The walkthrough is left out, since the page makes a real table of it."""
    return [line.text for line in report_lines(replace(report, walkthrough=None), whole=True)]


def _as_shown(value: object) -> str:
    """Jinja2 escapes markup. This takes care of control characters, in every value that the template prints."""
    if isinstance(value, Markup):
        return value
    return "" if value is None else printable(str(value))
