"""Subtasks, hidden groups, problems without a reference, and the student's kit."""

import json
import zipfile

import pytest
import yaml

import dice_judge
from dice_judge import JudgeError
from dice_judge.execution.running.session import Session
from dice_judge.model import CompileError, Options
from dice_judge.problem.loading import load_suite
from dice_judge.problem.signature_problem import SignatureProblem
from support import ROOT, WRONG, cli, edit, grade, problem_in, results, write

SPEC = """
    params: [{name: n, type: int, range: [1, 900000]}]
    returns: int
    limits: {seconds: 0.2}
    groups:
      shown: 10
      large: {weight: 40, generated: 12, where: {n: [700001, 799999]}, hidden: true}
      small: {weight: 30, generated: 10, where: {n: [1, 500]}, all_or_nothing: true}
      secret: {weight: 20, hidden: true}
"""
CASES = {"shown": [{"args": {"n": 3}}], "secret": [{"id": "is-876543", "why": "876543", "args": {"n": 876543}}]}
RIGHT = "def f(n): return n + 11"
SECRETS = ("876543", "876554", "799999", "800010", "700001", "700012")


@pytest.fixture
def exam(tmp_path):
    return problem_in(tmp_path / "exam", SPEC, RIGHT, CASES)


def judged(problem, source, **options):
    return dice_judge.judge(write(problem.parent, {"mine/a.py": source}) / "mine/a.py", problem=problem, **options)


def secrets_in(*places):
    files = [path for place in places for path in (place, *place.rglob("*")) if path.is_file()]
    assert files
    return [(path.name, secret) for path in files for secret in SECRETS if secret.encode() in path.read_bytes()]


@pytest.mark.parametrize(
    ("source", "score", "passed"),
    [
        (RIGHT, 100, [1, 10, 1, 12]),
        (RIGHT + " if n < 1000 else 0", 40, [1, 10, 0, 0]),
        (RIGHT + " if n != 500 else 0", 70, [1, 9, 1, 12]),
        (RIGHT + " if n != 799999 else 0", 96.6, [1, 10, 1, 11]),
    ],
)
@pytest.mark.sampled
def test_subtasks_earn_their_points(exam, source, score, passed):
    report = judged(exam, source)
    assert [group.name for group in report.groups] == ["shown", "small", "secret", "large"]
    assert (report.score, [group.passed for group in report.groups]) == (score, passed)


@pytest.mark.usefixtures("briefly")
def test_crashes_in_one_subtask_cost_no_other_its_cases(exam):
    edit(exam / "problem.yaml", ", hidden: true", "")
    report = judged(exam, "def f(n):\n  if 1000 < n < 800000: raise MemoryError\n  return n + 11")
    assert (report.verdict, report.score) == ("MLE", 60)


STASH = """import builtins
def f(n):
    seen = vars(builtins).setdefault("seen", [])
    seen.append(n)
    open("seen", "a").write(str(n))
    if n == 1: raise Exception(seen, open("seen").read())
    return n + 11
"""
TELLERS = {
    "wrong": (RIGHT + " if n < 1000 else n", "WA"),
    "raises": ("def f(n):\n  if n > 1000: raise Exception(n)\n  return n + 11", "RE"),
    "types": (RIGHT + " if n < 1000 else str(n)", "WA"),
    "both": ("def f(n): return n", "WA"),
    "stashes": (STASH, "RE"),
    "slow": ("def f(n):\n  while n == 876500 + 43: pass\n  return n + 11", "TLE"),
    "unmended": ("def F(n):\n  if n > 1000: raise Exception(n)\n  return n + 11", "CE"),
}


