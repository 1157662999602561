"""Bounds such as `n - 1` or `len(a)`. Python's parser reads them, and only the arithmetic listed here is done."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from ..text import clip
from .types import Array, Number, ValueType
from .types.bounds import Earlier, Formula, Measure
from .yaml_nodes import Node

MAX_CHARACTERS = 200
_MAX_EXPONENT = 64
_MAX_BASE = 2**64
_WHAT_IT_MAY_HAVE = "it may have numbers, earlier parameters, + - * // % **, len, min, max, sum and abs"
_USE_HOOKS = "write the hooks `validate` and `generate`"
_NOT_EARLIER = f"bound the later of two parameters by the earlier, or {_USE_HOOKS}"
_HINTS: dict[type, str] = {ast.BitXor: "write a power as `**`", ast.Div: "write `//`, which rounds down"}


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
        if not isinstance(part.type, Array) or not isinstance(part.type.item, Number):
            raise _Refused(f"{part.name} is no array of numbers")
        element = self._number(part._replace(type=part.type.item))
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
                if isinstance(whole.type, Array):
                    return _Part(
                        whole.name, whole.level + 1, whole.type.item, lambda earlier: whole.value(earlier)[index]
                    )
            case ast.Subscript():
                raise _Refused(f"an index must be a number, as in a[0]; for a bound on each element, {_USE_HOOKS}")
        raise _Refused(_WHAT_IT_MAY_HAVE)
