"""Reads YAML into nodes that know their line, within limits. No scalar has a type until its reader says so."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from .. import cache
from ..decoding import SAVE_AS_UTF_8, file_text
from ..files import digest
from ..model import JudgeError
from ..text import clip, suggest

MAX_BYTES = 4 * 2**20
MAX_DEPTH = 20
MAX_NODES = 1_000_000  # Each alias counts as a copy of what it stands for.
MERGE_KEY = "<<"
_NULLS = ("", "~", "null", "Null", "NULL", "None")
# PyYAML would leave some of these texts without quotes, and our own types would read them as something else.
_LIKE_A_NUMBER = r"(?i)[-+\u2212]?\.?\d[\d._]*(e[-+\u2212]?\d+)?|true|false|yes|no|on|off"
_CHARACTERS_PER_NODE = 16  # A long text counts as several nodes, or it could be aliased a million times.
_PLAIN_TAGS = r"!|tag:yaml.org,2002:(str|int|float|bool|seq|map)"
_HINTS = {
    "\t": "YAML is indented with spaces, not tabs",
    "```": "remove the Markdown fence",
    "\xa0": "the line holds a no-break space",
}


@dataclass(slots=True)
class Node:
    """A scalar, a list or a mapping. In the methods, `what` names it for an error's message."""

    file: str
    line: int
    content: str | list[Node] | dict[str, Node]
    size: int = 1  # It counts as this many nodes.
    is_null: bool = False  # It is a word for None, without quotes. Only a type that allows None heeds this.
    is_quoted: bool = False  # Where a value may be text or a number, a quoted one is text.

    def error(self, cause: str) -> JudgeError:
        return JudgeError(f"{self.file}:{self.line}: {cause}")

    def mapping(self, what: str) -> dict[str, Node]:
        if not isinstance(self.content, dict):
            raise self.error(f"{what} must be a mapping of `key: value` pairs")
        return self.content

    def pairs(self, what: str) -> list[tuple[Node, Node]]:
        """Each key as a node, and its value."""
        return [(Node(self.file, value.line, key), value) for key, value in self.mapping(what).items()]

    def holding(self, data: Any) -> Node:
        """A node at the same place, as if plain data had been written there."""
        if isinstance(data, dict) and all(isinstance(key, str) for key in data):
            return Node(self.file, self.line, {key: self.holding(item) for key, item in data.items()})
        if isinstance(data, (list, tuple, set, dict)):
            items = data.items() if isinstance(data, dict) else data
            return Node(self.file, self.line, list(map(self.holding, items)))
        return Node(self.file, self.line, str(data), is_null=data is None, is_quoted=isinstance(data, str))

    def fields(self, what: str, required: Sequence[str], optional: Sequence[str] = ()) -> dict[str, Node]:
        found = self.mapping(what)
        known = [*required, *optional]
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

    def text(self, what: str, type_name: str | None = None) -> str:
        if not isinstance(self.content, str):
            wanted = f"of type {type_name}" if type_name else "text"
            raise self.error(f"{what} must be {wanted}, not a list or a mapping")
        return self.content

    def identifier(self, what: str) -> str:
        name = self.text(what)
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
            raise self.error(f"{what} must be a name of letters, digits and underscores, not `{name}`")
        return name


def parse(file: str, data: bytes, may_be_empty: bool = False) -> Node:
    if len(data) > MAX_BYTES:
        raise JudgeError(f"{file}: larger than the limit of {MAX_BYTES // 2**20} MiB")
    documents = _documents(file, _without_pasted_spaces(file_text(data)))
    if not documents and may_be_empty:
        return Node(file, 1, {})
    if not documents:
        raise JudgeError(f"{file}:1: the file is empty")
    if len(documents) > 1:
        raise documents[1].error("a second YAML document starts here; keep one to a file")
    return documents[0]


def parse_with_cache(file: str, data: bytes, may_be_empty: bool = False) -> Node:
    """For a file that every run reads, and which would be its only reason to import PyYAML.

    That import and the parsing take 15 to 35 ms, which is about a twentieth of judging one Python file.
    """
    plain = cache.value(("yaml", digest(data), may_be_empty), lambda: _as_plain(parse(file, data, may_be_empty)))
    return _from_plain(file, *plain)


def _as_plain(node: Node) -> tuple[Any, ...]:
    return node.line, _with_children(node.content, _as_plain), node.size, node.is_null, node.is_quoted


def _from_plain(file: str, line: int, content: Any, *facts: Any) -> Node:
    return Node(file, line, _with_children(content, lambda child: _from_plain(file, *child)), *facts)


