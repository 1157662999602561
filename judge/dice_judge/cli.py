"""The command's entry point. Whatever happens in a command, it ends with a status that a CI job can trust."""

from __future__ import annotations

import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import nullcontext

from . import faults
from .arguments import parser
from .commands import Status
from .read_ahead import reading_ahead
from .text import printable


def main(argv: Sequence[str] | None = None) -> int:
    if os.name != "posix":
        print("dice-judge: it needs Linux or macOS; on Windows, use WSL", file=sys.stderr)
        return Status.FAULT
    _prepare_process()
    args = parser().parse_args(argv)
    if args.debug:
        faults.start_debugging()
    try:
        with reading_ahead(args.file) if args.command == "run" else nullcontext():
            command = importlib.import_module(f"{__package__}.commands.{args.command}")
            status: Status = command.main(args)
        sys.stdout.flush()
        gc.freeze()  # The interpreter then ends without searching all its objects for cycles.
        return status
    except KeyboardInterrupt:
        print("dice-judge: interrupted", file=sys.stderr)
        return Status.INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Otherwise the interpreter's last flush would complain.
        return Status.FAULT
    except Exception as error:
        # Python's own status for an uncaught error is 1, which would read as a rejection.
        print(printable(f"dice-judge: {faults.message_of(error)}"), file=sys.stderr)
        return Status.FAULT


def _prepare_process() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:  # A signal that nohup ignores stays ignored.
            signal.signal(number, _exit_tidily)
    gc.set_threshold(50_000)  # A suite is many small objects, and has no cycles.


def _exit_tidily(number: int, frame: object) -> None:
    sys.exit(128 + number)
