"""Files that are written whole or not at all, and folders that never outlive the judge."""

from __future__ import annotations

import hashlib
import os
import stat
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .model import JudgeError

PACKAGE = Path(__file__).resolve().parent

# Waits until the judge closes the pipe or dies, however it dies. A second try covers a killed judge's
# submission, which may still be writing, and folders that a submission made unreadable.
_JANITOR = 'read _; rm -rf "$1" || { sleep 0.2; chmod -R u+rwx "$1"; rm -rf "$1"; }'


def read_bounded(path: Path, limit: int) -> bytes:
    """At most `limit` + 1 bytes, so that the caller can tell a file that is too large."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise JudgeError(f"{path}: not a regular file")
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise JudgeError(f"{path}: cannot read it: {error.strerror}") from error


def write_atomic(path: Path, content: str | bytes) -> None:
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():  # /dev/stdout, a pipe
            path.write_bytes(data)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{os.urandom(6).hex()}.partial")
        try:
            partial.write_bytes(data)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise JudgeError(f"{path}: cannot write it: {error.strerror}") from error


def temp_root() -> Path:
    return Path(os.environ.get("TMPDIR") or "/tmp").resolve()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = temp_root() / f"dice-judge-{os.urandom(8).hex()}"
    with subprocess.Popen(
        ["/bin/sh", "-c", _JANITOR, "dice-judge-janitor", str(folder)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={"PATH": os.defpath},
        start_new_session=True,
    ) as janitor:
        try:
            folder.mkdir(mode=0o700)
        except OSError as error:
            raise JudgeError(f"{folder.parent}: cannot make a scratch folder: {error.strerror}") from error
        try:
            yield folder
        finally:
            with suppress(OSError):
                janitor.communicate(b"\n")


def read_tree(root: Path) -> dict[str, bytes]:
    """Every file below `root` by its relative path, without hidden files and bytecode."""
    found = {}
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "__pycache__")
        prefix = folder[len(str(root)) + 1 :]
        for name in sorted(names):
            if name[0] != "." and os.path.isfile(path := os.path.join(folder, name)):
                with open(path, "rb") as file:
                    found[os.path.join(prefix, name)] = file.read()
    return found


def digest(*parts: object) -> str:
    """A name for plain data: equal parts, equal digest."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
