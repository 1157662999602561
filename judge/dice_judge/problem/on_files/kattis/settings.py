"""Reads a package's YAML files, in which nearly everything is optional."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from ....files import read_bounded
from ....model import JudgeError
from ... import yaml_nodes
from ...types import DOUBLE
from ...yaml_nodes import Node
from ..file_problem import with_constants

Settings = Mapping[str, Node]
NAME = r"(?!__MACOSX|__pycache__)[a-zA-Z0-9_][a-zA-Z0-9_.-]{0,254}"  # The format ignores files of other names.
LANGUAGES = {"python3": "python", **{name: name for name in ("c", "cpp", "csharp", "go", "java", "javascript", "rust")}}
_NOTHING = ("", "~", "null")


def yaml_at(path: Path, constants: Mapping[str, str] | None = None) -> Node:
    """A file that is missing or empty is an empty mapping."""
    data = read_bounded(path, yaml_nodes.MAX_BYTES) if path.exists() else b""
    return yaml_nodes.parse(str(path), with_constants(data, constants or {}), may_be_empty=True)


def given_in(node: Node | None, what: str) -> dict[str, Node]:
    """The keys that have a value."""
    fields = node.mapping(what) if node else {}
    return {key: value for key, value in fields.items() if value.content not in _NOTHING}


def known_in(node: Node | None, what: str, keys: str) -> dict[str, Node]:
    """As `given_in`, where the format makes any other key an error."""
    if node:
        node.fields(what, [], keys.split())
    return given_in(node, what)


def words_of(node: Node | None) -> list[str]:
    """The formats give these as a list, or as one text with spaces."""
    if node is None:
        return []
    if isinstance(node.content, list):
        return [item.text("each item") for item in node.content]
    return node.text("the value").split()


def number(node: Node | None, what: str, default: float, lowest: float, highest: float) -> float:
    return float(DOUBLE.between(lowest, highest).parse_legal(node, what)) if node else default


def unsupported(place: Node | Path, what: str) -> JudgeError:
    cause = f"dice-judge does not support {what}"
    return place.error(cause) if isinstance(place, Node) else JudgeError(f"{place}: {cause}")
