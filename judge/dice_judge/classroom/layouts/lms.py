"""The layouts `canvas` and `moodle`. The first name in a path that the LMS made says whose the file is."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import PurePath

from ...execution.languages import language_of
from ...grades import CANVAS, MOODLE, Student
from ...uploads.archives import Entry
from ...uploads.upload import may_hold_code
from .student_file import Ambiguous, Parts, StudentFile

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


def lms_of(name: str) -> str | None:
    """The student chose the end of the name, which may look like either system's. What comes first decides."""
    match = _match_canvas(name)
    if match and "_assignsubmission_" not in match["name"]:
        return CANVAS
    return MOODLE if _MOODLE.fullmatch(name) else None


def lms_depth(entry: Entry, wrappers: int = 0) -> int | None:
    """The folders that wrap a whole class are passed over, since their names may look like Canvas's."""
    for depth, part in enumerate(entry.parts[wrappers:], wrappers + 1):
        is_clutter = entry.is_clutter and depth == len(entry.parts)
        if not is_clutter and lms_of(part):
            return depth
    return None


def lms_files(
    entries: list[Entry], wrappers: int, known_ids: Collection[str], insist: bool = False
) -> list[StudentFile]:
    """Those whose names an LMS could have made. Unless told to insist, it leaves out those that the rest rule out."""
    depths = {entry: depth for entry in entries if (depth := lms_depth(entry, wrappers))}
    names = {entry: entry.parts[depth - 1] for entry, depth in depths.items()}
    canvas_matches = _canvas_matches(names.values(), known_ids, insist)
    files = []
    for entry, name in names.items():
        if name in canvas_matches:
            files.append(_canvas_file(entry, depths[entry], canvas_matches[name]))
        elif match := _MOODLE.fullmatch(name):
            student = Student(match["name"], match["id"], lms=MOODLE, lms_name=name)
            files.append(StudentFile(entry, student, depths[entry], own_name=match["rest"] or ""))
    if not insist:
        files = _without_lookalikes(files)
    return _with_downloads_as_attempts(files)


def holds_downloads(entries: list[Entry], wrappers: int) -> bool:
    """Whether the LMS's names in these folders are a class's. They may also be a student's own, like hw_1_2_a.py."""
    code = [entry for entry in entries if may_hold_code(entry)]
    files = lms_files([entry for entry in entries if entry.is_file], wrappers, (), insist=True)
    names_in: dict[Parts, set[str]] = defaultdict(set)
    for file in files:
        names_in[file.folder].add(file.student.name)
    strays = [entry for entry in code if not lms_depth(entry, wrappers)]
    is_shallow = any(file.depth <= wrappers + 2 for file in files)
    if not files or (not is_shallow and 2 * len(strays) > len(code)):
        return False
    if any(file.student.lms == MOODLE for file in files) or any(len(names) > 1 for names in names_in.values()):
        return True
    if strays or len(names_in) == 1:
        return not strays
    if len(set().union(*names_in.values())) == len(names_in):
        raise Ambiguous(
            f"each folder holds one person's files, with names like Canvas's ({files[0].entry.path}). Pass "
            "--layout canvas if the files' names say whose they are, or --layout plain if the folders' names do"
        )
    return False


def refuse_repeated_files(files: list[StudentFile]) -> None:
    """Canvas renames a file that is handed in again, so one user with one name twice may be several people."""
    first_seen: dict[tuple[Parts, str, str], StudentFile] = {}
    for file in files:
        first = first_seen.setdefault((file.folder, file.student.key, file.own_name), file)
        if first.file_number != file.file_number and may_hold_code(file.entry):
            raise Ambiguous(
                f"{first.entry.path} and {file.entry.path} may be two students' files, or two attempts of the Canvas "
                f"user {file.student.id}. Pass --layout plain for the first, or --layout canvas for the second"
            )


def canvas_file_id(student: Student) -> str | None:
    """The id under which Canvas takes feedback. Typed text and the answers to a quiz have none."""
    start = re.escape(student.name) + _LATE + "_" + re.escape(student.id or "")
    match = re.match(f"{start}_(?P<file>{_NUMBER})_", student.lms_name or "")
    return match["file"] if match else None


def _match_canvas(name: str) -> re.Match[str] | None:
    matches = [pattern.fullmatch(name) for pattern in (_CANVAS_ANONYMOUS, _CANVAS_QUIZ, _CANVAS_USER)]
    match = min(filter(None, matches), key=lambda match: match.end("name"), default=None)
    return None if match is None or _DATE.match(name, match.start("id")) else match


def _canvas_matches(names: Iterable[str], known_ids: Collection[str], insist: bool) -> dict[str, re.Match[str]]:
    """The parts of each name that is Canvas's. The other names help to tell a group's from a user's."""
    canvas_names = [name for name in dict.fromkeys(names) if lms_of(name) == CANVAS]
    matches = list(filter(None, map(_match_canvas, canvas_names)))
    group_stems = _numbered_group_stems(matches)
    return {match[0]: _user_or_group(match, group_stems, known_ids, insist) for match in matches}


def _canvas_file(entry: Entry, depth: int, match: re.Match[str]) -> StudentFile:
    student = Student(match["name"] or "anon", match["id"], bool(match["late"]), CANVAS, match[0])
    own_name = match["rest"] or match["typed"]
    return StudentFile(entry, student, depth, own_name, file_number=int(match["file"] or 0))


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


def _user_or_group(
    user: re.Match[str], group_stems: set[str], known_ids: Collection[str], insist: bool
) -> re.Match[str]:
    group = _as_group(user)
    if group is None:
        return user
    on_roster = [match for match in (user, group) if match["id"] in known_ids]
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


def _without_lookalikes(files: list[StudentFile]) -> list[StudentFile]:
    """Names such as hw_2026_12_a.py cannot be Canvas's: there a user id has one name, and a file id one file."""
    names_of_user = defaultdict(set)
    stems_of_file = defaultdict(set)
    for file in files:
        if file.file_number:
            names_of_user[file.student.id].add(file.student.name)
        # Only source files count, since an unpacked folder or the instructor's feedback may share a file's id.
        if file.file_number and language_of(file.own_name):
            stems_of_file[file.student.id, file.file_number].add(PurePath(file.own_name).stem)
    false_ids = {id_ for id_, names in names_of_user.items() if len(names) > 1}
    false_ids |= {id_ for (id_, _), stems in stems_of_file.items() if len(stems) > 1}
    return [file for file in files if not (file.file_number and file.student.id in false_ids)]


def _with_downloads_as_attempts(files: list[StudentFile]) -> list[StudentFile]:
    """A student may be in two downloads. The one with the student's newest file is the later."""
    newest: dict[tuple[Parts, str], int] = defaultdict(int)
    for file in files:
        place = (file.folder, file.student.key)
        newest[place] = max(newest[place], file.file_number)
    return [replace(file, attempt=(newest[file.folder, file.student.key],)) for file in files]
