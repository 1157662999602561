"""One driver process, from its start to its end."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence

from ..model import CompileError, JudgeError
from ..text import clip
from . import replies
from .advice import form_error, with_hint
from .program import Program
from .replies import Reply
from .sandbox.process import Ending, Job, Process

_STACK_OVERFLOW = Reply("crash", b"0 Stack overflow: the recursion is endless or too deep.")
_TOP_LEVEL = "Code at the top level runs when the file is loaded; keep test code under a main guard."


class Session:
    """Always call `close`."""

    def __init__(self, program: Program, adjust: Callable[[Job], Job] = lambda job: job) -> None:
        self.program = program
        self._nonce = os.urandom(4).hex().encode()
        folder = program.shop.scratch / f"run-{self._nonce.decode()}"
        folder.mkdir()
        self._process = Process(program.shop.sandbox, adjust(program.job(folder)))
        self._sent = 0
        self._ready = False
        self._loading = self.ask([b"L0"])

    def load(self) -> Reply:
        """The first reply: `loaded`, or how the process ended. Raises CompileError for an unusable file."""
        (reply,) = self._loading
        if reply.kind != "form":
            return reply
        shop, language = self.program.shop, self.program.language
        cause, _, detail = reply.payload.partition(b" ")
        if not detail:
            raise form_error(replies.text_of(cause), shop.source, shop.signature, language.stub(shop.signature))
        reported = replies.fault_of(detail)
        fault = language.clarify(shop, reported)
        unexplained = cause == b"top-level" and fault == reported
        advice = with_hint(fault.text, _TOP_LEVEL) if unexplained else fault.text
        raise CompileError(advice, fault.lines[0] if fault.lines else None)

    def ask(self, requests: Sequence[bytes]) -> Iterator[Reply]:
        """Sends at once. A reply for each request; fewer if the process ends, and then the last one says how."""
        tags = [b"%s%x " % (self._nonce, self._sent + index) for index in range(len(requests))]
        self._sent += len(requests)
        self._process.send(b"".join([b"%s%s\n" % pair for pair in zip(tags, requests, strict=True)]))
        return self._replies(tags)

    def _replies(self, tags: list[bytes]) -> Iterator[Reply]:
        read = self._process.replies.readline
        if not self._ready and read() != b"ready\n":  # no code of the submission has run yet
            ending = self.close()
            said = clip(ending.head.decode(errors="replace").strip(), 600)
            raise JudgeError(f"the {self.program.language.title} driver did not start ({ending.cause}): {said}")
        self._ready = True
        for tag in tags:
            if not (line := read()):
                yield self._how_it_ended()
                return
            yield replies.parse(line, tag)

    def close(self) -> Ending:
        return self._process.close()

    def _how_it_ended(self) -> Reply:
        ending, language = self.close(), self.program.language
        if ending.cause != "exit":
            return Reply(ending.cause)
        last_words = (language.out_of_memory, Reply("memory")), (language.stack_overflow, _STACK_OVERFLOW)
        for pattern, reply in last_words:
            if ending.code and pattern and re.search(pattern, ending.head + ending.tail):
                return reply
        return Reply("ended", b"%d" % ending.code)
