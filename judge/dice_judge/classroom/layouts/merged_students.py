"""Signs that a layout has merged several students into one, or has split one into several."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from ...decoding import file_text
from ...file_kinds import ARCHIVES, DOCUMENTS, OPENED_ARCHIVES, kind_of, stem_of
from ...grades import CANVAS
from ...model import CompileError, JudgeError
from ...problem.signatures.signature import Target
from ...text import listed
from ...uploads.archives import Entry
from ...uploads.main_file import Candidate, rivals_among, solutions_in
from ...uploads.upload import Upload, may_hold_code
from .pattern import Pattern
from .student_file import StudentFile, shared_folders

# These systems give each attempt a name of its own. The patterns are only ever suggested.
_PATTERNS = {"Blackboard": "*_{student}_attempt_*", "Brightspace": "{id} - {student} - *"}
# Names that are made of these words and the problem's, such as `Dice (copy 2)` or `hw3`, are not people's.
_USUAL_WORDS = (
    "src|sources?|code|main|solution|project|docs?|report|tests?|lib|utils?|helpers?|data|build|target|out|bin|obj|"
    "hw|homework|lab|assignment|copy|old|new|final|backup|fixed|version|attempt|v"
)


class Doubt(NamedTuple):
    finding: str
    advice: str


class MergedStudents(NamedTuple):
    names: list[str]  # Each of these files or folders looks like one student's.
    depth: int  # They stand this deep in the paths of the entries.


def doubts_about(students: list[list[StudentFile]], target: Target) -> Iterator[Doubt]:
    """Each student is given as a list of their files."""
    without_lms = [files for files in students if files[0].student.lms is None]
    lms = next(filter(None, (files[0].student.lms for files in students)), None)
    yield from _split_doubts(without_lms)
    for files in without_lms:
        yield from _merged_doubts(files, target, is_alone=len(students) == 1, lms=lms)
    yield from _canvas_doubts([files for files in students if files[0].student.lms == CANVAS], target)


def _split_doubts(students: list[list[StudentFile]]) -> Iterator[Doubt]:
    firsts = {files[0].entry: files[0] for files in students}
    for system, text in _PATTERNS.items():
        pattern = Pattern(text)
        rows_of = defaultdict(list)
        for entry, first in firsts.items():
            for file in pattern.files_among([entry], wrappers=first.depth - 1):
                if file.attempt:
                    rows_of[file.student].append(first)
        for rows in rows_of.values():
            if len(rows) > 1:
                yield Doubt(
                    f"{listed([row.student.name for row in rows])} look like one student's files from {system}",
                    f"If so, pass --layout '{'*/' * (rows[0].depth - 1)}{text}', with the title spelt out if it "
                    "has underscores; if not, --layout plain",
                )
                return


def _merged_doubts(files: list[StudentFile], target: Target, is_alone: bool, lms: str | None) -> Iterator[Doubt]:
    merged = students_within([file.as_handed_in for file in files], target, versions_count=is_alone)
    if merged is None:
        return
    first = files[0]
    is_folder = any(len(file.entry.parts) > file.depth for file in files)
    folders = first.depth + merged.depth - (1 if is_folder else 2)
    finding = f"{first.student.label} looks like several students: {listed(merged.names)}"
    if lms:
        yield Doubt(
            finding, f"Move them beside the files from {lms} to grade them, or pass --layout {lms} to ignore them"
        )
    else:
        pattern = "*/" * folders + "{student}"
        advice = f"If all students lie that deep, pass --layout '{pattern}'; if only these do, move them up"
        yield Doubt(finding, f"{advice}; if it is one student, pass --layout plain")


def _canvas_doubts(students: list[list[StudentFile]], target: Target) -> Iterator[Doubt]:
    """One Canvas user may hand in two solutions. If most do, the names are probably not Canvas's."""
    with_several = [files for files in students if students_within([file.as_handed_in for file in files], target)]
    if 2 * len(with_several) > len(students):
        yield Doubt(
            f"{listed([file.entry.path for file in with_several[0]])} look like several students' solutions",
            f"If they are, pass --layout plain; if all are from the Canvas user {with_several[0][0].student.id}, "
            "--layout canvas",
        )


def students_within(entries: list[Entry], target: Target, versions_count: bool = False) -> MergedStudents | None:
    """None unless what was taken for one student's work looks like that of several."""
    if sum(entry.is_file for entry in entries) < 2 and not any(entry.is_archive for entry in entries):
        return None  # One file has one author, even a notebook that writes several.
    upload = _upload_of(entries)
    solutions = solutions_in(upload, target)
    paths = [solution.file.name for solution in solutions]
    if versions_count and len(rivals_among(solutions)) > 1:
        depth = _parting_depth(paths)
        return MergedStudents(sorted({path.split("/")[depth - 1] for path in paths}), depth)
    if not paths:
        return None
    failed = _failed_solutions(entries, upload, paths, target)
    return _people_among(paths, [], target) or _people_among(paths, failed, target)


def distinct_solutions(entries: list[Entry], target: Target) -> list[Candidate]:
    return rivals_among(solutions_in(_upload_of(entries), target))


def _upload_of(entries: list[Entry]) -> Upload:
    try:
        return Upload([entry for entry in entries if may_hold_code(entry)])
    except (CompileError, JudgeError):
        return Upload([])  # The student's own row will say what is wrong.


def _failed_solutions(entries: list[Entry], upload: Upload, solutions: list[str], target: Target) -> list[str]:
    """What other students' uploads would look like, if they had no class of the right name."""
    failed = [file.name for file in upload.sources if target.is_misnamed_in(file_text(file.data))]
    around_solutions = {str(folder) for path in solutions for folder in PurePath(path).parents}
    for path in [entry.path for entry in entries] + upload.other_files:
        is_other_archive = kind_of(path) in ARCHIVES and path not in around_solutions
        # A student's own report lies beside the solution, or above it.
        is_other_document = kind_of(path) in DOCUMENTS and str(PurePath(path).parent) not in around_solutions
        if is_other_archive or is_other_document:
            failed.append(path)
    return failed


def _people_among(solutions: list[str], others: list[str], target: Target) -> MergedStudents | None:
    """Where the paths part, two or more names must be like people's, and one of them must hold a solution."""
    depth = _parting_depth(solutions + others)
    parts = {path: path.split("/")[depth - 1] for path in solutions + others}
    # An archive may lie beside the folder that was unpacked from it.
    name_of = {path: stem_of(part) if kind_of(part) in OPENED_ARCHIVES else part for path, part in parts.items()}
    names = {name for name in name_of.values() if not _is_usual(name, target)}
    has_solution = any(name_of[path] in names for path in solutions)
    return MergedStudents(sorted(names), depth) if len(names) > 1 and has_solution else None


def _parting_depth(paths: list[str]) -> int:
    return shared_folders(path.split("/") for path in paths) + 1


def _is_usual(name: str, target: Target) -> bool:
    rest, words = re.subn(f"{target.name}|{_USUAL_WORDS}", "", PurePath(name).stem, flags=re.IGNORECASE)
    return words > 0 and bool(re.fullmatch(r"[\W_]*\d{0,2}[\W_]*", rest))
