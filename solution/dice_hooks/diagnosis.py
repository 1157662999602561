"""Works out which game a submission really plays: the fewest slips that give its answer to every game."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, islice
from typing import Any

from .games import FACES, LONGEST, Game, clear_inputs
from .rules import Cell, Rules, Scores, Slip, has_points, listed, rules_with, same_as_before
from .slips import SLIPS
from .slips.scoring import GAIN_SLIPS
from .slips.special_rolls import SPECIAL_ROLL_SLIPS
from .slips.turns import OTHER_DIRECTIONS, reversed_for

Observation = tuple[Game, Scores | None]  # None stands for an error.
Reading = Sequence[Slip]  # These slips together may be how the submission plays.
_SINGLES = [*SLIPS, *OTHER_DIRECTIONS]
_GAINS = {"base", "first", "later"}
_FIRST_LOOK = 150  # This many short games settle most gains.
_FEWEST_GAMES = 20
_RIGHT_GAMES = 6
_GAMES_COMPARED = 8
_NUMBER = r"-?\d{1,15}(?:\.\d{1,15})?"
_RULES = {
    "step": "A new odd face passes the turn to the next higher player, and a new even face to the next lower.",
    "base": "A new face gains its base value: 1 for faces 1 and 2, 2 for 3 and 4, 3 for 5 and 6.",
    "first": "A first repeat gains the base value plus the face.",
    "later": "A later repeat gains k times the face, where k counts the equal rolls just before it.",
}
_TOPICS = {  # Each has its fields of `Rules`.
    "Which rolls are read": {"read", "refuses"},
    "Telling and counting repeats": {"repeats", "counts"},
    "Wrapping around the ring": {"left", "right", "fails", "wraps_index"},
    "Whose turn it is": {"start", "passes", "step", "scorers"},
    "The base value of a face": {"base"},
    "What a repeat gains": {"first", "later"},
    "Adding up and returning the scores": {"credit", "shown", "finish"},
}


def find_slips(calls: list[tuple[Game, str, Any]]) -> dict[str, Any]:
    observations = [(game, _scores_of(ending, result)) for game, ending, result in calls]
    observations.sort(key=lambda observation: len(observation[0][1]))  # Short games rule out a reading soonest.
    # A submission that never scores a point plays no game at all, and that is no slip.
    plays = has_points(scores for _, scores in observations)
    reading = _simplest_reading(observations) if plays else []
    return {
        "slips": [_described(slip) for slip in reading],
        "example": _telling_game(reading) if reading else None,
        "certain": _without_repeats(observations) if plays and not reading else None,
    }


def known_slips() -> list[tuple[str, Callable[[int, list[int]], Scores | None]]]:
    """Any gains can be read off, so one example stands for each stage's unnamed ones."""
    unnamed = [
        _other_bases({(3, 0): 3, (4, 0): 3}),
        _other_first_repeats({(6, 1): 1}),
        _other_later_repeats({(2, 3): 1}),
    ]
    return [(slip.name, rules_with([slip]).play) for slip in [*SLIPS, *unnamed, reversed_for((2, 5))]]


def _scores_of(ending: str, result: Any) -> Scores | None:
    """A list with fractions in it is of the wrong type, but still shows what each player got."""
    if ending == "value":
        return list(result)
    if ending == "other type" and re.fullmatch(rf"[\[(]?(?:[\s,]*{_NUMBER}(?![\d.]))+[\s\])]*", result):
        return [float(number) for number in re.findall(_NUMBER, result)]
    return None


def _described(slip: Slip) -> dict[str, str]:
    topic = next(topic for topic, fields in _TOPICS.items() if not fields.isdisjoint(slip.changes))
    return {"name": slip.name, "sentence": slip.sentence, "rule": _rule_of(slip), "topic": topic}


def _rule_of(slip: Slip) -> str:
    """Code that goes wrong only on special rolls has the general rule right."""
    fields = list(slip.changes)
    return _RULES.get(fields[0], "") if len(fields) == 1 and slip not in SPECIAL_ROLL_SLIPS else ""


def _without_repeats(observations: list[Observation]) -> str | None:
    """What the games with no repeat show, although nothing explains them all."""
    plain = [(game, scores) for game, scores in observations if not any(same_as_before(game[1]))]
    if len(plain) < _FEWEST_GAMES or not has_points(scores for _, scores in plain):
        return None
    if _fits([], plain):
        return None
    sentences = [slip.sentence for slip in _simplest_reading(plain, in_pairs=False)]
    return f"In games with no repeat: {' '.join(sentences)} Something else is wrong too." if sentences else None


