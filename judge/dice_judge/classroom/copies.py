"""Lets identical files be judged once, although each student has named theirs otherwise."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from pathlib import PurePath
from typing import Any

from ..grades import Student
from ..model import Note, Report, Submission


def with_copies_named_alike(uploads: Mapping[Student, Submission]) -> dict[Student, Submission]:
    """A file with several names gets one that no report can hold by chance, and that is no student's."""
    nameless = {student: _nameless(upload) for student, upload in uploads.items()}
    names = defaultdict(set)
    for student, upload in uploads.items():
        names[nameless[student]].add(upload.name)
    return {student: one if len(names[one]) > 1 else uploads[student] for student, one in nameless.items()}


def _nameless(upload: Submission) -> Submission:
    main = upload.main
    if upload.others or main.read_as:  # Files that import each other need their names.
        return upload
    return replace(upload, main=replace(main, name=f"f{main.sha256[:12]}{PurePath(main.name).suffix}"))


def renamed(report: Report, old: str, new: str) -> Report:
    def within(value: Any) -> Any:
        if isinstance(value, str) and old in value:
            text = value.replace(old, new)
            return Note(text, value.kind) if isinstance(value, Note) else text
        if type(value) is list:
            return list(map(within, value))
        if type(value) is dict:
            return {key: within(item) for key, item in value.items()}
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{one.name: within(getattr(value, one.name)) for one in fields(value)})
        return value

    return report if old == new else within(report)
