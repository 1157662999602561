"""`stress`: run a solution beside a brute force until they differ."""

from __future__ import annotations

import os
import shlex
import time
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..files import digest_of_file, scratch_folder, written_atomically
from ..judging.jury import own_program_at
from ..judging.setup import Setup, keeping_apart, set_up
from ..judging.stress import Stress, stressed
from ..judging.stress.arguments import Arguments, split_command
from ..model import JudgeError, Report
from ..problem.base import Case, Suite
from ..problem.case_files import save_case
from ..problem.loading import with_signature
from ..problem.on_files.file_problem import FileProblem, copy_as_text, folder_of_test_files, path_of
from ..problem.on_files.pairing import INPUT, OUTPUT
from ..reports.line import Line
from ..reports.terminal import show, status_line
from ..uploads.main_file import Candidate
from . import Status, options_of, refuse_to_overwrite
from .run import show_verdict, write_failure, write_reports

_SECONDS_BETWEEN_UPDATES = 0.1


def main(args: Namespace) -> Status:
    args.gen, args.arguments = split_command(args.gen) if args.gen else (None, Arguments())
    programs = [path for path in (args.file, args.brute, args.gen, args.checker) if path]
    refuse_to_overwrite(programs, reports=[args.json, args.junit])
    options = keeping_apart(programs, replace(options_of(args), show_hidden=True))
    with scratch_folder() as folder:
        try:
            setup = set_up(options, FileProblem(folder, Suite([], [], {})) if args.gen and not args.problem else None)
            report, case = _stressed(setup, args, folder)
        except JudgeError as error:
            write_failure(args, error)
            raise
        write_reports(args, report)
        show_verdict(report)
        if report.accepted:
            show([Line(report.message, "bold")])
        if case:
            show([Line(_saved(setup, report, case, args))])
    return Status.OK if report.accepted else Status.REJECTED


def _stressed(setup: Setup, args: Namespace, folder: Path) -> tuple[Report, Case | None]:
    submission = own_program_at("the solution", args.file, setup.target).submission
    brute = own_program_at("the brute force (BRUTE)", args.brute, setup.target)
    generator = own_program_at("the generator (GEN)", args.gen, setup.target) if args.gen else None
    candidate = Candidate(brute.submission.main, setup.target)
    if not (args.gen or args.problem or args.program) and candidate.has_entry and not candidate.defines_class:
        raise JudgeError(f"{args.brute}: it reads standard input, so name a generator of its inputs with --gen GEN")
    with status_line("Stress-testing...") as update:
        return stressed(
            setup, Stress(submission, brute, generator, args.arguments, args.seconds, folder, _seldom(update))
        )


def _seldom(update: Callable[[str], None]) -> Callable[[str], None]:
    """A count is shown only now and then, but any other news at once."""
    due = 0.0

    def update_if_due(detail: str) -> None:
        nonlocal due
        if time.monotonic() >= due or not detail[0].isdigit():
            update(detail)
            due = time.monotonic() + _SECONDS_BETWEEN_UPDATES

    return update_if_due


def _saved(setup: Setup, report: Report, case: Case, args: Namespace) -> str:
    """Saves the finding, and says where. A plain folder of test files gets it, but a package does not."""
    is_plain = (
        args.problem and args.problem.is_dir() and isinstance(setup.problem, FileProblem) and setup.problem.is_plain
    )
    tests = folder_of_test_files(args.problem) if is_plain else None
    folder = args.save or tests or Path(f"stress-{args.file.resolve().stem}")
    if args.gen:
        name = f"stress-{digest_of_file(path_of(case.request))[:8]}"
        for ending, found in ((OUTPUT, case.answer), (INPUT, case.request)):
            with written_atomically(folder / f"{name}{ending}") as draft:
                copy_as_text(found, draft)
        again = f"run it again with --problem {shlex.quote(os.fspath(folder))}"
        return f"Saved as {folder / name}{INPUT} and {OUTPUT}; {again}"
    problem = with_signature(setup.problem, "--save")
    example = report.counterexample
    signature = problem.signature
    named = example.args if example else signature.as_data(signature.decode_args(case.request))
    expected = example.expected if example else signature.answer.as_data(signature.decode_answer(case.answer))
    file = folder / "stress.yaml"
    return f"Saved as {save_case(problem, file, named, expected)}; run it again with --cases {shlex.quote(str(file))}"
