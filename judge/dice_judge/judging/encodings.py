"""Names the files whose bytes are not UTF-8, wherever a rejection may be due to them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ..decoding import SAVE_IT
from ..execution.languages import language_of
from ..execution.reading.source import Syntax, may_be_misread
from ..model import Note, NoteKind, Report, SourceFile, Submission, Verdict
from ..problem.base import Problem, hiding_faults
from ..problem.on_files.file_problem import FileProblem, require_unicode
from ..problem.signature_problem import SignatureProblem, is_yaml
from .play import SuiteRun
from .setup import Setup

_YAML = Syntax(r"(?m)(?P<comment>^[ \t]*#[^\n]*)")


def with_misread_files(report: Report, setup: Setup, submission: Submission, run: SuiteRun) -> Report:
    """For a rejection. A failed test file that is not UTF-8 raises JudgeError, since right code fails it too."""
    if isinstance(setup.problem, FileProblem):
        for case, outcome in run.played:
            if not outcome.passed:
                with hiding_faults(case.group in setup.load_suite().hidden):
                    require_unicode(case)
    if not any(outcome.verdict in (Verdict.WA, Verdict.RE) for outcome in run.outcomes.values()):
        return report
    names = _misread(submission.files) + [f"The problem's {name}" for name in misread_in(setup.problem)]
    return replace(report, notes=[*report.notes, *(Note(f"{name}: {SAVE_IT}.", NoteKind.NOT_UTF_8) for name in names)])


def misread_in(problem: Problem) -> list[str]:
    """Among the case files and the solutions of a problem with a signature."""
    files = problem.files if isinstance(problem, SignatureProblem) else {}
    return _misread(SourceFile(name, data) for name, data in files.items())


def _misread(files: Iterable[SourceFile]) -> list[str]:
    names = []
    for file in files:
        syntax = None if file.data.isascii() else _syntax_of(file)
        if syntax and may_be_misread(file.data, syntax):
            names.append(file.name)
    return names


def _syntax_of(file: SourceFile) -> Syntax | None:
    if language := language_of(file.typed_name):
        return language.syntax
    return _YAML if is_yaml(Path(file.name)) else None
