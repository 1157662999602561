"""`new`: start another problem, from the template or from a reference."""

from __future__ import annotations

import shlex
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path

from ..files import PACKAGE, read_tree, write_atomic
from ..model import JudgeError, Options
from ..reports.lines import Line
from ..reports.terminal import show
from . import Status


def main(args: Namespace) -> Status:
    check = f"dice-judge check --problem {shlex.quote(str(args.folder))}"
    if args.source:
        _from_reference(args.source, args.folder)
        show([Line(f"Read the bounds in {args.folder / 'problem.yaml'}, then run: {check}", "bold")])
    else:
        _write(args.folder, read_tree(PACKAGE / "problem" / "template"))
        show([Line(f"Edit them, then run: {check}", "bold")])
    return Status.OK


def _write(folder: Path, files: Mapping[str, str | bytes]) -> None:
    for name in files:
        if (folder / name).exists():
            raise JudgeError(f"{folder / name}: it exists already; nothing was written")
    for name, content in files.items():
        write_atomic(folder / name, content)
    show(Line(f"Wrote {folder / name}") for name in files)


def _from_reference(source: Path, folder: Path) -> None:
    """A reference that fails on some input still gets its files, since they are where that is mended."""
    from ..problem.drafting import draft_of
    from ..problem.loading import load_problem, load_suite, signature_parts

    draft = draft_of(source, folder)
    _write(folder, draft.files)
    for function in draft.functions:
        show([Line(function.summary, "bold"), *(Line(f"  {note}", "yellow") for note in function.notes)])
    obstacles = [function.obstacle for function in draft.functions if function.obstacle]
    if obstacles:
        raise JudgeError(f"{source}: {' '.join(obstacles)}")
    for part in signature_parts(load_problem(folder), "`new`"):
        load_suite(part, Options())
