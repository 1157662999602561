"""A class with state. Its input is a *story*: calls that make objects and use them. Its answer is each call's.

A *step* of a story is a tuple of its member's key, the variable that it is called on, its arguments, and the variable
that gets the object which it makes. Variables are numbered in the order in which they are made.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum
from functools import cached_property, partial
from random import Random
from string import ascii_lowercase
from typing import Any, NamedTuple

from ...model import Args, JudgeError
from ...records import record
from ...text import clip, counted
from ..own_code.engine import END, FORMS, STOPPED
from ..types import NOTHING, STRING, Array, Collection, Scalar, Tuple, Union, ValueType
from ..types.base import Trait
from ..types.lengths import MAX_LENGTH, Length
from ..yaml_nodes import Node
from .effects import Effect
from .signature import Signature

CALLS = "calls"  # This is the name of the one parameter.
CONSTRUCTOR = "__init__"
Step = tuple[Any, ...]
_SHARE_OF_NEW_OBJECTS = 0.1


class Role(Enum):
    """The values are the drivers' words."""

    CONSTRUCTOR = "constructor"
    METHOD = "method"
    STATIC = "static"
    READ = "read"
    WRITE = "write"


class Fixed(Scalar):
    """A part of a step that is no data, so that no search varies it as a value."""

    is_plain = False

    def weights(self, value: Any) -> list[Any]:
        return []

    def generate(self, rng: Random, size: float | None) -> Any:
        return self.simplest


@record
class Key(Fixed):
    key: str
    name = "key"
    python_type = str

    @property
    def simplest(self) -> str:
        return self.key

    def with_leaves(self, value: str, change: Callable[[Scalar, Any], Any]) -> str:
        return value

    def encode(self, value: str) -> Sequence[int]:
        return []

    def decode(self, numbers: Iterator[int]) -> str:
        return self.key


@record
class Variable(Fixed):
    title: str  # This is the name of the class.
    python_type = int
    driver_name = "variable"
    simplest = 0
    zero = "null"

    @property
    def name(self) -> str:
        return self.title

    @property
    def python_name(self) -> str:
        return self.title

    def from_text(self, text: str) -> int | None:
        return int(text) if text.isascii() and text.isdigit() and len(text) < 9 else None

    def weights(self, value: int) -> list[int]:
        return [value]

    def in_python(self, value: int) -> str:
        return ascii_lowercase[value] if value < len(ascii_lowercase) else f"a{value}"

    def literal(self, value: int, notation: Any) -> str:
        return self.in_python(value)

    def encode(self, value: int) -> Sequence[int]:
        return [value]

    def decode(self, numbers: Iterator[int]) -> int:
        return next(numbers)


