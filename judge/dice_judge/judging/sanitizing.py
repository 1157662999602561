"""--sanitize: the cases are played again under the sanitizers, and a finding replaces a case's outcome."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ..execution.replies import Kind
from ..execution.runner import Reset
from ..model import Submission
from .allowance import MAX_CRASHES, Steps
from .caller import Caller, caller_of
from .setup import Setup
from .trial import Trial


@contextmanager
def debug_caller(setup: Setup, submission: Submission) -> Iterator[Caller]:
    with (
        setup.compiled(submission, debug=True) as program,
        caller_of(program, setup.problem.checker, one_runner=setup.options.low_memory) as caller,
    ):
        yield replace(caller, weakest_reset=Reset.STRICT)  # A library that is loaded anew escapes some checks.


def with_findings(trial: Trial, sanitized: Caller) -> Trial:
    """Only an error counts, since the checks themselves cost time, memory and stack."""
    indexes = [index for index, outcome in trial.outcomes.items() if outcome.reply.kind is Kind.VALUE]
    outcomes = sanitized.call([trial.suite.cases[index] for index in indexes])
    findings = {}
    finished = 0
    costly = 0
    steps = Steps(trial.suite, sanitized)
    for index, outcome in zip(indexes, outcomes, strict=True):
        if outcome.reply.kind is Kind.ERROR:
            findings[index] = outcome
        if outcome.reply.kind.is_costly:
            costly += 1
        else:
            finished += 1
        steps.reach(index + 1)
        if costly == MAX_CRASHES or steps.is_spent:
            break
    sanitized.stop()

    trial = replace(trial, outcomes=trial.outcomes | findings, unsanitized=len(indexes) - finished)
    # Only the sanitized program can repeat a finding.
    return replace(trial, caller=sanitized) if trial.first_failure in findings else trial
