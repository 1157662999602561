"""What a submission must offer: a method, a function, a class or a whole program, with its types."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import field
from functools import cached_property
from typing import Any, NamedTuple

from ...model import Args, JudgeError
from ...records import record
from ...text import listed, shown, suggest
from ..types import Array, OwnTypes, ShapedArray, ValueType, type_called
from ..types.arrays import name_within
from ..types.bounds import Impossible
from ..yaml_nodes import Node
from . import wire
from .effects import Effect, Effects

SOLUTION = "Solution"  # A function may be a method of this class, as on LeetCode. The drivers know the name too.

METHODS = "methods"  # With this key, a problem asks for a class with state.

DOCTEST = r"(?m)^ *>>>.*(\n.+)*"  # In a docstring, one runs to the next blank line.

_MOST_IN_A_BATCH = 256
_ELEMENTS_IN_A_BATCH = 50_000


def target_keys(root: Node) -> list[str]:
    """The keys of problem.yaml that must declare it."""
    fields = root.mapping("the problem")
    if "function" not in fields:
        return ["class", METHODS] if METHODS in fields else ["class", "method", "params", "returns"]
    if "class" in fields or "method" in fields:
        raise fields["function"].error("give either `function`, or `class` and `method`")
    return ["params", "returns"]


@record
class Target:
    class_name: str
    method: str
    is_program: bool = False  # The problem's own solutions are classes or functions all the same.
    is_function: bool = False  # `method` then names it, and the class is only where it may stand.
    siblings: tuple[str, ...] = ()  # The problem asks for these functions too, and judges each on its own.
    is_any: bool = False  # Any of them will do, as when a student's file is sought.
    is_object: bool = False  # The class has state, and all its methods are called. `method` repeats its name.

    @classmethod
    def read(cls, fields: Mapping[str, Node]) -> Target:
        if "function" in fields:
            return cls(SOLUTION, fields["function"].identifier("function"), is_function=True)
        name = fields["class"].identifier("class")
        return (
            cls(name, name, is_object=True) if METHODS in fields else cls(name, fields["method"].identifier("method"))
        )

    @property
    def name(self) -> str:
        """The problem's title, and the stem of the reference's and the baselines' files."""
        return self.method if self.is_function else self.class_name

    @property
    def label(self) -> str:
        """What a message asks a student to hand in."""
        if self.is_program:
            return "a program"
        if self.is_any:
            names = [self.method, *self.siblings]
            return listed(names) if any(name[0].isupper() for name in names) else f"the functions {listed(names)}"
        return f"the function {self.method}" if self.is_function else f"class {self.class_name}"

    @property
    def full_name(self) -> str:
        return self.method if self.is_function or self.is_object else f"{self.class_name}.{self.method}"

    @property
    def whole_classes(self) -> list[str]:
        """A class with one of these names is asked for as a whole."""
        return [*([self.class_name] if self.is_object else []), *(self.siblings if self.is_any else ())]

    @property
    def callee(self) -> str:
        """What stands before a call's arguments, without any `new`."""
        return self.method if self.is_function else f"{self.class_name}().{self.method}"

    @property
    def names(self) -> list[str]:
        return [self.class_name, self.method]

    @property
    def spellings(self) -> list[str]:
        """Of the method's name. Java may spell that of a function in camelCase, and C# with a capital."""
        if not (self.is_function or self.is_any):
            return [self.method]
        return spellings_of(self.method, *(self.siblings if self.is_any else ()))

    def is_named_in(self, text: str) -> bool:
        """Most files of a large upload lack the method's name, and so need no parser."""
        return any(spelling in text for spelling in self.spellings)

    @property
    def driver_arguments(self) -> list[str]:
        return ["" if self.is_function else self.class_name, self.method]

    def nearest_method(self, names: list[str]) -> str | None:
        """The one of the names that is the method's, or is most likely meant for it."""
        if self.method in names:
            return self.method
        taken = spellings_of(*self.siblings)
        plain_names = {name.replace("_", ""): name for name in reversed(names) if name not in taken}
        found = suggest(self.method.replace("_", ""), list(plain_names))
        return plain_names[found] if found else None

    def is_misnamed_in(self, text: str) -> bool:
        """Whether it has the method's name but not the class's, as a solution in another class or in none would."""
        return self.method in text and not re.search(rf"\b{self.name}\b", text)


def camel_case(name: str) -> str:
    return re.sub(r"(?<=[^_])_([^_])", lambda letter: letter[1].upper(), name)


def spellings_of(*functions: str) -> list[str]:
    forms = [form for name in functions for form in (name, camel_case(name))]
    return list(dict.fromkeys([*forms, *(form[0].upper() + form[1:] for form in forms)]))


# A problem without a signature asks for this.
ANY_PROGRAM = Target("", "", is_program=True)


