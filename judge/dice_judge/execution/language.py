"""The facts about a language and its toolchain."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from pathlib import Path
from typing import TYPE_CHECKING

from ..model import Args, Fault
from ..problem.signatures.signature import Signature
from ..records import record
from .building.build import Build, Toolchain
from .building.stubs import Template
from .reading.source import Syntax

if TYPE_CHECKING:
    from ..problem.signatures.objects import Member, Step

MAIN_FUNCTION = r"\bmain\s*\("
NATIVE_MEGABYTES = 8  # Even a program with no interpreter or virtual machine has so many to spare.


@record
class Launch:
    """How to start the driver. Its adapter adds the arguments that say what to call.

    In the command, `{stack}` stands for the kibibytes of stack that a runtime may use.
    """

    command: Sequence[str]
    readable: Sequence[Path] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    watched: Sequence[str] = ()  # This runs a whole program once, with no starter, so that it can be interrupted.
    compiler_output: str = ""


@record
class Interruption:
    """How to make a runtime print where the submission is. C and C++ do so only if they are sanitized."""

    signal: int
    environment: Mapping[str, str] = field(default_factory=dict)  # `{milliseconds}` is the moment of the signal.
    frame: str | None = None  # This replaces the pattern of `WholeProgram`.
    lags: bool = False  # At a statement's first instruction, the runtime names the statement before.


def _as_reported(build: Build, fault: Fault) -> Fault:
    return fault


@record
class WholeProgram:
    """How a language makes a program that reads standard input."""

    compile: Callable[[Build], Launch]  # This gives the command that runs the program once.
    entry: str = MAIN_FUNCTION  # This pattern finds its `main` or, in a script, where it reads its input.
    template: Template | None = None
    # These patterns search what a failing program prints. They have the group `text`, and `file` and `line`.
    message: str | None = None
    frame: str | None = None
    # This one finds the runtime's report of an uncaught error, where that ends in status 1 or 2 as a rejection does.
    traceback: str | None = None
    clarify: Callable[[Build, Fault], Fault] = _as_reported
    is_script: bool = False  # It needs no `main`.
    starts_slowly: bool = False  # It then plays fewer cases.
    starter: Callable[[Build], Launch] | None = None  # This replaces the command of the usual starter.


@record
class Driver:
    """How a language offers a class or a function to be called."""

    compile: Callable[[Build, Signature], Launch]
    call: Callable[[Signature, Args], str]  # This writes a call that a student can paste.
    clarify: Callable[[Build, Fault], Fault] = _as_reported  # This adds hints or lines to what the driver reports.
    exceptions: Callable[[str], Sequence[str]] = lambda name: [name]  # These stand for one of Python's, the best first.
    obstacle: Callable[[Signature], str] = lambda signature: ""  # This says why it cannot express a signature.
    # This writes one call of a story, which may have to raise the named exception. Without it, the driver has none of
    # the things that `Signature.feature` names.
    step: Callable[[Member, Step, str], str] | None = None
    compiles_once: bool = False  # What its compiler makes serves any signature.
    forks: bool = False  # Its strict reset is a fork, which is as good as a new process.
    array_forms: int = 1  # There are this many ways to pass an array, and a submission may suit any one.
    runs_doctests: bool = False  # It answers the request `D`.

    # A benchmark makes this many calls before they run at full speed. The environment makes the JIT repeatable.
    warm_calls: int = 300
    timing_environment: Mapping[str, str] = field(default_factory=dict)


@record
class Language:
    name: str
    title: str
    suffixes: tuple[str, ...]
    install: str  # This says what to do when `find` finds nothing.
    find: Callable[[], Toolchain | None]
    program: WholeProgram
    driver: Driver | None = None  # Without one, every submission is a whole program.
    stub: Callable[..., str] = lambda *signatures: ""  # This writes the empty class, or one function or several.

    syntax: Syntax = Syntax()
    comment: str = "//"
    reserved: str = ""  # No parameter may have one of these words as its name.
    marks: tuple[str, ...] = ()  # Each pattern that is found in a text speaks for this language.
    headers: tuple[str, ...] = ()  # Files with these endings belong with a submission too.
    manifest: str = ""  # So does a file of this name, which makes its folder a package.

    # This gets what the compiler printed, and gives the warnings that point at bugs. It may run a linter.
    warnings: Callable[[Build, str], list[Fault]] = lambda build, compiler_output: []
    shows_steps: bool = False  # Its driver can list the lines of a call that change variables.
    # For the launch of a program, this gives that of a process that tries changed versions of it.
    trials: Callable[[Build, Launch], Launch] | None = None
    interruption: Interruption | None = None
    has_sanitizers: bool = False  # Its compiler then takes gcc's flags.
    blurs_lines: bool = False  # Its optimiser may lay an error on another line, so a debug build is asked.

    # A runtime with a collector takes seconds to fill a large stack, so it gets one only when a small one overflows.
    tries_small_stack: bool = False

    # The runtime's own needs come on top of the problem's limits.
    spare_megabytes: int = NATIVE_MEGABYTES
    spare_seconds: float = 0.0

    # These patterns match what the runtime prints when it dies, and leaves the driver no chance to reply.
    out_of_memory: bytes | None = None
    stack_overflow: bytes | None = None


def file_beside(module_file: str, name: str) -> str:
    """The text of a file that comes with a language's module."""
    return Path(module_file).with_name(name).read_text("utf-8")
