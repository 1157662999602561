"""Runs one command, enforces its limits, and ends all that it started.

Standard input carries the job, then request lines, which are passed on to the command's descriptor 3. The lines
that it writes to descriptor 4 go to standard output, and each starts its allowance of time and output anew.
When the command ends, breaks a limit, or standard input closes (the judge is done, or dead), the whole process
group is killed and the facts go to standard error.
"""

from __future__ import annotations

import fcntl
import marshal
import os
import select
import sys
import time

from . import confine, usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

POLL_SECONDS = 0.02 if usage.HAS_PROC else 0.1
MAX_PROCESSES, MAX_THREADS = 16, 512
MAX_LINE = 16 * 2**20
KEPT_OUTPUT = 16 * 1024  # of each end
_SIGINT, _SIGKILL = 2, 9


def _start(spec: dict[str, Any]) -> tuple[int, int, int, int]:
    """The child's id, and our ends of its request, reply and output pipes."""
    (its_requests, requests), (replies, its_replies) = os.pipe(), os.pipe()
    (output, its_output), (failure, its_failure) = os.pipe(), os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            its_failure = fcntl.fcntl(its_failure, fcntl.F_DUPFD_CLOEXEC, 20)
            os.setpgid(0, 0)
            sources = (os.open(os.devnull, os.O_RDONLY), its_output, its_output, its_requests, its_replies)
            for target, fd in enumerate([fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, 20) for fd in sources]):
                os.dup2(fd, target)
            os.chdir(spec["folder"])
            confine.confine(spec)
            os.execve(spec["command"][0], spec["command"], spec["environment"])
        except BaseException as error:
            os.write(its_failure, f"cannot start {spec['command'][0]}: {error}".encode(errors="replace"))
        os._exit(1)
    for fd in (its_requests, its_replies, its_output, its_failure):
        os.close(fd)
    if message := os.read(failure, 4096):
        os.waitpid(pid, 0)
        sys.exit(message.decode())
    return pid, requests, replies, output


