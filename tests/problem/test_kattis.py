"""Kattis packages. Those here are model-written, after the format's two specifications."""

import json
import re

import pytest

import dice_judge
from dice_judge.judging.setup import set_up
from dice_judge.model import JudgeError, Options
from dice_judge.problem.loading import load_problem
from support import cli, grade, quick_cli, results, write

DOUBLE = "print(2 * int(input()))"
CURRENT = "problem_format_version: 2025-09\n"
NUMBERS = {"sample/1": 1, "secret/a/1": 2, "secret/a/2": 3, "secret/b/1": 40404, "secret/b/2": 50505}
VALIDATOR = """import sys
given, answer, feedback, *flags = sys.argv[1:]
is_right = abs(int(sys.stdin.read())) == int(open(answer).read()) and flags == {flags}
open(feedback + "judgemessage.txt", "w").write("For the jury.")
open(feedback + "teammessage.txt", "w").write("For the team.")
sys.exit(42 if is_right else 43)
"""


def package(folder, files=(), metadata=""):
    cases = {f"data/{name}.in": f"{number}\n" for name, number in NUMBERS.items()}
    cases |= {f"data/{name}.ans": f"{2 * number}\n" for name, number in NUMBERS.items()}
    return write(folder / "double", {"problem.yaml": metadata, ".timelimit": "2\n", **cases, **dict(files)})


def wrong_on(*numbers):
    return f"n = int(input()); print(0 if n in {numbers} else 2 * n)"


def test_only_the_samples_are_shown_and_only_the_secret_cases_count(judge, tmp_path):
    folder = package(tmp_path)
    secret = judge("a.py", wrong_on(40404), problem=folder)
    assert (secret.verdict, secret.score, secret.counterexample) == ("WA", 75, None)
    assert [group.name for group in secret.groups] == ["sample", "secret/a", "secret/b"]
    sample = judge("a.py", wrong_on(1), problem=folder)
    assert (sample.score, sample.counterexample.case, sample.counterexample.call) == (99, "sample/1", "1\n")


@pytest.mark.slow
def test_no_secret_reaches_a_kit_or_the_feedback(judge, tmp_path):
    files = {
        "output_validator/v.py": VALIDATOR.format(flags=[]),
        "submissions/accepted/a.py": DOUBLE,
        "statement/problem.en.md": "Double it. ![](shown.png)",
        "statement/shown.png": "",
        "statement/solution.pdf": "80808",
        "attachments/tool.py": "",
    }
    folder = package(tmp_path, files, CURRENT)
    write(tmp_path / "class", {"ann/a.py": DOUBLE, "bob/a.py": "n = int(input()); assert n < 9, n; print(2 * n)"})
    assert grade(tmp_path, folder).returncode == cli("kit", tmp_path / "kit", "--problem", folder).returncode == 0
    assert [row["verdict"] for row in results(tmp_path / "out").values()] == ["AC", "RE"]
    for path in filter(lambda path: path.is_file(), [*tmp_path.glob("out/**/*"), *tmp_path.glob("kit/**/*")]):
        assert not re.search(rb"40404|80808|For the jury", path.read_bytes()), path
    assert {path.name for path in tmp_path.glob("kit/[sao]*/*")} == {"problem.en.md", "shown.png", "tool.py"}
    at_home = [judge("a.py", text, problem=tmp_path / "kit").verdict for text in (DOUBLE, "print(-2)", "1 / 0")]
    assert at_home == ["AC", "JE", "RE"]


