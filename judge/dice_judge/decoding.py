"""The one place where a user's bytes become text. chardet picks the encoding; docs/architecture.md says why."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence

# Each further code page would be chosen for some files that are really in cp1252.
FILE_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_BYTE_ORDER_MARKS = r"\A(?:\ufeff|\xef\xbb\xbf)+"  # The second is UTF-8's, in a file that was then saved as cp1252.
_PADDING = "\x1a\0"  # Old Windows tools end a file with Ctrl-Z, or fill it up with zeros.
_CODING_LINE = re.compile(rb"(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")

promised: dict[bytes, Callable[[], str]] = {}  # read_ahead.py has already asked about these files.


def encoding_of(data: bytes, candidates: Sequence[str]) -> str:
    """Where no candidate fits, this is the last one."""
    import chardet

    found = chardet.detect(
        data,
        include_encodings=candidates,
        no_match_encoding=candidates[-1],
        max_bytes=len(data) + 1,
        compat_names=False,
    )
    return found["encoding"] or "utf-8"  # Binary data has no encoding.


def file_encoding(data: bytes) -> str:
    if data in promised and (encoding := promised[data]()):
        return encoding
    return encoding_of(_without_padding(data), [*_declared(data), *FILE_ENCODINGS])


def file_text(data: bytes) -> str:
    """A file's text, however it was saved. Lines end in LF and keep their numbers."""
    text = data.decode(file_encoding(data), "replace")
    text = text.encode(errors="replace").decode()  # UTF-7 can yield half a surrogate pair, which no file can hold.
    text = re.sub(_BYTE_ORDER_MARKS, "", text).rstrip(_PADDING)
    return re.sub(r"\r\r\n|\r\n?", "\n", text)


def _without_padding(data: bytes) -> bytes:
    """Padding would make the file look binary. The cut falls between two characters of any UTF form."""
    length = len(data.rstrip(_PADDING.encode()))
    return data[: 4 * math.ceil(length / 4)]


def _declared(data: bytes) -> list[str]:
    """The encoding that the file names in a coding line, as Python's own files may (PEP 263)."""
    from chardet.registry import lookup_encoding

    line = _CODING_LINE.match(data[:400])
    name = lookup_encoding(line[1].decode()) if line else None
    return [name] if name else []