def _telling_game(reading: Reading) -> Game | None:
    """One that shows each of the slips, and on which as few other slips as can be give the same scores."""
    names = {slip.name for slip in reading}
    parts = [part for count in range(len(reading)) for part in combinations(reading, count)]
    rivals = [[slip] for slip in SLIPS if slip.name not in names]
    showings = ((game, rules_with(reading).play(*game)) for game in clear_inputs())
    telling = (shown for shown in showings if not any(_fits(part, [shown]) for part in parts))
    look_alikes = []
    for shown in islice(telling, _GAMES_COMPARED):
        look_alikes.append((sum(_fits(rival, [shown]) for rival in rivals), shown[0]))
        if look_alikes[-1][0] == 0:
            break
    return min(look_alikes, key=lambda pair: pair[0])[1] if look_alikes else None


def _simplest_reading(observations: list[Observation], in_pairs: bool = True) -> Reading:
    """It is empty if none fits, or if the games leave two open that play differently."""
    readings = _fitting(([slip] for slip in _SINGLES), observations)
    if not readings:
        readings = _with_gains_read_off(observations)
    if in_pairs and (not readings or len(readings[0]) > 2):
        readings = _fitting(_pairs(observations), observations) or readings
    return readings[0] if len(readings) == 1 else []


def _fitting(readings: Iterable[Reading], observations: list[Observation]) -> list[Reading]:
    """The first that fits, and those after it that fit too although they play differently."""
    found: list[Reading] = []
    tests: list[Observation] = []  # Each of these has ruled out a reading, and is likely to rule out the next.
    for reading in readings:
        if not _fits(reading, tests) or (found and not _play_differently(found[0], reading)):
            continue
        if misfit := _first_misfit(reading, observations):
            tests.insert(0, misfit)
        else:
            found.append(reading)
    return found


def _fits(reading: Reading, observations: list[Observation]) -> bool:
    return _first_misfit(reading, observations) is None


def _first_misfit(reading: Reading, observations: list[Observation]) -> Observation | None:
    rules = rules_with(reading)
    for game, scores in observations:
        if rules.play(*game) != scores:
            return game, scores
    return None


def _play_differently(one: Reading, other: Reading) -> bool:
    rules = rules_with(one)
    return not _fits(other, [(game, rules.play(*game)) for game in clear_inputs()])


def _pairs(observations: list[Observation]) -> Iterator[Reading]:
    """One slip seldom undoes another, so one is left out if it spoils most of the games that came out right."""
    short_games = observations[: 5 * _FIRST_LOOK]
    right = list(islice((one for one in short_games if _fits([], [one])), _RIGHT_GAMES))
    suspects = [slip for slip in SLIPS if 2 * sum(_fits([slip], [one]) for one in right) >= len(right)]
    for one, other in combinations(suspects, 2):
        if not _is_found_by_reading_off(one, other) and not _is_found_by_reading_off(other, one):
            yield one, other


def _is_found_by_reading_off(one: Slip, other: Slip) -> bool:
    return len(one.changes) == 1 and one.changes.keys() <= _GAINS and "finish" not in other.changes


def _with_gains_read_off(observations: list[Observation]) -> list[Reading]:
    """The shortest readings that have any gains, and at most one other slip."""
    others = [slip for slip in _SINGLES if slip.changes.keys().isdisjoint({*_GAINS, "finish"})]
    for sample in (observations[:_FIRST_LOOK], observations):
        readings = []
        for turns in [[], *([slip] for slip in others)]:
            gains = _gains_behind(rules_with(turns), sample)
            if gains is not None:
                readings.append([*turns, *_slips_behind(gains)])
        for count in sorted(set(map(len, readings))):
            if found := _fitting((reading for reading in readings if len(reading) == count), observations):
                return found
        others = [slip for slip in others if any(slip in reading for reading in readings)]
    return []


# Reading off a submission's scores what each face gains, for gains that no named slip need have foreseen

Gains = dict[Cell, float]
_TRUE = Rules()


def _gains_behind(rules: Rules, observations: Sequence[Observation]) -> Gains | None:
    """The gains that the scores settle if the turns go by these rules, or None if no gains could give those scores.

    Each score is a sum of gains. One that has a single unknown gain in it settles that gain.
    """
    gains: Gains = {}
    unsettled = []
    for game, scores in observations:
        rows = rules.rows(*game)
        if rows is None and scores is None:
            continue
        if rows is None or scores is None or len(rows) != len(scores):
            return None
        for row, score in zip(rows, scores, strict=True):
            holds = _settle(gains, row, score)
            if holds is False:
                return None
            if holds is None:
                unsettled.append((row, score))
    while True:
        results = [_settle(gains, row, score) for row, score in unsettled]
        if False in results:
            return None
        if True not in results:
            return gains
        unsettled = [equation for equation, holds in zip(unsettled, results, strict=True) if holds is None]


