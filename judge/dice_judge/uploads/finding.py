"""Finds the submission among one student's files, for `run` and for `grade`. In doubt, it says why and stops."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..execution.languages import is_source
from ..execution.source.recognising import MAX_BYTES
from ..files import read_bounded
from ..model import CompileError, SourceFile, Submission
from ..problem.target import Target
from ..text import listed
from .choosing import submission_among
from .roles import Candidate, Role, is_test

if TYPE_CHECKING:
    from .unpacking import Upload


def submission_at(path: Path, target: Target) -> Submission:
    """In a file, a folder or an archive."""
    if path.is_dir() or (not is_source(path.name) and _needs_opening(path)):
        from .unpacking import Upload, entries_at

        return submission_in(Upload(entries_at(path)), target)
    file = SourceFile(path.name, read_bounded(path, MAX_BYTES))
    return submission_among([Candidate(file, target)], target)


def submission_in(upload: Upload, target: Target) -> Submission:
    """Raises CompileError unless exactly one file can be the main one."""
    candidates = [Candidate(file, target) for file in upload.sources]
    notes: dict[str, str] = {}
    if not any(candidate.role >= Role.FUNCTION for candidate in candidates):
        typed, notes = _typed_candidates(upload, target)
        candidates += typed
    if not any(candidate.role > Role.OTHER for candidate in candidates) and (upload.unreadable or not candidates):
        raise _without_source(upload, target)
    submission = submission_among(candidates, target, upload.manifests)
    if submission.name in notes:
        return replace(submission, notes=(notes[submission.name], *submission.notes))
    return submission


def solutions_in(upload: Upload, target: Target) -> list[Candidate]:
    """Each file that may be somebody's solution, with copies and stubs."""
    solutions = []
    for candidate in (Candidate(file, target) for file in upload.sources):
        is_solution = candidate.role >= Role.STUB if candidate.must_be_program else candidate.defines_class
        if is_solution and not candidate.is_built and not is_test(candidate.file.name):
            solutions.append(candidate)
    return solutions


def _needs_opening(path: Path) -> bool:
    from .entries import is_archive
    from .notebooks import is_notebook
    from .texts import is_text

    return is_archive(path.name) or (path.is_file() and (is_notebook(path.name) or is_text(path.name)))


def _typed_candidates(upload: Upload, target: Target) -> tuple[list[Candidate], dict[str, str]]:
    """The text files that hold a solution, and for each a note on how it was read."""
    from .texts import typed_code

    candidates = []
    notes = {}
    for typed in map(typed_code, upload.texts):
        readings = [Candidate(typed.read_as(language), target) for language in typed.languages]
        is_code = typed.is_likely_code or (typed.marks and any(reading.defines_class for reading in readings))
        readings = [reading for reading in readings if is_code and reading.role > Role.OTHER]
        titles = [reading.language.title for reading in readings if reading.language]
        if len(readings) > 1:
            raise CompileError(f"{typed.name} may hold {' or '.join(titles)}. Give the file its language's ending.")
        if readings:
            candidates += readings
            prose = ", without the prose around the code" if typed.has_lost_prose else ""
            notes[typed.name] = f"Read {typed.name} as {titles[0]}{prose}."
    return candidates, notes


def _without_source(upload: Upload, target: Target) -> CompileError:
    if upload.unreadable:
        reason = listed(upload.unreadable)
    elif upload.other_files:
        reason = f"Found no source file in a language that the judge runs, only {listed(upload.other_files)}"
    else:
        reason = "The upload is empty"
    return CompileError(f"{reason}. Hand in the source of {target.label}.")
