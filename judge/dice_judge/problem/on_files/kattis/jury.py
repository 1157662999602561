"""A package's submissions/, and the verdicts that each must get."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from ....files import read_bounded
from ....model import Verdict
from ...yaml_nodes import Node
from ..file_problem import JuryProgram, Requirement, entries_of
from .settings import LANGUAGES, NAME, Settings, given_in, number, unsupported, words_of, yaml_at

_VERDICTS = {
    "AC": [Verdict.AC],
    "WA": [Verdict.WA],
    "TLE": [Verdict.TLE],
    "RTE": [Verdict.RE, Verdict.MLE, Verdict.OLE],
}
_ANY = "AC WA TLE RTE"
_DEMANDS = ("permitted", "required", "score", "message")
_TEXTS = ("language", "entrypoint", "use_for_time_limit")
_KEYS = (*_DEMANDS, *_TEXTS, "authors", "model_solution")
_MOST_POINTS = 1e18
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
    if (submissions / "submissions.yml").exists():
        raise unsupported(submissions / "submissions.yml", "this name; the format's is submissions.yaml")
    nodes = given_in(yaml_at(submissions / "submissions.yaml"), "the submissions")
    patterns = {pattern: _settings(node, pattern) for pattern, node in nodes.items()}
    jury = []
    for folder in filter(Path.is_dir, entries_of(submissions, NAME)):
        for path in entries_of(folder, NAME):
            matching = [pattern for pattern in patterns if matches(pattern, f"{folder.name}/{path.name}")]
            jury.append(_program(path, {pattern: patterns[pattern] for pattern in matching}, is_legacy))
    return jury


def _settings(node: Node, pattern: str) -> Settings:
    """Besides the format's keys, a pattern of test cases may stand here, with settings of its own."""
    cases = [key for key, value in node.mapping(pattern).items() if isinstance(value.content, dict)]
    node.fields(pattern, [], [*_KEYS, *cases])
    return given_in(node, pattern)


def _program(path: Path, by_pattern: Mapping[str, Settings], is_legacy: bool) -> JuryProgram:
    """The folder's own name replaces its defaults. Every other pattern adds to them."""
    folder = path.parent.name
    defaults = (_LEGACY_FOLDERS if is_legacy else _FOLDERS).get(folder)
    requirements = []
    if defaults and folder not in by_pattern:
        requirements.append(_requirement({}, defaults))
    for pattern, settings in by_pattern.items():
        own_defaults = defaults if pattern == folder else None
        if own_defaults or settings.keys() & set(_DEMANDS):
            requirements.append(_requirement(settings, own_defaults))
        for cases in (key for key in settings if key not in _KEYS):
            demands = settings[cases].fields(cases, [], [*_DEMANDS, "use_for_time_limit"])
            requirements.append(_requirement(demands, cases=cases))

    texts = {key: words_of(node) for settings in by_pattern.values() for key, node in settings.items() if key in _TEXTS}
    language, entry, use = (" ".join(texts.get(key, ())) for key in _TEXTS)
    why_skipped = ""
    if not requirements:
        why_skipped = f"the format names no verdict for {folder}/"
    elif language and language not in LANGUAGES:
        why_skipped = f"its language is {language}"
    elif not language and path.is_file() and re.match(rb"#!.*python2", read_bounded(path, 200)):
        why_skipped = "it is in Python 2"
    permitted = _verdicts(None, _ANY).intersection(*(one.permitted for one in requirements if not one.cases))
    is_timed = use == "lower" or (Verdict.TLE not in permitted and use != "false")
    if is_legacy:
        is_timed = permitted == {Verdict.AC}
    return JuryProgram(
        path, tuple(requirements), folder == _PARTIAL, is_timed, why_skipped, LANGUAGES.get(language, ""), entry
    )


def _requirement(settings: Settings, defaults: tuple[str, str] | None = None, cases: str = "") -> Requirement:
    required, permitted = defaults or (_ANY, _ANY)
    if "permitted" in settings and required == "AC":
        required = _ANY  # The format's default for `accepted` only permits.
    return Requirement(
        _verdicts(settings.get("permitted"), permitted),
        _verdicts(settings.get("required"), required),
        _score(settings["score"]) if "score" in settings else None,
        settings["message"].text("message") if "message" in settings else "",
        cases,
        is_stated=bool(settings.keys() & set(_DEMANDS)),
    )


def _score(node: Node) -> tuple[float, float]:
    ends = node.content if isinstance(node.content, list) else [node, node]
    if len(ends) != 2:
        raise node.error("the score must be a number, or a list of two")
    lowest, highest = (number(end, "the score", 0, -_MOST_POINTS, _MOST_POINTS) for end in ends)
    return lowest, highest


def _verdicts(node: Node | None, default: str) -> frozenset[Verdict]:
    words = words_of(node) or default.split()
    if node and not set(words) <= _VERDICTS.keys():
        raise node.error(f"the verdicts are {', '.join(_VERDICTS)}")
    return frozenset(verdict for word in words for verdict in _VERDICTS[word])


def matches(pattern: str, path: str) -> bool:
    """Whether it matches the path, or a folder above that."""
    names = path.split("/")
    choices = (choice.strip("/").split("/") for choice in _without_braces(pattern))
    return any(len(parts) <= len(names) and all(map(fnmatchcase, names, parts)) for parts in choices)


def _without_braces(pattern: str) -> Iterator[str]:
    """`a.{py,c}` stands for `a.py` and `a.c`."""
    braces = re.search(r"\{([^{}]*)\}", pattern)
    if braces is None:
        yield pattern
        return
    for choice in braces[1].split(","):
        yield from _without_braces(pattern[: braces.start()] + choice + pattern[braces.end() :])
