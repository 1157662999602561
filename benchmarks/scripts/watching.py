"""Measures a command's time and memory, for the scripts beside this file. Linux only."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

JUDGE = str(Path(sys.executable).with_name("dice-judge"))


def seconds_of(command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> float:
    """The command must succeed."""
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True, env={**os.environ, **environment})
    return time.perf_counter() - start


def watch_judge(arguments: list[str], folder: Path, generations: int = 100, judge: str = JUDGE) -> tuple[float, float]:
    """The seconds and the peak megabytes of the judge, with its descendants down to so many generations."""
    command = [judge, *arguments]
    start = time.perf_counter()
    peak = 0.0
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, _megabytes(process.pid, generations))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.02)
    if process.returncode not in (0, 1):
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, peak


def _megabytes(pid: int, generations: int) -> float:
    """Pages that the processes share are counted once."""
    total = 0.0
    with suppress(OSError):  # A process may end at any moment.
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
        total += sum(map(int, re.findall(r"^Pss: +(\d+)", rollup, re.MULTILINE))) / 1024
        if generations > 0:
            for children in Path(f"/proc/{pid}/task").glob("*/children"):
                total += sum(_megabytes(int(child), generations - 1) for child in children.read_text().split())
    return total
