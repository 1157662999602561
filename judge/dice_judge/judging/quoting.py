"""Shows a student the lines of their own file that a fault names."""

from __future__ import annotations

from ..decoding import file_text
from ..execution.replies import Fault
from ..model import Submission
from ..text import clip

_MOST_LINES = 4


def with_lines(fault: Fault, submission: Submission) -> str:
    if not fault.lines:
        return fault.text
    source_lines = file_text(submission.main.data).split("\n")
    parts = [fault.text]
    for number in fault.lines[:_MOST_LINES]:
        if number <= len(source_lines):
            parts.append(f"  {submission.name}:{number}: {clip(source_lines[number - 1].strip(), 100)}")
    return "\n".join(parts)
