"""What Canvas's gradebook and Moodle's worksheet have in common."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_DOWN, Decimal
from typing import NamedTuple

from ...grades import Grade, Student
from ...text import folded
from .table import Row, Table


@dataclass(frozen=True, eq=False)
class Member:
    """A person on the roster."""

    row: Row
    id: str
    name: str
    aliases: Sequence[str]  # Files that no LMS named may go by any of these, such as a login.
    closed: str | None = None  # This says why their cell takes no grade.
    late: bool = False
    is_draft: bool = False

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})"

    def resembles(self, name: str) -> bool:
        """Whether the name holds a word of the member's, or is one of the aliases."""
        aliases = [folded(alias.partition("@")[0]) for alias in self.aliases if alias != self.id]
        return folded(name) in aliases or any(word in folded(name) for word in re.findall(r"\w\w+", folded(self.name)))


class FeedbackNames(NamedTuple):
    paths: list[str]  # The LMS gives none of these to the wrong person.
    will_arrive: bool


class Gradebook(ABC):
    lms: str
    tells_drafts = False
    may_be_pass_fail = False  # The LMS would then give all the points for any grade above 0.

    def __init__(self, table: Table, title: str, points: Decimal, members: list[Member]) -> None:
        self.table = table
        self.title = title
        self.points = points
        self.members = members
        self.by_id: dict[str, Member] = {}
        self._by_alias: dict[str, set[Member]] = defaultdict(set)
        for member in members:
            first = self.by_id.setdefault(member.id, member)
            if first is not member:
                raise table.error(f"the id {member.id} is repeated (first on line {first.row.line})", member.row)
            for alias in filter(None, member.aliases):
                self._by_alias[folded(alias)].add(member)
                self._by_alias[folded(alias.partition("@")[0] or alias)].add(member)

    def points_for(self, percent: float) -> Decimal:
        """Rounded down, so that only 100 percent earns all the points."""
        return (self.points * Decimal(str(percent)) / 100).quantize(Decimal("0.01"), ROUND_DOWN)

    def known_as(self, student: Student) -> list[Member]:
        """The one member who goes by the student's id or name. If those are two people, it is neither."""
        by_id, by_name = (self._by_alias.get(folded(alias or ""), set()) for alias in (student.id, student.name))
        found = by_id & by_name if by_id and by_name else by_id | by_name
        return list(found) if len(found) == 1 else []

    def members_behind(self, student: Student) -> list[Member]:
        return self.team_of(student) or self.author_of(student)

    def team_of(self, student: Student) -> list[Member]:
        """Its members, if the upload is a team's."""
        return []

    @abstractmethod
    def author_of(self, student: Student) -> list[Member]:
        """The one member whose upload it is, or none."""

    @abstractmethod
    def grades_csv(self, grades: Mapping[Member, Grade]) -> str:
        """What the LMS imports. It takes every cell as a change, so only these members have a row."""

    @abstractmethod
    def feedback_names(self, students: Mapping[Member, Student]) -> dict[Member, FeedbackNames]:
        """Where in a zip each member's feedback must lie."""