def _settle(gains: Gains, row: list[Cell], score: float) -> bool | None:
    """Whether the row adds up to the score, or None while that is open."""
    unknown = [cell for cell in row if cell not in gains]
    rest = score - sum([gains.get(cell, 0) for cell in row])
    if not unknown:
        return rest == 0
    if len(set(unknown)) > 1:
        return None
    gains[unknown[0]] = rest / len(unknown)
    return True


def _slips_behind(gains: Gains) -> list[Slip]:
    """One slip for each stage of a chain whose gains are wrong. It is a named one if all that fit gain alike."""
    slips: list[Slip] = []
    for field, stage, unnamed in _STAGES:
        seen = {(face, k): gain for (face, k), gain in gains.items() if min(k, 2) == stage}
        if _gives(slips, seen):
            continue
        if stage == 1 and _gives([], seen):  # The wrong base values serve new faces alone.
            new_faces = _other_bases({cell: gain for cell, gain in gains.items() if cell[1] == 0})
            slips = [new_faces.variant(first=lambda face, base: _TRUE.gain(face, 1))]
            continue
        named = [slip for slip in GAIN_SLIPS if list(slip.changes) == [field] and _gives([*slips, slip], seen)]
        is_settled = len({_every_gain([*slips, slip]) for slip in named}) == 1
        slips.append(named[0] if is_settled else unnamed(seen, rules_with(slips)))
    return slips


def _every_gain(slips: list[Slip]) -> tuple[float, ...]:
    rules = rules_with(slips)
    return tuple(rules.gain(face, k) for face in FACES for k in range(LONGEST))


def _gives(slips: list[Slip], gains: Gains) -> bool:
    rules = rules_with(slips)
    return all(rules.gain(*cell) == gain for cell, gain in gains.items())


def _other_bases(seen: Gains, rules: Rules = _TRUE) -> Slip:
    faces = [face for face in FACES if _differs(seen, rules, (face, 0))]
    found, due = _found_and_due(seen, rules, [(face, 0) for face in faces])
    if len(faces) == 1:
        sentence = f"Face {faces[0]} gains {found}; it should gain {due}."
    else:
        sentence = f"Faces {listed(faces)} gain {found}; they should gain {due}."
    return Slip("other_base_values", sentence, base=lambda face: seen.get((face, 0), rules.gain(face, 0)))


def _other_first_repeats(seen: Gains, rules: Rules = _TRUE) -> Slip:
    faces = [face for face in FACES if _differs(seen, rules, (face, 1))]
    found, due = _found_and_due(seen, rules, [(face, 1) for face in faces])
    sentence = f"A first repeat of {listed(faces)} gains {found}; the base value plus the face would be {due}."
    return Slip("other_first_repeats", sentence, first=lambda face, base: seen.get((face, 1), base + face))


def _other_later_repeats(seen: Gains, rules: Rules = _TRUE) -> Slip:
    wrong = [cell for cell in seen if _differs(seen, rules, cell)]
    faces = {face for face, _ in wrong}
    example = 5 if 5 in faces else max(faces)  # No small multiple of a 5 looks like anything else.
    cells = sorted(cell for cell in wrong if cell[0] == example)[:3]
    found, due = _found_and_due(seen, rules, cells)
    counts = listed([k for _, k in cells])
    sentence = f"A later repeat should gain k times the face, but for a {example} with k = {counts} you add {found}"
    return Slip(
        "other_later_repeats",
        f"{sentence} instead of {due}.",
        later=lambda face, base, k: seen.get((face, k), k * face),
    )


def _differs(seen: Gains, rules: Rules, cell: Cell) -> bool:
    return cell in seen and seen[cell] != rules.gain(*cell)


def _found_and_due(seen: Gains, rules: Rules, cells: list[Cell]) -> tuple[str, str]:
    return listed([seen[cell] for cell in cells]), listed([rules.gain(*cell) for cell in cells])


_STAGES: list[tuple[str, int, Callable[[Gains, Rules], Slip]]] = [
    ("base", 0, _other_bases),
    ("first", 1, _other_first_repeats),
    ("later", 2, _other_later_repeats),
]
