"""Times whole commands of this judge and of another version in turn, each on a right file that is new.

Usage: against_release.py PATH_TO_DICE_JUDGE RUNS [OPTION ...], as in `against_release.py old/dice-judge 9 --no-bench`.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path
from statistics import median

from calibration import installed_languages
from watching import JUDGE, seconds_of

from dice_judge.execution.languages import languages
from dice_judge.problem.signature_problem import SignatureProblem


def main(other_judge: str, runs: int, options: list[str]) -> None:
    print("| | Other | This | Times faster |\n|---|---|---|---|")
    files = SignatureProblem().files
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for language_name in installed_languages():
            language = languages()[language_name]
            file = f"Dice{language.suffixes[0]}"
            times: dict[str, list[float]] = {other_judge: [], JUDGE: []}
            for run in range(runs + 1):
                (folder / file).write_bytes(files[f"solution/{file}"] + b"\n" * run)
                for number, judge in enumerate(times):
                    cache = {"DICE_JUDGE_CACHE": str(folder / f"cache-{number}")}
                    times[judge].append(seconds_of([judge, "run", file, *options], folder, cache))
            # The first run of each fills its cache.
            other, this = (median(seconds[1:]) for seconds in times.values())
            print(f"| {language.title} | {other:.2f} s | {this:.2f} s | {other / this:.2f} |", flush=True)


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).absolute()), int(sys.argv[2]), sys.argv[3:])
