"""The problem's own Python code: the reference, the hooks and the catalogued mistakes.

It runs in a process of its own. There it has the hash seed of the sandbox, so that a set has the same order for the
reference as for a submission, and there a call that never returns can be ended.
"""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ...decoding import file_text
from ...model import HASH_SEED, Args, JudgeError
from ...text import clip

LEAST_SECONDS = 10.0  # One call may take this long, or so many times the submissions' limit if that is more.
_TIMES_THE_LIMIT = 5


class Call(NamedTuple):
    arguments: tuple[Any, ...] = ()
    given: Args | None = None  # An error names this input.


class OwnCode:
    """The process starts with the first request. `host.py` lists the requests."""

    def __init__(self, folder: Path, files: Mapping[str, bytes], limit_seconds: float) -> None:
        self._folder = folder
        self._files = files
        self._seconds = max(LEAST_SECONDS, _TIMES_THE_LIMIT * limit_seconds)
        self._texts: dict[str, str] = {}
        self._lock = threading.Lock()
        self._process: _Process | None = None

    def text_of(self, file: str) -> str:
        """Each file is decoded only once, since every diagnosis reads the whole catalogue."""
        if file not in self._texts:
            self._texts[file] = file_text(self._files[file])
        return self._texts[file]

    def ask(self, file: str, request: str, *arguments: Any, given: Args | None = None) -> Any:
        """The result of one call. A fault of the code raises JudgeError, with its file, line and input."""
        (result,) = raising(self.try_each(file, request, [Call(arguments, given)]))
        return result

    def try_each(self, file: str, request: str, calls: Sequence[Call], afresh: bool = False) -> list[Any]:
        """Each call's result or, if it raised, a JudgeError. With `afresh`, they go to a new copy of the module."""
        key = f"a copy of {file}" if afresh else file
        with self._lock:
            process = self._running_process()
            if afresh or key not in process.loaded:
                loading = Call((str(self._folder / file), self.text_of(file)))
                raising(self._exchange(process, file, "load", key, [loading]))
                process.loaded.add(key)
            return self._exchange(process, file, request, key, calls)

    def _running_process(self) -> _Process:
        if self._process is None or not self._process.is_usable:
            in_solution = [file.split("/")[1] for file in self._files if file.startswith("solution/")]
            neighbours = {name.removesuffix(".py") for name in in_solution}
            search_path = list(map(str, sys.path))
            self._process = _Process((search_path, str(self._folder / "solution"), list(neighbours), self._seconds))
        return self._process

    def _exchange(self, process: _Process, file: str, request: str, key: str, calls: Sequence[Call]) -> list[Any]:
        results: list[Any] = []
        try:
            process.send((request, key, [call.arguments for call in calls]))
            for call in calls:
                has_returned, result = process.receive()
                if not has_returned:
                    place, text = result
                    result = fault_at(place or self._folder / file, text, call.given)
                results.append(result)
        except (EOFError, BrokenPipeError):
            raise fault_at(self._folder / file, self._cause_of(process.end()), calls[len(results)].given) from None
        except BaseException:
            process.end()  # The replies that it still owes must not answer a later request.
            raise
        return results

    def _cause_of(self, status: int) -> str:
        if status == -signal.SIGPROF:
            return f"no result after {self._seconds:g} s; look for an endless loop, here or in what it imports"
        return f"it ended its process with status {status}"


def raising(results: list[Any]) -> list[Any]:
    """The results of `try_each`, unless one is an error."""
    for result in results:
        if isinstance(result, JudgeError):
            raise result
    return results


def fault_at(place: object, text: str, args: Args | None) -> JudgeError:
    """A fault of the problem's own code, with the input that showed it."""
    given = f" (for {clip(repr(args), 200)})" if args else ""
    return JudgeError(f"{place}: {text}{given}")


class _Process:
    """It ends when this object goes, or the judge does."""

    def __init__(self, settings: object) -> None:
        from . import host

        self._host = host
        self._popen = subprocess.Popen(
            [sys.executable, "-B", host.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONHASHSEED": HASH_SEED},
            start_new_session=True,  # This keeps Ctrl-C away.
        )
        self._parent = os.getpid()
        self._end = weakref.finalize(self, _end, self._popen, self._parent)
        self.loaded: set[str] = set()
        self.send(settings)

    @property
    def is_usable(self) -> bool:
        """A forked worker needs a process of its own."""
        return self._end.alive and self._parent == os.getpid()

    def send(self, message: object) -> None:
        assert self._popen.stdin
        self._host.send(self._popen.stdin, message)

    def receive(self) -> Any:
        assert self._popen.stdout
        return self._host.receive(self._popen.stdout)

    def end(self) -> int:
        """Returns its exit status."""
        self._end()
        return self._popen.returncode


def _end(popen: subprocess.Popen[bytes], parent: int) -> None:
    if os.getpid() == parent:
        with suppress(BrokenPipeError), popen:
            popen.kill()
