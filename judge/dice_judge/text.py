"""The one place where bytes become text, and where untrusted text becomes safe to show."""

from __future__ import annotations

import codecs
import re

# UTF-32 first: its little-endian mark starts like UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = rb"\A(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)"


def decode(data: bytes) -> str:
    """Read a file however it was saved. Lines end in LF and keep their numbers."""
    text = _characters(data).lstrip("\ufeff").rstrip("\x1a\0")
    return re.sub(r"\r\r\n|\r\n?", "\n", text)


def _characters(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    for encoding, high_bytes in (("utf-16-le", data[1:400:2]), ("utf-16-be", data[0:400:2])):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return data.decode(encoding, "replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    declared = re.match(_DECLARED, data[:400])
    for encoding in ("utf-8", *([declared[1].decode()] if declared else [])):
        try:
            text = data.decode(encoding)
            text.encode()  # some codecs yield lone surrogates
        except (ValueError, LookupError):
            continue
        return text
    # The second byte of a Shift JIS, GBK or Big5 character can be a backslash.
    # At the end of a comment it would swallow the next line.
    return re.sub(rb"(?<=[\x81-\xfe])\\(?=[ \t]*[\r\n])", b"?", data).decode("cp1252", "replace")


def printable(text: str) -> str:
    """One line that no terminal, XML parser or CI runner will take for a command."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    # CI runners obey "::name::" at the start of a line, and "##[name]" or "##vso[name]" anywhere.
    return re.sub(r"##(?=\w*\[)", "# #", re.sub(r"^(\s*):(?=:)", r"\1: ", text))


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def suggest(name: str, candidates: list[str]) -> str | None:
    """The candidate that is most likely a misspelling of `name`, or the other way round."""
    import difflib

    by_lower = {candidate.lower(): candidate for candidate in candidates}
    close = difflib.get_close_matches(name.lower(), by_lower, n=1, cutoff=0.7)
    return by_lower[close[0]] if close else None
