"""Declared relations: reading them, building inputs within them, and shrinking within them."""

import re
from itertools import product
from statistics import median

import pytest

from dice_judge import JudgeError
from dice_judge.judging.explain.shrink import shrink
from dice_judge.problem import yaml_nodes
from dice_judge.problem.generation import cases_of, every_input
from dice_judge.problem.signature_problem import SignatureProblem
from dice_judge.problem.signatures.constraints import read_params
from dice_judge.problem.signatures.signature import Signature
from dice_judge.problem.types import INT
from support import ECHO, cli, problem_in, write

N = "{name: n, type: int, range: [1, 30]}"
PERMUTATION = f"{N}, {{name: a, type: 'int[]', length: n, range: [0, n - 1], distinct: true}}"
PARALLEL = (
    "{name: a, type: 'int[]', length: [1, 40], range: [1, 9]}, {name: b, type: 'char[]', length: len(a), alphabet: xy}"
)
GRID = "{name: g, type: 'int[][]', length: [1, 12], item_length: [1, 12], range: [0, 3], rectangular: true}"
MAZE = f"{N}, {{name: m, type: int, range: [1, 9]}}, {{name: g, type: 'String[]', length: n, item_length: m, alphabet: '.#'}}"
EDGES = f"{N}, {{name: u, type: 'int[]', length: n - 1, range: [1, n]}}, {{name: v, type: 'int[]', length: len(u), range: [1, n]}}"
SET = "{name: a, type: 'int[]', length: [1, 50], range: [1, 60], distinct: true, sorted: true}"
WORDS = "{name: a, type: 'String[]', length: [0, 50], item_length: [1, 4], alphabet: abc, distinct: true, rectangular: true}"
INDEX = "{name: a, type: 'double[]', length: [1, 9], range: [-1, 1]}, {name: x, type: double, range: [min(a), max(a)]}"
CUBE = (
    "{name: c, type: 'boolean[][][]', length: [0, 3], item_length: [0, 3], item_item_length: [1, 2], rectangular: true}"
)


def signature(params):
    return Signature(ECHO, read_params(yaml_nodes.parse("p", f"[{params}]".encode())), INT)


def generated(folder, params, more="generated: 150", hooks=None):
    write(folder, {"cases/a.yaml": ""})
    problem = SignatureProblem(
        problem_in(folder, f"params: [{params}]\nreturns: int\n{more}", "def f(*args): return 0", hooks=hooks)
    )
    return [problem.signature.decode_args(case.request) for case in cases_of(problem, problem.spec.generating[0], 0)]


def are_equal(values):
    return len(set(values)) <= 1


@pytest.mark.parametrize(
    ("params", "holds", "longest"),
    [
        (PERMUTATION, lambda n, a: sorted(a) == list(range(n)), 30),
        (PARALLEL, lambda a, b: len(a) == len(b), 40),
        (GRID, lambda g: are_equal(map(len, g)), 12),
        (MAZE, lambda n, m, g: list(map(len, g)) == [m] * n, 30),
        (EDGES, lambda n, u, v: len(u) == len(v) == n - 1 and all(1 <= end <= n for end in u + v), 29),
        (SET, lambda a: a == sorted(set(a)), 50),
        (WORDS, lambda a: len(set(a)) == len(a) and are_equal(map(len, a)), 50),
        (INDEX, lambda a, x: min(a) <= x <= max(a), 9),
        (CUBE, lambda c: are_equal(map(len, c)) and are_equal(len(row) for plane in c for row in plane), 3),
    ],
)
def test_inputs_are_built_within_the_relations_and_reach_their_bounds(tmp_path, params, holds, longest):
    inputs = generated(tmp_path, params)
    assert len(inputs) == 150 and all(holds(*args) for args in inputs)
    lengths = [len(next(value for value in args if isinstance(value, list))) for args in inputs]
    assert (max(lengths), median(lengths) >= longest / 6) == (longest, True)
    assert list(signature(params).missed_bounds(inputs)) == []


