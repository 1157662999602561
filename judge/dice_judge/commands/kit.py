"""`kit`: write the student's copy of the problem."""

from __future__ import annotations

import shlex
from argparse import Namespace

from ..classroom.kit import make_kit
from ..files import write_atomic, written_atomically
from ..judging.setup import set_up
from ..model import JudgeError
from ..problem.on_files.file_problem import copy_as_text
from ..reports.line import Line
from ..reports.terminal import show
from ..text import listed
from . import Status, loaded, options_of


def main(args: Namespace) -> Status:
    folder = args.folder
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        # What an earlier kit left there may be hidden by now.
        raise JudgeError(f"{folder}: it is not a new or empty folder; nothing was written")
    setup = loaded(set_up(options_of(args)))
    suite = setup.load_suite()
    kit = make_kit(setup)
    for name, content in kit.files.items():
        write_atomic(folder / name, content)
    for name, original in kit.test_files.items():
        with written_atomically(folder / name) as draft:
            copy_as_text(original, draft)

    hidden = f", and not the hidden groups ({listed(sorted(suite.hidden))})" if suite.hidden else ""
    count = len(kit.files) + len(kit.test_files)
    lacking = "no reference and no hooks" if setup.parts[0].problem.signature else "no solution and no checker"
    show([Line(f"Wrote {count} files to {folder}, with {lacking}{hidden}.")])
    show(Line(note, "yellow") for note in kit.notes)
    show([Line(f"A student runs: dice-judge run FILE --problem {shlex.quote(str(folder))} --no-bench", "bold")])
    return Status.OK
