"""The game as a finite machine, and games that between them play each of its moves."""

from collections.abc import Iterator
from functools import cache

from Dice import Dice
from dice_games import FACES, LONGEST, PLAYERS, SHORTEST, Game

State = tuple[int, int, int]  # the seat whose turn it is, the previous face (0 at the start), and its k
Move = tuple[int, int, int, int, int]  # the players, a state, and the next face
START = (0, 0, 0)


def _after(players: int, state: State, face: int) -> State:
    seat, previous, k = state
    return (seat, face, k + 1) if face == previous else ((seat + (1 if face % 2 else -1)) % players, face, 0)


def moves(players: int, rolls: list[int]) -> Iterator[Move]:
    state = START
    for face in rolls:
        yield (players, *state, face)
        state = _after(players, state, face)


@cache
def _routes(players: int) -> dict[State, list[int]]:
    """The fewest rolls that lead to each state which leaves room for another roll, shortest first."""
    routes: dict[State, list[int]] = {START: []}
    waiting = [START]
    for state in waiting:
        for face in FACES:
            if (new := _after(players, state, face)) not in routes and len(routes[state]) + 1 < LONGEST:
                routes[new] = [*routes[state], face]
                waiting.append(new)
    return routes


def count_moves() -> int:
    return sum(len(_routes(players)) * len(FACES) for players in PLAYERS)


def exhaustive() -> Iterator[Game]:
    """The deepest move that is not yet shown starts a game; the rest of the game takes what else fits."""
    for players in PLAYERS:
        shown: set[Move] = set()
        for state, route in reversed(_routes(players).items()):
            for face in sorted(FACES, key=lambda face: face == state[1]):
                if (players, *state, face) in shown:
                    continue
                rolls = _fill(players, [*route, face], _after(players, state, face), shown)
                # The move that the game is for must show, even if its packing has to go.
                while len(route) + 1 < LONGEST and not _shows_turn(players, rolls, len(route) + 1):
                    rolls = rolls[:-1] if len(rolls) > SHORTEST else [*rolls[:-1], rolls[-1] % 6 + 1]
                shown.update(
                    move
                    for index, move in enumerate(moves(players, rolls), 1)
                    if move not in shown and _shows_turn(players, rolls, index)
                )
                yield players, rolls


def _fill(players: int, rolls: list[int], state: State, shown: set[Move]) -> list[int]:
    planned = set()
    while (room := LONGEST - 1 - len(rolls)) > 0:
        seat, face, k = state
        ways = ((more, new) for more in reversed(range(room)) for new in FACES if new != face)
        fresh = (
            way
            for way in ways
            if (move := (players, seat, face, k + way[0], way[1])) not in shown and move not in planned
        )
        more, new = next(fresh, (-1, 0))
        if more < 0:
            break
        planned.add((players, seat, face, k + more, new))
        rolls += [face] * more + [new]
        state = _after(players, state, new)
    return rolls + [rolls[-1]] * (max(SHORTEST, min(len(rolls) + 1, LONGEST)) - len(rolls))


def _shows_turn(players: int, rolls: list[int], played: int) -> bool:
    """Whether the final scores would differ if anyone else had the turn after `played` rolls."""
    before, final = (Dice().getScores(players, rolls[:count]) for count in (played, len(rolls)))
    gains = [after - earlier for earlier, after in zip(before, final, strict=True)]
    return all(gains != gains[shift:] + gains[:shift] for shift in range(1, players))
