"""What all the submissions of one run have in common."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .. import cache
from ..execution.building.toolchains import refuse_toolchains_in, use_toolchains
from ..execution.languages import languages
from ..execution.program import Program, compiled
from ..execution.sandbox.levels import choose_level, likely_level
from ..execution.sandbox.process import Sandbox
from ..files import PACKAGE, digest, scratch_folder, temp_root
from ..model import Costs, JudgeError, Options, Submission
from ..problem.base import EXHAUSTIVE, EXTRA, Case, Problem, Suite
from ..problem.homework import Homework
from ..problem.loading import apply_options, load_problem, load_suite
from ..problem.on_files.file_problem import FileProblem
from ..problem.signature_problem import PROBLEM_FILE, SignatureProblem, default_folder
from ..problem.signatures.signature import Target
from ..problem.signatures.text_format import obstacle_to_program

if TYPE_CHECKING:
    from ..execution.running.tools import OwnProgram


AGAINST = "the solution of --against"


class Rival(NamedTuple):
    """The solution of --against, once it is accepted."""

    submission: Submission
    program: Program
    costs: Costs


class Setup:
    def __init__(self, options: Options, problem: Problem, sandbox: Sandbox, suite: Suite | None = None) -> None:
        self.options = options
        self.problem = problem
        self.sandbox = sandbox
        self._suite = suite
        self.rival: Rival | None = None  # `judge.py` sets this, once the solution of --against is accepted.
        self.answered: list[Case] = []  # That solution gave the answers of these cases.

    @cached_property
    def files(self) -> ExitStack:
        """What is entered here lasts as long as this setup."""
        files = ExitStack()
        weakref.finalize(self, files.close)
        return files

    @property
    def target(self) -> Target:
        """What the submissions of this run must offer."""
        target = self.problem.target
        return replace(target, is_program=target.is_program or self.options.program)

    @cached_property
    def parts(self) -> list[Setup]:
        """One for each of several functions, or else only this one."""
        if not isinstance(self.problem, Homework):
            return [self]
        return [Setup(self.options, part, self.sandbox) for part in self.problem.parts]

    def load_suite(self, on_wait: Callable[[str], None] = lambda sentence: None) -> Suite:
        """The cases, which are loaded only once. Raises JudgeError for a faulty case file, reference or checker."""
        if self._suite is None and isinstance(self.problem, Homework):
            if self.options.cases or self.options.exhaustive:
                raise self.problem.one_at_a_time(EXTRA if self.options.cases else EXHAUSTIVE)
            self._suite = self.problem.merged([part.load_suite() for part in self.parts])
        if self._suite is None:
            problem = self.problem
            if isinstance(problem, FileProblem):
                self._make_checker(problem)
                self._complete_package(problem, on_wait)
                self._infer_time_limit(problem, on_wait)
                self._answer_inputs(problem)
            elif isinstance(problem, SignatureProblem) and not problem.can_solve:
                from .reference import find_reference

                find_reference(problem, self.sandbox)
            self._suite = load_suite(problem, self.options)
        return self._suite

    @cached_property
    def given_programs(self) -> dict[str, OwnProgram]:
        """Those of --checker and --interactor, each under its option's name."""
        paths = {"checker": self.options.checker, "interactor": self.options.interactor}
        if not (any(paths.values()) and isinstance(self.problem, FileProblem)):
            return {}
        from .jury import own_program

        return {name: own_program(f"the {name}", path, self.problem) for name, path in paths.items() if path}

    @cached_property
    def replaced_terms(self) -> dict[str, object]:
        """What a verdict rests on besides the problem's files, each under the name of its option."""
        self.load_suite()
        is_inferred = isinstance(self.problem, FileProblem) and self.problem.time_rule
        checker, interactor = map(self.given_programs.get, ("checker", "interactor"))
        terms = {
            "compare": self.options.compare,
            "tolerance": self.options.tolerance,
            "checker": checker and digest([file.data for file in checker.submission.files]),
            "interactor": interactor and digest([file.data for file in interactor.submission.files]),
            "time-limit": self.problem.limits.seconds if is_inferred else self.options.time_limit,
            "memory-limit": self.options.memory_limit,
        }
        return {name: value for name, value in terms.items() if value is not None}

    def _make_checker(self, problem: FileProblem) -> None:
        if problem.checker_path or problem.interactor_path or problem.validators:
            from .checkers import checker_of

            problem.checker = checker_of(problem, self.sandbox, for_jury=self.options.show_hidden)

    def _infer_time_limit(self, problem: FileProblem, on_wait: Callable[[str], None]) -> None:
        if problem.time_rule and self.options.time_limit is None:
            from .jury import inferred_seconds

            seconds = inferred_seconds(problem, problem.time_rule, self.sandbox, on_wait)
            problem.limits = replace(problem.limits, seconds=seconds)

    def _complete_package(self, problem: FileProblem, on_wait: Callable[[str], None]) -> None:
        if problem.recipes or (problem.main_solution and not all(case.answer for case in problem.suite.cases)):
            from .missing_files import complete_package

            complete_package(problem, self.sandbox, self.files.enter_context(scratch_folder()), on_wait)

    def _answer_inputs(self, problem: FileProblem) -> None:
        if self.options.against and problem.unanswered:
            from .jury import own_program
            from .missing_files import answer_inputs

            self.answered = problem.unanswered
            own = own_program(AGAINST, self.options.against, problem)
            answer_inputs(problem, own, self.sandbox, self.files.enter_context(scratch_folder()))

    def compiled(
        self, submission: Submission, debug: bool = False, is_baseline: bool = False, earlier: Program | None = None
    ) -> AbstractContextManager[Program]:
        limits = replace(self.problem.limits, answer_bytes=self.load_suite().answer_bytes)
        problem = self.problem
        return compiled(
            submission, problem.signature, limits, self.sandbox, debug, is_baseline, earlier, problem.checker
        )


