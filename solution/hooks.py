"""What the judge asks of Dice beyond the reference. docs/problems.md describes each hook."""

from dice_games import generate
from dice_moves import count_moves, exhaustive, moves
from dice_trace import explain, trace

__all__ = ["count_moves", "exhaustive", "explain", "generate", "moves", "trace"]
