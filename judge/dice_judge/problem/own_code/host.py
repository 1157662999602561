"""Runs the problem's own Python code for the judge. It is a script, and imports little so that it starts soon.

Each message is plain data, after its size. The judge sends its settings once, and then requests. A request names a
method of `Host` and lists calls to it. Each call gets one reply, unless its time runs out: then a signal ends
the process, whether or not the judge is still there. The time is CPU time, so a busy machine changes no result.
"""

from __future__ import annotations

import sys

if __name__ == "__main__":
    # The package takes long to import, so the script takes these two modules from its own folder.
    from engine import Engine, Tap, stand_in  # type: ignore[import-not-found]
    from plain_data import MAX_ITEMS, MODULE, changes_its_module, finite, plain  # type: ignore[import-not-found]

    del sys.path[0], sys.modules["engine"], sys.modules["plain_data"]  # The problem's own modules may have those names.
else:
    from .engine import Engine, Tap, stand_in
    from .plain_data import MAX_ITEMS, MODULE, changes_its_module, finite, plain

import builtins
import marshal
import os
import signal
from functools import cache
from random import Random
from time import process_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import ModuleType
    from typing import IO, Any

MAX_STEPS = 10_000  # A trace with more steps than this is taken to be endless, and so is a list of inputs or slips.
_SIZE_BYTES = 8
_LEAST_SHARE_OF_A_CORE = 0.01  # A call that gets less than this for all of its time is asleep.


def send(stream: IO[bytes], message: object) -> None:
    data = marshal.dumps(message)  # type: ignore[arg-type]
    stream.write(len(data).to_bytes(_SIZE_BYTES, "big") + data)
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """Raises EOFError if the other side is gone."""
    size = int.from_bytes(stream.read(_SIZE_BYTES), "big")
    return marshal.loads(stream.read(size))


@cache
def _compiled(text: str, path: str) -> Any:
    return compile(text, path, "exec", dont_inherit=True)


def _without_errors(effect: tuple[Any, ...], is_story: bool = False) -> tuple[Any, ...]:
    """An exception cannot be sent."""
    result, changed, raised, _, printed = effect
    return [(key, _without_errors(one)) for key, one in result] if is_story else result, changed, raised, "", printed


