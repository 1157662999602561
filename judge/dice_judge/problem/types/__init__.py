"""The value types. To add one, subclass `Scalar` or `Compound`, name it in names.py, and teach the drivers."""

from __future__ import annotations

from .arrays import Array, element_type, elements_in
from .base import Compound, Notation, Scalar, ValueType
from .containers import NOTHING, Collection, Dict, Optional, Row, Set, Tuple
from .names import SCALARS, NoType, type_called
from .numbers import BOOLEAN, DOUBLE, INT, LONG, Number, Whole
from .shaped import ShapedArray
from .strings import STRING, Char, String, Text

__all__ = [
    "BOOLEAN",
    "DOUBLE",
    "INT",
    "LONG",
    "NOTHING",
    "STRING",
    "TYPES",
    "Collection",
    "Dict",
    "NoType",
    "Optional",
    "Row",
    "Set",
    "Tuple",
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
    "Whole",
    "element_type",
    "elements_in",
    "type_called",
]

# These are the types up to one pair of brackets, as yet without constraints.
TYPES: dict[str, ValueType] = {}
for _scalar in SCALARS:
    TYPES[_scalar.name] = _scalar
    TYPES[Array(_scalar).name] = Array(_scalar)
