"""Calls a program on cases, and decides the outcome of each."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

from ..execution.program import Program
from ..execution.replies import Reply
from ..execution.runner import Reset, Runner
from ..problem.checker import Case, Checker
from ..problem.suite import Suite
from .verdict import Outcome, decide

_SHARE_TO_EXPLAIN = 0.2  # However long the play took, the explanation gets this much of `total_seconds`.


@dataclass(frozen=True)
class Caller:
    """One way to call a program. A copy with another convention or reset shares its processes."""

    program: Program
    checker: Checker
    warm: Runner  # Its process makes call after call.
    clean: Runner  # Its processes make one call each, or none but in forks.
    convention: int = 0
    weakest_reset: Reset = Reset.CHEAP
    # These two end an explanation. The first is on the wall clock, so nothing that a grade rests on may heed it.
    deadline: float = math.inf
    most_own_seconds: float = math.inf

    def call(self, cases: Sequence[Case], reset: Reset = Reset.CHEAP) -> Iterator[Outcome]:
        """The work starts at once."""
        reset = Reset.PROCESS if self.program.language.is_whole else max(reset, self.weakest_reset)
        requests = [case.request for case in cases]
        if self.program.language.is_whole and not self.has_one_runner and len(requests) > 1:
            replies = self._run_on_both(requests)
        else:
            replies = self._runner_for(reset).run(requests, reset, self.convention)
        return (decide(reply, case, self.checker) for reply, case in zip(replies, cases, strict=True))

    def call_alone(self, case: Case) -> Outcome:
        (outcome,) = self.call([case], Reset.PROCESS)
        return outcome

    def call_suite(self, suite: Suite, start: int = 0) -> Iterator[Outcome]:
        """The case files get the strict reset, and the many generated cases the weakest that is allowed."""
        if self.program.language.is_whole:
            yield from self.call(suite.cases[start:])
            return
        generated_cases = suite.cases[max(start, len(suite.written)) :]
        written = self.call(suite.written[start:], Reset.STRICT)
        if self._runner_for(max(Reset.STRICT, self.weakest_reset)) is self._runner_for(self.weakest_reset):
            yield from written
            yield from self.call(generated_cases)
        else:
            generated = self.call(generated_cases)  # Two processes can use two cores.
            yield from written
            yield from generated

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

    def _run_on_both(self, requests: list[bytes]) -> Iterator[Reply]:
        """A whole program starts anew for each case, so two runners take turns, on a core each."""
        halves = [self.warm.run(requests[::2], Reset.PROCESS), self.clean.run(requests[1::2], Reset.PROCESS)]
        return (next(halves[index % 2]) for index in range(len(requests)))

    def _runner_for(self, reset: Reset) -> Runner:
        is_fork = reset is Reset.STRICT and self.program.language.forks
        return self.clean if is_fork or reset is Reset.PROCESS else self.warm


@contextmanager
def caller_of(program: Program, checker: Checker, one_runner: bool = False) -> Iterator[Caller]:
    """With `one_runner`, only one process of the submission lives at a time."""
    with closing(Runner(program)) as warm, closing(Runner(program)) as clean:
        yield Caller(program, checker, warm, warm if one_runner else clean)