@record
class Member(Tuple):
    """The constructor, a method, an operator or a property. As a type, it is that of a step which calls it."""

    title: str
    role: Role
    signature: Signature
    makes: bool  # It gives an object of the class. Its signature then returns None.
    is_unordered: bool
    depends = False

    @classmethod
    def of(cls, title: str, role: Role, signature: Signature, makes: bool, is_unordered: bool = False) -> Member:
        variable = Variable(signature.target.name)
        receiver = [] if role in (Role.CONSTRUCTOR, Role.STATIC) else [variable]
        parts = [Key(title + "=" * (role is Role.WRITE)), *receiver, *signature.types, *[variable] * makes]
        return cls(tuple(parts), title, role, signature, makes, is_unordered)

    @cached_property
    def key(self) -> str:
        return str(self.members[0].simplest)

    @cached_property
    def has_receiver(self) -> bool:
        return self.role not in (Role.CONSTRUCTOR, Role.STATIC)

    @cached_property
    def place_of_args(self) -> slice:
        return slice(1 + self.has_receiver, len(self.members) - self.makes)

    @property
    def tells_something(self) -> bool:
        """Whether a call that returns has anything to compare."""
        return self.signature.returns is not NOTHING or self.signature.prints

    @property
    def label(self) -> str:
        """How a sentence names it."""
        if self.title in FORMS:
            return FORMS[self.title].format("a", *(self.signature.names or ["b"]))
        return "the constructor" if self.role is Role.CONSTRUCTOR else self.key

    @property
    def heading(self) -> str:
        """The start of its definition in Python."""
        decorators = {Role.STATIC: "@staticmethod\n", Role.READ: "@property\n", Role.WRITE: f"@{self.title}.setter\n"}
        returns = self.signature.target.name if self.makes and self.role is not Role.CONSTRUCTOR else ""
        if self.title in ("__iter__", "__reversed__") and isinstance(self.signature.returns, Array):
            returns = f"Iterator[{self.signature.returns.item.python_name}]"
        receiver = [] if self.role is Role.STATIC else ["self"]
        return decorators.get(self.role, "") + self.signature.heading(self.title, *receiver, returns=returns)

    def step(self, receiver: int, args: Args, made: int) -> Step:
        return (self.key, *[receiver] * self.has_receiver, *args, *[made] * self.makes)

    def with_args(self, step: Step, args: Args) -> Step:
        return (*step[: self.place_of_args.start], *args, *step[self.place_of_args.stop :])

    @cached_property
    def _places_with_variables(self) -> list[int]:
        parts = enumerate(self.members[: self.place_of_args.stop])
        return [index for index, part in parts if any(isinstance(one, Variable) for one in part.family())]

    def variables_used(self, step: Step) -> list[int]:
        leaves = [leaf for index in self._places_with_variables for leaf in self.members[index].leaves(step[index])]
        return [value for type_, value in leaves if isinstance(type_, Variable)]

    def with_variables(self, step: Step, renamed: Callable[[int], int], made: int) -> Step:
        parts = list(step)
        for index in self._places_with_variables:
            parts[index] = self.members[index].with_leaves(
                parts[index], lambda type_, value: renamed(value) if isinstance(type_, Variable) else value
            )
        return (*parts[: self.place_of_args.stop], *[made] * self.makes)

    def violation(self, value: Any, what: str) -> str | None:
        violation = self.signature.violation(value[self.place_of_args])
        return violation and f"in {what}, {violation}"

    def conformed(self, value: Step) -> Any:
        return self.with_args(value, self.signature.conformed(value[self.place_of_args]))

    def generate(self, rng: Random, size: float | None) -> Step:
        args: list[Any] = []
        for _ in self.signature.params:
            args.append(self.signature.type_after(args).generate(rng, None))
        return self.step(0, tuple(args), 0)

    def in_python(self, value: Step) -> str:
        return self.source(value, self.signature.arguments_in_python(value[self.place_of_args]))

    def as_data(self, value: Step) -> str:
        """As in Python, but each argument is written as the data of a case file."""
        pairs = zip(self.signature.types, value[self.place_of_args], strict=True)
        return self.source(value, [_as_literal(type_, arg) for type_, arg in pairs])

    def source(self, step: Step, arguments: Sequence[str]) -> str:
        variable = Variable(self.signature.target.name)
        owner = variable.in_python(step[1]) if self.has_receiver else variable.title
        if self.title in FORMS:
            text = FORMS[self.title].format(owner, *arguments)
        elif self.role in (Role.READ, Role.WRITE):
            text = " = ".join([f"{owner}.{self.title}", *arguments])
        else:
            callee = owner if self.role is Role.CONSTRUCTOR else f"{owner}.{self.title}"
            text = f"{callee}({', '.join(arguments)})"
        return f"{variable.in_python(step[-1])} = {text}" if self.makes else text

    @property
    def terms(self) -> dict[str, Any]:
        own = {"name": self.title, "key": self.key, "role": self.role.value, "makes": self.makes}
        return self.signature.terms | own | {"is_unordered": self.is_unordered}


def _as_literal(type_: ValueType, value: Any) -> str:
    has_variables = any(isinstance(one, Variable) for one in type_.family())
    return type_.in_python(value) if has_variables else repr(type_.as_data(value))


class AnyStep(Union):
    @cached_property
    def _indexes(self) -> dict[str, int]:
        return {member.simplest[0]: index for index, member in enumerate(self.members)}

    def index_of(self, value: Any) -> int | None:
        return self._indexes.get(value[0]) if type(value) is tuple and value and type(value[0]) is str else None

    def normalise(self, value: Any) -> Any:
        return value if self.index_of(value) is None else self.member_of(value).normalise(value)

    def simpler(self, value: Any) -> Iterator[Any]:
        return self.member_of(value).simpler(value)


