"""Right code is accepted as people write it, and a wrong answer never looks like the right one."""

import json

import pytest

import dice_judge
from dice_judge.model import Options
from dice_judge.problem.loading import load_suite
from dice_judge.problem.signature_problem import SignatureProblem
from dice_judge.reports.lines import cells_of, report_text
from dice_judge.uploads.embedded import MAX_MAGIC_WORK
from support import baseline, line_of, notebook, problem_in, write

TOTAL = "def total(a):\n    return sum(a)\n"
READ = "import sys\n_, *a = map(int, sys.stdin.read().split())\n"
C_TOTAL = 'int n, x, sum = 0; scanf("%d", &n); while (n--) { scanf("%d", &x); sum += x; } printf("%d", sum);'


@pytest.fixture
def total(tmp_path, judge_files):
    """Judges files on a problem with two cases."""
    spec = "params: [{name: a, type: 'int[]'}]\nreturns: int\ngenerated: 0"
    cases = [{"args": {"a": [4, 5, 6]}, "expected": 15}, {"args": {"a": [-2]}, "expected": -2}]
    problem = problem_in(tmp_path / "total", spec, cases={"a": cases}, name="total")
    return lambda files, **options: judge_files(files, problem=problem, **options)


@pytest.fixture
def answering(tmp_path):
    """Judges a Python file on a problem whose one case has this answer."""

    def run(returns, expected, source, program=True):
        spec = f"params: [{{name: n, type: int}}]\nreturns: '{returns}'\ngenerated: 0"
        problem = problem_in(tmp_path / "problem", spec, cases={"a": [{"args": {"n": 1}, "expected": expected}]})
        return dice_judge.judge(write(tmp_path, {"a.py": source}) / "a.py", problem=problem, program=program)

    return run


@pytest.mark.parametrize(
    "cells",
    [
        [TOTAL, "files = !ls\nfor name in files:\n    !cat {name}\nlen?"],
        ["pip install numpy", "ls -l", "cd ..", "pwd", TOTAL],
        ["history = 1", "history += 1", "def total(a): return sum(a) + history - 2"],
        ["def total(a):\n    display(a)\n    %pwd\n    return sum(a)"],
        ["from IPython.display import HTML, clear_output", "display(HTML('<b>'))\nclear_output(wait=True)", TOTAL],
        ["%time zero = 0\none = %time 1", "def total(a): return one * sum(a) + zero"],
        ["ten = (110\n%100)\ntext = '''\n!x\n'''", "def total(a): return sum(a) + ten - 10 + len(text) - 4"],
        [f"%%capture\n%%time\n{TOTAL}", "%%timeit\n1 // 0"],
        [f"%%writefile total.py\n{TOTAL}", "from total import total\ntotal([1])"],
        ["%%writefile h.py\nadd = max", "%%writefile -a h.py\n\nadd = sum", "import h\ndef total(a): return h.add(a)"],
        ["%%file h.py\nadd = sum", "%run h.py", "def total(a): return add(a)", "%%writefile in.txt\n1 2 3"],
        [">>> def total(a):\n...     return sum(a)"],
    ],
    ids=range(12),
)
@pytest.mark.sampled
def test_a_notebook_that_ipython_runs(total, cells):
    report = total({"hw.ipynb": notebook(*cells)})
    assert report.verdict == "AC", report.message


def test_a_notebook_that_was_exported_and_one_that_is_a_program(total):
    assert total({"hw.py": f"get_ipython().system('ls')\ndisplay(1)\n{TOTAL}"})
    assert total({"hw.ipynb": notebook("!ls", f"{READ}display(a)\nprint(sum(a))")}, program=True)
    assert total({"hw.py": "def total(a):\n    display(a)"}).verdict == "RE"


def test_an_error_after_a_magic_keeps_its_cell_and_line(total):
    report = total({"hw.ipynb": notebook("x = 1", "\n\n%%time\n!ls\ndef total(a):\n    return 1 // 0")})
    assert "hw.ipynb, code cell 2, line 6: return 1 // 0" in report.message


