"""The value types. To add one, subclass `Scalar` or `Compound`, name it in `type_called`, and teach the drivers."""

from __future__ import annotations

from .arrays import Array, element_type, elements_in
from .base import Compound, Notation, Scalar, ValueType
from .numbers import BOOLEAN, DOUBLE, INT, LONG, Number
from .shaped import ShapedArray
from .strings import CHAR, STRING, Char, String, Text

__all__ = [
    "BOOLEAN",
    "DOUBLE",
    "INT",
    "TYPES",
    "Array",
    "Char",
    "Compound",
    "Notation",
    "Number",
    "Scalar",
    "ShapedArray",
    "String",
    "Text",
    "ValueType",
    "element_type",
    "elements_in",
    "type_called",
]

_SCALARS = (INT, LONG, DOUBLE, CHAR, STRING, BOOLEAN)

# These are the types up to one pair of brackets, as yet without constraints.
TYPES: dict[str, ValueType] = {}
for _scalar in _SCALARS:
    TYPES[_scalar.name] = _scalar
    TYPES[Array(_scalar).name] = Array(_scalar)


def type_called(name: str) -> ValueType | None:
    if name in TYPES or not name.endswith("[]"):
        return TYPES.get(name)
    item = type_called(name.removesuffix("[]"))
    return Array(item) if item else None
