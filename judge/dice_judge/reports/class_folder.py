"""Everything that `grade` writes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from ..files import write_atomic
from ..model import Grade, Student
from ..text import printable
from .json_files import results_json
from .junit import junit_xml
from .lines import report_text
from .page import class_page
from .spreadsheet import grades_csv

_FEEDBACK_HEADER = "dice-judge feedback for "


def write_class(folder: Path, title: str, grades: Sequence[Grade]) -> None:
    write_atomic(folder / "grades.csv", grades_csv(grades))
    write_atomic(folder / "junit.xml", junit_xml([(grade.student.label, grade.report) for grade in grades]))
    write_atomic(folder / "report.html", class_page(title, grades))
    _write_feedback(folder / "feedback", grades)
    write_atomic(folder / "results.json", results_json(grades))


def _write_feedback(folder: Path, grades: Sequence[Grade]) -> None:
    taken: set[str] = set()  # These names are case-folded, since some file systems ignore case.
    for grade in grades:
        name = _free_name(grade.student, taken)
        taken.add(name.casefold())
        late = " (late)" if grade.student.late else ""
        header = f"{_FEEDBACK_HEADER}{printable(grade.student.label)}{late}"
        write_atomic(folder / name, f"{header}\n\n{report_text(grade.report)}")
    # What an earlier run wrote for someone who is gone must not be handed out. Other files are not ours.
    for path in folder.glob("*.txt"):
        if path.name.casefold() not in taken and path.read_bytes().startswith(_FEEDBACK_HEADER.encode()):
            path.unlink()


def _free_name(student: Student, taken: set[str]) -> str:
    label = f"{student.name[:40]} {(student.id or '')[:20]}"
    stem = re.sub(r"[^\w-]+", "_", label).strip("_-") or "student"
    name = f"{stem}.txt"
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}-{number}.txt"
    return name
