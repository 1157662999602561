"""A CSV file, as an LMS wrote it or as a spreadsheet saved it again."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from ...decoding import file_text
from ...file_kinds import FileKind, kind_of
from ...files import read_bounded
from ...model import JudgeError
from ...text import clip, folded

MAX_BYTES = 32 * 2**20
_SEPARATORS = ",;\t"
_FEWEST_COLUMNS = 3  # A row with fewer cells, above the header, is a title.
_MOST_TITLE_ROWS = 20


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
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


def readings_of(path: Path) -> Iterator[Table]:
    """The file as each separator splits it. Only its header can tell which one is right."""
    data = read_bounded(path, MAX_BYTES)
    if len(data) > MAX_BYTES:
        raise JudgeError(f"{path}: larger than the limit of {MAX_BYTES // 2**20} MiB")
    if kind_of(start=data) in (FileKind.ZIP, FileKind.OFFICE):
        raise JudgeError(f"{path}: it is a workbook or a zip; save the gradebook as CSV")
    text = file_text(data)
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
