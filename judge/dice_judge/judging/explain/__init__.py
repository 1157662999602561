"""Says why a submission failed. The verdict is settled by then: a step that fails here only leaves a note."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from ...execution.building.likely_bugs import relevant
from ...execution.running.replies import Kind
from ...execution.running.watching import Watched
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
from ...problem.base import hiding_faults
from ...problem.own_code.hooks import Diagnosis, Slip
from ...problem.signature_problem import SignatureProblem
from ...text import clip
from ...uploads.main_file import mismatch
from ..play import Results, SuiteRun
from ..reporting import with_fault, with_lines
from ..setup import Setup
from ..verdict import error_type
from .counterexample import Failure, Likeness, clearest_failure, play_clear_inputs, smallest_failure
from .describing import counterexample_of, hidden_failure, what_happened
from .diagnosis import explain_all, matching_mistake, read_slips
from .own_run import own_run, prints_its_answer, returned_at, steps_of, with_cause
from .patterns import Pattern, find_pattern
from .relations import Finding, find_relation
from .rerun import Slowness, debug_rerun, explain_timeout, needs_debug_rerun, short_hang
from .walkthrough import walk_through

_MOST_WARNINGS = 3
_PRINTED_CHARACTERS = 1000
_PRINTS_ITS_ANSWER = "Prints the answer, and does not return it"
_TOPICS = {
    FaultKind.NOTHING: "Returns nothing",
    FaultKind.EXITED: "Exits instead of returning",
    FaultKind.SILENT: "Prints nothing",
    FaultKind.MISSING_FILE: "Reads a file instead of standard input",
    FaultKind.FRACTION: "A fraction where a whole number is wanted",
    FaultKind.WRONG_TYPE: "An answer of another type",
}


@dataclass
class Explanation:
    failure: Failure  # This one is shown.
    fault: Fault | None = None
    counterexample: Counterexample | None = None
    walkthrough: Walkthrough | None = None
    diagnosis: str | None = None
    slips: list[Slip] = field(default_factory=list)  # Between them, these explain every answer.
    relation: Finding | None = None
    pattern: Pattern | None = None
    watched: Watched = field(default_factory=Watched)
    prints_its_answer: bool = False
    warnings: list[Fault] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


def explained(
    report: Report, setup: Setup, submission: Submission, results: Results, wants_smallest: bool = False
) -> Report:
    """For a rejection. Of a hidden case, nothing is shown."""
    may_grow = report.verdict is Verdict.TLE and not short_hang(results.visible)
    if may_grow and not (wants_smallest or setup.problem.is_interactive):
        report = _with_forecast(report, setup, results)
    if results.visible.first_failure is None:
        return replace(report, message=hidden_failure(results.whole))
    found = _explain(setup, submission, results, wants_smallest, is_only_slow=report.growth is not None)
    fault = found.fault or Fault(report.message)
    if found.warnings:
        report = with_fault(report, found.warnings[0], submission)  # Its line stands, unless the fault has one.
    printed = clip(found.watched.printed, _PRINTED_CHARACTERS)
    report = replace(
        with_fault(report, fault, submission),
        counterexample=found.counterexample and replace(found.counterexample, printed=printed),
        walkthrough=found.walkthrough,
        diagnosis=found.diagnosis,
        mistake=found.slips[0].name if len(found.slips) == 1 else None,
        mistakes=[{"name": slip.name, "sentence": slip.sentence} for slip in found.slips],
        relation=_relation_of(found),
        pattern=found.pattern.sentence if found.pattern else None,
        steps=steps_of(found.watched, submission),
        returned_at=returned_at(found.watched, found.failure, submission),
        topics=_topics_of(found),
        warnings=[with_lines(warning, submission) for warning in found.warnings],
        notes=report.notes + found.notes,
        only_differs=fault.kind is FaultKind.ONLY_DIFFERS,
    )
    return report.with_notes(*mismatch(submission, setup.target)) if submission.is_program else report


def _with_forecast(report: Report, setup: Setup, results: Results) -> Report:
    from ..benchmark.alone import forecast

    results.visible.caller.stop()
    try:
        with hiding_faults(results.visible.first_failure is None):
            return replace(report, growth=forecast(setup, results))
    except Exception as error:
        return replace(report, notes=[*report.notes, _incomplete(error)])


def _incomplete(error: Exception) -> Note:
    return Note(f"The explanation is incomplete: {message_of(error)}", NoteKind.INCOMPLETE)


def _relation_of(found: Explanation) -> dict[str, str] | None:
    if found.prints_its_answer:
        return {"name": "printed_not_returned", "sentence": "For the input below, it prints the right answer."}
    if found.fault and found.fault.kind is FaultKind.SILENT:
        return None  # The message has said it.
    return {"name": found.relation.relation.name, "sentence": found.relation.sentence} if found.relation else None


def _topics_of(found: Explanation) -> list[str]:
    """What an instructor might teach again: one for each slip, or else the most telling thing that is known."""
    if found.slips:
        return [slip.topic or slip.rule or slip.sentence for slip in found.slips]
    relation = found.relation
    reply = found.failure.outcome.reply
    if found.failure.outcome.verdict not in (Verdict.WA, Verdict.RE):
        return []  # The limit that it broke is the topic.
    candidates = [
        found.prints_its_answer and _PRINTS_ITS_ANSWER,
        found.fault and found.fault.kind is FaultKind.SILENT and _TOPICS[FaultKind.SILENT],
        found.warnings and found.warnings[0].subject,
        relation and not relation.relation.is_loose and relation.topic,
        found.pattern and found.pattern.topic,
        relation and relation.topic,
        found.fault and _TOPICS.get(found.fault.kind),
        reply.kind in (Kind.ERROR, Kind.CRASH) and clip(error_type(reply).decode(errors="replace"), 80),
    ]
    return [topic for topic in candidates if topic and isinstance(topic, str)][:1]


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


def _explain(
    setup: Setup, submission: Submission, results: Results, wants_smallest: bool, is_only_slow: bool
) -> Explanation:
    run = replace(results.visible, caller=results.visible.caller.for_explaining())
    results = replace(results, visible=run)
    # Only a signature lets the judge make up inputs, and ask the problem's hooks about them.
    problem = setup.problem if isinstance(setup.problem, SignatureProblem) else None
    index = run.first_failure
    assert index is not None
    first = Failure(run.suite.cases[index], run.outcomes[index])
    found = Explanation(first)

    if setup.problem.is_interactive:  # The dialogue says it all, and the program cannot be run without its partner.
        found.fault = what_happened(run.caller, first)
        found.counterexample = counterexample_of(run.caller, first, first.case)
        return found

    diagnosis = _find_failure_and_slips(problem, results, found, wants_smallest)
    with _may_fail(found):
        found.fault = what_happened(run.caller, found.failure)
    if first.outcome.reply.kind in (Kind.CPU, Kind.WALL):
        with _may_fail(found):
            timeout = explain_timeout(problem, run, first, Slowness.GROWS if is_only_slow else None)
            found.failure, found.fault, found.walkthrough, is_only_slow = timeout
    with _may_fail(found):
        found.counterexample = counterexample_of(run.caller, found.failure, first.case)
    if problem and found.failure.outcome.reply.kind in (Kind.VALUE, Kind.ERROR):
        with _may_fail(found):
            found.walkthrough, found.diagnosis = walk_through(problem, run.caller, found.failure, run.suite.withheld)
    if not is_only_slow:  # The first steps of a long run would tell nothing.
        with _may_fail(found):
            _add_own_run(run, found)
    with _may_fail(found):
        _add_what_tools_know(setup, submission, run, found)
    _add_diagnosis(found, diagnosis)
    if problem:
        with _may_fail(found):
            found.pattern = find_pattern(problem.signature, run, _noun_for(results), found.failure.alike)
    return found


def _noun_for(results: Results) -> str:
    """That for the cases on which a sentence rests."""
    if results.hidden:
        return "visible case"
    return "case" if len(results.visible.outcomes) == len(results.visible.suite.cases) else "played case"


def _find_failure_and_slips(
    problem: SignatureProblem | None, results: Results, found: Explanation, wants_smallest: bool
) -> Diagnosis:
    run = results.visible
    first = found.failure
    clear = []
    diagnosis = Diagnosis()
    if problem:
        with _may_fail(found):
            clear = play_clear_inputs(problem, run, first)
        with _may_fail(found):
            diagnosis = read_slips(problem, run, clear)
    if first.outcome.reply.kind is Kind.VALUE:
        with _may_fail(found):
            found.relation = find_relation(run, _noun_for(results), with_loose=not diagnosis.slips)
    if problem is None:
        return diagnosis
    is_alike = Likeness(first.outcome, found.relation, keeps_line=not diagnosis.slips)
    with _may_fail(found):
        if wants_smallest and not clear:
            found.failure = smallest_failure(problem, run, first, is_alike)
        else:
            found.failure = clearest_failure(problem, run, first, is_alike, clear, diagnosis.example)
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


def _add_own_run(run: SuiteRun, found: Explanation) -> None:
    found.watched = own_run(run.caller, found.failure)
    if found.fault:
        found.prints_its_answer = prints_its_answer(found.watched, run, found.failure, found.fault)
        found.fault = with_cause(found.fault, found.watched, run, found.failure)


def _add_what_tools_know(setup: Setup, submission: Submission, run: SuiteRun, found: Explanation) -> None:
    program = run.caller.program
    fault = found.fault
    # A program that never got its input does all sorts of things, and none of them is the cause.
    if fault is None or fault.kind is FaultKind.MISSING_FILE:
        return
    if fault.has_hint and (fault.kind is FaultKind.SILENT or not found.watched.has_read):
        return
    if needs_debug_rerun(program.language, found.failure):
        _add_debug_rerun(setup, submission, run, found, fault)
    else:
        has_nothing = fault.kind is FaultKind.NOTHING or "NoneType" in fault.text
        warnings = relevant(program.warnings(), program.build, with_doubtful=has_nothing)
        ran = found.watched.trace.places  # A line that never ran has no hand in this failure.
        found.warnings = [warning for warning in warnings if not ran or warning.places[0] in ran][:_MOST_WARNINGS]


def _add_debug_rerun(setup: Setup, submission: Submission, run: SuiteRun, found: Explanation, fault: Fault) -> None:
    try:
        rerun = debug_rerun(setup, submission, run.caller, found.failure, fault)
    except JudgeError as error:  # This is the machine's doing, and no fault of the problem's for `check` to report.
        found.notes.append(Note(f"It was not run again with checks, so a line may be missing or inexact: {error}"))
        return
    found.fault = rerun.fault
    found.warnings = relevant(rerun.warnings, run.caller.program.build, rerun.is_undefined)[:_MOST_WARNINGS]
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
        if (note := _incomplete(error)) not in found.notes:
            found.notes.append(note)
