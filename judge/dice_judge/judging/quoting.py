"""Shows a student the lines of their own file that a fault names."""

from __future__ import annotations

from ..decoding import FILE_ENCODINGS, file_encoding, file_text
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


def encoding_advice(submission: Submission, line: int | None) -> list[str]:
    """For a line that does not compile. Every code page is read as cp1252, so its letters may be misread."""
    data = submission.main.data
    if line is None or file_encoding(data) != FILE_ENCODINGS[-1]:
        return []
    lines = file_text(data).split("\n")
    if "".join(lines[line - 1 : line]).isascii():
        return []
    return ["The file is not in UTF-8, so the letters in this line may be misread. Save it as UTF-8."]
