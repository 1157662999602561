"""`check` for a problem of test files: does its checker take its answers, and does its jury get its verdicts?"""

from __future__ import annotations

import os
from collections.abc import Iterator

from ..files import scratch_folder
from ..model import CompileError, JudgeError, Verdict
from ..problem.base import Answer
from ..problem.file_problem import FileProblem, JuryProgram
from .audit import Check
from .explain.counterexample import Failure
from .explain.describing import what_happened
from .jury import submission_of, why_skipped
from .play import played
from .reporting import report_of_results
from .setup import Setup


def audit_files(setup: Setup, problem: FileProblem) -> Iterator[Check]:
    limits = problem.limits
    origin = ", from the jury's times" if problem.time_rule and setup.options.time_limit is None else ""
    yield Check(f"each input has its answer ({len(problem.suite.cases)})", [])
    yield Check(f"the limits are {limits.megabytes} MB and {limits.seconds:g} s{origin}", [])
    if setup.checker_program or problem.validators:
        yield _check_checker(setup, problem)
    if problem.jury:
        skipped = {program: why for program in problem.jury if (why := why_skipped(program))}
        judged = [program for program in problem.jury if program not in skipped]
        faults = [f"{_name_of(one)} {fault}" for one in judged if (fault := _disagreement(setup, problem, one))]
        title = f"the jury's submissions get their verdicts ({len(judged) - len(faults)} of {len(judged)})"
        yield Check(title, faults, [f"{_name_of(program)}: {why}" for program, why in skipped.items()])


def _check_checker(setup: Setup, problem: FileProblem) -> Check:
    """A validator's answer file need not be an output, so only a checker must take it."""
    cases = problem.suite.cases
    faults = []
    warnings = []
    with scratch_folder() as folder:
        (folder / "empty").touch()
        try:
            for case in cases if setup.checker_program else ():
                problem.checker.check_output(case, case.answer)
            checked = (problem.checker.check_output(case, os.fsencode(folder / "empty")) for case in cases)
            if [one.answer for one in checked] == [Answer.RIGHT] * len(cases):
                warnings.append("it accepts an empty output for every case")
        except JudgeError as error:
            faults.append(str(error))
    takes = "takes the answers, and " if setup.checker_program else ""
    return Check(f"the checker {takes}copes with an empty output", faults, warnings=warnings)


def _name_of(program: JuryProgram) -> str:
    return f"{program.path.parent.name}/{program.path.name}"


def _disagreement(setup: Setup, problem: FileProblem, jury: JuryProgram) -> str | None:
    """It agrees if its verdict is the folder's, or if its cases keep the format's rule for that folder."""
    wanted = " or ".join(verdict for verdict in Verdict if verdict in jury.required)
    try:
        submission = submission_of(jury, problem)
        with setup.compiled(submission) as program, played(setup, submission, program) as results:
            report = report_of_results(setup, submission, results)
            run = results.whole
            verdicts = {outcome.verdict for outcome in run.outcomes.values()}
            cause = ""
            if run.first_failure is not None:
                failure = Failure(run.suite.cases[run.first_failure], run.outcomes[run.first_failure])
                cause = what_happened(run.caller, failure).text
    except (CompileError, JudgeError) as error:
        return f"gets {'CE' if isinstance(error, CompileError) else 'JE'}, not {wanted}: {error}"
    if jury.is_partial and not 0 < (report.score or 0) < 100:
        return f"scores {report.score:g}, which is no partial score"
    if report.verdict in jury.required or (verdicts & jury.required and verdicts <= jury.permitted):
        return None
    return f"gets {report.verdict}, not {wanted}: {report.message} {cause}".rstrip()
