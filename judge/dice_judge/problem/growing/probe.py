"""What an instrumented reference calls at each site. This runs in `host.py`.

Work is counted in steps, and not timed, so that every machine finds the same inputs.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from zlib import crc32

from .instrument import (
    ALWAYS,
    BACKWARDS,
    CHOOSING,
    EQUAL,
    FALSE,
    FAST_GROWING,
    FIRST,
    IN_TABLE,
    LONG_RUNNING,
    MARKS,
    NEIGHBOURS,
    ONE_APART,
    OTHER,
    ROUNDING,
    TIDYING_FUNCTIONS,
    TIDYING_METHODS,
    TRUE,
)

NO_SITE = -1
_DEEPEST = 300  # Python's own limit is met at another depth in each version.
_MOST_BITS = 4096
_ELEMENTS_IN_A_STEP = 16
_STEPS_TO_PRINT = 20
_MOST_HINTS = 40
_MOST_ENTRIES = 100
_NOISE = 1e-9  # Two ways to work out one float may differ by this share of it.
_NUMBERS = (int, float)
_SEQUENCES = (str, list, tuple)
_ARITHMETIC = {
    "Add": "add",
    "Sub": "sub",
    "Mult": "mul",
    "Div": "truediv",
    "FloorDiv": "floordiv",
    "Mod": "mod",
    "Pow": "pow",
    "LShift": "lshift",
    "RShift": "rshift",
    "BitOr": "or",
    "BitXor": "xor",
    "BitAnd": "and",
    "MatMult": "matmul",
}
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    **{name: getattr(operator, f"__{short}__") for name, short in _ARITHMETIC.items()},
    **{f"i{name}": getattr(operator, f"__i{short}__") for name, short in _ARITHMETIC.items()},
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "Is": operator.is_,
    "IsNot": operator.is_not,
    "In": lambda item, container: item in container,
    "NotIn": lambda item, container: item not in container,
}
_ORDERINGS = {"Lt", "LtE", "Gt", "GtE"}
_MAY_EXPLODE = {"Mult", "iMult", "Pow", "iPow", "LShift", "iLShift"}


class TooSlow(BaseException):
    """No `except Exception` of the reference's can catch this."""


