"""Takes in a class's download: each student, with their submission or the reason why there is none."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from ..grades import Ignored, Notice, Student
from ..model import CompileError, JudgeError, Submission, Verdict
from ..problem.signature import Target
from ..text import listed
from ..uploads.archives import Entry
from ..uploads.main_file import submission_in
from ..uploads.upload import Upload, entries_at, holds_code
from .layouts import Sorting, Work, sort_by_student
from .layouts.claims import Ambiguous
from .output import output_folders_among


@dataclass(frozen=True)
class Refusal:
    verdict: Verdict  # This is CE, or JE if this machine could not read the upload.
    message: str


@dataclass(frozen=True)
class HandIn:
    student: Student
    upload: Submission | Refusal
    notes: tuple[str, ...] = ()  # These go into the student's report.


@dataclass(frozen=True)
class Intake:
    layout: str
    hand_ins: list[HandIn]
    ignored: list[Ignored]
    notices: list[Notice]


def take_in(
    path: Path, target: Target, out: Path, layout: str | None = None, known_ids: Collection[str] = ()
) -> Intake:
    entries, skipped = _without_output_folders(entries_at(path, skip=out), path, out)
    try:
        sorting = sort_by_student(entries, target, layout, known_ids)
    except Ambiguous as error:
        raise JudgeError(f"{path}: {error}") from error
    if not sorting.works:
        raise JudgeError(f"{path}: {_why_nobody(sorting, layout)}")
    hand_ins = [_hand_in(work, target) for work in sorting.works]
    return Intake(sorting.layout, hand_ins, sorting.ignored + skipped, sorting.notices)


def _without_output_folders(entries: list[Entry], download: Path, out: Path) -> tuple[list[Entry], list[Ignored]]:
    """Those of this run and of earlier ones."""
    folders = dict.fromkeys(output_folders_among(entries), "the output of an earlier run")
    if out.is_relative_to(download.resolve()):
        folders[out.relative_to(download.resolve()).parts] = "the folder of --out"
    # A folder that was made only to hold one of them is no student.
    parents = {parts[:length] for parts in folders for length in range(len(parts))}
    kept = []
    for entry in entries:
        is_output = any(entry.parts[: len(parts)] == parts for parts in folders)
        if not is_output and entry.parts not in parents:
            kept.append(entry)
    return kept, [Ignored("/".join(parts), why) for parts, why in folders.items()]


def _why_nobody(sorting: Sorting, layout: str | None) -> str:
    paths = listed([ignored.path for ignored in sorting.ignored])
    if layout and paths:
        return f"--layout {layout} matches none of its files: {paths}"
    return f"it holds no submissions, only {paths}" if paths else "it holds no submissions"


def _hand_in(work: Work, target: Target) -> HandIn:
    notes = []
    if work.has_earlier_attempts:
        counted = listed([entry.path for entry in work.entries if holds_code(entry)])
        notes.append(f"Of several attempts, the newest with code counts: {counted}")
    try:
        upload: Submission | Refusal = submission_in(Upload(work.entries), target)
    except CompileError as error:
        upload = Refusal(Verdict.CE, str(error))
    except JudgeError as error:
        upload = Refusal(Verdict.JE, str(error))
    return HandIn(work.student, upload, tuple(notes))
