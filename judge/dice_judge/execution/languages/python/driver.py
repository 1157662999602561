"""Calls a Python submission inside the sandbox. docs/architecture.md describes the protocol.

It imports little, since that is paid for at every start, and binds early what a submission might replace.
"""

import _signal  # type: ignore[import-not-found]  # The `signal` module would import `enum`.
import _thread
import builtins
import gc
import mmap
import os
import sys
from _struct import pack, unpack
from itertools import chain, islice
from os import write
from resource import RUSAGE_SELF, getrusage
from time import perf_counter, perf_counter_ns, process_time, process_time_ns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from ....problem.own_code.engine import (
        END,
        SOLUTION,
        STOPPED,
        Callee,
        Engine,
        Huge,
        Shape,
        Tap,
        WrongType,
        accepts,
        shape_of,
        shown,
    )
    from . import leftovers, steps
else:
    from dice_judge_engine import (
        END,
        SOLUTION,
        STOPPED,
        Callee,
        Engine,
        Huge,
        Shape,
        Tap,
        WrongType,
        accepts,
        shape_of,
        shown,
    )

    if "DICE_JUDGE_WATCHED" in os.environ:
        import dice_judge_steps as steps

FILE = "submission"
# These hold the submission's other files, if it has any. The first is the main file's, and the last holds them all.
FOLDERS = list(filter(None, os.environ.get("DICE_JUDGE_FOLDERS", "").split(":")))
DRIVER_FOLDER, *LIBRARY_PATH = sys.path  # Some modules beside the driver are imported only when they are needed.
REQUESTS = 3
REPLIES = 4
MAX_ITEMS = int(os.environ["DICE_JUDGE_MAX_ITEMS"])
BYTES_AT_ONCE = 2**15
MAX_BIG_BYTES = 50_000  # No answer has a number that is so long.
PATIENCE = int(os.environ.get("DICE_JUDGE_PATIENCE", 0)) / 1e6  # Unless it is 0, a fork gets so many CPU seconds.
IS_WATCHED = "DICE_JUDGE_WATCHED" in os.environ
CELL_MARKER = os.environ.get("DICE_JUDGE_CELL_MARKER")  # In a notebook, each cell starts with this comment.
IS_CPYTHON = sys.implementation.name == "cpython"
COLLECTIONS = {"list": list, "row": tuple, "set": set, "frozenset": frozenset}
MAX_DEPTH = 125_000  # One of 30,000 levels may count four times, as with lru_cache and max over a generator.
MAX_LINES = 8  # An error is reported with no more lines than this.
# A reload may take this long. Once the excess adds up to the second figure, forking is cheaper.
FREE_RELOAD_SECONDS = 0.001
MAX_RELOAD_DEBT = 0.05


def numbers_in(text: bytes) -> "Iterator[int]":
    """A long text is read a piece at a time, since all its words would take much of the submission's memory."""
    if len(text) < BYTES_AT_ONCE:
        return map(int, text.split())
    if FOLDERS:  # One of the submission's files may be called json.py.
        return map(int, chain.from_iterable(map(bytes.split, pieces_of(text))))
    loads = __import__("json").loads  # This is twice as quick as `int`.
    return chain.from_iterable(loads(b"[%s]" % piece.strip().replace(b" ", b",")) for piece in pieces_of(text))


def pieces_of(text: bytes) -> "Iterator[bytes]":
    start = 0
    while (end := text.find(b" ", start + BYTES_AT_ONCE)) > 0:
        yield text[start:end]
        start = end
    text = text[start:]  # This frees the rest.
    yield text


def take(shape: Shape, numbers: "Iterator[int]", sequence: "Any") -> "Any":
    """Read one argument, as plain data. `sequence` is list or tuple, and makes an array."""
    kind, parts = shape.kind, shape.parts
    if kind == "tuple":
        return tuple([take(part, numbers, sequence) for part in parts])
    if not parts:
        return take_scalar(kind, numbers)
    count = next(numbers)
    if kind == "union":
        return take(parts[count], numbers, sequence)
    if parts[0].kind in ("int", "long"):
        items: list[Any] = list(islice(numbers, count))
    elif parts[0].kind == "double":
        items = list(unpack(f"{count}d", pack(f"{count}q", *islice(numbers, count))))
    else:
        items = [take(parts[0], numbers, sequence) for _ in range(count)]
    if kind == "array":
        return items if sequence is list else sequence(items)
    if kind == "optional":
        return items[0] if items else None
    if kind in ("set", "frozenset"):
        items.sort(key=repr)  # The reference's set is filled in this order too.
    return dict(items) if kind == "dict" else COLLECTIONS[kind](items)


