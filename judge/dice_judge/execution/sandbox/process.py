"""The judge's side of a confined process."""

from __future__ import annotations

import marshal
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ...model import JudgeError
from ...text import clip
from . import seccomp, view
from .inside.confine import SCOPED_ABI, landlock_abi

MIB = 2**20
STACK_MEGABYTES = 64
_BOOT = "import sys; sys.path.append(sys.argv[1]); from inside.supervisor import main; main()"
_BUBBLEWRAP = ("--unshare-all", "--as-pid-1", "--die-with-parent", "--cap-drop", "ALL", "--chdir", "/")


@dataclass(frozen=True)
class Sandbox:
    level: str
    private: tuple[str, ...] = ()  # hidden even if they lie inside a toolchain's folder


@dataclass(frozen=True)
class Job:
    command: Sequence[str]
    folder: Path  # its working folder, and the only one that it may write
    seconds: float  # of CPU time, for each reply
    megabytes: int
    startup_seconds: float = 30  # until the first reply or, for a compiler, in all
    output_megabytes: int = 8
    disk_megabytes: int = 32
    tools: tuple[str, ...] = ()
    readable: Sequence[Path] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    core: int | None = None  # the only one that it may run on


@dataclass(frozen=True)
class Ending:
    cause: str  # exit, closed, cpu, wall, memory, output, disk, processes or protocol
    code: int  # the exit status, or minus the signal
    peak: int  # resident bytes
    head: bytes  # the start and the end of what it printed
    tail: bytes

    @property
    def succeeded(self) -> bool:
        return self.cause == "exit" and self.code == 0


class Process:
    """Always call `close`, which leaves nothing running."""

    def __init__(self, sandbox: Sandbox, job: Job) -> None:
        # Some Pythons find their own library only through this variable.
        loader = {"LD_LIBRARY_PATH": f"{sys.base_prefix}/lib"} if "LD_LIBRARY_PATH" in os.environ else {}
        command = [view.interpreter(), "-I", "-S", "-B", "-c", _BOOT, os.path.dirname(view.INSIDE)]
        sight = (job.tools, sandbox.private, [str(path) for path in job.readable], str(job.folder))
        abi = landlock_abi() if sandbox.level == "landlock" else 0
        if sandbox.level == "full":
            command = [shutil.which("bwrap") or "bwrap", *_BUBBLEWRAP, *view.mounts(*sight), *command]
        home = dict.fromkeys(("HOME", "TMPDIR"), str(job.folder))
        spec = {
            "command": list(job.command),
            "folder": str(job.folder),
            "environment": {"PATH": os.defpath, "LC_ALL": "C.UTF-8", **home, **job.environment}
            | (loader if job.command[0] == view.interpreter() else {}),
            "core": job.core,
            "seconds": job.seconds,
            "startup_seconds": job.startup_seconds,
            "memory": job.megabytes * MIB,
            "output": job.output_megabytes * MIB,
            "disk": job.disk_megabytes * MIB,
            "rlimits": _rlimits(job),
            "landlock": sandbox.level == "landlock" and {"abi": abi, **view.rules(*sight)},
            "seccomp": sandbox.level != "limits" and seccomp.program(sandbox.level == "full" or abi >= SCOPED_ABI),
        }
        pipe = subprocess.PIPE
        try:
            # Its own session keeps the terminal, and Ctrl-C, away from it: it ends when its input closes.
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, env=loader, start_new_session=True
            )
        except OSError as error:
            raise JudgeError(f"cannot start {command[0]}: {error.strerror}") from error
        assert self._process.stdin and self._process.stdout
        self._input, self.replies = self._process.stdin, self._process.stdout
        self._ending: Ending | None = None
        data = marshal.dumps(spec)
        self.send(b"%010d" % len(data) + data)

    def send(self, data: bytes) -> None:
        with suppress(BrokenPipeError):  # it has ended; `close` says how
            self._input.write(data)
            self._input.flush()

    def wait(self) -> Ending:
        try:
            self.replies.read()
        finally:
            ending = self.close()
        return ending

    def close(self) -> Ending:
        if self._ending is None:
            complaint, _, facts = self._process.communicate()[1].partition(b"\0")
            if not facts:
                reason = complaint.decode(errors="replace").strip().rpartition("\n")[2]
                raise JudgeError(f"the sandbox failed: {clip(reason, 300) or 'it was killed'}")
            self._ending = Ending(**marshal.loads(facts))
        return self._ending


def _rlimits(job: Job) -> dict[str, int]:
    limits = {
        "RLIMIT_CORE": 0,
        "RLIMIT_NOFILE": 1024,
        "RLIMIT_STACK": STACK_MEGABYTES * MIB,
        "RLIMIT_FSIZE": 2 * job.disk_megabytes * MIB,
    }
    # A backstop between two polls. It counts all the user's threads, so start from the machine's total.
    with suppress(OSError, IndexError, ValueError), open("/proc/loadavg") as file:
        if tasks := int(file.read().split()[3].partition("/")[2]):
            limits["RLIMIT_NPROC"] = tasks + 4096
    return limits