@pytest.mark.parametrize(
    ("files", "metadata", "right", "wrong"),
    [
        ({}, "# Nothing is set.", "yes  1.5", "Yes 1.50"),
        ({}, "validator_flags: case_sensitive", "Yes 1.5", "yes 1.5"),
        ({}, "validator_flags: space_change_sensitive", "YES 1.5", "Yes  1.5"),
        ({"data/testdata.yaml": "output_validator_flags: float_tolerance 1e-2"}, "", "Yes 1.514", "Yes 1.516"),
        ({"data/sample/test_group.yaml": "output_validator_args: [float_absolute_tolerance, '{{eps}}']"}, CURRENT + "constants: {eps: 0.1}", "Yes 1.59", "Yes 1.61"),
        ({"data/sample/1.yaml": "output_validator_args: [float_relative_tolerance, 0.1]"}, CURRENT, "Yes 1.64", "Yes 1.66"),
    ],
)  # fmt: skip
@pytest.mark.sampled
def test_the_default_validator_takes_its_flags(judge, tmp_path, files, metadata, right, wrong):
    folder = package(tmp_path, {"data/sample/1.ans": "Yes 1.5\n", **files}, metadata)
    passed = [judge("a.py", f"print({text!r})", problem=folder).groups[0].passed for text in (right, wrong)]
    assert passed == [1, 0]


def test_a_validator_gets_its_flags_and_keeps_the_jurys_message_from_a_student(judge, tmp_path):
    files = {
        "output_validators/v/v.py": VALIDATOR.format(flags=["x", "y"]),
        "data/testdata.yaml": "output_validator_flags: y",
    }
    folder = package(tmp_path, files, "validation: custom\nvalidator_flags: x")
    assert judge("a.py", "print(-2 * int(input()))", problem=folder).verdict == "AC"
    assert (
        judge("a.py", "print(5)", problem=folder).message
        == "The problem's validator rejects the output.\n  For the team."
    )
    assert "For the jury." in cli("run", tmp_path / "a.py", "--problem", folder, "--show-hidden").stdout
    crashed = judge("a.py", "n = int(input()); print(2 * n if n < 9 else f'x{n}')", problem=folder)
    assert (crashed.verdict, "40404" in crashed.message) == ("JE", False)


@pytest.mark.parametrize(
    ("text", "words"),
    [("pass", "exited with 0"), ("open('score.txt', 'w').write('1'); exit(42)", "scores from a validator")],
)
def test_a_validator_that_gives_no_plain_verdict_is_at_fault(judge, tmp_path, text, words):
    report = judge("a.py", DOUBLE, problem=package(tmp_path, {"output_validator/v.py": text}, CURRENT))
    assert (report.verdict, words in report.message) == ("JE", True)


LENIENT = "on_reject: continue\ngrader_flags: always_accept\n"
LEGACY_SUBTASKS = {
    "data/testdata.yaml": "on_reject: continue\ngrader_flags: ignore_sample",
    "data/secret/testdata.yaml": LENIENT,
    "data/secret/a/testdata.yaml": "grader_flags: min\naccept_score: 30",
    "data/secret/b/testdata.yaml": "accept_score: 35",
}
SUBTASKS = {
    "data/secret/a/test_group.yaml": "max_score: 30",
    "data/secret/b/test_group.yaml": "max_score: 70\nscore_aggregation: sum",
}


@pytest.mark.parametrize(
    ("version", "files", "scores"),
    [
        ("", {}, [0, 0, 0]),
        ("", LEGACY_SUBTASKS, [99, 70, 65]),
        ("", {**LEGACY_SUBTASKS, "data/testdata.yaml": "grader_flags: ignore_sample"}, [0, 70, 65]),
        ("", {**LEGACY_SUBTASKS, "data/secret/a/testdata.yaml": "grader_flags: avg\naccept_score: 30"}, [99, 70, 65]),
        (CURRENT, {}, [99, 75, 75]),
        (CURRENT, SUBTASKS, [99, 70, 65]),
        (CURRENT, {**SUBTASKS, "data/secret/b/test_group.yaml": "max_score: 70\nrequire_pass: [sample, secret/a]"}, [30, 0, 30]),
        (CURRENT, {**SUBTASKS, "data/secret/test_group.yaml": "score_aggregation: pass-fail"}, [99, 0, 0]),
    ],
)  # fmt: skip
@pytest.mark.sampled
def test_groups_score_as_the_format_says(judge, tmp_path, version, files, scores):
    folder = package(tmp_path, files, f"{version}type: scoring")
    assert [judge("a.py", wrong_on(number), problem=folder).score for number in (1, 2, 40404)] == scores


