"""The LMS's own export (`--roster`): which upload belongs to whom in it, and the files that go back into the LMS."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import field, replace
from decimal import Decimal
from pathlib import Path

from ...grades import CANVAS, Grade, Notice, Student, notices_of
from ...model import JudgeError
from ...records import record
from ...reports.classes import feedback_text
from ...text import clip, listed
from .canvas import CanvasGradebook, is_canvas_export
from .gradebook import Gradebook, Member, number_in, possible_tables
from .moodle import MoodleWorksheet, is_moodle_worksheet

GRADES_FILE = "upload/grades.csv"
FEEDBACK_FILE = "upload/feedback.zip"
_NO_GRADE = ("", "-")
_SET_BY_HAND = (
    f"Not in {GRADES_FILE}, since the roster has a grade that did not come from this folder; "
    "an override in the policy or --replace-grades replaces it"
)
_PASS_FAIL = (
    "If Canvas shows this assignment as complete or incomplete, it takes any grade above 0 for complete. "
    "Set `pass_mark` in a --policy before you upload."
)


def read_gradebook(path: Path, assignment: str | None, last_title: str | None = None) -> Gradebook:
    """A Moodle worksheet is for one assignment, so it needs no `assignment`. Without one, the last run's counts."""
    for table in possible_tables(path):
        if is_canvas_export(table):
            table.refuse_shifted_rows()
            return CanvasGradebook(table, assignment or (last_title if last_title in table.header else None))
        if is_moodle_worksheet(table):
            table.refuse_shifted_rows()
            return MoodleWorksheet(table)
    raise JudgeError(
        f"{path}: neither Canvas's gradebook export, which has the columns Student, ID and Section, "
        "nor Moodle's grading worksheet, whose rows start like `Participant 12`"
    )


@record
class Replaceable:
    """Which of the roster's grades an upload may replace. Any other was set by hand."""

    uploaded: Mapping[str, Sequence[str]] = field(default_factory=dict)  # Each id has the points of earlier uploads.
    overridden: Collection[str] = ()  # The policy has an override for the students with these keys.
    is_any: bool = False
    newer_cells: Mapping[str, str] = field(default_factory=dict)  # A later export has these grades, each under its id.


