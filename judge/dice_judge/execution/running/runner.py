"""Makes calls to a program, and knows of each whether an earlier one can have had a hand in it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto

from ...model import CompileError
from ..adapters.adapter import Reset
from ..program import Program
from . import replies
from .replies import Kind, Reply
from .session import Session

_SUMS = (Kind.PROCESSES, Kind.MEMORY)  # These limits also count the processes that earlier forks left running.
_ENDLESS = (Kind.CPU, Kind.WALL, Kind.CRASH)  # Where nothing is reset, to find leftovers, these are not excused.


class State(Enum):
    """The life of a runner's process. It moves down this list, and from anywhere back to STOPPED."""

    STOPPED = auto()  # There is no process.
    LOADING = auto()  # It has not yet said whether the submission loaded.
    CLEAN = auto()  # It has made no call.
    FORKED = auto()  # Only its forks have made calls.
    USED = auto()  # It has made a call, so the next one may meet leftovers.


class Runner:
    """Starts a process whenever it needs one. Always call `close`."""

    def __init__(self, program: Program) -> None:
        self._may_grow_stack = program.language.tries_small_stack
        self._program = replace(program, has_small_stack=self._may_grow_stack)
        self._may_stop_filling = program.fills_much and program.patience is None
        self._state = State.STOPPED
        self._session: Session | None = None
        self.has_loaded = False  # The submission has loaded in one of its processes.
        self._has_outgrown_cheap_reset = False
        self._seconds_of_ended = 0.0
        self.has_printed = False  # One of its processes that have ended printed something.
        self.peak = 0  # None of those had more resident bytes.

    @property
    def own_seconds(self) -> float:
        """What the replies so far have cost the submission, in all its processes."""
        return self._seconds_of_ended + (self._session.own_seconds if self._session else 0.0)

    def run(self, requests: Iterable[bytes], reset: Reset, array_form: int = 0) -> Iterator[Reply]:
        """One reply for each request. The work starts at once, and the next `run` drops what is left unread."""
        waiting = deque(requests)
        if waiting:
            self._send(waiting, reset, array_form)
        return self._collect(waiting, reset, array_form)

    def close(self) -> None:
        session = self._session
        self._session = None
        self._state = State.STOPPED
        if session:
            self._seconds_of_ended += session.own_seconds
            ending = session.close()
            self.has_printed |= bool(ending.tail)
            self.peak = max(self.peak, ending.peak)

    def _collect(self, waiting: deque[bytes], reset: Reset, array_form: int) -> Iterator[Reply]:
        overflow = None  # The call in hand overflowed the small stack, and is being made with the whole one.
        while waiting:
            if not self._owes_replies():
                self._send(waiting, reset, array_form)
            reply = self._receive(reset)
            is_sought = reset is Reset.NONE and reply.kind in _ENDLESS
            is_sought |= reply.kind is Kind.CPU and self._program.patience is not None
            if reply.kind.is_costly and not reply.fresh and not is_sought:
                # Leftovers may have caused this, so the same call is made again in a new process.
                self._has_outgrown_cheap_reset = True
                continue
            if reply.kind in (Kind.CPU, Kind.MEMORY) and self._may_stop_filling:
                self._may_stop_filling = False
                self._program.stop_filling()
                continue
            if reply.kind is Kind.CRASH and self._may_grow_stack and not is_sought:
                overflow = reply
                self._may_grow_stack = False
                self._program = replace(self._program, has_small_stack=False)
                continue
            if overflow and reply.kind.is_costly:
                # The recursion seems endless. The small stack shows that sooner, and never as a time-out.
                reply = overflow
                self._program = replace(self._program, has_small_stack=True)
            overflow = None
            waiting.popleft()
            if waiting and self._can_go_on(reset) and not self._owes_replies():
                self._send(waiting, reset, array_form)  # It then works while this reply is checked.
            yield reply

    def _send(self, waiting: deque[bytes], reset: Reset, array_form: int) -> None:
        """Send as many of the requests as one process may answer."""
        in_forks = self._uses_forks(reset)
        one_per_process = reset is Reset.PROCESS and not in_forks
        must_be_clean = in_forks or one_per_process
        if self._owes_replies() or (must_be_clean and self._state is State.USED):
            self.close()
        if self._session is None:
            self._session = Session(self._program)
            self._state = State.LOADING
        requests = [waiting[0]] if one_per_process else waiting
        self._session.ask_to_call(requests, Reset.STRICT if in_forks else reset, array_form)

    def _receive(self, reset: Reset) -> Reply:
        assert self._session
        if self._state is State.LOADING:
            failure = self._finish_loading(self._session)
            if failure:
                self.close()
                return Reply(failure.kind, failure.payload, fresh=True)
            self._state = State.CLEAN
        kind, payload, _, usage = self._program.adapter.understood(self._session.receive(), self._program.build)
        if kind is Kind.STOPPED and self._program.patience is None:
            kind = Kind.PROTOCOL  # Only the submission can have written that.
        fresh = self._is_fresh(kind, reset)
        if kind.is_costly or self._session.process.is_closed:
            self.close()
        else:
            self._state = State.FORKED if self._uses_forks(reset) else State.USED
        return Reply(kind, payload, fresh, usage)

    def _is_fresh(self, kind: Kind, reset: Reset) -> bool:
        if self._state is State.FORKED and self._uses_forks(reset):
            return kind not in _SUMS
        # A write to the judge's channel counts as fresh, since no second try could excuse it.
        return self._state is State.CLEAN or kind is Kind.PROTOCOL

    def _finish_loading(self, session: Session) -> Reply | None:
        """How loading failed, if it did. That costs a process, so the reply is always a costly one."""
        try:
            reply = session.await_load()
        except CompileError as error:
            if not self.has_loaded:
                raise
            return replies.crash(f"The file loaded once, but not again: {error}")
        if reply.kind is Kind.LOADED:
            self.has_loaded = True
            return None
        if reply.kind is Kind.ERROR:
            return Reply(Kind.CRASH, reply.payload)
        return reply if reply.kind.is_costly else Reply(Kind.PROTOCOL)  # No driver answers a load like that.

    def _can_go_on(self, reset: Reset) -> bool:
        return self._state is State.FORKED or (self._state is State.USED and reset is Reset.CHEAP)

    def _uses_forks(self, reset: Reset) -> bool:
        if not self._program.adapter.forks or reset is Reset.NONE:
            return False
        return reset is not Reset.CHEAP or self._has_outgrown_cheap_reset

    def _owes_replies(self) -> bool:
        return self._session is not None and self._session.owes_replies
