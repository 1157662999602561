"""Times whole commands side by side: `dice-judge run --no-bench`, and `oj test` on 200 cases.

Usage: against_oj.py PATH_TO_OJ [RUNS]. Each run gets a submission that neither judge has seen.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from dice_judge.problem.generation import generate
from dice_judge.problem.loading import Problem

PROBLEM = Problem()
JUDGE = str(Path(sys.executable).with_name("dice-judge"))
# oj needs a program that reads a game and prints the scores. Given a count, it makes that many calls: the floor.
MAINS = {
    "py": """
import sys
n, _, *rolls = map(int, sys.stdin.read().split())
for _ in range(int((sys.argv[1:] or [1])[0])):
    scores = Dice().getScores(n, rolls)
print(*scores)
""",
    "java": """
class Main {
    public static void main(String[] args) throws Exception {
        String[] words = new String(System.in.readAllBytes()).trim().split(" ");
        int[] rolls = new int[words.length - 2], scores = null;
        for (int i = 0; i < rolls.length; i++) rolls[i] = Integer.parseInt(words[i + 2]);
        for (int i = args.length > 0 ? Integer.parseInt(args[0]) : 1; i > 0; i--)
            scores = new Dice().getScores(Integer.parseInt(words[0]), rolls);
        StringBuilder out = new StringBuilder();
        for (int score : scores) out.append(score).append(' ');
        System.out.println(out.toString().trim());
    }
}
""",
    "cpp": """
#include <cstdio>
#include <cstdlib>
int main(int argc, char** argv) {
    int n, count;
    if (scanf("%d %d", &n, &count) != 2) return 1;
    vector<int> rolls(count), scores;
    for (int& roll : rolls) if (scanf("%d", &roll) != 1) return 1;
    for (int i = argc > 1 ? atoi(argv[1]) : 1; i > 0; i--) scores = Dice().getScores(n, rolls);
    for (int i = 0; i < n; i++) printf("%d%c", scores[i], i + 1 < n ? ' ' : '\\n');
}
""",
}
COMMANDS = {
    "py": ("true", f"{sys.executable} Dice.py"),
    "java": ("javac Dice.java", "java Main"),
    "cpp": ("g++ -std=gnu++17 -O2 Dice.cpp -o dice", "./dice"),
}
ROWS = {
    "Python": ("py", "", ""),
    "Python, `--exhaustive`": ("py", "", "--exhaustive"),
    "Java": ("java", "", ""),
    "C++, `<bits/stdc++.h>`": ("cpp", "#include <bits/stdc++.h>\n", ""),
    "C++, `<vector>` only": ("cpp", "", ""),
}


def seconds(command: str, folder: Path, **environment: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True, env=os.environ | environment)
    return time.perf_counter() - start


def prepare_oj(folder: Path) -> None:
    (folder / "test").mkdir()
    for number, (players, rolls) in enumerate(generate(PROBLEM, 1, 200)):
        (folder / f"test/{number}.in").write_text(" ".join(map(str, [players, len(rolls), *rolls])) + "\n")
        (folder / f"test/{number}.out").write_text(" ".join(map(str, PROBLEM.solve((players, rolls)))) + "\n")
    # A fresh record of its last look for updates keeps oj off the network.
    (folder / "online-judge-tools").mkdir()
    names = ("online-judge-tools", "online-judge-api-client")
    record = {name: {"time": int(time.time()), "version": "0.0.0"} for name in names}
    (folder / "online-judge-tools/pypi.json").write_text(json.dumps(record))


def main(oj: str, runs: int) -> None:
    print("| | `oj test` | `dice-judge run` | Times faster | Floor | Cold first run |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        prepare_oj(folder)
        for row, (title, (suffix, header, flags)) in enumerate(ROWS.items()):
            build, start = COMMANDS[suffix]
            cache, times = str(folder / f"cache-{row}"), []
            for run in range(runs + 1):
                text = f"{header}{PROBLEM.files[f'solution/Dice.{suffix}'].decode()}{chr(10) * run}"
                (folder / f"new.{suffix}").write_text(text)
                (folder / f"Dice.{suffix}").write_text(text + MAINS[suffix])
                ours = seconds(
                    f"{JUDGE} run new.{suffix} --no-bench --json r.json {flags}", folder, DICE_JUDGE_CACHE=cache
                )
                calls = json.loads((folder / "r.json").read_text())["cases"]["total"]
                theirs = seconds(f"{build} && {oj} test -c '{start}'", folder, XDG_CACHE_HOME=name)
                times.append((theirs, ours, seconds(f"{build} && {start} {calls} < test/150.in", folder)))
            theirs, ours, floor = map(median, zip(*times[1:], strict=True))
            print(
                f"| {title} | {theirs:.1f} s | {ours:.2f} s | {theirs / ours:.1f} |",
                f"{floor:.2f} s | {times[0][1]:.1f} s |",
            )


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 5)
