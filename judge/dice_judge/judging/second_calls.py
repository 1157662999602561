"""Finds the cases that are right in a fresh state, but wrong after an earlier call in the same process."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..execution.adapters.adapter import Reset
from ..problem.base import Case
from ..records import record
from .caller import Caller
from .verdict import Outcome

CALLED_TWICE = 10  # So many cases come up a second time, for a fault that needs the same input again.


@record
class SecondCalls:
    failed: frozenset[Case]
    calls: Sequence[Case]  # In a new process, the last of these goes wrong.
    outcome: Outcome  # This is that of the last call.


def failed_second_calls(caller: Caller, passed: Sequence[Case]) -> SecondCalls | None:
    """None unless a failure can be shown again, so that neither chance nor a busy machine is taken for a leftover."""
    caller = replace(caller, weakest_reset=Reset.NONE)
    calls = [*passed[:CALLED_TWICE], *passed]
    if not _failures(caller, calls):  # This uses the process that there is, which is enough to clear a submission.
        return None
    caller.stop()
    failures = _failures(caller, calls)
    if not failures:
        return None
    first, last = min(failures), max(failures)
    unplayed = calls[last:] if failures[last].reply.kind.is_costly else []  # As ever, these count as failed.
    failed = frozenset([*unplayed, *(calls[index] for index in failures)])
    suspects = [first, max(0, first - 1), 0]
    if not failures[first].reply.kind.is_costly:
        suspects += range(min(first, CALLED_TWICE))
    attempts = [[calls[earlier], calls[first]] for earlier in dict.fromkeys(suspects)]
    if not failures[first].reply.kind.is_costly:  # To grow slow or large over many calls is no wrong answer.
        attempts.append(calls[: first + 1])
    for attempt in attempts:
        caller.stop()
        again = _failures(caller, attempt)
        if list(again) == [len(attempt) - 1]:
            return SecondCalls(failed, attempt, *again.values())
    return None


def _failures(caller: Caller, calls: Sequence[Case]) -> dict[int, Outcome]:
    """Each under its place in the order. One that costs a process is the last."""
    failures = {}
    for index, outcome in enumerate(caller.call(calls, Reset.NONE)):
        if not outcome.passed:
            failures[index] = outcome
        if outcome.reply.kind.is_costly:
            break
    return failures
