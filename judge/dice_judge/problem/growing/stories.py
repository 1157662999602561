"""Makes a new story of an old one. A *question* is a member whose call gives an answer."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from random import Random
from string import ascii_lowercase
from typing import Any

from ...model import Args
from ..signatures.objects import Member, Step, Story
from ..types import Number, String
from ..types.strings import Choice
from .facts import Facts, Trial
from .places import Place, Places
from .texts import TextForm
from .variations import Variations

_MOST_OBJECTS = 4
_LONGEST = 300  # A story grows to twice a constant of the reference's, such as a capacity, up to this.
_MOST_LOOKED_UP = 24
_SHARE_OF_NEW_WALKS = 0.35
_STEPS_OF_A_NEW_WALK = (10, 40)
_NEW = -1  # A step that is put in makes this variable, until they are all numbered anew.


class StoryVariations(Variations):
    def __init__(self, places: Places, forms: dict[Place, TextForm], facts: Facts, rng: Random) -> None:
        super().__init__(places, forms, facts, rng)
        (self._root,) = places.roots
        assert isinstance(self._root.type, Story)
        self._story = self._root.type
        self._members = self._story.members
        self._questions = [member for member in self._members if member.tells_something]
        self._share_of_known = 0.5  # So often, a new call has an argument that the story has already.
        self._sized.remove(self._root)
        self._place_of = dict(zip(self._story.by_key, self._root.parts[0].parts, strict=True))
        sizes = [2 * one + 8 for one in facts.constants if type(one) is int and 2 * one <= _LONGEST]
        self.largest[self._root] = max([self.largest[self._root], *sizes])

    def of(self, trial: Trial, is_bold: bool = False) -> Args:
        if self._rng.random() < _SHARE_OF_NEW_WALKS:
            self._scalars.is_bold = is_bold
            return (self._new_walk(trial.args[0]),)
        return self._narrowed(super().of(trial, is_bold))

    def near(self, args: Args) -> Iterator[Args]:
        return map(self._narrowed, super().near(args))

    def _narrowed(self, args: Args) -> Args:
        """With few kinds of question, and mostly with one at its end, since only a question shows a fault."""
        (steps,) = args
        members = [self._story.by_key[key] for key in dict.fromkeys(step[0] for step in steps)]
        kept = self._with_few_questions(members)
        keys = {member.key for member in kept}
        steps = self._story.conformed([step for step in steps if step[0] in keys]) or steps
        if not self._story.by_key[steps[-1][0]].tells_something and self._rng.random() < 0.9:
            self._scalars.found = self._places.found_in((steps,))
            questions = [one for one in kept if one.tells_something] or self._questions
            steps = [*steps, *self._new_steps(questions, steps, 1)]
        return (self._story.conformed(steps),)

    def _with_few_questions(self, members: Sequence[Member]) -> list[Member]:
        """A class that lacks one question should still pass most stories."""
        questions = [member for member in members if member.tells_something]
        count = self._rng.choice((1, 1, 1, 1, 2, 2, len(questions)))
        kept = self._rng.sample(questions, min(count, len(questions)))
        return [member for member in members if member in kept or not member.tells_something]

    def _new_walk(self, steps: list[Step]) -> list[Step]:
        """A new object, and many calls that share a few values. Faults of order and of stale state need that."""
        rng = self._rng
        start = (rng.choice(self._root.samples) if rng.random() < 0.6 else steps)[:1]
        self._scalars.found = self._places.found_in((steps,))
        members = self._with_few_questions([member for member in self._members if not member.makes])
        walk = self._new_steps(members, start, rng.randint(*_STEPS_OF_A_NEW_WALK))
        return list(self._story.conformed(self._sharing_values([*start, *walk])))

    def _one_changed(self, args: Args) -> Args:
        rng = self._rng
        (steps,) = args
        ways: dict[Callable[[list[Step]], list[Step]], int] = {
            self._with_other_arguments: 5,
            self._with_one_more: 5,
            self._with_fewer: 2,
            self._with_many_of_one: 2,
            self._with_a_part_again: 1,
            self._with_a_walk: 4,
            self._with_few_values: 2,
            self._with_another_object: 2,
            self._with_all_looked_up: 2,
        }
        self._share_of_known = rng.choice((0.4, 0.7, 0.9))
        (way,) = rng.choices(list(ways), list(ways.values()))
        return (self._story.conformed(way(steps))[: int(self.largest[self._root])] or steps,)

    def _resized_to(self, args: Args, old: float, new: float) -> Args:
        """The reference compared a size with a limit, so more calls may reach that."""
        count = int(min(abs(new - old) + self._rng.randint(0, 2), self.largest[self._root]))
        return (self._story.conformed(self._with_many_of_one(args[0], count)),)

    # New steps

    def _new_steps(self, members: Sequence[Member], steps: Sequence[Step], count: int) -> list[Step]:
        """Calls of these members on the objects that the steps make, mostly on the last one."""
        rng = self._rng
        made = self._story.count_made(steps)
        members = [one for one in members if made < _MOST_OBJECTS or not one.makes]
        if not (members and made):
            return []

        def any_variable(old: int) -> int:
            return made - 1 if rng.random() < 0.3 else rng.randrange(made)

        new = []
        for member in rng.choices(members, k=count):
            step = member.step(0, tuple(map(self._argument, self._arguments_of(member))), _NEW)
            new.append(member.with_variables(step, any_variable, _NEW))
        return new

    def _arguments_of(self, member: Member) -> list[Place]:
        return self._place_of[member.key].parts[member.place_of_args]

    def _known_at(self, place: Place) -> list[Any]:
        """The values in the story that might be looked for here: best those of a parameter with the same name."""
        alike = [at for at, values in self._found.items() if values and at.type.name == place.type.name]
        namesakes = [at for at in alike if at.param == place.param]
        return [value for at in namesakes or alike for value in self._found[at]]

    def _argument(self, place: Place) -> Any:
        known = self._known_at(place)
        value = self._rng.choice(known) if known and self._rng.random() < self._share_of_known else self._made_up(place)
        self._found[place].append(value)
        return value

    def _position_in(self, steps: Sequence[Step]) -> int:
        return len(steps) if self._rng.random() < 0.5 else self._rng.randint(1, len(steps))

    # The ways

    def _with_other_arguments(self, steps: list[Step]) -> list[Step]:
        rng = self._rng
        indexes = [index for index, step in enumerate(steps) if self._story.by_key[step[0]].signature.params]
        if not indexes:
            return self._with_one_more(steps)
        index = rng.choice(indexes)
        member = self._story.by_key[steps[index][0]]
        args = list(steps[index][member.place_of_args])
        at = rng.randrange(len(args))
        place = self._arguments_of(member)[at]
        args[at] = self._argument(place) if rng.random() < 0.3 else self._changed(place, args[at])
        return [*steps[:index], member.with_args(steps[index], tuple(args)), *steps[index + 1 :]]

    def _with_one_more(self, steps: list[Step]) -> list[Step]:
        at = self._position_in(steps)
        members = [member for member in self._members if member.has_receiver or not member.makes]
        return [*steps[:at], *self._new_steps(members or self._members, steps[:at], 1), *steps[at:]]

    def _with_fewer(self, steps: list[Step]) -> list[Step]:
        start = self._rng.randint(1, len(steps))
        return steps[:start] + steps[start + self._rng.choice((1, 1, 2, len(steps))) :]

    def _with_many_of_one(self, steps: list[Step], count: int = 0) -> list[Step]:
        """With arguments that all differ, which fills a container, or else with the same ones."""
        rng = self._rng
        indexes = [index for index, step in enumerate(steps) if not self._story.by_key[step[0]].makes]
        if not indexes:
            return self._with_one_more(steps)
        index = rng.choice(indexes)
        step = steps[index]
        count = count or self._scalars.up_to(self.largest[self._root] / rng.choice((2, 2, 6)))
        stride = rng.choice((0, 1, 1, 1, 2, 8, rng.randint(1, 20)))
        copies = [shifted(self._story.by_key[step[0]], step, stride * turn) for turn in range(1, count + 1)]
        if rng.random() < 0.3:
            rng.shuffle(copies)
        return [*steps[: index + 1], *copies, *steps[index + 1 :]]

    def _with_a_part_again(self, steps: list[Step]) -> list[Step]:
        """Calls that take turns lead round a ring. The part may also come from an example."""
        rng = self._rng
        source = rng.choice(self._root.samples) if rng.random() < 0.3 else steps
        start = rng.randint(1, len(source))
        part = [step for step in source[start : start + rng.randint(2, 6)] if not self._story.by_key[step[0]].makes]
        turns = range(1, 1 + self._scalars.up_to(12))
        stride = rng.choice((0, 1))
        again = [shifted(self._story.by_key[step[0]], step, stride * turn) for turn in turns for step in part]
        at = min(len(steps), start + len(part))
        return [*steps[:at], *again, *steps[at:]]

    def _with_a_walk(self, steps: list[Step]) -> list[Step]:
        members = [member for member in self._members if not member.makes]
        few = self._rng.sample(members, min(len(members), self._rng.randint(2, 4)))
        return [*steps, *self._new_steps(few, steps, self._scalars.up_to(20))]

    def _with_few_values(self, steps: list[Step]) -> list[Step]:
        return self._sharing_values(self._with_a_walk(steps))

    def _sharing_values(self, steps: list[Step]) -> list[Step]:
        """The parameters of one name draw on a handful of values, so that calls meet each other's keys."""
        rng = self._rng
        few: dict[tuple[str, str], list[Any]] = {}

        def drawn(place: Place, value: Any) -> Any:
            if place.parts or place.is_fixed or not place.is_whole:
                return value
            name = place.param, place.type.name
            if name not in few:
                choices = [*self._known_at(place), *place.samples, self._made_up(place)]
                distinct = list(dict.fromkeys(choices))
                few[name] = rng.sample(distinct, min(len(distinct), rng.randint(2, 5))) if rng.random() < 0.7 else []
            return rng.choice(few[name] or [value])

        (new,) = self._everywhere((steps,), drawn)
        return [steps[0], *new[1:]]

    def _with_another_object(self, steps: list[Step]) -> list[Step]:
        """It is made as the first one was, or otherwise, and takes over some of the later calls."""
        rng = self._rng
        at = self._position_in(steps)
        makers = self._new_steps([member for member in self._members if member.makes], steps[:at], 1)
        if makers and rng.random() < 0.5:
            makers = [(*steps[0][:-1], _NEW)]
        others = [member for member in self._members if member.has_receiver and not member.makes]
        later = [*steps[at:], *self._new_steps(others, steps, rng.randint(1, 3))]
        share = rng.choice((0.3, 0.5, 1.0))

        def maybe_the_new(old: int) -> int:
            return _NEW if rng.random() < share else old

        moved = [self._story.by_key[step[0]].with_variables(step, maybe_the_new, step[-1]) for step in later]
        return [*steps[:at], *makers, *moved] if makers else steps

    def _with_all_looked_up(self, steps: list[Step]) -> list[Step]:
        """One question is asked of each value in the story, or again and again, or of each object."""
        rng = self._rng
        asking = [member for member in self._questions if member.has_receiver]
        first = self._new_steps(asking, steps, 1)
        if not first:
            return steps
        member = self._story.by_key[first[0][0]]
        args = first[0][member.place_of_args]
        if args and not self._arguments_of(member)[0].is_fixed:
            known = {repr(value): value for value in self._known_at(self._arguments_of(member)[0])}
            values = rng.sample(list(known.values()), min(len(known), _MOST_LOOKED_UP))
            return [*steps, *(member.with_args(first[0], (value, *args[1:])) for value in values)]
        if self._story.count_made(steps) > 1:
            return [*steps, *(member.step(variable, args, _NEW) for variable in range(self._story.count_made(steps)))]
        return [*steps, *first * self._scalars.up_to(len(steps))]


def shifted(member: Member, step: Step, offset: int) -> Step:
    """With other values, which differ for each offset: a number is higher by it, and a word ends in letters for it."""

    def moved(type_: Any, value: Any) -> Any:
        if isinstance(type_, Number):
            return value + offset
        is_word = isinstance(type_, String) and not isinstance(type_, Choice) and value.isalpha()
        letters = "".join(ascii_lowercase[int(digit)] for digit in str(offset))
        return value[:-1] + (letters.upper() if value.isupper() else letters) if is_word else value

    return member.with_leaves(step, moved) if offset else step
