"""Studies one class of a reference: its members, and the stories that its examples tell."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any

from ...model import Args, JudgeError
from ...text import clip, counted, listed
from ..growing.instrument import RETURNED
from ..growing.places import Places
from ..growing.scope import MOST_STEPS
from ..growing.variations import plain_value
from ..own_code.plain_data import changes_its_module
from ..own_code.transcript import same_value
from ..signatures.effects import Effect
from ..signatures.objects import CONSTRUCTOR, ClassSignature, Member, Role, Step
from ..signatures.reading import UNORDERED, read_class, read_member
from ..signatures.signature import DOCTEST, METHODS, Signature, Target
from ..types import NOTHING
from ..yaml_nodes import Node
from .callee import Callee, Example, Reference, as_far_as_they_fit

_MADE_UP = 2
_ROUNDS = 2  # A made-up story tries to call each member so many times.
_TRIES = 8


class Method(Callee):
    """A constructor, a method, an operator or a property."""

    def __init__(self, reference: Reference, described: dict[str, Any], owner: str) -> None:
        self.key: str = described["key"]
        self._role = Role(described["role"])
        self._blank = replace(reference.blank, target=Target(owner, owner, is_object=True))
        super().__init__(reference, described, owner)

    @property
    def entry(self) -> dict[str, Any]:
        """Its keys in problem.yaml."""
        is_property = self._role in (Role.READ, Role.WRITE)
        keys = {key: value for key, value in self.keys.items() if value not in ([], NOTHING.name)}
        others = {"static": self._role is Role.STATIC, "compare": self.is_unordered and UNORDERED}
        return {"property" if is_property else "method": self.name, **keys, **{k: v for k, v in others.items() if v}}

    def read_class_doc(self, doc: str) -> None:
        """The items and paragraphs that name the member count as its own. So does a bound that names a parameter."""
        items = re.split(r"\n\s*(?:\n|[-*] )", re.sub(DOCTEST, "", doc))
        own = [
            item for item in items if self.key == CONSTRUCTOR or re.search(rf"\b{self.name}\(|^\W*{self.name}\b", item)
        ]
        self.read(doc)
        named = [bound for bound in self._bounds() if re.search(rf"\b{bound.param}\b", bound.words)]
        self.read("\n\n".join([self.doc, *own]))
        self._further_bounds = named

    @property
    def member(self) -> Member:
        return read_member(self._place.holding(self.entry), self._blank)

    @property
    def signature(self) -> Signature:
        return self.member.signature


class ClassExercise:
    """Raises JudgeError if it cannot be set. A member that cannot is left out, with a note."""

    def __init__(self, reference: Reference, described: dict[str, Any]) -> None:
        self.name: str = described["name"]
        self.doc: str = described["doc"]
        self.notes: list[str] = []
        self.examples: list[Args] = []
        self.tests: dict[str, str] = {}  # Each test that uses it has why it gave no example, or else nothing.
        self.methods: dict[str, Method] = {}
        self._reference = reference
        self._place = Node(str(reference.path), described["line"], "")
        self._faults: list[str] = []
        for one in described["members"]:
            try:
                self.methods[one["key"]] = self._studied(one)
            except JudgeError as error:
                if one["key"] == CONSTRUCTOR:
                    raise self._place.error(f"in the class {self.name}, {str(error).partition(': ')[2]}") from None
                self._faults.append(str(error))
                self.notes.append(f"{one['key']} is left out: {str(error).partition(': ')[2]}")

    def _studied(self, described: dict[str, Any]) -> Method:
        method = Method(self._reference, described, self.name)
        method.read_class_doc(self.doc)
        method.note_parameters()
        method.note_exceptions(self.doc)
        method.note_freedom()
        if method.has_several_answers:
            raise self._place.error(f"{method.name} has several right answers, and no rule says which")
        return method

    @property
    def signature(self) -> ClassSignature:
        entries = self._place.holding([method.entry for method in self.methods.values()])
        blank = replace(self._reference.blank, target=Target(self.name, self.name, is_object=True))
        return read_class({METHODS: entries}, blank)

    @property
    def summary(self) -> str:
        labels = [member.label for member in self.signature.members if member.role is not Role.CONSTRUCTOR]
        return f"{self.name}: {counted(len(self.examples), 'example')}; calls {listed(labels, 20) or 'the constructor'}"

    @property
    def bounds_read(self) -> list[str]:
        return [f"In {method.name}, {note}" for method in self.methods.values() for note in method.bounds_read]

    @property
    def assumptions(self) -> list[str]:
        return list(dict.fromkeys(clause for method in self.methods.values() for clause in method.assumptions))

    @property
    def compares_floats(self) -> bool:
        return any(method.compares_floats for method in self.methods.values())

    @property
    def tolerance(self) -> float:
        return max(method.tolerance for method in self.methods.values())

    has_several_answers = False

    def answer_to(self, args: Args) -> Effect:
        return self._reference.answer(self.signature, args)

    def study(self) -> None:
        methods = self.methods
        for method in methods.values():
            method.prints = method.may_print()  # This holds until the examples have shown that it prints nothing.
        contract = self._contract()
        examples = self._reference.examples(contract)
        members = self.signature.story.by_key
        for example in examples:
            for step, (_, result) in zip(example.args[0] if example.args else (), example.outcomes, strict=True):
                methods[step[0]].widen_for(step[members[step[0]].place_of_args], result)
        self._take_examples(examples)
        steps = [step for (story,) in self.examples for step in story]
        for key, method in methods.items():
            method.note_stated_bounds([step[members[key].place_of_args] for step in steps if step[0] == key])
        if not self.examples and self._reference.has_tests:
            error = self._place.error(
                f"{self.name} cannot be set: {next(iter(self.tests.values()), 'no test makes one')}"
            )
            raise JudgeError(self._faults[0]) if self._faults else error
        if not self.examples:
            self.notes.append("It has no doctest, so its examples are made up. A real one gives better cases.")
        if not self._reference.has_tests:
            self._make_up_examples()
        printing = {key for args in self.examples for key, one in self.answer_to(args).result.effects if one.printed}
        for key, method in methods.items():
            method.prints = key in printing
        self._contract()

    def _contract(self) -> str:
        """Raises JudgeError if no member that is left gives anything to judge."""
        try:
            return self.signature.contract
        except JudgeError as nothing:
            raise JudgeError(next(iter(self._faults), str(nothing))) from None

    # The examples

    def _take_examples(self, examples: list[Example]) -> None:
        signature = self.signature
        for example in as_far_as_they_fit(examples):
            (steps,) = signature.normalised(example.args or ([],))
            start, fault = self._true_start(signature, steps, example.outcomes)
            if not start:
                fault = example.fault or fault or "it only makes an object"
                self.tests.setdefault(example.test, fault)
                is_own = example.test.partition(".")[0] == self.name  # Another doctest may only pass objects on.
                if is_own and not self._reference.has_tests:
                    self.notes.append(f"The example in {example.test} is no case: {clip(fault, 200)}.")
                continue
            self.tests[example.test] = ""
            if repr((start,)) not in map(repr, self.examples):
                self.examples.append((start,))

    def _true_start(
        self, signature: ClassSignature, steps: list[Step], outcomes: list[tuple[str, Any]]
    ) -> tuple[list[Step], str]:
        """The steps, as far as they go alone as they went in the example, and why the next does not."""
        fault = ""
        while steps:
            try:
                if violation := signature.violation((steps,)):
                    raise JudgeError(f": {violation}")
                answer = self._reference.answer(signature, (steps,))
                if violation := signature.answer.violation(answer, ""):
                    raise JudgeError(f": {violation}")
            except JudgeError as error:
                steps, fault = steps[:-1], str(error).partition(": ")[2]
                continue
            effects = answer.result.effects
            for index, ((key, effect), (exception, result)) in enumerate(zip(effects, outcomes, strict=False)):
                wanted = signature.story.by_key[key].signature.returns.normalise(result)
                is_same = bool(exception) or same_value(wanted, effect.result, 1e-9, is_unordered=True)
                if not (self._has_counters or (is_same and bool(exception) == bool(effect.raised))):
                    steps, fault = steps[:index], f"{key} has another answer when the story is told alone"
                    break
            tells = [bool(one.raised or one.printed) or self._returns(key) for key, one in effects[: len(steps)]]
            return steps if any(tells) or (len(steps) > 1 and not fault) else [], fault
        return [], fault

    def _returns(self, key: str) -> bool:
        return self.methods[key].returns not in (NOTHING.name, self.name)

    @cached_property
    def _has_counters(self) -> bool:
        """Such a class goes on counting from one example to the next, whereas each case starts anew."""
        return changes_its_module(self._reference.code.text_of(self._reference.path.name))

    def _make_up_examples(self) -> None:
        """Where the examples lack a member, a made-up story calls it, so that the kit and the statement show it."""
        signature = self.signature
        rng = Random(0)
        places = {call.member.key: call for call in Places(signature, self.examples).by_call() if call.member}
        for number in range(1 if self.examples else _MADE_UP):
            shown = {step[0] for (story,) in self.examples[: len(self.examples) - number] for step in story}
            lacking = [member for member in signature.members if member.key not in shown]
            steps = list(max((story for (story,) in self.examples), key=len)) if shown else []
            while steps and not self._goes_well(signature, steps):
                steps.pop()
            start = len(steps)
            makers = [member for member in signature.members if not member.has_receiver][: not steps]
            for member in [*makers, *[one for one in lacking if one not in makers] * (1 if shown else _ROUNDS)]:
                steps += self._made_up_step(signature, steps, member, places[member.key], rng)
            if len(steps) > start:
                self.examples.append((steps,))
        if not self.examples:
            raise self._place.error(f"{self.name} cannot be made from made-up arguments. Add a doctest")

    def _made_up_step(
        self, signature: ClassSignature, steps: list[Step], member: Member, places: Places, rng: Random
    ) -> list[Step]:
        """Its arguments are best those of an earlier call, as a key that is looked up is."""
        made = signature.story.count_made(steps)
        earlier: dict[tuple[str, str], Any] = {}
        for step in steps:
            its = signature.story.by_key[step[0]]
            pairs = zip(its.signature.params, step[its.place_of_args], strict=True)
            earlier |= {(param.name, param.type.name): value for param, value in pairs}
        for attempt in range(_TRIES):
            args = self.methods[member.key].as_promised(tuple(plain_value(root, rng) for root in places.roots))
            if attempt % 2 == 0 and not any(step[0] == member.key for step in steps):
                args = tuple(
                    earlier.get((root.param, root.type.name), arg) for root, arg in zip(places.roots, args, strict=True)
                )
            new = member.conformed(member.step(0, args, made))
            if self._goes_well(signature, [*steps, new]):
                return [new]
        return []

    def _goes_well(self, signature: ClassSignature, steps: list[Step]) -> bool:
        if signature.violation((steps,)):
            return False
        ((ending, effect, errors, *_),) = self._reference.ask(
            "traced", signature.contract, "trials", [(steps,)], MOST_STEPS
        )
        return (
            ending == RETURNED and not errors and not signature.answer.violation(signature.answer.normalise(effect), "")
        )