@pytest.mark.parametrize(
    ("files", "metadata", "words"),
    [
        ({}, "type: multi-pass", "problem.yaml:1: dice-judge does not support multi-pass problems"),
        ({}, CURRENT + "type: [pass-fail, multi-pass]", "multi-pass problems"),
        ({}, CURRENT + "type: submit-answer", "submit-answer problems"),
        ({}, "type: Scoring", "type must be pass-fail or scoring or interactive, not `Scoring`"),
        ({}, "validation: custom score", "scores from a validator"),
        ({}, "type: scoring\ngrading: {objective: min}", "minimised"),
        ({}, "problem_format_version: 2031-01", "format versions other than"),
        ({}, CURRENT + "languages: [haskell]", "the languages haskell"),
        ({}, "validator_flags: ignore_order", "no flag `ignore_order`"),
        ({}, "validator_flags: float_tolerance", "needs a number"),
        ({}, "validation: custom", "holds no program"),
        ({}, "limits: {memory: 15}", "memory is 15"),
        ({"output_validators/v.py": ""}, "", "that says `validation: custom`"),
        ({"output_validator/run": ""}, CURRENT, "build or run scripts"),
        ({"include/python3/lib.py": ""}, "", "included files"),
        ({"static_validator/v.py": ""}, CURRENT, "static validators"),
        ({"domjudge-problem.ini": "special_run='x'"}, "", "special_run"),
        ({"data/secret/a/1.files/x": ""}, CURRENT, "files that a submission reads"),
        ({"data/secret/a/1.yaml": "args: [x]"}, CURRENT, "arguments for a submission"),
        ({"data/secret/testdata.yaml": "grading: custom"}, "type: scoring", "custom graders"),
        ({"data/secret/testdata.yaml": "grader_flags: max"}, "type: scoring", "other than the sum"),
        ({"data/secret/testdata.yaml": "on_rejct: break"}, "", "did you mean `on_reject`"),
        ({"data/secret/a/test_group.yaml": "", "data/secret/b/test_group.yaml": ""}, CURRENT + "type: scoring", "unbounded"),
        ({"data/secret/3.in": ""}, "", "3.in: it has no 3.ans"),
        ({"data/secret/a/testdata.yaml": "accept_score: 30"}, "", "testdata.yaml:1: this gives points, so problem.yaml must say"),
        ({}, "validator_flag: float_tolerance 0.1", "problem.yaml:1: unknown key `validator_flag`"),
        ({}, CURRENT + "limits: {timelimit: 9}", "did you mean `time_limit`"),
        ({}, CURRENT + "limits: {time_multipliers: {ac: 9}}", "unknown key `ac`"),
        ({"domjudge-problem.ini": "time_limit=9"}, "", "did you mean `timelimit`"),
        ({"data/secret/testdata.yml": ""}, "", "testdata.yml: dice-judge does not read"),
        ({"submissions/submissions.yaml": "accepted: {permited: [AC]}"}, CURRENT, "did you mean `permitted`"),
        ({"data/3.in": ""}, "", "belongs in sample/ or secret/"),
    ],
)  # fmt: skip
def test_what_cannot_be_judged_is_refused_by_name(tmp_path, files, metadata, words):
    with pytest.raises(JudgeError, match=re.escape(words)):
        set_up(Options(package(tmp_path, files, metadata)))


def test_the_limits_are_the_packages(judge, tmp_path):
    folder = package(
        tmp_path, {"domjudge-problem.ini": "name = 'A b'\n[limits]\ntimelimit='1.5'\n"}, "limits:\n  # memory: 1\n"
    )
    assert (load_problem(folder).limits.seconds, load_problem(folder).limits.megabytes) == (1.5, 2048)
    write(
        folder, {"problem.yaml": CURRENT + "languages: [python3, kotlin]\nlimits: {time_limit: 3, memory: 99, code: 1}"}
    )
    assert (load_problem(folder).limits.seconds, load_problem(folder).limits.megabytes) == (3, 99)
    assert [judge("a.py", DOUBLE.ljust(size), problem=folder).verdict for size in (1024, 1025)] == ["AC", "CE"]
    assert judge("a.js", "console.log(2)", problem=folder).message.startswith("This problem does not allow JavaScript.")


