"""Judges the slowest and greediest submissions as Gradescope does, and prints the table in docs/measurements.md.

Usage: worst_cases.py [WORD], to run only the rows whose name holds WORD. All of them take about twenty minutes.
"""

from __future__ import annotations

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from watching import watch_judge

from dice_judge.problem.signature_problem import SignatureProblem

# Each stops at 1 GB, and goes before the baseline's loop.
HOGS = {
    "py": "hoard = [b'x' * 2**20 for _ in range(1000)]",
    "java": "byte[][] hoard = new byte[1000][1 << 20];",
    "cpp": "static vector<string> hoard(1000, string(1 << 20, 'x'));",
    "cs": "var hoard = new string[500]; for (int k = 0; k < 500; k++) hoard[k] = new string('x', 1 << 20);",
    "js": "const hoard = Array.from({ length: 1000 }, () => Buffer.alloc(1 << 20, 1));",
}
BUSY = "end = time.process_time() + 1.9\n        while time.process_time() < end: pass"
SIEVE = "static boolean[] sieve = new boolean[20000000]; static { for (int n = 2; n < 4473; n++) if (!sieve[n])"
SIEVE += " for (int k = n * n; k < sieve.length; k += n) sieve[k] = true; }\n    public int[] getScores"
LONG_SPEC = """
format: 1
class: Peak
method: peak
params: [{name: values, type: "int[]", length: [%d, 100000], range: [0, 1000]}]
returns: "int[]"
generated: 300
"""
LONG_SOLUTION = "class Peak:\n    def peak(self, values): return [min(value, %d) for value in values]"


def dice(suffix: str, statement: str = "") -> str:
    """The baseline, with a statement at the start of its method."""
    lines = SignatureProblem().files[f"solution/Dice.{suffix}"].decode().splitlines()
    start = next(index for index, line in enumerate(lines) if "getScores(" in line)
    lines.insert(start + 1, " " * 8 + statement)
    return "\n".join(lines)


def rows() -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's name and files. The first file is the submission, and any others are its problem."""
    for least in (1, 100_000):
        files = {"solution/Peak.py": LONG_SOLUTION % 900, "problem.yaml": LONG_SPEC % least}
        files["cases/ones.yaml"] = f"cases: [{{id: ones, args: {{values: {[1] * least}}}}}]"
        for word, cap in (("Right", 900), ("Wrong", 899)):
            yield f"{word}, on 300 arrays of {least:,} to 100,000", {"a.py": LONG_SOLUTION % cap, **files}
    yield "Java, with a static table of 20 million", {"a.java": dice("java").replace("public int[] getScores", SIEVE)}
    yield "Python, 1.9 s in each call", {"a.py": "import time\n" + dice("py", BUSY)}
    yield "Python, an endless loop", {"a.py": dice("py", "for _ in range(10**10): pass")}
    for suffix, hog in HOGS.items():
        header = "#include <bits/stdc++.h>\n" if suffix == "cpp" else ""
        yield f"Taking 1 GB, as `.{suffix}`", {f"a.{suffix}": header + dice(suffix, hog)}


def measure(name: str, files: dict[str, str], folder: Path) -> None:
    for path, text in files.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(text)
    arguments = ["run", next(iter(files)), "--no-bench", "--low-memory", "--json", "report.json"]
    if "problem.yaml" in files:
        arguments += ["--problem", "."]
    os.environ["DICE_JUDGE_CACHE"] = str(folder / "cache")
    cold = watch_judge(arguments, folder)
    warm = watch_judge(arguments, folder)
    report = json.loads((folder / "report.json").read_text())
    figures = " | ".join(f"{seconds:.1f} s, {megabytes:.0f} MB" for seconds, megabytes in (warm, cold))
    print(f"| {name} | `{report['verdict']}` | {figures} |", flush=True)


def main(word: str = "") -> None:
    for name, files in rows():
        if word in name:
            with tempfile.TemporaryDirectory() as folder:
                measure(name, files, Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
