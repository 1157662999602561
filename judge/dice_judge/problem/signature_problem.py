"""A problem whose problem.yaml declares a signature, from which it generates, shrinks and writes its cases."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from ..files import PACKAGE, digest, read_bounded, read_tree
from ..model import HASH_SEED, Args, JudgeError
from ..text import clip
from . import yaml_nodes
from .base import GENERATED, Case, Problem
from .checker import Comparison, ValueChecker
from .own_code.hooks import Call, Chore, Hooks, ProblemCode
from .signatures.effects import Effect
from .signatures.signature import Signature, Target
from .spec import read_spec
from .yaml_nodes import Node

PROBLEM_FILE = "problem.yaml"
ANSWER_BYTES = 10_000_000  # An answer may have this many in wire form, or else twice as many numbers as its input.
_MOST_UNANSWERED = 50
_ONLY_FOR_RESULTS = ("explain", "find_slips", "known_slips")
_ONLY_FOR_ONE_CALL = (*_ONLY_FOR_RESULTS, "accepts", "trace")
# This takes inputs, and whether each needs a new process. For each it gives the answer, or else a JudgeError.
Solver = Callable[[Sequence[Args], bool], Sequence[Effect | JudgeError]]
_HOMES_OF_SUPPLIED = ("solution", "stubs")  # A kit has the supplied files beside its stubs.
MAX_SUPPLIED_BYTES = 32 * 2**20


class ReferenceFault(JudgeError):
    """The reference gave no answer to an input."""

    def __init__(self, message: str, given: Args | None = None) -> None:
        super().__init__(message)
        self.given = given  # This is None if its process has ended.

    @property
    def is_assert(self) -> bool:
        """An assert states what the inputs must be, so to fail one is no fault of the reference's."""
        return bool(re.search(r":\d+: AssertionError: ", str(self)))


def default_folder() -> Path:
    """The problem that the wheel carries, or the checkout's."""
    bundled = PACKAGE / "default_problem"
    return bundled if bundled.is_dir() else PACKAGE.parents[1]


class Layout(NamedTuple):
    """Where the files of one function lie. The default is for a problem that has no others."""

    cases: str = "cases"
    hooks: str = "solution/hooks.py"
    known: str = "solution/known"
    name: str = ""  # The reference is named after this, or else after the class or the function.
    siblings: tuple[str, ...] = ()

    @property
    def stored(self) -> str:
        """A kit keeps its generated cases here."""
        return f"{self.cases}/{GENERATED}"


class Contents(NamedTuple):
    root: Node  # This has the keys of problem.yaml that concern it.
    files: Mapping[str, bytes]
    layout: Layout


def contents_of(folder: Path, root: Node, problem_file: bytes) -> Contents:
    """For a problem with one class or function."""
    return Contents(root, read_files(folder, root, problem_file, [Layout()]), Layout())


def read_root(folder: Path) -> tuple[Node, bytes]:
    """problem.yaml, parsed and as it is."""
    data = read_bounded(folder / PROBLEM_FILE, yaml_nodes.MAX_BYTES)
    return yaml_nodes.parse_with_cache(str(folder / PROBLEM_FILE), data), data


def read_files(folder: Path, root: Node, problem_file: bytes, layouts: Sequence[Layout]) -> dict[str, bytes]:
    """All that makes up the problem, by relative path."""
    files = {PROBLEM_FILE: problem_file}
    for place in (place for layout in layouts for place in (layout.cases, layout.stored)):
        for path in sorted((folder / place).glob("[!.]*")):
            if is_yaml(path):
                files[f"{place}/{path.name}"] = read_bounded(path, yaml_nodes.MAX_BYTES)
    for name, data in read_tree(folder / "solution").items():
        files[f"solution/{name}"] = data
    for name, node in _supplied_names(root).items():
        paths = [f"{home}/{name}" for home in _HOMES_OF_SUPPLIED if (folder / home / name).is_file()]
        if not paths:
            raise node.error(f"supply has `{clip(name, 80)}`, but there is no such file in {folder / 'solution'}")
        files[paths[0]] = read_supplied(folder / paths[0])
    return files


def read_supplied(path: Path) -> bytes:
    data = read_bounded(path, MAX_SUPPLIED_BYTES)
    if len(data) > MAX_SUPPLIED_BYTES:
        raise JudgeError(f"{path}: larger than the limit of {MAX_SUPPLIED_BYTES // 2**20} MiB for a supplied file")
    return data


def _supplied_names(root: Node) -> dict[str, Node]:
    node = root.mapping("the problem").get("supply")
    names = {item.text("each entry of supply"): item for item in node.items("supply")} if node else {}
    for name, item in names.items():
        if not is_fit_to_supply(name):
            raise item.error(f"supply has `{clip(name, 80)}`; give a plain name within solution/, as in data/words.txt")
    return names


