"""Declarations and calls as the C family writes them."""

from __future__ import annotations

from ...model import Args
from ...problem.signature import Signature
from ...problem.types import Notation


def declaration(signature: Signature, notation: Notation) -> str:
    parameters = ", ".join(f"{param.type.spelling(notation)} {param.name}" for param in signature.params)
    return f"{signature.returns.spelling(notation)} {signature.target.method}({parameters})"


def call(signature: Signature, args: Args, notation: Notation) -> str:
    """Without the word `new`."""
    literals = [type_.literal(value, notation) for type_, value in zip(signature.types, args, strict=True)]
    return f"{signature.target.callee}({', '.join(literals)})"


def call_with_new(signature: Signature, args: Args, notation: Notation) -> str:
    text = call(signature, args, notation)
    return text if signature.target.is_function else f"new {text}"
