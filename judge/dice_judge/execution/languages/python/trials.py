"""Runs changed versions of a Python submission inside the sandbox, and counts their steps.

It gets no right answer. The judge checks what each version gives, and shows none of that to anyone.
"""

import io
import os
import resource
import signal
import sys
from contextlib import suppress
from functools import lru_cache
from importlib.machinery import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from . import driver
else:
    import dice_judge_driver as driver

# One step can take any time or room, as `x *= x` in an endless loop does. These two end such a call.
MOST_CPU_SECONDS = 0.02
SECONDS_PER_STEP = 2e-7
MOST_TIMES_AS_SLOW = 20
MOST_BYTES = 48 * 2**20
STEPS_FOR_A_LIBRARY_CALL = 3
INPUT_FILE = "dice_judge_input"


class TooLong(BaseException):
    """No `except Exception` of the submission's can catch this."""


class StepCounter:
    """A step is a line of the submission's that starts to run. Only such a line is stopped at."""

    def __init__(self) -> None:
        self.left = 0
        self.file = ""  # The lines of this file go into `lines`.
        self.lines: set[int] = set()
        self.is_counting = False
        signal.signal(signal.SIGPROF, self._time_is_up)

    def start(self, steps: int) -> None:
        self.left = steps
        self.lines = set()
        self.is_counting = True
        signal.setitimer(signal.ITIMER_PROF, MOST_CPU_SECONDS + MOST_TIMES_AS_SLOW * SECONDS_PER_STEP * steps)
        sys.settrace(self._on_call)

    def stop(self) -> None:
        self.is_counting = False
        sys.settrace(None)
        signal.setitimer(signal.ITIMER_PROF, 0)

    def _on_call(self, frame: "Any", event: str, value: object) -> "Any":
        file = frame.f_code.co_filename
        if file == self.file:
            return self._note_line
        if driver.is_own(file):
            return self._count
        self.left -= STEPS_FOR_A_LIBRARY_CALL
        return None

    def _count(self, frame: "Any", event: str, value: object) -> "Any":
        self.left -= 1
        if self.left < 0:
            raise TooLong
        return self._count

    def _note_line(self, frame: "Any", event: str, value: object) -> "Any":
        self.lines.add(frame.f_lineno)
        self._count(frame, event, value)
        return self._note_line

    def _time_is_up(self, *_: object) -> None:
        if self.is_counting:
            self.left = -round(MOST_CPU_SECONDS / SECONDS_PER_STEP)
            raise TooLong


def from_field(field: bytes) -> bytes:
    return bytes.fromhex(field.decode())[:-1]


@lru_cache(maxsize=500)
def code_of(text: str, file: str) -> "Any":
    return compile(text, file, "exec", dont_inherit=True)


class Trials:
    def __init__(self, path: str, *arguments: str) -> None:
        """A whole program has no arguments."""
        self.driver = driver.Driver(path, *arguments) if arguments else None
        self.texts: dict[str, str] = {}  # Each file that is changed has its text.
        self.counter = StepCounter()
        self.folder = os.getcwd()
        with open(path, encoding="utf-8", newline="") as file:
            self.main_text = file.read()
        as_written = lru_cache(maxsize=None)(SourceFileLoader.get_code)

        def get_code(loader: "Any", name: str) -> "Any":
            text = self.texts.get(loader.path)
            return as_written(loader, name) if text is None else code_of(text, loader.path)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]

    def serve(self) -> None:
        os.write(driver.REPLIES, b"ready\n")
        with open(driver.REPLIES, "wb") as replies:
            for line in os.fdopen(driver.REQUESTS, "rb"):
                tag, mode, *fields = line.split()
                reply = "K" if mode.startswith(b"L") else "= " + self.try_version(mode, *fields)
                replies.write(b"%s %s\n" % (tag, reply.encode()))
                replies.flush()

    def try_version(self, mode: bytes, most_steps: bytes, file: bytes, text: bytes, *inputs: bytes) -> str:
        """`W` also asks which lines run, and goes on after a call that has no answer."""
        path = from_field(file).decode() or driver.FILE
        self.texts = {path: from_field(text).decode()}
        is_watched = mode.startswith(b"W")
        self.counter.file = path if is_watched else ""
        results = []
        left = int(most_steps)
        for request in map(from_field, inputs):
            answer = self.counted_call(request, tuple if mode[1:] == b"1" else list, left)
            steps = left - self.counter.left
            lines = ",".join(map(str, self.counter.lines))
            results.append(f"{steps}:{lines}:{'-' if answer is None else answer.hex()}")
            if not is_watched:
                left -= steps
                if answer is None:
                    break
        return " ".join(results)

    def counted_call(self, request: bytes, sequence: "Any", most_steps: int) -> "bytes | None":
        self.counter.left = most_steps
        try:
            code = code_of(self.texts.get(driver.FILE, self.main_text), driver.FILE)
            try:
                self.counter.start(most_steps)
                answer = self.call(code, request, sequence) if self.driver else self.run(code, request)
            finally:
                self.counter.stop()
        except BaseException:
            return None
        return answer if self.counter.left >= 0 else None

    def call(self, code: "Any", request: bytes, sequence: "Any") -> "bytes | None":
        assert self.driver
        self.driver.code = [code] if driver.CELL_MARKER else code
        self.driver.execute()
        reply = self.driver.call("N", map(int, request.split()), sequence)
        return reply[2:].encode() if reply.startswith("= ") else None

    def run(self, code: "Any", request: bytes) -> "bytes | None":
        """The input is a real file, since a program may open descriptor 0."""
        path = os.path.join(self.folder, INPUT_FILE)
        with open(path, "wb") as file:
            file.write(bytes.fromhex(request.decode()))
        descriptor = os.open(path, os.O_RDONLY)
        if descriptor:
            os.dup2(descriptor, 0)
            os.close(descriptor)
        printed = io.BytesIO()
        sys.stdin = open(0, closefd=False)  # noqa: SIM115
        sys.stdout = io.TextIOWrapper(printed, write_through=True)
        try:
            exec(code, driver.new_module("__main__"))
        except SystemExit as stop:
            if stop.code:
                return None
        return printed.getvalue()


def limit_memory() -> None:
    """A version that fills the memory then gets an error, and the process lives on."""
    most = driver.peak_bytes() + MOST_BYTES
    if os.environ["DICE_JUDGE_PACKAGES"]:
        return  # NumPy reserves far more than it uses.
    with suppress(ValueError, OSError):  # The supervisor's limit holds all the same.
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))


if __name__ == "__main__":
    driver.prepare_built_ins()
    for output in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), output)
    trials = Trials(*sys.argv[1:])
    del sys.argv[1:]
    driver.import_early(with_packages=True)  # Otherwise the first version to import one would pay for it.
    driver.allow_deep_recursion()
    limit_memory()
    trials.serve()
