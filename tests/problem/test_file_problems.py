"""A problem needs no signature: test files are enough, and they stay on disk."""

import pytest

import dice_judge
from dice_judge.model import JudgeError, Options
from dice_judge.problem.loading import load_problem, load_suite
from support import cli, grade, need_language, results, write

pytestmark = pytest.mark.core
FILES = {"10.in": "5 5\n", "10.out": "10\n", "2.in": "\ufeff1 2\r\n", "2.ans": "\ufeff3\r\n\r\n", "a.out": b"\x7fELF"}
SUM = "print(sum(map(int, input().split())))"


@pytest.fixture
def sums(tmp_path):
    return write(tmp_path / "sums", FILES)


def test_a_case_holds_only_its_paths(sums):
    cases = load_suite(load_problem(sums), Options()).cases
    assert [(case.id, case.request, case.answer) for case in cases] == [
        ("2", bytes(sums / "2.in"), bytes(sums / "2.ans")),
        ("10", bytes(sums / "10.in"), bytes(sums / "10.out")),
    ]


@pytest.mark.parametrize(
    ("text", "verdict", "score", "words"),
    [
        (SUM, "AC", 100, "All 2 cases passed"),
        ("print(3)", "WA", 50, "Word 1 of the output is 3, where 10 is expected."),
        (f"{SUM}; print(0)", "WA", 0, "Word 2 of the output is 0, where its end is expected."),
        ("pass", "WA", 0, "Printed nothing."),
        ("\n1 // 0", "RE", 0, "a.py:2"),
        (f"import numpy\n{SUM}", "RE", 0, "No module named"),
        ("x = = 1", "CE", 0, "SyntaxError"),
    ],
)
def test_a_program_gets_its_verdict(judge, sums, text, verdict, score, words):
    report = judge("a.py", text, problem=sums)
    assert (report.verdict, report.score, report.program, report.notes) == (verdict, score, True, [])
    assert words in report.message


def test_the_answers_are_out_of_a_submissions_reach(judge, sums, level):
    for text in (
        f"print(open({str(sums / '2.ans')!r}, encoding='utf-8-sig').read())",
        f"print({str(sums / '2.ans')!r})",
    ):
        assert judge("a.py", text, problem=sums, isolation=level).score == 0


def test_a_wrong_cpp_program_is_shown_its_input(sums, tmp_path):
    need_language("cpp")
    write(tmp_path, {"a.cpp": '#include <cstdio>\nint main() { puts("3"); }'})
    result = cli("run", tmp_path / "a.cpp", "--problem", sums)
    assert (result.returncode, "5 5" in result.stdout, "--save-case" in result.stdout) == (1, True, False)


def test_a_class_is_graded_on_them(sums, tmp_path):
    write(tmp_path / "class", {"ann/a.py": SUM, "bob/a.py": "input(); print(3)"})
    grade(tmp_path, sums)
    assert {name: row["score"] for name, row in results(tmp_path / "out").items()} == {"ann": 100, "bob": 50}


@pytest.mark.parametrize(
    ("name", "words"), [("3.in", "3.ans and 3.out"), ("3.ans", "no 3.in"), ("2.out", "exactly one")]
)
def test_a_file_without_its_one_partner_is_named(sums, name, words):
    with pytest.raises(JudgeError, match=words):
        load_problem(write(sums, {name: "1"}))


def test_what_needs_a_signature_says_so(sums, tmp_path):
    write(tmp_path, {"a.py": SUM})
    assert "needs a problem.yaml" in dice_judge.judge(tmp_path / "a.py", problem=sums, bench=True).notes[0]
    for args in (["check"], ["stub", "python"], ["run", tmp_path / "a.py", "--exhaustive"]):
        result = cli(*args, "--problem", sums)
        assert (result.returncode, "problem.yaml" in result.stderr) == (2, True)
