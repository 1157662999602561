"""Verdicts and scores, as pure functions."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..execution.running.replies import Kind, Reply
from ..model import Group, Verdict, percent_earned
from ..problem.base import Answer, Case, Checker

BEST_REJECTED_SCORE = 99.0  # A gradebook would round anything higher up to 100.
_KEPT_BYTES = 1000  # An outcome keeps this much of a reply that is no value.

# Every other way in which a call can end without a value is RE.
_VERDICTS = {
    Kind.WRONG_TYPE: Verdict.WA,
    Kind.HUGE: Verdict.WA,
    Kind.CPU: Verdict.TLE,
    Kind.WALL: Verdict.TLE,
    Kind.STALLED: Verdict.TLE,
    Kind.STOPPED: Verdict.TLE,
    Kind.MEMORY: Verdict.MLE,
    Kind.OUTPUT: Verdict.OLE,
    Kind.DISK: Verdict.OLE,
}
_KINDS_OF_WRONG = {Answer.WRONG: Kind.VALUE, Answer.OTHER_TYPE: Kind.WRONG_TYPE, Answer.HUGE: Kind.HUGE}


class Outcome(NamedTuple):
    """What became of one case. A reply of the kind VALUE holds what the checker kept of a right or wrong answer."""

    verdict: Verdict
    reply: Reply
    reason: str = ""  # The checker gave this for a wrong answer.

    @property
    def passed(self) -> bool:
        return self.verdict is Verdict.AC


def decide(reply: Reply, case: Case, checker: Checker) -> Outcome:
    kind, payload, fresh, usage = reply
    if kind not in (Kind.VALUE, Kind.PRINTED):
        return Outcome(_VERDICTS.get(kind, Verdict.RE), Reply(kind, payload[:_KEPT_BYTES], fresh, usage))
    answer, kept, reason = (
        checker.check_value(case, payload) if kind is Kind.VALUE else checker.check_output(case, payload)
    )
    if answer is Answer.MALFORMED:
        return Outcome(Verdict.RE, Reply(Kind.PROTOCOL, fresh=True))
    if answer is Answer.RIGHT:
        return Outcome(Verdict.AC, Reply(Kind.VALUE, kept, fresh, usage))
    if answer is Answer.RAISED:
        return Outcome(Verdict.RE, Reply(Kind.ERROR, kept[:_KEPT_BYTES], fresh, usage))
    kind = _KINDS_OF_WRONG[answer]
    return Outcome(Verdict.WA, Reply(kind, kept if kind is Kind.VALUE else kept[:_KEPT_BYTES], fresh, usage), reason)


def is_stopped(outcome: Outcome) -> bool:
    """Whether the call used up its CPU time, be that the real limit or a shorter one."""
    return outcome.reply.kind in (Kind.STOPPED, Kind.CPU)


def runs_away(outcome: Outcome) -> bool:
    """Whether the call ended as an endless loop or recursion does: by time, memory, printing or stack."""
    return is_stopped(outcome) or outcome.reply.kind in (Kind.MEMORY, Kind.OUTPUT, Kind.CRASH)


def same_failure(one: Outcome, other: Outcome) -> bool:
    """Whether both are of one kind and, if they are errors, of one type."""
    if is_stopped(one) and is_stopped(other):
        return True
    if one.verdict is not other.verdict or one.reply.kind is not other.reply.kind:
        return False
    if one.reply.kind is Kind.ERROR:
        return error_type(one.reply) == error_type(other.reply)
    return True


def error_type(reply: Reply) -> bytes:
    _, _, message = reply.payload.partition(b" ")
    return message.partition(b": ")[0]


def score(groups: Sequence[Group], floor: float = 0.0) -> float:
    """The weighted share of cases passed, in percent of the way from `floor` to 100, rounded down to a tenth."""
    if all(group.passed == group.total for group in groups):
        return 100.0
    achieved = max(0.0, percent_earned(groups) - floor) * 100 / (100 - floor)
    return min(rounded_down(achieved if floor else percent_earned(groups)), BEST_REJECTED_SCORE)


def floor_of(idle: Iterable[Sequence[Group]]) -> float:
    """The most that any of these results earns, rounded up to a tenth. One that is simply right sets no floor."""
    percents = [math.ceil(percent_earned(groups) * 10 - 1e-9) / 10 for groups in idle]
    return max((percent for percent in percents if percent < 100), default=0.0)


def rounded_down(percent: float) -> float:
    """To a tenth."""
    return math.floor(percent * 10 + 1e-9) / 10  # Without the addition, an exact tenth might be rounded down.


def weighted_mean(percents: Sequence[float], weights: Sequence[float]) -> float:
    total = sum(percent * weight for percent, weight in zip(percents, weights, strict=True))
    return rounded_down(total / sum(weights))