def test_even_two_cases_are_the_largest_and_the_smallest(tmp_path):
    inputs = generated(tmp_path, PERMUTATION.replace("30", "100000"), "generated: 2")
    assert [n for n, _ in inputs] == [100_000, 1]


def test_a_bound_that_depends_is_named_by_its_formula():
    pair = signature(f"{N}, {{name: k, type: int, range: [0, n - 1]}}")
    assert list(pair.missed_bounds([(1 + 1, 0), (30, 5)])) == [("n", "a value", 1), ("k", "a value", "n - 1")]


@pytest.mark.parametrize(
    ("params", "args", "words"),
    [
        (PERMUTATION, (2, [0]), "a has 1 element; allowed: n, which is 2"),
        (PERMUTATION, (2, [0, 2]), "a[1] is 2; allowed: 0 to n - 1, so 0 to 1"),
        (PERMUTATION, (2, [1, 1]), "a must be distinct, but holds 1 twice"),
        (SET, ([2, 1],), "a must be sorted, but a[1] is less"),
        (GRID, ([[1], [1, 2]],), "g must be rectangular, but has rows of length 1 and 2"),
        (INDEX.replace("[1, 9]", "[0, 9]"), ([], 0.0), "a formula in the constraints of x has no value"),
    ],
)
def test_an_illegal_input_names_its_constraint(params, args, words):
    assert words in signature(params).violation(args)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("10**3 - n", 993),
        ("n * (n - 1) // 2", 21),
        ("-n % 4", 1),
        ("max(2, n, 3)", 7),
        ("abs(3 - n)", 4),
        ("1e3 + n", 1007),
    ]
    + [("sum(a)", 9), ("min(a) + max(a)", 9), ("len(a) * a[1]", 10), ("n" + "+0" * 99 + " ", 7), ("\u2212n", -7)],
)
def test_a_formula(text, value):
    params = f"{N}, {{name: a, type: 'int[]', range: [0, 9]}}, {{name: k, type: int, range: '{text}'}}"
    assert signature(params).type_after((7, [4, 5])).bounds == (value, value)


@pytest.mark.parametrize(
    ("constraint", "words"),
    [
        ("range: [0, m]", "m is not one of the earlier parameters (n, s)"),
        ("range: [0, k]", "k is not one of the earlier"),
        ("range: [0, later]", "bound the later of two parameters by the earlier"),
        ("range: [0, 's[i]']", "an index must be a number"),
        ("range: [0, s]", "its length is len(s)"),
        ("range: [0, 10^9]", "write a power as `**`"),
        ("range: [0, n / 2]", "write `//`"),
        ("range: [0, min(n, 5)]", "put quotes around"),
        ("range: [0, 9 // len(s)]", "a divisor must always be 1 or more"),
        ("range: [0, 9**9**9]", "too large"),
        ("range: [0, 2**31]", "range[1] is 2147483648"),
        ("range: [0, 1e999 * n]", "too large"),
        ("range: [n + 30, 5]", "must be [lowest, highest]"),
        ("range: [0, 'n" + "+0" * 100 + "']", "limit of 200 characters"),
        ("range: [0, \"__import__('os').mkdir('made')\"]", "it may have numbers"),
        ("range: [0, 'n.real']", "it may have numbers"),
        ("range: [0, '" + "(" * 99 + "n" + ")" * 99 + "[']", "no number or formula"),
        ("length: n * 33334", "can reach 1,000,020, above the limit of 1,000,000"),
        ("rectangular: true", "type int[] takes no `rectangular`"),
        ("distinct: maybe", "type boolean"),
    ],
)
def test_a_faulty_constraint_names_its_cause(constraint, words):
    with pytest.raises(JudgeError, match=rf"^p:1: .*{re.escape(words)}"):
        signature(f"{N}, {{name: s, type: String}}, {{name: k, type: 'int[]', {constraint}}}")


