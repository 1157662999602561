"""The problem's own submissions, filed by the verdict that they must get, and the catalogue of mistakes."""

from __future__ import annotations

import re
from pathlib import PurePath

from ..execution.languages import language_of
from ..model import JudgeError, Verdict
from ..problem.base import Problem
from ..problem.homework import Homework
from ..problem.signature_problem import SignatureProblem
from ..records import record
from .reference import own_solutions

WRONG = (Verdict.WA, Verdict.RE)  # Submissions with these verdicts are wrong, and not only slow or large.
_ALL_RIGHT = "solution/known/AC"  # Where there are several functions, these files are right in each.


@record
class Mistake:
    name: str
    sentence: str
    file: str


def known_submissions(problem: SignatureProblem) -> dict[str, Verdict]:
    """The reference, the baselines, and all in solution/known/<VERDICT>/."""
    found = {}
    own = own_solutions(problem)
    depth = len(PurePath(problem.layout.known).parts)
    for file in filter(language_of, problem.files):
        path = PurePath(file)
        if file in own or path.is_relative_to(_ALL_RIGHT):
            found[file] = Verdict.AC
        elif path.is_relative_to(problem.layout.known) and path.parts[depth] in Verdict.__members__:
            found[file] = Verdict(path.parts[depth])
        elif path.parts[:2] == ("solution", "known") and path.parts[2] not in problem.target.siblings:
            example = f"{problem.layout.known}/WA"
            raise JudgeError(f"{problem.folder / file}: file it in a folder named after its verdict, such as {example}")
    return found


def mistake_names(problem: Problem) -> list[str]:
    """All that a report on this problem can name."""
    if isinstance(problem, Homework):
        return list(dict.fromkeys(name for part in problem.parts for name in mistake_names(part)))
    if not isinstance(problem, SignatureProblem):
        return []
    return list(dict.fromkeys([*(mistake.name for mistake in catalogue(problem)), *problem.hooks.slip_names()]))


def catalogue(problem: SignatureProblem) -> list[Mistake]:
    """The known-wrong Python submissions that start with a docstring, which is their diagnosis."""
    mistakes = []
    for file, verdict in known_submissions(problem).items():
        if verdict not in WRONG or not file.endswith(".py"):
            continue
        if docstring := re.match(r'\s*"""(.*?)"""', problem.code.text_of(file), re.DOTALL):
            sentence = " ".join(docstring[1].split())
            mistakes.append(Mistake(PurePath(file).stem, sentence, file))
    return mistakes