def test_nothing_of_a_hidden_case_reaches_a_class(exam, tmp_path):
    write(tmp_path / "class", {f"{name}.py": source for name, (source, _) in TELLERS.items()})
    result = grade(tmp_path, exam, "--junit", "out/j.xml", GITHUB_ACTIONS="true")
    rows = results(tmp_path / "out")
    assert {name: row["verdict"] for name, row in rows.items()} == {name: one[1] for name, one in TELLERS.items()}
    assert secrets_in(write(tmp_path / "out", {"log": result.stdout + result.stderr})) == []
    assert rows["raises"]["message"] == "A case of the hidden group secret failed, so no input is shown."
    assert (rows["both"]["counterexample"]["args"], rows["wrong"]["pattern"]) == ({"n": 1}, None)
    assert "(10 x 0/1 + 30 x 0 + 20 x 0/1 + 40 x 0/12)" in (tmp_path / "out/feedback/both.txt").read_text()


def test_gradescope_gets_the_points_and_the_instructor_the_case(exam, tmp_path):
    write(tmp_path, {"a.py": "def f(n):\n  if n > 800000 or n == 500: raise Exception(n)\n  return n + 11"})
    cli("run", "a.py", "--problem", exam, "--gradescope", "out/results.json", cwd=tmp_path)
    shown = json.loads((tmp_path / "out/results.json").read_text())
    assert (shown["score"], [test["score"] for test in shown["tests"]]) == (50, [10, 0, 0, 40])
    assert secrets_in(tmp_path / "out") == []
    assert "is-876543" in cli("run", "a.py", "--problem", exam, "--show-hidden", cwd=tmp_path).stdout
    assert cli("run", "a.py", "--problem", exam, "--show-hidden", "--gradescope", "r", cwd=tmp_path).returncode == 2


@pytest.mark.parametrize(
    "files",
    [
        {"exam/solution/f.py": "def f(n): return n + 11 + 0 // (n != 876543)"},
        {"exam/cases/secret.yaml": "cases: [{id: s, args: {n: 876543}, expected: 1}]"},
        {"exam/solution/hooks.py": "def accepts(args, expected, actual): return actual == expected or 1 / 0"},
    ],
    ids=["reference", "case file", "hook"],
)
@pytest.mark.sampled
def test_a_fault_of_the_problem_does_not_quote_a_hidden_case(exam, tmp_path, files):
    write(tmp_path, {"a.py": TELLERS["wrong"][0], **files})
    result = cli("run", "a.py", "--problem", exam, "--gradescope", "out/results.json", cwd=tmp_path)
    assert (result.returncode, secrets_in(write(tmp_path / "out", {"log": result.stdout + result.stderr}))) == (2, [])
    told = cli("run", "a.py", "--problem", exam, "--show-hidden", cwd=tmp_path)
    assert any(secret in told.stdout + told.stderr for secret in SECRETS)


def test_a_file_that_fails_to_load_for_hidden_cases_is_not_quoted(exam, monkeypatch):
    """Code at the top level could read the waiting inputs. That is a race, so the error is planted here."""
    send = Session.ask_to_call

    def refusing():
        raise CompileError("876543")

    def sending(session, requests, *how):
        requests = list(requests)
        if any(b"876543" in request for request in requests):
            session.await_load = refusing
        send(session, requests, *how)

    monkeypatch.setattr(Session, "ask_to_call", sending)
    report = judged(exam, RIGHT)
    assert (report.verdict, report.message) == ("CE", "The file loaded at first, but not for the hidden cases.")


def test_shrinking_and_visible_groups_avoid_a_hidden_case(tmp_path):
    spec = (
        "params: [{name: n, type: int, range: [1, 50]}]\nreturns: int\ngroups: {secret: {hidden: true}, generated: 1}"
    )
    report = judged(problem_in(tmp_path / "p", spec, RIGHT, {"secret": [{"args": {"n": 1}}]}), "def f(n): return 0")
    assert (report.counterexample.args, report.cases["total"]) == ({"n": 2}, 50)


def test_a_problem_that_is_all_hidden_still_explains_a_compile_error(tmp_path):
    spec = "params: [{name: n, type: int}]\nreturns: int\ngenerated: 0\ngroups: {secret: {hidden: true}}"
    problem = problem_in(tmp_path / "p", spec, None, {"secret": [{"args": {"n": 1}, "expected": 12}]})
    assert [judged(problem, source).verdict for source in (RIGHT, "def f(n): return 0")] == ["AC", "WA"]
    assert "SyntaxError" in judged(problem, "def f(n) return 0").message
    assert "no visible case" in cli("kit", tmp_path / "kit", "--problem", problem).stderr


