"""Seeded inputs: from the problem's own generator if it has one, and from its declared constraints."""

from __future__ import annotations

import random
import string
from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import Any

from ..model import Args, JudgeError
from .loading import Problem
from .values import DEFAULT_LENGTH, WHOLE_RANGES, Param, base_of, is_array, normalise

# What is generated for a parameter that declares no such constraint.
DEFAULT_DOUBLES = (-1e9, 1e9)
DEFAULT_ALPHABET = string.ascii_letters + string.digits + string.punctuation + " "
_TRIES = 20  # for each input wanted; a small input space or a strict validator yields fewer


def generate(problem: Problem, seed: int | str, wanted: int) -> list[Args]:
    """Up to `wanted` distinct legal inputs. A `generate` hook supplies nine in ten."""
    rng = random.Random(f"inputs {seed}")
    found: dict[str, Args] = {}
    hook = problem.hook("generate")
    _collect(problem, _from_constraints(problem, rng, None), found, wanted // 10 if hook else wanted)
    if hook:
        with problem.running("solution/hooks.py"):
            _collect(problem, from_hook(problem, "generate", hook(rng)), found, wanted)
        _collect(problem, _from_constraints(problem, rng, None), found, wanted)
    if not found:
        raise JudgeError(f"{problem.folder}: `validate` refuses every generated input; add a `generate` hook")
    return list(found.values())


def generate_sized(problem: Problem, size: float, wanted: int) -> list[Args]:
    """Inputs whose lengths all stand at `size`: 0 is the shortest allowed, 1 the longest."""
    found: dict[str, Args] = {}
    _collect(problem, _from_constraints(problem, random.Random(size), size), found, wanted)
    return list(found.values())


def from_hook(problem: Problem, name: str, inputs: Iterable[Any]) -> Iterator[Args]:
    params = problem.signature.params
    for given in inputs:
        args = tuple(given)
        if len(args) == len(params):
            args = tuple(normalise(param.type, value) for param, value in zip(params, args, strict=True))
        if fault := problem.undeclared(args):
            raise JudgeError(f"{problem.folder / 'solution/hooks.py'}: `{name}` made an illegal input: {fault}")
        yield args


def _collect(problem: Problem, inputs: Iterator[Args], found: dict[str, Args], wanted: int) -> None:
    for args in islice(inputs, wanted * _TRIES):
        if len(found) >= wanted:
            return
        if not problem.illegal(args):
            found.setdefault(repr(args), args)


def _from_constraints(problem: Problem, rng: random.Random, size: float | None) -> Iterator[Args]:
    for index in count():
        # Lengths move together half the time, since parallel arrays must often be equally long.
        together = size if size is not None or index % 2 else rng.choice((0.0, 1.0, rng.random(), rng.random() ** 3))
        yield tuple(_value(param, rng, together) for param in problem.signature.params)


def _value(param: Param, rng: random.Random, size: float | None) -> Any:
    if not is_array(param.type):
        return _scalar(param, rng, size)
    length = _length(param.length, rng, size)
    if rng.random() < 0.4:  # few distinct elements: runs, ties and duplicates
        items = rng.choices([_scalar(param, rng, None) for _ in range(rng.randint(1, 3))], k=length)
    else:
        items = [_scalar(param, rng, None) for _ in range(length)]
    if rng.random() < 0.15:
        items.sort(reverse=rng.random() < 0.5)
    return items


def _length(bounds: tuple[int, int] | None, rng: random.Random, size: float | None) -> int:
    low, high = bounds or DEFAULT_LENGTH
    return _whole(low, high, rng) if size is None else round(low + size * (high - low))


def _scalar(param: Param, rng: random.Random, size: float | None) -> Any:
    base = base_of(param.type)
    if base in WHOLE_RANGES:
        low, high = param.range or WHOLE_RANGES[base]
        return _whole(low, high, rng)
    if base == "double":
        low, high = param.range or DEFAULT_DOUBLES
        share = rng.random()
        anywhere = low * (1 - share) + high * share
        choice = rng.choice((low, high, 0.0, round(anywhere, 0), anywhere * rng.random() ** 20, anywhere, anywhere))
        return min(max(choice, low), high)
    if base == "boolean":
        return rng.random() < 0.5
    alphabet = param.alphabet or DEFAULT_ALPHABET
    if base == "char":
        return rng.choice(alphabet)
    letters = rng.choices(alphabet, k=rng.randint(1, 3)) if rng.random() < 0.4 else alphabet
    return "".join(rng.choices(letters, k=_length(param.text_length, rng, size)))


def _whole(low: int, high: int, rng: random.Random) -> int:
    style = rng.random()
    if style < 0.3:
        value = rng.choice((low, high, low, high, low + 1, high - 1))
    elif style < 0.6 and high - low > 16:  # every magnitude, not only the huge ones that uniform draws give
        span = 2 ** rng.randint(0, (high - low).bit_length())
        centre = min(max(0, low), high)
        value = rng.randint(max(low, centre - span), min(high, centre + span))
    else:
        value = rng.randint(low, high)
    return min(max(value, low), high)
