"""The key `params` of problem.yaml: each parameter's type and constraints, which a group's `where` may narrow."""

from __future__ import annotations

from collections.abc import Mapping

from ..text import clip
from .formulas import combined, constant, read_formula
from .signature import Param
from .types import BOOLEAN, DOUBLE, TYPES, Array, Number, ShapedArray, ValueType, type_called
from .types.base import Declared
from .types.bounds import Bounds, Formula, Formulas
from .yaml_nodes import MAX_DEPTH, Node

MAX_BRACKETS = MAX_DEPTH - 4  # A case file has four levels around an argument.
_SHAPES = ("distinct", "sorted", "rectangular")
_BAD_ALPHABET = "alphabet must list the allowed characters; those of a char are ASCII"


def read_type(node: Node) -> ValueType:
    name = node.text("a type").replace(" ", "")
    if name.count("[") > MAX_BRACKETS:
        raise node.error(f"arrays nest deeper than the limit of {MAX_BRACKETS} levels")
    type_ = type_called(name)
    if type_ is None:
        raise node.error(f"unknown type `{clip(name, 40)}`; known types: {', '.join(TYPES)}, int[][] and so on")
    return type_


def read_params(node: Node, where: Node | None = None) -> tuple[Param, ...]:
    narrower = where.mapping("where") if where else {}
    types: dict[str, ValueType] = {}
    for item in node.items("params"):
        given = item.mapping("a parameter")
        keys = _constraint_keys(read_type(given["type"]) if "type" in given else None)
        fields = item.fields("a parameter", ["name", "type"], optional=keys)
        name = fields["name"].identifier("name")
        if name in types:
            raise item.error(f"the parameter name `{name}` is repeated")
        type_ = read_type(fields["type"])
        layers = [{key: fields[key] for key in keys if key in fields}]
        if name in narrower:
            layers.append(_narrower_constraints(narrower[name], name, type_))
        types[name] = _Constraints(layers, dict(types)).applied_to(type_)
    if not types:
        raise node.error("params is empty; the method needs at least one")
    if where:
        where.fields("where", [], optional=list(types))
    return tuple(Param(name, type_) for name, type_ in types.items())


def _constraint_keys(type_: ValueType | None) -> list[str]:
    levels = max(2, len(type_.levels) if type_ else 0)
    return ["range", *("item_" * level + "length" for level in range(levels)), "alphabet", *_SHAPES]


def _narrower_constraints(node: Node, name: str, type_: ValueType) -> dict[str, Node]:
    if isinstance(node.content, dict):
        return dict(node.fields(f"the constraints of {name}", [], optional=_constraint_keys(type_)))
    if not isinstance(type_, Number):
        raise node.error(f"say which constraint of {name} is meant, as in `{name}: {{length: [1, 10]}}`")
    return {"range": node}


class _Constraints(Declared):
    """The first layer is the parameter's own, and a second is a group's. Each key is taken out as it is read."""

    def __init__(self, layers: list[dict[str, Node]], earlier: Mapping[str, ValueType]) -> None:
        self._layers = layers
        self._earlier = earlier

    def applied_to(self, plain: ValueType) -> ValueType:
        type_ = plain.constrained(self)
        if isinstance(type_, Array):
            is_distinct = self._flag("distinct")
            is_sorted = self._flag("sorted")
            is_rectangular = type_.item.has_length and self._flag("rectangular")
            if is_distinct or is_sorted or is_rectangular:
                type_ = ShapedArray(type_.item, type_.length, is_distinct, is_sorted, is_rectangular)
        for layer in self._layers:
            for key, node in layer.items():
                raise node.error(f"a parameter of type {type_.name} takes no `{key}`")
        return type_

    def bounds(self, key: str, number: ValueType) -> tuple[Bounds | None, Formulas | None]:
        assert isinstance(number, Number)
        nodes = self._take(key)
        if not nodes:
            return None, None
        low, high = self._formulas(nodes[0], key, number)
        for node in nodes[1:]:
            low, high = _narrowed((low, high), self._formulas(node, key, number), node)
        if low.lowest > high.highest:
            raise nodes[-1].error(f"{key} must be [lowest, highest]")
        widest = number.tidy((low.lowest, high.highest))
        if number.range:
            if widest[1] > number.range[1]:
                raise nodes[-1].error(f"{key} can reach {widest[1]:,}, above the limit of {number.range[1]:,}")
            widest = max(widest[0], number.range[0]), widest[1]
        return widest, (low, high) if low.measures or high.measures else None

    def alphabet(self, only_ascii: bool) -> str | None:
        alphabet = None
        for node in self._take("alphabet"):
            letters = node.text("alphabet")
            if not letters or (only_ascii and not letters.isascii()):
                raise node.error(_BAD_ALPHABET)
            if alphabet and not set(letters) <= set(alphabet):
                raise node.error("`where` can only narrow the parameter's own alphabet")
            alphabet = "".join(dict.fromkeys(letters))
        return alphabet

    def _flag(self, key: str) -> bool:
        values = [BOOLEAN.parse(node, key) for node in self._take(key)]
        return any(values)

    def _take(self, key: str) -> list[Node]:
        return [layer.pop(key) for layer in self._layers if key in layer]

    def _formulas(self, node: Node, key: str, number: Number) -> Formulas:
        """A single value is both the lowest and the highest."""
        if isinstance(node.content, str) and node.content:
            exact = self._formula(node, key, key, number)
            return exact, exact
        ends = [self._formula(item, key, f"{key}[{index}]", number) for index, item in enumerate(node.items(key))]
        if len(ends) != 2:
            raise node.error(f"{key} must be [lowest, highest]")
        return ends[0], ends[1]

    def _formula(self, node: Node, key: str, what: str, number: Number) -> Formula:
        if isinstance(node.content, str) and DOUBLE.from_text(node.content) is None:
            formula = read_formula(node, key, self._earlier)
            if formula.measures:
                return formula
            node = Node(node.file, node.line, str(formula.lowest))
        return constant(number.parse_legal(node, what))


def _narrowed(own: Formulas, narrower: Formulas, node: Node) -> Formulas:
    for end in narrower:
        if not end.measures and not own[0].lowest <= end.lowest <= own[1].highest:
            raise node.error(f"`where` can only narrow, and {end.text} is outside {own[0].text} to {own[1].text}")
    low = combined(max, [own[0], narrower[0]], f"max({own[0].text}, {narrower[0].text})")
    high = combined(min, [own[1], narrower[1]], f"min({own[1].text}, {narrower[1].text})")
    return low, high
