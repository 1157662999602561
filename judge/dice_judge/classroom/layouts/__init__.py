"""Whose files are whose. Each file of a download ends in one student's work, or is ignored for a stated reason."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from ...grades import Ignored, Notice, Student
from ...problem.signature import Target
from ...uploads.archives import Entry
from .attempts import newest_of
from .choosing import Reading, read_as, read_by_names
from .claims import Ambiguous, Claim
from .doubts import doubts_about, refuse_unordered_attempts
from .plain import is_paperwork


@dataclass(frozen=True)
class Work:
    student: Student
    entries: list[Entry]  # They have the names that the student gave them.
    has_earlier_attempts: bool


@dataclass
class Sorting:
    layout: str
    works: list[Work] = field(default_factory=list)
    ignored: list[Ignored] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


def sort_by_student(
    entries: list[Entry], target: Target, layout: str | None = None, known_ids: Collection[str] = ()
) -> Sorting:
    """Without a layout it takes the one that the names show, and raises Ambiguous where they show two."""
    reading = read_as(layout, entries, target, known_ids) if layout else read_by_names(entries, target, known_ids)
    sorting = Sorting(reading.layout, ignored=_unclaimed(reading), notices=reading.notices)
    counted = []
    for claims in _by_student(reading.claims):
        newest = newest_of(claims)
        refuse_unordered_attempts(newest, target)
        student = _student_of(newest)
        replaced = [claim.entry for claim in set(claims) - set(newest) if claim.entry.is_file]
        sorting.ignored += [Ignored(entry.path, f"an earlier attempt of {student.label}") for entry in replaced]
        sorting.works.append(Work(student, [claim.handed_in for claim in newest], bool(replaced)))
        counted.append(newest)
    for doubt in doubts_about(counted, target):
        if layout is None:
            raise Ambiguous(f"{doubt.finding}. {doubt.advice}")
        sorting.notices.append(Notice(f"{doubt.finding}, but --layout says otherwise."))
    sorting.ignored.sort()
    return sorting


def _by_student(claims: list[Claim]) -> list[list[Claim]]:
    """In the order of their names."""
    groups: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        group = groups[claim.student.key]
        if group and group[0].student.name != claim.student.name:
            raise Ambiguous(
                f"{group[0].entry.path} and {claim.entry.path} give the id {claim.student.id} to two names. "
                "Rename or remove one of them, or pass another --layout"
            )
        group.append(claim)
    return sorted(groups.values(), key=lambda group: group[0].student.sort_key)


def _student_of(claims: list[Claim]) -> Student:
    """One late file makes the whole upload late."""
    newest = max(claims, key=lambda claim: claim.file_number)
    return replace(newest.student, late=any(claim.student.late for claim in claims))


def _unclaimed(reading: Reading) -> list[Ignored]:
    claimed = {claim.entry for claim in reading.claims}
    ignored = []
    for entry in reading.entries:
        if entry in claimed:
            continue
        if entry.is_clutter:
            ignored.append(Ignored(entry.path, "hidden, or made by a tool"))
        elif is_paperwork(entry):
            ignored.append(Ignored(entry.path, "a note or a table beside the students' files"))
        elif entry.is_file:
            ignored.append(Ignored(entry.path, "its name does not fit the layout"))
    return ignored
