"""What every layout gives: a file of the download with its student."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...grades import Student
from ...records import record
from ...uploads.archives import Entry
from ...uploads.upload import may_hold_code

Parts = tuple[str, ...]
_PAPERWORK = re.compile(
    r"(readme|licen[cs]e)(\.\w+)?|index\.html?|.*\.(csv|tsv|xlsx?|ods|ya?ml|json|xml)", re.IGNORECASE
)


class Ambiguous(Exception):
    """The names can be read in two ways. The message gives both, with the option for each."""


@record
class StudentFile:
    """A file or a folder of the download, whose it is, and what its name says besides."""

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
    def as_handed_in(self) -> Entry:
        """The entry under the name that the student gave it."""
        below = self.entry.parts[self.depth :]
        if self.own_name:
            return replace(self.entry, parts=(self.own_name, *below))
        return replace(self.entry, parts=below or self.entry.parts[-1:])


def is_paperwork(entry: Entry) -> bool:
    """Beside the students' folders, such a file is the instructor's. A PDF may well be a student's."""
    return entry.is_file and not may_hold_code(entry) and bool(_PAPERWORK.fullmatch(entry.parts[-1]))


def shared_folders(paths: Iterable[Sequence[str]]) -> int:
    """How many folders all the paths start with. Each path is given as its parts."""
    count = 0
    for names in zip(*(parts[:-1] for parts in paths), strict=False):
        if len(set(names)) > 1:
            break
        count += 1
    return count
