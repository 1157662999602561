"""Whose files are whose, by the names that Canvas and Moodle give them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath

from ..model import Student
from .archives import Entry

_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<rest>.*))?", re.DOTALL)
_CANVAS = re.compile(
    r"(?:(?P<late_anonymous>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]+)|(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<id>\d+))"
    r"_(?:(?P<file>\d+)_(?P<rest>.+)|(?P<typed>text|link)\.html)",
    re.DOTALL,
)
_NOTES = re.compile(r"(readme|licen[cs]e)(\.\w+)?|index\.html?", re.IGNORECASE)


def _canvas(name: str) -> re.Match[str] | None:
    """The student chose the end of the name, which may look like either system's. What comes first decides."""
    match = _CANVAS.fullmatch(name)
    return match if match and "_assignsubmission_" not in (match["name"] or "") else None


def _from_lms(name: str) -> tuple[Student, str] | None:
    """The student, and the name that they gave their file."""
    if match := _canvas(name):
        late = bool(match["late"] or match["late_anonymous"])
        student = Student(match["name"] or "anon", match["id"] or match["anonymous"], late, "canvas")
        return student, match["rest"] or f"{match['typed']}.html"
    if match := _MOODLE.fullmatch(name):
        return Student(match["name"], match["id"], lms="moodle"), match["rest"] or ""
    return None


def names_students(entries: list[Entry]) -> bool:
    return any(_from_lms(entry.parts[0]) for entry in entries)


def _unwrapped(entries: list[Entry], cls: str) -> list[Entry]:
    """Zipping a folder puts all under one name. That is no student, unless it looks like one's own work."""
    for _ in range(10):
        inner = [replace(entry, parts=entry.parts[1:]) for entry in entries if entry.parts[1:]]
        tops = {entry.parts[0] for entry in entries if not _NOTES.fullmatch(entry.path)}
        own = any(PurePath(entry.parts[0]).stem.lower() in (cls.lower(), "src") for entry in inner)
        if len(tops) != 1 or not inner or (own and not names_students(inner)) or _MOODLE.fullmatch(min(tops)):
            break
        if len({entry.parts[0] for entry in inner}) == 1 and len(inner) == 1 and not names_students(inner):
            break  # one folder with one file
        entries = inner
    return entries


def _lookalikes(names: Iterable[str]) -> set[str]:
    """Names such as hw_2026_12_a.py. In Canvas a user id has one name, and a file id one file."""
    matches = [match for name in names if (match := _canvas(name)) and match["id"] and match["file"]]
    owners, files = defaultdict(set), defaultdict(set)
    for match in matches:
        owners[match["id"]].add(match["name"])
        files[match.group("id", "file")].add(PurePath(match["rest"]).stem)  # a zip may lie beside its folder
    return {m[0] for m in matches if len(owners[m["id"]]) > 1 or len(files[m.group("id", "file")]) > 1}


def sort_by_student(entries: list[Entry], cls: str) -> dict[Student, list[Entry]]:
    """Each student's entries, under the names that the student gave them."""
    entries = [entry for entry in _unwrapped(entries, cls) if not (entry.read and _NOTES.fullmatch(entry.path))]
    is_file = {entry.parts[0]: len(entry.parts) == 1 and entry.read is not None for entry in entries}
    stems = {top: PurePath(top).stem if file else top for top, file in is_file.items()}
    shared, lookalikes = Counter(stems.values()), _lookalikes(stems)
    students: dict[Student, list[Entry]] = defaultdict(list)
    for entry in entries:
        top, *below = entry.parts
        plain = Student(stems[top] if shared[stems[top]] == 1 else top), ""
        student, name = (None if top in lookalikes else _from_lms(top)) or plain
        students[student].append(replace(entry, parts=tuple(filter(None, (name, *below))) or (top,)))
    for student in [student for student in students if student.late]:  # one late file makes the upload late
        students[student] += students.pop(replace(student, late=False), [])
    return dict(sorted(students.items(), key=lambda pair: (pair[0].name.casefold(), pair[0].id or "")))
