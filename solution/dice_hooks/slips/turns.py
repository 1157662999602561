"""Who starts, when and where the turn passes, who gets a roll's points, and what happens at each end of the ring."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

from ..games import FACES
from ..rules import Slip, base_value, by_parity, listed

# The turn


def _at_end_of_chain(counts: list[int]) -> list[bool]:
    return [following == 0 for following in [*counts[1:], 0]]


def _also_at_end_of_chain(counts: list[int]) -> list[bool]:
    return [k == 0 or is_last for k, is_last in zip(counts, _at_end_of_chain(counts), strict=True)]


def reversed_for(faces: tuple[int, ...]) -> Slip:
    subject = f"Face {faces[0]} passes" if len(faces) == 1 else f"Faces {listed(faces)} pass"
    return Slip(
        "other_directions",
        f"{subject} the wrong way; an odd face should pass right, and an even face left.",
        step=lambda rolls, index, seat: by_parity(rolls[index]) * (-1 if rolls[index] in faces else 1),
    )


# There are too many of these to try in pairs. They yield to a named slip that plays alike.
OTHER_DIRECTIONS = [reversed_for(faces) for count in range(1, 6) for faces in combinations(FACES, count)]
_BY_FACE = "it should follow the face"

TURN_SLIPS = [
    Slip(
        "player_two_starts",
        "Every score lands one seat too far right, as if player 2 rolled first.",
        start=lambda players: 1,
    ),
    Slip(
        "last_player_starts",
        "Every score lands one seat too far left, as if the last player rolled first.",
        start=lambda players: players - 1,
    ),
    Slip(
        "directions_swapped",
        "Your directions are swapped: an odd face should pass right, to the next higher player.",
        step=lambda rolls, index, seat: -by_parity(rolls[index]),
    ),
    Slip(
        "always_passes_right",
        "The turn always passes right; an even face should pass it left.",
        step=lambda rolls, index, seat: 1,
    ),
    Slip(
        "always_passes_left",
        "The turn always passes left; an odd face should pass it right.",
        step=lambda rolls, index, seat: -1,
    ),
    Slip(
        "even_faces_keep_turn",
        "A new even face keeps the turn; it should pass it left.",
        step=lambda rolls, index, seat: rolls[index] % 2,
    ),
    Slip(
        "odd_faces_keep_turn",
        "A new odd face keeps the turn; it should pass it right.",
        step=lambda rolls, index, seat: rolls[index] % 2 - 1,
    ),
    Slip(
        "direction_by_base",
        f"The direction follows whether the base value is odd; {_BY_FACE}.",
        step=lambda rolls, index, seat: by_parity(base_value(rolls[index])),
    ),
    Slip(
        "direction_by_previous_roll",
        "The direction follows the roll before; it should follow the face just rolled.",
        step=lambda rolls, index, seat: by_parity(rolls[index - 1] if index else 0),
    ),
    Slip(
        "direction_by_previous_roll",
        "The direction follows the roll before; it should follow the face just rolled.",
        step=lambda rolls, index, seat: by_parity(rolls[index - 1] if index else 1),
    ),
    Slip(
        "direction_by_position",
        f"The direction follows whether the roll's index is odd; {_BY_FACE}.",
        step=lambda rolls, index, seat: by_parity(index),
    ),
    Slip(
        "direction_by_position",
        f"The direction follows whether the roll's number is odd; {_BY_FACE}.",
        step=lambda rolls, index, seat: by_parity(index + 1),
    ),
    Slip(
        "direction_by_player",
        f"The direction follows whether the player's index is odd; {_BY_FACE}.",
        step=lambda rolls, index, seat: by_parity(seat),
    ),
    Slip(
        "direction_by_player",
        f"The direction follows whether the player's number is odd; {_BY_FACE}.",
        step=lambda rolls, index, seat: by_parity(seat + 1),
    ),
    Slip(
        "passes_by_face",
        "The turn moves as many seats as the face shows; it should move one.",
        step=lambda rolls, index, seat: by_parity(rolls[index]) * rolls[index],
    ),
    Slip(
        "passes_by_base_value",
        "The turn moves as many seats as the base value; it should move one.",
        step=lambda rolls, index, seat: by_parity(rolls[index]) * int(base_value(rolls[index])),
    ),
    Slip(
        "passes_twice",
        "The turn moves two seats; it should move one.",
        step=lambda rolls, index, seat: 2 * by_parity(rolls[index]),
    ),
    Slip(
        "turn_never_passes",
        "The turn never passes: player 1 gets every point.",
        passes=lambda counts: [False] * len(counts),
    ),
    Slip(
        "repeats_pass_turn",
        "A repeat passes the turn; the same player should roll again.",
        passes=lambda counts: [True] * len(counts),
    ),
    Slip(
        "first_repeat_passes_turn",
        "A first repeat passes the turn; the same player should roll again.",
        passes=lambda counts: [k <= 1 for k in counts],
    ),
    Slip(
        "later_repeats_pass_turn",
        "From the second repeat on, the turn passes; the same player should roll again.",
        passes=lambda counts: [k != 1 for k in counts],
    ),
    Slip(
        "only_repeats_pass_turn",
        "A repeat passes the turn and a new face keeps it; it should be the other way round.",
        passes=lambda counts: [k > 0 for k in counts],
    ),
    Slip(
        "chain_stays_with_opener",
        "The player who opens a chain scores its repeats too. Its first roll is a new face, and should pass the turn; "
        "a repeat is a roll that equals the one before it.",
        passes=_at_end_of_chain,
    ),
    Slip(
        "last_repeat_passes_turn",
        "The last repeat of a chain passes the turn; the same player should roll again.",
        passes=_also_at_end_of_chain,
    ),
    Slip(
        "passes_before_scoring",
        "A new face is scored by the player who receives the turn; the roller should score it, and then pass.",
        scorers=lambda seats, counts: seats[1:],
    ),
]


# The ends of the ring


def _never(players: int, seats: list[int]) -> bool:
    """A map, a larger array or one of JavaScript's takes the points of a seat that does not exist."""
    return False


