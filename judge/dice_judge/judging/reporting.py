"""Fills in a report: the verdict and the score, and a fault with the student's own lines."""

from __future__ import annotations

from ..decoding import file_text, is_unicode
from ..execution.replies import Fault
from ..file_kinds import FileKind, kind_of
from ..model import Place, SourceFile, Submission
from ..problem.signature import Target
from ..text import clip
from ..uploads.main_file import Candidate

_MOST_LINES = 4


def with_lines(fault: Fault, submission: Submission) -> str:
    parts = [fault.text]
    for place in fault.places[:_MOST_LINES]:
        file = submission.file_at(place)
        lines = file_text(file.data).split("\n")
        if place.line <= len(lines):
            parts.append(f"  {_where(file, lines, place.line)}: {clip(lines[place.line - 1].strip(), 100)}")
    return "\n".join(parts)


def _where(file: SourceFile, lines: list[str], number: int) -> str:
    if kind_of(file.name) is not FileKind.NOTEBOOK:
        return f"{file.name}:{number}"
    from ..uploads.embedded import place_in_cells  # A plain file is judged without this module and its imports.

    return f"{file.name}, {place_in_cells(lines, number)}"


def encoding_advice(submission: Submission, place: Place) -> list[str]:
    """For a line that does not compile. Every code page is read as cp1252, so its letters may be misread."""
    data = submission.file_at(place).data
    if is_unicode(data):
        return []
    lines = file_text(data).split("\n")
    if "".join(lines[place.line - 1 : place.line]).isascii():
        return []
    return ["The file is not in UTF-8, so the letters in this line may be misread. Save it as UTF-8."]


def mismatch(submission: Submission, target: Target) -> list[str]:
    """A sentence on it, or none."""
    main = Candidate(submission.main, target)
    if main.language is None or main.language.is_whole:
        return []
    is_class = main.defines_class and main.function is not None
    if not submission.is_program and main.has_entry and not is_class:
        return [
            f"This looks like a whole program, but the judge calls {target.full_name}. "
            "If programs that read standard input are wanted, pass --program."
        ]
    if submission.is_program and is_class and not main.has_entry:
        return [f"This has {target.full_name} but reads no input. `stub --program` hands out the reading and printing."]
    return []
