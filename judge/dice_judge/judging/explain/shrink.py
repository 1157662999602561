"""Reduces a failing input: shorter first, then smaller. Each type says what is simpler for its own values."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from ...model import Args
from ...problem.types import ValueType
from ...problem.types.lengths import MAX_POSITIONS, spans

MAX_ATTEMPTS = 20_000  # They are counted, not timed, so that the result does not depend on the machine.
BATCH = 48
Types = Sequence[ValueType]


def size(types: Types, args: Args) -> tuple[int, list[list[Any]]]:
    """Orders inputs from the simplest. Late elements count most, so that a fault shows early, before filler."""
    weights = [type_.weights(value)[::-1] for type_, value in zip(types, args, strict=True)]
    return sum(map(len, weights)), weights


def shrink(
    types: Types, args: Args, is_legal: Callable[[Args], bool], first_failing: Callable[[list[Args]], Args | None]
) -> Args:
    """Move to the simplest neighbour that still fails, until there is none."""
    tried = {repr(args)}
    while len(tried) < MAX_ATTEMPTS:
        found = None
        waiting = _simpler_neighbours(types, args, tried)
        while waiting and found is None:
            batch = waiting[:BATCH]
            del waiting[:BATCH]
            tried.update(map(repr, batch))
            found = first_failing(list(filter(is_legal, batch)))
        if found is None:
            break
        args = found
    return args


def _simpler_neighbours(types: Types, args: Args, tried: set[str]) -> list[Args]:
    """Those that were not tried yet, the simplest first."""
    current_size = size(types, args)
    by_text = {repr(neighbour): neighbour for neighbour in _neighbours(types, args)}
    ranked = sorted((size(types, by_text[text]), text) for text in by_text.keys() - tried)
    return [by_text[text] for its_size, text in ranked if its_size < current_size]


def _neighbours(types: Types, args: Args) -> Iterator[Args]:
    for index, type_ in enumerate(types):
        for simpler in type_.simpler(args[index]):
            yield (*args[:index], simpler, *args[index + 1 :])
    yield from _shorter_together(types, args)
    yield from _lower_together(types, args)


def _shorter_together(types: Types, args: Args) -> Iterator[Args]:
    """Parallel arrays lose the same elements, and a number that equals their length follows it."""
    lengths = {index: len(args[index]) for index, type_ in enumerate(types) if type_.has_length}
    for length in set(lengths.values()):
        sequences = [index for index in lengths if lengths[index] == length]
        counts = [index for index, type_ in enumerate(types) if type_.python_type is int and args[index] == length]
        if len(sequences) + len(counts) == 1:
            continue
        for start, stop in spans(length):
            shorter = list(args)
            for index in sequences:
                shorter[index] = args[index][:start] + args[index][stop:]
            for index in counts:
                shorter[index] = length - (stop - start)
            yield tuple(shorter)


def _lower_together(types: Types, args: Args) -> Iterator[Args]:
    """A value that stands more than once, in one array or in several parameters, falls everywhere at once."""
    for index, type_ in enumerate(types):
        alike = [place for place, other in enumerate(types) if other.scalar.name == type_.scalar.name]
        distinct = list(dict.fromkeys(type_.scalars_in(args[index])))
        for old in distinct[:MAX_POSITIONS]:
            for new in type_.scalar.simpler(old):
                yield _replaced(types, args, [index], old, new)
                yield _replaced(types, args, alike, old, new)


def _replaced(types: Types, args: Args, places: Collection[int], old: Any, new: Any) -> Args:
    changed = list(args)
    for place in places:
        changed[place] = types[place].replace_scalar(args[place], old, new)
    return tuple(changed)
