"""Varies a smallest input, which is often all zeros, into ones of its shape whose values can be told apart."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import Any

from ...model import Args
from ...problem.signatures.signature import Signature
from ...problem.types.base import Pick
from .shrink import size

_MOST_VALUES = 8  # In a longer input, the plain values are filler that sets the others off.
_FEWEST_CHOICES = 2
_DRAWS = 150


def variations(signature: Signature, args: Args) -> list[Args]:
    """Those that tell more than `args`, the best first. Some may be illegal."""
    if size(signature.types, args)[0] > 3 * _MOST_VALUES:
        return []
    values = _values_in(signature, args)
    tells_enough = len(set(values)) == len(values) and all(values)
    if tells_enough or len(values) > _MOST_VALUES:
        return []
    rng = Random(0)
    drawn = (signature.conformed(_with_values(signature, args, _picker(rng))) for _ in range(_DRAWS))
    distinct = {signature.encode_args(new): new for new in drawn}.values()
    length = size(signature.types, args)[0]
    ranked = [(_dullness(signature, new), size(signature.types, new), new) for new in distinct]
    ranked.sort(key=lambda entry: entry[:2])
    dullness = _dullness(signature, args)
    return [new for its_dullness, its_size, new in ranked if its_dullness < dullness and its_size[0] == length]


def empty_parts(args: Args) -> int:
    return sum(hasattr(value, "__len__") and len(value) == 0 for value in args)


def _picker(rng: Random) -> Pick:
    """The fault may need some values as they are, or those that are equal to stay so."""
    share_kept = rng.choice((0, 0, 0.3, 0.6))
    keeps_equals = rng.random() < 0.3
    picked: dict[Any, Any] = {}

    def pick(value: Any, choices: Sequence[Any]) -> Any:
        if keeps_equals and value in picked:
            return picked[value]
        is_kept = len(choices) < _FEWEST_CHOICES or rng.random() < share_kept
        picked[value] = value if is_kept else rng.choice(choices)
        return picked[value]

    return pick


def _with_values(signature: Signature, args: Args, pick: Pick) -> Args:
    pairs = zip(signature.types, args, strict=True)
    return tuple(type_.with_leaves(value, lambda scalar, leaf: scalar.redrawn(leaf, pick)) for type_, value in pairs)


def _values_in(signature: Signature, args: Args) -> list[Any]:
    """The numbers and letters that others could stand in for."""
    values = []

    def note(value: Any, choices: Sequence[Any]) -> Any:
        if len(choices) >= _FEWEST_CHOICES:
            values.append(value)
        return value

    _with_values(signature, args, note)
    return values


def _dullness(signature: Signature, args: Args) -> int:
    """How many of its values are repeats, or change nothing in a sum or a product."""
    values = _values_in(signature, args)
    return len(values) - len(set(values)) + 2 * values.count(0) + values.count(1)
