"""The places in an input, such as the elements of a list, each with the values that the examples have there."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import Any

from ...model import Args
from ..signatures.objects import Fixed, Member
from ..signatures.signature import Signature
from ..types import Array, Collection, Compound, Dict, Nodes, Number, Optional, Record, Text, Tuple, Union, ValueType
from ..types.bounds import Bounds

Found = dict["Place", list[Any]]  # Each place has the values that one input has there.
_LARGEST_FLOAT = 1e300
_TOKEN = re.compile(r"[0-9]+|[^\W\d_]+|.", re.DOTALL)


class Place:
    def __init__(self, param: str, type_: ValueType, parent: Place | None = None) -> None:
        self.param = param
        self.type = type_
        self.parent = parent
        self.samples: list[Any] = []
        self.is_number = isinstance(type_, Number)
        self.is_text = isinstance(type_, Text)
        self.is_collection = type_.has_length and not self.is_text
        self.is_entry: bool = parent is not None and isinstance(parent.type, Dict)  # It is a key with its value.
        self.name = param  # The field of a record has a name of its own.
        self.is_fixed = isinstance(type_, Fixed)
        is_argument = parent is None or isinstance(parent.type, Member)
        self.is_whole: bool = is_argument or bool(
            parent and parent.is_whole and isinstance(parent.type, Optional | Union)
        )
        names = [param] * len(_part_types(type_))
        if isinstance(type_, Member):
            names[type_.place_of_args] = type_.signature.names
        self.parts: list[Place] = [
            Place(name, part, self) for name, part in zip(names, _part_types(type_), strict=True)
        ]
        for part, field in zip(self.parts, self.type.fields if isinstance(self.type, Record) else (), strict=False):
            part.name = field

    @property
    def is_key(self) -> bool:
        return self.parent is not None and self.parent.is_entry and self.parent.parts[0] is self

    @property
    def is_lone(self) -> bool:
        """Whether an input has at most one value here."""
        return self.parent is None or (not self.parent.is_collection and self.parent.is_lone)

    @property
    def stated_bounds(self) -> Bounds:
        """Those of a number or a length. An end that problem.yaml leaves open is None."""
        if isinstance(self.type, Number):
            return self.type.stated_bounds
        return self.type.levels[0].stated_bounds if self.type.has_length else (None, None)

    @cached_property
    def usual_size(self) -> float:
        return size_at(self, self.samples)

    @cached_property
    def holds_negatives(self) -> bool:
        return self.is_number and any(number < 0 for number in self.samples)

    @cached_property
    def holds_permutations(self) -> bool:
        """Whether each example here has the numbers from 0, or from 1, just once."""
        if not (self.is_whole and isinstance(self.type, Array) and self.parts[0].type.python_type is int):
            return False
        firsts = {min(items, default=None) for items in self.samples}
        is_shuffled = any(items != sorted(items) for items in self.samples)
        return is_shuffled and firsts in ({0}, {1}) and all(is_permutation(items, min(items)) for items in self.samples)

    @cached_property
    def holds_search_trees(self) -> bool:
        """Whether each example here is a binary search tree, and one of them is large enough to show it."""
        type_ = self.type
        if not (isinstance(type_, Nodes) and len(type_.links) == 2):
            return False
        has_several = any(len(tree) - tree.count(None) > 2 for tree in self.samples)
        return has_several and all(type_.as_search_tree(tree) == tree for tree in self.samples)

    def items_of(self, value: Any) -> list[Any]:
        """What lies directly in the value. A dict holds pairs."""
        return self.type.listed(value) if isinstance(self.type, Collection) else list(value)

    def pieces(self, value: Any) -> list[tuple[Place, Any]]:
        if isinstance(self.type, Tuple):
            return list(zip(self.parts, value, strict=True))
        if isinstance(self.type, Union):
            return [(self.parts[self.type.index_of(value) or 0], value)]
        return [(self.parts[0], item) for item in self.items_of(value)] if self.parts else []

    def assembled(self, items: list[Any]) -> Any:
        """The inverse of `items_of`."""
        return self.type.assembled(items) if isinstance(self.type, Compound) else "".join(items)

    def family(self) -> Iterator[Place]:
        yield self
        for part in self.parts:
            yield from part.family()


class Places:
    member: Member | None = None

    def __init__(self, signature: Signature, examples: Sequence[Args]) -> None:
        self.roots = [Place(param.name, param.type) for param in signature.params]
        self.signature = signature
        self.all = [place for root in self.roots for place in root.family()]
        self.examples = list(map(self.found_in, examples))
        for place in self.all:
            place.samples = [value for found in self.examples for value in found[place]]

    def by_call(self) -> list[Places]:
        """Those of the function, or those of each member of a class."""
        calls = []
        for place in self.all:
            if isinstance(place.type, Member):
                calls.append(copy(self))
                calls[-1].roots = place.parts[place.type.place_of_args]
                calls[-1].all = [one for root in calls[-1].roots for one in root.family() if not one.is_fixed]
                calls[-1].signature, calls[-1].member = place.type.signature, place.type
        return calls or [self]

    def keys_behind(self, place: Place) -> Place | None:
        """The keys of a dict among which every example has its values at this place, as a graph has its nodes."""
        for keys in self.all if place.samples and not (place.is_key or place.parts) else ():
            is_alike = keys.is_key and keys.type.name == place.type.name
            if is_alike and all(set(found[place]) <= set(found[keys]) for found in self.examples):
                return keys
        return None

    def found_in(self, args: Args) -> Found:
        found: Found = {}
        for root, value in zip(self.roots, args, strict=True):
            _gather(root, [value], found)
        return found


def _part_types(type_: ValueType) -> Sequence[ValueType]:
    """A dict holds pairs."""
    if isinstance(type_, Collection):
        return [type_.array.item]
    return type_.parts if isinstance(type_, (Array, Tuple, Union)) else []


def _gather(place: Place, values: list[Any], found: Found) -> None:
    found[place] = values
    if isinstance(place.type, Tuple):
        for index, part in enumerate(place.parts):
            _gather(part, [value[index] for value in values], found)
    elif isinstance(place.type, Union):
        by_member: list[list[Any]] = [[] for _ in place.parts]
        for value in values:
            by_member[place.type.index_of(value) or 0].append(value)
        for part, its in zip(place.parts, by_member, strict=True):
            _gather(part, its, found)
    elif place.parts:
        _gather(place.parts[0], [item for value in values for item in place.items_of(value)], found)


def is_permutation(numbers: Sequence[int], first: int) -> bool:
    return sorted(numbers) == list(range(first, first + len(numbers)))


def tokens_of(text: str) -> list[str]:
    """Runs of digits, runs of letters, and single symbols."""
    return _TOKEN.findall(text)


def is_numeral(token: str) -> bool:
    return token.isascii() and token.isdigit()


def kind_of(token: str) -> str:
    """A run of digits is `0`, a word `a`, a tab a space, and a symbol itself."""
    return "0" if is_numeral(token) else "a" if token.isalpha() else " " if token.isspace() else token


def size_at(place: Place, values: list[Any]) -> float:
    """The greatest magnitude or length."""
    if place.is_number:
        return float(min(_LARGEST_FLOAT, max(map(abs, values), default=0)))
    return max(map(len, values), default=0) if place.type.has_length else 0
