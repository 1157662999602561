"""Times whole commands of this judge and of another version in turn, each on a right file that is new.

Usage: against_release.py PATH_TO_DICE_JUDGE RUNS [WORD], to time only the rows whose name holds WORD.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path
from statistics import median

from samples import bare, whole_program, with_state
from watching import JUDGE, seconds_of

ROWS = {
    "Python": bare("py"),
    "Python, with an enum and a dataclass": with_state("py"),
    "Java": bare("java"),
    "Java, with a static map": with_state("java"),
    "JavaScript": bare("js"),
    "JavaScript, as an ES module": with_state("js"),
    "C++": bare("cpp"),
    "C#": bare("cs"),
    "A whole program in Python": whole_program("py"),
    "A whole program in Java": whole_program("java"),
    "A whole program in JavaScript": whole_program("js"),
}


def row(title: str, other_judge: str, runs: int, folder: Path) -> str:
    sample = ROWS[title]
    file = f"Dice.{sample.suffix}"
    times: dict[str, list[float]] = {other_judge: [], JUDGE: []}
    for run in range(runs + 1):
        (folder / file).write_text(sample.text + "\n" * run)
        for number, judge in enumerate(times):
            cache = {"DICE_JUDGE_CACHE": str(folder / f"cache-{number}")}
            times[judge].append(seconds_of([judge, "run", file, "--no-bench", *sample.options], folder, cache))
    # The first run of each fills its cache.
    other, this = (median(seconds[1:]) for seconds in times.values())
    return f"| {title} | {other:.2f} s | {this:.2f} s | {other / this:.2f} |"


def main(other_judge: str, runs: int, word: str = "") -> None:
    print("| | Other | This | Times faster |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        for title in ROWS:
            if word in title:
                print(row(title, other_judge, runs, Path(name)), flush=True)


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).absolute()), int(sys.argv[2]), *sys.argv[3:])
