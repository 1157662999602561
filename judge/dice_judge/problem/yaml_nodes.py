"""Reads YAML into nodes that know their line, within limits. No scalar has a type until its reader says so."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..model import JudgeError
from ..text import clip, decode, suggest
from .values import base_of, is_array

MAX_BYTES = 4 * 2**20
MAX_DEPTH = 20
MAX_NODES = 1_000_000  # with aliases expanded
_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,4})?"
_HINTS = {
    "\t": "YAML is indented with spaces, not tabs",
    "```": "remove the Markdown fence",
    "\xa0": "the line holds a no-break space",
}
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(slots=True)
class Node:
    file: str
    line: int
    content: str | list[Node] | dict[str, Node]
    size: int = 1

    def error(self, cause: str) -> JudgeError:
        return JudgeError(f"{self.file}:{self.line}: {cause}")

    def mapping(self, what: str) -> dict[str, Node]:
        if not isinstance(self.content, dict):
            raise self.error(f"{what} must be a mapping of `key: value` pairs")
        return self.content

    def fields(self, what: str, required: Sequence[str], optional: Sequence[str] = ()) -> dict[str, Node]:
        found, known = self.mapping(what), [*required, *optional]
        for key, node in found.items():
            if key not in known:
                close = suggest(key, known)
                advice = f"did you mean `{close}`?" if close else f"known keys: {', '.join(known)}"
                raise node.error(f"unknown key `{clip(key, 40)}` in {what}; {advice}")
        for key in required:
            if key not in found:
                raise self.error(f"{what} lacks the key `{key}`")
        return found

    def items(self, what: str) -> list[Node]:
        if not isinstance(self.content, list):
            raise self.error(f"{what} must be a list, such as [1, 2]")
        return self.content

    def read(self, what: str, type_: str) -> Any:
        if is_array(type_):
            return [item.read(f"an element of {what}", base_of(type_)) for item in self.items(what)]
        if not isinstance(self.content, str):
            raise self.error(f"{what} must be of type {type_}, not a list or a mapping")
        if type_ in ("String", "char"):
            return self.content
        value = _BOOLEANS.get(self.content.lower()) if type_ == "boolean" else _number(self.content, type_)
        if value is None:
            raise self.error(f"{what} must be of type {type_}, not `{clip(self.content, 40)}`")
        return value


def _number(text: str, type_: str) -> int | float | None:
    text = re.sub(r"(?<=\d)_(?=\d)", "", text.strip().replace("\u2212", "-"))
    if len(text) > 400 or not re.fullmatch(_NUMBER, text):
        return None
    if type_ == "double":
        return float(text)
    if text.lstrip("+-").isdigit():
        return int(text)
    from decimal import Decimal  # 2e0 and 2.0 are whole numbers, and a float would round 64-bit ones

    exact = Decimal(text)
    return int(exact) if exact.adjusted() < 30 and exact == int(exact) else None


def parse(file: str, data: bytes) -> Node:
    import yaml

    if len(data) > MAX_BYTES:
        raise JudgeError(f"{file}: larger than the limit of {MAX_BYTES // 2**20} MiB")
    # Text pasted from a web page has no-break spaces. In indentation and after a key they can only be spaces.
    text = re.sub(r"(?m)^[ \xa0-]*(\w+:[ \xa0]+)?", lambda match: match[0].replace("\xa0", " "), decode(data))
    try:
        events = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        documents = _Builder(file, events).documents()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = mark.line + 1 if mark else 1
        shown = "".join(text.split("\n")[line - 1 : line])
        hint = next((f" ({hint})" for sign, hint in _HINTS.items() if sign in shown), "")
        raise JudgeError(f"{file}:{line}: not valid YAML: {error.problem}{hint}") from error
    except (yaml.YAMLError, UnicodeError) as error:
        control = re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", text)
        line = text.count("\n", 0, control.start() if control else 0) + 1
        raise JudgeError(f"{file}:{line}: not valid YAML: it holds a character that is not text") from error
    if not documents:
        raise JudgeError(f"{file}:1: the file is empty")
    if len(documents) > 1:
        raise documents[1].error("a second YAML document starts here; keep one to a file")
    return documents[0]


class _Builder:
    """PyYAML's own composer recurses without bound and lets a repeated key replace the first."""

    def __init__(self, file: str, events: Iterator[Any]) -> None:
        self.file, self.events = file, events
        self.anchors: dict[str, Node] = {}
        self.count = 0

    def documents(self) -> list[Node]:
        starts = (event for event in self.events if type(event).__name__ == "DocumentStartEvent")
        return [node for _ in starts if (node := self.node(next(self.events), 0)).content != ""]

    def node(self, event: Any, depth: int) -> Node:
        kind, before = type(event).__name__, self.count
        node = Node(self.file, event.start_mark.line + 1, "")
        if depth > MAX_DEPTH:
            raise node.error(f"nested deeper than the limit of {MAX_DEPTH} levels")
        if kind == "AliasEvent" and event.anchor not in self.anchors:
            raise node.error(f"the alias *{event.anchor} has no complete anchor before it")
        self.count += self.anchors[event.anchor].size if kind == "AliasEvent" else 1
        if self.count > MAX_NODES:
            raise node.error(f"more than the limit of {MAX_NODES:,} values, counting aliases as copies")
        if kind == "AliasEvent":
            return self.anchors[event.anchor]
        if event.tag and not re.fullmatch(r"!|tag:yaml.org,2002:(str|int|float|bool|seq|map)", event.tag):
            raise node.error(f"the tag {clip(event.tag, 60)} is not supported")
        if kind == "ScalarEvent":
            node.content = event.value
            self.count += len(event.value) // 16  # or a long text could be aliased a million times
        elif kind == "SequenceStartEvent":
            node.content = list(self.children(depth))
        else:
            node.content = self.pairs(self.children(depth))
        node.size = self.count - before
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def children(self, depth: int) -> Iterator[Node]:
        while not type(event := next(self.events)).__name__.endswith("EndEvent"):
            yield self.node(event, depth + 1)

    @staticmethod
    def pairs(children: Iterator[Node]) -> dict[str, Node]:
        own: dict[str, Node] = {}
        for key in children:
            name, value = key.read("a key", "String"), next(children)
            if name in own:
                raise key.error(f"the key `{clip(name, 40)}` is repeated (first on line {own[name].line})")
            own[name] = Node(key.file, key.line, value.content, value.size)
        if merge := own.pop("<<", None):
            for source in merge.content if isinstance(merge.content, list) else [merge]:
                own = {**source.mapping("the value of <<"), **own}
        return own
