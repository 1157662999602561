"""Plays all of a suite. Hidden groups get processes of their own, so that no visible case can repeat what they saw."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from ..execution.program import Program
from ..execution.session import Session
from ..model import CompileError, Submission
from ..problem.suite import Suite, hiding_faults
from .allowance import suite_for
from .caller import caller_of
from .sanitizing import debug_caller, with_findings
from .setup import Setup
from .trial import Trial, play


@dataclass(frozen=True)
class Play:
    visible: Trial  # Only this one may be explained, and only its caller may be used.
    hidden: Trial | None = None

    @cached_property
    def whole(self) -> Trial:
        """Both as one, for the verdict and the score."""
        visible, hidden = self.visible, self.hidden
        if hidden is None:
            return visible
        start = len(visible.suite.cases)
        suite = replace(visible.suite, generated=visible.suite.generated + hidden.suite.cases)
        outcomes = visible.outcomes | {start + index: outcome for index, outcome in hidden.outcomes.items()}
        excused = visible.excused | {start + index for index in hidden.excused}
        return replace(visible, suite=suite, outcomes=outcomes, excused=excused)


@contextmanager
def played(setup: Setup, submission: Submission, program: Program) -> Iterator[Play]:
    """The visible trial's processes last as long as the context."""
    suite = setup.load_suite()
    conventions = range(program.language.conventions if setup.problem.spec.tuples else 1)
    with _trial(setup, submission, program, suite.visible_part, conventions) as visible:
        if not suite.hidden:
            yield Play(visible)
            return
        caller = visible.caller
        caller.stop()
        if not visible.outcomes:
            _try_loading(program)
        hidden = _hidden_trial(setup, submission, program, [caller.convention] if visible.outcomes else conventions)
        yield Play(visible, hidden)


def _try_loading(program: Program) -> None:
    """It has no input to see here, so its CompileError may be shown."""
    with closing(Session(program)) as session:
        session.await_load()


def _hidden_trial(setup: Setup, submission: Submission, program: Program, conventions: Sequence[int]) -> Trial:
    try:
        with hiding_faults(), _trial(setup, submission, program, setup.load_suite().hidden_part, conventions) as trial:
            return trial
    except CompileError:  # Code at the top level can read the waiting inputs, and quote them.
        raise CompileError("The file loaded at first, but not for the hidden cases.") from None


@contextmanager
def _trial(
    setup: Setup, submission: Submission, program: Program, suite: Suite, conventions: Sequence[int]
) -> Iterator[Trial]:
    language = program.language
    with caller_of(program, setup.problem.checker, one_runner=setup.options.low_memory) as caller:
        trial = play(suite_for(language, suite), caller, conventions)
        if not (setup.options.sanitize and language.has_sanitizers):
            yield trial
            return
        caller.stop()
        with debug_caller(setup, submission) as sanitized:
            yield with_findings(trial, sanitized)
