"""grades.csv."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence

from ..model import Grade
from ..text import clip, printable
from .text import headline


def _text(value: str | None) -> str:
    """A spreadsheet runs a cell that starts like a formula, and some locales start a cell at each semicolon."""
    return re.sub(r"(^|;)(?=[\s\"]*[-=+@＝＋－＠])", r"\1'", printable(clip(value or "", 1000)))


def grades_csv(grades: Sequence[Grade]) -> str:
    out = io.StringIO()
    out.write("\ufeff")  # without the mark Excel does not read UTF-8
    writer = csv.writer(out)
    writer.writerow(
        [
            "Student",
            "ID",
            "Identifier",
            "Score",
            "Verdict",
            "Late",
            "Language",
            "File",
            "Passed",
            "Total",
            "Ratio",
            "Rank",
            "Comment",
        ]
    )
    for grade in grades:
        student, report = grade.student, grade.report
        writer.writerow(
            [
                _text(student.name),
                _text(student.id),
                f"Participant {student.id}" if student.lms == "moodle" and student.id else "",
                "" if report.score is None else f"{report.score:g}",
                report.verdict.value,
                "yes" if student.late else "no",
                report.language,
                _text(report.submission),
                *report.cases.values(),
                f"{report.benchmark.ratio:.3f}" if report.benchmark else "",
                grade.rank,
                _text(headline(report)),
            ]
        )
    return out.getvalue()
