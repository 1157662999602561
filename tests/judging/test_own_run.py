"""The submission's own run on the counterexample, the warnings of its tools, and why it gave no answer."""

import json
import shutil

import pytest

import dice_judge
from dice_judge.model import report_from_json
from dice_judge.reports.lines import report_text
from support import cli, need_language, problem_in, write

CLASS = "public class Solution { public static int f(int[] a) {\n%s\nreturn -99; } }"
C_MAIN = "#include <stdio.h>\nint main(void) { int n, x, s = 0;\n%s\nreturn 0; }"
READS = 'scanf("%d", &n); while (n--) { scanf("%d", &x); s += x; }'


@pytest.fixture(scope="module")
def total(tmp_path_factory):
    spec = "params: [{name: a, type: 'int[]', length: [1, 8], range: [-50, 50]}]\nreturns: int\ngenerated: 3"
    cases = {"own": [{"args": {"a": [4, 5, 6]}}]}
    return problem_in(tmp_path_factory.mktemp("total"), f"{spec}\nlimits: {{seconds: 0.5}}", "f = sum", cases)


@pytest.fixture
def run(judge_files, total):
    return lambda files, **options: judge_files(files, problem=total, **options)


def function(body):
    return {"a.py": "def f(a):\n" + "".join(f"    {line}\n" for line in body.splitlines())}


def changes(report):
    return [(step.line, step.changes) for step in report.steps]


def test_each_line_that_changes_a_variable_is_listed_with_the_new_value(run):
    report = run(
        function("total = 1\nseen = []\nfor x in a:\n    total += x\n    len(a)\n    seen.append(x)\nreturn total")
    )
    expected = [(2, {"total": "1"}), (3, {"seen": "[]"}), (4, {"x": "3"}), (5, {"total": "4"}), (7, {"seen": "[3]"})]
    assert (changes(report), report.returned_at.line) == (expected, 8)
    stored = json.loads(json.dumps(report.to_json()))
    assert (stored["steps"][3]["file"], report_from_json(stored)) == ("a.py", report)
    assert "a.py:5  total += x      total = 4\n" in report_text(report)


def test_helpers_attributes_and_globals_are_followed_but_no_method_of_the_students_is_called(run):
    helper = "class Box:\n    def __repr__(self): exit(3)\ncalls = 0\ndef put(box, x):\n    global calls\n    calls += 1\n    box.item = x\n"
    report = run(
        {
            "a.py": "from helper import *\ndef f(a):\n    box = Box()\n    put(box, a[0])\n    return 99",
            "helper.py": helper,
        }
    )
    steps = [(step.file, step.line, step.changes) for step in report.steps]
    assert steps[:3] == [
        ("helper.py", 4, {"x": "3"}),
        ("helper.py", 6, {"calls": "1"}),
        ("helper.py", 7, {"box.item": "3"}),
    ]


@pytest.mark.parametrize(("rounds", "cut_at"), [(12, None), (13, 7), (10**5, 11), (10**12, 11)])
@pytest.mark.slow
def test_a_long_run_is_cut_to_a_dozen_steps_and_marked(run, rounds, cut_at):
    report = run(function(f"for i in range({rounds}): pass\nreturn 999"))
    assert (len(report.steps), next((n for n, step in enumerate(report.steps) if step.cut), None)) == (12, cut_at)
    assert report.steps[-1].changes == {"i": "12" if rounds == 13 else "11"}
    assert ("(steps left out)" in report_text(report)) == (cut_at is not None)


@pytest.mark.parametrize(
    "body",
    [
        "import os; x = 1; return int.from_bytes(os.urandom(3), 'big') + 999",
        "open('dice_judge_steps', 'a').write('[\"submission\", -1e999, 5]\\n' + '[' * 9999); return 999",
    ],
)
def test_a_run_that_goes_otherwise_or_spoils_its_notes_shows_no_steps(run, body):
    report = run(function(body))
    assert (report.verdict, report.steps, report.notes) == ("WA", [], [])


def test_a_whole_program_has_steps_too_and_shows_standard_error(run):
    report = run(
        {"a.py": "import sys\nn = int(input())\nprint('n is', n, file=sys.stderr)\nprint(n / 0)"}, program=True
    )
    assert (changes(report), report.counterexample.printed) == ([(2, {"n": "1"})], "n is 1\n")


