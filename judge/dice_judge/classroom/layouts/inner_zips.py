"""Opens the archives in a download that are themselves downloads, such as one for each section."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import replace

from ...model import JudgeError
from ...uploads.archives import MAX_DOWNLOAD_BYTES, MAX_FILES, Entry, Unreadable, opened


def with_zips_opened(
    entries: list[Entry], may_be_download: Callable[[Entry], bool], is_download: Callable[[list[Entry]], bool]
) -> list[Entry]:
    """An opened archive is like a folder of its name. Those past the limits stay closed."""
    bytes_left = MAX_DOWNLOAD_BYTES
    files_left = MAX_FILES
    waiting = deque(entries)
    files = []
    while waiting:
        entry = waiting.popleft()
        members: list[Entry] = []
        size = 0
        if entry.read and entry.is_archive and files_left > 0 and may_be_download(entry):
            try:
                source = entry.on_disk or entry.read(max(bytes_left, 0))
                bytes_left -= len(source) if isinstance(source, bytes) else 0
                members, size = opened(entry.parts[-1], source, max(bytes_left, 0))
            except (Unreadable, JudgeError, OSError):
                pass  # It stays a file, and so ends in a row or on the list of what was ignored.
        if members and is_download(members):
            files_left -= len(members)
            bytes_left -= size
            waiting.extend(replace(member, parts=entry.parts + member.parts) for member in members)
        else:
            files.append(entry)
    return sorted(files, key=lambda entry: entry.parts)
