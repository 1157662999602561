"""The files in a zip. Nothing is ever unpacked to disk."""

from __future__ import annotations

import io
import stat
import zipfile
import zlib
from functools import partial
from itertools import takewhile
from pathlib import Path

from ..decoding import encoding_of
from .entries import MAX_FILES, MAX_INNER_FILES, Entry, Unreadable, is_clutter, refuse_link, tidy_name

_DIRECTORY_RECORD = b"PK\x01\x02"
_IS_ENCRYPTED = 0x1
_NAME_IS_UTF_8 = 0x800
# The format says that a name without that flag is in cp437, but macOS writes UTF-8 and does not say so.
_NAME_ENCODINGS = ("ascii", "utf-8", "cp437")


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
    entries = []
    for member, name in zip(members, _names(members), strict=True):
        if entry := _entry(archive, member, name):
            entries.append(entry)
    return sorted(entries, key=lambda entry: entry.parts)


def _names(members: list[zipfile.ZipInfo]) -> list[str]:
    """One tool wrote all the names whose encoding is not declared, so they are decoded alike."""
    undeclared = {}
    for index, member in enumerate(members):
        # Newer Pythons take `filename` from a Unicode field, where the member has one.
        if not member.flag_bits & _NAME_IS_UTF_8 and member.filename == member.orig_filename:
            undeclared[index] = member.filename.encode("cp437")
    encoding = encoding_of(b"/" + b"/".join(undeclared.values()), _NAME_ENCODINGS)
    names = [member.filename for member in members]
    for index, raw_name in undeclared.items():
        names[index] = raw_name.decode(encoding, "replace")
    return names


def _entry(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> Entry | None:
    name = tidy_name(name).replace("\\", "/")
    parts = tuple(part for part in name.split("/") if part not in ("", ".", ".."))
    before_clutter = tuple(takewhile(lambda part: not is_clutter(part), parts))
    if not before_clutter:
        return None
    if before_clutter != parts or name.endswith("/"):
        return Entry(before_clutter, None)  # So a student whose folder holds only clutter still gets a row.
    if stat.S_ISLNK(member.external_attr >> 16):
        return Entry(parts, refuse_link)
    return Entry(parts, partial(_read_member, archive, member))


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