PRINTING = {
    "a.py": "print('loading')\ndef f(a):\n    print('got', len(a)); return -99",
    "a.js": "console.log('loading');\nfunction f(a) { console.log('got', a.length); return -99; }",
    "a.java": CLASS % 'System.out.println("got " + a.length);',
    "a.cs": CLASS % 'System.Console.WriteLine("got " + a.Length);',
    "a.cpp": '#include <cstdio>\n#include <vector>\nint f(std::vector<int> a) { printf("got %zu\\n", a.size()); return a[9]; }',
    "a.c": C_MAIN % 'scanf("%d", &n); fprintf(stderr, "got %d\\n", n); puts("-99");',
}


@pytest.mark.parametrize("name", PRINTING)
def test_what_the_call_printed_is_shown_but_not_what_loading_did(run, name):
    assert run({name: PRINTING[name]}).counterexample.printed == "got 1\n"


def test_printed_text_and_values_stay_text_and_are_cut(total, tmp_path):
    write(tmp_path, function("s = '\\x1b[31m' * 99\nprint('::error::x\\x1b[2J\\n' * 999)\nreturn 999"))
    shown = cli("run", "a.py", "--problem", total, "--json", "r.json", cwd=tmp_path).stdout
    assert ("\x1b" in shown, " ::error" in shown, len(shown) < 2000) == (False, False, True)
    assert len(json.loads((tmp_path / "r.json").read_text())["counterexample"]["printed"]) == 1000


@pytest.mark.parametrize(
    ("body", "words", "line"),
    [
        ("a[0] == 5", "`==` compares", 2),
        ("if a[0] == 1 or 2: pass", "always true", 2),
        ("for x in a:\n    a.remove(x)", "changes what it runs over", 3),
        ("sorted(a)", "thrown away", 2),
        ("rows = [[0] * 2] * 2", "one and the same row", 2),
        ("for x in a:\n    if x < 0: return 998\n    else: return 999", "second round", 4),
        ("return a.sort()", "give None", 2),
        ("import os, sys\nunused = [x for x in a if x == None]", None, None),
        ("if not a: a[0] == 5", None, None),
        ("return 999\ndef other(a): sorted(a)\nf([1]) == 1", None, None),
        ("for x in a:\n    if x: continue\n    return 999", None, None),
    ],
)
@pytest.mark.sampled
def test_python_gets_warnings_on_logic_and_only_for_lines_that_ran(run, body, words, line):
    source = function(f"{body}\nreturn 999")["a.py"]
    source = (
        source.replace("if not a: ", "if not a:\n        ")
        .replace("    def other", "def other")
        .replace("    f([1]) == 1\n    return 999", "f([1]) == 1")
    )
    report = run({"a.py": source})
    assert ([words in warning for warning in report.warnings], report.line) == ([True] if words else [], line)
    assert "Every path through the method" not in report.message


SWITCH = "int n = 0; switch (a[0]) { case 3: n = 1; case 4: n += 2; }"
WARNED = {
    "a.java": (CLASS % SWITCH, ["`break`"]),
    "a.cs": (CLASS % "bool b = false; if (b = true) a[0]++;", ["`=` assigns"]),
    "a.js": (
        f"function f(a) {{\n{SWITCH.replace('int', 'let')}\nreturn -99; }}\nfunction other(a) {{ if (a = 1) a++; }}",
        ["`break`"],
    ),
    "a.rs": ('fn main() { let n = 1;\nn == 2;\nprintln!("-99"); }', ["never stored"]),
    "a.c": (
        C_MAIN
        % 'scanf("%d", &n); if (n & 2 == 0) s++;\nif (n) { int s = 1; }\nfor (int n = 0; n & 1 == 1;) s++;\nputs("-99");',
        ["bind more tightly", "hides the first"],
    ),
}


@pytest.mark.parametrize("name", WARNED)
def test_each_toolchain_gives_its_warnings_with_their_line(run, name):
    if name == "a.js" and not shutil.which("oxlint"):
        pytest.skip("no oxlint")
    source, wanted = WARNED[name]
    report = run({name: source})
    assert [words in warning for words, warning in zip(wanted, report.warnings, strict=True)] == [True] * len(wanted)
    assert report.line == (3 if name == "a.c" else 2)


def test_the_linter_runs_under_landlock_too(run, level):
    assert len(run(function("a[0] == 5\nreturn 999"), isolation=level).warnings) == 1


