"""Compile errors in a beginner's terms: what was found, and what to change."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ..model import CompileError
from ..text import clip

THIS_LINE = "Correct this line or the one before it."
ONE_FILE = "Only this file and the standard library are available: paste in what you need, or remove the line."


def with_hint(message: str, hint: str) -> str:
    """A toolchain's message, closed as a sentence, and then ours."""
    if message.endswith("?"):
        return f"{message} {hint}"
    return f"{message.rstrip('.')}. {hint}"


def first_match(text: str, by_pattern: Mapping[str, str]) -> str | None:
    """The entry for the first pattern that is found in the text."""
    for pattern, entry in by_pattern.items():
        if re.search(pattern, text):
            return entry
    return None


def compiler_error(output: str, pattern: str, hints: Mapping[str, str]) -> CompileError:
    """The first of a compiler's errors. `pattern` has the groups `line` and `text`."""
    errors = list(re.finditer(pattern, output, re.MULTILINE))
    if not errors:
        return CompileError(_explained(output, hints, "The file must compile on its own."))
    message = _explained(errors[0]["text"], hints, THIS_LINE)
    if len(errors) > 1:
        message += f" {len(errors) - 1} more follow, perhaps from the same cause."
    return CompileError(message, int(errors[0]["line"]))


def _explained(message: str, hints: Mapping[str, str], default_hint: str) -> str:
    message = " ".join(message.split()) or "The compiler failed without a message"
    return with_hint(clip(message, 400), first_match(message, hints) or default_hint)
