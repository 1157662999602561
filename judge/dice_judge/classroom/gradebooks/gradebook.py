"""What Canvas's gradebook and Moodle's worksheet have in common: a CSV file, and the people in its rows."""

from __future__ import annotations

import csv
import io
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_DOWN, Decimal
from pathlib import Path
from typing import NamedTuple

from ...decoding import SAVE_AS_UTF_8, file_text
from ...file_kinds import FileKind, kind_of
from ...files import read_bounded
from ...grades import Grade, Student
from ...model import JudgeError
from ...text import clip, folded

MAX_BYTES = 32 * 2**20
_SEPARATORS = ",;\t"
_FEWEST_COLUMNS = 3  # A row with fewer cells, above the header, is a title.
_MOST_TITLE_ROWS = 20
_START_CHARACTERS = 50  # In UTF-16 and UTF-32, this much of the header holds zeros.


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """A CSV file, as an LMS wrote it or as a spreadsheet saved it again."""

    path: Path
    separator: str
    header: list[str]
    rows: list[Row]  # None is empty, and none is shorter than the header.

    def error(self, cause: str, row: Row | None = None) -> JudgeError:
        return JudgeError(f"{self.path}:{row.line}: {cause}" if row else f"{self.path}: {cause}")

    def column(self, *titles: str) -> int | None:
        """The first with one of these titles."""
        wanted = {folded(title) for title in titles}
        return next((index for index, title in enumerate(self.header) if folded(title) in wanted), None)

    def refuse_shifted_rows(self) -> None:
        for row in self.rows:
            if any(row.cells[len(self.header) :]):
                raise self.error(f"the row has more cells than the header's {len(self.header)}; export it again", row)

    def points_in(self, row: Row, column: int) -> Decimal:
        cell = row.cells[column]
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
            raise self.error(f"{cell} points may be thousands or decimals; write the number without a mark", row)
        points = number_in(cell)
        if points is None or points <= 0:
            raise self.error(f"the assignment must be worth a number of points above 0, not {clip(cell, 40)!r}", row)
        return points


@dataclass(frozen=True, eq=False)
class Member:
    """A person on the roster."""

    row: Row
    id: str
    name: str
    aliases: Sequence[str]  # Files that no LMS named may go by any of these, such as a login.
    grade: str  # This is their cell for the assignment, as it stands.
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


def possible_tables(path: Path) -> Iterator[Table]:
    """The file as each separator splits it. Only its header can tell which one is right."""
    data = read_bounded(path, MAX_BYTES)
    if len(data) > MAX_BYTES:
        raise JudgeError(f"{path}: larger than the limit of {MAX_BYTES // 2**20} MiB")
    if kind_of(start=data) in (FileKind.ZIP, FileKind.OFFICE):
        raise JudgeError(f"{path}: it is a workbook or a zip; save the gradebook as CSV")
    text = file_text(data)
    if "\0" in text[:_START_CHARACTERS]:  # Further down, a zero is only part of what somebody typed.
        raise JudgeError(f"{path}: not a CSV file: it holds a character that is not text. {SAVE_AS_UTF_8}")
    csv.field_size_limit(MAX_BYTES)  # Moodle's worksheet holds whatever text the students typed.
    for separator in _SEPARATORS:
        rows = _rows(path, text, separator)
        for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
            if sum(map(bool, row.cells)) >= _FEWEST_COLUMNS:
                below = [Row(line, cells + [""] * (len(row.cells) - len(cells))) for line, cells in rows[index + 1 :]]
                yield Table(path, separator, row.cells, [other for other in below if other.cells != row.cells])


def number_in(cell: str) -> Decimal | None:
    """The last point or comma is the decimal mark, as Canvas's importer has it."""
    match = re.fullmatch(r"(-?[0-9.,]{0,20}?[0-9])(?:[.,]([0-9]{1,20}))?", cell)
    return Decimal(f"{re.sub('[.,]', '', match[1])}.{match[2] or 0}") if match else None


def has_decimal_comma(cell: str) -> bool:
    return bool(re.search(r",\d+$", cell))


def csv_text(rows: Iterable[Sequence[str]], separator: str) -> str:
    """It has no byte order mark, since Canvas would take that for part of the first title."""
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


def _rows(path: Path, text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise JudgeError(f"{path}:{reader.line_num}: not a CSV file: {error}") from error
    return [row for row in rows if any(row.cells)]
