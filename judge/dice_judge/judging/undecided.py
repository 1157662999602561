"""`compare: unknown`: a kit has one right answer to each case, but not the hook that knows the others."""

from __future__ import annotations

from dataclasses import replace

from ..model import Report, Verdict
from .explain.counterexample import Failure
from .explain.describing import counterexample_of
from .play import Trial


def unless_undecided(report: Report, trial: Trial) -> Report:
    """For a trial with no failure. An answer that differs may be right or wrong, so it leaves no verdict."""
    caller = trial.caller
    decode = caller.program.signature.decode_answer
    differing = []
    for case, outcome in trial.played:
        if not caller.checker.same(decode(case.answer), decode(outcome.reply.payload)):
            differing.append(Failure(case, outcome))
    if not differing:
        return report
    shortest = min(differing, key=lambda failure: len(failure.case.request))
    message = (
        f"No verdict: every case got an answer, but {len(differing):,} of {len(trial.outcomes):,} differ from the "
        "stored ones. This problem has several right answers, and this copy cannot tell which. Check yours by hand."
    )
    example = counterexample_of(caller.program, shortest, shortest.case)
    return replace(report, verdict=Verdict.JE, score=None, message=message, counterexample=example)
