"""Makes a new input of an old one, by small changes that mostly keep its form. The result may be illegal."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from ...model import Args
from ..types import BOOLEAN, Nodes, Number, Optional, Set, Union
from ..types.strings import Char, Choice
from .facts import Facts, Trial
from .places import Found, Place, Places, tokens_of
from .scalars import Plan, Scalars, as_type, is_short_numeral, numeral
from .texts import TextForm

# Where no bound is stated, numbers and lengths go up to so many times the examples', and at least to these.
_TIMES_THE_NUMBERS = 100
_TIMES_THE_LENGTHS = 3
_LARGE_NUMBER = 20_000
_LONG = 64
_LONG_WITHIN = 14  # This is for a text or a row in a collection.
_TEXTS_NEAR = 4
_LONGEST = 1000  # A stated length is tried up to this.
_LARGEST_CONSTANT = 10**15  # A larger one more likely stands for infinity than for a bound.


def largest_at(place: Place, constants: Sequence[float]) -> float:
    """The greatest magnitude or length that is tried there."""
    usual = place.usual_size
    stated = [abs(end) for end in place.stated_bounds if end is not None]
    if place.is_number:
        return float(max([_LARGE_NUMBER, _TIMES_THE_NUMBERS * usual, *stated, *(2 * abs(one) for one in constants)]))
    least = _LONG if place.is_lone or place.is_whole else _LONG_WITHIN
    return float(max([least, _TIMES_THE_LENGTHS * usual, *(min(end, _LONGEST) for end in stated)]))


class Variations:
    def __init__(self, places: Places, forms: dict[Place, TextForm], facts: Facts, rng: Random) -> None:
        self._places = places
        self._rng = rng
        constants = [one for one in facts.constants if not isinstance(one, str) and abs(one) <= _LARGEST_CONSTANT]
        self.largest = {place: largest_at(place, constants) for place in places.all}
        self._keys = {place: keys for place in places.all if (keys := places.keys_behind(place))}
        self._sized = [place for place in places.all if place.type.has_length]
        self._has_dict = any(place.is_key for place in places.all)
        self._scalars = Scalars(forms, constants, self.largest, rng)

    @property
    def _found(self) -> Found:
        return self._scalars.found

    def of(self, trial: Trial, is_bold: bool = False) -> Args:
        """With `is_bold`, it also goes where the examples do not."""
        rng = self._rng
        self._scalars.is_bold = is_bold
        args = trial.args
        if trial.hints and rng.random() < 0.25:
            self._scalars.found = self._places.found_in(args)
            return self._hinted(args, *rng.choice(trial.hints))
        for _ in range(rng.choice((1, 1, 1, 2, 2, 3))):
            self._scalars.found = self._places.found_in(args)
            (way,) = rng.choices((self._one_changed, self._resized, self._refilled, self._renamed), (10, 4, 3, 1))
            args = way(args)
        return self._mended(args) if rng.random() < 0.7 else args

    def _mended(self, args: Args) -> Args:
        """A change seldom leaves a permutation whole, or every link of a graph at one of its nodes."""
        if not (self._keys or any(one.holds_permutations or one.holds_search_trees for one in self._places.all)):
            return args
        found = self._places.found_in(args)

        def mended(place: Place, value: Any) -> Any:
            if place.holds_permutations:
                order = sorted(range(len(value)), key=value.__getitem__)
                return [min(place.samples[0]) + order.index(index) for index in range(len(value))]
            if place.holds_search_trees and isinstance(place.type, Nodes):
                return place.type.as_search_tree(_without_repeats(value))
            keys = found[self._keys[place]] if place in self._keys else []
            return self._rng.choice(keys) if keys and value not in keys else value

        return self._everywhere(args, mended)

    def at_boundaries(self, trial: Trial) -> Iterator[Args]:
        """With one of its numbers at what the reference compared that with, or next to it."""
        numbers = self._numbers_in(trial.args)
        for old, new in dict.fromkeys(trial.hints):
            if not isinstance(old, str) and old in numbers and abs(new) <= _LARGEST_CONSTANT:
                index = len(numbers) - 1 - numbers[::-1].index(old)
                for number in (new, new + 1, new - 1):
                    yield self._with_these(trial.args, [*numbers[:index], number, *numbers[index + 1 :]])

    def near(self, args: Args) -> Iterator[Args]:
        """With one character of one text changed."""
        for place, values in self._places.found_in(args).items():
            for old in dict.fromkeys(values[:_TEXTS_NEAR]) if place.is_text else ():
                yield from (self._with_one(args, place, old, new) for new in self._scalars.near(place, old))

    def _with_one(self, args: Args, place: Place, old: Any, new: Any) -> Args:
        return self._everywhere(args, lambda at, value: new if at is place and value == old else value)

    # Changes to a whole input

    def _one_changed(self, args: Args) -> Args:
        index = self._rng.randrange(len(args))
        return (*args[:index], self._changed(self._places.roots[index], args[index]), *args[index + 1 :])

    def _resized(self, args: Args) -> Args:
        """Sequences of one length gain, lose or swap the same elements, as parallel lists and a grid's rows must."""
        rng = self._rng
        sized = [place for place in self._sized if any(self._found[place])]
        if not sized:
            return self._refilled(args)
        (chosen,) = rng.choices(sized, [3 if place.is_collection else 1 for place in sized])
        length = len(rng.choice([value for value in self._found[chosen] if value]))
        alike = [place for place in sized if place.is_collection or place.is_lone or chosen.is_text]
        movers = [chosen, *(place for place in alike if rng.random() < 0.7)]
        plan = self._scalars.plan(chosen, length)

        def resized(place: Place, value: Any) -> Any:
            if place.is_number and place.is_lone and value == length and rng.random() < 0.5:
                return type(value)(len(plan))
            return self._replanned(place, value, plan) if place in movers and len(value) == length else value

        return self._everywhere(args, resized)

    def _refilled(self, args: Args) -> Args:
        """The shape stays, and the numbers or texts are new. They are often few, so that they tie and repeat."""
        rng = self._rng
        leaves = [place for place in self._places.all if not place.parts and self._found[place]]
        chosen = [place for place in leaves if rng.random() < 0.6]
        few = {}
        for place in chosen:
            if rng.random() < 0.4 and not place.is_lone:
                few[place] = [self._fresh(place, old) for old in rng.choices(self._found[place], k=rng.randint(2, 5))]

        def refilled(place: Place, value: Any) -> Any:
            if place in few:
                return rng.choice(few[place])
            return self._fresh(place, value) if place in chosen else value

        return self._everywhere(args, refilled)

    def _renamed(self, args: Args) -> Args:
        """One value changes wherever it stands, as a node's name must."""
        places = [place for place in self._places.all if not (place.parts or place.is_fixed)]
        leaves = [(place, value) for place in places for value in self._found[place]]
        if not leaves:
            return self._one_changed(args)
        place, old = self._rng.choice(leaves)
        new = self._changed(place, old)
        return self._everywhere(
            args, lambda at, one: new if type(one) is type(old) and one == old and at in places else one
        )

    def _hinted(self, args: Args, old: Any, new: Any) -> Args:
        """The reference compared `old` with `new`. So this moves something in the input, to make the two meet."""
        rng = self._rng
        if isinstance(old, str):
            count = rng.choice((1, -1))
            return self._everywhere(args, lambda at, value: value.replace(old, new, count) if at.is_text else value)
        if not (abs(old) <= _LARGEST_CONSTANT and abs(new) <= _LARGEST_CONSTANT):
            return self._one_changed(args)
        numbers = self._numbers_in(args)
        if not numbers or (old not in numbers and rng.random() < 0.3):
            return self._resized_to(args, old, new)
        equal = [index for index, number in enumerate(numbers) if number == old]
        index = rng.choice(equal if equal and rng.random() < 0.8 else range(len(numbers)))
        number = numbers[index]
        moved = [number + new - old, number - new + old]
        if min(abs(old), abs(new)) > 1e-6:
            moved += [number * new / old, number * old / new]
        numbers[index] = (new if number == old else rng.choice(moved)) + rng.choice((0, 0, 0, 1, -1))
        return self._with_these(args, numbers)

    def _with_these(self, args: Args, numbers: list[Any]) -> Args:
        replacements = iter(numbers)
        return self._with_numbers(args, lambda _: next(replacements))

    def _resized_to(self, args: Args, old: float, new: float) -> Args:
        def resized(place: Place, value: Any) -> Any:
            if not (place.type.has_length and len(value) == old > 0 and 0 <= new <= self.largest[place]):
                return value
            return self._replanned(place, value, [(index % len(value), index >= old) for index in range(int(new))])

        return self._everywhere(args, resized)

    def _numbers_in(self, args: Args) -> list[Any]:
        numbers = []

        def note(number: Any) -> Any:
            numbers.append(number)
            return number

        self._with_numbers(args, note)
        return numbers

    def _with_numbers(self, args: Args, change: Callable[[Any], Any]) -> Args:
        """The numbers within texts count too."""

        def changed_token(token: str) -> str:
            if not is_short_numeral(token):
                return token
            number = change(int(token))
            return token if number == int(token) else numeral(number, token)

        def changed(place: Place, value: Any) -> Any:
            if place.is_number:
                return as_type(change(value), type(value))
            return "".join(map(changed_token, tokens_of(value))) if place.is_text else value

        return self._everywhere(args, changed)

    def _everywhere(self, args: Args, change: Callable[[Place, Any], Any]) -> Args:
        """The innermost values change first."""

        def walk(place: Place, value: Any) -> Any:
            if place.parts:
                value = place.assembled([walk(part, piece) for part, piece in place.pieces(value)])
            return change(place, value)

        return tuple(map(walk, self._places.roots, args))

    # Changes to one value

    def _changed(self, place: Place, value: Any) -> Any:
        """In one respect."""
        rng = self._rng
        if place.is_fixed:
            return value
        if isinstance(place.type, Union) and rng.random() < 0.2:
            return self._made_up(rng.choice(place.parts))
        if place.samples and rng.random() < 0.05:
            return rng.choice(place.samples)
        if place.is_number:
            return self._scalars.number(place, value)
        if place.is_text and self._has_dict and rng.random() < 0.5:
            return self._alike(place, value)
        if place.is_text:
            return self._scalars.text(place, value)
        if isinstance(place.type, Optional) and (value is None or rng.random() < 0.2):
            return self._made_up(place.parts[0]) if value is None else None
        if not place.parts:
            return not value
        pieces = place.pieces(value)
        if place.is_collection and (not pieces or rng.random() < 0.5):
            return self._rearranged(place, value)
        items = [piece for _, piece in pieces]
        index = rng.randrange(len(items))
        items[index] = self._changed(*pieces[index])
        return place.assembled(items)

    def _rearranged(self, place: Place, value: Any) -> Any:
        rng = self._rng
        items = place.items_of(value)
        way = rng.random()
        if isinstance(place.type, Nodes) and place.type.is_tree and items and rng.random() < 0.6:
            return self._reshaped(place, place.type, items)
        if not items:
            items = [self._made_up(place.parts[0])]
        elif self._scalars.is_bold and rng.random() < 0.3:
            items = []
        elif way < 0.15 and place.samples:
            others = place.items_of(rng.choice(place.samples))
            items[rng.randint(0, len(items)) :] = others[rng.randint(0, len(others)) :]
        elif way < 0.3:
            items.sort(key=place.parts[0].type.order, reverse=rng.random() < 0.4)
        elif way < 0.45:
            one, other = rng.choices(range(len(items)), k=2)
            items[one], items[other] = items[other], items[one]
        else:
            return self._replanned(place, value, self._scalars.plan(place, len(items)))
        return place.assembled(items)

    def _reshaped(self, place: Place, type_: Nodes, tree: list[Any]) -> Any:
        """A tree with about the same values, which may be bushy, or thin and deep."""
        rng = self._rng
        values = [value for value in tree if value is not None]
        more = self._scalars.up_to(self.largest[place] / 2) - 1
        values += [self._fresh(place.parts[0].parts[0], rng.choice(values)) for _ in range(more)]
        share_of_gaps = rng.choice((0.15, 0.35, 0.6))
        items: list[Any] = []
        open_links = 1
        for value in values:
            while open_links > 1 and rng.random() < share_of_gaps:
                items.append(None)
                open_links -= 1
            items.append(value)
            open_links += len(type_.links) - 1
        return items

    def _replanned(self, place: Place, value: Any, plan: Plan) -> Any:
        items = place.items_of(value)

        def like(item: Any) -> Any:
            return self._scalars.letter(place, item) if place.is_text else self._fresh(place.parts[0], item)

        return place.assembled([like(items[index]) if is_new else items[index] for index, is_new in plan])

    def _fresh(self, place: Place, value: Any) -> Any:
        """Another value of the same shape."""
        rng = self._rng
        if place.is_fixed:
            return value
        if place.parts:
            share = 1.0 if place.is_entry or isinstance(place.type, Set) else 0.7
            pieces = place.pieces(value)
            return place.assembled([self._fresh(part, old) if rng.random() < share else old for part, old in pieces])
        if place.type is BOOLEAN:
            return rng.random() < 0.5
        if place.samples and rng.random() < 0.25:
            return rng.choice(place.samples)
        if rng.random() < 0.25:
            return self._alike(place, value)
        if place.is_text and len(set(map(len, self._found[place]))) == 1 and rng.random() < 0.5:
            return "".join(self._scalars.letter(place, old) if rng.random() < 0.5 else old for old in value)
        return self._changed(place, rng.choice([value, *place.samples[:1]]))

    def _alike(self, place: Place, value: Any) -> Any:
        """A value of its type from anywhere in the input, as a boss is also an employee, or a key is looked for."""
        alike = [values for at, values in self._found.items() if values and at.type.name == place.type.name]
        return self._rng.choice(self._rng.choice(alike or [[value]]))

    def _made_up(self, place: Place) -> Any:
        """For a place where the input in hand has nothing."""
        if place.samples:
            return self._fresh(place, self._rng.choice(place.samples))
        return plain_value(place, self._rng)


def _without_repeats(items: list[Any]) -> list[Any]:
    """A whole number that has come before is raised until it is new."""
    distinct: list[Any] = []
    for item in items:
        while type(item) is int and item in distinct:
            item += 1
        distinct.append(item)
    return distinct


def plain_value(place: Place, rng: Random) -> Any:
    """A small value with nothing odd about it, for a place that no example fills."""
    type_ = place.type
    if isinstance(type_, Number):
        return type_.conformed(type_.python_type(rng.randint(1, 9)))
    if isinstance(type_, (Choice, Char)) or type_ is BOOLEAN or place.is_fixed:
        return type_.generate(rng, None)
    if isinstance(type_, Union):
        return plain_value(rng.choice(place.parts), rng)
    if place.is_text:
        return type_.conformed("".join(rng.choices("abcde", k=rng.randint(2, 5))))
    parts = place.parts * 3 if place.is_collection else place.parts
    return type_.conformed(place.assembled([plain_value(part, rng) for part in parts]))
