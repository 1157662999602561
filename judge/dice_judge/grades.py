"""The records of a class: who is in it, and what they got."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Any, NamedTuple

from .model import Change, Report
from .records import record

CANVAS = "canvas"
MOODLE = "moodle"


@record
class Student:
    name: str
    id: str | None = None
    late: bool = False
    lms: str | None = None
    lms_name: str | None = None  # The LMS gave this name to the newest upload. Feedback goes back under one like it.
    is_team: bool = False  # The id is then a Moodle group's, and may also be that of some participant.

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name

    @property
    def key(self) -> str:
        """What tells this student from the others, from one run to the next."""
        return f"id {self.id}" if self.id else f"name {self.name}"

    @property
    def sort_key(self) -> tuple[str, str]:
        return self.name.casefold(), self.key


@record
class Grade:
    student: Student
    report: Report
    sources: dict[str, str] = field(default_factory=dict)  # Each file that was judged has its text, the main one first.
    rank: int | None = None  # Accepted solutions in the same language are ranked by speed.
    same_code: int | None = None  # Submissions that differ only in white space and comments share a number.
    percent: float | None = None  # This is the score after the policy.
    arithmetic: tuple[str, ...] = ()  # These sentences lead from the score to `percent`.
    handed_in: bool = True  # If not, only an override gives this student a row.
    changes: dict[str, Change] = field(default_factory=dict)  # These are keyed as in `Report.by_function`.
    listed_as: tuple[str, ...] = ()  # The roster has these names for the student, or for the members of a team.


class Ignored(NamedTuple):
    """A file or folder of the download that is part of nobody's work."""

    path: str
    why: str


@record
class Notice:
    """Something that the instructor should know, and whom or what it concerns."""

    sentence: str
    items: tuple[str, ...] = ()


def notices_of(items_by_sentence: Mapping[str, Sequence[str]]) -> list[Notice]:
    """A sentence that concerns nobody is left out."""
    return [Notice(sentence, tuple(items)) for sentence, items in items_by_sentence.items() if items]


@record
class ClassResult:
    problem: str
    grades: list[Grade]
    layout: str = ""
    ignored: list[Ignored] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    terms: dict[str, Any] = field(default_factory=dict)  # Scores can be compared only if these are the same.
