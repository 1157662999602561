"""`new`: start another problem."""

from __future__ import annotations

import shlex
from argparse import Namespace

from ..files import PACKAGE, read_tree, write_atomic
from ..model import JudgeError
from ..reports.lines import Line
from ..reports.terminal import show
from . import Status


def main(args: Namespace) -> Status:
    files = {args.folder / name: data for name, data in read_tree(PACKAGE / "problem" / "template").items()}
    for path in files:
        if path.exists():
            raise JudgeError(f"{path}: it exists already; nothing was written")
    for path, data in files.items():
        write_atomic(path, data)
    show(Line(f"Wrote {path}") for path in files)
    show([Line(f"Edit them, then run: dice-judge check --problem {shlex.quote(str(args.folder))}", "bold")])
    return Status.OK
