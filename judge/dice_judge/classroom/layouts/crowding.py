"""Whether what was taken for one student's work looks like that of several."""

from __future__ import annotations

import re
from pathlib import PurePath
from typing import NamedTuple

from ...decoding import file_text
from ...file_kinds import ARCHIVES, DOCUMENTS, OPENED_ARCHIVES, kind_of, stem_of
from ...model import CompileError, JudgeError
from ...problem.signature import Target
from ...uploads.archives import Entry
from ...uploads.main_file import Candidate, rivals_among, solutions_in
from ...uploads.upload import Upload, may_hold_code
from .claims import shared_folders

# Names that are made of these words and the problem's, such as `Dice (copy 2)` or `hw3`, are not people's.
_USUAL_WORDS = (
    "src|sources?|code|main|solution|project|docs?|report|tests?|lib|utils?|helpers?|data|build|target|out|bin|obj|"
    "hw|homework|lab|assignment|copy|old|new|final|backup|fixed|version|attempt|v"
)


class Crowd(NamedTuple):
    names: list[str]  # Each of these files or folders looks like one student's.
    depth: int  # They stand this deep in the paths of the entries.


def crowd_in(entries: list[Entry], target: Target, versions_count: bool = False) -> Crowd | None:
    if sum(entry.is_file for entry in entries) < 2 and not any(entry.is_archive for entry in entries):
        return None
    upload = _upload_of(entries)
    solutions = solutions_in(upload, target)
    paths = [solution.file.name for solution in solutions]
    if versions_count and len(rivals_among(solutions)) > 1:
        depth = _parting_depth(paths)
        return Crowd(sorted({path.split("/")[depth - 1] for path in paths}), depth)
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


def _people_among(solutions: list[str], others: list[str], target: Target) -> Crowd | None:
    """Where the paths part, two or more names must be like people's, and one of them must hold a solution."""
    depth = _parting_depth(solutions + others)
    parts = {path: path.split("/")[depth - 1] for path in solutions + others}
    # An archive may lie beside the folder that was unpacked from it.
    name_of = {path: stem_of(part) if kind_of(part) in OPENED_ARCHIVES else part for path, part in parts.items()}
    names = {name for name in name_of.values() if not _is_usual(name, target)}
    has_solution = any(name_of[path] in names for path in solutions)
    return Crowd(sorted(names), depth) if len(names) > 1 and has_solution else None


def _parting_depth(paths: list[str]) -> int:
    return shared_folders(path.split("/") for path in paths) + 1


def _is_usual(name: str, target: Target) -> bool:
    rest, words = re.subn(f"{target.name}|{_USUAL_WORDS}", "", PurePath(name).stem, flags=re.IGNORECASE)
    return words > 0 and bool(re.fullmatch(r"[\W_]*\d{0,2}[\W_]*", rest))
