"""Compares grades with an earlier results.json."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..decoding import SAVE_AS_UTF_8, file_text
from ..files import read_bounded
from ..grades import Grade, Student
from ..model import FORMAT, JudgeError

MAX_BYTES = 256 * 2**20


class BaselineRow(NamedTuple):
    student: Student
    verdict: str
    score: float | None


def read_baseline(path: Path) -> list[BaselineRow]:
    data = read_bounded(path, MAX_BYTES)
    if len(data) > MAX_BYTES:
        raise JudgeError(f"{path}: larger than the limit of {MAX_BYTES // 2**20} MiB")
    text = file_text(data)
    if "\0" in text:
        raise JudgeError(f"{path}: not valid JSON: it holds a character that is not text. {SAVE_AS_UTF_8}")
    try:
        stored = json.loads(text)
        if str(stored["format"]) != str(FORMAT):
            raise JudgeError(f"{path}: this judge reads format {FORMAT}, not {stored['format']!r}")
        results = [_row_of(row) for row in stored["results"]]
    except json.JSONDecodeError as error:
        raise JudgeError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from error
    except (KeyError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise JudgeError(f"{path}: not a results.json as `dice-judge grade` writes it ({error!r})") from error
    _check(path, results)
    return results


def regressions(baseline: Sequence[BaselineRow], grades: Sequence[Grade]) -> Iterator[str]:
    """Who scores less than before, or is gone. A JE on either side shows nothing."""
    reports = {grade.student.key: grade.report for grade in grades}
    for student, verdict, score in baseline:
        if score is None:
            continue
        report = reports.get(student.key)
        if report is None:
            yield f"{student.label}: {verdict} {score:g} -> missing"
        elif report.score is not None and report.score < score:
            yield f"{student.label}: {verdict} {score:g} -> {report.verdict} {report.score:g}"


def _row_of(row: Any) -> BaselineRow:
    name = str(row["student"])
    id_ = str(row["id"]) if row.get("id") else None
    score = None if row["score"] is None else float(row["score"])
    return BaselineRow(Student(name, id_), str(row["verdict"]), score)


def _check(path: Path, results: list[BaselineRow]) -> None:
    seen = set()
    for student, _, score in results:
        if student.key in seen:
            raise JudgeError(f"{path}: {student.label} stands twice")
        seen.add(student.key)
        if score is not None and not math.isfinite(score):
            raise JudgeError(f"{path}: the score of {student.label} is {score}, not a number")
