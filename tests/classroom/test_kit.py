"""A kit gives nothing away: no table of its cases passes, and it neither holds nor betrays a hidden case."""

import pytest

from dice_judge.model import Options
from dice_judge.problem.loading import load_problem, load_suite
from support import problem_in, quick_cli, write

SQUARE = "def f(n): return n * n"
EXAMPLES = {"examples": [{"args": {"n": 3}}]}


def spec(highest, more=""):
    return f"params: [{{name: n, type: int, range: [0, {highest}]}}]\nreturns: int\n{more}"


def kit_of(problem, *options, name="kit"):
    """Its answers, each under its input."""
    result = quick_cli("kit", problem.parent / name, "--problem", problem, *options)
    assert result.returncode == 0, result.stderr
    cases = load_suite(load_problem(problem.parent / name), Options()).cases
    return {int(case.request): int(case.answer) for case in cases}


@pytest.mark.parametrize(
    ("highest", "more", "reference", "cases"),
    [
        (40_000, "generated: 200", SQUARE, EXAMPLES),
        (100, "", SQUARE, EXAMPLES),
        (100, "", "def f(n): return int(n in (17, 71))", EXAMPLES),
        (100, "generated: 0", SQUARE, {**EXAMPLES, "more": [{"args": {"n": n}} for n in range(4, 10)]}),
    ],
    ids=["many inputs", "few inputs", "a rare answer", "only case files"],
)
@pytest.mark.usefixtures("briefly")
@pytest.mark.sampled
def test_a_table_of_its_cases_passes_at_home_but_not_in_grade(judge, tmp_path, highest, more, reference, cases):
    problem = problem_in(tmp_path / "p", spec(highest, more), reference, cases)
    answers = kit_of(problem)
    table = f"TABLE = {answers}\ndef f(n): return TABLE.get(n, 0)"
    assert [judge("f.py", table, problem=one).verdict for one in (tmp_path / "kit", problem)] == ["AC", "WA"]
    assert answers[3] == (9 if reference == SQUARE else 0)


def test_kits_of_many_seeds_do_not_add_up_to_every_input(tmp_path):
    problem = problem_in(tmp_path / "p", spec(100), SQUARE, EXAMPLES)
    assert len(set().union(*(kit_of(problem, "--seed", seed, name=f"kit{seed}") for seed in range(3)))) == 51


@pytest.mark.parametrize("group", ["{hidden: true}", "{hidden: true, generated: 10}"])
def test_hidden_inputs_are_lost_among_the_others_that_it_lacks(tmp_path, group):
    cases = {**EXAMPLES, "exam": [{"args": {"n": n}} for n in (0, 42, 100)]}
    problem = problem_in(
        tmp_path / "p", spec(100, f"groups: {{examples: 1, generated: 1, exam: {group}}}"), SQUARE, cases
    )
    hidden = {int(case.request) for case in load_suite(load_problem(problem), Options()).hidden_part.cases} - {3}
    lacking = set(range(101)) - set(kit_of(problem))
    assert {0, 42, 100} <= hidden < lacking
    assert len(lacking) > 3 * len(hidden)


@pytest.mark.parametrize("options", ["generated: 500", "generated: 70", "generated: 20, where: {n: [91, 100]}"])
def test_a_group_that_cannot_be_kept_secret_is_refused(tmp_path, options):
    groups = f"groups: {{examples: 1, generated: 1, exam: {{hidden: true, {options}}}}}"
    result = quick_cli(
        "kit", tmp_path / "kit", "--problem", problem_in(tmp_path / "p", spec(100, groups), SQUARE, EXAMPLES)
    )
    assert (result.returncode, (tmp_path / "kit").exists()) == (2, False)
    assert "the group exam cannot be kept secret: the problem has only 101 inputs" in result.stderr


def test_a_narrow_hidden_group_among_many_inputs_is_secret(tmp_path):
    groups = "generated: 50\ngroups: {examples: 1, generated: 1, exam: {hidden: true, generated: 20, where: {n: [39990, 40000]}}}"
    assert max(kit_of(problem_in(tmp_path / "p", spec(40_000, groups), SQUARE, EXAMPLES))) < 39_990


def files_of(*names):
    return {f"{name}.{ending}": f"{name}\n" for name in names for ending in ("in", "out")}


def shipped(tmp_path, files):
    result = quick_cli("kit", tmp_path / "kit", "--problem", write(tmp_path / "p", files))
    assert result.returncode == 0, result.stderr
    return {case.id.removeprefix("sample/") for case in load_problem(tmp_path / "kit").suite.cases}, result.stdout


@pytest.mark.parametrize(
    "name", ["Secret/1", "hidden/1", "PRIVATE/1", "more/hidden_tests/1", "hiddenTests/1", "privatetests/1", "secret2", "a/my-hidden-3"]
)  # fmt: skip
def test_test_files_that_are_named_as_hidden_stay_behind(tmp_path, name):
    assert shipped(tmp_path, files_of("1 a", "secretary/1", name))[0] == {"1 a", "secretary/1"}


def test_where_nothing_is_hidden_half_of_the_test_files_stay_behind_but_no_sample(tmp_path):
    cases, said = shipped(tmp_path, files_of("sample-1", "sample-2", *"1234"))
    assert (len(cases), {"sample-1", "sample-2"} < cases) == (4, True)
    assert "Kept back 2 of the 6 cases" in said


@pytest.mark.parametrize("name", ["data/sample/1.ans", "attachments/tool.py", "statement/problem.en.md"])
def test_a_link_that_leaves_the_problem_is_refused(tmp_path, name):
    files = {f"data/{group}/1.{ending}": "1" for group in ("sample", "secret") for ending in ("in", "ans")}
    folder = write(tmp_path / "p", {**files, name: "", "inside": "1", ".timelimit": "1"})
    write(tmp_path, {"decoy": "private"})
    for target, status in ((tmp_path / "decoy", 2), (folder / "inside", 0)):
        (folder / name).unlink()
        (folder / name).symlink_to(target)
        result = quick_cli("kit", tmp_path / "kit", "--problem", folder)
        assert (result.returncode, (tmp_path / "kit").exists()) == (status, not status)
        assert (f"{name}: a link leads out of the problem" in result.stderr) == bool(status)
