"""The answer of a function that does more than return: it may change its arguments, or raise an exception."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ...records import record
from ..types import NOTHING, STRING, ValueType


class Effect(NamedTuple):
    """What one call did. If it raised, nothing else counts."""

    result: Any = None
    changed: tuple[Any, ...] = ()  # These are the arguments that `changes` names, after the call.
    raised: tuple[str, ...] = ()  # The exception counts as each of these. The reference's counts as one.
    error: str = ""  # A driver describes the exception here, as it does any error.


@record
class Effects:
    """It stands in for the result's type, and its methods mean what those of a ValueType do.

    On the wire, a call that returned is its result and then its changed arguments. If exceptions are declared, one
    number comes first, with a bit for each that was raised. Unless that is 0, only a String with the error follows.
    """

    returns: ValueType
    changes: Mapping[str, ValueType]  # These have no constraints, since a call may well leave them.
    raises: Sequence[str]

    def encode(self, effect: Effect) -> Sequence[int]:
        if effect.raised:
            return [sum(1 << self.raises.index(name) for name in effect.raised), *STRING.encode(effect.error)]
        numbers = [0] if self.raises else []
        numbers += self.returns.encode(effect.result)
        for _, type_, value in self.changed_in(effect):
            numbers += type_.encode(value)
        return numbers

    def decode(self, numbers: Iterator[int]) -> Effect:
        if bits := next(numbers) if self.raises else 0:
            if not 0 < bits < 1 << len(self.raises):
                raise ValueError("no such exception is declared")
            raised = tuple(name for index, name in enumerate(self.raises) if bits >> index & 1)
            return Effect(raised=raised, error=STRING.decode(numbers))
        result = self.returns.decode(numbers)
        return Effect(result, tuple([type_.decode(numbers) for type_ in self.changes.values()]))

    def changed_in(self, effect: Effect) -> Iterator[tuple[str, ValueType, Any]]:
        return zip(self.changes, self.changes.values(), effect.changed, strict=False)

    def normalise(self, fields: tuple[Any, ...]) -> Effect:
        effect = Effect(*fields)
        changed = tuple(type_.normalise(value) for _, type_, value in self.changed_in(effect))
        return effect._replace(result=self.returns.normalise(effect.result), changed=changed)

    def violation(self, effect: Effect, what: str) -> str | None:
        if effect.raised:
            return None
        violations = [
            type_.violation(value, f"{name} after the call") for name, type_, value in self.changed_in(effect)
        ]
        return self.returns.violation(effect.result, what) or next(filter(None, violations), None)

    def as_data(self, effect: Effect) -> dict[str, Any]:
        if effect.raised:
            return {"raises": effect.raised[0]}
        changes = {name: type_.as_data(value) for name, type_, value in self.changed_in(effect)}
        return {"returns": self.returns.as_data(effect.result)} | ({"changes": changes} if changes else {})

    def in_python(self, effect: Effect) -> str:
        if effect.raised:
            return f"raise {effect.raised[0]}"
        changes = [f"{name} = {type_.in_python(value)}" for name, type_, value in self.changed_in(effect)]
        result = [] if changes and self.returns is NOTHING else [self.returns.in_python(effect.result)]
        return " and ".join(result + changes)
