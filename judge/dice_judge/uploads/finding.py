"""Finds the submission among one student's files, for `run` and for `grade`. In doubt, it says why and stops."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from ..decoding import file_text
from ..execution.languages import language_of
from ..execution.source.recognising import MAX_BYTES
from ..execution.source.rewriting import prepare
from ..files import read_bounded
from ..model import CompileError, SourceFile, Submission
from ..problem.target import Target
from ..text import listed

if TYPE_CHECKING:
    from .unpacking import Upload

_BUILD_FOLDERS = frozenset({"build", "target", "out", "bin", "obj", "dist", "venv"})
_TEST_NAME = r"(^|[/_.-])([Tt]ests?|[Ss]pec)([/_.-]|[A-Z])|[a-z]Tests?\."


def submission_at(path: Path, target: Target) -> Submission:
    """In a file, a folder or a zip."""
    if not path.is_dir() and path.suffix.lower() != ".zip":
        return Submission.of_one_file(path.name, read_bounded(path, MAX_BYTES))
    from .unpacking import Upload, entries_at

    return submission_in(Upload(entries_at(path)), target)


def submission_in(upload: Upload, target: Target) -> Submission:
    """Raises CompileError unless exactly one file can be the main one."""
    sources = _without_copies(upload.sources)
    candidates = sources
    if len(candidates) > 1:
        # Each test narrows the choice, unless it would leave nothing.
        candidates = [file for file in candidates if _defines(file, target)] or candidates
        candidates = [file for file in candidates if not _is_built(file)] or candidates
        candidates = [file for file in candidates if not is_test(file.name)] or candidates
    if len(candidates) != 1:
        reason = _why_not_one(upload, candidates, target)
        raise CompileError(f"{reason}. Hand in one source file that holds all of {target.label}.")
    (main,) = candidates
    return Submission(main, tuple(file for file in sources if _belongs_with(file, main)))


def solutions_in(upload: Upload, target: Target) -> list[SourceFile]:
    """Each file that could be the main one, copies included."""
    return [
        file for file in upload.sources if not _is_built(file) and not is_test(file.name) and _defines(file, target)
    ]


def _without_copies(files: list[SourceFile]) -> list[SourceFile]:
    """Of equal files in one language, the one that is nearest to the top stays."""
    first_seen: dict[tuple[bytes, str | None], SourceFile] = {}
    for file in sorted(files, key=lambda file: (file.name.count("/"), file.name)):
        first_seen.setdefault((file.data, _language_name(file)), file)
    return list(first_seen.values())


def _why_not_one(upload: Upload, candidates: list[SourceFile], target: Target) -> str:
    if candidates:
        how_many = "More than one" if _defines(candidates[0], target) else "None"
        return f"{how_many} of these files defines {target.label}: {listed([file.name for file in candidates])}"
    if upload.unreadable:
        return listed(upload.unreadable)
    if upload.other_files:
        return f"Found no source file in a language that the judge runs, only {listed(upload.other_files)}"
    return "The upload is empty"


def _belongs_with(file: SourceFile, main: SourceFile) -> bool:
    if file is main or _is_built(file) or is_test(file.name):
        return False
    return _language_name(file) == _language_name(main)


def _language_name(file: SourceFile) -> str | None:
    language = language_of(file.name)
    return language.name if language else None


def _defines(file: SourceFile, target: Target) -> bool:
    text = file_text(file.data)
    language = language_of(file.name)
    if language is None or target.name not in text:
        return False
    return target.is_defined_in(prepare(text, language.syntax, target).code)


def _is_built(file: SourceFile) -> bool:
    folders = file.name.split("/")[:-1]
    return not _BUILD_FOLDERS.isdisjoint(folders)


def is_test(path: str) -> bool:
    return bool(re.search(_TEST_NAME, path))
