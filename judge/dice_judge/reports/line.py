"""A line of text with its style, which all the reports are made of."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..text import printable


class Line(NamedTuple):
    text: str = ""
    style: str = ""  # This is in rich's terms.


def as_text(lines: Iterable[Line]) -> str:
    return "".join(f"{printable(line.text)}\n" for line in lines)


def aligned(table: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=False)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
