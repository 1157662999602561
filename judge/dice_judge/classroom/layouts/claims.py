"""What a layout says about a file: whose it is, and what its owner called it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ...grades import Student
from ...uploads.archives import Entry

Parts = tuple[str, ...]


def shared_folders(paths: Iterable[Sequence[str]]) -> int:
    """How many folders all the paths start with. Each path is given as its parts."""
    count = 0
    for names in zip(*(parts[:-1] for parts in paths), strict=False):
        if len(set(names)) > 1:
            break
        count += 1
    return count


class Ambiguous(Exception):
    """The names can be read in two ways. The message gives both, with the option for each."""


@dataclass(frozen=True)
class Claim:
    entry: Entry
    student: Student
    depth: int  # This many parts of the entry's path stand for the student.
    own_name: str = ""  # The last of those parts holds this name of the student's choosing, if any.
    attempt: tuple[int, ...] = ()  # A later attempt has a greater value. It is empty if the names do not tell.
    file_number: int = 0  # Canvas numbers its files in the order of their upload.

    @property
    def folder(self) -> Parts:
        """Where the student's name stands."""
        return self.entry.parts[: self.depth - 1]

    @property
    def handed_in(self) -> Entry:
        below = self.entry.parts[self.depth :]
        if self.own_name:
            return replace(self.entry, parts=(self.own_name, *below))
        return replace(self.entry, parts=below or self.entry.parts[-1:])
