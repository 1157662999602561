"""How strong a problem's cases are: the lines of its reference that they never reach, and the mutants that survive."""

from __future__ import annotations

from typing import NamedTuple

from ..problem.base import Suite
from ..problem.growing.facts import Reference
from ..problem.signature_problem import SignatureProblem

_MOST_CASES = 1000
_LONGEST_REQUEST = 20_000
_STEPS_OF_A_CASE = 100_000
_AT_ONCE = 10
_MOST_STEPS = 4_000_000


class Strength(NamedTuple):
    cases: int  # So many were followed. The others are too many or too large.
    unreached: list[int]
    mutants: int
    survivors: list[tuple[int, str]]  # Each has its line, and says what is changed there.


def strength_of(problem: SignatureProblem, suite: Suite) -> Strength:
    """For a reference in Python."""
    reference = Reference(problem)
    cases = [case for case in suite.cases if len(case.request) <= _LONGEST_REQUEST][:_MOST_CASES]
    inputs = [problem.signature.decode_args(case.request) for case in cases]
    unreached = dict(reference.facts.lines)
    survivors = list(reference.facts.mutants)
    followed = 0
    for start in range(0, len(inputs), _AT_ONCE):
        if reference.steps > _MOST_STEPS:
            break
        trials = [
            trial for trial in reference.trials(inputs[start : start + _AT_ONCE], _STEPS_OF_A_CASE) if trial.answer
        ]
        followed += len(trials)
        for trial in trials:
            unreached = {mark: line for mark, line in unreached.items() if mark not in trial.marks}
        killed = {mutant for its in reference.kills(trials, survivors) for mutant in its}
        survivors = [mutant for mutant in survivors if mutant not in killed]
    reached = [(mutant.line, mutant.words) for mutant in survivors if mutant.needs not in unreached]
    return Strength(followed, sorted(set(unreached.values())), len(reference.facts.mutants), sorted(reached))
