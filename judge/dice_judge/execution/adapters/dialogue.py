"""An interactive problem: the submission and the interactor run in sandboxes of their own, and the judge relays.

Each program reads one named pipe and writes another. The judge holds their other ends, so it sees the dialogue, and
knows which side ended first.
"""

from __future__ import annotations

import os
import select
import time
from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...model import EXCERPT_CHARACTERS, Counterexample
from ...problem.base import Answer, Case, Checked, Checker, Limits
from ...problem.on_files.file_problem import path_of, start_of
from ...text import clip
from ..building.build import Build
from ..language import Language
from ..running.replies import Kind, Reply, Usage
from ..sandbox.process import MIB, Job, Process
from .adapter import Lane, Reset
from .on_files import FileAdapter, inbox_of, payload_naming
from .stdio import Run, run_of

TO_PROGRAM = "input"
_FROM_PROGRAM = "output"
_MOST_BYTES = 128 * MIB  # Each side may say this much in a case.
_SLEEP_SECONDS = 300  # Waiting for the other side is no fault. This only ends a dialogue that crawls.
_LOOK_SECONDS = 0.02  # After so long a silence, the judge looks whether either side is at work.
_STALLED_SECONDS = 1.0
_SETTLED_SECONDS = 0.06  # An interactor that is idle for so long has heard all that was said.
_KEPT_TURNS = 40
_KEPT_BYTES = 4096
_SHOWN_LINES = 10


def with_pipes(job: Job) -> Job:
    """For either side. The job has its inbox already."""
    inbox = inbox_of(job.folder)
    for name in (TO_PROGRAM, _FROM_PROGRAM):
        os.mkfifo(inbox / name, 0o600)
    environment = {**job.environment, "DICE_JUDGE_PIPE": str(inbox / _FROM_PROGRAM)}
    return replace(job, environment=environment, pipes=[inbox / _FROM_PROGRAM], sleep_seconds=_SLEEP_SECONDS)


class Turn(NamedTuple):
    """The interactor, once it has been started on a case."""

    process: Process
    inbox: Path
    # This waits for its end, and says why it rejects the submission, if it does. Raises JudgeError for its own fault.
    finish: Callable[[], str | None]
    abandon: Callable[[], None]


class Interactor(Checker):
    """It gives its verdict during the dialogue. So an output is a file that holds that verdict, and the dialogue."""

    is_interactive = True
    shows_inputs = True

    @abstractmethod
    def start(self, request: bytes) -> Turn: ...

    def check_output(self, case: Case, output: bytes) -> Checked:
        reason, _, dialogue = path_of(output).read_bytes().partition(b"\0")
        return Checked(Answer.WRONG, dialogue, reason.decode()) if reason else Checked(Answer.RIGHT)


class DialogueAdapter(FileAdapter):
    def __init__(self, language: Language, interactor: Interactor) -> None:
        super().__init__(language)
        self._interactor = interactor
        self._requests: dict[Path, bytes] = {}  # Each process's folder has the input in hand, which it never sees.

    def prepared(self, job: Job, limits: Limits) -> Job:
        return with_pipes(super().prepared(job, limits))

    def lanes(self, reset: Reset) -> Sequence[Lane]:
        """The interactor takes the other core."""
        return [Lane(is_clean=True, reset=Reset.PROCESS)]

    def payload(self, request: bytes, folder: Path) -> bytes:
        self._requests[folder] = request
        return payload_naming(os.fsencode(inbox_of(folder) / TO_PROGRAM))

    def attended(self, process: Process, folder: Path, next_reply: Callable[[], Reply], limits: Limits) -> Reply:
        """As on Kattis, the side that fails first gives the verdict."""
        turn = self._interactor.start(self._requests.pop(folder))
        with ExitStack() as stack:
            stack.callback(turn.abandon)  # This does nothing once it has finished.
            own = stack.enter_context(closing(_Side(">", process, inbox_of(folder))))
            other = stack.enter_context(closing(_Side("<", turn.process, turn.inbox)))
            relay = _Relay(own, other)
            reply = None
            if relay.until_end_of(own, other) is own:
                reply = next_reply()
                # What it said before it failed may have been wrong already.
                if _has_failed(reply) and relay.until_end_of(other, patience=_SETTLED_SECONDS) is None:
                    return reply
                other.hang_up()
                relay.until_end_of(other)
            if not other.has_ended:
                return _stopped(process, Kind.OUTPUT if own.said > _MOST_BYTES else Kind.STALLED)
            reason = turn.finish()
            if reply is None:
                own.hang_up()
                if relay.until_end_of(own, seconds=_SETTLED_SECONDS if reason else None):
                    reply = next_reply()
                elif not reason:
                    return _stopped(process, Kind.OUTPUT if own.said > _MOST_BYTES else Kind.STALLED)
            reply = reply or _stopped(process, Kind.STALLED)
        if _has_failed(reply) and not reason:
            return reply
        record = folder.with_suffix(".dialogue")
        record.write_bytes(f"{reason or ''}".replace("\0", " ").encode() + b"\0" + relay.last_lines())
        run = run_of(reply) or Run(0, 0, round(1e9 * reply.usage.seconds), reply.usage.peak, 0, b"", "")
        return run._replace(status=0, output=os.fsencode(record), errors="").as_reply

    def example(self, build: Build, case: Case, reply: Reply, array_form: int) -> Counterexample:
        secret = clip(start_of(case.request), EXCERPT_CHARACTERS) if self._interactor.shows_inputs else ""
        dialogue = reply.payload.decode(errors="replace") if reply.kind is Kind.VALUE else ""
        return Counterexample({}, None, None, call=secret, from_files=True, dialogue=dialogue)


