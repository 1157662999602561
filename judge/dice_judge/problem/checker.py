"""Whether an answer is right. Verdicts, case files, shrinking, the diagnosis and the benchmark all ask here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from . import wire
from .case import Case
from .signature import Signature


@dataclass(frozen=True)
class Checker:
    signature: Signature

    def same(self, expected: Any, actual: Any) -> bool:
        """Whether two values are one and the same answer, be it right or wrong."""
        return self.signature.returns.matches(expected, actual)

    def accepts(self, case: Case, actual: Any) -> bool:
        """Whether a value is a right answer to the case."""
        return self.same(self.signature.decode_answer(case.answer), actual)

    def accepts_encoded(self, cases: Sequence[Case], answers: bytes) -> bool:
        """`accepts` for each of the cases, with the answers in wire form. Raises ValueError if they are malformed."""
        if answers == b" ".join([case.answer for case in cases]):
            return True  # The reference's own answers are right, and need no decoding.
        values = wire.decode([self.signature.returns] * len(cases), answers)
        return all(map(self.accepts, cases, values))
