"""Work that is kept between runs. Entries appear atomically; a missing or read-only cache only costs time."""

from __future__ import annotations

import functools
import os
import pickle
import shutil
import stat
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from .files import PACKAGE, digest, read_tree, staging_folder, written_atomically
from .model import JudgeError

T = TypeVar("T")
KEPT_VALUES = 100  # A homework of 30 functions has three for each.
_MANIFEST = ".manifest"
_CHECKSUM_BYTES = 4
_WITH_ITS_CHECKSUM = 0x2144DF1C  # This is the CRC-32 of any data that is followed by its own.
# A larger file is read for its checksum only if its time of change is another. Reading the 99 MB of a precompiled
# <bits/stdc++.h> would add 50 ms to each C++ submission.
_QUICKLY_READ = 2**21


def root() -> Path:
    if chosen := os.environ.get("DICE_JUDGE_CACHE"):
        return Path(chosen).resolve()
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(caches, "dice-judge").resolve()


@functools.cache
def judge_digest() -> str:
    """Changes whenever the judge's code does, whatever its version number says."""
    summary = []
    for name, data in read_tree(PACKAGE).items():
        if not name.startswith("default_problem"):
            summary.append((name, len(data), zlib.crc32(data)))
    return digest(summary)


def value(key: object, compute: Callable[[], T]) -> T:
    """`compute()`, which returns plain data and depends only on `key`, the judge and the interpreter."""
    path = root() / "values" / digest(key, judge_digest(), sys.version)
    with suppress(OSError, ValueError, EOFError):
        return cast(T, _unpacked(path))
    result = compute()
    with suppress(OSError, JudgeError):
        _keep_value(path, result)
    return result


def _pack(path: Path, plain_data: object) -> None:
    """Unlike marshal, pickle holds no second copy of long cases. The checksum follows the data."""
    with path.open("wb") as file:
        pickle.dump(plain_data, file, pickle.HIGHEST_PROTOCOL)
    checksum = _checksum_of_file(path)
    with path.open("ab") as file:
        file.write(checksum.to_bytes(_CHECKSUM_BYTES, "little"))


def _unpacked(path: Path) -> Any:
    if _checksum_of_file(path) != _WITH_ITS_CHECKSUM:
        raise ValueError("the entry is damaged")
    with path.open("rb") as file:
        return pickle.load(file)


def _keep_value(path: Path, result: object) -> None:
    _make_root()
    with written_atomically(path) as draft:
        _pack(draft, result)
    oldest_first = sorted(path.parent.glob("[!.]*"), key=os.path.getmtime)
    for old in oldest_first[:-KEPT_VALUES]:
        old.unlink()


def folder(name: str, key: object, fill: Callable[[Path], None], scratch: Path) -> Path:
    """The folder that `fill` fills. A new one is made below `scratch` and used there, and a copy is kept."""
    kept = root() / f"{name}-{digest(key)}"
    built = scratch / kept.name
    for candidate in (kept, built):
        if _is_whole(candidate):
            return candidate
    built.mkdir(exist_ok=True)
    fill(built)
    _pack(built / _MANIFEST, _listing(built))
    with suppress(OSError):  # The cache is read-only or full, or another run was quicker.
        _keep_folder(built, kept)
    return built


def _keep_folder(built: Path, kept: Path) -> None:
    _make_root()
    with staging_folder(kept.parent) as staging:
        copy = Path(staging, "copy")
        shutil.copytree(built, copy)
        if kept.exists() and not _is_whole(kept):
            shutil.rmtree(kept)
        copy.rename(kept)


def _is_whole(entry: Path) -> bool:
    """Whether the folder still matches its manifest.

    This guards verdicts, for less than 1 ms. A driver or a header that a disk cleaner removed, or a full disk cut
    short, would otherwise fail right submissions in every later run.
    """
    try:
        listing = _unpacked(entry / _MANIFEST)
        return all(_is_intact(entry / name, *facts) for name, facts in listing.items())
    except (OSError, ValueError, EOFError):
        return False


def _listing(entry: Path) -> dict[str, tuple[int, int, int, int]]:
    """The manifest: for each file, the facts that `_is_intact` takes."""
    listing = {}
    for path in filter(Path.is_file, entry.rglob("*")):
        status = path.stat()
        facts = (status.st_mode & stat.S_IXUSR, status.st_size, status.st_mtime_ns, _checksum_of_file(path))
        listing[str(path.relative_to(entry))] = facts
    return listing


def _is_intact(path: Path, execute_bit: int, size: int, modified: int, checksum: int) -> bool:
    status = path.stat()
    if status.st_size != size or status.st_mode & execute_bit != execute_bit:
        return False
    if size > _QUICKLY_READ and status.st_mtime_ns == modified:
        return True
    return _checksum_of_file(path) == checksum


def _checksum_of_file(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while part := file.read(2**20):
            checksum = zlib.crc32(part, checksum)
    return checksum


def _make_root() -> None:
    root().mkdir(mode=0o700, parents=True, exist_ok=True)  # It holds the answers, so it is private.
