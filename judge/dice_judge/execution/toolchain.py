"""A language's compiler and runtime, as they are installed on this machine."""

from __future__ import annotations

import os
from collections.abc import Mapping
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


def installation(program: Path) -> tuple[str, ...]:
    """The program, and the folders beside its `bin` that it may need. Never the prefix itself, which may be a home."""
    prefix = program.parents[1]
    return (str(program), str(prefix / "lib"), str(prefix / "lib64"), str(prefix / "libexec"))
