"""Finds one plain property of the inputs that sets the failed cases apart from those that passed."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations, zip_longest
from typing import Any, NamedTuple

from ...model import Args
from ...problem.base import Case
from ...problem.signatures.signature import Signature
from ...problem.types import Array, Row, Scalar, ValueType
from ...problem.types.base import Trait
from ...text import counted
from ..play import SuiteRun

# A property counts only if there are this many ways to pick as many cases as failed. Otherwise it may be chance.
_FEWEST_WAYS = 20
_FEWEST_WAYS_FOR_A_BOUND = 200
# One that only some of the passed cases lack needs more: a lower chance, and a share of all the cases without it.
_GREATEST_CHANCE = 1e-5
_LEAST_SHARE = 0.1
_LEAST_SHARE_FOR_A_BOUND = 0.3
# What most inputs have may merely leave room for the cause: a tie needs two words, and so a space. Such a property
# counts only if most of the cases that have it fail.
_USUAL_SHARE = 0.45
_LEAST_FAILED_OF_USUAL = 0.75
_MOST_BYTES = 1_000_000  # It is sought only in cases with no more than this between them, since it must see them all.


class Pattern(NamedTuple):
    sentence: str
    topic: str  # This is empty where a submission merely passes some trivial cases.


@dataclass
class _Suspect:
    """A trait of a whole input, whose words have the parameters' names in them."""

    trait: Trait
    ranges: dict[bool, tuple[Any, Any]] = field(default_factory=dict)  # They are those of the passed and the failed.

    def see(self, args: Args, has_passed: bool) -> None:
        amount = self.trait.of(args)
        low, high = self.ranges.get(has_passed, (amount, amount))
        self.ranges[has_passed] = min(low, amount), max(high, amount)

    @property
    def separates(self) -> bool:
        if len(self.ranges) < 2:
            return True
        (low, high), (other_low, other_high) = self.ranges.values()
        return bool(high < other_low or other_high < low)


def find_pattern(signature: Signature, run: SuiteRun, noun: str, alike: Sequence[Args]) -> Pattern | None:
    """`alike` has made-up inputs that fail too. They rule out what the failed cases share by mere chance."""
    failed = run.failed
    passed = [case for case, outcome in run.played if outcome.passed]
    if pattern := _dividing(signature, failed, passed, noun, alike):
        return pattern
    if not passed or not alike or sum(len(case.request) for case, _ in run.played) > _MOST_BYTES:
        return None
    return _needed(signature, failed, passed, noun, alike)


def _dividing(
    signature: Signature, failed: list[Case], passed: list[Case], noun: str, alike: Sequence[Args]
) -> Pattern | None:
    """What all the failed cases have and no passed one, or the other way round."""
    ways = math.comb(len(failed) + len(passed), min(len(failed), len(passed), 5))
    suspects = []
    for trait in _traits_of(signature):
        if ways >= (_FEWEST_WAYS_FOR_A_BOUND if trait.is_quantity else _FEWEST_WAYS):
            suspects.append(_Suspect(trait))
    for case, has_passed in _in_turn(failed, passed):
        if not suspects:
            return None
        args = signature.decode_args(case.request)
        for suspect in suspects:
            suspect.see(args, has_passed)
        suspects = [suspect for suspect in suspects if suspect.separates]
    for suspect in sorted(suspects, key=lambda suspect: suspect.trait.is_quantity):
        pattern = _divided_by(suspect, len(failed), len(passed), noun)
        for args in alike:
            suspect.see(args, has_passed=False)
        if suspect.separates:
            return pattern
    return None


def _divided_by(suspect: _Suspect, failed: int, passed: int, noun: str) -> Pattern:
    words = suspect.trait.words
    failed_low, failed_high = suspect.ranges[False]
    passed_low, passed_high = suspect.ranges[True]
    fails_above = failed_low > passed_high
    if not suspect.trait.is_quantity and fails_above:
        sentence = f"It fails {_all(failed, noun)} in which {words}, and passes the other {passed:,}."
        return Pattern(sentence, f"Fails where {words}")
    if not suspect.trait.is_quantity:
        sentence = f"It passes {_all(passed, noun)} in which {words}, and fails the other {failed:,}."
        return Pattern(sentence, suspect.trait.opposite and f"Fails where {suspect.trait.opposite}")
    if fails_above:
        bounds = f"{failed_low:,} or more", f"{passed_high:,} or less"
    else:
        bounds = f"{failed_high:,} or less", f"{passed_low:,} or more"
    others = f", where it is {bounds[1]}" if math.isfinite(passed_high if fails_above else passed_low) else ""
    which = f"{_all(failed, noun)} in which {words} is {bounds[0]}"
    sentence = f"It fails {which}, and passes the other {passed:,}{others}."
    return Pattern(sentence, f"Fails where {words} is {'high' if fails_above else 'low'}")


class _Need(NamedTuple):
    words: str
    topic: str
    lacking: set[Case]  # These passed cases do not meet it.


