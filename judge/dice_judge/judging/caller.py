"""Calls a program on cases, and decides the outcome of each."""

from __future__ import annotations

import math
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from itertools import cycle, islice

from ..execution.adapters.adapter import Reset
from ..execution.program import Program
from ..execution.running.replies import Reply
from ..execution.running.runner import Runner
from ..problem.base import Case, Checker, Suite
from ..records import record
from .verdict import Outcome, decide

_Queue = tuple[Runner, Reset]
_SHARE_TO_EXPLAIN = 0.2  # However long the play took, the explanation gets this much of `total_seconds`.


@record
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
        return self._outcomes(cases, self._queues_for(reset, len(cases)))

    def call_alone(self, case: Case) -> Outcome:
        (outcome,) = self.call([case], Reset.PROCESS)
        return outcome

    def call_suite(self, suite: Suite, start: int = 0) -> Iterator[Outcome]:
        """The case files get the strict reset, and the many generated cases the weakest that is allowed."""
        keys = self._queues_for(Reset.STRICT, len(suite.written)) + self._queues_for(Reset.CHEAP, len(suite.generated))
        return self._outcomes(suite.cases[start:], keys[start:])

    def stop(self) -> None:
        """End the calls that are under way. A later call starts a new process."""
        self.warm.close()
        self.clean.close()

    @contextmanager
    def with_patience(self, seconds: float) -> Iterator[Caller]:
        """One with a process of its own, in which a call is stopped after so much CPU time."""
        with caller_of(self.program.with_patience(seconds), self.checker, one_runner=True) as hasty:
            yield replace(hasty, array_form=self.array_form, weakest_reset=Reset.STRICT)

    def for_explaining(self) -> Caller:
        """With what the play has left of the problem's `total_seconds`."""
        total = self.program.limits.total_seconds
        seconds = max(total - self.own_seconds, _SHARE_TO_EXPLAIN * total)
        return replace(self, deadline=time.monotonic() + seconds, most_own_seconds=self.own_seconds + seconds)

    @property
    def own_seconds(self) -> float:
        return self.warm.own_seconds + (0 if self.warm is self.clean else self.clean.own_seconds)

    @property
    def peak(self) -> int:
        """The most resident bytes of any process that has ended."""
        return max(self.warm.peak, self.clean.peak)

    @property
    def seconds_left(self) -> float:
        return min(self.deadline - time.monotonic(), self.most_own_seconds - self.own_seconds)

    @property
    def has_loaded(self) -> bool:
        return self.warm.has_loaded or self.clean.has_loaded

    @property
    def has_one_runner(self) -> bool:
        return self.warm is self.clean

    def _queues_for(self, reset: Reset, count: int) -> list[_Queue]:
        """One for each of so many calls."""
        lanes = self.program.adapter.lanes(max(reset, self.weakest_reset))
        queues = [(self.clean if lane.is_clean else self.warm, lane.reset) for lane in lanes]
        return list(islice(cycle(queues), count))

    def _outcomes(self, cases: Sequence[Case], keys: Sequence[_Queue]) -> Iterator[Outcome]:
        """Each runner starts on its first queue at once, so that two processes can use two cores."""
        requests: dict[_Queue, list[bytes]] = defaultdict(list)
        for key, case in zip(keys, cases, strict=True):
            requests[key].append(case.request)

        @cache
        def replies_of(key: _Queue) -> Iterator[Reply]:
            runner, reset = key
            return runner.run(requests[key], reset, self.array_form)

        first_keys: dict[Runner, _Queue] = {}
        for key in requests:
            replies_of(first_keys.setdefault(key[0], key))
        return (decide(next(replies_of(key)), case, self.checker) for key, case in zip(keys, cases, strict=True))


@contextmanager
def caller_of(program: Program, checker: Checker, one_runner: bool = False) -> Iterator[Caller]:
    """With `one_runner`, only one process of the submission lives at a time."""
    with closing(Runner(program)) as warm, closing(Runner(program)) as clean:
        yield Caller(program, checker, warm, warm if one_runner else clean)
