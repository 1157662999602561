"""Moodle's grading worksheet. The rules are those of its gradingtable.php, importgradeslib.php and importziplib.php."""

from __future__ import annotations

import html
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from ...grades import MOODLE, Grade, Student
from ...reports.classes import SIGNATURE, short_comment, text_cell
from ...text import clip, folded
from .gradebook import FeedbackNames, Gradebook, Member, Row, Table, csv_text, has_decimal_comma, number_in

_IDENTIFIER = re.compile(r"(?P<word>\D+)(?P<id>[0-9]+)")  # In English the word is `Participant `.
# The importer takes these only in its own spelling.
_TITLES = {folded(title): title for title in ("Identifier", "Grade", "Last modified (grade)", "Feedback comments")}
# The importer skips a row whose date is unreadable or older than its own record, which even uploading the feedback
# renews. PHP's strtotime reads this word, in every language, as the moment of the import.
_MODIFIED = "now"
_FEWEST_LETTERS = 4  # Fewer say nothing about whether two names agree.
_NOT_IN_FILE_NAMES = r"[\x00-\x1f&<>\"'`|:\\/]"


@dataclass(frozen=True)
class _Columns:
    identifier: int
    name: int | None
    teams: list[int]  # The team's name is in one of these, if there are teams.
    grade: int
    maximum: int
    modified: int
    comments: int | None


def is_moodle_worksheet(table: Table) -> bool:
    if table.column("Identifier") is not None:
        return True
    return bool(table.rows) and all(_IDENTIFIER.fullmatch(row.cells[0]) for row in table.rows)


class MoodleWorksheet(Gradebook):
    lms = MOODLE

    def __init__(self, table: Table) -> None:
        if not table.rows:
            raise table.error("it lists nobody")
        self._columns = _columns_by_title(table) or _columns_by_place(table)
        members = [self._member(table, row) for row in table.rows]
        points = table.points_in(table.rows[0], self._columns.maximum)
        for row in table.rows:
            if table.points_in(row, self._columns.maximum) != points:
                raise table.error("the maximum grade differs from that of the first row", row)
        super().__init__(table, table.header[self._columns.grade], points, members)
        self.tells_drafts = None not in (table.column("Identifier"), table.column("Status"))
        self._teams: dict[str, list[Member]] = defaultdict(list)
        for member in members:
            for team in {_as_file_name(member.row.cells[column]) for column in self._columns.teams}:
                self._teams[folded(team)].append(member)

    def team_of(self, student: Student) -> list[Member]:
        if student.lms is None and self.table.column("Group") is None:
            return []
        return self._teams.get(folded(_as_file_name(student.name)), [])

    def author_of(self, student: Student) -> list[Member]:
        """The id may be a group's, so the name must agree too."""
        member = self.by_id.get(student.id or "")
        if member and self._is_named(member, student.name):
            return [member]
        return self.known_as(student) if student.lms is None else []

    def grades_csv(self, grades: Mapping[Member, Grade]) -> str:
        """The importer expects commas. It replaces every comment, so the instructor's own keep that column out."""
        at = self._columns
        columns = [
            column for column in (at.identifier, at.name, at.grade, at.maximum, at.modified) if column is not None
        ]
        if at.comments is not None and all(_is_replaceable(member.row.cells[at.comments]) for member in grades):
            columns.append(at.comments)
        rows = [[_TITLES.get(folded(title), title) for title in self.table.header]]
        rows += [self._filled_in(member.row, grades[member]) for member in self.members if member in grades]
        return csv_text(([cells[column] for column in columns] for cells in rows), ",")

    def feedback_names(self, students: Mapping[Member, Student]) -> dict[Member, FeedbackNames]:
        """For teams, newer versions read the id as a group's and older ones as a participant's, so both are given.

        Each version passes over the other's folders. An id that both would accept is left out.
        """
        group_ids = {student.id for student in students.values() if student.is_team}
        names = {}
        for member, student in students.items():
            paths = []
            if member.id not in group_ids:
                paths.append(_feedback_path(member.name, member.id, student))
            if student.is_team and student.id and student.id not in self.by_id:
                paths.append(_feedback_path(student.name, student.id, student))
            names[member] = FeedbackNames(paths, will_arrive=len(paths) == (2 if student.is_team else 1))
        return names

    def _member(self, table: Table, row: Row) -> Member:
        at = self._columns
        cell = row.cells[at.identifier]
        identifier = _IDENTIFIER.fullmatch(cell)
        if identifier is None:
            raise table.error(f"expected an identifier such as `Participant 12`, not {clip(cell, 40)!r}", row)
        name = identifier["word"].strip() if at.name is None else row.cells[at.name]
        status = table.column("Status")
        can_change = table.column("Grade can be changed")
        is_locked = can_change is not None and folded(row.cells[can_change]) == "no"
        return Member(
            row,
            identifier["id"],
            name,
            aliases=row.cells[: at.grade],
            grade=row.cells[at.grade],
            closed="locked" if is_locked else None,
            late=status is not None and bool(re.search(r"\d \w+ late", row.cells[status])),
            is_draft=status is not None and folded(row.cells[status]).startswith("draft"),
        )

    def _is_named(self, member: Member, name: str) -> bool:
        letters = _letters(name)
        if letters == _letters(member.row.cells[self._columns.identifier].removesuffix(member.id)):
            return True  # Under blind marking, all uploads are named with the identifier's word.
        if "?" not in member.name and _letters(member.name) and letters.endswith(_letters(member.name)):
            return True
        if "?" not in member.name and (member.name + name).isascii():
            return False
        # A spreadsheet may have spoilt all but the English letters. It has then spoilt the teams' names too.
        pieces = re.findall("[a-z]+", member.name.lower())
        is_enough = len("".join(pieces)) >= _FEWEST_LETTERS or not self._columns.teams
        return is_enough and all(piece in letters for piece in pieces)

    def _filled_in(self, row: Row, grade: Grade) -> list[str]:
        at = self._columns
        cells = list(row.cells)
        if at.name is not None:
            cells[at.name] = text_cell(cells[at.name])
        cells[at.grade] = str(self.points_for(grade.percent or 0))
        cells[at.modified] = _MODIFIED
        if at.comments is not None:
            cells[at.comments] = text_cell(html.escape(short_comment(grade), quote=False))
        # Moodle reads a point in every language, but a comma only in those that it writes one in.
        writes_commas = self.table.separator == "," and has_decimal_comma(row.cells[at.maximum])
        for column in (at.grade, at.maximum):
            cells[column] = re.sub(r"[.,](?=\d+$)", "," if writes_commas else ".", cells[column])
        return cells


