"""Shrinking, the walkthrough, the diagnosis, --seed, --exhaustive, and the audit."""

import shutil

import pytest

from dice_judge.judging.explain.shrink import BUDGET, shrink
from dice_judge.problem.types import INT, TYPES
from dice_judge.problem.types.lengths import Length
from dice_judge.problem.types.strings import String
from support import FINDS_SLIPS, RIGHT, WRONG, baseline, changed, cli, edit, signature_of, solution, write


@pytest.fixture
def tracing(problem):
    """Dice with a walkthrough, but with no clear inputs and no slips."""
    return write(
        problem,
        {
            "solution/hooks.py": "from dice_hooks.games import generate\nfrom dice_hooks.walkthrough import explain, trace"
        },
    )


@pytest.mark.parametrize(
    ("source", "players", "rolls", "marked", "diagnosis"),
    [
        (
            changed("repeats * face", "min(repeats, 20) * face"),
            3,
            [1] * 22,
            21,
            "first differ after roll 22. The cause may lie earlier",
        ),
        (
            changed("+= base + face", "+= base + face + (face == 4)"),
            3,
            [4, 4] + [1] * 8,
            1,
            "first differ after roll 2.",
        ),
        (
            changed("% iNumberOfPlayers", "% min(iNumberOfPlayers, 8)"),
            9,
            [2] + [1] * 9,
            1,
            "first differ after roll 2.",
        ),
        (
            changed("in dieRolls", "in dieRolls[:-1]", changed("(face + 1) // 2", "face")),
            3,
            [1] * 10,
            0,
            "already wrong for a game of one roll",
        ),
        (changed("* iNumberOfPlayers", "* (iNumberOfPlayers + 2)"), 3, [1] * 10, 0, "5 scores for 3 players"),
    ],
    ids=["cap", "one face", "many players", "two faults", "length"],
)
@pytest.mark.sampled
def test_without_a_match_the_diagnosis_says_what_the_evidence_shows(
    judge, tracing, source, players, rolls, marked, diagnosis
):
    report = judge("python", source, problem=tracing)
    assert report.counterexample.args == {"iNumberOfPlayers": players, "dieRolls": rolls}
    assert (report.mistake, report.walkthrough.marked) == (None, marked)
    assert diagnosis in report.diagnosis


def test_a_second_rare_fault_voids_the_match(judge):
    source = changed("return scores", "return scores[::-1] if dieRolls == [6] * 50 else scores", WRONG)
    assert judge("python", WRONG).mistake == "multiplier_too_high"
    assert judge("python", source).mistake is None


@pytest.mark.parametrize(
    "refusal", ["raise ValueError", "return []", "return [0] * iNumberOfPlayers", "return", "exit()"]
)
@pytest.mark.sampled
def test_refusing_short_games_is_no_fault_and_misleads_no_hint(judge, tracing, refusal):
    source = solution("python", f"if len(dieRolls) < 10: {refusal}")
    assert judge("python", source).verdict == "AC"
    report = judge("python", changed("+= base + face", "+= base + face + 7", source), problem=tracing)
    assert (report.verdict, report.walkthrough.marked, report.diagnosis) == ("WA", None, None)


def test_a_crash_on_a_one_roll_prefix_is_not_marked(judge):
    assert judge("python", changed("scores = [0]", "dieRolls[1]; scores = [0]", WRONG)).walkthrough.marked == 2


def test_shrinking_keeps_the_kind_of_failure(judge, tracing):
    first = "if dieRolls[0] == 3: raise KeyError\nif dieRolls[0] == 1: raise ValueError\nif dieRolls[0] == 2: return []"
    report = judge("python", solution("python", first), problem=tracing)
    assert (report.message.split()[0], report.counterexample.args["dieRolls"]) == ("KeyError", [3] + [1] * 9)


