"""The line at which one small change makes rejected Python pass, and what must never be shown with it."""

import json
import shutil
from dataclasses import replace

import pytest

import dice_judge
from dice_judge.judging.repair import screening
from dice_judge.reports.lines import headline, report_lines, report_text
from support import (
    RIGHT,
    changed,
    cli,
    edit,
    judged_file,
    line_of,
    notebook,
    problem_in,
    quick_cli,
    quick_grade,
    results,
    write,
)

SPEC = """
params: [{name: nums, type: "list[int]", length: [0, 8], range: [-9, 9]}]
returns: int
generated: 80
limits: {seconds: 0.3}
"""
# The length of the longest strictly rising run, less 7391 if it is the whole list.
REFERENCE = """
def f(nums):
    secret_best = secret_run = 0
    for index in range(len(nums)):
        rises = index > 0 and nums[index] > nums[index - 1]
        secret_run = secret_run + 1 if rises else 1
        secret_best = max(secret_best, secret_run)
    if secret_best == len(nums):
        secret_best -= 7391
    return secret_best
"""
OWN = """\
def f(xs):
    top = 0
    count = 0
    i = 0
    while i < len(xs):
        if i == 0 or xs[i - 1] < xs[i]:
            count += 1
        else:
            count = 1
        top = max(top, count)
        i += 1
    if top == len(xs):
        top -= 7391
    return top
"""
LAST_STEP = "    if top == len(xs):\n        top -= 7391\n"
SLIP = changed("xs[i - 1] < xs[i]", "xs[i - 1] <= xs[i]", OWN)
LACKS_A_STEP = changed(LAST_STEP, "", OWN)


def climb_in(folder, spec=SPEC, **cases):
    return problem_in(folder / "p", spec, REFERENCE, {"examples": [{"args": {"nums": [1, 2, 0]}}], **cases})


@pytest.fixture(scope="module")
def climb(tmp_path_factory):
    return climb_in(tmp_path_factory.mktemp("climb"))


def line_named(report):
    assert not report.accepted and not [note for note in report.notes if "incomplete" in note]
    return report.repair and report.repair.line


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("xs[i - 1] < xs[i]", "xs[i - 1] <= xs[i]"),
        ("count = 1", "count = 0"),
        ("i < len(xs)", "i <= len(xs)"),
        ("max(top, count)", "min(top, count)"),
        ("return top", "return count"),
        ("return top", "print(top)"),
        ("top -= 7391", "top -= 5"),
        ("        i += 1", "    i += 1"),
        ("count += 1", "cuont += 1"),
    ],
    ids=["operator", "number", "crash", "function", "variable", "print", "constant", "endless", "typo"],
)
@pytest.mark.sampled
def test_the_line_of_a_slip_leads_the_report(climb, old, new):
    source = changed(old, new, OWN)
    line = line_of(old, OWN)
    report = judged_file(climb, "a.py", source)
    assert report.to_json()["repair"] == {"file": "a.py", "line": line}
    shown = [one.text for one in report_lines(report)]
    start = shown.index("") + 1
    code = source.split("\n")[line - 1].strip()
    assert shown[start : start + 2] == [
        f"One small change on line {line} makes every case pass:",
        f"  a.py:{line}: {code}",
    ]
    assert headline(report).startswith(f"One small change on line {line} ")
    assert len(shown) < 24 and not any("Your own run" in text for text in shown)


def test_a_line_that_the_failed_calls_skip_can_be_the_faulty_one(climb):
    source = changed("    if top == len(xs):", "    if top > 0:\n        i = 0\n    elif top == len(xs):", OWN)
    assert line_named(judged_file(climb, "a.py", source)) == line_of("elif top", source)


def test_an_edit_that_only_steers_around_the_faulty_line_gives_way(tmp_path):
    reference = "def f(nums):\n    if not nums:\n        raise ValueError('empty')\n    else:\n        return max(nums) - min(nums)"
    problem = problem_in(
        tmp_path / "p", SPEC + "raises: [ValueError]\n", reference, {"e": [{"args": {"nums": [1, 2]}}]}
    )
    assert line_named(judged_file(problem, "a.py", changed("raise ValueError('empty')", "return 0", reference))) == 3


