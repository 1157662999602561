"""An answer is all that counts of a call: its result, and perhaps its arguments, its exception and what it printed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import field
from functools import cached_property
from typing import Any, NamedTuple

from ...model import JudgeError
from ...records import record
from ..types import NOTHING, STRING, ValueType
from ..yaml_nodes import Node


class Effect(NamedTuple):
    """What one call did. If it raised, nothing else counts."""

    result: Any = None
    changed: tuple[Any, ...] = ()  # These are the arguments that `changes` names, after the call.
    raised: tuple[str, ...] = ()  # The exception counts as each of these. The reference's counts as one.
    error: str = ""  # A driver describes the exception here, as it does any error.
    printed: str = ""


@record
class Effects:
    """The form of an answer. Its methods mean what those of a ValueType do.

    On the wire, a call that returned is its result, its changed arguments, and a String with what it printed if that
    counts. If exceptions are declared, one number comes first, with a bit for each that was raised. Unless that is 0,
    only a String with the error follows.
    """

    returns: ValueType
    changes: Mapping[str, ValueType] = field(default_factory=dict)  # A call may well leave their constraints.
    raises: Sequence[str] = ()
    prints: bool = False

    @cached_property
    def is_only_result(self) -> bool:
        return not (self.changes or self.raises or self.prints)

    def encode(self, effect: Effect) -> Sequence[int]:
        if self.is_only_result:
            return self.returns.encode(effect.result)
        if effect.raised:
            return [sum(1 << self.raises.index(name) for name in effect.raised), *STRING.encode(effect.error)]
        numbers = [0] if self.raises else []
        numbers += self.returns.encode(effect.result)
        for _, type_, value in self.changed_in(effect):
            numbers += type_.encode(value)
        return [*numbers, *STRING.encode(effect.printed)] if self.prints else numbers

    def decode(self, numbers: Iterator[int]) -> Effect:
        if bits := next(numbers) if self.raises else 0:
            if not 0 < bits < 1 << len(self.raises):
                raise ValueError("no such exception is declared")
            raised = tuple(name for index, name in enumerate(self.raises) if bits >> index & 1)
            return Effect(raised=raised, error=STRING.decode(numbers))
        result = self.returns.decode(numbers)
        changed = tuple([type_.decode(numbers) for type_ in self.changes.values()])
        return Effect(result, changed, printed=STRING.decode(numbers) if self.prints else "")

    def changed_in(self, effect: Effect) -> Iterator[tuple[str, ValueType, Any]]:
        return zip(self.changes, self.changes.values(), effect.changed, strict=False)

    def normalise(self, fields: tuple[Any, ...]) -> Effect:
        """The fields are those that the engine gives."""
        result, changed, raised, _, printed = fields
        if raised:
            return Effect(raised=raised[:1])
        changed = tuple(type_.normalise(value) for type_, value in zip(self.changes.values(), changed, strict=True))
        return Effect(self.returns.normalise(result), changed, printed=printed)

    def violation(self, effect: Effect, what: str) -> str | None:
        if effect.raised:
            return None
        violations = [
            type_.violation(value, f"{name} after the call") for name, type_, value in self.changed_in(effect)
        ]
        return self.returns.violation(effect.result, what) or next(filter(None, violations), None)

    def as_data(self, effect: Effect) -> Any:
        if self.is_only_result:
            return self.returns.as_data(effect.result)
        if effect.raised:
            return {"raises": effect.raised[0]}
        data = {"returns": self.returns.as_data(effect.result)}
        if self.changes:
            data["changes"] = {name: type_.as_data(value) for name, type_, value in self.changed_in(effect)}
        return data | ({"prints": effect.printed} if self.prints else {})

    def in_python(self, effect: Effect) -> str:
        if effect.raised:
            return f"raise {effect.raised[0]}"
        others = [f"{name} = {type_.in_python(value)}" for name, type_, value in self.changed_in(effect)]
        others += [f"print {effect.printed!r}" if effect.printed else "print nothing"] if self.prints else []
        result = [] if others and self.returns is NOTHING else [self.returns.in_python(effect.result)]
        return " and ".join(result + others)

    def parse(self, nodes: Mapping[str, Node], known: Effect | None, lacking: Callable[[str], JudgeError]) -> Effect:
        """The answer that these keys of a case state. What they leave out is taken from the `known` one."""
        if "raises" in nodes:
            name = nodes["raises"].text("raises")
            if name not in self.raises or len(nodes) > 1:
                raise nodes["raises"].error(f"raises must be one of {', '.join(self.raises)}, and stand alone")
            return Effect(raised=(name,))
        if not known:
            needed = {"expected": self.returns is not NOTHING, "prints": self.prints}
            for key in (key for key, is_needed in needed.items() if is_needed and key not in nodes):
                raise lacking(key)
        effect = known or Effect()
        result = self.returns.parse(nodes["expected"], "expected") if "expected" in nodes else effect.result
        changed = dict(zip(self.changes, effect.changed, strict=False))
        stated = nodes["changes"].fields("changes", [], list(self.changes)) if "changes" in nodes else {}
        changed |= {name: self.changes[name].parse(node, name) for name, node in stated.items()}
        if len(changed) < len(self.changes):
            raise lacking("changes")
        printed = nodes["prints"].text("prints") if "prints" in nodes else effect.printed
        return Effect(result, tuple(changed[name] for name in self.changes), printed=printed)

    @property
    def keys(self) -> list[str]:
        """Those with which a case may state its answer."""
        others = {"changes": self.changes, "raises": self.raises, "prints": self.prints}
        return ["expected", *(key for key, counts in others.items() if counts)]

    def as_keys(self, data: Any) -> dict[str, Any]:
        """`data` is the answer as a report holds it."""
        if self.is_only_result:
            return {"expected": data}
        keys = {"expected" if key == "returns" else key: value for key, value in data.items()}
        if self.returns is NOTHING and len(keys) > 1:
            del keys["expected"]
        return keys


def printed_lines(text: str) -> list[str]:
    """White space at the end of a line or of the text does not count."""
    return [line.rstrip() for line in text.rstrip().split("\n")]
