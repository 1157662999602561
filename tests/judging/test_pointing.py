"""Lines, time-outs, sanitizers, hints and patterns: each is given where it is a fact, and only there."""

import re

import pytest

import dice_judge
from support import ROOT, baseline, changed, cli, line_of, need_language, on_every_runtime, solution, when, write

SPIN = {
    "python": "while dieRolls: pass",
    "javascript": "while (dieRolls.length) {}",
    "cpp": "for (volatile int i = 0; i < 1; i = 0) {}",
}
STUCK_ON_REPEAT = """\
class Dice:
    def getScores(self, n, rolls):
        scores, who, i = [0] * n, 0, 0
        while i < len(rolls):
            if i and rolls[i] == rolls[i - 1]:
                continue
            scores[who] += (rolls[i] + 1) // 2
            who = (who + (1 if rolls[i] % 2 else -1)) % n
            i += 1
        return scores
"""
LOOPING_PROGRAMS = {
    "a.py": "n = int(input())\nwhile n: pass\n",
    "a.js": "const text = require('fs').readFileSync(0);\nwhile (text.length) {}\n",
    "a.c": '#include <stdio.h>\nint main() { volatile int n; scanf("%d", &n); while (n) {} }\n',
    "a.go": 'package main; import "fmt"\nfunc main() { n := 0; fmt.Scan(&n); for n > 0 {} }\n',
    "A.java": "public class A { public static void main(String[] a) throws Exception { int n = System.in.read();\nwhile (n > 0) {} } }\n",
}


def problem_of(folder, params, body, more="generated: 200", cases="[{id: first, args: {a: [1, 2]}}]"):
    spec = f"format: 1\nclass: Task\nmethod: run\nparams: [{params}]\nreturns: long\n{more}\n"
    return write(folder, {"problem.yaml": spec, "solution/Task.py": task(body), "cases/own.yaml": f"cases: {cases}"})


def task(body):
    return "class Task:\n    def run(self, a):\n" + "".join(f"        {line}\n" for line in body.splitlines())


def judged(folder, body):
    return dice_judge.judge(write(folder, {"Task.py": task(body)}) / "Task.py", problem=folder)


@pytest.fixture
def one_case(tmp_path):
    """Dice with as few time-outs as can be."""
    spec = re.sub(
        r"limits:.*", "limits: {seconds: 0.4}\ngenerated: 1\n", (ROOT / "problem.yaml").read_text(), flags=re.DOTALL
    )
    case = "cases: [{id: only, args: {iNumberOfPlayers: 7, dieRolls: [1, 2, 3, 4, 5, 6, 1, 2, 3, 4]}}]"
    hook = "def clear_inputs(): return [(7, [5] * 10)]"
    files = {
        "problem.yaml": spec,
        "solution/Dice.py": baseline("python"),
        "cases/one.yaml": case,
        "solution/hooks.py": hook,
    }
    return write(tmp_path / "one", files)


@on_every_runtime
def test_an_endless_loop_is_called_that_and_shown_at_its_line(judge, one_case, language):
    spin = SPIN.get(language, "while (iNumberOfPlayers > 0) {}")
    source = solution(
        language, f"if iNumberOfPlayers == 7:\n    {spin}" if language == "python" else when(language, spin)
    )
    report = judge(language, source, problem=one_case)
    assert (report.verdict, report.line) == ("TLE", line_of(spin, source)), (report.message, report.notes)
    assert "never ends" in report.message


@pytest.mark.parametrize("name", LOOPING_PROGRAMS)
@pytest.mark.slow
def test_a_whole_program_that_hangs_is_shown_at_its_line(judge_files, one_case, name):
    report = judge_files({name: LOOPING_PROGRAMS[name]}, problem=one_case, program=True)
    assert (report.verdict, report.line) == ("TLE", 2), (report.message, report.notes)


@pytest.mark.parametrize("loop", ["while (n > 0) {}", "while (true) n++;"])
@pytest.mark.slow
def test_a_csharp_loop_is_shown_at_its_line_or_the_one_before(judge_files, one_case, loop):
    """Which of the two it is depends on where the processor takes the interrupt."""
    lines = ["class A { static void Main() {", "int n = System.Console.Read();", "n++;", loop, "n++; } }"]
    report = judge_files({"A.cs": "\n".join(lines)}, problem=one_case, program=True)
    assert (report.verdict, report.line in (3, 4)) == ("TLE", True), (report.message, report.notes)
    assert "here, or at the next statement" in report.message


@pytest.mark.slow
def test_the_line_is_found_under_landlock_too(judge, one_case, level):
    source = solution("python", "while dieRolls: pass")
    assert judge("python", source, problem=one_case, isolation=level).line == line_of("while", source)


@pytest.mark.slow
def test_the_walkthrough_marks_the_step_that_hangs(judge, tiny):
    report = judge("python", STUCK_ON_REPEAT, problem=tiny)
    assert report.line in (4, 5, 6)
    assert report.walkthrough.rows[report.walkthrough.marked][-1] == "time-out"
    rolls = report.counterexample.args["dieRolls"]
    assert report.walkthrough.marked == next(index for index in range(1, 50) if rolls[index] == rolls[index - 1])


