"""Plays a suite so that each outcome is the one that a new process would give."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing

from ..execution.program import Program
from ..execution.runner import ORDINARY, Reset, Runner
from ..model import JudgeError, Verdict
from ..problem.suite import Case, Suite
from .verdict import PASSED, Outcome, decide

# After this many costly failures the remaining cases are not run, and count as failed.
MAX_TIMEOUTS = 2
MAX_CRASHES = 8


class Trial:
    """Always call `close`."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.warm = Runner(program)
        self._clean = Runner(program)  # never makes two calls in one process
        self._deadline = time.monotonic() + program.shop.limits.total_seconds

    def close(self) -> None:
        try:
            self.warm.close()
        finally:
            self._clean.close()

    def play(self, suite: Suite) -> list[Outcome]:
        """The outcomes in the suite's order; fewer than its cases only after a failure."""
        outcomes = self._play_fresh(suite)
        for convention in range(1, self.program.language.conventions):
            if (first := first_failure(outcomes)) is None:
                break
            before = self.warm.convention, self.warm.least
            self.warm.convention = convention
            if _rank(self.alone(suite.cases[first])) > _rank(outcomes[first]):
                self.warm.least = Reset.CHEAP
                other = self._play_fresh(suite)
                if _merit(other) > _merit(outcomes):
                    outcomes = other
                    continue
            self.warm.convention, self.warm.least = before
        return outcomes

    def run(self, cases: Sequence[Case], reset: Reset = Reset.CHEAP) -> Generator[Outcome, None, None]:
        # Forks need a parent that has never made a call itself.
        clean = reset == Reset.PROCESS or (reset == Reset.STRICT and self.program.language.forks)
        runner, returns = self._clean if clean else self.warm, self.program.shop.signature.returns
        runner.convention = self.warm.convention
        with closing(runner.run([case.request for case in cases], reset)) as replies:
            for reply, case in zip(replies, cases, strict=True):
                yield decide(reply, case.answer, returns)

    def alone(self, case: Case) -> Outcome:
        (outcome,) = self.run([case], Reset.PROCESS)
        return outcome

    @property
    def overdue(self) -> bool:
        return time.monotonic() > self._deadline

    def _play_fresh(self, suite: Suite) -> list[Outcome]:
        """Use the cheapest reset whose first failure also happens alone."""
        for reset in (Reset.CHEAP, Reset.STRICT):
            self.warm.least = max(self.warm.least, reset)
            outcomes = self._play_once(suite)
            failures = [index for index, outcome in enumerate(outcomes) if outcome is not PASSED]
            suspect = next((index for index in failures if not outcomes[index].reply.fresh), None)
            if suspect is None or self.alone(suite.cases[suspect]).verdict is outcomes[suspect].verdict:
                return outcomes
        # Nothing short of a process for each case resets this submission. That is slow, so stop at a failure.
        self.warm.least = Reset.PROCESS
        with closing(self.run(suite.cases)) as slowly:
            for index, outcome in enumerate(slowly):
                if outcome is not PASSED:
                    return [*[PASSED] * index, outcome, *outcomes[index + 1 :]]
                self._refuse_if_overdue(index + 1, suite)
        return [PASSED] * len(suite.cases)

    def _play_once(self, suite: Suite) -> list[Outcome]:
        outcomes: list[Outcome] = []
        costly: Counter[bool] = Counter()
        written, generated = suite.cases[: suite.written], suite.cases[suite.written :]
        if self.program.language.forks:  # then the two halves use two processes, and can use two cores
            self.warm.send_ahead([case.request for case in generated])
        for cases, reset in ((written, Reset.STRICT), (generated, Reset.CHEAP)):
            with closing(self.run(cases, reset)) as played:
                for outcome in played:
                    outcomes.append(outcome)
                    if outcome.reply.kind not in ORDINARY:
                        costly[outcome.verdict is Verdict.TLE] += 1
                    too_costly = costly and (costly[True] >= MAX_TIMEOUTS or costly[False] >= MAX_CRASHES)
                    if too_costly or (self.overdue and first_failure(outcomes) is not None):
                        self.warm.close()
                        return outcomes
                    self._refuse_if_overdue(len(outcomes), suite)
        return outcomes

    def _refuse_if_overdue(self, passed: int, suite: Suite) -> None:
        """No call broke a limit, so this is not the submission's fault."""
        if self.overdue and passed < len(suite.cases):
            raise JudgeError(
                f"only {passed} of {len(suite.cases)} cases were done after "
                f"{self.program.shop.limits.total_seconds:g} s, all of them right and within the limits; "
                "to wait longer, raise limits.total_seconds in problem.yaml"
            )


def first_failure(outcomes: Sequence[Outcome]) -> int | None:
    return next((index for index, outcome in enumerate(outcomes) if outcome is not PASSED), None)


def _rank(outcome: Outcome) -> int:
    return {Verdict.AC: 2, Verdict.WA: 1}.get(outcome.verdict, 0)


def _merit(outcomes: Sequence[Outcome]) -> tuple[int, int]:
    return sum(outcome is PASSED for outcome in outcomes), sum(map(_rank, outcomes))
