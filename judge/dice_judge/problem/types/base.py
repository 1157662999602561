"""What every value type can do, and what its two sorts, scalars and compounds, each have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import field
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from ...records import record
from ...text import clip
from ..yaml_nodes import Node
from .bounds import Bounds, Earlier, Formulas

if TYPE_CHECKING:
    from .lengths import Length

MANY = 1_000_000  # Values are counted up to this.
# This gets a number or a letter, and small ones that are easy to tell apart. It gives the one to stand there.
Pick = Callable[[Any, Sequence[Any]], Any]


@record
class Notation:
    """How a programming language writes types and values. The defaults are those of the C family."""

    type_names: Mapping[str, str] = field(default_factory=dict)  # Only those that differ from ours are listed.
    placeholders: Mapping[str, str] = field(default_factory=dict)  # The same holds here.
    array_type: str = "{item}[]"
    array_value: str = "{{{items}}}"
    long_suffix: str = "L"
    # These two write a type that is neither a scalar nor an array, and a value of it.
    other_type: Callable[[Any], str] = lambda type_: type_.name
    other_value: Callable[[Any, Any], str] = lambda type_, value: type_.in_python(value)
    control_character: str = "\\u{:04x}"


class Trait(NamedTuple):
    """Something simple that can be said of a value, and may set failed cases apart from passed ones."""

    words: str  # These follow the value's name or, if the trait is a quantity, stand before it.
    of: Callable[[Any], Any]
    is_quantity: bool = False
    opposite: str = ""  # These words say that it does not hold, where that is worth saying.


class Declared(ABC):
    """What problem.yaml says of one parameter. Each method gives None for a key that is not there."""

    @abstractmethod
    def bounds(self, key: str, number: ValueType) -> tuple[Bounds | None, Formulas | None]:
        """The widest that they can be and, if they depend on earlier parameters, their formulas."""

    @abstractmethod
    def is_open(self, key: str, side: int) -> bool:
        """Whether the lowest of the bounds is null, or with a side of 1 the highest."""

    @abstractmethod
    def alphabet(self, only_ascii: bool) -> str | None: ...

    @abstractmethod
    def choices(self) -> tuple[str, ...]:
        """The only texts that are allowed. It is empty if any is."""

    @abstractmethod
    def shaped(self, array: Any) -> Any:
        """The array, which may be declared distinct, sorted or rectangular."""

    @abstractmethod
    def parts(self, types: Sequence[ValueType], length_key: str) -> list[ValueType]:
        """Those of a tuple, or a dict's key and value, each with its own constraints or else with the shared ones."""


