"""Which rolls are played, what counts as a repeat, and how repeats are counted."""

from collections.abc import Callable
from itertools import accumulate

from ..games import FACES
from ..rules import SKIPPED, Rolls, Slip, base_value, by_parity, count_within_chains, same_as_before

# Which rolls are played


def _without_last_chain(players: int, rolls: Rolls) -> Rolls:
    end = len(rolls)
    while end > 1 and rolls[end - 1] == rolls[end - 2]:
        end -= 1
    return rolls[:end]


def _until_repeat(name: str, sentence: str, k: int, is_scored: bool) -> Slip:
    def read(players: int, rolls: Rolls) -> Rolls:
        counts = count_within_chains(rolls, same_as_before(rolls))
        return rolls[: counts.index(k) + is_scored] if k in counts else rolls

    return Slip(name, sentence, read=read)


def _failing_on(face: int) -> Slip:
    return Slip(
        f"fails_on_face_{face}", f"No game with a {face} in it gets its scores.", refuses=lambda rolls: face in rolls
    )


_STOPS = "You stop playing at the first repeat; every roll of the game counts."

READING_SLIPS = [
    Slip("first_roll_skipped", "You skip the first roll.", read=lambda players, rolls: rolls[1:]),
    Slip("last_roll_skipped", "You skip the last roll.", read=lambda players, rolls: rolls[:-1]),
    Slip(
        "first_roll_only_compared",
        "The first roll neither scores nor passes the turn; it should do both.",
        counts=lambda rolls, repeats: [SKIPPED, *count_within_chains(rolls, repeats)[1:]],
    ),
    Slip(
        "fiftieth_roll_skipped",
        "You play at most 49 rolls; a game can have 50.",
        read=lambda players, rolls: rolls[:49],
    ),
    Slip("ten_rolls_only", "You play only the first ten rolls.", read=lambda players, rolls: rolls[:10]),
    Slip(
        "one_roll_for_each_player",
        "You play only as many rolls as there are players; every roll of the game counts.",
        read=lambda players, rolls: rolls[:players],
    ),
    Slip(
        "first_roll_only",
        "You play only the first roll, as with a `return` inside the loop.",
        read=lambda players, rolls: rolls[:1],
    ),
    Slip("two_rolls_only", "You stop playing after the second roll.", read=lambda players, rolls: rolls[:2]),
    Slip("every_other_roll_skipped", "You play only every other roll.", read=lambda players, rolls: rolls[::2]),
    Slip("rolls_reversed", "You play the rolls from the last to the first.", read=lambda players, rolls: rolls[::-1]),
    Slip(
        "rolls_sorted",
        "You play the rolls in sorted order; they must stay as they come.",
        read=lambda players, rolls: sorted(rolls),
    ),
    Slip("last_chain_dropped", "The repeats of a chain that ends the game are never scored.", read=_without_last_chain),
    Slip(
        "first_half_only",
        "You play only the first half of the rolls.",
        read=lambda players, rolls: rolls[: (len(rolls) + 1) // 2],
    ),
    _until_repeat("stops_at_repeat", _STOPS, k=1, is_scored=True),
    _until_repeat("stops_at_repeat", _STOPS, k=1, is_scored=False),
    _until_repeat(
        "stops_at_second_repeat",
        "You stop playing at the second repeat of a chain; every roll of the game counts.",
        k=2,
        is_scored=True,
    ),
    *map(_failing_on, FACES),
    Slip(
        "fails_on_closing_chain",
        "No game that ends in a repeat gets its scores.",
        refuses=lambda rolls: same_as_before(rolls)[-1],
    ),
]


# Repeats and their count

Counts = Callable[[Rolls, list[bool]], list[int]]


def _same_as_own_last(players: int, rolls: Rolls) -> list[bool]:
    last = [0] * players
    seat = 0
    repeats = []
    for face in rolls:
        repeats.append(face == last[seat])
        last[seat] = face
        if not repeats[-1]:
            seat = (seat + by_parity(face)) % players
    return repeats


def _same_in(key: Callable[[int], float]) -> Callable[[int, Rolls], list[bool]]:
    return lambda players, rolls: same_as_before([int(key(face)) for face in rolls])


def _same_as_base_before(players: int, rolls: Rolls) -> list[bool]:
    return [index > 0 and face == base_value(rolls[index - 1]) for index, face in enumerate(rolls)]


def _restarting_after(longest: int) -> Counts:
    return lambda rolls, repeats: [k % (longest + 1) for k in count_within_chains(rolls, repeats)]


def _reset_only_by(faces: tuple[int, ...]) -> Counts:
    def counts(rolls: Rolls, repeats: list[bool]) -> list[int]:
        found = []
        k = 0
        for face, is_repeat in zip(rolls, repeats, strict=True):
            if is_repeat:
                k += 1
            elif face in faces:
                k = 0
            found.append(k if is_repeat else 0)
        return found

    return counts


def _kept_per_face(rolls: Rolls, repeats: list[bool]) -> list[int]:
    seen = [0] * 7
    counts = []
    for face, is_repeat in zip(rolls, repeats, strict=True):
        seen[face] += is_repeat
        counts.append(seen[face] if is_repeat else 0)
    return counts


def _multiplier_kept(rolls: Rolls, repeats: list[bool]) -> list[int]:
    multiplier = 1
    counts = []
    for k in count_within_chains(rolls, repeats):
        multiplier += k > 1
        counts.append(multiplier if k > 1 else k)
    return counts


def _first_repeat_only_once(rolls: Rolls, repeats: list[bool]) -> list[int]:
    chains = 0
    counts = []
    for k in count_within_chains(rolls, repeats):
        chains += k == 1
        counts.append(k + 1 if k and chains > 1 else k)
    return counts


def _opening(name: str, face: int) -> Slip:
    sentence = f"An opening {face} counts as a repeat; the first roll never is one."
    return Slip(name, sentence, repeats=lambda players, rolls: same_as_before(rolls, face))


_JUST_BEFORE = "a repeat shows the same face as the roll just before"

CHAIN_SLIPS = [
    Slip(
        "repeats_ignored",
        "You treat a repeat like a new face: it gains only the base value and passes the turn.",
        repeats=lambda players, rolls: [False] * len(rolls),
    ),
    Slip(
        "every_roll_repeats",
        f"You treat every roll as a repeat; {_JUST_BEFORE}.",
        repeats=lambda players, rolls: [True] * len(rolls),
    ),
    Slip(
        "every_later_roll_repeats",
        f"You treat every roll after the first as a repeat; {_JUST_BEFORE}.",
        repeats=lambda players, rolls: [index > 0 for index in range(len(rolls))],
    ),
    Slip(
        "first_roll_follows_last",
        "The first roll counts as a repeat when it equals the last, as with index -1; it never is one.",
        repeats=lambda players, rolls: same_as_before(rolls, rolls[-1]),
    ),
    Slip(
        "first_roll_repeats_itself",
        "The first roll always counts as a repeat; it never is one.",
        repeats=lambda players, rolls: same_as_before(rolls, rolls[0]),
    ),
    _opening("starts_as_if_after_one", 1),
    _opening("starts_as_if_after_six", 6),
    Slip(
        "chain_by_base_value",
        "You count faces with the same base value as a repeat; only the same face is one.",
        repeats=_same_in(base_value),
    ),
    Slip(
        "chain_by_parity",
        "You count two odd faces, or two even ones, as a repeat; only the same face is one.",
        repeats=_same_in(by_parity),
    ),
    Slip(
        "chain_only_own_rolls",
        "You compare a roll with the same player's last roll; a repeat follows the roll just before, whoever made it.",
        repeats=_same_as_own_last,
    ),
    Slip(
        "compares_with_base_value",
        f"You compare a face with the base value of the roll before; {_JUST_BEFORE}.",
        repeats=_same_as_base_before,
    ),
    Slip(
        "compares_two_back",
        f"You compare a roll with the one two places back; {_JUST_BEFORE}.",
        repeats=lambda players, rolls: [index > 1 and face == rolls[index - 2] for index, face in enumerate(rolls)],
    ),
    Slip(
        "compares_with_first_roll",
        f"You compare every roll with the first of the game; {_JUST_BEFORE}.",
        repeats=lambda players, rolls: [index > 0 and face == rolls[0] for index, face in enumerate(rolls)],
    ),
    Slip(
        "compares_with_all_earlier",
        f"You count any face that has come before as a repeat; {_JUST_BEFORE}.",
        repeats=lambda players, rolls: [face in rolls[:index] for index, face in enumerate(rolls)],
    ),
    Slip(
        "chain_outlasts_new_face",
        "After a first repeat, you go on treating every roll as a repeat; a new face should end the chain.",
        counts=lambda rolls, repeats: list(accumulate(map(int, repeats))),
    ),
    Slip(
        "count_never_reset",
        "Your count of repeats carries over into the next chain; it should start again at every new face.",
        counts=_reset_only_by(()),
    ),
    Slip(
        "count_reset_by_odd_faces",
        "Only a new odd face sets your count of repeats back; it should start again at every new face.",
        counts=_reset_only_by((1, 3, 5)),
    ),
    Slip(
        "count_reset_by_even_faces",
        "Only a new even face sets your count of repeats back; it should start again at every new face.",
        counts=_reset_only_by((2, 4, 6)),
    ),
    Slip(
        "count_kept_per_face",
        "Your count of repeats carries over into the next chain of the same face.",
        counts=_kept_per_face,
    ),
    Slip(
        "multiplier_never_reset",
        "Your multiplier carries over into the next chain; it should start again at 2 in each.",
        counts=_multiplier_kept,
    ),
    Slip(
        "first_repeat_only_once",
        "After the game's first chain, you score each first repeat as a second one; every chain starts afresh.",
        counts=_first_repeat_only_once,
    ),
    Slip(
        "chain_ends_after_one_repeat",
        "After a repeat you treat the same face as new; the chain should go on.",
        counts=_restarting_after(1),
    ),
    Slip(
        "chain_ends_after_two_repeats",
        "After two repeats you treat the same face as new; the chain should go on.",
        counts=_restarting_after(2),
    ),
]