def test_a_time_limit_that_is_not_stated_follows_from_the_jury(judge, tmp_path):
    folder = package(tmp_path, metadata="limits: {time_multiplier: 4}")
    (folder / ".timelimit").unlink()
    with pytest.raises(JudgeError, match="pass --time-limit"):
        judge("a.py", DOUBLE, problem=folder)
    slow = "import time\nn = int(input())\nwhile n == 3 and time.process_time() < 0.33: pass\nprint(2 * n)"
    write(folder, {"submissions/accepted/slow.py": slow, "submissions/accepted/old.py": "print 1"})
    grade(write(tmp_path, {"class/ann/a.py": DOUBLE}), folder)
    assert json.loads((tmp_path / "out/results.json").read_text())["terms"]["time-limit"] == 2


@pytest.mark.slow
def test_check_holds_the_jury_to_its_folders(tmp_path):
    jury = {
        "accepted/a.py": DOUBLE,
        "accepted/parts/main.py": "import twice; print(twice.of(int(input())))",
        "accepted/parts/twice.py": "def of(n): return 2 * n",
        "accepted/a.hs": "",
        "accepted/old.py": "#!/usr/bin/env python2\nprint 1",
        "wrong_answer/a.py": wrong_on(3),
        "run_time_error/a.py": "raise SystemExit(3)",
        "time_limit_exceeded/a.py": "import time\nn = int(input())\nwhile n == 3 and time.process_time() < 9: pass\nprint(2 * n)",
        "mixed/a.py": wrong_on(3),
        "other/a.py": "",
        "submissions.yaml": "'mixed/*.{c,py}': {required: [WA, TLE]}",
    }
    folder = package(tmp_path, {f"submissions/{name}": text for name, text in jury.items()}, CURRENT)
    (folder / "submissions/accepted/parts/twice.py").rename(folder / "twice.py")
    (folder / "submissions/accepted/parts/twice.py").symlink_to("../../../twice.py")
    result = cli("check", "--problem", folder, "--time-limit", "0.3")
    assert (result.returncode, "(6 of 6)" in result.stdout, result.stdout.count("skipped")) == (0, True, 3), (
        result.stdout
    )
    assert re.search(r"time_limit_exceeded/a.py +TLE +over 0.6 s +█{20}\n", result.stdout)
    assert re.search(r"wrong_answer/a.py +WA +0\.\d{3} s", result.stdout)
    assert "times the slowest accepted time and under 0.5 times the quickest TLE's" in result.stdout
    assert "judging accepted/a.py (1 of 6)" in result.stderr
    assert dice_judge.judge(folder / "submissions/accepted/a.py", problem=folder, bench=True).benchmark.pairs >= 6
    write(folder, {"submissions/accepted/a.py": wrong_on(3), "submissions/wrong_answer/a.py": DOUBLE})
    result = cli("check", "--problem", folder, "--time-limit", "0.3")
    assert (result.returncode, "(4 of 6)" in result.stdout) == (2, True)
    assert "accepted/a.py gets WA, not AC: The case secret/a/2 failed. Line 1, word 1" in result.stdout


def test_a_class_is_not_graded_on_the_samples_for_want_of_generated_data(tmp_path):
    write(tmp_path, {"data/sample/1.in": "1", "data/sample/1.ans": "2", "data/secret/.gitignore": ""})
    with pytest.raises(JudgeError, match="data/secret: it has no test files"):
        load_problem(tmp_path)


def test_files_whose_names_the_format_forbids_are_ignored(tmp_path):
    junk = ["data/secret/a/1 copy.in", "data/secret/-old/1.in", "data/é.in", "submissions/accepted/a copy.py"]
    problem = load_problem(package(tmp_path, dict.fromkeys(junk, "")))
    assert ([case.id for case in problem.suite.cases], problem.jury) == (list(NUMBERS), [])


