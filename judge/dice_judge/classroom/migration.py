"""Opens what any release stored, in today's form. No other module knows the older forms.

- Version 0.1.0 stored no ledger, problem's name, grade, LMS or list of mistakes. These follow from the rest.
- Version 0.2.0 stored no copy of the policy or the roster, no list of regrades, and no terms but the seed.
- Up to version 0.3.0, a report had no `note_kinds` and no `only_differs`. These are read off its sentences.
- Version 0.3.0 stored no list of the points that it had uploaded.
- Up to version 0.3.0, a benchmark said neither what its sizes measure nor whether it timed whole programs.

The reports in `.saved/` need no migration, since only the judge that saved one uses it again.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..decoding import file_text
from ..execution.languages import language_of, languages
from ..grades import ClassResult, Grade
from ..judging.reporting import blank_report
from ..model import JudgeError, NoteKind, Report, SourceFile, Submission, Verdict
from ..reports.classes import feedback_paths, judging_text
from ..reports.exports import class_junit
from ..reports.speed import duration
from .baseline import read_baseline
from .gradebooks import GRADES_FILE
from .gradebooks.gradebook import Gradebook
from .grading import Grader, SavedReports
from .intake import HandIn
from .output import DAMAGED_FILE, RESULTS_FILE, OutputFolder, class_files
from .regrade import (
    EarlierResult,
    Regrade,
    Remembered,
    fingerprint,
    has_changed,
    mixed_scales,
    read_remembered,
    result_from_json,
)

_VERSION_0_2 = "0.2.0"
# These are the sentences as they were stored. They must stay so, however the judge words them now.
_ONLY_DIFFERS = "The answer differs from the reference's."
_KINDS_BY_START = {
    "Time ran out: ": NoteKind.OUT_OF_TIME,
    "A whole program in this language starts slowly, ": NoteKind.SLOW_START,
    "The sanitizers could not check ": NoteKind.UNSANITIZED,
    "Judged with tuples, ": NoteKind.TUPLES,
    "The explanation is incomplete: ": NoteKind.INCOMPLETE,
}


def open_result(folder: OutputFolder, problem: str) -> EarlierResult | None:
    """None if there is none, or if it is damaged. A damaged one is not ours, and so is never replaced."""
    path = folder.path / RESULTS_FILE
    try:
        read_baseline(path)  # This checks the size, the format, the scores, and that nobody stands twice.
        stored = json.loads(file_text(path.read_bytes()))
        is_unchanged = folder.is_ours(RESULTS_FILE) or not folder.has_ledger
        result = result_from_json(_upgraded_result(stored, problem), is_unchanged)
        if not folder.has_ledger:
            _recognise_files(folder, result)
    except (JudgeError, *DAMAGED_FILE):
        return None
    return result


def open_remembered(folder: OutputFolder, grades: Sequence[Grade], named: Collection[str]) -> Remembered:
    """An older folder shows that it had a policy or a roster, but holds no copy. So the user must have `named` it."""
    if remembered := read_remembered(folder):
        return remembered
    had = {
        "policy": any(grade.percent != grade.report.score for grade in grades),
        "roster": folder.has_written(GRADES_FILE),
    }
    if lacking := [option for option in had if had[option] and option not in named]:
        advice = ", and ".join(f"--{option} FILE or --no-{option}" for option in lacking)
        raise JudgeError(f"{folder.path}: it holds no copy of its {' and '.join(lacking)}; pass {advice}")
    return Remembered(uploaded=None)


def open_uploaded(
    folder: OutputFolder, remembered: Remembered, grades: Sequence[Grade], book: Gradebook | None
) -> dict[str, Mapping[str, Sequence[str]]]:
    """Version 0.3.0 kept no list of what it had uploaded, but its last upload follows from its grades."""
    if remembered.uploaded is not None:
        return dict(remembered.uploaded)
    if book is None or remembered.assignment not in (None, book.title) or not folder.has_written(GRADES_FILE):
        return {}
    points = {}
    for grade in grades:
        for member in book.members_behind(grade.student) if grade.percent is not None else ():
            points[member.id] = [str(book.points_for(grade.percent or 0))]
    return {book.title: points}


def unlisted_regrades(grades: Sequence[Grade], hand_ins: list[HandIn], saved: SavedReports) -> list[Regrade]:
    """Version 0.2.0 kept no list. An upload that it had judged, but that its result does not hold, was replaced."""
    old_grades = [grade for grade in grades if grade.report.version == _VERSION_0_2]
    if not old_grades:
        return []
    judged = _main_files_judged_by_0_2(saved.folder)
    by_name = {(hand_in.student.key, hand_in.student.lms_name): hand_in for hand_in in hand_ins}
    regrades = []
    for grade in old_grades:
        hand_in = by_name.get((grade.student.key, grade.student.lms_name))
        if hand_in is None or not has_changed(grade, hand_in):
            continue
        uploads = [hand_in.upload] if isinstance(hand_in.upload, Submission) else []
        regraded = _submission_behind(grade.report, saved)
        if regraded and all(upload.main.sha256 in judged for upload in uploads):
            regrades.append(Regrade(grade.student, regraded, list(map(fingerprint, uploads))))
    return regrades


def check_unstated_terms(
    results_file: Path, earlier: EarlierResult, terms: dict[str, Any], kept: Sequence[Grade], grader: Grader
) -> None:
    """If a result does not say all its terms, each submission that is kept must get the same again."""
    if earlier.terms == terms:
        return
    scored = [grade for grade in kept if grade.report.score is not None]
    submissions = {grade.student: _submission_behind(grade.report, grader.saved) for grade in scored}
    hand_ins = [HandIn(student, submission) for student, submission in submissions.items() if submission]
    again = {grade.student: grade.report for grade in grader.grade(hand_ins, bench_seconds=None)}
    unplayed = blank_report(grader.setup, "", Verdict.CE, "")
    for grade in scored:
        if grade.student in again:
            report = again[grade.student]
            is_same = (report.groups, report.score) == (grade.report.groups, grade.report.score)
        else:
            is_same = _scale_of(grade.report) == _scale_of(unplayed)  # Without its files, no more can be checked.
        if not is_same:
            raise mixed_scales(
                results_file, f"the problem or the judge has changed since {grade.student.label} was judged"
            )


def _upgraded_result(stored: Any, problem: str) -> dict[str, Any]:
    rows = []
    for row in stored["results"]:
        missing = {"handed_in": True, "grade": row["score"], "lms": None, "lms_name": None}
        rows.append(missing | _upgraded_report(row))
    terms = stored.get("terms") or {"seed": rows[0]["seed"]}
    return {"problem": stored.get("problem") or problem, "terms": terms, "results": rows}


def _upgraded_report(stored: Any) -> dict[str, Any]:
    """A missing field that is not set here gets its record's default."""
    missing = {
        "mended": None,
        "mistakes": [{"name": stored["mistake"], "sentence": stored["diagnosis"]}] if stored["mistake"] else [],
        "note_kinds": [_kind_of(note).value for note in stored["notes"]],
        "only_differs": stored["message"] == _ONLY_DIFFERS,
    }
    report = {**missing, **stored, "functions": [_upgraded_report(part) for part in stored.get("functions", [])]}
    if report.get("benchmark"):
        unstated = {"size": "the input's length", "whole_programs": report.get("program", False)}
        report["benchmark"] = {**unstated, **report["benchmark"]}
    return report


