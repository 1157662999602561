"""What a language provides."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from ..model import Args
from ..problem.signature import Signature
from .build import Build
from .replies import Fault
from .toolchain import Toolchain

FEWEST_PAIRS = 6  # A benchmark never times fewer pairs of processes, however slow they are.


@dataclass(frozen=True)
class Launch:
    """How to start the driver. It gets the target, the types and the memory limit as further arguments."""

    command: Sequence[str]
    readable: Sequence[Path] = ()
    environment: Mapping[str, str] = field(default_factory=dict)


def _as_reported(build: Build, fault: Fault) -> Fault:
    return fault


@dataclass(frozen=True)
class Language:
    name: str
    title: str
    suffixes: tuple[str, ...]
    install: str  # This says what to do when `find` finds nothing.
    syntax: str  # source/recognising.py describes this pattern.
    find: Callable[[], Toolchain | None]
    compile: Callable[[Build], Launch]
    stub: Callable[[Signature], str]  # This writes an empty solution.
    call: Callable[[Signature, Args], str]  # This writes a call that a student can paste.
    clarify: Callable[[Build, Fault], Fault] = _as_reported  # This adds hints or lines to what the driver reports.

    # A strict reset that is a fork is as good as a new process.
    forks: bool = False
    # There are this many ways to pass the arguments, and a submission may suit any one.
    conventions: int = 1

    # The runtime's own needs come on top of the problem's limits.
    spare_megabytes: int = 8
    spare_seconds: float = 0.0

    # A benchmark makes this many calls before they run at full speed, and starts at least this many pairs of
    # processes. The environment makes the JIT repeatable.
    warm_calls: int = 300
    timing_pairs: int = FEWEST_PAIRS
    timing_environment: Mapping[str, str] = field(default_factory=dict)

    # These patterns match what the runtime prints when it dies, and leaves the driver no chance to reply.
    out_of_memory: bytes | None = None
    stack_overflow: bytes | None = None


def ending_of(file_name: str) -> str:
    """Editors and upload forms often add `.txt`, which does not count."""
    return PurePath(file_name.lower().strip().removesuffix(".txt")).suffix


def file_beside(module_file: str, name: str) -> str:
    """The text of a file that comes with a language's module."""
    return Path(module_file).with_name(name).read_text("utf-8")
