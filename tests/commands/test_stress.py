"""`stress`, through the real command."""

import json

import pytest

from support import RIGHT, WRONG, cli, need_language, write

SEEDED = "import random, sys\nrandom.seed(sys.argv[1])\n"
TESTS = (
    SEEDED
    + """count = random.randint(1, 6)
print(count)
for _ in range(count):
    length = random.randint(1, 9)
    print(length)
    print(*[random.randint(-10**9, 10**9) for _ in range(length)])
"""
)
EACH_TEST = "for _ in range(int(input())):\n    input(); a = list(map(int, input().split())); print({})"
TREE = """from random import *
import sys; seed(sys.argv[1])
n = randint(2, 40)
names = sample(range(1, n + 1), n)
edges = [(names[randrange(i)], names[i]) for i in range(1, n)]
shuffle(edges)
print(n)
for edge in edges: print(*edge)
"""
DEGREES = """n = int(input())
ends = [word for _ in range(n - 1) for word in input().split()]
assert len(set(ends)) == n
print({})
"""
GRID = """import random, sys
rng = random.Random(int(sys.argv[1]))
rows, columns = rng.randint(1, 9), rng.randint(1, 9)
print(rows, columns)
for _ in range(rows): print("".join(rng.choices(".#", k=columns)))
"""
NUMBER = SEEDED + "print(random.randrange(1000))"
ECHO = "print(input())"


def stress(folder, solution, brute, generator, *more):
    write(folder, {"a.py": solution, "brute.py": brute, "gen.py": generator})
    result = cli("stress", "a.py", "brute.py", "--gen", "gen.py", "--json", "r.json", *more, cwd=folder)
    return result, json.loads((folder / "r.json").read_text())


@pytest.mark.parametrize(
    ("solution", "brute", "generator", "verdict", "smallest"),
    [
        (EACH_TEST.format("max(0, *a)"), EACH_TEST.format("max(a)"), TESTS, "WA", "1\n1\n-1\n"),
        (EACH_TEST.format("a[-1] // (len(a) < 3)"), EACH_TEST.format("a[-1]"), TESTS, "RE", "1\n3\n0 0 0\n"),
        ("print('##' in open(0).read())", "print(False)", GRID, "WA", "1 2\n##\n"),
        ("n = int(input()); print(min(n, 616))", ECHO, NUMBER, "WA", "617\n"),
    ],
)
@pytest.mark.sampled
def test_a_python_generators_input_is_shrunk(tmp_path, solution, brute, generator, verdict, smallest):
    result, report = stress(tmp_path, solution, brute, generator)
    assert (result.returncode, report["verdict"], report["counterexample"]["call"]) == (1, verdict, smallest)
    assert report["cases"]["total"] == report["cases"]["passed"] + 1 == int(report["counterexample"]["case"].split()[1])
    assert smallest in result.stdout
    assert [path.read_text() for path in tmp_path.glob("stress-a/*.in")] == [smallest]
    again = [cli("run", name, "--problem", "stress-a", cwd=tmp_path).returncode for name in ("a.py", "brute.py")]
    assert again == [1, 0]


@pytest.mark.slow
def test_a_tree_stays_a_tree(tmp_path):
    degree = "max(map(ends.count, ends))"
    _, report = stress(tmp_path, DEGREES.format(f"min(2, {degree})"), DEGREES.format(degree), TREE)
    count, *ends = report["counterexample"]["call"].split()
    assert (count, sorted(map(ends.count, "1234"))) == ("4", [1, 1, 1, 3])


@pytest.mark.slow
def test_a_compiled_generator_gives_the_smallest_of_many(tmp_path):
    need_language("c")
    generator = '#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char** a) { for (n = 30 - atoi(a[1]) % 30; n; n--) puts("1"); }'
    write(tmp_path, {"gen.c": generator, "tests/1.in": "1\n", "tests/1.out": "1\n"})
    count = "print(min({}, len(open(0).read().split())))"
    _, report = stress(tmp_path, count.format(24), count.format(99), "", "--gen", "gen.c", "--problem", "tests")
    assert (report["cases"]["total"], report["counterexample"]["call"]) == (1, "1\n" * 25)
    assert len(list(tmp_path.glob("tests/stress-*"))) == 2


@pytest.mark.slow
def test_a_time_out_is_a_finding_and_the_generator_needs_no_seed(tmp_path):
    hangs = "import time\nwhile time.process_time() < 9: pass"
    result, report = stress(
        tmp_path, hangs, ECHO, "import random; print(random.randrange(1000))", "--time-limit", "0.1", "--save", "here"
    )
    assert (result.returncode, report["verdict"], report["line"]) == (1, "TLE", 2)
    assert [path.read_text() for path in tmp_path.glob("here/*")] == ["0\n", "0\n"]


def test_without_a_difference_it_ends_with_0_and_saves_nothing(tmp_path):
    close = "print(int(input()) + 1e-5)"
    result, report = stress(tmp_path, close, ECHO, "print(7)", "--seconds", "1", "--tolerance", "1e-4")
    assert (result.returncode, report["verdict"], list(tmp_path.glob("stress*"))) == (0, "AC", [])
    assert f"No difference on {report['cases']['total']:,} inputs." in result.stdout
    assert report["cases"]["total"] == 1 or "Only 1 of the inputs" in result.stdout


@pytest.mark.parametrize(
    ("brute", "generator", "words"),
    [
        ("\n1 / 0", NUMBER, 'brute.py:2: the brute force (BRUTE) failed on the input of seed 1, "'),
        (ECHO, "pass", "failed on the input of seed 1, which is empty: EOFError"),
        (ECHO, "import numpy", "must lie beside the file"),
        ("x = = 1", NUMBER, "brute.py:1: the brute force (BRUTE) failed to compile"),
        (ECHO, "import sys\nprint(1 // (int(sys.argv[1]) - 3))", "gen.py:2: the generator (GEN) failed on the seed 3"),
        (ECHO, "x = = 1", "gen.py:1: the generator (GEN) failed to compile"),
    ],
)
@pytest.mark.sampled
def test_a_fault_of_the_others_is_an_error_that_says_whose(tmp_path, brute, generator, words):
    result, report = stress(tmp_path, ECHO, brute, generator)
    assert (result.returncode, report["verdict"], words in result.stderr) == (2, "JE", True), result.stderr


def test_a_solution_that_does_not_compile_is_rejected(tmp_path):
    result, report = stress(tmp_path, "x = = 1", ECHO, NUMBER)
    assert (result.returncode, report["verdict"], report["line"]) == (1, "CE", 1)


def test_the_constraints_generate_and_the_brute_force_answers(tmp_path, quick):
    write(tmp_path, {"right.py": RIGHT, "wrong.py": WRONG})
    assert cli("stress", "wrong.py", "wrong.py", "--problem", quick, "--seconds", "0.2", cwd=tmp_path).returncode == 0
    assert cli("stress", "wrong.py", "right.py", "--problem", quick, cwd=tmp_path).returncode == 1
    again = cli(
        "run", "right.py", "--problem", quick, "--cases", "stress-wrong/stress.yaml", "--no-bench", cwd=tmp_path
    )
    assert (again.returncode, "--cases 1/1" in again.stdout) == (0, True)


def test_programs_without_a_generator_are_not_taken_for_solutions_of_dice(tmp_path):
    result = cli("stress", "a.py", "a.py", cwd=write(tmp_path, {"a.py": ECHO}))
    assert (result.returncode, "--gen GEN" in result.stderr) == (2, True)
