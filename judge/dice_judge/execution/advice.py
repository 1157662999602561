"""Compile errors in a beginner's terms: what was found, what was expected, what to change."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ..model import CompileError
from ..problem.values import Signature
from ..text import clip, suggest
from .source import Source

THIS_LINE = "Correct this line or the one before it."
ONE_FILE = "Only this file and the standard library are available: paste in what you need, or remove the line."


def with_hint(message: str, hint: str) -> str:
    """A toolchain's message, closed as a sentence, and then ours."""
    return f"{message} {hint}" if message.endswith("?") else f"{message.rstrip('.')}. {hint}"


def form_error(cause: str, source: Source, signature: Signature, stub: str) -> CompileError:
    """The file compiles, but does not offer the class and method. `cause` is a driver's word for why."""
    cls, method = signature.cls, signature.method
    declaration = next(line for line in stub.split("\n") if f"{method}(" in line).strip(" {:")
    class_line = source.line_of(rf"\b(?:class|struct)\s+{cls}\b")
    method_line = source.line_of(rf"(?<![.>\w]){method}\s*\(")
    if cause == "class":
        names = list(dict.fromkeys(re.findall(r"\b(?:class|struct)\s+(\w{1,80})", source.code)))[:200]
        close = suggest(cls, names) or (names[0] if len(names) == 1 and method_line else None)
        if close and close != cls:
            line = source.line_of(rf"\b(?:class|struct)\s+{close}\b")
            return CompileError(f"Found class {close}, but expected class {cls}. Rename it.", line)
        return CompileError(
            f"Found no class {cls} at the top level. Write one, with the method `{declaration}` in it.",
            class_line or method_line,
        )
    if cause == "method":
        names = list(dict.fromkeys(re.findall(r"\b(\w{1,80})\s*\(", source.code)))[:500]
        if (close := suggest(method, names)) and close != method:
            line = source.line_of(rf"\b{close}\s*\(")
            return CompileError(f"Found {close}, but expected the method {method}. Rename it.", line)
        return CompileError(
            f"Class {cls} has no method {method}. Put `{declaration}` inside the class.", method_line or class_line
        )
    message, line = {
        "private-class": (f"Class {cls} is not public. Declare it as `public class {cls}`.", class_line),
        "private-method": (f"The method {method} is not public. Make it public: `{declaration}`.", method_line),
        "constructor": (
            f"The judge cannot create a {cls} without arguments. Give it a public constructor that takes none.",
            class_line,
        ),
    }.get(cause, (f"The method {method} has another signature than expected. Use `{declaration}`.", method_line))
    return CompileError(message, line)


def compiler_error(output: str, pattern: str, hints: Mapping[str, str]) -> CompileError:
    """The first of a compiler's errors. `pattern` has the groups `line` and `text`."""
    errors = list(re.finditer(pattern, output, re.MULTILINE))
    text = " ".join((errors[0]["text"] if errors else output).split()) or "The compiler failed without a message"
    default = THIS_LINE if errors else "The file must compile on its own."
    hint = next((hint for sign, hint in hints.items() if re.search(sign, text)), default)
    more = f" {len(errors) - 1} more follow, perhaps from the same cause." if len(errors) > 1 else ""
    return CompileError(with_hint(clip(text, 400), hint + more), int(errors[0]["line"]) if errors else None)
