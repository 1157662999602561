"""The files in a zip. Nothing is ever unpacked to disk."""

from __future__ import annotations

import io
import re
import stat
import struct
import zipfile
import zlib
from functools import partial
from pathlib import Path

from ..decoding import is_unicode
from .entries import MAX_FILES, MAX_INNER_FILES, Entry, Unreadable, in_order, member_called, refuse_link

_DIRECTORY_RECORD = b"PK\x01\x02"
_IS_ENCRYPTED = 0x1
_NAME_IS_UTF_8 = 0x800
_UNICODE_PATH = 0x7075
_UNICODE_PATH_VERSION = 1
# The format says that a name without that flag is in cp437, but macOS writes UTF-8, and Windows its own code page.
_NAME_ENCODINGS = ("ascii", "utf-8", "cp932", "gb18030", "big5hkscs", "cp949", "cp437")
# Some Windows tools separate with backslashes, but after a high byte one may be the second half of a character.
_SURE_SEPARATOR = r"(?<![^\x00-\x7f])\\"


def zip_entries(source: Path | bytes) -> list[Entry]:
    """A download on disk, or the bytes of an archive inside one."""
    limit = MAX_FILES if isinstance(source, Path) else MAX_INNER_FILES
    too_many = Unreadable(f"holds more than the limit of {limit:,} files")
    # Counting the directory's records first spares the memory of listing a million of them.
    if isinstance(source, bytes) and source.count(_DIRECTORY_RECORD) > limit:
        raise too_many
    try:
        archive = zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source))
    except (zipfile.BadZipFile, ValueError, NotImplementedError, EOFError) as error:
        raise Unreadable("is not a zip archive, or is damaged") from error
    members = archive.infolist()
    if len(members) > limit:
        raise too_many
    return in_order(_entry(archive, member, name) for member, name in zip(members, _names(members), strict=True))


def _names(members: list[zipfile.ZipInfo]) -> list[str]:
    """One tool wrote all the names whose encoding is not declared, so they are decoded alike."""
    names = [member.filename for member in members]
    undeclared = {}
    for index, member in enumerate(members):
        if member.flag_bits & _NAME_IS_UTF_8:
            continue
        raw_name = member.orig_filename.encode("cp437")
        if unicode_path := _unicode_path(member.extra, raw_name):
            names[index] = unicode_path
        else:
            undeclared[index] = raw_name
    encoding = "utf-8" if is_unicode(b"/" + b"/".join(undeclared.values())) else "cp437"
    for index, raw_name in undeclared.items():
        names[index] = raw_name.decode(encoding, "surrogateescape")
    if encoding == "cp437":
        # That is also what is left when too few names tell the code page.
        return [re.sub(_SURE_SEPARATOR, "/", name) for name in names]
    return [name.replace("\\", "/") for name in names]


def _unicode_path(extra: bytes, raw_name: bytes) -> str | None:
    """Info-ZIP's field, which zipfile reads only from Python 3.12. It is void if the name was changed after it."""
    wanted_start = struct.pack("<BI", _UNICODE_PATH_VERSION, zlib.crc32(raw_name))
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH and field.startswith(wanted_start):
            return field.removeprefix(wanted_start).decode(errors="surrogateescape")
    return None


def _entry(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> Entry:
    if name.endswith("/"):
        return member_called(name, None)
    if stat.S_ISLNK(member.external_attr >> 16):
        return member_called(name, refuse_link)
    return member_called(name, partial(_read_member, archive, member))


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> bytes:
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
