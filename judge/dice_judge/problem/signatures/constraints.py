"""The key `params` of problem.yaml: each parameter's type and bounds, which a group's `where` may narrow.

A bound may be a formula such as `n - 1`. Python's parser reads it, and only the arithmetic listed here is done.
"""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from ...text import clip
from ..types import (
    BOOLEAN,
    DOUBLE,
    NOTHING,
    Array,
    NoType,
    Number,
    OwnTypes,
    Row,
    Set,
    ShapedArray,
    String,
    Tuple,
    ValueType,
    type_called,
)
from ..types.base import Declared
from ..types.bounds import Bounds, Earlier, Formula, Formulas, Measure
from ..yaml_nodes import MAX_DEPTH, Node
from .signature import Param

MAX_BRACKETS = MAX_DEPTH - 4  # A case file has four levels around an argument.
_SHAPES = ("distinct", "sorted", "rectangular")
_BAD_ALPHABET = "alphabet must list the allowed characters; those of a char are ASCII"

MAX_CHARACTERS = 200
_MAX_EXPONENT = 64
_MAX_BASE = 2**64
_WHAT_IT_MAY_HAVE = "it may have numbers, earlier parameters, + - * // % **, len, min, max, sum and abs"
_USE_HOOKS = "write the hooks `validate` and `generate`"
_NOT_EARLIER = f"bound the later of two parameters by the earlier, or {_USE_HOOKS}"
_HINTS: dict[type, str] = {ast.BitXor: "write a power as `**`", ast.Div: "write `//`, which rounds down"}


def read_type(node: Node, own: OwnTypes = ()) -> ValueType:
    name = node.text("a type")
    if name.count("[") > MAX_BRACKETS:
        raise node.error(f"types nest deeper than the limit of {MAX_BRACKETS} levels")
    try:
        return type_called(name, own)
    except NoType as error:
        raise node.error(str(error)) from None


def read_params(node: Node, where: Node | None = None, own: OwnTypes = ()) -> tuple[Param, ...]:
    narrower = where.mapping("where") if where else {}
    types: dict[str, ValueType] = {}
    params: list[Param] = []
    for item in node.items("params"):
        given = item.mapping("a parameter")
        keys = _constraint_keys(read_type(given["type"], own) if "type" in given else None)
        fields = item.fields("a parameter", ["name", "type"], optional=[*keys, "often", "default", "by_name"])
        name = fields["name"].identifier("name")
        if name in types:
            raise item.error(f"the parameter name `{name}` is repeated")
        type_ = read_type(fields["type"], own)
        if type_ is NOTHING:
            raise fields["type"].error("a parameter cannot be only None; write `int | None` or the like")
        layers = [{key: fields[key] for key in keys if key in fields}]
        if name in narrower:
            layers.append(_narrower_constraints(narrower[name], name, type_))
        types[name] = _Constraints(layers, dict(types)).applied_to(type_)
        often = _often(fields["often"], type_) if "often" in fields else ()
        value = type_.parse(fields["default"], "default") if "default" in fields else None
        default = type_.in_python(value) if "default" in fields else ""
        if params and params[-1].default and not default:
            raise item.error(f"{name} needs a default, since the parameter before it has one")
        by_name = "by_name" in fields and BOOLEAN.parse(fields["by_name"], "by_name")
        if params and params[-1].by_name and not by_name:
            raise item.error(f"{name} needs `by_name: true`, since the parameter before it has that")
        params.append(Param(name, types[name], often, default, value, by_name))
    if where:
        where.fields("where", [], optional=list(types))
    return tuple(params)


def _often(node: Node, type_: ValueType) -> tuple[tuple[str, Any], ...]:
    """An entry counts for each scalar in the type that can have it."""
    favourites: dict[tuple[str, Any], None] = {}
    for item in node.items("often"):
        text = item.text("each entry of often")
        readings = [(leaf.name, leaf.from_text(text)) for leaf in type_.leaf_types]
        if all(value is None for _, value in readings):
            raise item.error(f"often has `{clip(text, 40)}`, which cannot stand in a {type_.name}")
        favourites |= {reading: None for reading in readings if reading[1] is not None}
    return tuple(favourites)


def _constraint_keys(type_: ValueType | None) -> list[str]:
    levels = max(2, type_.name.count("[") + 1 if type_ else 0)
    return ["range", *("item_" * level + "length" for level in range(levels)), "alphabet", "one_of", *_SHAPES, "parts"]


def _narrower_constraints(node: Node, name: str, type_: ValueType) -> dict[str, Node]:
    if isinstance(node.content, dict):
        return dict(node.fields(f"the constraints of {name}", [], optional=_constraint_keys(type_)))
    if not isinstance(type_, Number):
        raise node.error(f"say which constraint of {name} is meant, as in `{name}: {{length: [1, 10]}}`")
    return {"range": node}


