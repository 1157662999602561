"""Reduces a failing input: shorter first, then smaller. It knows the types and constraints, and no more."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..model import Args
from ..problem.values import Param, base_of, is_array

MAX_ATTEMPTS = 20_000  # counted, not timed, so that the result does not depend on the machine
BATCH = 48
_MAX_POSITIONS = 64  # tried in one long array for one kind of change


def size(params: Sequence[Param], args: Args) -> tuple[Any, ...]:
    """Orders inputs from the simplest. Late elements count most, so that a fault shows early, before filler."""
    weights = [_weights(param, value)[::-1] for param, value in zip(params, args, strict=True)]
    return sum(map(len, weights)), weights


def shrink(
    params: Sequence[Param],
    args: Args,
    legal: Callable[[Args], bool],
    first_failing: Callable[[list[Args]], Args | None],
) -> Args:
    """Take the simplest neighbour that still fails, until there is none."""
    tried = {repr(args)}
    while len(tried) < MAX_ATTEMPTS:
        current = size(params, args)
        neighbours = {key: new for new in _neighbours(params, args) if (key := repr(new)) not in tried}
        sized = sorted((size(params, new), key) for key, new in neighbours.items())
        waiting = [key for its_size, key in sized if its_size < current]
        for start in range(0, len(waiting), BATCH):
            keys = waiting[start : start + BATCH]
            tried.update(keys)
            if found := first_failing([neighbours[key] for key in keys if legal(neighbours[key])]):
                args = found
                break
        else:
            break
    return args


def _simplest(param: Param) -> Any:
    base = base_of(param.type)
    if base in ("char", "String"):
        return (param.alphabet or "a")[0]
    zero = {"double": 0.0, "boolean": False}.get(base, 0)
    return min(max(zero, param.range[0]), param.range[1]) if param.range else zero


def _weights(param: Param, value: Any) -> list[Any]:
    """One comparable weight for each number, character and array element."""
    base, simplest = base_of(param.type), _simplest(param)
    items = value if is_array(param.type) else [value]
    if base in ("char", "String"):
        return [weight for text in items for weight in (0, *((char != simplest) * (1 + ord(char)) for char in text))]
    if base == "double":
        return [(len(repr(abs(item))) * (item != simplest), abs(item - simplest)) for item in items]
    return [2 * abs(item - simplest) + (item < simplest) for item in items]


def _neighbours(params: Sequence[Param], args: Args) -> Iterator[Args]:
    for index, (param, value) in enumerate(zip(params, args, strict=True)):
        for simpler in _array(param, value) if is_array(param.type) else _scalar(param, value):
            yield (*args[:index], simpler, *args[index + 1 :])
    yield from _shorter_together(args)
    yield from _lower_together(params, args)


def _shorter_together(args: Args) -> Iterator[Args]:
    """Parallel arrays lose the same elements, and a number that equals their length follows it."""
    lengths = [len(value) if isinstance(value, (list, str)) else value if type(value) is int else -1 for value in args]
    for length in dict.fromkeys(len(value) for value in args if isinstance(value, (list, str))):
        for start, stop in _spans(length) if lengths.count(length) > 1 else ():
            shorter = list(args)
            for index, value in enumerate(args):
                if lengths[index] == length:
                    shorter[index] = value - (stop - start) if isinstance(value, int) else value[:start] + value[stop:]
            yield tuple(shorter)


def _lower_together(params: Sequence[Param], args: Args) -> Iterator[Args]:
    """A value that stands more than once, in one array or in several parameters, falls everywhere at once."""
    items = [value if is_array(param.type) else [value] for param, value in zip(params, args, strict=True)]
    for param, own in zip(params, items, strict=True):
        for value in list(dict.fromkeys(own))[:_MAX_POSITIONS]:
            for simpler in _scalar(param, value):
                for reach in ([param], [other for other in params if base_of(other.type) == base_of(param.type)]):
                    new = (
                        [simpler if other in reach and item == value else item for item in its]
                        for other, its in zip(params, items, strict=True)
                    )
                    yield tuple(its if is_array(other.type) else its[0] for other, its in zip(params, new, strict=True))


def _positions(stop: int, step: int = 1) -> range:
    return range(0, stop, max(step, -(-stop // _MAX_POSITIONS)))


def _spans(length: int) -> Iterator[tuple[int, int]]:
    """What to delete: chunks of halving width, every neighbouring pair and triple, heads and tails."""
    widths = {length >> shift for shift in range(length.bit_length())} | {2, 3}
    for width in sorted(widths):
        for start in _positions(length - width + 1, width if width > 3 else 1):
            yield start, start + width
    for cut in _positions(length):
        yield from ((0, cut + 1), (cut, length))


def _sequence(items: list[Any], bounds: tuple[int, int] | None, filler: Any) -> Iterator[list[Any]]:
    """Deletions. Below the least length allowed, filler makes up for them at either end."""
    for start, stop in _spans(len(items)):
        rest = items[:start] + items[stop:]
        padding = [filler] * ((bounds[0] if bounds else 0) - len(rest))
        yield rest + padding
        if padding:
            yield padding + rest


def _array(param: Param, items: list[Any]) -> Iterator[list[Any]]:
    filler = _simplest(param)
    if param.type == "String[]":
        filler *= param.item_length[0] if param.item_length else 0
    yield from _sequence(items, param.length, filler)
    for index in _positions(len(items)):
        run = next((n for n, item in enumerate(items[index:]) if item != items[index]), len(items) - index)
        for simpler in _scalar(param, items[index]):
            for width in {1, run}:
                yield [*items[:index], *[simpler] * width, *items[index + width :]]


def _scalar(param: Param, value: Any) -> Iterator[Any]:
    base, simplest = base_of(param.type), _simplest(param)
    if base == "String":
        yield from map("".join, _sequence(list(value), param.text_length, simplest))
        yield from (value.replace(char, simplest) for char in dict.fromkeys(value))
        yield from (value[:index] + simplest + value[index + 1 :] for index in _positions(len(value)))
    elif value != simplest:
        yield simplest
        if base == "double":
            yield from (float(f"{value:.{digits}g}") for digits in (1, 2, 4, 8))
            yield from (simplest + 1, simplest - 1, float(f"{value / 2 + simplest / 2:.2g}"), abs(value))
        elif base in ("int", "long"):
            distance, sign = abs(value - simplest), 1 if value > simplest else -1
            steps = {distance >> shift for shift in range(1, distance.bit_length())} | {2, distance - 1}
            yield from (value - sign * step for step in sorted(steps) if 0 < step < distance)
            yield abs(value)
