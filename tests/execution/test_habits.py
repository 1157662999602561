"""Code that runs under its own toolchain runs here, and no verdict rests on what a new variable happens to hold."""

import os
import resource

import pytest

from dice_judge.execution.sandbox.inside import confine
from support import need_level, notebook, problem_in, write

READ = 'int a, b; scanf("%d %d", &a, &b);'
PRINT = 'printf("%d\\n", a + b);'


@pytest.fixture
def on_files(tmp_path, judge_files):
    """Judges a program that must add two numbers."""
    problem = write(tmp_path / "sums", {"1.in": "1 2\n", "1.out": "3\n"})
    return lambda files, **options: judge_files(files, problem=problem, **options)


@pytest.fixture
def as_function(tmp_path, judge_files):
    """Judges a function `f` that must return its argument, each time in a fresh start."""
    spec = "params: [{name: n, type: int, range: [1, 30]}]\nreturns: int\nfresh_state: true\nlimits: {seconds: 0.5}"
    problem = problem_in(tmp_path / "same", spec, "def f(n): return n", {"a": [{"args": {"n": n}} for n in (2, 3, 4)]})
    return lambda files, **options: judge_files(files, problem=problem, **options)


WORKER = """import queue, threading
asked, answered = queue.Queue(), queue.Queue()
def serve():
    while True: answered.put(asked.get())
threading.Thread(target=serve, daemon=True).start()
def f(n):
    asked.put(n)
    return answered.get()
"""
CPP_WORKER = """#include <atomic>
#include <thread>
std::atomic<int> asked, answered;
int started = (std::thread([] { while (!(answered = asked.load())) std::this_thread::yield(); }).detach(), 0);
int f(int n) { asked = n; while (!answered) std::this_thread::yield(); return answered; }
"""
SEEDED = "def f(n): return n * (random.random() == random.Random(42).random())"
LOADED = {
    "a seed": {"f.py": f"import random\nrandom.seed(42)\n{SEEDED}"},
    "a seed in a helper": {"f.py": f"from dice import *\n{SEEDED}", "dice.py": "import random\nrandom.seed(42)"},
    "a thread": {"f.py": WORKER},
    "a pool": {"f.py": "from concurrent.futures import *\npool = ThreadPoolExecutor(1)\npool.submit(int).result()\ndef f(n): return pool.submit(int, n).result()"},
    "cpp: a thread": {"f.cpp": CPP_WORKER},
}  # fmt: skip


@pytest.mark.parametrize("name", LOADED)
@pytest.mark.sampled
def test_a_fork_has_what_loading_left(as_function, name):
    report = as_function(LOADED[name])
    assert report.verdict == "AC", report.message


@pytest.mark.usefixtures("briefly")
def test_without_a_seed_each_fork_draws_other_numbers(judge_files, tmp_path):
    cases = {"a": [{"args": {"n": n}, "expected": 0} for n in range(60)]}
    problem = problem_in(tmp_path / "p", "params: [{name: n, type: int}]\nreturns: int\ngenerated: 0", cases=cases)
    report = judge_files({"f.py": "import random\ndef f(n): return random.randrange(2)"}, problem=problem)
    assert 0 < report.cases["passed"] < 60


RAISES = "import resource\nresource.setrlimit(resource.RLIMIT_STACK, ({}, -1))\n"


@pytest.mark.parametrize("isolation", ["full", "landlock", "limits"])
@pytest.mark.parametrize("size", [1 << 28, -1])
def test_a_program_may_raise_its_stack_limit(on_files, isolation, size):
    need_level(isolation)
    if isolation == "limits" and resource.getrlimit(resource.RLIMIT_STACK)[1] != resource.RLIM_INFINITY:
        pytest.skip("this machine has a hard limit on the stack")
    assert on_files({"a.py": RAISES.format(size) + "print(3)"}, isolation=isolation)


def test_the_stack_then_keeps_the_size_that_the_judge_set(on_files, level):
    source = RAISES.format(-1) + "print(resource.getrlimit(resource.RLIMIT_STACK)[0] // (64 << 20) + 2)"
    assert on_files({"a.py": source}, memory_limit=64, isolation=level)


def test_where_python_cannot_set_the_stack_a_shell_does(monkeypatch):
    """As on macOS."""

    def refuse(*_):
        raise ValueError("current limit exceeds maximum limit")

    monkeypatch.setattr(resource, "setrlimit", refuse)
    command = confine.with_stack(["/bin/sh", "-c", 'test "$(ulimit -s)" = 33792'], 33 << 20)
    assert os.spawnv(os.P_WAIT, command[0], command) == 0


def including_itself(name, body):
    return f"#if !__INCLUDE_LEVEL__\n#include {name}\n{body}\n#else\n#include <stdio.h>\n#endif"


MAIN = f"int main() {{ {READ} {PRINT} }}"
USES_ADD = f'#include <stdio.h>\n#include <lib/add>\nint main() {{ {READ} printf("%d", add(a, b)); }}'
ADD = "static int add(int a, int b) { return a + b; }"
HABITS = {
    "cpp includes itself": {"a.cpp": including_itself("__FILE__", MAIN)},
    "c includes itself by name": {"a.c": including_itself('"a.c"', MAIN)},
    "cpp header with no ending": {"a.cpp": USES_ADD, "lib/add": '#include "lib/add.hpp"', "lib/add.hpp": ADD},
    "c headers further down": {"a.c": USES_ADD, "vendor/lib/add": '#include "add.inc"', "vendor/lib/add.inc": ADD},
    "c table in a text file": {"a.c": 'int n =\n#include "n.txt"\n;int main() { printf("%d", n); }', "n.txt": "3"},
    "cpp end pointer": {"a.cpp": '#include <bits/stdc++.h>\nint main() { std::vector<int> v(2); scanf("%d %d", &v[0], &v[1]); std::cout << std::accumulate(&v[0], &v[2], 0); }'},
}  # fmt: skip


