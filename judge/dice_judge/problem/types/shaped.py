"""An array that is declared distinct, sorted or rectangular. Such values are built, and not found by trying."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations, combinations_with_replacement, permutations, product
from random import Random
from typing import Any

from ...records import record
from ...text import clip
from .arrays import Array
from .base import MANY, Scalar, ValueType
from .bounds import Impossible
from .lengths import Length, capped, sequences_at
from .numbers import DRAWN_IN_BULK, Whole
from .strings import String

_CROWDED = 4  # With no more than this many values for each element, distinct ones are picked from a list of all.
_TRIES_PER_ELEMENT = 50


@record
class ShapedArray(Array):
    is_distinct: bool = False
    is_sorted: bool = False
    is_rectangular: bool = False

    @property
    def even_levels(self) -> range:
        """At each of these, all sequences are equally long. Strings count only as the rows of a String[]."""
        return range(1, max(2, self.depth)) if self.is_rectangular else range(0)

    def violation(self, value: Any, what: str) -> str | None:
        if violation := super().violation(value, what):
            return violation
        for level in self.even_levels:
            lengths = set(map(len, sequences_at(value, level)))
            if len(lengths) > 1:
                return f"{what} must be rectangular, but has rows of length {min(lengths)} and {max(lengths)}"
        if self.is_sorted and value != self._sorted(value):
            keys = list(map(self.item.order, value))
            index = next(index for index in range(1, len(value)) if keys[index] < keys[index - 1])
            return f"{what} must be sorted, but {what}[{index}] is less than the element before it"
        if self.is_distinct:
            in_order = self._sorted(value)
            for item, next_item in zip(in_order, in_order[1:], strict=False):
                if item == next_item:
                    return f"{what} must be distinct, but holds {clip(repr(item), 40)} twice"
        return None

    def _sorted(self, items: Iterable[Any]) -> list[Any]:
        return sorted(items, key=self.item.order)

    @cached_property
    def possible_length(self) -> Length:
        return self.length.at_most(self.item.count) if self.is_distinct or not self.item.count else self.length

    def generate(self, rng: Random, size: float | None) -> list[Any]:
        if self.is_rectangular:
            items = self._draw_rectangle(rng, size)
        elif self.is_distinct:
            items = self._draw_distinct(rng, self.possible_length.draw(rng, size))
        else:
            items = super().generate(rng, size)
        return self._sorted(items) if self.is_sorted else items

    def _draw_rectangle(self, rng: Random, size: float | None) -> list[Any]:
        widths = [self.levels[level].draw(rng, size) for level in self.even_levels]
        rows = self._with_widths(widths).generate(rng, size)
        cell_level = len(widths) + 1
        cells = sequences_at(rows, cell_level)
        if self.is_distinct or not cells or rng.random() < 0.5:
            return rows
        # A grid is often mostly one value, as a maze is mostly floor.
        return list(_thinned(rows, cell_level, rng.choice(cells), rng.choice((0.4, 0.7, 0.9)), rng))

    def _draw_distinct(self, rng: Random, length: int) -> list[Any]:
        if self.item.count <= _CROWDED * length:
            items = rng.sample(list(self.item.each_value()), length)
        else:
            items = self._draw_until_distinct(rng, length)
            rng.shuffle(items)  # The likeliest values were found first.
        if rng.random() < 0.15:
            items.sort(key=self.item.order, reverse=rng.random() < 0.5)
        return items

    def _draw_until_distinct(self, rng: Random, length: int) -> list[Any]:
        found: dict[Any, Any] = {}
        for _ in range(_TRIES_PER_ELEMENT if isinstance(self.item, Scalar) else 0):
            if length - len(found) >= DRAWN_IN_BULK:
                found.update((item, item) for item in self.item.generate_many(rng, length - len(found)))
        for _ in range(_TRIES_PER_ELEMENT * length + 1):
            if len(found) == length:
                return list(found.values())
            item = self.item.generate(rng, None)
            found[item if isinstance(self.item, Scalar) else repr(self.item.order(item))] = item
        raise Impossible

    @cached_property
    def count(self) -> int:
        if not self.is_rectangular:
            return self.possible_length.count(self._ways)
        total = 0
        for shape in self._each_shape():
            total += shape.count
            if total >= MANY:
                return MANY
        return total

    def _ways(self, length: int) -> int:
        values = self.item.count
        if not self.is_sorted:
            return math.perm(values, capped(length)) if self.is_distinct else int(values ** capped(length))
        places = values if self.is_distinct else max(length, values + length - 1)
        return math.comb(places, capped(min(length, places - length)))

    def each_value(self) -> Iterator[list[Any]]:
        """If it is rectangular, the empty array comes once for each width."""
        if self.is_rectangular:
            for shape in self._each_shape():
                yield from shape.each_value()
        elif not self.is_distinct and not self.is_sorted:
            yield from super().each_value()
        else:
            sorted_choice = combinations if self.is_distinct else combinations_with_replacement
            choose = sorted_choice if self.is_sorted else permutations
            for length in self.possible_length.each:
                yield from map(list, choose(self._sorted(self.item.each_value()) if length else (), length))

    def _each_shape(self) -> Iterator[ShapedArray]:
        return map(self._with_widths, product(*(self.levels[level].each for level in self.even_levels)))

    def _with_widths(self, widths: Sequence[int]) -> ShapedArray:
        return replace(self, item=_with_lengths(self.item, widths), is_rectangular=False)

    def conformed(self, value: list[Any]) -> list[Any]:
        items = super().conformed(value)
        if self.is_rectangular:
            widths = [min(map(len, sequences_at(items, level)), default=0) for level in self.even_levels]
            return self._with_widths(widths).conformed(items)
        if self.is_distinct and isinstance(self.item, Whole):
            items = _spread(items, self.item.bounds[1])
        return self._sorted(items) if self.is_sorted else items


def _with_lengths(type_: ValueType, lengths: Sequence[int]) -> ValueType:
    if not lengths or not isinstance(type_, (Array, String)):
        return type_
    exact = Length((lengths[0], lengths[0]))
    if isinstance(type_, String):
        return replace(type_, length=exact)
    return replace(type_, length=exact, item=_with_lengths(type_.item, lengths[1:]))


def _thinned(value: Any, cell_level: int, common: Any, share: float, rng: Random) -> Any:
    """That share of the cells becomes the common one."""
    if cell_level == 0:
        return common if rng.random() < share else value
    parts = [_thinned(part, cell_level - 1, common, share, rng) for part in value]
    return "".join(parts) if isinstance(value, str) else parts


def _spread(numbers: list[int], highest: int) -> list[int]:
    """Equal numbers move apart, and all keep their order."""
    spread = list(numbers)
    places = sorted(range(len(numbers)), key=numbers.__getitem__)
    previous = -math.inf
    for rank, place in enumerate(places):
        room_above = len(numbers) - 1 - rank
        previous = spread[place] = int(min(max(numbers[place], previous + 1), highest - room_above))
    return spread
