"""Makes calls to a program, and starts it again whenever it ends."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from enum import IntEnum

from ..model import CompileError
from .program import Program
from .replies import Reply
from .session import Session

# The process survives these replies, and the next call costs no more than usual.
ORDINARY = frozenset({"value", "odd", "error", "exit", "died"})


class Reset(IntEnum):
    """What separates a call from the one before it."""

    CHEAP = 0  # the submission is loaded anew in the same process
    STRICT = 1  # a fork, or the best that the driver has
    PROCESS = 2


class Runner:
    """Always call `close`."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.convention = 0
        self.least = Reset.CHEAP  # rises once the cheap reset has proved too weak for this program
        self._session: Session | None = None
        self._loaded = False  # in this process
        self._has_loaded = False  # in any
        self._soiled = False  # this process has made a call itself, not only in forks

    def start(self) -> None:
        """Start the process ahead of its first call."""
        if self._session is None:
            self._session, self._loaded, self._soiled = Session(self.program), False, False

    def close(self) -> None:
        session, self._session = self._session, None
        if session:
            session.close()

    def run(self, requests: Sequence[bytes], reset: Reset) -> Generator[Reply, None, None]:
        """One reply a request. A costly failure in a used process counts only if it recurs in a new one."""
        done, forks = 0, self.program.language.forks
        while done < len(requests):
            reset = max(reset, self.least)
            forking, alone = forks and reset >= Reset.STRICT, not forks and reset == Reset.PROCESS
            if self._soiled and (forking or alone):
                self.close()
            if failure := self._load():
                done += 1
                yield failure
                continue
            assert self._session
            op = b"%s%d " % (b"R" if reset == Reset.CHEAP else b"F", self.convention)
            batch = [op + request for request in requests[done : done + 1 if alone else None]]
            last = done + len(batch)
            try:
                for kind, payload, _ in self._session.ask(batch):
                    fresh = forking or not self._soiled
                    self._soiled = not forking
                    if kind not in ORDINARY:
                        self.close()
                        if not fresh and kind != "protocol":
                            self.least = max(self.least, Reset.STRICT if forks else Reset.CHEAP)
                            break
                    done += 1
                    yield Reply(kind, payload, fresh or kind == "protocol")
                    if self._session is None:
                        break
            finally:
                if done < last:  # replies are still on their way
                    self.close()

    def _load(self) -> Reply | None:
        """None once a loaded process stands ready; else how loading failed."""
        self.start()
        assert self._session
        if self._loaded:
            return None
        try:
            reply = self._session.load()
        except CompileError as error:
            if not self._has_loaded:
                raise
            reply = Reply(
                "error", b"0 the file loaded once, but not again: " + str(error).encode(errors="replace")
            )
        if reply.kind == "loaded":
            self._loaded = self._has_loaded = True
            return None
        self.close()
        # An error here costs a process, so it must count among the costly ones; a value here is forged.
        kind = {"error": "crash", "died": "ended"}.get(
            reply.kind, "protocol" if reply.kind in ORDINARY else reply.kind
        )
        return Reply(kind, reply.payload, fresh=True)
