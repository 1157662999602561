"""A problem in a zip. It is unpacked into a scratch folder, which lasts as long as the problem does."""

from __future__ import annotations

import shutil
import stat
import weakref
import zipfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from ...files import scratch_folder
from ...model import JudgeError
from ..base import Problem
from .file_problem import entries_of, is_hiding

MAX_BYTES = 2 * 2**30
MAX_FILES = 50_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


def unpacked_problem(path: Path, read: Callable[[Path], Problem]) -> Problem:
    with ExitStack() as files:
        root = folder = files.enter_context(scratch_folder()) / path.stem
        _unpack(path, root)
        while len(entries := entries_of(folder)) == 1 and entries[0].is_dir() and not _has_a_meaning(entries[0].name):
            folder = entries[0]
        try:
            problem = read(folder)
        except JudgeError as error:
            raise JudgeError(str(error).replace(str(root), str(path))) from error
        weakref.finalize(problem, files.pop_all().close)
    return problem


def _has_a_meaning(folder: str) -> bool:
    return folder == "data" or is_hiding(folder)


def _unpack(path: Path, folder: Path) -> None:
    if not zipfile.is_zipfile(path):
        raise JudgeError(f"{path}: a problem is a folder or a whole zip; if this is another archive of one, unpack it")
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            size = sum(member.file_size for member in members)
            if len(members) > MAX_FILES or size > MAX_BYTES:
                limits = f"{MAX_FILES:,} files or {MAX_BYTES // 2**30} GiB"
                raise JudgeError(f"{path}: it holds more than the limit of {limits}; unpack it first")
            if size > shutil.disk_usage(folder.parent).free:
                raise JudgeError(f"{path}: no space to unpack it in {folder.parents[1]}; set TMPDIR to another folder")
            folder.mkdir()
            for member in members:
                if stat.S_ISLNK(member.external_attr >> 16):
                    raise JudgeError(f"{path}: {member.filename} is a link; unpack it first")
                member.filename = member.filename.replace("\\", "/")  # Some Windows tools store names so.
                archive.extract(member, folder)
    except _DAMAGE as error:
        raise JudgeError(f"{path}: cannot unpack it: {error}") from error
