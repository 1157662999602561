"""Which isolation works on this machine, found by trying it."""

from __future__ import annotations

import functools
import os
import shutil
from collections.abc import Callable

from ...files import scratch_folder
from ...model import ISOLATION_LEVELS, JudgeError
from . import seccomp
from .inside.confine import landlock_abi
from .process import Job, Process, Sandbox


@functools.cache
def obstacle(level: str) -> str | None:
    """Why `level` cannot be used here and what to do about it, or None if it works."""
    return _lack(level) or _failure_of_trial_run(level)


def _lack(level: str) -> str | None:
    if level != "limits" and not seccomp.supported():
        return "it needs Linux on x86-64 or ARM64"
    if level == "full" and not shutil.which("bwrap"):
        return "bubblewrap is not installed (apt install bubblewrap)"
    if level == "landlock" and not landlock_abi():
        return "it needs Linux 5.13 or later with Landlock enabled"
    return None


def _failure_of_trial_run(level: str) -> str | None:
    command = [shutil.which("true", path=os.defpath) or "true"]
    with scratch_folder() as folder:
        try:
            ending = Process(Sandbox(level), Job(command, folder, seconds=10, megabytes=256)).wait()
        except JudgeError as error:
            return f"{error} (bubblewrap needs user namespaces)" if level == "full" else str(error)
    return None if ending.succeeded else f"a trial run ended with status {ending.code}"


def choose_level(wanted: str | None) -> str:
    """`wanted` or an error, never less. Without a wish, the best that works."""
    return _best_level(wanted, obstacle)


def likely_level(wanted: str | None) -> str:
    """As `choose_level`, but without a trial run."""
    return _best_level(wanted, _lack)


def _best_level(wanted: str | None, obstacle_to: Callable[[str], str | None]) -> str:
    if wanted is not None and wanted not in ISOLATION_LEVELS:
        raise JudgeError(f"unknown isolation {wanted!r}; choose from {', '.join(ISOLATION_LEVELS)}")
    candidates = (wanted,) if wanted else ISOLATION_LEVELS
    for level in candidates:
        if not obstacle_to(level):
            return level
    weakest = candidates[-1]
    raise JudgeError(f"isolation `{weakest}` does not work here: {obstacle_to(weakest)}")
