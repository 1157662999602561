"""A package's data/: the cases, the groups, and what each group is worth."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ....model import Group, JudgeError
from ...base import Case, Suite
from ...yaml_nodes import Node
from ..file_problem import SECRET, case_of, entries_of, folders_in, refuse_unread_settings
from ..pairing import ANSWER, INPUT, pairs_by_ending
from .settings import Settings, known_in, number, unsupported, words_of, yaml_at

SAMPLE = "sample"
_SETTINGS_FILES = ("testdata.yaml", "test_group.yaml")
_LEGACY_GRADING = ("on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range")
_GRADING = ("max_score", "score_aggregation", "require_pass", "scoring")  # A draft of the format had the last.
_ARGUMENTS = ("output_validator_flags", "output_validator_args")
_WITHOUT_EFFECT = (
    *("input_validator_flags", "input_validator_args", "input_visualizer_args", "output_visualizer_args"),
    *("static_validator_args", "full_feedback", "hint", "description"),
)
_UNSUPPORTED = {"args": "arguments for a submission", "static_validation_score": "static validators"}
_POINTS = ("accept_score", "max_score", "score_aggregation", "require_pass")
# The first of these files that lies beside a sample stands for its input or its answer.
_SHOWN = {INPUT: (".in.statement",), ANSWER: (".out", ".ans.statement", ".ans.download")}
_DOWNLOADED = {INPUT: (".in.download",), ANSWER: (".out", ".ans.download", ".ans.statement")}
_MOST_POINTS = 1e9


@dataclass
class _TestGroup:
    name: str  # This is its path within data/.
    path: Path
    own: Settings
    inherited: Settings  # This has its own settings too.
    cases: list[Case] = field(default_factory=list)
    children: list[_TestGroup] = field(default_factory=list)

    def with_cases(self) -> Iterator[_TestGroup]:
        if self.cases:
            yield self
        for child in self.children:
            yield from child.with_cases()


class _Terms(NamedTuple):
    weight: float
    is_all_or_nothing: bool = False
    requires: Sequence[str] = ()


class Data(NamedTuple):
    suite: Suite
    usual_arguments: list[str]  # The validator gets these for an input that is none of the cases.
    arguments: dict[bytes, list[str]]  # Each is under its case's input.
    settings: list[Path]
    downloads: dict[bytes, bytes]
    points: float  # A full score has this many.


def read_data(package: Path, is_legacy: bool, is_scoring: bool, constants: Mapping[str, str], names: str) -> Data:
    reader = _Reader(package / "data", is_legacy, constants, names)
    root = reader.root()
    groups = list(root.with_cases())
    if not groups:
        raise JudgeError(f"{root.path}: it has no test files in {SAMPLE}/ or {SECRET}/")
    secret = root.children[-1]
    if secret.name == SAMPLE and ((root.path / SECRET).exists() or (package / "submissions").exists()):
        advice = f"generate them, or use only the samples with --problem {secret.path}"
        raise JudgeError(f"{root.path / SECRET}: it has no test files; {advice}")
    for points in (group.inherited[key] for group in groups for key in _POINTS if key in group.inherited):
        if not is_scoring:
            raise points.error("this gives points, so problem.yaml must say `type: scoring`; add that, or remove this")
    has_legacy_grading = any(key in group.inherited for group in groups for key in _LEGACY_GRADING)
    if not is_scoring or secret.name == SAMPLE:
        terms = {group.name: _Terms(len(group.cases)) for group in secret.with_cases()}
    elif is_legacy or has_legacy_grading:
        terms = _legacy_terms(root, requires=[])
    else:
        terms = _terms(secret)
    if not any(one.weight for one in terms.values()):
        raise JudgeError(f"{secret.path}: no group is worth any points")
    total = sum(one.weight for one in terms.values())
    if SECRET in terms and "max_score" in secret.own and secret.own["max_score"].content != "unbounded":
        total = number(secret.own["max_score"], "the score", 0, 0, _MOST_POINTS)
    usual_arguments = _arguments(secret.inherited)
    return Data(_suite(groups, terms), usual_arguments, reader.arguments, reader.settings, reader.downloads, total)


def _suite(groups: list[_TestGroup], terms: Mapping[str, _Terms]) -> Suite:
    hidden = frozenset(group.name for group in groups if group.name != SAMPLE)
    counting = {}
    for group in groups:
        weight, is_all_or_nothing, _ = terms.get(group.name, _Terms(0))
        counting[group.name] = Group(group.name, 0, 0, float(weight), is_all_or_nothing, group.name in hidden)
    cases = [case for group in groups for case in group.cases]
    requires = {name: [other for other in one.requires if other != name] for name, one in terms.items()}
    return Suite(cases, [], counting, subtasks=frozenset(counting), requires=requires, hidden=hidden)


def _arguments(settings: Settings) -> list[str]:
    nodes = [settings[key] for key in _ARGUMENTS if key in settings]
    for node in nodes:
        if isinstance(node.content, dict):
            raise unsupported(node, "flags for one validator of several")
    return [word for node in nodes for word in words_of(node)]


class _Reader:
    def __init__(self, data: Path, is_legacy: bool, constants: Mapping[str, str], names: str) -> None:
        self.downloads: dict[bytes, bytes] = {}
        self.arguments: dict[bytes, list[str]] = {}
        self.settings: list[Path] = []
        self._data = data
        self._is_legacy = is_legacy
        self._constants = constants
        self._names = names

    def root(self) -> _TestGroup:
        settings = self._settings_in(self._data)
        root = _TestGroup("", self._data, settings, settings)
        entries = entries_of(self._data, self._names) if self._data.is_dir() else []
        for stray in (path for path in entries if path.suffix == INPUT):
            raise JudgeError(f"{stray}: a test file belongs in {SAMPLE}/ or {SECRET}/")
        groups = {self._data: root}
        inherited = {self._data: settings}
        tops = filter(Path.is_dir, (self._data / SAMPLE, self._data / SECRET))
        for folder in (folder for top in tops for folder in folders_in(top, self._names)):
            if folder.suffix == ".files":
                raise unsupported(folder, "files that a submission reads")
            own = self._settings_in(folder)
            inherited[folder] = {**inherited[folder.parent], **own}
            groups[folder] = parent = groups[folder.parent]
            has_settings = any((folder / name).exists() for name in _SETTINGS_FILES)
            if parent is root or (parent.name != SAMPLE and (self._is_legacy or has_settings)):
                groups[folder] = _TestGroup(self._name_of(folder), folder, own, inherited[folder])
                parent.children.append(groups[folder])
            groups[folder].cases += self._cases_in(folder, groups[folder].name, inherited[folder])
        for group in groups.values():
            group.children = [child for child in group.children if any(child.with_cases())]
        return root

    def _cases_in(self, folder: Path, group: str, settings: Settings) -> Iterator[Case]:
        files = [path for path in entries_of(folder, self._names) if path.suffix.lower() in (INPUT, ANSWER)]
        for input_, answer in sorted(pairs_by_ending(files, [ANSWER]), key=lambda pair: pair[0].stem):
            case = case_of(input_, answer, group, self._name_of(input_.with_suffix("")))
            self.arguments[case.request] = _arguments({**settings, **self._settings_at(input_.with_suffix(".yaml"))})
            yield self._as_published(case, input_) if group == SAMPLE and not self._is_legacy else case

    def _as_published(self, case: Case, input_: Path) -> Case:
        """An answer file may be meant for the validator alone, and another file for the students."""

        def first_of(endings: Sequence[str]) -> bytes:
            paths = filter(Path.is_file, map(input_.absolute().with_suffix, endings))
            return os.fsencode(next(paths, ""))

        for own, kind in ((case.request, INPUT), (case.answer, ANSWER)):
            if download := first_of(_DOWNLOADED[kind]):
                self.downloads[own] = download
        return case._replace(shown_request=first_of(_SHOWN[INPUT]), shown_answer=first_of(_SHOWN[ANSWER]))

    def _name_of(self, path: Path) -> str:
        return path.relative_to(self._data).as_posix()

    def _settings_in(self, folder: Path) -> dict[str, Node]:
        if folder.is_dir():
            cases = [f"{path.stem}.yaml" for path in folder.glob(f"*{INPUT}")]
            refuse_unread_settings(folder, read=[*_SETTINGS_FILES, *cases])
        return {key: node for name in _SETTINGS_FILES for key, node in self._settings_at(folder / name).items()}

    def _settings_at(self, path: Path) -> dict[str, Node]:
        if not path.exists():
            return {}
        self.settings.append(path)
        known = [*_LEGACY_GRADING, *_GRADING, *_ARGUMENTS, *_WITHOUT_EFFECT, *_UNSUPPORTED]
        settings = yaml_at(path, self._constants).fields("the settings", [], known)
        for key, what in _UNSUPPORTED.items():
            if key in settings and settings[key].content:
                raise unsupported(settings[key], what)
        # An empty text undoes the flags of the folder above.
        return {key: node for key, node in settings.items() if node.content != "" or key.endswith("_flags")}


def _terms(secret: _TestGroup) -> dict[str, _Terms]:
    """By the format of 2025-09."""
    groups = list(secret.with_cases())
    names = [group.name for group in groups]
    of_all = words_of(secret.own.get("require_pass"))
    aggregation = _aggregation(secret, default="sum")
    if groups == [secret]:
        return {SECRET: _Terms(100, aggregation != "sum", of_all)}
    if secret.cases or aggregation == "min":
        raise unsupported(secret.path, "scores from both cases and groups, or from the least of the groups")
    terms = {}
    for group in groups:
        requires = [*of_all, *words_of(group.own.get("require_pass")), *(names if aggregation == "pass-fail" else [])]
        for name in set(requires) - {SAMPLE, *names}:
            raise JudgeError(f"{group.path}: require_pass names `{name}`, which is no group")
        is_sum = _aggregation(group, default="pass-fail") == "sum"
        draft = _draft_scoring(group)
        points = group.own.get("max_score") or draft.get("score")
        if points is None or points.content == "unbounded":
            raise unsupported(points or group.path, "unbounded scores; each group needs a max_score")
        each = len(group.cases) if is_sum and "max_score" not in group.own else 1
        terms[group.name] = _Terms(each * number(points, "the score", 0, 0, _MOST_POINTS), not is_sum, requires)
    return terms


def _draft_scoring(group: _TestGroup) -> Settings:
    return known_in(group.own.get("scoring"), "scoring", "score aggregation")


def _aggregation(group: _TestGroup, default: str) -> str:
    node = group.own.get("score_aggregation") or _draft_scoring(group).get("aggregation")
    if node and node.content not in ("pass-fail", "sum", "min"):
        raise node.error("the aggregation must be pass-fail, sum or min")
    return node.text("the aggregation") if node else default


class _Grader(NamedTuple):
    """What the legacy format's default grader does with a group's results."""

    aggregation: str
    is_lenient: bool  # The group keeps its score although a part of it fails.
    may_be_rejected: bool
    stops: bool  # It judges no more parts after one that fails.
    ignores_sample: bool


def _grader_of(group: _TestGroup) -> _Grader:
    settings = group.inherited
    if words_of(settings.get("grading")) == ["custom"]:
        raise unsupported(settings["grading"], "custom graders")
    if number(settings.get("reject_score"), "reject_score", 0, -_MOST_POINTS, _MOST_POINTS):
        raise unsupported(settings["reject_score"], "points for a rejected case")
    flags = words_of(settings.get("grader_flags"))
    aggregations = ["sum", *(flag for flag in flags if flag in ("sum", "avg", "min", "max"))]
    verdicts = [flag for flag in flags if flag in ("worst_error", "first_error", "always_accept")]
    always_accepts = verdicts[-1:] == ["always_accept"]
    return _Grader(
        aggregation=aggregations[-1],
        is_lenient=always_accepts or "accept_if_any_accepted" in flags,
        may_be_rejected=not always_accepts,
        stops=words_of(settings.get("on_reject")) != ["continue"],
        ignores_sample="ignore_sample" in flags and not group.name,
    )


def _legacy_terms(group: _TestGroup, requires: list[str]) -> dict[str, _Terms]:
    """A group that is rejected scores nothing, so its parts require one another."""
    grader = _grader_of(group)
    if not group.children:
        return {group.name: _terms_of_cases(group, grader, requires)}
    counted = [child for child in group.children if not (grader.ignores_sample and child.name == SAMPLE)]
    if group.cases or (grader.aggregation != "sum" and len(counted) > 1):
        raise unsupported(group.path, "scores from both cases and groups, or other than the sum of the groups")
    terms: dict[str, _Terms] = {}
    for child in counted:
        needed = [] if grader.is_lenient else list(counted)
        if grader.stops:
            needed += group.children[: group.children.index(child)]
        names = [name for other in needed if other is not child for name in _needed_for_acceptance(other)]
        terms |= _legacy_terms(child, list(dict.fromkeys([*requires, *names])))
    return terms


def _terms_of_cases(group: _TestGroup, grader: _Grader, requires: list[str]) -> _Terms:
    points = number(group.inherited.get("accept_score"), "accept_score", 1, 0, _MOST_POINTS)
    is_all_or_nothing = not grader.is_lenient or grader.aggregation == "min"
    if points and not is_all_or_nothing and (grader.stops or grader.aggregation == "max"):
        raise unsupported(group.path, "scores from the best case, or from those up to the first failure")
    weight = points * len(group.cases) if grader.aggregation == "sum" else points
    return _Terms(weight, is_all_or_nothing and weight > 0, requires)


def _needed_for_acceptance(group: _TestGroup) -> list[str]:
    """The groups whose cases must all pass."""
    grader = _grader_of(group)
    if grader.is_lenient and grader.may_be_rejected and group.name not in (SAMPLE, SECRET):
        raise unsupported(group.path, "accept_if_any_accepted in a group on which others depend")
    if grader.is_lenient:
        return []
    return (
        [name for child in group.children for name in _needed_for_acceptance(child)] if group.children else [group.name]
    )
