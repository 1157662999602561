"""Grades a class. Each result is saved as it comes, so that the next run judges only what has changed."""

from __future__ import annotations

import json
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Generator, Mapping
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from .. import cache
from ..execution.building.toolchains import toolchains_mark
from ..execution.languages import languages
from ..execution.reading.source import Syntax, source_text, tokens_of
from ..files import digest, write_atomic
from ..grades import Grade
from ..judging.judge import add_benchmark, judge
from ..judging.reporting import blank_report
from ..judging.setup import Setup
from ..model import Change, CompileError, Report, SourceFile, Submission, Verdict, report_from_json
from ..records import record
from .copies import renamed, with_copies_named_alike
from .intake import HandIn, Refusal
from .output import DAMAGED_FILE
from .workers import in_workers

Progress = Callable[[str, int, int], None]  # This takes the stage, the number done and the total.
_WORD_OR_SIGN = re.compile(r"\w+|\S")


class Finished(NamedTuple):
    key: str
    report: Report
    toolchain: str  # This is the mark of the one that judged it.


class Pool(NamedTuple):
    """The machines that judge."""

    judge: Callable[[Setup, Mapping[str, Submission]], Generator[Finished, None, None]]  # Each is under its key.
    toolchains: Callable[[], Collection[str]]  # This gives the marks of all that they have now.


def local_pool() -> Pool:
    marks = toolchain_marks()

    def judge_all(setup: Setup, submissions: Mapping[str, Submission]) -> Generator[Finished, None, None]:
        jobs = {key: partial(judge, submission=submission) for key, submission in submissions.items()}
        with closing(in_workers(setup, jobs)) as results:
            yield from (Finished(key, report, marks[report.language]) for key, report in results)

    return Pool(judge_all, marks.values)


@record
class Grader:
    setup: Setup
    pool: Pool
    saved: SavedReports
    progress: Progress
    anew: bool = False  # No saved result is then reused.

    def grade(self, hand_ins: list[HandIn], bench_seconds: float | None) -> list[Grade]:
        self.saved.open()
        uploads = {one.student: one.upload for one in hand_ins if isinstance(one.upload, Submission)}
        for file in chain.from_iterable(upload.files for upload in uploads.values()):
            self.saved.save_source(file)
        # Students who handed in the same files share a key, and are judged once.
        to_judge = with_copies_named_alike(uploads)
        keys = {student: self.saved.key_of(submission) for student, submission in to_judge.items()}
        submissions = {keys[student]: submission for student, submission in to_judge.items()}

        reports = self._judge(submissions)
        if bench_seconds is not None:
            reports.update(self._benchmark(submissions, reports, bench_seconds))

        grades = []
        for hand_in in hand_ins:
            if isinstance(hand_in.upload, Refusal):
                report = blank_report(self.setup, "", hand_in.upload.verdict, hand_in.upload.message)
            else:
                report = renamed(reports[keys[hand_in.student]], to_judge[hand_in.student].name, hand_in.upload.name)
            grades.append(Grade(hand_in.student, report.with_notes(*hand_in.notes)))
        return self.with_sources(grades)

    def with_sources(self, grades: list[Grade]) -> list[Grade]:
        """Also with the changes behind their repairs, which no stored report holds."""
        return [
            replace(grade, sources=self._sources_of(grade.report), changes=self.saved.load_changes(grade.report))
            for grade in grades
        ]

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
                self.saved.save_changes(report)
                self.saved.save(key, report, toolchain)
                reports[key] = report
                self.progress("Judging", done, len(waiting))
        return reports

    def _benchmark(
        self, submissions: Mapping[str, Submission], reports: Mapping[str, Report], seconds: float
    ) -> dict[str, Report]:
        """This comes after all judging, and each submission has a core to itself, which it shares with its baseline."""
        marks = toolchain_marks()
        saved_keys = {key: digest(key, seconds, report.to_json()) for key, report in reports.items() if report.accepted}
        timed = {}
        waiting = {}
        for key, saved_key in saved_keys.items():
            if report := None if self.anew else self.saved.load(saved_key, marks.values()):
                timed[key] = report
            else:
                waiting[key] = partial(add_benchmark, submission=submissions[key], report=reports[key], seconds=seconds)
        if not waiting:
            return timed
        with closing(in_workers(self.setup, waiting, keeps_to_a_core=True)) as results:
            for done, (key, report) in enumerate(results, 1):
                if report.benchmark:
                    self.saved.save(saved_keys[key], report, marks[report.language])
                timed[key] = report
                self.progress("Benchmarking", done, len(waiting))
        return timed


def _text_of(data: bytes | None) -> str | None:
    try:
        return source_text(data) if data else None
    except CompileError:
        return None


