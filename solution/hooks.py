"""What the judge asks of Dice beyond the reference. docs/problems.md describes each hook."""

from dice_hooks.diagnosis import find_slips, known_slips
from dice_hooks.games import clear_inputs, count_moves, exhaustive, generate, moves
from dice_hooks.walkthrough import explain, trace

__all__ = [
    "clear_inputs",
    "count_moves",
    "exhaustive",
    "explain",
    "find_slips",
    "generate",
    "known_slips",
    "moves",
    "trace",
]
