"""Follows one call of a Python submission inside the sandbox, and notes each line that changes a variable.

The notes go into a file as they come, since the call may never end. Each is a line of JSON: the file, the line, and the
new values by name. A last one has the line at which the call ended, and then a list of all the lines that ran. No
method of the submission's is called to show a value.
"""

import os
import sys
from collections import deque
from itertools import islice
from json import dumps
from os.path import commonprefix
from types import FrameType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

NOTES_FILE = "dice_judge_steps"  # execution/running/watching.py knows this name too.
MAX_WORK = 60_000  # It stops following once it has looked at so many lines and values.
MAX_PIECES = 500  # Of one variable, it looks at no more values than this.
MAX_DEPTH = 6
WIDTH = 60
BRACKETS: "dict[Any, str]" = {list: "[%s]", tuple: "(%s)", set: "{%s}", frozenset: "{%s}", deque: "deque([%s])"}


class Writer:
    """Writes one value as text."""

    def __init__(self) -> None:
        self.pieces = 0

    def text_of(self, value: "Any", depth: int = 0) -> "str | None":
        """None for what is no data, such as a function or an open file."""
        self.pieces += 1
        kind = type(value)
        if self.pieces > MAX_PIECES or depth > MAX_DEPTH:
            return "..."
        if kind is int:
            return repr(value) if value.bit_length() < 4000 else "a huge number"
        if kind in (str, bytes, bytearray):
            return repr(value[:MAX_PIECES])
        if kind in (float, bool, range, type(None)) or kind.__module__ in ("fractions", "decimal"):
            return repr(value)
        if isinstance(value, dict):
            pairs = (f"{self.part(key, depth)}: {self.part(item, depth)}" for key, item in dict.items(value))
            return "{" + self.joined(pairs) + "}"
        for base, brackets in BRACKETS.items():
            if isinstance(value, base):
                inside = self.joined(self.part(item, depth) for item in base.__iter__(value))
                comma = "," if base is tuple and tuple.__len__(value) == 1 else ""
                return "set()" if not inside and brackets[0] == "{" else brackets % (inside + comma)
        return None

    def part(self, value: "Any", depth: int) -> str:
        return self.text_of(value, depth + 1) or f"<{type(value).__name__}>"

    def joined(self, texts: "Iterator[str]") -> str:
        return ", ".join(islice(texts, max(1, MAX_PIECES - self.pieces)))


def variables_of(frame: FrameType) -> "Iterator[tuple[str, Any]]":
    """Its own, the globals that it names, and the attributes of the submission's objects among them."""
    named = {name: frame.f_globals[name] for name in frame.f_code.co_names if name in frame.f_globals}
    for name, value in {**named, **frame.f_locals}.items():
        if name.startswith("__"):
            continue
        yield name, value
        if type(value).__module__ == frame.f_globals.get("__name__"):
            attributes = getattr(value, "__dict__", {})
            yield from ((f"{name}.{attribute}", item) for attribute, item in attributes.items())


def around_change(old: str, new: str) -> str:
    start = len(commonprefix([old, new]))
    if len(new) > WIDTH and start > WIDTH - 15:
        new = "..." + new[start - WIDTH // 3 :]
    return new if len(new) <= WIDTH else new[: WIDTH - 3] + "..."


class Follower:
    def __init__(self, name_of: "Callable[[str], str | None]", fd: int) -> None:
        self.name_of = name_of  # This gives the name of one of the submission's files, and None for any other.
        self.fd = fd
        self.work = 0
        self.calls: list[Call] = []  # These have begun and not yet ended.
        self.last_place: tuple[str, int] = ("", 0)
        self.places: set[tuple[str, int]] = set()

    def on_call(self, frame: FrameType, event: str, value: "Any") -> "Any":
        code = frame.f_code
        file = self.name_of(code.co_filename)
        is_expression = code.co_name.startswith("<") and code.co_name != "<module>"
        if file is None or is_expression:
            return None
        call = Call(self, file, frame)
        if self.calls:
            self.note(file, frame.f_lineno, call.arguments_from(self.calls[-1], frame))
        self.calls.append(call)
        return call.on_event

    def note(self, file: str, line: int, changes: "dict[str, str] | list[tuple[str, int]]") -> None:
        if changes != {}:
            os.write(self.fd, dumps([file, line, changes]).encode() + b"\n")

    def look_at(self, frame: FrameType) -> "dict[str, tuple[Any, str]]":
        """Each variable's value, and its text."""
        variables = {}
        for name, value in variables_of(frame):
            writer = Writer()
            if (text := writer.text_of(value)) is not None:
                variables[name] = value, text
            self.work += writer.pieces
        self.work += 5
        if self.work > MAX_WORK:
            sys.settrace(None)
        return variables

    def finish(self) -> None:
        is_following = sys.gettrace() is not None
        sys.settrace(None)
        if is_following:
            self.note(*self.last_place, sorted(self.places))


class Call:
    """One that is under way."""

    def __init__(self, follower: Follower, file: str, frame: FrameType) -> None:
        self.follower = follower
        self.file = file
        self.line = frame.f_lineno  # This line is being run.
        self.variables = follower.look_at(frame)

    def on_event(self, frame: FrameType, event: str, value: "Any") -> "Any":
        follower = self.follower
        variables = follower.look_at(frame)
        changes = {}
        for name, (_, text) in variables.items():
            _, old_text = self.variables.get(name, (None, ""))
            if text != old_text:
                changes[name] = around_change(old_text, text)
        follower.note(self.file, self.line, changes)
        self.variables = variables
        self.line = frame.f_lineno or self.line
        follower.places.add((self.file, self.line))
        if event == "return":
            follower.last_place = self.file, self.line
            follower.calls.pop()
            if follower.calls:
                follower.calls[-1].learn_from(self)
        return self.on_event

    def arguments_from(self, caller: "Call", frame: FrameType) -> "dict[str, str]":
        """They are new variables. A list that it is merely handed needs no second showing."""
        shared = {id(value) for value, _ in caller.variables.values() if isinstance(value, (list, dict, set))}
        own = {name: self.variables[name] for name in frame.f_code.co_varnames if name in self.variables}
        return {name: around_change("", text) for name, (value, text) in own.items() if id(value) not in shared}

    def learn_from(self, helper: "Call") -> None:
        """What a helper changed in a list that both hold has been noted at the helper's own line."""
        texts = {id(value): text for value, text in helper.variables.values()}
        self.variables = {name: (value, texts.get(id(value), text)) for name, (value, text) in self.variables.items()}


def start(name_of: "Callable[[str], str | None]") -> Follower:
    follower = Follower(name_of, os.open(NOTES_FILE, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600))
    sys.settrace(follower.on_call)
    return follower
