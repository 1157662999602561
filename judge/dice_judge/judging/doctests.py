"""Runs the statement's own examples on a submission in Python, one after the other as a student would."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from ..execution.program import Program
from ..execution.running.endings import fault_behind
from ..execution.running.replies import Kind
from ..execution.running.session import Session
from ..model import DOCTEST_CASE, Counterexample, Report, Verdict
from ..problem.base import Suite
from ..problem.checker import Comparison
from ..problem.doctests import Doctest, Step
from ..problem.signature_problem import SignatureProblem
from ..problem.signatures.wire import decode, encode
from ..problem.types import STRING
from ..problem.types.names import type_called
from ..text import clip
from .verdict import score

_TOPIC = "Fails an example of the statement"
_AN_END = "an end to these lines"
_CASES_IN_A_ROW = 10
_MOST_TIMES_THE_LIMIT = 10
_STEPS = type_called("list[tuple[str, str, list[str]]]")


class FailedDoctest(NamedTuple):
    problem: SignatureProblem  # The line is this function's.
    lines: list[str]  # These ran in order, and the last went wrong.
    wanted: str
    happened: str


def failed_doctest(program: Program, problem: SignatureProblem) -> FailedDoctest | None:
    """Among the doctests that need no other function."""
    doctests = problem.spec.doctests
    if not doctests or not program.adapter.runs_doctests or _needs_siblings(problem):
        return None
    return _first_failure(program, [(problem, doctest) for doctest in doctests])


def failed_together(
    programs: Sequence[Program], parts: Sequence[tuple[SignatureProblem, Suite]]
) -> FailedDoctest | None:
    """For a file whose functions are each right alone. The examples of them all then run in one process."""
    program = next((one for one in programs if one.adapter.runs_doctests), None)
    if program is None:
        return None
    lines = []
    for problem, suite in parts:
        lines += [(problem, doctest) for doctest in problem.spec.doctests or _calls_in(problem, suite)]
    failure = _first_failure(program, lines)
    if failure is None or failure.wanted == _AN_END:
        return None  # To take long over many calls is no wrong answer.
    is_from_a_case = not failure.problem.spec.doctests
    # A case has passed alone, so if its line fails alone too, the line merely cannot say what the case allows.
    return None if is_from_a_case and _first_failure(program, [lines[len(failure.lines) - 1]]) else failure


def _needs_siblings(problem: SignatureProblem) -> bool:
    lines = "\n".join(doctest.run for doctest in problem.spec.doctests)
    return any(re.search(rf"(?<![\w.]){name}\b", lines) for name in problem.target.siblings)


def _calls_in(problem: SignatureProblem, suite: Suite) -> list[Doctest]:
    """The first visible cases, as doctests."""
    signature = problem.signature
    doctests = []
    for case in suite.visible_part.written[:_CASES_IN_A_ROW] if not (problem.fresh_state or signature.feature) else ():
        call = signature.in_python(signature.decode_args(case.request))
        answer = signature.decode_answer(case.answer)
        result = answer.result
        if not (case.may_time_out or answer.raised) and len(call + repr(result)) < 5000:
            doctests.append(Doctest(call, shows="" if result is None else repr(result)))
    return doctests


def _first_failure(program: Program, lines: Sequence[tuple[SignatureProblem, Doctest]]) -> FailedDoctest | None:
    if not lines:
        return None
    sources = [doctest.run for _, doctest in lines]
    names = " ".join([program.adapter.target.name, *program.adapter.target.siblings])
    seconds = program.limits.seconds * min(len(lines), _MOST_TIMES_THE_LIMIT)
    with closing(Session(program.with_seconds(seconds))) as session:
        reply = session.await_load()
        if reply.kind is Kind.LOADED:
            session.ask_for_transcript(encode([STRING] * (1 + len(sources)), [names, *sources]))
            reply = session.receive()
    steps = _steps_in(reply.payload, len(lines)) if reply.kind is Kind.VALUE else None
    if steps is None:
        cause = "" if reply.kind is Kind.VALUE else fault_behind(program, reply).text.partition("\n")[0]
        return FailedDoctest(lines[0][0], sources, _AN_END, cause or "nothing")
    for index, ((problem, doctest), step) in enumerate(zip(lines, steps, strict=True)):
        checker = problem.checker
        if checker.has_own_rule:  # Another right answer changes what the later lines show.
            doctest = doctest._replace(shows=step[1])
        if failure := doctest.failure(step, checker.tolerance, checker.comparison is Comparison.UNORDERED):
            return FailedDoctest(problem, sources[: index + 1], *failure)
    return None


def _steps_in(payload: bytes, count: int) -> list[Step] | None:
    try:
        (steps,) = decode([_STEPS], payload)
    except ValueError:
        return None
    return steps if len(steps) == count else None


def with_failed_doctest(report: Report, failure: FailedDoctest) -> Report:
    """For a report in whose first group every case has passed. One of them then counts as failed."""
    first, *others = report.groups
    groups = [replace(first, passed=first.total - 1), *others]
    rejected = replace(report, groups=groups, score=score(groups, report.floor))
    *earlier, last = failure.lines
    if not report.accepted:
        sentence = (
            f"It also fails the example `{clip(last, 100)}`: expected {failure.wanted}, actual {failure.happened}"
        )
        return rejected.with_notes(clip(sentence, 400))
    example = Counterexample({}, failure.wanted, failure.happened, failure.happened, case=DOCTEST_CASE, call=last)
    example = replace(example, expected_text=failure.wanted, earlier_call="\n".join(earlier))
    message = "It fails an example of the statement."
    return replace(rejected, verdict=Verdict.WA, message=message, counterexample=example, topics=[_TOPIC])
