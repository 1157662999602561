"""Whole programs, which read a case from standard input and print the answer."""

import re
import shutil
from contextlib import closing

import pytest

import dice_judge
from dice_judge.execution.adapters.adapter import Reset
from dice_judge.execution.adapters.stdio import ArgumentsAdapter, around
from dice_judge.execution.languages import languages
from dice_judge.execution.program import compiled
from dice_judge.execution.running.runner import Runner
from dice_judge.execution.sandbox.levels import choose_level
from dice_judge.execution.sandbox.process import Sandbox
from dice_judge.model import SourceFile, Submission
from dice_judge.problem.base import Limits
from dice_judge.problem.signature_problem import SignatureProblem
from dice_judge.problem.signatures.signature import Param, Signature, Target
from dice_judge.problem.signatures.text_format import input_text, read_output
from dice_judge.problem.types import TYPES, type_called
from dice_judge.reports.lines import report_text
from support import RIGHT, ROOT, WRONG, cli, edit, grade, need_language, results, signature_of, write

DICE = SignatureProblem().signature
every_language = pytest.mark.parametrize("name", languages())
# Each fails in its second line.
FAILING = {
    "c": ("#include <assert.h>\nint main() { assert(0); }", "Assertion"),
    "cpp": ("#include <cassert>\nint main() { assert(0); }", "Assertion"),
    "csharp": ("class P { static void Main() {\nthrow new System.FormatException(); } }", "FormatException"),
    "go": ('package main\nfunc main() { panic("lost") }', "lost"),
    "java": (
        "public class Any { public static void main(String[] a) {\nint x = 1 / a.length; } }",
        "ArithmeticException",
    ),
    "javascript": ("\nnull.x;", "TypeError"),
    "python": ("\n1 // 0", "ZeroDivisionError"),
    "rust": ('fn main() {\npanic!("lost"); }', "lost"),
}
VALUES = {
    "int": [-(2**31), 2**31 - 1],
    "long": [-(2**63), 2**63 - 1],
    "double": [0.1, -1.5e300],
    "char": ["'", " ", "x"],
    "String": [" a é ", "", "b"],
    "boolean": [True, False],
}


def program(name, text=None):
    """The baseline, or another class, with the stub's reading and printing."""
    language = languages()[name]
    text = text or (ROOT / f"solution/Dice{language.suffixes[0]}").read_text()
    return around(language, DICE, text) if language.driver else text


@pytest.fixture
def judge_program(judge_files):
    def run(name, text, **options):
        need_language(name)
        return judge_files({f"main{languages()[name].suffixes[0]}": text}, program=True, **options)

    return run


@every_language
def test_a_right_program_is_accepted_at_both_levels(judge_program, name, level):
    report = judge_program(name, program(name), isolation=level)
    assert (report.verdict, report.language, report.program) == ("AC", name, True), report.message


@pytest.mark.parametrize("language", ["mono"], indirect=True)
def test_mono_runs_a_program_or_says_why_it_cannot(tiny, tmp_path, language, level):
    write(tmp_path, {"a.cs": program("csharp")})
    report = dice_judge.judge(tmp_path / "a.cs", problem=tiny, program=True, isolation=level)
    assert report.verdict == {"full": "AC", "landlock": "JE"}[level]


@every_language
def test_errors_are_shown_at_their_line(judge_program, name):
    text, words = FAILING[name]
    file = f"main{languages()[name].suffixes[0]}"
    report = judge_program(name, text)
    assert (report.verdict, report.file, report.line) == ("RE", file, 2), report.message
    assert words in report.message.split("\n")[0]
    report = judge_program(name, text.replace("\n", "\nx = = 1; ", 1))
    assert (report.verdict, report.file, report.line) == ("CE", file, 2), report.message


