"""Judges the Java baseline 20 times while two spinning processes for each core compete with it."""

from __future__ import annotations

import os
import subprocess
import sys
from collections import Counter

from dice_judge import judge
from dice_judge.problem.signature_problem import default_folder

SPIN = "import time\nend = time.time() + 300\nwhile time.time() < end: pass"

if __name__ == "__main__":
    spinners = [subprocess.Popen([sys.executable, "-c", SPIN]) for _ in range(2 * (os.cpu_count() or 1))]
    try:
        print(dict(Counter(judge(default_folder() / "solution/Dice.java").verdict.value for _ in range(20))))
    finally:
        for spinner in spinners:
            spinner.kill()
