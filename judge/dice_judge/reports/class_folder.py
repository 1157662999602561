"""The files that `grade` writes, by their paths in the output folder."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..grades import ClassResult, Grade, Student
from .exports import junit_xml, results_json
from .feedback import feedback_text, judging_text
from .page import class_page
from .spreadsheet import grades_csv

RESULTS_FILE = "results.json"


def class_files(result: ClassResult) -> dict[str, str | bytes]:
    return {
        "grades.csv": grades_csv(result.grades),
        "junit.xml": class_junit(result.grades),
        "report.html": class_page(result),
        **{path: feedback_text(grade) for path, grade in _feedback_paths(result.grades).items()},
        RESULTS_FILE: results_json(result),
    }


def files_of_version_0_1(grades: Sequence[Grade]) -> dict[str, str]:
    """Those that can be made again to the byte, which shows that nobody has changed them."""
    feedback = {path: judging_text(grade) for path, grade in _feedback_paths(grades).items()}
    return {"junit.xml": class_junit(grades), **feedback}


def class_junit(grades: Sequence[Grade]) -> str:
    return junit_xml([(grade.student.label, grade.report) for grade in grades])


def _feedback_paths(grades: Sequence[Grade]) -> dict[str, Grade]:
    paths = {}
    taken: set[str] = set()  # These names are case-folded, since some file systems ignore case.
    for grade in grades:
        name = _free_name(grade.student, taken)
        taken.add(name.casefold())
        paths[f"feedback/{name}"] = grade
    return paths


def _free_name(student: Student, taken: set[str]) -> str:
    label = f"{student.name[:40]} {(student.id or '')[:20]}"
    stem = re.sub(r"[^\w-]+", "_", label).strip("_-") or "student"
    name = f"{stem}.txt"
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}-{number}.txt"
    return name
