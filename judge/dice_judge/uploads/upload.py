"""Reads one student's files, and those in the archives among them, within limits."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..decoding import file_text
from ..execution.languages import is_manifest, is_source
from ..execution.reading.source import MAX_BYTES
from ..file_kinds import TEXTS, FileKind, kind_of, stem_of
from ..files import read_bounded
from ..model import CompileError, JudgeError, SourceFile
from .archives import (
    MAX_INNER_FILES,
    Entry,
    UnclearNames,
    Unreadable,
    download_entries,
    folder_entries,
    opened,
    other_spellings,
    tidy_name,
)
from .embedded import MAX_NOTEBOOK_BYTES, notebook_code, typed_code

MAX_DEPTH = 3  # Archives may lie this deep within archives.
MAX_UNPACKED = 64 * 2**20  # One student's inner archives and source files may add up to this.
_MOST_TEXTS = 30  # Only this many text files are searched for code.


def entries_at(path: Path, skip: Path | None = None) -> list[Entry]:
    """Those of a folder or an archive that the user named. A file with code stands for itself."""
    if path.is_file() and (is_source(path.name) or kind_of(path.name) in (FileKind.NOTEBOOK, *TEXTS)):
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
    return entry.is_archive or (entry.is_file and (is_source(name) or kind_of(name) is FileKind.NOTEBOOK))


def holds_code(entry: Entry) -> bool:
    """As `may_hold_code`, but it also reads a text file, whose name does not tell."""
    if may_hold_code(entry):
        return True
    if entry.read is None or kind_of(entry.parts[-1]) not in TEXTS:
        return False
    try:
        return typed_code(SourceFile(entry.path, entry.read(MAX_BYTES))).is_likely_code
    except (Unreadable, JudgeError):
        return False


class Upload:
    """What one student handed in. A broken limit raises CompileError, and a zip with unclear names JudgeError."""

    def __init__(self, entries: list[Entry]) -> None:
        self.sources: list[SourceFile] = []
        self.manifests: list[SourceFile] = []  # These count among the other files too.
        self.texts: list[SourceFile] = []  # These may hold code. They count among the other files too.
        self.other_files: list[str] = []
        self.readers: dict[str, Callable[[], bytes]] = {}  # Each gives one of the other files, or else nothing.
        self.unreadable: list[str] = []  # Each names a file that might have been the solution, and says why.
        self._bytes_left = MAX_UNPACKED
        self._files_left = MAX_INNER_FILES
        self._written: list[SourceFile] = []  # A notebook writes these. One that was also handed in counts as that.
        self._add_all(entries, depth=0)
        self.sources = _named_as_imported(self.sources)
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
            except UnclearNames as error:
                raise JudgeError(f"{entry.path} {error}") from error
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
        elif kind_of(name) is FileKind.NOTEBOOK:
            notebook, *written = notebook_code(entry.path, self._read(entry, MAX_NOTEBOOK_BYTES))
            self.sources.append(notebook)
            self._written += written
        elif is_manifest(name):
            self.manifests.append(SourceFile(entry.path, self._read(entry, MAX_BYTES)))
            self.other_files.append(entry.path)
        elif kind_of(name) in TEXTS and len(self.texts) < _MOST_TEXTS:
            self.texts.append(SourceFile(entry.path, entry.read(MAX_BYTES)))
            self._add_other(entry)
        else:
            entry.read(0)  # This raises if the entry is a link, or a folder that could not be listed.
            self._add_other(entry)

    def _add_other(self, entry: Entry) -> None:
        def read() -> bytes:
            try:
                return self._read(entry, MAX_BYTES)
            except Unreadable:
                return b""

        self.other_files.append(entry.path)
        self.readers[entry.path] = read

    def _read(self, entry: Entry, limit: int) -> bytes:
        assert entry.read
        data = entry.read(min(limit, self._bytes_left))
        self._charge(len(data))
        return data

    def _charge(self, size: int) -> None:
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise CompileError(f"The upload unpacks to more than the limit of {MAX_UNPACKED // 2**20} MiB.")


def _named_as_imported(sources: list[SourceFile]) -> list[SourceFile]:
    """A zip may not say how a helper's name is spelt, but the file that imports the helper does."""
    if all(posixpath.basename(file.name).isascii() for file in sources):
        return sources
    words = {word for file in sources for word in re.findall(r"\w+", file_text(file.data))}
    renamed = []
    for file in sources:
        folder, name = posixpath.split(file.name)
        spellings = [name, *other_spellings(name)]
        in_use = (spelling for spelling in spellings if stem_of(spelling) in words)
        renamed.append(replace(file, name=posixpath.join(folder, next(in_use, name))))
    return renamed
