"""The size of an input, and smaller copies of it. Timing those shows how a solution's time grows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...model import Args
from ...records import record
from ..types import Array, Collection, Number, String, ValueType, Whole
from .signature import Signature

SMALLEST = 4  # No copy is smaller than this.
_LONG = 32  # A shorter sequence beside a longer one is a setting, as the coins are beside the prices.


@record
class Size:
    """The parameters that make up the size of some inputs."""

    signature: Signature
    places: Sequence[int]  # These shrink together. The first gives the size.

    @property
    def words(self) -> str:
        param = self.signature.params[self.places[0]]
        if self.signature.target.is_object:
            return "the number of calls"
        return f"the length of {param.name}" if param.type.has_length else f"the value of {param.name}"

    def of(self, args: Args) -> int:
        return _amount(args[self.places[0]])

    def scaled(self, args: Args, share: float) -> Args:
        """A sequence keeps its start, unless it is sorted. The result may be illegal."""
        types = self.signature.types
        cut = [_cut(types[index], value, share) if index in self.places else value for index, value in enumerate(args)]
        return self.signature.conformed(tuple(cut))


def size_in(signature: Signature, largest: Args) -> Size | None:
    """Its long sequences, with the numbers that their lengths depend on. Without sequences, its whole numbers."""
    types = signature.types
    sequences = [index for index, type_ in enumerate(types) if _can_be_cut(type_)]
    numbers = [index for index, type_ in enumerate(types) if isinstance(type_, Whole)]
    measured = sorted(sequences or numbers, key=lambda index: -_amount(largest[index]))
    if not measured:
        return None
    long = [index for index in measured[1:] if _amount(largest[index]) >= _LONG]
    lengths = [index for index in numbers if signature.names[index] in signature.sizes]
    return Size(signature, [measured[0], *long, *lengths])


def _can_be_cut(type_: ValueType) -> bool:
    return type_.has_length and isinstance(type_, (Array, Collection, String))


def _amount(value: Any) -> int:
    return abs(value) if isinstance(value, int) else len(value)


def _cut(type_: ValueType, value: Any, share: float) -> Any:
    kept = round(share * _amount(value))
    if isinstance(type_, Whole):
        return kept if value > 0 else -kept
    if isinstance(type_, Collection):
        return type_.assembled(type_.listed(value)[:kept])
    if isinstance(type_, Array) and _can_be_cut(type_.item) and all(2 * len(row) >= len(value) for row in value):
        return [_cut(type_.item, row, share) for row in value[:kept]]  # A grid shrinks on both sides.
    if isinstance(type_, Array) and isinstance(type_.item, Number) and sorted(value) in (value, value[::-1]):
        return [value[index * len(value) // kept] for index in range(kept)]  # Its start would have only alike values.
    return value[:kept]
