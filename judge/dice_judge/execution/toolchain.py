"""A language's compiler and runtime, as they are installed on this machine."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Toolchain:
    programs: tuple[str, ...]  # These are real paths, with no links in them.
    paths: tuple[str, ...] = ()  # The programs read these besides the system's own folders.
    environment: Mapping[str, str] = field(default_factory=dict)

    @property
    def identity(self) -> list[tuple[str, int, int]]:
        """Changes when the toolchain is replaced or upgraded."""
        facts = []
        for path in self.programs:
            status = os.stat(path)
            facts.append((path, status.st_size, status.st_mtime_ns))
        return facts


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
