"""`check` for a problem of test files: does its checker take its answers, and does its jury get its verdicts?"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from ..files import scratch_folder
from ..model import CompileError, JudgeError, Report, Verdict
from ..problem.base import Answer, Case
from ..problem.on_files.file_problem import FileProblem, JuryProgram, Requirement, require_unicode
from ..reports.line import aligned
from ..reports.speed import bar
from .audit import Check
from .caller import caller_of
from .checkers import Validators
from .costs import peak_of
from .explain.counterexample import Failure
from .explain.describing import what_happened
from .jury import submission_of, why_skipped
from .play import SuiteRun, played
from .reporting import report_of_results
from .setup import Setup

Progress = Callable[[str], None]
# These two are the Kattis format's defaults for `ac_to_time_limit` and `time_limit_to_tle`.
_ROOM_BELOW = 2.0
_ROOM_ABOVE = 1.5
_OVERTIME = 2  # To see how far it is off, a submission that is too slow gets this many times the limit.
_BAR = 20


def audit_files(setup: Setup, problem: FileProblem, on_progress: Progress) -> Iterator[Check]:
    limits = problem.limits
    origin = ", from the jury's times" if problem.time_rule and setup.options.time_limit is None else ""
    title = "the interactor has its inputs" if problem.is_interactive else "each input has its answer"
    yield Check(f"{title} ({len(problem.suite.cases)})", [])
    if faults := list(_not_unicode(problem)):
        yield Check("the test files are in UTF-8", faults)
    yield Check(f"the limits are {limits.megabytes} MB and {limits.seconds:g} s{origin}", [])
    if (problem.checker_path or problem.validators) and not problem.is_interactive:
        yield _check_checker(problem)
    if problem.jury:
        yield from _check_jury(setup, problem, on_progress)


class JuryResult(NamedTuple):
    """What became of one of the jury's submissions."""

    name: str
    verdict: Verdict
    fault: str | None  # This says how it misses what the package demands.
    seconds: float | None = None  # Its slowest case took so long, if it ran.
    must_be_accepted: bool = False
    was_stopped: bool = False  # It would have taken longer still.


def _check_jury(setup: Setup, problem: FileProblem, on_progress: Progress) -> Iterator[Check]:
    skipped = {program: why for program in problem.jury if (why := why_skipped(program))}
    judged = [program for program in problem.jury if program not in skipped]
    results = []
    for done, program in enumerate(judged):
        on_progress(f"{_name_of(program)} ({done + 1} of {len(judged)})")
        results.append(_result_of(setup, problem, program))
    faults = [f"{result.name} {result.fault}" for result in results if result.fault]
    title = f"the jury's submissions get their verdicts ({len(judged) - len(faults)} of {len(judged)})"
    unchecked = [f"{_name_of(program)}: {why}" for program, why in skipped.items()]
    for program in () if isinstance(problem.checker, Validators) else judged:
        if any(one.message for one in program.requirements):
            unchecked.append(f"the `message` of {_name_of(program)}: only a package's own validator gives one")
    yield Check(title, faults, unchecked, details=_table_of(results, problem.limits.seconds))
    yield from _check_margin(results, problem.limits.seconds)


def _table_of(results: Sequence[JuryResult], limit: float) -> list[str]:
    table = [["submission", "", "slowest", f"limit {limit:g} s"]]
    for result in sorted(results, key=lambda result: result.seconds or 0):
        figures = ["", ""] if result.seconds is None else [_time_of(result), bar(result.seconds / limit, _BAR)]
        table.append([result.name, result.verdict.value, *figures])
    return aligned(table) if results else []


def _time_of(result: JuryResult) -> str:
    return f"over {result.seconds:g} s" if result.was_stopped else f"{result.seconds:.3f} s"


