"""A value of one of several types, as in `int | str`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from random import Random
from typing import Any

from ...model import JudgeError
from ...records import record
from ...text import clip
from ..yaml_nodes import Node
from .base import MANY, Declared, Scalar, Trait, ValueType
from .bounds import Earlier
from .containers import Container, Dict
from .strings import Text


@record
class Union(Container):
    """The value itself shows which of the members it is of. On the wire, that member's index comes first."""

    members: tuple[ValueType, ...]
    python_type = object
    feature = "a value of several types"

    def index_of(self, value: Any) -> int | None:
        return next((index for index, one in enumerate(self.members) if type(value) is one.python_type), None)

    def member_of(self, value: Any) -> ValueType:
        index = self.index_of(value)
        assert index is not None
        return self.members[index]

    @property
    def parts(self) -> Sequence[ValueType]:
        return self.members

    @property
    def word(self) -> str:
        return f"union {len(self.members)}"

    def spelt(self, name_of: Callable[[ValueType], str]) -> str:
        return " | ".join(map(name_of, self.members))

    def pieces(self, value: Any) -> Iterable[tuple[ValueType, Any]]:
        return [(self.member_of(value), value)]

    def assembled(self, pieces: list[Any]) -> Any:
        return pieces[0]

    def constrained(self, declared: Declared, length_key: str = "length") -> ValueType:
        return replace(self, members=tuple(declared.parts(self.members, length_key)))

    def given(self, earlier: Earlier) -> ValueType:
        return replace(self, members=tuple(member.given(earlier) for member in self.members))

    def parse(self, node: Node, what: str) -> Any:
        """Text comes last, since anything can be read as text."""
        for member in sorted(self.members, key=lambda member: isinstance(member, Text)):
            if written_as(member) is type(node.content) and (isinstance(member, Text) or not node.is_quoted):
                with suppress(JudgeError):
                    return member.parse(node, what)
        raise node.error(f"{what} must be of type {self.name}")

    def normalise(self, value: Any) -> Any:
        forms = (member.normalise(value) for member in self.members)
        return next((form for form in forms if self.index_of(form) is not None), value)

    def as_data(self, value: Any) -> Any:
        return self.member_of(value).as_data(value)

    def in_python(self, value: Any) -> str:
        return self.pieces_in_python(value)

    def violation(self, value: Any, what: str) -> str | None:
        if self.index_of(value) is None:
            return f"{what} must be of type {self.name}, not {clip(repr(value), 40)}"
        return self.member_of(value).violation(value, what)

    def matches(self, expected: Any, actual: Any, tolerance: float) -> bool:
        is_alike = self.index_of(expected) == self.index_of(actual)
        return is_alike and self.member_of(expected).matches(expected, actual, tolerance)

    def order(self, value: Any) -> Any:
        return self.index_of(value), self.member_of(value).order(value)

    def traits(self) -> list[Trait]:
        def is_of(member: ValueType) -> Trait:
            return Trait(f"is of type {member.python_name}", lambda value: self.member_of(value) is member)

        return list(map(is_of, self.members))

    def generate(self, rng: Random, size: float | None) -> Any:
        return rng.choice(self.members).generate(rng, size)

    @property
    def count(self) -> int:
        return min(MANY, sum(member.count for member in self.members))

    def each_value(self) -> Iterator[Any]:
        return chain.from_iterable(member.each_value() for member in self.members)

    @property
    def most_elements(self) -> int:
        return max(member.most_elements for member in self.members)

    @property
    def simplest(self) -> Any:
        return self.members[0].simplest

    def shorter(self, value: Any) -> Iterator[Any]:
        return self.member_of(value).shorter(value)

    def simpler(self, value: Any) -> Iterator[Any]:
        return chain([self.simplest], self.member_of(value).simpler(value))

    def conformed(self, value: Any) -> Any:
        return value if self.index_of(value) is None else self.member_of(value).conformed(value)

    def encode(self, value: Any) -> Sequence[int]:
        index = self.index_of(value)
        assert index is not None
        return [index, *self.members[index].encode(value)]

    def decode(self, numbers: Iterator[int]) -> Any:
        index = next(numbers)
        if not 0 <= index < len(self.members):
            raise ValueError("the union has no such member")
        return self.members[index].decode(numbers)


def written_as(type_: ValueType) -> type:
    """What the YAML node of such a value holds."""
    if isinstance(type_, Scalar):
        return str
    return dict if isinstance(type_, Dict) and isinstance(type_.parts[0], Text) else list
