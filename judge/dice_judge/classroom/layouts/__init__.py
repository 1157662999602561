"""Whose files are whose. Each file of a download is one student's, or is ignored for a stated reason."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection
from dataclasses import replace

from ...grades import CANVAS, MOODLE, Ignored
from ...model import JudgeError
from ...problem.signatures.signature import Target
from ...uploads.archives import MAX_DOWNLOAD_BYTES, MAX_FILES, Entry, Unreadable, opened
from ...uploads.upload import may_hold_code
from .lms import holds_downloads, lms_depth, lms_files, refuse_repeated_files
from .pattern import Pattern
from .plain import count_wrappers, plain_files
from .student_file import StudentFile, is_paperwork

PLAIN = "plain"
_DEEPEST_DOWNLOAD = 4  # A zip that lies deeper is taken for a student's own.


def student_files(
    entries: list[Entry], target: Target, layout: str | None, known_ids: Collection[str]
) -> tuple[list[StudentFile], list[Ignored]]:
    """Without a layout it takes the one that the names show, and raises Ambiguous where they show two."""
    if layout and layout not in (PLAIN, CANVAS, MOODLE):
        return _by_pattern(entries, Pattern(layout))
    wrappers = count_wrappers(entries, target)
    if layout == PLAIN:
        return _as_plain(entries, wrappers)
    if layout:
        return _by_lms(entries, wrappers, layout, known_ids)
    return _by_names(entries, wrappers, known_ids)


def _as_plain(entries: list[Entry], wrappers: int) -> tuple[list[StudentFile], list[Ignored]]:
    files = plain_files(dict.fromkeys(entries, wrappers + 1))
    return files, _nobodys(entries, files)


def _by_lms(
    entries: list[Entry], wrappers: int, lms: str, known_ids: Collection[str]
) -> tuple[list[StudentFile], list[Ignored]]:
    entries = _with_downloads_opened(entries, wrappers)
    from_any_lms = lms_files(entries, wrappers, known_ids, insist=True)
    files = [file for file in from_any_lms if file.student.lms == lms]
    return files, _nobodys(entries, files)


def _by_names(
    entries: list[Entry], wrappers: int, known_ids: Collection[str]
) -> tuple[list[StudentFile], list[Ignored]]:
    with_downloads = _with_downloads_opened(entries, wrappers)
    if holds_downloads(with_downloads, wrappers):
        entries = with_downloads
        from_lms = lms_files(entries, wrappers, known_ids)
    else:
        named_at_top = [entry for entry in entries if lms_depth(entry, wrappers) == wrappers + 1]
        from_lms = lms_files(named_at_top, wrappers, known_ids)
    if not from_lms:
        return _as_plain(entries, wrappers)
    refuse_repeated_files(from_lms)
    files = from_lms + _files_beside(from_lms, entries)
    return files, _nobodys(entries, files)


def _files_beside(from_lms: list[StudentFile], entries: list[Entry]) -> list[StudentFile]:
    """Code that lies beside the LMS's files, such as a solution that came by mail, is a student's too."""
    taken = {file.entry for file in from_lms}
    folders = {file.folder[:length] for file in from_lms for length in range(file.depth)}
    depths = {}
    for entry in entries:
        if entry not in taken:
            depths[entry] = 1 + max(length for length in range(len(entry.parts) + 1) if entry.parts[:length] in folders)
    files = plain_files(depths)
    with_code = {file.student for file in files if may_hold_code(file.entry)}
    if len(with_code) > len(from_lms):
        return files  # The class is mostly plain, and there a student who handed in only a PDF has a row.
    return [file for file in files if file.student in with_code]


def _by_pattern(entries: list[Entry], pattern: Pattern) -> tuple[list[StudentFile], list[Ignored]]:
    """If nothing matches, the pattern may be meant for what lies in the download's only folder or zip."""
    files, ignored = _matching(entries, pattern, wrappers=0)
    tops = {entry.parts[0] for entry in entries if may_hold_code(entry)}
    if not files and len(tops) == 1:
        return _matching(entries, pattern, wrappers=1)
    return files, ignored


def _matching(entries: list[Entry], pattern: Pattern, wrappers: int) -> tuple[list[StudentFile], list[Ignored]]:
    entries = _with_zips_opened(entries, lambda entry: len(entry.parts) < wrappers + pattern.depth, is_download=bool)
    files = pattern.files_among(entries, wrappers)
    return files, _nobodys(entries, files)


def _nobodys(entries: list[Entry], files: list[StudentFile]) -> list[Ignored]:
    taken = {file.entry for file in files}
    ignored = []
    for entry in entries:
        if entry in taken:
            continue
        if entry.is_clutter:
            ignored.append(Ignored(entry.path, "hidden, or made by a tool"))
        elif is_paperwork(entry):
            ignored.append(Ignored(entry.path, "a note or a table beside the students' files"))
        elif entry.is_file:
            ignored.append(Ignored(entry.path, "its name does not fit the layout"))
    return ignored


def _with_downloads_opened(entries: list[Entry], wrappers: int) -> list[Entry]:
    return _with_zips_opened(
        entries,
        may_be_download=lambda entry: len(entry.parts) <= _DEEPEST_DOWNLOAD and not lms_depth(entry, wrappers),
        is_download=lambda members: any(map(lms_depth, members)),
    )


def _with_zips_opened(
    entries: list[Entry], may_be_download: Callable[[Entry], bool], is_download: Callable[[list[Entry]], bool]
) -> list[Entry]:
    """An archive that is itself a download, such as a section's, becomes a folder. Those past the limits stay shut."""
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
