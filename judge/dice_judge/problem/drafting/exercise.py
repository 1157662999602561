"""Studies one function of a reference: its types, its examples, and what its docstring states and shows."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, product
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from ...model import Args, JudgeError
from ...text import clip, counted
from .. import yaml_nodes
from ..case_files import on_one_line
from ..doctests import Doctest
from ..growing.instrument import RAISED, RETURNED
from ..growing.places import Places
from ..growing.scope import MOST_STEPS
from ..growing.variations import plain_value
from ..own_code.hooks import ProblemCode
from ..own_code.plain_data import MODULE
from ..prose import ITEM_LENGTH, LENGTH, RANGE, Bound, Prose
from ..signatures.constraints import read_params, read_type
from ..signatures.signature import SOLUTION, Signature, Target
from ..types import INT, LONG, NOTHING, Array, Number, Row, type_called
from ..types.arrays import name_within
from ..types.names import literals_in
from ..yaml_nodes import Node

_MADE_UP_TRIED = 40
_MADE_UP_KEPT = 2
_CHANGES = r"\b(in[- ]place|(modif|mutat|chang|alter|updat)\w*)\b"
_LEAVE_ALONE = (
    r"(?i)(\bnot|n't|\bwithout|\bnever)( be| \w+ or)? (modif|mutat|chang|alter|touch)"
    r"|\b(remains?|stays?|is|are|be|left|leaves?( \S+){1,3}) "
    r"(un(changed|modified|touched|altered)|intact|alone|as it (is|was))"
    r"|\b(returns?|returning|that is,) a new (\w+ )?(list|dict|dictionary|set|grid|board|matrix)\b"
)
_MAY_CHANGE = r"(?i)\b(may|can|free to)(?! not| never)( [\w ]+ or| also)? (modify|mutate|change)\b"
_ANY_ORDER = (
    r"(?i)(?<!ranged )\bin (any|no particular|a different|whatever) order"
    r"|\border( of( \w+){1,3})? (does not|doesn't) matter"
)
SEVERAL_ANSWERS = (
    r"(?i)\breturn any (such|one|of|valid|\w+ (that|which))\b|\b(any|either)( \w+){0,3} (will do|is (fine|accept))"
)
_OF_THE_INPUT = r"(?i)\b(given|comes?|arrives?|input)\b(?!.*\breturn)"
_SPEAKS_OF_ERRORS = r"(?i)\b(raise[sd]?|raising|throws?|an error|exception)\b"


class DoctestCall(NamedTuple):
    function: str
    args: Args
    exception: str
    looked_at: list[int]  # A later line of the doctest shows the arguments with these indexes.


class Ending(NamedTuple):
    exception: str
    result: Any
    after: Args


class Exercise:
    """One function of the reference, and what is found out about it. `survey.functions` gives the keywords."""

    def __init__(self, source: Path, code: ProblemCode, **described: Any) -> None:
        self.name: str = described["name"]
        self.doc: str = described["doc"]
        self.notes: list[str] = []  # The instructor should read these.
        self._code = code
        self._file = source.name
        self._place = Node(str(source), described["line"], "")
        self._described = described
        for name in described["not_positional"]:
            raise self._place.error(f"{self.name} must take {name} as one plain parameter, by its position")
        if not described["params"]:
            raise self._place.error(f"{self.name} has no parameter. {_unless_helper(self.name)}")
        self.params = [
            {"name": name, "type": self._type_name(annotation, f"the parameter {name} of {self.name}")}
            for name, annotation in described["params"].items()
        ]
        self.returns = self._type_name(described["returns"], f"the result of {self.name}")
        self.changes: list[str] = []
        self.raises: list[str] = []
        self.bounds_read: list[str] = []
        self.takes_tuples = False  # A doctest passes one for a Sequence.
        self.is_unordered = False
        self.has_several_answers = False
        self.examples: list[Args] = []
        self.doctests: list[Doctest] = []
        self._prose = Prose(self.doc, dict(zip(self.signature.names, self.signature.types, strict=True)))

    def _type_name(self, annotation: str | None, what: str) -> str:
        if annotation is None:
            raise self._place.error(f"{what} has no annotation, such as `list[int]`. {_unless_helper(self.name)}")
        try:
            return name_within(read_type(replace(self._place, content=annotation.replace(f"{MODULE}.", ""))))
        except JudgeError as error:
            raise JudgeError(f"{error} (in {what})") from None

    @property
    def signature(self) -> Signature:
        target = Target(SOLUTION, self.name, is_function=True)
        params = read_params(yaml_nodes.parse(f"{self._place.file}, {self.name}", json.dumps(self.params).encode()))
        return Signature(target, params, type_called(self.returns), (), tuple(self.changes), tuple(self.raises))

    @property
    def summary(self) -> str:
        effects = {"changes": self.changes, "raises": self.raises}
        facts = [f"{key} {', '.join(names)}" for key, names in effects.items() if names]
        return "; ".join([f"{self.name}: {counted(len(self.examples), 'example')}", *facts])

    @property
    def assumptions(self) -> list[str]:
        """What the docstring promises of the inputs in words that are no bound."""
        read = [bound.words for bound in self._prose.bounds()]
        return [clause for clause in self._prose.assumptions if not any(words in clause for words in read)]

    def ending_of(self, args: Args) -> Ending:
        """For an example."""
        return Ending(*self._code.ask(self._file, "ending", self.name, args))

    def _tried(self, args: Args) -> Ending:
        """For a made-up input, which may take any time and memory. The arguments afterwards are left out."""
        setting = (self._code.text_of(self._file), self._place.file, "", self.name, ())
        ((ending, outcome, *_),) = self._code.ask(self._file, "traced", setting, "trials", [args], MOST_STEPS)
        if ending == RETURNED:
            return Ending("", outcome[0], ())
        return Ending(outcome[0][0] if ending == RAISED else "too slow", None, ())

    def study(self, calls: Sequence[DoctestCall]) -> None:
        sequences = [isinstance(type_, Array) and not type_.is_list for type_ in self.signature.types]
        self.takes_tuples = any(isinstance(arg, tuple) for call in calls for arg in compress(call.args, sequences))
        self._note_literals()
        for param in self.params:
            stated = [int(number.replace(",", "")) for number in re.findall(r"\b\d{1,3}(?:,\d{3}){3,5}\b", self.doc)]
            param["type"] = _wide_enough(param["type"], stated)
        self._note_defaults()
        self._note_exceptions(calls)
        self.examples = self._fitting([call.args for call in calls])
        self._note_stated_bounds()
        self.examples = self.examples or self._made_up()
        self._widen_the_result()
        self._note_changes({index for call in calls for index in call.looked_at})
        is_sequence = isinstance(self.signature.returns, (Array, Row))
        clauses = [clause for clause in self._prose.clauses if not clause.param and re.search(_ANY_ORDER, clause.text)]
        self.has_several_answers = bool(re.search(SEVERAL_ANSWERS, self._prose.text))
        self.is_unordered = is_sequence and any(map(self._is_of_the_result, (clause.text for clause in clauses)))

    def _is_of_the_result(self, clause: str) -> bool:
        """A clause such as "the pairs come in any order" speaks of an argument."""
        before = re.split(_ANY_ORDER, clause)[0]
        names_a_param = any(re.search(rf"\b{param['name']} (is|are|may|can)\b", before) for param in self.params)
        return not (names_a_param or re.search(_OF_THE_INPUT, before))

    # The examples

    def _fitting(self, inputs: list[Args]) -> list[Args]:
        """Those that are of the declared types, each once. An int that is too small for them becomes a long."""
        fitting = []
        for args in map(self.signature.normalised, inputs):
            ending = self.ending_of(args)
            for param, value in zip(self.params, args, strict=True):
                param["type"] = _wide_enough(param["type"], value)
            self.returns = _wide_enough(self.returns, ending.result)
            if fault := self.signature.violation(args) or self._fault_of(ending):
                self.notes.append(f"The example {self.name}{clip(repr(args), 100)} is no case: {clip(fault, 200)}.")
            elif args not in fitting:
                fitting.append(args)
        return fitting

    def _fault_of(self, ending: Ending) -> str | None:
        returns = type_called(self.returns)
        if ending.exception and ending.exception not in self.raises:
            return f"it ends with {ending.exception}"
        return None if ending.exception else returns.violation(returns.normalise(ending.result), "the result")

    def _made_up(self) -> list[Args]:
        rng = Random(0)
        signature = self.signature
        roots = Places(signature, []).roots
        found: list[Args] = []
        first_fault = ""
        for _ in range(_MADE_UP_TRIED):
            args = signature.conformed(tuple(plain_value(root, rng) for root in roots))
            if signature.violation(args) or args in found:
                continue
            ending = self._tried(args)
            fault = self._fault_of(ending) or ending.exception
            first_fault = first_fault or (fault and f", such as {clip(signature.in_python(args), 200)} ({fault})")
            found += [] if fault else [args]
            if len(found) == _MADE_UP_KEPT:
                break
        if not found:
            cause = f"{self.name} has no usable doctest, and answers none of the inputs that were made up{first_fault}"
            raise self._place.error(f"{cause}. Add a doctest, or correct the annotations")
        self.notes.append("It has no doctest, so its examples are made up. A real one gives better cases.")
        return found

    def _widen_the_result(self) -> None:
        """Otherwise the larger inputs would all break the annotation."""
        if _with_longs(self.returns) == self.returns:
            return
        signature = self.signature
        numbers = [(index, type_) for index, type_ in enumerate(signature.types) if isinstance(type_, Number)]
        for args, (index, type_) in product(self.examples, numbers):
            for number in (type_.stated_bounds[1] or 20, 4 * args[index], 20, 50):
                larger = (*args[:index], type_.python_type(number), *args[index + 1 :])
                if not signature.violation(larger):
                    self.returns = _wide_enough(self.returns, self._tried(larger).result)

    # The parameters

    def _note_literals(self) -> None:
        for param, annotation in zip(self.params, self._described["params"].values(), strict=True):
            literals = literals_in(ast.parse(annotation))
            if numbers := [number for number in literals if type(number) is int]:
                param["range"] = [min(numbers), max(numbers)]
            if texts := [text for text in literals if isinstance(text, str)]:
                param["one_of"] = texts

    def _note_defaults(self) -> None:
        """From the last one back, as far as they are of their types."""
        for param, type_ in reversed(list(zip(self.params, self.signature.types, strict=True))):
            default = type_.normalise(self._described["defaults"].get(param["name"], ...))
            if type_called(type_.name).violation(default, ""):
                return
            param["default"] = type_.as_data(default)

    def _note_stated_bounds(self) -> None:
        """A bound that an example breaks was misread. One past which the reference must raise is a rule of its own."""
        for bound in self._prose.bounds():
            param = self.params[self.signature.names.index(bound.param)]
            before = dict(param)
            param["type"] = _wide_enough(param["type"], [bound.low, bound.high])
            param[bound.key] = _narrowed(param.get(bound.key), bound)
            try:
                holds = not any(map(self.signature.violation, self.examples)) and not self._raises_beyond(bound)
            except JudgeError:
                holds = False  # The parameter takes no such bound.
            if not holds:
                param.clear()
                param.update(before)
        for param in self.params:
            for key in (key for key in (RANGE, LENGTH, ITEM_LENGTH) if key in param):
                self.bounds_read.append(f"{param['name']} has `{key}: {on_one_line(param[key])}`.")

    def _raises_beyond(self, bound: Bound) -> bool:
        if not self.raises:
            return False
        signature = self.signature
        index = signature.names.index(bound.param)
        outside = [end + step for end, step in ((bound.low, -1), (bound.high, 1)) if isinstance(end, (int, float))]
        roots = Places(signature, []).roots
        for args in self.examples or [tuple(plain_value(root, Random(0)) for root in roots)]:
            if not self._tried(args).exception:
                values = [_at(signature.types[index], args[index], bound.key, number) for number in outside]
                return any(
                    self._tried((*args[:index], one, *args[index + 1 :])).exception in self.raises for one in values
                )
        return False

    # What a call must do

    def _note_exceptions(self, calls: Sequence[DoctestCall]) -> None:
        """Those that a doctest shows, or that the docstring tells of."""
        text = self._prose.text
        own = self._described["raises"]
        named = [name for name in (*own, *re.findall(r"\b[A-Z]\w+Error\b", text)) if re.search(rf"\b{name}\b", text)]
        told_of = named or (own if re.search(_SPEAKS_OF_ERRORS, text) else [])
        self.raises = list(dict.fromkeys([*(call.exception for call in calls if call.exception), *told_of]))

    def _note_changes(self, looked_at: set[int]) -> None:
        """An argument is compared after the call only if the file says or shows what becomes of it."""
        changed = self._changed_by_examples()
        must_stay = re.search(_LEAVE_ALONE, self._prose.text) and not re.search(_MAY_CHANGE, self._prose.text)
        returns_nothing = self.returns == NOTHING.name
        for index, param in enumerate(self.signature.params):
            if index in changed:
                is_said = returns_nothing or self._prose.says(param.name, _CHANGES)
            else:
                # A function that returns nothing must change something, though no example may show what.
                is_said = bool(must_stay) or (returns_nothing and not changed)
            if param.type.can_change and (is_said or index in looked_at):
                self.changes.append(param.name)
            elif index in changed:
                self.notes.append(f"It changes {param.name}, but does not say so. A student need not.")
        only_prints = self._described["prints"] and not changed
        if returns_nothing and (only_prints or not (self.changes or self.raises)):
            nothing = f"{self.name} returns nothing and changes no argument, so nothing can be judged"
            raise self._place.error(f"{nothing}: printing does not count. {_unless_helper(self.name)}")

    def _changed_by_examples(self) -> set[int]:
        """The indexes of the arguments that some example leaves otherwise."""
        changed: set[int] = set()
        for args in self.examples:
            ending = self.ending_of(args)
            if not ending.exception:
                changed.update(index for index, after in enumerate(ending.after) if after != args[index])
        return changed


def _unless_helper(name: str) -> str:
    return f"If it is only a helper, call it _{name}"


def _narrowed(bounds: list[Any] | None, bound: Bound) -> list[Any]:
    def tighter(choose: Any, old: Any, new: Any) -> Any:
        if old is None or new is None or old == new:
            return new if old is None else old
        return f"{choose.__name__}({old}, {new})" if str in (type(old), type(new)) else choose(old, new)

    low, high = bounds or (None, None)
    return [tighter(max, low, bound.low), tighter(min, high, bound.high)]


def _at(type_: Any, value: Any, key: str, number: Any) -> Any:
    """The value with this number as each of its numbers, or as its length."""
    if key == RANGE:
        return type_.with_leaves(value, lambda leaf, old: number if isinstance(leaf, Number) else old)
    return type(value)() if number == 0 and key == LENGTH and value is not None else value


def _with_longs(type_name: str) -> str:
    return re.sub(rf"\b{INT.name}\b", LONG.name, type_name)


def _wide_enough(type_name: str, value: Any) -> str:
    """With longs for its ints, if the value has a whole number of more than 32 bits."""
    return _with_longs(type_name) if any(INT.violation(number, "") for number in _whole_numbers(value)) else type_name


def _whole_numbers(value: Any) -> Iterator[int]:
    if type(value) is int:
        yield value
    elif isinstance(value, (list, tuple, set, frozenset, dict)):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _whole_numbers(item)
