"""Python's other types: None, tuples, sets, dicts and optional values. Each value is what Python itself would hold."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from random import Random
from typing import Any

from ...records import record
from ...text import clip, counted
from ..yaml_nodes import MERGE_KEY, Node
from .arrays import Array, name_within
from .base import MANY, Compound, Declared, Trait, ValueType
from .bounds import Earlier
from .lengths import Length
from .shaped import ShapedArray
from .strings import Text

_SHARE_OF_NONE = 0.2


class Container(Compound):
    """It is spelt as in Python."""

    @property
    def name(self) -> str:
        return self.spelt(name_within)

    @property
    def python_name(self) -> str:
        return self.spelt(lambda part: part.python_name)

    def spelt(self, name_of: Callable[[ValueType], str]) -> str:
        return f"{self.python_type.__name__}[{', '.join(map(name_of, self.parts))}]"

    @property
    def driver_name(self) -> str:
        return " ".join([self.word, *(part.driver_name for part in self.parts)])

    @property
    def word(self) -> str:
        """The drivers know its kind by this."""
        return self.python_type.__name__

    def wrong_type(self, value: Any, what: str) -> str | None:
        if type(value) is self.python_type:
            return None
        return f"{what} must be a {self.python_type.__name__}, not {clip(repr(value), 40)}"

    def weights(self, value: Any) -> list[Any]:
        # The first weight is its own, so that deleting an empty one is progress. Those of a double are tuples.
        return [weight if isinstance(weight, tuple) else (weight,) for weight in (0, *super().weights(value))]


@record
class Tuple(Container):
    """So many values, each of its own type."""

    members: tuple[ValueType, ...]
    python_type = tuple

    @property
    def parts(self) -> Sequence[ValueType]:
        return self.members

    @property
    def word(self) -> str:
        return f"tuple {len(self.members)}"

    def pieces(self, value: tuple[Any, ...]) -> Iterable[tuple[ValueType, Any]]:
        return zip(self.members, value, strict=True)

    def constrained(self, declared: Declared, length_key: str = "length") -> ValueType:
        return replace(self, members=tuple(declared.parts(self.members, length_key)))

    def given(self, earlier: Earlier) -> ValueType:
        return replace(self, members=tuple(part.given(earlier) for part in self.members))

    def parse(self, node: Node, what: str) -> Any:
        items = node.items(what)
        if len(items) != len(self.members):
            raise node.error(f"{what} has {counted(len(items), 'element')}, but its type is {self.name}")
        return tuple(part.parse(item, f"an element of {what}") for part, item in self.pieces(tuple(items)))

    def normalise(self, value: Any) -> Any:
        if not isinstance(value, (list, tuple)) or len(value) != len(self.members):
            return value
        return tuple(part.normalise(piece) for part, piece in self.pieces(tuple(value)))

    def in_python(self, value: tuple[Any, ...]) -> str:
        return _in_brackets(self, value)

    def violation(self, value: Any, what: str) -> str | None:
        if type(value) is not tuple or len(value) != len(self.members):
            return f"{what} must be of type {self.name}, not {clip(repr(value), 40)}"
        violations = (part.violation(value[index], f"{what}[{index}]") for index, part in enumerate(self.members))
        return next(filter(None, violations), None)

    def missed_bounds(self, values: Sequence[Any], length_label: str = "the length") -> Iterator[tuple[str, Any]]:
        for index, part in enumerate(self.members):
            yield from part.missed_bounds([value[index] for value in values], "an element's length")

    def generate(self, rng: Random, size: float | None) -> Any:
        return tuple(part.generate(rng, size) for part in self.members)

    @cached_property
    def count(self) -> int:
        return min(MANY, math.prod(part.count for part in self.members))

    def each_value(self) -> Iterator[Any]:
        return product(*(part.each_value() for part in self.members))

    @property
    def most_elements(self) -> int:
        return sum(part.most_elements for part in self.members)

    @property
    def simplest(self) -> Any:
        return tuple(part.simplest for part in self.members)

    def shorter(self, value: tuple[Any, ...]) -> Iterator[Any]:
        for index, part in enumerate(self.members):
            yield from ((*value[:index], new, *value[index + 1 :]) for new in part.shorter(value[index]))

    def simpler(self, value: tuple[Any, ...]) -> Iterator[Any]:
        for index, part in enumerate(self.members):
            yield from ((*value[:index], new, *value[index + 1 :]) for new in part.simpler(value[index]))

    def conformed(self, value: tuple[Any, ...]) -> Any:
        return tuple(part.conformed(piece) for part, piece in self.pieces(value))

    def encode(self, value: tuple[Any, ...]) -> Sequence[int]:
        return [number for part, piece in self.pieces(value) for number in part.encode(piece)]

    def decode(self, numbers: Iterator[int]) -> Any:
        return tuple([part.decode(numbers) for part in self.members])


def _in_brackets(type_: Compound, value: tuple[Any, ...]) -> str:
    return f"({type_.pieces_in_python(value)}{',' if len(value) == 1 else ''})"


@record
class Collection(Container):
    """Any number of elements of one type. It is an array of them on the wire, and is generated and shrunk as one."""

    array: Array
    has_length = True

    @abstractmethod
    def listed(self, value: Any) -> list[Any]:
        """The array that stands for the value. `assembled` is the inverse."""

    @property
    def parts(self) -> Sequence[ValueType]:
        return [self.array.item]

    def pieces(self, value: Any) -> Iterable[tuple[ValueType, Any]]:
        return self.array.pieces(self.listed(value))

    @property
    def levels(self) -> list[Length]:
        return [self.array.length] if self.has_length else []

    @cached_property
    def depends(self) -> bool:
        return self.array.depends

    def given(self, earlier: Earlier) -> ValueType:
        return self.holding(self.array.given(earlier))

    def holding(self, array: ValueType) -> Collection:
        assert isinstance(array, Array)
        return replace(self, array=array)

    def violation(self, value: Any, what: str) -> str | None:
        return self.wrong_type(value, what) or self.array.violation(self.listed(value), what)

    def missed_bounds(self, values: Sequence[Any], length_label: str = "the length") -> Iterator[tuple[str, Any]]:
        return self.array.missed_bounds(list(map(self.listed, values)), length_label)

    def traits(self) -> list[Trait]:
        return [Trait("is empty", lambda value: not value), Trait("the length of", len, is_quantity=True)]

    def generate(self, rng: Random, size: float | None) -> Any:
        return self.assembled(self.array.generate(rng, size))

    @property
    def count(self) -> int:
        return self.array.count

    def each_value(self) -> Iterator[Any]:
        return map(self.assembled, self.array.each_value())

    @property
    def most_elements(self) -> int:
        return self.array.most_elements

    @property
    def simplest(self) -> Any:
        return self.assembled(self.array.simplest)

    def shorter(self, value: Any) -> Iterator[Any]:
        return map(self.assembled, self.array.shorter(self.listed(value)))

    def simpler(self, value: Any) -> Iterator[Any]:
        return map(self.assembled, self.array.simpler(self.listed(value)))

    def conformed(self, value: Any) -> Any:
        return self.assembled(self.array.conformed(self.listed(value)))

    def encode(self, value: Any) -> Sequence[int]:
        return self.array.encode(self.listed(value))

    def decode(self, numbers: Iterator[int]) -> Any:
        return self.assembled(self.array.decode(numbers))


class Row(Collection):
    """A tuple of any length, as in `tuple[int, ...]`."""

    python_type = tuple
    word = "row"

    def spelt(self, name_of: Callable[[ValueType], str]) -> str:
        return f"tuple[{name_of(self.array.item)}, ...]"

    def listed(self, value: Any) -> list[Any]:
        return list(value)

    def constrained(self, declared: Declared, length_key: str = "length") -> ValueType:
        return self.holding(self.array.constrained(declared, length_key))

    def parse(self, node: Node, what: str) -> Any:
        return tuple(self.array.parse(node, what))

    def normalise(self, value: Any) -> Any:
        return tuple(self.array.normalise(value)) if isinstance(value, (list, tuple)) else value

    def in_python(self, value: tuple[Any, ...]) -> str:
        return _in_brackets(self, value)

    def traits(self) -> list[Trait]:
        return self.array.traits()


class Unordered(Collection):
    """What a set and a dict share: nothing stands in it twice, and its order never counts."""

    def matches(self, expected: Any, actual: Any, tolerance: float) -> bool:
        if expected == actual:
            return True
        return self.array.matches_in_any_order(self.listed(expected), self.listed(actual), tolerance)

    def order(self, value: Any) -> Any:
        return sorted(super().order(value))

    def parsed(self, items: list[Any], node: Node, what: str) -> Any:
        value = self.assembled(items)
        if len(value) < len(items):
            raise node.error(f"{what} is a {self.word}, so nothing may stand in it twice")
        return value


class Set(Unordered):
    python_type: type = set

    def listed(self, value: Any) -> list[Any]:
        return sorted(value, key=self.array.item.order)

    def constrained(self, declared: Declared, length_key: str = "length") -> ValueType:
        item = self.array.item.constrained(declared, f"item_{length_key}")
        return self.holding(ShapedArray(item, Length.read(declared, length_key), is_distinct=True, is_sorted=True))

    def parse(self, node: Node, what: str) -> Any:
        """YAML reads Python's `{1, 2}` as keys without values."""
        if isinstance(node.content, dict) and not any(value.content for value in node.content.values()):
            node = replace(node, content=[key for key, _ in node.pairs(what)])
        return self.parsed(self.array.parse(node, what), node, what)

    def normalise(self, value: Any) -> Any:
        return self.assembled(self.array.normalise(list(value))) if isinstance(value, (set, frozenset)) else value

    def in_python(self, value: Any) -> str:
        braces = f"{{{self.pieces_in_python(value)}}}" if value else ""
        return braces if braces and self.python_type is set else f"{self.word}({braces})"

    def violation(self, value: Any, what: str) -> str | None:
        """The elements come first, since those of a wrong type cannot be sorted."""
        if wrong_type := self.wrong_type(value, what):
            return wrong_type
        violations = [self.array.item.violation(item, f"an element of {what}") for item in value]
        return min(filter(None, violations), default=None) or self.array.length.violation(value, what, "element")


