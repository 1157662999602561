"""Every verdict in every language. The programs that misbehave stop by themselves."""

import shutil
import subprocess

import pytest

from dice_judge.execution.languages import languages
from dice_judge.judging.setup import set_up
from dice_judge.model import Options
from support import (
    COMMAND,
    ROOT,
    baseline,
    edit,
    line_of,
    need_level,
    on_every_runtime,
    quick_cli,
    results,
    solution,
    when,
    write,
)

FAULTS = {
    "python": {
        "error": "raise ValueError('boom')",
        "exit": "print(1, 2, 3); exit(0)",
        "hard exit": "__import__('os')._exit(0)",
        "spin": "t = __import__('time').time; end = t() + 20; [0 for _ in iter(lambda: t() > end, True) if 0]",
        "memory": "hog = b'x' * 300_000_000",
        "flood": "[print('x' * 100_000) for _ in range(500)]",
        "recursion": "(f := lambda n: n and f(n - 1) + 1)(3_000_000)",
    },
    "java": {
        "error": 'throw new IllegalStateException("boom");',
        "exit": 'System.out.println("1 2 3"); System.exit(0);',
        "hard exit": "Runtime.getRuntime().halt(0);",
        "spin": "for (long end = System.nanoTime() + 20_000_000_000L; System.nanoTime() < end;);",
        "memory": "long[][] hog = new long[300][131072]; dieRolls[0] += hog[299][0];",
        "flood": 'for (int i = 0; i < 500; i++) System.out.println("x".repeat(100000));',
        "recursion": "new Object() { int f(int n) { return n == 0 ? 0 : f(n - 1) + 1; } }.f(50_000_000);",
    },
    "cpp": {
        "error": 'throw runtime_error("boom");',
        "exit": 'puts("1 2 3"); exit(0);',
        "hard exit": "_Exit(0);",
        "spin": "for (time_t end = time(0) + 20; time(0) < end;);",
        "memory": "vector<char> hog(300000000, 1); fwrite(hog.data(), 1, 1, stdout);",
        "flood": 'for (int i = 0; i < 500; i++) printf("%100000d", i);',
        "recursion": "struct S { static int f(int n) { volatile char a[999]; a[0] = 1; return n ? f(n - 1) + a[0] : 0; } }; S::f(300000);",
    },
    "csharp": {
        "error": 'throw new System.InvalidOperationException("boom");',
        "exit": 'System.Console.WriteLine("1 2 3"); System.Environment.Exit(0);',
        "hard exit": "System.Environment.Exit(0);",
        "spin": "for (var end = System.DateTime.UtcNow.AddSeconds(20); System.DateTime.UtcNow < end;) { }",
        "memory": "var hog = new long[40000000]; for (int i = 0; i < hog.Length; i++) hog[i] = i;",
        "flood": "for (int i = 0; i < 500; i++) System.Console.WriteLine(new string('x', 100000));",
        "recursion": "System.Func<int, int> f = null; f = n => n == 0 ? 0 : f(n - 1) + 1; f(50000000);",
    },
    "javascript": {
        "error": 'throw new Error("boom");',
        "exit": 'console.log("1 2 3"); process.exit(0);',
        "hard exit": "process.reallyExit(0);",
        "spin": "for (const end = Date.now() + 20000; Date.now() < end;);",
        "memory": "const hog = []; for (let i = 0; i < 400; i++) hog.push(new Array(100000).fill(0.5));",
        "flood": 'for (let i = 0; i < 500; i++) console.log("x".repeat(100000));',
        "recursion": "const f = (n) => n && f(n - 1) + 1; f(50000000);",
    },
}
FAULTS["mono"] = FAULTS["csharp"]
HEADERS = "".join(f"#include <{name}>\n" for name in ("cstdio", "cstdlib", "ctime", "stdexcept"))


def in_first_example(language):
    """A costly failure takes a process each time. In one case alone, it leaves little to repeat or to shrink."""
    rolls = [f"dieRolls[{index}] == {face}" for index, face in enumerate([3, 4, 4, 4, 4, 6, 6, 2, 1, 5])]
    return (" and " if language == "python" else " && ").join(["iNumberOfPlayers == 5", *rolls])


def faulty(language, fault, condition="iNumberOfPlayers == 7"):
    return solution(
        language, when(language, FAULTS[language][fault], condition), top=HEADERS if language == "cpp" else ""
    )