def take_story(members: "list[Callee]", numbers: "Iterator[int]") -> "list[list[Any]]":
    steps = []
    for _ in range(next(numbers)):
        member = members[next(numbers)]
        receiver = list(islice(numbers, member.has_receiver))
        args = [take(shape, numbers, list) for shape in member.params]
        steps.append([member.key, *receiver, *args, *islice(numbers, member.makes)])
    return steps


def take_scalar(type_: str, numbers: "Iterator[int]") -> "Any":
    number = next(numbers)
    if type_ == "String":
        return bytes(islice(numbers, number)).decode()
    if type_ == "bigint":
        return int.from_bytes(bytes(islice(numbers, number)), "big", signed=True)
    if type_ == "double":
        return memoryview(number.to_bytes(8, sys.byteorder, signed=True)).cast("d")[0]
    if type_ == "char":
        return chr(number)
    if type_ == "boolean":
        return bool(number)
    return number


def put(shape: Shape, value: "Any") -> "list[int]":
    """The numbers that stand for a result."""
    kind, parts = shape.kind, shape.parts
    if not parts and kind != "tuple":
        return put_scalar(kind, value)
    if kind == "array":
        return put_array(parts[0], value)
    if kind == "optional":
        return put_array(parts[0], [] if value is None else [value])
    if kind == "union":
        return put_union(parts, value)
    if kind == "tuple" and isinstance(value, tuple) and len(value) == len(parts):
        return [number for index, item in enumerate(value) for number in put(parts[index], item)]
    if kind == "dict" and isinstance(value, dict):
        return put_array(parts[0], value.items())
    if kind in COLLECTIONS and isinstance(value, (set, frozenset) if "set" in kind else COLLECTIONS[kind]):
        return put_array(parts[0], list(value))
    raise WrongType


def put_union(members: "list[Shape]", value: "Any") -> "list[int]":
    for index, member in enumerate(members):
        try:
            return [index, *put(member, value)]
        except WrongType:
            continue
    raise WrongType


def put_effect(callee: Callee, effect: "tuple[Any, ...]") -> "list[int]":
    """The result and the changed arguments are numbers already."""
    result, changed, raised, error, printed = effect
    if raised:
        return [sum(1 << callee.raises.index(name) for name in set(raised)), *put_string(described(error))]
    if not (callee.raises or changed or callee.prints):
        numbers: list[int] = result
        return numbers
    after = [number for argument in changed for number in argument]
    return [*[0] * bool(callee.raises), *result, *after, *(put_string(printed) if callee.prints else ())]


def put_scalar(type_: str, value: "Any") -> "list[int]":
    if type_ == "None":
        if value is not None:
            raise WrongType
        return [0]
    if isinstance(value, bool) != (type_ == "boolean"):
        raise WrongType
    if isinstance(value, str) != (type_ in ("char", "String")):
        raise WrongType
    if type_ == "String":
        return put_string(value)
    try:
        return put_big(value) if type_ == "bigint" else [put_number(type_, value)]
    except (TypeError, ValueError, ArithmeticError):
        raise WrongType from None


def put_big(value: "Any") -> "list[int]":
    if value != int(value):
        raise WrongType
    size = int(value).bit_length() // 8 + 1
    if size > MAX_BIG_BYTES:
        raise Huge(f"a number of about {size * 12 // 5:,} digits")
    return [size, *int(value).to_bytes(size, "big", signed=True)]


def put_array(item_type: Shape, value: "Any") -> "list[int]":
    items = value if type(value) is list else as_list(item_type.kind, value)
    if len(items) > MAX_ITEMS:
        raise Huge
    # Arrays of plain ints are the common case, and need no call for each element.
    if item_type.kind in ("int", "long") and set(map(type, items)) == {int} and fits(min(items)) and fits(max(items)):
        return [len(items), *items]
    if item_type.kind == "double" and set(map(type, items)) == {float}:
        return [len(items), *unpack(f"{len(items)}q", pack(f"{len(items)}d", *items))]
    numbers = [len(items)]
    for item in items:
        numbers += put(item_type, item)
    return numbers