@pytest.mark.parametrize(("more", "verdict"), [(0, "WA"), (1, "CE")])
def test_the_magics_of_a_notebook_at_their_limit(total, more, verdict):
    cell = ("!ls\n" * 20 + "#").ljust(MAX_MAGIC_WORK // 20 + more, "x")
    report = total({"hw.ipynb": notebook(cell, "def total(a): return 0")})
    assert (report.verdict, "too many magics" in report.message) == (verdict, verdict == "CE")


@pytest.mark.parametrize(
    "ending",
    [
        "class Out:\n    def __del__(self): sys.stdout.write(str(sum(a)))\nout = Out()",
        "class Out:\n    def __del__(self): print(sum(a))\nout = Out()\nout.cycle = out\nexit()",
        "out = open(1, 'w')\nout.write(str(sum(a)))",
        "import os\nout = os.fdopen(os.dup(1), 'w')\nout.write(str(sum(a)))",
        "class Out:\n    __slots__ = ()\n    def __del__(self): print(sum(a))\nout = Out()",
        "def lines():\n    try: yield\n    finally: print(sum(a))\nwaiting = lines()\nnext(waiting)",
        "import weakref\nclass Out: pass\nout = Out()\nweakref.finalize(out, print, sum(a))",
        "import atexit\natexit.register(print, sum(a))",
        "import threading\nthreading.Timer(0.01, print, [sum(a)]).start()",
    ],
    ids=range(9),
)
@pytest.mark.sampled
def test_a_program_may_print_while_the_interpreter_shuts_down(total, ending):
    assert total({"a.py": READ + ending}, program=True)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.c", f"#include <stdio.h>\nint go(int k) {{ volatile char pad[900]; pad[0] = 0; return k ? go(k - 1) + pad[0] : 0; }}\nint main() {{ {C_TOTAL} return go(200000); }}"),
        ("a.cpp", "#include <vector>\nint go(int k) { volatile char pad[900]; pad[0] = 0; return k ? go(k - 1) + pad[0] : 0; }\nint total(std::vector<int> a) { int sum = go(200000); for (int x : a) sum += x; return sum; }"),
        ("a.java", "class A { int go(int k) { return k == 0 ? 0 : go(k - 1) + 1; }\nint total(int[] a) { return go(2500000) - 2500000 + java.util.Arrays.stream(a).sum(); } }"),
        ("a.cs", "class A { int go(int k) { return k == 0 ? 0 : go(k - 1) + 1; }\nint total(int[] a) { int sum = go(3000000) - 3000000; foreach (int x in a) sum += x; return sum; } }"),
        ("a.js", "const go = (k) => k && go(k - 1) + 1;\nfunction total(a) { return a.reduce((x, y) => x + y, go(1500000) - 1500000); }"),
    ],
    ids=["c", "cpp", "java", "csharp", "javascript"],
)  # fmt: skip
def test_the_stack_may_take_most_of_the_memory(total, name, source):
    report = total({name: source})
    assert report.verdict == "AC", report.message


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.c", "int f(int k) { volatile int x = f(k); return x; }\nint main() { return f(1); }"),
        (
            "a.java",
            "class A { static int f() { return new int[9].clone()[0] + f(); } public static void main(String[] a) { f(); } }",
        ),
        ("a.cs", "class A { static int f() { return f() + 1; } static void Main() { f(); } }"),
    ],
    ids=["c", "java", "csharp"],
)
@pytest.mark.usefixtures("briefly")
def test_a_program_that_fills_that_stack_is_told_so(total, name, source):
    report = total({name: source}, program=True)
    assert (report.verdict, "Stack overflow" in report.message) == ("RE", True), report.message


@pytest.mark.parametrize(
    ("language", "old", "new"),
    [
        ("java", "public class Dice {\n    public ", "class Dice {\n    private "),
        ("java", "public class Dice {\n    public ", "final class Dice extends Base {}\nclass Base {\n    protected "),
        ("csharp", "public ", ""),
    ],
    indirect=["language"],
)
def test_nothing_need_be_public_where_the_runtime_can_call_it(judge_files, language, old, new):
    assert old in baseline(language)
    report = judge_files({"Dice.java" if language == "java" else "Dice.cs": baseline(language).replace(old, new)})
    assert report.verdict == "AC", report.message


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.c", f"#include <stdio.h>\nvoid main() {{ {C_TOTAL} if (sum) return; puts(\"\"); }}"),
        ("a.cpp", f"#include <cstdio>\nvoid main(int argc, char** argv) {{ if (argv[0]) {{ {C_TOTAL} }} return; }}"),
        ("a.c", f"#include <stdio.h>\nint main() {{ bool is_on = true; {C_TOTAL} return !is_on; }}"),
    ],
    ids=["void main in c", "void main in cpp", "bool"],
)  # fmt: skip
def test_older_and_newer_c(total, name, source):
    report = total({name: source}, program=True)
    assert report.verdict == "AC", report.message


GO_MODULE = {
    "hw/go.mod": "module example.invalid/hw\n\ngo 1.99.1\n\nrequire example.invalid/unused v1.0.0\n",
    "hw/cmd/main.go": 'package main\nimport ("fmt"; "example.invalid/hw/internal/calc")\nfunc main() { var n int; fmt.Scan(&n); a := make([]int, n); for i := range a { fmt.Scan(&a[i]) }; fmt.Println(calc.Sum(a)) }',
    "hw/internal/calc/calc.go": "package calc\nfunc Sum[T int](a []T) (s T) {\nfor _, x := range a { s += x }; return }",
}
RUST_PACKAGE = {
    "hw/Cargo.toml": '[package]\nname = "my-hw"\nversion = "0.1.0"\nedition = "2021"\n',
    "hw/src/main.rs": 'use std::io::Read;\nfn main() { let mut s = String::new(); std::io::stdin().read_to_string(&mut s).unwrap(); println!("{}", my_hw::sum(s.split_whitespace().skip(1).map(|x| x.parse().unwrap()).collect())); }',
    "hw/src/lib.rs": "pub fn sum(a: Vec<i32>) -> i32 {\n\na.iter().sum() }",
}


