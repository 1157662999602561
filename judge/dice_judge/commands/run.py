"""`run`: judge one submission, then benchmark it."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from itertools import count
from pathlib import Path

from ..execution.sandbox.levels import choose_level
from ..files import write_atomic
from ..judging.judge import Accepted, IfAccepted, has_baseline, judge_path, with_benchmark
from ..judging.setup import Setup, keeping_apart, set_up, set_up_untried
from ..model import DOCTEST_CASE, Counterexample, JudgeError, Report, Verdict
from ..problem.base import Problem
from ..problem.homework import Homework
from ..problem.loading import with_signature
from ..reports.line import Line
from ..reports.lines import UNCONFINED, report_lines, report_text, timing_lines
from ..reports.terminal import show, status_line
from . import Status, loaded, on_github, options_of, refuse_to_overwrite, too_slow


def main(args: Namespace) -> Status:
    refuse_to_overwrite(
        [args.file, *args.cases, *filter(None, [args.checker, args.interactor, args.against, args.toolchains])],
        reports=[args.json, args.junit, args.gradescope],
    )
    if args.show_hidden and args.gradescope:
        raise JudgeError("--show-hidden cannot go with --gradescope, whose output the student reads")
    shown: Report | None = None

    def show_and_time(setup: Setup, accepted: Accepted) -> Report:
        nonlocal shown
        shown = accepted.report
        show_verdict(shown)
        return _timed(setup, accepted, args) if has_baseline(setup) else shown

    try:
        setup, report = _judge(args, None if args.no_bench else show_and_time)
    except JudgeError as error:
        write_failure(args, error)
        raise
    except BaseException:
        if shown is not None:  # A benchmark that is interrupted takes nothing from the verdict.
            write_reports(args, shown)
        raise
    try:
        if shown is None:
            shown = report
            show_verdict(report)
        show(timing_lines(report, notes_shown=len(shown.notes)))
    finally:
        write_reports(args, report)
    is_a_case = report.counterexample and report.counterexample.case != DOCTEST_CASE
    if report.counterexample and is_a_case and report.verdict is not Verdict.JE and not report.functions:
        _keep_or_offer(setup.problem, report.counterexample, args.save_case)
    if report.verdict is Verdict.JE:
        return Status.FAULT
    return Status.OK if report.accepted and not too_slow(report, args.max_ratio) else Status.REJECTED


def _judge(args: Namespace, if_accepted: IfAccepted | None) -> tuple[Setup, Report]:
    """The submission's own processes are the trial of the isolation. If none may have started, the levels are tried."""
    path = args.file
    options = keeping_apart([path], options_of(args))
    setup = set_up_untried(options)
    if args.save_case and isinstance(setup.problem, Homework):
        raise setup.problem.one_at_a_time("--save-case")
    try:
        report = judge_path(loaded(setup), path, if_accepted)
        if report.verdict not in (Verdict.CE, Verdict.JE) or choose_level(options.isolation) == setup.sandbox.level:
            return setup, report
    except JudgeError:  # The problem's own checker or reference may have been the first to need the isolation.
        if choose_level(options.isolation) == setup.sandbox.level:
            raise
    setup = set_up(options)
    return setup, judge_path(loaded(setup), path, if_accepted)


def show_verdict(report: Report) -> None:
    if report.isolation == "limits":
        show([UNCONFINED], sys.stderr)
    show(report_lines(report))


def _timed(setup: Setup, accepted: Accepted, args: Namespace) -> Report:
    with status_line("Benchmarking...") as update:
        pairs = count(1)
        report = with_benchmark(setup, accepted, args.bench_seconds, lambda _: update(f"pair {next(pairs)}"))
    slowness = too_slow(report, args.max_ratio)
    return report.with_notes(slowness) if slowness else report


def _keep_or_offer(problem: Problem, example: Counterexample, case_file: Path | None) -> None:
    if problem.signature is None:
        show([Line(f"--save-case is not needed: {example.case} is a test file already.", "dim")] if case_file else [])
        return
    if case_file is None:
        show([Line("To keep this input as a regression case, add --save-case FILE.yaml", "dim")])
        return
    from ..problem.case_files import save_case

    id_ = save_case(with_signature(problem, "--save-case"), case_file, example.args, example.expected)
    show([Line(f"Saved as {id_}; run it again with --cases {case_file}")])


def write_failure(args: Namespace, error: JudgeError) -> None:
    """A report left by an earlier run must not pass for this one's."""
    write_reports(args, Report(args.file.name, None, Verdict.JE, str(error), None, args.seed, args.isolation))


def write_reports(args: Namespace, report: Report) -> None:
    named = [(report.submission, report)]
    if args.json:
        from ..reports.exports import report_json

        write_atomic(args.json, report_json(report))
    if args.gradescope:
        from ..reports.exports import gradescope_json

        write_atomic(args.gradescope, gradescope_json(report))
    if args.junit:
        from ..reports.exports import junit_xml

        write_atomic(args.junit, junit_xml(named))
    if on_github():
        from ..reports.exports import publish

        file = args.file / (report.file or report.submission) if args.file.is_dir() else args.file
        publish(named, report_text(report), os.path.relpath(file, os.environ.get("GITHUB_WORKSPACE") or None))
