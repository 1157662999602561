"""What a submission is timed against: the user's own solution, the problem's, or the jury's."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import NamedTuple

from ... import cache
from ...execution.adapters.adapter import Adapter
from ...execution.languages import language_of
from ...execution.program import Program, adapter_for
from ...model import Costs, JudgeError, Submission
from ...problem.loading import with_signature
from ...problem.on_files.file_problem import FileProblem
from ...problem.signature_problem import SignatureProblem
from ..costs import costs_of
from ..play import played
from ..reference import generous, solution_in
from ..setup import Setup


class Sides(NamedTuple):
    """Both are calls, or both are whole programs."""

    program: Program
    baseline: Program
    baseline_costs: Costs = Costs()
    against: str = ""  # This is the name of the user's own baseline.


@contextmanager
def sides_for(setup: Setup, submission: Submission, program: Program) -> Iterator[Sides]:
    problem = setup.problem
    if problem.is_interactive:
        raise JudgeError("in an interactive problem, much of the time is the interactor's")
    with ExitStack() as files:
        if rival := setup.rival:
            sides = [program, rival.program]
            if program.adapter.target.is_program != rival.program.adapter.target.is_program:
                pairs = zip((submission, rival.submission), sides, strict=True)
                sides = [_as_whole_program(setup, source, side, files) for source, side in pairs]
            yield Sides(sides[0], sides[1], rival.costs, rival.submission.name)
            return
        if isinstance(problem, FileProblem):
            source = _jury_baseline(problem, program.adapter)
        else:
            source = _own_baseline(with_signature(problem, "a benchmark"), program.adapter)
        baseline = files.enter_context(setup.compiled(source, is_baseline=True))
        costs = _jury_costs(setup, source, baseline) if isinstance(problem, FileProblem) else Costs()
        # A reference in Python need not keep the limit on the largest cases.
        yield Sides(program, baseline.with_seconds(generous(problem.limits).seconds), costs)


def _as_whole_program(setup: Setup, submission: Submission, program: Program, files: ExitStack) -> Program:
    if program.adapter.target.is_program:
        return program
    adapter = adapter_for(program.language, setup.problem.signature, is_program=True)
    wrapped = adapter.baseline(submission.main, program.language)
    return files.enter_context(setup.compiled(replace(wrapped, others=submission.others, is_exempt=True)))


def _own_baseline(problem: SignatureProblem, adapter: Adapter) -> Submission:
    file = f"solution/{problem.name}{adapter.language.suffixes[0]}"
    if file not in problem.files:
        file = problem.reference_file
    if file not in problem.files:
        raise JudgeError("this copy of the problem has no solution to compare with")
    its_language = language_of(file)
    assert its_language
    solution = solution_in(problem, file)
    if not solution.is_program:
        return replace(adapter.baseline(solution.main, its_language), others=solution.others)
    if not adapter.target.is_program:
        raise JudgeError("the problem's only solution is a whole program, which cannot be compared with a call")
    return solution


def _jury_baseline(problem: FileProblem, adapter: Adapter) -> Submission:
    """The first accepted submission in the same language, or else in any."""
    from ..jury import submission_of, why_skipped

    accepted = [submission_of(one, problem) for one in problem.jury if one.is_accepted and not why_skipped(one)]
    if not accepted:
        raise JudgeError("the problem has no accepted submission to compare with; name one with --against")
    return next((one for one in accepted if language_of(one.main.typed_name) is adapter.language), accepted[0])


def _jury_costs(setup: Setup, source: Submission, baseline: Program) -> Costs:
    """The jury's slowest cases may be others than the submission's."""

    def measure() -> list[tuple[int, float]]:
        with played(setup, source, baseline) as results:
            return list(costs_of(setup, results).slowest)

    return Costs(slowest=cache.value(("costs", setup.problem.digest, source.main.sha256), measure))
