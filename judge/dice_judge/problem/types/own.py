"""The types that a problem declares: records, linked nodes, and named constants.

A call gets objects of the submission's own classes. To the judge, and on the wire, they are tuples, lists and texts.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Any

from ...records import record
from ..yaml_nodes import Node
from .arrays import Array, name_within
from .base import Declared, Notation, Trait, ValueType
from .containers import Collection, Optional, Tuple
from .lengths import Length
from .strings import Choice

_MOST_DRAWN = 31  # A larger tree or list gets no picture.
_DEEPEST_DRAWN = 8


@record
class Record(Tuple):
    """A tuple whose parts have names, as a dataclass or a NamedTuple has."""

    title: str
    fields: tuple[str, ...]
    feature = "records"
    can_change = True

    @property
    def field_types(self) -> dict[str, ValueType]:
        return dict(zip(self.fields, self.members, strict=True))

    def spelt(self, name_of: Callable[[ValueType], str]) -> str:
        return self.title

    @property
    def word(self) -> str:
        return f"record {self.title} {','.join(self.fields)} {super().word}"

    def parse(self, node: Node, what: str) -> Any:
        if isinstance(node.content, dict):
            given = node.fields(what, self.fields)
            node = replace(node, content=[given[name] for name in self.fields])
        return super().parse(node, what)

    def as_data(self, value: Any) -> Any:
        return dict(zip(self.fields, super().as_data(value), strict=True))

    def in_python(self, value: tuple[Any, ...]) -> str:
        return f"{self.title}({self.pieces_in_python(value)})"

    def traits(self) -> list[Trait]:
        def of_field(index: int, trait: Trait) -> Trait:
            return Trait(f"has a field {self.fields[index]} that {trait.words}", lambda value: trait.of(value[index]))

        pairs = [(index, trait) for index, part in enumerate(self.members) for trait in part.traits()]
        return [of_field(index, trait) for index, trait in pairs if not trait.is_quantity]


@record
class Nodes(Collection):
    """A linked list or a tree. It is the list of its nodes' values, level by level, as LeetCode writes it.

    In a tree, None marks a missing child. A node that has several fields besides its links has a tuple of them.
    """

    title: str
    fields: tuple[str, ...]
    links: tuple[str, ...]  # These fields hold other nodes.
    python_type = list
    feature = "linked nodes"

    @classmethod
    def of(cls, title: str, fields: dict[str, ValueType | None]) -> Nodes:
        """A link has no type."""
        links = tuple(name for name, type_ in fields.items() if type_ is None)
        types = tuple(type_ for type_ in fields.values() if type_ is not None)
        content = types[0] if len(types) == 1 else Tuple(types)
        return cls(Array(content if len(links) == 1 else Optional.of(content)), title, tuple(fields), links)

    @property
    def is_tree(self) -> bool:
        return len(self.links) > 1

    @property
    def content(self) -> ValueType:
        """The type of one node's value."""
        item = self.array.item
        return item.parts[0] if self.is_tree and isinstance(item, Optional) else item

    @property
    def field_types(self) -> dict[str, ValueType]:
        content = self.content
        has_several = len(self.fields) - len(self.links) > 1
        types = iter(content.parts if has_several and isinstance(content, Tuple) else [content])
        return {name: self if name in self.links else next(types) for name in self.fields}

    def spelt(self, name_of: Callable[[ValueType], str]) -> str:
        return self.title if name_of is name_within else f"{self.title} | None"

    @property
    def word(self) -> str:
        return f"nodes {self.title} {','.join(self.fields)} {','.join(self.links)} list"

    def listed(self, value: Any) -> list[Any]:
        return list(value)

    def assembled(self, pieces: list[Any]) -> Any:
        """Any list stands for a tree, once the items that hang from no node are dropped."""
        if not self.is_tree:
            return pieces
        open_links = 1
        end = 0
        for index, piece in enumerate(pieces):
            if not open_links:
                break
            open_links -= 1
            if piece is not None:
                open_links += len(self.links)
                end = index + 1
        return pieces[:end]

    def children(self, value: list[Any]) -> dict[int, list[int | None]]:
        """For the index of each node, the indexes that its links lead to."""
        places = count(1)
        is_there = [item is not None or not self.is_tree for item in value]

        def next_child() -> int | None:
            place = next(places)
            return place if place < len(value) and is_there[place] else None

        return {index: [next_child() for _ in self.links] for index in range(len(value)) if is_there[index]}

    def in_order(self, value: list[Any]) -> list[int]:
        """The indexes of a binary tree's nodes, from left to right."""
        children = self.children(value)
        order = []
        above: list[int] = []
        index = 0 if value else None
        while index is not None or above:
            if index is None:
                order.append(above.pop())
                index = children[order[-1]][-1]
            else:
                above.append(index)
                index = children[index][0]
        return order

    def as_search_tree(self, value: list[Any]) -> list[Any]:
        """The same shape, with its values in ascending order from left to right."""
        places = self.in_order(value)
        moved = dict(zip(places, sorted((value[place] for place in places), key=self.content.order), strict=True))
        return [moved.get(place) for place in range(len(value))]

    def constrained(self, declared: Declared, length_key: str = "length") -> ValueType:
        if not self.is_tree:
            return self.holding(self.array.constrained(declared, length_key))
        item = self.array.item.constrained(declared, f"item_{length_key}")
        return self.holding(Array(item, Length.read(declared, length_key)))

    def parse(self, node: Node, what: str) -> Any:
        items = [] if node.is_null else self.array.parse(node, what)
        value = self.assembled(items)
        if any(item is not None for item in items[len(value) :]):
            raise node.error(f"{what} has a node with no parent; write a tree level by level, as in [1, null, 2, 3]")
        return value

    def normalise(self, value: Any) -> Any:
        return self.assembled(self.array.normalise(value or [])) if isinstance(value, list | None) else value

    def in_python(self, value: Any) -> str:
        return self.nested(value, "", "None", lambda type_, field: type_.in_python(field))

    def nested(self, value: list[Any], new: str, nothing: str, written: Callable[[ValueType, Any], str]) -> str:
        """As calls of the constructor, each within its parent's. A list may be too long for a recursion."""
        children = self.children(value)
        types = self.field_types
        texts = []
        waiting: list[int | str] = [0 if value else nothing]
        while waiting:
            index = waiting.pop()
            if isinstance(index, str):
                texts.append(index)
                continue
            fields = iter(value[index] if len(self.fields) - len(self.links) > 1 else [value[index]])
            links = (nothing if child is None else child for child in children[index])
            arguments = [next(links) if name in self.links else written(types[name], next(fields)) for name in types]
            if self.fields[-len(self.links) :] == self.links and not any(children[index]):
                del arguments[-len(self.links) :]
            joined = [piece for argument in arguments for piece in (", ", argument)][1:]
            waiting += [")", *reversed(joined), f"{new}{self.title}("]
        return "".join(texts)

    def drawing(self, value: Any) -> list[str]:
        labels = {index: self.content.in_python(value[index]) for index in self.children(value)}
        if not 0 < len(labels) <= _MOST_DRAWN or len(self.links) > 2:
            return []
        return self._drawn_tree(value, labels) if self.is_tree else [" -> ".join(labels.values())]

    def _drawn_tree(self, value: list[Any], labels: dict[int, str]) -> list[str]:
        """Each node has columns of its own, so no two can meet."""
        children = self.children(value)
        starts = {}
        width = 0
        for index in self.in_order(value):
            starts[index] = width
            width += len(labels[index]) + 1
        rows: list[list[str]] = []
        level = [0]
        while level:
            nodes, edges = [" "] * width, [" "] * width
            for index in level:
                start, stop = starts[index], starts[index] + len(labels[index])
                left, right = children[index]
                if left is not None:
                    corner = starts[left] + len(labels[left])
                    nodes[corner + 1 : start] = "_" * (start - corner - 1)
                    edges[corner] = "/"
                if right is not None:
                    corner = starts[right] - 1
                    nodes[stop:corner] = "_" * (corner - stop)
                    edges[corner] = "\\"
                nodes[start:stop] = labels[index]
            rows += [nodes, edges]
            level = [child for index in level for child in children[index] if child is not None]
        return ["".join(row).rstrip() for row in rows[:-1]] if len(rows) <= 2 * _DEEPEST_DRAWN else []

    def traits(self) -> list[Trait]:
        if not self.is_tree:
            return self.array.traits()

        def has_a_lone_child(value: list[Any]) -> bool:
            return any(len(links) - links.count(None) == 1 for links in self.children(value).values())

        size = Trait("the number of nodes in", lambda value: len(value) - value.count(None), is_quantity=True)
        return [Trait("is empty", lambda value: not value), Trait("has a node with one child", has_a_lone_child), size]

    def shorter(self, value: Any) -> Iterator[Any]:
        if self.is_tree:
            children = self.children(value)
            for index, links in list(children.items())[:_MOST_DRAWN]:
                yield from (self._with_moved(value, children, index, child) for child in dict.fromkeys(links))
        yield from super().shorter(value)

    def _with_moved(self, value: list[Any], children: dict[int, list[int | None]], old: int, new: int | None) -> Any:
        """With the subtree at `new` in the place of that at `old`."""
        order: list[int | None] = [new if old == 0 else 0]
        for index in order:
            order += [] if index is None else [new if child == old else child for child in children[index]]
        return self.assembled([None if index is None else value[index] for index in order])


