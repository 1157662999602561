"""What a function and a method of a reference have in common: types, defaults, exceptions, and a docstring."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ...model import Args, JudgeError
from ..case_files import on_one_line
from ..growing.habits import SEARCH_TREE
from ..own_code.hooks import ProblemCode
from ..prose import ITEM_LENGTH, LENGTH, RANGE, Bound, Prose
from ..signatures.constraints import read_type
from ..signatures.effects import Effect
from ..signatures.objects import Variable
from ..signatures.signature import DOCTEST, Signature
from ..types import BIG, DOUBLE, INT, LONG, NOTHING, Array, Nodes, Row, Set, type_called
from ..types.arrays import name_within
from ..types.names import literals_in
from ..yaml_nodes import MAX_NODES, Node

_ANY_ORDER = (
    r"(?i)(?<!ranged )\bin (any|no particular|a different|whatever) order"
    r"|\border( of( \w+){1,3})? (does not|doesn't) matter"
)
SEVERAL_ANSWERS = (
    r"(?i)\breturn any (such|one|of|valid|\w+ (that|which))\b|\b(any|either)( \w+){0,3} (will do|is (fine|accept))"
)
_OF_THE_INPUT = r"(?i)\b(given|comes?|arrives?|input)\b(?!.*\breturn)"
_SPEAKS_OF_ERRORS = r"(?i)\b(raise[sd]?|raising|throws?|an error|exception)\b"
_WIDTHS = (INT, LONG, BIG)
_ROOM_FOR_EXAMPLES = MAX_NODES  # In characters, since no value takes less than one.


class Reference(NamedTuple):
    """The file that a problem is made from."""

    path: Path
    code: ProblemCode
    blank: Signature  # This has the declared types and the supplied files.
    has_tests: bool

    def ask(self, request: str, *arguments: Any) -> Any:
        return self.code.ask(self.path.name, request, *arguments)

    def answer(self, signature: Signature, args: Args) -> Effect:
        return signature.answer.normalise(self.ask("answer", signature.contract, args))

    def examples(self, contract: str) -> list[Example]:
        return list(map(Example._make, self.ask("surveyed", "examples", contract)))


class Example(NamedTuple):
    """A call, or a story, that a doctest or a test makes. `survey.examples` gives the fields."""

    test: str
    args: Args | None  # This is None if it can be no case, and `fault` then says why.
    fault: str
    outcomes: list[tuple[str, Any]]  # Each call has the name of its exception, and its result.
    looked_at: list[int]  # A later line of the doctest shows the arguments with these indexes.


def as_far_as_they_fit(examples: Sequence[Example]) -> Iterator[Example]:
    """In one case file. Widen the types first: Python writes a long number only once a bigint has been read."""
    room = _ROOM_FOR_EXAMPLES
    for example in examples:
        size = len(ascii((example.args, example.outcomes)))
        if size > room:
            yield Example(example.test, None, "it is too large for a case file", [], [])
        else:
            room -= size
            yield example


class Callee:
    """`Definitions.described` gives what is known at first. Raises JudgeError if it cannot be set."""

    def __init__(self, reference: Reference, described: dict[str, Any], owner: str = "") -> None:
        self.name: str = described["name"]
        self.doc: str = described["doc"]
        self.notes: list[str] = []  # The instructor should read these.
        self.bounds_read: list[str] = []
        self.changes: list[str] = []
        self.raises: list[str] = []
        self.prints = False
        self.is_unordered = False
        self.has_several_answers = False
        self._reference = reference
        self._described = described
        self._further_bounds: list[Bound] = []
        self._freedom: dict[str, Any] = described["freedom"]
        self.tolerance: float = self._freedom.get("tolerance", 0.0)
        self._own_types = (*reference.blank.own_types, *([Variable(owner)] if owner else []))
        self._place = Node(str(reference.path), described["line"], "")
        if described["fault"]:
            raise self._place.error(f"{self.name} cannot be set: {described['fault']}")
        self.params: list[dict[str, Any]] = [
            {"name": one["name"], "type": self._type_name(one["type"], f"the parameter {one['name']} of {self.name}")}
            for one in described["params"]
        ]
        self.returns = self._type_name(described["returns"], f"the result of {self.name}")
        self.read(self.doc)

    def read(self, text: str) -> None:
        self.prose = Prose(text, dict(zip(self.signature.names, self.signature.types, strict=True)))

    def _type_name(self, annotation: str | None, what: str) -> str:
        if annotation is None:
            lack = f"{what} has no annotation, such as `list[int]`, and no example shows its type"
            raise self._place.error(lack if self.name[0] == "_" else f"{lack}. {unless_helper(self.name)}")
        try:
            return name_within(read_type(replace(self._place, content=annotation), self._own_types))
        except JudgeError as error:
            raise JudgeError(f"{error} (in {what})") from None

    @property
    def signature(self) -> Signature:
        raise NotImplementedError

    @property
    def keys(self) -> dict[str, Any]:
        """Those of problem.yaml that make up its signature."""
        effects = {"changes": self.changes, "raises": self.raises, "prints": self.prints}
        return {"params": self.params, "returns": self.returns} | {key: its for key, its in effects.items() if its}

    @property
    def compares_floats(self) -> bool:
        answer = self.signature.answer
        compared = [answer.returns, *answer.changes.values()]
        return any(leaf.name == DOUBLE.name for type_ in compared for leaf in type_.leaf_types)

    @property
    def assumptions(self) -> list[str]:
        """What the docstring promises of the inputs in words that are no bound."""
        read = [bound.words for bound in self._bounds()]
        return [clause for clause in self.prose.assumptions if not any(words in clause for words in read)]

    def _bounds(self) -> Iterator[Bound]:
        return chain(self.prose.bounds() if self.params else (), self._further_bounds)

    # The parameters

    def note_parameters(self) -> None:
        stated = [int(number.replace(",", "")) for number in re.findall(r"\b\d{1,3}(?:,\d{3}){3,5}\b", self.doc)]
        for param, described in zip(self.params, self._described["params"], strict=True):
            literals = literals_in(ast.parse(described["type"]))
            if numbers := [number for number in literals if type(number) is int]:
                param["range"] = [min(numbers), max(numbers)]
            if texts := [text for text in literals if isinstance(text, str)]:
                param["one_of"] = texts
            if described["by_name"]:
                param["by_name"] = True
            param["type"] = wide_enough(param["type"], stated)
        self._note_defaults()

    def _note_defaults(self) -> None:
        """From the last one back, as far as they are of their types."""
        for param, described in reversed(list(zip(self.params, self._described["params"], strict=True))):
            type_ = type_called(param["type"], self._own_types)
            defaults = list(map(type_.normalise, described["default"]))
            if not defaults or type_.violation(defaults[0], ""):
                return
            param["default"] = type_.as_data(defaults[0])

    def widen_for(self, args: Args, result: Any) -> None:
        """An int that is too small for an example becomes a long, or a bigint."""
        for param, value in zip(self.params, args, strict=True):
            param["type"] = wide_enough(param["type"], value)
        self.returns = wide_enough(self.returns, result)

    def note_stated_bounds(self, examples: Sequence[Args]) -> None:
        """A bound that an example breaks was misread. One past which the reference must raise is a rule of its own."""
        for bound in self._bounds():
            param = self.params[self.signature.names.index(bound.param)]
            before = dict(param)
            param["type"] = wide_enough(param["type"], [bound.low, bound.high])
            param[bound.key] = _narrowed(param.get(bound.key), bound)
            try:
                holds = not any(map(self.signature.violation, examples)) and not self._raises_beyond(bound)
            except JudgeError:
                holds = False  # The parameter takes no such bound.
            if not holds:
                param.clear()
                param.update(before)
        for param in self.params:
            for key in (key for key in (RANGE, LENGTH, ITEM_LENGTH) if key in param):
                self.bounds_read.append(f"{param['name']} has `{key}: {on_one_line(param[key])}`.")

    def _raises_beyond(self, bound: Bound) -> bool:
        return bool(self.raises)

    def as_promised(self, args: Args) -> Args:
        """A made-up input, put in the order that the docstring promises."""
        ordered = list(args)
        for index, param in enumerate(self.signature.params):
            type_ = param.type
            if isinstance(type_, Nodes) and type_.is_tree:
                is_search_tree = len(type_.links) == 2 and re.search(SEARCH_TREE, self.prose.text)
                ordered[index] = type_.as_search_tree(args[index]) if is_search_tree else args[index]
            elif isinstance(type_, (Array, Nodes)) and self.prose.promises(param.name, r"\b(sorted|ascending)\b"):
                ordered[index] = sorted(args[index], key=type_.parts[0].order)
        return tuple(ordered)

    # What a call must do

    def note_exceptions(self, more_text: str = "") -> None:
        """Those that an example shows, or that the docstring tells of. `more_text` is the docstring of its class."""
        text = self.prose.text
        own = self._described["raises"]
        in_own_doc = re.findall(r"\b[A-Z]\w+Error\b", re.sub(DOCTEST, "", self.doc) if self.name[0] == "_" else text)
        named = [name for name in (*own, *in_own_doc) if re.search(rf"\b{name}\b", text)]
        told_of = named or (own if re.search(_SPEAKS_OF_ERRORS, text) else [])
        told_of += [name for name in own if re.search(rf"\b{name}\b", more_text)]
        wider = dict(self._freedom.get("exceptions", ()))
        names = [wider.get(name, name) for name in self._described["shown_exceptions"]]
        self.raises = list(dict.fromkeys([*names, *(name for name in told_of if name not in wider)]))

    def note_freedom(self) -> None:
        """What the docstring or the tests leave open of the result."""
        returns = self.signature.returns
        is_free = self._freedom.get("any_order")
        if self._freedom.get("any_sequence") and isinstance(returns, (Array, Row, Set)):
            self.returns = Array(returns.parts[0]).name
        clauses = [clause for clause in self.prose.clauses if not clause.param and re.search(_ANY_ORDER, clause.text)]
        is_free = is_free or any(map(self._is_of_the_result, (clause.text for clause in clauses)))
        self.is_unordered = bool(is_free) and isinstance(self.signature.returns, (Array, Row))
        self.has_several_answers = bool(
            re.search(SEVERAL_ANSWERS, self.prose.text) or self._freedom.get("other_answers")
        )

    def _is_of_the_result(self, clause: str) -> bool:
        """A clause such as "the pairs come in any order" speaks of an argument."""
        before = re.split(_ANY_ORDER, clause)[0]
        names_a_param = any(re.search(rf"\b{param['name']} (is|are|may|can)\b", before) for param in self.params)
        return not (names_a_param or re.search(_OF_THE_INPUT, before))

    def may_print(self) -> bool:
        """Whether what it prints would count: an example looks at that, or there is none and it returns nothing."""
        has_nothing_else = not self._described["has_examples"] and self.returns == NOTHING.name
        return bool(self._described["is_captured"] or has_nothing_else)


def unless_helper(name: str) -> str:
    return f"If it is only a helper, call it _{name}"


def _narrowed(bounds: list[Any] | None, bound: Bound) -> list[Any]:
    def tighter(choose: Any, old: Any, new: Any) -> Any:
        if old is None or new is None or old == new:
            return new if old is None else old
        return f"{choose.__name__}({old}, {new})" if str in (type(old), type(new)) else choose(old, new)

    low, high = bounds or (None, None)
    return [tighter(max, low, bound.low), tighter(min, high, bound.high)]


def wide_enough(type_name: str, value: Any, widest: int = len(_WIDTHS)) -> str:
    """With the narrowest whole numbers that hold those of the value, if one of the first `widest` does."""
    numbers = list(_whole_numbers(value))
    needed = next((index for index, type_ in enumerate(_WIDTHS[:widest]) if type_.all_legal(numbers)), widest - 1)
    narrower = "|".join(type_.name for type_ in _WIDTHS[:needed])
    return re.sub(rf"\b({narrower})\b", _WIDTHS[needed].name, type_name) if needed else type_name


def _whole_numbers(value: Any) -> Iterator[int]:
    if type(value) is int:
        yield value
    elif isinstance(value, (list, tuple, set, frozenset, dict)):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _whole_numbers(item)