class Probe:
    def __init__(self, operations: list[str], guards: set[int]) -> None:
        self._operations = operations
        self._guards = guards
        self.middle: Any = None  # This is the right operand of the last comparison.
        self.start(math.inf)

    def start(self, most_steps: float, site: int = NO_SITE, change: int = OTHER, floats: Iterable[float] = ()) -> None:
        """Call this before each call of the reference. `floats` are those in its arguments."""
        self.site = site
        self.steps = 0
        self.marks: set[int] = set()
        self.hints: list[tuple[Any, Any]] = []  # Were the first of a pair the second, a condition might turn.
        self.is_fragile = False  # The answer may rest on how a float was rounded.
        self._most_steps = most_steps
        self._change = change
        self._floats = set(floats)
        self._has_inexact_floats = any(number * 1024 % 1 for number in self._floats)
        self._depth = 0

    def step(self, count: int = 1) -> bool:
        self.steps += count
        if self.steps > self._most_steps:
            raise TooSlow
        return True

    def enter(self) -> None:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise TooSlow

    def leave(self) -> None:
        self._depth -= 1

    def reach(self, mark: int, steps: int) -> None:
        self.marks.add(mark)
        self.step(steps)

    def moved(self, number: float) -> float:
        return number + 1 if self._change == ALWAYS else number - 1

    def key(self, site: int, key: Any) -> Any:
        """Each entry of a table is a branch. Python takes a negative index too, but that shows nothing."""
        if self.site == NO_SITE and (type(key) is str or (type(key) is int and 0 <= key < _MOST_ENTRIES)):
            self._mark_entry(site, key)
        return key

    def in_turn(self, items: Iterable[Any]) -> Iterable[Any]:
        """A set of texts has another order in each Python."""
        return sorted(items, key=repr) if type(items) in (set, frozenset) else items

    def in_order(self, site: int, items: Iterable[Any]) -> Iterable[Any]:
        return list(items)[::-1] if site == self.site else items

    def test(self, site: int, value: Any) -> Any:
        if site == self.site:
            return self._change == ALWAYS
        self._mark(site, TRUE if value else FALSE)
        return value

    def compare(self, site: int, left: Any, right: Any) -> Any:
        self.step()
        self.middle = right
        name = self._operations[site]
        if site == self.site:
            return _OPERATORS[NEIGHBOURS[name]](left, right) if self._change == OTHER else self._change == ALWAYS
        result = _OPERATORS[name](left, right)
        if self.site != NO_SITE or type(result) is not bool:
            return result
        if site * MARKS + result not in self.marks:
            self._hint(left, right)
        if name in _ORDERINGS and left == right:
            self._mark(site, EQUAL)
        elif name in _ORDERINGS and type(left) is type(right) is int and abs(left - right) == 1:
            self.marks.add(site * MARKS + ONE_APART)
        self._mark(site, result)
        if type(left) is float or type(right) is float:
            self._note_closeness(left, right)
        return result

    def look_up(self, site: int, left: Any, table: Any) -> Any:
        """As `compare`, for `in` and `not in` with a table that the reference spells out."""
        if self.site == NO_SITE and type(left) in (str, int) and left in table and not _is_substring(left, table):
            self._mark_entry(site, left)
        return self.compare(site, left, table)

    def calculate(self, site: int, left: Any, right: Any) -> Any:
        name = self._operations[site]
        if site == self.site:
            name = NEIGHBOURS[name.removeprefix("i")]
        if name in _MAY_EXPLODE:
            self._refuse_explosion(name, left, right)
        elif name.endswith("Mod") and self.site == NO_SITE and type(left) is type(right) is int and right > 0:
            self._note_remainder(site, left, right)
        elif type(right) is float and name.endswith("Div") and abs(right) < _NOISE**1.4:
            self.is_fragile = True
        result = _OPERATORS[name](left, right)
        if type(result) is int and result.bit_length() > _MOST_BITS:
            raise TooSlow
        self.step(1 + len(result) // _ELEMENTS_IN_A_STEP if type(result) in _SEQUENCES else 1)
        return result

    def call(self, site: int, function: Any, /, *args: Any, **keywords: Any) -> Any:
        name = self._operations[site]
        owner = getattr(function, "__self__", None)
        if site == self.site and self._change == BACKWARDS:
            return _from_the_end(name, function, args, keywords)
        if site == self.site:
            return owner if name in TIDYING_METHODS else args[self._change == ALWAYS]
        if name in FAST_GROWING and len(args) < 3 and type(args[-1]) is int and args[-1] > _MOST_BITS // 8:
            raise TooSlow
        if name in ("get", "setdefault", IN_TABLE) and isinstance(owner, (dict, *_SEQUENCES)):
            is_there = args[0] in owner and not _is_substring(args[0], owner)
            self._mark_entry(site, args[0] if is_there and name == IN_TABLE else is_there)
        if name == "print":  # A submission that prints as much must stay far from its limit.
            self.step(_STEPS_TO_PRINT * len(args))
        result = function(*args, **keywords)
        if name in LONG_RUNNING:
            return self._counted(result)
        if name in ROUNDING and args and type(args[0]) is float:
            self._note_rounding(name, *args[:2])
        if name in CHOOSING and len(args) == 2:
            self._hint(*args)
            self._mark(site, FALSE if result is args[0] else TRUE)
        is_tidying = name in TIDYING_METHODS or (name in TIDYING_FUNCTIONS and args)
        if is_tidying and (result == (owner if name in TIDYING_METHODS else args[0])) is False:
            self._mark(site, TRUE)
        return result

    def _mark(self, site: int, outcome: int) -> None:
        start = site * MARKS
        if site in self._guards and start + FALSE not in self.marks and start + TRUE not in self.marks:
            self.marks.add(start + FIRST + outcome)
        self.marks.add(start + outcome)

    def _mark_entry(self, site: int, key: Any) -> None:
        self.marks.add(-crc32(ascii((site, key)).encode()))

    def _hint(self, one: Any, other: Any) -> None:
        if type(one) is type(other) is tuple:
            for parts in zip(one[:3], other, strict=False):
                self._hint(*parts)
        is_pair = (type(one) in _NUMBERS and type(other) in _NUMBERS) or type(one) is type(other) is str
        if is_pair and len(self.hints) < _MOST_HINTS:
            # Each Python adds floats up in its own way.
            one, other = (round(value, 7) if type(value) is float else value for value in (one, other))
            self.hints += [(one, other), (other, one)]

    def _note_remainder(self, site: int, number: int, divisor: int) -> None:
        if site * MARKS + TRUE not in self.marks and not 0 <= number < divisor:
            self.marks.add(site * MARKS + TRUE)
            multiple = number - number % divisor
            self.hints += [(number, multiple), (number, multiple + divisor)]

    def _note_closeness(self, left: Any, right: Any) -> None:
        if type(left) not in _NUMBERS or type(right) not in _NUMBERS or not (left % 1 or right % 1 or left == right):
            return
        if left == right:
            self.is_fragile |= self._has_inexact_floats and bool(left) and left not in self._floats
        elif math.isclose(left, right, rel_tol=_NOISE, abs_tol=0 if left and right else _NOISE**1.4):
            self.is_fragile = True

    def _note_rounding(self, name: str, number: float, digits: Any = 0) -> None:
        """Right solutions round a half either way."""
        if name == "round":
            self.is_fragile |= abs(number * 10 ** (digits or 0) % 1 - 0.5) < _NOISE**0.6
        elif number:
            self._note_closeness(number, round(number))

    def _refuse_explosion(self, name: str, left: Any, right: Any) -> None:
        if type(left) is type(right) is int:
            if not name.endswith("Mult") and right * max(1, left.bit_length()) > 2 * _MOST_BITS:
                raise TooSlow
            return
        for sequence, times in ((left, right), (right, left)):
            if type(sequence) in _SEQUENCES and type(times) is int and len(sequence) * times > self._most_steps:
                raise TooSlow

    def _counted(self, result: Any) -> Any:
        if isinstance(result, range):
            if result[int(min(self._most_steps, 2**62)) :]:
                raise TooSlow
            self.step(len(result) // _ELEMENTS_IN_A_STEP)
        return self._stepping(result) if type(result).__module__ == "itertools" else result

    def _stepping(self, items: Iterator[Any]) -> Iterator[Any]:
        for item in items:
            self.step()
            yield item


def _is_substring(text: Any, table: Any) -> bool:
    """`card in "JQK"` also holds of "" and "JQ", which are no entries."""
    return isinstance(table, str) and len(text) != 1


def _from_the_end(name: str, function: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    """The call's result, were the last of equals to win."""
    if name == "most_common":
        return type(function.__self__)(dict(reversed(function.__self__.items()))).most_common(*args)
    if name == "sort":
        function.__self__.reverse()
        return function(**keywords)
    return function(args[::-1] if args[1:] else list(args[0])[::-1], **keywords)