@record
class Named(Choice):
    """One of the submission's own constants, such as NORTH or Color.RED, whatever its value is there."""

    title: str = ""
    feature = "named constants"
    is_plain = False
    zero = "null"

    @classmethod
    def of(cls, title: str, names: Sequence[str]) -> Named:
        lengths = sorted(map(len, names))
        return cls("".join(dict.fromkeys("".join(names))), Length((lengths[0], lengths[-1])), tuple(names), title)

    @cached_property
    def name(self) -> str:  # type: ignore[override]
        return self.title

    @property
    def is_enum(self) -> bool:
        return all(choice.startswith(f"{self.title}.") for choice in self.choices)

    @property
    def python_name(self) -> str:
        return self.title if self.is_enum else object.__name__

    @property
    def driver_name(self) -> str:
        return f"named {self.title} {','.join(self.choices)} String"

    def constrained(self, declared: Declared, length_key: str = "length") -> ValueType:
        return self

    def in_python(self, value: Any) -> str:
        return str(value)

    def literal(self, value: str, notation: Notation) -> str:
        return value if self.is_enum else super().literal(value, notation)

    def spelling(self, notation: Notation) -> str:
        return self.title if self.is_enum else Choice.name


Own = Record | Nodes | Named


def own_types_in(types: Iterable[ValueType]) -> list[Own]:
    """Each once, and after those that it is made of."""
    within = [one for type_ in types for one in reversed(list(type_.family())) if isinstance(one, Own)]
    return list({one.title: one for one in within}.values())
