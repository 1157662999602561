"""`run`: judge one submission, then benchmark it."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from ..files import write_atomic
from ..judging.judge import judge_path
from ..judging.setup import set_up_for
from ..model import Counterexample, JudgeError, Report, Verdict
from ..problem.loading import Problem
from ..reports.json_files import gradescope_json, report_json
from ..reports.lines import UNCONFINED, Line, report_lines, report_text
from ..reports.terminal import show
from . import Status, bench_seconds, on_github, options_of, refuse_to_overwrite, too_slow


def main(args: Namespace) -> Status:
    refuse_to_overwrite([args.file, *args.cases], reports=[args.json, args.junit, args.gradescope])
    if args.show_hidden and args.gradescope:
        raise JudgeError("--show-hidden cannot go with --gradescope, whose output the student reads")
    try:
        setup = set_up_for(
            args.file, replace(options_of(args), low_memory=args.low_memory, show_hidden=args.show_hidden)
        )
        report = judge_path(setup, args.file, bench_seconds(args))
    except JudgeError as error:
        # A report left by an earlier run must not pass for this one's.
        _write_reports(args, Report(args.file.name, None, Verdict.JE, str(error), None, args.seed, args.isolation))
        raise
    slowness = too_slow(report, args.max_ratio)
    if slowness:
        report.notes.append(slowness)
    if report.isolation == "limits":
        show([UNCONFINED], sys.stderr)
    try:
        show(report_lines(report))
    finally:
        _write_reports(args, report)
    if report.counterexample and report.verdict is not Verdict.JE:
        _keep_or_offer(setup.problem, report.counterexample, args.save_case)
    if report.verdict is Verdict.JE:
        return Status.FAULT
    return Status.OK if report.accepted and not slowness else Status.REJECTED


def _keep_or_offer(problem: Problem, example: Counterexample, case_file: Path | None) -> None:
    if case_file is None:
        show([Line("To keep this input as a regression case, add --save-case FILE.yaml", "dim")])
        return
    from ..problem.corpus import save_case

    id_ = save_case(problem, case_file, example.args, example.expected)
    show([Line(f"Saved as {id_}; run it again with --cases {case_file}")])


def _write_reports(args: Namespace, report: Report) -> None:
    named = [(report.submission, report)]
    if args.json:
        write_atomic(args.json, report_json(report))
    if args.gradescope:
        write_atomic(args.gradescope, gradescope_json(report))
    if args.junit:
        from ..reports.junit import junit_xml

        write_atomic(args.junit, junit_xml(named))
    if on_github():
        from ..reports.github import publish

        file = args.file / (report.file or report.submission) if args.file.is_dir() else args.file
        publish(named, report_text(report), os.path.relpath(file, os.environ.get("GITHUB_WORKSPACE") or None))
