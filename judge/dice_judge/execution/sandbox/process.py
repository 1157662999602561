"""The judge's side of a confined process."""

from __future__ import annotations

import marshal
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import field
from enum import Enum
from pathlib import Path
from typing import Any

from ...files import temp_root
from ...model import JudgeError
from ...records import record
from ...text import clip
from . import seccomp
from .inside import causes, usage
from .inside.confine import SCOPED_ABI, landlock_abi
from .view import INSIDE, View, interpreter

MIB = 2**20
_MOST_STACK_MEGABYTES = 1024  # Each thread reserves as much, and the JVM takes no more.
OUTPUT_MEGABYTES = 8  # A command may print this much for each reply.
REPLY_BYTES = 16 * MIB
DISK_MEGABYTES = 32
_BOOT = "import sys; sys.path.append(sys.argv[1]); from inside.supervisor import main; main()"
_BUBBLEWRAP = ("--unshare-all", "--as-pid-1", "--die-with-parent", "--cap-drop", "ALL", "--chdir", "/")


@record
class Sandbox:
    level: str
    private: tuple[str, ...] = ()  # These paths are hidden even if they lie inside a toolchain's folder.
    low_memory: bool = False  # The machine is small, so a compiler gets less.


@record
class Job:
    command: Sequence[str]
    folder: Path  # This is its working folder, and the only one that it may write.
    seconds: float  # It may use this much CPU time for each reply.
    megabytes: int
    startup_seconds: float = 30  # It may use this much until its first reply or, if it is a compiler, in all.
    stack_megabytes: int = 64
    disk_megabytes: int = DISK_MEGABYTES
    reply_bytes: int = REPLY_BYTES
    tools: tuple[str, ...] = ()
    readable: Sequence[Path] = ()
    pipes: Sequence[Path] = ()  # It may write to these named pipes, which lie in folders that it can read.
    sleep_seconds: float | None = None  # It may then sleep so long for each reply, and is not charged for it.
    environment: Mapping[str, str] = field(default_factory=dict)
    core: int | None = None  # It may run on this core alone.
    input: str = os.devnull  # This file is its standard input.
    last_signal: int | None = None  # When its time is up it gets this signal, and a moment to react.


class Cause(Enum):
    """Why a process ended."""

    EXIT = causes.EXIT
    CLOSED = causes.CLOSED
    CPU = causes.CPU
    WALL = causes.WALL
    MEMORY = causes.MEMORY
    OUTPUT = causes.OUTPUT
    DISK = causes.DISK
    PROCESSES = causes.PROCESSES
    PROTOCOL = causes.PROTOCOL


@record
class Ending:
    cause: Cause
    code: int  # This is the exit status, or minus the signal.
    peak: int  # It had at most this many resident bytes.
    own_seconds: float  # `Meter` says what counts.
    head: bytes  # This is the start of what it printed since it last was idle and got a request.
    tail: bytes  # This is the end of all that it printed.

    @property
    def succeeded(self) -> bool:
        return self.cause is Cause.EXIT and self.code == 0


class Process:
    """Always call `close`, which leaves nothing running."""

    def __init__(self, sandbox: Sandbox, job: Job) -> None:
        view = View(
            job.tools, sandbox.private, list(map(str, job.readable)), str(job.folder), list(map(str, job.pipes))
        )
        command = [interpreter(), "-I", "-S", "-B", "-c", _BOOT, os.path.dirname(INSIDE)]
        if sandbox.level == "full":
            command = [shutil.which("bwrap") or "bwrap", *_BUBBLEWRAP, *view.mounts(), *command]
        spec = marshal.dumps(_spec(job) | _confinement(sandbox.level, view))
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=_interpreter_environment(),
                start_new_session=True,  # This keeps the terminal, and Ctrl-C, away. It ends when its input closes.
            )
        except OSError as error:
            raise JudgeError(f"cannot start {command[0]}: {error.strerror}") from error
        assert self._process.stdin and self._process.stdout
        self.own_seconds = 0.0  # It had used this many by its last reply.
        self.reply_seconds = 0.0  # Its last reply took this long, by the supervisor's clock.
        self._replies = self._process.stdout
        self._input = self._process.stdin
        self._ending: Ending | None = None
        self.send(b"%010d" % len(spec) + spec)

    @property
    def is_closed(self) -> bool:
        return self._ending is not None

    def fileno(self) -> int:
        """It is ready to read once there is a reply, or the process has ended."""
        return self._replies.fileno()

    def is_at_work(self) -> bool:
        """Whether the command runs, or waits for a core. In doubt, it does."""
        group = usage.other_group_in(self._process.pid)
        return group is None or any(member.runnable for member in usage.members(group))

    def send(self, data: bytes) -> None:
        with suppress(BrokenPipeError):  # It has ended, and `close` says how.
            self._input.write(data)
            self._input.flush()

    def renew(self) -> None:
        """Start the command anew, which takes a quarter of the time of a new sandbox. It must owe no reply."""
        self.send(causes.RENEW)

    def receive(self) -> bytes:
        """Its next line, or nothing if it has ended."""
        stamped = self._replies.readline()
        if not stamped.endswith(b"\n"):
            return b""
        own_seconds, reply_seconds, line = stamped.split(b" ", 2)
        self.own_seconds = float(own_seconds)
        self.reply_seconds = float(reply_seconds)
        return line

    def wait(self) -> Ending:
        try:
            self._replies.read()
        finally:
            ending = self.close()
        return ending

    def close(self) -> Ending:
        if self._ending is None:
            _, report = self._process.communicate()
            self._ending = _read_ending(report)
        return self._ending


