"""The names that Canvas and Moodle give to what students hand in."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

from ...execution.languages import language_of
from ...grades import CANVAS, MOODLE, Student
from .claims import Ambiguous

_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<rest>.*))?", re.DOTALL)
_NUMBER = "[0-9]{1,20}"
_LATE = "(?P<late>_LATE|_late)?"
_FILE = rf"(?:(?P<file>{_NUMBER})_(?P<rest>.+)|(?P<typed>(?:text|link)\.html))"
_CANVAS_ANONYMOUS = re.compile(f"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)_{_FILE}", re.DOTALL)
_CANVAS_QUIZ = re.compile(f"(?P<name>.*?)(?P<id>{_NUMBER})(?P<late>)_question_{_NUMBER}_{_FILE}", re.DOTALL)
_CANVAS_USER = re.compile(f"(?P<name>.*?){_LATE}_(?P<id>{_NUMBER})_{_FILE}", re.DOTALL)
_CANVAS_GROUP = re.compile(
    f"(?P<name>(?P<stem>.*?)_(?P<number>{_NUMBER}))(?P<late>)_(?P<id>{_NUMBER})_{_FILE}", re.DOTALL
)
_DATE = re.compile(r"(20\d\d_\d\d?_\d\d?|\d\d?_\d\d?_20\d\d)(?!\d)")  # People end a folder's name like this.
_LOWEST_USUAL_ID = 100  # A lower number is as likely to count groups as to be a user's id.


class Owner(NamedTuple):
    student: Student
    own_name: str  # The student gave the file this name. It is empty for a folder that stands for the student.
    file_number: int = 0


@lru_cache(maxsize=4096)  # Each folder's name is asked about for every file in it.
def lms_of(name: str) -> str | None:
    """The student chose the end of the name, which may look like either system's. What comes first decides."""
    match = _match_canvas(name)
    if match and "_assignsubmission_" not in match["name"]:
        return CANVAS
    return MOODLE if _MOODLE.fullmatch(name) else None


def owners_of(names: Iterable[str], known_ids: Collection[str], insist: bool) -> dict[str, Owner]:
    """For names that an LMS could have made. Unless told to insist, it leaves out those that the rest rule out."""
    owners = {}
    canvas_matches = []
    for name in names:
        match = _match_canvas(name) if lms_of(name) == CANVAS else None
        if match:
            canvas_matches.append(match)
        elif match := _MOODLE.fullmatch(name):
            owners[name] = Owner(Student(match["name"], match["id"], lms=MOODLE, lms_name=name), match["rest"] or "")
    group_stems = _numbered_group_stems(canvas_matches)
    for match in canvas_matches:
        owners[match[0]] = _canvas_owner(_right_reading(match, group_stems, known_ids, insist))
    return owners if insist else _without_lookalikes(owners)


def canvas_file_id(student: Student) -> str | None:
    """The id under which Canvas takes feedback. Typed text and the answers to a quiz have none."""
    start = re.escape(student.name) + _LATE + "_" + re.escape(student.id or "")
    match = re.match(f"{start}_(?P<file>{_NUMBER})_", student.lms_name or "")
    return match["file"] if match else None


def _match_canvas(name: str) -> re.Match[str] | None:
    matches = [pattern.fullmatch(name) for pattern in (_CANVAS_ANONYMOUS, _CANVAS_QUIZ, _CANVAS_USER)]
    match = min(filter(None, matches), key=lambda match: match.end("name"), default=None)
    return None if match is None or _DATE.match(name, match.start("id")) else match


def _canvas_owner(match: re.Match[str]) -> Owner:
    student = Student(match["name"] or "anon", match["id"], bool(match["late"]), CANVAS, match[0])
    return Owner(student, match["rest"] or match["typed"], int(match["file"] or 0))


def _as_group(match: re.Match[str]) -> re.Match[str] | None:
    """In `a_1_114_9015_Dice.py`, the 1 may end a group's name, or the 9015 may start the file's."""
    group = _CANVAS_GROUP.fullmatch(match[0])
    return group if group and match.re is _CANVAS_USER and group["stem"] == match["name"] else None


def _numbered_group_stems(matches: list[re.Match[str]]) -> set[str]:
    """Such as `team` among `team_1` and `team_2`."""
    numbers = defaultdict(set)
    for group in filter(None, map(_as_group, matches)):
        numbers[group["stem"]].add(int(group["number"]))
    stems = set()
    for stem, used in numbers.items():
        if min(used) < _LOWEST_USUAL_ID and (len(used) > 1 or stem.endswith(("group", "team"))):
            stems.add(stem)
    return stems


def _right_reading(
    user: re.Match[str], group_stems: set[str], known_ids: Collection[str], insist: bool
) -> re.Match[str]:
    group = _as_group(user)
    if group is None:
        return user
    on_roster = [reading for reading in (user, group) if reading["id"] in known_ids]
    if len(on_roster) == 1:
        return on_roster[0]
    if group["stem"] in group_stems:
        return group
    if insist or int(user["id"]) >= _LOWEST_USUAL_ID:
        return user
    raise Ambiguous(
        f"{user[0]} may be from the Canvas user {user['id']}, or from the group {group['name']} under the id "
        f"{group['id']}. Pass --roster to settle that, --layout canvas for the first, or --layout plain for neither"
    )


def _without_lookalikes(owners: dict[str, Owner]) -> dict[str, Owner]:
    """Names such as hw_2026_12_a.py cannot be Canvas's: there a user id has one name, and a file id one file."""
    users = defaultdict(set)
    files = defaultdict(set)
    for student, own_name, file_number in owners.values():
        if file_number:
            users[student.id].add(student.name)
        # Only source files count, since an unpacked folder or the instructor's feedback may share a file's id.
        if file_number and language_of(own_name):
            files[student.id, file_number].add(PurePath(own_name).stem)
    false_ids = {id_ for id_, names in users.items() if len(names) > 1}
    false_ids |= {id_ for (id_, _), stems in files.items() if len(stems) > 1}
    return {name: owner for name, owner in owners.items() if not (owner.file_number and owner.student.id in false_ids)}
