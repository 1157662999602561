"""Says why a submission failed. The verdict is settled by then: a step that fails here only leaves a note."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from ...execution.replies import Kind
from ...faults import message_of
from ...model import (
    Counterexample,
    Fault,
    FaultKind,
    JudgeError,
    Note,
    NoteKind,
    Report,
    Submission,
    Verdict,
    Walkthrough,
)
from ...problem.hooks import Diagnosis, Slip
from ...problem.signature_problem import SignatureProblem
from ...uploads.main_file import mismatch
from ..play import Results, SuiteRun
from ..reporting import with_fault, with_lines
from ..setup import Setup
from .counterexample import Failure, clearest_failure, play_clear_inputs
from .describing import counterexample_of, hidden_failure, what_happened
from .diagnosis import explain_all, matching_mistake, read_slips, separating_pattern
from .rerun import debug_rerun, explain_timeout, needs_debug_rerun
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


def explained(report: Report, setup: Setup, submission: Submission, results: Results) -> Report:
    """For a rejection. Of a hidden case, nothing is shown."""
    if results.visible.first_failure is None:
        return replace(report, message=hidden_failure(results.whole))
    found = _explain(setup, submission, results)
    report = replace(
        with_fault(report, found.fault, submission) if found.fault else report,
        counterexample=found.counterexample,
        walkthrough=found.walkthrough,
        diagnosis=found.diagnosis,
        mistake=found.slips[0].name if len(found.slips) == 1 else None,
        mistakes=[{"name": slip.name, "sentence": slip.sentence} for slip in found.slips],
        pattern=found.pattern,
        warnings=[with_lines(warning, submission) for warning in found.warnings],
        notes=report.notes + found.notes,
        only_differs=found.fault is not None and found.fault.kind is FaultKind.ONLY_DIFFERS,
    )
    return report.with_notes(*mismatch(submission, setup.target)) if submission.is_program else report


def unless_undecided(report: Report, run: SuiteRun) -> Report:
    """For a kit that lacks the hook `accepts`. An answer that differs may be right or wrong, so it gets no verdict."""
    caller = run.caller
    differing = []
    for case, outcome in run.played:
        if not caller.checker.same_kept(case.answer, outcome.reply.payload):
            differing.append(Failure(case, outcome))
    if not differing:
        return report
    shortest = min(differing, key=lambda failure: len(failure.case.request))
    message = (
        f"No verdict: every case got an answer, but {len(differing):,} of {len(run.outcomes):,} differ from the "
        "stored ones. This problem has several right answers, and this copy cannot tell which. Check yours by hand."
    )
    example = counterexample_of(caller, shortest, shortest.case)
    return replace(report, verdict=Verdict.JE, score=None, message=message, counterexample=example)


def _explain(setup: Setup, submission: Submission, results: Results) -> Explanation:
    run = replace(results.visible, caller=results.visible.caller.for_explaining())
    results = replace(results, visible=run)
    # Only a signature lets the judge make up inputs, and ask the problem's hooks about them.
    problem = setup.problem if isinstance(setup.problem, SignatureProblem) else None
    program = run.caller.program
    index = run.first_failure
    assert index is not None
    first = Failure(run.suite.cases[index], run.outcomes[index])
    found = Explanation(first)

    diagnosis = _find_failure_and_slips(problem, results, found) if problem else Diagnosis()
    with _may_fail(found):
        found.fault = what_happened(run.caller, found.failure)
    if first.outcome.reply.kind in (Kind.CPU, Kind.WALL):
        with _may_fail(found):
            found.failure, found.fault, found.walkthrough = explain_timeout(problem, run, first)
    with _may_fail(found):
        found.counterexample = counterexample_of(run.caller, found.failure, first.case)
    if problem and found.failure.outcome.reply.kind in (Kind.VALUE, Kind.ERROR):
        with _may_fail(found):
            found.walkthrough, found.diagnosis = walk_through(problem, run.caller, found.failure, run.suite.withheld)
    if found.fault and needs_debug_rerun(program.language, found.failure):
        with _may_fail(found):
            _add_debug_rerun(setup, submission, run, found, found.fault)
    _add_diagnosis(found, diagnosis)
    if problem:
        with _may_fail(found):
            found.pattern = separating_pattern(problem.signature, run)
    return found


def _find_failure_and_slips(problem: SignatureProblem, results: Results, found: Explanation) -> Diagnosis:
    run = results.visible
    first = found.failure
    clear = []
    diagnosis = Diagnosis()
    with _may_fail(found):
        clear = play_clear_inputs(problem, run, first)
    with _may_fail(found):
        diagnosis = read_slips(problem, run, clear)
    with _may_fail(found):
        found.failure = clearest_failure(problem, run, first, clear, diagnosis.example)
    with _may_fail(found):
        if mistake := matching_mistake(problem, run, found.failure):
            diagnosis = Diagnosis([Slip(mistake.name, mistake.sentence)])
    if (
        results.hidden
        and diagnosis.slips
        and not explain_all(problem, diagnosis.slips, results.whole, clear, found.failure)
    ):
        return Diagnosis(certain=f"In the visible cases: {diagnosis.sentences}")
    return diagnosis


def _add_debug_rerun(setup: Setup, submission: Submission, run: SuiteRun, found: Explanation, fault: Fault) -> None:
    try:
        rerun = debug_rerun(setup, submission, run.caller, found.failure, fault)
    except JudgeError as error:  # This is the machine's doing, and no fault of the problem's for `check` to report.
        found.notes.append(Note(f"It was not run again with checks, so a line may be missing or inexact: {error}"))
        return
    found.fault = rerun.fault
    found.warnings = rerun.warnings
    if rerun.is_undefined:  # Its answers then say nothing about the rules.
        found.diagnosis = None
        found.walkthrough = found.walkthrough and replace(found.walkthrough, rule="")


def _add_diagnosis(found: Explanation, diagnosis: Diagnosis) -> None:
    found.slips = list(diagnosis.slips)
    found.diagnosis = diagnosis.sentences or found.diagnosis
    if found.walkthrough and len(diagnosis.slips) == 1 and diagnosis.slips[0].rule:
        found.walkthrough = replace(found.walkthrough, rule=diagnosis.slips[0].rule)


@contextmanager
def _may_fail(found: Explanation) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        note = Note(f"The explanation is incomplete: {message_of(error)}", NoteKind.INCOMPLETE)
        if note not in found.notes:
            found.notes.append(note)
