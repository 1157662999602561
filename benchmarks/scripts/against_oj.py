"""Times whole commands side by side: `dice-judge run --no-bench`, and `oj test` on 200 cases.

Usage: against_oj.py PATH_TO_OJ [RUNS]. Each run gets a submission that neither judge has seen.
"""

from __future__ import annotations

import json
import os
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from unittest.mock import patch

from samples import Sample, bare, with_state
from watching import JUDGE, seconds_of

from dice_judge.execution.building.build import Build, ToolRun
from dice_judge.judging.setup import set_up
from dice_judge.model import Options, Submission
from dice_judge.problem.generation import generate
from dice_judge.problem.signature_problem import SignatureProblem

SETUP = set_up(Options())
PROBLEM = SignatureProblem()
# oj needs a program that reads a game and prints the scores. Given a count, it makes that many calls.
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
    "cs": """
class Program {
    static void Main(string[] args) {
        int[] numbers = System.Array.ConvertAll(System.Console.ReadLine().Split(' '), int.Parse), scores = null;
        int[] rolls = numbers[2..];
        for (int i = args.Length > 0 ? int.Parse(args[0]) : 1; i > 0; i--)
            scores = new Dice().getScores(numbers[0], rolls);
        System.Console.WriteLine(string.Join(" ", scores));
    }
}
""",
    "js": """
const [n, , ...rolls] = process.getBuiltinModule("fs").readFileSync(0, "utf8").trim().split(" ").map(Number);
let scores;
for (let i = Number(process.argv[2] ?? 1); i > 0; i--) scores = new Dice().getScores(n, rolls);
console.log(scores.join(" "));
""",
}
COMMANDS = {
    "py": ("true", f"{sys.executable} Dice.py"),
    "java": ("javac Dice.java", "java Main"),
    "cpp": ("g++ -std=gnu++17 -O2 Dice.cpp -o dice", "./dice"),
    "cs": ("dotnet build -c Release -o out --source . --disable-build-servers", "dotnet out/Dice.dll"),
    "js": ("true", "node Dice.js"),
}
PROJECT = """<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
<OutputType>Exe</OutputType><TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
<UseAppHost>false</UseAppHost><NuGetAudit>false</NuGetAudit><EnableDefaultItems>false</EnableDefaultItems>
</PropertyGroup><ItemGroup><Compile Include="Dice.cs"/></ItemGroup></Project>"""
OFFLINE = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "true"}
ROWS = {
    "Python": bare("py"),
    "Python, with an enum and a dataclass": with_state("py"),
    "Python, `--exhaustive`": bare("py")._replace(options=("--exhaustive",)),
    "JavaScript": bare("js"),
    "JavaScript, as an ES module": with_state("js"),
    "Java": bare("java"),
    "Java, with a static map": with_state("java"),
    "C# (.NET)": bare("cs"),
    "C++, `<bits/stdc++.h>`": Sample("cpp", "#include <bits/stdc++.h>\n" + bare("cpp").text),
    "C++, `<vector>` only": bare("cpp"),
}


def seconds(command: str, folder: Path, **environment: str) -> float:
    return seconds_of(["sh", "-c", command], folder, OFFLINE | environment)


def compiler_seconds(file: Path) -> float:
    """The judge's own compiler commands, with all their cached help, run bare."""
    times = []

    def run_bare(build: Build, command: Sequence[str], readable: Sequence[Path] = ()) -> ToolRun:
        times.append(seconds_of(command, build.folder, build.toolchain.environment))
        return ToolRun(True, "")

    submission = Submission.of_one_file(file.name, file.read_bytes())
    with patch.object(Build, "run_tool", run_bare), SETUP.compiled(submission):
        return sum(times)


def prepare_oj(folder: Path) -> None:
    (folder / "Dice.csproj").write_text(PROJECT)
    (folder / "test").mkdir()
    for number, (players, rolls) in enumerate(generate(PROBLEM, 1, 200)):
        (folder / f"test/{number}.in").write_text(" ".join(map(str, [players, len(rolls), *rolls])) + "\n")
        (folder / f"test/{number}.out").write_text(" ".join(map(str, PROBLEM.solve((players, rolls)).result)) + "\n")
    # A fresh record of its last look for updates keeps oj off the network.
    (folder / "online-judge-tools").mkdir()
    names = ("online-judge-tools", "online-judge-api-client")
    record = {name: {"time": int(time.time()), "version": "0.0.0"} for name in names}
    (folder / "online-judge-tools/pypi.json").write_text(json.dumps(record))


def row(oj: str, runs: int, title: str, folder: Path) -> str:
    suffix, source, options = ROWS[title]
    flags = " ".join(options)
    build, start = COMMANDS[suffix]
    file = folder / f"new.{suffix}"
    cache = str(folder / "cache")
    times = []
    for run in range(runs + 1):
        text = source + "\n" * run
        file.write_text(text)
        (folder / f"Dice.{suffix}").write_text(text + MAINS[suffix])
        ours = seconds(f"{JUDGE} run {file.name} --no-bench --json r.json {flags}", folder, DICE_JUDGE_CACHE=cache)
        timed = seconds(f"{JUDGE} run {file.name} {flags}", folder, DICE_JUDGE_CACHE=cache)
        theirs = seconds(f"{build} && {oj} test -c '{start}'", folder, XDG_CACHE_HOME=str(folder))
        calls = json.loads((folder / "r.json").read_text())["cases"]["total"]
        floor = compiler_seconds(file) + seconds(f"{start} {calls} < test/150.in", folder)
        times.append((ours, floor, theirs, timed))
    cold = times[0][0]
    ours, floor, theirs, timed = map(median, zip(*times[1:], strict=True))
    judging = f"{ours:.2f} s | {floor:.2f} s | {theirs:.1f} s | {theirs / ours:.1f}"
    return f"| {title} | {judging} | {timed:.1f} s | {cold:.1f} s |"


def main(oj: str, runs: int) -> None:
    print("| | `run --no-bench` | Floor | `oj test` | Times faster than oj | `run` | Cold first run |")
    print("|---|---|---|---|---|---|---|")
    for title in ROWS:
        with tempfile.TemporaryDirectory() as name:
            prepare_oj(Path(name))
            print(row(oj, runs, title, Path(name)), flush=True)


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 5)
