"""The C# that the judge writes: the stub, and a call."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from ....model import Args
from ....problem.signatures.signature import Signature
from ....problem.types import NOTHING, Compound, Dict, Notation, Optional, Scalar, Set, String, Tuple, ValueType
from ...building import stubs

NOTATION = Notation({"String": "string", "boolean": "bool"}, array_value="new {type} {{{items}}}")
_LONGEST_TUPLE = 7
_NOT_WRITTEN = "throw new NotImplementedException();"
_EXCEPTIONS = {
    "ValueError": "ArgumentException FormatException",
    "TypeError": "ArgumentException InvalidCastException",
    "KeyError": "KeyNotFoundException",
    "IndexError": "IndexOutOfRangeException ArgumentOutOfRangeException",
    "LookupError": "KeyNotFoundException IndexOutOfRangeException ArgumentOutOfRangeException",
    "RuntimeError": "InvalidOperationException",
    "ZeroDivisionError": "DivideByZeroException",
}
exceptions = partial(stubs.analogues, _EXCEPTIONS)


def _spelling(type_: ValueType) -> str:
    """Of a type that is no scalar and no array."""
    assert isinstance(type_, Compound)
    if type_ is NOTHING:
        return "void"
    parts = ", ".join(part.spelling(_WITH_LISTS) for part in type_.parts)
    match type_:
        case Optional():
            is_struct = isinstance(type_.parts[0], (Scalar, Tuple)) and not isinstance(type_.parts[0], String)
            return f"{parts}?" if is_struct else parts
        case Tuple():
            return f"({parts})" if len(type_.parts) > 1 else f"ValueTuple<{parts}>"
        case Dict():
            return f"Dictionary<{parts}>"
    return f"HashSet<{parts}>" if isinstance(type_, Set) else f"List<{parts}>"


def _literal(type_: ValueType, value: Any) -> str:
    assert isinstance(type_, Compound)
    items = [part.literal(piece, _WITH_LISTS) for part, piece in type_.pieces(value)]
    match type_:
        case Optional():
            return "".join(items) or "null"
        case Tuple():
            return f"({', '.join(items)})" if len(items) > 1 else f"ValueTuple.Create({items[0]})"
        case Dict():
            items = [f"{{{pair[1:-1]}}}" for pair in items]
    return f"new {_spelling(type_)} {{{', '.join(items)}}}"


_WITH_LISTS = replace(NOTATION, array_type="List<{item}>", other_type=_spelling, other_value=_literal)


def obstacle(signature: Signature) -> str:
    return next(filter(None, map(_obstacle_in, (signature.returns, *signature.types))), "")


def _obstacle_in(type_: ValueType) -> str:
    if not isinstance(type_, Compound):
        return ""
    if isinstance(type_, Tuple) and len(type_.parts) > _LONGEST_TUPLE:
        return f"a tuple may have at most {_LONGEST_TUPLE} parts"
    if isinstance(type_, Dict) and isinstance(type_.parts[0], Optional):
        return "the key of a Dictionary cannot be null"
    return next(filter(None, map(_obstacle_in, type_.parts)), "")


def _notation_for(signature: Signature) -> Notation:
    return NOTATION if signature.is_plain else _WITH_LISTS


def stub(*signatures: Signature) -> str:
    is_plain = all(signature.is_plain for signature in signatures)
    usings = [] if is_plain else ["using System;", "using System.Collections.Generic;", ""]
    methods = stubs.members(list(map(_method, signatures)), "    ")
    return "\n".join([*usings, f"public class {signatures[0].target.class_name}", "{", *methods, "}", ""])


def _method(signature: Signature) -> list[str]:
    body = f"return {signature.returns.placeholder(NOTATION)};" if signature.is_plain else _NOT_WRITTEN
    declaration = stubs.declaration(signature, _notation_for(signature))
    return [*stubs.comment(signature, exceptions), f"public {declaration}", "{", f"    {body}", "}"]


def call(signature: Signature, args: Args) -> str:
    return stubs.call_with_new(signature, args, _notation_for(signature))
