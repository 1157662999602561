"""A problem whose cases are test files. They stay on disk: a case holds their paths."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from ..decoding import file_chunks
from ..files import digest, digest_of_file
from ..model import EXCERPT_CHARACTERS, Group, JudgeError, Verdict
from ..records import record
from .base import Case, Limits, Problem, Suite
from .signature import ANY_PROGRAM
from .tokens import TokenChecker

GROUP = "cases"  # The files that lie in a plain folder itself form this group.
SECRET = "secret"  # A folder of this name is hidden, there as in a package.
INPUT = ".in"
ANSWER = ".ans"
OUTPUT = ".out"
_OF_OJ = "test"  # `oj download` makes this folder.
_DEEPEST = 20


@record
class JuryProgram:
    """One of a package's own submissions."""

    path: Path
    required: frozenset[Verdict]  # Some case must get one of these.
    permitted: frozenset[Verdict]  # Every case must.
    is_partial: bool = False  # Its score must lie between 0 and 100.
    is_timed: bool = False  # An unstated time limit must leave room for it.
    why_skipped: str = ""

    @property
    def is_accepted(self) -> bool:
        return self.permitted == {Verdict.AC}


@record
class TimeRule:
    """An unstated time limit is the slowest timed program's time, times the multiplier, rounded up to the step."""

    multiplier: float
    step: float


class FileProblem(Problem):
    """As it stands, it is a plain folder. `kattis/` fills in more."""

    validators: Sequence[Path] = ()  # `judging/` makes the checker of these programs, if there are any.
    usual_arguments: Sequence[str] = ()  # The validators get these, unless the case has its own.
    own_arguments: Mapping[bytes, Sequence[str]] = {}  # Each is under its case's input.
    constants: Mapping[str, str] = {}  # These are put into the problem's own programs.
    jury: Sequence[JuryProgram] = ()
    time_rule: TimeRule | None = None
    settings: Sequence[Path] = ()  # These files say how to judge, and include the validators'.

    def __init__(self, folder: Path, suite: Suite) -> None:
        self.folder = folder
        self.name = folder.resolve().name
        self.target = ANY_PROGRAM
        self.checker = TokenChecker()
        self.suite = suite
        longest = max((os.path.getsize(case.answer) for case in suite.cases), default=0)
        self.limits = Limits(output_megabytes=max(Limits.output_megabytes, 2 * longest // 2**20 + 1))

    @property
    def paths(self) -> list[Path]:
        """All the files that a verdict may depend on."""
        tests = [path_of(name) for case in self.suite.cases for name in (case.request, case.answer)]
        return [*tests, *self.settings]

    @cached_property
    def digest(self) -> str:
        """Only `grade` and an unstated time limit need this, so a run does not read each file once more."""
        return digest([(os.path.relpath(path, self.folder), digest_of_file(path)) for path in self.paths])


def with_constants(data: bytes, constants: Mapping[str, str]) -> bytes:
    for name, value in constants.items():
        data = data.replace(b"{{%s}}" % name.encode(), value.encode())
    return data


def folder_of_test_files(folder: Path) -> Path | None:
    """The folder itself, or the one that `oj download` made in it."""
    for candidate in (folder, folder / _OF_OJ):
        if any(path.suffix.lower() in (INPUT, ANSWER) for path in candidate.glob("[!.]*")):
            return candidate
    return folder if any(map(_is_output, folder.glob("[!.]*"))) else None


def plain_problem(folder: Path, tests: Path) -> FileProblem:
    """Each case counts the same, and each folder among the tests is a group."""
    cases = []
    for inner in folders_in(tests):
        group = inner.relative_to(tests).as_posix()
        files = [path for path in entries_of(inner) if path.suffix.lower() in (INPUT, ANSWER) or _is_output(path)]
        for input_, answer in sorted(pairs_among(files, (ANSWER, OUTPUT)), key=_in_natural_order):
            name = input_.relative_to(tests).with_suffix("").as_posix()
            cases.append(case_of(input_, answer, GROUP if inner == tests else group, name))
    counts = Counter(case.group for case in cases)
    hidden = frozenset(name for name in counts if SECRET in name.split("/"))
    groups = {name: Group(name, 0, 0, float(count), hidden=name in hidden) for name, count in counts.items()}
    return FileProblem(folder, Suite(cases, [], groups, subtasks=frozenset(groups), hidden=hidden))


def _is_output(path: Path) -> bool:
    """A compiler leaves an a.out."""
    return path.suffix.lower() == OUTPUT and (path.name != "a.out" or path.with_suffix(INPUT).exists())


def entries_of(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX", "__pycache__")))
    except OSError as error:
        raise JudgeError(f"{folder}: cannot list it: {error.strerror}") from error


def folders_in(folder: Path, depth: int = 0) -> Iterator[Path]:
    """The folder itself comes first."""
    if depth > _DEEPEST:
        raise JudgeError(f"{folder}: nested deeper than the limit of {_DEEPEST} folders; does a link lead in a circle?")
    yield folder
    for inner in filter(Path.is_dir, entries_of(folder)):
        yield from folders_in(inner, depth + 1)


def files_in(path: Path) -> list[Path]:
    """Those in a folder and below it. A file stands for itself."""
    if not path.is_dir():
        return [path]
    return [file for folder in folders_in(path) for file in entries_of(folder) if not file.is_dir()]


def pairs_among(files: Iterable[Path], endings: Sequence[str]) -> list[tuple[Path, Path]]:
    """Each input with its answer, whose name has one of the endings."""
    by_name: dict[Path, list[Path]] = {}
    for file in files:
        by_name.setdefault(file.with_suffix(""), []).append(file)
    pairs: list[tuple[Path, Path]] = []
    for name, found in by_name.items():
        inputs = [file for file in found if file.suffix.lower() == INPUT]
        answers = [file for file in found if file.suffix.lower() in endings]
        if answers and not inputs:
            raise JudgeError(f"{answers[0]}: it has no {name.name}{INPUT} beside it")
        if inputs and not answers:
            raise JudgeError(f"{inputs[0]}: it has no {' or '.join(name.name + end for end in endings)} beside it")
        if len(inputs) > 1 or len(answers) > 1:
            raise JudgeError(f"{name}: keep exactly one input and one answer of {', '.join(f.name for f in found)}")
        pairs += zip(inputs, answers, strict=True)
    return pairs


def case_of(input_: Path, answer: Path, group: str, name: str) -> Case:
    for path in (input_, answer):
        if path.is_symlink() and not path.exists():
            raise JudgeError(f"{path}: it is a link to {path.readlink()}, which is missing")
        if not path.is_file() or not os.access(path, os.R_OK):
            raise JudgeError(f"{path}: it is not a file that can be read")
    return Case(os.fsencode(input_.absolute()), os.fsencode(answer.absolute()), group, name)


def _in_natural_order(pair: tuple[Path, Path]) -> tuple[str, str]:
    """`2.in` comes before `10.in`."""
    name = pair[0].stem
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(20), name), name


def path_of(name: bytes) -> Path:
    """That of a case's input or answer, or of an output."""
    return Path(os.fsdecode(name))


def copy_as_text(name: bytes, copy: Path) -> None:
    """The copy is in UTF-8 with plain line ends, however the file was saved."""
    with copy.open("wb") as file:
        file.writelines(file_chunks(name))


def start_of(name: bytes) -> str:
    return next(file_chunks(name)).decode()[: EXCERPT_CHARACTERS + 1]
