"""Judges one submission: find it, compile it, run it, decide the verdict, and explain a rejection."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..execution.languages import language_of
from ..execution.program import Program
from ..execution.running.replies import Kind
from ..execution.running.self_test import require_working_toolchain
from ..execution.sandbox.process import require_room
from ..faults import message_of
from ..model import CompileError, Costs, JudgeError, Report, Submission, Verdict
from ..problem.loading import with_signature
from ..problem.on_files.file_problem import FileProblem
from ..problem.signature_problem import SignatureProblem
from ..text import listed
from ..uploads.main_file import for_function, submission_at
from .costs import costs_of, with_case_results
from .play import Results, SuiteRun, played
from .reporting import blank_report, combined, identified, report_of_compile_error, report_of_results
from .setup import AGAINST, Rival, Setup

if TYPE_CHECKING:
    from .benchmark.timing import Sample


class Accepted(NamedTuple):
    """A submission whose compiled files still exist."""

    submission: Submission
    report: Report
    programs: Sequence[Program]  # There is one for each of the setup's parts.


IfAccepted = Callable[[Setup, Accepted], Report]  # This gives the final report.


def judge_path(setup: Setup, path: Path, if_accepted: IfAccepted | None = None) -> Report:
    """For one student's work: a file, or a folder or archive that holds it."""
    if setup.options.against and not setup.parts[0].rival:
        _take_rival(setup, setup.options.against)
    try:
        submission = submission_at(path, setup.target)
    except CompileError as error:
        return blank_report(setup, path.name, Verdict.CE, str(error))
    return judge(setup, submission, if_accepted)


def judge(setup: Setup, submission: Submission, if_accepted: IfAccepted | None = None) -> Report:
    """A fault of the submission, the machine or the judge is a verdict. Only a faulty suite raises JudgeError."""
    with ExitStack() as files:
        report, programs = _judged(setup, submission, files)
        if setup.answered and setup.options.against:
            ids = listed([case.id for case in setup.answered])
            report = report.with_notes(f"{setup.options.against.name} gave the answers that had no file: {ids}.")
        return if_accepted(setup, Accepted(submission, report, programs)) if if_accepted and report else report


def _judged(setup: Setup, submission: Submission, files: ExitStack) -> tuple[Report, list[Program]]:
    setup.load_suite()
    programs: list[Program] = []
    errors: dict[Setup, CompileError] = {}
    reports = {part: _judge_part(part, submission, files, programs, errors) for part in setup.parts}
    if len(reports) > 1 and all(reports.values()):
        reports = _tried_together(reports, programs)
    return combined(setup, submission, _with_mends(submission, reports, errors)), programs


def _take_rival(setup: Setup, path: Path) -> None:
    """The solution of --against is judged as any other, and stays compiled."""
    try:
        submission = submission_at(path, setup.target)
    except CompileError as error:
        raise JudgeError(f"{path}: {AGAINST} cannot be used: {error}") from error
    report, programs = _judged(setup, submission, setup.files)
    if not report.accepted:
        case = f" on the case {report.counterexample.case}" if report.counterexample else ""
        cause = report.message.partition("\n")[0]
        raise JudgeError(f"{path}: {AGAINST} must be accepted itself, but gets {report.verdict}{case}: {cause}")
    for part, program, costs in zip(setup.parts, programs, _costs_of_parts(report), strict=True):
        part.rival = Rival(for_function(submission, part.target), program, costs)


def _costs_of_parts(report: Report) -> list[Costs]:
    return [part.report.costs for part in report.functions] or [report.costs]


def _tried_together(reports: dict[Setup, Report], programs: Sequence[Program]) -> dict[Setup, Report]:
    """For several functions that are each right alone. Those that have a file of their own share nothing."""
    if len({report.sha256 for report in reports.values()}) > 1:
        return reports
    from .doctests import failed_together, with_failed_doctest

    parts = [(with_signature(part.problem, ""), part.load_suite()) for part in reports]
    try:
        failure = failed_together(programs, parts)
    except (CompileError, JudgeError) as error:
        return {
            part: blank_report(part, one.submission, Verdict.JE, message_of(error)) for part, one in reports.items()
        }
    if failure is None:
        return reports
    (failed,) = [part for part in reports if part.problem is failure.problem]
    return reports | {failed: with_failed_doctest(reports[failed], failure)}