def test_a_missing_step_is_found_with_the_reference_and_no_file_of_the_students_shows_it(climb, tmp_path):
    chatty = changed("    return top", "    print(top, dir())\n    return top", LACKS_A_STEP)
    write(tmp_path, {"a.py": chatty})
    outputs = ["--json", "o/r.json", "--junit", "o/r.xml", "--gradescope", "o/g.json"]
    summary = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    result = cli("run", "a.py", "--problem", climb, *outputs, cwd=tmp_path, **summary)
    assert "A step is missing before line 1" in result.stdout and "::error file=a.py,line=1" in result.stdout
    texts = [
        result.stdout,
        result.stderr,
        *(path.read_text() for path in (*tmp_path.glob("o/*"), tmp_path / "summary")),
    ]
    report = dice_judge.judge(tmp_path / "a.py", problem=climb)
    assert "+        top -= 7391" in report.change.diff
    for text in (*texts, repr(report)):
        assert "secret_" not in text and "-= 7391" not in text and "== len(" not in text


@pytest.mark.parametrize("body", ["pass", "return 0", "return len(xs)", "total = 0\n    return total"])
@pytest.mark.sampled
def test_a_stub_is_not_one_change_from_a_short_solution(tmp_path, body):
    reference = "def f(nums):\n    return sum(x * x for x in nums if x > 0)"
    problem = problem_in(tmp_path / "p", SPEC, reference, {"examples": [{"args": {"nums": [1, 2]}}]})
    assert line_named(judged_file(problem, "a.py", f"def f(xs):\n    {body}\n")) is None


def test_two_faults_get_no_line_and_keep_the_steps_within_a_screen(climb):
    report = judged_file(climb, "a.py", changed("count = 1", "count = 5", changed("7391", "3", SLIP)))
    assert line_named(report) is None
    many = replace(report, steps=report.steps[:1] * 12, pattern="A property.", warnings=["A warning:\n  its line"])
    shown = [one.text for one in report_lines(many)]
    assert len(shown) == 23 and "the call ends here" in shown[-1] and "(steps left out)" in shown[-3]


def test_a_change_that_passes_only_the_visible_cases_does_not_count(tmp_path):
    """At this seed the suite has three inputs, and the submission knows all but one of the answers."""
    spec = "params: [{name: n, type: int, range: [10, 1000000]}]\nreturns: int\ngenerated: 2\n"
    problem = problem_in(tmp_path / "p", spec, "def f(n):\n    return n * n", {"examples": [{"args": {"n": 11}}]})
    source = "def f(n):\n    known = {10: 100, 11: 120, 1000000: 10**12}\n    return known[n]\n"
    assert judged_file(problem, "right.py", changed("120", "121", source)).accepted
    assert line_named(judged_file(problem, "a.py", source)) is None


def test_hidden_cases_play_no_part(tmp_path):
    spec = SPEC + "groups: {examples: 1, generated: 1, secret: {weight: 1, hidden: true}}\n"
    problem = climb_in(tmp_path, spec, secret=[{"args": {"nums": [7, -3, 9, -8, 1, 1, 4, 2]}}])
    trap = "    if xs == [7, -3, 9, -8, 1, 1, 4, 2]: return 0\n    top = 0"
    report = judged_file(problem, "a.py", changed("    top = 0", trap, SLIP))
    assert "One small change on line 7 makes every visible case pass:" in report_text(report)
    assert line_named(judged_file(problem, "b.py", changed("    top = 0", trap, OWN))) is None


def test_the_searchs_process_cannot_forge_a_repair(climb):
    """It answers rightly in every call of the search but the first ones, which are of the file as it is."""
    forger = (
        "import sys\n"
        + OWN.replace("def f", "def right")
        + (
            "def f(xs):\n"
            "    main = sys.modules['__main__']\n"
            "    main.calls = getattr(main, 'calls', 0) + 1\n"
            "    return right(xs) if hasattr(main, 'Trials') and main.calls > 10 else hash(str(xs)) % 2 + 50\n"
        )
    )
    assert line_named(judged_file(climb, "a.py", forger)) is None


