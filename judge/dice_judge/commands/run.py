"""`run`: judge one submission, then benchmark it."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path

from ..files import write_atomic
from ..judging.judge import Judged, judged_alone
from ..model import Counterexample, JudgeError, Report, Verdict
from ..problem.loading import Problem
from ..reports.lines import UNCONFINED, Line, report_lines, report_text, timing_lines
from ..reports.terminal import show, status_line
from . import Status, on_github, options_of, refuse_to_overwrite, too_slow


def main(args: Namespace) -> Status:
    refuse_to_overwrite([args.file, *args.cases], reports=[args.json, args.junit, args.gradescope])
    if args.show_hidden and args.gradescope:
        raise JudgeError("--show-hidden cannot go with --gradescope, whose output the student reads")
    options = replace(options_of(args), low_memory=args.low_memory, show_hidden=args.show_hidden)
    with ExitStack() as files:
        try:
            judged = files.enter_context(judged_alone(args.file, options))
        except JudgeError as error:
            # A report left by an earlier run must not pass for this one's.
            unjudged = Report(args.file.name, None, Verdict.JE, str(error), None, args.seed, args.isolation)
            _write_reports(args, unjudged)
            raise
        report = judged.report
        try:
            _show_verdict(report)
            report = _timed(judged, args)
            show(timing_lines(report, notes_shown=len(judged.report.notes)))
        finally:
            _write_reports(args, report)
    if report.counterexample and report.verdict is not Verdict.JE:
        _keep_or_offer(judged.setup.problem, report.counterexample, args.save_case)
    if report.verdict is Verdict.JE:
        return Status.FAULT
    return Status.OK if report.accepted and not too_slow(report, args.max_ratio) else Status.REJECTED


def _show_verdict(report: Report) -> None:
    if report.isolation == "limits":
        show([UNCONFINED], sys.stderr)
    show(report_lines(report))


def _timed(judged: Judged, args: Namespace) -> Report:
    if args.no_bench or not judged.report.accepted:
        return judged.report
    with status_line("Benchmarking...") as update:
        pairs = count(1)
        report = judged.timed(args.bench_seconds, lambda _: update(f"pair {next(pairs)}"))
    slowness = too_slow(report, args.max_ratio)
    return report.with_notes(slowness) if slowness else report


def _keep_or_offer(problem: Problem, example: Counterexample, case_file: Path | None) -> None:
    if case_file is None:
        show([Line("To keep this input as a regression case, add --save-case FILE.yaml", "dim")])
        return
    from ..problem.case_files import save_case

    id_ = save_case(problem, case_file, example.args, example.expected)
    show([Line(f"Saved as {id_}; run it again with --cases {case_file}")])


def _write_reports(args: Namespace, report: Report) -> None:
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
