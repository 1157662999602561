"""A problem needs no signature: test files are enough, and they stay on disk."""

import tracemalloc

import pytest

import dice_judge
from dice_judge.judging.setup import set_up
from dice_judge.model import JudgeError, Options
from dice_judge.problem.base import Answer
from dice_judge.problem.loading import load_problem, load_suite
from dice_judge.problem.on_files.tokens import Spacing, TokenRule
from support import cli, grade, need_language, problem_in, quick_cli, results, write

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
        ("print(3)", "WA", 50, "Line 1, word 1 of the output is `3`, where `10` is expected."),
        (f"{SUM}; print(0)", "WA", 0, "Line 2, word 1 of the output is `0`, where its end is expected."),
        ("pass", "WA", 0, "Printed nothing."),
        ("\n1 // 0", "RE", 0, "a.py:2"),
        (f"import numpy\n{SUM}", "RE", 0, "No module named"),
        ("for _ in range(600): print('y' * 100_000)", "OLE", 0, "The program printed more than 8 MB."),
        ("x = = 1", "CE", 0, "SyntaxError"),
    ],
)
def test_a_program_gets_its_verdict(judge, sums, text, verdict, score, words):
    report = judge("a.py", text, problem=sums)
    assert (report.verdict, report.score, report.program, report.notes) == (verdict, score, True, [])
    assert words in report.message


@pytest.mark.slow
def test_the_answers_are_out_of_a_submissions_reach(judge, sums, level):
    for text in (
        f"print(open({str(sums / '2.ans')!r}, encoding='utf-8-sig').read())",
        f"print({str(sums / '2.ans')!r})",
        f"import os; os.unlink('dice_judge_output'); os.symlink({str(sums / '10.out')!r}, 'dice_judge_output')",
        f"import os; os.unlink('dice_judge_output'); os.link({str(sums / '10.out')!r}, 'dice_judge_output')",
        "import os; os.unlink('dice_judge_output'); os.makedirs('dice_judge_output/inner')",
    ):
        assert judge("a.py", text, problem=sums, isolation=level).score == 0
    reads = f"print(open({str(sums / '10.out')!r}).read())"
    assert [judge("a.py", reads, problem=sums, isolation=one).score for one in (level, "limits")] == [0, 50]


def test_a_wrong_cpp_program_is_shown_its_input(sums, tmp_path):
    need_language("cpp")
    write(tmp_path, {"a.cpp": '#include <cstdio>\nint main() { puts("3"); }'})
    result = cli("run", tmp_path / "a.cpp", "--problem", sums)
    assert (result.returncode, "5 5" in result.stdout, "--save-case" in result.stdout) == (1, True, False)


def test_a_class_is_graded_on_them(sums, tmp_path):
    write(tmp_path / "class", {"ann/a.py": SUM, "bob/a.py": "input(); print(3)"})
    grade(tmp_path, sums)
    assert "judged without --tolerance" in grade(tmp_path, sums, "--only", "bob", "--tolerance", "9").stderr
    assert {name: row["score"] for name, row in results(tmp_path / "out").items()} == {"ann": 100, "bob": 50}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("3.in", "3.in: it has no 3.ans or 3.out"),
        ("more/3.out", "more/3.out: it has no 3.in"),
        ("3.ans", "no 3.in"),
        ("2.out", "exactly one"),
    ],
)
def test_a_file_without_its_one_partner_is_named(sums, name, words):
    with pytest.raises(JudgeError, match=words):
        set_up(Options(write(sums, {name: "1"})))


def test_what_needs_a_signature_says_so(sums, tmp_path):
    write(tmp_path, {"a.py": SUM})
    assert "no accepted submission" in dice_judge.judge(tmp_path / "a.py", problem=sums, bench=True).notes[0]
    for args in (["stub", "python"], ["run", tmp_path / "a.py", "--exhaustive"]):
        result = cli(*args, "--problem", sums)
        assert (result.returncode, "problem.yaml" in result.stderr) == (2, True)


def test_the_folder_of_oj_is_found_and_one_called_secret_is_hidden(judge, tmp_path):
    files = {"a.out": b"\x7fELF", "test/sample-1.in": "1 2", "test/sample-1.out": "3"}
    folder = write(tmp_path / "abc", files | {"test/secret/1.in": "400 17", "test/secret/1.out": "417"})
    report = judge("a.py", "print(3)", problem=folder)
    assert (report.score, report.counterexample, "417" in str(report)) == (50, None, False)


