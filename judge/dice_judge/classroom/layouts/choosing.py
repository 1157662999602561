"""Reads a download by the layout that the user named, or else by the one that its names show."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field

from ...grades import CANVAS, MOODLE, Notice
from ...problem.signature import Target
from ...uploads.archives import Entry
from ...uploads.upload import may_hold_code
from .claims import Claim
from .inner_zips import with_zips_opened
from .lms import holds_downloads, lms_claims, lms_depth, refuse_repeated_files
from .pattern import Pattern
from .plain import count_wrappers, plain_claims

PLAIN = "plain"
_DEEPEST_DOWNLOAD = 4  # A zip that lies deeper is taken for a student's own.


@dataclass(frozen=True)
class Reading:
    layout: str
    entries: list[Entry]  # These are all that the download holds, with the zips of sections opened.
    claims: list[Claim]
    notices: list[Notice] = field(default_factory=list)


def read_as(layout: str, entries: list[Entry], target: Target, known_ids: Collection[str]) -> Reading:
    if layout not in (PLAIN, CANVAS, MOODLE):
        return _read_by_pattern(layout, entries)
    wrappers = count_wrappers(entries, target)
    if layout == PLAIN:
        return _read_as_plain(entries, wrappers)
    entries = _with_downloads_opened(entries, wrappers)
    claims = lms_claims(entries, wrappers, known_ids, insist=True)
    return Reading(layout, entries, [claim for claim in claims if claim.student.lms == layout])


def read_by_names(entries: list[Entry], target: Target, known_ids: Collection[str]) -> Reading:
    wrappers = count_wrappers(entries, target)
    opened = _with_downloads_opened(entries, wrappers)
    if holds_downloads(opened, wrappers):
        entries = opened
        from_lms = lms_claims(entries, wrappers, known_ids)
    else:
        named_at_top = [entry for entry in entries if lms_depth(entry, wrappers) == wrappers + 1]
        from_lms = lms_claims(named_at_top, wrappers, known_ids)
    if not from_lms:
        return _read_as_plain(entries, wrappers)
    refuse_repeated_files(from_lms)
    layout = " and ".join(sorted({claim.student.lms or "" for claim in from_lms}))
    others = _claims_beside(from_lms, entries)
    if not others:
        return Reading(layout, entries, from_lms)
    names = tuple(sorted({claim.student.name for claim in others}))
    notice = Notice(f"Taken for students, although {layout} did not name their files", names)
    return Reading(f"{layout} and {PLAIN}", entries, from_lms + others, [notice])


def _read_as_plain(entries: list[Entry], wrappers: int) -> Reading:
    return Reading(PLAIN, entries, plain_claims(dict.fromkeys(entries, wrappers + 1)))


def _with_downloads_opened(entries: list[Entry], wrappers: int) -> list[Entry]:
    return with_zips_opened(
        entries,
        may_be_download=lambda entry: len(entry.parts) <= _DEEPEST_DOWNLOAD and not lms_depth(entry, wrappers),
        is_download=lambda members: any(map(lms_depth, members)),
    )


def _claims_beside(from_lms: list[Claim], entries: list[Entry]) -> list[Claim]:
    """Code that lies beside the LMS's files, such as a solution that came by mail, is a student's too."""
    claimed = {claim.entry for claim in from_lms}
    folders = {claim.folder[:length] for claim in from_lms for length in range(claim.depth)}
    depths = {}
    for entry in entries:
        if entry not in claimed:
            depths[entry] = 1 + max(length for length in range(len(entry.parts) + 1) if entry.parts[:length] in folders)
    claims = plain_claims(depths)
    with_code = {claim.student for claim in claims if may_hold_code(claim.entry)}
    if len(with_code) > len(from_lms):
        return claims  # The class is mostly plain, and there a student who handed in only a PDF has a row.
    return [claim for claim in claims if claim.student in with_code]


def _read_by_pattern(layout: str, entries: list[Entry]) -> Reading:
    """If nothing matches, the pattern may be meant for what lies in the download's only folder or zip."""
    pattern = Pattern(layout)
    reading = _matched(layout, pattern, entries, wrappers=0)
    tops = {entry.parts[0] for entry in entries if may_hold_code(entry)}
    if not reading.claims and len(tops) == 1:
        return _matched(layout, pattern, entries, wrappers=1)
    return reading


def _matched(layout: str, pattern: Pattern, entries: list[Entry], wrappers: int) -> Reading:
    entries = with_zips_opened(entries, lambda entry: len(entry.parts) < wrappers + pattern.depth, is_download=bool)
    return Reading(layout, entries, pattern.claims(entries, wrappers))
