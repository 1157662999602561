"""Lists the files in a folder, a zip or a tar. Nothing is ever unpacked to disk, and no link is followed."""

from __future__ import annotations

import gzip
import io
import os
import re
import stat
import struct
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from ..file_kinds import OPENED_ARCHIVES, START_BYTES, FileKind, kind_of
from ..files import read_bounded
from ..model import JudgeError
from ..text import counted

MAX_FILES = 200_000  # A whole download may hold this many.
MAX_INNER_FILES = 20_000  # One student's upload may hold this many.
MAX_DOWNLOAD_BYTES = 512 * 2**20  # This much of a download's archives is held in memory.
_CLUTTER = frozenset({"__macosx", "__pycache__", "node_modules", "site-packages", "thumbs.db", "desktop.ini"})


class Unreadable(Exception):
    """The upload's own fault. The message completes a sentence that starts with the file's name."""


class UnclearNames(Unreadable):
    """A zip whose folders cannot be told. It is sound, so nobody may lose marks for it."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A file or a folder, on disk or in an archive."""

    parts: tuple[str, ...]
    read: Callable[[int], bytes] | None  # This returns at most that many bytes and one more. A folder has None.
    on_disk: Path | None = None
    is_clutter: bool = False  # Such an entry is never read. If it is a folder, it stands for all that is in it.
    may_be_garbled: bool = False  # Its name is in some code page that its zip does not name.

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_file(self) -> bool:
        return self.read is not None

    @property
    def is_archive(self) -> bool:
        return self.is_file and kind_of(self.parts[-1]) in OPENED_ARCHIVES


def tidy_name(name: str) -> str:
    """The name as valid text, with its accents in one form whichever system stored it. Names that differ still do."""
    valid = name.encode(errors="surrogateescape").decode(errors="backslashreplace")
    return unicodedata.normalize("NFC", valid)


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def _refuse_link(limit: int) -> bytes:
    raise Unreadable("is a link or a device, not a file")


# Folders


def folder_entries(root: Path, skip: Path | None = None) -> list[Entry]:
    entries: list[Entry] = []
    waiting: list[tuple[str, tuple[str, ...]]] = [(str(root.resolve()), ())]
    while waiting:
        folder, folder_parts = waiting.pop()
        try:
            children = list(os.scandir(folder))
        except OSError as error:
            # The error is raised when the entry is read, so that it falls on one student alone.
            entries.append(Entry(folder_parts or (root.name,), partial(_refuse_folder, f"{folder}: {error.strerror}")))
            continue
        for child in children:
            if child.path == str(skip):
                continue
            parts = (*folder_parts, tidy_name(child.name))
            if _is_clutter(child.name):
                entries.append(Entry(parts, None, is_clutter=True))
            elif child.is_dir(follow_symlinks=False):
                entries.append(Entry(parts, None))
                waiting.append((child.path, parts))
            elif child.is_file(follow_symlinks=False):
                path = Path(child.path)
                entries.append(Entry(parts, partial(read_bounded, path), on_disk=path))
            else:
                entries.append(Entry(parts, _refuse_link))
        if len(entries) > MAX_FILES:
            raise JudgeError(f"{root}: more than the limit of {MAX_FILES:,} files")
    return sorted(entries, key=lambda entry: entry.parts)


def _refuse_folder(reason: str, limit: int) -> bytes:
    raise JudgeError(reason)


# Archives of any kind


def download_entries(path: Path) -> list[Entry]:
    entries, size = opened(path.name, path, MAX_DOWNLOAD_BYTES)
    if size > MAX_DOWNLOAD_BYTES:
        raise Unreadable(f"unpacks to more than the limit of {MAX_DOWNLOAD_BYTES // 2**20} MiB; unpack it first")
    return entries


def opened(name: str, source: Path | bytes, most_bytes: int) -> tuple[list[Entry], int]:
    """An archive's entries, and how many bytes were inflated to list them. Past `most_bytes`, there are no entries.

    The source is a download on disk, or the bytes of an archive inside one.
    """
    with _stream_of(source) as stream:
        kind = kind_of(name, stream.read(START_BYTES))
    if kind in (FileKind.RAR, FileKind.SEVEN_ZIP):
        raise Unreadable(f"is {kind.value}, which is not read; make an ordinary zip")
    # A browser may inflate a tar.gz and keep its name, so only the bytes say whether it is compressed.
    if kind in (FileKind.TAR, FileKind.GZIP):
        return _tar_entries(source, most_bytes, is_compressed=kind is FileKind.GZIP)
    return zip_entries(source), 0


