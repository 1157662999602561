"""Replays a counterexample step by step, with the problem's `trace` hook, to find where it first goes wrong."""

from __future__ import annotations

from typing import Any

from ...execution.running.replies import Kind
from ...model import UNSEEN, JudgeError, Verdict, Walkthrough
from ...problem.base import Case
from ...problem.own_code.hooks import Step
from ...problem.signature_problem import SignatureProblem
from ..caller import Caller
from ..verdict import Outcome, same_failure
from .counterexample import Failure

TIMED_OUT = "time-out"
MAX_NUMBERS = 1000  # A longer input gets no walkthrough, since the work grows with the square of its length.


def walk_through(
    problem: SignatureProblem, caller: Caller, failure: Failure, withheld: frozenset[bytes]
) -> tuple[Walkthrough | None, str | None]:
    """The table, and a sentence on what the first wrong step shows, if the evidence allows one."""
    if not problem.has_reference or caller.seconds_left <= 0 or failure.case.request.count(b" ") >= MAX_NUMBERS:
        return None, None
    args = problem.signature.decode_args(failure.case.request)
    steps = problem.hooks.trace(args)
    try:
        cases = list(problem.make_cases(step.args for step in steps))
    except JudgeError:
        return None, None  # The reference itself need not cope with an illegal input.
    if not cases or any(case.request in withheld for case in cases):
        return None, None

    outcomes = _telling_outcomes(problem, steps, _play(caller, cases), failure.outcome)
    if steps[-1].args == args:
        outcomes[-1] = failure.outcome
    answers = [_answer(problem, outcome) for outcome in outcomes]
    marked = _first_wrong_step(outcomes)

    sentence = None
    rule = ""
    if marked is not None and answers[marked] is not None:
        # A step that changes nothing may have been skipped, whatever the submission makes of its rule.
        has_effect = marked == 0 or answers[marked] != answers[marked - 1]
        rule = steps[marked].rule if has_effect else ""
        if problem.hooks.has("explain"):
            sentence, rule = problem.hooks.explain(args, answers, marked)

    columns = [*steps[0].row, "expected", "yours"]
    rows = [_row(problem, *parts) for parts in zip(steps, cases, outcomes, strict=True)]
    return Walkthrough(columns, rows, marked, rule), sentence


def _play(caller: Caller, cases: list[Case]) -> list[Outcome]:
    """The outcomes up to the first costly one, or until the time is spent."""
    outcomes = []
    for outcome in caller.call(cases):
        outcomes.append(outcome)
        if outcome.reply.kind.is_costly or outcome.verdict is Verdict.TLE or caller.seconds_left <= 0:
            break
    return outcomes


def _telling_outcomes(
    problem: SignatureProblem, steps: list[Step], seen: list[Outcome], last: Outcome
) -> list[Outcome | None]:
    """An outcome for each step. It is None where the step was not played, or the submission refused it.

    A submission may refuse an input outside the constraints. That shows as a failure of another kind than the
    counterexample's, or as the same wrong reply to all such inputs.
    """
    outside = {index: outcome for index, outcome in enumerate(seen) if not problem.is_legal(steps[index].args)}
    refuses_all = _is_one_wrong_reply(list(outside.values()))
    telling: list[Outcome | None] = [None] * len(steps)
    for index, outcome in enumerate(seen):
        is_refusal = index in outside and not outcome.passed and (refuses_all or not same_failure(outcome, last))
        if not is_refusal:
            telling[index] = outcome
    return telling


def _is_one_wrong_reply(outcomes: list[Outcome]) -> bool:
    if len(outcomes) < 2 or any(outcome.passed for outcome in outcomes):
        return False
    return len({(outcome.reply.kind, outcome.reply.payload) for outcome in outcomes}) == 1


def _first_wrong_step(outcomes: list[Outcome | None]) -> int | None:
    for index, outcome in enumerate(outcomes):
        if outcome is not None and not outcome.passed:
            # After a step that could not be seen, the submission may have gone wrong there already.
            follows_unseen_step = index > 0 and outcomes[index - 1] is None
            return None if follows_unseen_step else index
    return None


def _answer(problem: SignatureProblem, outcome: Outcome | None) -> Any:
    if outcome is None or outcome.reply.kind is not Kind.VALUE:
        return None
    return problem.signature.decode_answer(outcome.reply.payload).result


def _row(problem: SignatureProblem, step: Step, case: Case, outcome: Outcome | None) -> list[str]:
    expected = problem.signature.shown(problem.signature.decode_answer(case.answer))
    if outcome is None:
        actual = UNSEEN
    elif outcome.reply.kind is Kind.VALUE:
        actual = problem.signature.shown(problem.signature.decode_answer(outcome.reply.payload))
    else:
        actual = TIMED_OUT if outcome.verdict is Verdict.TLE else "error"
    return [*step.row.values(), expected, actual]
