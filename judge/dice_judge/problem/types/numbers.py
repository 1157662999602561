"""int, long, bigint, double and boolean."""

from __future__ import annotations

import math
import re
import struct
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any, TypeVar

from ...records import record
from .base import MANY, Declared, Notation, Pick, Scalar, Trait, ValueType
from .bounds import Bounds, Earlier, Formulas, Impossible, evaluated, missed, stated, whole_within

DEFAULT_DOUBLES = (-1e9, 1e9)  # Doubles are generated between these where no range is declared.
MAX_DIGITS = 100_000  # Writing a bigint out takes time with the square of its length.
_SURELY_SHORT_BITS = 3 * MAX_DIGITS
_DRAWN_BIG = 2**128  # Where a bigint has no bound, it is generated up to this.
_TOO_LONG_TO_SHOW = 10**309  # Python refuses to write out a whole number of over 4,300 digits.
_ROUNDING = 1e-15  # Reading two doubles and subtracting them errs by less than this share.
_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,4})?"
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_TELLING = range(3, 13)  # The numbers 0, 1 and 2 look like indexes, and sums and products of them like each other.
_SHARE_AT_A_BOUND = 0.3
DRAWN_IN_BULK = 1000  # So many whole numbers are drawn from one run of random bytes, in a sixth of the time.
_Self = TypeVar("_Self", bound="Number")


def is_within(allowed: float, expected: float, actual: float) -> bool:
    """An error of exactly `allowed` must pass, however its decimals round. So this adds slack, as testlib does."""
    slack = _ROUNDING * max(allowed, abs(expected)) if allowed else 0.0
    return abs(actual - expected) <= allowed + slack


@record
class Number(Scalar):
    """What whole numbers and doubles share: a range may be declared."""

    range: Bounds | None = None
    formulas: Formulas | None = None

    @property
    def bounds(self) -> Bounds:
        """Those between which it is generated."""
        return self.range or DEFAULT_DOUBLES

    @cached_property
    def stated_bounds(self) -> Bounds:
        return stated(self.range, self.formulas, replace(self, range=None).bounds)

    def tidy(self, bounds: Bounds) -> Bounds:
        """What formulas gave, as numbers of this type."""
        return float(bounds[0]), float(bounds[1])

    def between(self: _Self, low: float, high: float) -> _Self:
        return replace(self, range=(low, high))

    def constrained(self, declared: Declared, length_key: str = "length") -> ValueType:
        bounds, formulas = declared.bounds("range", self)
        return replace(self, range=bounds, formulas=formulas)

    @property
    def depends(self) -> bool:
        return self.formulas is not None

    def given(self, earlier: Earlier) -> ValueType:
        return replace(self, range=self.tidy(evaluated(self.formulas, earlier))) if self.formulas else self

    def sized(self, rng: Random, size: float) -> Any:
        low, high = self._possible_bounds()
        if size in (0, 1):  # A float would round a number of 64 bits.
            return high if size else low
        return _clamp(self.python_type(low * (1 - size) + high * size), low, high)

    def conformed(self, value: Any) -> Any:
        return _clamp(value, *self.range) if self.range else value

    def _possible_bounds(self) -> Bounds:
        low, high = self.bounds
        if low > high:
            raise Impossible
        return low, high

    def _out_of_bounds(self, value: float, what: str) -> str | None:
        low, high = self.bounds
        if low <= value <= high:
            return None
        shown = value if abs(value) < _TOO_LONG_TO_SHOW else "a huge number"
        return f"{what} is {shown}; allowed: {allowed(self.bounds, self.formulas)}"

    def missed_bounds(self, values: Sequence[Any], length_label: str = "the length") -> Iterator[tuple[str, Any]]:
        for bound in missed(self.range, self.formulas, values):
            yield "a value", bound

    def traits(self) -> list[Trait]:
        return [
            Trait("is negative", lambda number: number < 0),
            Trait("is 0", lambda number: number == 0),
            Trait("", lambda number: number, is_quantity=True),
        ]

    def redrawn(self, value: Any, pick: Pick) -> Any:
        low, high = self.bounds
        numbers = [sign * number for sign in ((1, -1) if value < 0 else (1,)) for number in _TELLING]
        return pick(value, [self.python_type(number) for number in numbers if low <= number <= high])

    @cached_property
    def simplest(self) -> Any:
        zero = self.python_type()
        return _clamp(zero, *self.range) if self.range else zero