@every_language
@pytest.mark.parametrize("returned", ["long[]", "double[]", "String[]", "char", "boolean"])
def test_the_stub_reads_every_type_and_prints_the_answer(name, returned):
    need_language(name)
    params = tuple(Param(f"p{index}", type_) for index, type_ in enumerate(TYPES.values()))
    signature = Signature(Target("Echo", "echo"), params, TYPES[returned])
    language = languages()[name]
    index = list(TYPES).index(returned)
    stub = ArgumentsAdapter(language, signature).stub().replace("*answerCount = 0", f"*answerCount = p{index}Count")
    text = re.sub(r"(?<=return )[^;\n]*|Default::default\(\)", f"p{index}", stub, count=1)
    submission = Submission(SourceFile(f"a{language.suffixes[0]}", text.encode()), is_program=True)
    full = tuple(VALUES[type_[:-2]] if type_.endswith("]") else VALUES[type_][0] for type_ in TYPES)
    empty = tuple([] if type_.endswith("]") else VALUES[type_][1 if type_ != "char" else 2] for type_ in TYPES)
    sandbox = Sandbox(choose_level(None))
    with compiled(submission, signature, Limits(), sandbox) as built, closing(Runner(built)) as runner:
        for args in (full, empty):
            (reply,) = runner.run([signature.encode_args(args)], Reset.PROCESS)
            assert read_output(signature.returns, reply.payload.decode(), args[index]) == args[index], reply


@pytest.mark.parametrize("name", [name for name in languages() if name != "c"])
def test_the_stub_of_a_function_reads_and_prints_nested_arrays(name):
    need_language(name)
    types = list(map(type_called, ["String[][]", "long[][][]", "boolean[][]"]))
    args = ([["a b", ""], []], [[[1, -(2**63)], []], [], [[3]]], [[True], [], [False, True]])
    signature = signature_of(types, types[1], Target("Solution", "echo", is_function=True))
    language = languages()[name]
    text = re.sub(
        r"(?<=return )[^;\n]*|Default::default\(\)", "p1", ArgumentsAdapter(language, signature).stub(), count=1
    )
    submission = Submission(SourceFile(f"a{language.suffixes[0]}", text.encode()), is_program=True)
    with (
        compiled(submission, signature, Limits(), Sandbox(choose_level(None))) as built,
        closing(Runner(built)) as runner,
    ):
        (reply,) = runner.run([signature.encode_args(args)], Reset.PROCESS)
    assert reply.payload.split() == [b"1", b"%d" % -(2**63), b"3"], reply
    assert input_text(signature, args) == f"2\n2\na b\n\n0\n3\n2\n1 {-(2**63)}\n\n0\n1\n3\n3\ntrue\n\nfalse true\n"


@pytest.mark.parametrize(
    ("printed", "has_one_answer", "value"),
    [
        ("1 2 3", True, [[1], [2, 3]]),
        ("1\n2\n3\n", True, [[1], [2, 3]]),
        ("2 3\n1\n\n", False, [[2, 3], [1]]),
        ("1\n2 3 4\n", True, [[1], [2, 3, 4]]),
        ("[1] [2, 3]", True, None),
    ],
)
def test_reading_printed_rows(printed, has_one_answer, value):
    assert read_output(type_called("int[][]"), printed, [[1], [2, 3]], has_one_answer) == value


def test_the_text_of_a_case():
    assert input_text(DICE, (5, [3, 4, 4, 4, 4, 6, 6, 2, 1, 5, 5])) == "5\n11\n3 4 4 4 4 6 6 2 1 5 5\n"


@pytest.mark.parametrize(
    ("returns", "printed", "expected", "value"),
    [
        ("int[]", "1\r\n+2  3 \n\n", [1], [1, 2, 3]),
        ("int[]", "[1, 2]", [1, 2], None),
        ("int", "1 2", 1, None),
        ("long", "9" * 19, 1, None),
        ("double", "nan", 1.0, None),
        ("boolean", "True\n", True, True),
        ("String", "a b \n", "a b", "a b"),
        ("String[]", "a b\n\nc\n", ["a b", "", "c"], ["a b", "", "c"]),
    ],
)
def test_reading_what_was_printed(returns, printed, expected, value):
    assert read_output(TYPES[returns], printed, expected) == value


