"""Makes one call in a process of its own, to see what it prints and, in Python, which steps it takes."""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ..model import Place
from .on_files import taken_from
from .program import Program
from .replies import Kind, Reply
from .sandbox.process import MIB, Job
from .session import Session
from .stdio import Run, run_of

_NOTES_FILE = "dice_judge_steps"  # languages/python/steps.py knows this name too.
_ENVIRONMENT = {"DICE_JUDGE_WATCHED": "1", "PYTHONUNBUFFERED": "1"}  # A crash must not lose what was printed.


class Step(NamedTuple):
    place: Place
    changes: dict[str, str]  # Each variable that the line changed has its new value as text.


@dataclass(frozen=True)
class Watched:
    """The defaults stand for a call of which nothing was seen."""

    reply: Reply = Reply(Kind.LOADED)
    printed: str = ""  # Of a whole program, this is what it wrote to standard error.
    steps: list[Step] = field(default_factory=list)
    end: Place | None = None  # The call ended at this line. It is None unless every step was followed.
    files: list[str] = field(default_factory=list)  # It left these in its folder.
    has_read: bool = True  # A whole program has taken something from standard input.


def watch(program: Program, request: bytes, array_form: int) -> Watched:
    def adjust(job: Job) -> Job:
        return replace(job, environment={**job.environment, **_ENVIRONMENT})

    session = Session(program, adjust)
    reply, ending = session.only_call(request, array_form)
    steps, end = _steps_in(taken_from(session.folder, _NOTES_FILE), program)
    run = run_of(reply)
    printed = _before_traceback(run, program) if run else ending.head.decode(errors="replace")
    return Watched(
        program.adapter.understood(reply, program.build),
        program.build.tree.shortened(printed),
        steps,
        end,
        files=sorted(os.listdir(session.folder)) if os.access(session.folder, os.R_OK) else [],
        has_read=run is None or run.position > 0,
    )


def _before_traceback(run: Run, program: Program) -> str:
    """What a runtime says of a failure is not the program's own output."""
    if run.status == 0:
        return run.errors
    whole = program.language.program
    patterns = filter(None, (whole.traceback, whole.message, whole.frame, r"^terminate called|Sanitizer|runtime error"))
    starts = [found.start() for pattern in patterns if (found := re.search(pattern, run.errors, re.MULTILINE))]
    return run.errors[: min(starts)].rpartition("\n")[0] if starts else run.errors


def _steps_in(path: Path, program: Program) -> tuple[list[Step], Place | None]:
    """The submission can write to this file too, so it counts only as far as it has the right form."""
    steps: list[Step] = []
    with path.open("rb") as file:
        notes = file.read(MIB).splitlines()
    for note in notes:
        try:
            name, line, changes = json.loads(note)
            (place,) = program.build.tree.located([Place(int(line), str(name))])
            if changes is None:
                return steps, place
            steps.append(Step(place, {name: str(text) for name, text in changes.items()}))
        except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
            break
    return steps, None
