"""Runs a solution beside a brute force on made-up inputs until they differ, and then finds a small such input."""

from __future__ import annotations

import shlex
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from copy import copy
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from ...execution.running.tools import TOOL_LIMITS, OwnProgram, Solver, Tool
from ...model import Args, CompileError, Group, JudgeError, Report, Submission, Verdict
from ...problem.base import Case, Suite, Tuples
from ...problem.generation import generate, widest_group
from ...problem.homework import Homework
from ...problem.loading import with_signature
from ...problem.signature_problem import SignatureProblem
from ...records import record
from ..caller import Caller, caller_of
from ..explain import explained
from ..play import Results, SuiteRun, allowed_array_forms, run_suite
from ..reference import Reference, generous
from ..reporting import blank_report, identified, report_of_compile_error
from ..setup import Setup
from .arguments import Arguments
from .generator import GROUP, Search

_LEAST_SECONDS_TO_SHRINK = 10
_SECONDS_FOR_A_BATCH = 0.2
_INPUTS_IN_A_ROUND = 1000  # The constraints give this many at a time, or else as many as have so many elements.
_ELEMENTS_IN_A_ROUND = 1_000_000


@record
class Stress:
    submission: Submission
    brute: OwnProgram
    generator: OwnProgram | None  # Without one, the problem's constraints generate.
    arguments: Arguments
    seconds: float
    folder: Path  # The files of a finding are left in this scratch folder.
    on_progress: Callable[[str], None]


def stressed(setup: Setup, stress: Stress) -> tuple[Report, Case | None]:
    """The report, and the case that failed. Raises JudgeError for a fault of the brute force or the generator."""
    problem = setup.problem
    if isinstance(problem, Homework):
        raise problem.one_at_a_time("`stress`")
    if problem.is_interactive:
        raise JudgeError(f"{problem.folder}: an interactive problem has no output to hold against a brute force's")
    if stress.generator and problem.signature:
        raise JudgeError(f"{problem.folder}: its constraints generate the inputs, so drop either --gen or --problem")
    if stress.generator:
        setup.load_suite(stress.on_progress)  # This gives the checker and the time limit.
    if problem.checker.is_undecided:
        raise JudgeError(f"{problem.folder}: this copy cannot tell a right answer; drop --problem, and pass --checker")
    output_megabytes = TOOL_LIMITS.output_megabytes if stress.generator else problem.limits.output_megabytes
    total_seconds = problem.limits.total_seconds + 2 * stress.seconds
    problem.limits = replace(problem.limits, output_megabytes=output_megabytes, total_seconds=total_seconds)
    setup = Setup(setup.options, problem, setup.sandbox, Suite([], [], {}))
    try:
        with setup.compiled(stress.submission) as program, caller_of(program, problem.checker) as caller:
            if stress.generator:
                report, case = _with_generator(setup, stress, stress.generator, caller)
            else:
                report, case = _with_constraints(setup, stress, caller)
    except CompileError as error:
        report, case = report_of_compile_error(setup, stress.submission, error), None
    return identified(report, setup, stress.submission), case


def _with_generator(setup: Setup, stress: Stress, generator: OwnProgram, caller: Caller) -> tuple[Report, Case | None]:
    limits = generous(setup.problem.limits)
    # testlib.h takes several seconds to compile.
    has_library = bool(generator.submission.others) or b"testlib.h" in generator.submission.main.data
    with (
        stress.brute.compiled(None, limits, setup.sandbox) as brute,
        generator.compiled(None, limits, setup.sandbox, is_kept=has_library) as its_program,
        closing(Solver(stress.brute, brute)) as solver,
        closing(Tool(generator, its_program, role="generator")) as tool,
    ):
        search = Search(caller, solver, tool, stress.arguments, stress.folder, stress.on_progress)
        first = search.first_finding(setup.options.seed + 1, stress.seconds)
        if first is None:
            return _without_finding(setup, stress, search.tried, len(search.distinct)), None
        finding = search.smallest(first, max(_LEAST_SECONDS_TO_SHRINK, stress.seconds))
    run = SuiteRun(Suite([finding.case], [], {}), caller, {0: finding.outcome}, frozenset())
    report = _with_finding(setup, stress, run, search.tried)
    if report.counterexample:
        is_smaller = finding.input.size < first.input.size or finding.is_replayed
        is_lowered = finding.is_replayed or finding.input.values != first.input.values
        example = replace(report.counterexample, shrunk=is_smaller, cut_short=finding.is_cut_short)
        report = replace(report, counterexample=replace(example, chosen=is_smaller and not is_lowered))
    if stress.arguments.ranges and not finding.is_replayed:
        words = stress.arguments.filled(finding.input.seed, finding.input.values)
        report = report.with_notes(f"The input is that of: {shlex.join([generator.submission.name, *words])}")
    return report, finding.case


