"""Grades a large model-written class, and reports the time and the judge's memory. Linux only.

Half of its files are wrong, and a third have such state as samples.py gives them.

Usage: class_scale.py COUNT SUFFIX [SUFFIX ...] [--all-right] [--judge PATH], as in `class_scale.py 300 py java cpp`.
"""

from __future__ import annotations

import argparse
import json
import os
import tempfile
from pathlib import Path

from samples import bare, with_state
from watching import JUDGE, watch_judge

FAULTS = [
    ("repeats * face", "(repeats + 1) * face"),
    ("+ face", "+ base"),
    ("(face + 1)", "(face + 2)"),
    ("face % 2 == 1", "face % 2 == 0"),
    ("repeats * face", "repeats * face + 7"),
]


def main(count: int, suffixes: list[str], all_right: bool, judge: str) -> None:
    expected = {}
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name, "class")).mkdir()
        for number in range(count):
            suffix = suffixes[number % len(suffixes)]
            wrong = not all_right and number // len(suffixes) % 2
            sample = with_state(suffix) if number // len(suffixes) % 3 == 0 else bare(suffix)
            text = "#include <bits/stdc++.h>\n" * (suffix == "cpp") + sample.text
            text += "\n" * number
            (folder / f"s{number}.{suffix}").write_text(text.replace(*FAULTS[number % len(FAULTS)]) if wrong else text)
            expected[f"s{number}"] = "WA" if wrong else "AC"
        # One generation holds the forked workers, but no sandbox and no submission.
        arguments = ["grade", "class", "--out", "out", "--no-bench"]
        seconds, peak = watch_judge(arguments, Path(name), generations=1, judge=judge)
        results = json.loads(Path(name, "out/results.json").read_text())["results"]
    right = sum(row["verdict"] == expected[row["student"]] for row in results)
    print(
        f"{count} submissions in {seconds:.0f} s ({seconds / count:.2f} s each), {peak:.0f} MB, {right} verdicts right"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("count", type=int)
    parser.add_argument("suffixes", nargs="+")
    parser.add_argument("--all-right", action="store_true")
    parser.add_argument("--judge", type=os.path.abspath, default=JUDGE)
    main(**vars(parser.parse_args()))
