"""Tries many versions of a submission on a few cases, in one process. Its work is counted in steps, and not timed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ...execution.running.replies import Kind
from ...execution.running.session import Session
from ...model import JudgeError
from ...problem.base import Answer, Case
from ..caller import Caller

# The search may take so many steps. A character to compile counts as one, since it takes as long.
_BUDGET = 2_500_000
_RESERVE = 1_250_000  # Only the versions that have passed a case may use these steps too.
_STEPS_PER_CALL = 200
_BATCH = 40
_MOST_LOST_PROCESSES = 1
_MOST_SECONDS = 3  # Of the process's own. This ends a search whose time goes to what steps miss, such as `sleep`.
_SECONDS_FOR_A_VERSION = 0.5  # Only a step that nothing can interrupt, such as `sum(range(10**12))`, takes so long.


class Version(NamedTuple):
    path: str  # This is that of the changed file. It is empty for the main one.
    text: str


class Call(NamedTuple):
    steps: int
    lines: frozenset[int]
    answer: bytes | None


class Screen:
    """Always call `close`."""

    def __init__(self, caller: Caller) -> None:
        program = caller.program
        assert program.language.trials
        launch = program.language.trials(program.build, program.launch)
        self._program = replace(program, launch=launch).with_seconds(_SECONDS_FOR_A_VERSION)
        self._caller = caller
        self._session: Session | None = Session(self._program)  # It starts while the edits are made.
        self._is_loaded = False
        self._lost_processes = 0
        self._seconds_of_ended = 0.0
        self._is_right: dict[tuple[bytes, bytes], bool] = {}
        self._compiled: set[Version] = set()
        self.steps = 0

    @property
    def _is_exhausted(self) -> bool:
        seconds = self._seconds_of_ended + (self._session.own_seconds if self._session else 0)
        return self.steps > _BUDGET + _RESERVE or self._lost_processes > _MOST_LOST_PROCESSES or seconds > _MOST_SECONDS

    def close(self) -> None:
        if self._session:
            self._seconds_of_ended += self._session.own_seconds
            self._session.close()
        self._session = None

    def watch(self, version: Version, cases: Sequence[Case], most_steps: int) -> list[Call]:
        """Each case gets so many steps. The list is empty if the process ends."""
        return next(self._calls([version], cases, most_steps, is_watched=True), [])

    def passing(self, versions: Sequence[Version], cases: Sequence[Case], most_steps: int) -> list[Version]:
        """Those that answer all the cases rightly, within so many steps in all."""
        results = zip(versions, self._calls(versions, cases, most_steps), strict=False)
        return [one for one, calls in results if len(calls) == len(cases) and all(map(self.is_right, cases, calls))]

    def is_right(self, case: Case, call: Call) -> bool:
        if call.answer is None:
            return False
        key = case.request, call.answer
        if key not in self._is_right:
            checker = self._caller.checker
            check = checker.check_output if self._program.adapter.target.is_program else checker.check_value
            self._is_right[key] = False
            with suppress(JudgeError):  # A hook's message could quote the answer.
                self._is_right[key] = check(case, call.answer).answer is Answer.RIGHT
        return self._is_right[key]

    def _calls(
        self, versions: Sequence[Version], cases: Sequence[Case], most_steps: int, is_watched: bool = False
    ) -> Iterator[list[Call]]:
        """For each version, as far as the budget goes. The process works on one batch while another is read."""
        done = sent = 0
        while done < len(versions):
            if self._is_exhausted:
                self.close()
                return
            if self._session is None:
                self._session, self._is_loaded, sent = Session(self._program), False, done
            batch = versions[sent : sent + _BATCH]
            if batch and sent - done < _BATCH and (self.steps <= _BUDGET or batch[0] in self._compiled):
                self._send(self._session, batch, cases, most_steps, is_watched)
                sent += len(batch)
            if sent == done:
                return
            calls = self._next_calls(self._session)
            self._charge(versions[done], calls, cases)
            done += 1
            yield calls

    def _send(
        self, session: Session, batch: Sequence[Version], cases: Sequence[Case], most_steps: int, is_watched: bool
    ) -> None:
        inputs = [_as_field(self._program.adapter.payload(case.request, session.folder)) for case in cases]
        requests = []
        for path, text in batch:
            requests.append(
                b" ".join([b"%d" % most_steps, _as_field(path.encode()), _as_field(text.encode()), *inputs])
            )
        session.ask_to_try(requests, self._caller.array_form, is_watched)

    def _next_calls(self, session: Session) -> list[Call]:
        if not self._is_loaded:
            self._is_loaded = session.await_load().kind is Kind.LOADED
        reply = session.receive()
        if reply.kind is Kind.VALUE:
            with suppress(ValueError):
                return list(map(_call_in, reply.payload.split()))
        self.close()
        self._lost_processes += 1
        return []

    def _charge(self, version: Version, calls: Sequence[Call], cases: Sequence[Case]) -> None:
        if version not in self._compiled:
            self._compiled.add(version)
            self.steps += len(version.text)
        for call, case in zip(calls, cases, strict=False):
            self.steps += _STEPS_PER_CALL + max(0, call.steps) + len(case.request)


def most_versions(characters: int) -> int:
    """The budget covers no more than these, of a text of this length."""
    return _BUDGET // (characters + _STEPS_PER_CALL)


def _as_field(data: bytes) -> bytes:
    """A space ends it, so that no field of a request is empty."""
    return (data + b" ").hex().encode()


def _call_in(field: bytes) -> Call:
    """Raises ValueError."""
    steps, lines, answer = field.decode().split(":")
    ran = frozenset(map(int, filter(None, lines.split(","))))
    return Call(int(steps), ran, None if answer == "-" else bytes.fromhex(answer))
