"""The layouts `canvas` and `moodle`. The first name in a path that the LMS made says whose the file is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from ...grades import MOODLE
from ...uploads.archives import Entry
from ...uploads.upload import may_hold_code
from .claims import Ambiguous, Claim, Parts
from .lms_names import lms_of, owners_of


def lms_depth(entry: Entry, wrappers: int = 0) -> int | None:
    """The folders that wrap a whole class are passed over, since their names may look like Canvas's."""
    for depth, part in enumerate(entry.parts[wrappers:], wrappers + 1):
        is_clutter = entry.is_clutter and depth == len(entry.parts)
        if not is_clutter and lms_of(part):
            return depth
    return None


def lms_claims(entries: list[Entry], wrappers: int, known_ids: Collection[str], insist: bool = False) -> list[Claim]:
    depths = {entry: depth for entry in entries if (depth := lms_depth(entry, wrappers))}
    owners = owners_of({entry.parts[depth - 1]: None for entry, depth in depths.items()}, known_ids, insist)
    claims = []
    for entry, depth in depths.items():
        if owner := owners.get(entry.parts[depth - 1]):
            claims.append(Claim(entry, owner.student, depth, owner.own_name, file_number=owner.file_number))
    return _with_downloads_as_attempts(claims)


def holds_downloads(entries: list[Entry], wrappers: int) -> bool:
    """Whether the LMS's names in these folders are a class's. They may also be a student's own, like hw_1_2_a.py."""
    code = [entry for entry in entries if may_hold_code(entry)]
    claims = lms_claims([entry for entry in entries if entry.is_file], wrappers, (), insist=True)
    names_in: dict[Parts, set[str]] = defaultdict(set)
    for claim in claims:
        names_in[claim.folder].add(claim.student.name)
    strays = [entry for entry in code if not lms_depth(entry, wrappers)]
    is_shallow = any(claim.depth <= wrappers + 2 for claim in claims)
    if not claims or (not is_shallow and 2 * len(strays) > len(code)):
        return False
    if any(claim.student.lms == MOODLE for claim in claims) or any(len(names) > 1 for names in names_in.values()):
        return True
    if strays or len(names_in) == 1:
        return not strays
    if len(set().union(*names_in.values())) == len(names_in):
        raise Ambiguous(
            f"each folder holds one person's files, with names like Canvas's ({claims[0].entry.path}). Pass "
            "--layout canvas if the files' names say whose they are, or --layout plain if the folders' names do"
        )
    return False


def refuse_repeated_files(claims: list[Claim]) -> None:
    """Canvas renames a file that is handed in again, so one user with one name twice may be several people."""
    first_seen: dict[tuple[Parts, str, str], Claim] = {}
    for claim in claims:
        first = first_seen.setdefault((claim.folder, claim.student.key, claim.own_name), claim)
        if first.file_number != claim.file_number and may_hold_code(claim.entry):
            raise Ambiguous(
                f"{first.entry.path} and {claim.entry.path} may be two students' files, or two attempts of the Canvas "
                f"user {claim.student.id}. Pass --layout plain for the first, or --layout canvas for the second"
            )


def _with_downloads_as_attempts(claims: list[Claim]) -> list[Claim]:
    """A student may be in two downloads. The one with the student's newest file is the later."""
    newest: dict[tuple[Parts, str], int] = defaultdict(int)
    for claim in claims:
        place = (claim.folder, claim.student.key)
        newest[place] = max(newest[place], claim.file_number)
    return [replace(claim, attempt=(newest[claim.folder, claim.student.key],)) for claim in claims]
