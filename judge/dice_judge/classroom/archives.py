"""The files in a folder or a zip. Nothing is ever unpacked to disk, and no link is followed."""

from __future__ import annotations

import io
import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..files import read_bounded
from ..model import JudgeError

MAX_FILES = 200_000  # in a whole download
MAX_INNER_FILES = 20_000
_CLUTTER = frozenset({"__macosx", "__pycache__", "node_modules", "site-packages", "thumbs.db", "desktop.ini"})


class Unreadable(Exception):
    """The upload's own fault. The message completes a sentence that starts with the file's name."""


@dataclass(frozen=True, slots=True)
class Entry:
    parts: tuple[str, ...]
    read: Callable[[int], bytes] | None  # at most that many bytes and one more; None for a folder

    @property
    def path(self) -> str:
        return "/".join(self.parts)


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def _clean(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="surrogateescape").decode(errors="replace"))


def _refuse_link(_: int) -> bytes:
    raise Unreadable("is a link or a device, not a file")


def folder_entries(root: Path, skip: Path | None = None) -> list[Entry]:
    entries: list[Entry] = []
    waiting: list[tuple[str, tuple[str, ...]]] = [(str(root.resolve()), ())]
    while waiting:
        folder, above = waiting.pop()
        try:
            children = list(os.scandir(folder))
        except OSError as error:
            entries.append(Entry(above or (root.name,), partial(_cannot_list, f"{folder}: {error.strerror}")))
            continue
        for child in children:
            if _is_clutter(child.name) or child.path == str(skip):
                continue
            parts = (*above, _clean(child.name))
            if child.is_dir(follow_symlinks=False):
                entries.append(Entry(parts, None))
                waiting.append((child.path, parts))
            else:
                regular = child.is_file(follow_symlinks=False)
                entries.append(Entry(parts, partial(read_bounded, Path(child.path)) if regular else _refuse_link))
        if len(entries) > MAX_FILES:
            raise JudgeError(f"{root}: more than the limit of {MAX_FILES:,} files")
    return sorted(entries, key=lambda entry: entry.parts)


def _cannot_list(why: str, _: int) -> bytes:
    raise JudgeError(why)


def zip_entries(source: Path | bytes) -> list[Entry]:
    """A download on disk, or the bytes of an archive inside one."""
    limit = MAX_FILES if isinstance(source, Path) else MAX_INNER_FILES
    # Counting the directory's records first spares the memory of listing a million of them.
    if isinstance(source, bytes) and source.count(b"PK\x01\x02") > limit:
        raise Unreadable(f"holds more than the limit of {limit:,} files")
    try:
        archive = zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source))
    except (zipfile.BadZipFile, ValueError, NotImplementedError, EOFError) as error:
        raise Unreadable("is not a zip archive, or is damaged") from error
    if len(archive.infolist()) > limit:
        raise Unreadable(f"holds more than the limit of {limit:,} files")
    return sorted(_members(archive), key=lambda entry: entry.parts)


def _members(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        name = _clean(name).replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", ".", ".."))
        kept = next((index for index, part in enumerate(parts) if _is_clutter(part)), len(parts))
        if kept and (kept < len(parts) or name.endswith("/")):
            yield Entry(parts[:kept], None)  # a student whose folder holds only clutter still gets a row
        elif kept:
            link = stat.S_ISLNK(info.external_attr >> 16)
            yield Entry(parts, _refuse_link if link else partial(_read_member, archive, info))


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo, limit: int) -> bytes:
    if info.flag_bits & 1:
        raise Unreadable("is protected by a password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others inflate without bound
        raise Unreadable("is compressed in an unusual way; make an ordinary zip")
    try:
        with archive.open(info) as member:
            return member.read(limit + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError, OSError) as error:
        raise Unreadable("is damaged") from error
