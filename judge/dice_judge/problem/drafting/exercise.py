"""Studies one function of a reference: its examples, and what they and its docstring say that a call must do."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import compress, product
from random import Random
from typing import Any

from ...model import Args, JudgeError
from ...text import clip, counted
from ..doctests import Doctest
from ..growing.instrument import RAISED, RETURNED
from ..growing.places import Places
from ..growing.scope import MOST_STEPS
from ..growing.variations import plain_value
from ..own_code.transcript import same_value
from ..prose import LENGTH, RANGE, Bound
from ..signatures.effects import Effect
from ..signatures.reading import read_call
from ..signatures.signature import SOLUTION, Signature, Target
from ..types import BIG, NOTHING, Array, Nodes, Number, Whole
from .callee import Callee, Example, Reference, as_far_as_they_fit, unless_helper, wide_enough

_MADE_UP_TRIED = 40
_MADE_UP_KEPT = 2
_MOST_WIDENED = 12
_OF_MANY_DIGITS = 10**60
_CHANGES = r"\b(in[- ]place|(modif|mutat|chang|alter|updat)\w*)\b"
_LEAVE_ALONE = (
    r"(?i)(\bnot|n't|\bwithout|\bnever)( be| \w+ or)? (modif|mutat|chang|alter|touch)"
    r"|\b(remains?|stays?|is|are|be|left|leaves?( \S+){1,3}) "
    r"(un(changed|modified|touched|altered)|intact|alone|as it (is|was))"
    r"|\b(returns?|returning|that is,) a new (\w+ )?(list|dict|dictionary|set|grid|board|matrix)\b"
)
_MAY_CHANGE = r"(?i)\b(may|can|free to)(?! not| never)( [\w ]+ or| also)? (modify|mutate|change)\b"


class Exercise(Callee):
    """One function of the reference, and what is found out about it."""

    def __init__(self, reference: Reference, described: dict[str, Any]) -> None:
        super().__init__(reference, described)
        self.takes_tuples = False  # An example passes one for a Sequence.
        self.examples: list[Args] = []
        self.tests: dict[str, str] = {}  # Each test that calls it has why it gave no example, or else nothing.
        self.doctests: list[Doctest] = []

    @property
    def signature(self) -> Signature:
        blank = replace(self._reference.blank, target=Target(SOLUTION, self.name, is_function=True))
        return read_call(self._place.holding(self.keys).mapping(self.name), blank)

    @property
    def summary(self) -> str:
        effects = {"changes": self.changes, "raises": self.raises}
        facts = [f"{key} {', '.join(names)}" for key, names in effects.items() if names]
        return "; ".join([f"{self.name}: {counted(len(self.examples), 'example')}", *facts, *["prints"] * self.prints])

    def answer_to(self, args: Args) -> Effect:
        return self._reference.answer(self.signature, args)

    def _all_that_happens(self, args: Args) -> Effect:
        """For an example: with every argument that can change, and what is printed."""
        signature = self.signature
        changes = tuple(param.name for param in signature.params if param.type.can_change)
        try:
            return self._reference.answer(replace(signature, changes=changes, prints=True), args)
        except JudgeError:  # An argument may be left in any state, as a list whose nodes were used elsewhere.
            return self._reference.answer(replace(signature, prints=True), args)

    def _tried(self, args: Args) -> tuple[str, Effect]:
        """For a made-up input, which may take any time and memory: the name of any exception, and the effect."""
        signature = replace(self.signature, raises=(), prints=True)
        ((ending, effect, *_),) = self._reference.ask("traced", signature.contract, "trials", [args], MOST_STEPS)
        if ending == RETURNED:
            return "", signature.answer.normalise(effect)
        return effect if ending == RAISED else "too slow", Effect()

    def study(self) -> None:
        examples = self._reference.examples(self.signature.contract)
        sequences = [isinstance(type_, Array) and not type_.is_list for type_ in self.signature.types]
        passed = [arg for example in examples for arg in compress(example.args or (), sequences)]
        self.takes_tuples = any(isinstance(arg, tuple) for arg in passed)
        self.note_parameters()
        self.note_exceptions()
        effects = self._take_examples(examples)
        self.note_stated_bounds(self.examples)
        if not self.examples:
            if self._reference.has_tests:
                raise self._place.error(f"{self.name} cannot be set: {next(iter(self.tests.values()))}")
            self.examples = self._made_up()
            effects = list(map(self._all_that_happens, self.examples))
        self._widen_the_result()
        self.prints = self.may_print() and any(effect.printed for effect in effects)
        self._note_changes(effects, {index for example in examples for index in example.looked_at})
        self.note_freedom()

    # The examples

    def _take_examples(self, examples: list[Example]) -> list[Effect]:
        """Those that are of the declared types, each once. Gives what happens in each."""
        effects = []
        for example in examples:
            if example.args is not None:
                self.widen_for(example.args, example.outcomes[0][1])
        signature = self.signature
        for example in as_far_as_they_fit(examples):
            args = signature.normalised(example.args or ())
            effect = self._effect_of(signature, example, args)
            if isinstance(effect, str):
                self.tests.setdefault(example.test, effect)
                shown = f"{self.name}{clip(repr(args), 100)}" if example.args is not None else f"in {example.test}"
                if not self._reference.has_tests:
                    self.notes.append(f"The example {shown} is no case: {clip(effect, 200)}.")
                continue
            self.tests[example.test] = ""
            if repr(args) not in map(repr, self.examples):
                self.examples.append(args)
                effects.append(effect)
        return effects

    def _effect_of(self, signature: Signature, example: Example, args: Args) -> Effect | str:
        """Or else why the example is no case."""
        if fault := example.fault or signature.violation(args):
            return fault
        try:
            effect = self._all_that_happens(args)
        except JudgeError as error:
            return f"alone, it ends with {str(error).partition(': ')[2]}"
        ((exception, result),) = example.outcomes
        is_same = same_value(signature.returns.normalise(result), effect.result, 1e-9, is_unordered=True)
        if bool(exception) != bool(effect.raised) or not (exception or is_same):
            return "it has another answer when it is called alone"
        return (not effect.raised and signature.returns.violation(effect.result, "the result")) or effect

    def _made_up(self) -> list[Args]:
        rng = Random(0)
        signature = self.signature
        roots = Places(signature, []).roots
        found: list[Args] = []
        first_fault = ""
        for _ in range(_MADE_UP_TRIED):
            args = signature.conformed(self.as_promised(tuple(plain_value(root, rng) for root in roots)))
            if signature.violation(args) or args in found:
                continue
            exception, effect = self._tried(args)
            fault = (
                f"it ends with {exception}" if exception else signature.returns.violation(effect.result, "the result")
            )
            first_fault = first_fault or (
                f", such as {clip(signature.in_python(args), 200)} ({fault})" if fault else ""
            )
            found += [] if fault else [args]
            if len(found) == _MADE_UP_KEPT:
                break
        if not found:
            cause = f"{self.name} has no usable doctest, and answers none of the inputs that were made up{first_fault}"
            raise self._place.error(f"{cause}. Add a doctest, or correct the annotations")
        if self.params:
            self.notes.append("It has no doctest, so its examples are made up. A real one gives better cases.")
        return found

    def _widen_the_result(self) -> None:
        """Otherwise the larger inputs would all break the annotation. Only a bound or a bigint calls for one."""
        signature = self.signature
        if not any(isinstance(leaf, Whole) for leaf in signature.returns.leaf_types):
            return
        numbers = [(index, type_) for index, type_ in enumerate(signature.types) if isinstance(type_, Number)]
        for args, (index, type_) in product(self.examples[:_MOST_WIDENED], numbers):
            highest = type_.stated_bounds[1] or (_OF_MANY_DIGITS if type_.name == BIG.name else None)
            for number in (highest or 20, 4 * args[index], 20, 50):
                larger = (*args[:index], type_.python_type(number), *args[index + 1 :])
                if not signature.violation(larger):
                    self.returns = wide_enough(
                        self.returns, self._tried(larger)[1].result, 3 if number == highest else 2
                    )

    def _raises_beyond(self, bound: Bound) -> bool:
        if not self.raises:
            return False
        signature = self.signature
        index = signature.names.index(bound.param)
        outside = [end + step for end, step in ((bound.low, -1), (bound.high, 1)) if isinstance(end, (int, float))]
        roots = Places(signature, []).roots
        for args in self.examples or [tuple(plain_value(root, Random(0)) for root in roots)]:
            if not self._tried(args)[0]:
                values = [_at(signature.types[index], args[index], bound.key, number) for number in outside]
                return any(self._tried((*args[:index], one, *args[index + 1 :]))[0] in self.raises for one in values)
        return False

    # What a call must do

    def _note_changes(self, effects: list[Effect], looked_at: set[int]) -> None:
        """An argument is compared after the call only if the file says or shows what becomes of it."""
        changed = self._changed_in(effects)
        must_stay = re.search(_LEAVE_ALONE, self.prose.text) and not re.search(_MAY_CHANGE, self.prose.text)
        gives_nothing = self.returns == NOTHING.name
        for index, param in enumerate(self.signature.params):
            # Where nodes are linked anew and handed back, the old first one may rightly end up anywhere.
            is_used_up = isinstance(param.type, Nodes) and index in changed and not gives_nothing
            if index in changed:
                is_said = gives_nothing or self.prose.says(param.name, _CHANGES)
            else:
                # A function that returns nothing must change something, though no example may show what.
                is_said = bool(must_stay) or (gives_nothing and not (changed or self.prints))
            if param.type.can_change and (is_said or index in looked_at) and not is_used_up:
                self.changes.append(param.name)
            elif index in changed and not is_used_up:
                self.notes.append(f"It changes {param.name}, but does not say so. A student need not.")
        if gives_nothing and not (self.changes or self.raises or self.prints):
            nothing = f"{self.name} returns nothing, prints nothing and changes no argument, so nothing can be judged"
            raise self._place.error(f"{nothing}. {unless_helper(self.name)}")

    def _changed_in(self, effects: list[Effect]) -> set[int]:
        """The indexes of the arguments that some example leaves otherwise."""
        indexes = [index for index, type_ in enumerate(self.signature.types) if type_.can_change]
        changed: set[int] = set()
        for args, effect in zip(self.examples, effects, strict=True):
            after = dict(zip(indexes, effect.changed, strict=False))
            changed.update(index for index in indexes if not effect.raised and after.get(index, ...) != args[index])
        return changed


def _at(type_: Any, value: Any, key: str, number: Any) -> Any:
    """The value with this number as each of its numbers, or as its length."""
    if key == RANGE:
        return type_.with_leaves(value, lambda leaf, old: number if isinstance(leaf, Number) else old)
    return type(value)() if number == 0 and key == LENGTH and value is not None else value
