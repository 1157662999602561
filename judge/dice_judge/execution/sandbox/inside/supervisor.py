"""Runs one command, enforces its limits, and ends all that it started.

Standard input carries the job, then request lines, which are passed on to the command's descriptor 3. The lines
that it writes to descriptor 4 go to standard output, and each starts its allowance of time and output anew. Before
each stand two figures that the command cannot forge: its own seconds so far, and the seconds that this reply took.
When the command ends, breaks a limit, or standard input closes (the judge is done, or dead), the whole process
group is killed and the facts go to standard error.
"""

from __future__ import annotations

import marshal
import os
import select
import sys
import time

from . import causes, confine
from .child import Child
from .meter import POLL_SECONDS, Meter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

KEPT_OUTPUT = 16 * 1024  # This much is kept of each end of what the command prints.
SECONDS_TO_REACT = 0.3
_BUSY_BYTES = 16 * 1024  # If this much moves at once, a pause could leave a pipe full or empty.
_FROM_JUDGE = 0
_TO_JUDGE = 1
_SIZE_DIGITS = 10  # The job's size comes before it, in this many digits.


class Supervisor:
    def __init__(self, spec: dict[str, Any]) -> None:
        self.child = Child(spec)
        self.meter = Meter(self.child, spec)
        for fd in (_TO_JUDGE, self.child.requests, self.child.replies, self.child.output):
            os.set_blocking(fd, False)
        self.open_pipes = [self.child.replies, self.child.output]
        self.for_child = bytearray()
        self.for_judge = bytearray()
        self.unfinished_reply = bytearray()
        self.replies_owed = 1  # The first says that the command is ready. A compiler never sends it.
        self.waiting_since = time.perf_counter()  # The oldest open request has had its turn since then.
        self.output_limit = spec["output"]
        self.reply_limit = spec["reply"]
        self.printed = 0  # It has printed this many bytes since its last reply.
        self.bytes_moved = 0  # So many passed through the pipes in this turn of the loop.
        self.last_signal = spec["last_signal"]
        self.head = b""
        self.tail = b""

    def watch(self) -> str:
        """Relay until the end, and return its cause."""
        while True:
            readable, writable = self._wait_for_pipes()
            self.bytes_moved = 0
            if _FROM_JUDGE in readable and not self._take_requests():
                return causes.CLOSED
            if self.for_child.startswith(causes.RENEW):
                return causes.RENEWED
            for fd in writable:
                self.bytes_moved += _send_some(fd, self.for_judge if fd == _TO_JUDGE else self.for_child)
            is_printing = self.child.output in readable and self._take_output()
            if self.child.replies in readable and self._take_replies():
                _send_some(_TO_JUDGE, self.for_judge)
            cause = self._cause_to_end()
            if cause in (causes.CPU, causes.WALL) and self.last_signal is not None:
                self.child.signal(self.last_signal)
                self.last_signal = None
                self.meter.allow_more(SECONDS_TO_REACT)
            elif cause:
                return cause
            if self.replies_owed > 16 and not is_printing and self.bytes_moved < _BUSY_BYTES:
                time.sleep(0.002)  # Let replies gather: waking for each costs more than most calls do.

    def renewed(self, spec: dict[str, Any]) -> Supervisor:
        """End the command, and start it again in the same sandbox. It gets the requests that have come since."""
        self.child.kill()
        for fd in (self.child.requests, self.child.replies, self.child.output):
            os.close(fd)
        supervisor = Supervisor(spec)
        supervisor.for_child = self.for_child.removeprefix(causes.RENEW)
        supervisor.replies_owed += self.replies_owed
        return supervisor

    def finish(self, cause: str) -> dict[str, Any]:
        """End the command, pass on its last replies, and return the facts."""
        self.child.kill()
        peak = max(self.meter.peak, self.child.reaped_peak)
        self._drain_pipes(take_replies=cause == causes.EXIT)
        if cause == causes.EXIT and self.unfinished_reply:
            cause = causes.PROTOCOL
        if cause != causes.CLOSED:
            self._flush_to_judge()
        code = os.waitstatus_to_exitcode(self.child.status or 0)
        printed = {"head": self.head, "tail": self.tail}
        return {"cause": cause, "code": code, "peak": peak, "own_seconds": self.meter.own_seconds, **printed}

    def _wait_for_pipes(self) -> tuple[list[int], list[int]]:
        sources = [_FROM_JUDGE]
        if len(self.for_judge) < self.reply_limit:
            sources += self.open_pipes
        sinks = []
        if self.for_child:
            sinks.append(self.child.requests)
        if self.for_judge:
            sinks.append(_TO_JUDGE)
        # Once its pipes are closed, its exit is probably near.
        timeout = POLL_SECONDS if self.open_pipes else 0.0005
        readable, writable, _ = select.select(sources, sinks, [], timeout)
        return readable, writable

    def _cause_to_end(self) -> str | None:
        if self.printed > self.output_limit or len(self.unfinished_reply) > self.reply_limit:
            return causes.OUTPUT
        if self.replies_owed < 0:
            return causes.PROTOCOL
        self.child.reap(wait=False)
        if self.child.status is not None:
            return causes.EXIT
        if self.meter.is_due():
            return self.meter.poll(judge_is_waiting=self.replies_owed > 0 and not self.for_judge)
        return None

    def _take_requests(self) -> bool:
        data = os.read(_FROM_JUDGE, 2**20)
        self.bytes_moved += len(data)
        self.for_child += data
        if not self.replies_owed:
            self.waiting_since = time.perf_counter()
            if data:
                self._take_output()  # A pipe holds no more than this reads.
                self.head = b""  # What it printed before belongs to no answer to these requests.
        self.replies_owed += data.count(b"\n")
        return bool(data)

    def _take_output(self) -> bool:
        data = self._read(self.child.output)
        self.printed += len(data)
        self.head += data[: KEPT_OUTPUT - len(self.head)]
        self.tail = (self.tail + data[-KEPT_OUTPUT:])[-KEPT_OUTPUT:]
        return bool(data)

    def _take_replies(self) -> bool:
        data = self._read(self.child.replies)
        lines, newline, rest = data.rpartition(b"\n")
        if newline:
            now = time.perf_counter()
            first = b"%.3f %.9f " % (self.meter.own_seconds, now - self.waiting_since)
            later = b"%.3f 0 " % self.meter.own_seconds  # These replies came with the first, so they were quick.
            self.waiting_since = now
            self.for_judge += first + self.unfinished_reply + lines.replace(newline, newline + later) + newline
            self.unfinished_reply.clear()
            self.replies_owed -= data.count(b"\n")
            self.printed = 0
            self.meter.note_reply()
        self.unfinished_reply += rest
        return bool(data)

    def _read(self, fd: int) -> bytes:
        try:
            data = os.read(fd, 2**16)
        except BlockingIOError:
            return b""
        self.bytes_moved += len(data)
        if not data and fd in self.open_pipes:
            self.open_pipes.remove(fd)
        return data

    def _drain_pipes(self, take_replies: bool) -> None:
        # The count is bounded, since a process that left the group could write for ever.
        for _ in range(32):
            got_output = self._take_output()
            got_replies = take_replies and self._take_replies()
            if not got_output and not got_replies:
                return

    def _flush_to_judge(self) -> None:
        """The judge may still be writing requests. They are dropped, so that neither side waits for the other."""
        while self.for_judge:
            readable, _, _ = select.select([_FROM_JUDGE], [_TO_JUDGE], [])
            if readable and not os.read(_FROM_JUDGE, 2**20):
                return
            _send_some(_TO_JUDGE, self.for_judge)