@pytest.mark.slow
def test_a_hang_at_the_top_level_is_called_that(judge, tiny):
    source = solution("python", top="for _ in range(10**9): pass")
    report = judge("python", source, problem=tiny)
    assert (report.line, "while the file is loaded" in report.message) == (line_of("10**9", source), True)


@pytest.mark.slow
def test_slow_code_is_not_called_endless(tmp_path):
    folder = problem_of(
        tmp_path,
        "{name: a, type: 'int[]', length: [1, 40000], range: [0, 9]}",
        "return sum(a)",
        "generated: 12\nlimits: {seconds: 1}",
    )
    report = judged(folder, "return sum(sum(1 for _ in a) and x for x in a)")
    assert (report.verdict, report.line) == ("TLE", 3)
    assert "slow rather than endless" in report.message


@pytest.mark.slow
def test_a_time_out_on_long_games_alone_is_not_called_endless(judge, tiny):
    report = judge("python", solution("python", "for _ in range(10**9 * (len(dieRolls) > 45)): pass"), problem=tiny)
    assert (report.verdict, len(report.counterexample.args["dieRolls"])) == ("TLE", 46)
    assert "Only long inputs" in report.message


@pytest.mark.slow
def test_without_hooks_an_endless_loop_gets_a_small_input(tmp_path):
    folder = problem_of(
        tmp_path, "{name: a, type: 'int[]', range: [-9, 9]}", "return sum(a)", "generated: 30\nlimits: {seconds: 0.5}"
    )
    report = judged(folder, "while a and min(a) < 0: pass\nreturn sum(a)")
    numbers = report.counterexample.args["a"]
    assert (report.verdict, report.line, min(numbers) < 0, len(numbers) < 5) == ("TLE", 3, True, True)
    assert "in which a has an element that is negative" in report.pattern
    assert "never ends" in report.message


@pytest.mark.parametrize(
    ("fault", "pattern"),
    [
        ("not a", r"It fails the one case in which a is empty, and passes the other \d+\."),
        (
            "len(set(a)) < len(a)",
            r"It fails all \d+ cases in which a has a repeated element, and passes the other \d+\.",
        ),
        ("any(x < 0 for x in a)", r"It fails all \d+ cases in which a has an element that is negative, .*"),
        ("len(a) % 2 == 0", r"It passes all \d+ cases in which a has an odd length, and fails the other \d+\."),
        (
            "len(a) > 7",
            r"It fails all \d+ cases in which the length of a is 8 or more, and passes the other \d+, where it is 7 or less\.",
        ),
        ("any(x > 15 for x in a)", r".* in which the greatest element of a is 16 or more, .* 15 or less\."),
        ("sum(a) % 7 == 3", "None"),
    ],
)
@pytest.mark.sampled
def test_a_trait_that_sets_the_failures_apart_is_named_with_its_counts(tmp_path, fault, pattern):
    folder = problem_of(tmp_path, "{name: a, type: 'int[]', length: [0, 12], range: [-20, 20]}", "return sum(a)")
    report = judged(folder, f"return sum(a) + ({fault})")
    assert re.fullmatch(pattern, str(report.pattern))
    assert report.pattern is None or str(report.cases["passed"]) in report.pattern


def test_the_failed_case_says_why_it_is_there(tmp_path):
    cases = '[{id: pair, why: "Two  numbers,\\nand \\e[31m no more.", args: {a: [1, 2]}}]'
    folder = problem_of(tmp_path, "{name: a, type: 'int[]'}", "return sum(a)", cases=cases)
    write(folder, {"Task.py": task("return 0")})
    assert (
        "pair, has another input. Its purpose: Two numbers, and \\x1b[31m no more."
        in cli("run", "Task.py", "--problem", ".", cwd=folder).stdout
    )


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        (
            "int small[2] = {}; int* volatile at = small; at[iNumberOfPlayers % 2 + 2] = 1;",
            "AddressSanitizer: stack-buffer-overflow",
        ),
        ("volatile int big = 2147483647; big = big + iNumberOfPlayers;", "signed integer overflow"),
    ],
)
@pytest.mark.slow
def test_sanitize_turns_a_finding_into_an_error_at_its_line(judge, tiny, statement, words):
    source = solution("cpp", when("cpp", statement, "iNumberOfPlayers == 10"))
    report = judge("cpp", source, problem=tiny, sanitize=True)
    assert (report.verdict, report.line, words in report.message) == ("RE", line_of(statement, source), True)
    assert 0 < report.score < 100
    assert report.counterexample.args["iNumberOfPlayers"] == 10


@pytest.mark.parametrize("file", ["Dice.cpp", "Dice.c", "Dice.py"])
def test_sanitize_accepts_right_code(judge_files, file):
    report = judge_files({file: (ROOT / "solution" / file).read_text()}, sanitize=True)
    assert (report.verdict, report.notes) == ("AC", [])


