"""Calls a Python submission inside the sandbox. docs/architecture.md describes the protocol."""

import builtins
import gc
import mmap
import os
import sys
from itertools import islice
from os import write
from resource import RUSAGE_SELF, getrusage
from time import perf_counter_ns, process_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

FILE = "submission"
MAX_ITEMS = 500_000


class Odd(Exception):
    """What came back is not of the declared type."""


def take(type_: str, numbers: "Iterator[int]", sequence: "Any") -> "Any":
    number = next(numbers)
    if type_ in ("int[]", "long[]", "String"):
        items = islice(numbers, number)
        return bytes(items).decode() if type_ == "String" else sequence(items)
    if type_[-1] == "]":
        return sequence([take(type_[:-2], numbers, sequence) for _ in range(number)])
    if type_ == "double":
        return memoryview(number.to_bytes(8, sys.byteorder, signed=True)).cast("d")[0]
    return chr(number) if type_ == "char" else bool(number) if type_ == "boolean" else number


def put(type_: str, value: "Any") -> "list[int]":
    if type_[-1] == "]":
        if type(value) is not list:
            unordered = isinstance(value, (set, frozenset)) or hasattr(value, "keys")
            iterable = hasattr(value, "__iter__") or hasattr(value, "__getitem__")
            if unordered or not iterable or (isinstance(value, str) and type_ != "char[]"):
                raise Odd
            value = list(islice(value, MAX_ITEMS + 1))
        if len(value) > MAX_ITEMS:
            raise Odd
        if type_ == "int[]" and set(map(type, value)) == {int} and min(value) > -(2**63) and max(value) < 2**63:
            return [len(value), *value]
        return [len(value), *(number for item in value for number in put(type_[:-2], item))]
    if isinstance(value, bool) != (type_ == "boolean") or isinstance(value, str) != (type_ in ("char", "String")):
        raise Odd
    if type_ == "String" and len(value) <= MAX_ITEMS:
        data = str.encode(value, "utf-8", "surrogatepass")
        return [len(data), *data]
    try:
        if type_ == "char":
            return [ord(value)]
        if type_ == "double" and hasattr(value, "__float__"):
            bits = memoryview(bytearray(8))
            bits.cast("d")[0] = float(value)
            return [bits.cast("q")[0]]
        if type_ != "String" and value == int(value) and -(2**63) <= value < 2**63:
            return [int(value)]
    except (TypeError, ValueError, ArithmeticError):
        pass
    raise Odd


def shown(value: object, how: "Callable[[object], str]") -> str:
    try:
        return how(value)[:400].replace("\n", " ")
    except Exception:
        return f"a value of type {type(value).__name__}"


