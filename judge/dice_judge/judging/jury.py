"""A Kattis package's own programs, and the time limit that follows from them where it states none."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from .. import cache
from ..execution.languages import language_of, languages
from ..execution.program import compiled
from ..execution.running.tools import TOOL_LIMITS, OwnProgram, most_cpu_seconds
from ..execution.sandbox.process import Sandbox
from ..model import CompileError, JudgeError, Submission
from ..problem.on_files.file_problem import ANY_NAME, FileProblem, JuryProgram, TimeRule, files_in, with_constants
from ..problem.signatures.signature import Target
from ..uploads.main_file import program_at


def own_program_at(title: str, path: Path, target: Target, main: str = "", names: str = ANY_NAME) -> OwnProgram:
    """A file or a folder."""
    try:
        return OwnProgram(title, path if path.is_dir() else path.parent, program_at(path, target, main, names))
    except CompileError as error:
        raise JudgeError(f"{path}: {title} cannot be used: {error}") from error


def own_program(title: str, path: Path, problem: FileProblem, entry: str = "") -> OwnProgram:
    """With the problem's constants put in."""
    own = own_program_at(title, path, problem.target, entry, problem.names)
    main, *others = (replace(file, data=with_constants(file.data, problem.constants)) for file in own.submission.files)
    return replace(own, submission=replace(own.submission, main=main, others=tuple(others)))


def why_skipped(program: JuryProgram) -> str:
    """Why it cannot be judged here, or nothing if it can."""
    used = [language for file in files_in(program.path) if (language := language_of(file.name))]
    if program.language:
        used = [languages()[program.language]]
    if not used:
        return "it is in no language that the judge runs"
    return program.why_skipped or next((language.install for language in used if not language.find()), "")


def submission_of(program: JuryProgram, problem: FileProblem) -> Submission:
    """In the language and with the entry point that the package states, if it does."""
    submission = own_program("the jury's submission", program.path, problem, _entry_file(program)).submission
    stated = languages()[program.language] if program.language else None
    if stated is None or language_of(submission.name) is stated:
        return submission
    return replace(submission, main=replace(submission.main, read_as=stated.suffixes[0]))


def _entry_file(program: JuryProgram) -> str:
    """An entry point is a file, or in Java a class. The format makes __main__.py that of Python."""
    names = [file.relative_to(program.path).as_posix() for file in files_in(program.path)]
    entry = program.entry or ("__main__.py" if "__main__.py" in names else "")
    of_class = (name for name in names if Path(name).stem == entry.rpartition(".")[2])
    return entry if entry in names or not entry else next(of_class, entry)


def inferred_seconds(problem: FileProblem, rule: TimeRule, sandbox: Sandbox, on_wait: Callable[[str], None]) -> float:
    """It is kept in the cache, so that it does not drift from run to run."""
    timed = [program for program in problem.jury if program.is_timed and not why_skipped(program)]

    def slowest() -> float:
        on_wait("The package states no time limit, so the jury's submissions are timed, once.")
        times = [_slowest_case(problem, program, sandbox) for program in timed]
        if not any(seconds is not None and program.is_accepted for program, seconds in zip(timed, times, strict=True)):
            cause = "it states no time limit, and has no accepted submission that runs here to tell one"
            raise JudgeError(f"{problem.folder}: {cause}; pass --time-limit")
        return max(seconds or 0.0 for seconds in times)

    seconds = cache.value(("slowest", problem.digest, [program.path.name for program in timed]), slowest)
    return round(max(1, math.ceil(seconds * rule.multiplier / rule.step)) * rule.step, 3)


def _slowest_case(problem: FileProblem, jury: JuryProgram, sandbox: Sandbox) -> float | None:
    """None for one that does not work here, and so tells nothing."""
    limits = replace(problem.limits, seconds=TOOL_LIMITS.seconds)
    requests = [case.request for case in problem.suite.cases]
    try:
        with compiled(submission_of(jury, problem), None, limits, sandbox, checker=problem.checker) as program:
            return most_cpu_seconds(program, requests, may_crash=not jury.is_accepted)
    except CompileError:
        return None
