"""What all the submissions of one run have in common."""

from __future__ import annotations

from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path
from threading import Thread

from .. import cache
from ..execution.program import Program, compiled
from ..execution.sandbox.levels import choose_level
from ..execution.sandbox.process import Sandbox
from ..files import PACKAGE, temp_root
from ..model import JudgeError, Options, Submission
from ..problem.loading import Problem, default_folder
from ..problem.suite import Suite, load_suite
from ..problem.target import Target


class Setup:
    def __init__(self, options: Options, problem: Problem, sandbox: Sandbox) -> None:
        self.options = options
        self.problem = problem
        self.sandbox = sandbox
        self._suite: Suite | None = None

    @property
    def target(self) -> Target:
        """What the submissions of this run must offer."""
        target = self.problem.signature.target
        return replace(target, is_program=target.is_program or self.options.program)

    def load_suite(self) -> Suite:
        """The cases, which are loaded only once. Raises JudgeError for a faulty case file or reference."""
        if self._suite is None:
            self._suite = load_suite(self.problem, self.options)
        return self._suite

    def compiled(self, submission: Submission, debug: bool = False) -> AbstractContextManager[Program]:
        limits = replace(self.problem.spec.limits, answer_bytes=self.load_suite().answer_bytes)
        return compiled(submission, self.problem.signature, limits, self.sandbox, debug)


def set_up(options: Options) -> Setup:
    # Trying out the isolation is mostly waiting, so the problem is loaded meanwhile.
    probe = Thread(target=_probe_isolation, args=(options.isolation,))
    probe.start()
    try:
        problem = Problem(options.problem)
    finally:
        probe.join()
    private = (PACKAGE, default_folder(), problem.folder, cache.root(), temp_root(), *options.cases, *options.private)
    sandbox = Sandbox(choose_level(options.isolation), tuple(map(str, private)), options.low_memory)
    return Setup(options, problem, sandbox)


def set_up_for(path: Path, options: Options) -> Setup:
    """For one submission, which must not read the files that lie beside it."""
    return set_up(replace(options, private=(path.resolve().parent,)))


def _probe_isolation(wanted: str | None) -> None:
    # Its findings are remembered, so the same error is raised again when `set_up` asks.
    with suppress(JudgeError, OSError):
        choose_level(wanted)
