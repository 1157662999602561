"""Says that a submission goes wrong when it is called again, with the calls and what they share."""

from __future__ import annotations

from dataclasses import replace

from ...execution.reading.lasting import leftovers_in
from ...execution.running.replies import Kind
from ...model import Note, NoteKind, Report, Submission, Verdict
from ...text import clip
from ..play import Results, SuiteRun
from ..reporting import with_fault, with_lines
from .counterexample import Failure
from .describing import counterexample_of, what_happened

_TOPIC = "Keeps something from one call to the next"
_HARMLESS = "Each case here gets a fresh start, so that costs nothing, but other tests would fail it."


def with_second_calls(report: Report, submission: Submission, results: Results, do_count: bool) -> Report:
    """For a report that has explained any other failure. Of hidden cases, no call is shown."""
    run = results.visible if results.visible.second_calls or not results.hidden else results.hidden
    second = run.second_calls
    assert second
    leftovers = leftovers_in(run.caller.program.build)
    if not do_count or results.whole.first_failure is not None:
        start = "Some cases also go wrong after an earlier call, and count as failed."
        if not do_count:
            start = f"A second call in the same process would go wrong. {_HARMLESS}"
        first, *places = with_lines(leftovers, submission).split("\n")
        note = " ".join([start, first, "; ".join(map(str.strip, places))]).strip()
        return replace(report, notes=[*report.notes, Note(note, NoteKind.LEFTOVERS)])
    report = replace(report, topics=[_TOPIC])
    if run is not results.visible:
        start = f"A case of the hidden group {second.calls[-1].group} is right alone, but not after an earlier call."
        return with_fault(report, replace(leftovers, text=f"{start} {leftovers.text}"), submission)
    failure = Failure(second.calls[-1], second.outcome)
    text = f"{_what_goes_wrong(run, failure, len(second.calls))} {leftovers.text}"
    example = counterexample_of(run.caller, failure, failure.case)
    before = second.calls[:1] if len(second.calls) == 2 else []  # Of a longer run, no one call is known to do it.
    earlier = [counterexample_of(run.caller, Failure(case, second.outcome), case).call for case in before]
    report = with_fault(report, replace(leftovers, text=text), submission)
    return replace(report, counterexample=replace(example, earlier_call=earlier[0] if earlier else ""))


def _what_goes_wrong(run: SuiteRun, failure: Failure, calls: int) -> str:
    when = "when it is called again" if calls <= 2 else f"as call {calls:,} in one process"
    sentence = f"It is right in a fresh start, but wrong {when}."
    if failure.outcome.verdict is Verdict.WA and failure.outcome.reply.kind is Kind.VALUE:
        return sentence
    cause = what_happened(run.caller, failure).text.partition("\n")[0]
    return f"{sentence} Then: {clip(cause, 200).rstrip('.:')}."
