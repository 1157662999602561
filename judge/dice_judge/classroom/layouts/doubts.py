"""Signs that a layout has merged several students into one, or split one into several."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...grades import CANVAS
from ...problem.signature import Target
from ...text import listed
from ...uploads.upload import may_hold_code
from .claims import Ambiguous, Claim
from .crowding import crowd_in, distinct_solutions
from .pattern import Pattern

# These systems give each attempt a name of its own. The patterns are only ever suggested.
_PATTERNS = {"Blackboard": "*_{student}_attempt_*", "Brightspace": "{id} - {student} - *"}


class Doubt(NamedTuple):
    finding: str
    advice: str


def doubts_about(students: list[list[Claim]], target: Target) -> Iterator[Doubt]:
    """Each student is given as the claims on their files."""
    without_lms = [claims for claims in students if claims[0].student.lms is None]
    lms = next(filter(None, (claims[0].student.lms for claims in students)), None)
    yield from _split(without_lms)
    for claims in without_lms:
        yield from _merged(claims, target, is_alone=len(students) == 1, lms=lms)
    yield from _merged_by_canvas([claims for claims in students if claims[0].student.lms == CANVAS], target)


def refuse_unordered_attempts(claims: list[Claim], target: Target) -> None:
    """No layout can settle which of two downloads is a student's newer one, if the names do not."""
    in_folder = {claim.folder: claim.entry.path for claim in claims if may_hold_code(claim.entry)}
    if len(in_folder) > 1 and len(distinct_solutions([claim.handed_in for claim in claims], target)) > 1:
        raise Ambiguous(
            f"{claims[0].student.label} has different solutions in {listed(list(in_folder.values()))}, and the names "
            "do not tell which is newer. Grade the older download alone, and then the newer with --only"
        )


def _split(students: list[list[Claim]]) -> Iterator[Doubt]:
    firsts = {claims[0].entry: claims[0] for claims in students}
    for system, text in _PATTERNS.items():
        pattern = Pattern(text)
        rows_of = defaultdict(list)
        for entry, first in firsts.items():
            for claim in pattern.claims([entry], wrappers=first.depth - 1):
                if claim.attempt:
                    rows_of[claim.student].append(first)
        for rows in rows_of.values():
            if len(rows) > 1:
                yield Doubt(
                    f"{listed([row.student.name for row in rows])} look like one student's files from {system}",
                    f"If so, pass --layout '{'*/' * (rows[0].depth - 1)}{text}', with the title spelt out if it "
                    "has underscores; if not, --layout plain",
                )
                return


def _merged(claims: list[Claim], target: Target, is_alone: bool, lms: str | None) -> Iterator[Doubt]:
    crowd = crowd_in([claim.handed_in for claim in claims], target, versions_count=is_alone)
    if crowd is None:
        return
    first = claims[0]
    is_folder = any(len(claim.entry.parts) > claim.depth for claim in claims)
    folders = first.depth + crowd.depth - (1 if is_folder else 2)
    finding = f"{first.student.label} looks like several students: {listed(crowd.names)}"
    if lms:
        yield Doubt(
            finding, f"Move them beside the files from {lms} to grade them, or pass --layout {lms} to ignore them"
        )
    else:
        pattern = "*/" * folders + "{student}"
        advice = f"If all students lie that deep, pass --layout '{pattern}'; if only these do, move them up"
        yield Doubt(finding, f"{advice}; if it is one student, pass --layout plain")


def _merged_by_canvas(students: list[list[Claim]], target: Target) -> Iterator[Doubt]:
    """One Canvas user may hand in two solutions. If most do, the names are probably not Canvas's."""
    crowded = [claims for claims in students if crowd_in([claim.handed_in for claim in claims], target)]
    if 2 * len(crowded) > len(students):
        yield Doubt(
            f"{listed([claim.entry.path for claim in crowded[0]])} look like several students' solutions",
            f"If they are, pass --layout plain; if all are from the Canvas user {crowded[0][0].student.id}, "
            "--layout canvas",
        )
