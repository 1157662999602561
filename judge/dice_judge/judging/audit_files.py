"""`check` for a problem of test files: does its checker take its answers, and does its jury get its verdicts?"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping

from ..files import scratch_folder
from ..model import CompileError, JudgeError, Report, Verdict
from ..problem.base import Answer, Case
from ..problem.file_problem import FileProblem, JuryProgram, Requirement, require_unicode
from .audit import Check
from .checkers import Validators
from .explain.counterexample import Failure
from .explain.describing import what_happened
from .jury import submission_of, why_skipped
from .play import SuiteRun, played
from .reporting import report_of_results
from .setup import Setup


def audit_files(setup: Setup, problem: FileProblem) -> Iterator[Check]:
    limits = problem.limits
    origin = ", from the jury's times" if problem.time_rule and setup.options.time_limit is None else ""
    yield Check(f"each input has its answer ({len(problem.suite.cases)})", [])
    if faults := list(_not_unicode(problem)):
        yield Check("the test files are in UTF-8", faults)
    yield Check(f"the limits are {limits.megabytes} MB and {limits.seconds:g} s{origin}", [])
    if setup.checker_program or problem.validators:
        yield _check_checker(setup, problem)
    if problem.jury:
        skipped = {program: why for program in problem.jury if (why := why_skipped(program))}
        judged = [program for program in problem.jury if program not in skipped]
        faults = [f"{_name_of(one)} {fault}" for one in judged if (fault := _disagreement(setup, problem, one))]
        title = f"the jury's submissions get their verdicts ({len(judged) - len(faults)} of {len(judged)})"
        unchecked = [f"{_name_of(program)}: {why}" for program, why in skipped.items()]
        for program in () if isinstance(problem.checker, Validators) else judged:
            if any(one.message for one in program.requirements):
                unchecked.append(f"the `message` of {_name_of(program)}: only a package's own validator gives one")
        yield Check(title, faults, unchecked)


def _not_unicode(problem: FileProblem) -> Iterator[str]:
    for case in problem.suite.cases:
        try:
            require_unicode(case)
        except JudgeError as error:
            yield str(error)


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
    said: dict[Case, str] | None = None
    if isinstance(problem.checker, Validators) and any(one.message for one in jury.requirements):
        said = problem.checker.said_to_jury = {}
    try:
        submission = submission_of(jury, problem)
        with setup.compiled(submission) as program, played(setup, submission, program) as results:
            report = report_of_results(setup, submission, results)
            for requirement in jury.requirements:
                fault = _wrong_verdict(requirement, results.whole) or _wrong_score(requirement, report, problem)
                if fault := fault or _missing_message(requirement, said):
                    return f"{fault} (for {requirement.cases})" if requirement.cases else fault
    except (CompileError, JudgeError) as error:
        wanted = _either(jury.requirements[0].required)
        return f"gets {'CE' if isinstance(error, CompileError) else 'JE'}, not {wanted}: {error}"
    if jury.is_partial and not 0 < (report.score or 0) < 100:
        return f"scores {report.score:g}, which is no partial score"
    return None


def _either(verdicts: frozenset[Verdict]) -> str:
    return " or ".join(verdict for verdict in Verdict if verdict in verdicts)


def _concerns(requirement: Requirement, name: str) -> bool:
    from ..problem.kattis.jury import matches

    return not requirement.cases or matches(requirement.cases, name)


def _wrong_verdict(requirement: Requirement, run: SuiteRun) -> str | None:
    """A folder's default is also met by a first failure of its kind."""
    if not any(_concerns(requirement, case.id) for case in run.suite.cases):
        return "has a rule that matches no case"
    results = [Failure(case, outcome) for case, outcome in run.played if _concerns(requirement, case.id)]
    if not requirement.is_stated and run.verdict in requirement.required:
        return None
    refused = [result for result in results if result.outcome.verdict not in requirement.permitted]
    if not refused and any(result.outcome.verdict in requirement.required for result in results):
        return None
    wanted = _either(requirement.permitted if refused and requirement.is_stated else requirement.required)
    failures = refused or [result for result in results if not result.outcome.passed]
    if not failures or failures[0].outcome.passed:
        return f"gets AC, not {wanted}"
    first = failures[0]
    cause = what_happened(run.caller, first).text
    return f"gets {first.outcome.verdict}, not {wanted}: The case {first.case.id} failed. {cause}".rstrip()


def _wrong_score(requirement: Requirement, report: Report, problem: FileProblem) -> str | None:
    if requirement.score is None:
        return None
    earned = sum(group.earned for group in report.groups if _concerns(requirement, group.name))
    points = round(problem.points * earned / sum(group.weight for group in report.groups), 6)
    lowest, highest = requirement.score
    if round(lowest, 6) <= points <= round(highest, 6):
        return None
    return f"scores {points:g}, not {lowest:g}" + (f" to {highest:g}" if highest != lowest else "")


def _missing_message(requirement: Requirement, said: Mapping[Case, str] | None) -> str | None:
    if said is None or not requirement.message:
        return None
    if any(requirement.message in text for case, text in said.items() if _concerns(requirement, case.id)):
        return None
    return f"never makes the validator say `{requirement.message}`"
