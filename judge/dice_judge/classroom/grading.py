"""Grades a class, saving each result as it comes and reusing those that still hold."""

from __future__ import annotations

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from .. import cache
from ..execution.languages import language_of, languages
from ..files import digest, write_atomic
from ..judging.judge import add_benchmark, unjudged
from ..judging.setup import Setup
from ..model import Grade, Report, Student, Submission, Verdict, report_from_json
from .intake import Refusal

Pool = Callable[[Setup, Mapping[str, Submission]], Generator[tuple[str, Report], None, None]]


def grade_class(
    setup: Setup,
    uploads: Mapping[Student, Submission | Refusal],
    store: Path,
    pool: Pool,
    bench_seconds: float | None,
    progress: Callable[[str, int, int], None],
) -> list[Grade]:
    toolchains = {name: found and found.identity for name, it in languages().items() for found in [it.find()]}
    run = (cache.judge_digest(), setup.suite.digest, setup.sandbox.level)
    keys, submissions = {}, {}
    for student, upload in uploads.items():
        if isinstance(upload, Submission):
            language = language_of(upload.name)
            keys[student] = digest(run, language and toolchains[language.name], upload.name, upload.data)
            submissions[keys[student]] = upload

    reports = {key: report for key in submissions if (report := _saved(store, key)) is not None}
    if waiting := {key: submission for key, submission in submissions.items() if key not in reports}:
        progress("Judging", 0, len(waiting))
        with closing(pool(setup, waiting)) as finished:
            for done, (key, report) in enumerate(finished, 1):
                reports[key] = _save(store, key, report)
                progress("Judging", done, len(waiting))

    # Only now, and one at a time: nothing else may compete for the cores.
    accepted = [key for key, report in reports.items() if report.accepted]
    for done, key in enumerate(accepted if bench_seconds else (), 1):
        assert bench_seconds
        timed_key = digest(key, bench_seconds)
        if (timed := _saved(store, timed_key)) is None:
            timed = add_benchmark(setup, submissions[key], reports[key], bench_seconds)
        reports[key] = _save(store, timed_key, timed) if timed.benchmark else timed
        progress("Benchmarking", done, len(accepted))

    return _ranked(
        [
            Grade(
                student,
                unjudged(setup, "", it.verdict, it.message) if isinstance(it, Refusal) else reports[keys[student]],
            )
            for student, it in uploads.items()
        ]
    )


def _saved(store: Path, key: str) -> Report | None:
    try:
        return report_from_json(json.loads((store / f"{key}.json").read_bytes()))
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def _save(store: Path, key: str, report: Report) -> Report:
    if report.verdict is not Verdict.JE:  # the next run tries that one again
        write_atomic(store / f"{key}.json", json.dumps(report.to_json()))
    return report


def _ranked(grades: list[Grade]) -> list[Grade]:
    ratios = defaultdict(list)
    for grade in grades:
        if grade.report.benchmark:
            ratios[grade.report.language].append(grade.report.benchmark.ratio)
    for in_language in ratios.values():
        in_language.sort()
    return [
        replace(grade, rank=1 + bisect_left(ratios[grade.report.language], timing.ratio))
        if (timing := grade.report.benchmark)
        else grade
        for grade in grades
    ]