def _stream_of(source: Path | bytes) -> BinaryIO:
    return source.open("rb") if isinstance(source, Path) else io.BytesIO(source)


def _most_files(source: Path | bytes) -> int:
    return MAX_FILES if isinstance(source, Path) else MAX_INNER_FILES


def _check_count(files: int, source: Path | bytes) -> None:
    if files > _most_files(source):
        raise Unreadable(f"holds more than the limit of {_most_files(source):,} files")


def _member_called(name: str, read: Callable[[int], bytes] | None) -> Entry:
    """The entry for a path in an archive."""
    parts = tuple(tidy_name(part) for part in name.split("/") if part not in ("", ".", ".."))
    for depth, part in enumerate(parts, 1):
        if _is_clutter(part):
            return Entry(parts[:depth], None, is_clutter=True)
    return Entry(parts, read)


def _in_order(members: Iterable[Entry]) -> list[Entry]:
    """Clutter gives the same entry many times, and one is enough."""
    distinct = dict.fromkeys(member for member in members if member.parts)
    return sorted(distinct, key=lambda member: member.parts)


# Tars

_TAR_DAMAGE = (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, OverflowError, RecursionError)


def _tar_entries(source: Path | bytes, most_bytes: int, is_compressed: bool) -> tuple[list[Entry], int]:
    """A tar has no index, so all of it is inflated into memory, up to `most_bytes`."""
    try:
        with _stream_of(source) as stream:
            inflated = gzip.GzipFile(fileobj=stream) if is_compressed else stream
            data = inflated.read(most_bytes + 1)
        if len(data) > most_bytes:
            return [], len(data)
        archive = tarfile.TarFile(fileobj=io.BytesIO(data), encoding="utf-8")
        members = list(islice(archive, _most_files(source) + 1))
    except (*_TAR_DAMAGE, IndexError, MemoryError) as error:
        raise Unreadable("is not a tar archive, or is damaged") from error
    _check_count(len(members), source)
    if not _is_end_mark(data, archive.offset):
        raise Unreadable(f"is damaged or cut short after its first {counted(len(members), 'file')}")
    return _in_order(_tar_entry(archive, member) for member in members), len(data)


def _is_end_mark(data: bytes, offset: int) -> bool:
    """tarfile takes any header that it cannot read, but the first, for the end. The true end is all zeros."""
    rest = len(data) - offset
    return rest >= tarfile.BLOCKSIZE and data.count(0, offset) == rest


def _tar_entry(archive: tarfile.TarFile, member: tarfile.TarInfo) -> Entry:
    if member.isdir():
        return _member_called(member.name, None)
    if not member.isfile():
        return _member_called(member.name, _refuse_link)
    return _member_called(member.name, partial(_read_from_tar, archive, member))


def _read_from_tar(archive: tarfile.TarFile, member: tarfile.TarInfo, limit: int) -> bytes:
    try:
        file = archive.extractfile(member)
        assert file
        return file.read(limit + 1)
    except _TAR_DAMAGE as error:
        raise Unreadable("is damaged") from error


# Zips

_DIRECTORY_RECORD = b"PK\x01\x02"
_IS_ENCRYPTED = 0x1


def zip_entries(source: Path | bytes) -> list[Entry]:
    if isinstance(source, bytes):
        # Counting the directory's records first spares the memory of listing a million of them.
        _check_count(source.count(_DIRECTORY_RECORD), source)
    try:
        archive = zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source))
    except (zipfile.BadZipFile, ValueError, NotImplementedError, EOFError) as error:
        raise Unreadable("is not a zip archive, or is damaged") from error
    members = archive.infolist()
    _check_count(len(members), source)
    names, encoding = _names_of(members)
    entries = [_zip_entry(archive, member, name) for member, name in zip(members, names, strict=True)]
    return _in_order(replace(entry, may_be_garbled=encoding == "cp437") for entry in entries)


