"""A parser reads a file's structure, so comments, default arguments and annotations change no verdict."""

import re

import pytest

from dice_judge.execution.languages import languages
from dice_judge.execution.languages.python.parsing import MAX_CHARACTERS
from dice_judge.execution.reading import parsing
from dice_judge.execution.reading.outline import Use
from dice_judge.model import SourceFile
from dice_judge.problem.signature_problem import SignatureProblem
from dice_judge.uploads.main_file import Candidate, submission_among
from support import RIGHT, baseline, changed, need_language, problem_in, solution

DICE = SignatureProblem().signature
NOTE = "// Pre: größer { (" + " and so on" * 30 + "\n"
PYTHON = """\
import a.b as c, d
# def lost(é):
@mark("{")
class A(B):
    def f(self, n=g(h(1)), m: "x" = {1: 2}) -> dict[str, int]:
        def inner(): return n.size
"""
# Each has the method A.f, or the function f, among things that a pattern would trip over.
AWKWARD = {
    "python": (PYTHON, "A.f(self n m)", "a.b"),
    "cpp": (
        f'#include "a.b"\nnamespace n {{ struct A final : B {{ auto& f(int n = g(h(1)), T* m = T()) const\n{NOTE}{{ REP(i, n) {{ }} }} }}; }}',
        "n.A.f(n m)",
        "a.b",
    ),
    "java": (
        f'import a.b; @M(x = {{1}}) class A {{ @N("(") <T> int f(@O(g(1)) int n, T[] m) throws E\n{NOTE}{{ new C() {{ void inner() {{}} }}; }} }}',
        "A.f(n m)",
        "a.b",
    ),
    "csharp": (f"using a.b; namespace n; class A {{ [M(1)] (int, int) f(int n = (1), T m = default)\n{NOTE}=> (n, n); }}", "n.A.f(n m)", "a.b"),
    "javascript": (f'const x = require("a.b"); A.prototype.f = function (n = {{ a: g(h()) }}, m)\n{NOTE}{{ function inner() {{}} }};', "A.f(n m)", "a.b"),
    "c": (f'#include <a.b>\nint* f(int n, int (*m)(int))\n{NOTE}{{ return 0; }}', "f(n m)", "a.b"),
    "go": ('package main\nimport "a.b"\nfunc f(n func(int) struct{}, m int) (a, b int) { return }', "f(n m)", "a.b"),
    "rust": ("use a::b;\n#[inline] fn f<'a>(n: &'a [(i32, i32)], m: fn(i32)) -> i32 where i32: Copy { fn inner() {} 0 }", "f(n m)", "a::b"),
}  # fmt: skip


def outline_of(name, text):
    return languages()[name].syntax.parse(text)


def functions_in(outline):
    return [f"{'.'.join([*f.namespaces, *f.classes, f.name])}({' '.join(f.params)})" for f in outline.functions]


@pytest.mark.parametrize("name", languages())
def test_each_language_gives_its_functions_parameters_and_imports(name):
    text, function, module = AWKWARD[name]
    outline = outline_of(name, text)
    assert functions_in(outline) == [function]
    assert text[outline.functions[0].at] == "f"
    assert module in outline.imports[0].module


@pytest.mark.parametrize("after", ["", "print 1\n", "#" * MAX_CHARACTERS], ids=["sound", "Python 2", "long"])
def test_both_parsers_of_python_agree(after):
    outline = outline_of("python", PYTHON + after)
    assert (functions_in(outline), outline.has_errors) == (["A.f(self n m)"], after.startswith("print"))
    assert PYTHON[outline.classes[0].span.start] == "@"
    assert {"A", "f", "n", "c", "d"} <= outline.names_in(None, Use.BOUND)
    assert {"mark", "B", "g", "n"} <= outline.names_in(None, Use.READ)
    assert "size" in outline.names_in(None, Use.MEMBER)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("python", "x = 1" + "+1" * (MAX_CHARACTERS // 2 - 3)),
        ("python", "x = " + "(" * 40_000),
        ("python", "if a: pass\n" + "elif a: pass\n" * 3000),
        ("java", "class A {" * 20_000 + "}" * 20_000),
        ("cpp", "int x = " + "(" * 50_000),
    ],
    ids=["sum", "brackets", "elif", "classes", "open"],
)
def test_deep_nesting_still_gives_an_outline(name, text):
    outline = outline_of(name, text)
    assert outline.statements and len(outline.classes) <= parsing.MAX_NESTING + 1


def test_a_parser_that_runs_out_of_time_says_so(monkeypatch):
    monkeypatch.setattr(parsing, "MAX_SECONDS", 0)
    assert outline_of("java", "class A {}").has_errors


def chosen(files):
    candidates = [Candidate(SourceFile(name, text.encode()), DICE.target) for name, text in files.items()]
    return submission_among(candidates, DICE.target).name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("cpp", re.sub(r"(getScores\(.*\)) \{", rf"\1\n{NOTE}{NOTE}{{", baseline("cpp"))),
        ("cpp", solution("cpp", "#ifdef A\nif (1) {\n#else\nif (2) {\n#endif\n}")),
        ("cpp", "#define BEGIN {\n" + re.sub(r"(getScores\(.*\)) \{", r"\1 BEGIN", baseline("cpp"))),
        ("java", changed("int[] dieRolls", "@A(b = {1}) int[] dieRolls", baseline("java"))),
        ("javascript", changed("dieRolls)", "dieRolls, more = {})", baseline("javascript").replace("of dieRolls)", "of dieRolls )"))),
        ("python", re.sub(r"(def getScores\(.*)\)", r"\1, seen={1: abs(len([]))})", RIGHT)),
        ("python", changed("class Dice:", "class Dice")),
    ],
    ids=["comments", "#ifdef", "a macro for a brace", "an annotation", "a default", "a dict", "a syntax error"],
)  # fmt: skip
def test_a_solution_is_judged_and_not_the_stub_beside_it(name, text):
    language = languages()[name]
    ending = language.suffixes[0]
    assert chosen({f"mine{ending}": text, f"Dice{ending}": language.stub(DICE)}) == f"mine{ending}"


@pytest.mark.parametrize(
    "text",
    [
        f"class Solution {{ public: int f(int n)\n{NOTE}{NOTE}{{ return n; }} }};",
        "#define BEGIN {\nclass Solution BEGIN public: int f(int n) BEGIN return n; } };",
        "namespace a { int f(int); }\nint a::f(int n) { return n; }",
        "#define BEGIN {\nstruct Solution {};\nint f(int n) BEGIN return n; }",
    ],
    ids=["comments", "macros", "a namespace", "macros beside the class"],
)
@pytest.mark.slow
def test_a_cpp_function_is_called_where_it_stands(judge, tmp_path, text):
    need_language("cpp")
    spec = "params: [{name: n, type: int}]\nreturns: int\ngenerated: 0"
    problem = problem_in(tmp_path / "p", spec, cases={"a": [{"args": {"n": 2}, "expected": 2}]})
    report = judge("a.cpp", text, problem=problem)
    assert report.verdict == "AC", report.message
