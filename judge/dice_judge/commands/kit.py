"""`kit`: write the student's copy of the problem."""

from __future__ import annotations

import shlex
from argparse import Namespace

from ..classroom.kit import make_kit
from ..files import write_atomic
from ..model import JudgeError, Options
from ..problem.loading import load_suite
from ..problem.signature_problem import SignatureProblem
from ..reports.lines import Line
from ..reports.terminal import show
from ..text import listed
from . import Status


def main(args: Namespace) -> Status:
    folder = args.folder
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        # What an earlier kit left there may be hidden by now.
        raise JudgeError(f"{folder}: it is not a new or empty folder; nothing was written")
    problem = SignatureProblem(args.problem)
    suite = load_suite(problem, Options(args.problem, seed=args.seed))
    kit = make_kit(problem, suite, is_program=args.program or problem.signature.target.is_program)
    for name, content in kit.files.items():
        write_atomic(folder / name, content)

    hidden = f", and not the hidden groups ({listed(sorted(suite.hidden))})" if suite.hidden else ""
    show([Line(f"Wrote {len(kit.files)} files to {folder}, with no reference and no hooks{hidden}.")])
    show(Line(note, "yellow") for note in kit.notes)
    show([Line(f"A student runs: dice-judge run FILE --problem {shlex.quote(str(folder))} --no-bench", "bold")])
    return Status.OK
