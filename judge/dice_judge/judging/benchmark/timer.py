"""Times calls inside one driver process, and checks what they return."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from ...execution.program import Program
from ...execution.replies import Reply
from ...execution.session import Session
from ...model import JudgeError
from ...problem import wire
from ...problem.suite import Case
from ...problem.values import matches


class Unfit(JudgeError):
    """The program does not give the right answers when it is timed in this way."""


class Timer:
    """Give it no input twice, and always call `close`. Unless `warm`, each batch loads the program anew."""

    def __init__(self, program: Program, convention: int, warm: bool, core: int | None) -> None:
        steady = program.language.timing_environment
        self._session = Session(program, lambda job: replace(job, core=core, environment={**job.environment, **steady}))
        self._returns, self._convention, self._warm = program.shop.signature.returns, convention, warm
        self._loaded = False

    def close(self) -> int:
        """Returns the peak of its resident bytes."""
        return self._session.close().peak

    def time(self, batches: Sequence[Sequence[Case]]) -> list[float]:
        """Seconds for a call, in each batch."""
        if not self._loaded and self._session.load().kind != "loaded":
            raise JudgeError("it failed to load")
        self._loaded = True
        requests: list[bytes] = []
        for batch in batches:
            requests += [b"L0"] * (not self._warm)
            requests.append(b"B%d %d %s" % (self._convention, len(batch), b" ".join(case.request for case in batch)))
        replies = [reply for reply in self._session.ask(requests) if reply.kind != "loaded"]
        if len(replies) != len(batches):
            raise Unfit("it does not survive being called many times in one process")
        return [self._checked(reply, batch) for reply, batch in zip(replies, batches, strict=True)]

    def _checked(self, reply: Reply, batch: Sequence[Case]) -> float:
        nanoseconds, _, results = reply.payload.partition(b" ")
        answers, types = b" ".join(case.answer for case in batch), [self._returns] * len(batch)
        try:
            right = results == answers or all(map(matches, types, *(wire.decode(types, v) for v in (answers, results))))
        except ValueError:
            right = False
        if not (right and reply.kind == "timed" and re.fullmatch(rb"\d{1,15}", nanoseconds)):
            raise Unfit("it did not give the right answers while it was timed")
        return max(int(nanoseconds), 1) / 1e9 / len(batch)