def test_a_wrong_program_is_explained_as_its_class_is(judge_program, judge_files):
    as_class = judge_files({"Dice.py": WRONG})
    report = judge_program("python", program("python", WRONG))
    for field in ("verdict", "score", "mistake", "walkthrough"):
        assert getattr(report, field) == getattr(as_class, field)
    assert "\n5\n10\n5 5 5 6 6 5 3 3 3 3\n  expected 15 23 20 0 0   printed 15 28 26 0 0\n" in report_text(report)


@pytest.mark.parametrize(
    ("first", "verdict", "words"),
    [
        ("print('Enter n:')", "WA", 'Printed "Enter n:\\n12 6 55 0 0"'),
        ("print(7)", "WA", "Printed 6 values instead of 5"),
        ("print('1 ' * 100_000)", "WA", 'Printed "1 1 1'),
        ("exit()", "WA", "Printed nothing"),
        ("exit(3)", "RE", "status 3"),
        ("input()", "RE", "reads more lines"),
        ("import threading; t = threading.Thread(target=lambda: 1 // 0); t.start(); exit()", "RE", "ZeroDivisionError"),
        ("import os; os.write(4, b'x')", "RE", "Bad file descriptor"),
        ("print('x' * 9_000_000)", "OLE", "printed more"),
        ("x = b'x' * 200_000_000", "MLE", "memory"),
        ("for _ in range(10**9): pass", "TLE", "CPU time"),
        ("import sys; print('debug', file=sys.stderr)", "AC", ""),
        ("import os, sys; assert not os.listdir() and not hasattr(sys, 'x'); sys.x = open('f', 'w')", "AC", ""),
    ],
)
@pytest.mark.sampled
def test_how_a_program_can_end(judge_program, first, verdict, words):
    report = judge_program("python", f"{first}\n{program('python')}")
    assert report.verdict == verdict
    assert words in report.message


@pytest.mark.parametrize(
    ("body", "verdict", "words"),
    [
        ("*(volatile int*)0 = 1;", "RE", "SIGSEGV"),
        (
            "static volatile char big[200 << 20]; for (int i = 0; i < sizeof big; i += 4096) big[i] = 1;",
            "MLE",
            "memory",
        ),
        ("sleep(20);", "TLE", "slept"),
        (f'if (fopen("{ROOT}/solution/Dice.py", "r")) return 9;', "WA", "Printed nothing"),
        ('if (fopen("/dev/null", "r")) return 9;', "RE", "status 9"),
    ],
    ids=["crash", "memory", "sleep", "the reference", "a file that it may read"],
)
@pytest.mark.usefixtures("briefly")
@pytest.mark.slow
def test_a_native_program_is_confined(judge_program, body, verdict, words):
    report = judge_program("c", f"#include <stdio.h>\nint main() {{ {body} }}")
    assert report.verdict == verdict
    assert words in report.message


@pytest.mark.parametrize(
    ("name", "call", "helpers"),
    [
        ("c", ("int main(void) {", '#include "rules.h"\nint main(void) { check();'), {"rules.h": "void check(); static int getScores(int n) { return n + 1; }", "rules.c": "void check() {}", "old.c": "nonsense"}),
        ("go", ("func main() {", "func main() { check();"), {"rules.go": "package main\nfunc check() {}", "old.go": "nonsense"}),
        ("rust", ("fn main() {", "mod rules;\nfn main() { rules::check();"), {"rules.rs": "pub fn check() {}", "old.rs": "nonsense"}),
    ],
    ids=["c", "go", "rust"],
)  # fmt: skip
def test_these_need_no_flag_and_may_have_helpers(judge_files, name, call, helpers):
    files = {f"main{languages()[name].suffixes[0]}": program(name).replace(*call), **helpers}
    assert judge_files({f"my work/{file}": text for file, text in files.items()})


