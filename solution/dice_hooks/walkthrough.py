"""A game roll by roll, like the statement's walkthrough, and what a wrong answer for one roll shows."""

from typing import Any

from .games import Game
from .rules import has_points


def trace(players: int, rolls: list[int]) -> list[dict[str, Any]]:
    steps, player, k = [], 1, 0
    for count, face in enumerate(rolls, 1):
        k = k + 1 if count > 1 and face == rolls[count - 2] else 0
        base = (face + 1) // 2
        following = player if k else (player - 1 + (1 if face % 2 else -1)) % players + 1
        gain = f"{k} x {face}" if k > 1 else f"{base} + {face}" if k else base
        row = {"roll": count, "face": face, "player": player, "gain": gain, "next": following}
        steps.append({"args": (players, rolls[:count]), "row": row})
        player = following
    return steps


def explain(game: Game, answers: list[list[int] | None], index: int) -> tuple[str, str]:
    """What the first wrong answer, `answers[index]`, shows. One game singles out no rule, so none is quoted."""
    players, _ = game
    answer = answers[index] or []
    if len(answer) != players:
        return f"You return {len(answer)} scores for {players} players.", ""
    if not has_points(answers):
        return "Every score that you return for this game is 0.", ""
    if index == 0:
        return "Your scores are already wrong for a game of one roll.", ""
    cause = "The cause may lie earlier: a wrong turn or count of repeats shows only when it scores."
    return f"Your scores first differ after roll {index + 1}. {cause}", ""