@record
class Param:
    name: str
    type: ValueType
    often: tuple[tuple[str, Any], ...] = ()  # Generation favours these scalars. Each follows its type's name.
    default: str = ""  # A call in Python leaves out an argument that is this, as source code.
    default_value: Any = field(default=None, compare=False)
    by_name: bool = False  # A call in Python passes it as a keyword.


class Field(NamedTuple):
    """One item on a line of a whole program's input."""

    param: Param
    is_length: bool = False


@record
class Signature:
    target: Target
    params: tuple[Param, ...]
    returns: ValueType
    input: tuple[tuple[Field, ...], ...] = ()  # These are a whole program's lines, if problem.yaml lays them out.
    changes: tuple[str, ...] = ()  # These parameters are compared after the call.
    raises: tuple[str, ...] = ()  # Where the reference raises one of these, so must a submission.
    about: str = ""  # A stub says this of the function.
    prints: bool = False  # What a call prints is a part of its answer.
    own_types: OwnTypes = ()  # The problem declares these.
    supplied: tuple[tuple[str, bytes], ...] = ()  # A submission finds these files beside it. Each has its name.

    @cached_property
    def answer(self) -> Effects:
        changed = [param for param in self.params if param.name in self.changes]
        changes = {param.name: type_called(param.type.name, self.own_types) for param in changed}
        return Effects(self.returns, changes, self.raises, self.prints)

    @property
    def members(self) -> Sequence[Any]:
        """Only a ClassSignature has any."""
        return ()

    @property
    def calls(self) -> list[Signature]:
        """This signature, or those of a class's members."""
        return [member.signature for member in self.members] or [self]

    @property
    def all_types(self) -> list[ValueType]:
        """Those of the parameters and of the results."""
        return [type_ for call in self.calls for type_ in (*call.types, call.returns)]

    @cached_property
    def feature(self) -> str:
        """Words for something in it that only some languages' drivers have, if there is any."""
        own = {
            "a class with state": self.target.is_object,
            "what a call prints": self.prints,
            "a function without parameters": not self.params,
            "supplied files": any(not name.endswith((".py", ".java")) for name, _ in self.supplied),
        }
        of_types = [one.feature for type_ in self.all_types for one in type_.family()]
        return next(filter(None, [*(words for words, is_there in own.items() if is_there), *of_types]), "")

    @cached_property
    def is_pythons(self) -> bool:
        """Whether problem.yaml speaks of it in Python's terms."""
        has_list = any(isinstance(type_, Array) and type_.is_list for type_ in (self.returns, *self.types))
        return not self.is_plain or has_list or bool(self.about) or any(param.often for param in self.params)

    def name_of(self, type_: ValueType) -> str:
        return name_within(type_) if self.is_pythons else type_.name

    @property
    def changed_places(self) -> list[int]:
        return [index for index, name in enumerate(self.names) if name in self.changes]

    @cached_property
    def is_plain(self) -> bool:
        """Whether it could be one of TopCoder's, with scalars and arrays and only a result."""
        return self.answer.is_only_result and all(type_.is_plain for type_ in (self.returns, *self.types))

    @cached_property
    def types(self) -> list[ValueType]:
        return [param.type for param in self.params]

    @cached_property
    def has_relations(self) -> bool:
        """Whether a constraint ties one parameter to another, or an array's elements to each other."""
        return any(type_.depends or isinstance(type_, ShapedArray) or not type_.is_plain for type_ in self.types)

    @cached_property
    def sizes(self) -> frozenset[str]:
        """The parameters that a length depends on."""
        lengths = [length for type_ in self.types for length in type_.levels]
        formulas = [formula for length in lengths for formula in length.formulas or ()]
        return frozenset(measure.name for formula in formulas for measure in formula.measures)

    def type_after(self, earlier: Sequence[Any]) -> ValueType:
        """That of the next parameter, after these arguments. Raises Impossible if a formula has no value there."""
        type_ = self.types[len(earlier)]
        return type_.given(dict(zip(self.names, earlier, strict=False))) if type_.depends else type_

    def types_in(self, args: Args) -> list[ValueType]:
        """With the constraints as they are for this legal input."""
        return [self.type_after(args[:index]) for index in range(len(args))]

    @property
    def names(self) -> list[str]:
        return [param.name for param in self.params]

    @property
    def most_elements(self) -> int:
        """How many numbers and characters the largest generated input holds."""
        return sum(type_.most_elements for type_ in self.types)

    @cached_property
    def batch_size(self) -> int:
        """How many inputs to handle at once, so that even the largest take little memory."""
        return max(1, min(_MOST_IN_A_BATCH, _ELEMENTS_IN_A_BATCH // max(1, self.most_elements)))

    def named(self, args: Args) -> dict[str, Any]:
        return dict(zip(self.names, args, strict=True))

    def normalised(self, args: Sequence[Any]) -> Args:
        """An input that the problem's own code made, in the judge's own form. It may be illegal."""
        if len(args) != len(self.types):
            return tuple(args)
        return tuple(type_.normalise(value) for type_, value in zip(self.types, args, strict=True))

    def as_data(self, args: Args) -> dict[str, Any]:
        """As a report or a case file holds them."""
        return self.named(tuple(type_.as_data(value) for type_, value in zip(self.types, args, strict=True)))

    def in_python(self, args: Args) -> str:
        """As a call."""
        return f"{self.target.callee}({', '.join(self.arguments_in_python(args))})"

    def arguments_in_python(self, args: Args) -> list[str]:
        arguments = [type_.in_python(value) for type_, value in zip(self.types, args, strict=True)]
        while arguments and arguments[-1] == self.params[len(arguments) - 1].default:
            arguments.pop()
        pairs = zip(self.params, arguments, strict=False)
        return [f"{param.name}={text}" if param.by_name else text for param, text in pairs]

    def heading(self, name: str, *first_params: str, returns: str = "") -> str:
        """The first line of its definition in Python."""
        typed = [(f"{param.name}: {param.type.python_name}", param.default) for param in self.params]
        params = ", ".join([*first_params, *(f"{text} = {default}" if default else text for text, default in typed)])
        return f"def {name}({params}) -> {returns or self.returns.python_name}:"

    def shown(self, answer: Effect) -> str:
        """It is written as in a case file, or else as in Python."""
        return self.answer.in_python(answer) if self.is_pythons else shown(answer.result)

    def shown_part(self, value: Any, type_: ValueType) -> str:
        return type_.in_python(value) if self.is_pythons else shown(value)

    def violation(self, args: Args) -> str | None:
        """Which of the constraints in problem.yaml the arguments break, or None."""
        if len(args) != len(self.params):
            return f"{len(args)} arguments for {len(self.params)} parameters"
        for index in range(len(args)):
            if violation := self.violation_of_last(args[: index + 1]):
                return violation
        return None

    def violation_of_last(self, args: Sequence[Any]) -> str | None:
        """For the first few arguments, of which all but the last are legal."""
        name = self.params[len(args) - 1].name
        try:
            return self.type_after(args[:-1]).violation(args[-1], name)
        except Impossible:
            return f"a formula in the constraints of {name} has no value for this input"

    def conformed(self, args: Args) -> Args:
        """Each argument follows the earlier ones, where they have changed. The result may still be illegal."""
        if not self.has_relations:
            return args
        new: list[Any] = []
        try:
            for value in args:
                new.append(self.type_after(new).conformed(value))
        except Impossible:
            return args
        return tuple(new)

    def missed_bounds(self, inputs: Sequence[Args]) -> Iterator[tuple[str, str, Any]]:
        """For each bound that none of the inputs reaches: the parameter, what is bounded, and the bound."""
        for index, param in enumerate(self.params):
            if not param.type.depends:
                missed = list(param.type.missed_bounds([args[index] for args in inputs]))
            else:
                each = [list(self.type_after(args[:index]).missed_bounds([args[index]])) for args in inputs]
                missed = [bound for bound in each[0] if all(bound in others for others in each)]
            for label, bound in dict.fromkeys(missed):
                yield param.name, label, bound

    def encode_args(self, args: Args) -> bytes:
        return wire.encode(self.types, args)

    def decode_args(self, request: bytes) -> Args:
        return tuple(wire.decode(self.types, request))

    def encode_answer(self, effect: Effect) -> bytes:
        return wire.encode([self.answer], [effect])

    def decode_answer(self, answer: bytes) -> Effect:
        effect: Effect = wire.decode([self.answer], answer)[0]
        return effect

    def parse_answer(
        self, args: Args, nodes: Mapping[str, Node], known: Effect | None, lacking: Callable[[str], JudgeError]
    ) -> Effect:
        """As `Effects.parse`, for the case that has this input."""
        return self.answer.parse(nodes, known, lacking)

    @property
    def terms(self) -> dict[str, Any]:
        """What `own_code/engine.py` must know to make a call."""
        owner, name = self.target.driver_arguments
        return {
            "owner": owner,
            "name": name,
            "params": [type_.driver_name for type_ in self.types],
            "returns": self.returns.driver_name,
            "changes": self.changed_places,
            "raises": list(self.raises),
            "prints": self.prints,
            "defaults": [param.default_value for param in self.params if param.default],
            "keywords": [param.name for param in self.params if param.by_name],
            "supplied": [name for name, _ in self.supplied],
        }

    @cached_property
    def contract(self) -> str:
        """The terms as source code."""
        return repr(self.terms)