def _past_the_last(players: int, seats: list[int]) -> bool:
    return max(seats, default=0) >= players


def _past_pythons_indexes(players: int, seats: list[int]) -> bool:
    return any(not -players <= seat < players for seat in seats)


def _ring_of(size: Callable[[int], int]) -> dict[str, Any]:
    return {
        "left": lambda seat, players: (seat - 1) % size(players),
        "right": lambda seat, players: (seat + 1) % size(players),
    }


def _right_until_last(seat: int, players: int) -> int:
    """This leaves a negative seat negative, as `%` does in every language but Python."""
    return 0 if seat + 1 == players else seat + 1


def _left_by_remainder(seat: int, players: int) -> int:
    return 0 if seat - 1 == -players else seat - 1


def _fixed_ring(size: int) -> Slip:
    sentence = f"Your ring has {size} seats, however many players there are."
    return Slip(f"ring_of_{size}", sentence, **_ring_of(lambda players: size))


_LEFT_MISSING = Slip(
    "left_wrap_missing",
    "Passing left from player 1 runs off the end; the turn should go to the last player.",
    left=lambda seat, players: seat - 1,
)
_RIGHT_MISSING = Slip(
    "right_wrap_missing",
    "Passing right from the last player runs off the end; the turn should go to player 1.",
    right=lambda seat, players: seat + 1,
)
_BOTH_MISSING = Slip(
    "both_wraps_missing",
    "The turn runs off both ends of the row; the players form a ring.",
    **_LEFT_MISSING.changes,
    **_RIGHT_MISSING.changes,
)
_RIGHT_EARLY = Slip(
    "right_wrap_early",
    "Passing right wraps one seat early: it skips the last player, and goes to player 1.",
    right=lambda seat, players: 0 if seat + 2 >= players else seat + 1,
)
_RIGHT_LOST = Slip(
    "right_wrap_to_zero",
    "Passing right to the last player goes to a player 0 instead, as with `% n` on seats that are numbered from 1.",
    right=lambda seat, players: (seat + 2) % players - 1,
    left=lambda seat, players: seat - 1 if seat > 0 else players - 1,
)
_LEFT_EARLY = Slip(
    "left_wrap_early",
    "Passing left wraps one seat early: it skips player 1, and goes to the last player.",
    left=lambda seat, players: players - 1 if seat <= 1 else seat - 1,
)
_LONG_RING = Slip(
    "ring_one_long",
    "Your ring has one seat too many, between the last player and player 1.",
    **_ring_of(lambda players: players + 1),
    fails=_never,
)

