"""Finds one simple way in which all the wrong answers relate to the right ones, such as being 1 too high."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import sub
from typing import Any, NamedTuple

from ...execution.running.replies import Kind
from ...model import EXCERPT_CHARACTERS
from ...problem.base import Case, Checker
from ...problem.checker import Comparison, ValueChecker
from ...problem.on_files.file_problem import start_of
from ...problem.on_files.tokens import TokenChecker
from ...problem.types import Named, Record, Union
from ...records import record
from ..play import SuiteRun
from ..verdict import Outcome

_FEWEST = 3  # Fewer wrong answers than this may be alike by chance.
_FEWEST_FOR_A_LOOSE_ONE = 10
_ANSWER = "its answer"
_AFTER_CALL = "{} after the call"
_WORD_SIZE = 2**32
_SEQUENCES = (list, tuple, str)


class Relation(NamedTuple):
    name: str
    clause: str  # This holds of each wrong answer. It has `{answer}` for what is wrong, and perhaps `{number}`.
    detail: str = ""  # This stands in the clause as `{}`.
    is_loose: bool = False  # It leaves open what the wrong answer is.

    def worded(self, answer: str, is_compound: bool) -> str:
        number = f"each wrong number in {answer}" if is_compound else answer
        return self.clause.format(self.detail, answer=answer, number=number)


@dataclass
class Wrong:
    """A wrong answer beside the right one."""

    right: Any
    given: Any
    shown: Callable[[Any], str] = repr
    read_input: Callable[[], dict[str, Any]] = dict
    subject: str = _ANSWER
    tolerance: float = 0.0
    is_ordered: bool = True

    @cached_property
    def arguments(self) -> dict[str, Any]:
        return self.read_input()

    @cached_property
    def numbers(self) -> tuple[Sequence[float], Sequence[float]]:
        """Those of the right answer and those of the given one. There are none if the two differ in anything else."""
        rights: list[float] = []
        givens: list[float] = []
        return (rights, givens) if self.is_ordered and _gather(self.right, self.given, rights, givens) else ((), ())

    @cached_property
    def wrong_numbers(self) -> list[tuple[float, float]]:
        """Each after the right one."""
        return [(right, given) for right, given in zip(*self.numbers, strict=True) if not self.is_near(right, given)]

    @cached_property
    def gaps(self) -> set[float]:
        """By how much the wrong numbers are too high."""
        rights, givens = self.numbers
        if set(map(type, rights)) == {int}:  # Long arrays are mostly of these, and this makes no call for each.
            return set(map(sub, givens, rights)) - {0}
        return {float(f"{given - right:.6g}") for right, given in self.wrong_numbers}

    def is_near(self, wanted: float, given: float) -> bool:
        allowed = 0 if type(given) is int else self.tolerance * max(1.0, abs(wanted))
        return abs(given - wanted) <= allowed

    def follows(self, rule: Callable[[float], float]) -> bool:
        """Whether each wrong number is what the rule makes of the right one."""
        return all(self.is_near(rule(right), given) for right, given in self.wrong_numbers)

    @property
    def unit(self) -> str:
        if isinstance(self.right, str):
            return "character"
        return "key" if isinstance(self.right, dict) else "element"

    @property
    def is_sequence(self) -> bool:
        return isinstance(self.right, _SEQUENCES) and type(self.given) is type(self.right) and self.is_ordered


def _gather(right: Any, given: Any, rights: list[float], givens: list[float]) -> bool:
    """Add the numbers of the two values to the lists. Says whether the values are otherwise the same."""
    if isinstance(right, dict) and isinstance(given, dict) and right.keys() == given.keys():
        right, given = list(right.values()), [given[key] for key in right]
    if type(right) in (int, float) and type(given) is type(right):
        right, given = [right], [given]
    if not isinstance(right, (list, tuple)) or type(given) is not type(right) or len(given) != len(right):
        return bool(right == given)
    types = {*map(type, right), *map(type, given)}
    if types <= {int, float}:
        rights += right
        givens += given
        return float not in types or all(map(math.isfinite, given))
    return all(_gather(one, other, rights, givens) for one, other in zip(right, given, strict=True))


# Each of these gives the relations of one sort that hold of a wrong answer.


def _one_value(wrong: Wrong) -> Iterator[Relation]:
    if not hasattr(wrong.given, "__len__") or len(wrong.given) <= 20:
        text = wrong.shown(wrong.given)
        if len(text) <= 60:
            yield Relation("same_value", "{answer} is {}", text)


def _the_input(wrong: Wrong) -> Iterator[Relation]:
    for name, value in wrong.arguments.items():
        if type(value) is type(wrong.given) and value == wrong.given:
            clause = "{answer} is just {}, as it was passed in"
            if wrong.subject == _AFTER_CALL.format(name):
                clause = "{} is left as it was passed in"
            yield Relation("input_returned", clause, name)


def _offset(wrong: Wrong) -> Iterator[Relation]:
    gaps = wrong.gaps
    if gaps and all(type(gap) is int and gap % _WORD_SIZE == 0 for gap in gaps):
        yield Relation("wrapped_32_bits", "{number} has wrapped around at 32 bits, as an int does when it overflows")
    if len(gaps) == 1:
        (gap,) = gaps
        detail = f"{abs(gap):,} too {'high' if gap > 0 else 'low'}"
        yield Relation("off_by_one" if abs(gap) == 1 else "off_by_constant", "{number} is {}", detail)
    if gaps and gaps <= {-1, 1}:
        yield Relation("off_by_one", "{number} is off by one, up or down")


def _arithmetic(wrong: Wrong) -> Iterator[Relation]:
    if not wrong.gaps:
        return
    if wrong.follows(lambda right: -right):
        yield Relation("wrong_sign", "{number} has the wrong sign")
    if wrong.follows(lambda right: right * 2):
        yield Relation("scaled", "{number} is twice the right one")
    if wrong.follows(lambda right: right / 2):
        yield Relation("scaled", "{number} is half the right one")
    if all(type(right) is int for right, _ in wrong.wrong_numbers):
        return
    if wrong.follows(math.trunc):
        yield Relation("truncated", "{number} is the right one with its fraction cut off")
    if wrong.follows(math.floor):
        yield Relation("truncated", "{number} is the right one, rounded down to a whole number")
    if wrong.follows(math.ceil):
        yield Relation("rounded", "{number} is the right one, rounded up to a whole number")
    for digits in range(7):
        most = 0.501 / 10**digits  # Languages round a half in different ways.
        if all(given == round(given, digits) and abs(given - right) <= most for right, given in wrong.wrong_numbers):
            yield Relation("rounded", "{number} is the right one, rounded to {} decimals", str(digits))


def _part_of_input(wrong: Wrong) -> Iterator[Relation]:
    if type(wrong.right) not in (int, float) or not wrong.gaps:
        return
    amounts = {}
    for name, value in wrong.arguments.items():
        amounts[name] = value
        if isinstance(value, _SEQUENCES) and value:
            amounts[f"the last element of {name}"] = value[-1]
            amounts[f"the first element of {name}"] = value[0]
            amounts[f"the length of {name}"] = len(value)
    for words, amount in amounts.items():
        for sign, word in ((-1, "minus"), (1, "plus")):
            if type(amount) in (int, float) and wrong.is_near(wrong.right + sign * amount, wrong.given):
                yield Relation("off_by_input", "{answer} is the right one {}", f"{word} {words}")


def _ends(wrong: Wrong) -> Iterator[Relation]:
    if not wrong.is_sequence:
        return
    right, given, unit = wrong.right, wrong.given, wrong.unit
    if given == right[::-1]:
        yield Relation("reversed", "{answer} is the right one, reversed")
    for end, rest, place in (("last", slice(-1), -1), ("first", slice(1, None), 0)):
        if given == right[rest]:
            yield Relation(f"{end}_missing", "{answer} lacks only its {}", f"{end} {unit}")
        if given[rest] == right:
            side = "end" if place else "start"
            extra = repr(given[place])
            if len(extra) <= 30:
                yield Relation(f"extra_at_{side}", "{answer} has an extra {}", f"{extra} at its {side}")
            yield Relation(f"extra_at_{side}", "{answer} has one {}", f"{unit} too many at its {side}")


def _text(wrong: Wrong) -> Iterator[Relation]:
    if not isinstance(wrong.right, str) or not isinstance(wrong.given, str):
        return
    if wrong.given.lower() == wrong.right.lower():
        yield Relation("letter_case", "{answer} differs only in upper and lower case")
    if "".join(wrong.given.split()) == "".join(wrong.right.split()):
        yield Relation("white_space", "{answer} differs only in white space")


def _order(wrong: Wrong) -> Iterator[Relation]:
    if not wrong.is_sequence:
        return
    right, given = _keys(wrong.right), _keys(wrong.given)
    if len(given) == len(right) and Counter(given) == Counter(right):
        yield Relation("other_order", "{answer} has the right {}s in another order", wrong.unit)
    if given == list(dict.fromkeys(right)):
        yield Relation("repeats_dropped", "{answer} is the right one without its repeats")
    if right == list(dict.fromkeys(given)):
        yield Relation("repeats_kept", "{answer} is the right one, but with repeats")


def _one_end(wrong: Wrong) -> Iterator[Relation]:
    if not wrong.is_sequence:
        return
    right, given = wrong.right, wrong.given
    if given == right[: len(given)]:
        yield Relation("cut_short", "{answer} starts right, but stops early")
    if given == right[len(right) - len(given) :] and len(given) < len(right):
        yield Relation("start_missing", "{answer} ends right, but lacks its start")
    if right == given[: len(right)]:
        yield Relation("runs_on", "{answer} starts with the right one, but goes on")
    if given[: len(right)] == right[: len(given)]:
        yield Relation("wrong_length", "{answer} starts right, but stops too early or too late")
    for end, rest in (("last", slice(-1)), ("first", slice(1, None))):
        if len(given) == len(right) and given[rest] == right[rest]:
            yield Relation(f"{end}_wrong", "only the {} of {answer} is wrong", f"{end} {wrong.unit}")


def _members(wrong: Wrong) -> Iterator[Relation]:
    if type(wrong.given) is not type(wrong.right) or not isinstance(wrong.right, (*_SEQUENCES, dict, set, frozenset)):
        return
    if len(wrong.given) == len(wrong.right):
        return
    pairs = [value.items() if isinstance(value, dict) else value for value in (wrong.right, wrong.given)]
    right, given = (Counter(_keys(list(items))) for items in pairs)
    if given <= right:
        yield Relation("elements_missing", "{answer} lacks some {}s, and has none that is wrong", wrong.unit, True)
    if right <= given:
        yield Relation("extra_elements", "{answer} has all the right {}s, and others too", wrong.unit, True)


def _size(wrong: Wrong) -> Iterator[Relation]:
    for name, sign in (("high", 1), ("low", -1)):
        if wrong.gaps and all(gap * sign > 0 for gap in wrong.gaps):
            yield Relation(f"too_{name}", "{number} is too {}", name, is_loose=True)
    if wrong.is_sequence and len(wrong.given) != len(wrong.right):
        name = "too_long" if len(wrong.given) > len(wrong.right) else "too_short"
        yield Relation(name, "{answer} is {}", name.replace("_", " "), is_loose=True)


def _keys(items: Sequence[Any]) -> list[Any]:
    """The items, in a form that can be counted."""
    return list(items) if set(map(type, items)) in ({int}, {float}, {str}) else list(map(repr, items))


# The most telling come first.
_SORTS = (_one_value, _the_input, _offset, _arithmetic, _part_of_input, _ends, _text, _order, _one_end, _members, _size)
Sort = Callable[[Wrong], Iterator[Relation]]


@record
class Finding:
    relation: Relation
    sentence: str
    topic: str
    sort: Sort
    checker: Checker

    def holds(self, case: Case, outcome: Outcome) -> bool:
        wrong = _wrong_of(self.checker, case, outcome)
        return wrong is not None and self.relation in self.sort(wrong)


def find_relation(run: SuiteRun, noun: str, with_loose: bool) -> Finding | None:
    """`noun` names a case that was played."""
    checker = run.caller.checker
    failed = [(case, outcome) for case, outcome in run.played if not outcome.passed]
    answered = [(case, outcome) for case, outcome in failed if outcome.reply.kind is Kind.VALUE]
    answered.sort(key=lambda pair: len(pair[0].request))  # The short ones rule out most relations with little work.
    if len(answered) < _FEWEST:
        return None
    # Where several answers are right, the reference's is only one of them, and a loose relation to it says nothing.
    has_own_rule = checker.has_own_rule if isinstance(checker, ValueChecker) else not isinstance(checker, TokenChecker)
    with_loose = with_loose and not has_own_rule and len(answered) >= _FEWEST_FOR_A_LOOSE_ONE
    wrongs = _Wrongs(checker, answered)
    first = wrongs.at(0)
    if first is None:
        return None
    for sort in _SORTS:
        if relation := _common(sort, wrongs, first, with_loose):
            break
    else:
        return _opposite(run, first, noun)
    clause = relation.worded(first.subject, is_compound=wrongs.has_compound)
    if sort is _one_value and len({outcome.reply.payload for _, outcome in run.played}) == 1:
        sentence = f"In all {len(run.played):,} {noun}s, whatever the input, {clause}."
        return Finding(relation, sentence, "Always the same answer", sort, checker)
    which = f"{noun}s that it fails" if len(answered) == len(failed) else f"{noun}s with a wrong answer"
    is_partial = len(run.kept) < len(run.played)
    sentence = f"In {'the first' if is_partial else 'all'} {len(answered):,} {which}, {clause}."
    topic = f"Where it is wrong, {clause}" if sort is _one_value else clause[0].upper() + clause[1:]
    return Finding(relation, sentence, topic, sort, checker)


class _Wrongs:
    """They are decoded as they are needed. Only the first few are kept, since most relations fail on those."""

    def __init__(self, checker: Checker, answered: list[tuple[Case, Outcome]]) -> None:
        self.count = len(answered)
        self.has_compound = False
        self._checker = checker
        self._answered = answered
        self._kept: dict[int, Wrong | None] = {}

    def at(self, index: int) -> Wrong | None:
        wrong = self._kept.get(index) or _wrong_of(self._checker, *self._answered[index])
        if index < _FEWEST:
            self._kept[index] = wrong
        self.has_compound |= wrong is not None and isinstance(wrong.right, (list, tuple, dict))
        return wrong


def _common(sort: Sort, wrongs: _Wrongs, first: Wrong, with_loose: bool) -> Relation | None:
    """The first relation of this sort that holds of them all."""
    relations = [relation for relation in sort(first) if with_loose or not relation.is_loose]
    for index in range(1, wrongs.count):
        if not relations:
            break
        wrong = wrongs.at(index)
        holding = set(sort(wrong)) if wrong and wrong.subject == first.subject else set()
        relations = [relation for relation in relations if relation in holding]
    return relations[0] if relations else None


def _opposite(run: SuiteRun, first: Wrong, noun: str) -> Finding | None:
    """Every wrong truth value is the opposite of the right one, which is news only if none is right."""
    if type(first.right) is not bool or any(one.passed or one.reply.kind is not Kind.VALUE for _, one in run.played):
        return None
    relation = Relation("opposite", "its answer is the opposite of the right one")
    sentence = f"In all {len(run.played):,} {noun}s, {relation.clause}."
    return Finding(relation, sentence, "True and false are swapped", lambda wrong: iter([relation]), run.caller.checker)


def _wrong_of(checker: Checker, case: Case, outcome: Outcome) -> Wrong | None:
    """None unless a whole answer came back, and one should have."""
    if outcome.reply.kind is not Kind.VALUE:
        return None
    if not isinstance(checker, ValueChecker):
        return _of_texts(start_of(case.shown_answer or case.answer), outcome.reply.payload.decode(errors="replace"))
    signature = checker.signature
    wanted, actual = signature.decode_answer(case.answer), signature.decode_answer(outcome.reply.payload)
    if wanted.raised or signature.target.is_object or checker.prints_otherwise(wanted, actual):
        return None
    right, given, type_, subject = wanted.result, actual.result, signature.returns, _ANSWER
    for name in checker.left_otherwise(wanted, actual)[:1]:
        place = list(signature.answer.changes).index(name)
        right, given = wanted.changed[place], actual.changed[place]
        type_, subject = signature.answer.changes[name], _AFTER_CALL.format(name)
    has_other_form = (isinstance(one, (Named, Union)) or getattr(one, "is_tree", False) for one in type_.family())
    if isinstance(type_, Record) or any(has_other_form):
        return None  # What holds of its form as a list or a text says nothing of the value.
    return Wrong(
        right,
        given,
        lambda value: signature.shown_part(value, type_),
        lambda: signature.named(signature.decode_args(case.request)),
        subject,
        checker.tolerance,
        is_ordered=checker.comparison is not Comparison.UNORDERED or subject != _ANSWER,
    )


def _of_texts(right: str, given: str) -> Wrong | None:
    """For a test file. One word is a value, and several are a list."""
    if max(len(right), len(given.encode())) > EXCERPT_CHARACTERS or not given.strip():
        return None
    words = [right.split(), given.split()]
    number = float if re.search(r"\d\.\d", right + given) else int
    is_numeric = all(re.fullmatch(r"-?(0|[1-9][0-9]{0,30})(\.[0-9]+)?", word) for word in chain(*words))
    values: list[Any] = [list(map(number, some)) if is_numeric else some for some in words]
    if len(values[0]) == len(values[1]) == 1:
        values = [some[0] for some in values]
    return Wrong(values[0], values[1], lambda value: " ".join(words[1]), tolerance=1e-9)
