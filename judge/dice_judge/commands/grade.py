"""`grade`: judge a folder or zip of submissions."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from functools import partial

from ..classroom.baseline import EarlierResult, read_baseline, regressions
from ..classroom.grading import Grader, Pool
from ..classroom.intake import take_in
from ..classroom.saved import SavedReports
from ..classroom.workers import judge_locally
from ..files import write_atomic
from ..judging.setup import Setup, set_up
from ..model import Grade, JudgeError, Options, Verdict
from ..reports.class_folder import write_class
from ..reports.github import publish
from ..reports.json_files import results_json
from ..reports.junit import junit_xml
from ..reports.lines import UNCONFINED, Line, as_text
from ..reports.summary import class_lines, tally
from ..reports.terminal import progress, show
from . import Status, bench_seconds, on_github, options_of, too_slow


def main(args: Namespace) -> Status:
    out = args.out.resolve()
    if out == args.path.resolve():
        raise JudgeError(f"{args.out}: --out must not be the folder of submissions itself")
    baseline = read_baseline(args.baseline) if args.baseline else []
    options = replace(options_of(args), private=(args.path, args.out))
    setup, pool = _on_cluster(args, options) if args.scheduler else _on_this_machine(options)

    uploads = take_in(args.path, setup.problem.signature.target, skip=out)
    saved = SavedReports(out / ".saved", setup)
    with progress() as show_progress:
        grades = Grader(setup, pool, saved, show_progress).grade(uploads, bench_seconds(args))

    named = [(grade.student.label, grade.report) for grade in grades]
    write_class(out, setup.problem.name, grades)
    if args.json:
        write_atomic(args.json, results_json(grades))
    if args.junit:
        write_atomic(args.junit, junit_xml(named))

    failures = _failures(grades, baseline, args.max_ratio)
    ungraded = tally(grades).get(Verdict.JE, 0)
    lines = [*class_lines(grades), *failures]
    if args.isolation == "limits":
        lines.append(UNCONFINED)
    if ungraded:
        lines.append(Line(f"{ungraded} without a grade (JE). Mend the cause and run the same command again.", "yellow"))
    show([*lines, Line(f"Open {args.out / 'report.html'}; grades.csv and feedback/ are beside it.")])
    if on_github():
        publish(named, as_text(lines))
    if ungraded:
        return Status.FAULT
    return Status.REJECTED if failures else Status.OK


def _failures(grades: list[Grade], baseline: list[EarlierResult], max_ratio: float | None) -> list[Line]:
    """What makes the command exit with 1."""
    failures = [Line(f"Worse than the baseline: {change}", "red") for change in regressions(baseline, grades)]
    for grade in grades:
        if slowness := too_slow(grade.report, max_ratio):
            failures.append(Line(f"{grade.student.label}: {slowness}", "red"))
    return failures


def _on_this_machine(options: Options) -> tuple[Setup, Pool]:
    setup = set_up(options)
    if options.isolation != "limits":
        _insist_on_confinement(setup, way_out="--isolation limits to accept that")
    return setup, judge_locally


def _on_cluster(args: Namespace, options: Options) -> tuple[Setup, Pool]:
    from ..classroom.cluster import checked_address, judge_on_cluster

    if options.isolation == "limits":
        raise JudgeError("--scheduler cannot go with --isolation limits: a submission could reach the scheduler")
    pool = partial(judge_on_cluster, checked_address(args.scheduler), options.isolation)
    if args.no_bench:
        return set_up(replace(options, isolation=None)), pool  # No submission runs on this machine.
    setup = set_up(options)
    _insist_on_confinement(setup, way_out="--no-bench, since benchmarks run here")
    return setup, pool


def _insist_on_confinement(setup: Setup, way_out: str) -> None:
    """Other people's code never runs unconfined, unless that was asked for."""
    if setup.sandbox.level == "limits":
        raise JudgeError(
            "this machine cannot keep submissions from your files and network (`dice-judge doctor` says why); "
            f"pass {way_out}"
        )