RING_SLIPS = [
    _LEFT_MISSING,
    _LEFT_MISSING.variant(right=_right_until_last, fails=_past_pythons_indexes, wraps_index=True),
    _LEFT_MISSING.variant(fails=_past_pythons_indexes, wraps_index=True),
    _LEFT_MISSING.variant(right=_right_until_last, fails=_never),
    _LEFT_MISSING.variant(left=_left_by_remainder, right=_right_until_last, fails=_never),
    _LEFT_MISSING.variant(left=lambda seat, players: players - 1 if seat < 0 else seat - 1, fails=_never),
    _LEFT_MISSING.variant(
        left=lambda seat, players: players if seat == 0 else seat - 1,
        right=lambda seat, players: 0 if seat + 1 >= players else seat + 1,
        fails=_never,
    ),
    _RIGHT_MISSING,
    _RIGHT_MISSING.variant(left=lambda seat, players: seat - 1 if seat else players - 1, fails=_never),
    _RIGHT_MISSING.variant(right=lambda seat, players: 0 if seat >= players else seat + 1, fails=_never),
    _BOTH_MISSING,
    _BOTH_MISSING.variant(fails=_past_pythons_indexes, wraps_index=True),
    _BOTH_MISSING.variant(fails=_past_the_last),
    _BOTH_MISSING.variant(fails=_never),
    Slip(
        "no_wrap",
        "The turn stops at either end of the row; the players form a ring.",
        left=lambda seat, players: max(seat - 1, 0),
        right=lambda seat, players: min(seat + 1, players - 1),
    ),
    Slip(
        "left_wrap_sticks",
        "Passing left from player 1 leaves the turn with player 1; it should go to the last player.",
        left=lambda seat, players: max(seat - 1, 0),
    ),
    Slip(
        "left_wrap_bounces",
        "Passing left from player 1 goes to player 2; it should go to the last player.",
        left=lambda seat, players: abs(seat - 1),
    ),
    Slip(
        "left_wrap_one_short",
        "Passing left from player 1 goes to the last player but one; it should go to the last.",
        left=lambda seat, players: seat - 1 if seat else players - 2,
    ),
    Slip(
        "left_wrap_unsigned",
        "Passing left from player 1 goes to the seat that an unsigned 0 - 1 gives; it should go to the last player.",
        left=lambda seat, players: (seat - 1) % 2**64 % players,
    ),
    Slip(
        "left_wrap_unsigned",
        "Passing left from player 1 goes to the seat that an unsigned 0 - 1 gives; it should go to the last player.",
        left=lambda seat, players: (seat - 1) % 2**32 % players,
    ),
    _LEFT_EARLY,
    _LEFT_EARLY.variant(left=lambda seat, players: players - 1 if seat == 1 else seat - 1),
    Slip(
        "right_wrap_sticks",
        "Passing right from the last player leaves the turn there; it should go to player 1.",
        right=lambda seat, players: min(seat + 1, players - 1),
    ),
    Slip(
        "right_wrap_skips_first",
        "Passing right from the last player goes to player 2; it should go to player 1.",
        right=lambda seat, players: seat + 1 if seat < players - 1 else 1,
    ),
    _RIGHT_LOST,
    _RIGHT_LOST.variant(fails=_never),
    _RIGHT_EARLY,
    _RIGHT_EARLY.variant(right=lambda seat, players: 0 if seat + 2 == players else seat + 1),
    _RIGHT_EARLY.variant(right=lambda seat, players: (seat + 1) % (players - 1)),
    Slip(
        "ring_one_short",
        "Your ring is one seat short: the last player never rolls.",
        **_ring_of(lambda players: players - 1),
    ),
    _LONG_RING,
    Slip(
        "ring_of_five_at_most",
        "With more than five players, your ring still has only five seats.",
        **_ring_of(lambda players: min(players, 5)),
    ),
    *map(_fixed_ring, (3, 5, 6, 10)),
    _fixed_ring(10).variant(fails=_never),
]
