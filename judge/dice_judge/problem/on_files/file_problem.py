"""A problem whose cases are test files. They stay on disk: a case holds their paths."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path, PurePath

from ...decoding import SAVE_IT, file_chunks, is_unicode_file
from ...files import digest, digest_of_file
from ...model import EXCERPT_CHARACTERS, Group, JudgeError, Verdict
from ...records import record
from ...text import listed
from ..base import Case, Problem, Suite
from ..signatures.signature import ANY_PROGRAM
from .pairing import ANSWER, LAYOUTS, OUTPUT, is_surely_a_test, name_of, pairs_in
from .tokens import TokenChecker

GROUP = "cases"  # The files that lie in a plain folder itself form this group.
SECRET = "secret"
ANY_NAME = r"(?s)(?!\.|__MACOSX|__pycache__).*"  # Files and folders of other names are passed over.
_OF_OJ = "test"  # `oj download` makes this folder.
_DEEPEST = 20
# In a plain folder, a test is hidden if its path has one of these words, as in `Secret/`, `hiddenTests/` or `private2`.
_HIDING_WORD = r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:(secret|hidden|private)(?:test|case|data)*s?)(?![a-z])"
# Other judges keep a problem's checker, points and limits in files such as init.yml, problem.xml and config.json.
_SETTINGS = (
    r"(?i)(init|problem|config|task|data|testdata|test_group|subtasks|settings|domjudge-problem)"
    r"\.(ya?ml|json|xml|conf|cfg|ini|toml|properties)|\.timelimit"
)
_CHECKER = r"(?i)(checker|chk|spj)\.(c|cc|cpp|py|java|pas)|check\.(cpp|pas)"
_INTERACTOR = r"(?i)interactor\.(c|cc|cpp|py|java|pas)"


@record
class Requirement:
    """What a package demands of one of its own submissions."""

    permitted: frozenset[Verdict]  # Every case must get one of these.
    required: frozenset[Verdict]  # Some case must.
    score: tuple[float, float] | None = None  # Its points must lie between these two.
    message: str = ""  # The validator must say this to the jury on some case.
    cases: str = ""  # It concerns only the groups and cases that match this pattern, if there is one.
    is_stated: bool = True  # Otherwise it is the default of the submission's folder.


@record
class JuryProgram:
    """One of a package's own submissions."""

    path: Path
    requirements: tuple[Requirement, ...]
    is_partial: bool = False  # Its score must lie between 0 and 100.
    is_timed: bool = False  # An unstated time limit must leave room for it.
    why_skipped: str = ""
    language: str = ""  # These two are empty unless the package states them.
    entry: str = ""

    @property
    def is_accepted(self) -> bool:
        return any(one.permitted == {Verdict.AC} and not one.cases for one in self.requirements)


