"""Runs the user's own programs, such as a checker or a generator. Their faults are errors, and never verdicts."""

from __future__ import annotations

import os
import re
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Generic, NamedTuple, Protocol, TypeVar

from ...model import CompileError, Fault, JudgeError, Submission
from ...problem.base import Checker, Limits
from ...problem.on_files.file_problem import path_of
from ...problem.signatures.signature import Signature
from ...records import record
from ..adapters.adapter import Reset
from ..adapters.on_files import FileAdapter, inbox_of, payload_naming, taken_from
from ..adapters.stdio import run_of
from ..building.compile_errors import NOT_AVAILABLE
from ..program import Program, compiled
from ..sandbox.process import Job, Process, Sandbox
from .endings import fault_behind
from .replies import Kind, Reply
from .runner import Runner
from .session import Session

# A checker or a generator gets what the Kattis format promises a validator, and room to print a large case.
TOOL_LIMITS = Limits(seconds=60, megabytes=2048, output_megabytes=128)
_PUT_IT_BESIDE = "Anything but the standard library, such as testlib.h, must lie beside the file."
_LAST_WORDS = 400


@record
class OwnProgram:
    title: str  # An error starts with this, such as "the checker".
    folder: Path  # Its files' names start here.
    submission: Submission

    def error(self, fault: Fault | str, circumstance: str = "") -> JudgeError:
        fault = Fault(fault) if isinstance(fault, str) else fault
        place = str(self.folder / self.submission.name)
        if fault.places:
            place = f"{self.folder / self.submission.file_at(fault.places[0]).name}:{fault.places[0].line}"
        text = " ".join(fault.text.replace(NOT_AVAILABLE, _PUT_IT_BESIDE).split())
        return JudgeError(f"{place}: {self.title} failed{circumstance}: {text}")

    @contextmanager
    def blamed_for_its_source(self) -> Iterator[None]:
        """A script is compiled only when it is first run."""
        try:
            yield
        except CompileError as error:
            raise self.error(error.fault, " to compile") from error

    @contextmanager
    def compiled(
        self,
        signature: Signature | None,
        limits: Limits,
        sandbox: Sandbox,
        is_kept: bool = False,
        checker: Checker | None = None,
    ) -> Iterator[Program]:
        """What it compiles to may be kept in the cache, which never drops it."""
        with ExitStack() as files:
            with self.blamed_for_its_source():
                program = files.enter_context(
                    compiled(self.submission, signature, limits, sandbox, is_baseline=is_kept, checker=checker)
                )
            yield program


class Solver:
    """Gives a reference's or a brute force's replies to cases. Always call `close`."""

    def __init__(self, own: OwnProgram, program: Program) -> None:
        self.own = own
        self.program = program
        self._runner = Runner(program)
        self.close = self._runner.close

    def replies(self, requests: Sequence[bytes], afresh: bool = False) -> Iterator[Reply]:
        """The work starts at once."""
        return self._blaming(self._runner.run(requests, Reset.PROCESS if afresh else Reset.CHEAP))

    def _blaming(self, replies: Iterator[Reply]) -> Iterator[Reply]:
        with self.own.blamed_for_its_source():
            yield from replies


def most_cpu_seconds(program: Program, requests: Sequence[bytes], may_crash: bool) -> float | None:
    """Those of a whole program's slowest run, or None if it fails or breaks a limit."""
    slowest = 0.0
    with closing(Runner(program)) as runner:
        for reply in runner.run(requests, Reset.PROCESS):
            if reply.kind is not Kind.PRINTED and not (may_crash and reply.kind in (Kind.ERROR, Kind.CRASH)):
                return None
            slowest = max(slowest, reply.usage.seconds)
    return slowest


class Ended(NamedTuple):
    status: int | None  # There is none if it broke a limit, or died of an uncaught error.
    output: Path
    errors: str
    reply: Reply  # This is what a submission that ended so would have given.


