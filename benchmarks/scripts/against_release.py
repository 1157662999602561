"""Times whole commands of this judge and of another version in turn, each beside its floor. Linux only.

Usage: against_release.py PATH_TO_DICE_JUDGE RUNS [WORD], to time only the rows whose name holds WORD. The other
version needs pytest beside it. The floor does the same compiling and calling in one plain process, with no judge.
"""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import median
from subprocess import DEVNULL, run
from typing import NamedTuple

from samples import bare, whole_program, with_state
from watching import JUDGE, watch_judge
from worst_cases import dice, rows

EXAMPLES = Path(__file__).parents[2] / "examples"
RIGHT = bare("py").text
GAMES = "from random import *\nfor _ in range(3296): Dice().getScores(5, choices(range(1, 7), k=30))"
ARRAYS = """from random import *
for _ in range(300):
    values = choices(range(1001), k=10**5)
    Peak().peak(values) == Peak().peak(values)"""
TWO_SECONDS = "import time\nwhile time.process_time() < 2: pass"
SEARCH = '''def search(items: list[int], wanted: int) -> int:
    """
    >>> search([1, 3, 5, 7], 5)
    2
    >>> search([2, 4], 1)
    0
    """
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        if items[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low
'''


class Row(NamedTuple):
    title: str
    files: Mapping[str, str]
    command: str  # It starts with `dice-judge`, `pytest` or `python`.
    floor: str = ""  # This is Python code.
    before: str = ""  # This command sets the problem.
    is_cold: bool = False


def waits() -> Iterator[Row]:
    spin = dice("py", "while iNumberOfPlayers > 4: pass")
    yield Row("An endless loop on most games of Dice", {"a.py": spin}, "dice-judge run a.py", TWO_SECONDS)
    spin = dice("py", "while True: pass")
    yield Row("An endless loop on all of them", {"a.py": spin}, "dice-judge run a.py", TWO_SECONDS)
    spin = dice("java", "while (iNumberOfPlayers > 4) {}")
    yield Row("An endless loop in Java", {"a.java": spin}, "dice-judge run a.java", TWO_SECONDS)
    files = {"a.py": SEARCH.replace("middle + 1", "middle"), "search.py": SEARCH}
    command, before = "dice-judge run a.py --problem hw", "dice-judge new hw --from search.py"
    yield Row("An endless loop in a homework's binary search", files, command, TWO_SECONDS, before)
    files = {f"class/s{number}.py": RIGHT + "\n" * number for number in range(30)}
    yield Row("`grade`, with its benchmark, on 30 right files", files, "dice-judge grade class --out out")
    yield Row("`grade --no-bench` on the same", files, "dice-judge grade class --out out --no-bench")
    for title, files in list(rows())[2:4]:
        command = "dice-judge run a.py --problem . --no-bench --low-memory"
        yield Row(f"{title}, with an empty cache", files, command, f"{files['a.py']}\n{ARRAYS}", is_cold=True)
    yield Row("`check` on Dice", {}, "dice-judge check")


def interfaces() -> Iterator[Row]:
    floor = f"{RIGHT}\n{GAMES}"
    files = {"a.py": RIGHT}
    yield Row("`run --no-bench`", files, "dice-judge run a.py --no-bench", floor)
    yield Row("`run`", files, "dice-judge run a.py", floor)
    yield Row("`run`, rejected", {"a.py": RIGHT.replace("+ face", "+ base")}, "dice-judge run a.py", floor)
    script = "import dice_judge\nassert dice_judge.judge('a.py')"
    yield Row("`dice_judge.judge`", files | {"api.py": script}, "python api.py", floor)
    yield Row("`pytest --dice-judge`", files, "pytest --dice-judge=a.py -p no:benchmark", f"import pytest\n{floor}")
    long_files = next(rows())[1]
    floor = f"{long_files['a.py']}\n{ARRAYS.replace('10**5', '33_000')}"
    script = script.replace("'a.py'", "'a.py', problem='.'")
    yield Row("`run --no-bench`, long arrays", long_files, "dice-judge run a.py --problem . --no-bench", floor)
    yield Row("`dice_judge.judge`, long arrays", long_files | {"api.py": script}, "python api.py", floor)
    command = "pytest --dice-judge=a.py --dice-problem=. -p no:benchmark"
    yield Row("`pytest --dice-judge`, long arrays", long_files, command, f"import pytest\n{floor}")
    command = "dice-judge stress max_sum/fast.py max_sum/brute.py --gen max_sum/gen.py"
    yield Row("`stress`, to a shrunk input", {}, command)
    before = "dice-judge new out --from homework/homework.py"
    yield Row("`new --from`, three functions", {}, before, is_cold=True)
    yield Row("`check` on those", {}, "dice-judge check --problem hw", before=before.replace(" out ", " hw "))
    yield Row("`kit`", {}, "dice-judge kit out")
    yield Row("`stub`", {}, "dice-judge stub java")
    yield Row("`doctor`", {}, "dice-judge doctor")


def languages() -> Iterator[Row]:
    samples = {f"A class in .{suffix}": bare(suffix) for suffix in ("java", "js", "cpp", "cs")}
    samples |= {f"A class with state in .{suffix}": with_state(suffix) for suffix in ("py", "java", "js")}
    samples |= {f"A whole program in .{suffix}": whole_program(suffix) for suffix in ("py", "java", "js")}
    for title, (suffix, text, options) in samples.items():
        command = f"dice-judge run Dice.{suffix} --no-bench {' '.join(options)}"
        yield Row(title, {f"Dice.{suffix}": text}, command)


def measure(command: str, judge: str, folder: Path, is_cold: bool = False) -> tuple[float, float]:
    """Its seconds and megabytes."""
    program, *arguments = command.split()
    for name in ("out", "max_sum/test", *["cache"] * is_cold):
        shutil.rmtree(folder / name, ignore_errors=True)
    os.environ["DICE_JUDGE_CACHE"] = str(folder / "cache")
    return watch_judge(arguments, folder, judge=str(Path(judge).with_name(program)))


def line_for(row: Row, other_judge: str, runs: int, scratch: Path) -> str:
    folders = {other_judge: scratch / "other", JUDGE: scratch / "this"}
    for judge, folder in folders.items():
        for example in ("homework", "max_sum"):
            shutil.copytree(EXAMPLES / example, folder / example)
        for name, text in row.files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)
        for command in filter(None, (row.before, "" if row.is_cold else row.command)):  # This fills the cache.
            measure(command, judge, folder)
    turns = [[measure(row.command, *side, row.is_cold) for side in folders.items()] for _ in range(runs)]
    other, this = ([median(figures) for figures in zip(*side, strict=True)] for side in zip(*turns, strict=True))
    start = time.perf_counter()
    run([sys.executable, "-c", row.floor], check=True, stdout=DEVNULL)
    floor = f"{time.perf_counter() - start:.2f} s" if row.floor else ""
    figures = [f"{seconds:.2f} s, {megabytes:.0f} MB" for seconds, megabytes in (other, this)]
    return f"| {row.title} | {' | '.join(figures)} | {other[0] / this[0]:.1f} | {floor} |"


def main(other_judge: str, runs: int, word: str = "") -> None:
    print("| | Other | This | Times faster | Floor |\n|---|---|---|---|---|")
    for row in (*waits(), *interfaces(), *languages()):
        if word in row.title:
            with tempfile.TemporaryDirectory() as name:
                print(line_for(row, other_judge, runs, Path(name)), flush=True)


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).absolute()), int(sys.argv[2]), *sys.argv[3:])
