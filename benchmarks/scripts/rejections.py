"""Times `run --no-bench` on a right file and on wrong ones, in turn, by the median of five runs."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from dice_judge.problem.signature_problem import SignatureProblem

SUFFIXES = ("py", "js", "java", "cs", "cpp")
HIGH = ("repeats * face", "(repeats + 1) * face")
EDITS = {
    "right": [],
    "one slip": [HIGH],
    "two slips": [("] += repeats", "] = repeats"), HIGH],
    "no known slip": [("repeats * face", "repeats * face + player")],
    "a bad index": [("scores[player] += repeats", "scores[player + 3] += repeats")],
}


def row(suffix: str, folder: Path) -> str:
    times: dict[str, list[float]] = {name: [] for name in EDITS}
    for _ in range(6):  # The first round fills the cache.
        for name, edits in EDITS.items():
            text = SignatureProblem().files[f"solution/Dice.{suffix}"].decode()
            for old, new in edits:
                assert old in text, (suffix, old)
                text = text.replace(old, new)
            (folder / f"Dice.{suffix}").write_text(text)
            command = [sys.executable, "-m", "dice_judge", "run", f"Dice.{suffix}", "--no-bench"]
            start = time.perf_counter()
            result = subprocess.run(command, cwd=folder, capture_output=True)
            times[name].append(time.perf_counter() - start)
            assert result.returncode == (1 if edits else 0), result.stdout
    accepted, *rejected = (median(seconds[1:]) for seconds in times.values())
    return (
        f"| `.{suffix}` | {accepted:.1f} s | " + " | ".join(f"{seconds / accepted:.1f}" for seconds in rejected) + " |"
    )


if __name__ == "__main__":
    print("| | " + " | ".join(EDITS) + " |")
    with tempfile.TemporaryDirectory() as scratch:
        for wanted in sys.argv[1:] or SUFFIXES:
            print(row(wanted, Path(scratch)), flush=True)
