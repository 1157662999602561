"""Makes the test files that a problem lacks: inputs from its generators, and answers from a solution."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from .. import cache
from ..execution.running.endings import fault_behind
from ..execution.running.replies import Kind
from ..execution.running.tools import TOOL_LIMITS, OwnProgram, Solver, Tool
from ..execution.sandbox.process import Sandbox
from ..model import JudgeError
from ..problem.base import Answer, Case, Limits
from ..problem.on_files.file_problem import FileProblem, InputRecipe, path_of
from ..text import counted
from .checkers import TestlibInteractor
from .jury import own_program

_INPUT = "{}.in"
_ANSWER = "{}.ans"


def complete_package(problem: FileProblem, sandbox: Sandbox, scratch: Path, on_wait: Callable[[str], None]) -> None:
    """What its own programs make is kept in the cache. The package's folder stays as it is."""

    def fill(folder: Path) -> None:
        lacking = counted(sum(not case.answer for case in problem.suite.cases), "test")
        on_wait(f"The package lacks files for {lacking}, so its own programs make them, once.")
        _generate(problem, sandbox, folder)
        _take_files(problem, folder)
        if problem.main_solution and not all(case.answer for case in problem.suite.cases):
            _answer(
                problem, own_program("the main solution", problem.main_solution, problem), TOOL_LIMITS, sandbox, folder
            )

    _take_files(problem, cache.folder("tests", (problem.digest, cache.judge_digest()), fill, scratch))


def answer_inputs(problem: FileProblem, solution: OwnProgram, sandbox: Sandbox, folder: Path) -> None:
    """For the solution of --against, which must keep the problem's limits."""
    limits = replace(problem.limits, output_megabytes=TOOL_LIMITS.output_megabytes)
    _answer(problem, solution, limits, sandbox, folder)
    _take_files(problem, folder)


def _take_files(problem: FileProblem, folder: Path) -> None:
    """Gives each case the files that were made for it, which are named after its place in the suite."""

    def made(pattern: str, number: int) -> bytes:
        path = folder / pattern.format(number)
        return os.fsencode(path) if path.exists() else b""

    cases = [
        case._replace(request=made(_INPUT, number) or case.request, answer=made(_ANSWER, number) or case.answer)
        for number, case in enumerate(problem.suite.cases)
    ]
    problem.use_suite(replace(problem.suite, written=cases))


def _answer(problem: FileProblem, own: OwnProgram, limits: Limits, sandbox: Sandbox, folder: Path) -> None:
    """In an interactive problem, an answer is what the interactor writes about its dialogue with the solution."""
    cases = [case for case in problem.suite.cases if not case.answer]
    numbers = {case.request: number for number, case in enumerate(problem.suite.cases)}

    def path_for(case: Case) -> Path:
        return folder / _ANSWER.format(numbers[case.request])

    partner = problem.checker if isinstance(problem.checker, TestlibInteractor) else None
    if partner:
        partner.keeps_outputs_in = path_for
    with own.compiled(None, limits, sandbox, checker=partner) as program, closing(Solver(own, program)) as solver:
        for case, reply in zip(cases, solver.replies([case.request for case in cases]), strict=True):
            if reply.kind is not Kind.PRINTED:
                raise own.error(fault_behind(program, reply), f" on the case {case.id}")
            if partner is None:
                path_of(reply.payload).rename(path_for(case))
            elif (checked := partner.check_output(case, reply.payload)).answer is not Answer.RIGHT:
                raise own.error(checked.reason, f" on the case {case.id}")
    if partner:
        partner.keeps_outputs_in = None


def _generate(problem: FileProblem, sandbox: Sandbox, folder: Path) -> None:
    by_generator: dict[Path, list[tuple[int, InputRecipe]]] = defaultdict(list)
    for number, case in enumerate(problem.suite.cases):
        if recipe := problem.recipes.get(case.request):
            by_generator[recipe.generator].append((number, recipe))
    for path, recipes in by_generator.items():
        own = own_program("the generator", path, problem)
        with own.compiled(None, TOOL_LIMITS, sandbox) as program, closing(Tool(own, program, "maker")) as tool:
            last = None
            for number, recipe in recipes:
                if not (recipe.file and last and last.arguments == recipe.arguments):  # One run may write many.
                    tool.start(recipe.arguments)
                    ended = tool.finish()
                    if ended.reply.kind is not Kind.PRINTED:
                        raise tool.error(ended, f" on test {number + 1}")
                last = recipe
                made = _written(tool, recipe) if recipe.file else ended.output
                made.rename(folder / _INPUT.format(number))


def _written(tool: Tool, recipe: InputRecipe) -> Path:
    """Polygon lets a generator put zeros before the file's number."""
    for zeros in ("", "0", "00") if recipe.file.isdigit() else ():
        if (path := tool.written(zeros + recipe.file)).stat().st_size:
            return path
    raise JudgeError(f"{recipe.generator}: the generator wrote no file {recipe.file}")
