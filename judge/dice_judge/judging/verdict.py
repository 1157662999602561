"""Verdicts and scores, as pure functions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..execution.replies import Reply
from ..model import Group, Verdict
from ..problem import wire
from ..problem.values import matches

# Every other way in which a call can end is RE.
_VERDICTS = {
    "value": Verdict.WA,
    "odd": Verdict.WA,
    "cpu": Verdict.TLE,
    "wall": Verdict.TLE,
    "memory": Verdict.MLE,
    "output": Verdict.OLE,
    "disk": Verdict.OLE,
}
BEST_REJECTED_SCORE = 99.0  # a gradebook would round anything higher up to 100


class Outcome(NamedTuple):
    verdict: Verdict
    reply: Reply


PASSED = Outcome(Verdict.AC, Reply("value"))


def decide(reply: Reply, answer: bytes, returns: str) -> Outcome:
    """The outcome of one case. `answer` is the reference's, in wire form."""
    if reply.kind == "value":
        if reply.payload == answer:
            return PASSED
        if len(reply.payload) > 4096 + 20 * len(answer):  # too long to match, and to keep for every case
            reply = reply._replace(kind="odd", payload=b"a value of length " + reply.payload[:20].split(b" ")[0])
        else:
            try:
                actual = value_of(reply.payload, returns)
            except ValueError:
                return Outcome(Verdict.RE, Reply("protocol", fresh=True))
            if "double" in returns and matches(returns, value_of(answer, returns), actual):
                return PASSED
    if reply.kind != "value":
        reply = reply._replace(payload=reply.payload[:1000])
    return Outcome(_VERDICTS.get(reply.kind, Verdict.RE), reply)


def value_of(payload: bytes, returns: str) -> Any:
    return wire.decode([returns], payload)[0]


def same_failure(one: Outcome, other: Outcome) -> bool:
    """Of one kind and, for errors, of one type."""
    if (one.verdict, one.reply.kind) != (other.verdict, other.reply.kind):
        return False
    names = {outcome.reply.payload.partition(b" ")[2].partition(b": ")[0] for outcome in (one, other)}
    return one.reply.kind != "error" or len(names) == 1


def score(groups: Sequence[Group]) -> float:
    if all(group.passed == group.total for group in groups):
        return 100.0
    earned = sum(group.weight * group.passed / group.total for group in groups)
    share = earned / sum(group.weight for group in groups)
    return min(math.floor(share * 1000 + 1e-9) / 10, BEST_REJECTED_SCORE)