class Supervisor:
    def __init__(self, spec: dict[str, Any]) -> None:
        self.spec = spec
        self.pid, self.requests, self.replies, self.output = _start(spec)
        for fd in (1, self.requests, self.replies, self.output):
            os.set_blocking(fd, False)
        self.sources = [0, self.replies, self.output]
        self.to_child, self.to_judge, self.partial = bytearray(), bytearray(), bytearray()
        self.head = self.tail = b""
        self.owed = 1  # replies; the first says that the command is ready, and a compiler never sends it
        self.seconds: float = spec["startup_seconds"]
        self.progress = False
        self.cpu = self.cpu_before = self.reaped_cpu = self.asleep = 0.0
        self.printed = self.peak = self.polls = 0
        self.status: int | None = None
        self.polled = time.monotonic()

    def watch(self) -> str:
        """Relay until the end, and return its cause."""
        while True:
            sinks = [fd for fd, data in ((self.requests, self.to_child), (1, self.to_judge)) if data]
            sources = self.sources if len(self.to_judge) < MAX_LINE else [0]
            closing = len(self.sources) == 1  # its pipes are closed, so its exit is probably near
            readable, writable, _ = select.select(sources, sinks, [], 0.0005 if closing else POLL_SECONDS)
            if 0 in readable and not self._take_requests():
                return "closed"
            for fd in writable:
                self._send(fd, self.to_judge if fd == 1 else self.to_child)
            flowing = self.output in readable and self._take_output()
            if self.replies in readable:
                self._take_replies()
            if self.printed > self.spec["output"] or len(self.partial) > MAX_LINE:
                return "output"
            if self.owed < 0:
                return "protocol"
            self._reap(os.WNOHANG)
            if self.status is not None:
                return "exit"
            if time.monotonic() - self.polled >= POLL_SECONDS and (cause := self._broken_limit()):
                return cause
            if self.owed > 16 and not flowing and not writable:
                time.sleep(0.001)  # let replies gather: waking for each costs more than most calls do

    def finish(self, cause: str) -> dict[str, Any]:
        self.peak = max(self.peak, usage.peak_resident(self.pid))
        try:  # noqa: SIM105 - importing contextlib would slow every start
            os.killpg(self.pid, _SIGKILL)
        except OSError:
            pass  # nothing is left in the group
        if self.status is None:
            os.kill(self.pid, _SIGKILL)
        self._reap(0)
        for _ in range(32):
            if not (self._take_output() | (cause == "exit" and self._take_replies())):
                break
        if cause == "exit" and self.partial:
            cause = "protocol"
        if cause != "closed":
            while self.to_judge and self._take_requests_until_writable():
                self._send(1, self.to_judge)
        code = os.waitstatus_to_exitcode(self.status or 0)
        return {"cause": cause, "code": code, "peak": self.peak, "head": self.head, "tail": self.tail}

    def _take_requests_until_writable(self) -> bool:
        readable, _, _ = select.select([0], [1], [])
        return not readable or bool(os.read(0, 2**20))

    def _take_requests(self) -> bool:
        data = os.read(0, 2**20)
        self.to_child += data
        self.owed += data.count(b"\n")
        return bool(data)

    def _read(self, fd: int) -> bytes:
        try:
            data = os.read(fd, 2**16)
        except BlockingIOError:
            return b""
        if not data and fd in self.sources:
            self.sources.remove(fd)
        return data

    def _take_output(self) -> bool:
        data = self._read(self.output)
        self.printed += len(data)
        self.head += data[: KEPT_OUTPUT - len(self.head)]
        self.tail = (self.tail + data[-KEPT_OUTPUT:])[-KEPT_OUTPUT:]
        return bool(data)

    def _take_replies(self) -> bool:
        data = self._read(self.replies)
        lines, newline, rest = data.rpartition(b"\n")
        if newline:
            self.to_judge += self.partial + lines + newline
            self.partial.clear()
            self.owed -= data.count(b"\n")
            self.progress, self.printed = True, 0
        self.partial += rest
        return bool(data)

    @staticmethod
    def _send(fd: int, data: bytearray) -> None:
        try:
            del data[: os.write(fd, data[: 2**16])]
        except BlockingIOError:
            return
        except BrokenPipeError:
            data.clear()

    def _reap(self, flags: int) -> None:
        while True:
            try:
                pid, status, used = os.wait4(-self.pid if flags == 0 and self.status is not None else -1, flags)
            except ChildProcessError:
                return
            if pid == 0:
                return
            self.reaped_cpu += used.ru_utime + used.ru_stime
            if pid == self.pid:
                self.status = status

    def _broken_limit(self) -> str | None:
        now, members = time.monotonic(), usage.members(self.pid)
        elapsed, self.polled, self.polls = now - self.polled, now, self.polls + 1
        # Never falls, or a child that one scan misses would be charged to the next call.
        cpu = self.cpu = max(self.cpu, self.reaped_cpu + sum(member.cpu for member in members))
        if self.progress:
            self.progress, self.cpu_before, self.asleep, self.seconds = False, cpu, 0.0, self.spec["seconds"]
        elif self.owed and not self.to_judge and not any(member.runnable for member in members):
            # Waiting for a core is the machine's doing, and so is a long gap between polls.
            self.asleep += min(elapsed, 5 * POLL_SECONDS)
        self.peak = max([self.peak, *(member.resident for member in members)])
        if len(members) > MAX_PROCESSES or sum(member.threads for member in members) > MAX_THREADS:
            return "processes"
        if usage.exceeds_memory(self.pid, members, self.spec["memory"]):
            return "memory"
        if cpu - self.cpu_before > self.seconds:
            return "cpu"
        if self.asleep > 2 * self.seconds + 1:
            return "wall"
        pids = [member.pid for member in members]
        if self.polls % 3 == 0 and usage.exceeds_disk(self.spec["folder"], pids, self.spec["disk"]):
            return "disk"
        return None


def main() -> None:
    import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`

    # As the first process of a namespace we get only those signals from inside that we handle.
    _signal.signal(_SIGINT, _signal.SIG_DFL)
    confine.prctl(confine.PR_SET_CHILD_SUBREAPER, 1)
    size, job = int(os.read(0, 10) or 0), b""
    while len(job) < size and (more := os.read(0, size - len(job))):
        job += more
    if not size or len(job) < size:
        return  # the judge is gone
    confine.prctl(confine.PR_SET_DUMPABLE, 0)  # closes /proc/PID/mem and /proc/PID/fd to the child
    supervisor = Supervisor(marshal.loads(job))
    cause = "closed"
    try:
        cause = supervisor.watch()
    finally:
        facts = supervisor.finish(cause)
    os.close(1)
    sys.stderr.buffer.write(b"\0" + marshal.dumps(facts))
    sys.stderr.flush()
    os._exit(0)