def is_fit_to_supply(name: str) -> bool:
    return bool(re.fullmatch(r"(\w[\w .+-]{0,99}/){0,5}\w[\w .+-]{0,99}", name))


def is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


class SignatureProblem(Problem):
    signature: Signature
    checker: ValueChecker

    def __init__(self, folder: Path | None = None, contents: Contents | None = None) -> None:
        self.folder = folder = folder or default_folder()
        root, files, layout = contents or contents_of(folder, *read_root(folder))
        self.root = root
        self.files = files
        self.layout = layout
        self.case_files = [name for name in files if name.rpartition("/")[0] == layout.cases]
        stored_files = [name for name in files if name.startswith(f"{layout.stored}/")]

        groups = [Path(name).stem for name in self.case_files]
        supplied = {name: self._supplied_file(name) for name in _supplied_names(root)}
        self.spec = read_spec(root, groups, [Path(name).stem for name in stored_files], layout.siblings, supplied)
        self.stored_files = [] if self.spec.generating else stored_files
        self.signature = self.spec.signature
        self.target = self.signature.target
        self.name = layout.name or self.target.name
        self.limits = self.spec.limits
        self.tuples = self.spec.tuples
        self.fresh_state = self.spec.fresh_state
        self.python_reference = self.reference_file = f"solution/{self.name}.py"
        self.growth: object = None  # `growing/cases.py` keeps its search here.
        self.unanswered: list[ReferenceFault] = []  # `answered` has passed over the inputs of these.
        self._solver: Solver | None = None  # This stands in for a reference in Python.
        self.code = self.new_code()
        self.hooks = Hooks(self.code, layout.hooks, self.signature)
        self.checker = _kind_of_checker(self.target)(
            self.signature, self.spec.comparison, self.hooks, self.spec.tolerance
        )
        self._solvers: set[str] = set()  # These files are known to offer the target.

        if not groups and not self.stored_files:
            raise JudgeError(f"{folder / layout.cases}: no cases; add a .yaml file with at least one")
        if GENERATED in groups:
            raise JudgeError(f"{folder / layout.cases}: rename {GENERATED}.yaml; the judge uses that group name")
        if self.spec.comparison is not Comparison.EXACT and self.hooks.has("accepts"):
            raise JudgeError(f"{self.folder}: both `compare` and the hook `accepts` say what is right; keep one")
        for hook in filter(self.hooks.has, () if self.signature.answer.is_only_result else _ONLY_FOR_RESULTS):
            raise JudgeError(f"{folder / layout.hooks}: `{hook}` cannot go with `changes` or `raises` or `prints`")
        for hook in filter(self.hooks.has, _ONLY_FOR_ONE_CALL if self.target.is_object else ()):
            raise JudgeError(f"{folder / layout.hooks}: `{hook}` cannot go with a class that has state")
        for name in supplied:
            if PurePath(name).with_suffix("").as_posix() in (self.name, "hooks"):
                raise JudgeError(f"{folder / PROBLEM_FILE}: supply has {name}, which would give the solution away")

    def _supplied_file(self, name: str) -> bytes:
        return next(self.files[path] for home in _HOMES_OF_SUPPLIED if (path := f"{home}/{name}") in self.files)

    def new_code(self, hash_seed: str = HASH_SEED) -> ProblemCode:
        """As a submission does, the reference finds the supplied files in the folder that it runs in, and no others."""
        has_own_folder = (self.signature.supplied or self.spec.grows) and self.can_solve
        folders = [self.folder / "solution"] if has_own_folder else []
        return ProblemCode(self.folder, self.files, self.spec.limits.seconds, hash_seed, folders)

    @cached_property
    def digest(self) -> str:
        """The functions of one problem share their files, but not their cases."""
        return digest(self.files, self.target.name) if self.layout.name else digest(self.files)

    @property
    def has_reference(self) -> bool:
        """Where nothing is generated, a solution in another language answers only cases that lack `expected`."""
        return self.can_solve and (self._solver is None or bool(self.spec.generating))

    @property
    def can_solve(self) -> bool:
        return self.reference_file in self.files or self._solver is not None

    def use_reference(self, file: str, solver: Solver) -> None:
        """For one that is not in Python, which only `judging/` can run."""
        self.reference_file = file
        self._solver = solver

    def violation(self, args: Args) -> str | None:
        """Why the input is not legal, by problem.yaml or by the `validate` hook; or None."""
        return self.signature.violation(args) or self.hooks.objection(args)

    def is_legal(self, args: Args) -> bool:
        return not self.violation(args)

    def solve(self, args: Args, afresh: bool = False) -> Effect:
        """The reference's answer. With `afresh`, the reference is loaded anew for it."""
        (answer,) = _unless_faulty(self._reference_answers([args], afresh))
        return answer

    def make_case(self, args: Args) -> Case:
        (case,) = self.make_cases([args])
        return case

    def make_cases(self, inputs: Iterable[Args]) -> Iterator[Case]:
        """Raises ReferenceFault for the shortest input of a batch that the reference does not answer."""
        for batch in self._batches(inputs):
            answers = _unless_faulty(self._reference_answers(batch))
            yield from map(self._case_of, map(self.signature.encode_args, batch), answers)

    def answered(self, inputs: Iterable[Args], draws_ahead: bool = False) -> Iterator[tuple[Args, Case]]:
        """Each with its case. One on which the reference raises, or breaks its type, is no input and is left out.

        With `draws_ahead`, the next inputs are drawn while the reference works. They must not come from its process.
        """
        batches = self._batches(inputs)
        drawn: list[list[Args]] = []
        requests: list[bytes] = []

        def encode_and_draw() -> None:
            requests[:] = map(self.signature.encode_args, batch)
            drawn.extend(islice(batches, draws_ahead))

        while batch := drawn.pop() if drawn else next(batches, []):
            answers = self._reference_answers(batch, meanwhile=encode_and_draw)
            for args, request, answer in zip(batch, requests, answers, strict=True):
                if not isinstance(answer, ReferenceFault):
                    yield args, self._case_of(request, answer)
                elif not answer.is_assert and len(self.unanswered) < _MOST_UNANSWERED:
                    self.unanswered.append(answer)

    def _batches(self, inputs: Iterable[Args]) -> Iterator[list[Args]]:
        """Each trip to the reference's process takes longer than most calls."""
        waiting = iter(inputs)
        while batch := list(islice(waiting, self.signature.batch_size)):
            yield batch

    def _case_of(self, request: bytes, answer: Effect) -> Case:
        case = Case(request, self.signature.encode_answer(answer))
        if len(case.answer) > ANSWER_BYTES and case.answer.count(b" ") > 2 * case.request.count(b" "):
            limit = f"the limit of {ANSWER_BYTES // 10**6} MB, and than twice its input"
            raise JudgeError(f"{self.folder / self.reference_file}: an answer is larger than {limit}")
        return case

    def answers_of(
        self, file: str, inputs: Sequence[Args], afresh: bool = False, meanwhile: Chore | None = None
    ) -> list[Effect | JudgeError]:
        """What one of the problem's own Python solutions answers for each input. A JudgeError stands for an error."""
        target = self.signature.target
        if file not in self._solvers and not self.code.ask(file, "offers", *target.driver_arguments):
            raise JudgeError(f"{self.folder / file}: it lacks {target.full_name}")
        self._solvers.add(file)
        calls = [Call((self.signature.contract, args), args) for args in inputs]
        answers = self.code.try_each(file, "answer", calls, afresh, meanwhile)
        return [one if isinstance(one, JudgeError) else self.signature.answer.normalise(one) for one in answers]

    def _reference_answers(
        self, inputs: Sequence[Args], afresh: bool = False, meanwhile: Chore = lambda: None
    ) -> list[Any]:
        """A ReferenceFault stands for each input that it fails on. One is raised if its process ends."""
        try:
            if self._solver:
                meanwhile()
                answers = self._solver(inputs, afresh)
            else:
                answers = self.answers_of(self.reference_file, inputs, afresh, meanwhile)
        except JudgeError as error:
            raise ReferenceFault(str(error)) from error
        checked: list[Effect | JudgeError] = []
        for args, answer in zip(inputs, answers, strict=True):
            if isinstance(answer, JudgeError):
                answer = ReferenceFault(str(answer), args)
            elif violation := self.signature.answer.violation(answer, "the result"):
                text = f"{self.folder / self.reference_file}: for {clip(repr(args), 200)}, {violation}"
                answer = ReferenceFault(text, args)
            checked.append(answer)
        return checked


def _kind_of_checker(target: Target) -> type[ValueChecker]:
    if not target.is_object:
        return ValueChecker
    from .story_checker import StoryChecker

    return StoryChecker


def shortest_of(faults: Iterable[ReferenceFault]) -> ReferenceFault:
    return min(faults, key=lambda fault: (len(repr(fault.given)), str(fault)))


def _unless_faulty(answers: list[Any]) -> list[Effect]:
    if faults := [answer for answer in answers if isinstance(answer, ReferenceFault)]:
        raise shortest_of(faults)
    return answers