class FrozenSet(Set):
    python_type = frozenset


class Dict(Unordered):
    """Its array holds pairs. An argument keeps its order, so that a solution cannot count on sorted keys."""

    python_type = dict

    @property
    def parts(self) -> Sequence[ValueType]:
        assert isinstance(self.array.item, Tuple)
        return self.array.item.members

    @cached_property
    def _keys(self) -> Array:
        return ShapedArray(self.parts[0], self.array.length, is_distinct=True)

    def listed(self, value: Any) -> list[Any]:
        return list(value.items())

    def constrained(self, declared: Declared, length_key: str = "length") -> ValueType:
        pair = self.array.item.constrained(declared, f"item_{length_key}")
        return self.holding(Array(pair, Length.read(declared, length_key)))

    def parse(self, node: Node, what: str) -> Any:
        """It is a mapping, or a list of pairs."""
        if isinstance(node.content, list):
            return self.parsed(self.array.parse(node, what), node, what)
        key_type, value_type = self.parts
        pairs = [
            (key_type.parse(key, f"a key of {what}"), value_type.parse(value, f"a value of {what}"))
            for key, value in node.pairs(what)
        ]
        return self.parsed(pairs, node, what)

    def normalise(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        key_type, value_type = self.parts
        return {key_type.normalise(key): value_type.normalise(item) for key, item in value.items()}

    def as_data(self, value: Any) -> Any:
        """Only text can be a key in JSON, and YAML gives one text a meaning of its own."""
        pairs = super().as_data(value)
        return dict(pairs) if isinstance(self.parts[0], Text) and MERGE_KEY not in value else pairs

    def in_python(self, value: Any) -> str:
        key_type, value_type = self.parts
        pairs = (f"{key_type.in_python(key)}: {value_type.in_python(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"

    def violation(self, value: Any, what: str) -> str | None:
        if violation := self.wrong_type(value, what) or self.array.length.violation(value, what, "key"):
            return violation
        key_type, value_type = self.parts
        for key, item in value.items():
            label = f"{what}[{clip(repr(key), 40)}]"
            if violation := key_type.violation(key, f"a key of {what}") or value_type.violation(item, label):
                return violation
        return None

    def missed_bounds(self, values: Sequence[Any], length_label: str = "the length") -> Iterator[tuple[str, Any]]:
        yield from self._keys.missed_bounds(list(map(list, values)), length_label)
        items = [item for value in values for item in value.values()]
        yield from self.parts[1].missed_bounds(items, "an element's length")

    def generate(self, rng: Random, size: float | None) -> Any:
        keys = self._keys.generate(rng, size)
        values = Array(self.parts[1], Length((len(keys), len(keys)))).generate(rng, None)
        return dict(zip(keys, values, strict=True))


class Optional(Collection):
    """A value or None, which is an array of at most one."""

    python_type = object
    word = "optional"
    has_length = False

    @classmethod
    def of(cls, item: ValueType) -> Optional:
        return cls(Array(item, Length((0, 1))))

    def spelt(self, name_of: Callable[[ValueType], str]) -> str:
        return f"{name_of(self.array.item)} | None"

    def listed(self, value: Any) -> list[Any]:
        return [] if value is None else [value]

    def assembled(self, pieces: list[Any]) -> Any:
        if len(pieces) > 1:
            raise ValueError("an optional holds at most one value")
        return pieces[0] if pieces else None

    def constrained(self, declared: Declared, length_key: str = "length") -> ValueType:
        return self.of(self.array.item.constrained(declared, length_key))

    def parse(self, node: Node, what: str) -> Any:
        return None if node.is_null else self.array.item.parse(node, what)

    def normalise(self, value: Any) -> Any:
        return None if value is None else self.array.item.normalise(value)

    def as_data(self, value: Any) -> Any:
        return None if value is None else self.array.item.as_data(value)

    def in_python(self, value: Any) -> str:
        return self.pieces_in_python(value) or "None"

    def violation(self, value: Any, what: str) -> str | None:
        return None if value is None else self.array.item.violation(value, what)

    def matches(self, expected: Any, actual: Any, tolerance: float) -> bool:
        return self.array.matches(self.listed(expected), self.listed(actual), tolerance)

    def missed_bounds(self, values: Sequence[Any], length_label: str = "the length") -> Iterator[tuple[str, Any]]:
        return self.array.item.missed_bounds([value for value in values if value is not None], length_label)

    def traits(self) -> list[Trait]:
        return [Trait("is None", lambda value: value is None)]

    def generate(self, rng: Random, size: float | None) -> Any:
        return None if rng.random() < _SHARE_OF_NONE else self.array.item.generate(rng, size)


class Nothing(Optional):
    """None, as the result of a function that returns nothing. It is an optional that is never there."""

    name = python_name = driver_name = "None"

    def parse(self, node: Node, what: str) -> None:
        if not node.is_null:
            raise node.error(f"{what} must be null, since the function returns nothing")

    def violation(self, value: Any, what: str) -> str | None:
        return None if value is None else f"{what} must be None, not {clip(repr(value), 40)}"

    def generate(self, rng: Random, size: float | None) -> None:
        return None


NOTHING = Nothing(Array(Tuple(()), Length((0, 0))))
