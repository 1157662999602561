"""What all the submissions of one run have in common."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from .. import cache
from ..execution.program import Program, compiled
from ..execution.sandbox.levels import choose_level, likely_level
from ..execution.sandbox.process import Sandbox
from ..files import PACKAGE, temp_root
from ..model import Options, Submission
from ..problem.base import Problem, Suite
from ..problem.loading import load_problem, load_suite
from ..problem.signature import Target
from ..problem.signature_problem import default_folder


class Setup:
    def __init__(self, options: Options, problem: Problem, sandbox: Sandbox) -> None:
        self.options = options
        self.problem = problem
        self.sandbox = sandbox
        self._suite: Suite | None = None

    @property
    def target(self) -> Target:
        """What the submissions of this run must offer."""
        target = self.problem.target
        return replace(target, is_program=target.is_program or self.options.program)

    def load_suite(self) -> Suite:
        """The cases, which are loaded only once. Raises JudgeError for a faulty case file or reference."""
        if self._suite is None:
            self._suite = load_suite(self.problem, self.options)
        return self._suite

    def compiled(
        self, submission: Submission, debug: bool = False, is_baseline: bool = False
    ) -> AbstractContextManager[Program]:
        limits = replace(self.problem.limits, answer_bytes=self.load_suite().answer_bytes)
        return compiled(submission, self.problem.signature, limits, self.sandbox, debug, is_baseline)


def set_up(options: Options) -> Setup:
    return _set_up_at(choose_level(options.isolation), options)


def set_up_untried(options: Options) -> Setup:
    """This spares a tenth of a short run. If its isolation does not work, no process starts, so none is unconfined."""
    return _set_up_at(likely_level(options.isolation), options)


def keeping_apart(paths: Iterable[Path], options: Options) -> Options:
    """A submission must not read the files that lie beside it."""
    return replace(options, private=tuple({path.resolve().parent for path in paths}))


def _set_up_at(level: str, options: Options) -> Setup:
    problem = load_problem(options.problem)
    private = (PACKAGE, default_folder(), problem.folder, cache.root(), temp_root(), *options.cases, *options.private)
    return Setup(options, problem, Sandbox(level, tuple(map(str, private)), options.low_memory))
