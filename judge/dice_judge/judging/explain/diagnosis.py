"""Names what a submission gets wrong: by the problem's hook, or by its catalogue."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...execution.running import replies
from ...execution.running.replies import Kind, Reply
from ...model import Args, JudgeError
from ...problem.base import Case
from ...problem.own_code.hooks import CallEnd, Diagnosis, Slip
from ...problem.signature_problem import SignatureProblem
from ..known import Mistake, catalogue
from ..play import SuiteRun
from ..verdict import Outcome
from .counterexample import Failure, Played

_FEWEST_ANSWERS = 20  # Fewer answers than this, among errors, show too little.


def read_slips(problem: SignatureProblem, run: SuiteRun, further: Played) -> Diagnosis:
    if not problem.hooks.has("find_slips"):
        return Diagnosis()
    played = [*further, *run.kept]
    calls = [_call_of(problem, case, outcome.reply) for case, outcome in played]
    diagnosis = Diagnosis()
    # A broken limit is no answer to compare, and leaves cases unplayed.
    if not run.cases_left and not any(outcome.reply.kind.is_costly for _, outcome in played):
        diagnosis = problem.hooks.find_slips(calls)
    answered = [call for call in calls if call[1] is CallEnd.VALUE]
    has_wrong_answer = any(outcome.reply.kind is Kind.VALUE and not outcome.passed for _, outcome in played)
    if not diagnosis.slips and has_wrong_answer and _FEWEST_ANSWERS <= len(answered) < len(calls):
        partial = problem.hooks.find_slips(answered)
        if partial.slips:
            return Diagnosis(certain=f"It gives no answer to some cases. In all the others: {partial.sentences}")
    return diagnosis


def explain_all(
    problem: SignatureProblem, slips: Sequence[Slip], whole: SuiteRun, further: Played, failure: Failure
) -> bool:
    """Whether slips that the visible cases show also explain the hidden ones, as they must to earn a grade."""
    names = [slip.name for slip in slips]
    try:
        if mistake := matching_mistake(problem, whole, failure):
            return names == [mistake.name]
        return names == [slip.name for slip in read_slips(problem, whole, further).slips]
    except JudgeError:
        return False  # Its message may quote a hidden case.


def _call_of(problem: SignatureProblem, case: Case, reply: Reply) -> tuple[Args, CallEnd, Any]:
    args = problem.signature.decode_args(case.request)
    if reply.kind is Kind.VALUE:
        return args, CallEnd.VALUE, problem.signature.decode_answer(reply.payload).result
    if reply.kind is Kind.WRONG_TYPE:
        return args, CallEnd.OTHER_TYPE, replies.text_of(reply.payload)
    return args, CallEnd.ERROR, None


def matching_mistake(problem: SignatureProblem, run: SuiteRun, failure: Failure) -> Mistake | None:
    """The one mistake that behaves as the submission did on every case. A near miss proves nothing."""
    suspects = catalogue(problem)
    if not suspects or run.cases_left or failure.outcome.reply.kind not in (Kind.VALUE, Kind.ERROR):
        return None
    evidence = [(failure.case, failure.outcome), *run.kept]
    evidence.sort(key=lambda pair: pair[1].passed)  # Failures rule out the most, so they come first.
    start = 0
    while suspects and start < len(evidence):
        # The batches grow, since most suspects fail on the first few cases.
        stop = start + min(start + 1, problem.signature.batch_size)
        suspects = _those_alike(problem, suspects, evidence[start:stop])
        start = stop
    return suspects[0] if len(suspects) == 1 else None


def _those_alike(
    problem: SignatureProblem, suspects: list[Mistake], evidence: list[tuple[Case, Outcome]]
) -> list[Mistake]:
    inputs = [problem.signature.decode_args(case.request) for case, _ in evidence]
    alike = []
    for mistake in suspects:
        pairs = zip(problem.answers_of(mistake.file, inputs), evidence, strict=True)
        if all(_is_alike(problem, answer, outcome.reply) for answer, (_, outcome) in pairs):
            alike.append(mistake)
    return alike


def _is_alike(problem: SignatureProblem, answer: Any, reply: Reply) -> bool:
    """`answer` is a mistake's. It may be an error, or of any type."""
    if isinstance(answer, JudgeError):
        return reply.kind is Kind.ERROR
    try:
        payload = problem.signature.encode_answer(answer)
    except Exception:
        return reply.kind is Kind.ERROR
    if reply.kind is not Kind.VALUE:
        return False
    return payload == reply.payload or problem.checker.same(answer, problem.signature.decode_answer(reply.payload))