def stack_within(megabytes: int) -> int:
    """The megabytes of the largest stack that this memory limit and the machine allow."""
    _, ceiling = resource.getrlimit(resource.RLIMIT_STACK)
    allowed = _MOST_STACK_MEGABYTES if ceiling == resource.RLIM_INFINITY else ceiling // MIB
    return min(megabytes, allowed, _MOST_STACK_MEGABYTES)


def require_room() -> None:
    """Raises JudgeError unless the disk has room for all that a call may write. Only then is a failure its own."""
    root = temp_root()
    advice = "make room there, or set TMPDIR to another folder"
    if shutil.disk_usage(root).free < DISK_MEGABYTES * MIB:
        raise JudgeError(f"{root}: no space left for the {DISK_MEGABYTES} MB that a submission may write; {advice}")
    try:  # A quota, or a lack of inodes, shows only in a real write.
        with tempfile.TemporaryFile(dir=root, buffering=0) as probe:
            probe.write(b"?")
    except OSError as error:
        raise JudgeError(f"{root}: cannot write there: {error.strerror}; {advice}") from error


def _read_ending(report: bytes) -> Ending:
    complaint, _, encoded_facts = report.partition(b"\0")
    if not encoded_facts:
        last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        raise JudgeError(f"the sandbox failed: {clip(last_line, 300) or 'it was killed'}")
    facts = marshal.loads(encoded_facts)
    facts["cause"] = Cause(facts["cause"])
    return Ending(**facts)


def _spec(job: Job) -> dict[str, Any]:
    """The job as plain data, for the supervisor."""
    environment = {"PATH": os.defpath, "LC_ALL": "C.UTF-8", "HOME": str(job.folder), "TMPDIR": str(job.folder)}
    environment.update(job.environment)
    if job.command[0] == interpreter():
        environment.update(_interpreter_environment())
    return {
        "command": list(job.command),
        "folder": str(job.folder),
        "environment": environment,
        "core": job.core,
        "input": job.input,
        "last_signal": job.last_signal,
        "seconds": job.seconds,
        "sleep_seconds": job.sleep_seconds,
        "startup_seconds": job.startup_seconds,
        "memory": job.megabytes * MIB,
        "output": OUTPUT_MEGABYTES * MIB,
        "reply": job.reply_bytes,
        "disk": job.disk_megabytes * MIB,
        "stack": job.stack_megabytes * MIB,
        "rlimits": _rlimits(job),
    }


def _confinement(level: str, view: View) -> dict[str, Any]:
    if level == "full":
        return {"landlock": None, "seccomp": seccomp.program(signals_contained=True)}
    if level == "landlock":
        abi = landlock_abi()
        return {"landlock": {"abi": abi, **view.rules()}, "seccomp": seccomp.program(abi >= SCOPED_ABI)}
    return {"landlock": None, "seccomp": None}


def _interpreter_environment() -> dict[str, str]:
    """Some Pythons find their own library only through this variable."""
    if "LD_LIBRARY_PATH" in os.environ:
        return {"LD_LIBRARY_PATH": f"{sys.base_prefix}/lib"}
    return {}


def _rlimits(job: Job) -> dict[str, int]:
    limits = {"RLIMIT_CORE": 0, "RLIMIT_NOFILE": 1024, "RLIMIT_FSIZE": 2 * job.disk_megabytes * MIB}
    # This is a backstop between two polls. It counts all the user's threads, so it starts from the machine's total.
    if threads := _threads_on_machine():
        limits["RLIMIT_NPROC"] = threads + 4096
    return limits


def _threads_on_machine() -> int | None:
    try:
        running_and_total = Path("/proc/loadavg").read_text().split()[3]
        return int(running_and_total.partition("/")[2])
    except (OSError, IndexError, ValueError):
        return None
