"""A problem that is only a folder of test files. They stay there: a case holds their paths."""

from __future__ import annotations

import hashlib
import os
import re
from itertools import zip_longest
from pathlib import Path

from ..decoding import file_text
from ..files import digest
from ..model import Group, JudgeError
from ..text import told_apart
from .base import Answer, Case, Checked, Checker, Problem, Suite
from .signature import ANY_PROGRAM

GROUP = "cases"
SHOWN_BYTES = 4096  # A report has no more than this of an input, an answer or an output.
_INPUT = ".in"
_ANSWERS = (".ans", ".out")
_BYTES_AT_ONCE = 2**20


def holds_test_files(folder: Path) -> bool:
    return not (folder / "problem.yaml").exists() and any(folder.glob(f"[!.]*{_INPUT}"))


class FileProblem(Problem):
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = folder.resolve().name
        self.target = ANY_PROGRAM
        self.checker = TokenChecker()
        pairs = _pairs_in(folder.resolve())
        self.digest = digest([(path.name, _digest_of(path)) for pair in pairs for path in pair])
        cases = [Case(os.fsencode(input_), os.fsencode(answer), GROUP, input_.stem) for input_, answer in pairs]
        longest = max(answer.stat().st_size for _, answer in pairs)
        self.suite = Suite(cases, [], {GROUP: Group(GROUP, 0, 0, weight=1.0)}, self.digest, longest)


def _pairs_in(folder: Path) -> list[tuple[Path, Path]]:
    """Each input with its answer. `2.in` comes before `10.in`."""
    files = {path for path in folder.glob("[!.]*") if path.suffix in (_INPUT, *_ANSWERS)}
    if folder / "a.in" not in files:
        files.discard(folder / "a.out")  # A compiler left it there.
    pairs = []
    for name in sorted({path.stem for path in files}, key=_in_natural_order):
        input_ = folder / f"{name}{_INPUT}"
        answers = [folder / f"{name}{ending}" for ending in _ANSWERS if folder / f"{name}{ending}" in files]
        if input_ not in files:
            raise JudgeError(f"{answers[0]}: it has no {input_.name} beside it")
        if len(answers) != 1:
            raise JudgeError(f"{input_}: it needs exactly one of {name}.ans and {name}.out beside it")
        pairs.append((input_, answers[0]))
    return pairs


def _in_natural_order(name: str) -> tuple[str, str]:
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(20), name), name


def _digest_of(path: Path) -> str:
    sha256 = hashlib.sha256()
    with path.open("rb") as file:
        while data := file.read(_BYTES_AT_ONCE):
            sha256.update(data)
    return sha256.hexdigest()


def text_at(path: bytes) -> str:
    """That of a case's file, however it was saved."""
    return file_text(Path(os.fsdecode(path)).read_bytes())


class TokenChecker(Checker):
    """The words must be the same. How much white space lies between them does not matter."""

    def check_output(self, case: Case, output: bytes) -> Checked:
        wanted = text_at(case.answer).encode().split()
        given = output.split()
        if given == wanted:
            return Checked(Answer.RIGHT)
        return Checked(Answer.WRONG, output[:SHOWN_BYTES], _first_difference(wanted, given) if given else "")


def _first_difference(wanted: list[bytes], given: list[bytes]) -> str:
    pairs = zip_longest(wanted, given, fillvalue=b"its end")
    number, pair = next((number, pair) for number, pair in enumerate(pairs, 1) if pair[0] != pair[1])
    expected, printed = told_apart(pair[0].decode(), pair[1].decode(errors="replace"), 60)
    return f"Word {number:,} of the output is {printed}, where {expected} is expected."