@record
class Whole(Number):
    bits: int = 32
    python_type = int

    @property
    def name(self) -> str:
        return "int" if self.bits == 32 else "long"

    @property
    def bounds(self) -> Bounds:
        return self.range or self._limits

    @property
    def _limits(self) -> Bounds:
        half = 1 << (self.bits - 1)
        return -half, half - 1

    def tidy(self, bounds: Bounds) -> Bounds:
        return whole_within(bounds, self._limits)

    def from_text(self, text: str) -> int | None:
        number = _tidy_number(text)
        if number is None:
            return None
        if number.lstrip("+-").isdigit():
            return int(number)
        # 2e0 and 2.0 are whole numbers too, and a float would round those of 64 bits.
        from decimal import Decimal

        exact = Decimal(number)
        if exact.adjusted() < 30 and exact == int(exact):
            return int(exact)
        return None

    def broken_constraint(self, value: int, what: str) -> str | None:
        return self._out_of_bounds(value, what)

    def all_legal(self, values: list[Any]) -> bool:
        """Arrays of whole numbers are the common case, so this makes no call for each element."""
        if set(map(type, values)) != {int}:
            return not values
        low, high = self.bounds
        return bool(low <= min(values) and max(values) <= high)

    def traits(self) -> list[Trait]:
        return [*super().traits(), Trait("is odd", lambda number: number % 2 == 1, opposite="is even")]

    def generate(self, rng: Random, size: float | None) -> int:
        return draw_whole(rng, *self._possible_bounds())

    def generate_many(self, rng: Random, count: int) -> list[Any]:
        if count < DRAWN_IN_BULK:
            return super().generate_many(rng, count)
        spans = [_draw_span(rng, *self._possible_bounds()) for _ in range(256)]
        starts_and_widths = [(low, high - low + 1) for low, high in spans]
        picks = map(starts_and_widths.__getitem__, rng.randbytes(count))
        words = memoryview(rng.randbytes(8 * count)).cast("Q")
        return [start + word % width for (start, width), word in zip(picks, words, strict=True)]

    @property
    def count(self) -> int:
        low, high = self.bounds
        return int(_clamp(high - low + 1, 0, MANY))

    def each_value(self) -> Iterator[int]:
        low, high = self.bounds
        return iter(range(low, high + 1))

    def weights(self, value: int) -> list[int]:
        # Of two numbers that are equally far from the simplest, the higher one is the simpler.
        simplest = self.simplest
        tie_break = 1 if value < simplest else 0
        return [2 * abs(value - simplest) + tie_break]

    def simpler(self, value: int) -> Iterator[int]:
        if value == self.simplest:
            return
        yield self.simplest
        distance = abs(value - self.simplest)
        direction = -1 if value > self.simplest else 1
        halvings = {distance >> shift for shift in range(1, distance.bit_length())}
        for step in sorted(halvings | {2, distance - 1}, reverse=True):
            if 0 < step < distance:
                yield value + direction * step
        yield abs(value)

    def encode(self, value: int) -> Sequence[int]:
        return [value]

    def decode(self, numbers: Iterator[int]) -> int:
        return next(numbers)

    def encode_all(self, values: list[int]) -> Sequence[int]:
        return values

    def decode_many(self, numbers: Iterator[int], count: int) -> list[int]:
        values = list(islice(numbers, count))
        if len(values) != count:
            raise ValueError("the array is cut short")
        return values

    def from_word(self, word: str) -> int | None:
        is_whole = re.fullmatch(r"[-+]?[0-9]{1,19}", word)
        return int(word) if is_whole and -(2**63) <= int(word) < 2**63 else None

    def literal(self, value: int, notation: Notation) -> str:
        return f"{value}{notation.long_suffix}" if self.bits == 64 else str(value)


