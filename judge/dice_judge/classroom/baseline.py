"""Compares grades with an earlier results.json."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..files import read_bounded
from ..model import FORMAT, Grade, JudgeError, Student
from ..text import decode

MAX_BYTES = 256 * 2**20
Baseline = dict[str, tuple[Student, str, float | None]]  # with the verdict and the score


def _key(student: Student) -> str:
    return f"id {student.id}" if student.id else f"name {student.name}"


def read_baseline(path: Path) -> Baseline:
    if len(data := read_bounded(path, MAX_BYTES)) > MAX_BYTES:
        raise JudgeError(f"{path}: larger than the limit of {MAX_BYTES // 2**20} MiB")
    try:
        stored = json.loads(decode(data))
        if str(stored["format"]) != str(FORMAT):
            raise JudgeError(f"{path}: this judge reads format {FORMAT}, not {stored['format']!r}")
        baseline: Baseline = {}
        for row in stored["results"]:
            student = Student(str(row["student"]), row.get("id") and str(row["id"]))
            score = None if row["score"] is None else float(row["score"])
            if _key(student) in baseline:
                raise JudgeError(f"{path}: {student.label} stands twice")
            if not math.isfinite(score or 0):
                raise JudgeError(f"{path}: the score of {student.label} is {score}, not a number")
            baseline[_key(student)] = (student, str(row["verdict"]), score)
    except json.JSONDecodeError as error:
        raise JudgeError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from error
    except (KeyError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise JudgeError(f"{path}: not a results.json as `dice-judge grade` writes it ({error!r})") from error
    return baseline


def regressions(baseline: Baseline, grades: Sequence[Grade]) -> Iterator[str]:
    """Who scores less than before, or is gone. A JE on either side shows nothing."""
    now = {_key(grade.student): grade.report for grade in grades}
    for key, (student, verdict, score) in baseline.items():
        report = now.get(key)
        if score is not None and report is None:
            yield f"{student.label}: {verdict} {score:g} -> missing"
        elif score is not None and report is not None and report.score is not None and report.score < score:
            yield f"{student.label}: {verdict} {score:g} -> {report.verdict} {report.score:g}"
