"""Printing: in colour on a terminal, and plain when piped or under NO_COLOR."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from ..text import printable
from .text import Line


def _colourful(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def show(lines: Iterable[Line], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    if not _colourful(stream):
        stream.write("".join(f"{printable(text)}\n" for text, _ in lines))
        stream.flush()
        return
    from rich.style import Style  # a Console would take as long to import as a tenth of a run

    stream.write("".join(Style.parse(style or "none").render(printable(text)) + "\n" for text, style in lines))
    stream.flush()


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """Yields a function of the stage, the number done and the total. A log gets a line for each tenth."""
    if not _colourful(sys.stderr):

        def log(stage: str, done: int, total: int) -> None:
            if done and done * 10 // total > (done - 1) * 10 // total:
                show([(f"{stage} {done}/{total}", "")], sys.stderr)

        yield log
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    # No refreshing thread: the workers are forked while the bar shows.
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total, refresh=True)