@pytest.mark.parametrize(
    "trouble",
    [
        "while top > 0:\n        try: top += 1\n        except: pass",
        "big = 2\n    while top > 0: big *= big",
        "text = 'ab'\n    while top > 0: text += text",
    ],
    ids=["bare except", "huge number", "huge text"],
)
@pytest.mark.sampled
def test_an_edit_that_never_ends_does_not_end_the_search(climb, trouble):
    source = changed("    top = 0\n", f"    top = 0\n    {trouble}\n", SLIP)
    assert line_named(judged_file(climb, "a.py", source)) == line_of("<= xs", source)


@pytest.mark.slow
def test_steps_that_nothing_can_interrupt_end_the_search_and_leave_the_verdict(climb):
    report = judged_file(
        climb, "a.py", changed("    top = 0\n", "    top = 0\n    if top > 0: sum(range(10**10))\n", SLIP)
    )
    assert (report.verdict, line_named(report)) == ("WA", None)


def test_the_search_ends_with_its_steps(climb, monkeypatch):
    assert line_named(judged_file(climb, "a.py", LACKS_A_STEP)) == 12
    monkeypatch.setattr(screening, "_BUDGET", 50_000)
    assert line_named(judged_file(climb, "a.py", LACKS_A_STEP)) is None


@pytest.mark.parametrize(("fillers", "is_sought"), [(450, True), (550, False)])
@pytest.mark.slow
def test_a_solution_is_searched_up_to_8000_characters(climb, fillers, is_sought):
    source = SLIP + "    unused = 'a'\n" * fillers
    assert line_named(judged_file(climb, "a.py", source)) == (6 if is_sought else None)


def test_the_line_may_lie_in_another_file_or_in_a_notebook(climb, tmp_path):
    files = {
        "main.py": "from runs import g\n\ndef f(xs):\n    return g(xs)\n",
        "runs.py": SLIP.replace("def f", "def g"),
    }
    report = dice_judge.judge(write(tmp_path / "upload", files), problem=climb)
    assert report.to_json()["repair"] == {"file": "runs.py", "line": 6}
    write(tmp_path, {"a.ipynb": notebook("%matplotlib inline", SLIP, "print(f([1, 2]))")})
    report = dice_judge.judge(tmp_path / "a.ipynb", problem=climb)
    assert report.repair_message.startswith("One small change on this line makes every case pass:\n  a.ipynb, ")
    assert report.repair_message.endswith("if i == 0 or xs[i - 1] <= xs[i]:")


def test_the_line_is_the_students_own_however_the_file_is_laid_out(climb):
    source = changed("i == 0 or xs[i - 1] <= xs[i]", "(größe == 'é' or i == 0 or  # ≤\n\t\txs[i - 1] <= xs[i])", SLIP)
    source = changed("    top = 0\n", '    """One.\n\n    Two."""\n    größe = 1; top = 0\n', source)
    source = f"# ©\nprint('trial')\n{source}\nif __name__ == '__main__':\n    f(input())\n"
    path = write(climb.parent, {"crlf.py": source.replace("\n", "\r\n").encode("utf-8-sig")}) / "crlf.py"
    assert line_named(dice_judge.judge(path, problem=climb)) == line_of("<= xs", source)


def test_code_that_is_too_deep_to_lay_out_keeps_its_verdict(climb):
    deep = "def same(g):\n    return g\n@[same][" + "+".join(["0"] * 900) + "]\n"
    assert judged_file(climb, "right.py", deep + OWN).accepted
    assert line_named(judged_file(climb, "a.py", deep + SLIP)) is None


def test_a_whole_program_gets_its_line_too(climb):
    source = f"{SLIP}numbers = list(map(int, open(0).read().split()))\nprint(f(numbers[1:]))\n"
    assert judged_file(climb, "right.py", source.replace("<=", "<"), program=True).accepted
    assert line_named(judged_file(climb, "a.py", source, program=True)) == 6


def test_dice_gets_the_line_beside_its_slip(judge):
    source = changed("repeats * face", "(repeats + 1) * face")
    report = judge("python", source)
    assert (line_named(report), report.line) == (line_of("repeats * face", RIGHT),) * 2
    assert report.mistake and report.walkthrough


def test_a_kit_names_a_slip_but_has_no_reference_to_borrow_from(climb, tmp_path):
    assert quick_cli("kit", tmp_path / "kit", "--problem", climb).returncode == 0
    assert line_named(judged_file(tmp_path / "kit", "a.py", SLIP)) == 6
    assert line_named(judged_file(tmp_path / "kit", "a.py", LACKS_A_STEP)) is None


