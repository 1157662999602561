"""Reads the name of a type, in TopCoder's spelling or in Python's. Python's parser reads both."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from ...text import clip
from ..yaml_nodes import Node
from .arrays import Array, name_within
from .base import ValueType
from .containers import NOTHING, Dict, FrozenSet, Optional, Row, Set, Tuple
from .numbers import BIG, BOOLEAN, DOUBLE, INT, LONG
from .own import Named, Nodes, Record, own_types_in
from .strings import CHAR, STRING
from .unions import Union, written_as

MAX_CHARACTERS = 1000
SCALARS = (INT, LONG, DOUBLE, CHAR, STRING, BOOLEAN)
_BY_NAME: dict[str, ValueType] = {scalar.name: scalar for scalar in SCALARS}
_BY_NAME |= {name_within(scalar): scalar for scalar in SCALARS} | {"None": NOTHING, "NoneType": NOTHING}
_BY_NAME[BIG.name] = BIG
_NARROWEST_FIRST = (INT.name, LONG.name, BIG.name, DOUBLE.name)
# A problem need not declare LeetCode's two.
LIST_NODE = Nodes.of("ListNode", {"val": INT, "next": None})
TREE_NODE = Nodes.of("TreeNode", {"val": INT, "left": None, "right": None})
_BY_NAME |= {LIST_NODE.title: LIST_NODE, TREE_NODE.title: TREE_NODE}
_LINK = Nodes.of("link", {"val": INT, "next": None})  # This stands for a type within its own declaration.
OwnTypes = tuple[ValueType, ...]
_Names = Mapping[str, ValueType]

# Each name from `typing` or `collections`, in small letters, has the kind that it counts as.
_KINDS = {
    **{kind: kind for kind in ("list", "tuple", "set", "frozenset", "dict", "counter", "optional", "union")},
    **dict.fromkeys(("sequence", "iterable", "iterator", "generator"), "array"),
    **dict.fromkeys(("mapping", "mutablemapping", "defaultdict", "ordereddict"), "dict"),
}
_KNOWN = "int, long, double, char, String, boolean, int[] and so on; float, bool, str, list, tuple, dict, set, | None"
_KNOWN += "; bigint, ListNode, TreeNode, and those under `types`"


class NoType(Exception):
    """The message says why."""


@cache  # `new --from` asks for the result's type after each of thousands of calls.
def type_called(name: str, own: OwnTypes = ()) -> ValueType:
    """It has no constraints yet. Raises NoType."""
    return _called(name, {type_.name: type_ for type_ in own})


def _called(name: str, own: _Names) -> ValueType:
    if len(name) > MAX_CHARACTERS:
        raise NoType(f"the type is longer than the limit of {MAX_CHARACTERS:,} characters")
    try:
        type_ = _Reader(own).read(ast.parse("".join(name.split()).replace("[]", "[()]"), mode="eval").body)
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        raise _unknown(name) from None
    if BIG in type_.family() and hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)  # Python's own limit is 4,300 digits, and a report must show any answer.
    return type_


def _unknown(name: str) -> NoType:
    return NoType(f"unknown type `{clip(name, 40)}`; known types: {_KNOWN}")


def literals_in(tree: ast.AST) -> list[Any]:
    """The values that each `Literal[...]` in an annotation lists."""
    subscripts = [node for node in ast.walk(tree) if isinstance(node, ast.Subscript)]
    listings = [ast.literal_eval(node.slice) for node in subscripts if ast.unparse(node.value).endswith("Literal")]
    return [value for listing in listings for value in (listing if isinstance(listing, tuple) else [listing])]


class _Reader:
    def __init__(self, own: _Names) -> None:
        self._names = {**_BY_NAME, **own}

    def read(self, tree: ast.expr) -> ValueType:
        match tree:
            case ast.Constant(value=None):
                return NOTHING
            case ast.Name(id=name) if name in self._names:
                return self._names[name]
            case ast.Name(id=name) | ast.Attribute(attr=name) if name.lower() in _KINDS:
                raise NoType(f"say what the {name} holds, as in list[int], tuple[str, int] or dict[str, float]")
            case ast.BinOp(left=left, op=ast.BitOr(), right=right):
                return union_of([self.read(left), self.read(right)])
            case ast.Subscript(value=ast.Name(id="Literal") | ast.Attribute(attr="Literal")):
                return union_of([_BY_NAME.get(type(value).__name__, NOTHING) for value in literals_in(tree)])
            case ast.Subscript(value=item, slice=ast.Tuple(elts=[])):
                return Array(self._part(item))
            case ast.Subscript(value=ast.Name(id=name) | ast.Attribute(attr=name)) if name.lower() in _KINDS:
                inside = tree.slice.elts if isinstance(tree.slice, ast.Tuple) else [tree.slice]
                return self._generic(_KINDS[name.lower()], inside, tree)
        raise _unknown(ast.unparse(tree))

    def _generic(self, kind: str, inside: list[ast.expr], tree: ast.expr) -> ValueType:
        match kind, inside:
            case "list", [item]:
                return Array(self._part(item), is_list=True)
            case "array", [item] | [item, _, _]:
                return Array(self._part(item))
            case "tuple", [item, ast.Constant(value=value)] if value is Ellipsis:
                return Row(Array(self._part(item)))
            case "tuple", _:
                return Tuple(tuple(map(self._part, inside)))
            case "set" | "frozenset", [item]:
                return (Set if kind == "set" else FrozenSet)(Array(self._hashable(item)))
            case "dict", [key, value]:
                return Dict(Array(Tuple((self._hashable(key), self._part(value)))))
            case "counter", [key]:
                return Dict(Array(Tuple((self._hashable(key), INT))))
            case "optional", [item]:
                return union_of([self.read(item), NOTHING])
            case "union", _:
                return union_of(list(map(self.read, inside)))
        raise _unknown(ast.unparse(tree))

    def _part(self, tree: ast.expr) -> ValueType:
        type_ = self.read(tree)
        if type_ is NOTHING:
            raise NoType("None alone can only be a result; for a value that may be None, write `int | None`")
        return type_

    def _hashable(self, tree: ast.expr) -> ValueType:
        type_ = self._part(tree)
        if any(one.python_type in (list, set, dict) for one in type_.family()):
            raise NoType(f"a {type_.name} cannot be a key, or an element of a set; a tuple or a frozenset can")
        return type_


def union_of(types: list[ValueType]) -> ValueType:
    """A narrower number passes for a wider one anyway, and an empty linked list is None already."""
    present = [type_.parts[0] if isinstance(type_, Optional) else type_ for type_ in types if type_ is not NOTHING]
    by_name = {one.name: one for type_ in present for one in (type_.parts if isinstance(type_, Union) else [type_])}
    for name in [name for name in _NARROWEST_FIRST if name in by_name][:-1]:
        del by_name[name]
    arrays = [type_ for type_ in by_name.values() if isinstance(type_, Array)]
    members = [type_ for type_ in by_name.values() if type_ not in arrays[1:]]
    if arrays[1:]:
        members[members.index(arrays[0])] = replace(arrays[0], item=union_of([array.item for array in arrays]))
    if not members:
        return NOTHING
    whole = _distinct(members) if members[1:] else members[0]
    may_be_none = any(isinstance(type_, Optional) for type_ in types) and not isinstance(whole, Nodes)
    return Optional.of(whole) if may_be_none else whole


def _distinct(members: list[ValueType]) -> Union:
    """A value must show which member it is of, in Python and in a case file."""
    union = Union(tuple(members))
    if own := own_types_in(members):
        raise NoType(f"`{clip(union.name, 60)}` has several types; only `| None` may be added to {own[0].name}")
    forms = {one.python_type if written_as(one) is str else (written_as(one),) for one in members}
    if min(len(forms), len({one.python_type for one in members})) < len(members):
        raise NoType(f"`{clip(union.name, 60)}` has several types that a case file would write alike; keep one")
    return union


def read_own_types(node: Node) -> OwnTypes:
    """The key `types`. Each may be made of those before it."""
    own: dict[str, ValueType] = {}
    for key, entry in node.pairs("types"):
        title = key.identifier("a type's name")
        if title.lower() in _KINDS or not isinstance(_BY_NAME.get(title, _LINK), Nodes):
            raise key.error(f"`{title}` is the name of a type already")
        own[title] = _constants(title, entry) if isinstance(entry.content, list) else _with_fields(title, entry, own)
    return tuple(own.values())


def _constants(title: str, node: Node) -> Named:
    names = [item.text("a constant") for item in node.items(title)]
    if not names or not all(re.fullmatch(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)?", name, re.ASCII) for name in names):
        raise node.error(f"{title} must list the names of constants, such as [NORTH, EAST] or [Color.RED, Color.BLUE]")
    return Named.of(title, list(dict.fromkeys(names)))


def _with_fields(title: str, node: Node, own: _Names) -> ValueType:
    fields: dict[str, ValueType | None] = {}
    for key, entry in node.pairs(title):
        try:
            type_ = _called(entry.text("a field's type"), {**own, title: _LINK})
        except NoType as error:
            raise entry.error(str(error)) from None
        if type_ is NOTHING or _LINK in list(type_.family())[1:]:
            raise entry.error(f"a field of {title} cannot be of that type; a link to another is `{title} | None`")
        fields[key.identifier("a field's name")] = None if type_ is _LINK else type_
    types = [type_ for type_ in fields.values() if type_ is not None]
    if not types:
        raise node.error(f"{title} needs a field that holds a value, as in `{title}: {{x: int}}`")
    if len(types) == len(fields):
        return Record(tuple(types), title, tuple(fields))
    nodes = Nodes.of(title, fields)
    if nodes.is_tree and isinstance(nodes.content, Optional):
        raise node.error(f"the value in a {title} cannot be None, which marks a missing child")
    return nodes
