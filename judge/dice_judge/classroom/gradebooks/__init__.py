"""The LMS's own export (`--roster`), and the files that go back into it."""

from __future__ import annotations

from pathlib import Path

from ...model import JudgeError
from .base import Gradebook
from .canvas import CanvasGradebook, is_canvas_export
from .moodle import MoodleWorksheet, is_moodle_worksheet
from .table import readings_of


def read_gradebook(path: Path, assignment: str | None, last_title: str | None = None) -> Gradebook:
    """A Moodle worksheet is for one assignment, so it needs no `assignment`. Without one, the last run's counts."""
    for table in readings_of(path):
        if is_canvas_export(table):
            table.refuse_shifted_rows()
            return CanvasGradebook(table, assignment or (last_title if last_title in table.header else None))
        if is_moodle_worksheet(table):
            table.refuse_shifted_rows()
            return MoodleWorksheet(table)
    raise JudgeError(
        f"{path}: neither Canvas's gradebook export, which has the columns Student, ID and Section, "
        "nor Moodle's grading worksheet, whose rows start like `Participant 12`"
    )
