"""Finds each student's submission in a download. Where it cannot be sure, it says why instead of guessing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..execution.languages import language_of
from ..execution.source import MAX_BYTES, prepare
from ..model import CompileError, JudgeError, Student, Submission, Verdict
from ..problem.values import Signature
from ..text import clip, decode
from .archives import MAX_INNER_FILES, Entry, Unreadable, folder_entries, zip_entries
from .roster import names_students, sort_by_student

MAX_DEPTH = 3  # of archives within archives
MAX_UNPACKED = 64 * 2**20  # for one student: inner archives and source files together
_BUILD_FOLDERS = frozenset({"build", "target", "out", "bin", "obj", "dist", "venv"})
_TEST = re.compile(r"(^|[/_.-])([Tt]ests?|[Ss]pec)([/_.-]|[A-Z])|[a-z]Tests?\.")


@dataclass(frozen=True)
class Refusal:
    verdict: Verdict  # CE, or JE if this machine could not read the upload
    message: str


def take_in(path: Path, signature: Signature, skip: Path) -> dict[Student, Submission | Refusal]:
    entries = _entries(path, skip)
    if len(entries) == 1 and entries[0].read and entries[0].path.lower().endswith(".zip"):
        try:  # a folder that holds nothing but the download
            inner = zip_entries(entries[0].read(MAX_UNPACKED))
        except Unreadable:
            inner = []
        entries = inner if names_students(inner) else entries
    uploads: dict[Student, Submission | Refusal] = {}
    for student, own in sort_by_student(entries, signature.cls).items():
        try:
            uploads[student] = _choose(own, signature)
        except CompileError as error:
            uploads[student] = Refusal(Verdict.CE, str(error))
        except JudgeError as error:
            uploads[student] = Refusal(Verdict.JE, str(error))
    if not uploads:
        raise JudgeError(f"{path}: it holds no submissions")
    return uploads


def find_submission(path: Path, signature: Signature) -> Submission:
    """In one student's folder or zip."""
    return _choose(_entries(path, None), signature)


def _entries(path: Path, skip: Path | None) -> list[Entry]:
    try:
        return folder_entries(path, skip) if path.is_dir() else zip_entries(path)
    except Unreadable as error:
        raise JudgeError(f"{path}: it {error}") from error
    except OSError as error:
        raise JudgeError(f"{path}: cannot read it: {error.strerror}") from error


class _Upload:
    """One student's files, with the archives among them opened, within the limits."""

    def __init__(self) -> None:
        self.bytes_left, self.files_left = MAX_UNPACKED, MAX_INNER_FILES
        self.others: list[str] = []
        self.unread: list[str] = []  # why; any of these might have been the solution

    def sources(self, entries: list[Entry], depth: int = 0) -> Iterator[Submission]:
        for entry in entries:
            archive = entry.path.lower().endswith(".zip")
            if not entry.read:
                continue
            self.files_left -= 1
            if self.files_left < 0:
                raise CompileError(f"The upload holds more than the limit of {MAX_INNER_FILES:,} files.")
            try:
                if archive and depth == MAX_DEPTH:
                    raise Unreadable(f"is nested deeper than the limit of {MAX_DEPTH} archives")
                if archive:
                    inner = zip_entries(self._read(entry, MAX_UNPACKED))
                    yield from self.sources([replace(e, parts=entry.parts + e.parts) for e in inner], depth + 1)
                elif language_of(entry.parts[-1]):
                    yield Submission(entry.path, self._read(entry, MAX_BYTES))
                else:
                    entry.read(0)
                    self.others.append(entry.path)
            except Unreadable as error:
                self.unread.append(f"{entry.path} {error}")

    def _read(self, entry: Entry, limit: int) -> bytes:
        assert entry.read
        data = entry.read(min(limit, self.bytes_left))
        self.bytes_left -= len(data)
        if self.bytes_left < 0:
            raise CompileError(f"The upload unpacks to more than the limit of {MAX_UNPACKED // 2**20} MiB.")
        return data


def _choose(entries: list[Entry], signature: Signature) -> Submission:
    upload = _Upload()
    sources = sorted(upload.sources(entries), key=lambda source: (source.name.count("/"), source.name))
    distinct = list({(source.data, _language(source)): source for source in reversed(sources)}.values())[::-1]
    if len(distinct) > 1:
        distinct = [source for source in distinct if _defines(source, signature)] or distinct
    for is_aside in (_is_built, _is_test):
        distinct = [source for source in distinct if not is_aside(source)] or distinct
    if len(distinct) == 1:
        return distinct[0]
    wanted = f"Hand in one source file that holds all of class {signature.cls}."
    if distinct:
        how_many = "More than one" if _defines(distinct[0], signature) else "None"
        listed = _listed([source.name for source in distinct])
        raise CompileError(f"{how_many} of these files defines class {signature.cls}: {listed}. {wanted}")
    if upload.unread:
        raise CompileError(f"{_listed(upload.unread)}. {wanted}")
    if upload.others:
        raise CompileError(
            f"Found no source file in a language that the judge runs, only {_listed(upload.others)}. {wanted}"
        )
    raise CompileError(f"The upload is empty. {wanted}")


def _language(source: Submission) -> str | None:
    return language.name if (language := language_of(source.name)) else None


def _defines(submission: Submission, signature: Signature) -> bool:
    text, language = decode(submission.data), language_of(submission.name)
    if not language or signature.cls not in text:
        return False
    source = prepare(text, language.syntax, signature.cls)
    outside = rf"\b{signature.cls}\s*::\s*{signature.method}\s*\([^;(){{}}]*\)\s*(const\s*)?\{{"
    return source.declares(signature.cls) or bool(re.search(outside, source.code))


def _is_built(source: Submission) -> bool:
    return not _BUILD_FOLDERS.isdisjoint(source.name.split("/")[:-1])


def _is_test(source: Submission) -> bool:
    return bool(_TEST.search(source.name))


def _listed(names: list[str]) -> str:
    return ", ".join(clip(name, 150) for name in names[:5]) + (f" and {len(names) - 5} more" if names[5:] else "")
