"""Runs the problem's own Python code in this process: the reference, the hooks and the catalogued mistakes."""

from __future__ import annotations

import io
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from ..decoding import file_text
from ..model import Args, JudgeError
from ..text import clip

_RUNNING = threading.RLock()  # sys.path and sys.stdout belong to the whole process.


class OwnCode:
    def __init__(self, folder: Path, files: Mapping[str, bytes]) -> None:
        self._folder = folder
        self._files = files
        self._texts: dict[str, str] = {}

    def text_of(self, file: str) -> str:
        """Each file is decoded only once, since every diagnosis reads the whole catalogue."""
        if file not in self._texts:
            self._texts[file] = file_text(self._files[file])
        return self._texts[file]

    @contextmanager
    def running(self, file: str, args: Args | None = None) -> Iterator[None]:
        """Within this, what the code prints is dropped, and its faults become errors with a file and a line."""
        try:
            with _RUNNING, redirect_stdout(io.StringIO()):
                yield
        except JudgeError:
            raise
        except (Exception, SystemExit) as error:
            place = self._place_of(error) or self._folder / file
            given = f" (for {clip(repr(args), 200)})" if args else ""
            raise JudgeError(f"{place}: {type(error).__name__}: {error}{given}") from error

    def execute(self, file: str) -> dict[str, Any]:
        """Run a module anew, and return its names."""
        module = ModuleType("_dice_judge_problem")
        module.__file__ = str(self._folder / file)
        text = self.text_of(file)
        with self.running(file), self._importing_neighbours(module):
            code = compile(text, module.__file__, "exec", dont_inherit=True)
            exec(code, vars(module))
        return vars(module)

    @contextmanager
    def _importing_neighbours(self, module: ModuleType) -> Iterator[None]:
        """Within this, the module may import its neighbours in solution/. No other problem sees them afterwards."""
        neighbours = set()
        for file in self._files:
            if file.startswith("solution/"):
                neighbours.add(file.split("/")[1].removesuffix(".py"))
        shadowed = {name: sys.modules.pop(name) for name in neighbours if name in sys.modules}
        old_path = sys.path
        old_bytecode_setting = sys.dont_write_bytecode
        sys.path = [str(self._folder / "solution"), *old_path]
        sys.dont_write_bytecode = True
        sys.modules[module.__name__] = module
        try:
            yield
        finally:
            sys.path = old_path
            sys.dont_write_bytecode = old_bytecode_setting
            for name in (*neighbours, module.__name__):
                sys.modules.pop(name, None)
            sys.modules.update(shadowed)

    def _place_of(self, error: BaseException) -> str | None:
        """The innermost line in solution/ that led to the error."""
        place = None
        trace = error.__traceback__
        while trace:
            file = trace.tb_frame.f_code.co_filename
            if file.startswith(str(self._folder / "solution")):
                place = f"{file}:{trace.tb_lineno}"
            trace = trace.tb_next
        return place