def _with_doctests(report: Report, setup: Setup, program: Program) -> Report:
    problem = setup.problem
    if not (isinstance(problem, SignatureProblem) and problem.spec.doctests) or report.score is None:
        return report
    if report.groups[0].passed < report.groups[0].total:
        return report  # A doctest that fails would cost no more.
    from .doctests import failed_doctest, with_failed_doctest

    failure = failed_doctest(program, problem)
    return with_failed_doctest(report, failure) if failure else report


def _compile(setup: Setup, submission: Submission, files: ExitStack, programs: list[Program]) -> Program:
    """The program joins those of the earlier functions, and may share the last one's build."""
    programs.append(files.enter_context(setup.compiled(submission, earlier=programs[-1] if programs else None)))
    return programs[-1]


def _judge_part(
    setup: Setup, whole: Submission, files: ExitStack, programs: list[Program], errors: dict[Setup, CompileError]
) -> Report:
    """The error behind a CE goes into `errors`."""
    submission = for_function(whole, setup.target)
    try:
        try:
            program = _compile(setup, submission, files, programs)
            report = _with_doctests(_run_and_explain(setup, submission, program), setup, program)
        except CompileError as error:  # A script is compiled only when it is first run.
            require_room()
            _rule_out_the_machine(setup, submission)
            report = report_of_compile_error(setup, submission, error)
            errors[setup] = error
    except Exception as error:
        report = blank_report(setup, submission.name, Verdict.JE, message_of(error))
    return identified(report, setup, submission)


def _run_and_explain(setup: Setup, submission: Submission, program: Program) -> Report:
    with played(setup, submission, program) as results:
        report = report_of_results(setup, submission, results)
        if not report.accepted:
            require_room()
        if not _has_any_answer(results):
            _rule_out_the_machine(setup, submission)
        report = _with_costs(report, setup, results)
        if report.accepted and not setup.problem.checker.is_undecided and not results.failed_again:
            return report
        from .encodings import with_misread_files
        from .explain import explained, unless_undecided
        from .explain.leftovers import with_second_calls

        if results.whole.first_failure is not None:
            report = with_misread_files(report, setup, submission, results.whole)
            report = _with_labels_mended(explained(report, setup, submission, results), setup, submission, results)
            report = _with_repair(report, setup, submission, results.visible)
        if results.failed_again:
            report = with_second_calls(report, submission, results, do_count=not setup.problem.fresh_state)
        if report.accepted and setup.problem.checker.is_undecided:
            return unless_undecided(report, results.visible)
        return report


def _with_repair(report: Report, setup: Setup, submission: Submission, run: SuiteRun) -> Report:
    """A program that is right but for its prompts has been told so."""
    if not setup.options.seeks_repair or run.first_failure is None or report.mended:
        return report
    if not run.caller.program.language.trials:
        return report
    from .repair import with_repair

    return with_repair(report, setup, submission, run, _judge_copy)


def _with_costs(report: Report, setup: Setup, results: Results) -> Report:
    if report.accepted:
        report = replace(report, costs=costs_of(setup, results))
    if setup.problem.signature:
        return report
    report = with_case_results(report, setup, results)
    if not report.accepted or has_baseline(setup) or setup.problem.is_interactive:
        return report
    from .benchmark.alone import growth_on_files

    return replace(report, growth=growth_on_files(setup, results))


def has_baseline(setup: Setup) -> bool:
    """Neither a folder of test files nor an interactive problem has one of its own."""
    problem = setup.problem
    has_own = not isinstance(problem, FileProblem) or (problem.jury and not problem.is_interactive)
    return bool(setup.options.against or has_own)


def _with_labels_mended(report: Report, setup: Setup, submission: Submission, results: Results) -> Report:
    is_program = results.visible.caller.program.adapter.target.is_program
    if report.verdict is not Verdict.WA or not is_program or setup.problem.is_interactive:
        return report
    from .labels import with_labels_mended

    try:
        return with_labels_mended(report, setup, submission, results)
    except (JudgeError, CompileError) as error:
        return report.with_notes(f"It could not be judged without its prompts and labels: {message_of(error)}")


