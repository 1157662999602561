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
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from enum import Enum
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from ...decoding import file_text
from ...model import HASH_SEED, Args, JudgeError
from ...text import clip
from ..signatures.signature import Signature

LEAST_SECONDS = 10.0  # One call may take this long, or so many times the submissions' limit if that is more.
_TIMES_THE_LIMIT = 5

Chore = Callable[[], object]  # The judge does this while the problem's code works, so it must ask that code nothing.

HOOK_NAMES = (
    *("validate", "generate", "accepts", "trace", "explain", "clear_inputs", "find_slips", "known_slips"),
    *("exhaustive", "moves", "count_moves"),
)


def seconds_for_own_code(limit_seconds: float) -> float:
    return max(LEAST_SECONDS, _TIMES_THE_LIMIT * limit_seconds)


class Call(NamedTuple):
    arguments: tuple[Any, ...] = ()
    given: Args | None = None  # An error names this input.


class ProblemCode:
    """The process starts with the first request. `host.py` lists the requests."""

    def __init__(
        self,
        folder: Path,
        files: Mapping[str, bytes],
        limit_seconds: float,
        hash_seed: str = HASH_SEED,
        folders: Sequence[Path] = (),
    ) -> None:
        """With `folders`, the code runs in the first, and imports its neighbours from them all."""
        self._folders = [str(one.absolute()) for one in folders]
        self._hash_seed = hash_seed
        self._folder = folder.absolute() if folders else folder
        self.files = files
        self._seconds = seconds_for_own_code(limit_seconds)
        self._texts: dict[str, str] = {}
        self._lock = threading.Lock()
        self._process: _Process | None = None

    def text_of(self, file: str) -> str:
        """Each file is decoded only once, since every diagnosis reads the whole catalogue."""
        if file not in self._texts:
            self._texts[file] = file_text(self.files[file])
        return self._texts[file]

    def ask(self, file: str, request: str, *arguments: Any, given: Args | None = None) -> Any:
        """The result of one call. A fault of the code raises JudgeError, with its file, line and input."""
        (result,) = raising(self.try_each(file, request, [Call(arguments, given)]))
        return result

    def try_each(
        self, file: str, request: str, calls: Sequence[Call], afresh: bool = False, meanwhile: Chore | None = None
    ) -> list[Any]:
        """Each call's result or, if it raised, a JudgeError. With `afresh`, they go to a new copy of the module."""
        key = f"a copy of {file}" if afresh else file
        with self._lock:
            process = self._running_process()
            if afresh or key not in process.loaded:
                loading = Call((str(self._folder / file), self.text_of(file)))
                raising(self._exchange(process, file, "load", key, [loading]))
                process.loaded.add(key)
            return self._exchange(process, file, request, key, calls, meanwhile)

    def _running_process(self) -> _Process:
        if self._process is None or not self._process.is_usable:
            in_solution = [file.split("/")[1] for file in self.files if file.startswith("solution/")]
            neighbours = {name.removesuffix(".py") for name in in_solution}
            library = list(map(os.path.abspath, sys.path))
            beside = self._folders or [str(self._folder / "solution")]
            # A folder that is not the problem's own may hold anything, such as a file called queue.py.
            search_path = [*beside, *library] if neighbours else [*library, *beside]
            settings = (search_path, beside[0], list(neighbours), self._seconds, next(iter(self._folders), "."))
            self._process = _Process(settings, self._hash_seed)
        return self._process

    def _exchange(
        self,
        process: _Process,
        file: str,
        request: str,
        key: str,
        calls: Sequence[Call],
        meanwhile: Chore | None = None,
    ) -> list[Any]:
        results: list[Any] = []
        try:
            process.send((request, key, [call.arguments for call in calls]))
            if meanwhile:
                meanwhile()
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

    def __init__(self, settings: object, hash_seed: str) -> None:
        from . import host

        self._host = host
        self._popen = subprocess.Popen(
            [sys.executable, "-B", host.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONHASHSEED": hash_seed},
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


class Step(NamedTuple):
    args: Args  # This is the input up to here. It may lie outside the constraints.
    row: dict[str, str]
    rule: str


class Slip(NamedTuple):
    name: str
    sentence: str
    rule: str = ""
    topic: str = ""  # A class's slips are grouped by this, or else by their rule.


class Diagnosis(NamedTuple):
    """What a submission's answers show of it."""

    slips: Sequence[Slip] = ()  # Between them, these explain every answer.
    example: Args | None = None  # This input shows them well.
    certain: str = ""  # Where there are no slips, this may say what holds all the same.

    @property
    def sentences(self) -> str:
        return " ".join(slip.sentence for slip in self.slips) or self.certain


class CallEnd(str, Enum):
    """How a call ended, in the words that `find_slips` gets."""

    VALUE = "value"
    OTHER_TYPE = "other type"  # The result is then text that shows what came back.
    ERROR = "error"


class Hooks:
    """Each method raises JudgeError for a faulty hook. `objection` and those that give lists cope with none."""

    def __init__(self, code: ProblemCode, file: str, signature: Signature) -> None:
        self.file = file
        self._code = code
        self._has_file = file in code.files
        self._signature = signature
        self._defined: dict[str, bool] = {}

    def has(self, name: str) -> bool:
        if name not in self._defined:
            self._defined[name] = self._has_file and self._ask("defines", name)
        return self._defined[name]

    @property
    def generates_by_group(self) -> bool:
        """Whether `generate` takes the group's name."""
        return self.has("generate") and bool(self._ask("generates_by_group"))

    def function_names(self) -> list[str]:
        return list(self._ask("function_names")) if self._has_file else []

    def accepts(self, args: Args, expected: Any, actual: Any) -> bool:
        try:
            return bool(self._ask("accepts", args, expected, actual, given=args))
        except JudgeError as error:
            answer = clip(repr(actual), 100)
            raise JudgeError(f"{error}; `accepts` must cope with any answer of the type, here {answer}") from error

    def objection(self, args: Args) -> str | None:
        """Why `validate` refuses the input, or None."""
        objection: str | None = self._ask("validate", args, given=args) if self.has("validate") else None
        return objection

    @contextmanager
    def generating(self, rng: Random, group: str) -> Iterator[Iterator[Args]]:
        """The inputs of `generate`. Afterwards `rng` has moved on by what the hook drew from it."""
        self._ask("start_generate", rng.getstate(), group)
        yield self._inputs()
        rng.setstate(self._ask("rng_state"))

    def exhaustive(self) -> Iterator[Args]:
        self._ask("start_exhaustive")
        return self._inputs()

    def trace(self, args: Args) -> list[Step]:
        steps = self._ask("trace", args, given=args) if self.has("trace") else []
        return [Step(self._signature.normalised(step_args), row, rule) for step_args, row, rule in steps]

    def explain(self, args: Args, answers: list[Any], index: int) -> tuple[str, str]:
        sentence, rule = self._ask("explain", args, answers, index, given=args)
        return sentence, rule

    def clear_inputs(self) -> list[Args]:
        return list(map(self._signature.normalised, self._ask("clear_inputs") if self.has("clear_inputs") else []))

    def find_slips(self, calls: Sequence[tuple[Args, CallEnd, Any]]) -> Diagnosis:
        plain_calls = [(args, ending.value, result) for args, ending, result in calls]
        slips, example, certain = self._ask("find_slips", plain_calls)
        return Diagnosis(tuple(map(Slip._make, slips)), example and self._signature.normalised(example), certain)

    def slip_names(self) -> list[str]:
        """Those of `known_slips`. Variants of one slip repeat its name."""
        return list(self._ask("slip_names")) if self.has("known_slips") else []

    def slip_answers(self, index: int, inputs: Sequence[Args]) -> list[Any]:
        """What one of the known slips answers. None stands for an error."""
        return list(map(self._signature.returns.normalise, self._ask("slip_answers", index, list(inputs))))

    def moves_played(self, inputs: Sequence[Args]) -> int:
        """How many distinct moves the inputs play between them."""
        calls = [Call((index == 0, args), args) for index, args in enumerate(inputs)]
        return int(max(raising(self._code.try_each(self.file, "tally_moves", calls)), default=0))

    def count_moves(self) -> int:
        return int(self._ask("count_moves"))

    def _inputs(self) -> Iterator[Args]:
        while (args := self._ask("next_input")) is not None:
            yield self._signature.normalised(args)

    def _ask(self, request: str, *arguments: Any, given: Args | None = None) -> Any:
        return self._code.ask(self.file, request, *arguments, given=given)
