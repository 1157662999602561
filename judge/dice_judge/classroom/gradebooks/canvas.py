"""Canvas's gradebook. The rules are those of its gradebook_exporter.rb, gradebook_importer.rb and assignment model."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ...grades import CANVAS, Grade, Student
from ...reports.classes import text_cell
from ...text import clip, folded, listed
from ..layouts.lms import canvas_file_id
from .gradebook import FeedbackNames, Gradebook, Member, Row, Table, csv_text, has_decimal_comma, number_in

_NAME_TITLES = ("Student", "LastName", "FirstName")
_LOGIN_TITLES = ("SIS User ID", "SIS Login ID", "Integration ID")
_ASSIGNMENT = re.compile(r"(?P<title>.*?) ?\((?P<id>\d+)\)", re.DOTALL)
_TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade|Status)")
_CLOSED = {"EX": "excused", "N/A": "not assigned, or graded anonymously"}


def is_canvas_export(table: Table) -> bool:
    return None not in (table.column("Student", "LastName"), table.column("ID"), table.column("Section"))


class CanvasGradebook(Gradebook):
    lms = CANVAS

    def __init__(self, table: Table, assignment: str | None) -> None:
        self._column = _assignment_column(table, assignment)
        points_row = next((row for row in table.rows if _is_points_row(row)), None)
        if points_row is None:
            raise table.error("it has no row `Points Possible`, which says how to scale the grades; export it again")
        self._points_cell = points_row.cells[self._column]
        members = []
        for row in table.rows:
            if row is not points_row and any(_cells(table, row, *_NAME_TITLES, "ID")):
                members.append(self._member(table, row))
        super().__init__(table, table.header[self._column], table.points_in(points_row, self._column), members)
        given = {number_in(member.row.cells[self._column]) for member in members}
        self.may_be_pass_fail = given <= {None, 0, self.points}

    def author_of(self, student: Student) -> list[Member]:
        if student.lms is None:
            return self.known_as(student)
        return [self.by_id[student.id]] if student.id in self.by_id else []

    def grades_csv(self, grades: Mapping[Member, Grade]) -> str:
        """The importer needs the names, the id and the section, in that order. It goes by the id."""
        titles = [title for title in (*_NAME_TITLES, "ID", *self._login_titles(), "Section") if self._has(title)]
        points_row = ["    Points Possible", *[""] * (len(titles) - 1), self._number(f"{self.points:.2f}")]
        rows = [[*titles, self.title], points_row]
        for member in filter(grades.__contains__, self.members):
            cells = dict(zip(titles, map(text_cell, _cells(self.table, member.row, *titles)), strict=True))
            cells["ID"] = member.id
            rows.append([*cells.values(), self._number(str(self.points_for(grades[member].percent or 0)))])
        return csv_text(rows, ";" if self.table.separator == ";" else ",")

    def feedback_names(self, students: Mapping[Member, Student]) -> dict[Member, FeedbackNames]:
        names = {}
        for member, student in students.items():
            file_id = canvas_file_id(student)
            # Canvas takes the first two numbers between underscores for the ids, so the name must not hold one.
            name = re.sub(r"[\W_]", "", student.name)
            if name.isdigit() or name in ("", "anon"):
                name = f"student{name}"
            late = "_LATE" if student.late else ""
            paths = [f"{name}{late}_{member.id}_{file_id}_feedback.txt"] if file_id else []
            names[member] = FeedbackNames(paths, will_arrive=bool(paths))
        return names

    def _member(self, table: Table, row: Row) -> Member:
        (id_cell,) = _cells(table, row, "ID")
        id_ = re.fullmatch(r"([0-9]+)([.,]0+)?", id_cell)
        if id_ is None:
            raise table.error(f"the ID is {clip(id_cell, 40)!r}, not Canvas's whole number; export it again", row)
        name = ", ".join(_cells(table, row, *_NAME_TITLES))
        last, _, first = name.partition(", ")
        aliases = [id_[1], name, f"{first} {last}", *_cells(table, row, *_LOGIN_TITLES)]
        grade = row.cells[self._column]
        return Member(row, id_[1], name, aliases, grade, closed=_CLOSED.get(grade.upper()))

    def _login_titles(self) -> list[str]:
        """The importer takes the user's SIS id only together with the login."""
        return ["SIS User ID", "SIS Login ID"] if self._has("SIS Login ID") else []

    def _has(self, title: str) -> bool:
        return self.table.column(title) is not None

    def _number(self, text: str) -> str:
        return text.replace(".", ",") if has_decimal_comma(self._points_cell) else text


def _cells(table: Table, row: Row, *titles: str) -> list[str]:
    """Those of the titles that the table has."""
    columns = [table.column(title) for title in titles]
    return [row.cells[column] for column in columns if column is not None]


def _is_points_row(row: Row) -> bool:
    return "points possible" in map(folded, row.cells)


def _assignment_column(table: Table, wanted: str | None) -> int:
    """A title without its id would make a new assignment."""
    assignments = {}
    for column, title in enumerate(table.header):
        match = _ASSIGNMENT.fullmatch(title)
        if match and not _TOTAL.search(title):
            assignments[column] = {folded(title), folded(match["title"]), match["id"]}
    if not assignments:
        raise table.error("it has no assignment's column, such as `Dice (123)`; publish one and export it again")
    chosen = [column for column, names in assignments.items() if wanted is None or folded(wanted) in names]
    if len(chosen) == 1:
        return chosen[0]
    choices = listed([table.header[column] for column in chosen or assignments], most=50)
    if not chosen:
        raise table.error(f"--assignment {wanted} is none of its assignments: {choices}")
    raise table.error(f"pass --assignment with one of its assignments: {choices}")