@on_every_runtime
def test_accepted(judge, language, level):
    report = judge(language, baseline(language), isolation=level)
    assert (report.verdict, report.score, report.isolation) == ("AC", 100, level), report.message
    assert report.cases["passed"] == report.cases["total"] > 200


def test_wrong_answer_gets_a_clear_input_and_its_name(judge, language):
    report = judge(language, baseline(language).replace("repeats * face", "(repeats + 1) * face"))
    example = report.counterexample
    assert (report.verdict, report.mistake) == ("WA", "multiplier_too_high")
    assert example.args == {"iNumberOfPlayers": 5, "dieRolls": [5, 5, 5, 6, 6, 5, 3, 3, 3, 3]}
    assert (example.expected, example.actual, report.walkthrough.marked) == ([15, 23, 20, 0, 0], [15, 28, 26, 0, 0], 2)


@on_every_runtime
def test_an_error_has_the_submitters_line_and_costs_only_its_cases(judge, language):
    source = faulty(language, "error")
    report = judge(language, source)
    assert (report.verdict, report.line) == ("RE", line_of("boom", source)), report.message
    assert "boom" in report.message and "river" not in report.message
    assert report.counterexample.args == {"iNumberOfPlayers": 7, "dieRolls": [5, 3] * 5}
    assert report.cases["passed"] > 0.8 * report.cases["total"]


@pytest.mark.parametrize(
    ("fault", "verdict", "words"),
    [
        ("exit", "RE", "instead of returning"),
        ("hard exit", "RE", "instead of returning"),
        ("spin", "TLE", "0.5 s"),
        ("memory", "MLE", "64 MB"),
        ("flood", "OLE", "8 MB"),
    ],
)
@pytest.mark.usefixtures("briefly")
def test_a_failure_is_pinned_on_its_case(judge, language, fault, verdict, words):
    report = judge(language, faulty(language, fault, in_first_example(language)))
    assert report.verdict == verdict, report.message
    assert words in report.message
    assert (report.counterexample.case, report.counterexample.args["iNumberOfPlayers"]) == ("walkthrough", 5)
    assert report.groups[0].passed == 4
    assert report.groups[-1].passed == report.groups[-1].total  # The cases after it are judged as usual.


@pytest.mark.parametrize("language", ["mono"])
def test_monos_own_heap_limit_is_a_memory_limit(judge, language):
    assert judge(language, faulty(language, "memory", in_first_example(language))).verdict == "MLE"


@on_every_runtime
@pytest.mark.usefixtures("briefly")
@pytest.mark.slow
def test_endless_recursion_is_a_runtime_error(judge, language, problem):
    edit(problem / "problem.yaml", "seconds: 0.5, megabytes: 64", "seconds: 10, megabytes: 256")
    report = judge(language, faulty(language, "recursion", in_first_example(language)), problem=problem)
    assert report.verdict == "RE", report.message
    assert any(word in report.message.lower() for word in ("recursion", "overflow", "call stack"))


@on_every_runtime
def test_compile_error(judge, language):
    source = solution(language, "this is not ] code")
    report = judge(language, source)
    assert (report.verdict, report.score, report.line) == ("CE", 0, line_of("this is not", source)), report.message


