"""The reports that other programs read: JSON, Gradescope's results.json, JUnit XML and GitHub's annotations."""

from __future__ import annotations

import json
import os
import textwrap
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from xml.etree import ElementTree

from ..grades import ClassResult, Grade
from ..model import FORMAT, Group, Report, Verdict
from ..text import clip, listed, printable
from .lines import TITLES, headline, report_text

_SUMMARY_BYTES = 2**20
_WRAPPED = (".ipynb", ".html", ".htm")  # A line of the code in such a file is no line of the file.
_MAX_ANNOTATIONS = 10  # GitHub shows no more errors for one step.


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


def class_junit(grades: Sequence[Grade]) -> str:
    return junit_xml([(grade.student.label, grade.report) for grade in grades])


def junit_xml(named: Sequence[tuple[str, Report]]) -> str:
    """One test case a submission."""
    tags = Counter(_tag_for(report) for _, report in named)
    counts = {
        "name": "dice-judge",
        "tests": str(len(named)),
        "failures": str(tags["failure"]),
        "errors": str(tags["error"]),
    }
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", counts, skipped="0")
    uses: Counter[str] = Counter()
    for label, report in named:
        name = printable(label)
        uses[name] += 1
        if uses[name] > 1:
            name += f" #{uses[name]}"  # GitLab drops test cases that share a name.
        suite.append(_test_case(name, report))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def _test_case(name: str, report: Report) -> ElementTree.Element:
    case = ElementTree.Element("testcase", classname="dice-judge", name=name)
    detail = ElementTree.SubElement(case, _tag_for(report))
    if not report.accepted:
        detail.set("type", report.verdict.value)
        detail.set("message", printable(headline(report)))
    # GitLab shows the body, not the message. It and Jenkins read [[ATTACHMENT|path]] as a file to publish.
    detail.text = report_text(report).replace("[[ATTACHMENT|", "[ [ATTACHMENT|")
    return case


def _tag_for(report: Report) -> str:
    if report.accepted:
        return "system-out"
    return "error" if report.verdict is Verdict.JE else "failure"


def publish(named: Sequence[tuple[str, Report]], details: str, file: str | None = None) -> None:
    """`details` is printable text, for the summary."""
    rejected = [(title, report) for title, report in named if not report.accepted]
    shown = rejected if len(rejected) <= _MAX_ANNOTATIONS else rejected[: _MAX_ANNOTATIONS - 1]
    for title, report in shown:
        print(annotation(report, title, file))
    if rest := [title for title, _ in rejected[len(shown) :]]:
        print(f"::error title={len(rest)} more are not accepted::{_data(listed(rest, most=20))}")
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with suppress(OSError):  # A lost summary must not change the exit status.
            _add_to_summary(path, details)


def annotation(report: Report, title: str, file: str | None) -> str:
    properties = []
    if file:
        properties.append(f"file={_property(file)}")
    if file and report.line and not file.lower().endswith(_WRAPPED):
        properties.append(f"line={report.line}")
    properties.append(f"title={_property(f'{TITLES[report.verdict]}: {title}')}")
    lines = [headline(report)]
    if report.counterexample:
        lines += report.counterexample.call.splitlines()[:10]
    message = "%0A".join(_data(clip(line, 1000)) for line in lines)
    return f"::error {','.join(properties)}::{message}"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _add_to_summary(path: str, details: str) -> None:
    # An indented block is literal in Markdown, and unlike a fence nothing inside can close it.
    block = textwrap.indent(details.rstrip("\n"), "    ", predicate=lambda line: True)
    with open(path, "ab") as summary:
        room = _SUMMARY_BYTES - summary.tell() - 100
        if room > 0:
            fitting = block.encode()[:room].decode(errors="ignore")  # The cut may fall inside a character.
            summary.write(f"\n### dice-judge\n\n{fitting}\n\n".encode())
