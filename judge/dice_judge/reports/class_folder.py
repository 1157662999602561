"""Everything that `grade` writes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from ..files import write_atomic
from ..model import Grade
from ..text import printable
from .json_files import results_json
from .junit import junit_xml
from .page import class_page
from .spreadsheet import grades_csv
from .text import plain

_FEEDBACK_HEADER = "dice-judge feedback for "


def write_class(folder: Path, title: str, grades: Sequence[Grade]) -> None:
    write_atomic(folder / "grades.csv", grades_csv(grades))
    write_atomic(folder / "junit.xml", junit_xml([(grade.student.label, grade.report) for grade in grades]))
    write_atomic(folder / "report.html", class_page(title, grades))
    _write_feedback(folder / "feedback", grades)
    write_atomic(folder / "results.json", results_json(grades))


def _write_feedback(folder: Path, grades: Sequence[Grade]) -> None:
    names: dict[str, str] = {}  # by their folded form, for file systems that ignore case
    for grade in grades:
        student = grade.student
        stem = re.sub(r"[^\w-]+", "_", f"{student.name[:40]} {(student.id or '')[:20]}").strip("_-") or "student"
        name, number = f"{stem}.txt", 1
        while name.casefold() in names:
            number += 1
            name = f"{stem}-{number}.txt"
        names[name.casefold()] = name
        late = " (late)" if student.late else ""
        write_atomic(folder / name, f"{_FEEDBACK_HEADER}{printable(student.label)}{late}\n\n{plain(grade.report)}")
    # What an earlier run wrote for someone who is gone must not be handed out. Other files are not ours.
    for path in folder.glob("*.txt"):
        if path.name.casefold() not in names and path.read_bytes().startswith(_FEEDBACK_HEADER.encode()):
            path.unlink()
