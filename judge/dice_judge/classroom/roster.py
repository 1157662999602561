"""Whose files are whose."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import PurePath

from ..model import Student
from ..uploads.entries import Entry
from .lms_names import Owner, canvas_lookalikes, is_moodle_name, owner_of

_NOTE = re.compile(r"(readme|licen[cs]e)(\.\w+)?|index\.html?", re.IGNORECASE)  # At the top, this is no student's.
_MAX_WRAPPERS = 10


def sort_by_student(entries: list[Entry], problem_name: str) -> dict[Student, list[Entry]]:
    """Each student's entries, under the names that the student gave them."""
    entries = _unwrapped(entries, problem_name)
    entries = [entry for entry in entries if not (entry.is_file and _NOTE.fullmatch(entry.path))]
    owners = _owners(entries)
    late_students = {owner.student for owner in owners.values() if owner.student.late}
    by_student = defaultdict(list)
    for entry in entries:
        student, own_name = owners[entry.parts[0]]
        if replace(student, late=True) in late_students:
            student = replace(student, late=True)  # One late file makes the whole upload late.
        by_student[student].append(_as_handed_in(entry, own_name))
    in_order = sorted(by_student, key=lambda student: (student.name.casefold(), student.id or ""))
    return {student: by_student[student] for student in in_order}


def has_lms_names(entries: list[Entry]) -> bool:
    return any(owner_of(entry.parts[0]) for entry in entries)


def _owners(entries: list[Entry]) -> dict[str, Owner]:
    """Whose each name at the top of the download is. Unless an LMS made it, it is the student's own name."""
    stems = {}
    for entry in entries:
        top = entry.parts[0]
        is_lone_file = entry.is_file and len(entry.parts) == 1
        stems[top] = PurePath(top).stem if is_lone_file else top
    uses = Counter(stems.values())
    lookalikes = canvas_lookalikes(stems)
    owners = {}
    for top, stem in stems.items():
        from_lms = None if top in lookalikes else owner_of(top)
        # Two files that differ only in their endings are two students, so they keep the endings.
        plain_name = stem if uses[stem] == 1 else top
        owners[top] = from_lms or Owner(Student(plain_name), "")
    return owners


def _as_handed_in(entry: Entry, own_name: str) -> Entry:
    below = entry.parts[1:]
    if own_name:
        return replace(entry, parts=(own_name, *below))
    return replace(entry, parts=below) if below else entry


def _unwrapped(entries: list[Entry], problem_name: str) -> list[Entry]:
    """Zipping a folder puts all under one name, which is no student's."""
    for _ in range(_MAX_WRAPPERS):
        tops = {entry.parts[0] for entry in entries if not _NOTE.fullmatch(entry.path)}
        inner = [replace(entry, parts=entry.parts[1:]) for entry in entries if len(entry.parts) > 1]
        if len(tops) != 1 or not _is_wrapper(tops.pop(), inner, problem_name):
            break
        entries = inner
    return entries


def _is_wrapper(name: str, inner: list[Entry], problem_name: str) -> bool:
    """Whether the only folder holds a class, rather than one student's own work."""
    if is_moodle_name(name):
        return False
    if has_lms_names(inner):
        return True
    stems = {PurePath(entry.parts[0]).stem.lower() for entry in inner}
    looks_like_own_work = problem_name.lower() in stems or "src" in stems
    return len(inner) > 1 and not looks_like_own_work