def _with_mends(
    submission: Submission, reports: Mapping[Setup, Report], errors: Mapping[Setup, CompileError]
) -> list[Report]:
    if not errors:
        return list(reports.values())
    from .mending import with_mends

    try:
        return with_mends(submission, reports, errors, partial(_judge_copy, explains=True))
    except Exception as failure:
        note = f"Its logic could not be judged: {message_of(failure)}"
        return [report.with_notes(note) if part in errors else report for part, report in reports.items()]


def _judge_copy(setup: Setup, copy: Submission, explains: bool = False) -> Report:
    """A broken limit is never explained here: that takes long, and its verdict says enough."""
    from .encodings import with_misread_files

    with setup.compiled(copy) as program, played(setup, copy, program) as results:
        report = _with_labels_mended(report_of_results(setup, copy, results), setup, copy, results)
        has_wrong_case = report.verdict in (Verdict.WA, Verdict.RE) and results.whole.first_failure is not None
        if explains and has_wrong_case and not report.mended:
            from .explain import explained

            report = explained(report, setup, copy, results)
        if report.accepted and setup.problem.checker.is_undecided:
            from .explain import unless_undecided

            return unless_undecided(report, results.visible)
        return _with_doctests(with_misread_files(report, setup, copy, results.whole), setup, program)


def _has_any_answer(results: Results) -> bool:
    return any(outcome.reply.kind is Kind.VALUE for outcome in results.whole.outcomes.values())


def _rule_out_the_machine(setup: Setup, submission: Submission) -> None:
    """For a submission that gave no answer at all. If our own stub can give none either, this raises JudgeError."""
    language = language_of(submission.main.typed_name)
    if language and language.find():
        require_working_toolchain(language, submission.is_program, setup.problem.limits, setup.sandbox)


def with_benchmark(
    setup: Setup, accepted: Accepted, seconds: float, on_sample: Callable[[Sample], None] = lambda sample: None
) -> Report:
    """For an accepted submission. Speed never changes a verdict, so a failure here leaves only a note.

    Of several functions, the slowest stands for the submission. Its samples are the last that `on_sample` gets.
    """
    from .benchmark.comparing import benchmark
    from .benchmark.timing import TimingFailed

    submission, report, programs = accepted
    timings = []
    samples: list[list[Sample]] = []

    def keep(sample: Sample) -> None:
        samples[-1].append(sample)
        on_sample(sample)

    try:
        for part, program, costs in zip(setup.parts, programs, _costs_of_parts(report), strict=True):
            samples.append([])
            own = for_function(submission, part.target)
            timings.append(benchmark(part, own, program, costs, seconds / len(programs), keep))
    except Exception as error:
        return replace(_not_timed(report, error), fails_when_timed=isinstance(error, TimingFailed))
    peak = max(timing.peak_megabytes for timing in timings)  # It is the whole file's, over all its functions' cases.
    timings = [replace(timing, peak_megabytes=peak) for timing in timings]
    slowest = max(timings, key=lambda timing: timing.ratio)
    for sample in samples[timings.index(slowest)] if report.functions else ():
        on_sample(sample)
    pairs = zip(report.functions, timings, strict=False)
    parts = [replace(part, report=replace(part.report, benchmark=timing)) for part, timing in pairs]
    return replace(report, benchmark=slowest, functions=parts)


def add_benchmark(setup: Setup, submission: Submission, report: Report, seconds: float) -> Report:
    """For a submission that was accepted earlier, and must be compiled again."""
    try:
        with ExitStack() as files:
            programs: list[Program] = []
            for part in setup.parts:
                _compile(part, for_function(submission, part.target), files, programs)
            return with_benchmark(setup, Accepted(submission, report, programs), seconds)
    except (CompileError, JudgeError, OSError) as error:
        return _not_timed(report, error)


def _not_timed(report: Report, error: Exception) -> Report:
    return report.with_notes(f"Not benchmarked: {message_of(error)}")