def _with_children(content: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(content, dict):
        return {key: change(child) for key, child in content.items()}
    return list(map(change, content)) if isinstance(content, list) else content


def dumped(data: object, is_flow: bool | None = None, is_ascii: bool = True) -> str:
    """YAML that `parse` reads back as it was. By default, only the innermost lists and mappings stand on one line."""
    import yaml

    class Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
        def ignore_aliases(self, data: object) -> bool:
            return True

        def represent_text(self, text: str) -> Any:
            """Between double quotes, a line break is written as an escape."""
            needs_quotes = text == "None" or not text.isprintable()
            style = '"' if needs_quotes else "'" if re.fullmatch(_LIKE_A_NUMBER, text) else None
            return self.represent_scalar("tag:yaml.org,2002:str", text, style)

    Dumper.add_representer(str, Dumper.represent_text)
    return yaml.dump(
        data, Dumper=Dumper, default_flow_style=is_flow, sort_keys=False, width=2**30, allow_unicode=not is_ascii
    )


def node_count(value: object) -> int:
    """How much of MAX_NODES plain data takes, at most, once it is written as YAML."""
    if isinstance(value, dict):
        return node_count([*value, *value.values()])
    if isinstance(value, list):
        return 1 + sum(map(node_count, value))
    return 1 + len(f"{value}.0") // _CHARACTERS_PER_NODE  # PyYAML adds these two characters to some floats.


def _without_pasted_spaces(text: str) -> str:
    """Text from a web page has no-break spaces. In indentation and after a key they can only mean spaces."""
    start_of_line = r"(?m)^[ \xa0-]*(\w+:[ \xa0]+)?"
    return re.sub(start_of_line, lambda match: match[0].replace("\xa0", " "), text)


def _documents(file: str, text: str) -> list[Node]:
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        return _Builder(file, yaml.parse(text, loader)).documents()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = mark.line + 1 if mark else 1
        raise JudgeError(f"{file}:{line}: not valid YAML: {error.problem}{_hint(text, line)}") from error
    except (yaml.YAMLError, UnicodeError) as error:
        control = re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", text)
        line = text.count("\n", 0, control.start()) + 1 if control else 1
        advice = f". {SAVE_AS_UTF_8}" if "\0" in text else ""
        raise JudgeError(f"{file}:{line}: not valid YAML: it holds a character that is not text{advice}") from error


def _hint(text: str, line: int) -> str:
    lines = text.split("\n")
    for sign, hint in _HINTS.items():
        if line <= len(lines) and sign in lines[line - 1]:
            return f" ({hint})"
    return ""


class _Builder:
    """Makes nodes of PyYAML's events. Its own composer recurses without bound, and lets a repeated key win."""

    def __init__(self, file: str, events: Iterator[Any]) -> None:
        self.file = file
        self.events = events
        self.anchors: dict[str, Node] = {}
        self.count = 0

    def documents(self) -> list[Node]:
        """Those that are not empty."""
        documents = []
        for event in self.events:
            if type(event).__name__ == "DocumentStartEvent":
                root = self._node(next(self.events), depth=0)
                if root.content != "":
                    documents.append(root)
        return documents

    def _node(self, event: Any, depth: int) -> Node:
        kind = type(event).__name__
        node = Node(self.file, event.start_mark.line + 1, "")
        if depth > MAX_DEPTH:
            raise node.error(f"nested deeper than the limit of {MAX_DEPTH} levels")
        if kind == "AliasEvent":
            return self._aliased(event.anchor, node)
        if event.tag and not re.fullmatch(_PLAIN_TAGS, event.tag):
            raise node.error(f"the tag {clip(event.tag, 60)} is not supported")

        count_before = self.count
        self._add_to_count(1, node)
        if kind == "ScalarEvent":
            node.content = event.value
            node.is_quoted = bool(event.style)
            node.is_null = not node.is_quoted and event.value in _NULLS
            self.count += len(event.value) // _CHARACTERS_PER_NODE
        elif kind == "SequenceStartEvent":
            node.content = list(self._children(depth))
        else:
            node.content = _merged(_pairs(self._children(depth)))
        node.size = self.count - count_before
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def _aliased(self, anchor: str, place: Node) -> Node:
        if anchor not in self.anchors:
            raise place.error(f"the alias *{anchor} has no complete anchor before it")
        self._add_to_count(self.anchors[anchor].size, place)
        return self.anchors[anchor]

    def _add_to_count(self, nodes: int, place: Node) -> None:
        self.count += nodes
        if self.count > MAX_NODES:
            raise place.error(f"more than the limit of {MAX_NODES:,} values, counting aliases as copies")

    def _children(self, depth: int) -> Iterator[Node]:
        for event in self.events:
            if type(event).__name__.endswith("EndEvent"):
                return
            yield self._node(event, depth + 1)


def _pairs(children: Iterator[Node]) -> dict[str, Node]:
    """Keys and values come in turn. A value gets its key's line, which is where an error should point."""
    pairs: dict[str, Node] = {}
    for key in children:
        name = key.text("a key")
        value = next(children)
        if name in pairs:
            raise key.error(f"the key `{clip(name, 40)}` is repeated (first on line {pairs[name].line})")
        pairs[name] = Node(key.file, key.line, value.content, value.size, value.is_null, value.is_quoted)
    return pairs


def _merged(pairs: dict[str, Node]) -> dict[str, Node]:
    """Applies the merge key. The mapping's own keys win, and then those of the earlier sources."""
    merge = pairs.pop(MERGE_KEY, None)
    if merge is None:
        return pairs
    sources = merge.content if isinstance(merge.content, list) else [merge]
    for source in sources:
        pairs = {**source.mapping("the value of <<"), **pairs}
    return pairs
