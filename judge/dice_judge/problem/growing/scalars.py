"""Makes a new number or text of an old one. Each method lists its ways, and a repeated one comes more often."""

from __future__ import annotations

import math
import string
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from random import Random
from typing import Any

from ..types import BIG, Number
from ..types.strings import Char, Choice
from .places import Found, Place, is_numeral, tokens_of
from .texts import PUNCTUATION, TextForm

Plan = list[tuple[int, bool]]  # Each element of a new sequence has the index of an old one, and whether it changes.

HUGE = 2**63
_HUGE_BIG = 2**400
_SMALL_PRIMES = (2, 2, 3, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
_FOREIGN = f"azZ7 {PUNCTUATION}'_#"
_KINDS_OF_LETTER = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
_FEW_LETTERS = 8
_MOST_PLACES = 60


class Scalars:
    def __init__(
        self, forms: dict[Place, TextForm], constants: Sequence[float], largest: dict[Place, float], rng: Random
    ) -> None:
        self._forms = forms
        self._constants = list(constants)
        self._largest = largest
        self._rng = rng
        self.found: Found = {}  # The input in hand has these values.
        self.is_bold = False  # It then also goes where the examples do not: to the empty, the negative, the foreign.

    def number(self, place: Place, old: Any) -> Any:
        rng = self._rng
        assert isinstance(place.type, Number)
        highest = _HUGE_BIG if place.type.name == BIG.name else HUGE
        old = old if abs(old) <= highest else type(old)(1)  # Its square might be no float.
        usual = min(HUGE, place.usual_size)
        ends = [end for end in place.type.stated_bounds if end is not None and abs(end) <= HUGE]
        landmarks = self._constants + 3 * ends or [old]
        nudge = rng.choice((0, 0, 0, 1, -1))
        new = self._by_one_of(
            lambda: old + rng.choice((-1, 1)),
            lambda: old + rng.randint(-10, 10),
            lambda: rng.randint(0, 3),
            lambda: rng.randint(0, 12),
            lambda: rng.randint(0, max(10, int(usual))),
            lambda: rng.randint(0, max(30, int(2 * usual))),
            lambda: self.up_to(min(HUGE, self._largest[place])),
            lambda: rng.choice(landmarks) * rng.choice((1, 1, 1, 1, 2, 3)) + nudge,
            lambda: self._number_in_hand() + nudge,
            lambda: self._number_in_hand() + rng.choice((0, self._number_in_hand())),
            lambda: rng.choice((2 * old, old // 2, 10 * old, round(old, -1), round(old, -2), old * old)),
            lambda: math.prod(rng.choices(_SMALL_PRIMES, k=rng.randint(1, 2))) ** rng.choice((1, 1, 2)),
            lambda: rng.choice((10 ** rng.randint(1, 4), 2 ** rng.randint(2, 10), 11 * rng.randint(1, 9))) + nudge,
        )
        if type(old) is float and rng.random() < 0.6:
            fraction = rng.choice((0.5, 0.25, round(rng.random(), 1), round(rng.random(), 2)))
            new = fraction if usual <= 1 else new + fraction
        has_negatives = old < 0 or place.holds_negatives
        if rng.random() < (0.35 if has_negatives or self.is_bold else 0.1):
            new = -new
        return place.type.conformed(as_type(new, type(old)))

    def _number_in_hand(self) -> Any:
        """One of the input's numbers or lengths."""
        places = [at for at, values in self.found.items() if values and (at.is_number or at.type.has_length)]
        if not places:
            return 0
        place = self._rng.choice(places)
        value = self._rng.choice(self.found[place])
        return max(-HUGE, min(HUGE, value)) if place.is_number else len(value)

    def up_to(self, largest: float) -> int:
        """Each number of bits is as likely as another."""
        limit = max(1, int(largest))
        highest = min(limit, 2 ** self._rng.randint(1, limit.bit_length()))
        return self._rng.randint((highest + 1) // 2, highest)

    def plan(self, place: Place, length: int) -> Plan:
        """For a sequence that is not empty."""
        rng = self._rng
        same = [(index, False) for index in range(length)]
        start, stop = sorted(rng.choices(range(length + 1), k=2))
        one = rng.randrange(length)
        many = self.up_to(self._largest[place] - length)
        plan: Plan = self._by_one_of(
            lambda: [*same[:start], (one, True), *same[start:]],
            lambda: [*same, (one, True)],
            lambda: same + [(rng.randrange(length), True) for _ in range(many)],
            lambda: same[:one] + [same[one]] * rng.choice((1, 1, 2, many)) + same[one:],
            lambda: same[start:stop] or same[:1],
            lambda: same[:one] + same[one + 1 :],
            lambda: same[: (length + 1) // 2],
            lambda: rng.sample(same, length),
            lambda: rng.choice((same[::-1], same + same[::-1], same + same[-2::-1], same * 2, same[:1] * length)),
        )
        return plan

    def text(self, place: Place, old: str) -> str:
        rng = self._rng
        form = self._forms[place]
        if isinstance(place.type, Choice):
            return rng.choice(place.type.choices)
        if isinstance(place.type, Char):
            return self.letter(place, old)
        if not old:
            return rng.choice([*place.samples, rng.choice(form.letters)])
        if self.is_bold and rng.random() < 0.1:
            return ""
        if form.date_form and rng.random() < 0.4:
            return self._date(form.date_form, old)
        return self._with_other_tokens(place, old) if rng.random() < 0.45 else self._with_other_letters(place, old)

    def _with_other_letters(self, place: Place, old: str) -> str:
        rng = self._rng
        form = self._forms[place]
        at = rng.randrange(len(old))
        gap = rng.choice((0, at, at, len(old)))
        other = rng.choice(place.samples or [old])

        def replanned() -> str:
            plan = self.plan(place, len(old))
            return "".join(self.letter(place, old[index]) if is_new else old[index] for index, is_new in plan)

        new: str = self._by_one_of(
            lambda: old[:at] + self.letter(place, old[at]) + old[at + 1 :],
            lambda: old[:at] + self.letter(place, old[at]) + old[at + 1 :],
            lambda: old[:gap] + rng.choice(_FOREIGN if self.is_bold else form.letters) + old[gap:],
            lambda: old[:gap] + rng.choice((other, rng.choice(form.known or [other]))) + old[gap:],
            lambda: old + rng.choice((" ", "") if " " in form.letters else ("",)) + other,
            lambda: old.replace(old[at], rng.choice(form.letters)),
            lambda: self._echo(place, old),
            replanned,
            replanned,
        )
        return new

    def _with_other_tokens(self, place: Place, old: str) -> str:
        rng = self._rng
        tokens = tokens_of(old)
        at = rng.choice([index for index, token in enumerate(tokens) if token.isalnum()] or [0])
        start, stop = sorted(rng.choices(range(len(tokens) + 1), k=2))
        others = tokens_of(rng.choice(place.samples or [old]))

        def with_one_changed() -> list[str]:
            return [*tokens[:at], self._token(place, tokens[at]), *tokens[at + 1 :]]

        new = self._by_one_of(
            with_one_changed,
            with_one_changed,
            with_one_changed,
            lambda: [self._token(place, one) if one.isalnum() and rng.random() < 0.6 else one for one in tokens],
            lambda: tokens[:start] + tokens[start:stop] * rng.choice((0, 0, 2, 2, 3)) + tokens[stop:],
            lambda: tokens[:start] + others[rng.choice((start, stop)) :],
        )
        return "".join(new)

    def _date(self, form: str, text: str) -> str:
        """One near the end of a day, a month or February."""
        rng = self._rng
        try:
            old = datetime.strptime(text, form)
            start = datetime(
                rng.choice((old.year, old.year + 1, 2000, 2100, 2024)), rng.choice((1, 3, 3, old.month)), 1
            )
            step = rng.choice((timedelta(hours=12), timedelta(minutes=1))) if "%M" in form else timedelta(days=1)
            new = rng.choice((old, start, start)) + rng.randint(-2, 1) * step
        except (ValueError, OverflowError):
            return text
        return new.strftime(form) if new.year >= 1000 else text  # Each system writes an earlier year its own way.

    def _echo(self, place: Place, old: str) -> str:
        """Another text of the input, or a part or an anagram of it; or else a text that the code looks for."""
        rng = self._rng
        texts = [value for one, values in self.found.items() if one.is_text for value in values if value]
        other: str = rng.choice(texts or [old])
        start, stop = sorted(rng.choices(range(len(other) + 1), k=2))
        shuffled = "".join(rng.sample(other, len(other)))
        known = rng.choice(self._forms[place].known or [other])
        return rng.choice((other, other, other[start:stop] or other[0], shuffled, other.swapcase(), known, known))

    def _token(self, place: Place, old: str) -> str:
        rng = self._rng
        form = self._forms[place]
        if is_short_numeral(old):
            number = self._by_one_of(
                lambda: int(old) + rng.choice((-1, 1)),
                lambda: rng.choice(self._constants or [0]),
                lambda: rng.randint(0, 12),
                lambda: rng.randint(0, 60),
                lambda: rng.randrange(10 ** len(old)),
                lambda: self.up_to(10 ** (len(old) + 1)),
            )
            return numeral(number, old)
        if not old.isalpha():
            return self.letter(place, old[0]) + old[1:]
        in_hand = [word for text in self.found[place][:20] for word in tokens_of(text) if word.isalpha()]
        made_up = "".join(self.letter(place, old[-1]) for _ in range(rng.randint(1, 6)))
        known = rng.choice(form.known_words or [made_up])
        other_case = rng.choice((old.upper(), old.lower(), old.capitalize()))
        seen = [rng.choice(form.words or [old]), rng.choice(in_hand or [old])]
        return rng.choice((*seen, known, known, known + old, made_up, made_up, old + made_up[0], other_case))

    def letter(self, place: Place, old: str) -> str:
        """Mostly one of the same kind."""
        rng = self._rng
        form = self._forms[place]
        way = rng.random()
        if way < 0.15 and form.known:
            letter = rng.choice(rng.choice(form.known))
            if self.is_bold or letter in form.letters or letter.isalnum():
                return letter
        if way < 0.45 and place.samples:
            return str(rng.choice(rng.choice(place.samples) or form.letters))
        if way > 0.9:
            return rng.choice(_FOREIGN if self.is_bold else form.letters)
        kind = next((kind for kind in _KINDS_OF_LETTER if old in kind), "")
        return rng.choice([letter for letter in form.letters if letter in kind] or form.letters)

    def near(self, place: Place, text: str) -> Iterator[str]:
        """With one character of another kind, left out, doubled or added: what a check of a form must notice."""
        form = self._forms[place]
        others = [*"aZ7 -", *form.just_outside, *(form.letters if len(form.letters) < _FEW_LETTERS else "")]
        for at, old in enumerate(text[:_MOST_PLACES]):
            yield from (text[:at] + new + text[at + 1 :] for new in ("", old * 2, old.swapcase(), *others))
        for other in others:
            yield from (text + other, other + text)

    def _by_one_of(self, *ways: Callable[[], Any]) -> Any:
        return self._rng.choice(ways)()


def as_type(number: Any, kind: type) -> Any:
    """Adding 0.0 turns -0.0 into 0.0."""
    if not math.isfinite(number):
        return kind()
    return round(number) if kind is int else round(float(number), 6) + 0.0


def is_short_numeral(token: str) -> bool:
    return is_numeral(token) and len(token) < 19


def numeral(number: float, old: str) -> str:
    """A number of two digits mostly keeps its width, as in a date or a time."""
    digits = str(abs(round(number)))
    is_padded = len(old) > 1 and (old.startswith("0") or (len(old) == 2 and round(number) % 3 != 2))
    return digits.zfill(len(old)) if is_padded else digits
