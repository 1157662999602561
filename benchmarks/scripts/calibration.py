"""Shows how far the submission benchmark can be believed, in each language that is installed.

Usage: calibration.py [RUNS [LANGUAGE ...]]. Each variant is the language's baseline, renamed, behind a new method.
The last two columns are for a class of so many copies of the baseline, which `grade` times on all cores at once.
"""

from __future__ import annotations

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from watching import JUDGE, seconds_of

from dice_judge.execution.languages import languages
from dice_judge.judging.judge import Accepted, judge, with_benchmark
from dice_judge.judging.setup import Setup, set_up
from dice_judge.model import BENCH_SECONDS, Benchmark, Options, Report, Submission, report_from_json
from dice_judge.problem.signature_problem import SignatureProblem

# Each extra pass feeds the next one's input, so that no optimiser can merge them.
TRIPLE = {
    "python": """def getScores(self, n, r):
        return self.play(n + (self.play(n + (self.play(n, r)[0] < 0), r)[0] < 0), r)
    def play""",
    "java": """public int[] getScores(int n, int[] r) {
        return play(n + (play(n + (play(n, r)[0] >>> 31), r)[0] >>> 31), r);
    }
    public int[] play""",
    "cpp": """vector<int> getScores(int n, vector<int> r) {
        int second = n + (play(n, r)[0] < 0), third = n + (play(second, r)[0] < 0);
        return play(third, std::move(r));
    }
    vector<int> play""",
    "csharp": """public int[] getScores(int n, int[] r) {
        return play(n + (play(n + (play(n, r)[0] >> 31), r)[0] >> 31), r);
    }
    public int[] play""",
    "javascript": """getScores(n, r) {
        return this.play(n + (this.play(n + (this.play(n, r)[0] >> 31), r)[0] >> 31), r);
    }
    play""",
}
MEMOISED = {
    "python": """seen = {}
    def getScores(self, n, r):
        key = (n, *r)
        if key not in self.seen:
            self.seen[key] = self.play(n, r)
        return self.seen[key]
    def play""",
    "java": """static java.util.Map<String, int[]> seen = new java.util.HashMap<>();
    public int[] getScores(int n, int[] r) {
        return seen.computeIfAbsent(n + java.util.Arrays.toString(r), key -> play(n, r));
    }
    public int[] play""",
    "cpp": """vector<int> getScores(int n, vector<int> r) {
        static std::map<pair<int, vector<int>>, vector<int>> seen;
        auto& scores = seen[{n, r}];
        return scores.empty() ? scores = play(n, r) : scores;
    }
    vector<int> play""",
    "csharp": """static System.Collections.Hashtable seen = new System.Collections.Hashtable();
    public int[] getScores(int n, int[] r) {
        string key = n + ":" + string.Join("", r);
        return (int[])(seen[key] ?? (seen[key] = play(n, r)));
    }
    public int[] play""",
    "javascript": """static seen = {};
    getScores(n, r) { return (Dice.seen[`${n}:${r}`] ??= this.play(n, r)); }
    play""",
}
SETUP = set_up(Options())


def variant(language: str, front: str | None) -> Submission:
    file = f"solution/Dice{languages()[language].suffixes[0]}"
    text = SignatureProblem().files[file].decode()
    if front:
        declaration = front.rpartition("\n")[2].strip().replace("play", "getScores")
        text = "#include <map>\n" * (language == "cpp") + text.replace(declaration, front)
    return Submission.of_one_file(file, text.encode())


def installed_languages() -> list[str]:
    return [name for name, language in languages().items() if language.find() and language.driver]


def measure(language: str, front: str | None, runs: int) -> list[Benchmark]:
    reports: list[Report] = []

    def time_often(setup: Setup, accepted: Accepted) -> Report:
        reports.extend(with_benchmark(setup, accepted, BENCH_SECONDS) for _ in range(runs))
        return accepted.report

    judge(SETUP, variant(language, front), time_often)
    return [report.benchmark for report in reports if report.benchmark]


def in_a_class(language: str, count: int) -> list[Benchmark]:
    source = variant(language, None).main
    with tempfile.TemporaryDirectory() as name:
        Path(name, "class").mkdir()
        for number in range(count):
            Path(name, "class", f"s{number}{Path(source.name).suffix}").write_bytes(source.data + b"\n" * number)
        seconds_of([JUDGE, "grade", "class", "--out", "out"], Path(name), {})
        rows = json.loads(Path(name, "out/results.json").read_text())["results"]
    return [report.benchmark for report in map(report_from_json, rows) if report.benchmark]


def accuracy(timings: list[Benchmark], runs: int) -> str:
    """Two cells, for the baseline against itself."""
    close = sum(abs(timing.ratio - 1) <= 0.05 for timing in timings)
    covered = sum(timing.low <= 1 <= timing.high for timing in timings)
    return f"{close}/{runs} | {covered}/{runs}"


def main(runs: int, names: list[str]) -> None:
    close, covered = "within 5%", "interval holds 1"
    heads = [f"Itself: {close}", f"Itself: {covered}", "Triple work", "Memoised", "Shortest to longest input"]
    print(f"| | {' | '.join(heads)} | In a class: {close} | In a class: {covered} |\n{'|---' * 8}|")
    for name in names or installed_languages():
        itself = measure(name, None, runs)
        triple, memoised = (median(t.ratio for t in measure(name, fronts[name], 3)) for fronts in (TRIPLE, MEMOISED))
        # A call that the optimiser had dropped would not take longer on a longer game.
        growth = median(timing.growth[-1][1] / timing.growth[0][1] for timing in itself)
        title = languages()[name].title
        ratios = f"{triple:.2f}× | {memoised:.2f}× | {growth:.1f}×"
        print(
            f"| {title} | {accuracy(itself, runs)} | {ratios} | {accuracy(in_a_class(name, runs), runs)} |", flush=True
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20, sys.argv[2:])