def test_a_linkers_error_names_no_scratch_file(judge_program):
    assert judge_program("c", "int main() { lost(); }").message.startswith("undefined reference to `lost'. Define")


def test_the_script_that_imports_the_others_is_the_program(judge_files):
    reader = program("python").partition("if __name__")[0]
    report = judge_files({"game.py": reader, "run.py": "import game\ngame.main()"}, program=True)
    assert (report.verdict, report.submission) == ("AC", "run.py")


def test_a_program_made_from_the_stub_also_passes_as_a_class(judge_files, language):
    assert judge_files({f"main{languages()[language].suffixes[0]}": program(language)})


def test_the_wrong_form_is_told_so(judge_files):
    report = judge_files({"a.py": "n = int(input())\nprint(n)"})
    assert (report.verdict, report.mended) == ("CE", None)
    assert "looks like a whole program" in report.message and "--program" in report.message
    assert "reads no input" in judge_files({"a.py": RIGHT}, program=True).notes[0]


@pytest.mark.slow
def test_a_slow_starter_plays_fewer_generated_cases_and_says_so(judge_program, tiny, tmp_path):
    problem = shutil.copytree(tiny, tmp_path / "problem")
    edit(problem / "problem.yaml", "generated: 10", "generated: 400")
    report = judge_program("javascript", program("javascript"), problem=problem)
    assert report.cases == {"passed": 200, "total": 200}
    assert "on 195 of the 400 generated cases" in report.notes[0]


@pytest.mark.parametrize("name", ["python", "c"])
@pytest.mark.slow
def test_the_benchmark_says_that_it_times_whole_processes(judge_program, name):
    report = judge_program(name, program(name), bench=True)
    assert report.benchmark.baseline == name
    assert "Both are timed as whole programs" in report_text(report)


@pytest.mark.slow
def test_a_problem_may_ask_for_programs_and_lay_their_input_out(tiny, tmp_path):
    problem = shutil.copytree(tiny, tmp_path / "problem")
    edit(
        problem / "problem.yaml",
        "returns:",
        "program: true\ninput: [len(dieRolls) iNumberOfPlayers, dieRolls]\nreturns:",
    )
    assert input_text(SignatureProblem(problem).signature, (3, [1, 2])) == "2 3\n1 2\n"
    stub = cli("stub", "python", "--problem", problem).stdout
    write(tmp_path / "class", {"ann.py": RIGHT + stub[stub.index("def main") :], "bob.py": stub})
    grade(tmp_path, problem)
    assert {name: row["verdict"] for name, row in results(tmp_path / "out").items()} == {"ann": "AC", "bob": "WA"}


@pytest.mark.parametrize(
    ("lines", "cause"),
    [("[dieRolls]", "`iNumberOfPlayers` once"), ("[n]", "input has `n`"), ("[dieRolls, dieRolls]", "once"), ('[""]', "empty")],
)  # fmt: skip
def test_a_faulty_input_layout_is_named(problem, lines, cause):
    edit(problem / "problem.yaml", "returns:", f"input: {lines}\nreturns:")
    with pytest.raises(dice_judge.JudgeError, match=f"problem.yaml:.*{cause}"):
        SignatureProblem(problem)


@pytest.mark.slow
def test_the_flag_reaches_a_class_and_its_saved_results(tiny, tmp_path):
    write(tmp_path / "class", {"ann.py": program("python", WRONG), "bob.py": RIGHT})
    for flags, verdict in (([], "AC"), (["--program"], "WA")):
        grade(tmp_path, tiny, *flags)
        assert results(tmp_path / "out")["bob"]["verdict"] == verdict
    assert cli("stub", "python", "--program").stdout == ArgumentsAdapter(languages()["python"], DICE).stub()
