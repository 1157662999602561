"""The cases of one run, in wire form and with the reference's answers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from .. import cache
from ..files import digest, read_bounded
from ..model import Args, JudgeError, Options
from . import wire, yaml_nodes
from .loading import Problem
from .spec import GENERATED
from .values import matches

MAX_ANSWER_BYTES = 1_000_000  # the drivers refuse 500,000 elements, which take more
_Files = list[tuple[Path, bytes]]
_Rows = list[tuple[Any, ...]]  # cases as plain data, for the cache


class Case(NamedTuple):
    request: bytes
    answer: bytes
    group: str = ""
    id: str = ""


@dataclass(frozen=True)
class Suite:
    cases: list[Case]
    written: int  # how many of them, at the front, come from case files
    moves: int | None  # under --exhaustive, the distinct moves that its cases play
    digest: str


def make_case(problem: Problem, args: Args, group: str = "", id_: str = "") -> Case:
    answer = wire.encode([problem.signature.returns], [problem.solve(args)])
    if len(answer) > MAX_ANSWER_BYTES:
        raise JudgeError(f"{problem.folder / problem.reference_file}: an answer is larger than the limit of 1 MB")
    return Case(problem.encode(args), answer, group, id_)


def load_suite(problem: Problem, options: Options) -> Suite:
    files = [(problem.folder / name, problem.files[name]) for name in problem.case_files]
    order = list(problem.spec.weights)
    files.sort(key=lambda file: order.index(file[0].stem) if file[0].stem in order else len(order))
    own = {path.resolve() for path, _ in files} if options.cases else set()
    extra = [(path, read_bounded(path, yaml_nodes.MAX_BYTES)) for path in options.cases if path.resolve() not in own]
    key = digest(problem.digest, [data for _, data in extra], options.seed)
    rows, written = cache.value(key, lambda: _build(problem, files, extra, options.seed))
    moves = None
    if options.exhaustive:
        more, moves = cache.value(("moves", problem.digest), lambda: _exhaust(problem))
        rows += more
    return Suite(list(map(Case._make, rows)), written, moves, digest(key, options.exhaustive))


def count_moves(problem: Problem, inputs: Iterable[Args]) -> int:
    played: set[object] = set()
    moves = problem.hook("moves")
    assert moves
    with problem.running("solution/hooks.py"):
        for args in inputs:
            played.update(moves(*args))
    return len(played)


def _build(problem: Problem, files: _Files, extra: _Files, seed: int) -> tuple[_Rows, int]:
    from .corpus import read_cases
    from .generation import generate

    groups = {path: path.stem for path, _ in files} | {path: "--cases" for path, _ in extra}
    inputs = [(args, groups[path], id_) for path, id_, args in read_cases(problem, files + extra)]
    written, generated = len(inputs), generate(problem, seed, problem.spec.generated)
    inputs += [(args, GENERATED, f"{GENERATED}-{number}") for number, args in enumerate(generated, 1)]
    rows = [tuple(make_case(problem, *row)) for row in inputs]
    # One loaded reference has answered them all. If that made a difference, the answers are not to be trusted.
    for args, _, _ in inputs[:: max(1, len(inputs) // 8)]:
        with problem.running(problem.reference_file, args):
            fresh = problem.solver(problem.reference_file)(args)
            if not matches(problem.signature.returns, fresh, problem.solve(args)):
                raise RuntimeError("the reference is random, or keeps state between calls")
    return rows, written


def _exhaust(problem: Problem) -> tuple[_Rows, int | None]:
    from .generation import from_hook

    hook = problem.hook("exhaustive")
    if not (hook and problem.hook("moves") and problem.hook("count_moves")):
        raise JudgeError(
            f"{problem.folder}: --exhaustive needs `exhaustive`, `moves` and `count_moves` in solution/hooks.py"
        )
    with problem.running("solution/hooks.py"):
        legal = [args for args in from_hook(problem, "exhaustive", hook()) if not problem.illegal(args)]
    cases = (make_case(problem, args, "--exhaustive", f"exhaustive-{n}") for n, args in enumerate(legal, 1))
    return list(map(tuple, cases)), count_moves(problem, legal)
