"""Saves one run through pytest-benchmark, then compares the same file with it, and one that does triple the work.

Usage: regression_check.py [RUNS [LANGUAGE ...]].
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path

from calibration import TRIPLE, installed_languages, variant

from dice_judge.execution.languages import languages

TRIPLE_RUNS = 5


def has_regressed(file: Path, *options: str) -> bool:
    command = [sys.executable, "-m", "pytest", f"--dice-judge={file}", *options]
    run = subprocess.run(command, cwd=file.parent, capture_output=True, text=True)
    regressed = "Performance has regressed" in run.stderr
    if run.returncode != int(regressed):
        sys.exit(run.stdout + run.stderr)
    return regressed


def failures(file: Path, runs: int) -> int:
    options = ("--benchmark-compare=speed.json", "--benchmark-compare-fail=median:25%")
    return sum(has_regressed(file, *options) for _ in range(runs))


def main(runs: int, names: list[str]) -> None:
    print("| | Unchanged: passes | Triple work: fails |\n|---|---|---|")
    for name in names or installed_languages():
        language = languages()[name]
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, f"Dice{language.suffixes[0]}")
            file.write_bytes(variant(name, None).main.data)
            has_regressed(file, "--benchmark-json=speed.json")
            passed = runs - failures(file, runs)
            file.write_bytes(variant(name, TRIPLE[name]).main.data)
            failed = failures(file, TRIPLE_RUNS)
        print(f"| {language.title} | {passed}/{runs} | {failed}/{TRIPLE_RUNS} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20, sys.argv[2:])
