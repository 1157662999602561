"""Which calls each pair of processes makes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ...model import JudgeError
from ...problem.case import Case
from .timer import Timer

ROUNDS = 12  # Each pair of processes times up to this many batches.
BATCH = 100  # A batch has up to this many calls.
# Slow calls get smaller batches, fewer rounds and less warming, to fit these times.
_BATCH_SECONDS = 0.002
_PAIR_SECONDS = 0.04
_WARM_UP_SECONDS = 0.3


@dataclass(frozen=True)
class Plan:
    warm_up: list[list[Case]]
    rounds: list[list[Case]]


def make_plan(timers: Sequence[Timer], cases: list[Case], warm_calls: int) -> Plan:
    """Fit the work to the slower side, and to the inputs that there are. With no warm calls, a batch is one call."""
    if len(cases) < 2:
        raise JudgeError("the problem has too few distinct inputs")
    probes = cases[: min(4, len(cases) // 2)]
    seconds_per_call = max(_quickest_call(timer, probes) for timer in timers)

    batch_size = 1
    if warm_calls:
        batch_size = max(1, min(BATCH, int(_BATCH_SECONDS / seconds_per_call), len(cases) // (2 * ROUNDS)))
    starts = range(len(probes), len(cases) - batch_size + 1, batch_size)
    batches = [cases[start : start + batch_size] for start in starts]

    rounds = max(1, min(ROUNDS, int(_PAIR_SECONDS / seconds_per_call)))
    warm_up_batches = int(min(warm_calls, _WARM_UP_SECONDS / seconds_per_call) / batch_size)
    return Plan(warm_up=batches[rounds : rounds + warm_up_batches], rounds=batches[:rounds])


def _quickest_call(timer: Timer, cases: list[Case]) -> float:
    return min(timer.time([case]).inside for case in cases)
