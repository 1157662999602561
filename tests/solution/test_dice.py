"""The problem itself: reference, generator, moves and trace."""

import random
import runpy

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from solution.Dice import Dice

from dice_judge.problem.generation import generate
from dice_judge.problem.signature_problem import SignatureProblem
from solution import hooks
from support import ROOT

PROBLEM = SignatureProblem()
BY_RUNS = runpy.run_path(str(ROOT / "solution/known/AC/by_runs.py"))["Dice"]
runs = st.lists(st.tuples(st.integers(1, 6), st.integers(1, 3) | st.integers(1, 50)), min_size=10, max_size=50)
games = st.tuples(st.integers(3, 10), runs.map(lambda runs: [face for face, n in runs for _ in range(n)][:50]))


@pytest.mark.parametrize(
    ("players", "rolls", "scores"),
    [
        (5, "34444662155", [39, 2, 0, 1, 13]),
        (5, "3444662155", [27, 2, 0, 1, 13]),
        (3, "2563132556", [5, 5, 17]),
        (5, "1121353312211", [5, 5, 3, 2, 10]),
        (10, "53565221636", [3, 2, 12, 10, 0, 0, 0, 0, 0, 0]),
        (3, "6" * 50, [3, 0, 7353]),
    ],
)
def test_the_statements_answers(players, rolls, scores):
    assert Dice().getScores(players, list(map(int, rolls))) == scores


@given(games)
def test_the_second_solution_agrees(game):
    assert BY_RUNS().getScores(*game) == Dice().getScores(*game)


@given(games)
def test_the_trace_adds_up_to_the_reference(game):
    scores = [0] * game[0]
    for step in hooks.trace(*game):
        scores[step["row"]["player"] - 1] += eval(str(step["row"]["gain"]).replace("x", "*"))
        assert scores == Dice().getScores(*step["args"])


def test_every_case_says_why_and_what():
    cases = [case for path in (ROOT / "cases").iterdir() for case in yaml.safe_load(path.read_text())["cases"]]
    assert len(cases) > 90
    assert all(case["why"] and case["expected"] for case in cases)


@pytest.mark.parametrize("seed", [0, 1])
def test_generated_games_reach_every_chain_with_every_player_count(seed):
    inputs = generate(PROBLEM, seed, PROBLEM.spec.groups["generated"].generated)
    assert len(inputs) >= 3000
    moves = {move for game in inputs for move in hooks.moves(*game)}
    assert len({(players, face, k) for players, _, face, k, new in moves if new == face}) == 8 * 6 * 49
    assert len({(face, k) for _, _, face, k, new in moves if face and new != face}) == 6 * 49


def test_the_moves_are_counted_as_the_rules_give_them():
    assert hooks.count_moves() == 88_392
    examples = [case["args"].values() for case in yaml.safe_load(PROBLEM.files["cases/examples.yaml"])["cases"]]
    assert len({move for game in examples for move in hooks.moves(*game)}) == 46


def play_with_fault(players, rolls, target, points, seats):
    scores, seat, previous, k = [0] * players, 0, 0, 0
    for face in rolls:
        hit = (players, seat, previous, k, face) == target
        k, previous = k + 1 if face == previous else 0, face
        scores[seat] += (face + 1) // 2 * (k < 2) + k * face + points * hit
        seat = (seat + (k == 0) * (1 if face % 2 else -1) + seats * hit) % players
    return scores


@pytest.mark.slow
def test_exhaustive_games_expose_a_fault_at_any_single_move():
    all_games = list(hooks.exhaustive())
    assert not any(map(PROBLEM.violation, all_games))
    played = {move for game in all_games for move in hooks.moves(*game)}
    assert len(played) == 88_392
    rng = random.Random(1)
    games_with = {move: [] for move in rng.sample(sorted(played), 3000)}
    for game in all_games:
        for index, move in enumerate(hooks.moves(*game)):
            if move in games_with:
                games_with[move].append((index, game))
    for move, found in games_with.items():
        faults = [(1, 0)] + [(0, rng.randrange(1, move[0]))] * any(index < 49 for index, _ in found)
        for fault in faults:
            assert any(play_with_fault(*game, move, *fault) != Dice().getScores(*game) for _, game in found), move
