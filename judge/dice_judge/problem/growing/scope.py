"""Which inputs a problem's file promises to test: those that are like its examples, and those that a branch shows."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from random import Random

from ...model import Args
from ..prose import Prose
from ..signature_problem import SignatureProblem
from ..signatures.signature import DOCTEST
from .facts import Reference, Trial
from .habits import Habit, Proof, broken_by, habits_of
from .instrument import MARKS, ONE_APART, Refusal
from .places import Place, Places, size_at
from .spoiling import CHANGES, RAISES, SHARES, Spoil
from .stories import StoryVariations
from .strictness import strict_habits
from .texts import TextForm
from .variations import Variations

MOST_STEPS = 20_000  # An input on which the reference takes more is none, unless an example takes about as many.
_STEPS_OF_AN_EXAMPLE = 300_000
_LONGEST_ANSWER = 5000
_LONGEST_STORY = 50_000
# Every solution must be quick enough for numbers and lengths up to these, whatever the examples have.
_SMALL_NUMBER = 12
_SHORT = 6
_SETTLES_TIES = (
    r"(?i)\b(tie[sd]?|the first|first (one|such)|earlie|last\b|latest|(left|right)most|lowest (index|row)|alphabetic"
    r"|(small|large|low|high)est \w+ (that|which|such)|stable|(original|same) order|order (in which|they)|several"
    r"|more than one|equal(ly)? (long|good|often))"
)
_TIES = "ties, which the docstring does not settle"
_RETURNS_ITSELF = r"(?i)\breturn\w* `?(self|itself|the same|this)\b|\bchain"
_SPOILT = {
    RAISES: "that {} has changed before raising",
    CHANGES: "that {} has changed, of which nothing tells",
    SHARES: "that shares a part with the result of {}",
}
_ROUNDING = "floats on which right solutions may round otherwise"


class Scope:
    def __init__(self, problem: SignatureProblem, examples: Sequence[Args]) -> None:
        self.problem = problem
        self.reference = Reference(problem)
        facts = self.reference.facts
        signature = problem.signature
        self.places = Places(signature, examples)
        calls = self.places.by_call()
        facts.constants.extend(value for call in calls for param in call.signature.params for _, value in param.often)
        self._forms: dict[Place, TextForm] = {}
        self.habits: list[Habit] = []
        doc = "\n\n".join(self._doc_of(call) for call in calls)
        for call in calls:
            prose = Prose(self._doc_of(call), dict(zip(call.signature.names, call.signature.types, strict=True)))
            self._forms |= {place: TextForm(place, prose, facts) for place in call.all if place.is_text}
            self.habits += habits_of(call, self._forms, prose, facts)
        self.shown_by: dict[int, frozenset[int]] = {}  # An input may break the habit of this index at these marks.
        self.examples = self.reference.trials(examples, _STEPS_OF_AN_EXAMPLE)
        self._returning = self.places  # These two are of the examples that raise nothing.
        self._habits_of_returning: list[Habit] = []
        if problem.spec.grows_strictly:
            self._keep_to_the_examples(calls)
        self.most_steps = max(MOST_STEPS, *(2 * trial.steps for trial in self.examples if trial.answer), 0)
        self.reference.harmless = {*self._vouched_for(calls), *(one for trial in self.examples for one in trial.spoils)}
        longest = _LONGEST_STORY if signature.target.is_object else _LONGEST_ANSWER
        self._longest_answer = max(longest, *(2 * len(repr(trial.answer)) for trial in self.examples))
        self._accidents = {line for trial in self.examples for line in trial.accidents}
        self._speaks_of_halves = bool(re.search(r"(?i)\bhalf|\bhalves", doc))
        self.doubts: dict[str, None] = {}  # Inputs were left out for these reasons, besides the habits.
        shown = self.reference.kills([trial for trial in self.examples if trial.answer], facts.tie_breakers)
        unsettled = [one for one in facts.tie_breakers if not any(one in killed for killed in shown)]
        self._tie_breakers = (
            [] if re.search(_SETTLES_TIES, Prose(doc, {}).text) or problem.checker.has_own_rule else unsettled
        )
        self._largest = self.variations(Random(0)).largest

    def _keep_to_the_examples(self, calls: Sequence[Places]) -> None:
        self.habits = [habit._replace(proof=Proof.NONE) for habit in self.habits]
        self.habits += [habit for call in calls for habit in strict_habits(call)]
        returning = [trial.args for trial in self.examples if trial.answer and not trial.answer.raised]
        if 0 < len(returning) < len(self.examples):
            self._returning = Places(self.problem.signature, returning)
            self._habits_of_returning = strict_habits(self._returning)

    def _must_raise(self, args: Args) -> bool:
        """Whether the input is odd in a way that only the examples with an exception show."""
        found = self._returning.found_in(args) if self._habits_of_returning else {}
        return any(habit.is_broken(found) for habit in self._habits_of_returning)

    def _doc_of(self, call: Places) -> str:
        """That of a class speaks for each of its members too."""
        docs = self.reference.facts.docs
        if call.member is None:
            return docs.get(self.problem.target.spellings[0], "")
        return f"{docs.get(call.member.title, '')}\n\n{docs.get(self.problem.target.name, '')}"

    def _vouched_for(self, calls: Sequence[Places]) -> Iterator[Spoil]:
        """A docstring is taken to say what a method does to its object."""
        for call in calls:
            member = call.member
            doc = re.sub(DOCTEST, "", self._doc_of(call))
            if member and (member.title in self.reference.facts.docs or re.search(rf"\b{member.title}\b", doc)):
                yield member.key, CHANGES
            if member and re.search(_RETURNS_ITSELF, doc):
                yield member.key, SHARES

    def variations(self, rng: Random) -> Variations:
        kind = StoryVariations if self.problem.target.is_object else Variations
        return kind(self.places, self._forms, self.reference.facts, rng)

    def habits_broken(self, args: Args) -> list[int] | None:
        """None if no branch could make this an input."""
        if self.problem.signature.violation(args):
            return None
        found = self.places.found_in(args)
        if any(size_at(place, values) > self._largest[place] for place, values in found.items()):
            return None
        broken = broken_by(found, self.habits)
        if any(self.habits[index].proof is Proof.NONE for index in broken):
            return None
        return None if self.problem.hooks.objection(args) else broken

    def answered(self, inputs: Sequence[Args], most_steps: int) -> list[Trial]:
        """Their trials. One has no answer unless the reference gave it on purpose, and every right solution does."""
        trials = [
            one if self._is_deliberate(one) else one._replace(answer=None)
            for one in self.reference.trials(inputs, most_steps)
        ]
        doubts = {}
        if self._tie_breakers:
            hopeful = [trial for trial in trials if trial.answer]
            kills = self.reference.kills(hopeful, self._tie_breakers, first_only=True)
            doubts = {trial.text: _TIES for trial, killed in zip(hopeful, kills, strict=True) if killed}
        if not self._speaks_of_halves:
            doubts |= {trial.text: _ROUNDING for trial in trials if trial.answer and trial.is_fragile}
        self.doubts |= dict.fromkeys(doubts.values())
        return [trial._replace(answer=None) if trial.text in doubts else trial for trial in trials]

    def _is_deliberate(self, trial: Trial) -> bool:
        """Where the reference has a `raise` for an exception, the same one from another line is an accident."""
        if trial.answer is None:
            if trial.raised:
                self.doubts[f"inputs on which it raises {trial.raised}, of which the docstring says nothing"] = None
            return False
        if not trial.answer.raised and self._must_raise(trial.args):
            return False
        for key, way in sorted(trial.spoils):
            self.doubts[f"further use of an object {_SPOILT[way].format(key)}"] = None
        return (
            not trial.spoils and trial.accidents <= self._accidents and len(repr(trial.answer)) <= self._longest_answer
        )

    def proofs_in(self, trial: Trial, habit: Habit, usual_marks: set[int]) -> frozenset[int]:
        """The marks that show this input to be meant, though it breaks the habit."""
        facts = self.reference.facts
        marks = self._marks_behind(trial, habit)
        new_marks = frozenset(mark for mark in marks - usual_marks if mark < 0 or mark % MARKS != ONE_APART)
        if habit.proof is Proof.MATCH:
            return frozenset(mark for mark in new_marks if mark in facts.finds or mark < 0)
        refusals = [mark for mark in marks if mark in facts.refusals]
        return new_marks.union(mark for mark in refusals if self._is_for(facts.refusals[mark], habit))

    def _marks_behind(self, trial: Trial, habit: Habit) -> frozenset[int]:
        """In a story, each call that breaks the habit must show that it is meant."""
        steps = zip(trial.args[0], trial.marks_by_step, strict=True) if trial.marks_by_step else ()
        return trial.marks.intersection(
            *(its for step, its in steps if habit.is_broken(self.places.found_in(([step],))))
        )

    def _is_for(self, refusal: Refusal, habit: Habit) -> bool:
        """Whether the reference may have turned an input down because it breaks the habit."""
        params = {place.param for place in self.places.all}.intersection(refusal.names)
        if params and habit.param not in params:
            return False
        return {
            Proof.ANY_REFUSAL: not refusal.raises or bool(params),
            Proof.NUMBER_REFUSAL: refusal.compares_numbers,
            Proof.TEXT_REFUSAL: refusal.looks_at_text,
        }.get(habit.proof, False)

    def is_shown(self, trial: Trial, broken: Iterable[int]) -> bool:
        proofs = ((self.habits[index], self.shown_by.get(index, frozenset())) for index in broken)
        return all(marks & trial.marks and marks & self._marks_behind(trial, habit) for habit, marks in proofs)

    def admitted(self, inputs: Iterable[Args], most_steps: int | None = None) -> list[Trial]:
        """The trials of those that are inputs."""
        hopeful = []
        for args in inputs:
            broken = self.habits_broken(args)
            if broken is not None and all(index in self.shown_by for index in broken):
                hopeful.append((args, broken))
        trials = self.answered([args for args, _ in hopeful], most_steps or self.most_steps)
        pairs = zip(trials, hopeful, strict=True)
        return [trial for trial, (_, broken) in pairs if trial.answer and self.is_shown(trial, broken)]

    def is_larger_than_promised(self, args: Args) -> bool:
        found = self.places.found_in(args)
        return any(size_at(place, values) > self._promised[place] for place, values in found.items())

    @cached_property
    def _promised(self) -> dict[Place, float]:
        """A class must cope with any number of calls, and with any number that it only stores or compares."""
        counted = {name for names in self.reference.facts.spans for name in names}
        is_class = self.problem.target.is_object
        free = [
            one
            for one in self.places.all
            if is_class and one.param not in counted and (one.is_number or not one.parent)
        ]
        return {place: math.inf if place in free else _promised_at(place) for place in self.places.all}


def _promised_at(place: Place) -> float:
    """The greatest magnitude or length that the examples or the bounds have there."""
    stated = [abs(end) for end in place.stated_bounds if end is not None]
    return float(max([_SMALL_NUMBER if place.is_number else _SHORT, place.usual_size, *stated]))
