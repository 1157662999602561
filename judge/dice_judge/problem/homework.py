"""A problem with several functions. Each is a problem of its own, and they share the folder and the reference."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ..files import digest
from ..model import JudgeError
from .base import Case, Problem, Suite
from .signature_problem import Contents, Layout, SignatureProblem, is_yaml, read_files
from .signatures.signature import METHODS, spellings_of
from .spec import check_format
from .types import DOUBLE
from .yaml_nodes import Node

FUNCTIONS = "functions"
MAX_FUNCTIONS = 30
# A function's own key wins over one of these.
SHARED_KEYS = ("limits", "generated", "groups", "tolerance", "languages", "forbid", "fresh_state", "grow", "score")
OF_THE_WHOLE = ("types", "supply")  # No function has these keys for itself.


def layout_of(function: str, name: str, functions: Sequence[str]) -> Layout:
    siblings = tuple(other for other in functions if other != function)
    return Layout(f"cases/{function}", f"solution/hooks/{function}.py", f"solution/known/{function}", name, siblings)


class Homework(Problem):
    def __init__(self, folder: Path, root: Node, problem_file: bytes) -> None:
        check_format(root.mapping("the problem"))
        fields = root.fields(
            "a problem with several functions", ["format", "name", FUNCTIONS], (*SHARED_KEYS, *OF_THE_WHOLE)
        )
        self.folder = folder
        self.name = fields["name"].identifier("name")
        entries = _entries(fields[FUNCTIONS])
        layouts = [layout_of(function, self.name, list(entries)) for function in entries]
        self.files = read_files(folder, root, problem_file, layouts)
        self._refuse_stray_files(layouts)

        shared = {key: node for key, node in fields.items() if key not in ("name", FUNCTIONS)}
        self.parts: list[SignatureProblem] = []
        self.weights: list[float] = []
        for entry, layout in zip(entries.values(), layouts, strict=True):
            own = dict(entry.mapping("a function"))
            weight = own.pop("weight", None)
            self.weights.append(DOUBLE.between(0, 1e6).parse_legal(weight, "weight") if weight else 1.0)
            contents = Contents(replace(entry, content=shared | own), self.files, layout)
            self.parts.append(SignatureProblem(folder, contents))
        if not any(self.weights):
            raise fields[FUNCTIONS].error("at least one function needs a weight above 0")
        self.target = replace(self.parts[0].target, is_any=True)
        self.checker = self.parts[0].checker  # Only those of the parts decide anything.

    @cached_property
    def digest(self) -> str:
        return digest(self.files)

    def part_called(self, function: str) -> SignatureProblem:
        names = [part.target.name for part in self.parts]
        if function not in names:
            raise JudgeError(f"{self.folder}: it has no function {function}, only {', '.join(names)}")
        return self.parts[names.index(function)]

    def one_at_a_time(self, purpose: str) -> JudgeError:
        example = f"--function {self.target.name}"
        return JudgeError(f"{self.folder}: {purpose} serves one function at a time; name it, as in {example}")

    def merged(self, suites: Sequence[Suite]) -> Suite:
        """The suites of its parts as one, to count their cases by. Each group is named after its function too."""
        written: list[Case] = []
        generated: list[Case] = []
        groups = {}
        hidden = set()
        for part, weight, suite in zip(self.parts, self.weights, suites, strict=True):
            names = {name: group_name(part.target.name, name) for name in suite.groups}
            written += [case._replace(group=names[case.group]) for case in suite.written]
            generated += [case._replace(group=names[case.group]) for case in suite.generated]
            hidden |= {names[name] for name in suite.hidden}
            scale = weight / sum(group.weight for group in suite.groups.values())
            for name, group in suite.groups.items():
                groups[names[name]] = replace(group, name=names[name], weight=group.weight * scale)
        return Suite(written, generated, groups, digest([one.digest for one in suites]), hidden=frozenset(hidden))

    def _refuse_stray_files(self, layouts: Sequence[Layout]) -> None:
        """They would count for nothing, and nobody would notice."""
        cases = [path for path in sorted((self.folder / "cases").rglob("[!.]*")) if is_yaml(path)]
        for path in cases:
            if path.relative_to(self.folder).as_posix() not in self.files:
                raise JudgeError(f"{path}: move it to the folder of its function, such as {layouts[0].cases}/")
        hooks = [layout.hooks for layout in layouts]
        for name in self.files:
            if name.startswith(("solution/hooks.py", "solution/hooks/")) and name not in hooks:
                raise JudgeError(f"{self.folder / name}: each function has its own hooks, as in {hooks[0]}")


def group_name(function: str, group: str) -> str:
    return f"{function}/{group}"


def _entries(node: Node) -> dict[str, Node]:
    entries: dict[str, Node] = {}
    for entry in node.items(FUNCTIONS):
        fields = entry.mapping("a function")
        key = "class" if METHODS in fields else "function"
        if key not in fields:
            raise entry.error("each of the functions needs its name under the key `function`, or `class` and `methods`")
        name = fields[key].identifier(key)
        for shared in filter(fields.__contains__, OF_THE_WHOLE):
            raise fields[shared].error(f"`{shared}` serves all the functions, so it stands at the top")
        if set(spellings_of(name)) & set(spellings_of(*entries)):
            raise entry.error(f"the function `{name}` is repeated, or is spelt like another in Java or C#")
        if "program" in fields:
            raise fields["program"].error("a whole program cannot be one of several functions")
        entries[name] = entry
    if not 2 <= len(entries) <= MAX_FUNCTIONS:
        raise node.error(f"{FUNCTIONS} must list from 2 to {MAX_FUNCTIONS}; the keys of a single one stand at the top")
    return entries