def test_only_sanitize_rejects_an_overflow_that_changes_no_answer(tiny, tmp_path):
    need_language("cpp")
    source = solution("cpp", "int* volatile at = table; volatile int past = at[4]; (void)past;", top="int table[4];")
    write(tmp_path, {"class/kim.cpp": source})
    for options, verdict in (((), "AC"), (("--sanitize",), "RE")):  # The saved result of the first must not serve.
        result = cli("grade", "class", "--out", "out", "--problem", tiny, "--no-bench", *options, cwd=tmp_path)
        assert f"1 {verdict}" in result.stdout


def test_sanitize_never_blames_a_program_for_what_landlock_forbids(judge_files, level):
    files = {"Dice.c": (ROOT / "solution/Dice.c").read_text()}
    assert judge_files(files, sanitize=True, isolation=level).verdict == {"full": "AC", "landlock": "JE"}[level]


@pytest.mark.parametrize(
    ("language", "statement"),
    [
        ("cpp", "if (dieRolls[0] == dieRolls[iNumberOfPlayers - 11]) return {};"),
        ("csharp", "if (dieRolls[iNumberOfPlayers - 11] > 0) return null;"),
    ],
)
def test_the_optimiser_does_not_move_an_error_to_another_line(judge, tiny, language, statement):
    first = "if (dieRolls[iNumberOfPlayers - 3] > 6) iNumberOfPlayers++;"
    source = solution(language, f"{first}\n{statement}")
    report = judge(language, source, problem=tiny)
    assert (report.verdict, report.line) == ("RE", line_of(statement, source))


def test_a_crash_of_a_whole_program_has_its_line(judge_files):
    report = judge_files({"a.c": '#include <stdio.h>\nint main() {\n  int n;\n  scanf("%d", n = 0);\n}\n'})
    assert (report.verdict, report.line) == ("RE", 4)
    assert "expects argument of type 'int *'" in report.warnings[0]


@pytest.mark.parametrize(
    ("first", "top", "words"),
    [
        ("if (iNumberOfPlayers = 3) dieRolls[0] += 0;", "", "`=` assigns"),
        ("int extra; iNumberOfPlayers += 1 + extra % 2 * extra % 2;", "", "is used uninitialized"),
        ("add(iNumberOfPlayers);", "int add(int& n) { n++; }", "no return statement"),
    ],
)
@pytest.mark.sampled
def test_a_warning_that_is_nearly_always_a_bug_is_shown_with_its_line(judge, tiny, first, top, words):
    source = solution("cpp", first, top=top)
    (warning,) = judge("cpp", source, problem=tiny).warnings
    assert words in warning
    assert f"Dice.cpp:{line_of(top or first, source)}: " in warning


def test_a_warning_that_right_code_draws_too_is_kept_back_and_no_line_is_guessed(judge, tiny):
    helper = "int half(int r) { if (r < 3) return 1; else if (r < 5) return 2; else if (r < 7) return 3; }"
    report = judge("cpp", changed("repeats * face", "repeats * half(face)", solution("cpp", top=helper)), problem=tiny)
    assert (report.mistake, report.warnings, report.line) == ("multiplier_on_base", [], None)


def test_an_array_that_was_never_filled_is_the_cause_given(judge, tiny):
    first = (
        "int* volatile s = new int[10]; s[0] = 1; if (s[9] != 12345) return std::vector<int>(s, s + iNumberOfPlayers);"
    )
    report = judge("cpp", solution("cpp", first), problem=tiny)
    assert "before giving it a value" in report.message
    assert (report.diagnosis, report.walkthrough.rule) == (None, "")


@pytest.mark.parametrize(
    ("language", "edit", "words", "is_given"),
    [
        ("python", ("return scores", "print(scores)"), "what is printed is ignored", True),
        ("python", ("return scores", "pass\nif __name__ == '__main__': print(1)"), "printed", False),
        ("python", ("return scores", "exit()"), "printed", False),
        ("python", ("return scores", "print(scores); exit()"), "what is printed is ignored", True),
        ("python", ("// 2", "/ 2"), "Python 2", True),
        ("python", ("return scores", "return scores[: len(scores) / 1]"), "Python 2", True),
        ("python", ("return scores", "return [0.5]"), "Python 2", False),
        ("javascript", (".fill(0)", ""), "fill with 0", True),
        ("javascript", ("return scores", "return [...scores, NaN]"), "fill with 0", False),
        ("cpp", ("return scores", "scores[0] >?= 0; return scores"), "`>?=`", True),
        ("cpp", ("return scores", "return scores[0] > 0 ? scores :"), "`>?=`", False),
    ],
)
@pytest.mark.sampled
def test_a_hint_comes_only_with_its_cause(judge, tiny, language, edit, words, is_given):
    report = judge(language, changed(*edit, baseline(language)), problem=tiny)
    assert (report.accepted, words in report.message) == (False, is_given), report.message


def test_a_question_mark_in_the_table_is_explained(quick, tmp_path):
    write(tmp_path, {"Dice.py": changed("repeats * face", "face", solution("python", "assert len(dieRolls) >= 10"))})
    assert "  ? means no answer to compare" in cli("run", "Dice.py", "--problem", quick, cwd=tmp_path).stdout
