"""JUnit XML."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree

from ..model import Report, Verdict
from ..text import printable
from .lines import headline, report_text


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
