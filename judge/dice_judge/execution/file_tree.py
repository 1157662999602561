"""A submission's files as a compiler or a runtime finds them, and the way back from there to the student's names."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ..model import Place
from .source.names import ending_of, first_name
from .source.recognising import Source

_DEEPEST = 20  # Only this many of the folders around a file are kept.
_LONGEST = 60  # Each part of a path is cut to this many characters.
_AWKWARD = r'[\0-\x1f:"\\\ud800-\udfff]|^\.\.$|^/+$'  # These would confuse a tool's arguments or its messages.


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
        stem = PurePosixPath(file.removesuffix(".txt")).stem
        return self.root.joinpath(*folders, stem + ending_of(name))
