"""Dice's model of the rules, which names what a submission gets wrong."""

import hashlib
import json
import random
from itertools import islice

import pytest
import yaml
from solution.Dice import Dice

from dice_hooks import diagnosis
from dice_hooks.rules import Rules, rules_with
from dice_hooks.slips import SLIPS
from solution import hooks
from support import RIGHT, ROOT, WRONG, changed, cli, write

WRITTEN = [
    tuple(case["args"].values())
    for path in sorted((ROOT / "cases").glob("*.yaml"))
    for case in yaml.safe_load(path.read_text())["cases"]
]
GAMES = WRITTEN + hooks.clear_inputs()
UNSEEN = list(islice(hooks.generate(random.Random(1)), 200))
RELEASED = json.loads((ROOT / "tests/release/dice_mistakes.json").read_text())
SWAPPED = ("1 if face % 2 == 1 else -1", "-1 if face % 2 == 1 else 1")


def found_for(play, games=GAMES):
    answers = [play(*game) for game in games]
    return hooks.find_slips(
        [(game, "error" if it is None else "value", it) for game, it in zip(games, answers, strict=True)]
    )


def answers_of(slips):
    """Also to games that no diagnosis has seen."""
    rules = rules_with(slips)
    return [rules.play(*game) for game in GAMES + UNSEEN]


def names(mistakes):
    return [mistake["name"] for mistake in mistakes]


def test_with_no_slip_the_model_is_the_reference():
    assert [Rules().play(*game) for game in GAMES] == [Dice().getScores(*game) for game in GAMES]


def test_each_released_name_still_means_the_same_answers():
    digests = {}
    for name, play in hooks.known_slips():
        answers = json.dumps([play(*game) for game in WRITTEN])
        digests.setdefault(name, hashlib.sha256(answers.encode()).hexdigest()[:16])
    assert len(RELEASED) == 66
    assert {name: digests.get(name) for name in RELEASED} == RELEASED


@pytest.mark.slow
def test_what_is_said_of_two_slips_gives_the_same_answers_and_mostly_their_names():
    rng = random.Random(0)
    pairs = [pair for _ in range(30) if (pair := rng.sample(SLIPS, 2))[0].changes.keys().isdisjoint(pair[1].changes)]
    named = 0
    by_length = sorted(GAMES, key=lambda game: len(game[1]))
    for pair in pairs:
        found = names(found_for(rules_with(pair).play)["slips"])
        named += sorted(found) == sorted(slip.name for slip in pair)
        assert len(found) <= 2, pair
        reading = diagnosis._simplest_reading([(game, rules_with(pair).play(*game)) for game in by_length])
        assert [slip.name for slip in reading] == found or not found
        assert not found or answers_of(reading) == answers_of(pair), pair
        assert answers_of(pair) != answers_of([])
    assert named >= 0.8 * len(pairs)


