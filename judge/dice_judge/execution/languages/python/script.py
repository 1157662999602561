"""Runs a whole Python program inside the sandbox: once, or with --serve in a fork for each case.

A fork has the interpreter and the library's modules ready, and nothing of the submission has run in it.
"""

import atexit
import gc
import os
import sys
from _weakref import ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from ...adapters import starter
    from . import draws, driver
else:
    import dice_judge_driver as driver

ROLE = os.environ.get("DICE_JUDGE_ROLE")  # Only a checker or a generator has one.


def report(error: BaseException) -> None:
    places = "".join(f"at {file}:{line}\n" for file, line in driver.places_of(error))
    os.write(2, f"\n{places}raised {driver.message_of(error)}\n".encode(errors="backslashreplace"))


def report_thread(failure: "Any") -> None:
    if not isinstance(failure.exc_value, SystemExit):
        os.write(2, b"Exception in thread")
        report(failure.exc_value)


def status_of(code: "Any", namespace: "dict[str, Any]") -> int:
    try:
        driver.execute(code, namespace)
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return (stop.code or 0) & 255
        if ROLE:
            print(stop.code, file=sys.stderr)  # This is how a checker gives its reason.
        else:
            report(stop)
        return 1
    except BaseException as error:
        report(error)
        return 1
    return 0


def has_work_at_shutdown() -> bool:
    """Whether a thread, an exit handler or a finalizer could still run. Open files and generators have finalizers."""
    if not driver.IS_CPYTHON:
        return True
    threading = sys.modules.get("threading")
    if (threading and threading.active_count() > 1) or atexit._ncallbacks():
        return True
    if "gc" in sys.modules:
        return True  # The program may have frozen its own objects too.
    objects = gc.get_objects()  # The starter's own objects are frozen, and so not among these.
    classes = [found for found in objects if isinstance(found, type)]
    callbacks = [found for found in objects if isinstance(found, ref) and callable(found.__callback__)]
    return bool(callbacks) or any(hasattr(kind, "__del__") for kind in {*map(type, objects), *classes})


def run(code: "Any") -> "NoReturn":
    """The interpreter's shutdown takes twice as long as a short program, so it is left out where it has no work."""
    if ROLE == "generator":
        draws.begin()
    status = driver.followed(status_of, code, driver.new_module("__main__"))
    if ROLE == "generator":
        draws.save()
    if not has_work_at_shutdown():
        driver.flush()
        os._exit(status)
    sys.exit(status)


def serve(command: "list[str]", code: "Any") -> "NoReturn":
    def fork(descriptors: "list[int]", arguments: "list[str]") -> int:
        driver.freeze()
        pid = os.fork()
        if pid == 0:
            for number, fd in enumerate(descriptors):
                os.dup2(fd, number)
            os.closerange(3, max(descriptors) + 1)
            sys.argv[1:] = arguments
            run(code)
        return pid

    # A package may seed its random numbers when it is imported, and a generator's must differ from run to run.
    driver.import_early(with_packages=not ROLE)
    if threading := sys.modules.get("threading"):
        vars(threading).update(excepthook=report_thread)
    starter.serve(command, lambda: code if isinstance(code, str) else "K", fork)
    os._exit(0)


if __name__ == "__main__":
    own_module = sys.modules["__main__"]  # The program takes this name.
    arguments = sys.argv[1:]
    sys.argv[:] = [driver.FILE]
    driver.prepare_built_ins()
    with open(arguments[-1], encoding="utf-8", newline="") as file:
        program = driver.compiled(file.read())
    driver.allow_deep_recursion()
    del sys.modules["gc"]  # It is there again only if the program imports it.
    if ROLE == "generator" and not TYPE_CHECKING:
        import dice_judge_draws as draws
    if arguments[0] == "--serve":
        if not TYPE_CHECKING:
            import dice_judge_starter as starter
        serve(arguments[1:], program)
    run(program)
