"""Studies one function of a reference: its examples, bounds within which it answers, and what it changes and raises."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

from ..model import Args, JudgeError
from ..text import clip, counted
from . import survey, yaml_nodes
from .case_files import on_one_line
from .constraints import read_params, read_type
from .generation import sample
from .hooks import ProblemCode
from .modest_bounds import Evidence, modest_bounds
from .narrowing import Call, calls_of, constraint_against
from .signature import SOLUTION, Signature, Target
from .types import INT, LONG, NOTHING, Array, Number, type_called
from .types.arrays import name_within
from .types.names import literals_in
from .yaml_nodes import Node

GENERATED = 500
_INPUTS_TRIED = 3 * GENERATED
_MOST_ROUNDS = 12
_MOST_SPECIAL = 8
_LEAVE_ALONE = r"(?i)(\bnot|n't|\bwithout|\bnever)\s+(modif|mutat|chang|alter)"
_KEYS_BY_LABEL = {"a value": "range", "the length": "length", "an element's length": "item_length"}
_SMALL = 20  # Where answers grow fast, a number stays below this, so that a plain recursion is quick enough too.


class Exercise:
    """One function of the reference, and what is found out about it. `survey.functions` gives the keywords."""

    def __init__(self, source: Path, code: ProblemCode, **described: Any) -> None:
        self.name: str = described["name"]
        self.doc: str = described["doc"]
        self.notes: list[str] = []  # The instructor should read these.
        self.obstacle = ""  # This shows an input on which it fails, and which no constraint keeps out.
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
        self.takes_tuples = False  # A doctest passes one for a Sequence.
        self.examples: list[Call] = []
        self.purposes: dict[int, str] = {}  # Each is under the index of an example that is no doctest.

    def _type_name(self, annotation: str | None, what: str) -> str:
        if annotation is None:
            raise self._place.error(f"{what} has no annotation, such as `list[int]`. {_unless_helper(self.name)}")
        try:
            return name_within(read_type(replace(self._place, content=annotation.replace(f"{survey.MODULE}.", ""))))
        except JudgeError as error:
            raise JudgeError(f"{error} (in {what})") from None

    @property
    def _params_node(self) -> Node:
        return yaml_nodes.parse(f"{self._place.file}, {self.name}", json.dumps(self.params).encode())

    @property
    def signature(self) -> Signature:
        target = Target(SOLUTION, self.name, is_function=True)
        changes, raises = tuple(self.changes), tuple(self.raises)
        return Signature(target, read_params(self._params_node), type_called(self.returns), (), changes, raises)

    @property
    def summary(self) -> str:
        effects = {"changes": self.changes, "raises": self.raises}
        facts = [f"{key} {', '.join(names)}" for key, names in effects.items() if names]
        return "; ".join([f"{self.name}: {counted(len(self.examples), 'example')}", *facts])

    def _calls(self, inputs: Sequence[Args]) -> list[Call]:
        return calls_of(self._code, self._file, self.signature, inputs)

    def study(self, examples: list[tuple[Args, str]]) -> None:
        """Each example has the exception that it raised."""
        sequences = [isinstance(type_, Array) and not type_.is_list for type_ in self.signature.types]
        self.takes_tuples = any(isinstance(arg, tuple) for args, _ in examples for arg in compress(args, sequences))
        inputs = self._fitting([args for args, _ in examples])
        self.raises = list(dict.fromkeys(raised for args, raised in examples if raised and args in inputs))
        self._set_bounds(inputs)
        calls = self._narrow(inputs)
        self._drop_unreached_bounds(inputs)
        self.examples = self._calls(inputs)
        self._note_effects([*self.examples, *calls])
        if not inputs:
            self.notes.append("It has no doctest, so its examples are generated.")
        if not (inputs and self.obstacle):  # Otherwise the bounds are yet to change.
            self._add_edges([call for call in calls[len(inputs) :] if not self.fault_of(call)] or calls)

    def _add_edges(self, calls: list[Call]) -> None:
        """There is only one empty list, so among the generated cases it would count for next to nothing."""
        edges = {"The shortest input.": calls[0]}
        if not self.examples:
            edges["A usual input."] = calls[len(calls) // 4]
        for call in calls:
            if call.exception and not any(call.exception == one.exception for one in self.examples):
                edges.setdefault(f"It must raise {call.exception}.", call)
        chosen = list(reversed(edges.items()))
        for index, param in enumerate(self.signature.params):
            for _, value in param.often[:_MOST_SPECIAL]:
                chosen += [("A special value.", call) for call in calls if call.args[index] == value][:1]
        for why, call in chosen:
            if not any(call.args == one.args for one in self.examples):
                self.purposes[len(self.examples)] = why
                self.examples.append(call)

    def _fitting(self, inputs: list[Args]) -> list[Args]:
        """Those that are of the parameters' types, each once. An int that is too small for them becomes a long."""
        fitting = []
        for args in map(self.signature.normalised, inputs):
            for param, value in zip(self.params, args, strict=True):
                if _needs_long(param["type"], value):
                    param["type"] = _with_longs(param["type"])
            if violation := self.signature.violation(args):
                self.notes.append(f"Left out the example {self.name}{clip(repr(args), 100)}: {violation}.")
            elif args not in fitting:
                fitting.append(args)
        return fitting

    def _set_bounds(self, examples: list[Args]) -> None:
        """A lone number is negative only if an example is, or if the reference refuses that with an exception."""
        described = self._described
        is_sorted = bool(re.search(r"\b(sorted|ascending|non-?decreasing)\b", self.doc, re.IGNORECASE))
        has_collection = any(type_.has_length for type_ in self.signature.types)
        evidence = Evidence(
            described["constants"], described["methods"], described["raises"], is_sorted, has_collection
        )
        for index, type_ in enumerate(self.signature.types):
            param = self.params[index]
            literals = literals_in(ast.parse(described["params"][param["name"]]))
            param |= modest_bounds(type_, [args[index] for args in examples], evidence, literals)
        self._note_defaults()
        signature = self.signature
        usual = [call.args for call in self._calls(sample(signature, 40)) if call.ending == survey.RETURNED]
        for index, type_ in enumerate(signature.types):
            if isinstance(type_, Number) and type_.bounds[0] == 0:
                negative = type_.python_type(-3)
                calls = self._calls([(*args[:index], negative, *args[index + 1 :]) for args in usual[:5]])
                if calls and all(call.ending == survey.RAISED for call in calls):
                    self.params[index]["range"][0] = -10

    def _note_defaults(self) -> None:
        """From the last one back, as far as they are of their types."""
        for param, type_ in reversed(list(zip(self.params, self.signature.types, strict=True))):
            default = type_.normalise(self._described["defaults"].get(param["name"], ...))
            if type_called(type_.name).violation(default, ""):
                return
            param["default"] = type_.as_data(default)

    def _narrow(self, examples: list[Args]) -> list[Call]:
        """Until the reference answers every input. Gives the calls of the last round, or else of the first."""

        def is_slow_example(call: Call) -> bool:
            return call.ending == survey.SLOW and call.args in examples

        start = deepcopy(self.params), list(self.notes)
        rounds = []
        for _ in range(_MOST_ROUNDS):
            rounds.append(self._calls(examples) + self._calls(sample(self.signature, _INPUTS_TRIED)))
            failed = [call for call in rounds[-1] if self.fault_of(call) and not is_slow_example(call)]
            if not failed:
                return rounds[-1]
            if not self._keep_out(failed, rounds[-1], examples):
                break
        self.params, self.notes = start  # Constraints that did not end the failures were guesses.
        failed = [call for call in rounds[0] if self.fault_of(call) and call.exception not in _meant(rounds[0])]
        self.obstacle = f"{self._shown(failed[0])}." if failed else ""
        return rounds[0]

    def _shown(self, call: Call) -> str:
        return f"{clip(self.signature.in_python(call.args), 200)} {self.fault_of(call)}"

    def _keep_out(self, failed: list[Call], calls: list[Call], examples: list[Args]) -> bool:
        """Changes a constraint or the result's type, for the first of the failures. Says whether it found one."""
        first = failed[0]
        shown = self._shown(first)
        if _needs_long(self.returns, first.result):
            if not self._lower(examples, _SMALL, shown):
                self.returns = _with_longs(self.returns)
            return True
        is_too_large = first.ending == survey.SLOW or _is_huge(first.result)
        if first.ending == survey.RETURNED and not is_too_large:
            raise self._place.error(f"{shown}. Correct the annotation or the code")
        signature = self.signature
        passed = [call.args for call in calls if not self.fault_of(call)]
        found = constraint_against([call.args for call in failed], passed, examples, signature, self._params_node)
        if found is None:
            return is_too_large and self._lower(examples, None, shown)
        self.params[signature.names.index(found.param)][found.key] = found.value
        self.notes.append(f"{shown}, so {found.param} has {found.text}.")
        return True

    def _drop_unreached_bounds(self, examples: list[Args]) -> None:
        """A later parameter may rule one out, as an index does the empty list. `check` would object to it."""
        for _ in range(_MOST_ROUNDS):
            signature = self.signature
            missed = signature.missed_bounds(examples + sample(signature, GENERATED))
            moved = False
            for name, label, bound in missed:
                param = self.params[signature.names.index(name)]
                bounds = param.get(_KEYS_BY_LABEL[label])
                if isinstance(bounds, list) and isinstance(bound, int) and bound in bounds:
                    bounds[bounds.index(bound)] += 1 if bound == bounds[0] else -1
                    moved = True
            if not moved:
                return

    def _lower(self, examples: list[Args], highest: int | None, shown: str) -> bool:
        """Lowers each lone number to `highest`, or else halves every bound. Says whether the examples allowed any."""
        lowered = []
        for param, type_ in zip(self.params, self.signature.types, strict=True):
            for key in ("range", "length", "item_length"):
                bounds = param.get(key)
                if not isinstance(bounds, list) or (highest and not isinstance(type_, Number)):
                    continue
                if self._try_bounds(param, key, _within(bounds, highest), examples):
                    lowered.append(f"{param['name']} has `{key}: {on_one_line(param[key])}`")
        if lowered:
            self.notes.append(f"{shown}, so {' and '.join(lowered)}.")
        return bool(lowered)

    def _try_bounds(self, param: dict[str, Any], key: str, bounds: list[Any], examples: list[Args]) -> bool:
        """Where the examples do not fit, it goes half of the way, and so on."""
        old = param[key]
        while bounds != old:
            param[key] = bounds
            if not any(map(self.signature.violation, examples)):
                return True
            bounds = [end + int((new - end) / 2) for end, new in zip(old, bounds, strict=True)]
        param[key] = old
        return False

    def fault_of(self, call: Call) -> str:
        """Why the call gave no answer, as the end of a sentence. It is empty if it gave one."""
        if call.ending == survey.SLOW:
            return call.message
        if call.ending == survey.FAILED and call.exception not in self.raises:
            return clip(f"fails with {call.exception}: {call.message}".removesuffix(": "), 200)
        returns = type_called(self.returns)
        violation = call.ending == survey.RETURNED and returns.violation(returns.normalise(call.result), "the result")
        if violation and (_needs_long(self.returns, call.result) or _is_huge(call.result)):
            return f"gives a number of more than {64 if _is_huge(call.result) else 32} bits"
        return f"gives no {self.returns}, since {clip(violation, 200)}" if violation else ""

    def _note_effects(self, calls: list[Call]) -> None:
        self.raises = list(dict.fromkeys([*self.raises, *_meant(calls)]))
        returned = [call for call in calls if call.ending == survey.RETURNED]
        for index, param in enumerate(self.params):
            if any(call.after[index] != call.args[index] for call in returned):
                self.changes.append(param["name"])
        if re.search(_LEAVE_ALONE, self.doc) and not self.changes:
            self.changes = [param.name for param in self.signature.params if param.type.can_change]
            if self.changes:
                self.notes.append("Its docstring forbids a change, so `changes` compares the arguments afterwards.")
                return
        if self.returns == NOTHING.name and not (self.changes or self.raises):
            nothing = f"{self.name} returns nothing and changes no argument, so nothing can be judged"
            raise self._place.error(f"{nothing}: printing does not count. {_unless_helper(self.name)}")
        if self.changes and self.returns != NOTHING.name:
            changed = " and ".join(self.changes)
            self.notes.append(
                f"It changes {changed}, so a student's must too. If that is by the way, delete `changes`."
            )


def _unless_helper(name: str) -> str:
    return f"If it is only a helper, call it _{name}"


def _meant(calls: Sequence[Call]) -> list[str]:
    return [call.exception for call in calls if call.ending == survey.RAISED]


def _with_longs(type_name: str) -> str:
    return re.sub(rf"\b{INT.name}\b", LONG.name, type_name)


def _needs_long(type_name: str, value: Any) -> bool:
    """Whether the value has a whole number of more than 32 bits, where the type has an int."""
    return _with_longs(type_name) != type_name and any(INT.violation(number, "") for number in _whole_numbers(value))


def _is_huge(value: Any) -> bool:
    return any(LONG.violation(number, "") for number in _whole_numbers(value))


def _whole_numbers(value: Any) -> Iterator[int]:
    if type(value) is int:
        yield value
    elif isinstance(value, (list, tuple, set, frozenset, dict)):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _whole_numbers(item)


def _within(bounds: list[Any], highest: int | None) -> list[Any]:
    """Either end comes within `highest` of 0, or else half as far from it. A formula stays."""
    low, high = bounds
    if isinstance(low, str) or isinstance(high, str):
        return bounds
    limit = highest or max(2, -low // 2, high // 2)
    return [max(low, -limit), max(low, min(high, limit))]