def test_the_deepest_type_fits_a_case_file(tmp_path):
    lengths = ", ".join(f"{'item_' * level}length: 1" for level in range(16))
    spec = f"params: [{{name: a, type: 'int{'[]' * 16}', {lengths}}}]\nreturns: int{'[]' * 16}\ngenerated: 5"
    problem_in(tmp_path, spec, "def f(a): return a")
    write(
        tmp_path,
        {"cases/a.yaml": f"cases: [{{id: a, args: {{a: {'[' * 16}1{']' * 16}}}}}]", "w.py": "def f(a): return []"},
    )
    assert cli("run", tmp_path / "solution/f.py", "--problem", tmp_path, "--no-bench").returncode == 0
    assert f"f({'[' * 16}3{']' * 16})" in cli("run", tmp_path / "w.py", "--problem", tmp_path).stdout
    with pytest.raises(JudgeError, match="limit of 16 levels"):
        signature(f"{{name: a, type: 'int{'[]' * 17}'}}")


@pytest.mark.parametrize("flags", list(product(["false", "true"], repeat=3)))
def test_enumeration_gives_exactly_the_legal_inputs(flags):
    plain = "{name: n, type: int, range: [0, 2]}, {name: a, type: 'int[][]', length: [0, 3], item_length: [0, 2], range: [1, %s]"
    shaped = signature(plain % "n" + ", distinct: {}, sorted: {}, rectangular: {}}}".format(*flags))
    legal = [args for args in every_input(signature(plain % "2" + "}"), 10_000) if not shaped.violation(args)]
    assert sorted(every_input(shaped, len(legal))) == sorted(legal)
    assert every_input(shaped, len(legal) - 1) is None


@pytest.mark.parametrize(
    ("highest", "more", "count"),
    [(10_000, "", 10_000), (10_001, "", 3000), (50, "generated: 50", 50), (51, "generated: 50", 50)],
)
def test_a_small_space_is_played_whole(tmp_path, highest, more, count):
    assert len(set(generated(tmp_path, f"{{name: year, type: int, range: [1, {highest}]}}", more))) == count


def test_where_narrows_what_depends_on_it_and_the_hook_learns_the_group(tmp_path):
    hooks = "def generate(rng, group):\n  assert group == 'small'\n  yield 30, list(range(30))\n  yield 4, [3, 1, 0, 2]"
    inputs = generated(tmp_path, PERMUTATION, "groups: {small: {generated: 20, where: {n: [3, 6]}}}", hooks)
    assert inputs == [(4, [3, 1, 0, 2])]
    inputs = generated(tmp_path, PERMUTATION, "groups: {small: {generated: 60, where: {n: [3, 6]}}}", "")
    assert {n for n, _ in inputs} == {3, 4, 5, 6}


def test_constraints_that_nothing_meets(tmp_path):
    with pytest.raises(JudgeError, match="found no input within the constraints"):
        generated(tmp_path, "{name: a, type: 'int[]', length: 5, range: [1, 4], distinct: true}")


@pytest.mark.parametrize(
    ("params", "fails", "smallest"),
    [
        (PERMUTATION, lambda n, a: any(a[i] > a[i + 1] > a[i + 2] for i in range(n - 2)), (3, [2, 1, 0])),
        (PARALLEL, lambda a, b: (7, "y") in zip(a[1:], b[1:], strict=True), ([1, 7], ["x", "y"])),
        (GRID, lambda g: any(row[1:].count(3) for row in g[1:]), ([[0, 0], [0, 3]],)),
        (MAZE, lambda n, m, g: any("#.#" in row for row in g), (1, 3, ["#.#"])),
        (EDGES, lambda n, u, v: any(x > y for x, y in zip(u, v, strict=True)), (2, [2], [1])),
        (SET, lambda a: len(a) > 2, ([1, 2, 3],)),
        (INDEX, lambda a, x: x > 0.5, ([1.0], 1.0)),
    ],
)
def test_shrinking_keeps_inputs_legal_and_ends_small(tmp_path, params, fails, smallest):
    related = signature(params)
    start = max(
        (args for args in generated(tmp_path, params, "generated: 40") if fails(*args)),
        key=lambda args: len(repr(args)),
    )

    def first_failing(inputs):
        return next((args for args in inputs if fails(*args)), None)

    assert shrink(related, start, lambda args: not related.violation(args), first_failing) == (smallest, True)