def as_list(item_type: str, value: "Any") -> "list[Any]":
    """Anything that yields its elements in order passes for an array."""
    is_unordered = isinstance(value, (set, frozenset)) or hasattr(value, "keys")
    is_iterable = hasattr(value, "__iter__") or hasattr(value, "__getitem__")
    if is_unordered or not is_iterable:
        raise WrongType
    if isinstance(value, str) and item_type != "char":
        raise WrongType
    return list(islice(value, MAX_ITEMS + 1))


def computed(result: "Any") -> "Any":
    """A generator, and whatever else is lazy, does its work only when it is read."""
    try:
        return result if isinstance(result, (list, tuple, str)) else as_list("", result)
    except WrongType:
        return result


def put_string(value: str) -> "list[int]":
    if len(value) > MAX_ITEMS:
        raise Huge
    data = str.encode(value, "utf-8", "surrogatepass")
    return [len(data), *data]


def put_number(type_: str, value: "Any") -> int:
    if type_ == "char":
        return ord(value)
    if type_ == "double" and hasattr(value, "__float__"):
        bits = memoryview(bytearray(8))
        bits.cast("d")[0] = float(value)
        return bits.cast("q")[0]
    if value == int(value) and fits(value):
        return int(value)
    raise WrongType


def fits(number: int) -> bool:
    return -(2**63) <= number < 2**63


def is_own(path: object) -> bool:
    return path == FILE or (bool(FOLDERS) and str(path).startswith(FOLDERS[-1] + "/"))


def places_of(error: BaseException) -> "list[tuple[str, int]]":
    """The submission's files and lines that led to the error, the innermost first. The outermost is always kept."""
    places = []
    trace = error.__traceback__
    while trace:
        places.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno or 0))
        trace = trace.tb_next
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 1))
    places = [place for place in reversed(places) if is_own(place[0])]
    del places[MAX_LINES - 1 : -1]
    return places


def message_of(error: BaseException) -> str:
    text = error.msg if isinstance(error, SyntaxError) and is_own(error.filename) else shown(error, str)
    return f"{type(error).__name__}: {text}".removesuffix(": ")


def own_name(path: str) -> str:
    return path.removeprefix(FOLDERS[-1] + "/") if FOLDERS else path


def described(error: BaseException) -> str:
    places = [f"%{os.fsencode(own_name(file)).hex('%')}:{line}" for file, line in places_of(error)]
    return f"{','.join(places) or 0} {message_of(error)}"


def followed(function: "Callable[..., Any]", *arguments: "Any") -> "Any":
    """Its result. If the judge asks for them, the steps that lead there are noted."""
    if not IS_WATCHED:
        return function(*arguments)
    follower = steps.start(lambda path: own_name(path) if is_own(path) else None)
    try:
        return function(*arguments)
    finally:
        follower.finish()


def is_helper(module: object) -> bool:
    """A package without __init__.py has no file, and holds on to the modules in it."""
    spec = getattr(module, "__spec__", None)
    return spec is not None and (is_own(spec.origin) or (spec.origin is None and hasattr(module, "__path__")))


def new_module(name: str) -> "dict[str, Any]":
    """The namespace for the main file. From there it can import the others, which are all loaded anew."""
    module = type(sys)(name)
    sys.modules[name] = module
    module.__file__ = FILE
    if FOLDERS:
        for helper in [helper for helper, loaded in sys.modules.items() if is_helper(loaded)]:
            del sys.modules[helper]
        sys.path[:] = [FOLDERS[0], *LIBRARY_PATH, *FOLDERS[1:], DRIVER_FOLDER]
        module.__file__ = f"{FOLDERS[0]}/{FILE}"
        # These two packages give a relative import somewhere to start from.
        for package, folder in (("handed_in", os.path.dirname(FOLDERS[0])), ("handed_in.own", FOLDERS[0])):
            sys.modules[package] = type(sys)(package)
            sys.modules[package].__path__ = [folder]
        module.__spec__ = type(sys.__spec__)(f"handed_in.own.{name}", None)
    return vars(module)


def compiled(text: str) -> "Any":
    """The code, or else the reply that says why there is none."""
    try:
        if CELL_MARKER:
            return __import__("dice_judge_kernel").compile_cells(text, FILE, CELL_MARKER)
        return compile(text, FILE, "exec")
    except (MemoryError, RecursionError):
        return "C load 0 The code is nested too deeply to compile. Split the longest expression."
    except (SyntaxError, ValueError) as error:
        return "C load " + described(error)


