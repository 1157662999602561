"""Finds a compiler and builds a whole program with it, from a few lines of data."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from pathlib import Path
from typing import NamedTuple

from ...model import FaultKind
from ...records import record
from ..language import MAIN_FUNCTION, Launch
from ..reading.source import Source
from . import garbage, sanitizers
from .build import Build, Toolchain, ToolRun, compiler_installation, compilers_called
from .compile_errors import MISSING_LIBRARY, NOT_AVAILABLE, Compiler, Hint, compile_together

_MAIN = "dice_judge_main"  # The main file gets this name, since its own may not suit the compiler.
PROGRAM = "program"
_MISSING = (
    "No such file|file not found|unresolved import|find crate|(?:unlinked|undeclared) crate"
    "|(?:find|no matching) package|not in (?:std|GOROOT)|no required module"
)


class FailedBuild(NamedTuple):
    command: list[str]
    run: ToolRun
    manifest: Source | None  # This is that of the package around the main file.


class Library(NamedTuple):
    """For a compiler that compiles its standard library too, which is then done only once."""

    folder: str  # The compiler keeps it here.
    program: str  # This imports the parts that are worth having ready.


@record
class Recipe:
    """In a command, `{tool}` is the compiler, `{main}` the main file, and `{program}` what the build makes."""

    build: str  # Its first word is sought on PATH. `{helpers}` adds the other files of the main file's folder.
    error: str  # This pattern has the groups `file`, `line` and `text`.
    run: str = "{program}"
    home: str = ""  # These arguments make the compiler print its home, in whose `bin` the real one lies.
    environment: Mapping[str, str] = field(default_factory=dict)  # `{folders}` lists all that hold files.
    manifest: str = ""  # `second_try` gets the nearest file of this name.
    includes_files: bool = False  # A file may include the main one, which then needs its own name too.
    library: Library | None = None
    rewrite: Callable[[Source], Source] = lambda source: source
    second_try: Callable[[Build, FailedBuild], ToolRun] = lambda build, failed: failed.run  # It builds another way.

    def find(self) -> Toolchain | None:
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

    def compile(self, build: Build) -> Launch:
        tree = build.tree
        tree.lay_out(build.sources if self.includes_files else build.helpers)
        main = tree.write(tree.main_folder / f"{_MAIN}{build.ending}", self.rewrite(build.source))
        if self.library:
            self._copy_library(build, self.library)

        def run(helpers: Sequence[Source]) -> ToolRun:
            paths = [str(tree.path_of(helper)) for helper in helpers]
            command = self._build_command(build, main, paths, ":".join(tree.folders_and_above))
            first = build.run_tool(command)
            if first.succeeded:
                return first
            return self.second_try(build, FailedBuild(command, first, self._package(build)))

        helpers = [helper for helper in build.helpers if "{helpers}" in self.build and self._is_part(helper, build)]
        packages = f" Your own packages need their {self.manifest}, and nothing is downloaded." if self.manifest else ""
        hints = {_MISSING: Hint(NOT_AVAILABLE + packages, FaultKind.MISSING_IMPORT) if packages else MISSING_LIBRARY}
        output = compile_together(build, helpers, Compiler(run, self.error, hints))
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
        return path.suffix == build.ending and not helper.has(MAIN_FUNCTION)

    def _copy_library(self, build: Build, library: Library) -> None:
        """Each build gets a copy to add to."""
        name = f"{_MAIN}{build.ending}"
        folder = build.prebuilt(
            f"{build.ending[1:]}-library", {name: library.program}, self._build_command(build, name)
        )
        shutil.copytree(folder / library.folder, build.folder / library.folder, dirs_exist_ok=True)

    def _build_command(self, build: Build, main: str, helpers: Sequence[str] = (), folders: str = "") -> list[str]:
        """The variables are for the compiler alone, so `env` sets them."""
        settings = [f"{name}={value.format(folders=folders)}" for name, value in self.environment.items()]
        arguments = self._words(self.build, build, main, PROGRAM, helpers)[1:]
        arguments += [
            *garbage.compiler_flags(build),
            *garbage.linker_flags(build, build.ending),
            *build.toolchain.flags,
        ]
        if build.is_sanitized:
            arguments = [*sanitizers.added_to(arguments), *sanitizers.FIXED_ADDRESS]
        return [shutil.which("env", path=os.defpath) or "env", *settings, build.toolchain.programs[0], *arguments]

    def _words(self, pattern: str, build: Build, main: str, program: str, helpers: Sequence[str] = ()) -> list[str]:
        words: list[str] = []
        for word in pattern.split():
            if word == "{helpers}":
                words += helpers
            else:
                words.append(word.format(tool=build.toolchain.programs[0], main=main, program=program))
        return words