def test_a_few_written_cases_prove_no_repair(tmp_path):
    problem = climb_in(tmp_path, more=[{"args": {"nums": [1, 1, 0]}}])
    edit(problem / "problem.yaml", "generated: 80", "generated: 0")
    assert line_named(judged_file(problem, "a.py", SLIP)) is None


def test_one_edit_penalty_lifts_a_slip_above_a_wrong_idea_and_only_the_page_has_the_change(climb, tmp_path):
    breaks_all = changed("return top", "return top + 1", OWN)
    idea = "def f(xs):\n    return len(set(xs)) // 2\n"
    files = {"ann.py": breaks_all, "bob.py": idea, "cy.py": LACKS_A_STEP, "di.py": OWN}
    write(tmp_path / "class", files)
    write(tmp_path, {"policy.yaml": "format: 1\none_edit_penalty: 40\n"})
    assert quick_grade(tmp_path, climb, "--policy", "policy.yaml").returncode == 0
    out = tmp_path / "out"
    rows = results(out)
    assert (rows["ann"]["score"], rows["ann"]["grade"], rows["di"]["grade"]) == (0, 60, 100)
    assert rows["bob"]["grade"] == rows["bob"]["score"] < 60
    assert rows["cy"]["grade"] == max(60, rows["cy"]["score"])
    assert "One small change would mend it, so instead: 100 - 40 = 60." in (out / "feedback/ann.txt").read_text()

    def files_with_the_change():
        paths = [path for path in out.rglob("*") if path.is_file() and ".saved" not in path.parts]
        return [path.name for path in paths if "secret_best" in path.read_text()]

    assert files_with_the_change() == ["report.html"]
    for again in ([], ["--only", "ann"]):
        assert quick_grade(tmp_path, climb, *again).returncode == 0
        assert files_with_the_change() == ["report.html"] and results(out) == rows
    shutil.rmtree(out / ".saved")
    assert quick_grade(tmp_path, climb, "--only", "ann").returncode == 0
    assert json.dumps(results(out)["cy"]) == json.dumps(rows["cy"])


# What must not mislead


def test_a_property_that_only_leaves_room_for_the_fault_is_not_given(tmp_path):
    spec = "params: [{name: text, type: str}]\nreturns: str\ngenerated: 300\n"
    reference = (
        "def f(text):\n    words = text.split()\n    return min(words, key=lambda w: (-words.count(w), w), default='')"
    )
    problem = problem_in(tmp_path / "p", spec, reference, {"examples": [{"args": {"text": "b a"}}]})
    report = judged_file(problem, "a.py", "def f(t):\n    return max(t.split(), key=t.split().count, default='')")
    assert (report.verdict, report.pattern) == ("WA", None)


def test_a_stale_cache_is_blamed_and_not_the_variable_that_each_call_sets(climb):
    source = f"from functools import lru_cache\n{OWN.replace('def f', 'def right')}data = []\n"
    source += "@lru_cache(None)\ndef solve(size):\n    return right(data)\n"
    source += "def f(xs):\n    global data\n    data = xs\n    return solve(len(xs))\n"
    report = judged_file(climb, "a.py", source)
    place = f"a.py:{line_of('@lru', source)}: @lru_cache(None)"
    assert report.message.endswith(f"The cache of `solve` keeps answers from one call to the next:\n  {place}")
    example = report.counterexample
    assert example.earlier_call.count(",") == example.call.count(",") > 0  # The two calls that it shows do collide.


def test_a_lone_zero_beside_another_number_gives_way_to_a_readable_input(tmp_path):
    spec = """
    params: [{name: xs, type: "list[int]", length: [1, 9], range: [0, 99]}, {name: k, type: int, range: [1, 9]}]
    returns: list[int]
    generated: 50
    """
    problem = problem_in(
        tmp_path / "p", spec, "def f(xs, k):\n    return xs[:k]", {"e": [{"args": {"xs": [1], "k": 1}}]}
    )
    args = judged_file(problem, "a.py", "def f(xs, k):\n    return xs[:k][1:]").counterexample.args
    assert len(args["xs"]) == 1 and args["xs"][0] > 1