class Roster:
    """Pairs the students with a gradebook's members. Making it raises JudgeError if they do not fit."""

    def __init__(self, book: Gradebook, students: Sequence[Student], replaceable: Replaceable | None = None) -> None:
        self._book = book
        self._replaceable = replaceable or Replaceable()
        self._members: dict[str, list[Member]] = {}
        self._students: dict[Member, Student] = {}
        self._unmatched = []
        for student in students:
            if student.lms not in (None, book.lms):
                raise book.table.error(
                    f"it is from {book.lms}, but the upload of {student.label} is from {student.lms}"
                )
            team = book.team_of(student)
            members = team or book.author_of(student)
            self._members[student.key] = members
            if not members:
                other = book.by_id.get(student.id or "")
                self._unmatched.append(f"{student.label}: that id is {other.name}'s" if other else student.label)
            for member in members:
                self._assign(member, replace(student, is_team=bool(team), late=student.late or member.late))
        if not self._students:
            raise book.table.error(f"it lists nobody who is in the download, such as {listed(self._unmatched)}")

    def described(self, student: Student) -> Student:
        """With what the gradebook adds: whether the upload is a team's, and whether it was late."""
        members = self._members[student.key]
        return self._students[members[0]] if members else student

    def names_of(self, student: Student) -> tuple[str, ...]:
        """Those that the gradebook has for the student, or for the members of a team."""
        return tuple(member.name for member in self._members[student.key] if member.name != student.name)

    @property
    def absent(self) -> list[Student]:
        """The members who handed in nothing. A Moodle team may have the id of one, who then goes by name."""
        students = []
        for member in self._book.members:
            if member not in self._students:
                student = Student(member.name, member.id, lms=self._book.lms)
                students.append(Student(member.name) if student.key in self._members else student)
        return students

    def with_points(self, grade: Grade) -> Grade:
        members = self._members[grade.student.key]
        if grade.percent is None or not any(self._takes(member, grade) for member in members):
            return grade
        points = self._points_of(grade)
        sentence = f"{grade.percent:g}% of {float(self._book.points):g} points is {float(points):g}."
        return replace(grade, arithmetic=(*grade.arithmetic, sentence))

    def files(self, grades: Sequence[Grade]) -> dict[str, str | bytes]:
        graded = self._graded(grades)
        names = self._book.feedback_names(self._students)
        feedback = {name: feedback_text(grade) for member, grade in graded.items() for name in names[member].paths}
        return {GRADES_FILE: self._book.grades_csv(self._uploaded(grades)), FEEDBACK_FILE: _zipped(feedback)}

    def uploaded_points(self, grades: Sequence[Grade]) -> dict[str, list[str]]:
        """For each id, the points of this upload and of all earlier ones. The LMS may hold any of them."""
        points = {id_: list(earlier) for id_, earlier in self._replaceable.uploaded.items()}
        for member, grade in self._uploaded(grades).items():
            now = str(self._points_of(grade))
            points[member.id] = sorted({now, *points.get(member.id, ())})
        return points

    def notices(self, grades: Sequence[Grade]) -> list[Notice]:
        graded = self._graded(grades)
        names = self._book.feedback_names(self._students)
        found = {
            "Handed in nothing, so their cells stay as they were": [
                member.label for member in self._book.members if member not in self._students
            ],
            f"Uploads that match nobody on the roster, or several, and so are not in {GRADES_FILE}": self._unmatched,
            "Matched by id, although the names differ": [
                f"{student.label}: {member.name}"
                for member, student in self._students.items()
                if self._book.lms == CANVAS and not member.resembles(student.name)
            ],
            "Handed in, but have no grade, so their cells stay as they were": [
                member.label for member in self._students if member not in graded
            ],
            "Graded, but their cells stay as they were": [
                f"{member.label}: {member.closed}" for member in graded if member.closed
            ],
            _SET_BY_HAND: [
                f"{member.label}: {clip(self._cell_of(member), 40)} there, {self._points_of(grade)} here"
                for member, grade in graded.items()
                if not member.closed and not self._takes(member, grade)
            ],
            "Graded as they stand, although Moodle holds only a draft of theirs": [
                member.label for member in graded if member.is_draft
            ],
            f"{FEEDBACK_FILE} may not reach these, so pass on their files from feedback/": [
                member.label for member in graded if not names[member].will_arrive
            ],
        }
        notices = notices_of(found)
        if self._book.may_be_pass_fail and any(0 < (grade.percent or 0) < 100 for grade in graded.values()):
            notices.append(Notice(_PASS_FAIL))
        return notices

    def _assign(self, member: Member, student: Student) -> None:
        if member in self._students:
            uploads = f"{self._students[member].label} and {student.label}"
            raise self._book.table.error(f"{member.label} has two uploads, {uploads}; remove one", member.row)
        self._students[member] = student

    def _takes(self, member: Member, grade: Grade) -> bool:
        """Whether the upload may write this grade into the member's cell."""
        replaceable = self._replaceable
        if member.closed:
            return False
        cell = self._cell_of(member)
        if cell in _NO_GRADE or replaceable.is_any or grade.student.key in replaceable.overridden:
            return True
        ours = [self._points_of(grade), *map(number_in, replaceable.uploaded.get(member.id, ()))]
        return number_in(cell) is not None and number_in(cell) in ours

    def _points_of(self, grade: Grade) -> Decimal:
        return self._book.points_for(grade.percent or 0)

    def _cell_of(self, member: Member) -> str:
        return self._replaceable.newer_cells.get(member.id, member.grade)

    def _uploaded(self, grades: Sequence[Grade]) -> dict[Member, Grade]:
        return {member: grade for member, grade in self._graded(grades).items() if self._takes(member, grade)}

    def _graded(self, grades: Sequence[Grade]) -> dict[Member, Grade]:
        graded = [grade for grade in grades if grade.percent is not None]
        return {member: grade for grade in graded for member in self._members[grade.student.key]}


def _zipped(files: dict[str, str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            # A bare ZipInfo has no date, so the same feedback gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