def failure(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "M"
    lines, trace = [], error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == FILE:
            lines.append(trace.tb_lineno or 0)
        trace = trace.tb_next
    text = f"{type(error).__name__}: {shown(error, str)}".removesuffix(": ")
    if isinstance(error, SyntaxError) and error.filename == FILE:
        lines, text = [error.lineno or 1], f"{type(error).__name__}: {error.msg}"
    kind = "S" if isinstance(error, RecursionError) else "X" if isinstance(error, SystemExit) else "E"
    return f"{kind} {','.join(map(str, lines[:-9:-1])) or 0} {text}"


def flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except Exception:
            continue  # the submission closed or replaced it


class Driver:
    def __init__(self, path: str, cls: str, method: str, types: str, returns: str, megabytes: str) -> None:
        with open(path, encoding="utf-8", newline="") as file:
            self.text = file.read()
        self.cls, self.method, self.types, self.returns = cls, method, types.split(","), returns
        self.unit = 1 if sys.platform == "darwin" else 1024
        self.memory = int(megabytes) * 2**20 + getrusage(RUSAGE_SELF).ru_maxrss * self.unit
        self.code: Any = None
        self.module: dict[str, Any] = {}
        self.used = False
        self.reload_debt = 0.0
        self.answered = mmap.mmap(-1, 1)  # shared with forked cases

    def execute(self) -> None:
        self.module.clear()  # or old tables would add up
        module = sys.modules[FILE] = type(sys)(FILE)
        module.__file__, self.module, self.used = FILE, vars(module), False
        exec(self.code, self.module)

    def load(self) -> str:
        try:
            self.code = self.code or compile(self.text, FILE, "exec")
        except (MemoryError, RecursionError):
            return "C load 0 The code is nested too deeply to compile. Split the longest expression."
        except (SyntaxError, ValueError) as error:
            return "C load" + failure(error)[1:]
        sys.setrecursionlimit(100_000)
        try:
            self.execute()
        except BaseException as error:
            return "M" if isinstance(error, MemoryError) else "C top-level" + failure(error)[1:]
        return self.check_form(self.module.get(self.cls))

    def check_form(self, cls: "Any") -> str:
        if not callable(cls):
            return "C class"
        if not accepts(cls.__init__, 1):
            return "C constructor"
        if not callable(method := getattr(cls, self.method, None)):
            return "K" if f"self.{self.method} =" in self.text else "C method"
        static = any(isinstance(vars(base).get(self.method), staticmethod) for base in cls.__mro__)
        return "K" if accepts(method, len(self.types) + (not static)) else "C signature"

    def call(self, op: str, numbers: "Iterator[int]", sequence: "Any") -> str:
        try:
            count = next(numbers) if op == "B" else 1
            inputs = [[take(type_, numbers, sequence) for type_ in self.types] for _ in range(count)]
            if op == "R" and self.used:
                self.reload()
            self.used = True
            cls, method = self.module[self.cls], self.method
            start = perf_counter_ns()
            results = [getattr(cls(), method)(*args) for args in inputs]
            elapsed = perf_counter_ns() - start
            encoded = []
            for result in results:
                try:
                    encoded += put(self.returns, result)
                except Odd:
                    return "? " + shown(result, repr)
            return (f"T {elapsed} " if op == "B" else "= ") + " ".join(map(str, encoded))
        except BaseException as error:
            return failure(error)

    def reload(self) -> None:
        start = process_time()
        self.execute()
        self.reload_debt += process_time() - start - 0.001
        if self.reload_debt > 0.05:
            os._exit(0)  # forking is cheaper for this file, and the judge turns to it when a warm process ends

    def reply(self, tag: bytes, text: str) -> None:
        flush()
        if getrusage(RUSAGE_SELF).ru_maxrss * self.unit > self.memory:
            text = "M"
        data = b"%s %s\n" % (tag, text.encode("utf-8", "backslashreplace"))
        while data:
            data = data[write(4, data) :]

    def serve(self) -> None:
        write(4, b"ready\n")
        for line in os.fdopen(3, "rb"):
            tag, mode, *tokens = line.split()
            op, sequence = chr(mode[0]), tuple if mode[1:] == b"1" else list
            if op == "L":
                self.reply(tag, self.load())
                gc.freeze()  # keeps the collector in a forked case from copying every page
            elif op != "F":
                self.reply(tag, self.call(op, map(int, tokens), sequence))
            elif pid := self.fork():
                status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
                if not self.answered[0]:
                    self.reply(tag, f"D {status}")
            else:
                self.reply(tag, self.call(op, map(int, tokens), sequence))
                self.answered[0] = 1
                os._exit(0)

    def fork(self) -> int:
        self.answered[0] = 0
        return os.fork()


def accepts(function: object, count: int) -> bool:
    """Whether a plain function takes `count` arguments. Anything else gets the benefit of the doubt."""
    if not isinstance(function, type(accepts)):
        return True
    code: Any = function.__code__
    required = code.co_argcount - len(function.__defaults__ or ())
    return bool(required <= count and (count <= code.co_argcount or code.co_flags & 4))


if __name__ == "__main__":
    vars(builtins).update(exit=sys.exit, quit=sys.exit)  # -S leaves them out
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    driver = Driver(*sys.argv[1:])
    del sys.argv[1:]
    driver.serve()
