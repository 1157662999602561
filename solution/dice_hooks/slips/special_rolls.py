"""Rolls that code often handles apart, and each rule that it may get wrong for them alone."""

from collections.abc import Callable, Iterator

from ..rules import SKIPPED, Cell, Credits, Rolls, Slip, added, by_parity, same_as_before

Picks = Callable[[Rolls, int], bool]  # This says whether the roll at an index is a special one.


def _is_first(rolls: Rolls, index: int) -> bool:
    return index == 0


def _is_last(rolls: Rolls, index: int) -> bool:
    return index == len(rolls) - 1


def _ends_chain(rolls: Rolls, index: int) -> bool:
    return index > 1 and rolls[index - 2] == rolls[index - 1] != rolls[index]


def _passing(name: str, sentence: str, picks: Picks, step: Callable[[Rolls, int], int]) -> Slip:
    def steps(rolls: Rolls, index: int, seat: int) -> int:
        return step(rolls, index) if picks(rolls, index) else by_parity(rolls[index])

    return Slip(name, sentence, step=steps)


def _turn_slips(name: str, subject: str, picks: Picks) -> Iterator[Slip]:
    usual = "it should pass by its own face, like any new face"
    yield _passing(f"{name}_keeps_turn", f"{subject} keeps the turn; {usual}.", picks, lambda rolls, index: 0)
    yield _passing(f"{name}_passes_right", f"{subject} always passes right; {usual}.", picks, lambda rolls, index: 1)
    yield _passing(f"{name}_passes_left", f"{subject} always passes left; {usual}.", picks, lambda rolls, index: -1)
    yield _passing(
        f"{name}_passes_backwards",
        f"{subject} passes the wrong way; an odd face should pass right.",
        picks,
        lambda rolls, index: -by_parity(rolls[index]),
    )


def _scored(name: str, sentence: str, picks: Picks, times: int) -> Slip:
    def credit(scorers: list[int], cells: list[Cell]) -> Credits:
        rolls = [face for face, _ in cells]
        indexes = [index for index in range(len(cells)) for _ in range(times if picks(rolls, index) else 1)]
        return added([scorers[index] for index in indexes], [cells[index] for index in indexes])

    return Slip(name, sentence, credit=credit)


def _never_repeating(name: str, sentence: str, picks: Picks) -> Slip:
    def repeats(players: int, rolls: Rolls) -> list[bool]:
        return [is_same and not picks(rolls, index) for index, is_same in enumerate(same_as_before(rolls))]

    return Slip(name, sentence, repeats=repeats)


def _forgetting_chains_end(rolls: Rolls, repeats: list[bool]) -> list[int]:
    counts = [0, 0]
    for is_repeat in repeats:
        follows_chains_end = counts[-2] > 0 and counts[-1] == 0
        counts.append(counts[-1] + 1 if is_repeat and not follows_chains_end else 0)
    return counts[2:]


def _skipping_chains_end(is_remembered: bool) -> Slip:
    """The next roll is compared with the skipped one, or else with the chain's face."""

    def counts(rolls: Rolls, repeats: list[bool]) -> list[int]:
        found = []
        previous = k = 0
        for face in rolls:
            is_skipped = k > 0 and face != previous
            k = k + 1 if face == previous else 0
            found.append(SKIPPED if is_skipped else k)
            if is_remembered or not is_skipped:
                previous = face
        return found

    return Slip("roll_after_chain_skipped", "You skip the roll that ends a chain of repeats.", counts=counts)


_FIRST = "The first roll of the game"
_END = "The new face that ends a chain"

SPECIAL_ROLL_SLIPS = [
    *_turn_slips("first_roll", _FIRST, _is_first),
    _scored("first_roll_not_scored", f"{_FIRST} passes the turn, but gains nothing.", _is_first, times=0),
    _scored("first_roll_scored_twice", f"{_FIRST} gains its points twice.", _is_first, times=2),
    _never_repeating(
        "second_roll_never_repeats",
        "The second roll of the game never counts as a repeat; it is one if it equals the first.",
        lambda rolls, index: index == 1,
    ),
    _scored("last_roll_scored_twice", "The last roll of the game gains its points twice.", _is_last, times=2),
    _never_repeating(
        "last_roll_never_repeats",
        "The last roll of the game never counts as a repeat; it is one if it equals the roll before.",
        _is_last,
    ),
    *_turn_slips("roll_after_chain", _END, _ends_chain),
    _passing(
        "roll_after_chain_passes_by_chain",
        f"{_END} passes in the direction of the chain's face; it should pass by its own.",
        _ends_chain,
        lambda rolls, index: by_parity(rolls[index - 1]),
    ),
    _scored("roll_after_chain_not_scored", f"{_END} passes the turn, but gains nothing.", _ends_chain, times=0),
    _scored("roll_after_chain_scored_twice", f"{_END} gains its points twice.", _ends_chain, times=2),
    Slip(
        "roll_after_chain_forgotten",
        f"{_END} is forgotten, so the same face right after it does not count as a repeat.",
        counts=_forgetting_chains_end,
    ),
    _skipping_chains_end(is_remembered=True),
    _skipping_chains_end(is_remembered=False),
]
