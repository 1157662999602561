"""Starts the confined command, with a pipe each for its requests, its replies and what it prints."""

from __future__ import annotations

import fcntl
import os
import sys

from .confine import confine, with_stack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FIRST_SPARE_FD = 20  # Descriptors wait from here up, out of the way of the five that the command gets.


class Child:
    """The command's id, which is also that of its process group, and our ends of its pipes."""

    def __init__(self, spec: dict[str, Any]) -> None:
        its_requests, self.requests = os.pipe()
        self.replies, its_replies = os.pipe()
        self.output, its_output = os.pipe()
        failure, its_failure = os.pipe()  # A successful exec closes this pipe with nothing in it.
        self.pid = os.fork()
        if self.pid == 0:
            _become_command(spec, its_output, its_requests, its_replies, its_failure)
        for fd in (its_requests, its_replies, its_output, its_failure):
            os.close(fd)
        if message := os.read(failure, 4096):
            os.waitpid(self.pid, 0)
            sys.exit(message.decode())
        self.status: int | None = None  # This is its wait status, once it has ended.
        self.reaped_cpu = 0.0  # Those of its processes that have ended used this many seconds.
        self.reaped_peak = 0  # None of them had more resident bytes, nor had any process that they waited for.

    def reap(self, wait: bool) -> None:
        """Collect the processes that have ended. With `wait`, wait for the whole group to end."""
        while True:
            only_its_group = wait and self.status is not None
            try:
                pid, status, used = os.wait4(-self.pid if only_its_group else -1, 0 if wait else os.WNOHANG)
            except ChildProcessError:
                return
            if pid == 0:
                return
            self.reaped_cpu += used.ru_utime + used.ru_stime
            self.reaped_peak = max(self.reaped_peak, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
            if pid == self.pid:
                self.status = status

    def signal(self, number: int) -> None:
        try:  # noqa: SIM105 - Importing contextlib would slow every start.
            os.killpg(self.pid, number)
        except OSError:
            pass  # Nothing is left in the group.

    def kill(self) -> None:
        """End the command and all that it started."""
        sigkill = 9
        self.signal(sigkill)
        if self.status is None:
            os.kill(self.pid, sigkill)
        self.reap(wait=True)


def _become_command(spec: dict[str, Any], output: int, requests: int, replies: int, failure: int) -> None:
    """This runs in the forked process, and never returns."""
    try:
        failure = _moved_aside(failure)
        os.setpgid(0, 0)
        its_input = os.open(spec["input"], os.O_RDONLY)
        in_order = [_moved_aside(fd) for fd in (its_input, output, output, requests, replies)]
        for number, fd in enumerate(in_order):
            os.dup2(fd, number)
        os.chdir(spec["folder"])
        command = with_stack(spec["command"], spec["stack"])
        confine(spec)
        os.execve(command[0], command, spec["environment"])
    except BaseException as error:
        os.write(failure, f"cannot start {spec['command'][0]}: {error}".encode(errors="replace"))
    os._exit(1)


def _moved_aside(fd: int) -> int:
    return fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, _FIRST_SPARE_FD)
