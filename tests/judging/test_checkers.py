"""A checker of the user's own. Its failure is never a student's wrong answer."""

import pytest

from dice_judge.execution.languages import language_of
from dice_judge.judging.judge import judge as judge_with
from dice_judge.judging.setup import set_up
from dice_judge.model import JudgeError, Options, Submission
from support import cli, grade, need_language, results, write

# Any two numbers whose sum is the input are right.
CASES = {"1.in": "10\r\n", "1.ans": "0 10\n", "2.in": "7\n", "2.ans": "0 7\n"}
RIGHT = "print(1, int(input()) - 1)"
READS = "import sys\ngiven, output, answer = (open(name).read().split() for name in sys.argv[1:])\n"
SUMS = READS + "if sum(map(int, output)) != int(given[0]): sys.exit('The sum is another.')"
# Each rejects an output that starts with 2, and dies of one that starts with 3.
IN_EACH_LANGUAGE = {
    "c.c": '#include <stdio.h>\nint main(int n, char** a) { int x = fgetc(fopen(a[2], "r")); if (x == 51) *(volatile int*)0 = 1; if (x == 50) puts("two"); return x == 50; }',
    "Check.java": 'public class Check { public static void main(String[] a) throws Exception { int x = new java.io.FileInputStream(a[1]).read(); if (x == 51) throw new Error(); if (x == 50) { System.err.println("Error: two"); System.exit(1); } } }',
    "c.cs": 'class C { static int Main(string[] a) { int x = System.IO.File.ReadAllBytes(a[1])[0]; if (x == 51) throw new System.Exception(); if (x != 50) return 0; System.Console.WriteLine("two"); return 2; } }',
    "c.js": 'const x = require("fs").readFileSync(process.argv[3])[0]; if (x == 51) null.x; if (x == 50) { console.error("Error: two"); process.exit(1); }',
    "c.go": 'package main\nimport "os"\nfunc main() { x, _ := os.ReadFile(os.Args[2]); if x[0] == 51 { panic("no") }; if x[0] == 50 { println("two"); os.Exit(2) } }',
    "c.rs": 'fn main() { let x = std::fs::read(std::env::args().nth(2).unwrap()).unwrap()[0]; assert!(x != 51); if x == 50 { println!("two"); std::process::exit(1) } }',
    "c.cpp": '#include "verdicts.h"\nint main(int, char** a) { int x = fgetc(fopen(a[2], "r")); if (x == 51) quit(3, "FAIL"); if (x == 50) quit(1, "two"); }',
}
HEADER = "#include <cstdio>\n#include <cstdlib>\nvoid quit(int status, const char* why) { fputs(why, stderr); exit(status); }"


@pytest.fixture
def split(tmp_path):
    return write(tmp_path / "split", CASES)


@pytest.mark.parametrize(
    ("checker", "submission", "verdict", "words"),
    [
        (SUMS, RIGHT, "AC", "All 2"),
        (SUMS, "print(1, 9)", "WA", "The checker rejects the output.\n  The sum is another."),
        (SUMS, "pass", "WA", "Printed nothing."),
        (SUMS, "print('x')", "JE", "c.py:3: the checker failed on the case 1: ValueError"),
        ("raise SystemExit(1)", RIGHT, "JE", "It rejects the jury's own answer."),
        ("raise SystemExit(42)", RIGHT, "JE", "Status 0 accepts, and 1 or 2 rejects, but it exited with 42."),
        ("import sys; sys.stderr.write('partially correct (0) no')", RIGHT, "JE", "partial points"),
    ],
)
@pytest.mark.sampled
def test_its_status_decides(judge, split, tmp_path, checker, submission, verdict, words):
    write(tmp_path, {"c.py": checker})
    report = judge("a.py", submission, problem=split, checker=tmp_path / "c.py")
    assert (report.verdict, words in report.message) == (verdict, True), report.message


@pytest.mark.parametrize("name", IN_EACH_LANGUAGE)
@pytest.mark.in_each_language
@pytest.mark.sampled
def test_it_may_be_in_any_language(split, tmp_path, name):
    need_language(language_of(name).name)
    write(tmp_path, {name: IN_EACH_LANGUAGE[name], "verdicts.h": HEADER, "unused.cpp": "broken"})
    setup = set_up(Options(split, checker=tmp_path / name))
    reports = [judge_with(setup, Submission.of_one_file("a.py", b"print(%d)" % number)) for number in (1, 2, 3)]
    assert [report.verdict for report in reports] == ["AC", "WA", "JE"], reports
    assert reports[1].message.endswith("two")


def test_one_that_does_not_compile_stops_the_run(judge, split, tmp_path):
    write(tmp_path, {"c.py": "\nx = = 1"})
    with pytest.raises(JudgeError, match="c.py:2: the checker failed to compile: SyntaxError"):
        judge("a.py", RIGHT, problem=split, checker=tmp_path / "c.py")


def test_a_class_is_graded_anew_when_it_changes(split, tmp_path):
    write(tmp_path, {"c.py": SUMS, "class/ann/a.py": RIGHT, "class/bob/a.py": "input(); print(1, 9)"})
    for checker, scores in ((SUMS, [100, 50]), ("pass", [100, 100])):
        write(tmp_path, {"c.py": checker})
        grade(tmp_path, split, "--checker", "c.py")
        assert [row["score"] for row in results(tmp_path / "out").values()] == scores
    assert "--checker" in grade(tmp_path, split, "--only", "bob").stderr
    assert "accepts an empty output" in cli("check", "--problem", split, "--checker", tmp_path / "c.py").stdout
