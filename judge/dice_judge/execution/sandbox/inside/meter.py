"""Holds what a command uses against its limits. Time is allowed anew for each reply."""

from __future__ import annotations

import time

from . import causes, usage
from .child import Child

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

POLL_SECONDS = 0.02 if usage.HAS_PROC else 0.1
MAX_PROCESSES = 16
MAX_THREADS = 512
_POLLS_PER_DISK_CHECK = 3


class Meter:
    def __init__(self, child: Child, spec: dict[str, Any]) -> None:
        self.peak = 0  # No one process had more resident bytes than this.
        self._child = child
        self._spec = spec
        self._allowed_seconds: float = spec["startup_seconds"]
        self._replied = False  # A reply came since the last poll.
        self._cpu = 0.0
        self._cpu_at_last_reply = 0.0
        self._seconds_asleep = 0.0
        self._seconds_ever_asleep = 0.0
        self._polls = 0
        self._last_poll = time.monotonic()

    @property
    def own_seconds(self) -> float:
        """Its CPU time and half of its sleep, but no time that it waited for a core. So load does not raise this."""
        return max(self._cpu, self._child.reaped_cpu) + self._seconds_ever_asleep / 2

    def note_reply(self) -> None:
        self._replied = True

    def allow_more(self, seconds: float) -> None:
        self._cpu_at_last_reply = self._cpu
        self._seconds_asleep = 0.0
        self._allowed_seconds = seconds

    def is_due(self) -> bool:
        return time.monotonic() - self._last_poll >= POLL_SECONDS

    def poll(self, judge_is_waiting: bool) -> str | None:
        """The limit that is broken, if one is."""
        members = usage.members(self._child.pid)
        self._polls += 1
        self._count_time(members, judge_is_waiting)
        for member in members:
            self.peak = max(self.peak, member.resident)
        return self._broken_limit(members)

    def _count_time(self, members: list[usage.Member], judge_is_waiting: bool) -> None:
        now = time.monotonic()
        elapsed = now - self._last_poll
        self._last_poll = now
        # The total never falls, or a process that one poll misses would be charged to the next call.
        self._cpu = max(self._cpu, self._child.reaped_cpu + sum(member.cpu for member in members))
        if self._replied:
            self._replied = False
            self.allow_more(self._spec["seconds"])
        elif judge_is_waiting and not any(member.runnable for member in members):
            # Waiting for a core is the machine's doing, and so is a long gap between polls.
            asleep = min(elapsed, 5 * POLL_SECONDS)
            self._seconds_asleep += asleep
            self._seconds_ever_asleep += 0 if self._spec["sleep_seconds"] else asleep

    def _broken_limit(self, members: list[usage.Member]) -> str | None:
        threads = sum(member.threads for member in members)
        if len(members) > MAX_PROCESSES or threads > MAX_THREADS:
            return causes.PROCESSES
        # Address space is not limited: that would stop the JVM, and turn a large C++ global into a crash.
        if usage.exceeds_memory(self._child.pid, members, self._spec["memory"]):
            return causes.MEMORY
        if self._cpu - self._cpu_at_last_reply > self._allowed_seconds:
            return causes.CPU
        if self._seconds_asleep > (self._spec["sleep_seconds"] or 2 * self._allowed_seconds + 1):
            return causes.WALL
        if self._polls % _POLLS_PER_DISK_CHECK == 0:
            pids = [member.pid for member in members]
            if usage.exceeds_disk(self._spec["folder"], pids, self._spec["disk"]):
                return causes.DISK
        return None