def _with_constraints(setup: Setup, stress: Stress, caller: Caller) -> tuple[Report, Case | None]:
    """The brute force stands in for the problem's reference."""
    problem = with_signature(setup.problem, "`stress` without --gen")
    if not problem.spec.generating:
        raise JudgeError(f"{problem.folder}: it generates no inputs; drop --problem, and pass --gen")
    brute = stress.brute
    file = str((brute.folder / brute.submission.name).absolute())
    original = copy(problem)  # Its own reference says which inputs are legal.
    problem.use_reference(file, Reference(brute, problem, setup.sandbox).answers)
    array_forms = allowed_array_forms(setup, caller.program)
    inputs = _inputs(original, setup.options.seed)
    distinct: set[int] = set()
    tried = 0
    batch_size = 1
    deadline = None
    while deadline is None or time.monotonic() < deadline:
        started = time.monotonic()
        made = enumerate(problem.make_cases(islice(inputs, batch_size)), tried + 1)
        cases = [case._replace(group=GROUP, id=f"input {number}") for number, case in made]
        run = run_suite(Suite([], cases, {}), caller, array_forms, problem.tuples is Tuples.BOTH)
        if run.first_failure is not None:
            return _with_finding(setup, stress, run, tried + run.first_failure + 1), cases[run.first_failure]
        tried += len(run.outcomes)
        distinct.update(hash(case.request) for case in cases)
        stress.on_progress(f"{tried:,} inputs")
        deadline = deadline or time.monotonic() + stress.seconds  # The first batch includes compiling.
        if time.monotonic() - started < _SECONDS_FOR_A_BATCH:
            batch_size = min(2 * batch_size, _INPUTS_IN_A_ROUND)
    return _without_finding(setup, stress, tried, len(distinct)), None


def _inputs(problem: SignatureProblem, seed: int) -> Iterator[Args]:
    """Each round has its shortest first, since a brute force may cope with no others."""
    affordable = _ELEMENTS_IN_A_ROUND // max(1, widest_group(problem).signature.most_elements)
    wanted = max(20, min(_INPUTS_IN_A_ROUND, affordable))
    has_asserts = b"assert " in problem.files.get(problem.python_reference, b"")
    for number in count():
        inputs = generate(problem, f"stress {seed} {number}", wanted)
        if has_asserts:
            inputs = [args for args, _ in problem.answered(inputs)]
        yield from sorted(inputs, key=lambda args: len(repr(args)))


def _with_finding(setup: Setup, stress: Stress, run: SuiteRun, tried: int) -> Report:
    report = blank_report(setup, stress.submission.name, run.verdict, "It differs from the brute force.")
    report = replace(report, groups=[Group(GROUP, tried - 1, tried, weight=1.0)])
    return explained(report, setup, stress.submission, Results(run), wants_smallest=True)


def _without_finding(setup: Setup, stress: Stress, tried: int, distinct: int) -> Report:
    report = blank_report(setup, stress.submission.name, Verdict.AC, f"No difference on {tried:,} inputs.")
    report = replace(report, score=100.0, groups=[Group(GROUP, tried, tried, weight=1.0)])
    if 2 * distinct > tried:
        return report
    advice = ""
    if stress.generator:
        advice = " Does the generator use its seed?" if stress.arguments.has_seed else " Give the generator a {seed}."
    return report.with_notes(f"Only {distinct:,} of the inputs were different ones.{advice}")