def _send_some(fd: int, data: bytearray) -> int:
    """Write what the pipe takes, remove that from `data`, and return its size."""
    try:
        written = os.write(fd, data[: 2**16])
    except BlockingIOError:
        written = 0
    except BrokenPipeError:
        written = len(data)
    del data[:written]
    return written


def _read_job() -> dict[str, Any] | None:
    """The job, or None if the judge is gone."""
    size = int(os.read(_FROM_JUDGE, _SIZE_DIGITS) or 0)
    data = b""
    while len(data) < size:
        more = os.read(_FROM_JUDGE, size - len(data))
        if not more:
            return None
        data += more
    return marshal.loads(data) if size else None


def main() -> None:
    import _signal  # type: ignore[import-not-found]  # The `signal` module would import `enum`.

    # As the first process of a namespace we get only those signals from inside that we handle.
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    confine.prctl(confine.PR_SET_CHILD_SUBREAPER, 1)
    spec = _read_job()
    if spec is None:
        return
    confine.prctl(confine.PR_SET_DUMPABLE, 0)  # This closes /proc/PID/mem and /proc/PID/fd to the child.
    supervisor = Supervisor(spec)
    cause = causes.CLOSED
    try:
        while (cause := supervisor.watch()) == causes.RENEWED:
            supervisor = supervisor.renewed(spec)
    finally:
        facts = supervisor.finish(cause)
    os.close(_TO_JUDGE)
    sys.stderr.buffer.write(b"\0" + marshal.dumps(facts))
    sys.stderr.flush()
    os._exit(0)