def _has_failed(reply: Reply) -> bool:
    run = run_of(reply)
    return run is None or run.status != 0


def _stopped(process: Process, kind: Kind) -> Reply:
    before = process.own_seconds
    ending = process.close()
    return Reply(kind, usage=Usage(ending.own_seconds - before, ending.peak))


class _Side:
    """The judge's ends of one program's pipes. Always call `close`."""

    def __init__(self, sign: str, process: Process, inbox: Path) -> None:
        self.sign = sign
        self.process = process
        self.has_ended = False
        self.is_silent = False  # It has closed its output.
        self.said = 0
        self.unsent = bytearray()
        self._wants_to_hang_up = False
        # With a reader of its own, the pipe keeps what the program has not read, and a write never fails.
        self._spare = os.open(inbox / TO_PROGRAM, os.O_RDONLY | os.O_NONBLOCK)
        self.ear: int | None = os.open(inbox / TO_PROGRAM, os.O_WRONLY | os.O_NONBLOCK)
        self.mouth = os.open(
            inbox / _FROM_PROGRAM, os.O_RDONLY | os.O_NONBLOCK
        )  # The program starts once this is open.

    def hang_up(self) -> None:
        """Its input ends after all that was said to it."""
        self._wants_to_hang_up = True
        self.tell(b"")

    def tell(self, data: bytes) -> None:
        if self.ear is None or self.has_ended:
            return
        self.unsent += data
        try:
            del self.unsent[: os.write(self.ear, self.unsent[: 2**16])]
        except BlockingIOError:
            return
        if self._wants_to_hang_up and not self.unsent:
            os.close(self.ear)
            self.ear = None

    def close(self) -> None:
        for fd in (self._spare, self.ear, self.mouth):
            if fd is not None:
                os.close(fd)


class _Relay:
    def __init__(self, own: _Side, other: _Side) -> None:
        self._own = own
        self._listeners = {own: other, other: own}
        self._turns: deque[tuple[str, bytes]] = deque(maxlen=_KEPT_TURNS)

    def until_end_of(
        self, *sides: _Side, patience: float = _STALLED_SECONDS, seconds: float | None = None
    ) -> _Side | None:
        """The first to end. None if both have been idle for `patience`, one says too much, or the seconds are up."""
        deadline = time.monotonic() + seconds if seconds else None
        idle = 0.0
        while idle < patience and not (deadline and time.monotonic() > deadline):
            alive = [side for side in self._listeners if not side.has_ended]
            mouths = {side.mouth: side for side in self._listeners if not side.is_silent}
            ears = {side.ear: side for side in alive if side.unsent and side.ear is not None}
            ends = {side.process.fileno(): side for side in sides}
            readable, writable, _ = select.select([*mouths, *ends], ears, [], _LOOK_SECONDS)
            for fd in writable:
                ears[fd].tell(b"")
            speakers = [mouths[fd] for fd in readable if fd in mouths]
            for speaker in speakers:
                self._pass_on(speaker)
                if speaker.said > _MOST_BYTES:
                    return None
            for side in (side for fd, side in ends.items() if fd in readable and side not in speakers):
                side.has_ended = True
                return side
            if readable or writable:
                idle = 0.0
            elif not any(side.process.is_at_work() for side in alive):
                idle += _LOOK_SECONDS
        return None

    def _pass_on(self, speaker: _Side) -> None:
        data = os.read(speaker.mouth, 2**16)
        if not data:
            speaker.is_silent = True
            # A crash closes the submission's output too, so the interactor learns of that only once it has ended.
            if speaker is not self._own:
                self._own.hang_up()
            return
        speaker.said += len(data)
        self._listeners[speaker].tell(data)
        if self._turns and self._turns[-1][0] == speaker.sign:
            data = self._turns.pop()[1] + data
        self._turns.append((speaker.sign, data[-_KEPT_BYTES:]))

    def last_lines(self) -> bytes:
        """As in a package's .interaction files, `>` starts a line of the submission's, and `<` one of the other's."""
        lines = [f"{sign} {line.decode(errors='replace')}" for sign, data in self._turns for line in data.splitlines()]
        shown = [clip(line, 200) for line in lines[-_SHOWN_LINES:]]
        return "\n".join(["..."] * (len(lines) > _SHOWN_LINES) + shown).encode()
