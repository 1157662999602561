"""The JSON formats: a report, a class's results, and Gradescope's results.json."""

from __future__ import annotations

import json

from ..grades import ClassResult, Grade
from ..model import FORMAT, Group, Report
from ..text import printable
from .lines import report_text


def report_json(report: Report) -> str:
    return _dump(report.to_json())


def results_json(result: ClassResult) -> str:
    """One student a line, which keeps a stored baseline small and its diffs readable."""
    about = {
        "format": FORMAT,
        "problem": result.problem,
        "terms": result.terms,
        "layout": result.layout,
        "ignored": [ignored._asdict() for ignored in result.ignored],
    }
    rows = ",\n".join(map(_results_row, result.grades))
    return f'{json.dumps(about).removesuffix("}")}, "results": [\n{rows}\n]}}\n'


def _results_row(grade: Grade) -> str:
    student = grade.student
    row = {
        "student": student.name,
        "id": student.id,
        "late": student.late,
        "handed_in": grade.handed_in,
        "rank": grade.rank,
        "grade": grade.percent,
        "arithmetic": grade.arithmetic,
        "same_code": grade.same_code,
        "lms": student.lms,
        "lms_name": student.lms_name,
    }
    return json.dumps(row | grade.report.to_json())


def gradescope_json(report: Report) -> str:
    results: dict[str, object] = {"output": report_text(report), "output_format": "text"}
    # Without a score, Gradescope reports a failed autograder and not a zero.
    if report.score is not None:
        total_weight = sum(group.weight for group in report.groups)
        results["score"] = report.score
        results["tests"] = [_gradescope_test(group, total_weight) for group in report.groups]
    return _dump(results)


def _gradescope_test(group: Group, total_weight: float) -> dict[str, object]:
    max_score = 100 * group.weight / total_weight
    terms = "; only all of them earn points" if group.all_or_nothing else ""
    return {
        "name": printable(group.name),
        "score": round(100 * group.earned / total_weight, 2),
        "max_score": round(max_score, 2),
        "status": "passed" if group.passed == group.total else "failed",
        "output": f"{group.passed} of {group.total} cases passed{terms}",
        "visibility": "visible",
    }


def _dump(data: object) -> str:
    return json.dumps(data, indent=1, allow_nan=False) + "\n"
