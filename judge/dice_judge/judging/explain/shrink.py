"""Reduces a failing input: shorter first, then smaller. Each type says what is simpler for its own values."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence, Sized
from itertools import chain, islice, zip_longest
from operator import itemgetter
from typing import Any

from ...model import Args
from ...problem.signatures.signature import Signature
from ...problem.types import ShapedArray, ValueType
from ...problem.types.bounds import Measure
from ...problem.types.lengths import MAX_POSITIONS, sequences_at, spans

# The work is counted in the elements of the inputs that are looked at, and not timed, so that the result does not
# depend on the machine.
BUDGET = 2_000_000
_LEAST_COST = 50
_MOST_IN_A_BATCH = 48
_COST_OF_A_BATCH = 20_000
Types = Sequence[ValueType]


class OutOfBudget(Exception):
    """`first_failing` raises this to end the shrinking."""


def size(types: Types, args: Args) -> tuple[int, list[list[Any]]]:
    """Orders inputs from the simplest. Late elements count most, so that a fault shows early, before filler."""
    weights = [type_.weights(value)[::-1] for type_, value in zip(types, args, strict=True)]
    return sum(map(len, weights)), weights


def shrink(
    signature: Signature,
    args: Args,
    is_legal: Callable[[Args], bool],
    first_failing: Callable[[list[Args]], Args | None],
    budget: int = BUDGET,
) -> tuple[Args, bool]:
    """Move to a simpler neighbour that still fails, until there is none. Also says whether that end was reached."""
    batches = _Batches(signature, budget)
    try:
        while True:
            results = (first_failing(list(filter(is_legal, batch))) for batch in batches.around(args))
            found = next(filter(None, results), None)
            if found is None:
                return args, True
            args = found
    except OutOfBudget:
        return args, False


class _Batches:
    """Makes neighbours only as they are needed, and offers none twice."""

    def __init__(self, signature: Signature, budget: int) -> None:
        self._signature = signature
        self._types = signature.types
        self._budget = budget
        self._offered: set[int] = set()

    def around(self, args: Args) -> Iterator[list[Args]]:
        """Each batch has its simplest first."""
        current = size(self._types, args)
        cost = max(_LEAST_COST, current[0])
        count = max(1, min(_MOST_IN_A_BATCH, _COST_OF_A_BATCH // cost))
        types = self._signature.types_in(args)
        changed = chain(shorter_as_declared(self._signature, args), *(make(types, args) for make in _PASSES))
        neighbours = map(self._signature.conformed, changed)
        while batch := list(islice(neighbours, count)):
            self._budget -= cost * len(batch)
            if self._budget < 0:
                raise OutOfBudget
            sized = [(size(self._types, new), new) for new in batch if self._is_new(new)]
            ranked = sorted(sized, key=itemgetter(0))
            yield [new for its_size, new in ranked if its_size < current]

    def _is_new(self, args: Args) -> bool:
        key = hash(self._signature.in_python(args))
        is_new = key not in self._offered
        self._offered.add(key)
        return is_new


def _one_shorter(types: Types, args: Args) -> Iterator[Args]:
    """The parameters take turns, so that each loses its large parts before any loses small ones."""
    each = [_with_each(args, index, type_.shorter(args[index])) for index, type_ in enumerate(types)]
    return filter(None, chain.from_iterable(zip_longest(*each)))


def _one_simpler(types: Types, args: Args) -> Iterator[Args]:
    for index, type_ in enumerate(types):
        yield from _with_each(args, index, type_.simpler(args[index]))


def _with_each(args: Args, index: int, values: Iterator[Any]) -> Iterator[Args]:
    for value in values:
        yield (*args[:index], value, *args[index + 1 :])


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
                shorter[index] = _without(args[index], 0, start, stop)
            for index in counts:
                shorter[index] = length - (stop - start)
            yield tuple(shorter)


def _lower_together(types: Types, args: Args) -> Iterator[Args]:
    """A value that stands more than once, in one array or in several parameters, falls everywhere at once."""
    for index, type_ in enumerate(types):
        distinct = {(leaf_type.name, leaf): leaf_type for leaf_type, leaf in type_.leaves(args[index])}
        for (_, old), leaf_type in islice(distinct.items(), MAX_POSITIONS):
            for new in leaf_type.simpler(old):
                changed = [
                    one.with_leaf_replaced(value, leaf_type, old, new) for one, value in zip(types, args, strict=True)
                ]
                yield (*args[:index], changed[index], *args[index + 1 :])
                yield tuple(changed)


_PASSES = (_shorter_together, _one_shorter, _one_simpler, _lower_together)


def shorter_as_declared(signature: Signature, args: Args) -> Iterator[Args]:
    """The dimensions take turns, as the parameters do in the other passes."""
    each = [_shorter(signature.named(args), dimension) for dimension in _dimensions(signature)]
    return filter(None, chain.from_iterable(zip_longest(*each)))


def _dimensions(signature: Signature) -> list[set[Measure]]:
    """Each is a set of lengths and numbers that move together."""
    dimensions: list[set[Measure]] = []
    for param in signature.params:
        even_levels = param.type.even_levels if isinstance(param.type, ShapedArray) else ()
        for level, length in enumerate(param.type.levels):
            low, high = length.formulas or (None, None)
            tied = low.measures & high.measures if low and high else frozenset()
            if tied or level in even_levels:
                linked = {Measure(param.name, level), *tied}
                others = [dimension for dimension in dimensions if not dimension & linked]
                merged = linked.union(*(dimension for dimension in dimensions if dimension & linked))
                dimensions = [*others, merged]
    return dimensions


def _shorter(values: dict[str, Any], dimension: set[Measure]) -> Iterator[Args]:
    found = [one for name, level in dimension if level is not None for one in sequences_at(values[name], level)]
    for start, stop in spans(max((len(one) for one in found if isinstance(one, Sized)), default=0)):
        shorter = dict(values)
        for name, level in dimension:
            if level is not None:
                shorter[name] = _without(shorter[name], level, start, stop)
            elif isinstance(values[name], int):
                shorter[name] -= stop - start
        yield tuple(shorter.values())


def _without(value: Any, level: int, start: int, stop: int) -> Any:
    if isinstance(value, dict):
        return dict(_without(list(value.items()), level, start, stop))
    if isinstance(value, (set, frozenset)):
        return type(value)(_without(sorted(value, key=repr), level, start, stop))
    if level == 0:
        return value[:start] + value[stop:] if isinstance(value, Sequence) else value  # type: ignore[operator]
    if not isinstance(value, (list, tuple)):
        return value  # It stands in a tuple, beside the sequence that is meant.
    return type(value)(_without(item, level - 1, start, stop) for item in value)