def _zip_entry(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> Entry:
    if name.endswith("/"):
        return _member_called(name, None)
    if stat.S_ISLNK(member.external_attr >> 16):
        return _member_called(name, _refuse_link)
    return _member_called(name, partial(_read_from_zip, archive, member))


def _read_from_zip(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> bytes:
    if member.flag_bits & _IS_ENCRYPTED:
        raise Unreadable("is protected by a password")
    # zipfile inflates the other methods without a bound.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("is compressed in an unusual way; make an ordinary zip")
    try:
        with archive.open(member) as file:
            return file.read(limit + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError, OSError) as error:
        raise Unreadable("is damaged") from error


# The names in a zip

_NAME_IS_UTF_8 = 0x800
_UNICODE_PATH = 0x7075
_UNICODE_PATH_VERSION = 1
# Windows writes a zip's names in the code page of its country, and does not say which. These are Japan's, China's,
# Taiwan's, Korea's, western Europe's and Russia's. A few short names cannot tell them apart, so none is ever chosen.
_CODE_PAGES = ("cp932", "gbk", "big5hkscs", "cp949", "cp850", "cp866")


def other_spellings(name: str) -> list[str]:
    """What a name from a zip may really be, if it is only shown in cp437 because its code page is unknown."""
    try:
        return list(_readings_of(name.encode("cp437")))
    except UnicodeEncodeError:
        return []


def _readings_of(data: bytes) -> Iterator[str]:
    for code_page in _CODE_PAGES:
        with suppress(UnicodeDecodeError):
            yield data.decode(code_page)


def _names_of(members: list[zipfile.ZipInfo]) -> tuple[list[str], str]:
    """With slashes between their folders, and the one encoding of all those that declare none."""
    declared = [_declared_name(member) for member in members]
    undeclared = [_raw_name(member) for member, name in zip(members, declared, strict=True) if name is None]
    all_undeclared = b"\n".join(undeclared)
    try:
        all_undeclared.decode("utf-8")  # macOS and Linux write UTF-8 without declaring it.
        encoding = "utf-8"
        backslashes_separate = True
    except UnicodeDecodeError:
        encoding = "cp437"  # The format prescribes this. It has a letter for each byte, so names stay distinct.
        has_slashes = any("/" in member.filename for member in members)
        backslashes_separate = _do_backslashes_separate(all_undeclared, has_slashes)

    names = []
    for member, declared_name in zip(members, declared, strict=True):
        name = declared_name or _raw_name(member).decode(encoding)
        if declared_name or backslashes_separate:
            name = name.replace("\\", "/")
        names.append(name)
    return names, encoding


def _do_backslashes_separate(names: bytes, has_slashes: bool) -> bool:
    """Old .NET tools put backslashes between folders. But in East Asia that byte is also the second half of letters."""
    follows_ascii = re.search(rb"(?<![\x80-\xff])\\", names)
    if has_slashes and not follows_ascii:
        return False
    fewest = min(reading.count("\\") for reading in _readings_of(names))
    if fewest == names.count(b"\\"):
        return True  # No code page takes any of them for half of a letter.
    # Nobody's folder has a name of one byte, or holds only files whose names start with a dot or an underscore.
    may_end_a_folder = re.search(rb"..\\[^._]", names)
    if fewest == 0 and not may_end_a_folder:
        return False  # The zip has no folders, and a file such as Visual Studio's ソース.cpp.
    raise UnclearNames(
        "has names that are not in UTF-8, in which a backslash may end a folder or be half of a letter; "
        "unpack it on a computer that shows the names rightly, and use that folder"
    )


def _declared_name(member: zipfile.ZipInfo) -> str | None:
    if member.flag_bits & _NAME_IS_UTF_8:
        return member.filename
    return _unicode_path(member.extra, _raw_name(member)) or None


def _raw_name(member: zipfile.ZipInfo) -> bytes:
    """zipfile has decoded an undeclared name as cp437, which loses nothing."""
    return member.orig_filename.encode("cp437")


def _unicode_path(extra: bytes, raw_name: bytes) -> str | None:
    """Info-ZIP's field, which zipfile reads only from Python 3.12. It is void if the name was changed after it."""
    wanted_start = struct.pack("<BI", _UNICODE_PATH_VERSION, zlib.crc32(raw_name))
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH and field.startswith(wanted_start):
            return field.removeprefix(wanted_start).decode(errors="surrogateescape")
    return None
