"""The further habits of `grow: strictly`, where the examples are all that students were promised.

No docstring speaks for these habits or against them, so each needs enough examples to be no chance.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any

from .habits import Habit, Proof
from .places import Found, Place, Places, tokens_of
from .texts import neighbours_in

_SO_MANY_SHOW = 4  # What so many different values have in common is no chance.
_USES_OF_A_KEYWORD = 3  # Words that come up so often, on average, are from a closed list.
Traits = Callable[[Any], Iterable[Hashable]]


def strict_habits(places: Places) -> list[Habit]:
    """For a class, `places` are those of one member."""
    habits: list[Habit] = []
    for place in places.all:
        values = list({repr(value): value for value in place.samples}.values())
        habits += _of_place(place, values) if values else ()
    whole = [place for place in places.all if place.is_whole and (place.is_number or place.is_collection)]
    for one, other in combinations(whole, 2):
        pairs = [pair for found in places.examples for pair in _sizes_of(one, other, found)]
        if len(set(pairs)) >= _SO_MANY_SHOW and not (one.is_number and other.is_collection):
            habits.append(_of_order(one, other, pairs))
    member = places.member.label if places.member else ""
    return [habit._replace(member=member) for habit in habits]


def _habit(place: Place, words: str, is_odd: Callable[[Any], Any]) -> Habit:
    return Habit(place.param, words, lambda found: any(map(is_odd, found[place])), Proof.NONE)


def _only_as_shown(place: Place, words: str, values: Sequence[Any], traits_of: Traits) -> Habit:
    shown = {trait for value in values for trait in traits_of(value)}
    return _habit(place, words, lambda value: not shown.issuperset(traits_of(value)))


def _of_place(place: Place, values: list[Any]) -> Iterator[Habit]:
    if place.is_number:
        yield _only_as_shown(place, "numbers of another sign", values, lambda number: [_sign(number)])
    if place.is_collection and place.parts[0].type.has_length and sum(map(len, values)) >= _SO_MANY_SHOW:
        yield _only_as_shown(place, "ragged rows", values, lambda rows: [_is_ragged(place.items_of(rows))])
    if len(values) < _SO_MANY_SHOW:
        return
    if place.type.has_length:
        lengths = set(map(len, values)) - {0}
        if len(lengths) == 1 and sum(map(bool, values)) >= _SO_MANY_SHOW:
            yield _only_as_shown(place, "other lengths", values, lambda value: [len(value)])
        shortest = min(lengths, default=0)
        yield _habit(place, "shorter values", lambda value: 0 < len(value) < shortest)
    if place.is_text:
        yield from _of_text(place, values)


def _of_text(place: Place, texts: list[str]) -> Iterator[Habit]:
    yield _only_as_shown(place, "other characters", texts, lambda text: map(_kind_of_character, text))
    yield _only_as_shown(place, "other forms", texts, neighbours_in)
    yield _only_as_shown(place, "other capitals", texts, lambda text: map(_case_of, _words_in(text)))
    yield _only_as_shown(place, "ragged lines", texts, lambda text: [_is_ragged(text.splitlines())])
    for symbol in sorted(set.intersection(*map(set, texts))):
        if not symbol.isalnum() and len({text.count(symbol) for text in texts}) == 1:
            yield _only_as_shown(place, "other forms", texts, partial(_count_of, symbol))
    words = [word for text in place.samples for word in _words_in(text)]
    if len(words) >= _USES_OF_A_KEYWORD * len(set(words)):
        yield _only_as_shown(place, "other words", texts, _words_in)


def _of_order(one: Place, other: Place, pairs: Sequence[tuple[float, float]]) -> Habit:
    shown = {_sign(first - second) for first, second in pairs}

    def is_broken(found: Found) -> bool:
        return any(_sign(first - second) not in shown for first, second in _sizes_of(one, other, found))

    return Habit(one.param, f"another size against {other.param}", is_broken, Proof.NONE)


def _sizes_of(one: Place, other: Place, found: Found) -> list[tuple[float, float]]:
    sizes = [found[place] if place.is_number else list(map(len, found[place])) for place in (one, other)]
    return list(zip(*sizes, strict=False))


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)


def _is_ragged(rows: Iterable[Any]) -> bool:
    return len(set(map(len, rows))) > 1


def _words_in(text: str) -> list[str]:
    return [token for token in tokens_of(text) if token.isalpha()]


def _case_of(word: str) -> tuple[bool, bool]:
    return word[0].isupper(), any(map(str.isupper, word[1:]))


def _kind_of_character(character: str) -> str:
    return "0" if character.isdigit() else "a" if character.isalpha() else character


def _count_of(symbol: str, text: str) -> list[int]:
    return [text.count(symbol)]
