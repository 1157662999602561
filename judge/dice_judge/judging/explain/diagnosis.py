"""Names the catalogued mistake that a submission makes."""

from __future__ import annotations

import time
from typing import Any

from ...execution.replies import Kind, Reply
from ...model import JudgeError
from ...problem.case import Case
from ...problem.loading import Problem
from ..known import Mistake, catalogue
from ..trial import Trial
from ..verdict import Outcome
from .counterexample import Failure

_LEAST_SECONDS = 5  # A grade may rest on the diagnosis, so it gets this long even if the submission took all the time.


def matching_mistake(problem: Problem, trial: Trial, failure: Failure) -> Mistake | None:
    """The one mistake that behaves as the submission did on every case. A near miss proves nothing."""
    if trial.cases_left:
        return None
    deadline = time.monotonic() + max(_LEAST_SECONDS, trial.caller.seconds_left)
    evidence = [(failure.case, failure.outcome), *trial.played]
    evidence.sort(key=lambda pair: pair[1].passed)  # Failures rule out the most, so they come first.
    suspects = catalogue(problem)
    start = 0
    while suspects and start < len(evidence):
        if time.monotonic() > deadline:
            raise JudgeError("limits.total_seconds left no time to compare it with the catalogued mistakes")
        # The batches grow, since most suspects fail on the first few cases.
        stop = start + min(start + 1, problem.signature.batch_size)
        suspects = _those_alike(problem, suspects, evidence[start:stop])
        start = stop
    return suspects[0] if len(suspects) == 1 else None


def _those_alike(problem: Problem, suspects: list[Mistake], evidence: list[tuple[Case, Outcome]]) -> list[Mistake]:
    inputs = [problem.signature.decode_args(case.request) for case, _ in evidence]
    alike = []
    for mistake in suspects:
        pairs = zip(problem.answers_of(mistake.file, inputs), evidence, strict=True)
        if all(_is_alike(problem, answer, outcome.reply) for answer, (_, outcome) in pairs):
            alike.append(mistake)
    return alike


def _is_alike(problem: Problem, answer: Any, reply: Reply) -> bool:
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