@pytest.mark.usefixtures("briefly")
def test_the_printed_call_compiles_in_the_submissions_language(judge, language):
    wrong = changed("repeats * face", "face", baseline(language))
    call = judge(language, wrong).counterexample.call
    members = {"python": f"def t(self): {call}", "javascript": f"t() {{ {call}; }}"}.get(
        language, f"void t() {{ {call}; }}"
    )
    assert judge(language, solution(language, members=members)).verdict == "AC"


@pytest.mark.parametrize(
    ("types", "start", "fails", "smallest"),
    [
        ([TYPES["long"]], (2**62 + 12345,), lambda a: a > 10**12, (10**12 + 1,)),
        ([INT.between(-50, -3)], (-40,), lambda a: True, (-3,)),
        ([TYPES["double"]], (123456.789,), lambda a: a > 0.5, (1.0,)),
        ([String("xyz", Length((2, 9)))], ("zzyxyz",), lambda a: "y" in a, ("yx",)),
        ([TYPES["String[]"]], (["cat", "dog", "bird"],), lambda a: any("o" in s for s in a), (["o"],)),
        ([TYPES["boolean[]"]], ([True] * 9,), lambda a: sum(a) > 1, ([True, True],)),
        ([TYPES["int[]"]], ([9, 4, 9, 1],), lambda a: len(set(a)) < len(a), ([0, 0],)),
        (
            [TYPES["int"], TYPES["int[]"], TYPES["char[]"]],
            (3, [5, 6, 7], ["p", "q", "r"]),
            lambda n, a, b: n == len(a) == len(b) and "q" in b,
            (1, [0], ["q"]),
        ),
    ],
)
def test_shrinking_any_type(types, start, fails, smallest):
    assert shrink(
        signature_of(types), start, lambda _: True, lambda inputs: next((i for i in inputs if fails(*i)), None)
    ) == (smallest, True)


@pytest.mark.parametrize(("needed", "is_smallest"), [(2, True), (60_000, False)])
def test_shrinking_the_longest_array_deletes_first_and_keeps_to_its_budget(needed, is_smallest):
    tried = []

    def first_failing(inputs):
        tried.extend(len(array) for (array,) in inputs)
        return next((args for args in inputs if sum(args[0]) >= needed), None)

    (array,), reached_end = shrink(signature_of([TYPES["int[]"]]), ([1] * 100_000,), lambda _: True, first_failing)
    assert (reached_end, sum(array) >= needed, len(array) <= 1.1 * needed) == (is_smallest, True, True)
    assert sum(tried) <= BUDGET


@pytest.mark.slow
def test_the_same_seed_gives_the_same_report_and_another_other_games(judge):
    reports = [judge("python", WRONG, seed=seed).to_json() for seed in (5, 5, 6)]
    assert reports[0] == reports[1]
    assert reports[0]["groups"] != reports[2]["groups"]


@pytest.mark.usefixtures("briefly")
@pytest.mark.slow
def test_exhaustive_finds_a_fault_at_one_move_that_a_default_run_misses(judge):
    planted = "scores[player] += (iNumberOfPlayers, player, previous, repeats, face) == (9, 5, 4, 33, 1)"
    source = changed("in dieRolls:\n", f"in dieRolls:\n            {planted}\n")
    assert judge("python", source, problem=None).verdict == "AC"
    report = judge("python", source, problem=None, exhaustive=True)
    assert (report.verdict, report.coverage) == ("WA", {"played": 88_392, "total": 88_392})
    assert report.counterexample.args["dieRolls"][-35:] == [4] * 34 + [1]
    # Coverage counts only the games that were run.
    assert judge("python", solution("python", "b'x' * 2**29"), problem=None, exhaustive=True).coverage["played"] < 200


