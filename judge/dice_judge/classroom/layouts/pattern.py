"""A layout that the user spells out, such as `*/{student}`."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace

from ...file_kinds import stem_of
from ...grades import Student
from ...model import JudgeError
from ...uploads.archives import Entry
from .attempts import attempt_in
from .claims import Claim
from .plain import is_paperwork

_WILDCARD = r"(\*|\{student\}|\{id\})"
_MOST_WILDCARDS = 8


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

    def claims(self, entries: list[Entry], wrappers: int = 0) -> list[Claim]:
        """The first `wrappers` parts of each path are passed over."""
        claims = []
        sections = {}
        for entry in entries:
            match = self._match(entry, wrappers)
            if match is None:
                continue
            student = Student(match["student"], match.groupdict().get("id"))
            before, after = match.string[: match.start("student")], match.string[match.end("student") :]
            claims.append(Claim(entry, student, wrappers + self.depth, attempt=attempt_in(after) or attempt_in(before)))
            sections[entry] = before.rpartition("/")[0]
        return _with_namesakes_apart(claims, sections)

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


def _with_namesakes_apart(claims: list[Claim], sections: dict[Entry, str]) -> list[Claim]:
    """One name in two folders is two students, unless an id or the dates say otherwise."""
    sections_of = defaultdict(set)
    attempts_of = defaultdict(set)
    for claim in claims:
        sections_of[claim.student].add(sections[claim.entry])
        attempts_of[claim.student].add(claim.attempt)
    apart = []
    for claim in claims:
        student = claim.student
        if student.id is None and len(sections_of[student]) > len(attempts_of[student]):
            claim = replace(claim, student=Student(f"{sections[claim.entry]}/{student.name}"))
        apart.append(claim)
    return apart
