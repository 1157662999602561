"""Shortens together what problem.yaml ties together: parallel arrays, a grid's columns, and the number of either."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import Any

from ...model import Args
from ...problem.signature import Signature
from ...problem.types import ShapedArray
from ...problem.types.bounds import Measure
from ...problem.types.lengths import sequences_at, spans


def shorter_as_declared(signature: Signature, args: Args) -> Iterator[Args]:
    """The dimensions take turns, as the parameters do in the other passes."""
    each = [_shorter(signature.named(args), dimension) for dimension in _dimensions(signature)]
    return filter(None, chain.from_iterable(zip_longest(*each)))


def _dimensions(signature: Signature) -> list[set[Measure]]:
    """Each is a set of lengths and numbers that move together."""
    dimensions: list[set[Measure]] = []
    for param in signature.params:
        even_levels = param.type.even_levels if isinstance(param.type, ShapedArray) else ()
        for level, length in enumerate(param.type.levels):
            low, high = length.formulas or (None, None)
            tied = low.measures & high.measures if low and high else frozenset()
            if tied or level in even_levels:
                linked = {Measure(param.name, level), *tied}
                others = [dimension for dimension in dimensions if not dimension & linked]
                merged = linked.union(*(dimension for dimension in dimensions if dimension & linked))
                dimensions = [*others, merged]
    return dimensions


def _shorter(values: dict[str, Any], dimension: set[Measure]) -> Iterator[Args]:
    sequences = [one for name, level in dimension if level is not None for one in sequences_at(values[name], level)]
    for start, stop in spans(max(map(len, sequences), default=0)):
        shorter = dict(values)
        for name, level in dimension:
            if level is not None:
                shorter[name] = _without(shorter[name], level, start, stop)
            elif isinstance(values[name], int):
                shorter[name] -= stop - start
        yield tuple(shorter.values())


def _without(value: Any, level: int, start: int, stop: int) -> Any:
    if level == 0:
        return value[:start] + value[stop:]
    return [_without(item, level - 1, start, stop) for item in value]
