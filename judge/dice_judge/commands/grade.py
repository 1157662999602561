from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from functools import partial

from ..classroom.baseline import read_baseline, regressions
from ..classroom.grading import Pool, grade_class
from ..classroom.intake import take_in
from ..classroom.workers import judge_locally
from ..files import write_atomic
from ..judging.setup import Setup, set_up
from ..model import JudgeError, Verdict
from ..reports.class_folder import write_class
from ..reports.github import publish
from ..reports.json_files import results_json
from ..reports.junit import junit_xml
from ..reports.terminal import progress, show
from ..reports.text import UNCONFINED, class_lines
from ..text import printable
from . import bench_seconds, on_github, options_of, too_slow


def main(args: Namespace) -> int:
    out = args.out.resolve()
    if out == args.path.resolve():
        raise JudgeError(f"{args.out}: --out must not be the folder of submissions itself")
    baseline = read_baseline(args.baseline) if args.baseline else {}
    setup, pool = _where(args)
    uploads = take_in(args.path, setup.problem.signature, skip=out)
    write_atomic(out / ".saved" / "README", "Results kept for the next run of dice-judge grade. Safe to delete.\n")
    with progress() as step:
        grades = grade_class(setup, uploads, out / ".saved", pool, bench_seconds(args), step)
    write_class(out, setup.problem.signature.cls, grades)
    named = [(grade.student.label, grade.report) for grade in grades]
    if args.json:
        write_atomic(args.json, results_json(grades))
    if args.junit:
        write_atomic(args.junit, junit_xml(named))

    failures = [f"Worse than the baseline: {line}" for line in regressions(baseline, grades)]
    failures += [f"{label}: {slow}" for label, report in named if (slow := too_slow(report, args.max_ratio))]
    lines = [*class_lines(grades), *((failure, "red") for failure in failures)]
    if args.isolation == "limits":
        lines.append((UNCONFINED, "yellow"))
    if ungraded := sum(report.verdict is Verdict.JE for _, report in named):
        lines.append((f"{ungraded} without a grade (JE). Mend the cause and run the same command again.", "yellow"))
    show([*lines, (f"Open {args.out / 'report.html'}; grades.csv and feedback/ are beside it.", "")])
    if on_github():
        publish(named, "".join(f"{printable(text)}\n" for text, _ in lines))
    return 2 if ungraded else int(bool(failures))


def _where(args: Namespace) -> tuple[Setup, Pool]:
    """Where to judge. Other people's code never runs unconfined unless that was asked for."""
    options = replace(options_of(args), private=(args.path, args.out))
    pool: Pool = judge_locally
    if args.scheduler:
        from ..classroom.cluster import checked_address, judge_on_cluster

        if args.isolation == "limits":
            raise JudgeError("--scheduler cannot go with --isolation limits: a submission could reach the scheduler")
        pool = partial(judge_on_cluster, checked_address(args.scheduler), args.isolation)
        options = replace(options, isolation=None) if args.no_bench else options
    setup = set_up(options)
    if setup.sandbox.level == "limits" and args.isolation != "limits" and not (args.scheduler and args.no_bench):
        way_out = "--no-bench, since benchmarks run here" if args.scheduler else "--isolation limits to accept that"
        raise JudgeError(
            "this machine cannot keep submissions from your files and network (`dice-judge doctor` says why); "
            f"pass {way_out}"
        )
    return setup, pool