@pytest.mark.parametrize("files", [GO_MODULE, RUST_PACKAGE], ids=["go", "rust"])
def test_a_package_is_built_as_its_toolchain_builds_it(total, files, level):
    report = total(files, isolation=level)
    assert report.verdict == "AC", report.message


@pytest.mark.parametrize(("files", "word"), [(GO_MODULE, "range a"), (RUST_PACKAGE, "a.iter")], ids=["go", "rust"])
def test_an_error_in_a_package_is_shown_at_its_line(total, files, word):
    *_, helper = files
    report = total(files | {helper: files[helper].replace(word, word.replace(" a", " b").replace("a.", "b."))})
    assert (report.verdict, report.file, report.line) == ("CE", helper, line_of(word, files[helper])), report.message


@pytest.mark.parametrize("files", [GO_MODULE, RUST_PACKAGE], ids=["go", "rust"])
def test_a_package_without_its_manifest_is_told_so(total, files):
    manifest, *sources = files
    report = total({name: files[name] for name in sources})
    assert (report.verdict, f"need their {manifest.removeprefix('hw/')}" in report.message) == ("CE", True)


@pytest.mark.parametrize("highest", [3, 1000])
def test_a_group_with_its_own_hook_gets_no_other_inputs(tmp_path, highest):
    spec = f"params: [{{name: n, type: int, range: [0, {highest}]}}]\nreturns: int\n"
    spec += "groups: {even: {generated: 40}, any: {generated: 40}}"
    hooks = f"def generate(rng, group):\n  while group == 'even': yield (2 * rng.randint(0, {highest // 2}),)"
    folder = problem_in(tmp_path, spec, "def f(n): return n % 2", {"a": [{"args": {"n": 1}}]}, hooks)
    answers = {(case.group, case.answer) for case in load_suite(SignatureProblem(folder), Options()).generated}
    assert answers == {("even", b"0"), ("any", b"0"), ("any", b"1")}


@pytest.mark.parametrize(
    ("expected", "printed"),
    [(["No", "1 3"], "No\n1 3\n\n"), (["No", "1 3"], "\nNo \n\n1 3"), ([" *", "", "* *"], " * \n\n* *\n\n\n")],
)
def test_blank_lines_and_spaces_at_the_end_of_a_line_are_no_fault(answering, expected, printed):
    assert answering("String[]", expected, f"print(end={printed!r})")


@pytest.mark.parametrize(
    ("returns", "expected", "source", "shown"),
    [
        ("String", "a ", "print('a')", 'expected "a "   printed "a"'),
        ("String[]", ["a b", ""], "print('a b')", 'expected ["a b", ""]   printed ["a b"]'),
        ("String", "a", "print('\\u0430')", "expected a (with U+0061)   printed а (with U+0430)"),
        ("String", "é", "def f(n): return 'e\\u0301'", '(with U+00E9)   actual "e\u0301" (with U+0065)'),
        ("int", 5, "class Five:\n  def __repr__(self): return '5'\ndef f(n): return Five()", "actual another type"),
        ("int[]", [7] * 200_000, "print('7 ' * 199_999, 8)", "7 7 8\n"),
        ("int[]", [7] * 900, "print('7 ' * 900, 'Done')", 'Printed "... 7 7 7 7 7 Done"'),
        ("String[]", ["x" * 99 + "a"] * 21, "def f(n): return ['x' * 99 + 'b'] * 21", 'xxb", "x'),
    ],
    ids=range(8),
)
@pytest.mark.sampled
def test_a_wrong_answer_does_not_look_like_the_right_one(answering, returns, expected, source, shown):
    report = answering(returns, expected, source, program=source.startswith("print"))
    assert (report.verdict, shown in report_text(report)) == ("WA", True), report_text(report)[-500:]


def test_the_cells_of_a_walkthrough_are_cut_around_their_difference():
    *_, expected, actual = cells_of(["1", json.dumps([0] * 30 + [1]), json.dumps([0] * 30 + [2])], 40)
    assert (expected[-5:], actual[-5:]) == ("0, 1]", "0, 2]")


@pytest.mark.parametrize(
    ("pieces", "verdict"), [("5, ' ' * 8_000_000, 6", "WA"), ("' ' * 8_000_000, 5", "AC"), ("' ' * 2**23, 5", "OLE")]
)
@pytest.mark.sampled
def test_all_of_an_output_is_compared(answering, pieces, verdict):
    assert answering("int", 5, f"print({pieces})").verdict == verdict
