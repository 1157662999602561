"""The names that Canvas and Moodle give to what students hand in."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple

from ..model import Student

_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<rest>.*))?", re.DOTALL)
_CANVAS_ANONYMOUS = r"(?P<late_anonymous>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]+)"
_CANVAS_NAMED = r"(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<id>\d+)"
_CANVAS_FILE = r"(?P<file>\d+)_(?P<rest>.+)"
_CANVAS_TYPED = r"(?P<typed>text|link)\.html"
_CANVAS = re.compile(f"(?:{_CANVAS_ANONYMOUS}|{_CANVAS_NAMED})_(?:{_CANVAS_FILE}|{_CANVAS_TYPED})", re.DOTALL)


class Owner(NamedTuple):
    student: Student
    own_name: str  # The student gave the file this name. It is empty for a folder that stands for the student.


def owner_of(name: str) -> Owner | None:
    if match := _match_canvas(name):
        is_late = bool(match["late"] or match["late_anonymous"])
        student = Student(match["name"] or "anon", match["id"] or match["anonymous"], is_late, "canvas")
        return Owner(student, match["rest"] or f"{match['typed']}.html")
    if match := _MOODLE.fullmatch(name):
        return Owner(Student(match["name"], match["id"], lms="moodle"), match["rest"] or "")
    return None


def is_moodle_name(name: str) -> bool:
    return bool(_MOODLE.fullmatch(name))


def canvas_lookalikes(names: Iterable[str]) -> set[str]:
    """Names such as hw_2026_12_a.py, which cannot be Canvas's: there a user id has one name, and a file id one file."""
    matches = []
    for name in names:
        match = _match_canvas(name)
        if match and match["id"] and match["file"]:
            matches.append(match)
    users = defaultdict(set)
    files = defaultdict(set)
    for match in matches:
        users[match["id"]].add(match["name"])
        # Only the stem counts, since a zip may lie beside the folder that was unpacked from it.
        files[match["id"], match["file"]].add(PurePath(match["rest"]).stem)
    return {match[0] for match in matches if len(users[match["id"]]) > 1 or len(files[match["id"], match["file"]]) > 1}


def _match_canvas(name: str) -> re.Match[str] | None:
    """The student chose the end of the name, which may look like either system's. What comes first decides."""
    match = _CANVAS.fullmatch(name)
    if match and "_assignsubmission_" in (match["name"] or ""):
        return None
    return match
