"""One driver process, from its start to its end. Only this module writes the lines of the protocol."""

from __future__ import annotations

import os
import re
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ...model import CompileError, JudgeError
from ...text import clip
from ..adapters.adapter import Reset
from ..building.form_errors import Flaw, form_error
from ..program import Program
from ..sandbox.process import Cause, Ending, Job, Process
from . import replies
from .replies import Kind, Reply, Usage

_BYTES_AT_ONCE = 2**20  # Several processes hold a copy of what is sent, and a new process is sent it again.
_TOP_LEVEL = "Code at the top level runs when the file is loaded; keep test code under a main guard."
_OPERATIONS = {Reset.NONE: b"N", Reset.CHEAP: b"R", Reset.STRICT: b"F", Reset.PROCESS: b"F"}
_KINDS_BY_CAUSE = {
    Cause.CPU: Kind.CPU,
    Cause.WALL: Kind.WALL,
    Cause.MEMORY: Kind.MEMORY,
    Cause.OUTPUT: Kind.OUTPUT,
    Cause.DISK: Kind.DISK,
    Cause.PROCESSES: Kind.PROCESSES,
}


def new_job(program: Program) -> Job:
    return program.job(Path(tempfile.mkdtemp(prefix="run-", dir=program.build.scratch)))


class Session:
    """It starts loading the submission at once. Call `await_load` before `receive`, and always call `close`."""

    def __init__(self, program: Program, adjust: Callable[[Job], Job] | None = None) -> None:
        self._program = program
        job = new_job(program)
        self.folder = job.folder
        self.process = Process(program.build.sandbox, adjust(job) if adjust else job)
        self._secret = os.urandom(4).hex().encode()
        self._sent = 0
        self.own_seconds = 0.0  # The replies that were read cost this many. Work ahead of them does not count.
        self._awaited_tags: deque[bytes] = deque()
        self.ask_to_load()

    @property
    def owes_replies(self) -> bool:
        return bool(self._awaited_tags) and not self.process.is_closed

    @property
    def reply_seconds(self) -> float:
        """How long the last reply took, by a clock outside the submission's reach."""
        return self.process.reply_seconds

    def renew(self) -> None:
        """From here on it is as a new session."""
        self.process.renew()
        self.ask_to_load()

    def ask_to_load(self) -> None:
        self._send([b"L0"])

    def ask_to_call(self, requests: Iterable[bytes], reset: Reset, array_form: int) -> None:
        """It takes requests only until they fill a batch. The rest must be asked for once those are answered."""
        start = b"%s%d " % (_OPERATIONS[reset], array_form)
        adapter = self._program.adapter
        lines = []
        size = 0
        for request in requests:
            lines.append(start + adapter.payload(request, self.folder))
            size += len(lines[-1])
            if size > _BYTES_AT_ONCE or not adapter.works_ahead:
                break
        self._send(lines)

    def ask_to_time(self, requests: Sequence[bytes], array_form: int) -> None:
        self._send([b"B%d %s" % (array_form, self._program.adapter.timing_payload(requests, self.folder))])

    def ask_for_transcript(self, request: bytes) -> None:
        self._send([b"D0 " + request])

    def ask_to_try(self, requests: Iterable[bytes], array_form: int, is_watched: bool) -> None:
        """For the process of a language's `trials`."""
        self._send(b"%s%d %s" % (b"W" if is_watched else b"V", array_form, request) for request in requests)

    def _send(self, requests: Iterable[bytes]) -> None:
        lines = []
        for request in requests:
            tag = b"%s%x " % (self._secret, self._sent)
            self._sent += 1
            self._awaited_tags.append(tag)
            lines.append(tag + request + b"\n")
        self.process.send(b"".join(lines))

    def await_load(self) -> Reply:
        """LOADED, or else what ended the loading. Raises CompileError for a file that cannot be used."""
        if self.process.receive() != b"ready\n":
            raise self._failure_to_start()
        reply = self._next_reply()
        if reply.kind is Kind.NOT_LOADED:
            raise self._failure_to_load(reply.payload)
        return reply

    def receive(self) -> Reply:
        """The reply to the oldest open request. If the process has ended, this says how, and no more are owed."""
        return self._program.adapter.attended(self.process, self.folder, self._next_reply, self._program.limits)

    def only_call(self, request: bytes, array_form: int) -> tuple[Reply, Ending]:
        """Load, call once, and close. The ending's `head` then holds nothing that was printed while loading."""
        try:
            reply = self.await_load()
            if reply.kind is Kind.LOADED:
                self.ask_to_call([request], Reset.CHEAP, array_form)
                reply = self.receive()
        finally:
            ending = self.close()
        return reply, ending

    def _next_reply(self) -> Reply:
        line = self.process.receive()
        if line:
            self.own_seconds = self.process.own_seconds
            return replies.parse(line, self._awaited_tags.popleft(), self.process.reply_seconds)
        self._awaited_tags.clear()
        ending = self.close()
        usage = Usage(ending.own_seconds - self.own_seconds, ending.peak)
        self.own_seconds = ending.own_seconds
        return self._reply_for(ending)._replace(usage=usage)

    def close(self) -> Ending:
        return self.process.close()

    def _failure_to_start(self) -> JudgeError:
        """No code of the submission has run yet, so the fault is the machine's."""
        ending = self.close()
        title = self._program.language.title
        printed = clip(ending.head.decode(errors="replace").strip(), 600)
        return JudgeError(f"the {title} driver did not start ({ending.cause.value}): {printed}")

    def _failure_to_load(self, payload: bytes) -> CompileError:
        program = self._program
        word, _, detail = payload.partition(b" ")
        if not detail:
            flaw = Flaw(replies.text_of(word))
            return form_error(flaw, program.build.class_source, program.build.target, program.adapter.stub())
        fault = program.clarify(replies.fault_of(detail))
        return CompileError(fault.with_hint(_TOP_LEVEL) if word == b"top-level" and not fault.has_hint else fault)

    def _reply_for(self, ending: Ending) -> Reply:
        if ending.cause is not Cause.EXIT:
            return Reply(_KINDS_BY_CAUSE.get(ending.cause, Kind.PROTOCOL))
        language = self._program.language
        if _died_saying(ending, language.out_of_memory):
            return Reply(Kind.MEMORY)
        if _died_saying(ending, language.stack_overflow):
            return replies.crash(replies.STACK_OVERFLOW)
        return Reply(Kind.PROCESS_DIED, b"%d" % ending.code)


def _died_saying(ending: Ending, pattern: bytes | None) -> bool:
    if ending.code == 0 or pattern is None:
        return False
    return bool(re.search(pattern, ending.head + ending.tail))