@record
class InputRecipe:
    generator: Path
    arguments: tuple[str, ...]
    file: str = ""  # The generator writes a file of this name, among others. Otherwise it prints the input.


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
    downloads: Mapping[bytes, bytes] = {}  # Students get these files in place of those that they are under.
    points: float = 100  # A package gives so many for a full score.
    names = ANY_NAME  # Only files and folders that match this belong to it.
    checker_path: Path | None = None  # This is run as testlib's checkers are, and the next as its interactors.
    interactor_path: Path | None = None
    has_interactive_validator: bool = False
    main_solution: Path | None = None  # This answers the inputs that have no answer file.
    recipes: Mapping[bytes, InputRecipe] = {}  # Each makes the missing input that it is under.
    is_plain = False  # It is no package, so a test file may be added to it.
    unused_checker: Path | None = None  # It lies among the test files, but only --checker would run it.
    unused_interactor: Path | None = None

    def __init__(self, folder: Path, suite: Suite) -> None:
        self.folder = folder
        self.name = folder.resolve().name
        self.target = ANY_PROGRAM
        self.checker = TokenChecker()
        self.use_suite(suite)

    def use_suite(self, suite: Suite) -> None:
        """A program may print twice the longest answer."""
        self.suite = suite
        longest = max((os.path.getsize(case.answer) for case in suite.cases if case.answer), default=0)
        megabytes = max(self.limits.output_megabytes, 2 * longest // 2**20 + 1)
        self.limits = replace(self.limits, output_megabytes=megabytes)

    @property
    def is_interactive(self) -> bool:
        return bool(self.interactor_path or self.has_interactive_validator)

    @property
    def unanswered(self) -> list[Case]:
        """These inputs have no answer file, so only the solution of --against can answer them."""
        return [case for case in self.suite.cases if not (case.answer or self.is_interactive)]

    @property
    def paths(self) -> list[Path]:
        """All the files that a verdict may depend on, but for those that the judge makes of them."""
        tests = [path_of(name) for case in self.suite.cases for name in (case.request, case.answer) if name]
        return [
            *(path for path in tests if path.is_relative_to(self.folder.absolute()) and path.exists()),
            *self.settings,
        ]

    @property
    def shown_paths(self) -> list[Path]:
        """The files that a report shows in place of a case's own."""
        return [path_of(name) for case in self.suite.cases for name in (case.shown_request, case.shown_answer) if name]

    @cached_property
    def digest(self) -> str:
        """Only `grade` and an unstated time limit need this, so a run does not read each file once more."""
        return digest([(os.path.relpath(path, self.folder), digest_of_file(path)) for path in self.paths])


def with_constants(data: bytes, constants: Mapping[str, str]) -> bytes:
    for name, value in constants.items():
        data = data.replace(b"{{%s}}" % name.encode(), value.encode())
    return data


def folder_of_test_files(folder: Path) -> Path:
    """The folder itself, or the one that `oj download` made in it."""
    has_tests = (one for one in (folder, folder / _OF_OJ) if any(map(is_surely_a_test, one.glob("[!.]*"))))
    return next(has_tests, folder)


def plain_problem(folder: Path) -> FileProblem:
    """Each case counts the same, and each folder among the tests is a group."""
    tests = folder_of_test_files(folder)
    files = files_in(tests) if tests.is_dir() else []
    pairs = pairs_in(tests, files)
    if not pairs:
        raise _no_pairs(folder, files)
    refuse_unread_settings(folder, *folders_in(tests))
    names = {pair: name_of(pair, tests) for pair in pairs}
    common = Path(os.path.commonpath([name.parent for name in names.values()]))
    # The folders around all the tests say nothing of any one, unless they hide them.
    around = Path(*takewhile(lambda part: not is_hiding(part), common.parts))
    cases = []
    for pair in sorted(pairs, key=lambda pair: _in_natural_order(names[pair])):
        name = names[pair].relative_to(around)
        cases.append(case_of(*pair, _group_of(name.parent.as_posix(), name.name), name.as_posix()))
    counts = Counter(case.group for case in cases)
    hidden = frozenset(name for name in counts if is_hiding(name))
    groups = {name: Group(name, 0, 0, float(count), hidden=name in hidden) for name, count in counts.items()}
    problem = FileProblem(folder, Suite(cases, [], groups, subtasks=frozenset(groups), hidden=hidden))
    problem.is_plain = True
    problem.unused_checker = next(_files_called(_CHECKER, folder, tests, tests / around), None)
    problem.unused_interactor = next(_files_called(_INTERACTOR, folder, tests, tests / around), None)
    return problem


def _no_pairs(folder: Path, files: Sequence[Path]) -> JudgeError:
    if not folder.exists():
        return JudgeError(f"{folder}: no such folder; `dice-judge new DIR` starts a problem")
    seen = listed([os.path.relpath(file, folder) for file in files]) or "no files"
    return JudgeError(
        f"{folder}: no problem.yaml here, and no input with its answer. It holds {seen}. "
        f"Pairs such as these are read: {LAYOUTS}. `dice-judge new DIR` starts a problem"
    )


def is_hiding(name: str) -> bool:
    return bool(re.search(_HIDING_WORD, name))


def _group_of(folder: str, stem: str) -> str:
    """Files such as `hidden1.in` form a group of their own."""
    word = None if is_hiding(folder) else re.search(_HIDING_WORD, stem)
    if word:
        return f"{folder}/{word[1].lower()}".removeprefix("./")
    return GROUP if folder == "." else folder


def refuse_unread_settings(*folders: Path, read: Collection[str] = ()) -> None:
    """To ignore such a file would be to judge by other rules than the problem's."""
    for path in _files_called(_SETTINGS, *folders):
        if path.name not in read:
            advice = "remove it, and say what it says with --checker, --tolerance, --time-limit and --memory-limit"
            raise JudgeError(f"{path}: dice-judge does not read this file of settings here; {advice}")


def _files_called(pattern: str, *folders: Path) -> Iterator[Path]:
    for folder in dict.fromkeys(folders):
        yield from (path for path in sorted(folder.iterdir()) if re.fullmatch(pattern, path.name) and path.is_file())


def require_answers(problem: FileProblem) -> None:
    for case in problem.unanswered:
        path = path_of(case.request)
        names = " or ".join(path.stem + ending for ending in ((ANSWER, OUTPUT) if problem.is_plain else (ANSWER,)))
        wanted = f"{names} beside it" if is_surely_a_test(path) else "answer of the same name"
        raise JudgeError(f"{path}: it has no {wanted}; `run --against FILE` lets a solution answer it")


def require_unicode(case: Case) -> None:
    """Any other bytes are read as cp1252, which is a guess. So nobody may fail for them."""
    for name in filter(None, (case.request, case.answer)):
        if not is_unicode_file(name):
            raise JudgeError(f"{path_of(name)}: {SAVE_IT}")


def entries_of(folder: Path, names: str = ANY_NAME) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if re.fullmatch(names, path.name))
    except OSError as error:
        raise JudgeError(f"{folder}: cannot list it: {error.strerror}") from error


