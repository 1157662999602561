"""A problem whose problem.yaml declares a signature, from which it generates, shrinks and writes its cases."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any

from ..files import PACKAGE, digest, read_bounded, read_tree
from ..model import Args, JudgeError
from ..text import clip
from . import yaml_nodes
from .base import Case, Problem
from .checker import Comparison, ValueChecker
from .hooks import HOOKS_FILE, Call, Hooks, ProblemCode
from .signature import Signature
from .spec import GENERATED, read_spec

STORED_FOLDER = f"cases/{GENERATED}"  # A kit keeps its generated cases here.
ANSWER_BYTES = 10_000_000  # An answer may have this many in wire form, or else as many numbers as its input.
# This takes inputs, and whether each needs a new process. For each it gives the answer, or else a JudgeError.
Solver = Callable[[Sequence[Args], bool], list[Any]]


class ReferenceFault(JudgeError):
    """The reference gave no answer to an input."""


def default_folder() -> Path:
    """The problem that the wheel carries, or the checkout's."""
    bundled = PACKAGE / "default_problem"
    return bundled if bundled.is_dir() else PACKAGE.parents[1]


def read_files(folder: Path) -> dict[str, bytes]:
    """All that makes up the problem, by relative path."""
    if not (folder / "problem.yaml").exists():
        raise JudgeError(f"{folder}: no problem.yaml here, and no NAME.in files; `dice-judge new DIR` starts a problem")
    files = {"problem.yaml": read_bounded(folder / "problem.yaml", yaml_nodes.MAX_BYTES)}
    for place in ("cases", STORED_FOLDER):
        for path in sorted((folder / place).glob("[!.]*")):
            if path.suffix.lower() in (".yaml", ".yml"):
                files[f"{place}/{path.name}"] = read_bounded(path, yaml_nodes.MAX_BYTES)
    for name, data in read_tree(folder / "solution").items():
        files[f"solution/{name}"] = data
    return files


class SignatureProblem(Problem):
    signature: Signature
    checker: ValueChecker

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or default_folder()
        self.files = read_files(self.folder)
        self.case_files = [name for name in self.files if name.rpartition("/")[0] == "cases"]
        stored_files = [name for name in self.files if name.startswith(f"{STORED_FOLDER}/")]

        groups = [Path(name).stem for name in self.case_files]
        self.root = yaml_nodes.parse_with_cache(str(self.folder / "problem.yaml"), self.files["problem.yaml"])
        self.spec = read_spec(self.root, groups, [Path(name).stem for name in stored_files])
        self.stored_files = [] if self.spec.generating else stored_files
        self.signature = self.spec.signature
        self.target = self.signature.target
        self.name = self.target.name
        self.limits = self.spec.limits
        self.allows_tuples = self.spec.tuples
        self.reference_file = f"solution/{self.name}.py"
        self._solver: Solver | None = None  # This stands in for a reference in Python.
        self.code = ProblemCode(self.folder, self.files, self.spec.limits.seconds)
        self.hooks = Hooks(self.code, HOOKS_FILE in self.files)
        self.checker = ValueChecker(self.signature, self.spec.comparison, self.hooks)
        self._solvers: set[str] = set()  # These files are known to offer the target.

        if not groups and not self.stored_files:
            raise JudgeError(f"{self.folder / 'cases'}: no cases; add a .yaml file with at least one")
        if GENERATED in groups:
            raise JudgeError(f"{self.folder / 'cases'}: rename {GENERATED}.yaml; the judge uses that group name")
        if self.spec.comparison is not Comparison.EXACT and self.hooks.has("accepts"):
            raise JudgeError(f"{self.folder}: both `compare` and the hook `accepts` say what is right; keep one")

    @cached_property
    def digest(self) -> str:
        return digest(self.files)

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

    def solve(self, args: Args, afresh: bool = False) -> Any:
        """The reference's answer. With `afresh`, the reference is loaded anew for it."""
        (answer,) = self._reference_answers([args], afresh)
        return answer

    def make_case(self, args: Args) -> Case:
        (case,) = self.make_cases([args])
        return case

    def make_cases(self, inputs: Iterable[Args]) -> Iterator[Case]:
        """They are solved in batches, since each trip to the reference's process takes longer than most calls."""
        waiting = iter(inputs)
        while batch := list(islice(waiting, self.signature.batch_size)):
            for args, answer in zip(batch, self._reference_answers(batch), strict=True):
                case = Case(self.signature.encode_args(args), self.signature.encode_answer(answer))
                if len(case.answer) > ANSWER_BYTES and case.answer.count(b" ") > case.request.count(b" "):
                    limit = f"the limit of {ANSWER_BYTES // 10**6} MB, and than its input"
                    raise JudgeError(f"{self.folder / self.reference_file}: an answer is larger than {limit}")
                yield case

    def answers_of(self, file: str, inputs: Sequence[Args], afresh: bool = False) -> list[Any]:
        """What one of the problem's own Python solutions returns for each input. A JudgeError stands for an error."""
        target = self.signature.target
        if file not in self._solvers and not self.code.ask(file, "offers", *target.driver_arguments):
            raise JudgeError(f"{self.folder / file}: it lacks {target.full_name}")
        self._solvers.add(file)
        calls = [Call((*target.driver_arguments, args), args) for args in inputs]
        return list(map(self.signature.returns.normalise, self.code.try_each(file, "solve", calls, afresh)))

    def _reference_answers(self, inputs: Sequence[Args], afresh: bool = False) -> list[Any]:
        """If it fails on several of the inputs, the error names the shortest."""
        try:
            answers = (self._solver or partial(self.answers_of, self.reference_file))(inputs, afresh)
        except JudgeError as error:
            raise ReferenceFault(str(error)) from error
        faults = []
        for args, answer in zip(inputs, answers, strict=True):
            if isinstance(answer, JudgeError):
                faults.append((len(repr(args)), str(answer)))
            elif violation := self.signature.returns.violation(answer, "the result"):
                text = f"{self.folder / self.reference_file}: for {clip(repr(args), 200)}, {violation}"
                faults.append((len(repr(args)), text))
        if faults:
            raise ReferenceFault(min(faults)[1])
        return answers
