"""Times calls inside one driver process, or runs of a whole program, and checks what they return."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...execution.program import Program
from ...execution.replies import Kind, Reply
from ...execution.sandbox.process import Job
from ...execution.session import LOAD_REQUEST, Session
from ...execution.whole.runs import run_of
from ...model import CompileError, JudgeError
from ...problem.case import Case
from ...problem.checker import Checker
from ..verdict import decide

_WRONG = "did not give the right answers while it was timed"


class Unfit(JudgeError):
    """The submission does not give the right answers when it is timed in this way."""


class Time(NamedTuple):
    """The seconds for a call, by two clocks."""

    inside: float  # This is the driver's figure, which the submission can forge.
    outside: float  # This is the supervisor's, which includes passing the input and the result.


@dataclass(frozen=True)
class Way:
    convention: int
    warm: bool  # Unless it is warm, the program is loaded anew for each batch.


class Timer:
    """Give it no input twice, and always call `close`."""

    def __init__(self, program: Program, checker: Checker, way: Way, core: int | None) -> None:
        def for_timing(job: Job) -> Job:
            return replace(job, core=core, environment={**job.environment, **program.language.timing_environment})

        self._session = Session(program, for_timing)
        self._program = program
        self._peak_of_runs = 0
        self._checker = checker
        self._way = way
        self._has_loaded = False

    def close(self) -> int:
        """Returns the peak of its resident bytes."""
        peak = self._session.close().peak
        return self._peak_of_runs or peak

    def time(self, batch: Sequence[Case]) -> Time:
        self._await_load()
        for request in self._requests([batch]):  # One at a time, so that no work can be done ahead of the clock.
            self._session.send([request])
            reply = self._session.receive()
        return Time(self._seconds_per_call(reply, batch), self._session.reply_seconds / len(batch))

    def begin(self, batches: Sequence[Sequence[Case]]) -> None:
        """These calls only warm it up."""
        self._await_load()
        self._session.send(self._requests(batches))

    def finish(self, batches: Sequence[Sequence[Case]]) -> None:
        replies = []
        while self._session.owes_replies:
            reply = self._session.receive()
            if reply.kind is not Kind.LOADED:
                replies.append(reply)
        if len(replies) != len(batches):
            raise self._failure("does not survive being called many times in one process")
        for reply, batch in zip(replies, batches, strict=True):
            self._seconds_per_call(reply, batch)

    def _await_load(self) -> None:
        with suppress(CompileError):
            self._has_loaded = self._has_loaded or self._session.await_load().kind is Kind.LOADED
        if not self._has_loaded:
            raise self._failure("failed to load")

    def _failure(self, what: str) -> JudgeError:
        return JudgeError(f"the baseline {what}") if self._program.build.is_baseline else Unfit(f"it {what}")

    def _requests(self, batches: Sequence[Sequence[Case]]) -> list[bytes]:
        requests = []
        for batch in batches:
            if not self._way.warm:
                requests.append(LOAD_REQUEST)
            inputs = b" ".join([self._program.request_for(case.request) for case in batch])
            count = b"" if self._program.language.is_whole else b"%d " % len(batch)
            requests.append(b"B%d %s%s" % (self._way.convention, count, inputs))
        return requests

    def _seconds_per_call(self, reply: Reply, batch: Sequence[Case]) -> float:
        if self._program.language.is_whole:
            return self._seconds_of_run(reply, *batch)
        nanoseconds, _, answers = reply.payload.partition(b" ")
        is_well_formed = reply.kind is Kind.TIMED and re.fullmatch(rb"\d{1,15}", nanoseconds)
        if not is_well_formed or not self._are_right(batch, answers):
            raise self._failure(_WRONG)
        return max(int(nanoseconds), 1) / 1e9 / len(batch)

    def _seconds_of_run(self, reply: Reply, case: Case) -> float:
        run = run_of(reply)
        if run is None or not decide(self._program.understood(reply), case, self._checker).passed:
            raise self._failure(_WRONG)
        self._peak_of_runs = max(self._peak_of_runs, run.peak)
        return max(run.nanoseconds, 1) / 1e9

    def _are_right(self, batch: Sequence[Case], answers: bytes) -> bool:
        try:
            return self._checker.accepts_encoded(batch, answers)
        except ValueError:
            return False
