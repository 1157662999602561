"""`new`: start another problem, from the template, from a reference or from a TopCoder statement."""

from __future__ import annotations

import shlex
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..files import PACKAGE, read_bounded, read_tree, scratch_folder, write_atomic
from ..model import JudgeError, Options
from ..reports.line import Line
from ..reports.terminal import show, status_line
from ..text import clip, counted, listed
from . import Status

if TYPE_CHECKING:
    from ..problem.drafting import Draft
    from ..problem.drafting.writing import Part
    from ..problem.signature_problem import SignatureProblem
    from ..problem.topcoder import StatementDraft

_FEW_CASES = 20
_MOST_NAMES = 100
_NOT_TRIED = "  Not tried: "


def main(args: Namespace) -> Status:
    check = f"dice-judge check --problem {shlex.quote(str(args.folder))}"
    if args.reference and not args.source:
        raise JudgeError(f"{args.reference}: --reference goes with --from STATEMENT; a homework needs only --from")
    for option, path in (("--tests", args.tests), ("--supply", next(iter(args.supply), None))):
        if path and (args.reference or not args.source or args.source.suffix.lower() != ".py"):
            raise JudgeError(f"{path}: {option} goes with --from FILE.py, which names the homework's reference")
    if args.source:
        _from_file(args)
        show([Line(f"To see how strong the cases are, run: {check}", "bold")])
    else:
        _write(args.folder, read_tree(PACKAGE / "problem" / "template"))
        show([Line(f"Edit them, then run: {check}", "bold")])
    return Status.OK


def _refuse_to_replace(folder: Path, files: Mapping[str, str | bytes]) -> None:
    for name in files:
        if (folder / name).exists():
            raise JudgeError(f"{folder / name}: it exists already; nothing was written")


def _write(folder: Path, files: Mapping[str, str | bytes]) -> None:
    _refuse_to_replace(folder, files)
    for name, content in files.items():
        write_atomic(folder / name, content)
    show(Line(f"Wrote {folder / name}") for name in files)


def _from_file(args: Namespace) -> None:
    from ..problem.topcoder import StatementDraft
    from ..problem.topcoder.pasted import pasted_text

    source, reference, folder = args.source, args.reference, args.folder
    if text := pasted_text(_read(source)):
        _from_statement(StatementDraft(source, text), reference, folder)
    elif source.suffix.lower() == ".py" and not reference:
        _from_reference(source, args.tests, args.supply, folder)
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


def _from_reference(source: Path, tests: Path | None, supply: Sequence[Path], folder: Path) -> None:
    from ..problem.drafting import draft_of
    from ..problem.loading import load_problem, signature_parts

    with status_line("Running the examples"):
        draft = draft_of(source, tests, supply)
    _refuse_to_replace(folder, draft.files)
    while not _can_grow(draft):
        continue
    _write(folder, draft.files)
    problems = signature_parts(load_problem(folder), "`new`")
    lines = [line for part, problem in zip(draft.parts, problems, strict=True) for line in _summary(part, problem)]
    show([*lines, *_what_is_not_set(draft)])
    if any(line.text.startswith(_NOT_TRIED) for line in lines):
        show([Line(f"To have such inputs tried, add an example of one in {folder / 'cases'}.")])
    for part, problem in zip(draft.parts, problems, strict=True):
        if part.has_several_answers:
            raise _needs_accepts(source, problem)


def _can_grow(draft: Draft) -> bool:
    """Tries the problem in a folder of its own, and leaves out each part that fails. The cache keeps the cases."""
    from ..problem.loading import load_problem, load_suite, signature_parts

    parts = draft.parts
    files = draft.files
    copy = f"solution/{draft.name}.py"
    with scratch_folder() as scratch:
        for name, content in files.items():
            write_atomic(scratch / name, content)
        problems = signature_parts(load_problem(scratch), "`new`")
        for number, (part, problem) in enumerate(zip(parts, problems, strict=True), 1):
            try:
                with status_line(f"Growing the cases of {part.name} ({number} of {len(parts)})"):
                    load_suite(problem, Options())
            except JudgeError as error:
                reason = str(error).replace(str(scratch / copy), str(draft.source)).replace(f"{scratch}/", "")
                draft.leave_out(part.name, reason)
    return len(draft.parts) == len(parts)


def _summary(part: Part, problem: SignatureProblem) -> Iterator[Line]:
    from ..judging.audit import order_faults, uncalled_members
    from ..problem.growing.cases import growth_of
    from ..problem.loading import load_suite

    suite = load_suite(problem, Options())
    yield Line(f"{part.summary}; {counted(len(suite.cases), 'case')}", "bold")
    yield from (Line(f"  {note}") for note in part.bounds_read)
    notes = [*part.notes, *uncalled_members(problem, suite), *order_faults(problem, suite)]
    yield from (Line(f"  {note}", "yellow") for note in notes)
    if problem.spec.generating:
        yield from (Line(f"{_NOT_TRIED}{words}", "yellow") for words in growth_of(problem).findings.left_out)
    if problem.spec.generating and len(suite.cases) < _FEW_CASES:
        advice = "Unless it has no more inputs, add a small example, or make the reference quicker."
        yield Line(f"  These are few. {advice}", "yellow")
    for clause in part.assumptions:
        yield Line(f'  To be sure of "{clip(clause, 120)}", state it in an assert.', "yellow")


def _what_is_not_set(draft: Draft) -> Iterator[Line]:
    for name, reason in draft.left_out.items():
        yield Line(f"Left out {name}: {reason}", "bold yellow")
    for reason, names in _by_reason(draft.others).items():
        yield Line(f"Not graded, since {reason}: {listed(names, _MOST_NAMES)}")
    lacking = draft.tests_without_example
    if draft.tests:
        yield Line(f"{len(draft.tests) - len(lacking)} of {counted(len(draft.tests), 'test')} gave an example", "bold")
    for reason, tests in _by_reason(lacking).items():
        yield Line(f"  No example from {listed(tests, _MOST_NAMES)}: {clip(reason, 300)}", "yellow")


def _by_reason(reasons: Mapping[str, str]) -> dict[str, list[str]]:
    return {reason: [name for name in reasons if reasons[name] == reason] for reason in reasons.values()}
