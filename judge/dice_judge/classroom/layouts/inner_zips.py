"""Opens the zips in a download that are themselves downloads, such as one for each section."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import replace

from ...model import JudgeError
from ...uploads.entries import MAX_FILES, Entry, Unreadable
from ...uploads.zips import zip_entries

MAX_BYTES = 512 * 2**20  # This much is read from zips within zips. Any further ones stay closed.


def with_zips_opened(
    entries: list[Entry], may_be_download: Callable[[Entry], bool], is_download: Callable[[list[Entry]], bool]
) -> list[Entry]:
    """An opened zip is like a folder of its name."""
    bytes_left = MAX_BYTES
    files_left = MAX_FILES
    waiting = deque(entries)
    opened = []
    while waiting:
        entry = waiting.popleft()
        members = []
        if entry.read and entry.is_zip and files_left > 0 and may_be_download(entry):
            try:
                source = entry.on_disk or entry.read(max(bytes_left, 0))
                bytes_left -= len(source) if isinstance(source, bytes) else 0
                members = zip_entries(source)
            except (Unreadable, JudgeError, OSError):
                pass  # It stays a file, and so ends in a row or on the list of what was ignored.
        if members and is_download(members):
            files_left -= len(members)
            waiting.extend(replace(member, parts=entry.parts + member.parts) for member in members)
        else:
            opened.append(entry)
    return sorted(opened, key=lambda entry: entry.parts)