def _needed(
    signature: Signature, failed: list[Case], passed: list[Case], noun: str, alike: Sequence[Args]
) -> Pattern | None:
    """What all the failed cases have, and as few of the others as can be. One thing alone may be half the story."""
    failing = [*alike, *(signature.decode_args(case.request) for case in failed)]
    passing = [(case, signature.decode_args(case.request)) for case in passed]
    needs = []
    for trait in _traits_of(signature):
        for words, topic, holds in _conditions(trait, failing):
            lacking = [case for case, args in passing if not holds(trait.of(args))]
            if _is_telling(lacking, failed, passed, trait.is_quantity):
                needs.append(_Need(words, topic, set(lacking)))
    if not needs:
        return None
    first = max(needs, key=lambda need: len(need.lacking))
    second = max(needs, key=lambda need: len(need.lacking - first.lacking))
    adds_enough = len(second.lacking - first.lacking) >= _LEAST_SHARE * len(passed)
    chosen = [need for need in needs if need is first or (need is second and adds_enough)]
    count = len(set().union(*(need.lacking for need in chosen)))
    having = len(failed) + len(passed) - count
    is_usual = having >= _USUAL_SHARE * (having + count)
    if len(failed) < (_LEAST_FAILED_OF_USUAL if is_usual else _LEAST_SHARE) * having:
        return None
    how_many = "all" if having == len(failed) else f"{len(failed):,}"
    among = f"{how_many} of those {having:,} {noun}s"
    words = " and ".join(need.words for need in chosen)
    sentence = f"It fails only where {words}: in {among}, and in none of the other {count:,}."
    return Pattern(sentence, f"Fails where {chosen[0].topic}")


def _is_telling(lacking: list[Case], failed: list[Case], passed: list[Case], is_bound: bool) -> bool:
    """Cases that are shorter than any failed one prove little by passing, and neither do those with one answer."""
    if len({case.answer for case in lacking}) < 2:
        return False
    shortest = 0 if is_bound else min(case.request.count(b" ") for case in failed)

    def count_of_long(cases: list[Case]) -> int:
        return sum(case.request.count(b" ") >= shortest for case in cases)

    share = count_of_long(lacking) / (len(failed) + count_of_long(passed))
    least_share = _LEAST_SHARE_FOR_A_BOUND if is_bound else _LEAST_SHARE
    return share >= least_share and (1 - share) ** len(failed) <= _GREATEST_CHANCE


def _conditions(trait: Trait, failing: Sequence[Args]) -> Iterator[tuple[str, str, Callable[[Any], bool]]]:
    """Those that all these inputs meet: in words, in words without a number, and as a test of the trait."""
    if not trait.is_quantity:
        if all(map(trait.of, failing)):
            yield trait.words, trait.words, bool
        elif trait.opposite and not any(map(trait.of, failing)):
            yield trait.opposite, trait.opposite, lambda holds: not holds
        return
    amounts = list(map(trait.of, failing))
    low, high = min(amounts), max(amounts)
    if 3 < low < math.inf:  # Nearly any fault needs two or three of something.
        yield f"{trait.words} is {low:,} or more", f"{trait.words} is high", lambda amount: amount >= low
    if -math.inf < high < -2:
        yield f"{trait.words} is {high:,} or less", f"{trait.words} is low", lambda amount: amount <= high


def _traits_of(signature: Signature) -> list[Trait]:
    traits = []
    for index, param in enumerate(signature.params):
        traits += [_of_argument(trait, index, param.name) for trait in param.type.traits()]
    for (one, first), (other, second) in permutations(enumerate(signature.params), 2):
        for words, holds in _between(first.type, second.type, one < other):
            traits.append(_of_pair(f"{first.name} {words} {second.name}", holds, one, other))
    return traits


def _of_argument(trait: Trait, index: int, name: str) -> Trait:
    words = f"{trait.words} {name}".strip() if trait.is_quantity else f"{name} {trait.words}"
    opposite = trait.opposite and f"{name} {trait.opposite}"
    return Trait(words, lambda args: trait.of(args[index]), trait.is_quantity, opposite)


def _of_pair(words: str, holds: Callable[[Any, Any], bool], one: int, other: int) -> Trait:
    return Trait(words, lambda args: holds(args[one], args[other]))


def _between(first: ValueType, second: ValueType, is_first: bool) -> Iterator[tuple[str, Callable[[Any, Any], bool]]]:
    """What can be said of two parameters, in words that stand between their names."""
    is_number = first.python_type in (int, float)
    if first.name == second.name and is_first:
        yield "equals", lambda one, other: one == other
    if is_number and second.python_type in (int, float):
        yield "is greater than", lambda one, other: one > other
    if first.has_length and second.has_length:
        yield "is longer than", lambda one, other: len(one) > len(other)
    if first.python_type is int and second.has_length:
        yield "is greater than the length of", lambda one, other: one > len(other)
        yield "equals the length of", lambda one, other: one == len(other)
    if isinstance(first, Scalar) and isinstance(second, (Array, Row)) and second.parts[0].name == first.name:
        yield "is in", lambda one, other: one in other
        yield "is not in", lambda one, other: one not in other
        if is_number:
            yield "is greater than every element of", lambda one, other: one > max(other, default=-math.inf)
            yield "is less than every element of", lambda one, other: one < min(other, default=math.inf)


def _in_turn(failed: list[Case], passed: list[Case]) -> Iterator[tuple[Case, bool]]:
    """Short ones of both kinds come first, so that most traits are ruled out with little work."""
    by_size = [sorted(cases, key=lambda case: len(case.request)) for cases in (failed, passed)]
    for pair in zip_longest(*by_size):
        for case, has_passed in zip(pair, (False, True), strict=True):
            if case:
                yield case, has_passed


def _all(count: int, noun: str) -> str:
    return f"the one {noun}" if count == 1 else f"all {counted(count, noun)}"
