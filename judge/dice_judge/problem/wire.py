"""Values as the drivers see them: a run of signed 64-bit integers in decimal, separated by spaces.

An array is its length, then its elements. A String is an array of UTF-8 bytes. A char is its code, a boolean
0 or 1, and a double its IEEE 754 bits. So nothing is ever quoted, escaped or rounded.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from .values import base_of, is_array


def encode(types: Sequence[str], values: Sequence[Any]) -> bytes:
    numbers: list[int] = []
    for type_, value in zip(types, values, strict=True):
        _put(type_, value, numbers)
    return " ".join(map(str, numbers)).encode()


def decode(types: Sequence[str], data: bytes) -> list[Any]:
    """The inverse of `encode`. Raises ValueError for anything else: `data` may come from a submission."""
    if data.strip(b"0123456789- ") or len(max(tokens := data.split(), key=len, default=b"")) > 20:
        raise ValueError("not a run of numbers")
    numbers = map(int, tokens)
    try:
        values = [_take(type_, numbers) for type_ in types]
    except (StopIteration, OverflowError, struct.error) as error:
        raise ValueError("malformed value") from error
    if next(numbers, None) is not None:
        raise ValueError("numbers left over")
    return values


def _put(type_: str, value: Any, numbers: list[int]) -> None:
    if type_ in ("int[]", "long[]", "String"):
        items = value.encode() if type_ == "String" else value
        numbers += (len(items), *items)
    elif is_array(type_):
        numbers.append(len(value))
        for item in value:
            _put(base_of(type_), item, numbers)
    elif type_ == "double":
        numbers += struct.unpack("q", struct.pack("d", value))
    else:
        numbers.append(ord(value) if type_ == "char" else int(value))


def _take(type_: str, numbers: Iterator[int]) -> Any:
    number = next(numbers)
    if type_ in ("int[]", "long[]", "String"):
        items = list(islice(numbers, number))
        if len(items) != number:
            raise ValueError("array cut short")
        # Bytes that are not UTF-8 stay distinct from every legal String.
        return bytes(items).decode("utf-8", "surrogateescape") if type_ == "String" else items
    if is_array(type_):
        if number < 0:
            raise ValueError("negative length")
        return [_take(base_of(type_), numbers) for _ in range(number)]
    if type_ == "double":
        return struct.unpack("d", struct.pack("q", number))[0]
    if type_ == "boolean":
        return number != 0
    return chr(number) if type_ == "char" else number