class _Constraints(Declared):
    """The first layer is the parameter's own, and a second is a group's."""

    def __init__(self, layers: list[dict[str, Node]], earlier: Mapping[str, ValueType]) -> None:
        self._layers = layers
        self._earlier = earlier
        self._used: set[str] = set()

    def applied_to(self, plain: ValueType, noun: str = "parameter") -> ValueType:
        type_ = plain.constrained(self)
        for layer in self._layers:
            for key, node in layer.items():
                if key not in self._used:
                    rivals = [rival for rival in ("parts", "one_of") if rival in layer and rival != key]
                    beside = f" beside `{rivals[0]}`" if rivals else ""
                    raise node.error(f"a {noun} of type {type_.name} takes no `{key}`{beside}")
        return type_

    def shaped(self, array: Array) -> Array:
        is_distinct = self._flag("distinct")
        is_sorted = self._flag("sorted")
        is_rectangular = isinstance(array.item, (Array, String)) and self._flag("rectangular")
        if not (is_distinct or is_sorted or is_rectangular):
            return array
        return ShapedArray(array.item, array.length, is_distinct, is_sorted, is_rectangular, is_list=array.is_list)

    def parts(self, types: Sequence[ValueType], length_key: str) -> list[ValueType]:
        nodes = self._take("parts")
        if not nodes:
            return [type_.constrained(self, length_key) for type_ in types]
        for node in nodes:
            if len(node.items("parts")) != len(types):
                raise node.error(f"parts must list {len(types)} sets of constraints, such as {{range: [0, 9]}} or {{}}")
        constrained = []
        for index, type_ in enumerate(types):
            layers = [node.items("parts")[index].fields("a part", [], _constraint_keys(type_)) for node in nodes]
            constrained.append(_Constraints(layers, self._earlier).applied_to(type_, "part"))
        return constrained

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

    def is_open(self, key: str, side: int) -> bool:
        nodes = self._take(key)
        return bool(nodes) and all(isinstance(node.content, list) and node.content[side].is_null for node in nodes)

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

    def choices(self) -> tuple[str, ...]:
        choices: tuple[str, ...] = ()
        for node in self._take("one_of"):
            texts = tuple(dict.fromkeys(item.text("each entry of one_of") for item in node.items("one_of")))
            if not texts or (choices and not set(texts) <= set(choices)):
                raise node.error("one_of must list the allowed texts, and `where` can only narrow them")
            choices = texts
        return choices

    def _flag(self, key: str) -> bool:
        values = [BOOLEAN.parse(node, key) for node in self._take(key)]
        return any(values)

    def _take(self, key: str) -> list[Node]:
        self._used.add(key)
        return [layer[key] for layer in self._layers if key in layer]

    def _formulas(self, node: Node, key: str, number: Number) -> Formulas:
        """A single value is both the lowest and the highest. An end that is null is the type's own."""
        if isinstance(node.content, str) and node.content:
            exact = self._formula(node, key, key, number)
            return exact, exact
        ends = [
            constant(number.bounds[side > 0]) if item.is_null else self._formula(item, key, f"{key}[{side}]", number)
            for side, item in enumerate(node.items(key))
        ]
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


class _Refused(Exception):
    """The message says why this is no formula."""


class _Part(NamedTuple):
    """A parameter, or an element of one."""

    name: str
    level: int
    type: ValueType
    value: Callable[[Earlier], Any]


def read_formula(node: Node, what: str, earlier: Mapping[str, ValueType]) -> Formula:
    text = " ".join(node.text(what).replace("\u2212", "-").split())
    try:
        if len(text) > MAX_CHARACTERS:
            raise _Refused(f"it is longer than the limit of {MAX_CHARACTERS} characters")
        return _Reader(earlier).formula(_parsed(text))._replace(text=text)
    except _Refused as refusal:
        raise node.error(f"{what} has `{clip(text, 40)}`: {refusal}") from None
    except OverflowError:
        raise node.error(f"{what} has `{clip(text, 40)}`: its value is too large") from None


def constant(number: Any) -> Formula:
    return Formula(str(number), lambda earlier: number, number, number)


def combined(function: Callable[..., Any], parts: Sequence[Formula], text: str = "") -> Formula:
    """The function must be at its lowest and highest where each part is at one of its own ends."""
    ends = [function(*corner) for corner in product(*((part.lowest, part.highest) for part in parts))]
    measures = frozenset(measure for part in parts for measure in part.measures)
    return Formula(
        text, lambda earlier: function(*(part.value(earlier) for part in parts)), min(ends), max(ends), measures
    )


