"""Keeps --only from mixing scores that were earned on different terms."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..grades import Grade
from ..judging.reporting import blank_report
from ..judging.setup import Setup
from ..model import JudgeError, Report, Verdict
from .grading import Grader
from .intake import HandIn

_PROBLEM = "problem_sha256"


def terms_of(setup: Setup) -> dict[str, Any]:
    """Each but the last is named after its option. The last covers the problem's files and all the cases."""
    digest = hashlib.sha256(setup.problem.digest.encode())
    for case in setup.load_suite().cases:
        digest.update(b"%s=%s\n" % (case.request, case.answer))
    options = setup.options
    return {
        "seed": options.seed,
        "program": setup.target.is_program,
        "exhaustive": options.exhaustive,
        "sanitize": options.sanitize,
        _PROBLEM: digest.hexdigest(),
    }


def refuse_other_terms(results_file: Path, earlier: dict[str, Any], now: dict[str, Any]) -> None:
    for name, value in earlier.items():
        if value == now.get(name):
            continue
        if name == _PROBLEM:
            raise _mixed(results_file, "the problem or its cases have changed since the others were judged")
        how = {"True": f"with --{name}", "False": f"without --{name}"}.get(str(value), f"with --{name} {value}")
        raise _mixed(results_file, f"the others were judged {how}", way_out="do the same, or ")


def refuse_other_scores(results_file: Path, kept: Sequence[Grade], grader: Grader) -> None:
    """For a result that does not say its terms. Each of its submissions must get the same again."""
    scored = [grade for grade in kept if grade.report.score is not None]
    submissions = {grade.student: grader.saved.submission_behind(grade.report) for grade in scored}
    hand_ins = [HandIn(student, submission) for student, submission in submissions.items() if submission]
    again = {grade.student: grade.report for grade in grader.grade(hand_ins, bench_seconds=None)}
    unplayed = blank_report(grader.setup, "", Verdict.CE, "")
    for grade in scored:
        if grade.student in again:
            is_same = again[grade.student].groups == grade.report.groups
        else:
            is_same = _scale_of(grade.report) == _scale_of(unplayed)  # Without its files, no more can be checked.
        if not is_same:
            raise _mixed(results_file, f"the problem or the judge has changed since {grade.student.label} was judged")


def _scale_of(report: Report) -> list[tuple[str, int, float]]:
    return [(group.name, group.total, group.weight) for group in report.groups]


def _mixed(results_file: Path, cause: str, way_out: str = "") -> JudgeError:
    return JudgeError(f"{results_file}: {cause}, so --only would mix two scales; {way_out}grade the whole class again")
