"""Finds the student whom the instructor means."""

from __future__ import annotations

from collections.abc import Sequence

from ..grades import Student
from ..model import JudgeError
from ..text import folded, listed, suggest


def students_called(wanted: str, students: Sequence[Student]) -> list[Student]:
    """By id, name or both. Case and accents count only where they tell two students apart."""
    found = [student for student in students if wanted in _names_of(student)]
    return found or [student for student in students if folded(wanted) in map(folded, _names_of(student))]


def student_called(wanted: str, students: Sequence[Student]) -> Student:
    found = students_called(wanted, students)
    if len(found) == 1:
        return found[0]
    if found:
        raise JudgeError(f"`{wanted}` may be any of {listed([student.label for student in found])}; give one of these")
    close = suggest(wanted, [student.name for student in students])
    advice = f"did you mean `{close}`?" if close else f"there are {listed([student.label for student in students])}"
    raise JudgeError(f"no upload has the name or id `{wanted}`; {advice}")


def _names_of(student: Student) -> list[str]:
    """A team goes by its name alone, since its id may also be a participant's."""
    names = [student.name, student.label]
    if student.id and not student.is_team:
        names.append(student.id)
    return names
