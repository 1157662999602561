"""Turns a failed case into the smallest one that fails alike, and says what happened there."""

from __future__ import annotations

import json
import math
import signal
from collections.abc import Sequence
from contextlib import closing
from itertools import groupby
from typing import Any

from ..execution import replies
from ..execution.language import Fault
from ..execution.program import Program
from ..execution.runner import ORDINARY, Reset
from ..model import Args, Verdict
from ..problem.loading import Problem
from ..problem.suite import Case, make_case
from ..text import clip
from .shrink import shrink, size
from .trial import Trial
from .verdict import PASSED, Outcome, same_failure, value_of

_MAX_COSTLY = 60  # attempts that end the process; a time-out counts as 30


def minimise(
    problem: Problem, trial: Trial, cases: Sequence[Case], outcomes: Sequence[Outcome], first: int
) -> tuple[Case, Outcome, bool]:
    """A case that fails like `cases[first]`, its outcome alone, and whether it was shrunk."""
    target, params = outcomes[first], problem.signature.params
    if target.verdict in (Verdict.WA, Verdict.RE) and target.reply.kind in (*ORDINARY, "crash", "ended"):
        alike = [cases[index] for index, got in enumerate(outcomes) if got is not PASSED and same_failure(got, target)]
        shortest = sorted(alike, key=lambda case: len(case.request))[:20]
        start = min((problem.decode(case.request) for case in shortest), key=lambda args: size(params, args))
        # If leftovers mislead the cheap reset, the result does not fail alone, and a stricter one must do.
        for reset in (Reset.CHEAP, Reset.STRICT):
            args = shrink(params, start, lambda args: not problem.illegal(args), _Oracle(problem, trial, target, reset))
            case = make_case(problem, args)
            if same_failure(outcome := trial.alone(case), target):
                return case, outcome, True
    return cases[first], target, False


class _Oracle:
    def __init__(self, problem: Problem, trial: Trial, target: Outcome, reset: Reset) -> None:
        self.problem, self.trial, self.target, self.reset = problem, trial, target, reset
        self.costly = 0

    def __call__(self, inputs: list[Args]) -> Args | None:
        if self.costly >= _MAX_COSTLY or self.trial.overdue:
            return None
        found = None
        cases = [make_case(self.problem, args) for args in inputs]
        with closing(self.trial.run(cases, self.reset)) as outcomes:
            for outcome, args in zip(outcomes, inputs, strict=True):
                found = found or (args if same_failure(outcome, self.target) else None)
                # Ordinary replies are read to the end, which keeps the process for the next batch.
                if outcome.reply.kind not in ORDINARY or self.trial.warm.least == Reset.PROCESS:
                    self.costly += 30 if outcome.verdict is Verdict.TLE else 1
                    if found or self.costly >= _MAX_COSTLY:
                        break
        return found


def show(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def returned(outcome: Outcome, returns: str) -> tuple[Any, str]:
    """What came back, as a JSON value and as text."""
    if outcome.reply.kind == "value":
        value = value_of(outcome.reply.payload, returns)
        numbers = (value if isinstance(value, list) else [value]) if "double" in returns else []
        return value if all(map(math.isfinite, numbers)) else show(value), show(value)
    if outcome.reply.kind == "odd":
        return (replies.text_of(outcome.reply.payload),) * 2
    return None, "nothing"


def what_happened(program: Program, outcome: Outcome, expected: Any) -> Fault:
    kind, payload, _ = outcome.reply
    limits, returns = program.shop.limits, program.shop.signature.returns
    if kind in ("error", "crash"):
        fault = program.language.clarify(program.shop, replies.fault_of(payload))
        return Fault(fault.text, tuple(line for line, _ in groupby(fault.lines)))
    if kind == "exit" or (kind in ("died", "ended") and not payload.startswith(b"-")):
        status = "" if kind == "exit" else f" with status {replies.text_of(payload[:4])}"
        return Fault(
            f"The program exited{status} instead of returning. Return the answer; what is printed is ignored.",
            replies.fault_of(payload).lines if kind == "exit" else (),
        )
    if kind in ("died", "ended"):
        names = {b"-%d" % number: number.name for number in signal.Signals}
        return Fault(f"The program was killed by {names.get(payload, 'a signal')}.")
    actual, text = returned(outcome, returns)
    if kind == "odd":
        hint = " Return the answer; what is printed is ignored." if text in ("None", "null", "undefined") else ""
        return Fault(f"Returned {clip(text, 120)}, which is not the expected {returns}.{hint}")
    if kind == "value":
        if isinstance(actual, list) and len(actual) != len(expected):
            return Fault(f"Returned {len(actual)} elements instead of {len(expected)}.")
        return Fault("The answer differs from the reference's.")
    return Fault(
        {
            "cpu": f"A call used more than {limits.seconds:g} s of CPU time. Look for a loop that never ends.",
            "wall": f"A call slept or waited for more than twice the limit of {limits.seconds:g} s.",
            "memory": f"A call needed more than {limits.megabytes} MB of memory.",
            "output": "A call printed more than 8 MB. Remove the debug output, or the loop that repeats it.",
            "disk": "A call wrote more than 32 MB of files. The method needs none.",
            "processes": "A call started too many processes or threads.",
        }.get(kind, "The program wrote to the judge's own channel (file descriptor 4).")
    )
