"""Calls a program on cases, and decides the outcome of each."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cache

from ..execution.adapter import Reset
from ..execution.program import Program
from ..execution.replies import Reply
from ..execution.runner import Runner
from ..problem.base import Case, Checker, Suite
from .verdict import Outcome, decide

_Queue = tuple[Runner, Reset]
_SHARE_TO_EXPLAIN = 0.2  # However long the play took, the explanation gets this much of `total_seconds`.


@dataclass(frozen=True)
class Caller:
    """One way to call a program. A copy with another form of array or reset shares its processes."""

    program: Program
    checker: Checker
    warm: Runner  # Its process makes call after call.
    clean: Runner  # Its processes make one call each, or none but in forks.
    array_form: int = 0
    weakest_reset: Reset = Reset.CHEAP
    # These two end an explanation. The first is on the wall clock, so nothing that a grade rests on may heed it.
    deadline: float = math.inf
    most_own_seconds: float = math.inf

    def call(self, cases: Sequence[Case], reset: Reset = Reset.CHEAP) -> Iterator[Outcome]:
        """The work starts at once."""
        return self._outcomes(cases, [reset] * len(cases))

    def call_alone(self, case: Case) -> Outcome:
        (outcome,) = self.call([case], Reset.PROCESS)
        return outcome

    def call_suite(self, suite: Suite, start: int = 0) -> Iterator[Outcome]:
        """The case files get the strict reset, and the many generated cases the weakest that is allowed."""
        resets = [Reset.STRICT] * len(suite.written) + [Reset.CHEAP] * len(suite.generated)
        return self._outcomes(suite.cases[start:], resets[start:])

    def stop(self) -> None:
        """End the calls that are under way. A later call starts a new process."""
        self.warm.close()
        self.clean.close()

    def for_explaining(self) -> Caller:
        """With what the play has left of the problem's `total_seconds`."""
        total = self.program.limits.total_seconds
        seconds = max(total - self.own_seconds, _SHARE_TO_EXPLAIN * total)
        return replace(self, deadline=time.monotonic() + seconds, most_own_seconds=self.own_seconds + seconds)

    @property
    def own_seconds(self) -> float:
        return sum(runner.own_seconds for runner in {self.warm, self.clean})

    @property
    def seconds_left(self) -> float:
        return min(self.deadline - time.monotonic(), self.most_own_seconds - self.own_seconds)

    @property
    def has_one_runner(self) -> bool:
        return self.warm is self.clean

    def _outcomes(self, cases: Sequence[Case], resets: Sequence[Reset]) -> Iterator[Outcome]:
        """Each runner starts on its first queue at once, so that two processes can use two cores."""
        keys = [self._queue_for(reset, index) for index, reset in enumerate(resets)]
        queues: dict[_Queue, list[bytes]] = {}
        for key, case in zip(keys, cases, strict=True):
            queues.setdefault(key, []).append(case.request)

        @cache
        def replies_of(key: _Queue) -> Iterator[Reply]:
            runner, reset = key
            return runner.run(queues[key], reset, self.array_form)

        for runner in dict.fromkeys(runner for runner, _ in queues):
            replies_of(next(key for key in queues if key[0] is runner))
        return (decide(next(replies_of(key)), case, self.checker) for key, case in zip(keys, cases, strict=True))

    def _queue_for(self, reset: Reset, index: int) -> _Queue:
        lane = self.program.adapter.lane(max(reset, self.weakest_reset), index)
        return self.clean if lane.is_clean else self.warm, lane.reset


@contextmanager
def caller_of(program: Program, checker: Checker, one_runner: bool = False) -> Iterator[Caller]:
    """With `one_runner`, only one process of the submission lives at a time."""
    with closing(Runner(program)) as warm, closing(Runner(program)) as clean:
        yield Caller(program, checker, warm, warm if one_runner else clean)