def folders_in(folder: Path, names: str = ANY_NAME, depth: int = 0) -> Iterator[Path]:
    """The folder itself comes first."""
    if depth > _DEEPEST:
        raise JudgeError(f"{folder}: nested deeper than the limit of {_DEEPEST} folders; does a link lead in a circle?")
    yield folder
    for inner in filter(Path.is_dir, entries_of(folder, names)):
        yield from folders_in(inner, names, depth + 1)


def files_in(path: Path, names: str = ANY_NAME) -> list[Path]:
    """Those in a folder and below it. A file stands for itself."""
    if not path.is_dir():
        return [path]
    return [file for folder in folders_in(path, names) for file in entries_of(folder, names) if not file.is_dir()]


def case_of(input_: Path, answer: Path | None, group: str, name: str) -> Case:
    for path in filter(None, (input_, answer)):
        if path.is_symlink() and not path.exists():
            raise JudgeError(f"{path}: it is a link to {path.readlink()}, which is missing")
        if not path.is_file() or not os.access(path, os.R_OK):
            raise JudgeError(f"{path}: it is not a file that can be read")
    return Case(os.fsencode(input_.absolute()), os.fsencode(answer.absolute() if answer else ""), group, name)


def _in_natural_order(name: PurePath) -> tuple[tuple[str, ...], str, str]:
    """`2` comes before `10`, and a folder's own files before the folders in it."""
    return name.parent.parts, re.sub(r"[0-9]+", lambda number: number[0].zfill(20), name.name), name.name


def path_of(name: bytes) -> Path:
    """That of a case's input or answer, or of an output."""
    return Path(os.fsdecode(name))


def copy_as_text(name: bytes, copy: Path) -> None:
    """The copy is in UTF-8 with plain line ends, however the file was saved. Without a name, it is empty."""
    with copy.open("wb") as file:
        file.writelines(file_chunks(name) if name else ())


def start_of(name: bytes) -> str:
    return next(file_chunks(name)).decode()[: EXCERPT_CHARACTERS + 1]