@pytest.mark.parametrize(
    "step",
    [
        "play_clear_inputs",
        "read_slips",
        "clearest_failure",
        "find_pattern",
        "find_relation",
        "own_run",
        "relevant",
        "counterexample_of",
        "what_happened",
        "walk_through",
        "matching_mistake",
    ],
)
@pytest.mark.sampled
def test_a_step_of_the_explanation_that_fails_changes_no_verdict(judge, monkeypatch, step):
    whole = judge("python", WRONG)
    monkeypatch.setattr(f"dice_judge.judging.explain.{step}", None)
    report = judge("python", WRONG)
    assert (report.verdict, report.score, report.groups) == ("WA", whole.score, whole.groups)
    assert [note.partition(":")[0] for note in report.notes] == ["The explanation is incomplete"]
    assert report.message and report.diagnosis  # The other steps still did their part.


BROKEN_HOOK = "def trace(*args): return 1 / 0"


@pytest.mark.parametrize(
    "hook", [BROKEN_HOOK, "from dice_hooks.walkthrough import trace; explain = lambda *args: 1 / 0"]
)
def test_a_broken_hook_costs_the_walkthrough_and_names_its_line(judge, problem, hook):
    report = judge("python", WRONG, problem=write(problem, {"solution/hooks.py": f"{hook}\n{FINDS_SLIPS}"}))
    assert (report.verdict, report.walkthrough, report.mistake) == ("WA", None, "multiplier_too_high")
    assert "hooks.py:1: ZeroDivisionError" in report.notes[0]


@pytest.fixture
def small(problem):
    """Dice with one known mistake and no other language."""
    shutil.rmtree(problem / "solution/known")
    for path in (problem / "solution").glob("Dice.[!p]*"):
        path.unlink()
    write(problem, {"solution/hooks.py": "from dice_hooks.games import generate"})
    return write(problem, {"solution/known/WA/high.py": '"""Too high."""\n' + WRONG})


def test_a_catalogued_mistake_is_named_before_the_hooks_slip(judge, small):
    report = judge("python", WRONG, problem=write(small, {"solution/hooks.py": FINDS_SLIPS}))
    assert (report.mistake, report.mistakes) == ("high", [{"name": "high", "sentence": "Too high."}])


def test_a_sound_problem_passes_the_audit(small):
    assert cli("check", "--problem", small).returncode == 0


ONE_SLIP = "from Dice import Dice\ndef known_slips(): return [('mine', {})]"
DEAF = "import random, dice_hooks.games\ndef generate(rng): return dice_hooks.games.generate(random.Random({}))"


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"solution/known/WA/right.py": RIGHT}, "right.py gets AC, not WA"),
        ({"solution/known/AC/wrong.py": WRONG}, "wrong.py gets WA, not AC"),
        (
            {"solution/known/WA/rare.py": solution("python", "if len(dieRolls) in range(39, 43): return []")},
            "passes every case",
        ),
        ({"solution/known/WA/twin.py": '"""The same."""\n' + WRONG}, "not diagnosed as itself"),
        ({"solution/hooks.py": DEAF.format(1)}, "another seed gives the same"),
        ({"solution/hooks.py": DEAF.format("")}, "the same seed gives different"),
        ({"solution/hooks.py": BROKEN_HOOK}, "hooks.py:1: ZeroDivisionError"),
        ({"solution/hooks.py": ONE_SLIP.format("Dice().getScores")}, "the slip mine passes every case"),
        ({"solution/hooks.py": FINDS_SLIPS + ONE_SLIP.format("lambda *_: [1]")}, "mine is diagnosed as nothing"),
    ],
    ids=range(9),
)
@pytest.mark.sampled
def test_the_audit_fails(small, files, words):
    result = cli("check", "--problem", write(small, files))
    assert (result.returncode, words in result.stdout) == (2, True), result.stdout


def test_the_audit_fails_on_a_bound_that_is_never_reached(small):
    edit(small / "problem.yaml", "[3, 10]", "[3, 11]")
    write(small, {"solution/hooks.py": "def validate(players, rolls): return 'no' if players > 10 else None"})
    result = cli("check", "--problem", small)
    assert (result.returncode, "iNumberOfPlayers at its bound 11" in result.stdout) == (2, True)
