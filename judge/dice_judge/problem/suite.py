"""The cases of one run, with the reference's answers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from .. import cache
from ..files import digest, read_bounded
from ..model import Args, JudgeError, Options
from . import yaml_nodes
from .case import Case
from .loading import Problem
from .spec import GENERATED

EXTRA = "--cases"  # This group and the next are named after the options that add them.
EXHAUSTIVE = "--exhaustive"
_Files = list[tuple[Path, bytes]]
_Rows = list[tuple[Any, ...]]  # The cache keeps cases as plain tuples.


@dataclass(frozen=True)
class Suite:
    written: list[Case]  # These come from case files, and are played first.
    generated: list[Case]
    moves: int | None  # Under --exhaustive, its cases play this many distinct moves.
    digest: str

    @cached_property
    def cases(self) -> list[Case]:
        return self.written + self.generated


def load_suite(problem: Problem, options: Options) -> Suite:
    extra_files = _extra_files(problem, options.cases)
    key = digest(problem.digest, [data for _, data in extra_files], options.seed)
    written, generated = cache.value(key, lambda: _make_rows(problem, extra_files, options.seed))
    moves = None
    if options.exhaustive:
        exhaustive, moves = cache.value(("moves", problem.digest), lambda: _make_exhaustive_rows(problem))
        generated += exhaustive
    return Suite(_as_cases(written), _as_cases(generated), moves, digest(key, options.exhaustive))


def count_moves(problem: Problem, inputs: Iterable[Args]) -> int:
    """How many distinct moves the inputs play between them."""
    moves_of = problem.hook("moves")
    assert moves_of
    played: set[object] = set()
    with problem.running_hooks():
        for args in inputs:
            played.update(moves_of(*args))
    return len(played)


def _as_cases(rows: _Rows) -> list[Case]:
    return list(map(Case._make, rows))


def _as_rows(cases: list[Case]) -> _Rows:
    return list(map(tuple, cases))


def _own_files(problem: Problem) -> _Files:
    """The problem's case files, in the order of their weights in problem.yaml. Those without a weight come last."""
    places = {group: place for place, group in enumerate(problem.spec.weights)}
    names = sorted(problem.case_files, key=lambda name: places.get(Path(name).stem, len(places)))
    return [(problem.folder / name, problem.files[name]) for name in names]


def _extra_files(problem: Problem, paths: Iterable[Path]) -> _Files:
    """Those of --cases. One of the problem's own files is not played twice."""
    files = []
    for path in paths:
        is_own = any(path.resolve() == (problem.folder / name).resolve() for name in problem.case_files)
        if not is_own:
            files.append((path, read_bounded(path, yaml_nodes.MAX_BYTES)))
    return files


def _make_rows(problem: Problem, extra_files: _Files, seed: int) -> tuple[_Rows, _Rows]:
    from .corpus import read_cases
    from .generation import generate

    extra_paths = {path for path, _ in extra_files}
    written = []
    for case in read_cases(problem, _own_files(problem) + extra_files):
        group = EXTRA if case.file in extra_paths else case.file.stem
        written.append(problem.make_case(case.args, group, case.id))
    generated = _numbered(problem, generate(problem, seed, problem.spec.generated), GENERATED)
    _check_reference_is_stateless(problem, written + generated)
    return _as_rows(written), _as_rows(generated)


def _numbered(problem: Problem, inputs: list[Args], group: str) -> list[Case]:
    prefix = group.lstrip("-")
    return [problem.make_case(args, group, f"{prefix}-{number}") for number, args in enumerate(inputs, 1)]


def _check_reference_is_stateless(problem: Problem, cases: list[Case]) -> None:
    """One loaded reference has answered them all. If that made a difference, the answers are not to be trusted."""
    step = max(1, len(cases) // 8)
    for case in cases[::step]:
        args = problem.signature.decode_args(case.request)
        with problem.code.running(problem.reference_file, args):
            solve_afresh = problem.load_solver(problem.reference_file)
            if not problem.checker.same(solve_afresh(args), problem.solve(args)):
                raise RuntimeError("the reference is random, or keeps state between calls")


def _make_exhaustive_rows(problem: Problem) -> tuple[_Rows, int | None]:
    from .generation import from_hook

    hook = problem.hook("exhaustive")
    if not (hook and problem.hook("moves") and problem.hook("count_moves")):
        raise JudgeError(
            f"{problem.folder}: --exhaustive needs `exhaustive`, `moves` and `count_moves` in solution/hooks.py"
        )
    with problem.running_hooks():
        inputs = list(filter(problem.is_legal, from_hook(problem, "exhaustive", hook())))
    return _as_rows(_numbered(problem, inputs, EXHAUSTIVE)), count_moves(problem, inputs)
