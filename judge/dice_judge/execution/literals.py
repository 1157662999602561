"""Values as source code, for a call that a student can paste."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..model import Args
from ..problem.values import Signature, base_of, is_array

_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def literal(type_: str, value: Any, long: str, brackets: str = "{}", control: str = "\\u{:04x}") -> str:
    """In the style of C. `long` is the suffix of a 64-bit number, and `control` the escape for a control code."""
    if is_array(type_):
        items = (literal(base_of(type_), item, long, control=control) for item in value)
        return brackets[0] + ", ".join(items) + brackets[1]
    if type_ in ("char", "String"):
        quote = "'" if type_ == "char" else '"'
        escapes = {**_ESCAPES, quote: "\\" + quote}
        plain = (escapes.get(c) or (control.format(ord(c)) if c < " " or c == "\x7f" else c) for c in value)
        return quote + "".join(plain) + quote
    return f"{value}{long}" if type_ == "long" else repr(value).lower()


def new_call(signature: Signature, args: Args, spell: Callable[[str], str]) -> str:
    """A call as Java and C# write it."""
    values = (
        (f"new {spell(param.type)} " if is_array(param.type) else "") + literal(param.type, value, "L")
        for param, value in zip(signature.params, args, strict=True)
    )
    return f"new {signature.cls}().{signature.method}({', '.join(values)})"


def parameters(signature: Signature, spell: Callable[[str], str]) -> str:
    return ", ".join(f"{spell(param.type)} {param.name}" for param in signature.params)


def zero(type_: str) -> str:
    """The placeholder that an empty method returns, for a type that is no array."""
    return {"char": "' '", "String": '""', "boolean": "false"}.get(type_, "0")
