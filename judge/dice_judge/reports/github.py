"""Annotations and the step summary under GitHub Actions."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress

from ..model import Report
from ..text import clip, printable
from .text import TITLES, headline

_SUMMARY_BYTES = 2**20
_MAX_ANNOTATIONS = 50


def annotation(report: Report, title: str, file: str | None) -> str:
    properties = {"file": file, "line": file and report.line, "title": f"{TITLES[report.verdict]}: {title}"}
    listed = ",".join(
        f"{key}={printable(str(value)).replace('%', '%25').replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
        if value
    )
    lines = [headline(report), *([report.counterexample.call] if report.counterexample else [])]
    return f"::error {listed}::" + "%0A".join(printable(clip(line, 1000)).replace("%", "%25") for line in lines)


def publish(named: Sequence[tuple[str, Report]], details: str, file: str | None = None) -> None:
    """`details` is printable text, for the summary."""
    for title, report in [pair for pair in named if not pair[1].accepted][:_MAX_ANNOTATIONS]:
        print(annotation(report, title, file))
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with suppress(OSError), open(path, "ab") as summary:  # a lost summary must not change the exit status
            room = _SUMMARY_BYTES - summary.tell() - 100
            # An indented block is literal in Markdown, and unlike a fence nothing inside can close it.
            block = re.sub(r"^", "    ", details.rstrip("\n"), flags=re.MULTILINE).encode()
            if room > 0:
                summary.write(b"\n### dice-judge\n\n" + block[:room].decode(errors="ignore").encode() + b"\n\n")
