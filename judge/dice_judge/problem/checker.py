"""The checker of a problem with a signature, whose answers are values of the result's type."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from enum import Enum
from functools import cached_property, partial
from itertools import zip_longest
from typing import Any

from ..model import Args
from ..records import record
from ..text import clip, listed, told_apart
from .base import Answer, Case, Checked, Checker, Difference, Miscount
from .own_code.hooks import Hooks
from .signatures import wire
from .signatures.effects import Effect, printed_lines
from .signatures.signature import Signature
from .signatures.text_format import output_text, read_output
from .types import Array, Dict, Record, Row, Set, String

TOLERANCE = 1e-9  # This is TopCoder's.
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


@record
class ValueChecker(Checker):
    signature: Signature
    comparison: Comparison = Comparison.EXACT
    hooks: Hooks | None = None
    tolerance: float = TOLERANCE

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

    @cached_property
    def goes_by_bytes(self) -> bool:
        """Whether a value is right only if it is the expected one in wire form too."""
        answer = self.signature.answer
        compared = [answer.returns, *answer.changes.values()]
        has_floats = any(leaf.python_type is float for type_ in compared for leaf in type_.leaf_types)
        is_plain = all(type_.is_plain for type_ in compared) and not answer.prints
        return self.has_one_answer and is_plain and not has_floats

    def same(self, expected: Effect, actual: Effect) -> bool:
        """Whether two answers are one and the same, be it right or wrong."""
        return self._agree(expected, actual, self._same_result)

    def _agree(self, expected: Effect, actual: Effect, results_agree: Callable[[Any, Any], bool]) -> bool:
        if expected.raised or actual.raised:
            return bool(expected.raised) and expected.raised[0] in actual.raised
        if self.left_otherwise(expected, actual) or self.prints_otherwise(expected, actual):
            return False
        return results_agree(expected.result, actual.result)

    def left_otherwise(self, expected: Effect, actual: Effect) -> list[str]:
        """The names of the arguments that differ after the call."""
        pairs = zip(self.signature.answer.changed_in(expected), actual.changed, strict=True)
        return [name for (name, type_, wanted), given in pairs if not type_.matches(wanted, given, self.tolerance)]

    def prints_otherwise(self, expected: Effect, actual: Effect) -> bool:
        return expected.printed != actual.printed and printed_lines(expected.printed) != printed_lines(actual.printed)

    def _same_result(self, expected: Any, actual: Any) -> bool:
        if self.comparison is Comparison.UNORDERED:
            return self._array.matches_in_any_order(list(expected), list(actual), self.tolerance)
        return self.signature.returns.matches(expected, actual, self.tolerance)

    @property
    def _array(self) -> Array:
        """That of a result that is a sequence."""
        returns = self.signature.returns
        array = returns.array if isinstance(returns, Row) else returns
        assert isinstance(array, Array)
        return array

    def accepts(self, case: Case, actual: Effect, expected: Effect | None = None) -> bool:
        """Whether a value is right. `expected` is the case's, if decoded. Raises JudgeError if a hook fails."""
        expected = expected or self.signature.decode_answer(case.answer)
        if self.comparison is Comparison.UNKNOWN:
            return self._agree(expected, actual, lambda *results: True)
        if self.hooks and self.has_own_rule:
            accepts = partial(self.hooks.accepts, self.signature.decode_args(case.request))
            return self._agree(expected, actual, lambda wanted, given: wanted == given or accepts(wanted, given))
        return self.same(expected, actual)

    def accepts_values(self, cases: Sequence[Case], values: bytes) -> bool:
        if values == b" ".join([case.answer for case in cases]):
            return True  # The reference's own answers are right, and need no decoding.
        try:
            decoded = wire.decode([self.signature.answer] * len(cases), values)
        except ValueError:
            return False
        return all(map(self.accepts, cases, decoded))

    def check_value(self, case: Case, value: bytes) -> Checked:
        if value == case.answer:
            return Checked(Answer.RIGHT, case.answer)  # This spares the memory of a second copy.
        excess = len(value) - 20 * len(case.answer)
        has_raised = bool(self.signature.raises) and not value.startswith(b"0 ")
        is_long = excess > _LONG_BYTES and not has_raised
        if not is_long or self.has_own_rule:
            try:
                actual = self.signature.decode_answer(value)
            except ValueError:
                return Checked(Answer.MALFORMED)
            if self.accepts(case, actual):
                return Checked(Answer.RIGHT, case.answer if has_raised else value)
            if has_raised:
                return Checked(Answer.RAISED, actual.error.encode(errors="replace"))
        if not is_long:
            return Checked(Answer.WRONG, value)
        length = b"length " + value[:20].split(b" ")[0] if self.signature.is_plain else b"very many elements"
        return Checked(Answer.HUGE if excess > _HUGE_BYTES else Answer.OTHER_TYPE, b"a value of " + length)

    def check_output(self, case: Case, output: bytes) -> Checked:
        expected = self.signature.decode_answer(case.answer).result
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
        value = self.signature.encode_answer(Effect(printed))
        return value if len(value) <= most_bytes or self.has_own_rule else None

    def same_kept(self, one: bytes, other: bytes) -> bool:
        return self.same(self.signature.decode_answer(one), self.signature.decode_answer(other))

    def difference(self, case: Case, kept: bytes) -> Difference:
        expected, actual = map(self.signature.decode_answer, (case.answer, kept))
        return self.between(lambda: self.signature.decode_args(case.request), expected, actual)

    def between(self, read_input: Callable[[], Args], expected: Effect, actual: Effect) -> Difference:
        if expected.raised:
            return Difference(
                f"It must raise {expected.raised[0]} here, but it returned.", exception=expected.raised[0]
            )
        if self.prints_otherwise(expected, actual):
            return Difference(_between_outputs(expected.printed, actual.printed))
        names = self.left_otherwise(expected, actual)
        if not names:
            return self._between_results(expected.result, actual.result)
        before = self.signature.named(read_input())[names[0]]
        place = list(self.signature.answer.changes).index(names[0])
        if actual.changed[place] == before:
            return Difference(f"It must change {names[0]} in place, but left it as it was.")
        if expected.changed[place] == before:
            return Difference(f"It must leave {names[0]} as it was here, but changed it.")
        return Difference(f"After the call, {names[0]} differs from the reference's.")

    def _between_results(self, expected: Any, actual: Any) -> Difference:
        returns = self.signature.returns
        if actual == "":
            return Difference(is_empty=True)
        if self.has_own_rule:
            return Difference(_NOT_ONE_OF_THEM, is_empty=actual == [])
        if isinstance(returns, Record):
            parts = zip(returns.field_types.items(), expected, actual, strict=True)
            wrong = [name for (name, type_), wanted, given in parts if not type_.matches(wanted, given, self.tolerance)]
            return Difference(f"The {returns.title} that it returns has a wrong {listed(wrong)}.")
        if isinstance(returns, (Dict, Set)):
            return Difference(self._between_keys(returns, expected, actual))
        if isinstance(returns, (Array, Row)) and len(actual) != len(expected):
            counts_rows = any(isinstance(item, list) for item in actual[:1])
            has_extras = actual[-len(expected) :] == expected and any(actual[: -len(expected)])
            miscount = Miscount(len(actual), len(expected), counts_rows, has_extras)
            return Difference(is_empty=not actual, miscount=miscount)
        if self.comparison is Comparison.UNORDERED:
            (too_few,) = self._array.first_missing(list(expected), list(actual), self.tolerance)
            too_many, *_ = self._array.first_missing(list(actual), list(expected), self.tolerance) or actual
            texts = [self.signature.shown_part(item, self._array.item) for item in (too_few, too_many)]
            missing, extra = told_apart(texts[0], texts[1], 60)
            return Difference(f"Any order will do, but the answer has one {missing} too few and one {extra} too many.")
        if isinstance(returns, (Array, Row, String)) and len(expected) > _SEEN_AT_A_GLANCE:
            return Difference(self._first_difference(expected, actual))
        return Difference()

    def _between_keys(self, returns: Dict | Set, expected: Any, actual: Any) -> str:
        keys = Array(returns.parts[0])
        noun = "the key " if isinstance(returns, Dict) else ""
        for key in keys.first_missing(list(expected), list(actual), self.tolerance):
            return f"The answer lacks {noun}{clip(keys.item.in_python(key), 60)}."
        for key in keys.first_missing(list(actual), list(expected), self.tolerance):
            return f"The answer should not have {noun}{clip(keys.item.in_python(key), 60)}."
        for key, _ in returns.array.first_missing(returns.listed(expected), returns.listed(actual), self.tolerance):
            return f"The answer has another value for the key {clip(keys.item.in_python(key), 60)}."
        return ""

    def _first_difference(self, expected: Any, actual: Any) -> str:
        index = 0
        while self._same_result(expected[index : index + 1], actual[index : index + 1]):
            index += 1
        returns = self.signature.returns
        texts = [self.signature.shown_part(value[index : index + 3], returns) for value in (expected, actual)]
        wanted, given = told_apart(texts[0], texts[1], 60)
        return f"The answer first differs from the reference's at index {index:,}: {given} instead of {wanted}."


def _between_outputs(expected: str, actual: str) -> str:
    if not actual.strip():
        return "It must print its answer, but printed nothing."
    if not expected.strip():
        return "It must print nothing here. What it prints is a part of its answer."
    pairs = enumerate(zip_longest(printed_lines(expected), printed_lines(actual)), 1)
    number, wanted, given = next((number, *pair) for number, pair in pairs if pair[0] != pair[1])
    if wanted is None or given is None:
        verb = "lacks" if given is None else "should end before"
        return f"What it prints {verb} line {number:,}, {clip(repr(wanted or given or ''), 60)}."
    return "Line {:,} of what it prints should be {}, not {}.".format(
        number, *told_apart(repr(wanted), repr(given), 60)
    )


def _excerpt(printed: bytes, expected: str) -> bytes:
    """Only the start of an output is shown, so a long one starts just before its first wrong word."""
    if len(printed) <= _SHORT_BYTES:
        return printed
    wanted = expected.encode(errors="replace").split()
    words = printed.split(maxsplit=len(wanted))
    start = max(0, len(os.path.commonprefix([words, wanted])) - _WORDS_BEFORE)
    return b" ".join([b"...", *words[start:]] if start else words)
