"""How an error reaches the user: as one line, and with its traceback only under `--debug`."""

from __future__ import annotations

import sys

from .model import CompileError, JudgeError
from .text import printable

_debugging = False


def start_debugging() -> None:
    global _debugging
    _debugging = True


def message_of(error: Exception) -> str:
    """One line for the user. An error that no code of ours expected is named as the judge's own fault."""
    if _debugging:
        _print_traceback(error)
    if isinstance(error, (JudgeError, CompileError, OSError)):
        return str(error)
    return f"a fault in dice-judge itself: {error!r} (--debug shows where)"


def _print_traceback(error: Exception) -> None:
    import traceback

    for line in "".join(traceback.format_exception(error)).splitlines():
        print(printable(line), file=sys.stderr)  # It may quote a submission.
