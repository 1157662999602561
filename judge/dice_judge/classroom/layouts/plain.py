"""The layout `plain`: one file, folder or archive for each student."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from ...file_kinds import FileKind, kind_of, stem_of
from ...grades import MOODLE, Student
from ...problem.signatures.signature import Target
from ...uploads.archives import Entry
from ...uploads.upload import may_hold_code
from .lms import lms_of
from .merged_students import students_within
from .student_file import Parts, StudentFile, is_paperwork, shared_folders

_MAX_WRAPPERS = 10


def plain_files(depths: Mapping[Entry, int]) -> list[StudentFile]:
    """Each entry comes with the depth at which students' names stand in its path."""
    tops = {entry: entry.parts[:depth] for entry, depth in depths.items() if _is_a_students(entry, depth)}
    stems = {top: stem_of(top[-1]) if _is_lone_file(entry, top) else top[-1] for entry, top in tops.items()}
    tops = _with_essays_moved(tops, stems)
    names = _told_apart({top: stems[top] for top in tops.values()})
    return [StudentFile(entry, Student(names[top]), len(top)) for entry, top in tops.items()]


def count_wrappers(entries: list[Entry], target: Target) -> int:
    """Zipping a folder puts all under one name, which is no student's."""
    for wrappers in range(_MAX_WRAPPERS):
        entries = [entry for entry in entries if _is_a_students(entry, 1)]
        tops = list({entry.parts[0] for entry in entries})
        entries = [replace(entry, parts=entry.parts[1:]) for entry in entries if len(entry.parts) > 1]
        if len(tops) != 1 or not _holds_a_class(tops[0], entries, target):
            return wrappers
    return _MAX_WRAPPERS


def _is_a_students(entry: Entry, depth: int) -> bool:
    if len(entry.parts) == depth:
        return not entry.is_clutter and not is_paperwork(entry)
    return len(entry.parts) > depth


def _is_lone_file(entry: Entry, top: Parts) -> bool:
    return entry.is_file and entry.parts == top


def _with_essays_moved(tops: dict[Entry, Parts], stems: dict[Parts, str]) -> dict[Entry, Parts]:
    """A file that is no solution by itself belongs with the solution of its name beside it, if there is one."""
    solution_called = {(top[:-1], stems[top]): top for entry, top in tops.items() if not _is_companion(entry)}
    moved = dict(tops)
    for entry, top in tops.items():
        if _is_lone_file(entry, top) and _is_companion(entry):
            moved[entry] = solution_called.get((top[:-1], stems[top]), top)
    return moved


def _is_companion(entry: Entry) -> bool:
    name = entry.parts[-1]
    return not may_hold_code(entry) or kind_of(name) is FileKind.NOTEBOOK or name.lower().endswith((".h", ".hpp"))


def _told_apart(stems: dict[Parts, str]) -> dict[Parts, str]:
    """Two files that differ only in their endings or their folders are two students, so they keep those."""
    shared_depth = shared_folders(stems)
    full_names = {parts: "/".join(parts[shared_depth:]) for parts in stems}
    uses = Counter(name for parts in stems for name in {stems[parts], full_names[parts]})
    return {parts: stem if uses[stem] == 1 else full_names[parts] for parts, stem in stems.items()}


def _holds_a_class(name: str, inner: list[Entry], target: Target) -> bool:
    """Whether the only folder holds a class, rather than one student's own work."""
    inner = [entry for entry in inner if _is_a_students(entry, 1)]
    if lms_of(name) == MOODLE or not inner:
        return False
    if any(lms_of(entry.parts[0]) for entry in inner):
        return True
    if len(inner) == 1 and inner[0].is_file and len(inner[0].parts) == 1:
        return False
    stems = {stem_of(entry.parts[0]).lower() for entry in inner}
    looks_like_own_work = target.name.lower() in stems or "src" in stems
    return not looks_like_own_work or students_within(inner, target) is not None