@record
class Story(Collection):
    members: tuple[Member, ...]
    python_type = list
    word = "story"

    @classmethod
    def of(cls, members: Sequence[Member]) -> Story:
        return cls(Array(AnyStep(tuple(members)), Length((1, MAX_LENGTH), is_open=True)), tuple(members))

    @cached_property
    def by_key(self) -> dict[str, Member]:
        return {member.key: member for member in self.members}

    def spelt(self, name_of: Callable[[ValueType], str]) -> str:
        return self.word

    @property
    def driver_name(self) -> str:
        return self.word

    def listed(self, value: Any) -> list[Any]:
        return list(value)

    def normalise(self, value: Any) -> Any:
        return self.array.normalise(value)

    def count_made(self, steps: Sequence[Step]) -> int:
        return sum(self.by_key[step[0]].makes for step in steps)

    def violation(self, value: Any, what: str) -> str | None:
        if violation := super().violation(value, what):
            return violation
        made = 0
        for index, step in enumerate(value):
            member = self.by_key[step[0]]
            if max(member.variables_used(step), default=-1) >= made or (member.makes and step[-1] != made):
                return f"{what}[{index}] uses an object before it is made"
            made += member.makes
        return None

    def conformed(self, value: Any) -> Any:
        """The steps that use a lost object go, and the variables are numbered anew."""
        numbers: dict[int, int] = {}
        steps = []
        made = 0
        for step in value:
            member = self.by_key[step[0]]
            if all(variable in numbers for variable in member.variables_used(step)):
                steps.append(member.conformed(member.with_variables(step, numbers.__getitem__, made)))
                numbers |= {step[-1]: made} if member.makes else {}
                made += member.makes
        return steps

    def generate(self, rng: Random, size: float | None) -> Any:
        starters = [member for member in self.members if not member.has_receiver]
        steps = []
        made = 0
        for _ in range(self.array.length.draw(rng, size)):
            member = rng.choice(starters if not made or rng.random() < _SHARE_OF_NEW_OBJECTS else self.members)
            any_variable = partial(lambda count, old: rng.randrange(count), max(1, made))
            steps.append(member.with_variables(member.generate(rng, None), any_variable, made))
            made += member.makes
        return self.conformed(steps)

    def missed_bounds(self, values: Sequence[Any], length_label: str = "the length") -> Iterator[tuple[str, Any]]:
        return iter(())

    def in_python(self, value: Any) -> str:
        return "; ".join([self.by_key[step[0]].in_python(step) for step in value])

    def traits(self) -> list[Trait]:
        def include(member: Member) -> Trait:
            return Trait(f"include {member.label}", lambda steps: any(step[0] == member.key for step in steps))

        several = Trait("make a second object", lambda steps: self.count_made(steps) > 1)
        return [*map(include, self.members), several]

    def parse(self, node: Node, what: str) -> Any:
        variables: dict[str, int] = {}
        steps: list[Step] = []
        for item in node.items(what):
            steps.append(self._parse_step(item, variables, self.count_made(steps)))
        return steps

    def _parse_step(self, node: Node, variables: dict[str, int], made: int) -> Step:
        text = node.text("a call")
        line = _line_of(text, variables)
        for member, order in self._forms.get(line.form, ()) if line else ():
            assert line
            values = [line.values[order.index(index)] for index in range(len(order))]
            receiver = values.pop(0) if member.has_receiver else _Name(0)
            if isinstance(receiver, _Name):
                params = member.signature.params
                args = [
                    one.type.parse(node.holding(value), one.name) for one, value in zip(params, values, strict=False)
                ]
                args += [param.default_value for param in params[len(args) :]]
                variables |= {line.target: made} if line.target and member.makes else {}
                return member.step(int(receiver), tuple(args), made)
        known = ", ".join(member.label for member in self.members)
        advice = f"write one on a variable that an earlier line makes, with literal arguments; known: {known}"
        raise node.error(f"`{clip(text, 60)}` is no call of the class; {advice}")

    @cached_property
    def _forms(self) -> dict[str, list[tuple[Member, list[int]]]]:
        """For each line without its values, the members that it may call, and which value stands where."""
        forms: dict[str, list[tuple[Member, list[int]]]] = {}
        for member in self.members:
            params = member.signature.params
            for count in range(sum(not param.default for param in params), len(params) + 1):
                numbers = [str(index + member.has_receiver) for index in range(count)]
                line = _line_of(member.source(member.step(0, (), 1), numbers), {"a": 0})
                assert line
                forms.setdefault(line.form, []).append((member, line.values))
        return forms


class _Name(int):
    """A variable, among the literals of a line."""


class _Line(NamedTuple):
    target: str
    form: str  # This is the line with `_` for each value.
    values: list[Any]


class _Blanker(ast.NodeTransformer):
    """Takes each literal and each variable out of a line."""

    def __init__(self, variables: Mapping[str, int]) -> None:
        self.values: list[Any] = []
        self._variables = variables

    def visit(self, node: ast.AST) -> Any:
        try:
            self.values.append(self._value_of(node))
        except (ValueError, TypeError):
            return self.generic_visit(node)
        return ast.Name("_")

    def _value_of(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Name) and node.id in self._variables:
            return _Name(self._variables[node.id])
        if isinstance(node, (ast.List, ast.Tuple)):
            return list(map(self._value_of, node.elts))
        return ast.literal_eval(node)


def _line_of(text: str, variables: Mapping[str, int]) -> _Line | None:
    blanker = _Blanker(variables)
    try:
        match ast.parse(text.strip()).body:
            case [ast.Assign(targets=[ast.Name(id=target)], value=value)]:
                return _Line(target, ast.unparse(blanker.visit(value)), blanker.values)
            case [statement]:
                return _Line("", ast.unparse(blanker.visit(statement)), blanker.values)
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        pass
    return None