@pytest.mark.parametrize(
    ("name", "source", "words", "line"),
    [
        (
            "a.c",
            C_MAIN
            % f'freopen("in.txt", "r", stdin);\nfreopen("out.txt", "w", stdout); n = 0; {READS} printf("%d", s);',
            "writes to the file out.txt",
            4,
        ),
        ("a.c", C_MAIN % f'freopen("in.txt", "r", stdin); n = 0; {READS} puts("999");', "there is no file in.txt", 3),
        ("a.py", "def main():\n    print(input())\n", "reads no input either", None),
        ("a.py", "import sys\nprint(input(), file=sys.stderr)\n", "only to standard error", None),
        ("a.py", "n = input()\ns = sum(map(int, input().split()))\nif n == '3': print(s)", "for other inputs", None),
        (
            "A.java",
            "import java.io.PrintWriter;\nclass A { public static void main(String[] x) {\nnew PrintWriter(System.out).println(1); } }",
            "nothing flushes",
            3,
        ),
    ],
    ids=["own files", "own input file", "never called", "standard error", "one path", "unflushed"],
)
@pytest.mark.sampled
def test_why_a_program_gave_no_answer_is_found_before_anything_else_is_blamed(run, name, source, words, line):
    report = run({name: source}, program=True)
    line = report.repair.line if report.repair else line
    assert (report.verdict, words in report.message, report.line) == ("WA", True, line), report.message
    assert "with checks" not in report.message


OWN_FILES = 'freopen("out.txt", "w", stdout);\nfreopen("in.txt", "r", stdin);'
UNUSED_FILE = '#ifndef ONLINE_JUDGE\nfreopen("in.txt", "r", stdin);\n#endif\n'
HANGS_UNREAD = 'if (scanf("%d", &n) != 1) for (volatile long i = 0; i < 20000000000; i++);'


@pytest.mark.parametrize(
    ("name", "source", "verdict", "line"),
    [
        ("a.c", C_MAIN % f"{OWN_FILES}\n{HANGS_UNREAD}", "TLE", 4),
        ("a.c", C_MAIN % f'{OWN_FILES}\nif (scanf("%d", &n) != 1) return 3;', "RE", 4),
        ("a.py", "import sys\nprint(open('in.txt').read())\n", "RE", 2),
        ("a.py", "import os\nprint(0 if os.path.exists('in.txt') else 999 + int(os.urandom(3).hex(), 16))", "WA", 2),
    ],
    ids=["hang", "status", "exception", "garbage"],
)
@pytest.mark.sampled
def test_a_failure_for_want_of_an_input_file_is_put_down_to_that(run, name, source, verdict, line):
    report = run({name: source}, program=True)
    assert (report.verdict, "there is no file in.txt" in report.message, report.line) == (verdict, True, line)
    assert "with checks" not in report.message
    assert "never ends" not in report.message


def test_a_file_that_is_only_named_is_not_blamed_for_a_crash(run):
    report = run({"a.c": C_MAIN % f"{UNUSED_FILE}*(volatile int *) 0 = 1;"}, program=True)
    assert (report.verdict, "in.txt" in report.message, report.line) == ("RE", False, 6)


def test_a_program_that_opens_standard_input_by_name_has_read_it(run):
    source = "import os\nopen('/dev/stdin' if os.name == 'posix' else 'in.txt').read()\nprint(999)"
    report = run({"a.py": source}, program=True)
    assert (report.verdict, "in.txt" in report.message) == ("WA", False), report.message


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ("if len(a) > 3: return sum(a)\nprint('debug')", "Every path through the method"),
        ("return {}.get(1)", "It comes from this line:\n  a.py:2"),
        ("print('the total is', 1)", "what is printed is ignored"),
    ],
)
def test_a_missing_answer_is_laid_on_its_own_cause(run, body, hint):
    assert hint in run(function(body)).message


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        ("a.c", C_MAIN % 'puts("é；")；', "`；` in this line is a fullwidth semicolon"),
        ("a.py", "def f(a):\n    return 5 – 1  # Not “this”.", "`–` in this line is a"),
        ("a.py", "def f(a):\n    return ('；' 5", None),
    ],
)
def test_a_mark_that_only_looks_right_is_named(run, name, source, words):
    report = run({name: source})
    assert (report.verdict, (words or "Type the plain mark") in report.message) == ("CE", bool(words))


@pytest.mark.slow
def test_a_failed_check_of_the_library_leaves_later_cases_their_own_verdicts(tmp_path):
    need_language("cpp")
    spec = "params: [{name: n, type: int, range: [0, 199]}]\nreturns: int\ngenerated: 200\nfresh_state: true"
    problem_in(tmp_path, spec, "def f(n): return n", {"own": [{"args": {"n": 0}}]})
    source = "#include <vector>\nint calls;\nint f(int n) { std::vector<int> a(1 << 20); return ++calls - 1 + n + a[n % 2 << 20]; }"
    report = dice_judge.judge(write(tmp_path, {"a.cpp": source}) / "a.cpp", problem=tmp_path)
    assert (report.verdict, report.line, report.groups[-1].passed) == ("RE", 3, 100)
