"""Printing: in colour on a terminal, and plain when piped or under NO_COLOR."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from ..text import printable
from .line import Line, as_text

_ERASE_LINE = "\r\x1b[K"


def show(lines: Iterable[Line], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    stream.write(_coloured(lines) if _takes_colour(stream) else as_text(lines))
    stream.flush()


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """Yields a function of the stage, the number done and the total."""
    if not _takes_colour(sys.stderr):
        yield _log_each_tenth
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # There must be no refreshing thread, since the workers are forked while the bar shows.
    with Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task = bar.add_task("Reading", total=None)

        def update(stage: str, done: int, total: int) -> None:
            bar.update(task, description=stage, completed=done, total=total, refresh=True)

        yield update


@contextmanager
def status_line(title: str) -> Iterator[Callable[[str], None]]:
    """Yields a function that shows a detail after the title. A log gets the title alone."""
    if not _takes_colour(sys.stderr):
        show([Line(title)], sys.stderr)
        yield lambda detail: None
        return

    def rewrite(text: str) -> None:
        print(f"{_ERASE_LINE}{text}", end="", file=sys.stderr, flush=True)

    rewrite(title)
    try:
        yield lambda detail: rewrite(f"{title} {detail}")
    finally:
        rewrite("")


def _takes_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _coloured(lines: Iterable[Line]) -> str:
    from rich.style import Style  # A Console would take as long to import as a tenth of a run.

    return "".join(Style.parse(line.style or "none").render(printable(line.text)) + "\n" for line in lines)


def _log_each_tenth(stage: str, done: int, total: int) -> None:
    tenths = done * 10 // total
    tenths_before = (done - 1) * 10 // total
    if done and tenths > tenths_before:
        show([Line(f"{stage} {done}/{total}")], sys.stderr)