class Told(NamedTuple):
    """What the steps of a story did, in their order."""

    effects: list[tuple[str, Effect]]  # Each follows its member's key.
    stop: str = ""  # The next step failed, and this is the driver's reply to that.


@record
class Outcomes(ValueType):
    """The type of a story's result, which is a `Told`.

    On the wire, each step is its member's index and its effect. END closes them, or else STOPPED and a String.
    """

    story: Story
    name = driver_name = "outcomes"
    python_type = Told
    simplest = Told([])

    def _with_members(self, told: Told) -> Iterator[tuple[Member, Effect]]:
        return ((self.story.by_key[key], effect) for key, effect in told.effects)

    def normalise(self, value: Any) -> Told:
        return Told([(key, self.story.by_key[key].signature.answer.normalise(fields)) for key, fields in value])

    def violation(self, value: Told, what: str) -> str | None:
        pairs = self._with_members(value)
        violations = (one.signature.answer.violation(effect, f"the result of {one.label}") for one, effect in pairs)
        return next(filter(None, violations), None)

    def as_data(self, value: Told) -> list[Any]:
        """A step's result stands alone, unless more must be said."""
        entries = []
        for member, effect in self._with_members(value):
            answer = member.signature.answer
            keys = answer.as_keys(answer.as_data(effect))
            stands_alone = list(keys) == ["expected"] and not isinstance(keys["expected"], dict)
            entries.append(keys["expected"] if stands_alone else keys)
        return entries

    def parse_for(self, steps: Sequence[Step], node: Node) -> Told:
        items = node.items("expected")
        if len(items) != len(steps):
            raise node.error(f"expected has {counted(len(items), 'result')} for {counted(len(steps), 'call')}")
        effects = []
        for (key, *_), item in zip(steps, items, strict=True):
            answer = self.story.by_key[key].signature.answer
            is_mapping = isinstance(item.content, dict)
            nodes = item.fields(f"the answer of {key}", [], answer.keys) if is_mapping else {"expected": item}
            effects.append((key, answer.parse(nodes, None, partial(_lacks, item, key))))
        return Told(effects)

    def parse(self, node: Node, what: str) -> Any:
        raise node.error(f"{what} cannot be read without its calls")

    def in_python(self, value: Told) -> str:
        return (
            f"[{', '.join(member.signature.answer.in_python(effect) for member, effect in self._with_members(value))}]"
        )

    def encode(self, value: Told) -> Sequence[int]:
        numbers: list[int] = []
        indexes = {key: index for index, key in enumerate(self.story.by_key)}
        for member, effect in self._with_members(value):
            numbers += [indexes[member.key], *member.signature.answer.encode(effect)]
        return [*numbers, STOPPED, *STRING.encode(value.stop)] if value.stop else [*numbers, END]

    def decode(self, numbers: Iterator[int]) -> Told:
        members = self.story.members
        effects = []
        while 0 <= (index := next(numbers)) < len(members):
            effects.append((members[index].key, members[index].signature.answer.decode(numbers)))
        if index not in (END, STOPPED):
            raise ValueError("the class has no such member")
        return Told(effects, STRING.decode(numbers) if index == STOPPED else "")

    def generate(self, rng: Random, size: float | None) -> Told:
        return self.simplest

    def weights(self, value: Told) -> list[Any]:
        return []

    @property
    def leaf_types(self) -> list[Scalar]:
        return [leaf for member in self.story.members for leaf in member.signature.returns.leaf_types]

    def leaves(self, value: Told) -> list[tuple[Scalar, Any]]:
        return []

    def with_leaves(self, value: Told, change: Callable[[Scalar, Any], Any]) -> Told:
        return value


def _lacks(node: Node, member: str, key: str) -> JudgeError:
    return node.error(f"the answer of {member} lacks the key `{key}`")


class ClassSignature(Signature):
    """Its one parameter is a Story, and it returns the Outcomes."""

    returns: Outcomes

    @property
    def story(self) -> Story:
        return self.returns.story

    @property
    def members(self) -> tuple[Member, ...]:
        return self.story.members

    @property
    def terms(self) -> dict[str, Any]:
        return super().terms | {"members": [member.terms for member in self.members]}

    def in_python(self, args: Args) -> str:
        return self.story.in_python(args[0])

    def parse_answer(
        self, args: Args, nodes: Mapping[str, Node], known: Effect | None, lacking: Callable[[str], JudgeError]
    ) -> Effect:
        if "expected" not in nodes:
            raise lacking("expected")
        return Effect(self.returns.parse_for(args[0], nodes["expected"]))
