"""Times each language's baseline against itself, and triple work against it, beside processes that are busy in bursts.

Usage: bursty_neighbour.py [RUNS [LANGUAGE ...]]. The default of 18 runs makes 90 in the five languages.
"""

from __future__ import annotations

import os
import subprocess
import sys
from statistics import median

from calibration import TRIPLE, installed_languages, measure

from dice_judge.execution.languages import languages

# Bursts and pauses last 0.15 s on average. A burst also churns the processor's caches.
NEIGHBOUR = """
import os, random, time
parent = os.getppid()
while os.getppid() == parent:
    end = time.time() + random.expovariate(1 / 0.15)
    while time.time() < end:
        bytearray(random.choice((100, 4_000_000)))
    time.sleep(random.expovariate(1 / 0.15))
"""


def row(name: str, runs: int) -> str:
    itself = measure(name, None, runs)
    margins = [max(timing.high - 1, 1 - timing.low) for timing in itself]
    close = sum(margin <= 0.1 for margin in margins)
    covered = sum(timing.low <= 1 <= timing.high for timing in itself)
    pairs = median(timing.pairs for timing in itself)
    triple = median(timing.ratio for timing in measure(name, TRIPLE[name], 3))
    title = languages()[name].title
    return f"| {title} | {close}/{runs} | {max(margins):.0%} | {covered}/{runs} | {pairs:.0f} | {triple:.2f}× |"


def main(runs: int, names: list[str]) -> None:
    neighbours = [subprocess.Popen([sys.executable, "-c", NEIGHBOUR]) for _ in range((os.cpu_count() or 1) + 1)]
    try:
        print("| | Interval within 10% of 1 | Furthest end | Interval holds 1 | Pairs | Triple work |")
        print("|---|---|---|---|---|---|")
        for name in names or installed_languages():
            print(row(name, runs), flush=True)
    finally:
        for neighbour in neighbours:
            neighbour.kill()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 18, sys.argv[2:])