def set_up(options: Options, problem: Problem | None = None) -> Setup:
    """Unless it is given, the problem is the one that the options name."""
    return _set_up_at(choose_level(options.isolation), options, problem)


def set_up_untried(options: Options) -> Setup:
    """This spares a tenth of a short run. If its isolation does not work, no process starts, so none is unconfined."""
    return _set_up_at(likely_level(options.isolation), options)


def keeping_apart(paths: Iterable[Path], options: Options) -> Options:
    """A submission must not read the files that lie beside it."""
    paths = list(paths)
    refuse_toolchains_in(paths, options.toolchains)
    return replace(options, private=tuple({path.resolve().parent for path in (*paths, options.against) if path}))


def _set_up_at(level: str, options: Options, problem: Problem | None = None) -> Setup:
    use_toolchains(options.toolchains)
    problem = problem or load_problem(options.problem, options.function)
    apply_options(problem, options)
    _refuse_what_cannot_be_met(problem, options)
    private = (PACKAGE, default_folder(), problem.folder, cache.root(), temp_root(), *options.cases, *options.private)
    private += (options.problem or problem.folder,)  # A zip lies elsewhere than its problem's folder.
    return Setup(options, problem, Sandbox(level, tuple(map(str, private)), options.low_memory))


def _refuse_what_cannot_be_met(problem: Problem, options: Options) -> None:
    """Every student would fail for it."""
    for part in problem.parts if isinstance(problem, Homework) else [problem]:
        for name in part.limits.languages or ():
            if name not in languages():
                raise JudgeError(
                    f"{part.folder / PROBLEM_FILE}: languages has `{name}`; known: {', '.join(languages())}"
                )
        if options.program and part.signature and (obstacle := obstacle_to_program(part.signature)):
            raise JudgeError(f"{part.folder}: {obstacle}, so drop --program")
