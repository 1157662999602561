"""Grades a class, saving each result as it comes and reusing those that still hold."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace

from ..files import digest
from ..judging.judge import add_benchmark, unjudged
from ..judging.setup import Setup
from ..model import Grade, Report, Student, Submission
from .intake import Refusal
from .saved import SavedReports

# A pool judges submissions by their keys, and yields each key with its report as they finish.
Pool = Callable[[Setup, Mapping[str, Submission]], Generator[tuple[str, Report], None, None]]


@dataclass(frozen=True)
class Grader:
    setup: Setup
    pool: Pool
    saved: SavedReports
    progress: Callable[[str, int, int], None]  # This takes the stage, the number done and the total.

    def grade(self, uploads: Mapping[Student, Submission | Refusal], bench_seconds: float | None) -> list[Grade]:
        keys = {}
        submissions = {}  # Students who handed in the same files share a key, and are judged once.
        for student, upload in uploads.items():
            if isinstance(upload, Submission):
                keys[student] = self.saved.key_of(upload)
                submissions[keys[student]] = upload

        reports = self._judge(submissions)
        if bench_seconds:
            reports.update(self._benchmark(submissions, reports, bench_seconds))

        grades = []
        for student, upload in uploads.items():
            if isinstance(upload, Refusal):
                grades.append(Grade(student, unjudged(self.setup, "", upload.verdict, upload.message)))
            else:
                grades.append(Grade(student, reports[keys[student]]))
        return _ranked(grades)

    def _judge(self, submissions: Mapping[str, Submission]) -> dict[str, Report]:
        reports = {}
        waiting = {}
        for key, submission in submissions.items():
            report = self.saved.load(key)
            if report is None:
                waiting[key] = submission
            else:
                reports[key] = report
        if not waiting:
            return reports
        self.progress("Judging", 0, len(waiting))
        with closing(self.pool(self.setup, waiting)) as finished:
            for done, (key, report) in enumerate(finished, 1):
                self.saved.save(key, report)
                reports[key] = report
                self.progress("Judging", done, len(waiting))
        return reports

    def _benchmark(
        self, submissions: Mapping[str, Submission], reports: Mapping[str, Report], seconds: float
    ) -> dict[str, Report]:
        """This comes after all judging and times one at a time, since nothing else may compete for the cores."""
        accepted = [key for key, report in reports.items() if report.accepted]
        timed = {}
        for done, key in enumerate(accepted, 1):
            timed_key = digest(key, seconds)
            report = self.saved.load(timed_key)
            if report is None:
                report = add_benchmark(self.setup, submissions[key], reports[key], seconds)
                if report.benchmark:
                    self.saved.save(timed_key, report)
            timed[key] = report
            self.progress("Benchmarking", done, len(accepted))
        return timed


def _ranked(grades: list[Grade]) -> list[Grade]:
    ratios_by_language = defaultdict(list)
    for grade in grades:
        if grade.report.benchmark:
            ratios_by_language[grade.report.language].append(grade.report.benchmark.ratio)
    for ratios in ratios_by_language.values():
        ratios.sort()
    ranked = []
    for grade in grades:
        if grade.report.benchmark:
            faster = bisect_left(ratios_by_language[grade.report.language], grade.report.benchmark.ratio)
            grade = replace(grade, rank=faster + 1)
        ranked.append(grade)
    return ranked
