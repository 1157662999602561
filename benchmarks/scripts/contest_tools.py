"""Times `run` on 200 test files beside `oj test`, `stress` beside a shell loop, and cases of 100 MB.

Usage: contest_tools.py PATH_TO_OJ [RUNS]. Each figure is a median, and the two sides take turns.
"""

from __future__ import annotations

import json
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

from against_oj import COMMANDS, MAINS, PROBLEM, prepare_oj, seconds
from watching import JUDGE, watch_judge

from dice_judge.execution.languages import language_of
from dice_judge.execution.sandbox.view import interpreter

STRESS_SECONDS = 5
LOOP_INPUTS = 60
PYTHON = f"{interpreter()} -S"  # Installed packages would slow each start, and flatter the judge.
BUILDS = {
    **COMMANDS,
    "py": ("true", f"{PYTHON} Dice.py"),
    "c": ("gcc -O2 Dice.c -o dice", "./dice"),
    "go": ("go build -o dice Dice.go", "./dice"),
    "rs": ("rustc --edition 2021 -O Dice.rs -o dice", "./dice"),
}
GENERATOR = """import random, sys
random.seed(sys.argv[1])
count = random.randint(10, 50)
print(random.randint(3, 10), count, sep={0!r}, end={0!r})
print(*[random.randint(1, 6) for _ in range(count)])
"""
ECHO = "import sys\nwhile data := sys.stdin.read(2**20): print(data.replace('\\n', ' '), end='')\n"


def prepare(folder: Path, suffix: str) -> None:
    """The problem's own whole programs read each argument from a line of its own."""
    prepare_oj(folder)
    source = PROBLEM.files[f"solution/Dice.{suffix}"].decode() + MAINS.get(suffix, "")
    (folder / f"Dice.{suffix}").write_text(source)
    separator = " " if suffix in MAINS else "\n"
    for path in folder.glob("test/*.in"):
        path.write_text(separator.join(path.read_text().split(" ", 2)))
    (folder / "gen.py").write_text(GENERATOR.format(separator))


def row(oj: str, runs: int, suffix: str, folder: Path) -> str:
    build, start = BUILDS[suffix]
    file = f"Dice.{suffix}"
    generate = f"{PYTHON} gen.py $seed > in"
    loop = f"for seed in $(seq {LOOP_INPUTS}); do {generate}; {start} < in > a; {start} < in > b; cmp a b; done"
    figures = []
    for _ in range(runs + 1):  # The first run fills the caches of both sides.
        with (folder / file).open("a") as source:
            source.write("\n")
        ours = seconds(f"{JUDGE} run {file} --problem test", folder)
        theirs = seconds(
            f"{build} && {oj} test -m ignore-spaces-and-newlines -c '{start}'", folder, XDG_CACHE_HOME=str(folder)
        )
        seconds(f"{JUDGE} stress {file} {file} --gen gen.py --seconds {STRESS_SECONDS} --json r.json", folder)
        tried = json.loads((folder / "r.json").read_text())["cases"]["total"]
        figures.append((ours, theirs, tried / STRESS_SECONDS, LOOP_INPUTS / seconds(loop, folder)))
    ours, theirs, our_rate, loop_rate = map(median, zip(*figures[1:], strict=True))
    language = language_of(file)
    assert language
    running = f"{ours:.1f} s | {theirs:.1f} s | {theirs / ours:.1f}"
    return f"| {language.title} | {running} | {our_rate:.0f} | {loop_rate:.0f} | {our_rate / loop_rate:.1f} |"


def large_case(megabytes: int, folder: Path) -> str:
    """The output differs from the answer in its white space, so each word is compared."""
    for name in ("1.in", "1.ans"):
        (folder / name).write_bytes(b"123456789\n" * (megabytes * 100_000))
    (folder / "echo.py").write_text(ECHO)
    taken, peak = watch_judge(["run", "echo.py", "--problem", ".", "--json", "r.json"], folder, generations=0)
    assert json.loads((folder / "r.json").read_text())["verdict"] == "AC"
    return f"A case of {megabytes} MB: {taken:.1f} s, and the judge has {peak:.0f} MB."


def main(oj: str, runs: int) -> None:
    print("| | `run` | `oj test` | Times faster | `stress` | Shell loop | Times faster |")
    print("|---|---|---|---|---|---|---|")
    for suffix in sorted(BUILDS):
        with tempfile.TemporaryDirectory() as name:
            prepare(Path(name), suffix)
            print(row(oj, runs, suffix, Path(name)), flush=True)
    for megabytes in (1, 10, 100):
        with tempfile.TemporaryDirectory() as name:
            print(large_case(megabytes, Path(name)))


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 3)
