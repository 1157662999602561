"""Bounds on a number or a length, which may depend on earlier parameters."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, NamedTuple

Bounds = tuple[Any, Any]  # These are the lowest and the highest that are allowed.
Earlier = Mapping[str, Any]  # These are the arguments before one, by name.


class Impossible(Exception):
    """After the earlier arguments, no value keeps to the constraints."""


class Measure(NamedTuple):
    """What a formula takes from a parameter."""

    name: str
    level: int | None = None  # This is 0 for its length and 1 for that of an element, or None for a value.


class Formula(NamedTuple):
    text: str
    value: Callable[[Earlier], Any]
    lowest: Any  # Its value lies between these two, whatever is generated.
    highest: Any
    measures: frozenset[Measure] = frozenset()


Formulas = tuple[Formula, Formula]


def evaluated(formulas: Formulas, earlier: Earlier) -> Bounds:
    try:
        return formulas[0].value(earlier), formulas[1].value(earlier)
    except (ArithmeticError, IndexError, ValueError) as error:
        raise Impossible from error


def whole_within(bounds: Bounds, limits: Bounds) -> Bounds:
    return math.ceil(max(bounds[0], limits[0])), math.floor(min(bounds[1], limits[1]))


def missed(bounds: Bounds | None, formulas: Formulas | None, reached: Collection[Any]) -> Iterator[Any]:
    """Those of the bounds that are not reached. One that depends on a parameter is given as its text."""
    for side, bound in enumerate(bounds or ()):
        if bound not in reached:
            yield formulas[side].text if formulas else bound


def stated(bounds: Bounds | None, formulas: Formulas | None, limits: Bounds) -> Bounds:
    """Each end that is a number, and not merely the type's limit. The others are None."""
    ends = zip(bounds or limits, limits, formulas or (None, None), strict=True)
    low, high = (None if end == limit or (formula and formula.measures) else end for end, limit, formula in ends)
    return low, high
