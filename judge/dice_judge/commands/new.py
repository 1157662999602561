"""`new`: start another problem, from the template or from a reference."""

from __future__ import annotations

import shlex
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path

from ..files import PACKAGE, read_tree, write_atomic
from ..model import JudgeError, Options
from ..reports.line import Line
from ..reports.terminal import show, status_line
from ..text import clip, counted
from . import Status

_FEW_CASES = 20


def main(args: Namespace) -> Status:
    check = f"dice-judge check --problem {shlex.quote(str(args.folder))}"
    if args.source:
        _from_reference(args.source, args.folder)
        show([Line(f"To see how strong the cases are, run: {check}", "bold")])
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
    from ..judging.audit import order_faults
    from ..problem.drafting import draft_of
    from ..problem.growing.cases import growth_of
    from ..problem.loading import load_problem, load_suite, signature_parts

    draft = draft_of(source)
    _write(folder, draft.files)
    parts = signature_parts(load_problem(folder), "`new`")
    leaves_out = False
    for number, (function, part) in enumerate(zip(draft.functions, parts, strict=True), 1):
        with status_line(f"Growing the cases of {function.name} ({number} of {len(parts)})"):
            suite = load_suite(part, Options())
        left_out = growth_of(part).findings.left_out
        leaves_out |= bool(left_out)
        show([Line(f"{function.summary}; {counted(len(suite.cases), 'case')}", "bold")])
        show(Line(f"  {note}") for note in function.bounds_read)
        show(Line(f"  {note}", "yellow") for note in [*function.notes, *order_faults(part, suite)])
        show(Line(f"  Not tried: {words}", "yellow") for words in left_out)
        if len(suite.cases) < _FEW_CASES:
            advice = "Unless it has no more inputs, add a small example, or make the reference quicker."
            show([Line(f"  These are few. {advice}", "yellow")])
        for clause in function.assumptions:
            show([Line(f'  To be sure of "{clip(clause, 120)}", state it in an assert.', "yellow")])
    if leaves_out:
        show([Line(f"To have such inputs tried, add an example of one in {folder / 'cases'}.")])
    for function, part in zip(draft.functions, parts, strict=True):
        if function.has_several_answers:
            hook = f"`def accepts(args, expected, actual):` in {folder / part.layout.hooks}"
            raise JudgeError(f"{source}: {function.name} has several right answers. Write {hook}, and drop `compare`")
