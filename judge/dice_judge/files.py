"""Files that are written whole or not at all, and folders that never outlive the judge."""

from __future__ import annotations

import hashlib
import os
import stat
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from .model import JudgeError

PACKAGE = Path(__file__).resolve().parent

# The janitor reads a folder's name, then waits until the judge says so or dies, however it dies. A second try
# covers a killed judge's submission, which may still be writing, and folders that a submission made unreadable.
_JANITOR = """
read name || exit
read finished
folder="$1/${name:?}"
rm -rf "$folder" || { sleep 0.2; chmod -R u+rwx "$folder"; rm -rf "$folder"; }
"""


def read_bounded(path: Path, limit: int) -> bytes:
    """At most `limit` + 1 bytes, so that the caller can tell a file that is too large."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise JudgeError(f"{path}: not a regular file")
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise JudgeError(f"{path}: cannot read it: {error.strerror}") from error


def as_bytes(content: str | bytes) -> bytes:
    return content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content


def write_atomic(path: Path, content: str | bytes) -> None:
    with written_atomically(path) as draft:
        draft.write_bytes(as_bytes(content))


@contextmanager
def written_atomically(path: Path) -> Iterator[Path]:
    """Yields the path to write, whose file then takes the place of the one at `path`."""
    try:
        if path.exists() and not path.is_file():
            yield path  # A pipe or a device, such as /dev/stdout, cannot be replaced.
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        with staging_folder(target.parent) as staging:
            draft = Path(staging, "draft")
            yield draft
            draft.replace(target)
    except OSError as error:
        raise JudgeError(f"{path}: cannot write it: {error.strerror}") from error


def staging_folder(parent: Path) -> AbstractContextManager[str]:
    """A hidden folder for what will be renamed into `parent`. Unlike tempfile's files, those in it follow the umask."""
    return tempfile.TemporaryDirectory(prefix=".", suffix=".partial", dir=parent)


def temp_root() -> Path:
    return Path(tempfile.gettempdir()).resolve()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private folder that is removed afterwards, even if the judge is killed."""
    root = temp_root()
    janitor = subprocess.Popen(
        ["/bin/sh", "-c", _JANITOR, "dice-judge-janitor", str(root)],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={"PATH": os.defpath},
        start_new_session=True,
    )
    assert janitor.stdin
    try:
        try:
            folder = tempfile.mkdtemp(prefix="dice-judge-", dir=root)
        except OSError as error:
            raise JudgeError(f"{root}: cannot make a scratch folder: {error.strerror}") from error
        janitor.stdin.write(os.path.basename(folder).encode() + b"\n")
        yield Path(folder)
    finally:
        with suppress(OSError):
            janitor.communicate(b"\n")


def read_tree(root: Path) -> dict[str, bytes]:
    """Every file below `root` by its relative path, without hidden files and bytecode."""
    found = {}
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if _is_wanted(name))
        relative_folder = folder.removeprefix(str(root)).lstrip("/")
        for name in sorted(filter(_is_wanted, names)):
            path = os.path.join(folder, name)
            if os.path.isfile(path):
                with open(path, "rb") as file:
                    found[os.path.join(relative_folder, name)] = file.read()
    return found


def _is_wanted(name: str) -> bool:
    return not name.startswith(".") and name != "__pycache__"


def digest(*parts: object) -> str:
    """A name for plain data: equal parts give an equal digest."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def digest_of_file(path: Path) -> str:
    sha256 = hashlib.sha256()
    with path.open("rb") as file:
        while data := file.read(2**18):
            sha256.update(data)
    return sha256.hexdigest()
