"""The Java that the judge writes: the stub, and a call."""

from __future__ import annotations

from functools import partial
from typing import Any

from ....model import Args
from ....problem.signatures.signature import Signature, camel_case
from ....problem.types import NOTHING, Compound, Dict, Notation, Optional, Scalar, Set, Tuple, ValueType
from ...building import stubs

NOTATION = Notation(array_value="new {type} {{{items}}}")
_BOXES = {"int": "Integer", "long": "Long", "double": "Double", "char": "Character", "boolean": "Boolean"}
_EXCEPTIONS = {
    "ValueError": "IllegalArgumentException",
    "TypeError": "IllegalArgumentException ClassCastException",
    "KeyError": "NoSuchElementException",
    "IndexError": "IndexOutOfBoundsException",
    "LookupError": "NoSuchElementException IndexOutOfBoundsException",
    "RuntimeError": "IllegalStateException",
    **dict.fromkeys(("ZeroDivisionError", "OverflowError", "ArithmeticError"), "ArithmeticException"),
}
exceptions = partial(stubs.analogues, _EXCEPTIONS)


def _boxed(type_: ValueType) -> str:
    """With a List for each array."""
    if not isinstance(type_, Compound):
        return _BOXES.get(type_.name, type_.name)
    if type_ is NOTHING:
        return "void"
    parts = list(map(_boxed, type_.parts))
    if isinstance(type_, Optional):
        return parts[0]
    if isinstance(type_, (Dict, Set)) or _is_entry(type_):
        generic = "Map" if isinstance(type_, Dict) else "Set" if isinstance(type_, Set) else "Map.Entry"
        return f"{generic}<{', '.join(parts)}>"
    return f"List<{parts[0] if len(set(parts)) == 1 else 'Object'}>"


def _is_entry(type_: ValueType) -> bool:
    """A tuple is a List, unless it is a pair of two types."""
    return isinstance(type_, Tuple) and len(type_.parts) == len(set(map(_boxed, type_.parts))) == 2


def _literal(type_: ValueType, value: Any) -> str:
    """Of a type that is no scalar and no array."""
    assert isinstance(type_, Compound)
    pieces = type_.pieces(value)
    if isinstance(type_, Dict):
        pieces = [piece for _, pair in pieces for piece in zip(type_.parts, pair, strict=True)]
    items = ", ".join(part.literal(piece, _WITH_LISTS) for part, piece in pieces)
    match type_:
        case Optional():
            return items or "null"
        case Dict():
            return f"new HashMap<>(Map.of({items}))"
        case Set():
            return f"new HashSet<>(Arrays.asList({items}))"
    return f"Map.entry({items})" if _is_entry(type_) else f"Arrays.asList({items})"


_WITH_LISTS = Notation(array_value="new ArrayList<>(Arrays.asList({items}))", other_value=_literal)


def _spelt(type_: ValueType, signature: Signature) -> str:
    return type_.spelling(NOTATION) if signature.is_plain or isinstance(type_, Scalar) else _boxed(type_)


def stub(*signatures: Signature) -> str:
    imports = [] if all(signature.is_plain for signature in signatures) else ["import java.util.*;", ""]
    methods = stubs.members(list(map(_method, signatures)), "    ")
    return "\n".join([*imports, f"public class {signatures[0].target.class_name} {{", *methods, "}", ""])


def _method(signature: Signature) -> list[str]:
    target = signature.target
    returns = signature.returns
    name = camel_case(target.method) if target.is_function else target.method
    parameters = ", ".join(f"{_spelt(param.type, signature)} {param.name}" for param in signature.params)
    result = returns.placeholder(NOTATION) if signature.is_plain or isinstance(returns, Scalar) else "null"
    return [
        *stubs.comment(signature, exceptions),
        f"public {_spelt(returns, signature)} {name}({parameters}) {{",
        *([] if returns is NOTHING else [f"    return {result};"]),
        "}",
    ]


def call(signature: Signature, args: Args) -> str:
    return stubs.call_with_new(signature, args, NOTATION if signature.is_plain else _WITH_LISTS)