def execute(code: "Any", namespace: "dict[str, Any]") -> None:
    if CELL_MARKER:
        __import__("dice_judge_kernel").run_cells(code, namespace)
    else:
        exec(code, namespace)


def failure(error: BaseException) -> str:
    if isinstance(error, (WrongType, Huge)):
        return f"{'H' if isinstance(error, Huge) else '?'} {error}"
    if isinstance(error, MemoryError):
        return "M"
    if isinstance(error, RecursionError):
        return "S " + described(error)
    if isinstance(error, SystemExit):
        return "X " + described(error)
    return "E " + described(error)


def peak_bytes() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return getrusage(RUSAGE_SELF).ru_maxrss * unit


def flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except Exception:
            continue  # The submission closed or replaced it.


def empty(folder: str) -> None:
    try:
        for entry in list(os.scandir(folder)):
            if entry.is_dir(follow_symlinks=False):
                empty(entry.path)
                os.rmdir(entry.path)
            else:
                os.unlink(entry.path)
    except OSError:
        return  # The submission made something that cannot be removed, and has to live with it.


def freeze() -> None:
    """This keeps the collector in a fork from copying every page."""
    if IS_CPYTHON:
        gc.freeze()


def allow_deep_recursion() -> None:
    sys.setrecursionlimit(MAX_DEPTH)
    if sys.version_info[:2] not in ((3, 12), (3, 13)) or not IS_CPYTHON:
        return
    # These two versions also count the calls that pass through C, as in lru_cache or max, and have no setting for
    # that. The thread's state holds what is left, in the one field that Py_LeaveRecursiveCall raises by one.
    from ctypes import POINTER, c_int, pythonapi

    pythonapi.PyThreadState_Get.restype = POINTER(c_int)
    state = pythonapi.PyThreadState_Get()
    before = state[:16]
    pythonapi.Py_LeaveRecursiveCall()
    after = state[:16]
    for index, left in enumerate(before):
        if after[index] == left + 1:
            state[index] = 4 * MAX_DEPTH


def state_of_random() -> "Any":
    """None if the library's `random` is not in use."""
    generator = getattr(sys.modules.get("random"), "_inst", None)
    return generator and generator.getstate()


def prepare_built_ins() -> None:
    vars(builtins).update(exit=sys.exit, quit=sys.exit)  # The flag -S leaves these out.
    exec(os.environ["DICE_JUDGE_PRELUDE"], vars(builtins))


def import_early(with_packages: bool) -> None:
    """The modules that the submission names: the library's, and those of the user's own interpreter."""
    packages = os.environ["DICE_JUDGE_PACKAGES"].split() if with_packages else []
    for name in [*packages, *os.environ["DICE_JUDGE_IMPORTS"].split()]:
        try:
            __import__(name)
        except Exception:
            continue  # The submission meets the same error, at its own line.


