"""`grade`: judge a folder or zip of submissions."""

from __future__ import annotations

import sys
from argparse import Namespace
from dataclasses import replace

from ..classroom.baseline import BaselineRow, read_baseline, regressions
from ..classroom.class_run import Choices, ClassRun
from ..classroom.grading import Pool, local_pool
from ..classroom.output import held
from ..execution.building.toolchains import refuse_toolchains_in
from ..files import write_atomic
from ..grades import Grade
from ..judging.setup import Setup, set_up
from ..model import JudgeError, Options
from ..reports.classes import class_lines, intake_lines, notice_lines
from ..reports.exports import class_junit, publish, results_json
from ..reports.line import Line, as_text
from ..reports.lines import UNCONFINED
from ..reports.terminal import progress, show
from ..text import listed
from . import Status, bench_seconds, loaded, on_github, options_of, refuse_to_overwrite, too_slow


def main(args: Namespace) -> Status:
    inputs = [path for path in (args.path, args.roster, args.policy) if path]
    refuse_to_overwrite([*inputs, *args.cases, *filter(None, [args.checker])], reports=[args.json, args.junit])
    _refuse_to_overwrite_uploads(args)
    baseline = read_baseline(args.baseline) if args.baseline else []
    refuse_toolchains_in([args.path], args.toolchains)
    options = replace(options_of(args), private=(*inputs, args.out))
    setup, pool = _on_cluster(args, options) if args.scheduler else _on_this_machine(options)

    with held(args.out, on_wait=lambda: _warn(f"Waiting for another run that is grading into {args.out}")):
        run = ClassRun(loaded(setup), _choices_of(args))
        download = run.download
        before = [
            *intake_lines(download.layout, len(download.hand_ins), download.ignored),
            *notice_lines(download.notices),
        ]
        show(before)
        with progress() as show_progress:
            result = run.grade(pool, show_progress, bench_seconds(args))
        notices = [notice for notice in result.notices if notice not in download.notices]
        notices += run.write(result)
    if args.json:
        write_atomic(args.json, results_json(result))
    if args.junit:
        write_atomic(args.junit, class_junit(result.grades))

    failures = _failures(result.grades, baseline, args)
    ungraded = [grade for grade in result.grades if grade.percent is None]
    lines = [*class_lines(result.grades), *notice_lines(notices), *failures]
    if args.isolation == "limits":
        lines.append(UNCONFINED)
    if ungraded:
        advice = "Mend the cause and run the same command again."
        lines.append(Line(f"{len(ungraded)} without a grade (JE). {advice}", "yellow"))
    beside = "grades.csv, feedback/ and upload/" if run.has_upload else "grades.csv and feedback/"
    show([*lines, Line(f"Open {args.out / 'report.html'}; {beside} are beside it.")])
    if on_github():
        publish([(grade.student.label, grade.report) for grade in result.grades], as_text(before + lines))
    if ungraded:
        return Status.FAULT
    return Status.REJECTED if failures else Status.OK


def _choices_of(args: Namespace) -> Choices:
    named = {"policy": args.policy or args.no_policy, "roster": args.roster or args.no_roster}
    inputs = {option: getattr(args, option) for option, is_named in named.items() if is_named}
    return Choices(args.path, args.out, args.layout, inputs, args.assignment, args.only, args.replace_grades)


def _refuse_to_overwrite_uploads(args: Namespace) -> None:
    for path in filter(None, (args.json, args.junit)):
        is_in_download = path.is_file() and path.resolve().is_relative_to(args.path.resolve())
        if is_in_download and path.suffix not in (".json", ".xml"):
            raise JudgeError(f"{path}: the report would overwrite a file of the download")


def _failures(grades: list[Grade], baseline: list[BaselineRow], args: Namespace) -> list[Line]:
    """What makes the command exit with 1."""
    failures = [Line(f"Worse than the baseline: {change}", "red") for change in regressions(baseline, grades)]
    for grade in grades:
        if slowness := too_slow(grade.report, args.max_ratio):
            failures.append(Line(f"{grade.student.label}: {slowness}", "red"))
    rejected = [grade.student.label for grade in grades if not grade.report.accepted]
    if args.require_accepted and rejected:
        failures.append(Line(f"Not accepted, as --require-accepted demands: {listed(rejected, most=20)}", "red"))
    return failures


def _on_this_machine(options: Options) -> tuple[Setup, Pool]:
    setup = set_up(options)
    if options.isolation != "limits":
        _insist_on_confinement(setup, way_out="--isolation limits to accept that")
    return setup, local_pool()


def _on_cluster(args: Namespace, options: Options) -> tuple[Setup, Pool]:
    from ..classroom.cluster import checked_address, cluster_pool  # It brings asyncio, which slows every start.

    if options.isolation == "limits":
        raise JudgeError("--scheduler cannot go with --isolation limits: a submission could reach the scheduler")
    pool = cluster_pool(checked_address(args.scheduler), options.isolation, _warn)
    if args.no_bench:
        return set_up(replace(options, isolation=None)), pool  # No submission runs on this machine.
    setup = set_up(options)
    _insist_on_confinement(setup, way_out="--no-bench, since benchmarks run here")
    return setup, pool


def _warn(sentence: str) -> None:
    show([Line(sentence, "yellow")], sys.stderr)


def _insist_on_confinement(setup: Setup, way_out: str) -> None:
    """Other people's code never runs unconfined, unless that was asked for."""
    if setup.sandbox.level == "limits":
        raise JudgeError(
            "this machine cannot keep submissions from your files and network (`dice-judge doctor` says why); "
            f"pass {way_out}"
        )
