"""The files in a tar or a tar.gz. Nothing is ever unpacked to disk."""

from __future__ import annotations

import gzip
import io
import tarfile
import zlib
from functools import partial
from itertools import islice
from pathlib import Path

from ..text import counted
from .entries import MAX_FILES, MAX_INNER_FILES, Entry, Unreadable, in_order, member_called, refuse_link

_GZIP = b"\x1f\x8b"
_DAMAGE = (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, OverflowError, RecursionError)


def tar_entries(source: Path | bytes, most_bytes: int) -> tuple[list[Entry], int]:
    """Also its size. A tar has no index, so all of it is inflated into memory, up to `most_bytes`."""
    limit = MAX_FILES if isinstance(source, Path) else MAX_INNER_FILES
    try:
        data = _inflated(source, most_bytes)
        if len(data) > most_bytes:
            return [], len(data)
        archive = tarfile.TarFile(fileobj=io.BytesIO(data), encoding="utf-8")
        members = list(islice(archive, limit + 1))
    except (*_DAMAGE, IndexError, MemoryError) as error:
        raise Unreadable("is not a tar archive, or is damaged") from error
    if len(members) > limit:
        raise Unreadable(f"holds more than the limit of {limit:,} files")
    if not _is_end_mark(data, archive.offset):
        raise Unreadable(f"is damaged or cut short after its first {counted(len(members), 'file')}")
    return in_order(_entry(archive, member) for member in members), len(data)


def _is_end_mark(data: bytes, offset: int) -> bool:
    """tarfile takes any header that it cannot read, but the first, for the end. The true end is all zeros."""
    rest = len(data) - offset
    return rest >= tarfile.BLOCKSIZE and data.count(0, offset) == rest


def _inflated(source: Path | bytes, most_bytes: int) -> bytes:
    with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
        is_compressed = file.read(len(_GZIP)) == _GZIP  # A browser may inflate the file and keep its name.
        file.seek(0)
        return (gzip.GzipFile(fileobj=file) if is_compressed else file).read(most_bytes + 1)


def _entry(archive: tarfile.TarFile, member: tarfile.TarInfo) -> Entry:
    if member.isdir():
        return member_called(member.name, None)
    return member_called(member.name, partial(_read_member, archive, member) if member.isfile() else refuse_link)


def _read_member(archive: tarfile.TarFile, member: tarfile.TarInfo, limit: int) -> bytes:
    try:
        file = archive.extractfile(member)
        assert file
        return file.read(limit + 1)
    except _DAMAGE as error:
        raise Unreadable("is damaged") from error
