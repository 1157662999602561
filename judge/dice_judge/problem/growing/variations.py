"""Makes a new input of an old one, by small changes that mostly keep its form. The result may be illegal."""

from __future__ import annotations

import math
import string
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from random import Random
from typing import Any

from ...model import Args
from ..types import BOOLEAN, Number, Optional, Set
from ..types.strings import Char, Choice
from .facts import Facts, Trial
from .places import Found, Place, Places, is_numeral, size_at, tokens_of
from .texts import PUNCTUATION, TextForm

# Where no bound is stated, numbers and lengths go up to so many times the examples', and at least to these.
_TIMES_THE_NUMBERS = 100
_TIMES_THE_LENGTHS = 3
_LARGE_NUMBER = 20_000
_LONG = 64
_LONG_WITHIN = 14  # This is for a text or a row in a collection.
_LONGEST = 1000  # A stated length beyond this is for a group that draws its inputs.
_LARGEST_CONSTANT = 10**15  # A larger one more likely stands for infinity than for a bound.
_FEW_LETTERS = 8
_SMALL_PRIMES = (2, 2, 3, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
_FOREIGN = f"aZ7 {PUNCTUATION}'_#"
Change = Callable[[Place, Any], Any]


def largest_at(place: Place, constants: Sequence[float]) -> float:
    """The greatest magnitude or length that is tried there."""
    usual = size_at(place, place.samples)
    if isinstance(place.type, Number):
        stated = [abs(end) for end in place.type.stated_bounds if end is not None]
        return max([_LARGE_NUMBER, _TIMES_THE_NUMBERS * usual, *stated, *(2 * abs(number) for number in constants)])
    if not place.type.has_length:
        return 0
    longest = min(place.type.levels[0].stated_bounds[1] or 0, _LONGEST)
    return max(_LONG if place.is_lone else _LONG_WITHIN, _TIMES_THE_LENGTHS * usual, longest)


class Variations:
    def __init__(self, places: Places, forms: dict[Place, TextForm], facts: Facts, rng: Random) -> None:
        self._places = places
        self._forms = forms
        self._rng = rng
        self._numbers = [one for one in facts.constants if not isinstance(one, str) and abs(one) <= _LARGEST_CONSTANT]
        self.largest = {place: largest_at(place, self._numbers) for place in places.all}
        self._found: Found = {}  # The input in hand has these values.
        self._is_bold = False

    def of(self, trial: Trial, is_bold: bool = False) -> Args:
        """With `is_bold`, it also goes where the examples do not: to the empty, the negative, the foreign."""
        rng = self._rng
        self._is_bold = is_bold
        args = trial.args
        if trial.hints and rng.random() < 0.25:
            self._found = self._places.found_in(args)
            return self._hinted(args, *rng.choice(trial.hints))
        for _ in range(rng.choice((1, 1, 1, 2, 2, 3))):
            self._found = self._places.found_in(args)
            way = rng.choices((self._one_changed, self._resized, self._refilled, self._renamed), (10, 4, 3, 1))[0]
            args = way(args)
        return args

    def near(self, args: Args) -> Iterator[Args]:
        """With one character of one text of another kind, left out or doubled: what a check of a form must notice."""
        for index, (root, text) in enumerate(zip(self._places.roots, args, strict=True)):
            if not (isinstance(text, str) and root.is_text):
                continue
            form = self._forms[root]
            others = [*"aZ7 -", *form.just_outside, *(form.letters if len(form.letters) < _FEW_LETTERS else "")]
            for at, old in enumerate(text[:_LONG]):
                for new in dict.fromkeys(["", old * 2, old.swapcase(), *others]):
                    yield (*args[:index], text[:at] + new + text[at + 1 :], *args[index + 1 :])
            for end in others:
                yield from ((*args[:index], one, *args[index + 1 :]) for one in (text + end, end + text))

    # Changes to a whole input

    def _one_changed(self, args: Args) -> Args:
        index = self._rng.randrange(len(args))
        return (*args[:index], self._changed(self._places.roots[index], args[index]), *args[index + 1 :])

    def _resized(self, args: Args) -> Args:
        """Sequences of one length gain, lose or swap the same elements, as parallel lists and a grid's rows must."""
        rng = self._rng
        sized = [place for place in self._places.all if place.type.has_length and any(self._found[place])]
        if not sized:
            return self._refilled(args)
        chosen = rng.choice(sized)
        length = len(rng.choice([value for value in self._found[chosen] if value]))
        movers = [place for place in sized if place is chosen or rng.random() < 0.7]
        plan = self._plan(length, int(self.largest[chosen]))

        def resized(place: Place, value: Any) -> Any:
            if place.is_number and place.is_lone and value == length and rng.random() < 0.5:
                return type(value)(len(plan))
            if place not in movers or len(value) != length:
                return value
            items = place.items_of(value)
            return place.assembled([self._like(place, items[at]) if is_new else items[at] for at, is_new in plan])

        return self._everywhere(args, resized)

    def _plan(self, length: int, longest: int) -> list[tuple[int, bool]]:
        """For each element of a new sequence: the old one that it comes from, and whether it changes."""
        rng = self._rng
        plan = [(index, False) for index in range(length)]
        start, stop = sorted(rng.choices(range(length + 1), k=2))
        many = self._up_to(max(1, longest - length))
        match rng.randrange(9):
            case 0 | 1:
                plan.insert(start, (rng.randrange(length), True))
            case 2:
                plan += [(rng.randrange(length), True) for _ in range(many)]
            case 3:
                plan[start:start] = [plan[start - 1]] * rng.choice((1, 1, 2, many))
            case 4:
                plan = plan[start:stop] or plan[:1]
            case 5 | 6:
                del plan[rng.randrange(length)]
            case 7:
                rng.shuffle(plan)
            case _:
                plan = rng.choice((plan[::-1], plan + plan[::-1], plan + plan[-2::-1], plan * 2, plan[:1] * length))
        return plan

    def _refilled(self, args: Args) -> Args:
        """The shape stays, and the numbers or texts are new. They are often few, so that they tie and repeat."""
        rng = self._rng
        leaves = [place for place in self._places.all if not place.parts and self._found[place]]
        chosen = [place for place in leaves if rng.random() < 0.6]
        pools = {
            place: [self._fresh(place, rng.choice(self._found[place])) for _ in range(rng.choice((2, 3, 5)))]
            for place in chosen
            if rng.random() < 0.4 and not place.is_lone
        }

        def refilled(place: Place, value: Any) -> Any:
            if place in pools:
                return rng.choice(pools[place])
            return self._fresh(place, value) if place in chosen else value

        return self._everywhere(args, refilled)

    def _renamed(self, args: Args) -> Args:
        """One value changes wherever it stands, as a node's name must."""
        leaves = [(place, value) for place in self._places.all if not place.parts for value in self._found[place]]
        if not leaves:
            return self._one_changed(args)
        place, old = self._rng.choice(leaves)
        new = self._changed(place, old)
        return self._everywhere(args, lambda _, value: new if type(value) is type(old) and value == old else value)

    def _hinted(self, args: Args, old: Any, new: Any) -> Args:
        """The reference compared `old` with `new`. So this moves something in the input, to make the two meet."""
        rng = self._rng
        if isinstance(old, str):
            count = rng.choice((1, -1))
            return self._everywhere(args, lambda at, value: value.replace(old, new, count) if at.is_text else value)
        if not (abs(old) < math.inf and abs(new) < math.inf) or max(abs(old), abs(new)) > 2**63:
            return self._one_changed(args)
        numbers: list[Any] = []
        self._with_numbers(args, lambda number: numbers.append(number) or number)  # type: ignore[func-returns-value]
        if not numbers or (old not in numbers and rng.random() < 0.3):
            return self._resized_to(args, old, new)
        equal = [index for index, number in enumerate(numbers) if number == old]
        index = rng.choice(equal if equal and rng.random() < 0.8 else range(len(numbers)))
        number = numbers[index]
        moved = [
            number + new - old,
            number - new + old,
            *([number * new / old, number * old / new] if old and new else []),
        ]
        numbers[index] = (new if number == old else rng.choice(moved)) + rng.choice((0, 0, 0, 1, -1))
        replacements = iter(numbers)
        return self._with_numbers(args, lambda _: next(replacements))

    def _resized_to(self, args: Args, old: float, new: float) -> Args:
        def resized(place: Place, value: Any) -> Any:
            if not (place.type.has_length and len(value) == old > 0 and 0 <= new <= self.largest[place]):
                return value
            items = place.items_of(value)
            more = [self._like(place, self._rng.choice(items)) for _ in range(int(new - old))]
            return place.assembled([*items, *more][: int(new)])

        return self._everywhere(args, resized)

    def _with_numbers(self, args: Args, change: Callable[[Any], Any]) -> Args:
        """Those within texts count too."""

        def changed(place: Place, value: Any) -> Any:
            if place.is_number:
                return _as_type(change(value), type(value))
            if not place.is_text:
                return value
            return "".join(
                _numeral(change(int(one)), one) if _is_short_numeral(one) else one for one in tokens_of(value)
            )

        return self._everywhere(args, changed)

    def _everywhere(self, args: Args, change: Change) -> Args:
        """The innermost values change first."""

        def walk(place: Place, value: Any) -> Any:
            if place.parts:
                value = place.assembled([walk(part, piece) for part, piece in place.pieces(value)])
            return change(place, value)

        return tuple(map(walk, self._places.roots, args))

    # Changes to one value

    def _changed(self, place: Place, value: Any) -> Any:
        rng = self._rng
        if place.samples and rng.random() < 0.05:
            return rng.choice(place.samples)
        if place.is_number:
            return self._number(place, value)
        if place.is_text:
            return self._text(place, value)
        if isinstance(place.type, Optional) and (value is None or rng.random() < 0.2):
            return self._made_up(place.parts[0]) if value is None else None
        if not place.parts:
            return not value
        pieces = place.pieces(value)
        items = [piece for _, piece in pieces]
        if pieces and (not place.is_collection or rng.random() < 0.5):
            index = rng.randrange(len(items))
            items[index] = self._changed(*pieces[index])
            return place.assembled(items)
        return place.assembled(self._rearranged(place, items))

    def _rearranged(self, place: Place, items: list[Any]) -> list[Any]:
        rng = self._rng
        item = place.parts[0]
        index = rng.randrange(len(items) + 1)
        if not items:
            return [self._made_up(item)]
        if self._is_bold and rng.random() < 0.3:
            return []
        others = place.items_of(rng.choice(place.samples)) if place.samples else []
        match rng.randrange(6):
            case 0:
                return items[:index] + others[rng.randrange(len(others) + 1) :]
            case 1:
                return sorted(items, key=item.type.order, reverse=rng.random() < 0.4)
            case 2:
                items[index - 1], items[index - 2 if index > 1 else 0] = (
                    items[index - 2 if index > 1 else 0],
                    items[index - 1],
                )
                return items
            case 3:
                return [*items[:index], self._like(place, rng.choice(items)), *items[index:]]
        plan = self._plan(len(items), int(self.largest[place]))
        return [self._like(place, items[at]) if is_new else items[at] for at, is_new in plan]

    def _like(self, owner: Place, item: Any) -> Any:
        """A new element for a text or a collection, of the same shape as this one."""
        if owner.is_text:
            return self._letter(owner, item)
        return self._fresh(owner.parts[0], item)

    def _fresh(self, place: Place, value: Any) -> Any:
        rng = self._rng
        if place.parts:
            share = 1.0 if place.is_entry or isinstance(place.type, Set) else 0.7
            pieces = place.pieces(value)
            return place.assembled([self._fresh(*piece) if rng.random() < share else piece[1] for piece in pieces])
        if place.type is BOOLEAN:
            return rng.random() < 0.5
        if place.samples and rng.random() < 0.3:
            return rng.choice(place.samples + self._found[place])
        if rng.random() < 0.2:  # As a boss is also an employee, or a key is looked for.
            alike = [one for at, values in self._found.items() if at.type.name == place.type.name for one in values]
            return rng.choice(alike or [value])
        if place.is_text and len({len(text) for text in self._found[place]}) == 1 and rng.random() < 0.5:
            return "".join(self._letter(place, letter) if rng.random() < 0.5 else letter for letter in value)
        return self._changed(place, rng.choice([value, *place.samples[:1]]))

    def _made_up(self, place: Place) -> Any:
        """For a place where the input in hand has nothing."""
        if place.samples:
            return self._fresh(place, self._rng.choice(place.samples))
        return plain_value(place, self._rng)

    def _number(self, place: Place, value: Any) -> Any:
        rng = self._rng
        assert isinstance(place.type, Number)
        usual = max(10, int(2 * size_at(place, place.samples)))
        match rng.randrange(12):
            case 0 | 1:
                new = value + rng.choice((-1, 1, -1, 1, -2, 2, rng.randint(-10, 10)))
            case 2:
                new = rng.randint(0, 3)
            case 3:
                new = rng.randint(0, 12)
            case 4 | 5:
                new = rng.randint(0, usual)
            case 6:
                new = self._up_to(self.largest[place])
            case 7:
                ends = [end for end in place.type.stated_bounds if end is not None]
                new = rng.choice(self._numbers + 3 * ends or [value]) * rng.choice((1, 1, 1, 1, 2, 3)) + rng.choice(
                    (0, 0, 1, -1)
                )
            case 8 | 9:
                new = rng.choice(self._numbers_in_hand()) + rng.choice((0, 0, 0, 1, -1))
            case 10:
                new = rng.choice((value * 2, value // 2, value * 10, round(value, -1), round(value, -2), value * value))
            case _:
                new = math.prod(rng.choices(_SMALL_PRIMES, k=rng.randint(1, 2))) ** rng.choice((1, 1, 2))
                new = rng.choice((new, new, 10 ** rng.randint(1, 4) - rng.randint(0, 1), 2 ** rng.randint(2, 10)))
        if type(value) is float and rng.random() < 0.6:
            scale = 0 if size_at(place, place.samples) <= 1 else 1
            new = round(scale * new + rng.choice((0.5, 0.25, round(rng.random(), 1), round(rng.random(), 2))), 4)
        has_negatives = value < 0 or any(sample < 0 for sample in place.samples[:50])
        if rng.random() < (0.35 if has_negatives or self._is_bold else 0.1):
            new = -new
        return place.type.conformed(_as_type(new, type(value)))

    def _numbers_in_hand(self) -> list[Any]:
        """The input's numbers and lengths, and the sum of two of them."""
        numbers = [0]
        for place, values in self._found.items():
            if values and (place.is_number or place.type.has_length):
                chosen = self._rng.choices(values, k=2)
                numbers += chosen if place.is_number else map(len, chosen)
        return [*numbers[1:], sum(self._rng.choices(numbers, k=2))]

    def _up_to(self, largest: float) -> int:
        """Each number of digits is as likely as another. `**` on floats differs between machines."""
        highest = max(1, min(int(largest), 2 ** self._rng.randint(1, max(1, int(largest).bit_length()))))
        return self._rng.randint((highest + 1) // 2, highest)

    def _text(self, place: Place, text: str) -> str:
        rng = self._rng
        form = self._forms[place]
        if isinstance(place.type, Choice):
            return rng.choice(place.type.choices)
        if isinstance(place.type, Char):
            return self._letter(place, text)
        if not text or (self._is_bold and rng.random() < 0.1):
            return "" if text else rng.choice([*place.samples, rng.choice(form.letters)])
        if form.date_form and rng.random() < 0.4:
            return self._date(form.date_form, text)
        index = rng.randrange(len(text))
        tokens = tokens_of(text)
        at = rng.choice([place for place, token in enumerate(tokens) if token.isalnum()] or [0])
        start, stop = sorted(rng.choices(range(len(tokens) + 1), k=2))
        other = rng.choice(place.samples or [text])
        match rng.randrange(15):
            case 0 | 1:
                return text[:index] + self._letter(place, text[index]) + text[index + 1 :]
            case 2:
                index = rng.choice((0, index, index, len(text)))
                return text[:index] + rng.choice(_FOREIGN if self._is_bold else form.letters) + text[index:]
            case 3 | 4 | 5:
                tokens[at] = self._token(place, tokens[at])
            case 6:
                tokens = [self._token(place, one) if one.isalnum() and rng.random() < 0.6 else one for one in tokens]
            case 7:
                tokens[start:stop] = tokens[start:stop] * rng.choice((0, 0, 2, 2, 3))
            case 8:
                tokens[start:] = tokens_of(other)[rng.choice((start, stop)) :]
            case 9:
                return (
                    text[:index]
                    + rng.choice([other, *form.known[:50] * (len(form.known) < 50)][: rng.choice((1, 99))])
                    + text[index:]
                )
            case 10:
                return self._echo(place, text)
            case 12:
                return text.replace(text[index], rng.choice(form.letters))
            case 11:
                return rng.choice((text, other)) + rng.choice((" ", "")[" " not in form.letters :]) + other
            case _:
                plan = self._plan(len(text), int(self.largest[place]))
                return "".join(self._letter(place, text[at]) if is_new else text[at] for at, is_new in plan)
        return "".join(tokens)

    def _date(self, form: str, text: str) -> str:
        """One near the end of a day, a month or February."""
        rng = self._rng
        try:
            old = datetime.strptime(text, form)
            start = datetime(rng.choice((old.year, old.year + 1, 2000, 2100, 2024)), rng.choice((1, 3, old.month)), 1)
            step = rng.choice((timedelta(days=1), timedelta(hours=12), timedelta(minutes=1)))
            new = rng.choice((old, start, start)) + rng.randint(-2, 1) * step
        except (ValueError, OverflowError):
            return text
        return new.strftime(form) if new.year >= 1000 else text  # An earlier year is written otherwise on each system.

    def _echo(self, place: Place, text: str) -> str:
        """Another text of the input, or a part or an anagram of it; or else a text that the code looks for."""
        rng = self._rng
        texts = [value for one, values in self._found.items() if one.is_text for value in values if value]
        other = rng.choice(texts or [text])
        start, stop = sorted(rng.choices(range(len(other) + 1), k=2))
        shuffled = "".join(rng.sample(other, len(other)))
        known = rng.choice(self._forms[place].known or [other])
        return rng.choice((other, other, other[start:stop] or other[0], shuffled, other.swapcase(), known, known))

    def _token(self, place: Place, token: str) -> str:
        rng = self._rng
        form = self._forms[place]
        if _is_short_numeral(token):
            constant = rng.choice([number for number in self._numbers if type(number) is int] or [0])
            near = int(token) + rng.choice((-1, 1))
            number = rng.choice(
                (near, constant, rng.randint(0, 12), rng.randint(0, 60), rng.randrange(10 ** len(token)))
            )
            return _numeral(rng.choice((number, number, number, self._up_to(10 ** (len(token) + 1)))), token)
        if not token.isalpha():
            return self._letter(place, token[0]) + token[1:]
        own = [word for text in self._found[place][:20] for word in tokens_of(text) if word.isalpha()]
        letters = "".join(self._letter(place, rng.choice(token[-2:])) for _ in range(rng.randint(1, 6)))
        case = rng.choice((token.upper(), token.lower(), token.capitalize()))
        known = rng.choice(form.known_words or [letters])
        words = (rng.choice(form.words or [token]), rng.choice(own or [token]), known, known, letters, letters, case)
        return rng.choice((*words, known + token, token + letters[0]))

    def _letter(self, place: Place, old: str) -> str:
        """Mostly one of the same kind."""
        rng = self._rng
        form = self._forms[place]
        way = rng.random()
        if way < 0.15 and form.known:
            letter = rng.choice(rng.choice(form.known))
            if self._is_bold or letter in form.letters or letter.isalnum():
                return letter
        if way < 0.45 and place.samples:
            return rng.choice(rng.choice(place.samples) or form.letters)
        if way > 0.9:
            return rng.choice(_FOREIGN if self._is_bold else form.letters)
        kind = next(
            (kind for kind in (string.ascii_lowercase, string.ascii_uppercase, string.digits) if old in kind), ""
        )
        return rng.choice([letter for letter in form.letters if letter in kind] or form.letters)


def plain_value(place: Place, rng: Random) -> Any:
    """A small value with nothing odd about it, for a place that no example fills."""
    type_ = place.type
    if isinstance(type_, Number):
        return type_.conformed(type_.python_type(rng.randint(1, 9)))
    if isinstance(type_, (Choice, Char)) or type_ is BOOLEAN:
        return type_.generate(rng, None)
    if place.is_text:
        return type_.conformed("".join(rng.choices("abcde", k=rng.randint(2, 5))))
    parts = place.parts * 3 if place.is_collection else place.parts
    return type_.conformed(place.assembled([plain_value(part, rng) for part in parts]))


def _as_type(number: Any, kind: type) -> Any:
    return round(number) if kind is int else round(float(number), 6) + 0.0


def _is_short_numeral(token: str) -> bool:
    return is_numeral(token) and len(token) < 19


def _numeral(number: float, old: str) -> str:
    """A number of two digits mostly keeps its width, as in a date or a time."""
    digits = str(abs(round(number)))
    is_padded = len(old) > 1 and (old.startswith("0") or (len(old) == 2 and round(number) % 3 != 2))
    return digits.zfill(len(old)) if is_padded else digits
