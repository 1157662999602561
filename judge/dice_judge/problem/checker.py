"""A case, and whether an answer to it is right. Verdicts, case files, shrinking and the benchmark all ask here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from . import wire
from .hooks import Hooks
from .signature import Signature


class Case(NamedTuple):
    """The arguments and the answer are in wire form, so that thousands load from the cache and are sent at once."""

    request: bytes
    answer: bytes
    group: str = ""
    id: str = ""
    why: str = ""


class Comparison(Enum):
    """The values are those of `compare` in problem.yaml."""

    EXACT = "exact"
    UNORDERED = "unordered"
    UNKNOWN = "unknown"  # A kit lacks the hook that could tell. No value fails, but another one gets no verdict.


@dataclass(frozen=True)
class Checker:
    signature: Signature
    comparison: Comparison = Comparison.EXACT
    hooks: Hooks | None = None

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
        return self.signature.returns.matches(expected, actual)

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
        return self.signature.returns.matches([item], [element])

    def accepts(self, case: Case, actual: Any) -> bool:
        """Whether a value is a right answer to the case. Raises JudgeError if the hook fails."""
        expected = self.signature.decode_answer(case.answer)
        if self.comparison is Comparison.UNKNOWN:
            return True
        if self.hooks and self.has_own_rule:
            return self.hooks.accepts(self.signature.decode_args(case.request), expected, actual)
        return self.same(expected, actual)

    def accepts_encoded(self, cases: Sequence[Case], answers: bytes) -> bool:
        """`accepts` for each of the cases, with the answers in wire form. Raises ValueError if they are malformed."""
        if answers == b" ".join([case.answer for case in cases]):
            return True  # The reference's own answers are right, and need no decoding.
        values = wire.decode([self.signature.returns] * len(cases), answers)
        return all(map(self.accepts, cases, values))