class _ToolAdapter(FileAdapter):
    subject = "It"

    def payload(self, request: bytes, folder: Path) -> bytes:
        return payload_naming(request)


class Tool:
    """A whole program that gets arguments. Call `finish` after each `start`, and always call `close`."""

    def __init__(
        self, own: OwnProgram, program: Program, role: str, adjust: Callable[[Job], Job] | None = None
    ) -> None:
        self._adjust = adjust
        launch = replace(program.launch, environment={**program.launch.environment, "DICE_JUDGE_ROLE": role})
        self._program = replace(program, adapter=_ToolAdapter(program.language), launch=launch)
        self._own = own
        self._session: Session | None = None

    @property
    def inbox(self) -> Path:
        """The next run can read the files that are put here."""
        return inbox_of(self._running().folder)

    @property
    def process(self) -> Process:
        return self._running().process

    def try_starting(self) -> None:
        self._running()
        self.close()

    def start(self, arguments: Sequence[str | Path], stdin: Path = Path(os.devnull)) -> None:
        request = b"\0".join(map(os.fsencode, (stdin, *arguments)))
        self._running().ask_to_call([request], Reset.STRICT, array_form=0)

    def finish(self) -> Ended:
        raw = self._running().receive()
        reply = self._program.adapter.understood(raw, self._program.build)
        run = run_of(raw)
        if run is None:
            self.close()
            return Ended(None, Path(os.devnull), "", reply)
        traceback = self._program.language.program.traceback
        has_died = reply.kind is not Kind.PRINTED and traceback and re.search(traceback, run.errors, re.MULTILINE)
        status = None if has_died or reply.kind is Kind.MEMORY else run.status
        return Ended(status, path_of(run.output), run.errors, reply)

    def written(self, name: str) -> Path:
        """A file that the last run left in its working folder, or else an empty one."""
        return taken_from(self._running().folder, name)

    def error(self, ended: Ended, circumstance: str) -> JudgeError:
        """It has the program's own last words, unless those are the runtime's report of an uncaught error."""
        fault = fault_behind(self._program, ended.reply)
        said = ended.errors.strip()[-_LAST_WORDS:]
        if ended.status and ended.status > 0 and said:
            fault = replace(fault, text=f"It exited with status {ended.status}, saying: {said}")
        return self._own.error(fault, circumstance)

    def close(self) -> None:
        if self._session:
            self._session.close()
        self._session = None

    def _running(self) -> Session:
        if self._session is None:
            self._session = Session(self._program, self._adjust)
            try:
                with self._own.blamed_for_its_source():
                    if (reply := self._session.await_load()).kind is not Kind.LOADED:
                        raise self._own.error(fault_behind(self._program, reply), " to start")
            except JudgeError:
                self.close()
                raise
        return self._session


class _Closing(Protocol):
    def close(self) -> None: ...


_User = TypeVar("_User", bound=_Closing)


class Resident(Generic[_User]):
    """A program that is compiled when it is first used, and lasts as long as this object does."""

    def __init__(self, files: AbstractContextManager[Program], start: Callable[[Program], _User]) -> None:
        self._files = files
        self._start = start
        self._program: Program | JudgeError | None = None
        self._users: dict[int, _User] = {}  # A forked worker needs processes of its own, so each is under its id.
        self._lock = threading.Lock()
        self._stack = ExitStack()
        weakref.finalize(self, _close, self._stack, os.getpid())

    @contextmanager
    def used(self) -> Iterator[_User]:
        with self._lock:
            if self._program is None:
                try:
                    self._program = self._stack.enter_context(self._files)
                except JudgeError as error:
                    self._program = error
            if isinstance(self._program, JudgeError):
                raise self._program
            if os.getpid() not in self._users:
                self._users[os.getpid()] = self._stack.enter_context(closing(self._start(self._program)))
            yield self._users[os.getpid()]


def _close(stack: ExitStack, parent: int) -> None:
    if os.getpid() == parent:
        stack.close()
