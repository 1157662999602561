"""Which inputs a problem's file promises to test: those that are like its examples, and those that a branch shows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from random import Random

from ...model import Args
from ..prose import Prose
from ..signature_problem import SignatureProblem
from ..types import Number
from .facts import Reference, Trial
from .habits import broken_by, habits_of
from .places import Place, Places, size_at
from .texts import TextForm
from .variations import Variations

MOST_STEPS = 20_000  # An input on which the reference takes more is none, unless an example takes about as many.
_STEPS_OF_AN_EXAMPLE = 300_000
_LONGEST_ANSWER = 5000
# Every solution must be quick enough for numbers and lengths up to these, whatever the examples have.
_SMALL_NUMBER = 12
_SHORT = 6


class Scope:
    def __init__(self, problem: SignatureProblem, examples: Sequence[Args]) -> None:
        self.problem = problem
        self.reference = Reference(problem)
        facts = self.reference.facts
        signature = problem.signature
        self.places = Places(signature, examples)
        prose = Prose(facts.doc, dict(zip(signature.names, signature.types, strict=True)))
        self._forms = {place: TextForm(place, prose, facts) for place in self.places.all if place.is_text}
        self.habits = habits_of(self.places, self._forms, prose, facts)
        self.shown_by: dict[int, frozenset[int]] = {}  # An input may break the habit of this index at these marks.
        self.examples = self.reference.trials(examples, _STEPS_OF_AN_EXAMPLE)
        self.most_steps = max(MOST_STEPS, *(2 * trial.steps for trial in self.examples if trial.answer), 0)
        self._longest_answer = max(_LONGEST_ANSWER, *(2 * len(repr(trial.answer)) for trial in self.examples))
        self._error_lines = {0, *(trial.error_line for trial in self.examples)}
        self._speaks_of_halves = bool(re.search(r"(?i)\bhalf|\bhalves", facts.doc))
        self._largest = self.variations(Random(0)).largest

    def variations(self, rng: Random) -> Variations:
        return Variations(self.places, self._forms, self.reference.facts, rng)

    def habits_broken(self, args: Args) -> list[int] | None:
        """None if no branch could make this an input."""
        if self.problem.signature.violation(args):
            return None
        found = self.places.found_in(args)
        if any(size_at(place, values) > self._largest[place] for place, values in found.items()):
            return None
        broken = broken_by(found, self.habits)
        is_ruled_out = any(self.habits[index].is_firm for index in broken) or self.problem.hooks.objection(args)
        return None if is_ruled_out else broken

    def is_answered(self, trial: Trial) -> bool:
        """Whether the reference gave an answer on purpose, and one that every right solution gives."""
        if trial.answer is None or (trial.is_fragile and not self._speaks_of_halves):
            return False
        is_accident = self.reference.facts.has_raise and trial.error_line not in self._error_lines
        return not is_accident and len(repr(trial.answer)) <= self._longest_answer

    def is_shown(self, trial: Trial, broken: Iterable[int]) -> bool:
        return all(not trial.marks.isdisjoint(self.shown_by.get(index, ())) for index in broken)

    def admitted(self, inputs: Iterable[Args], most_steps: int | None = None) -> list[Trial]:
        """The trials of those that are inputs."""
        hopeful = []
        for args in inputs:
            broken = self.habits_broken(args)
            if broken is not None and all(index in self.shown_by for index in broken):
                hopeful.append((args, broken))
        trials = self.reference.trials([args for args, _ in hopeful], most_steps or self.most_steps)
        pairs = zip(trials, hopeful, strict=True)
        return [trial for trial, (_, broken) in pairs if self.is_answered(trial) and self.is_shown(trial, broken)]

    def is_larger_than_promised(self, args: Args) -> bool:
        found = self.places.found_in(args)
        return any(size_at(place, values) > self._promised[place] for place, values in found.items())

    @cached_property
    def _promised(self) -> dict[Place, float]:
        return {place: _promised_at(place) for place in self.places.all}


def _promised_at(place: Place) -> float:
    """The greatest magnitude or length that the examples or the bounds have there."""
    type_ = place.type
    bounds = type_.stated_bounds if isinstance(type_, Number) else type_.levels[0].stated_bounds if type_.has_length else ()
    least = _SMALL_NUMBER if place.is_number else _SHORT
    return max([least, size_at(place, place.samples), *(abs(end) for end in bounds if end is not None)])
