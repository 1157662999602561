"""Makes calls to a program, and starts it again whenever it ends."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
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
        self._loaded = False
        self._loaded_before = False  # in an earlier process
        self._soiled = False  # this process has made a call itself, not only in forks
        self._ahead: Iterator[Reply] | None = None

    def close(self) -> None:
        session, self._session, self._ahead = self._session, None, None
        self._loaded = self._soiled = False
        if session:
            session.close()

    def send_ahead(self, requests: Sequence[bytes]) -> None:
        """Start on these in the background. Next comes `run` of the same with the cheap reset, or `close`."""
        if self._session is None and self.least == Reset.CHEAP:
            self._session = Session(self.program)
            self._ahead = self._ask(self._session, requests, Reset.CHEAP)

    def run(self, requests: Sequence[bytes], reset: Reset) -> Generator[Reply, None, None]:
        """One reply a request. A costly failure in a used process counts only if it recurs in a new one."""
        done, forks = 0, self.program.language.forks
        while done < len(requests):
            reset = max(reset, self.least)
            forking, alone = forks and reset >= Reset.STRICT, not forks and reset == Reset.PROCESS
            if self._soiled and (forking or alone):
                self.close()
            session = self._session = self._session or Session(self.program)
            if not self._loaded and (failure := self._load(session)):
                done += 1
                yield failure
                continue
            last = done + 1 if alone else len(requests)
            replies, self._ahead = self._ahead or self._ask(session, requests[done:last], reset), None
            try:
                for kind, payload, _ in replies:
                    fresh = forking or not self._soiled or kind == "protocol"  # no retry excuses that
                    self._soiled = not forking
                    if kind not in ORDINARY:
                        self.close()
                        if not fresh:
                            self.least = max(self.least, Reset.STRICT if forks else Reset.CHEAP)
                            break
                    done += 1
                    yield Reply(kind, payload, fresh)
                    if self._session is None:
                        break
            finally:
                if done < last:  # replies are still on their way
                    self.close()

    def _ask(self, session: Session, requests: Sequence[bytes], reset: Reset) -> Iterator[Reply]:
        op = b"%s%d " % (b"R" if reset == Reset.CHEAP else b"F", self.convention)
        return session.ask([op + request for request in requests])

    def _load(self, session: Session) -> Reply | None:
        """How loading failed, if it did."""
        try:
            reply = session.load()
        except CompileError as error:
            self.close()
            if not self._loaded_before:
                raise
            return Reply("crash", f"0 The file loaded once, but not again: {error}".encode(), fresh=True)
        if reply.kind == "loaded":
            self._loaded = self._loaded_before = True
            return None
        self.close()
        # An error here costs a process, so it counts among the costly ones. Any other ordinary reply is forged.
        kind = "crash" if reply.kind == "error" else "protocol" if reply.kind in ORDINARY else reply.kind
        return Reply(kind, reply.payload, fresh=True)
