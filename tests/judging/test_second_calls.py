"""A function must be right when it is called again. A class need not be, and is told."""

import pytest

import dice_judge
from dice_judge.reports.lines import report_text
from support import RIGHT, cli, need_language, problem_in, solution, write

SPEC = "params: [{name: n, type: int, range: [1, 40]}]\nreturns: int\nlimits: {seconds: 0.3}\n"
CASES = {"own": [{"args": {"n": 5}}, {"args": {"n": 7}}]}
SUMMING = {
    "default.py": "TABLE = [0]\ndef f(n, seen=[]):\n    seen.append(n)\n    return sum(seen) + TABLE[0]",
    "global.py": "TABLE = [0]\nseen = 0\ndef f(n):\n    global seen\n    seen += n\n    return seen + TABLE[0]",
    "class.py": "class Solution:\n    seen = []\n    def f(self, n):\n        self.seen.append(n)\n        return sum(self.seen)",
    "a.java": "class Solution { int own; static final int[] TABLE = {0};\nstatic int seen;\nint f(int n) { own++; return (seen += n) + TABLE[0]; } }",
    "a.cs": "public class Solution { int own;\nstatic int seen;\npublic int F(int n) { own++; return seen += n; } }",
    "a.cpp": "int table[1];\nint f(int n) { static int seen = 0; int own = 0;\nown++; return (seen += n) + table[0]; }",
    "a.js": "const TABLE = [0];\nlet seen = 0;\nfunction f(n) { let own = 0; own++; return (seen += n) + TABLE[0]; }",
}
LANGUAGES = {"py": "python", "cs": "csharp", "js": "javascript"}


@pytest.fixture
def run(tmp_path):
    def judged(source, name="a.py", more="generated: 40"):
        ending = name.rpartition(".")[2]
        need_language(LANGUAGES.get(ending, ending))
        problem_in(tmp_path / "p", SPEC + more, "def f(n): return n", CASES)
        return dice_judge.judge(write(tmp_path, {name: source}) / name, problem=tmp_path / "p")

    return judged


@pytest.mark.parametrize("name", SUMMING)
def test_a_wrong_second_call_is_a_wrong_answer_with_both_calls_and_the_leftover(run, name):
    report = run(SUMMING[name], name)
    example = report.counterexample
    assert (report.verdict, report.score, report.line) == ("WA", 0, 2), report.message
    assert "when it is called again. `seen` keeps its value" in report.message
    assert (example.earlier_call, example.expected, example.actual) == (example.call, 7, 14)
    assert f"  {example.call}\n  {example.call}\n" in report_text(report)


def test_with_fresh_state_it_is_accepted_and_told(run):
    report = run(SUMMING["default.py"], more="generated: 40\nfresh_state: true")
    assert (report.verdict, report.score, report.to_json()["note_kinds"]) == ("AC", 100, ["leftovers"])
    assert "A second call in the same process would go wrong" in report.notes[0]
    assert "`seen` keeps its value from one call to the next: a.py:2" in report.notes[0]


@pytest.mark.slow
def test_a_class_has_a_fresh_state_unless_the_problem_says_otherwise(judge, problem):
    source = solution("python", "self.calls.append(1)\nif self.calls[1:]: return []", members="calls = []")
    assert (judge("python", RIGHT).notes, judge("python", source).verdict) == ([], "AC")
    assert "`calls` keeps its value" in judge("python", source).notes[0]
    write(problem, {"problem.yaml": (problem / "problem.yaml").read_text() + "fresh_state: false\n"})
    assert judge("python", source, problem=problem).verdict == "WA"


@pytest.mark.parametrize(
    "source",
    [
        "def f(n, known={}): return known.setdefault(n, n)",
        "import functools\n@functools.cache\ndef f(n): return n",
        "kept = []\ndef f(n):\n    if len(kept) < 40: kept.append(b'x' * 10**7)\n    return n",
    ],
    ids=["default", "cache", "memory"],
)
def test_what_is_kept_does_no_harm_while_the_answers_are_right(run, source):
    report = run(source)
    assert (report.verdict, report.notes) == ("AC", [])


@pytest.mark.parametrize(
    ("body", "words", "calls"),
    [
        ("return n if seen[0] == n else 0", "wrong when it is called again", ("f(5)", "f(7)")),
        ("return n if len(seen) < 9 else 0", "wrong as call 9 in one process", None),
        ("return n // (2 - len(seen))", "Then: ZeroDivisionError", ("f(7)", "f(7)")),
        ("return n if len(seen) == 1 else sum(range(10**9))", "more than 0.3 s", ("f(7)", "f(7)")),
    ],
)
@pytest.mark.sampled
def test_the_fewest_calls_that_show_it_are_given(run, body, words, calls):
    report = run(f"seen = []\ndef f(n):\n    seen.append(n)\n    {body}")
    example = report.counterexample
    assert (report.verdict, words in report.message) == ("WA", True), report.message
    assert calls in (None, (example.earlier_call, example.call))


def test_a_second_fault_never_raises_the_score(run):
    report = run("def f(n, seen=[]):\n    seen.append(n)\n    return sum(seen) if n != 30 else 0")
    assert (report.score, report.counterexample.call, report.counterexample.earlier_call) == (0, "f(30)", "")
    assert "also go wrong after an earlier call" in report.notes[0]


def test_being_right_only_after_an_earlier_call_still_fails(run):
    assert run("def f(n, seen=[]):\n    seen.append(n)\n    return n if n != 30 or seen[1:] else 0").verdict == "WA"


def test_no_call_of_a_hidden_case_is_shown(run):
    groups = "groups: {own: 1, secret: {generated: 9, hidden: true, where: {n: {range: [31, 39]}}}}"
    report = run("def f(n, seen=[]):\n    if n > 30: seen.append(n)\n    return n + len(seen[1:])", more=groups)
    assert (report.verdict, report.counterexample, report.groups[0].passed) == ("WA", None, 2)
    assert report.message.startswith("A case of the hidden group secret is right alone")


def test_several_functions_share_the_key_and_their_kit_keeps_it(tmp_path):
    function = "params: [{name: n, type: int, range: [1, 40]}], returns: int"
    functions = f"[{{function: f, {function}}}, {{function: g, fresh_state: false, {function}}}]"
    summing = "def {}(n, seen=[]):\n    seen.append(n)\n    return sum(seen)\n"
    files = {
        "p/problem.yaml": f"format: 1\nname: both\ngenerated: 9\nfresh_state: true\nfunctions: {functions}\n",
        "p/solution/both.py": "def f(n): return n\ndef g(n): return n\n",
        "p/cases/f/own.yaml": "format: 1\ncases: [{id: five, args: {n: 5}}]\n",
        "p/cases/g/own.yaml": "format: 1\ncases: [{id: five, args: {n: 5}}]\n",
        "a.py": summing.format("f") + summing.format("g"),
    }
    write(tmp_path, files)
    made = cli("kit", tmp_path / "kit", "--problem", tmp_path / "p")
    assert made.returncode == 0, made.stderr
    for problem in ("p", "kit"):
        report = dice_judge.judge(tmp_path / "a.py", problem=tmp_path / problem)
        assert [part.report.verdict for part in report.functions] == ["AC", "WA"]
