"""Says why a submission failed. The verdict is settled by then: a step that fails here only leaves a note."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ...execution.replies import Fault, Kind
from ...faults import message_of
from ...model import Counterexample, Walkthrough
from ...problem.loading import Problem
from ..trial import Trial
from .counterexample import Failure, smallest_failure
from .describing import counterexample_of, what_happened
from .diagnosis import matching_mistake
from .walkthrough import walk_through

INCOMPLETE = "The explanation is incomplete: "  # The note on a step that failed starts with this.


@dataclass
class Explanation:
    fault: Fault | None = None
    counterexample: Counterexample | None = None
    walkthrough: Walkthrough | None = None
    diagnosis: str | None = None
    mistake: str | None = None
    notes: list[str] = field(default_factory=list)


def explain(problem: Problem, trial: Trial) -> Explanation:
    """For a trial that has a failure."""
    index = trial.first_failure
    assert index is not None
    first = Failure(trial.suite.cases[index], trial.outcomes[index])
    found = Explanation()

    failure = first
    with _may_fail(found):
        failure = smallest_failure(problem, trial, first)
    with _may_fail(found):
        found.counterexample = counterexample_of(trial.caller.program, failure, first.case.id)
    with _may_fail(found):
        found.fault = what_happened(trial.caller.program, failure)
    if failure.outcome.reply.kind not in (Kind.VALUE, Kind.ERROR):
        return found
    with _may_fail(found):
        found.walkthrough, found.diagnosis = walk_through(problem, trial.caller, failure)
    with _may_fail(found):
        if mistake := matching_mistake(problem, trial, failure):
            found.mistake = mistake.name
            found.diagnosis = mistake.sentence
    return found


@contextmanager
def _may_fail(found: Explanation) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        note = INCOMPLETE + message_of(error)
        if note not in found.notes:
            found.notes.append(note)