def _check_margin(results: Sequence[JuryResult], limit: float) -> Iterator[Check]:
    """On another machine, a submission that is near the limit may fall on its other side."""
    sides = []
    warnings = []
    right = [(one.seconds, one) for one in results if one.seconds and one.must_be_accepted and not one.fault]
    slow = [(one.seconds, one) for one in results if one.seconds and one.verdict is Verdict.TLE and not one.fault]
    if right:
        seconds, slowest = max(right, key=itemgetter(0))
        sides.append(f"{limit / seconds:,.1f} times the slowest accepted time")
        if seconds * _ROOM_BELOW > limit:
            warnings.append(f"{slowest.name} takes {_time_of(slowest)}, so a slower machine may reject it")
    if slow:
        seconds, quickest = min(slow, key=itemgetter(0))
        sides.append(f"{'under ' * quickest.was_stopped}{limit / seconds:.2g} times the quickest TLE's")
        if seconds < limit * _ROOM_ABOVE:
            warnings.append(f"{quickest.name} takes {_time_of(quickest)}, so a faster machine may accept it")
    if sides:
        yield Check(f"the time limit is {' and '.join(sides)}", [], warnings=warnings)


def _not_unicode(problem: FileProblem) -> Iterator[str]:
    for case in problem.suite.cases:
        try:
            require_unicode(case)
        except JudgeError as error:
            yield str(error)


def _check_checker(problem: FileProblem) -> Check:
    """A validator's answer file need not be an output, so only a checker must take it."""
    cases = problem.suite.cases
    faults = []
    warnings = []
    with scratch_folder() as folder:
        (folder / "empty").touch()
        try:
            for case in cases if problem.checker_path else ():
                problem.checker.check_output(case, case.answer)
            checked = (problem.checker.check_output(case, os.fsencode(folder / "empty")) for case in cases)
            if [one.answer for one in checked] == [Answer.RIGHT] * len(cases):
                warnings.append("it accepts an empty output for every case")
        except JudgeError as error:
            faults.append(str(error))
    takes = "takes the answers, and " if problem.checker_path else ""
    return Check(f"the checker {takes}copes with an empty output", faults, warnings=warnings)


def _name_of(program: JuryProgram) -> str:
    return f"{program.path.parent.name}/{program.path.name}"


def _result_of(setup: Setup, problem: FileProblem, jury: JuryProgram) -> JuryResult:
    said: dict[Case, str] | None = None
    if isinstance(problem.checker, Validators) and any(one.message for one in jury.requirements):
        said = problem.checker.said_to_jury = {}
    try:
        submission = submission_of(jury, problem)
        with setup.compiled(submission) as program, played(setup, submission, program) as results:
            report = report_of_results(setup, submission, results)
            fault = _disagreement(jury, problem, results.whole, report, said)
            seconds, was_stopped = _slowest_time(results.whole)
            return JuryResult(_name_of(jury), report.verdict, fault, seconds, jury.is_accepted, was_stopped)
    except (CompileError, JudgeError) as error:
        verdict = Verdict.CE if isinstance(error, CompileError) else Verdict.JE
        fault = f"gets {verdict}, not {_either(jury.requirements[0].required)}: {error}"
        return JuryResult(_name_of(jury), verdict, fault)


def _slowest_time(run: SuiteRun) -> tuple[float, bool]:
    """And whether it was stopped there. A case that broke the time limit is run again under a longer one."""
    seconds = peak_of(run).seconds
    longer = _OVERTIME * run.caller.program.limits.seconds
    run.caller.stop()
    with caller_of(run.caller.program.with_seconds(longer), run.caller.checker) as patient:
        for case in (case for case, outcome in run.played if outcome.verdict is Verdict.TLE):
            outcome = patient.call_alone(case)
            if outcome.verdict is Verdict.TLE:
                return longer, True
            seconds = max(seconds, outcome.reply.usage.seconds)
    return seconds, False


def _disagreement(
    jury: JuryProgram, problem: FileProblem, run: SuiteRun, report: Report, said: Mapping[Case, str] | None
) -> str | None:
    for requirement in jury.requirements:
        fault = _wrong_verdict(requirement, run) or _wrong_score(requirement, report, problem)
        if fault := fault or _missing_message(requirement, said):
            return f"{fault} (for {requirement.cases})" if requirement.cases else fault
    if jury.is_partial and not 0 < (report.score or 0) < 100:
        return f"scores {report.score:g}, which is no partial score"
    return None


def _either(verdicts: frozenset[Verdict]) -> str:
    return " or ".join(verdict for verdict in Verdict if verdict in verdicts)


def _concerns(requirement: Requirement, name: str) -> bool:
    from ..problem.on_files.kattis.jury import matches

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
