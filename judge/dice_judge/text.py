"""Helpers for messages. `printable` is the one place where untrusted text becomes safe to show."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence


def printable(text: str) -> str:
    """One line that no terminal, XML parser or CI runner will take for a command."""
    if not text.isprintable():
        text = "".join(map(_escaped, text))
    # CI runners obey "::name::" at the start of a line, and "##[name]" or "##vso[name]" anywhere.
    text = re.sub(r"^(\s*):(?=:)", r"\1: ", text)
    return re.sub(r"##(?=\w*\[)", "# #", text)


def _escaped(char: str) -> str:
    return char if char.isprintable() else char.encode("unicode_escape").decode()


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def shown(value: object) -> str:
    """A value as it stands in a case file."""
    import json

    return json.dumps(value, ensure_ascii=False)


def told_apart(one: str, other: str, width: int) -> tuple[str, str]:
    """Two texts that differ, each cut to about this width, so that the eye can see where."""
    at = len(os.path.commonprefix([one, other]))
    letters = one[at : at + 1] + other[at : at + 1]
    start = at - width // 3 if at > width - 10 and max(len(one), len(other)) > width else 0

    def cut(text: str) -> str:
        part = clip("..." + text[start:] if start else text, width)
        # Outside ASCII, many letters look like another, or like nothing.
        return part if letters.isascii() or at == len(text) else f"{part} (with U+{ord(text[at]):04X})"

    return cut(one), cut(other)


def listed(names: Sequence[str], most: int = 5) -> str:
    first = ", ".join(clip(name, 150) for name in names[:most])
    return f"{first} and {len(names) - most} more" if len(names) > most else first


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def folded(text: str) -> str:
    """The text without case, accents and surplus spaces, for comparing names."""
    import unicodedata

    letters = [char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char)]
    return " ".join("".join(letters).casefold().split())


def suggest(name: str, candidates: list[str]) -> str | None:
    """The candidate that is most likely a misspelling of `name`, or the other way round."""
    import difflib

    by_lower_case = {candidate.lower(): candidate for candidate in candidates}
    close = difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.7)
    return by_lower_case[close[0]] if close else None
