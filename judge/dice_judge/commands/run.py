from __future__ import annotations

import os
import sys
from argparse import Namespace

from ..classroom.single import judge_path
from ..files import write_atomic
from ..model import JudgeError, Report, Verdict
from ..reports.json_files import gradescope_json, report_json
from ..reports.terminal import show
from ..reports.text import UNCONFINED, plain, report_lines
from . import bench_seconds, on_github, options_of, too_slow


def main(args: Namespace) -> int:
    inputs = {path.resolve() for path in (args.file, *args.cases)}
    for path in filter(None, (args.json, args.junit, args.gradescope)):
        if path.resolve() in inputs:
            raise JudgeError(f"{path}: the report would overwrite an input")
    try:
        setup, report = judge_path(args.file, options_of(args), bench_seconds(args))
    except JudgeError as error:
        # A report left by an earlier run must not pass for this one's.
        _write(args, Report(args.file.name, None, Verdict.JE, str(error), None, args.seed, args.isolation))
        raise
    if slow := too_slow(report, args.max_ratio):
        report.notes.append(slow)
    if report.isolation == "limits":
        show([(UNCONFINED, "yellow")], sys.stderr)
    try:
        show(report_lines(report))
    finally:
        _write(args, report)
    if (example := report.counterexample) and args.save_case:
        from ..problem.corpus import save_case

        id_ = save_case(setup.problem, args.save_case, example.args, example.expected)
        show([(f"Saved as {id_}; run it again with --cases {args.save_case}", "")])
    elif example:
        show([("To keep this input as a regression case, add --save-case FILE.yaml", "dim")])
    return 2 if report.verdict is Verdict.JE else int(not report.accepted or bool(slow))


def _write(args: Namespace, report: Report) -> None:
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

        file = args.file / report.submission if args.file.is_dir() else args.file
        publish(named, plain(report), os.path.relpath(file, os.environ.get("GITHUB_WORKSPACE") or None))