def _kind_of(note: str) -> NoteKind:
    for start, kind in _KINDS_BY_START.items():
        if note.startswith(start):
            return kind
    return NoteKind.OTHER


def _recognise_files(folder: OutputFolder, result: EarlierResult) -> None:
    """Without a ledger, a file is ours if it can be made again to the byte, as version 0.1.0 wrote it."""
    grades = result.grades
    class_files(ClassResult(result.problem, grades))  # No digest vouches for it, so it must be fit to write again.
    feedback = {path: _feedback_of_0_1(grade) for path, grade in feedback_paths(grades).items()}
    folder.recognise({"junit.xml": class_junit(grades), **feedback})


def _feedback_of_0_1(grade: Grade) -> str:
    """It had the times by length in one line, after the peak memory."""
    timing = grade.report.benchmark
    if timing is None or len(timing.growth) < 2:
        return judging_text(grade)
    text = judging_text(replace(grade, report=replace(grade.report, benchmark=replace(timing, growth=[]))))
    times = ", ".join(f"{duration(seconds)} at {length:g}" for length, seconds in timing.growth)
    return re.sub(r"; peak memory \d+ MB\n", lambda line: f"{line[0]}By input length: {times}\n", text, count=1)


def _main_files_judged_by_0_2(saved_folder: Path) -> set[str]:
    """Their digests."""
    digests = set()
    for path in saved_folder.glob("*.json"):
        with suppress(*DAMAGED_FILE):
            stored = json.loads(path.read_bytes())
            if stored["version"] == _VERSION_0_2:
                digests.add(stored["sha256"])
    return digests


def _submission_behind(report: Report, saved: SavedReports) -> Submission | None:
    """None unless all its files were saved."""
    files = []
    for name, sha256 in {report.submission: report.sha256, **report.other_files}.items():
        data = saved.load_source(sha256)
        if data is None:
            return None
        files.append(SourceFile(name, data))
    main, *others = files
    if report.language and not language_of(main.name):
        main = SourceFile(main.name, main.data, read_as=languages()[report.language].suffixes[0])
    return Submission(main, tuple(others), saved.setup.target.is_program)


def _scale_of(report: Report) -> list[tuple[str, int, float]]:
    return [(group.name, group.total, group.weight) for group in report.groups]