def _parsed(text: str) -> ast.expr:
    if text.count("(") != text.count(")"):
        raise _Refused("a bracket is left open; put quotes around a formula that holds a comma")
    try:
        return ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        raise _Refused(f"this is no number or formula; {_WHAT_IT_MAY_HAVE}") from None


def _power(base: Any, exponent: Any) -> Any:
    if abs(base) > _MAX_BASE or exponent > _MAX_EXPONENT:
        raise OverflowError
    return base**exponent


_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
}
_OF_ARRAYS: dict[str, Callable[..., Any]] = {"min": min, "max": max, "sum": sum}


class _Reader:
    def __init__(self, earlier: Mapping[str, ValueType]) -> None:
        self._earlier = earlier

    def formula(self, tree: ast.expr) -> Formula:
        match tree:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                return constant(int(number) if number == int(number) else number)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return combined(operator.neg, [self.formula(operand)])
            case ast.BinOp(left=left, op=op, right=right):
                return self._arithmetic(type(op), self.formula(left), self.formula(right))
            case ast.Call(func=ast.Name(id=function), args=[_, *_] as arguments, keywords=[]):
                return self._call(function, arguments)
        return self._number(self._part(tree))

    def _arithmetic(self, op: type, left: Formula, right: Formula) -> Formula:
        if op not in _OPERATORS:
            raise _Refused(_HINTS.get(op, _WHAT_IT_MAY_HAVE))
        if op in (ast.FloorDiv, ast.Mod) and right.lowest < 1:
            raise _Refused("a divisor must always be 1 or more")
        if op is ast.Pow and min(left.lowest, right.lowest) < 0:
            raise _Refused("neither side of `**` may be negative")
        result = combined(_OPERATORS[op], [left, right])
        if op is ast.Mod and result.measures:
            return result._replace(lowest=0, highest=right.highest)
        return result

    def _call(self, function: str, arguments: list[ast.expr]) -> Formula:
        first, *others = arguments
        if function in ("min", "max") and others:
            result = self.formula(first)
            for other in others:
                result = combined(_OF_ARRAYS[function], [result, self.formula(other)])
            return result
        if others:
            raise _Refused(_WHAT_IT_MAY_HAVE)
        if function == "abs":
            inner = self.formula(first)
            result = combined(abs, [inner])
            return result._replace(lowest=0) if inner.lowest < 0 < inner.highest else result
        if function == "len":
            return self._length(self._part(first))
        if function in _OF_ARRAYS:
            return self._of_array(_OF_ARRAYS[function], self._part(first))
        raise _Refused(_WHAT_IT_MAY_HAVE)

    def _number(self, part: _Part) -> Formula:
        if not isinstance(part.type, Number):
            advice = (
                f"; its length is len({part.name}), and a rule on its elements needs the hook `validate`"
                if part.type.has_length
                else ""
            )
            raise _Refused(f"{part.name} is no number{advice}")
        return Formula("", part.value, *part.type.bounds, frozenset([Measure(part.name)]))

    def _length(self, part: _Part) -> Formula:
        if not part.type.has_length:
            raise _Refused(f"{part.name} has no length there")
        length = part.type.levels[0]
        measures = frozenset([Measure(part.name, part.level)])
        return Formula("", lambda earlier: len(part.value(earlier)), length.shortest, length.longest, measures)

    def _of_array(self, function: Callable[..., Any], part: _Part) -> Formula:
        if not isinstance(part.type, (Array, Row, Set)) or not isinstance(part.type.parts[0], Number):
            raise _Refused(f"{part.name} is no array of numbers")
        element = self._number(part._replace(type=part.type.parts[0]))
        span = combined(operator.mul, [element, self._length(part)]) if function is sum else element
        return span._replace(value=lambda earlier: function(part.value(earlier)), measures=element.measures)

    def _part(self, tree: ast.expr) -> _Part:
        match tree:
            case ast.Name(id=name) if name in self._earlier:
                return _Part(name, 0, self._earlier[name], lambda earlier: earlier[name])
            case ast.Name(id=name):
                names = ", ".join(self._earlier) or "none"
                raise _Refused(f"{name} is not one of the earlier parameters ({names}); {_NOT_EARLIER}")
            case ast.Subscript(value=array, slice=ast.Constant(value=int(index))):
                whole = self._part(array)
                place = index if isinstance(whole.type, Tuple) else 0
                if isinstance(whole.type, (Array, Row, Tuple)) and place < len(whole.type.parts):
                    item = whole.type.parts[place]
                    return _Part(whole.name, whole.level + 1, item, lambda earlier: whole.value(earlier)[index])
            case ast.Subscript():
                raise _Refused(f"an index must be a number, as in a[0]; for a bound on each element, {_USE_HOOKS}")
        raise _Refused(_WHAT_IT_MAY_HAVE)
