"""A package's submissions/, and the verdicts that each must get."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from ...files import read_bounded
from ...model import Verdict
from ..file_problem import JuryProgram, entries_of
from ..yaml_nodes import Node
from .settings import given_in, words_of, yaml_at

_VERDICTS = {
    "AC": [Verdict.AC],
    "WA": [Verdict.WA],
    "TLE": [Verdict.TLE],
    "RTE": [Verdict.RE, Verdict.MLE, Verdict.OLE],
}
_ANY = "AC WA TLE RTE"
_PARTIAL = "partially_accepted"
# Each folder has the verdicts of which some case must get one, and then those of which every case must.
_FOLDERS = {
    "accepted": ("AC", "AC"),
    _PARTIAL: ("WA TLE RTE", _ANY),
    "rejected": ("WA TLE RTE", _ANY),
    "wrong_answer": ("WA", "AC WA"),
    "time_limit_exceeded": ("TLE", "AC TLE"),
    "run_time_error": ("RTE", "AC RTE"),
    "brute_force": ("TLE RTE", "AC TLE RTE"),
}
_LEGACY_FOLDERS = {**_FOLDERS, "time_limit_exceeded": ("TLE", "AC WA TLE"), "run_time_error": ("RTE", _ANY)}


def read_jury(submissions: Path, is_legacy: bool) -> list[JuryProgram]:
    if not submissions.is_dir():
        return []
    patterns = given_in(yaml_at(submissions / "submissions.yaml"), "the submissions")
    jury = []
    for folder in filter(Path.is_dir, entries_of(submissions)):
        for path in entries_of(folder):
            settings: dict[str, Node] = {}
            for pattern, node in patterns.items():
                if any(_matches(one, path) for one in _without_braces(pattern)):
                    settings |= given_in(node, pattern)
            jury.append(_program(path, settings, is_legacy))
    return jury


def _program(path: Path, settings: dict[str, Node], is_legacy: bool) -> JuryProgram:
    folder = path.parent.name
    required, permitted = (_LEGACY_FOLDERS if is_legacy else _FOLDERS).get(folder, ("", _ANY))
    every = _verdicts(settings.get("permitted"), permitted)
    some = _verdicts(settings.get("required"), required) or every
    why_skipped = ""
    if folder not in _FOLDERS and not settings.keys() & {"permitted", "required"}:
        why_skipped = f"the format names no verdict for {folder}/"
    elif path.is_file() and re.match(rb"#!.*python2", read_bounded(path, 200)):
        why_skipped = "it is in Python 2"
    use = words_of(settings.get("use_for_time_limit"))
    is_timed = (
        every == {Verdict.AC} if is_legacy else use == ["lower"] or (Verdict.TLE not in every and use != ["false"])
    )
    return JuryProgram(path, some, every, folder == _PARTIAL, is_timed, why_skipped)


def _verdicts(node: Node | None, default: str) -> frozenset[Verdict]:
    words = words_of(node) or default.split()
    if node and not set(words) <= _VERDICTS.keys():
        raise node.error(f"the verdicts are {', '.join(_VERDICTS)}")
    return frozenset(verdict for word in words for verdict in _VERDICTS[word])


def _matches(pattern: str, path: Path) -> bool:
    """It matches the submission, or its folder."""
    parts = pattern.strip("/").split("/")
    return len(parts) <= 2 and all(map(fnmatchcase, (path.parent.name, path.name), parts))


def _without_braces(pattern: str) -> Iterator[str]:
    """`a.{py,c}` stands for `a.py` and `a.c`."""
    braces = re.search(r"\{([^{}]*)\}", pattern)
    if braces is None:
        yield pattern
        return
    for choice in braces[1].split(","):
        yield from _without_braces(pattern[: braces.start()] + choice + pattern[braces.end() :])
