"""What a student is told: the report, and how it led to the grade. It holds nothing about the others."""

from __future__ import annotations

from ..grades import Grade
from ..model import Group, Report, Verdict
from ..text import printable
from .lines import TITLES, Line, as_text, report_text

SIGNATURE = "dice-judge: "  # A comment in the LMS that starts with this is ours to replace.


def feedback_text(grade: Grade) -> str:
    return f"{judging_text(grade)}\n{as_text(map(Line, grade_lines(grade)))}"


def judging_text(grade: Grade) -> str:
    late = " (late)" if grade.student.late else ""
    return f"dice-judge feedback for {printable(grade.student.label)}{late}\n\n{report_text(grade.report)}"


def grade_lines(grade: Grade) -> list[str]:
    if grade.percent is None:
        return ["No grade yet."]
    steps = [*_score_sentences(grade.report), *grade.arithmetic]
    return [f"Grade: {grade.percent:g} of 100", *(f"  {step}" for step in steps)]


def short_comment(grade: Grade) -> str:
    report = grade.report
    score = "" if report.score is None else f", score {report.score:g}"
    return " ".join([f"{SIGNATURE}{TITLES[report.verdict]}{score}.", *grade.arithmetic])


def _score_sentences(report: Report) -> list[str]:
    if report.score is None:
        return ["The judge gave no score."]
    if report.verdict in (Verdict.AC, Verdict.CE):
        return [f"Score: {report.score:g}, since {'every' if report.accepted else 'no'} case passed."]
    terms = " + ".join(map(_term, report.groups))
    weights = sum(group.weight for group in report.groups)
    rules = ["Each group earns its weight times the share of its cases passed. A rejection scores at most 99."]
    if strict := [group.name for group in report.groups if group.all_or_nothing]:
        rules.append(f"These earn nothing unless every case passes: {', '.join(strict)}.")
    return [*rules, f"Score: ({terms}) / {weights:g} gives {report.score:g}%."]


def _term(group: Group) -> str:
    is_lost = group.all_or_nothing and group.passed < group.total
    return f"{group.weight:g} x 0" if is_lost else f"{group.weight:g} x {group.passed}/{group.total}"