@pytest.mark.parametrize(
    ("rules", "sentences"),
    [
        (Rules(base=lambda face: 1 if face < 3 else 3), ["Faces 3 and 4 gain 3; they should gain 2."]),
        (Rules(base=lambda face: (1, 1, 2, 2, 3, 0)[face - 1]), ["Face 6 gains 0; it should gain 3."]),
        (
            Rules(base=lambda face: 9 if face == 2 else (face + 1) // 2, first=lambda face, _: Rules().gain(face, 1)),
            ["Face 2 gains 9; it should gain 1."],
        ),
        (
            Rules(first=lambda face, base: base + face + (face == 4), later=lambda face, base, k: k * base),
            [
                "A first repeat of 4 gains 7; the base value plus the face would be 6.",
                "From the second repeat on, you multiply the base value instead of the face.",
            ],
        ),
        (
            Rules(step=lambda rolls, index, seat: 1 if rolls[index] < 4 else -1),
            ["Faces 2 and 5 pass the wrong way; an odd face should pass right, and an even face left."],
        ),
    ],
)
def test_gains_and_directions_that_no_list_foresaw_are_read_off(rules, sentences):
    assert [slip["sentence"] for slip in found_for(rules.play)["slips"]] == sentences


def test_nothing_is_named_where_one_answer_differs_or_no_point_is_scored():
    high = Rules(later=lambda face, base, k: (k + 1) * face)
    assert names(found_for(high.play)["slips"]) == ["multiplier_too_high"]
    assert found_for(lambda *game: [0, 0, 1] if game == GAMES[40] else high.play(*game))["slips"] == []
    assert found_for(lambda players, rolls: [0] * players)["slips"] == []


def test_nothing_is_named_where_the_games_leave_two_readings_open():
    ones = [(players, [1] * 10) for players in range(3, 11)]
    assert found_for(Rules(first=lambda face, base: face).play, ones)["slips"] == []


def test_the_game_shown_tells_each_released_slip_from_the_others():
    plays = dict(reversed(hooks.known_slips()))
    look_alikes = []
    for name in RELEASED:
        game = found_for(plays[name])["example"]
        answer = plays[name](*game)
        look_alikes += [
            (name, other) for other in RELEASED if other != name and answer and plays[other](*game) == answer
        ]
    # In any game that shows the first of such a pair, the second does the same.
    assert look_alikes == [
        ("fiftieth_roll_skipped", "last_roll_skipped"),
        ("first_roll_follows_last", "first_roll_repeats_itself"),
        ("starts_as_if_after_one", "first_roll_repeats_itself"),
    ]


def test_two_slips_get_a_line_each_on_one_screen(quick, tmp_path):
    write(tmp_path, {"Dice.py": changed(*SWAPPED, changed("repeats * face", "(repeats + 1) * face"))})
    lines = cli("run", "Dice.py", "--problem", quick, "--json", "r.json", cwd=tmp_path).stdout.splitlines()
    report = json.loads((tmp_path / "r.json").read_text())
    assert (names(report["mistakes"]), report["mistake"]) == (["directions_swapped", "multiplier_too_high"], None)
    assert lines[4:6] == [mistake["sentence"] for mistake in report["mistakes"]]
    assert (report["diagnosis"], report["walkthrough"]["rule"]) == (" ".join(lines[4:6]), "")
    assert len(lines) <= 24


def test_one_slip_gets_its_rule_and_a_right_file_none(judge):
    report = judge("python", WRONG)
    assert report.mistakes == [{"name": report.mistake, "sentence": report.diagnosis}]
    assert report.walkthrough.rule.startswith("A later repeat gains k times")
    assert judge("python", RIGHT).mistakes == []


@pytest.mark.parametrize(
    "edit",
    [
        ("        return scores", "            return scores"),
        ("in dieRolls:", "in dieRolls[:3] + dieRolls[4:]:"),
        ("[0] * iNumberOfPlayers", "[len(dieRolls)] + [0] * (iNumberOfPlayers - 1)"),
    ],
    ids=["early return", "skipped roll", "leftover"],
)
@pytest.mark.sampled
def test_a_rule_that_the_code_has_right_is_not_quoted(judge, edit):
    report = judge("python", changed(*edit))
    assert (report.verdict, report.walkthrough.rule) == ("WA", "")


def test_slips_that_leave_a_crash_unexplained_are_told_but_not_graded_on(judge):
    report = judge("python", changed("scores = [0]", "assert sum(dieRolls) % 5; scores = [0]", WRONG))
    assert report.mistakes == []
    assert report.diagnosis.endswith("In all the others: From the second repeat on, your multiplier is one too high.")


def test_what_the_games_without_a_repeat_show_is_told_although_more_is_wrong(judge):
    report = judge("python", changed(*SWAPPED, changed("repeats * face", "repeats * face + player")))
    assert report.mistakes == []
    assert report.diagnosis.startswith("In games with no repeat: Your directions are swapped")
