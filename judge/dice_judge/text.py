"""Helpers for messages. `printable` is the one place where untrusted text becomes safe to show."""

from __future__ import annotations

import re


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


def suggest(name: str, candidates: list[str]) -> str | None:
    """The candidate that is most likely a misspelling of `name`, or the other way round."""
    import difflib

    by_lower_case = {candidate.lower(): candidate for candidate in candidates}
    close = difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.7)
    return by_lower_case[close[0]] if close else None
