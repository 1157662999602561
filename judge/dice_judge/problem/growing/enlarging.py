"""Long inputs that are like the examples, on which to see how a solution's time grows. They are never cases."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle, islice
from random import Random
from typing import Any

from ...model import Args
from ..signatures.objects import Step, Story
from ..types import Dict, Nodes, Whole
from .habits import broken_by
from .places import Place
from .scope import Scope
from .stories import shifted

_OPEN_LENGTH = 2048  # A sequence gets this long where no bound is stated.
_GRID_SIDE = 128
_MOST_EXAMPLES = 3
_MOST_STEPS = 2_000_000


def enlarged_examples(scope: Scope) -> list[Args]:
    """The longest examples, with each sequence as long as is allowed. They may be illegal."""
    examples = [trial.args for trial in scope.examples if trial.answer and not trial.answer.raised]
    longest = sorted(examples, key=lambda args: -len(repr(args)))[:_MOST_EXAMPLES]
    rng = Random(0)
    roots = scope.places.roots
    return [tuple(_enlarged(root, value, rng) for root, value in zip(roots, args, strict=True)) for args in longest]


def are_like_the_examples(scope: Scope, inputs: Sequence[Args]) -> list[bool]:
    return [not broken_by(scope.places.found_in(args), scope.habits) for args in inputs]


def are_affordable(scope: Scope, inputs: Sequence[Args]) -> bool:
    """Whether the reference answers them soon. It was not written for inputs of any size."""
    return all(scope.reference.trials([args], _MOST_STEPS)[0].answer for args in inputs)


def _enlarged(place: Place, value: Any, rng: Random) -> Any:
    if not (place.type.has_length and value) or isinstance(place.type, Dict):
        return value
    if isinstance(place.type, Story):
        return _longer_story(place.type, value)
    if isinstance(place.type, Nodes) and place.type.is_tree:
        full = list(islice(cycle([item for item in value if item is not None]), _OPEN_LENGTH))
        full = _numbers_like(full, place.parts[0].parts[0], _OPEN_LENGTH, rng) if type(full[0]) is int else full
        return place.type.as_search_tree(full) if place.holds_search_trees else full
    is_grid = place.is_collection and place.parts[0].is_collection
    length = int(place.stated_bounds[1] or (_GRID_SIDE if is_grid else _OPEN_LENGTH))
    items = place.items_of(value)
    if is_grid and all(len(row) == len(items) for row in items):
        side = min(length, _GRID_SIDE)
        rows = [_repeated(place.parts[0], row, side) for row in items]
        return place.assembled(list(islice(cycle(rows), side)))
    if place.is_text or not isinstance(place.parts[0].type, Whole):
        return _repeated(place, value, length)
    return place.assembled(_numbers_like(items, place.parts[0], length, rng))


def _longer_story(story: Story, steps: list[Step]) -> list[Step]:
    """Its calls come again and again, with new values."""
    making = [step for step in steps if story.by_key[step[0]].makes]
    others = [step for step in steps if not story.by_key[step[0]].makes]
    turns = range(_OPEN_LENGTH // max(1, len(others)))
    return making + [shifted(story.by_key[step[0]], step, len(others) * turn) for turn in turns for step in others]


def _repeated(place: Place, value: Any, length: int) -> Any:
    return place.assembled(list(islice(cycle(place.items_of(value)), length)))


def _numbers_like(items: list[int], place: Place, length: int, rng: Random) -> list[int]:
    """They differ where the bounds allow it, since a repeat ends many searches early."""
    lowest = min(items)
    highest = lowest + 4 * length
    stated = place.stated_bounds[1]
    choices = range(lowest, min(highest, highest if stated is None else int(stated)) + 1)
    numbers = rng.sample(choices, length) if len(choices) >= length else rng.choices(choices, k=length)
    return sorted(numbers) if items == sorted(items) else numbers