class ValueType(ABC):
    """A type together with its constraints, such as "an int from 1 to 6"."""

    python_type: type
    has_length = False

    @property
    @abstractmethod
    def name(self) -> str:
        """As problem.yaml spells it."""

    @property
    def python_name(self) -> str:
        """As an annotation spells it."""
        return self.python_type.__name__

    @property
    def driver_name(self) -> str:
        """As docs/architecture.md describes it."""
        return self.name

    @property
    def is_plain(self) -> bool:
        """Whether TopCoder has it too: it is a scalar, or an array of them at any depth."""
        return False

    @property
    def can_change(self) -> bool:
        """Whether a call can change a value in place."""
        return False

    @property
    def feature(self) -> str:
        """Words for its kind, if only some languages' drivers have that."""
        return ""

    def family(self) -> Iterator[ValueType]:
        """This type, and those within it at any depth."""
        yield self

    # Reading

    def constrained(self, declared: Declared, length_key: str = "length") -> ValueType:
        """This type with the constraints that apply to it."""
        return self

    @property
    def levels(self) -> list[Length]:
        """Its own length, that of its elements, and so on."""
        return []

    @property
    def depends(self) -> bool:
        """Whether its constraints depend on earlier parameters. They are then the widest, until `given` fixes them."""
        return False

    def given(self, earlier: Earlier) -> ValueType:
        """This type after those arguments. Raises Impossible if a formula has no value there."""
        return self

    @abstractmethod
    def parse(self, node: Node, what: str) -> Any:
        """The value that a YAML node holds. `what` names it in an error."""

    def parse_legal(self, node: Node, what: str) -> Any:
        value = self.parse(node, what)
        if violation := self.violation(value, what):
            raise node.error(violation)
        return value

    def normalise(self, value: Any) -> Any:
        """What the problem's Python code returned, in the judge's own form."""
        return value

    def as_data(self, value: Any) -> Any:
        """As a report or a case file holds it. It is the inverse of `parse`."""
        return value

    def in_python(self, value: Any) -> str:
        """As `repr`, but a set has the same order in every run."""
        return repr(value)

    def drawing(self, value: Any) -> list[str]:
        """The lines of a picture, where source code is hard to read."""
        return []

    # Checking

    @abstractmethod
    def violation(self, value: Any, what: str) -> str | None:
        """Why the value is not legal, or None."""

    def all_legal(self, values: list[Any]) -> bool:
        return not any(self.violation(value, "") for value in values)

    def matches(self, expected: Any, actual: Any, tolerance: float) -> bool:
        """Whether two values count as equal. Only the checker asks this."""
        return bool(expected == actual)

    def order(self, value: Any) -> Any:
        """A key for sorting, since Python cannot compare a dict or None."""
        return value

    def missed_bounds(self, values: Sequence[Any], length_label: str = "the length") -> Iterator[tuple[str, Any]]:
        """Each declared bound that none of the values reaches, after a label for what it bounds."""
        return iter(())

    def traits(self) -> list[Trait]:
        """The plainest come first."""
        return []

    # Generating

    @abstractmethod
    def generate(self, rng: Random, size: float | None) -> Any:
        """A legal value, or else it raises Impossible. `size` fixes its length: 0 is the shortest, and 1 the longest.

        Dice's scores rest on its generated cases, so the draws from `rng` must stay as they are.
        """

    def generate_many(self, rng: Random, count: int) -> list[Any]:
        return [self.generate(rng, None) for _ in range(count)]

    def sized(self, rng: Random, size: float) -> Any:
        """As `generate`, but `size` also places a number within its range."""
        return self.generate(rng, size)

    @property
    def count(self) -> int:
        """How many values can be generated, up to MANY."""
        return MANY

    def each_value(self) -> Iterator[Any]:
        """Ask this only if there are fewer than MANY."""
        raise NotImplementedError

    @property
    def most_elements(self) -> int:
        """How many numbers or characters the largest generated value holds."""
        return 1

    # Shrinking

    @property
    @abstractmethod
    def simplest(self) -> Any:
        """The legal value that shrinking heads for."""

    @abstractmethod
    def weights(self, value: Any) -> list[Any]:
        """A comparable weight for each number and character in the value. Fewer and lower is simpler."""

    def shorter(self, value: Any) -> Iterator[Any]:
        """The value less a part, the largest parts first. Some may be illegal."""
        return iter(())

    def simpler(self, value: Any) -> Iterator[Any]:
        """Values with as many elements that are one step simpler. Some may be illegal."""
        if value != self.simplest:
            yield self.simplest

    def conformed(self, value: Any) -> Any:
        """The nearest value that keeps to the bounds, after an earlier argument has changed. It may be illegal."""
        return value

    # The scalars that it is made of

    @property
    @abstractmethod
    def leaf_types(self) -> list[Scalar]: ...

    @abstractmethod
    def leaves(self, value: Any) -> list[tuple[Scalar, Any]]:
        """Each scalar in the value, after its type."""

    @abstractmethod
    def with_leaves(self, value: Any, change: Callable[[Scalar, Any], Any]) -> Any:
        """With what `change` makes of each scalar."""

    def with_leaf_replaced(self, value: Any, leaf_type: Scalar, old: Any, new: Any) -> Any:
        """Wherever it stands under a type of that name."""
        return self.with_leaves(
            value, lambda type_, leaf: new if leaf == old and type_.name == leaf_type.name else leaf
        )

    # Encoding, as problem/signatures/wire.py describes it

    @abstractmethod
    def encode(self, value: Any) -> Sequence[int]: ...

    @abstractmethod
    def decode(self, numbers: Iterator[int]) -> Any: ...

    def encode_all(self, values: list[Any]) -> Sequence[int]:
        return [number for value in values for number in self.encode(value)]

    def decode_many(self, numbers: Iterator[int], count: int) -> list[Any]:
        return [self.decode(numbers) for _ in range(count)]

    # Writing as source code

    def spelling(self, notation: Notation) -> str:
        return notation.other_type(self)

    def literal(self, value: Any, notation: Notation) -> str:
        return notation.other_value(self, value)

    def placeholder(self, notation: Notation) -> str:
        """What an empty method returns."""
        return self.literal(self.simplest, notation)


