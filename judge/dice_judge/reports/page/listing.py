"""The part of a student's source that the page shows."""

from __future__ import annotations

from typing import NamedTuple

from ...text import clip

MOST_LINES = 400
_LONGEST_LINE = 300


class Listing(NamedTuple):
    first: int  # This is the number of the first line that is shown.
    lines: list[str]
    total: int


def listing_of(source: str, faulty_line: int | None) -> Listing:
    """A long file is cut to the lines around the faulty one."""
    lines = source.rstrip().split("\n")
    start = min((faulty_line or 0) - MOST_LINES // 2, len(lines) - MOST_LINES)
    start = max(start, 0)
    shown = [clip(line.expandtabs(4), _LONGEST_LINE) for line in lines[start : start + MOST_LINES]]
    return Listing(start + 1, shown, len(lines))