@pytest.mark.parametrize("name", HABITS)
@pytest.mark.in_each_language
def test_a_contest_habit_works_in_a_program(on_files, name):
    report = on_files(HABITS[name])
    assert report.verdict == "AC", report.message


@pytest.mark.parametrize(
    "source",
    [
        including_itself("__FILE__", "int f(int n) { return n; }"),
        "#include <vector>\n#define all(v) &v[0], &v[v.size()]\nint f(int n) { std::vector<int> v(n); return std::vector<int>(all(v)).size(); }",
    ],
    ids=["includes itself", "end pointer"],
)
def test_a_contest_habit_works_in_a_cpp_function(as_function, source):
    report = as_function({"f.cpp": source})
    assert report.verdict == "AC", report.message


def test_a_compiled_file_is_not_taken_for_a_header(on_files):
    report = on_files({"a.c": f"#include <stdio.h>\n#if 0\n#include <queue>\n#endif\n{MAIN}", "queue": b"\x7fELF"})
    assert (report.verdict, report.other_files) == ("AC", {})


@pytest.mark.usefixtures("briefly")
def test_cpp_still_checks_an_index_that_scanf_writes_to(on_files):
    source = '#include <cstdio>\n#include <vector>\nint main() { std::vector<int> v(1); scanf("%d %d", &v[0], &v[1]); puts("3"); }'
    assert on_files({"a.cpp": source}).verdict == "RE"


UNSET = {
    "c buffer": ("a.c", "char s[80]; if (a > 5) scanf(\"%s\", s); b += s[0] != 0;"),
    "c large buffer": ("a.c", "char s[900000]; if (a > 5) scanf(\"%s\", s); b += s[0] != 0;"),
    "c sum": ("a.c", "int sum; sum += a; a = sum;"),
    "c malloc": ("a.c", "int* volatile p = malloc(8000); b += p[9];"),
    "cpp new": ("a.cpp", "int* volatile p = new int[2000]; b += p[9];"),
}  # fmt: skip


@pytest.mark.parametrize("name", UNSET)
@pytest.mark.in_each_language
@pytest.mark.sampled
def test_a_variable_that_is_never_set_does_not_pass_by_luck(on_files, name):
    file, statements = UNSET[name]
    source = f"#include <stdio.h>\n#include <stdlib.h>\nint main() {{ {READ} {statements} {PRINT} }}"
    report = on_files({file: source})
    assert (report.verdict, "before giving it a value" in report.message) == ("WA", True), report.message


SPARSE = "__attribute__((noinline)) int at(int n) {{ volatile int room[{}]; room[n] = n; return room[n]; }}\n"


@pytest.mark.parametrize("size", ["1000000", "1000000 + n"])
@pytest.mark.sampled
def test_the_garbage_costs_right_c_no_time_limit(on_files, size):
    main = f"int main() {{ {READ} for (int i = 0; i < 100000; i++) a = at(a); {PRINT} }}"
    report = on_files({"a.c": "#include <stdio.h>\n" + SPARSE.format(size) + main}, time_limit=0.2)
    assert report.verdict == "AC", report.message


def test_the_garbage_costs_right_c_no_memory_limit(on_files):
    heap = "volatile char* p = malloc(40 << 20); for (int i = 0; i < 40 << 20; i += 999) p[i] = 1;"
    main = f"int main() {{ {READ} {heap} a = at(a); {PRINT} }}"
    assert on_files(
        {"a.c": "#include <stdio.h>\n#include <stdlib.h>\n" + SPARSE.format(12_000_000) + main}, memory_limit=64
    )


@pytest.mark.slow
def test_the_garbage_costs_a_right_cpp_function_no_limit(as_function):
    source = SPARSE.format(1000000) + "int f(int n) { for (int i = 0; i < 100000; i++) n = at(n); return n; }"
    assert as_function({"f.cpp": source})


@pytest.mark.parametrize(
    "cells",
    [
        ["import asyncio\nasync def one(): return 1", "await asyncio.sleep(0)\nk = await one()", "def f(n): return k * n"],
        ["k = 1", "from __future__ import annotations", "def f(n: Unknown): return k * n"],
        ["  k = 1", "\n\n  j = 0", "def f(n): return k * n + j"],
    ],
    ids=["await", "a late __future__", "indented cells"],
)  # fmt: skip
def test_a_notebook_runs_as_its_cells_would(as_function, cells):
    report = as_function({"f.ipynb": notebook(*cells)})
    assert report.verdict == "AC", report.message


def test_an_error_in_a_later_cell_keeps_its_line(as_function):
    report = as_function({"f.ipynb": notebook("x = 1\ny = 2", "\ndef f(n):\n    return 1 // 0")})
    assert "f.ipynb, code cell 2, line 3: return 1 // 0" in report.message


def test_a_notebook_with_await_may_be_a_whole_program(on_files):
    assert on_files({"a.ipynb": notebook("import asyncio\nawait asyncio.sleep(0)", "input(); print(3)")})
