"""Values as the drivers see them: a run of signed 64-bit integers in decimal, separated by spaces.

An array is its length, then its elements. A String is an array of UTF-8 bytes. A char is its code, a boolean
0 or 1, and a double its IEEE 754 bits. So nothing is ever quoted, escaped or rounded.
A tuple is its parts, a set an array, a dict an array of pairs, an optional an array of at most one, and None 0.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from typing import Any, Protocol

_MAX_DIGITS = 20  # The lowest 64-bit number takes this many characters, with its sign.
_OUTLINE = bytes(ord("0" if chr(byte) in "-0123456789" else " " if byte == 32 else "?") for byte in range(256))


class Codec(Protocol):
    def encode(self, value: Any) -> Sequence[int]: ...

    def decode(self, numbers: Iterator[int]) -> Any: ...


def encode(types: Sequence[Codec], values: Sequence[Any]) -> bytes:
    numbers: list[int] = []
    for type_, value in zip(types, values, strict=True):
        numbers += type_.encode(value)
    form = b" %d" if set(map(type, numbers)) == {int} else b" %a"  # A known mistake may give 2.5 or None for an int.
    return (form * len(numbers) % tuple(numbers))[1:]  # A join takes twice as long.


def decode(types: Sequence[Codec], data: bytes) -> list[Any]:
    """The inverse of `encode`. Raises ValueError for anything else: `data` may come from a submission."""
    import json  # Its parser is twice as quick as `int` on each word, and holds no string for each.

    outline = data.translate(_OUTLINE)
    if b"?" in outline:
        raise ValueError("this is not a run of numbers")
    if b"0" * (_MAX_DIGITS + 1) in outline:
        raise ValueError("a number is too long")
    while b"  " in data:
        data = data.replace(b"  ", b" ")
    numbers = iter(json.loads(b"[%s]" % data.strip().replace(b" ", b",")))
    try:
        values = [type_.decode(numbers) for type_ in types]
    except (StopIteration, OverflowError, struct.error) as error:
        raise ValueError("a value is malformed") from error
    if next(numbers, None) is not None:
        raise ValueError("numbers are left over")
    return values
