"""The folder and the tools with which a language compiles one submission."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .. import cache
from ..model import CompileError, JudgeError, Place
from ..problem.signature import Signature
from ..problem.spec import Limits
from ..text import clip
from .file_tree import FileTree
from .sandbox.process import Cause, Job, Process, Sandbox, stack_within
from .source.recognising import Source
from .toolchain import Toolchain

COMPILE_SECONDS = 30
COMPILE_MEGABYTES = 2048
LOW_COMPILE_MEGABYTES = 512
_DISK_MEGABYTES = 128
_PREBUILT_DISK_MEGABYTES = 512  # A precompiled header is large.


class ToolRun(NamedTuple):
    succeeded: bool
    output: str


@dataclass(frozen=True)
class Build:
    sandbox: Sandbox
    toolchain: Toolchain
    signature: Signature
    limits: Limits
    ending: str  # This is that of the main file's own name.
    source: Source
    helpers: Sequence[Source]  # These are the submission's other files, which it may or may not need.
    tree: FileTree
    scratch: Path  # This is the judge's own. A submission sees only those of its folders that it is given.
    is_baseline: bool = False  # It is the problem's own, so what it compiles to may be kept.
    is_debug: bool = False  # It is not optimised, so that an error has its true line.
    is_sanitized: bool = False  # A debug build of C or C++ is this too; see sanitizers.py.

    @property
    def folder(self) -> Path:
        """Where the submission is compiled. Its processes may read it afterwards, but not write it."""
        return self.scratch / "build"

    @property
    def stack_megabytes(self) -> int:
        """The sanitizers need memory of their own beside a full stack."""
        return stack_within(self.limits.megabytes * 2 // 3 if self.is_sanitized else self.limits.megabytes)

    @property
    def sources(self) -> list[Source]:
        return [self.source, *self.helpers]

    @property
    def class_source(self) -> Source:
        """The file that declares the class, which in C++ may be a header."""
        declaring = (source for source in self.sources if self.signature.target.is_declared_in(source.code))
        return next(declaring, self.source)

    def text_at(self, place: Place) -> str:
        return "".join(source.text_of_line(place.line) for source in self.sources if source.name == place.file)

    def write_source(self, name: str, source: Source) -> str:
        """As `write`, for a file of the student's."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return self.tree.write(path, source)

    def write(self, name: str, text: str) -> str:
        """Put a file in the folder, and return its path."""
        path = self.folder / name
        path.write_text(text, "utf-8")
        return str(path)

    def made_executable(self, name: str) -> str:
        """The path of a program that was compiled here. The sandbox keeps the linker from setting its mode."""
        path = self.folder / name
        if path.is_file() and not path.is_symlink():
            path.chmod(0o700)
        return str(path)

    def run_tool(self, command: Sequence[str], readable: Sequence[Path] = ()) -> ToolRun:
        """Run a command in the folder, confined. Raises CompileError if it breaks a limit."""
        return self._run(command, self.folder, [self.tree.root, *readable], _DISK_MEGABYTES)

    def prebuilt(self, name: str, files: Mapping[str, str], command: Sequence[str], executable: str = "") -> Path:
        """A cached folder in which `command` has run on `files`. Nothing of a submission goes into it."""

        def fill(folder: Path) -> None:
            for file, text in files.items():
                (folder / file).parent.mkdir(exist_ok=True)
                (folder / file).write_text(text, "utf-8")
            try:
                run = self._run(command, folder, (), _PREBUILT_DISK_MEGABYTES)
            except CompileError as error:
                run = ToolRun(False, str(error))
            if not run.succeeded:
                raise JudgeError(f"{command[0]} cannot build the judge's {name}: {clip(run.output.strip(), 600)}")
            if executable:
                (folder / executable).chmod(0o700)  # The sandbox keeps the linker from doing this.

        return cache.folder(name, (self.toolchain.identity, files, command), fill, self.scratch)

    def make(self, compile_into_folder: Callable[[], object]) -> None:
        """For a compiler whose products work in any folder. A baseline's come from the cache."""
        if not self.is_baseline:
            compile_into_folder()
            return

        def fill(folder: Path) -> None:
            compile_into_folder()
            shutil.copytree(self.folder, folder, dirs_exist_ok=True)

        key = (self.toolchain.identity, cache.judge_digest(), self.source.text, self.signature.target)
        shutil.copytree(cache.folder("baseline", key, fill, self.scratch), self.folder, dirs_exist_ok=True)

    def _run(self, command: Sequence[str], folder: Path, readable: Sequence[Path], disk_megabytes: int) -> ToolRun:
        job = Job(
            command,
            folder,
            seconds=COMPILE_SECONDS,
            startup_seconds=COMPILE_SECONDS,
            megabytes=LOW_COMPILE_MEGABYTES if self.sandbox.low_memory else COMPILE_MEGABYTES,
            disk_megabytes=disk_megabytes,
            tools=self.toolchain.paths,
            readable=readable,
            environment=self.toolchain.environment,
        )
        ending = Process(self.sandbox, job).wait()
        limits = {
            Cause.CPU: f"{job.seconds} s",
            Cause.WALL: f"{job.seconds} s",
            Cause.MEMORY: f"{job.megabytes} MB of memory",
            Cause.DISK: "the disk space that it may use",
        }
        if limit := limits.get(ending.cause):
            raise CompileError(f"Compiling the file takes more than {limit}. Compute less at compile time.")
        return ToolRun(ending.succeeded, self.tree.shortened(ending.head.decode(errors="replace")))