class SavedReports:
    """The reports and the sources in the output folder's `.saved/`."""

    def __init__(self, folder: Path, setup: Setup) -> None:
        self.folder = folder
        self.setup = setup

    def open(self) -> None:
        write_atomic(self.folder / "README", "Results kept for the next run of dice-judge grade. Safe to delete.\n")

    def key_of(self, submission: Submission) -> str:
        """It changes with anything but the toolchain that could change the submission's report."""
        setup = self.setup
        problem = (setup.problem.digest, setup.load_suite().digest, setup.replaced_terms)
        run = (cache.judge_digest(), problem, setup.sandbox.level, setup.options.sanitize, toolchains_mark())
        files = [(file.name, file.read_as, file.data) for file in submission.files]
        return digest(run, files, submission.is_program, submission.notes)

    def load(self, key: str, toolchains: Collection[str]) -> Report | None:
        """None if there is none, if it is not as it was saved, or if none of these toolchains gave it."""
        try:
            stored = json.loads((self.folder / f"{key}.json").read_bytes())
            checksum = stored.pop("checksum")
            holds = checksum == digest(key, json.dumps(stored)) and stored["toolchain"] in toolchains
            return report_from_json(stored) if holds else None
        except DAMAGED_FILE:
            return None

    def save(self, key: str, report: Report, toolchain: str) -> None:
        if report.verdict is not Verdict.JE:  # The next run tries such a submission again.
            stored: dict[str, Any] = report.to_json() | {"toolchain": toolchain, "costs": asdict(report.costs)}
            for row, part in zip(stored["functions"], report.functions, strict=True):
                row["costs"] = asdict(part.report.costs)
            stored["checksum"] = digest(key, json.dumps(stored))
            write_atomic(self.folder / f"{key}.json", json.dumps(stored))

    def save_changes(self, report: Report) -> None:
        if changes := {name: asdict(one.change) for name, one in report.by_function.items() if one.change}:
            write_atomic(self._changes_file(report), json.dumps(changes))

    def load_changes(self, report: Report) -> dict[str, Change]:
        repaired = [name for name, one in report.by_function.items() if one.repair]
        try:
            stored = json.loads(self._changes_file(report).read_bytes()) if repaired else {}
            return {name: Change(**stored[name]) for name in repaired}
        except DAMAGED_FILE:
            return {}

    def _changes_file(self, report: Report) -> Path:
        repairs = [(name, one.repair and one.repair.line) for name, one in report.by_function.items()]
        return self.folder / f"{digest(self.setup.problem.digest, report.sha256, report.other_files, repairs)}.changes"

    def save_source(self, file: SourceFile) -> None:
        """A student whom --only keeps may be missing from the download, but still has a source on the page."""
        if self.load_source(file.sha256) is None:
            write_atomic(self.folder / f"{file.sha256}.source", file.data)

    def load_source(self, sha256: str | None) -> bytes | None:
        try:
            data = (self.folder / f"{sha256}.source").read_bytes()
        except (OSError, ValueError):
            return None
        return data if SourceFile("", data).sha256 == sha256 else None


def toolchain_mark(language: str | None) -> str:
    """It changes when this machine's toolchain for the language does."""
    toolchain = languages()[language].find() if language else None
    return digest(language, toolchain and toolchain.identity)


def toolchain_marks() -> dict[str | None, str]:
    return {language: toolchain_mark(language) for language in (None, *languages())}


def ranked(grades: list[Grade]) -> list[Grade]:
    ratios_by_language = defaultdict(list)
    for grade in grades:
        if grade.report.benchmark:
            ratios_by_language[grade.report.language].append(grade.report.benchmark.ratio)
    for ratios in ratios_by_language.values():
        ratios.sort()
    with_ranks = []
    for grade in grades:
        if grade.report.benchmark:
            faster = bisect_left(ratios_by_language[grade.report.language], grade.report.benchmark.ratio)
            grade = replace(grade, rank=faster + 1)
        with_ranks.append(grade)
    return with_ranks


def with_same_code_marked(grades: list[Grade]) -> list[Grade]:
    fingerprints = [_fingerprint(grade) for grade in grades]
    shared = [fingerprint for fingerprint, uses in Counter(fingerprints).items() if fingerprint and uses > 1]
    numbers: dict[str | None, int] = {fingerprint: number for number, fingerprint in enumerate(shared, 1)}
    pairs = zip(grades, fingerprints, strict=True)
    return [replace(grade, same_code=numbers.get(fingerprint)) for grade, fingerprint in pairs]


def _fingerprint(grade: Grade) -> str | None:
    language = languages().get(grade.report.language or "")
    if language is None:
        return None
    tokens = sorted(filter(None, (_tokens(text, language.syntax) for text in grade.sources.values())))
    # White space can have a meaning, as in Python. Two files that score differently are not the same code.
    return digest(grade.report.language, grade.report.score, tokens) if tokens else None


def _tokens(text: str, syntax: Syntax) -> list[str]:
    """Literals stay whole, with their white space."""
    tokens = []
    position = 0
    for match in tokens_of(syntax).finditer(text):
        tokens += _WORD_OR_SIGN.findall(text, position, match.start())
        if match.lastgroup != "comment":
            tokens.append(match[0])
        position = match.end()
    return tokens + _WORD_OR_SIGN.findall(text, position)
