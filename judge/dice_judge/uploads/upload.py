"""Reads one student's files, and those in the archives among them, within limits."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from ..execution.languages import is_manifest, is_source
from ..execution.source import MAX_BYTES
from ..files import read_bounded
from ..model import CompileError, JudgeError, SourceFile
from .archives import download_entries, opened
from .entries import MAX_INNER_FILES, Entry, Unreadable, folder_entries, tidy_name
from .notebooks import MAX_NOTEBOOK_BYTES, is_notebook, notebook_code
from .texts import is_text, typed_code

MAX_DEPTH = 3  # Archives may lie this deep within archives.
MAX_UNPACKED = 64 * 2**20  # One student's inner archives and source files may add up to this.
_MOST_TEXTS = 30  # Only this many text files are searched for code.


def entries_at(path: Path, skip: Path | None = None) -> list[Entry]:
    """Those of a folder or an archive that the user named. A file with code stands for itself."""
    if path.is_file() and (is_source(path.name) or is_notebook(path.name) or is_text(path.name)):
        return [Entry((tidy_name(path.name),), partial(read_bounded, path))]
    if path.exists() and not path.is_file() and not path.is_dir():
        raise JudgeError(f"{path}: not a regular file")  # Opening a pipe would wait for a writer.
    try:
        return folder_entries(path, skip) if path.is_dir() else download_entries(path)
    except Unreadable as error:
        raise JudgeError(f"{path}: it {error}") from error
    except OSError as error:
        raise JudgeError(f"{path}: cannot read it: {error.strerror}") from error


def may_hold_code(entry: Entry) -> bool:
    """By its name alone."""
    name = entry.parts[-1]
    return entry.is_archive or (entry.is_file and (is_source(name) or is_notebook(name)))


def holds_code(entry: Entry) -> bool:
    """As `may_hold_code`, but it also reads a text file, whose name does not tell."""
    if entry.read is None or not is_text(entry.parts[-1]):
        return may_hold_code(entry)
    try:
        return typed_code(SourceFile(entry.path, entry.read(MAX_BYTES))).is_likely_code
    except (Unreadable, JudgeError):
        return False


class Upload:
    """What one student handed in. Making it raises CompileError if it breaks a limit."""

    def __init__(self, entries: list[Entry]) -> None:
        self.sources: list[SourceFile] = []
        self.manifests: list[SourceFile] = []  # These count among the other files too.
        self.texts: list[SourceFile] = []  # These may hold code. They count among the other files too.
        self.other_files: list[str] = []
        self.unreadable: list[str] = []  # Each names a file that might have been the solution, and says why.
        self._bytes_left = MAX_UNPACKED
        self._files_left = MAX_INNER_FILES
        self._written: list[SourceFile] = []  # A notebook writes these. One that was also handed in counts as that.
        self._add_all(entries, depth=0)
        by_name = {file.name: file for file in self._written}
        for file in self.sources:
            by_name.pop(file.name, None)
        self.sources += by_name.values()

    def _add_all(self, entries: list[Entry], depth: int) -> None:
        for entry in entries:
            if not entry.is_file:
                continue
            self._files_left -= 1
            if self._files_left < 0:
                raise CompileError(f"The upload holds more than the limit of {MAX_INNER_FILES:,} files.")
            try:
                self._add(entry, depth)
            except Unreadable as error:
                self.unreadable.append(f"{entry.path} {error}")

    def _add(self, entry: Entry, depth: int) -> None:
        assert entry.read
        name = entry.parts[-1]
        if entry.is_archive:
            if depth == MAX_DEPTH:
                raise Unreadable(f"is nested deeper than the limit of {MAX_DEPTH} archives")
            data = self._read(entry, MAX_UNPACKED)
            members, size = opened(name, data, self._bytes_left + len(data))
            self._charge(max(size - len(data), 0))
            self._add_all([replace(member, parts=entry.parts + member.parts) for member in members], depth + 1)
        elif is_source(name):
            self.sources.append(SourceFile(entry.path, self._read(entry, MAX_BYTES)))
        elif is_notebook(name):
            notebook, *written = notebook_code(entry.path, self._read(entry, MAX_NOTEBOOK_BYTES))
            self.sources.append(notebook)
            self._written += written
        elif is_manifest(name):
            self.manifests.append(SourceFile(entry.path, self._read(entry, MAX_BYTES)))
            self.other_files.append(entry.path)
        elif is_text(name) and len(self.texts) < _MOST_TEXTS:
            self.texts.append(SourceFile(entry.path, entry.read(MAX_BYTES)))
            self.other_files.append(entry.path)
        else:
            entry.read(0)  # This raises if the entry is a link, or a folder that could not be listed.
            self.other_files.append(entry.path)

    def _read(self, entry: Entry, limit: int) -> bytes:
        assert entry.read
        data = entry.read(min(limit, self._bytes_left))
        self._charge(len(data))
        return data

    def _charge(self, size: int) -> None:
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise CompileError(f"The upload unpacks to more than the limit of {MAX_UNPACKED // 2**20} MiB.")
