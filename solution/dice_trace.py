"""A game roll by roll, like the statement's walkthrough, and what a wrong answer for one roll shows."""

from typing import Any

from Dice import Dice
from dice_games import Game

_NAMES = ("a new face", "a first repeat", "a second or later repeat")
_POINTS = (
    "A new face gains its base value: 1 for faces 1 and 2, 2 for 3 and 4, 3 for 5 and 6.",
    "A first repeat gains the base value plus the face.",
    "A later repeat gains k times the face, where k counts the equal rolls just before it.",
)


def trace(players: int, rolls: list[int]) -> list[dict[str, Any]]:
    steps, player, k = [], 1, 0
    for count, face in enumerate(rolls, 1):
        k = k + 1 if count > 1 and face == rolls[count - 2] else 0
        base = (face + 1) // 2
        following = player if k else (player - 1 + (1 if face % 2 else -1)) % players + 1
        gain = f"{k} x {face}" if k > 1 else f"{base} + {face}" if k else base
        row = {"roll": count, "face": face, "player": player, "gain": gain, "next": following}
        steps.append({"args": (players, rolls[:count]), "row": row, "rule": _POINTS[min(k, 2)], "k": k})
        player = following
    return steps


def explain(game: Game, answers: list[list[int] | None], index: int) -> tuple[str, str]:
    """What the first wrong answer, `answers[index]`, shows, and the rule that it breaks."""
    players, rolls = game
    steps, answer = trace(players, rolls), answers[index] or []
    rule, roller, k = steps[index]["rule"], steps[index]["row"]["player"], steps[index]["k"]
    roll = f"roll {index + 1} ({_NAMES[min(k, 2)]})"
    if len(answer) != players:
        return f"You return {len(answer)} scores for {players} players.", "Return one score for each player."
    before, after, later = (Dice().getScores(players, rolls[: index + more]) for more in (0, 1, 2))
    due = after[roller - 1] - before[roller - 1]
    gains = {seat: new - old for seat, (old, new) in enumerate(zip(before, answer, strict=True), 1) if new != old}
    following = answers[index + 1] if index + 1 < len(answers) else None
    # If the next roll makes up for this one, the code may only count late, and neither points nor turn is shown.
    if following not in (after, later):
        if gains.keys() <= {roller}:
            return f"Points: on {roll} player {roller} should gain {due}, but gains {gains.get(roller, 0)}.", rule
        if list(gains.values()) == [due]:
            return f"Turn: {roll} is player {roller}'s, but its points go to player {min(gains)}.", _turn(steps, index)
    return f"Your scores first differ from the reference's when the game ends after {roll}.", rule


def _turn(steps: list[dict[str, Any]], index: int) -> str:
    if index == 0:
        return "Player 1 rolls first."
    if steps[index - 1]["k"]:
        return "After a repeat the same player rolls again."
    if steps[index - 1]["row"]["face"] % 2:
        return "After a new odd face the turn passes right: to the next higher player, and from the last to 1."
    return "After a new even face the turn passes left: to the next lower player, and from 1 to the last."
