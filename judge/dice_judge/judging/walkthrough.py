"""Replays a counterexample step by step, with the problem's `trace` hook, to find where it first goes wrong."""

from __future__ import annotations

from contextlib import closing

from ..execution.runner import ORDINARY, Reset
from ..model import Args, JudgeError, Walkthrough
from ..problem.loading import Problem
from ..problem.suite import Case, make_case
from .counterexample import returned, show
from .trial import Trial
from .verdict import PASSED, Outcome, value_of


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
    seen = _observe(trial, cases, [not problem.illegal(its_args) for its_args, _, _ in steps])
    if steps[-1][0] == args:
        seen[-1] = last
    expected = [value_of(case.answer, returns) for case in cases]
    answers = [
        value
        if outcome is PASSED
        else returned(outcome, returns)[0]
        if outcome and outcome.reply.kind == "value"
        else None
        for value, outcome in zip(expected, seen, strict=True)
    ]
    marked = next((index for index, outcome in enumerate(seen) if outcome is not PASSED), None)
    if marked is not None and seen[marked] is None:
        marked = None  # it may have gone wrong in a step that we could not see
    rule, sentence = "" if marked is None or answers[marked] is None else steps[marked][2], None
    if marked is not None and answers[marked] is not None and (explain := problem.hook("explain")):
        with problem.running("solution/hooks.py", args):
            sentence, rule = map(str, explain(args, answers, marked))
    rows = [
        [
            *map(str, row.values()),
            show(value),
            show(answer) if answer is not None else "error" if outcome else "?",
        ]
        for (_, row, _), value, answer, outcome in zip(steps, expected, answers, seen, strict=True)
    ]
    return Walkthrough([*map(str, steps[0][1]), "expected", "yours"], rows, marked, rule), sentence


def _observe(trial: Trial, cases: list[Case], legal: list[bool]) -> list[Outcome | None]:
    """Each step's outcome; None where the submission declines an input outside the constraints."""
    seen: list[Outcome | None] = []
    with closing(trial.run(cases, Reset.STRICT if trial.warm.least else Reset.CHEAP)) as outcomes:
        for outcome in outcomes:
            seen.append(outcome)
            if outcome.reply.kind not in ORDINARY:
                break
    seen += [None] * (len(cases) - len(seen))
    outside = [outcome for outcome, allowed in zip(seen, legal, strict=True) if not allowed]
    # A refusal is an error, or one constant answer, from the very first step on.
    forms = {o.reply.payload if o and o.reply.kind == "value" else None for o in outside}
    refuses = len(outside) > 1 and PASSED not in outside and (len(forms) == 1 or None in forms)
    hung = [o is not None and o.reply.kind not in ORDINARY for o in seen]
    return [o if allowed or not (refuses or died) else None for o, allowed, died in zip(seen, legal, hung, strict=True)]
