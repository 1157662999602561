"""Reads a driver's replies. The submission can write to that channel, so every byte is suspect."""

from __future__ import annotations

import re
from typing import NamedTuple

from .language import Fault

_KINDS = {
    b"=": "value",
    b"?": "odd",  # not of the declared type
    b"E": "error",
    b"S": "crash",  # an error that is costly to repeat, such as a stack overflow
    b"X": "exit",
    b"M": "memory",
    b"D": "died",
    b"C": "form",
    b"K": "loaded",
    b"T": "timed",
}


class Reply(NamedTuple):
    kind: str  # one of the above, or the cause with which the process ended
    payload: bytes = b""
    fresh: bool = False  # no earlier call can have had a hand in it


def parse(line: bytes, tag: bytes) -> Reply:
    """`tag` ends in a space. Its random part keeps stray writes from passing for replies."""
    size = len(tag)
    kind = _KINDS.get(line[size : size + 1])
    if kind and line.startswith(tag) and line[size + 1 : size + 2] in (b" ", b"\n") and line.endswith(b"\n"):
        return Reply(kind, line[size + 2 : -1])
    return Reply("protocol")


def text_of(payload: bytes) -> str:
    # Addresses differ from run to run, and the same seed must give the same report.
    return re.sub(r" at 0x[0-9a-f]+", "", payload[:600].decode(errors="replace"))


def fault_of(payload: bytes) -> Fault:
    lines, _, text = payload.partition(b" ")
    numbers = (int(number) for number in re.findall(rb"\d{1,9}", lines[:100]))
    return Fault(text_of(text), tuple(filter(None, numbers)))