def test_the_options_replace_the_rule_and_the_limits(judge, tmp_path):
    folder = write(tmp_path / "third", {"1.in": "3", "1.ans": "0.333333"})
    third = "print(1 / int(input()))"
    assert "--tolerance sets one" in judge("a.py", third, problem=folder).message
    assert [judge("a.py", third, problem=folder, tolerance=one).verdict for one in (1e-6, 1e-7)] == ["AC", "WA"]
    large = "block = b'x' * 60_000_000; print(0.333333)"
    assert [judge("a.py", large, problem=folder, memory_limit=one).verdict for one in (80, 40)] == ["AC", "MLE"]
    slow = "import time\nwhile time.process_time() < 0.4: pass\nprint(0.333333)"
    assert [judge("a.py", slow, problem=folder, time_limit=one).verdict for one in (None, 0.1)] == ["AC", "TLE"]


def test_the_tolerance_holds_for_a_signature_too(judge, tmp_path):
    spec = "params: [{name: n, type: int, range: [1, 9]}]\nreturns: 'double[]'"
    folder = problem_in(tmp_path / "p", spec, "def f(n): return [1 / n]", {"a": [{"args": {"n": 3}}]})
    rough = "def f(n): return [round(1 / n, 4)]"
    assert [judge("a.py", rough, problem=folder, tolerance=one).verdict for one in (None, 1e-4)] == ["WA", "AC"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"time_limit": 0.09}, "--time-limit is 0.09; it must be from 0.1 to 600"),
        ({"memory_limit": 65_537}, "--memory-limit is 65537"),
        ({"tolerance": float("nan")}, "--tolerance is nan"),
        ({"tolerance": 1, "checker": "c.py"}, "--tolerance cannot go with a checker"),
        ({"checker": "c.py"}, "c.py: cannot read it"),
        ({"checker": "c.py", "problem": None}, "write the hook `accepts`"),
    ],
)
def test_a_bad_option_is_named(judge, sums, options, words):
    with pytest.raises(JudgeError, match=words):
        judge("a.py", SUM, **{"problem": sums, **options})


def test_the_judge_holds_no_case_in_its_memory(judge, tmp_path):
    """Both files are longer than what a process may otherwise print, or write to its folder."""
    line = b"7" * 9999 + b"\n"
    folder = write(tmp_path / "large", {"1.in": line * 4000, "1.ans": line * 4000 + b"end\n"})
    echo = "import sys\nfor line in sys.stdin: print(line.strip(), end=' ')\nprint('{}')"
    assert judge("a.py", echo.format("end"), problem=folder).verdict == "AC"
    tracemalloc.start()
    report = judge("a.py", echo.format("0"), problem=folder)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert report.message.startswith("Line 1, word 4,001 of the output is `0`, where `end` is expected.")
    assert peak < 10_000_000


def test_an_output_may_be_as_long_as_its_limit(judge, sums):
    padded = "import sys; sys.stdout.write(str(sum(map(int, input().split()))).ljust({}))"
    assert [judge("a.py", padded.format(8 * 2**20 + more), problem=sums).verdict for more in (0, 1)] == ["AC", "OLE"]


def test_a_kit_keeps_the_options(judge, sums, tmp_path):
    write(sums, {"secret/1.in": "1 1", "secret/1.out": "2"})
    assert cli("kit", tmp_path / "kit", "--problem", sums, "--tolerance", "0.01", "--time-limit", "3").returncode == 0
    kit = load_problem(tmp_path / "kit")
    assert (kit.limits.seconds, kit.limits.megabytes) == (3, 256)
    assert kit.checker.rule == TokenRule(spacing=Spacing.WORDS, absolute=0.01, relative=0.01)
    assert judge("a.py", "print(1.001 * sum(map(int, input().split())))", problem=tmp_path / "kit").cases["passed"] == 2


def test_long_outputs_are_shown_where_they_differ(tmp_path):
    write(tmp_path, {"p/1.in": "", "p/1.ans": "1\n" * 20, "a.py": "print('1\\n' * 9 + '2\\n' * 11)"})
    assert "  printed, from line 9:\n    1\n    2\n" in cli("run", "a.py", "--problem", "p", cwd=tmp_path).stdout


def test_an_answer_in_a_code_page_matches_its_own_bytes_and_its_text_and_rejects_nobody(judge, tmp_path):
    folder = write(tmp_path / "p", {"1.in": "", "1.ans": b"caf\xe9 x\r\n"})
    outputs = (b"caf\xe9 x\r\n", "café x".encode(), b"cafe x")
    verdicts = [judge("a.py", f"import os; os.write(1, {one!r})", problem=folder).verdict for one in outputs]
    assert verdicts == ["AC", "AC", "JE"]


