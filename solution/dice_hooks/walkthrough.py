"""A game roll by roll, like the statement's walkthrough, and what a wrong answer for one roll shows."""

from typing import Any

from Dice import Dice

from .games import Game
from .rules import has_points

_NAMES = ("a new face", "a first repeat", "a second or later repeat")


def trace(players: int, rolls: list[int]) -> list[dict[str, Any]]:
    steps, player, k = [], 1, 0
    for count, face in enumerate(rolls, 1):
        k = k + 1 if count > 1 and face == rolls[count - 2] else 0
        base = (face + 1) // 2
        following = player if k else (player - 1 + (1 if face % 2 else -1)) % players + 1
        gain = f"{k} x {face}" if k > 1 else f"{base} + {face}" if k else base
        row = {"roll": count, "face": face, "player": player, "gain": gain, "next": following}
        steps.append({"args": (players, rolls[:count]), "row": row, "k": k})
        player = following
    return steps


def explain(game: Game, answers: list[list[int] | None], index: int) -> tuple[str, str]:
    """What the first wrong answer, `answers[index]`, shows. One game singles out no rule, so none is quoted."""
    players, rolls = game
    step, answer = trace(players, rolls)[index], answers[index] or []
    roller = step["row"]["player"]
    roll = f"roll {index + 1} ({_NAMES[min(step['k'], 2)]})"
    if len(answer) != players:
        return f"You return {len(answer)} scores for {players} players.", ""
    if not has_points(answers):
        return "Every score that you return for this game is 0.", ""
    before, after, later = (Dice().getScores(players, rolls[: index + more]) for more in (0, 1, 2))
    due = after[roller - 1] - before[roller - 1]
    gains = {seat: new - old for seat, (old, new) in enumerate(zip(before, answer, strict=True), 1) if new != old}
    following = answers[index + 1] if index + 1 < len(answers) else None
    # If the next roll makes up for this one, the code may only count late, and neither points nor turn is shown.
    if following not in (after, later):
        if gains.keys() <= {roller}:
            return f"If the game ends after {roll}, player {roller} gains {gains.get(roller, 0)} for it, not {due}.", ""
        if list(gains.values()) == [due]:
            return f"If the game ends after {roll}, its points go to player {min(gains)}, not {roller}.", ""
    return f"Your scores first differ from the reference's when the game ends after {roll}.", ""