class Driver:
    def __init__(self, path: str, megabytes: str, *types: str) -> None:
        """The engine's contract says all that the other arguments do."""
        with open(path, encoding="utf-8", newline="") as file:
            self.text = file.read()
        self.engine = Engine(os.environ["DICE_JUDGE_CONTRACT"], put, MAX_ITEMS)
        self.callee = self.engine.callee
        if any(callee.prints for callee in self.callee.all_callees):
            self.engine.tap = Tap(MAX_ITEMS)
        self.class_name = self.callee.owner  # This is empty for a plain function.
        self.method = self.callee.name
        self.supplied = {name.partition("/")[0] for name in self.callee.supplied}  # The folder has links to these.
        self.memory_limit = int(megabytes) * 2**20 + peak_bytes()
        self.folder = os.getcwd()
        self.loading_makes_files = False
        self.loading_starts_threads = False
        self.random_state: Any = None  # Loading left `random` so. This is None if loading never touched it.
        if "random" in self.text and not FOLDERS:
            __import__("random")  # Its state before loading tells whether loading seeds it.
        self.code: Any = None
        self.module: dict[str, Any] = {}
        self.used = False  # A call was made since the module was last executed.
        self.reload_debt = 0.0
        self.may_take_snapshot = not FOLDERS  # A call could import one of the other files, which no snapshot has.
        self.snapshot: leftovers.Snapshot | None = None
        self.fork_has_answered = mmap.mmap(-1, 1)  # This byte is shared with the forks.

    def serve(self) -> None:
        write(REPLIES, b"ready\n")
        requests = os.fdopen(REQUESTS, "rb")
        while words := requests.readline().split(maxsplit=2):
            tag, mode = words[:2]
            numbers = numbers_in(words.pop() if words[2:] else b"")
            op = chr(mode[0])
            sequence = tuple if mode[1:] == b"1" else list
            if op == "L":
                self.reply(tag, self.load())
                freeze()
            elif op == "D":
                self.reply(tag, self.transcript(numbers))
            elif op == "F":
                self.call_in_fork(tag, numbers, sequence)
            else:
                self.reply(tag, followed(self.call, op, numbers, sequence))

    def load(self) -> str:
        self.code = self.code or compiled(self.text)
        if isinstance(self.code, str):
            return self.code
        allow_deep_recursion()
        try:
            self.execute()
        except MemoryError:
            return "M"
        except BaseException as error:
            return "C top-level " + described(error)
        self.loading_makes_files = self.has_made_files()
        self.loading_starts_threads = _thread._count() > 0
        if not self.class_name and hasattr(self.module.get(SOLUTION), self.method):
            self.class_name = SOLUTION
        flaw = self.flaw_of_form(self.module.get(self.class_name)) if self.class_name else self.flaw_of_function()
        return f"C {flaw}" if flaw else "K"

    def execute(self) -> None:
        self.snapshot = None
        self.module.clear()  # Otherwise the tables of earlier executions would add up.
        os.chdir(self.folder)
        self.clear_folder()
        self.module = self.engine.module = new_module(FILE)
        self.used = False
        unseeded = state_of_random()
        if unseeded:
            sys.modules["random"].seed()
            unseeded = state_of_random()
        execute(self.code, self.module)
        state = state_of_random()
        self.random_state = None if state == unseeded else state

    def clear_folder(self) -> None:
        empty(self.folder)
        for name in self.supplied.difference(os.listdir(self.folder)) if self.supplied else ():
            os.symlink(f"{FOLDERS[0]}/{name}", f"{self.folder}/{name}")

    def has_made_files(self) -> bool:
        return not self.supplied.issuperset(os.listdir(self.folder))

    def resume_in_fork(self) -> None:
        """A fork has no threads, finds the files that earlier forks left, and gets a new seed for `random`."""
        if self.loading_makes_files or self.loading_starts_threads:
            self.execute()
        elif self.random_state:
            sys.modules["random"].setstate(self.random_state)

    def flaw_of_function(self) -> "str | None":
        function = self.module.get(self.method)
        if not callable(function):
            return "method"
        return None if accepts(function, len(self.callee.params)) else "signature"

    def flaw_of_form(self, found_class: "Any") -> "str | None":
        if not callable(found_class):
            return "class"
        if self.callee.members:
            return None  # A missing method costs only the cases that call it.
        if not accepts(found_class.__init__, 1):
            return "constructor"
        method = getattr(found_class, self.method, None)
        if not callable(method):
            is_set_by_constructor = f"self.{self.method} =" in self.text
            return None if is_set_by_constructor else "method"
        kinds = (staticmethod, classmethod)
        is_bound = any(isinstance(vars(base).get(self.method), kinds) for base in found_class.__mro__)
        return None if accepts(method, len(self.callee.params) + (not is_bound)) else "signature"

    def call(self, op: str, numbers: "Iterator[int]", sequence: "Any") -> str:
        try:
            count = next(numbers) if op == "B" else 1
            inputs = [self.take_input(numbers, sequence) for _ in range(count)]
            if op == "R" and self.used and not self.is_as_loaded():
                self.reload()
                self.take_snapshot()
            if op == "F":
                self.resume_in_fork()
            self.used = True
            is_story = bool(self.callee.members)
            function = self.told if is_story else self.engine.function()
            calls = [(data, data) if is_story else self.engine.arguments(data) for data in inputs]
            cpu_start = process_time_ns() if op == "B" else 0
            start = perf_counter_ns()
            results = [function(*passed) for _, passed in calls]
            is_lazy = self.callee.returns.kind == "array" and set(map(type, results)) != {list}
            results = list(map(computed, results)) if op == "B" and is_lazy else results
            elapsed = perf_counter_ns() - start
            head = f"T {elapsed} {process_time_ns() - cpu_start}" if op == "B" else "="
            answers: list[int] = []
            for index, result in enumerate(results):
                effect = None if is_story else self.engine.effect(self.callee, result, calls[index][0])
                answers += put_effect(self.callee, effect) if effect else result
            return (head + " %d" * len(answers)) % tuple(answers)  # A join would hold a string for each number.
        except BaseException as error:
            return failure(error)

    def take_input(self, numbers: "Iterator[int]", sequence: "Any") -> "list[Any]":
        if self.callee.members:
            return [take_story(list(self.callee.members.values()), numbers)]
        return [take(shape, numbers, sequence) for shape in self.callee.params]

    def told(self, story: "list[Any]") -> "list[int]":
        """The answer to a story. An error ends it, since an earlier call may have been wrong already."""
        indexes = {key: index for index, key in enumerate(self.callee.members)}
        numbers: list[int] = []
        try:
            for member, effect in self.engine.story(story):
                numbers += [indexes[member.key], *put_effect(member, effect)]
                if len(numbers) > MAX_ITEMS:
                    raise Huge(f"more than {MAX_ITEMS:,} elements")
        except (MemoryError, RecursionError):
            raise
        except Exception as error:
            return [*numbers, STOPPED, *put_string(failure(error))]
        return [*numbers, END]

    def transcript(self, numbers: "Iterator[int]") -> str:
        """The request has the functions' names, and then each line to run."""
        names, *sources = [bytes(islice(numbers, length)).decode() for length in numbers]
        try:
            found = {name: self.function_called(name) for name in names.split()}
            steps = __import__("dice_judge_transcript").transcript(sources, found)
        except BaseException as error:
            return failure(error)
        return "= " + " ".join(map(str, put(shape_of("list tuple 3 String String list String"), steps)))

    def function_called(self, name: str) -> "Any":
        """As in a case, each call of a method gets a new object."""
        owner: Any = self.module.get(SOLUTION)
        if not hasattr(owner, name):
            return self.module.get(name)
        return lambda *args, **keywords: getattr(owner(), name)(*args, **keywords)

    def call_in_fork(self, tag: bytes, numbers: "Iterator[int]", sequence: "Any") -> None:
        if not self.loading_makes_files:
            self.clear_folder()
        self.used = True  # The fork may leave files, which a later call in this process must not find.
        self.fork_has_answered[0] = False
        pid = os.fork()
        if pid == 0:
            if PATIENCE:
                _signal.setitimer(_signal.ITIMER_PROF, PATIENCE)
            answer = self.call("F", numbers, sequence)
            if PATIENCE:
                _signal.setitimer(_signal.ITIMER_PROF, 0)  # A reply must not be cut off.
            self.reply(tag, answer)
            self.fork_has_answered[0] = True
            os._exit(0)
        _, status = os.waitpid(pid, 0)
        if not self.fork_has_answered[0]:
            code = os.waitstatus_to_exitcode(status)
            self.reply(tag, "Z" if PATIENCE and code == -_signal.SIGPROF else f"D {code}")

    def take_snapshot(self) -> None:
        """It is tried once, since a submission that leaves something behind mostly does so in every call."""
        if self.may_take_snapshot and not self.loading_makes_files:
            self.may_take_snapshot = False
            try:
                self.snapshot = __import__("dice_judge_leftovers").Snapshot(self.module)
            except Exception:
                return

    def is_as_loaded(self) -> bool:
        """Whether a reload would change nothing."""
        os.chdir(self.folder)
        return self.snapshot is not None and self.snapshot.is_intact() and not self.has_made_files()

    def reload(self) -> None:
        """Waiting for a core is no cost of the submission's, so the wall clock counts only if it chose to wait."""
        if self.loading_starts_threads:
            os._exit(0)  # Those threads would add up. The judge turns to forks when a used process ends.
        start, cpu_start, waits = perf_counter(), process_time(), getrusage(RUSAGE_SELF).ru_nvcsw
        self.execute()
        has_waited = getrusage(RUSAGE_SELF).ru_nvcsw > waits
        seconds = perf_counter() - start if has_waited else process_time() - cpu_start
        self.reload_debt += seconds - FREE_RELOAD_SECONDS
        if self.reload_debt > MAX_RELOAD_DEBT:
            os._exit(0)

    def reply(self, tag: bytes, text: str) -> None:
        flush()
        if peak_bytes() > self.memory_limit:
            text = "M"
        data = b"%s %s\n" % (tag, text.encode("utf-8", "backslashreplace"))
        while data:
            written = write(REPLIES, data)
            data = data[written:]


if __name__ == "__main__":
    prepare_built_ins()
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    driver = Driver(*sys.argv[1:])
    del sys.argv[1:]
    driver.serve()
