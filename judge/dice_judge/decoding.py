"""The one place where a user's bytes become text. docs/architecture.md says why ftfy does it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

_BYTE_ORDER_MARKS = r"\A(?:\ufeff|\xef\xbb\xbf)+"  # The second is UTF-8's, in a file that was then saved as cp1252.
_PADDING = "\x1a\0"  # Old Windows tools end a file with Ctrl-Z, or fill it up with zeros.
_TELLING_CHARACTERS = 64  # In UTF-32, or UTF-16 without its mark, this much of a text seems to hold zeros.
CHUNK_BYTES = 2**18
_NOT_ASCII = bytes(range(128, 256))
SAVE_IT = "it is not in UTF-8, so its letters outside ASCII may be misread; save it as UTF-8"
SAVE_AS_UTF_8 = "UTF-32, and UTF-16 without a byte order mark, are not read: save it as UTF-8"


def file_text(data: bytes) -> str:
    """A file's text, however it was saved. Lines end in LF and keep their numbers. A binary file gives zeros."""
    encoding = _encoding_of(data).removeprefix("sloppy-")  # That form of cp1252 has no Ctrl-Z.
    text = data.decode(encoding, "replace")
    text = text.encode(errors="replace").decode()  # No file can hold half a surrogate pair.
    text = re.sub(_BYTE_ORDER_MARKS, "", text).rstrip(_PADDING)
    return re.sub(r"\r\r\n|\r\n?", "\n", text)


def file_chunks(path: bytes) -> Iterator[bytes]:
    """As `file_text`, but in UTF-8 and in pieces. The start of a long file tells its encoding."""
    with open(path, "rb") as file:
        start = file.read(CHUNK_BYTES + 1)
    if len(start) <= CHUNK_BYTES:
        yield file_text(start).encode()
        return
    encoding = _encoding_of(start.rstrip(_NOT_ASCII)).removeprefix("sloppy-")  # Its last letter may be cut in two.
    with open(path, encoding="utf-8" if encoding.startswith("utf-8") else encoding, errors="replace") as text:
        chunk = re.sub(_BYTE_ORDER_MARKS, "", text.read(CHUNK_BYTES))
        while following := text.read(CHUNK_BYTES):
            yield chunk.encode()
            chunk = following
    yield chunk.rstrip(_PADDING).encode()


def is_guessed(data: bytes) -> bool:
    """Whether nothing says what its bytes outside ASCII mean, so that they may be misread."""
    return not data.isascii() and not _encoding_of(data).startswith("utf") and not _declared_encoding(data)


def is_unicode_file(path: bytes) -> bool:
    """For a file of any size."""
    for encoding in ("utf-8", "utf-16"):  # The second needs its byte order mark.
        with suppress(UnicodeError), open(path, encoding=encoding) as text:
            start = text.read(_TELLING_CHARACTERS)
            while text.read(CHUNK_BYTES):
                pass
            return "\0" not in start.rstrip(_PADDING)
    return False


def _encoding_of(data: bytes) -> str:
    from ftfy import guess_bytes

    try:
        _, encoding = guess_bytes(data)
    except UnicodeDecodeError:  # It has the mark of UTF-16, and is cut short or damaged.
        return "utf-16"
    if encoding.startswith("utf"):
        return encoding
    return _declared_encoding(data) or encoding


def _declared_encoding(data: bytes) -> str | None:
    """The code page that a Python file names in a coding line, on which the meaning of its strings rests."""
    from tokenize import detect_encoding

    # A coding line is one of the first two. tokenize refuses them if a comment there has letters of that code page.
    start = data[:400].decode("ascii", "ignore").encode()
    lines = iter(start.splitlines())
    try:
        encoding, _ = detect_encoding(lines.__next__)  # Without a coding line, this is UTF-8.
        data.decode(encoding)
    except (SyntaxError, LookupError, ValueError):
        return None  # The file is not in that encoding, or there is none of that name.
    return encoding
