"""The folder of `--out`. In it, only what we wrote and nobody has changed since is ever replaced or deleted."""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from ..files import as_bytes, write_atomic
from ..grades import ClassResult, Notice
from ..model import FORMAT, JudgeError
from ..reports.classes import feedback_paths, feedback_text, grades_csv
from ..reports.exports import class_junit, results_json
from ..reports.page import class_page
from ..uploads.archives import Entry, folder_entries
from ..uploads.upload import may_hold_code

RESULTS_FILE = "results.json"
SAVED = ".saved"
REMEMBERED = ".remembered"
_LEDGER = ".written.json"  # It holds the digests of what we wrote under each name.
_RESULT = (_LEDGER, REMEMBERED, "grades.csv", "junit.xml", "report.html", RESULTS_FILE, "feedback", "upload")
# Reading a damaged file of ours raises one of these.
DAMAGED_FILE = (OSError, ValueError, KeyError, TypeError, AttributeError, IndexError, RecursionError)
Files = Mapping[str, str | bytes]


def class_files(result: ClassResult) -> dict[str, str | bytes]:
    """The files that `grade` writes, by their paths in the folder."""
    return {
        "grades.csv": grades_csv(result.grades),
        "junit.xml": class_junit(result.grades),
        "report.html": class_page(result),
        **{path: feedback_text(grade) for path, grade in feedback_paths(result.grades).items()},
        RESULTS_FILE: results_json(result),
    }


class OutputFolder:
    def __init__(self, path: Path) -> None:
        _refuse_pipes(path)
        self.path = path
        self._written = _read_ledger(path / _LEDGER)
        self.has_ledger = bool(self._written)

    def refuse_to_hide_students_of(self, download: Path) -> None:
        """The folder is passed over when the download is read."""
        if self.path.resolve() == download.resolve():
            raise JudgeError(f"{self.path}: --out must not be the folder of submissions itself")
        if not self.path.is_dir() or not self.path.resolve().is_relative_to(download.resolve()):
            return
        files = [entry for entry in folder_entries(self.path) if entry.is_file]
        if (self.path / SAVED).is_dir():
            files = list(filter(_is_foreign_code, files))
        if files:
            raise JudgeError(
                f"{self.path}: --out lies in the download and holds {files[0].path}, which may be a student's; "
                "name another folder"
            )

    def refuse_to_displace(self, input_file: Path) -> None:
        for name in _RESULT:
            if input_file.resolve().is_relative_to((self.path / name).resolve()):
                raise JudgeError(f"{input_file}: grade writes its own files there; move this one out of {self.path}")

    def recognise(self, files: Files) -> None:
        """Take files with this content for ours."""
        for name, content in files.items():
            self._written.setdefault(name, []).append(_digest(as_bytes(content)))

    def has_written(self, name: str) -> bool:
        return name in self._written

    def is_ours(self, name: str) -> bool:
        path = self.path / name
        return path.is_file() and _digest(path.read_bytes()) in self._written.get(name, [])

    def copy_result_aside(self) -> Path:
        copy = _free_path(lambda number: self.path / f"earlier-{number}")
        copy.mkdir()
        for name in _RESULT:
            if (self.path / name).is_dir():
                shutil.copytree(self.path / name, copy / name, symlinks=True)
            elif (self.path / name).is_file():
                shutil.copy2(self.path / name, copy / name)
        return copy

    def write(self, files: Files) -> list[Notice]:
        """Make these the result. What an earlier run wrote besides must not be handed out, so it goes."""
        outdated = [name for name in self._written if name not in files and self.is_ours(name)]
        self.recognise(files)
        self._write_ledger()  # If we are killed from here on, the next run knows both the old files and the new.
        for name in outdated:
            (self.path / name).unlink()
        moved = []
        for name, content in files.items():
            path = self.path / name
            if path.is_file() and not self.is_ours(name):
                moved.append(f"{name} as {_move_aside(path).name}")
            write_atomic(path, content)
        self._written = {}
        self.recognise(files)
        self._write_ledger()
        notices = []
        if moved:
            notices.append(Notice("Kept beside the new files, since they are not known to be ours", tuple(moved)))
        if uploads := tuple(name for name in outdated if name.startswith("upload/")):
            notices.append(Notice("Removed as out of date; --roster writes them anew", uploads))
        return notices

    def _write_ledger(self) -> None:
        write_atomic(self.path / _LEDGER, json.dumps({"format": FORMAT, "files": self._written}))


@contextmanager
def held(path: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """One run at a time has the folder. A run that writes nothing leaves no new folder behind."""
    new_folders = [folder for folder in (path, *path.parents) if not folder.exists()]
    try:
        descriptor = _locked(path, on_wait)
    except OSError as error:
        raise JudgeError(f"{path}: cannot use it as a folder: {error.strerror}") from error
    try:
        yield
    finally:
        with suppress(OSError):
            for folder in new_folders:
                folder.rmdir()
        os.close(descriptor)


def _locked(path: Path, on_wait: Callable[[], None]) -> int:
    """The system drops the lock when its holder ends, however it ends."""
    while True:
        path.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(path, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            on_wait()
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        if path.exists() and os.path.samestat(os.fstat(descriptor), path.stat()):
            return descriptor
        os.close(descriptor)  # The other run wrote nothing, and has removed the folder.


def output_folders_among(entries: list[Entry]) -> list[tuple[str, ...]]:
    """Those that a run has written to, and that hold no code."""
    folders = [entry.parts[:-1] for entry in entries if entry.parts[-1] == SAVED and len(entry.parts) > 1]
    code = list(filter(_is_foreign_code, entries)) if folders else []
    return [parts for parts in folders if not any(entry.parts[: len(parts)] == parts for entry in code)]


def _is_foreign_code(entry: Entry) -> bool:
    is_feedback = entry.is_archive and entry.parts[-2:-1] == ("upload",)
    return may_hold_code(entry) and not is_feedback


def _refuse_pipes(folder: Path) -> None:
    """Reading or writing one would wait for ever."""
    for name in (*_RESULT, SAVED):
        for path in (folder / name, *(folder / name).glob("*")):
            if path.is_fifo():
                raise JudgeError(f"{path}: not a regular file, and grade writes its own there")


def _read_ledger(path: Path) -> dict[str, list[str]]:
    """Without it, no file counts as ours."""
    try:
        files = json.loads(path.read_bytes())["files"]
        return {name: list(digests) for name, digests in files.items() if _is_in_result(name)}
    except DAMAGED_FILE:
        return {}


def _is_in_result(name: str) -> bool:
    parts = name.split("/")
    return parts[0] in _RESULT and ".." not in parts


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _move_aside(path: Path) -> Path:
    return path.rename(_free_path(lambda number: path.with_suffix(f".kept-{number}{path.suffix}")))


def _free_path(numbered: Callable[[int], Path]) -> Path:
    return next(path for path in map(numbered, count(1)) if not path.exists() and not path.is_symlink())
