"""Whether what was taken for one student's work looks like that of several."""

from __future__ import annotations

import re
from os.path import commonprefix
from pathlib import PurePath
from typing import NamedTuple

from ...model import CompileError, JudgeError
from ...problem.target import Target
from ...uploads.entries import Entry
from ...uploads.finding import solutions_in
from ...uploads.unpacking import Upload, may_hold_code

# One student's versions have names that are made of these words and the problem's name, such as `Dice (copy 2)`.
_VERSION_WORDS = "src|main|solution|copy|old|new|final|backup|fixed|version|attempt|v"


class Crowd(NamedTuple):
    names: list[str]  # Each of these files or folders holds a solution.
    depth: int  # They stand this deep in the paths of the entries.


def crowd_in(entries: list[Entry], target: Target, versions_count: bool = False) -> Crowd | None:
    code = [entry for entry in entries if may_hold_code(entry)]
    if len(code) < 2 and not any(entry.is_zip for entry in code):
        return None
    try:
        solutions = solutions_in(Upload(code), target)
    except (CompileError, JudgeError):
        return None  # The student's own row will say what is wrong.
    paths = [file.name.split("/") for file in solutions]
    shared_depth = len(commonprefix([parts[:-1] for parts in paths]))
    names = sorted({parts[shared_depth] for parts in paths})
    solutions_differ = len({file.data for file in solutions}) > 1
    if not (versions_count and solutions_differ):
        names = [name for name in names if not _is_version(name, target)]
    return Crowd(names, shared_depth + 1) if len(names) > 1 else None


def _is_version(name: str, target: Target) -> bool:
    rest, words = re.subn(f"{target.name}|{_VERSION_WORDS}", "", PurePath(name).stem, flags=re.IGNORECASE)
    return words > 0 and bool(re.fullmatch(r"[\W_]*\d{0,2}[\W_]*", rest))
