"""The value types, their constraints, and when two values match."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from ..model import Args
from ..text import clip

BASES = {"int": "int", "long": "int", "double": "float", "char": "str", "String": "str", "boolean": "bool"}
TYPES = [base + brackets for base in BASES for brackets in ("", "[]")]
WHOLE_RANGES = {"int": (-(2**31), 2**31 - 1), "long": (-(2**63), 2**63 - 1)}
TOLERANCE = 1e-9
DEFAULT_LENGTH = (0, 50)  # what is generated where no length is declared


@dataclass(frozen=True)
class Param:
    name: str
    type: str
    range: tuple[Any, Any] | None = None
    length: tuple[int, int] | None = None  # of the array, or of a lone String
    item_length: tuple[int, int] | None = None  # of each String in an array
    alphabet: str | None = None

    @property
    def text_length(self) -> tuple[int, int] | None:
        return self.item_length if is_array(self.type) else self.length

    @property
    def most_elements(self) -> int:
        """Numbers or characters in the largest value that is generated."""
        items = (self.length or DEFAULT_LENGTH)[1] if is_array(self.type) else 1
        return items * (max(1, (self.text_length or DEFAULT_LENGTH)[1]) if base_of(self.type) == "String" else 1)


@dataclass(frozen=True)
class Signature:
    cls: str
    method: str
    params: tuple[Param, ...]
    returns: str

    def named(self, args: Args) -> dict[str, Any]:
        return {param.name: value for param, value in zip(self.params, args, strict=True)}


def is_array(type_: str) -> bool:
    return type_.endswith("[]")


def base_of(type_: str) -> str:
    return type_.removesuffix("[]")


def violation(param: Param, value: Any) -> str | None:
    """Why `value` is not legal for `param`, or None."""
    if not is_array(param.type):
        fault = _scalar_violation(param, param.type, value)
        return fault and f"{param.name} {fault}"
    if not isinstance(value, list):
        return f"{param.name} must be a list, not {clip(repr(value), 40)}"
    if param.length and not param.length[0] <= len(value) <= param.length[1]:
        return f"{param.name} has {len(value)} elements; allowed: {param.length[0]} to {param.length[1]}"
    base = base_of(param.type)
    if base in WHOLE_RANGES and set(map(type, value)) == {int}:  # the common case, without a call per element
        low, high = param.range or WHOLE_RANGES[base]
        if low <= min(value) and max(value) <= high:
            return None
    for index, item in enumerate(value):
        if fault := _scalar_violation(param, base, item):
            return f"{param.name}[{index}] {fault}"
    return None


def _scalar_violation(param: Param, base: str, value: Any) -> str | None:
    if type(value).__name__ != BASES[base]:
        return f"must be of type {base}, not {clip(repr(value), 40)}"
    if base == "double" and not math.isfinite(value):
        return f"is {value}; it must be a finite number"
    if (bounds := param.range or WHOLE_RANGES.get(base)) and not bounds[0] <= value <= bounds[1]:
        return f"is {value}; allowed: {bounds[0]} to {bounds[1]}"
    if base == "char" and not (len(value) == 1 and value.isascii()):
        return f"is {clip(repr(value), 40)}; a char is one ASCII character"
    if base == "String" and (bounds := param.text_length) and not bounds[0] <= len(value) <= bounds[1]:
        return f"has {len(value)} characters; allowed: {bounds[0]} to {bounds[1]}"
    if param.alphabet and (foreign := set(value) - set(param.alphabet)):
        return f"holds {min(foreign)!r}, which is not in its alphabet"
    return None


def normalise(type_: str, value: Any) -> Any:
    """What Python code returned, in the judge's own form: lists for sequences, floats for doubles."""
    if is_array(type_) and isinstance(value, (list, tuple, range)):
        return [normalise("double", item) for item in value] if type_ == "double[]" else list(value)
    if type_ == "char[]" and isinstance(value, str):
        return list(value)
    return float(value) if type_ == "double" and type(value) is int else value


def matches(type_: str, expected: Any, actual: Any) -> bool:
    if type_ == "double":
        return bool(abs(actual - expected) <= TOLERANCE * max(1.0, abs(expected)))  # false for NaN
    if type_ == "double[]":
        pairs = zip(expected, actual, strict=True)
        return len(expected) == len(actual) and all(matches("double", *pair) for pair in pairs)
    return bool(expected == actual)
