"""The checker of a problem with a signature, whose answers are values of the result's type."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from ..text import shown, told_apart
from . import wire
from .base import Answer, Case, Checked, Checker, Difference, Miscount
from .hooks import Hooks
from .signature import Signature
from .text_format import output_text, read_output

# A value that is longer than any right one by so many bytes is not kept, and by so many it is costly too.
_LONG_BYTES = 4096
_HUGE_BYTES = 20_000
_SHORT_BYTES = 100
_WORDS_BEFORE = 5
_SEEN_AT_A_GLANCE = 20  # In a longer answer, the place of the difference is named.
_NOT_ONE_OF_THEM = "This problem has several right answers, and yours is none of them. The one expected is an example."


class Comparison(Enum):
    """The values are those of `compare` in problem.yaml."""

    EXACT = "exact"
    UNORDERED = "unordered"
    UNKNOWN = "unknown"  # A kit lacks the hook that could tell. No value fails, but another one gets no verdict.


@dataclass(frozen=True)
class ValueChecker(Checker):
    signature: Signature
    comparison: Comparison = Comparison.EXACT
    hooks: Hooks | None = None
    tolerance: float = 1e-9  # This is TopCoder's.

    @property
    def is_undecided(self) -> bool:
        return self.comparison is Comparison.UNKNOWN

    @property
    def has_own_rule(self) -> bool:
        """Whether a right answer may be nothing like the reference's. Asking may start the hooks' process."""
        return self.comparison is Comparison.UNKNOWN or (self.hooks is not None and self.hooks.has("accepts"))

    @property
    def has_one_answer(self) -> bool:
        return self.comparison is Comparison.EXACT and not self.has_own_rule

    def same(self, expected: Any, actual: Any) -> bool:
        """Whether two values are one and the same answer, be it right or wrong."""
        if self.comparison is Comparison.UNORDERED:
            return len(expected) == len(actual) and self.first_missing(expected, actual) is None
        return self.signature.returns.matches(expected, actual, self.tolerance)

    def first_missing(self, wanted: list[Any], given: list[Any]) -> Any:
        """An element that `wanted` has more often than `given`, or None. Doubles need not sort alike in both."""
        unused = sorted(given)
        skipped = []  # Setting the larger elements aside keeps the work linear for a wrong answer too.
        for item in sorted(wanted, reverse=True):
            while unused and unused[-1] > item and not self._is_like(item, unused[-1]):
                skipped.append(unused.pop())
            if unused and self._is_like(item, unused[-1]):
                unused.pop()
            elif not self._take(item, skipped) and not self._take(item, unused):
                return item
        return None

    def _take(self, item: Any, elements: list[Any]) -> bool:
        """Remove the last element that is like the item, if there is one."""
        for place in reversed(range(len(elements))):
            if self._is_like(item, elements[place]):
                del elements[place]
                return True
        return False

    def _is_like(self, item: Any, element: Any) -> bool:
        return self.signature.returns.matches([item], [element], self.tolerance)

    def accepts(self, case: Case, actual: Any) -> bool:
        """Whether a value is a right answer to the case. Raises JudgeError if the hook fails."""
        expected = self.signature.decode_answer(case.answer)
        if self.comparison is Comparison.UNKNOWN:
            return True
        if self.hooks and self.has_own_rule:
            return self.hooks.accepts(self.signature.decode_args(case.request), expected, actual)
        return self.same(expected, actual)

    def accepts_values(self, cases: Sequence[Case], values: bytes) -> bool:
        if values == b" ".join([case.answer for case in cases]):
            return True  # The reference's own answers are right, and need no decoding.
        try:
            decoded = wire.decode([self.signature.returns] * len(cases), values)
        except ValueError:
            return False
        return all(map(self.accepts, cases, decoded))

    def check_value(self, case: Case, value: bytes) -> Checked:
        if value == case.answer:
            return Checked(Answer.RIGHT, case.answer)  # This spares the memory of a second copy.
        excess = len(value) - 20 * len(case.answer)
        is_long = excess > _LONG_BYTES
        if not is_long or self.has_own_rule:
            try:
                actual = self.signature.decode_answer(value)
            except ValueError:
                return Checked(Answer.MALFORMED)
            if self.accepts(case, actual):
                return Checked(Answer.RIGHT, value)
        if not is_long:
            return Checked(Answer.WRONG, value)
        length = value[:20].split(b" ")[0]
        return Checked(Answer.HUGE if excess > _HUGE_BYTES else Answer.OTHER_TYPE, b"a value of length " + length)

    def check_output(self, case: Case, output: bytes) -> Checked:
        expected = self.signature.decode_answer(case.answer)
        value = self._value_in(output, expected, most_bytes=20 * len(case.answer) + _LONG_BYTES)
        if value is None:
            return Checked(Answer.OTHER_TYPE, _excerpt(output, output_text(self.signature.returns, expected)))
        return self.check_value(case, value)

    def _value_in(self, output: bytes, expected: Any, most_bytes: int) -> bytes | None:
        """In wire form, unless the output cannot be an answer."""
        returns = self.signature.returns
        if len(output.split(maxsplit=most_bytes)) > most_bytes and not self.has_own_rule:
            return None
        has_rows = len(returns.levels) > 1
        text = output.decode(errors="replace")
        printed = read_output(returns, text, expected, has_one_answer=not has_rows or self.has_one_answer)
        if printed is None:
            return None
        value = self.signature.encode_answer(printed)
        return value if len(value) <= most_bytes or self.has_own_rule else None

    def same_kept(self, one: bytes, other: bytes) -> bool:
        return self.same(self.signature.decode_answer(one), self.signature.decode_answer(other))

    def difference(self, case: Case, kept: bytes) -> Difference:
        expected = self.signature.decode_answer(case.answer)
        actual = self.signature.decode_answer(kept)
        if self.has_own_rule:
            return Difference(_NOT_ONE_OF_THEM, is_empty=actual == [])
        if isinstance(actual, list) and len(actual) != len(expected):
            counts_rows = any(isinstance(item, list) for item in actual[:1])
            has_extras = actual[-len(expected) :] == expected and any(actual[: -len(expected)])
            miscount = Miscount(len(actual), len(expected), counts_rows, has_extras)
            return Difference(is_empty=not actual, miscount=miscount)
        if self.comparison is Comparison.UNORDERED:
            too_few = shown(self.first_missing(expected, actual))
            too_many = shown(self.first_missing(actual, expected))
            missing, extra = told_apart(too_few, too_many, 60)
            return Difference(f"Any order will do, but the answer has one {missing} too few and one {extra} too many.")
        if isinstance(actual, (list, str)) and len(expected) > _SEEN_AT_A_GLANCE:
            return Difference(self._first_difference(expected, actual))
        return Difference()

    def _first_difference(self, expected: Any, actual: Any) -> str:
        index = 0
        while self.same(expected[index : index + 1], actual[index : index + 1]):
            index += 1
        wanted, given = told_apart(shown(expected[index : index + 3]), shown(actual[index : index + 3]), 60)
        return f"The answer first differs from the reference's at index {index:,}: {given} instead of {wanted}."


def _excerpt(printed: bytes, expected: str) -> bytes:
    """Only the start of an output is shown, so a long one starts just before its first wrong word."""
    if len(printed) <= _SHORT_BYTES:
        return printed
    wanted = expected.encode(errors="replace").split()
    words = printed.split(maxsplit=len(wanted))
    start = max(0, len(os.path.commonprefix([words, wanted])) - _WORDS_BEFORE)
    return b" ".join([b"...", *words[start:]] if start else words)
