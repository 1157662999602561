"""What each face gains at each stage of a chain, how gains add up, and the shape of the result."""

from collections.abc import Callable

from ..rules import Cell, Credits, Slip

# What a roll gains


def _capped(name: str, most: int) -> Slip:
    sentence = f"Your multiplier stops growing at {most}; it should grow with every repeat."
    return Slip(name, sentence, later=lambda face, base, k: min(k, most) * face)


_BASES = "it should be 1 for faces 1 and 2, 2 for 3 and 4, 3 for 5 and 6"
_FIRST = "it should gain the base value plus the face"
_LATER = "From the second repeat on"
_DOUBLING = Slip(
    "multiplier_doubles",
    "Your multiplier doubles with each repeat; it should grow by one.",
    later=lambda face, base, k: 2 ** (k - 1) * face,
)

GAIN_SLIPS = [
    Slip("base_is_face", f"You use the face itself as its base value; {_BASES}.", base=lambda face: face),
    Slip(
        "base_always_one",
        "Every face has the base value 1; faces 3 and 4 should have 2, and faces 5 and 6 should have 3.",
        base=lambda face: 1,
    ),
    Slip("base_even_too_high", "The base value of an even face is one too high.", base=lambda face: face // 2 + 1),
    Slip(
        "base_of_next_face",
        "Each face gets the base value of the next higher face, and a 6 gets none, as in a table that starts at 0.",
        base=lambda face: face // 2 + 1,
        refuses=lambda rolls: 6 in rolls,
    ),
    Slip("base_one_too_low", "Every base value is one too low.", base=lambda face: (face - 1) // 2),
    Slip(
        "base_rounds_down",
        "The base value of an odd face is one too low: half the face must be rounded up.",
        base=lambda face: face // 2,
    ),
    Slip(
        "base_rounds_to_even",
        "Faces 1 and 5 get a base value that is one too low, as when halves are rounded to even.",
        base=lambda face: round(face / 2),
    ),
    Slip(
        "base_not_whole",
        f"The base value of an even face is a half too high, as when (face + 1) / 2 is not rounded down; {_BASES}.",
        base=lambda face: (face + 1) / 2,
    ),
    Slip(
        "base_not_whole",
        f"The base value of an odd face is a half too low, as when face / 2 is not rounded up; {_BASES}.",
        base=lambda face: face / 2,
    ),
    Slip(
        "first_repeat_no_base",
        "A first repeat gains only the face; it should gain the base value too.",
        first=lambda face, base: face,
    ),
    Slip(
        "first_repeat_no_face",
        "A first repeat gains only the base value; it should gain the face too.",
        first=lambda face, base: base,
    ),
    Slip(
        "first_repeat_double_base",
        f"A first repeat gains twice the base value; {_FIRST}.",
        first=lambda face, base: 2 * base,
    ),
    Slip(
        "first_repeat_double_face", f"A first repeat gains twice the face; {_FIRST}.", first=lambda face, base: 2 * face
    ),
    Slip(
        "first_repeat_product",
        "A first repeat gains the base value times the face; it should gain their sum.",
        first=lambda face, base: base * face,
    ),
    Slip(
        "first_repeat_base_twice",
        "A first repeat gains the base value twice, and the face; it should gain each once.",
        first=lambda face, base: 2 * base + face,
    ),
    Slip(
        "first_repeat_also_multiplied",
        f"A first repeat also gains twice the face, as a second one does; {_FIRST}, and no more.",
        first=lambda face, base: base + 3 * face,
    ),
    Slip(
        "first_repeat_face_twice",
        "A first repeat gains the base value, and the face twice; it should gain each once.",
        first=lambda face, base: base + 2 * face,
    ),
    Slip("first_repeat_gains_nothing", f"A first repeat gains nothing; {_FIRST}.", first=lambda face, base: 0),
    Slip(
        "multiplier_too_high", f"{_LATER}, your multiplier is one too high.", later=lambda face, base, k: (k + 1) * face
    ),
    Slip(
        "multiplier_too_low", f"{_LATER}, your multiplier is one too low.", later=lambda face, base, k: (k - 1) * face
    ),
    Slip(
        "multiplier_on_base",
        f"{_LATER}, you multiply the base value instead of the face.",
        later=lambda face, base, k: k * base,
    ),
    Slip(
        "multiplier_on_sum",
        f"{_LATER}, you multiply the base value plus the face; only the face is multiplied.",
        later=lambda face, base, k: k * (base + face),
    ),
    Slip(
        "multiplier_added",
        f"{_LATER}, you add the multiplier to the face instead of multiplying.",
        later=lambda face, base, k: k + face,
    ),
    Slip(
        "multiplier_as_power",
        f"{_LATER}, you raise the face to the power k; it should gain k times the face.",
        later=lambda face, base, k: face**k,
    ),
    _DOUBLING,
    _DOUBLING.variant(finish=lambda scores: [(score + 2**31) % 2**32 - 2**31 for score in scores]),  # An int overflows.
    Slip(
        "multiplier_grows_by_two",
        "Your multiplier grows by two with each repeat; it should grow by one.",
        later=lambda face, base, k: (2 * k - 2) * face,
    ),
    Slip(
        "multiplier_missing",
        f"{_LATER}, you add the face only once; it should gain k times the face.",
        later=lambda face, base, k: face,
    ),
    _capped("multiplier_stays_two", 2),
    *(_capped(f"multiplier_capped_at_{most}", most) for most in (3, 4, 5, 6, 10)),
    Slip(
        "later_repeats_add_base",
        f"{_LATER}, you still add the base value; only the first repeat has it.",
        later=lambda face, base, k: base + k * face,
    ),
    Slip(
        "later_repeats_add_first",
        f"{_LATER}, you still add the base value and the face; only the first repeat has those.",
        later=lambda face, base, k: base + face + k * face,
    ),
    Slip(
        "later_repeats_like_first",
        "You score every repeat like the first; from the second on it should gain k times the face.",
        later=lambda face, base, k: base + face,
    ),
    Slip(
        "later_repeats_gain_nothing",
        f"{_LATER}, a roll gains nothing; it should gain k times the face.",
        later=lambda face, base, k: 0,
    ),
    Slip(
        "repeats_gain_only_base",
        "Repeats gain only the base value; they have their own, higher scores.",
        first=lambda face, base: base,
        later=lambda face, base, k: base,
    ),
    Slip(
        "repeats_gain_nothing",
        "Repeats gain nothing; they have their own, higher scores.",
        first=lambda face, base: 0,
        later=lambda face, base, k: 0,
    ),
    Slip(
        "repeats_add_extra_base",
        "Every repeat also gains the base value of a new face, on top of its own points.",
        first=lambda face, base: 2 * base + face,
        later=lambda face, base, k: base + k * face,
    ),
    Slip(
        "repeats_counted_one_high",
        f"You score each repeat as the one after it: the first gains twice the face, but {_FIRST}.",
        first=lambda face, base: 2 * face,
        later=lambda face, base, k: (k + 1) * face,
    ),
    Slip(
        "repeats_counted_one_low",
        "You score each repeat as the one before it: the first gains nothing, the second what the first should.",
        first=lambda face, base: 0,
        later=lambda face, base, k: base + face if k == 2 else (k - 1) * face,
    ),
    Slip(
        "repeats_counted_one_low",
        "You score each repeat as the roll before it: the first as a new face, the second as a first repeat.",
        first=lambda face, base: base,
        later=lambda face, base, k: base + face if k == 2 else (k - 1) * face,
    ),
]


# How gains add up, and the shape of the result


def _overwriting(name: str, subject: str, replaces: Callable[[int], bool]) -> Slip:
    def credit(scorers: list[int], cells: list[Cell]) -> Credits:
        credits: Credits = {}
        for seat, (face, k) in zip(scorers, cells, strict=True):
            earlier = [] if replaces(k) else credits.get(seat, [])
            credits[seat] = [*earlier, (face, k)]
        return credits

    return Slip(name, f"{subject} replaces the player's score instead of adding to it.", credit=credit)


def _one_total(scorers: list[int], cells: list[Cell]) -> Credits:
    return {seat: cells[: index + 1] for index, seat in enumerate(scorers)}


def _gains_pile_up(scorers: list[int], cells: list[Cell]) -> Credits:
    credits: Credits = {}
    for index, seat in enumerate(scorers):
        credits.setdefault(seat, []).extend(cells[: index + 1])
    return credits


def _only_last_roll(scorers: list[int], cells: list[Cell]) -> Credits:
    return {scorers[-1]: cells[-1:]} if cells else {}


RESULT_SLIPS = [
    _overwriting("score_overwritten", "Each roll", lambda k: True),
    _overwriting("new_face_overwrites", "A new face", lambda k: k == 0),
    _overwriting("repeat_overwrites", "A repeat", lambda k: k > 0),
    _overwriting("first_repeat_overwrites", "A first repeat", lambda k: k == 1),
    _overwriting("later_repeat_overwrites", "From the second repeat on, a roll", lambda k: k > 1),
    Slip("one_total_for_all", "The roller's score becomes the total of all rolls so far.", credit=_one_total),
    Slip("gains_pile_up", "Each roll also gains the points of all the rolls before it.", credit=_gains_pile_up),
    Slip("only_last_roll_kept", "Only the points of the last roll are kept.", credit=_only_last_roll),
    Slip(
        "unused_slot_zero",
        "Your result has an extra 0 in front; player 1 belongs at index 0.",
        shown=lambda players, rolls, credits: range(-1, players),
    ),
    Slip(
        "unused_slot_hides_last",
        "Your result has an extra 0 in front and lacks the last player; player 1 belongs at index 0.",
        shown=lambda players, rolls, credits: range(-1, players - 1),
    ),
    Slip(
        "extra_score_at_end",
        "Your result has an extra 0 at its end; return one score for each player.",
        shown=lambda players, rolls, credits: range(players + 1),
    ),
    Slip(
        "last_score_missing",
        "The last player's score is missing from your result.",
        shown=lambda players, rolls, credits: range(players - 1),
    ),
    Slip(
        "last_score_zero",
        "The last player's score is always 0 in your result, although that player takes turns.",
        shown=lambda players, rolls, credits: [*range(players - 1), players],
    ),
    Slip(
        "first_score_missing",
        "Player 1's score is missing from your result.",
        shown=lambda players, rolls, credits: range(1, players),
    ),
    Slip(
        "first_score_replaced",
        "Player 1's score is missing from your result, and it has an extra 0 at its end.",
        shown=lambda players, rolls, credits: range(1, players + 1),
    ),
    Slip(
        "first_score_zero",
        "Player 1's score is always 0 in your result, although that player takes turns.",
        shown=lambda players, rolls, credits: [players, *range(1, players)],
    ),
    Slip(
        "always_ten_scores",
        "You always return ten scores; return one for each player.",
        shown=lambda players, rolls, credits: range(10),
    ),
    Slip(
        "one_score_for_each_roll",
        "You return as many scores as there are rolls; return one for each player.",
        shown=lambda players, rolls, credits: range(len(rolls)),
    ),
    Slip(
        "zeros_before_scores",
        "Your result has a 0 for each player, and only then the scores; return the scores alone.",
        shown=lambda players, rolls, credits: range(-players, players),
    ),
    Slip(
        "zeros_after_scores",
        "Your result has the scores, and then a 0 for each player; return the scores alone.",
        shown=lambda players, rolls, credits: range(2 * players),
    ),
    Slip(
        "idle_players_left_out",
        "Players who never score are missing from your result; they should have 0.",
        shown=lambda players, rolls, credits: sorted(credits),
    ),
    Slip(
        "scores_in_order_of_play",
        "You list only the players who rolled, in the order of their first turns; list them all, player 1 first.",
        shown=lambda players, rolls, credits: credits,
    ),
    Slip(
        "scores_reversed",
        "The scores are in reverse order; player 1 comes first.",
        shown=lambda players, rolls, credits: reversed(range(players)),
    ),
    Slip("scores_sorted", "The scores are sorted; they must stay in the players' order.", finish=sorted),
    Slip(
        "scores_sorted_falling",
        "The scores are sorted, the highest first; they must stay in the players' order.",
        finish=lambda scores: sorted(scores, reverse=True),
    ),
    Slip(
        "scores_start_at_one",
        "Every score is one too high, as if it started at 1.",
        finish=lambda scores: [score + 1 for score in scores],
    ),
    Slip(
        "scores_start_at_index",
        "Every score is too high by its own index, as if the scores started at 0, 1, 2 and so on.",
        finish=lambda scores: [score + index for index, score in enumerate(scores)],
    ),
    Slip(
        "scores_shared",
        "Every player gets the total of all the points, as if they shared one score.",
        finish=lambda scores: [sum(scores)] * len(scores),
    ),
    Slip(
        "scores_wrap_at_128",
        "Scores above 127 wrap around, as in a signed byte.",
        finish=lambda scores: [(score + 128) % 256 - 128 for score in scores],
    ),
    Slip(
        "scores_wrap_at_256",
        "Scores above 255 wrap around, as in an unsigned byte.",
        finish=lambda scores: [score % 256 for score in scores],
    ),
]
