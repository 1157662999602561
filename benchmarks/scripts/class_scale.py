"""Grades a large model-written class, half of it wrong, and reports the time and the judge's memory. Linux only.

Usage: class_scale.py COUNT SUFFIX [SUFFIX ...], as in `class_scale.py 300 py java cpp`.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from dice_judge.problem.loading import Problem

FAULTS = [
    ("repeats * face", "(repeats + 1) * face"),
    ("+ face", "+ base"),
    ("(face + 1)", "(face + 2)"),
    ("face % 2 == 1", "face % 2 == 0"),
    ("repeats * face", "repeats * face + 7"),
]


def own_megabytes(pid: int) -> float:
    """The judge and its forked workers, with shared pages counted once; no sandbox and no submission."""
    total = 0
    with suppress(OSError):
        for member in [str(pid), *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]:
            total += sum(map(int, re.findall(r"^Pss: +(\d+)", Path(f"/proc/{member}/smaps_rollup").read_text(), re.M)))
    return total / 1024


def main(count: int, suffixes: list[str]) -> None:
    files, expected = Problem().files, {}
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name, "class")).mkdir()
        for number in range(count):
            suffix, wrong = suffixes[number % len(suffixes)], number // len(suffixes) % 2
            text = "#include <bits/stdc++.h>\n" * (suffix == "cpp") + files[f"solution/Dice.{suffix}"].decode()
            (folder / f"s{number}.{suffix}").write_text(text.replace(*FAULTS[number % len(FAULTS)]) if wrong else text)
            expected[f"s{number}"] = "WA" if wrong else "AC"
        command = [sys.executable, "-m", "dice_judge", "grade", "class", "--out", "out", "--no-bench"]
        start, peak = time.perf_counter(), 0.0
        with subprocess.Popen(command, cwd=name, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as judge:
            while judge.poll() is None:
                peak = max(peak, own_megabytes(judge.pid))
                time.sleep(0.1)
        seconds = time.perf_counter() - start
        results = json.loads(Path(name, "out/results.json").read_text())["results"]
    right = sum(row["verdict"] == expected[row["student"]] for row in results)
    print(
        f"{count} submissions in {seconds:.0f} s ({seconds / count:.2f} s each), {peak:.0f} MB, {right} verdicts right"
    )


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
