"""The games that a submission plays: random ones, clear ones to show, and enough to play every move."""

from collections.abc import Iterator
from functools import cache
from random import Random

from Dice import Dice

PLAYERS = range(3, 11)
FACES = range(1, 7)
SHORTEST, LONGEST = 10, 50
Game = tuple[int, list[int]]


def generate(rng: Random) -> Iterator[Game]:
    """Random games that favour chains, laps and bounds. Uniform rolls almost never make a long chain."""
    # Whatever the seed: each face in a chain of each length, at the start, in the middle and at the end.
    turn = rng.randrange(len(PLAYERS))
    for length in range(2, LONGEST + 1):
        for face in FACES:
            for place in (0.0, 0.5, 1.0):
                turn += 1
                spare = rng.randint(max(SHORTEST - length, min(2, LONGEST - length)), LONGEST - length)
                before = round(spare * place)
                others = [other for other in FACES if other != face]
                rolls = rng.choices(others, k=before) + [face] * length + rng.choices(others, k=spare - before)
                yield PLAYERS[turn % len(PLAYERS)], rolls
    for players in PLAYERS:
        for face in FACES:
            yield players, [face] * LONGEST
    while True:
        length = rng.choice((SHORTEST, LONGEST, rng.randint(SHORTEST, 20), rng.randint(SHORTEST, LONGEST)))
        yield rng.choice((3, 10, *PLAYERS)), _rolls(rng, length)


def _rolls(rng: Random, length: int) -> list[int]:
    faces = rng.choice((FACES, FACES, FACES, (1, 3, 5), (2, 4, 6), rng.sample(FACES, 2), rng.sample(FACES, 3)))
    stay = rng.choice((0.0, 0.0, 0.15, 0.3, 0.5, 0.7, 0.9))
    turn_back = rng.choice((0.0, 0.1, 1.0, 1.0))  # low: laps in one direction
    rolls = [rng.choice(faces)]
    while len(rolls) < length:
        others = [face for face in faces if face != rolls[-1]]
        onward = [face for face in others if face % 2 == rolls[-1] % 2]
        choices = onward if onward and rng.random() >= turn_back else others
        rolls.append(rolls[-1] if rng.random() < stay else rng.choice(choices))
    return rolls


def clear_inputs() -> list[Game]:
    """Short games in which a face, its base value and its k all differ, so that slips do not look alike."""
    games = [
        (5, [3, 5, 5, 5, 5, 5, 4, 6, 6, 2]),
        (5, [4, 3, 2, 3, 1, 5, 3, 5, 3, 2]),
        (3, [4, 2, 6, 6, 6, 4, 1, 3, 3, 3]),
        (5, [5, 5, 5, 6, 6, 5, 3, 3, 3, 3]),
        (3, [4, 6, 6, 4, 4, 6, 6, 6, 6, 6]),
        (4, [5, 5, 4, 5, 5, 1, 2, 6, 6, 3]),
        (4, [5, 1, 3, 5, 5, 6, 6, 6, 2, 6]),
        (4, [6, 5, 3, 1, 5, 3, 4, 5, 6, 2]),
        (4, [1, 5, 3, 6, 4, 5, 5, 2, 6, 3]),
    ]
    for face in reversed(FACES):
        others = [other for other in reversed(FACES) if other != face]
        games.append((4, [face, *others, *others[:3], face]))
        games.append((4, [others[0], *[face] * 5, *others[1:]]))
    for players in PLAYERS:
        games.append((players, [5, 3] * 5))
        games.append((players, [6, 4] * 5))
    games += [(3, [5] * length) for length in range(SHORTEST, LONGEST + 1)]
    games += [(4, ([5, 3, 6, 4, 3] * 10)[:length]) for length in (11, 20, 30, 40, LONGEST)]
    return sorted(games, key=lambda game: len(game[1]))


# The game as a finite machine, and games that between them play each of its moves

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
