"""`new`: start another problem, from the template, from a reference or from a TopCoder statement."""

from __future__ import annotations

import shlex
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from ..files import PACKAGE, read_bounded, read_tree, write_atomic
from ..model import JudgeError, Options
from ..reports.line import Line
from ..reports.terminal import show, status_line
from ..text import clip, counted
from . import Status

if TYPE_CHECKING:
    from ..problem.signature_problem import SignatureProblem
    from ..problem.topcoder import StatementDraft

_FEW_CASES = 20


def main(args: Namespace) -> Status:
    check = f"dice-judge check --problem {shlex.quote(str(args.folder))}"
    if args.reference and not args.source:
        raise JudgeError(f"{args.reference}: --reference goes with --from STATEMENT; a homework needs only --from")
    if args.source:
        _from_file(args.source, args.reference, args.folder)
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


def _from_file(source: Path, reference: Path | None, folder: Path) -> None:
    from ..problem.topcoder import StatementDraft
    from ..problem.topcoder.pasted import pasted_text

    if text := pasted_text(_read(source)):
        _from_statement(StatementDraft(source, text), reference, folder)
    elif source.suffix.lower() == ".py" and not reference:
        _from_reference(source, folder)
    else:
        wanted = "a TopCoder statement, with `Class:` and `Method signature:`"
        raise JudgeError(f"{source}: --from takes {wanted}, or else a Python file and no --reference")


def _read(path: Path) -> bytes:
    from ..problem.drafting import MAX_BYTES

    data = read_bounded(path, MAX_BYTES)
    if len(data) > MAX_BYTES:
        raise JudgeError(f"{path}: larger than the limit of {MAX_BYTES // 2**20} MiB")
    return data


def _from_statement(draft: StatementDraft, reference: Path | None, folder: Path) -> None:
    from ..judging.audit import missed_bounds
    from ..problem.loading import load_suite

    statement = draft.statement
    files = draft.files(has_reference=reference is not None)
    if reference:
        files[_place_of(reference, statement.name)] = _read(reference)
    problem = _checked(draft, files, reference, folder)
    _write(folder, files)

    read = len(statement.constraints) - len(draft.params.unread)
    examples = counted(len(statement.examples), "example")
    constraints = counted(len(statement.constraints), "constraint")
    show([Line(f"{problem.target.full_name}: read {examples}, {read} of {constraints}", "bold")])
    show(Line(f"  {remark}", "yellow") for remark in draft.remarks)
    if draft.has_several_answers:
        raise _needs_accepts(draft.source, problem)
    if not problem.spec.generating:
        show([Line(draft.next_step(has_reference=reference is not None))])
        return
    with status_line("Generating the cases"):
        suite = load_suite(problem, Options())
    show([Line(f"Generated {counted(len(suite.generated), 'case')} within the constraints", "bold")])
    faults = [*missed_bounds(problem, suite), suite.unanswered]
    show(Line(f"  {fault}", "yellow") for fault in faults if fault)


def _place_of(reference: Path, name: str) -> str:
    from ..execution.languages import language_of

    language = language_of(reference.name)
    if not language:
        raise JudgeError(f"{reference}: --reference takes a source file, such as {name}.py or {name}.java")
    return f"solution/{name}{language.suffixes[0]}"


def _checked(draft: StatementDraft, files: dict[str, bytes], reference: Path | None, folder: Path) -> SignatureProblem:
    """The problem, which is not yet written. Raises JudgeError if the reference fails an example."""
    from ..judging.reference import find_reference
    from ..judging.setup import set_up
    from ..problem.topcoder import unwritten_problem

    problem = unwritten_problem(folder, files)
    if reference:
        if not problem.can_solve:
            find_reference(problem, set_up(Options(), problem).sandbox)
        draft.check_reference(problem, reference)
    return problem


def _needs_accepts(source: Path, problem: SignatureProblem) -> JudgeError:
    hook = f"`def accepts(args, expected, actual):` in {problem.folder / problem.layout.hooks}"
    return JudgeError(
        f"{source}: {problem.target.full_name} has several right answers. Write {hook}, and drop `compare`"
    )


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
            raise _needs_accepts(source, part)
