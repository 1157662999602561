"""The tools, the files and the folder with which a language compiles one submission."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import field, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ... import cache
from ...model import CompileError, JudgeError, Place
from ...problem.base import Limits
from ...problem.signatures.signature import Target
from ...records import record
from ...text import clip
from ..reading.outline import Outline
from ..reading.source import Source, ending_of, first_name
from ..sandbox.process import Cause, Job, Process, Sandbox, stack_within
from .toolchains import entry_for, toolchains_mark

_DEEPEST = 20  # Only this many of the folders around a file are kept.
_LONGEST = 60  # Each part of a path is cut to this many characters.
_AWKWARD = r'[\0-\x1f:"\\\ud800-\udfff]|^\.\.$|^/+$'  # These would confuse a tool's arguments or its messages.

COMPILE_SECONDS = 30
COMPILE_MEGABYTES = 2048
LOW_COMPILE_MEGABYTES = 512
_DISK_MEGABYTES = 128
_PREBUILT_DISK_MEGABYTES = 512  # A precompiled header is large.


@record
class Toolchain:
    programs: tuple[str, ...]  # These are real paths, with no links in them.
    paths: tuple[str, ...] = ()  # The programs read these besides the system's own folders.
    environment: Mapping[str, str] = field(default_factory=dict)
    variant: str = ""  # Where a language has several toolchains, this says which one it is.
    flags: tuple[str, ...] = ()  # toolchains.yaml gives the compiler these.
    libraries: tuple[str, ...] = ()  # It also names these folders, which only the compiler may read.

    @property
    def identity(self) -> list[tuple[str, int, int]]:
        """Changes when the toolchain is replaced or upgraded."""
        facts = []
        for path in self.programs:
            status = os.stat(path)
            facts.append((path, status.st_size, status.st_mtime_ns))
        return facts


def with_own_settings(toolchain: Toolchain | None, language: str) -> Toolchain | None:
    """For C and C++."""
    entry = entry_for(language)
    flags = (*(f"-I{folder}" for folder in entry.include), *entry.flags)
    return toolchain and replace(toolchain, flags=flags, libraries=entry.include)


def compilers_called(name: str) -> Iterator[str]:
    """Each on PATH, in its order. A link to ccache is passed over."""
    for folder in os.get_exec_path():
        found = shutil.which(name, path=folder)
        if found and Path(found).resolve().name != "ccache":
            yield found


def installation(program: Path) -> tuple[str, ...]:
    """The program, and the folders beside its `bin` that it may need. Never the prefix itself, which may be a home."""
    prefix = program.parents[1]
    return (str(program), str(prefix / "lib"), str(prefix / "lib64"), str(prefix / "libexec"))


def compiler_installation(compiler: Path) -> tuple[str, ...]:
    """Also its fellow programs, its headers, and a sysroot such as that of conda's gcc."""
    prefix = compiler.parents[1]
    folders = (compiler.parent, prefix / "include", *sorted(prefix.glob("*-linux-*")))
    return (*installation(compiler), *map(str, folders))