@pytest.mark.parametrize(
    ("files", "shown", "shipped"),
    [
        ({"out": "2"}, "2", "2"),
        ({"ans.statement": "two", "ans.download": "+2"}, "two", "+2"),
        ({"ans.statement": "two"}, "two", "two"),
    ],
)
@pytest.mark.sampled
def test_students_get_a_samples_own_files_and_never_the_validators(judge, tmp_path, files, shown, shipped):
    files = {"ans": "for the validator", "in.statement": "one", "in.download": "01", **files}
    files = {f"data/sample/1.{ending}": text for ending, text in files.items()}
    folder = package(tmp_path, {**files, "output_validator/v.py": "exit(43)"}, CURRENT)
    report = judge("a.py", "print(5)", problem=folder)
    assert (report.counterexample.call, report.counterexample.expected) == ("one", shown)
    assert "for the validator" not in json.dumps(report.to_json())
    assert quick_cli("kit", tmp_path / "kit", "--problem", folder).returncode == 0
    assert [(tmp_path / f"kit/data/sample/1.{ending}").read_text() for ending in ("in", "ans")] == ["01", shipped]


@pytest.mark.parametrize(
    ("megabytes", "printed", "errors", "verdict"),
    [(64, 0, 20 << 20, "AC"), (2, 1 << 20, (1 << 20) - 2, "AC"), (2, 1 << 20, (1 << 20) - 1, "OLE"), (2, 0, 3 << 20, "OLE")],
)  # fmt: skip
@pytest.mark.sampled
def test_the_limit_on_output_covers_both_streams(judge, tmp_path, megabytes, printed, errors, verdict):
    folder = package(tmp_path, metadata=f"limits: {{output: {megabytes}, memory: 16}}")
    noise = f"for stream, count in (sys.stdout, {printed}), (sys.stderr, {errors}):\n"
    noise += "    for at in range(0, count * (n == 1), 9999): stream.write(' ' * min(9999, count - at))"
    report = judge("a.py", f"import sys\nn = int(input())\nprint(2 * n)\n{noise}", problem=folder)
    assert report.verdict == verdict, report.message
    assert verdict == "AC" or "more than 2 MB" in report.message


@pytest.mark.parametrize(
    ("rules", "fault"),
    [
        ("rejected: {score: 65}\n'*/a.py': {score: [60, 70], message: the jury, secret/a: {permitted: [AC], score: 30}}", ""),
        ("'*/a.py': {score: 70}", "scores 65, not 70"),
        ("'*/a.py': {required: [TLE]}\n'rejected/*': {required: [WA]}", "gets WA, not TLE"),
        ("'rejected/*': {permitted: [AC]}\n'*/a.py': {permitted: [AC, WA]}", "gets WA, not AC"),
        ("'*/a.py': {secret/b: {permitted: [AC]}}", "(for secret/b)"),
        ("'*/a.py': {secret/c: {permitted: [AC]}}", "matches no case"),
        ("'*/a.py': {message: Timeout}", "never makes the validator say `Timeout`"),
    ],
)  # fmt: skip
@pytest.mark.sampled
def test_check_holds_a_submission_to_every_pattern_that_matches_it(tmp_path, rules, fault):
    files = {**SUBTASKS, "submissions/rejected/a.py": wrong_on(40404), "submissions/submissions.yaml": rules}
    files["output_validator/v.py"] = VALIDATOR.format(flags=[]).replace("read()))", "read() or 0))", 1)
    result = quick_cli("check", "--problem", package(tmp_path, files, f"{CURRENT}type: scoring"))
    assert (result.returncode, fault in result.stdout) == (2 if fault else 0, True), result.stdout


def test_only_the_folders_own_name_replaces_its_default_and_language_and_entrypoint_count(tmp_path):
    jury = {"accepted/a.py": wrong_on(3), "accepted/b.txt": DOUBLE, "accepted/c/one.py": DOUBLE, "accepted/c/two.py": "input()"}  # fmt: skip
    folder = package(tmp_path, {f"submissions/{name}": text for name, text in jury.items()}, CURRENT)
    more = "'*/b.txt': {language: python3}\n'*/c': {entrypoint: one.py, permitted: [AC]}"
    for pattern, count in (("accepted", 3), ("accepted/*", 2)):
        write(folder, {"submissions/submissions.yaml": f"'{pattern}': {{permitted: [AC, WA]}}\n{more}"})
        assert f"({count} of 3)" in quick_cli("check", "--problem", folder).stdout