class Big(Whole):
    """A whole number of any size. On the wire it is an array of its bytes in two's complement, the highest first."""

    name = "bigint"
    feature = "integers of any size"
    is_plain = False
    zero = "null"
    _limits = (-math.inf, math.inf)

    def tidy(self, bounds: Bounds) -> Bounds:
        low, high = bounds
        return low if low == -math.inf else math.ceil(low), high if high == math.inf else math.floor(high)

    def _possible_bounds(self) -> Bounds:
        low, high = super()._possible_bounds()
        lowest = min(0, high) - _DRAWN_BIG if low == -math.inf else low
        return lowest, max(0, low) + _DRAWN_BIG if high == math.inf else high

    def sized(self, rng: Random, size: float) -> Any:
        low, high = self._possible_bounds()
        numerator, denominator = float(size).as_integer_ratio()
        return low + (high - low) * numerator // denominator

    @property
    def count(self) -> int:
        low, high = self._possible_bounds()
        return int(min(high - low + 1, MANY))

    def missed_bounds(self, values: Sequence[Any], length_label: str = "the length") -> Iterator[tuple[str, Any]]:
        return super().missed_bounds([*values, *self._limits])

    def from_text(self, text: str) -> int | None:
        return int(text) if re.fullmatch(rf"-?[0-9]{{1,{MAX_DIGITS}}}", text) else super().from_text(text)

    def broken_constraint(self, value: int, what: str) -> str | None:
        if value.bit_length() > _SURELY_SHORT_BITS and abs(value) >= 10**MAX_DIGITS:
            return f"{what} has more than the limit of {MAX_DIGITS:,} digits"
        return super().broken_constraint(value, what)

    def simpler(self, value: int) -> Iterator[int]:
        distance = value - self.simplest
        if distance.bit_length() <= LONG.bits:
            return super().simpler(value)
        shifts = (distance.bit_length() // 2, LONG.bits // 4, 1)
        return iter([self.simplest, *(self.simplest + (distance >> shift) for shift in shifts)])

    def encode(self, value: int) -> Sequence[int]:
        data = value.to_bytes(value.bit_length() // 8 + 1, "big", signed=True)
        return [len(data), *data]

    def decode(self, numbers: Iterator[int]) -> int:
        return int.from_bytes(bytes(INT.decode_many(numbers, next(numbers))), "big", signed=True)

    all_legal = ValueType.all_legal
    generate_many = ValueType.generate_many
    encode_all = ValueType.encode_all
    decode_many = ValueType.decode_many

    def literal(self, value: int, notation: Notation) -> str:
        return notation.other_value(self, value)


class Double(Number):
    name = "double"
    python_type = float

    def from_text(self, text: str) -> float | None:
        number = _tidy_number(text)
        return None if number is None else float(number)

    def traits(self) -> list[Trait]:
        return [*super().traits(), Trait("has a fraction", lambda number: number % 1 != 0)]

    def normalise(self, value: Any) -> Any:
        if type(value) is not int:
            return value
        return float(value) if abs(value) <= sys.float_info.max else math.inf

    def broken_constraint(self, value: float, what: str) -> str | None:
        if not math.isfinite(value):
            return f"{what} is {value}; it must be a finite number"
        return self._out_of_bounds(value, what) if self.range else None

    def matches(self, expected: float, actual: float, tolerance: float) -> bool:
        """The tolerance is absolute or relative, whichever is wider. NaN never matches."""
        return is_within(tolerance * max(1.0, abs(expected)), expected, actual)

    def generate(self, rng: Random, size: float | None) -> Any:
        low, high = self._possible_bounds()
        share = rng.random()
        anywhere = low * (1 - share) + high * share
        tiny = anywhere * rng.random() ** 20
        value = rng.choice((low, high, 0.0, round(anywhere, 0), tiny, anywhere, anywhere))
        return _clamp(value, low, high)

    def weights(self, value: float) -> list[tuple[int, float]]:
        digits = 0 if value == self.simplest else len(repr(abs(value)))
        return [(digits, abs(value - self.simplest))]

    def simpler(self, value: float) -> Iterator[float]:
        if value == self.simplest:
            return
        yield self.simplest
        for digits in (1, 2, 4, 8):
            yield _rounded(value, digits)
        yield self.simplest + 1
        yield self.simplest - 1
        yield _rounded(value / 2 + self.simplest / 2, 2)
        yield abs(value)

    def encode(self, value: float) -> Sequence[int]:
        return struct.unpack("q", struct.pack("d", value))

    def decode(self, numbers: Iterator[int]) -> Any:
        (value,) = struct.unpack("d", struct.pack("q", next(numbers)))
        return value

    def encode_all(self, values: list[float]) -> Sequence[int]:
        return struct.unpack(f"{len(values)}q", struct.pack(f"{len(values)}d", *values))

    def decode_many(self, numbers: Iterator[int], count: int) -> list[Any]:
        return list(struct.unpack(f"{count}d", struct.pack(f"{count}q", *islice(numbers, count))))

    def from_word(self, word: str) -> float | None:
        is_number = len(word) <= 400 and re.fullmatch(_NUMBER, word, re.ASCII)
        return float(word) if is_number else None


class Boolean(Scalar):
    name = "boolean"
    python_type = bool
    simplest = False
    zero = "false"
    count = 2

    def from_text(self, text: str) -> bool | None:
        return _BOOLEANS.get(text.lower())

    def traits(self) -> list[Trait]:
        return [Trait("is true", bool, opposite="is false")]

    def generate(self, rng: Random, size: float | None) -> bool:
        return rng.random() < 0.5

    def each_value(self) -> Iterator[bool]:
        return iter((False, True))

    def weights(self, value: bool) -> list[int]:
        return [int(value)]

    def encode(self, value: bool) -> Sequence[int]:
        return [int(value)]

    def decode(self, numbers: Iterator[int]) -> bool:
        number = next(numbers)
        if number not in (0, 1):
            raise ValueError("a boolean is 0 or 1")
        return number == 1

    def word(self, value: bool) -> str:
        return "true" if value else "false"

    def from_word(self, word: str) -> bool | None:
        return {"true": True, "1": True, "false": False, "0": False}.get(word.lower())

    def literal(self, value: bool, notation: Notation) -> str:
        return self.word(value)


INT = Whole(bits=32)
LONG = Whole(bits=64)
BIG = Big()
DOUBLE = Double()
BOOLEAN = Boolean()


def draw_whole(rng: Random, low: int, high: int) -> int:
    """A whole number that is often at or next to a bound."""
    style = rng.random()
    if style < _SHARE_AT_A_BOUND:
        return _draw_at_a_bound(rng, low, high)
    return rng.randint(*_draw_stretch(rng, low, high, style))


def _draw_span(rng: Random, low: int, high: int) -> tuple[int, int]:
    """A uniform draw between these two is like one of `draw_whole`."""
    style = rng.random()
    if style < _SHARE_AT_A_BOUND:
        value = _draw_at_a_bound(rng, low, high)
        return value, value
    return _draw_stretch(rng, low, high, style)


def _draw_at_a_bound(rng: Random, low: int, high: int) -> int:
    return int(_clamp(rng.choice((low, high, low, high, low + 1, high - 1)), low, high))


def _draw_stretch(rng: Random, low: int, high: int, style: float) -> tuple[int, int]:
    """Uniform draws from a wide range are all huge, so some keep to a magnitude."""
    if style >= 2 * _SHARE_AT_A_BOUND or high - low <= 16:
        return low, high
    span = 2 ** rng.randint(0, (high - low).bit_length())
    centre = _clamp(0, low, high)
    return max(low, centre - span), min(high, centre + span)


def _tidy_number(text: str) -> str | None:
    """The text without digit separators and typeset minus signs, or None if it is no number."""
    text = text.strip().replace("\u2212", "-")
    text = re.sub(r"(?<=\d)_(?=\d)", "", text)
    if len(text) <= 400 and re.fullmatch(_NUMBER, text):
        return text
    return None


def allowed(bounds: Bounds, formulas: Formulas | None) -> str:
    numbers = f"{bounds[0]} to {bounds[1]}"
    if formulas is None:
        return numbers
    low, high = formulas
    return f"{low.text}, which is {bounds[1]}" if low.text == high.text else f"{low.text} to {high.text}, so {numbers}"


def _clamp(value: Any, low: Any, high: Any) -> Any:
    return min(max(value, low), high)


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