def test_a_full_disk_is_the_judges_error(judge, language, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("pathlib.Path.write_text", full)
    report = judge(language, baseline(language))
    assert (report.verdict, report.score) == ("JE", None)


def test_a_compiler_that_fails_on_a_full_disk_is_no_ce(judge, monkeypatch):
    usage = shutil.disk_usage("/")._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    assert judge("cpp", "not code").verdict == "JE"


@pytest.mark.parametrize("where", ["first", "top"])
@pytest.mark.sampled
def test_right_code_that_meets_a_full_disk_gets_no_grade_and_is_judged_again(tiny, tmp_path, where):
    """The disk is a real one of 4 MB, which only this command sees."""
    need_level("full")
    write(tmp_path, {"class/ann.py": solution("python", **{where: "open('log', 'w').write('x' * 5_000_000)"})})
    (disk := tmp_path / "disk").mkdir()
    small = ["bwrap", "--dev-bind", "/", "/", "--size", str(4 << 20), "--tmpfs", disk, "--setenv", "TMPDIR", disk]
    command = [*COMMAND, "grade", "class", "--out", "out", "--problem", tiny, "--no-bench", "--isolation", "limits"]
    for before, status, verdict in ((small, 2, "JE"), ([], 0, "AC")):
        result = subprocess.run([*before, *command], cwd=tmp_path, capture_output=True, text=True)
        row = results(tmp_path / "out")["ann"]
        assert (result.returncode, row["verdict"], "no space left" in row["message"]) == (status, verdict, bool(status))


@pytest.mark.slow
def test_an_endless_loop_costs_only_a_few_time_limits(judge):
    report = judge("python", solution("python", FAULTS["python"]["spin"]))
    assert (report.verdict, report.score, report.to_json()["note_kinds"]) == ("TLE", 0, ["endless"])


@pytest.mark.slow
@pytest.mark.parametrize(("language", "margin"), [("python", 3), ("cpp", 3), ("javascript", 12)])
def test_a_loop_that_hangs_on_some_cases_scores_as_a_wrong_answer_to_them_would(judge, language, margin):
    spin = {"python": "sum(range(2 * 10**9))", "cpp": "for (volatile int i = 0; !i;) {}", "javascript": "for (;;) {}"}
    nothing = {"python": "return []", "cpp": "return {};", "javascript": "return [];"}
    hanging, wrong = (
        judge(language, solution(language, when(language, fault[language], "iNumberOfPlayers > 4")))
        for fault in (spin, nothing)
    )
    assert (hanging.verdict, wrong.verdict) == ("TLE", "WA")
    assert 20 < wrong.score < 80
    assert hanging.score == pytest.approx(wrong.score, abs=margin)


@pytest.mark.usefixtures("briefly")
@pytest.mark.slow
def test_sleep_meets_the_backstop(judge):
    source = solution("cpp", when("cpp", "sleep(20);", in_first_example("cpp")), top="#include <unistd.h>")
    assert judge("cpp", source).verdict == "TLE"


@pytest.mark.usefixtures("briefly")
@pytest.mark.slow
def test_a_hang_while_loading_is_a_time_out(judge):
    report = judge("python", solution("python", top=FAULTS["python"]["spin"]))
    assert report.verdict == "TLE"
    assert f"{report.cases['total'] - 1} cases were not run" in report.notes[0]


def test_a_short_spike_just_over_the_limit_counts(judge):
    assert judge("python", solution("python", when("python", "b'x' * (68 << 20)"))).verdict == "MLE"


@pytest.mark.parametrize(
    ("language", "statement"),
    [
        ("python", "b'x' * (56 << 20)"),
        ("java", "dieRolls[0] += (new byte[56 << 20])[7];"),
        ("cpp", "vector<char> big(56 << 20, 1); dieRolls[0] *= *(volatile char*)big.data();"),
        ("csharp", "dieRolls[0] += (new byte[56 << 20])[7];"),
        ("mono", "dieRolls[0] += (new byte[56 << 20])[7];"),
        ("javascript", "new Uint8Array(56 << 20).fill(1);"),
    ],
)
def test_memory_just_under_the_limit_is_fine(judge, language, statement):
    report = judge(language, solution(language, when(language, statement)))
    assert report.verdict == "AC", report.message


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("dieRolls[dieRolls.size()] = 1;", "index out of range"),
        ("*(volatile int*)(long)iNumberOfPlayers = 1;", "SIGSEGV"),
        ("vector<int> v(-iNumberOfPlayers);", "length_error"),
    ],
)
@pytest.mark.slow
def test_a_cpp_crash_has_its_line(judge, statement, words):
    source = solution("cpp", statement)
    report = judge("cpp", source)
    assert (report.verdict, report.line) == ("RE", line_of(statement, source))
    assert words in report.message


def test_one_failure_on_the_last_case_is_seen(judge, quick):
    setup = set_up(Options(quick))
    last = setup.problem.signature.decode_args(setup.load_suite().cases[-1].request)
    report = judge("python", solution("python", f"if (iNumberOfPlayers, list(dieRolls)) == {last}: exit()"))
    assert (report.verdict, report.score, report.counterexample.case) == ("RE", 99, "generated-120")


@pytest.mark.parametrize("name", languages())
@pytest.mark.usefixtures("briefly")
@pytest.mark.in_each_language
def test_the_baseline_is_accepted_and_the_stub_is_rejected(judge_files, name):
    file = f"Dice{languages()[name].suffixes[0]}"
    texts = [(ROOT / "solution" / file).read_text(), quick_cli("stub", name).stdout]
    assert [judge_files({file: text}).verdict for text in texts] == ["AC", "WA"]
