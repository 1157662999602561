"""The value types. To add one, subclass `Scalar` or `Compound`, name it in names.py, and teach the drivers."""

from __future__ import annotations

from .arrays import Array, element_type, elements_in
from .base import Compound, Notation, Scalar, ValueType
from .containers import NOTHING, Collection, Dict, Optional, Row, Set, Tuple
from .names import SCALARS, NoType, OwnTypes, type_called
from .numbers import BIG, BOOLEAN, DOUBLE, INT, LONG, Number, Whole
from .own import Named, Nodes, Record, own_types_in
from .shaped import ShapedArray
from .strings import STRING, Char, String, Text
from .unions import Union

__all__ = [
    "BIG",
    "Named",
    "Nodes",
    "OwnTypes",
    "Record",
    "Union",
    "own_types_in",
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