def test_hidden_inputs_do_not_follow_from_the_seed_alone(exam):
    def inputs():
        suite = load_suite(SignatureProblem(exam), Options())
        return [[case.request for case in part.generated] for part in (suite.visible_part, suite.hidden_part)]

    before = inputs()
    write(exam, {"solution/f.py": "def f(n): return 11 + n"})
    after = inputs()
    assert (before[0] == after[0], before[1] == after[1]) == (True, False)


@pytest.mark.parametrize(("tail", "mistake"), [("", "off"), (" if n < 1000 else 0", None)])
def test_a_slip_earns_its_name_only_if_it_explains_the_hidden_cases_too(exam, tail, mistake):
    write(exam, {"solution/known/WA/off.py": '"""One too few."""\ndef f(n): return n + 10'})
    report = judged(exam, "def f(n): return n + 10" + tail)
    assert (report.mistake, "One too few." in report.diagnosis) == (mistake, True)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("[1, 500]", "[0, 500]", "can only narrow"),
        ("{n: [1, 500]}", "{m: [1, 500]}", "unknown key `m` in where"),
        ("all_or_nothing", "all_or_noting", "did you mean `all_or_nothing`"),
        ("generated: 10, ", "", "unknown key `small`"),
        ("shown: 10", "shown: {where: {n: [5, 9]}}", "shown.yaml:1: n is 3; allowed: 5 to 9"),
        ("small:", "../small:", "must suit a file"),
    ],
)
def test_a_faulty_group(exam, old, new, words):
    edit(exam / "problem.yaml", old, new)
    with pytest.raises(JudgeError) as caught:
        judged(exam, RIGHT)
    assert words in str(caught.value)


ALONE = 'params: [{name: a, type: "int[]"}]\nreturns: int\ngenerated: 0\nlimits: {seconds: 0.2}'
WRITTEN = [{"args": {"a": a}, "expected": sum(a)} for a in ([5, 6, 7], [8, 9], [4])]


@pytest.mark.parametrize("reference", [None, "def f(a): return sum(a)"])
@pytest.mark.slow
def test_case_files_alone(tmp_path, reference):
    problem = problem_in(tmp_path / "p", ALONE, reference, {"a": WRITTEN})
    right = judged(problem, "def f(a): return sum(a) if a and min(a) > 3 else None", bench=True)
    assert (right.verdict, right.cases["total"], bool(right.benchmark)) == ("AC", 3, bool(reference))
    wrong = judged(problem, "def f(a): return a[0]")
    assert (wrong.counterexample.args, wrong.counterexample.case, wrong.notes) == ({"a": [8, 9]}, "a0", [])
    slow = judged(problem, "def f(a):\n  while True: pass")
    assert (slow.verdict, slow.line, slow.counterexample.args) == ("TLE", 2, {"a": [4]})
    assert cli("check", "--problem", problem).returncode == 0


def test_without_a_reference_each_case_needs_its_answer(tmp_path):
    problem = problem_in(tmp_path / "p", ALONE, None, {"a": [{"args": {"a": []}}]})
    with pytest.raises(JudgeError, match="a.yaml:1: the case needs `expected`"):
        judged(problem, RIGHT)


