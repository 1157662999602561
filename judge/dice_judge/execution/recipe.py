"""A language without a driver, from a few lines of data. docs/submissions.md shows how to add one."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..problem.signature import Signature
from . import sanitizers
from .build import Build, Toolchain, ToolRun, compiler_installation, compilers_called
from .compile_errors import NOT_AVAILABLE, Compiler, compile_together
from .language import Interruption, Language, Launch, WholeProgram
from .source import QUOTED, SLASH_COMMENTS, Source
from .stdio import PLAINEST, for_whole_programs
from .stubs import Template

_MAIN = "dice_judge_main"  # The main file gets this name, since its own may not suit the compiler.
PROGRAM = "program"
_MISSING = (
    "No such file|file not found|unresolved import|find crate|(unlinked|undeclared) crate|(find|no matching) package"
    "|not in (std|GOROOT)|no required module"
)


class FailedBuild(NamedTuple):
    command: list[str]
    run: ToolRun
    manifest: Source | None  # This is that of the package around the main file.


@dataclass(frozen=True)
class Recipe:
    """In a command, `{tool}` is the compiler, `{main}` the main file, and `{program}` what the build makes."""

    title: str
    suffixes: tuple[str, ...]
    install: str
    build: str  # Its first word is sought on PATH. `{helpers}` adds the other files of the main file's folder.
    error: str  # This pattern has the groups `file`, `line` and `text`.
    run: str = "{program}"
    entry: str = r"\bmain\s*\("
    home: str = ""  # These arguments make the compiler print its home, in whose `bin` the real one lies.
    environment: Mapping[str, str] = field(default_factory=dict)  # `{folders}` lists all that hold files.
    library_cache: str = ""  # The compiler keeps its compiled library in this folder, which is then built only once.

    # These mean what they do in `Language` and `WholeProgram`.
    syntax: str = f"{SLASH_COMMENTS}|{QUOTED}"
    marks: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    manifest: str = ""
    message: str | None = None
    frame: str | None = None
    out_of_memory: bytes | None = None
    stack_overflow: bytes | None = None
    template: Template | None = None
    interruption: Interruption | None = None
    has_sanitizers: bool = False  # The compiler then takes gcc's flags.

    function: Callable[[Signature], str] = lambda signature: ""  # This writes the stub's empty function.
    rewrite: Callable[[Source], Source] = lambda source: source
    second_try: Callable[[Build, FailedBuild], ToolRun] = lambda build, failed: failed.run  # It builds another way.

    @property
    def language(self) -> Language:
        whole = WholeProgram(
            self._compile, self.entry, self.template, self.message, self.frame, sanitizers.clarify_program
        )
        language = Language(
            name=self.title.lower(),
            title=self.title,
            suffixes=self.suffixes,
            install=self.install,
            syntax=self.syntax,
            find=self._find,
            compile=self._compile,
            stub=self.function,
            call=lambda signature, args: "",
            whole=whole,
            marks=self.marks,
            headers=self.headers,
            manifest=self.manifest,
            out_of_memory=self.out_of_memory,
            stack_overflow=self.stack_overflow,
            interruption=self.interruption,
            has_sanitizers=self.has_sanitizers,
        )
        return for_whole_programs(language)

    def _find(self) -> Toolchain | None:
        toolchains = map(self._toolchain_behind, compilers_called(self.build.split()[0]))
        return next(filter(None, toolchains), None)

    def _toolchain_behind(self, found: str) -> Toolchain | None:
        tool = Path(found).resolve()
        if self.home:
            asked = subprocess.run([found, *self.home.split()], capture_output=True, text=True, cwd="/")
            tool = Path(asked.stdout.strip(), "bin", os.path.basename(found)).resolve()
            if asked.returncode != 0 or not tool.exists():
                return None
        home = tool.parents[1]
        # A home that is named after the tool holds nothing else. Its folders may be links, as in Debian's Go.
        own_folders = [home, *map(Path.resolve, home.iterdir())] if home.name.startswith(tool.name) else []
        paths = (*compiler_installation(tool), *map(str, own_folders))
        return Toolchain((str(tool),), paths, {"LC_ALL": "C"})

    def _compile(self, build: Build) -> Launch:
        tree = build.tree
        tree.lay_out(build.helpers)
        main = tree.write(tree.main_folder / f"{_MAIN}{self.suffixes[0]}", self.rewrite(build.source))
        if self.library_cache:
            self._copy_library(build)

        def run(helpers: Sequence[Source]) -> ToolRun:
            paths = [str(tree.path_of(helper)) for helper in helpers]
            command = self._build_command(build, main, paths, ":".join(tree.folders))
            first = build.run_tool(command)
            if first.succeeded:
                return first
            return self.second_try(build, FailedBuild(command, first, self._package(build)))

        helpers = [helper for helper in build.helpers if "{helpers}" in self.build and self._is_part(helper, build)]
        packages = f" Your own packages need their {self.manifest}, and nothing is downloaded." if self.manifest else ""
        output = compile_together(build, helpers, Compiler(run, self.error, {_MISSING: NOT_AVAILABLE + packages}))
        return Launch(self._words(self.run, build, main, build.made_executable(PROGRAM)), compiler_output=output)

    def _package(self, build: Build) -> Source | None:
        """The nearest manifest above the main file."""
        manifests = {build.tree.path_of(helper): helper for helper in build.helpers}
        folders = [build.tree.main_folder, *build.tree.main_folder.parents]
        return next(filter(None, (manifests.get(folder / self.manifest) for folder in folders)), None)

    def _is_part(self, helper: Source, build: Build) -> bool:
        path = build.tree.path_of(helper)
        if path is None or path.parent != build.tree.main_folder:
            return False
        return path.suffix in self.suffixes and not helper.has(self.entry)

    def _copy_library(self, build: Build) -> None:
        """Compiling the stub compiles the library that it imports. Each build gets a copy to add to."""
        name = f"{_MAIN}{self.suffixes[0]}"
        files = {name: self.language.stub(PLAINEST)}
        folder = build.prebuilt(f"{self.title.lower()}-library", files, self._build_command(build, name))
        shutil.copytree(folder / self.library_cache, build.folder / self.library_cache, dirs_exist_ok=True)

    def _build_command(self, build: Build, main: str, helpers: Sequence[str] = (), folders: str = "") -> list[str]:
        """The variables are for the compiler alone, so `env` sets them."""
        settings = [f"{name}={value.format(folders=folders)}" for name, value in self.environment.items()]
        arguments = self._words(self.build, build, main, PROGRAM, helpers)[1:]
        if build.is_sanitized:
            arguments = [*sanitizers.added_to(arguments, build), *sanitizers.FIXED_ADDRESS]
        return [shutil.which("env", path=os.defpath) or "env", *settings, build.toolchain.programs[0], *arguments]

    def _words(self, pattern: str, build: Build, main: str, program: str, helpers: Sequence[str] = ()) -> list[str]:
        words: list[str] = []
        for word in pattern.split():
            if word == "{helpers}":
                words += helpers
            else:
                words.append(word.format(tool=build.toolchain.programs[0], main=main, program=program))
        return words