PYRAMID = "  1\n1 2 1\n"
TABLE = "1\t2\n2\t4\n"


@pytest.mark.parametrize(
    ("answer", "printed", "verdicts"),
    [
        (PYRAMID, "1 1 2 1", "WA AC WA WA"),
        (PYRAMID, "1\n1 2 1\n", "WA AC WA WA"),
        (PYRAMID, "  1 \r\n1 2 1\t\n\n", "AC AC AC WA"),
        (PYRAMID.replace("\n", "\r\n"), PYRAMID, "AC AC AC AC"),
        ("* - *\n- * -\n", "* - * - * -", "WA AC WA WA"),
        (TABLE, "1 2 2 4", "WA AC WA WA"),
        (" 9 10\n10  9\n", "9 10\n10 9\n", "WA AC WA WA"),
        ("2\n1 2  \n", "2 1\n2", "AC AC WA WA"),
        (" 1 2\n 3 4\n", "1 2\n3 4\n", "AC AC WA WA"),
        ("1  2\n", "1 2", "AC AC WA WA"),
    ],
)
def test_layout_counts_where_the_answer_shows_it_unless_compare_says_otherwise(tmp_path, answer, printed, verdicts):
    folder = write(tmp_path, {"t/1.in": "", "t/1.out": answer, "printed": printed})
    found = []
    for compare in (None, "words", "lines", "exact"):
        problem = set_up(Options(problem=folder / "t", compare=compare)).problem
        checked = problem.checker.check_output(problem.suite.cases[0], bytes(folder / "printed"))
        found.append("AC" if checked.answer is Answer.RIGHT else "WA")
    assert found == verdicts.split()


def test_the_layout_reaches_the_report_the_kit_and_the_terms(judge, tmp_path):
    folder = write(tmp_path / "t", {"1.in": "", "1.out": PYRAMID, "secret/1.in": "", "secret/1.out": PYRAMID})
    flat = "print(1, 1, 2, 1)"
    assert "the layout counts" in judge("a.py", flat, problem=folder).message
    for name, options, verdict in (("kit", (), "WA"), ("lax", ("--compare", "words"), "AC")):
        assert quick_cli("kit", tmp_path / name, "--problem", folder, *options).returncode == 0
        assert judge("a.py", flat, problem=tmp_path / name).verdict == verdict
    write(tmp_path, {"class/ann.py": flat, "class/bob.py": "print()"})
    grade(tmp_path, folder, "--compare", "words")
    assert results(tmp_path / "out")["ann"]["verdict"] == "AC"
    assert "the others were judged with --compare words" in grade(tmp_path, folder, "--only", "bob").stderr


def test_a_prompt_before_a_pyramid_is_mended(judge, tmp_path):
    folder = write(tmp_path / "t", {"1.in": "2", "1.out": PYRAMID})
    report = judge("a.py", "input('Rows? '); print(' ' * 2 + '1'); print(1, 2, 1)", problem=folder)
    assert (report.verdict, report.mended.verdict) == ("WA", "AC")


@pytest.mark.parametrize(("options", "words"), [({}, "is for test files"), ({"compare": "x"}, "choose from words")])
def test_compare_is_refused_where_it_has_no_meaning(judge, options, words):
    with pytest.raises(JudgeError, match=words):
        judge("a.py", SUM, **{"compare": "lines", **options})


@pytest.mark.parametrize("name", ["init.yml", "problem.conf", "config.json", ".timelimit", "big/testdata.yaml"])
def test_a_file_of_settings_that_is_not_read_is_refused_by_name(sums, name):
    assert load_problem(write(sums, {"package.json": "{}", "policy.yaml": ""}))
    with pytest.raises(JudgeError, match=f"{name}: dice-judge does not read this file of settings"):
        load_problem(write(sums, {name: ""}))


def test_a_checker_among_the_test_files_is_not_ignored_in_silence(judge, sums):
    write(sums, {"checker.py": "pass"})
    with pytest.raises(JudgeError, match="checker.py: this looks like the problem's checker"):
        judge("a.py", SUM, problem=sums)
    assert judge("a.py", "print(0)", problem=sums, checker=sums / "checker.py")
    assert not judge("a.py", "print(0)", problem=sums, compare="words")
