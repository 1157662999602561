"""An array of any other type."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import field, replace
from functools import cached_property, partial
from itertools import chain, product, repeat
from random import Random
from typing import Any

from ...records import record
from ...text import clip
from ..yaml_nodes import Node
from .base import Compound, Declared, Notation, Trait, ValueType
from .bounds import Earlier
from .lengths import Length, capped, positions, sequence_traits, sequences_at
from .numbers import DRAWN_IN_BULK, Number, Whole
from .strings import Char

_PYTHON_NAMES = {"double": "float", "boolean": "bool", "String": "str"}


@record
class Array(Compound):
    item: ValueType
    length: Length = Length()
    is_list: bool = field(default=False, kw_only=True)  # It is spelt `list`, so Python must return one.
    python_type = list
    has_length = True

    @property
    def name(self) -> str:
        return f"list[{name_within(self.item)}]" if self.is_list else f"{bracketed(self.item.name)}[]"

    @property
    def python_name(self) -> str:
        return f"list[{self.item.python_name}]"

    @property
    def driver_name(self) -> str:
        return f"{'list' if self.is_list else 'array'} {self.item.driver_name}"

    @cached_property
    def is_plain(self) -> bool:
        return self.item.is_plain

    @property
    def depth(self) -> int:
        """How many pairs of brackets its name has."""
        return 1 + self.item.depth if isinstance(self.item, Array) else 1

    @property
    def parts(self) -> Sequence[ValueType]:
        return [self.item]

    def pieces(self, value: list[Any]) -> Iterable[tuple[ValueType, Any]]:
        return zip(repeat(self.item), value)

    def constrained(self, declared: Declared, length_key: str = "length") -> ValueType:
        length = Length.read(declared, length_key)
        array = replace(self, item=self.item.constrained(declared, f"item_{length_key}"), length=length)
        return declared.shaped(array) if length_key == "length" else array

    @property
    def levels(self) -> list[Length]:
        return [self.length, *self.item.levels]

    @cached_property
    def depends(self) -> bool:
        return self.length.formulas is not None or super().depends

    def given(self, earlier: Earlier) -> ValueType:
        if not self.depends:
            return self
        return replace(self, item=self.item.given(earlier), length=self.length.given(earlier))

    def parse(self, node: Node, what: str) -> list[Any]:
        label = f"an element of {what}"
        return [self.item.parse(item, label) for item in node.items(what)]

    def normalise(self, value: Any) -> Any:
        if isinstance(value, (list, tuple, range)):
            return list(value if type(self.item) is Whole else map(self.item.normalise, value))
        if isinstance(value, str) and isinstance(self.item, Char):
            return list(value)
        return value

    def in_python(self, value: list[Any]) -> str:
        return repr(value) if self.is_plain or isinstance(value, tuple) else f"[{self.pieces_in_python(value)}]"

    def matches(self, expected: list[Any], actual: list[Any], tolerance: float) -> bool:
        if isinstance(self.item, Whole):  # This is the common case, and needs no call for each element.
            return list(expected) == list(actual)
        return super().matches(expected, actual, tolerance)

    def first_missing(self, wanted: list[Any], given: list[Any], tolerance: float) -> list[Any]:
        """An element that `wanted` has more often than `given`, in a list of at most one."""
        order = self.item.order

        def take(item: Any, elements: list[Any]) -> bool:
            """Remove the last element that is like the item, if there is one."""
            for place in reversed(range(len(elements))):
                if self.item.matches(item, elements[place], tolerance):
                    del elements[place]
                    return True
            return False

        # Doubles need not sort alike in both. Setting the larger elements aside keeps the work linear all the same.
        unused = sorted(given, key=order)
        skipped = []
        for item in sorted(wanted, key=order, reverse=True):
            while unused and order(unused[-1]) > order(item) and not self.item.matches(item, unused[-1], tolerance):
                skipped.append(unused.pop())
            if unused and self.item.matches(item, unused[-1], tolerance):
                unused.pop()
            elif not take(item, skipped) and not take(item, unused):
                return [item]
        return []

    def matches_in_any_order(self, expected: list[Any], actual: list[Any], tolerance: float) -> bool:
        return len(expected) == len(actual) and not self.first_missing(expected, actual, tolerance)

    def violation(self, value: Any, what: str) -> str | None:
        if not isinstance(value, list):
            return f"{what} must be a list, not {clip(repr(value), 40)}"
        if violation := self.length.violation(value, what, "element"):
            return violation
        if not self.item.all_legal(value):
            for index, item in enumerate(value):
                if violation := self.item.violation(item, f"{what}[{index}]"):
                    return violation
        return None

    def missed_bounds(self, values: Sequence[Any], length_label: str = "the length") -> Iterator[tuple[str, Any]]:
        yield from self.possible_length.missed_bounds(values, length_label)
        items = [item for value in values for item in value]
        yield from self.item.missed_bounds(items, "an element's length")

    def traits(self) -> list[Trait]:
        traits = sequence_traits("element")
        if self.depth > 1:
            for trait in sequence_traits("element"):
                traits += _of_parts(trait, "a row", iter)
        for trait in element_type(self).traits():
            traits += _of_parts(trait, "an element", partial(elements_in, self))
        if isinstance(self.item, Number):
            traits.append(Trait("has only negative elements", lambda items: max(items, default=0) < 0))
            traits.append(Trait("is not in ascending order", lambda items: items != type(items)(sorted(items))))
        return traits

    @cached_property
    def possible_length(self) -> Length:
        """Where no element is legal, only the empty array is."""
        return self.length if self.item.count else self.length.at_most(0)

    def generate(self, rng: Random, size: float | None) -> list[Any]:
        length = self.possible_length.draw(rng, size)
        if not self.item.count:
            return []
        if rng.random() < 0.4:
            # Few distinct elements make runs, ties and duplicates.
            few = self.item.generate_many(rng, rng.randint(1, 3))
            items = _picks(rng, few, length)
        else:
            items = self.item.generate_many(rng, length)
        if rng.random() < 0.15:
            items.sort(key=None if isinstance(self.item, Whole) else self.item.order, reverse=rng.random() < 0.5)
        return items

    @cached_property
    def count(self) -> int:
        return self.possible_length.count(lambda length: self.item.count ** capped(length))

    def each_value(self) -> Iterator[list[Any]]:
        for length in self.possible_length.each:
            yield from map(list, product(self.item.each_value() if length else (), repeat=length))

    @property
    def most_elements(self) -> int:
        return self.length.longest * max(1, self.item.most_elements)

    @property
    def simplest(self) -> list[Any]:
        return [self.item.simplest] * self.length.shortest

    def weights(self, value: list[Any]) -> list[Any]:
        if self.depth == 1:
            return super().weights(value)
        # A row has a weight of its own, so that deleting an empty one is progress.
        element = element_type(self)
        own = element.weights(element.simplest)[:1]
        return [weight for item in value for weight in own + self.item.weights(item)]

    def shorter(self, value: list[Any]) -> Iterator[list[Any]]:
        return self.length.deletions(value, self.item.simplest)

    def simpler(self, value: list[Any]) -> Iterator[list[Any]]:
        """One element is shorter or simpler, or a whole run of equal ones is."""
        for index in positions(len(value)):
            widths = {1, _run_length(value, index)}
            for item in chain(self.item.shorter(value[index]), self.item.simpler(value[index])):
                for width in widths:
                    yield value[:index] + [item] * width + value[index + width :]

    def conformed(self, value: list[Any]) -> list[Any]:
        items = self.length.fitted(value, self.item.simplest)
        return items if self.item.all_legal(items) else list(map(self.item.conformed, items))

    def encode(self, value: list[Any]) -> Sequence[int]:
        return [len(value), *self.item.encode_all(value)]

    def decode(self, numbers: Iterator[int]) -> list[Any]:
        count = next(numbers)
        if count < 0:
            raise ValueError("the length is negative")
        return self.item.decode_many(numbers, count)

    def spelling(self, notation: Notation) -> str:
        return notation.array_type.format(item=self.item.spelling(notation))

    def literal(self, value: list[Any], notation: Notation) -> str:
        items = ", ".join(self.item.literal(item, notation) for item in value)
        return notation.array_value.format(type=self.spelling(notation), items=items)

    def placeholder(self, notation: Notation) -> str:
        return self.literal([], notation)


def _picks(rng: Random, few: list[Any], count: int) -> list[Any]:
    if count < DRAWN_IN_BULK:
        return rng.choices(few, k=count)
    return list(map((few * 256).__getitem__, rng.randbytes(count)))


def name_within(type_: ValueType) -> str:
    """Within Python's brackets a scalar has Python's name, unless that would stand for another type."""
    return _PYTHON_NAMES.get(type_.name, type_.name)


def bracketed(name: str) -> str:
    return f"({name})" if "|" in name.rpartition("]")[2] else name


def element_type(type_: ValueType) -> ValueType:
    """What an array holds within all its brackets. For any other type, this is the type itself."""
    return element_type(type_.item) if isinstance(type_, Array) else type_


def elements_in(type_: ValueType, value: Any) -> list[Any]:
    """Those of `element_type`, in one list."""
    return sequences_at(value, type_.depth if isinstance(type_, Array) else 0)


def _of_parts(trait: Trait, part: str, parts_of: Callable[[Any], Any]) -> list[Trait]:
    """`part` names one, with its article."""

    def amounts(value: list[Any]) -> Iterator[Any]:
        return map(trait.of, parts_of(value))

    if not trait.is_quantity:
        traits = [Trait(f"has {part} that {trait.words}", lambda value: any(amounts(value)))]
        if trait.opposite:
            traits.append(Trait(f"has {part} that {trait.opposite}", lambda value: not all(amounts(value))))
        return traits
    what = f"{trait.words.removeprefix('the ')} {part} of" if trait.words else "element of"
    return [
        Trait(f"the greatest {what}", lambda value: max(amounts(value), default=-math.inf), is_quantity=True),
        Trait(f"the least {what}", lambda value: min(amounts(value), default=math.inf), is_quantity=True),
    ]


def _run_length(items: list[Any], start: int) -> int:
    """How many elements from `start` on are equal."""
    end = start + 1
    while end < len(items) and items[end] == items[start]:
        end += 1
    return end - start