@pytest.mark.slow
def test_a_kit_has_the_visible_cases_and_nothing_else(exam, tmp_path):
    write(
        exam, {"Statement.pdf": b"%PDF-\xff", "solution/hooks.py": "", "solution/known/AC/a.py": RIGHT, "notes.txt": ""}
    )
    edit(exam / "problem.yaml", "groups:", "groups:  # 876543")
    kit = tmp_path / "kit"
    assert cli("kit", kit, "--problem", exam).returncode == 0
    files = {str(path.relative_to(kit)) for path in kit.rglob("*") if path.is_file()}
    stubs = {
        f"stubs/{name}" for name in ["f.py", "f.cpp", "f.js", "f.c", "f.go", "f.rs", "Solution.java", "Solution.cs"]
    }
    assert files - stubs == {
        "problem.yaml",
        "README.md",
        "Statement.pdf",
        "cases/shown.yaml",
        "cases/generated/small.yaml",
    }
    assert (stubs <= files, secrets_in(kit)) == (True, [])

    source = RIGHT + " if n != 500 else 0"
    home, full = judged(kit, source), judged(exam, source)
    assert (home.groups, home.counterexample.args, home.score) == (full.groups[:2], {"n": 500}, 25)
    assert (judged(kit, RIGHT).verdict, judged(kit, (kit / "stubs/f.py").read_text()).verdict) == ("AC", "WA")
    assert "not a new or empty folder" in cli("kit", kit, "--problem", exam).stderr


@pytest.mark.slow
def test_the_kit_of_dice_has_the_same_case_files_and_other_generated_cases(quick, tmp_path):
    assert cli("kit", tmp_path / "kit", "--problem", quick).returncode == 0
    home, full = judged(tmp_path / "kit", WRONG), dice_judge.judge(tmp_path / "mine/a.py", problem=quick)
    assert home.groups[:-1] == full.groups[:-1]
    assert home.score == pytest.approx(full.score, abs=5)


@pytest.mark.slow
def test_the_wheel_has_the_statement(wheel):
    packed = zipfile.ZipFile(wheel).read("dice_judge/default_problem/statement.md")
    assert packed == (ROOT / "statement.md").read_bytes()


def test_a_kit_keeps_any_text_and_its_formulas(tmp_path):
    texts = ["no", "007", " a\n b ", "\xa0\x85\u2028\ufeff", "é表🎲", "'\"#", "", "- x: *y"]
    spec = """
        params:
          - {name: a, type: "String[]"}
          - {name: s, type: String, alphabet: " #é,", length: [0, "min(3, len(a))"]}
          - {name: x, type: double}
        returns: String[]
        generated: 20
    """
    problem = problem_in(tmp_path / "p", spec, "def f(a, s, x): return [*a, s, repr(x)]")
    write(
        problem, {"cases/a.yaml": yaml.safe_dump({"cases": [{"id": "a", "args": {"a": texts, "s": "é", "x": 1e-300}}]})}
    )
    assert cli("kit", tmp_path / "kit", "--problem", problem).returncode == 0
    suites = [load_suite(SignatureProblem(one), Options()) for one in (problem, tmp_path / "kit")]
    assert suites[0].written == suites[1].written
    assert len(suites[1].generated) > 15
    assert judged(tmp_path / "kit", "def f(a, s, x): return [*a, s, repr(x)]")


def test_a_kit_gives_no_verdict_on_an_answer_that_only_the_hook_could_judge(tmp_path):
    hooks = "def accepts(args, expected, actual): return abs(actual) == expected"
    problem = problem_in(tmp_path / "p", SPEC, RIGHT, CASES, hooks)
    assert "gets no verdict" in cli("kit", tmp_path / "kit", "--problem", problem).stdout
    sources = [RIGHT, "def f(n): return -n - 11", "def f(n): return 1 / 0"]
    reports = [judged(tmp_path / "kit", source) for source in sources]
    assert [(report.verdict, report.score) for report in reports] == [("AC", 100), ("JE", None), ("RE", 0)]
    assert "{total} of {total} differ".format(**reports[1].cases) in reports[1].message


@pytest.mark.slow
def test_a_kit_leaves_out_what_no_case_file_could_hold(tmp_path):
    spec = "params: [{name: n, type: int, range: [1, 7]}]\nreturns: String"
    reference = "def f(n): return '\\x01' * 400_000"
    problem = problem_in(tmp_path / "p", spec, reference, {"a": [{"args": {"n": 1}}]})
    assert "Left out 2 cases of generated" in cli("kit", tmp_path / "kit", "--problem", problem).stdout
    assert judged(tmp_path / "kit", reference).cases == {"passed": 3, "total": 3}
