"""A layout that the user spells out, such as `*/{student}`."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace

from ...file_kinds import stem_of
from ...grades import Student
from ...model import JudgeError
from ...uploads.archives import Entry
from .student_file import StudentFile, is_paperwork

_WILDCARD = r"(\*|\{student\}|\{id\})"
_MOST_WILDCARDS = 8
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_YEAR_FIRST = r"(?<!\d)(\d{4})-(\d\d)-(\d\d)" + r"(?:[-_ T.:]?(\d\d))?" * 3
# Brightspace writes `Oct 1, 2026 911 PM` or `01 October, 2026 911 PM`.
_IN_WORDS = re.compile(
    rf"(?:(?P<day_first>\d\d?) )?(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?(?: (?P<day>\d\d?))?,? (?P<year>\d{{4}})"
    r",? (?P<hour>\d\d?)[:_]?(?P<minute>\d\d)(?:\s?(?P<half>[AP]M))?",
    re.IGNORECASE,
)


class Pattern:
    def __init__(self, text: str) -> None:
        pieces = re.split(_WILDCARD, text.strip("/"))
        wildcards = pieces[1::2]
        has_stray_brace = re.search("[{}]", "".join(pieces[::2]))
        if wildcards.count("{student}") != 1 or wildcards.count("{id}") > 1 or has_stray_brace:
            raise JudgeError(
                f"--layout {text}: expected canvas, moodle, plain, or a pattern such as '*/{{student}}', "
                "which has {student} once, perhaps {id} once, and * for anything else"
            )
        if len(wildcards) > _MOST_WILDCARDS:
            raise JudgeError(f"--layout {text}: more than the limit of {_MOST_WILDCARDS} wildcards")
        self.depth = text.strip("/").count("/") + 1
        self._ends_in_name = wildcards[-1] != "*" and pieces[-1] == ""
        # In de_la_cruz_101_x the id is 101 and not `la`, so an id that starts with a digit is sought first.
        self._regexes = [_compiled(pieces, id_regex) for id_regex in (r"\d[^/]*?", "[^/]+?")]

    def files_among(self, entries: list[Entry], wrappers: int = 0) -> list[StudentFile]:
        """The first `wrappers` parts of each path are passed over."""
        files = []
        sections = {}
        for entry in entries:
            match = self._match(entry, wrappers)
            if match is None:
                continue
            student = Student(match["student"], match.groupdict().get("id"))
            before = match.string[: match.start("student")]
            after = match.string[match.end("student") :]
            attempt = attempt_in(after) or attempt_in(before)
            files.append(StudentFile(entry, student, wrappers + self.depth, attempt=attempt))
            sections[entry] = before.rpartition("/")[0]
        return _with_namesakes_apart(files, sections)

    def _match(self, entry: Entry, wrappers: int) -> re.Match[str] | None:
        parts = entry.parts[wrappers:]
        start = list(parts[: self.depth])
        if len(parts) == self.depth:
            if entry.is_clutter or (self._ends_in_name and is_paperwork(entry)):
                return None
            if entry.is_file and self._ends_in_name:
                start[-1] = stem_of(start[-1])
        for regex in self._regexes:
            if match := regex.fullmatch("/".join(start)):
                return match
        return None


def _compiled(pieces: list[str], id_regex: str) -> re.Pattern[str]:
    """Each wildcard takes as little as it can, so `*_{student}_x` keeps a_lee apart from b_lee."""
    regexes = {"*": "[^/]*?", "{student}": "(?P<student>[^/]+?)", "{id}": f"(?P<id>{id_regex})"}
    return re.compile("".join(regexes.get(piece) or re.escape(piece) for piece in pieces))


def _with_namesakes_apart(files: list[StudentFile], sections: dict[Entry, str]) -> list[StudentFile]:
    """One name in two folders is two students, unless an id or the dates say otherwise."""
    sections_of = defaultdict(set)
    attempts_of = defaultdict(set)
    for file in files:
        sections_of[file.student].add(sections[file.entry])
        attempts_of[file.student].add(file.attempt)
    apart = []
    for file in files:
        student = file.student
        if student.id is None and len(sections_of[student]) > len(attempts_of[student]):
            file = replace(file, student=Student(f"{sections[file.entry]}/{student.name}"))
        apart.append(file)
    return apart


def attempt_in(name: str) -> tuple[int, ...]:
    """The date or the attempt's number that a name holds, in a form that sorts by time."""
    if match := re.search(_YEAR_FIRST, name):
        return tuple(int(number or 0) for number in match.groups())
    if match := _IN_WORDS.search(name):
        hour = int(match["hour"])
        if match["half"]:
            hour = hour % 12 + (12 if match["half"].upper() == "PM" else 0)
        day = int(match["day"] or match["day_first"] or 0)
        return int(match["year"]), _MONTHS.index(match["month"].lower()) + 1, day, hour, int(match["minute"]), 0
    if match := re.search(r"attempt[-_ ]?(\d{1,4})", name, re.IGNORECASE):
        return (int(match[1]),)
    return ()