class FileTree:
    """It lies beside the build's folder, and confined processes can only read it."""

    def __init__(self, root: Path, main_name: str) -> None:
        self.root = root
        self.main_name = main_name
        self._paths: dict[str, Path] = {}  # Each source that was laid out is here under its name.
        self._names: dict[str, str] = {}  # For each path that a tool may report, this has the source's name.
        self.main_folder = self._wanted_path(main_name).parent
        self.main_folder.mkdir(parents=True)

    def lay_out(self, sources: Iterable[Source]) -> None:
        """Each goes where the others expect it. One that cannot, since its name is too long or taken, is left out."""
        wanted = {source: self._wanted_path(source.name or self.main_name) for source in sources}
        taken = set(wanted.values())
        for source, path in wanted.items():
            original = path.with_name(first_name(path.name))
            if original not in taken:
                taken.add(original)
                path = original
            with suppress(OSError):
                if not path.exists():
                    path.parent.mkdir(parents=True, exist_ok=True)
                    self.write(path, source)
                    self._paths[source.name] = path

    def path_of(self, source: Source) -> Path | None:
        return self._paths.get(source.name)

    @property
    def folders(self) -> list[str]:
        """Those that hold a file, the main file's first."""
        return list(map(str, dict.fromkeys([self.main_folder, *(path.parent for path in self._paths.values())])))

    @property
    def folders_and_above(self) -> list[str]:
        """The folders that hold a file, and then those around them."""
        above = (str(parent) for folder in self.folders for parent in Path(folder).parents)
        return list(dict.fromkeys([*self.folders, *(path for path in above if path.startswith(str(self.root)))]))

    def write(self, path: Path, source: Source, appended: str = "") -> str:
        """Write a source here or in the build's folder, and remember whose lines it holds."""
        path.write_text(source.text + appended, "utf-8")
        self._names[self.shortened(str(path))] = source.name
        return str(path)

    def shortened(self, text: str) -> str:
        """Without the scratch folder's name, which differs from run to run."""
        for folder in (self.root, self.root.parent / "build"):
            text = text.replace(f"{folder}/", "")
        return text.replace(f"../{self.root.name}/", "")

    def located(self, places: Iterable[Place]) -> tuple[Place, ...]:
        """Those that lie in the student's files, under the student's names."""
        found = []
        for line, path in places:
            names = self._names_behind(path) if path else {""}
            if len(names) == 1:
                found.append(Place(line, *names))
        return tuple(found)

    def _names_behind(self, reported: str) -> set[str]:
        path = os.path.normpath(self.shortened(reported))
        if path in self._names:
            return {self._names[path]}
        # Some runtimes report a file without its folder.
        return {name for known, name in self._names.items() if known.endswith(f"/{path}")}

    def _wanted_path(self, name: str) -> Path:
        parts = PurePosixPath(name).parts[-_DEEPEST:]
        *folders, file = [re.sub(_AWKWARD, "_", part[:_LONGEST]) for part in parts]
        if not ending_of(name):  # It is a file that another includes.
            return self.root.joinpath(*folders, file)
        stem = PurePosixPath(file.removesuffix(".txt")).stem
        return self.root.joinpath(*folders, stem + ending_of(name))


class ToolRun(NamedTuple):
    succeeded: bool
    output: str


@record
class Build:
    sandbox: Sandbox
    toolchain: Toolchain
    target: Target
    limits: Limits
    ending: str  # This is that of the main file's own name.
    source: Source
    helpers: Sequence[Source]  # These are the submission's other files, which it may or may not need.
    tree: FileTree
    scratch: Path  # This is the judge's own. A submission sees only those of its folders that it is given.
    is_baseline: bool = False  # It is the problem's own, so what it compiles to may be kept.
    is_debug: bool = False  # It is not optimised, so that an error has its true line.
    is_made: bool = False  # Its folder holds what was compiled for another function of the problem.
    is_sanitized: bool = False  # A debug build of C or C++ is this too; see sanitizers.py.
    is_filled: bool = False  # Its new variables hold garbage; see garbage.py.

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
    def outlines(self) -> Iterator[Outline]:
        """A file is parsed only when it is reached."""
        return (source.outline for source in self.sources)

    @property
    def class_source(self) -> Source:
        """The file that declares the class, which in C++ may be a header."""
        declaring = (source for source in self.sources if source.outline.declares(self.target))
        return next(declaring, self.source)

    def source_at(self, place: Place) -> Source:
        return next((source for source in self.helpers if source.name == place.file), self.source)

    def text_at(self, place: Place) -> str:
        return self.source_at(place).text_of_line(place.line)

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

    def supply(self, files: Iterable[tuple[str, bytes]]) -> None:
        """The problem's own files go beside the main one. A file of the student's cannot then take their place."""
        for name, data in files:
            path = self.tree.main_folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)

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

    def make(self, compile_into_folder: Callable[[], str], other_inputs: object = None) -> str:
        """For a compiler whose products work in any folder. A baseline's come from the cache.

        It returns what the compiler printed, if that had to run for a submission.
        """
        if self.is_made:
            return ""
        if not self.is_baseline:
            return compile_into_folder()

        def fill(folder: Path) -> None:
            compile_into_folder()
            shutil.copytree(self.folder, folder, dirs_exist_ok=True)

        tools = (self.toolchain.identity, toolchains_mark(), cache.judge_digest())
        key = (tools, [source.text for source in self.sources], self.target, other_inputs)
        shutil.copytree(cache.folder("baseline", key, fill, self.scratch), self.folder, dirs_exist_ok=True)
        return ""

    def _run(self, command: Sequence[str], folder: Path, readable: Sequence[Path], disk_megabytes: int) -> ToolRun:
        job = Job(
            command,
            folder,
            seconds=COMPILE_SECONDS,
            startup_seconds=COMPILE_SECONDS,
            megabytes=LOW_COMPILE_MEGABYTES if self.sandbox.low_memory else COMPILE_MEGABYTES,
            disk_megabytes=disk_megabytes,
            tools=(*self.toolchain.paths, *self.toolchain.libraries),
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
