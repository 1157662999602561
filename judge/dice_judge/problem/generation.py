"""Seeded inputs: from the problem's own generator if it has one, and from its declared constraints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random

from ..files import digest
from ..model import Args, JudgeError
from .hooks import HOOKS_FILE
from .loading import Problem
from .signature import Signature

_TRIES_PER_INPUT = 20  # A small input space or a strict validator yields fewer inputs than are wanted.


def generate(problem: Problem, seed: int | str, wanted: int) -> list[Args]:
    return list(generate_lazily(problem, seed, wanted))


def generate_lazily(problem: Problem, seed: int | str, wanted: int) -> Iterator[Args]:
    """Up to `wanted` distinct legal inputs. A `generate` hook supplies nine in ten."""
    rng = Random(f"inputs {seed}")
    sieve = _Sieve(problem)
    if problem.hooks.has("generate"):
        yield from sieve.take(_of_any_size(problem.signature, rng), count_before_hook(wanted))
        with problem.hooks.generating(rng) as inputs:
            yield from sieve.take(from_hook(problem, "generate", inputs), wanted)
    yield from sieve.take(_of_any_size(problem.signature, rng), wanted)
    if not sieve.count:
        raise JudgeError(f"{problem.folder}: `validate` refuses every generated input; add a `generate` hook")


def count_before_hook(wanted: int) -> int:
    """Where there is a `generate` hook, this many of the inputs still come from the constraints, and come first."""
    return wanted // 10


def generate_sized(problem: Problem, size: float, wanted: int) -> list[Args]:
    """Inputs whose lengths all stand at `size`: 0 is the shortest allowed, and 1 the longest."""
    return list(_Sieve(problem).take(_of_one_size(problem.signature, Random(size), size), wanted))


def from_hook(problem: Problem, hook_name: str, inputs: Iterable[Args]) -> Iterator[Args]:
    """What a hook yields, in the judge's own form. It must keep to the constraints in problem.yaml."""
    types = problem.signature.types
    for args in inputs:
        if len(args) == len(types):
            args = tuple(type_.normalise(value) for type_, value in zip(types, args, strict=True))
        if violation := problem.signature.violation(args):
            raise JudgeError(f"{problem.folder / HOOKS_FILE}: `{hook_name}` made an illegal input: {violation}")
        yield args


class _Sieve:
    """Lets distinct legal inputs through, and counts them."""

    def __init__(self, problem: Problem) -> None:
        self.count = 0
        self._problem = problem
        self._seen: set[str] = set()

    def take(self, candidates: Iterator[Args], wanted: int) -> Iterator[Args]:
        """Until the count reaches `wanted`."""
        for args in islice(candidates, wanted * _TRIES_PER_INPUT):
            if self.count >= wanted:
                return
            key = digest(args)
            if key not in self._seen and self._problem.is_legal(args):
                self._seen.add(key)
                self.count += 1
                yield args


def _of_any_size(signature: Signature, rng: Random) -> Iterator[Args]:
    """Half the time all lengths move together, since parallel arrays must often be equally long."""
    while True:
        shared_size = rng.choice((0.0, 1.0, rng.random(), rng.random() ** 3))
        yield _draw(signature, rng, shared_size)
        yield _draw(signature, rng, None)


def _of_one_size(signature: Signature, rng: Random, size: float) -> Iterator[Args]:
    while True:
        yield _draw(signature, rng, size)


def _draw(signature: Signature, rng: Random, size: float | None) -> Args:
    return tuple(type_.generate(rng, size) for type_ in signature.types)
