"""What a language provides, and the workshop in which it builds a submission."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .. import cache
from ..model import Args, CompileError, JudgeError
from ..problem.spec import Limits
from ..problem.values import Signature
from ..text import clip
from .sandbox.process import Job, Process, Sandbox
from .source import Source

COMPILE_SECONDS = 30
COMPILE_MEGABYTES = 2048
_COMPILER_LIMITS = {
    "cpu": f"{COMPILE_SECONDS} s",
    "wall": f"{COMPILE_SECONDS} s",
    "memory": f"{COMPILE_MEGABYTES} MB of memory",
    "disk": "the disk space that it may use",
}


@dataclass(frozen=True)
class Toolchain:
    programs: tuple[str, ...]  # real paths
    paths: tuple[str, ...] = ()  # what they read beyond the system's own folders
    environment: Mapping[str, str] = field(default_factory=dict)

    @property
    def identity(self) -> list[tuple[str, int, int]]:
        """Changes when the toolchain is replaced or upgraded."""
        return [(path, (status := os.stat(path)).st_size, status.st_mtime_ns) for path in self.programs]


@dataclass(frozen=True)
class Launch:
    """How to start the driver, which gets the class, method, types and memory limit as further arguments."""

    command: Sequence[str]
    readable: Sequence[Path] = ()
    environment: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Workshop:
    sandbox: Sandbox
    toolchain: Toolchain
    signature: Signature
    limits: Limits
    source: Source
    scratch: Path  # the judge's own; a submission sees only those of its folders that it is given
    folder: Path  # for the build: writable while compiling, read-only afterwards

    def run(self, command: Sequence[str], readable: Sequence[Path] = (), folder: Path | None = None) -> str | None:
        """Run a tool, confined. Returns None if it succeeds, and else what it printed."""
        job = Job(
            command,
            folder or self.folder,
            seconds=COMPILE_SECONDS,
            startup_seconds=COMPILE_SECONDS,
            megabytes=COMPILE_MEGABYTES,
            disk_megabytes=512 if folder else 128,
            tools=self.toolchain.paths,
            readable=readable,
            environment=self.toolchain.environment,
        )
        ending = Process(self.sandbox, job).wait()
        if limit := _COMPILER_LIMITS.get(ending.cause):
            raise CompileError(f"Compiling the file takes more than {limit}. Compute less at compile time.")
        return None if ending.succeeded else ending.head.decode(errors="replace")

    def prebuilt(
        self, name: str, files: Mapping[str, str], command: Sequence[str], then: Callable[[Path], object] = str
    ) -> Path:
        """A cached folder in which `command` has run on `files`. Nothing of a submission goes into it."""

        def build(folder: Path) -> None:
            for file, text in files.items():
                (folder / file).parent.mkdir(exist_ok=True)
                (folder / file).write_text(text, "utf-8")
            try:
                output = self.run(command, folder=folder)
            except CompileError as error:
                output = str(error)
            if output is not None:
                raise JudgeError(f"{command[0]} cannot build the judge's {name}: {clip(output.strip(), 600)}")
            then(folder)

        return cache.folder(name, (self.toolchain.identity, files, command), build, self.scratch)


@dataclass(frozen=True)
class Fault:
    text: str
    lines: tuple[int, ...] = ()  # in the submission, innermost first


@dataclass(frozen=True)
class Language:
    name: str
    title: str
    suffixes: tuple[str, ...]
    install: str  # what to do when `find` finds nothing
    syntax: str  # see source.py
    find: Callable[[], Toolchain | None]
    build: Callable[[Workshop], Launch]
    stub: Callable[[Signature], str]
    call: Callable[[Signature, Args], str]
    clarify: Callable[[Workshop, Fault], Fault] = lambda _, fault: fault
    forks: bool = False  # its driver's strict reset is a fork, which is as good as a new process
    conventions: int = 1  # ways to pass the arguments; a submission may suit any one
    spare_megabytes: int = 8  # the runtime's own needs, on top of the limits
    spare_seconds: float = 0.0
    warm_calls: int = 300  # until a benchmark's calls run at full speed
    timing_pairs: int = 6  # the fewest pairs of processes in a benchmark
    timing_environment: Mapping[str, str] = field(default_factory=dict)  # makes its JIT repeatable
    # Patterns for what its runtime prints when it dies, leaving the driver no chance to reply:
    out_of_memory: bytes | None = None
    stack_overflow: bytes | None = None


def packaged(module: str, name: str) -> str:
    """The text of a file beside a language's module."""
    return Path(module).with_name(name).read_text("utf-8")


def installation(program: str) -> tuple[str, ...]:
    """The folders beside a program's `bin` that it may need. Never the prefix itself, which may be a home."""
    prefix = Path(program).parents[1]
    return (program, *(str(prefix / name) for name in ("lib", "lib64", "libexec")))
