"""Verdicts and scores, as pure functions."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from typing import NamedTuple

from ..execution.replies import Kind, Reply
from ..model import Group, Verdict
from ..problem.checker import Case, Checker
from ..problem.text_format import output_text, read_output

BEST_REJECTED_SCORE = 99.0  # A gradebook would round anything higher up to 100.
_KEPT_BYTES = 1000  # An outcome keeps this much of a reply that is no value.
# A value that is longer than any right one by so many bytes is not kept, and by so many it is costly too.
_LONG_BYTES = 4096
_HUGE_BYTES = 20_000
_SHORT_BYTES = 100
_WORDS_BEFORE = 5

# Every other way in which a call can end without a value is RE.
_VERDICTS = {
    Kind.WRONG_TYPE: Verdict.WA,
    Kind.HUGE: Verdict.WA,
    Kind.CPU: Verdict.TLE,
    Kind.WALL: Verdict.TLE,
    Kind.MEMORY: Verdict.MLE,
    Kind.OUTPUT: Verdict.OLE,
    Kind.DISK: Verdict.OLE,
}


class Outcome(NamedTuple):
    """What became of one case. A reply of the kind VALUE is well formed, and is kept whether it is right or wrong."""

    verdict: Verdict
    reply: Reply

    @property
    def passed(self) -> bool:
        return self.verdict is Verdict.AC


def decide(reply: Reply, case: Case, checker: Checker) -> Outcome:
    if reply.kind is Kind.PRINTED:
        reply = _as_value(reply, case, checker)
    kind, payload, fresh = reply
    if kind is Kind.VALUE and payload == case.answer:
        return Outcome(Verdict.AC, Reply(kind, case.answer, fresh))  # This spares the memory of a second copy.
    if kind is not Kind.VALUE:
        return Outcome(_VERDICTS.get(kind, Verdict.RE), Reply(kind, payload[:_KEPT_BYTES], fresh))
    excess = len(payload) - 20 * len(case.answer)
    is_long = excess > _LONG_BYTES
    try:
        is_right = (not is_long or checker.has_own_rule) and checker.accepts_encoded([case], payload)
    except ValueError:
        return Outcome(Verdict.RE, Reply(Kind.PROTOCOL, fresh=True))
    if is_long and not is_right:
        length = payload[:20].split(b" ")[0]
        kind = Kind.HUGE if excess > _HUGE_BYTES else Kind.WRONG_TYPE
        return Outcome(Verdict.WA, Reply(kind, b"a value of length " + length, fresh))
    return Outcome(Verdict.AC if is_right else Verdict.WA, reply)


def _as_value(reply: Reply, case: Case, checker: Checker) -> Reply:
    """What a whole program printed, unless that cannot be an answer."""
    signature = checker.signature
    expected = signature.decode_answer(case.answer)
    most_bytes = 20 * len(case.answer) + _LONG_BYTES

    def stray() -> Reply:
        return Reply(Kind.WRONG_TYPE, _excerpt(reply.payload, output_text(signature.returns, expected)), reply.fresh)

    if len(reply.payload.split(maxsplit=most_bytes)) > most_bytes and not checker.has_own_rule:
        return stray()
    has_rows = len(signature.returns.levels) > 1
    text = reply.payload.decode(errors="replace")
    value = read_output(signature.returns, text, expected, has_one_answer=not has_rows or checker.has_one_answer)
    if value is None:
        return stray()
    answer = signature.encode_answer(value)
    return Reply(Kind.VALUE, answer, reply.fresh) if len(answer) <= most_bytes or checker.has_own_rule else stray()


def _excerpt(printed: bytes, expected: str) -> bytes:
    """Only the start of an output is shown, so a long one starts just before its first wrong word."""
    if len(printed) <= _SHORT_BYTES:
        return printed
    wanted = expected.encode(errors="replace").split()
    words = printed.split(maxsplit=len(wanted))
    start = max(0, len(os.path.commonprefix([words, wanted])) - _WORDS_BEFORE)
    return b" ".join([b"...", *words[start:]] if start else words)


def same_failure(one: Outcome, other: Outcome) -> bool:
    """Whether both are of one kind and, if they are errors, of one type."""
    if one.verdict is not other.verdict or one.reply.kind is not other.reply.kind:
        return False
    if one.reply.kind is Kind.ERROR:
        return _error_type(one.reply) == _error_type(other.reply)
    return True


def _error_type(reply: Reply) -> bytes:
    _, _, message = reply.payload.partition(b" ")
    return message.partition(b": ")[0]


def score(groups: Sequence[Group]) -> float:
    """The weighted share of cases passed, in percent, rounded down to a tenth."""
    if all(group.passed == group.total for group in groups):
        return 100.0
    earned = sum(group.earned for group in groups)
    share = earned / sum(group.weight for group in groups)
    return min(rounded_down(share * 100), BEST_REJECTED_SCORE)


def rounded_down(percent: float) -> float:
    """To a tenth."""
    return math.floor(percent * 10 + 1e-9) / 10  # Without the addition, an exact tenth might be rounded down.
