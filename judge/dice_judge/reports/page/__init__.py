"""report.html: one page that needs no other file and no network."""

from __future__ import annotations

import base64
import hashlib
import html
from collections.abc import Sequence
from pathlib import Path
from string import Template

from ...model import Grade
from ...text import printable
from ..text import TITLES, by_mistake, headline, plain, tally

_SPEED_BANDS = ((0.8, "under 0.8×"), (1.25, "0.8× to 1.25×"), (2, "1.25× to 2×"), (5, "2× to 5×"), (1e99, "over 5×"))


def _text(value: object) -> str:
    return "" if value is None else html.escape(printable(str(value)))


def _bars(rows: Sequence[tuple[str, int, str]], empty: str) -> str:
    """Each row is a label, a count and a CSS class."""
    most = max((count for _, count, _ in rows), default=0)
    bars = (
        f'<li><span>{_text(label)}</span><meter class="{kind}" max="{most}" value="{count}"></meter><b>{count}</b></li>'
        for label, count, kind in rows
    )
    return f"<ul>{''.join(bars)}</ul>" if most else f"<p>{empty}</p>"


def _row(grade: Grade) -> str:
    student, report = grade.student, grade.report
    cells = (
        f"<td>{_text(student.name)}{' <mark>late</mark>' * student.late}</td><td>{_text(student.id)}</td>",
        f'<td><b class="{report.verdict}" title="{_text(TITLES[report.verdict])}">{report.verdict}</b></td>',
        f"<td>{'' if report.score is None else format(report.score, 'g')}</td><td>{_text(report.language)}</td>",
        f"<td>{format(report.benchmark.ratio, '.2f') if report.benchmark else ''}</td><td>{_text(grade.rank)}</td>",
        f"<td><details><summary>{_text(headline(report))}</summary><pre>{html.escape(plain(report))}</pre></details></td>",
    )
    return f'<tr data-verdict="{report.verdict}">{"".join(cells)}</tr>\n'


def class_page(title: str, grades: Sequence[Grade]) -> str:
    template, script, style = (
        Path(__file__).with_name(f"page.{kind}").read_text("utf-8") for kind in ("html", "js", "css")
    )
    scores = [grade.report.score for grade in grades if grade.report.score is not None]
    ratios = [grade.report.benchmark.ratio for grade in grades if grade.report.benchmark]
    bands = [next(label for top, label in _SPEED_BANDS if ratio < top) for ratio in ratios]
    levels = ", ".join(sorted({str(grade.report.isolation) for grade in grades}))
    mean = f"mean score {sum(scores) / len(scores):.1f}" if scores else "no scores"
    return Template(template).substitute(
        title=_text(title),
        facts=_text(f"{len(grades)} students · {mean} · seed {grades[0].report.seed} · isolation {levels}"),
        verdicts=_bars([(TITLES[verdict], count, verdict.value) for verdict, count in tally(grades).items()], ""),
        mistakes=_bars([(text, len(its), "WA") for text, its in by_mistake(grades)[:8]], "None."),
        speed=_bars([(label, bands.count(label), "AC") for _, label in _SPEED_BANDS], "Nothing was benchmarked."),
        options="".join(f"<option>{verdict}</option>" for verdict in tally(grades)),
        rows="".join(map(_row, grades)),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