class Scalar(ValueType):
    """A number, a truth value or a text: what YAML and a whole program write as one piece."""

    zero = "0"  # An empty method returns this, as source code.
    is_plain = True

    def parse(self, node: Node, what: str) -> Any:
        text = node.text(what, self.name)
        value = self.from_text(text)
        if value is None:
            raise node.error(f"{what} must be of type {self.name}, not `{clip(text, 40)}`")
        return value

    def from_text(self, text: str) -> Any:
        """The value that the text stands for, or None."""
        return text

    def violation(self, value: Any, what: str) -> str | None:
        # Names are compared, so that NumPy's bool passes for Python's.
        if type(value).__name__ != self.python_type.__name__:
            return f"{what} must be of type {self.name}, not {clip(repr(value), 40)}"
        return self.broken_constraint(value, what)

    def broken_constraint(self, value: Any, what: str) -> str | None:
        """As `violation`, for a value that is known to be of this type."""
        return None

    @property
    def leaf_types(self) -> list[Scalar]:
        return [self]

    def leaves(self, value: Any) -> list[tuple[Scalar, Any]]:
        return [(self, value)]

    def with_leaves(self, value: Any, change: Callable[[Scalar, Any], Any]) -> Any:
        return change(self, value)

    def echo(self, value: Any, rng: Random) -> Any:
        """What may stand beside the value in an input, to be found or compared with it. It may be illegal."""
        return value

    def redrawn(self, value: Any, pick: Pick) -> Any:
        """With what `pick` makes of each number or letter in it. It may be illegal."""
        return value

    def word(self, value: Any) -> str:
        """As a whole program reads it."""
        return str(value)

    def from_word(self, word: str) -> Any:
        """The value that a whole program means by the word, or None."""
        return word

    def spelling(self, notation: Notation) -> str:
        return notation.type_names.get(self.name, self.name)

    def literal(self, value: Any, notation: Notation) -> str:
        return repr(value)

    def placeholder(self, notation: Notation) -> str:
        return notation.placeholders.get(self.name, self.zero)


class Compound(ValueType):
    """A type that is made of any others. It says how a value comes apart, and the rest follows from that."""

    @property
    @abstractmethod
    def parts(self) -> Sequence[ValueType]:
        """The types that it is made of."""

    @abstractmethod
    def pieces(self, value: Any) -> Iterable[tuple[ValueType, Any]]:
        """The values that lie directly in this one, each after its type."""

    def assembled(self, pieces: list[Any]) -> Any:
        """The inverse of `pieces`."""
        return self.python_type(pieces)

    @property
    def can_change(self) -> bool:
        return self.python_type in (list, set, dict) or any(part.can_change for part in self.parts)

    def family(self) -> Iterator[ValueType]:
        yield self
        for part in self.parts:
            yield from part.family()

    @cached_property
    def depends(self) -> bool:
        return any(part.depends for part in self.parts)

    def matches(self, expected: Any, actual: Any, tolerance: float) -> bool:
        if len(expected) != len(actual):
            return False
        pairs = zip(self.pieces(expected), self.pieces(actual), strict=True)
        return all(type_.matches(wanted, given, tolerance) for (type_, wanted), (_, given) in pairs)

    def order(self, value: Any) -> Any:
        return value if self.is_plain else [type_.order(piece) for type_, piece in self.pieces(value)]

    def as_data(self, value: Any) -> Any:
        return value if self.is_plain else [type_.as_data(piece) for type_, piece in self.pieces(value)]

    def pieces_in_python(self, value: Any) -> str:
        return ", ".join(type_.in_python(piece) for type_, piece in self.pieces(value))

    def weights(self, value: Any) -> list[Any]:
        return [weight for type_, piece in self.pieces(value) for weight in type_.weights(piece)]

    @property
    def leaf_types(self) -> list[Scalar]:
        return [leaf for part in self.parts for leaf in part.leaf_types]

    def leaves(self, value: Any) -> list[tuple[Scalar, Any]]:
        return [leaf for type_, piece in self.pieces(value) for leaf in type_.leaves(piece)]

    def with_leaves(self, value: Any, change: Callable[[Scalar, Any], Any]) -> Any:
        return self.assembled([type_.with_leaves(piece, change) for type_, piece in self.pieces(value)])
