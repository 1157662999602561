"""Work that is kept between runs. Entries appear atomically; a missing or read-only cache only costs time."""

from __future__ import annotations

import functools
import marshal
import os
import shutil
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, cast

from .files import PACKAGE, digest, read_tree, write_atomic
from .model import JudgeError

T = TypeVar("T")
KEPT_VALUES = 40
_MANIFEST = ".manifest"


def root() -> Path:
    if chosen := os.environ.get("DICE_JUDGE_CACHE"):
        return Path(chosen).resolve()
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "dice-judge").resolve()


@functools.cache
def judge_digest() -> str:
    """Changes whenever the judge's code does, whatever its version number says."""
    code = {name: data for name, data in read_tree(PACKAGE).items() if not name.startswith("default_problem")}
    return digest([(name, len(data), zlib.crc32(data)) for name, data in code.items()])


def value(key: object, compute: Callable[[], T]) -> T:
    """`compute()`, which returns plain data and depends only on `key`, the judge and the interpreter."""
    path = root() / "values" / digest(key, judge_digest(), sys.version)
    with suppress(OSError, ValueError, EOFError):
        data = path.read_bytes()
        if data[:4] == _checksum(data[4:]):
            return cast(T, marshal.loads(data[4:]))
    result = compute()
    data = marshal.dumps(result)  # type: ignore[arg-type]
    with suppress(OSError, JudgeError):
        root().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomic(path, _checksum(data) + data)
        for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-KEPT_VALUES]:
            old.unlink()
    return result


def folder(name: str, key: object, build: Callable[[Path], None], scratch: Path) -> Path:
    """The folder that `build` fills. It is built below `scratch`, and used there if it cannot be kept."""
    kept = root() / f"{name}-{digest(key)}"
    built = scratch / kept.name
    for candidate in (kept, built):
        if _whole(candidate):
            return candidate
    built.mkdir(exist_ok=True)
    build(built)
    (built / _MANIFEST).write_text(_listing(built))
    partial = kept.with_name(f".{os.urandom(6).hex()}.partial")
    try:
        root().mkdir(mode=0o700, parents=True, exist_ok=True)
        shutil.copytree(built, partial)
        if kept.exists() and not _whole(kept):
            shutil.rmtree(kept)
        partial.rename(kept)
    except OSError:
        pass  # read-only, full, or another run was quicker
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return built


def _whole(entry: Path) -> bool:
    try:
        return (entry / _MANIFEST).read_text() == _listing(entry)
    except (OSError, ValueError):
        return False


def _listing(entry: Path) -> str:
    files = (path for path in entry.rglob("*") if path.is_file() and path.name != _MANIFEST)
    return digest(sorted((path.name, path.stat().st_size) for path in files))


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4, "big")
