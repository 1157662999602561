"""Reads a driver's replies. The submission can write to that channel, so every byte is suspect."""

from __future__ import annotations

import re
from enum import Enum, auto
from typing import NamedTuple

from ...model import Fault, FaultKind, Place


class Kind(Enum):
    """How a call ended."""

    VALUE = auto()
    UNKEPT = auto()  # A long wrong value came back, and was dropped to save memory.
    WRONG_TYPE = auto()  # What came back is not of the declared type.
    HUGE = auto()  # What came back is so long that every such case would take a while.
    ERROR = auto()
    CRASH = auto()  # This is an error that is costly to repeat, such as a stack overflow.
    EXIT = auto()  # The submission asked to exit, and the driver caught that.
    FORK_DIED = auto()
    PROCESS_DIED = auto()
    PROTOCOL = auto()  # Something other than the driver wrote to its channel.
    RAN = auto()  # A whole program has ended. Its adapter turns this into another kind.
    PRINTED = auto()  # A whole program has ended well, and the payload is its output.

    # Each of these limits can end a call.
    CPU = auto()
    WALL = auto()
    MEMORY = auto()
    OUTPUT = auto()
    DISK = auto()
    PROCESSES = auto()
    STALLED = auto()  # The submission and the interactor wait for each other.
    STOPPED = auto()  # The driver stopped a fork that outlasted its patience.

    # These answer requests to load and to time.
    LOADED = auto()
    NOT_LOADED = auto()
    TIMED = auto()

    @property
    def is_costly(self) -> bool:
        """Whether a call that ends in this way takes its process with it."""
        return self not in _SURVIVED


STACK_OVERFLOW = "Stack overflow: the recursion is endless or too deep."
MAX_PLACES = 8  # A fault names no more than this.
_SURVIVED = (
    Kind.VALUE,
    Kind.UNKEPT,
    Kind.WRONG_TYPE,
    Kind.ERROR,
    Kind.EXIT,
    Kind.FORK_DIED,
    Kind.PRINTED,
    Kind.STOPPED,
)
_KINDS_BY_LETTER = {
    b"=": Kind.VALUE,
    b"?": Kind.WRONG_TYPE,
    b"H": Kind.HUGE,
    b"E": Kind.ERROR,
    b"S": Kind.CRASH,
    b"X": Kind.EXIT,
    b"M": Kind.MEMORY,
    b"D": Kind.FORK_DIED,
    b"Z": Kind.STOPPED,
    b"P": Kind.RAN,
    b"O": Kind.OUTPUT,
    b"K": Kind.LOADED,
    b"C": Kind.NOT_LOADED,
    b"T": Kind.TIMED,
}


class Usage(NamedTuple):
    """What a case cost. A whole program has its CPU time here, and a call only a rough time on the clock."""

    seconds: float = 0.0
    peak: int = 0  # Where the case had a process of its own, or ended one, that had so many resident bytes.


class Reply(NamedTuple):
    kind: Kind
    payload: bytes = b""
    fresh: bool = False  # No earlier call can have had a hand in it.
    usage: Usage = Usage()


def parse(line: bytes, tag: bytes, seconds: float = 0.0) -> Reply:
    """`tag` ends in a space. Its random part keeps stray writes from passing for replies."""
    if not line.startswith(tag) or not line.endswith(b"\n"):
        return Reply(Kind.PROTOCOL)
    letter, _, payload = line[len(tag) : -1].partition(b" ")
    if letter not in _KINDS_BY_LETTER:
        return Reply(Kind.PROTOCOL)
    return Reply(_KINDS_BY_LETTER[letter], payload, False, Usage(seconds))


def crash(text: str, places: tuple[Place, ...] = ()) -> Reply:
    """A reply that the judge gives in the driver's stead."""
    return Reply(Kind.CRASH, payload_of(Fault(text, places)))


def text_of(payload: bytes) -> str:
    text = payload[:600].decode(errors="replace")
    # Addresses differ from run to run, and the same seed must give the same report.
    return re.sub(r" at 0x[0-9a-f]+", "", text)


def fault_of(payload: bytes) -> Fault:
    """The payload holds places, and then a message. A place's file is named as the compiler knew it."""
    from urllib.parse import unquote

    listing, _, message = payload.partition(b" ")
    places = []
    for item in listing.decode(errors="replace").split(",", 2 * MAX_PLACES):
        file, _, number = item.rpartition(":")
        if re.fullmatch(r"[1-9][0-9]{0,8}", number):
            places.append(Place(int(number), unquote(file)))
    text = text_of(message)
    if signal := re.match(r"SIG[A-Z]+", text):
        return Fault(text, tuple(places), FaultKind.SIGNAL, signal[0])
    return Fault(text, tuple(places))


def payload_of(fault: Fault) -> bytes:
    """The inverse of `fault_of`."""
    from urllib.parse import quote

    listing = ",".join(f"{quote(place.file)}:{place.line}" for place in fault.places)
    return f"{listing or 0} {fault.text}".encode()
