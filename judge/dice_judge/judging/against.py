"""The user's own solution of --against: it is the baseline, and answers the test inputs that have no answer file."""

from __future__ import annotations

import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..execution.endings import fault_behind
from ..execution.program import Program
from ..execution.replies import Kind
from ..execution.sandbox.process import Sandbox
from ..execution.tools import TOOL_LIMITS, OwnProgram, Solver
from ..model import Costs, Submission
from ..problem.file_problem import FileProblem, path_of

TITLE = "the solution of --against"


class Rival(NamedTuple):
    """That solution, once it is accepted."""

    submission: Submission
    program: Program
    costs: Costs


def answer_inputs(problem: FileProblem, own: OwnProgram, sandbox: Sandbox, folder: Path) -> None:
    """The answers go into the folder, and the problem's own folder stays as it is."""
    cases = problem.unanswered
    limits = replace(problem.limits, output_megabytes=TOOL_LIMITS.output_megabytes)
    answers: dict[bytes, bytes] = {}
    with own.compiled(None, limits, sandbox) as program, closing(Solver(own, program)) as solver:
        for case, reply in zip(cases, solver.replies([case.request for case in cases]), strict=True):
            if reply.kind is not Kind.PRINTED:
                raise own.error(fault_behind(program, reply), f" on the case {case.id}")
            answers[case.request] = os.fsencode(path_of(reply.payload).rename(folder / f"{len(answers)}.ans"))
    written = [case._replace(answer=answers.get(case.request, case.answer)) for case in problem.suite.written]
    problem.suite = replace(problem.suite, written=written)
    problem.make_room_for(answers.values())
