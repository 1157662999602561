"""`forbid` finds a library's name at its line, and never a comment or a name of the student's own."""

from dataclasses import replace

import pytest

from dice_judge.execution.languages import language_of
from dice_judge.execution.reading.forbidden import refuse_forbidden
from dice_judge.execution.reading.source import prepare
from dice_judge.model import CompileError, Place
from dice_judge.problem.signatures.signature import Target

TARGET = Target("Solution", "f", is_function=True)
FORBIDDEN = ["sorted", "sort", "bisect", "max", "Sort", "algorithm", "TreeMap"]


def fault_in(ending, text, target=TARGET, **helpers):
    target = replace(target, is_program=ending in ("c", "go", "rs"))
    syntax = language_of(f"a.{ending}").syntax
    sources = [prepare(text, syntax, target)]
    sources += [prepare(helper, syntax, target, f"{name}.{ending}") for name, helper in helpers.items()]
    try:
        refuse_forbidden(sources, target, FORBIDDEN, is_script=ending in ("py", "js"))
    except CompileError as error:
        return error.places[0]
    return None


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("py", "def f(a):\n    return sorted(a)"),
        ("py", "def f(a):\n    a.sort()"),
        ("py", "def sort(a):\n    a.sort()"),
        ("py", "x = 1\norder = sorted"),
        ("py", "def f(a): return order(a)\norder = sorted"),
        ("py", "def f(a): return tools[0](a)\ntools = []; tools.append(sorted)"),
        ("py", "def f(a):\n    f = list(a); f.sort(); return f"),
        ("js", "function f(a) {\nconst f = [...a]; return f.sort(); }"),
        ("py", "x = 1\nimport bisect as b"),
        ("py", "x = 1\nfrom bisect import insort"),
        ("py", "x = 1\nfrom builtins import sorted as s"),
        ("py", "def g(): max = 0\ndef f(a): return max(a)"),
        ("py", "def f(a):\n    return f'{sorted(a)}'"),
        ("java", "class A { static void sort(int[] a) {\njava.util.Arrays.sort(a); } }"),
        ("java", "class A { int f() {\nTreeMap<Integer, Integer> m = null; return 0; } }"),
        ("java", "import java.util.*;\nimport static java.lang.Math.max;\nclass A {}"),
        ("cpp", "void sort(vector<int>& a) {\nstd::sort(a.begin(), a.end()); }"),
        ("cpp", "int f(int a) {\nint b = max(a, 1); return b; }"),
        ("cpp", "#include <vector>\n#include <algorithm>\n"),
        ("cs", "class A { void f(int[] a) {\nArray.Sort(a); } }"),
        ("js", "function f(a) {\nreturn a.sort(); }"),
        ("go", 'package main\nimport "sort"\nfunc main() {}'),
        ("rs", "fn main() { let mut a = vec![1];\na.sort(); }"),
    ],
)
def test_a_use_is_found_at_its_line(ending, text):
    assert fault_in(ending, text) == Place(2)


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("py", "def f(a):\n    'sorted(a)'  # a.sort()\n    return a"),
        ("py", "def sorted(a): return a\ndef f(a): return sorted(a)"),
        ("py", "def f(a):\n    def sort(b): return b\n    sorted = sort(a)\n    return sorted"),
        ("py", "def f(a): return a\nif __name__ == '__main__':\n    assert f([]) == sorted([])"),
        ("java", "class A { int f() { return 0; } public static void main(String[] a) { Arrays.sort(a); } }"),
        ("py", "def f(a): return a\nprint(f([2, 1]) == sorted([2, 1]))"),
        ("py", "def f(a): return a\nfor a in [[2, 1]]:\n    wanted = sorted(a)\n    assert f(a) == wanted"),
        ("js", "function f(a) { return a; }\nconsole.log(f([2, 1]), [2, 1].sort());"),
        ("py", "def f(a, max):\n    return [sort for sort in a if sort < max]"),
        ("py", "class Heap:\n    def sort(self): return self.max\ndef f(a): return Heap().sort()"),
        ("py", "def f(a):\n    print a\n    for max in a: return max"),
        (
            "java",
            "class A { void sort(int[] a) {} int f(int[] a) { sort(a); new A().sort(a); for (int max : a) return max; } }",
        ),
        ("java", "class A { static class Box { int max; } int f(Box b) { return b.max; } }"),
        (
            "cpp",
            "void sort(int* a);\nint f(int* a) { int max; max = 0; sort(a); for (int sorted : b) max += sorted; return max; }",
        ),
        ("cs", "class A { int f(int[] a) { foreach (int max in a) return max; return a.First(sort => sort > 0); } }"),
        ("js", "const sort = (a) => a;\nfunction f(a) { let max = 0; return sort(a).map(sorted => sorted + max); }"),
        ("c", "int main() { int max, sorted = 0; max = sorted; return max; }"),
        ("go", "package main\nfunc main() { max := 0; println(max) }"),
        ("rs", "fn main() { let max = 0; let _ = max; }"),
    ],
)
def test_its_own_names_are_no_fault(ending, text):
    assert fault_in(ending, text) is None


def test_only_the_files_that_it_uses_count():
    helpers = {"tools": "def order(a):\n    return sorted(a)", "test_f": "assert sorted([])"}
    assert fault_in("py", "def f(a): return a", **helpers) is None
    assert fault_in("py", "from tools import order", **helpers) == Place(2, "tools.py")
    assert fault_in("py", "from tools import sort\nsort([])", tools="def sort(a): pass") is None


def test_what_serves_only_another_function_is_no_fault_of_this_one():
    text = "import bisect\ndef helper(a): return sorted(a)\ndef g(a): return bisect.bisect(helper(a), 0)\n"
    target = replace(TARGET, siblings=("g",))
    assert fault_in("py", f"{text}def f(a): return a", target) is None
    assert fault_in("py", f"{text}def f(a): return helper(a)", target) == Place(2)
