"""Takes in a class's download: each student, with their submission or the reason why there is none."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ..model import CompileError, JudgeError, Student, Submission, Verdict
from ..problem.target import Target
from ..uploads.entries import Entry, Unreadable
from ..uploads.finding import submission_in
from ..uploads.unpacking import MAX_UNPACKED, Upload, entries_at
from ..uploads.zips import zip_entries
from .roster import has_lms_names, sort_by_student


@dataclass(frozen=True)
class Refusal:
    verdict: Verdict  # This is CE, or JE if this machine could not read the upload.
    message: str


def take_in(path: Path, target: Target, skip: Path) -> dict[Student, Submission | Refusal]:
    entries = entries_at(path, skip)
    entries = _download_within(entries) or entries
    by_student = sort_by_student(entries, target.name)
    if not by_student:
        raise JudgeError(f"{path}: it holds no submissions")
    return {student: _submission_or_refusal(own, target) for student, own in by_student.items()}


def _download_within(entries: list[Entry]) -> list[Entry] | None:
    """Where a folder holds nothing but the zip from an LMS, the entries of that zip."""
    if len(entries) != 1 or not entries[0].is_zip:
        return None
    assert entries[0].read
    try:
        inner = zip_entries(entries[0].read(MAX_UNPACKED))
    except Unreadable:
        return None
    return inner if has_lms_names(inner) else None


def _submission_or_refusal(entries: list[Entry], target: Target) -> Submission | Refusal:
    try:
        return submission_in(Upload(entries), target)
    except CompileError as error:
        return Refusal(Verdict.CE, str(error))
    except JudgeError as error:
        return Refusal(Verdict.JE, str(error))
