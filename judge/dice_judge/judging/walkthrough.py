"""Replays a counterexample step by step, with the problem's `trace` hook, to find where it first goes wrong."""

from __future__ import annotations

from contextlib import closing
from typing import Any

from ..execution.runner import ORDINARY, Reset
from ..model import Args, JudgeError, Walkthrough
from ..problem.loading import Problem
from ..problem.suite import Case, make_case
from .counterexample import show
from .trial import Trial
from .verdict import PASSED, Outcome, same_failure, value_of


def walk_through(problem: Problem, trial: Trial, args: Args, last: Outcome) -> tuple[Walkthrough | None, str | None]:
    """The table, and a sentence on what the first wrong step shows, if the evidence allows one."""
    if not (trace := problem.hook("trace")):
        return None, None
    returns = problem.signature.returns
    with problem.running("solution/hooks.py", args):
        steps = [(tuple(step["args"]), dict(step["row"]), str(step["rule"])) for step in trace(*args)]
    try:
        cases = [make_case(problem, its_args) for its_args, _, _ in steps]
    except JudgeError:  # the reference itself need not cope with an illegal input
        return None, None
    if not cases:
        return None, None
    seen = _observe(trial, cases, [not problem.illegal(its_args) for its_args, _, _ in steps], last)
    if steps[-1][0] == args:
        seen[-1] = last
    answers = [_answer(case, outcome, returns) for case, outcome in zip(cases, seen, strict=True)]
    marked = next((index for index, outcome in enumerate(seen) if outcome not in (PASSED, None)), None)
    if marked and seen[marked - 1] is None:
        marked = None  # it may have gone wrong in a step that we could not see
    sentence, rule = None, ""
    if marked is not None and answers[marked] is not None:
        rule = steps[marked][2]
        if explain := problem.hook("explain"):
            with problem.running("solution/hooks.py", args):
                sentence, rule = map(str, explain(args, answers, marked))
    rows = []
    for (_, row, _), case, answer, outcome in zip(steps, cases, answers, seen, strict=True):
        theirs = "?" if outcome is None else "error" if answer is None else show(answer)
        rows.append([*map(str, row.values()), show(value_of(case.answer, returns)), theirs])
    return Walkthrough([*map(str, steps[0][1]), "expected", "yours"], rows, marked, rule), sentence


def _answer(case: Case, outcome: Outcome | None, returns: str) -> Any:
    if outcome is None or outcome.reply.kind != "value":
        return None
    return value_of(case.answer if outcome is PASSED else outcome.reply.payload, returns)


def _observe(trial: Trial, cases: list[Case], legal: list[bool], last: Outcome) -> list[Outcome | None]:
    """Each step's outcome; None where the submission declines an input outside the constraints."""
    seen: list[Outcome] = []
    with closing(trial.run(cases, Reset.STRICT if trial.warm.least else Reset.CHEAP)) as outcomes:
        for outcome in outcomes:
            seen.append(outcome)
            if outcome.reply.kind not in ORDINARY:
                break
    # Outside the constraints, a refusal is a failure of another kind, or the same reply to every step.
    outside = [outcome for outcome, allowed in zip(seen, legal, strict=False) if not allowed]
    constant = len(outside) > 1 and PASSED not in outside and len({outcome.reply[:2] for outcome in outside}) == 1
    telling = [
        outcome if allowed or outcome is PASSED or (same_failure(outcome, last) and not constant) else None
        for outcome, allowed in zip(seen, legal, strict=False)
    ]
    return telling + [None] * (len(cases) - len(seen))
