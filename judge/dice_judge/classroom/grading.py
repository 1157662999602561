"""Grades a class, saving each result as it comes and reusing those that still hold."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..execution.source import source_text
from ..files import digest
from ..grades import Grade
from ..judging.judge import add_benchmark
from ..judging.reporting import blank_report
from ..judging.setup import Setup
from ..model import CompileError, Report, Submission
from .intake import HandIn, Refusal
from .saved import SavedReports, toolchain_marks

Progress = Callable[[str, int, int], None]  # This takes the stage, the number done and the total.


class Finished(NamedTuple):
    key: str
    report: Report
    toolchain: str  # This is the mark of the one that judged it.


class Pool(NamedTuple):
    """The machines that judge."""

    judge: Callable[[Setup, Mapping[str, Submission]], Generator[Finished, None, None]]  # Each is under its key.
    toolchains: Callable[[], Collection[str]]  # This gives the marks of all that they have now.


@dataclass(frozen=True)
class Grader:
    setup: Setup
    pool: Pool
    saved: SavedReports
    progress: Progress
    anew: bool = False  # No saved result is then reused.

    def grade(self, hand_ins: list[HandIn], bench_seconds: float | None) -> list[Grade]:
        self.saved.open()
        keys = {}
        submissions = {}  # Students who handed in the same files share a key, and are judged once.
        for hand_in in hand_ins:
            if isinstance(hand_in.upload, Submission):
                keys[hand_in.student] = self.saved.key_of(hand_in.upload)
                submissions[keys[hand_in.student]] = hand_in.upload
                for file in hand_in.upload.files:
                    self.saved.save_source(file)

        reports = self._judge(submissions)
        if bench_seconds:
            reports.update(self._benchmark(submissions, reports, bench_seconds))

        grades = []
        for hand_in in hand_ins:
            if isinstance(hand_in.upload, Refusal):
                report = blank_report(self.setup, "", hand_in.upload.verdict, hand_in.upload.message)
            else:
                report = reports[keys[hand_in.student]]
            grades.append(Grade(hand_in.student, report.with_notes(*hand_in.notes)))
        return self.with_sources(grades)

    def with_sources(self, grades: list[Grade]) -> list[Grade]:
        return [replace(grade, sources=self._sources_of(grade.report)) for grade in grades]

    def _sources_of(self, report: Report) -> dict[str, str]:
        digests = {report.submission: report.sha256, **report.other_files}
        texts = {name: _text_of(self.saved.load_source(sha256)) for name, sha256 in digests.items()}
        return {name: text for name, text in texts.items() if text}

    def _judge(self, submissions: Mapping[str, Submission]) -> dict[str, Report]:
        reports = {}
        waiting = {}
        toolchains = () if self.anew else self.pool.toolchains()
        for key, submission in submissions.items():
            report = self.saved.load(key, toolchains)
            if report is None:
                waiting[key] = submission
            else:
                reports[key] = report
        if not waiting:
            return reports
        self.progress("Judging", 0, len(waiting))
        with closing(self.pool.judge(self.setup, waiting)) as finished:
            for done, (key, report, toolchain) in enumerate(finished, 1):
                self.saved.save(key, report, toolchain)
                reports[key] = report
                self.progress("Judging", done, len(waiting))
        return reports

    def _benchmark(
        self, submissions: Mapping[str, Submission], reports: Mapping[str, Report], seconds: float
    ) -> dict[str, Report]:
        """This comes after all judging and times one at a time, since nothing else may compete for the cores."""
        accepted = [key for key, report in reports.items() if report.accepted]
        timed = {}
        marks = toolchain_marks()
        for done, key in enumerate(accepted, 1):
            timed_key = digest(key, seconds, reports[key].to_json())
            report = None if self.anew else self.saved.load(timed_key, marks.values())
            if report is None:
                report = add_benchmark(self.setup, submissions[key], reports[key], seconds)
                if report.benchmark:
                    self.saved.save(timed_key, report, marks[report.language])
            timed[key] = report
            self.progress("Benchmarking", done, len(accepted))
        return timed


def _text_of(data: bytes | None) -> str | None:
    try:
        return source_text(data) if data else None
    except CompileError:
        return None
