"""What all the submissions of one run have in common."""

from __future__ import annotations

from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import cached_property
from threading import Thread

from .. import cache
from ..execution.program import Program, build
from ..execution.sandbox.levels import choose_level
from ..execution.sandbox.process import Sandbox
from ..files import PACKAGE, temp_root
from ..model import JudgeError, Options, Submission
from ..problem.loading import Problem, default_folder
from ..problem.suite import Suite, load_suite


@dataclass(frozen=True)
class Setup:
    options: Options
    problem: Problem
    sandbox: Sandbox

    @cached_property
    def suite(self) -> Suite:
        return load_suite(self.problem, self.options)

    def build(self, submission: Submission) -> AbstractContextManager[Program]:
        return build(submission, self.problem.signature, self.problem.spec.limits, self.sandbox)


def _probe(wanted: str | None) -> None:
    with suppress(JudgeError, OSError):  # asked again, it remembers its findings and raises again
        choose_level(wanted)


def set_up(options: Options) -> Setup:
    probe = Thread(target=_probe, args=(options.isolation,))  # it mostly waits, so load the problem meanwhile
    probe.start()
    try:
        problem = Problem(options.problem)
    finally:
        probe.join()
    private = (PACKAGE, default_folder(), problem.folder, cache.root(), temp_root(), *options.cases, *options.private)
    return Setup(options, problem, Sandbox(choose_level(options.isolation), tuple(map(str, private))))
