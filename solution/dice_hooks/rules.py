"""The game with every rule replaceable, so that it can be played as a wrong submission plays it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

Rolls = list[int]
Cell = tuple[int, int]  # A roll's face and its k decide what it gains.
Credits = dict[int, list[Cell]]  # Each seat that scored has the rolls that count for it. Player 1 has seat 0.
Scores = list[float]
SKIPPED = -1  # A roll with this k neither scores nor passes the turn.


def base_value(face: int) -> float:
    return (face + 1) // 2


def same_as_before(rolls: Rolls, before_first: int = 0) -> list[bool]:
    return [face == previous for face, previous in zip(rolls, [before_first, *rolls], strict=False)]


def count_within_chains(rolls: Rolls, repeats: list[bool]) -> list[int]:
    counts = []
    k = 0
    for is_repeat in repeats:
        k = k + 1 if is_repeat else 0
        counts.append(k)
    return counts


def on_new_faces(counts: list[int]) -> list[bool]:
    return [k == 0 for k in counts]


def by_parity(number: float) -> int:
    return 1 if number % 2 else -1


def has_points(results: Iterable[Sequence[float] | None]) -> bool:
    return any(any(scores) for scores in results if scores)


def leaves_the_ring(players: int, seats: list[int]) -> bool:
    return bool(seats) and (min(seats) < 0 or max(seats) >= players)


class Rules(NamedTuple):
    """The defaults are the true rules, in the order in which a game uses them."""

    read: Callable[[int, Rolls], Rolls] = lambda players, rolls: rolls
    refuses: Callable[[Rolls], bool] = lambda rolls: False  # The game then ends in an error.
    repeats: Callable[[int, Rolls], list[bool]] = lambda players, rolls: same_as_before(rolls)
    counts: Callable[[Rolls, list[bool]], list[int]] = count_within_chains

    start: Callable[[int], int] = lambda players: 0
    passes: Callable[[list[int]], list[bool]] = on_new_faces
    step: Callable[[Rolls, int, int], int] = lambda rolls, index, seat: 1 if rolls[index] % 2 else -1
    left: Callable[[int, int], int] = lambda seat, players: (seat - 1) % players
    right: Callable[[int, int], int] = lambda seat, players: (seat + 1) % players
    # This gets the seat that has the turn before each roll, and after the last.
    scorers: Callable[[list[int], list[int]], list[int]] = lambda seats, counts: seats[:-1]
    fails: Callable[[int, list[int]], bool] = leaves_the_ring  # These scorers end it in an error too.
    wraps_index: bool = False  # A negative seat counts from the end, as an index does in Python.

    base: Callable[[int], float] = base_value
    first: Callable[[int, float], float] = lambda face, base: base + face
    later: Callable[[int, float, int], float] = lambda face, base, k: k * face
    credit: Callable[[list[int], list[Cell]], Credits] | None = None  # This replaces plain adding.

    shown: Callable[[int, Rolls, Credits], Iterable[int]] = lambda players, rolls, credits: range(players)
    finish: Callable[[Scores], Scores] | None = None

    def play(self, players: int, rolls: Rolls) -> Scores | None:
        """None stands for an error."""
        rows = self.rows(players, rolls)
        if rows is None:
            return None
        gain = self.gain
        scores = [sum([gain(face, k) for face, k in row]) for row in rows]
        return self.finish(scores) if self.finish else scores

    def gain(self, face: int, k: int) -> float:
        base = self.base(face)
        if k <= 0:
            return 0 if k == SKIPPED else base
        return self.first(face, base) if k == 1 else self.later(face, base, k)

    def rows(self, players: int, rolls: Rolls) -> list[list[Cell]] | None:
        """For each element of the result, the rolls whose gains add up to it."""
        played = self.read(players, rolls)
        counts = self.counts(played, self.repeats(players, played))
        scorers = self.scorers(self.seats(players, played, counts), counts)
        if self.refuses(played) or self.fails(players, scorers):
            return None
        if self.wraps_index:
            scorers = [seat % players for seat in scorers]
        credits = (self.credit or added)(scorers, list(zip(played, counts, strict=True)))
        return [credits.get(seat, []) for seat in self.shown(players, rolls, credits)]

    def seats(self, players: int, rolls: Rolls, counts: list[int]) -> list[int]:
        seat = self.start(players)
        seats = [seat]
        for index, passes in enumerate(self.passes(counts)):
            if passes:
                step = self.step(rolls, index, seat)
                if step == 1:
                    seat = self.right(seat, players)
                elif step == -1:
                    seat = self.left(seat, players)
                else:
                    seat = (seat + step) % players
            seats.append(seat)
        return seats


def added(scorers: list[int], cells: list[Cell]) -> Credits:
    credits: Credits = {}
    for seat, cell in zip(scorers, cells, strict=True):
        credits.setdefault(seat, []).append(cell)
    return credits


class Slip:
    """One way to depart from the rules.

    Its sentence describes behaviour, never code, since any submission that answers alike gets it.
    Policies and saved results use the names, so a name keeps its meaning. Variants of one slip share it.
    """

    def __init__(self, name: str, sentence: str, **changes: Any) -> None:
        self.name = name
        self.sentence = sentence
        self.changes = changes  # These replace fields of `Rules`.

    def variant(self, **changes: Any) -> "Slip":
        return Slip(self.name, self.sentence, **{**self.changes, **changes})


def rules_with(slips: Iterable[Slip]) -> Rules:
    changes: dict[str, Any] = {}
    for slip in slips:
        changes.update(slip.changes)
    return Rules(**changes)


def listed(numbers: Iterable[float]) -> str:
    """Numbers that are all equal are named once."""
    *others, last = [f"{number:.15g}" for number in numbers]
    return f"{', '.join(others)} and {last}" if set(others) - {last} else last
