"""Says why a submission failed. The verdict is settled by then: a step that fails here only leaves a note."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from ...execution.replies import Fault, Kind
from ...faults import message_of
from ...model import Counterexample, JudgeError, Note, NoteKind, Submission, Walkthrough
from ...problem.hooks import Reading, Slip
from ...problem.loading import Problem
from ..play import Play, Trial
from ..setup import Setup
from .counterexample import Failure, clearest_failure, play_clear_inputs
from .describing import counterexample_of, what_happened
from .diagnosis import explain_all, matching_mistake, read_slips, separating_pattern
from .rerun import look_into, needs_second_look, second_look
from .walkthrough import walk_through


@dataclass
class Explanation:
    failure: Failure  # This one is shown.
    fault: Fault | None = None
    counterexample: Counterexample | None = None
    walkthrough: Walkthrough | None = None
    diagnosis: str | None = None
    slips: list[Slip] = field(default_factory=list)  # Between them, these explain every answer.
    pattern: str | None = None
    warnings: list[Fault] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


def explain(setup: Setup, submission: Submission, play: Play) -> Explanation:
    """For a play whose visible trial has a failure."""
    trial = replace(play.visible, caller=play.visible.caller.for_explaining())
    play = replace(play, visible=trial)
    problem = setup.problem
    program = trial.caller.program
    index = trial.first_failure
    assert index is not None
    first = Failure(trial.suite.cases[index], trial.outcomes[index])
    found = Explanation(first)

    reading = _find_failure_and_slips(problem, play, found)
    with _may_fail(found):
        found.fault = what_happened(trial.caller, found.failure)
    if first.outcome.reply.kind in (Kind.CPU, Kind.WALL):
        with _may_fail(found):
            found.failure, found.fault, found.walkthrough = look_into(problem, trial, first)
    with _may_fail(found):
        found.counterexample = counterexample_of(program, found.failure, first.case)
    if found.failure.outcome.reply.kind in (Kind.VALUE, Kind.ERROR):
        with _may_fail(found):
            found.walkthrough, found.diagnosis = walk_through(
                problem, trial.caller, found.failure, trial.suite.withheld
            )
    if found.fault and needs_second_look(program.language, found.failure):
        with _may_fail(found):
            _add_second_look(setup, submission, trial, found, found.fault)
    _add_reading(found, reading)
    with _may_fail(found):
        found.pattern = separating_pattern(problem.signature, trial)
    return found


def _find_failure_and_slips(problem: Problem, play: Play, found: Explanation) -> Reading:
    trial = play.visible
    first = found.failure
    clear = []
    reading = Reading()
    with _may_fail(found):
        clear = play_clear_inputs(problem, trial, first)
    with _may_fail(found):
        reading = read_slips(problem, trial, clear)
    with _may_fail(found):
        found.failure = clearest_failure(problem, trial, first, clear, reading.example)
    with _may_fail(found):
        if mistake := matching_mistake(problem, trial, found.failure):
            reading = Reading([Slip(mistake.name, mistake.sentence)])
    if play.hidden and reading.slips and not explain_all(problem, reading.slips, play.whole, clear, found.failure):
        return Reading(certain=f"In the visible cases: {reading.sentences}")
    return reading


def _add_second_look(setup: Setup, submission: Submission, trial: Trial, found: Explanation, fault: Fault) -> None:
    try:
        look = second_look(setup, submission, trial.caller, found.failure, fault)
    except JudgeError as error:  # This is the machine's doing, and no fault of the problem's for `check` to report.
        found.notes.append(Note(f"It was not run again with checks, so a line may be missing or inexact: {error}"))
        return
    found.fault = look.fault
    found.warnings = look.warnings
    if look.is_undefined:  # Its answers then say nothing about the rules.
        found.diagnosis = None
        found.walkthrough = found.walkthrough and replace(found.walkthrough, rule="")


def _add_reading(found: Explanation, reading: Reading) -> None:
    found.slips = list(reading.slips)
    found.diagnosis = reading.sentences or found.diagnosis
    if found.walkthrough and len(reading.slips) == 1 and reading.slips[0].rule:
        found.walkthrough = replace(found.walkthrough, rule=reading.slips[0].rule)


@contextmanager
def _may_fail(found: Explanation) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        note = Note(f"The explanation is incomplete: {message_of(error)}", NoteKind.INCOMPLETE)
        if note not in found.notes:
            found.notes.append(note)
