"""A language that toolchains.yaml defines by a command that builds a whole program, and one that runs it."""

from __future__ import annotations

import functools
import os
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..language import Language, Launch, WholeProgram
from .build import Build, Toolchain, compiler_installation
from .compile_errors import compiler_error, errors_in
from .recipe import PROGRAM
from .toolchains import Entry

_ERROR = r"(?i)^(?:e: )?(?P<file>[^:(\n]+)[:(](?P<line>\d+)(?:[:,]\d+)?\)?:? *(?:fatal )?error: *(?P<text>.*)"
_FRAME = r"(?P<file>[\w./-]+):(?P<line>\d{1,9})"


def own_language(name: str, entry: Entry, built_in: Iterable[Language]) -> Language:
    """If it runs on the runtime of a built-in language, as Kotlin does on Java's, it is allowed as much."""
    programs = [command[0] for command in (entry.build, entry.run) if command and "{" not in command[0]]
    found = {program: Path(path).absolute() for program in programs if (path := shutil.which(program))}
    runtime = os.path.basename(entry.run[0])
    host = next((one for one in built_in if (its := one.find()) and runtime == os.path.basename(its.programs[0])), None)
    whole = WholeProgram(functools.partial(_compile, entry, found), entry=r"\S", frame=_FRAME, is_script=True)
    missing = " and ".join(program for program in programs if program not in found)
    toolchain = None if missing else _toolchain(list(found.values()), entry, host)
    language = Language(
        name, name, entry.endings, f"toolchains.yaml names {missing}, which is not on PATH", lambda: toolchain, whole
    )
    if host is None:
        return language
    return replace(
        language,
        program=replace(whole, message=host.program.message, starts_slowly=host.program.starts_slowly),
        spare_megabytes=host.spare_megabytes,
        spare_seconds=host.spare_seconds,
        out_of_memory=host.out_of_memory,
        stack_overflow=host.stack_overflow,
    )


def _toolchain(programs: Sequence[Path], entry: Entry, host: Language | None) -> Toolchain:
    """A compiler is often a script that calls its fellows, so the programs' folders are on its PATH."""
    real = [program.resolve() for program in programs]
    paths = [path for program in (*programs, *real) for path in compiler_installation(program)]
    hosts = host.find() if host else None
    folders = dict.fromkeys(str(program.parent) for program in (*real, *programs))
    environment = {"PATH": os.pathsep.join([*folders, os.defpath])}
    return Toolchain(tuple(map(str, real)), (*paths, *entry.include, *(hosts.paths if hosts else ())), environment)


def _compile(entry: Entry, found: dict[str, Path], build: Build) -> Launch:
    build.tree.lay_out(build.sources)
    main = build.write_source(f"main{build.ending}", build.source)

    def filled(command: Sequence[str]) -> list[str]:
        words = [word.replace("{main}", main).replace("{program}", str(build.folder / PROGRAM)) for word in command]
        return [str(found.get(words[0], words[0])), *words[1:]]

    output = ""
    if entry.build:
        succeeded, output = build.run_tool(filled(entry.build))
        if not succeeded:
            raise compiler_error(errors_in(output, _ERROR, build.tree), output, {})
        build.made_executable(PROGRAM)
    return Launch(filled(entry.run), compiler_output=output)