def _columns_by_title(table: Table) -> _Columns | None:
    """For a worksheet in English."""
    identifier = table.column("Identifier")
    if identifier is None:
        return None
    needed = []
    for title in ("Grade", "Maximum grade", "Last modified (grade)"):
        column = table.column(title)
        if column is None:
            raise table.error(f"it lacks the column `{title}` of a Moodle worksheet that is graded in points")
        needed.append(column)
    grade, maximum, modified = needed
    team = table.column("Group")
    teams = [] if team is None else [team]
    return _Columns(
        identifier, table.column("Full name"), teams, grade, maximum, modified, table.column("Feedback comments")
    )


def _columns_by_place(table: Table) -> _Columns:
    """The titles are translated, but their order is fixed: who, the grade, its maximum, the dates, the comments."""
    width = len(table.header)
    maximums = [column for column in range(2, width) if _is_maximum(table, column)]
    dates = [column for column in range(width) if re.search(r"[(（].+[)）]$", table.header[column])]
    if not maximums or not dates or dates[-1] < maximums[-1]:
        raise table.error("cannot tell its grade, maximum and date columns; download the worksheet again, in English")
    grade = maximums[-1] - 1
    comments = dates[-1] + 1 if dates[-1] + 1 < width else None
    name = 1 if grade > 2 else None  # Under blind marking, only the status comes before the grade.
    return _Columns(0, name, list(range(2, grade)), grade, grade + 1, dates[-1], comments)


def _is_maximum(table: Table, column: int) -> bool:
    """It holds one number throughout, and follows the grades, of which most are numbers or empty."""
    numbers = {number_in(row.cells[column]) for row in table.rows}
    before = [row.cells[column - 1] for row in table.rows]
    grades = [cell for cell in before if not cell or number_in(cell) is not None]
    return len(numbers) == 1 and None not in numbers and 2 * len(grades) > len(before)


def _is_replaceable(comment: str) -> bool:
    return not comment or comment.startswith(SIGNATURE)


def _feedback_path(name: str, id_: str, student: Student) -> str:
    """Versions before 4.1 need a last underscore, which their downloads have too."""
    ending = "_" if re.search("_assignsubmission_[a-z]+_", student.lms_name or "") else ""
    return f"{_as_file_name(name)}_{id_}_assignsubmission_file{ending}/feedback.txt"


def _as_file_name(name: str) -> str:
    """As Moodle puts it into a download."""
    return re.sub(_NOT_IN_FILE_NAMES, "", name).replace("_", " ").strip(". ")


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", folded(name))
