"""The JSON formats: a report, a class's results, and Gradescope's results.json."""

from __future__ import annotations

import json
from collections.abc import Sequence

from ..model import FORMAT, Grade, Report
from ..text import printable
from .text import plain


def _dump(data: object) -> str:
    return json.dumps(data, indent=1, allow_nan=False) + "\n"


def report_json(report: Report) -> str:
    return _dump(report.to_json())


def results_json(grades: Sequence[Grade]) -> str:
    """One student a line, which keeps a stored baseline small and its diffs readable."""
    rows = (
        {"student": g.student.name, "id": g.student.id, "late": g.student.late, "rank": g.rank, **g.report.to_json()}
        for g in grades
    )
    return f'{{"format": {FORMAT}, "results": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]}\n"


def gradescope_json(report: Report) -> str:
    results: dict[str, object] = {"output": plain(report), "output_format": "text"}
    if report.score is not None:  # without a score Gradescope reports a failed autograder, not a zero
        weights = sum(group.weight for group in report.groups)
        results["score"] = report.score
        results["tests"] = [
            {
                "name": printable(group.name),
                "score": round(100 * group.weight / weights * group.passed / group.total, 2),
                "max_score": round(100 * group.weight / weights, 2),
                "status": "passed" if group.passed == group.total else "failed",
                "output": f"{group.passed} of {group.total} cases passed",
                "visibility": "visible",
            }
            for group in report.groups
        ]
    return _dump(results)