class Host:
    """Each public method but `serve` is a request. It takes a loaded module's names, and then the call's arguments."""

    def __init__(self, solution_folder: str, neighbours: list[str], seconds: float) -> None:
        self._solution_folder = solution_folder
        self._neighbours = neighbours
        self._seconds = seconds
        self._cpu_at_last_look = 0.0
        self._modules: dict[str, dict[str, Any]] = {}
        self._sources: dict[int, tuple[str, str]] = {}  # The id of each of those has its path and its text.
        self._paths: set[str] = set()
        self._tap = Tap(MAX_ITEMS)
        self._engines: dict[str, Any] = {}
        self._tracers: dict[tuple[Any, ...], Any] = {}
        self._rng = Random()
        self._inputs: Iterator[Any] = iter(())
        self._moves: set[object] = set()

    def serve(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.signal(signal.SIGALRM, self._end_if_asleep)
        while True:
            name, key, calls = receive(requests)
            module = self._modules.setdefault(key, {})
            for arguments in calls:
                self._allow(self._seconds)
                try:
                    reply = (True, getattr(self, name)(module, *arguments))
                except BaseException as error:
                    reply = (False, (self._place_of(error), f"{type(error).__name__}: {error}"))
                self._allow(0)
                send(replies, reply)

    def load(self, module: dict[str, Any], path: str, text: str) -> None:
        """The neighbours that it imports are loaded anew too, and so is each module of one that is a package."""
        module.clear()
        module.update(vars(self._loaded(path, text)))
        self._sources[id(module)] = path, text

    def _loaded(self, path: str, text: str) -> ModuleType:
        for name in list(sys.modules):
            if name.partition(".")[0] in self._neighbours:
                del sys.modules[name]
        self._paths.add(path)
        loaded = type(sys)(MODULE)
        loaded.__file__ = path
        sys.modules[loaded.__name__] = loaded
        exec(_compiled(text, path), vars(loaded))
        return loaded

    def offers(self, module: dict[str, Any], class_name: str, method: str) -> bool:
        if class_name and class_name != method:
            return hasattr(module.get(class_name), method)
        return hasattr(module.get("Solution"), method) or callable(module.get(class_name or method))

    def answer(self, module: dict[str, Any], contract: str, args: Any) -> Any:
        """The fields of an Effect. A class that counts its objects, or the like, starts anew for each story."""
        engine = self.engine(contract)
        path, text = self._sources[id(module)]
        is_stale = engine.callee.members and changes_its_module(text)
        engine.module = vars(self._loaded(path, text)) if is_stale else module
        return _without_errors(engine.answer(plain(list(args))), bool(engine.callee.members))

    def engine(self, contract: str) -> Any:
        """This is no request."""
        if contract not in self._engines:
            self._engines[contract] = Engine(contract, lambda shape, value: plain(value), MAX_ITEMS)
            self._engines[contract].tap = self._tap
        return self._engines[contract]

    def surveyed(self, module: dict[str, Any], request: str, *arguments: Any) -> Any:
        """A request to `survey.py`, which changes a module as it watches it, and so loads its own."""
        from dice_judge.problem.own_code import survey

        path, text = self._sources[id(module)]
        return getattr(survey, request)(survey.Source(text, lambda: self._loaded(path, text), self.engine), *arguments)

    def traced(self, module: dict[str, Any], contract: str, request: str, *arguments: Any) -> Any:
        """A request to the `Tracer` of this module and contract."""
        path, text = self._sources[id(module)]
        if (path, contract) not in self._tracers:
            from dice_judge.problem.growing.tracing import Tracer

            self._tracers[path, contract] = Tracer(text, path, self.engine(contract))
        return getattr(self._tracers[path, contract], request)(*arguments)

    def defines(self, hooks: dict[str, Any], name: str) -> bool:
        return bool(hooks.get(name))

    def function_names(self, hooks: dict[str, Any]) -> list[str]:
        return [name for name, value in hooks.items() if isinstance(value, type(plain))]

    def accepts(self, hooks: dict[str, Any], args: Any, expected: Any, actual: Any) -> bool:
        is_right = hooks["accepts"](tuple(plain(args)), expected, actual)
        if type(is_right).__name__ != "bool":
            raise TypeError(f"accepts must return True or False, not {repr(is_right)[:40]}")
        return bool(is_right)

    def validate(self, hooks: dict[str, Any], args: Any) -> str | None:
        objection = hooks["validate"](*args)
        if not isinstance(objection, str | None):
            raise TypeError("validate must return None for a legal input, or else a sentence")
        return None if objection is None else str(objection)

    def start_generate(self, hooks: dict[str, Any], rng_state: Any, group: str) -> None:
        self._rng.setstate(rng_state)
        generate = hooks["generate"]
        self._inputs = iter(generate(self._rng, group) if self.generates_by_group(hooks) else generate(self._rng))

    def generates_by_group(self, hooks: dict[str, Any]) -> bool:
        generate: Any = hooks.get("generate")
        is_function = isinstance(generate, type(plain))
        return is_function and generate.__code__.co_argcount - len(generate.__defaults__ or ()) == 2

    def start_exhaustive(self, hooks: dict[str, Any]) -> None:
        self._inputs = finite(hooks["exhaustive"](), MAX_ITEMS)

    def next_input(self, hooks: dict[str, Any]) -> Any:
        for args in self._inputs:
            return plain(tuple(args))
        return None

    def rng_state(self, hooks: dict[str, Any]) -> Any:
        return self._rng.getstate()

    def trace(self, hooks: dict[str, Any], args: Any) -> list[Any]:
        steps = []
        for step in finite(hooks["trace"](*args), MAX_STEPS):
            row = {str(column): str(cell) for column, cell in dict(step["row"]).items()}
            steps.append((plain(tuple(step["args"])), row, str(step.get("rule", ""))))
        return steps

    def explain(self, hooks: dict[str, Any], args: Any, answers: Any, index: int) -> tuple[str, str]:
        sentence, rule = hooks["explain"](args, answers, index)
        return str(sentence), str(rule)

    def clear_inputs(self, hooks: dict[str, Any]) -> list[Any]:
        return [plain(tuple(args)) for args in finite(hooks["clear_inputs"](), MAX_STEPS)]

    def find_slips(self, hooks: dict[str, Any], calls: Any) -> tuple[list[Any], Any, str]:
        found = hooks["find_slips"](calls)
        slips = []
        for slip in finite(found["slips"], MAX_STEPS):
            optional = [str(slip.get(key, "")) for key in ("rule", "topic")]
            slips.append((str(slip["name"]), str(slip["sentence"]), *optional))
        return slips, plain(found.get("example")), str(found.get("certain") or "")

    def slip_names(self, hooks: dict[str, Any]) -> list[str]:
        return [str(name) for name, _ in finite(hooks["known_slips"](), MAX_STEPS)]

    def slip_answers(self, hooks: dict[str, Any], index: int, inputs: Any) -> list[Any]:
        _, solve = list(finite(hooks["known_slips"](), MAX_STEPS))[index]
        return [plain(solve(*args)) for args in inputs]

    def tally_moves(self, hooks: dict[str, Any], is_first: bool, args: Any) -> int:
        """How many distinct moves the inputs have played, from the first one on."""
        if is_first:
            self._moves.clear()
        self._moves.update(finite(hooks["moves"](*args), MAX_ITEMS))
        return len(self._moves)

    def count_moves(self, hooks: dict[str, Any]) -> int:
        return int(hooks["count_moves"]())

    def _allow(self, seconds: float) -> None:
        """With 0, there is no limit."""
        self._cpu_at_last_look = process_time()
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, seconds, seconds)

    def _end_if_asleep(self, *_: object) -> None:
        if process_time() - self._cpu_at_last_look < _LEAST_SHARE_OF_A_CORE * self._seconds:
            signal.raise_signal(signal.SIGPROF)
        self._cpu_at_last_look = process_time()

    def _place_of(self, error: BaseException) -> str | None:
        """The innermost line of the problem's own that led to the error."""
        place = None
        trace = error.__traceback__
        while trace:
            file = trace.tb_frame.f_code.co_filename
            if file.startswith(self._solution_folder) or file in self._paths:
                place = f"{file}:{trace.tb_lineno}"
            trace = trace.tb_next
        return place


def main() -> None:
    # The pipes move aside, so that what the problem's code prints is dropped, and it finds nothing to read.
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    # Code from LeetCode leaves these two classes in a comment.
    vars(builtins)["ListNode"] = stand_in("ListNode", ["val", "next"], ["next"])
    vars(builtins)["TreeNode"] = stand_in("TreeNode", ["val", "left", "right"], ["left", "right"])
    try:
        search_path, solution_folder, neighbours, seconds, working_folder = receive(requests)
        os.chdir(working_folder)
        sys.path[:] = search_path
        Host(solution_folder, neighbours, seconds).serve(requests, replies)
    except (EOFError, BrokenPipeError):
        os._exit(0)


if __name__ == "__main__":
    main()
