"""JUnit XML."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree

from ..model import Report, Verdict
from ..text import printable
from .text import headline, plain


def junit_xml(named: Sequence[tuple[str, Report]]) -> str:
    """One test case a submission."""
    errors = sum(report.verdict is Verdict.JE for _, report in named)
    failures = sum(not report.accepted for _, report in named) - errors
    counts = {"name": "dice-judge", "tests": str(len(named)), "failures": str(failures), "errors": str(errors)}
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", counts, skipped="0")
    seen: Counter[str] = Counter()
    for label, report in named:
        seen[name := printable(label)] += 1
        name += f" #{seen[name]}" if seen[name] > 1 else ""  # GitLab drops test cases that share a name
        case = ElementTree.SubElement(suite, "testcase", classname="dice-judge", name=name)
        if report.accepted:
            detail = ElementTree.SubElement(case, "system-out")
        else:
            tag = "error" if report.verdict is Verdict.JE else "failure"
            detail = ElementTree.SubElement(case, tag, type=report.verdict.value, message=printable(headline(report)))
        # GitLab shows the body, not the message. It and Jenkins read [[ATTACHMENT|path]] as a file to publish.
        detail.text = plain(report).replace("[[ATTACHMENT|", "[ [ATTACHMENT|")
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"
