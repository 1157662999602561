"""Seeded inputs: from the problem's own generator if it has one, and from its declared constraints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random
from typing import Any

from ..model import Args, JudgeError
from .loading import HOOKS_FILE, Problem
from .signature import Signature

_TRIES_PER_INPUT = 20  # A small input space or a strict validator yields fewer inputs than are wanted.


def generate(problem: Problem, seed: int | str, wanted: int) -> list[Args]:
    """Up to `wanted` distinct legal inputs. A `generate` hook supplies nine in ten."""
    rng = Random(f"inputs {seed}")
    found = _Collection(problem)
    if hook := problem.hook("generate"):
        found.fill(_of_any_size(problem.signature, rng), count_before_hook(wanted))
        with problem.running_hooks():
            found.fill(from_hook(problem, "generate", hook(rng)), wanted)
    found.fill(_of_any_size(problem.signature, rng), wanted)
    if not found.inputs:
        raise JudgeError(f"{problem.folder}: `validate` refuses every generated input; add a `generate` hook")
    return found.inputs


def count_before_hook(wanted: int) -> int:
    """Where there is a `generate` hook, this many of the inputs still come from the constraints, and come first."""
    return wanted // 10


def generate_sized(problem: Problem, size: float, wanted: int) -> list[Args]:
    """Inputs whose lengths all stand at `size`: 0 is the shortest allowed, and 1 the longest."""
    found = _Collection(problem)
    found.fill(_of_one_size(problem.signature, Random(size), size), wanted)
    return found.inputs


def from_hook(problem: Problem, hook_name: str, inputs: Iterable[Any]) -> Iterator[Args]:
    """What a hook yields, in the judge's own form. It must keep to the constraints in problem.yaml."""
    types = problem.signature.types
    for given in inputs:
        args = tuple(given)
        if len(args) == len(types):
            args = tuple(type_.normalise(value) for type_, value in zip(types, args, strict=True))
        if violation := problem.signature.violation(args):
            raise JudgeError(f"{problem.folder / HOOKS_FILE}: `{hook_name}` made an illegal input: {violation}")
        yield args


class _Collection:
    """Distinct legal inputs, in the order in which they came."""

    def __init__(self, problem: Problem) -> None:
        self.inputs: list[Args] = []
        self._problem = problem
        self._seen: set[str] = set()

    def fill(self, candidates: Iterator[Args], wanted: int) -> None:
        for args in islice(candidates, wanted * _TRIES_PER_INPUT):
            if len(self.inputs) >= wanted:
                return
            key = repr(args)
            if key not in self._seen and self._problem.is_legal(args):
                self._seen.add(key)
                self.inputs.append(args)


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
