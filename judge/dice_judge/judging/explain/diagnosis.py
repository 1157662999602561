"""Names the catalogued mistake that a submission makes."""

from __future__ import annotations

from ...execution.replies import Kind, Reply
from ...model import Args
from ...problem.loading import Problem, Solver
from ..known import Mistake, catalogue
from ..trial import Trial
from .counterexample import Failure


def matching_mistake(problem: Problem, trial: Trial, failure: Failure) -> Mistake | None:
    """The one mistake that behaves as the submission did on every case. A near miss proves nothing."""
    if trial.cases_left:
        return None
    evidence = [(failure.case, failure.outcome), *trial.played]
    evidence.sort(key=lambda pair: pair[1].passed)  # Failures rule out the most, so they come first.
    suspects = {mistake: problem.load_solver(mistake.file) for mistake in catalogue(problem)}
    with problem.code.running("solution/known"):
        for case, outcome in evidence:
            args = problem.signature.decode_args(case.request)
            for mistake, solve in list(suspects.items()):
                if not _behaves_alike(problem, solve, args, outcome.reply):
                    del suspects[mistake]
            if not suspects:
                return None
    return next(iter(suspects)) if len(suspects) == 1 else None


def _behaves_alike(problem: Problem, solve: Solver, args: Args, reply: Reply) -> bool:
    try:
        value = solve(args)
        payload = problem.signature.encode_answer(value)
    except (Exception, SystemExit):
        return reply.kind is Kind.ERROR
    if reply.kind is not Kind.VALUE:
        return False
    return payload == reply.payload or problem.checker.same(value, problem.signature.decode_answer(reply.payload))
