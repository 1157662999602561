"""Reads the name of a type, in TopCoder's spelling or in Python's. Python's parser reads both."""

from __future__ import annotations

import ast
from functools import cache
from typing import Any

from ...text import clip
from .arrays import Array, name_within
from .base import ValueType
from .containers import NOTHING, Dict, FrozenSet, Optional, Row, Set, Tuple
from .numbers import BOOLEAN, DOUBLE, INT, LONG
from .strings import CHAR, STRING

MAX_CHARACTERS = 1000
SCALARS = (INT, LONG, DOUBLE, CHAR, STRING, BOOLEAN)
_BY_NAME: dict[str, ValueType] = {scalar.name: scalar for scalar in SCALARS}
_BY_NAME |= {name_within(scalar): scalar for scalar in SCALARS} | {"None": NOTHING, "NoneType": NOTHING}

# Each name from `typing` or `collections`, in small letters, has the kind that it counts as.
_KINDS = {
    **{kind: kind for kind in ("list", "tuple", "set", "frozenset", "dict", "counter", "optional", "union")},
    **dict.fromkeys(("sequence", "iterable", "iterator", "generator"), "array"),
    **dict.fromkeys(("mapping", "mutablemapping", "defaultdict", "ordereddict"), "dict"),
}
_KNOWN = "int, long, double, char, String, boolean, int[] and so on; float, bool, str, list, tuple, dict, set, | None"


class NoType(Exception):
    """The message says why."""


@cache  # `new --from` asks for the result's type after each of thousands of calls.
def type_called(name: str) -> ValueType:
    """It has no constraints yet. Raises NoType."""
    if len(name) > MAX_CHARACTERS:
        raise NoType(f"the type is longer than the limit of {MAX_CHARACTERS:,} characters")
    try:
        return _read(ast.parse("".join(name.split()).replace("[]", "[()]"), mode="eval").body)
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        raise _unknown(name) from None


def _unknown(name: str) -> NoType:
    return NoType(f"unknown type `{clip(name, 40)}`; known types: {_KNOWN}")


def _read(tree: ast.expr) -> ValueType:
    match tree:
        case ast.Constant(value=None):
            return NOTHING
        case ast.Name(id=name) if name in _BY_NAME:
            return _BY_NAME[name]
        case ast.Name(id=name) | ast.Attribute(attr=name) if name.lower() in _KINDS:
            raise NoType(f"say what the {name} holds, as in list[int], tuple[str, int] or dict[str, float]")
        case ast.BinOp(left=left, op=ast.BitOr(), right=right):
            return _union([_read(left), _read(right)], tree)
        case ast.Subscript(value=ast.Name(id="Literal") | ast.Attribute(attr="Literal")):
            return _union([_BY_NAME.get(type(value).__name__, NOTHING) for value in literals_in(tree)], tree)
        case ast.Subscript(value=item, slice=ast.Tuple(elts=[])):
            return Array(_part(item))
        case ast.Subscript(value=ast.Name(id=name) | ast.Attribute(attr=name), slice=inside) if name.lower() in _KINDS:
            return _generic(_KINDS[name.lower()], inside.elts if isinstance(inside, ast.Tuple) else [inside], tree)
    raise _unknown(ast.unparse(tree))


def literals_in(tree: ast.AST) -> list[Any]:
    """The values that each `Literal[...]` in an annotation lists."""
    subscripts = [node for node in ast.walk(tree) if isinstance(node, ast.Subscript)]
    listings = [ast.literal_eval(node.slice) for node in subscripts if ast.unparse(node.value).endswith("Literal")]
    return [value for listing in listings for value in (listing if isinstance(listing, tuple) else [listing])]


def _generic(kind: str, inside: list[ast.expr], tree: ast.expr) -> ValueType:
    match kind, inside:
        case "list", [item]:
            return Array(_part(item), is_list=True)
        case "array", [item] | [item, _, _]:
            return Array(_part(item))
        case "tuple", [item, ast.Constant(value=value)] if value is Ellipsis:
            return Row(Array(_part(item)))
        case "tuple", _:
            return Tuple(tuple(map(_part, inside)))
        case "set" | "frozenset", [item]:
            return (Set if kind == "set" else FrozenSet)(Array(_hashable(item)))
        case "dict", [key, value]:
            return Dict(Array(Tuple((_hashable(key), _part(value)))))
        case "counter", [key]:
            return Dict(Array(Tuple((_hashable(key), INT))))
        case "optional", [item]:
            return _union([_read(item), NOTHING], tree)
        case "union", _:
            return _union(list(map(_read, inside)), tree)
    raise _unknown(ast.unparse(tree))


def _part(tree: ast.expr) -> ValueType:
    type_ = _read(tree)
    if type_ is NOTHING:
        raise NoType("None alone can only be a result; for a value that may be None, write `int | None`")
    return type_


def _hashable(tree: ast.expr) -> ValueType:
    type_ = _part(tree)
    if type_.can_change:
        raise NoType(f"a {type_.name} cannot be a key, or an element of a set; a tuple or a frozenset can")
    return type_


def _union(types: list[ValueType], tree: ast.expr) -> ValueType:
    """An int passes for a float anyway."""
    choices = [type_.parts[0] if isinstance(type_, Optional) else type_ for type_ in types if type_ is not NOTHING]
    by_name = {choice.name: choice for choice in choices}
    if DOUBLE.name in by_name:
        by_name.pop(INT.name, None)
    if len(by_name) != 1:
        raise NoType(f"`{clip(ast.unparse(tree), 40)}` has several types; only `| None` may be added to one")
    (only,) = by_name.values()
    return Optional.of(only) if any(isinstance(type_, Optional) for type_ in types) else only
