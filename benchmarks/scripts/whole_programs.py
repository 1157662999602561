"""Times `run --program --no-bench` on a right program in each language, by the median of three runs."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from samples import whole_program

from dice_judge.execution.language import Language
from dice_judge.execution.languages import languages


def row(language: Language, folder: Path) -> str:
    name = f"Dice{language.suffixes[0]}"
    (folder / name).write_text(whole_program(language.suffixes[0][1:]).text)
    command = [sys.executable, "-m", "dice_judge", "run", name, "--program", "--no-bench", "--json", "report.json"]
    times = []
    for _ in range(4):  # The first run fills the cache.
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    cases = json.loads((folder / "report.json").read_text())["cases"]["total"]
    return f"| {language.title} | {cases:,} | {median(times[1:]):.1f} s |"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for installed in (language for language in languages().values() if language.find()):
            print(row(installed, Path(scratch)), flush=True)
