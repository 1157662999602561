"""Makes one call in a process of its own, to see what it prints and, in Python, which steps it takes."""

from __future__ import annotations

import filecmp
import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import field, replace
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

from ...model import Place
from ...records import record
from ..adapters.on_files import taken_from
from ..adapters.stdio import Run, run_of
from ..building.build import FileTree
from ..program import Program
from ..sandbox.process import MIB, Job
from .replies import Kind, Reply
from .session import Session

_NOTES_FILE = "dice_judge_steps"  # languages/python/steps.py knows this name too.
_ENVIRONMENT = {"DICE_JUDGE_WATCHED": "1", "PYTHONUNBUFFERED": "1"}  # A crash must not lose what was printed.


class Change(NamedTuple):
    place: Place
    values: dict[str, str]  # Each variable that the line changed has its new value as text.


class Trace(NamedTuple):
    changes: Sequence[Change] = ()
    end: Place | None = None  # The call ended at this line. It is None unless every step was followed.
    places: frozenset[Place] = frozenset()  # If every step was followed, these are the lines that ran.


@record
class Watched:
    """The defaults stand for a call of which nothing was seen."""

    reply: Reply = Reply(Kind.LOADED)
    printed: str = ""  # Of a whole program, this is what it wrote to standard error.
    trace: Trace = Trace()
    files: list[str] = field(default_factory=list)  # It left these in its folder.
    has_read: bool = True  # A whole program may have taken something from standard input.
    has_kept_copy: bool = False  # It was given its input as a file too, and did not write to that.


def watch(program: Program, request: bytes, array_form: int, copy_of_input: str = "") -> Watched:
    """A whole program can be given its input a second time, as a file named `copy_of_input` in its folder."""

    def adjust(job: Job) -> Job:
        return replace(job, environment={**job.environment, **_ENVIRONMENT, "DICE_JUDGE_COPY_OF_INPUT": copy_of_input})

    session = Session(program, adjust)
    reply, ending = session.only_call(request, array_form)
    trace = _trace_in(taken_from(session.folder, _NOTES_FILE), program.build.tree)
    run = run_of(reply)
    printed = _before_traceback(run, program) if run else ending.head.decode(errors="replace")
    opens_input_anew = any("/dev/stdin" in source.text for source in program.build.sources)
    return Watched(
        program.adapter.understood(reply, program.build),
        program.build.tree.shortened(printed),
        trace,
        files=sorted(os.listdir(session.folder)) if os.access(session.folder, os.R_OK) else [],
        has_read=run is None or run.position > 0 or opens_input_anew,
        has_kept_copy=bool(copy_of_input) and _is_input(taken_from(session.folder, copy_of_input), program, request),
    )


def _is_input(path: Path, program: Program, request: bytes) -> bool:
    original = Path(f"{path}.original")
    program.adapter.write_input(request, original)
    return filecmp.cmp(path, original, shallow=False)


def _before_traceback(run: Run, program: Program) -> str:
    """What a runtime says of a failure is not the program's own output."""
    if run.status == 0:
        return run.errors
    whole = program.language.program
    patterns = filter(None, (whole.traceback, whole.message, whole.frame, r"^terminate called|Sanitizer|runtime error"))
    starts = [found.start() for pattern in patterns if (found := re.search(pattern, run.errors, re.MULTILINE))]
    return run.errors[: min(starts)].rpartition("\n")[0] if starts else run.errors


def _trace_in(path: Path, tree: FileTree) -> Trace:
    """The submission can write to this file too, so it counts only as far as it has the right form."""

    def place_of(name: object, line: int) -> Place:
        (place,) = tree.located([Place(int(line), str(name))])
        return place

    steps: list[Change] = []
    with path.open("rb") as file:
        notes = file.read(MIB).splitlines()
    with suppress(ValueError, TypeError, AttributeError, OverflowError, RecursionError):
        for name, line, content in map(json.loads, notes):
            if isinstance(content, list):
                return Trace(steps, place_of(name, line), frozenset(starmap(place_of, content)))
            steps.append(Change(place_of(name, line), {name: str(text) for name, text in content.items()}))
    return Trace(steps)
