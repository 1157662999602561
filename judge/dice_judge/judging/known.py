"""The problem's own submissions, filed by the verdict that they must get, and the catalogue of mistakes."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from ..execution.languages import language_of
from ..model import Args, JudgeError, Verdict
from ..problem import wire
from ..problem.loading import Problem
from ..problem.suite import Case
from ..problem.values import matches
from ..text import decode
from .verdict import PASSED, Outcome, value_of


@dataclass(frozen=True)
class Mistake:
    name: str
    sentence: str
    file: str


def known_submissions(problem: Problem) -> dict[str, Verdict]:
    """The reference, the baselines, and all in solution/known/<VERDICT>/."""
    found = {}
    for file in problem.files:
        path = PurePath(file)
        if not language_of(file):
            continue
        if path.parent == PurePath("solution") and path.stem == problem.signature.cls:
            found[file] = Verdict.AC
        elif path.parts[:2] == ("solution", "known"):
            if path.parts[2] not in Verdict.__members__:
                raise JudgeError(f"{problem.folder / file}: file it in a folder named after its verdict, such as WA")
            found[file] = Verdict(path.parts[2])
    return found


def catalogue(problem: Problem) -> list[Mistake]:
    """The known-wrong Python submissions that start with a docstring, which is their diagnosis."""
    mistakes = []
    for file, verdict in known_submissions(problem).items():
        wrong = verdict in (Verdict.WA, Verdict.RE) and file.endswith(".py")
        if wrong and (docstring := re.match(r'\s*"""(.*?)"""', decode(problem.files[file]), re.DOTALL)):
            mistakes.append(Mistake(PurePath(file).stem, " ".join(docstring[1].split()), file))
    return mistakes


def match(problem: Problem, evidence: Sequence[tuple[Case, Outcome]]) -> Mistake | None:
    """The one catalogued mistake that behaves as the submission did on every case: a near miss proves nothing."""
    candidates = [(mistake, problem.solver(mistake.file)) for mistake in catalogue(problem)]
    with problem.running("solution/known"):
        for case, outcome in sorted(evidence, key=lambda pair: pair[1] is PASSED):
            args = problem.decode(case.request)
            candidates = [
                pair for pair in candidates if _agrees(pair[1], args, case, outcome, problem.signature.returns)
            ]
            if not candidates:
                break
    return candidates[0][0] if len(candidates) == 1 else None


def _agrees(solve: Callable[[Args], object], args: Args, case: Case, outcome: Outcome, returns: str) -> bool:
    try:
        value = solve(args)
        payload = wire.encode([returns], [value])
    except (Exception, SystemExit):
        return outcome.reply.kind == "error"
    if outcome.reply.kind != "value":
        return False
    theirs = case.answer if outcome is PASSED else outcome.reply.payload
    return payload == theirs or ("double" in returns and matches(returns, value, value_of(theirs, returns)))
