"""The cases of one run, with the reference's answers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from .. import cache
from ..files import digest, read_bounded
from ..model import Args, JudgeError, Options
from . import yaml_nodes
from .checker import Case
from .hooks import fault_at
from .loading import Problem, ReferenceFault
from .spec import GroupSpec

EXTRA = "--cases"  # This group and the next are named after the options that add them.
EXHAUSTIVE = "--exhaustive"
HIDDEN_ID = "(hidden)"
_Files = list[tuple[Path, bytes]]
_Rows = list[tuple[Any, ...]]  # The cache keeps cases as plain tuples.


@dataclass(frozen=True)
class Suite:
    written: list[Case]  # These come from case files, and are played first.
    generated: list[Case]
    moves: dict[str, int] | None  # Under --exhaustive, this counts the moves `played` by its cases, and their `total`.
    digest: str
    subtasks: frozenset[str] = frozenset()  # Failures in one of these groups cost no other group its cases.
    hidden: frozenset[str] = frozenset()  # These groups must not be shown.
    withheld: frozenset[bytes] = frozenset()  # In the visible part, these are the inputs that only hidden cases have.

    @cached_property
    def cases(self) -> list[Case]:
        return self.written + self.generated

    @cached_property
    def answer_bytes(self) -> int:
        return max((len(case.answer) for case in self.cases), default=0)

    @cached_property
    def visible_part(self) -> Suite:
        if not self.hidden:
            return self
        written = [case for case in self.written if case.group not in self.hidden]
        generated = [case for case in self.generated if case.group not in self.hidden]
        withheld = {case.request for case in self.cases} - {case.request for case in written + generated}
        return replace(self, written=written, generated=generated, hidden=frozenset(), withheld=frozenset(withheld))

    @cached_property
    def hidden_part(self) -> Suite:
        """An id or a purpose may tell the input, so the cases have none."""

        def nameless(cases: list[Case]) -> list[Case]:
            return [case._replace(id=HIDDEN_ID, why="") for case in cases if case.group in self.hidden]

        return replace(self, written=nameless(self.written), generated=nameless(self.generated), moves=None)


def load_suite(problem: Problem, options: Options) -> Suite:
    extra_files = _extra_files(problem, options.cases)
    hidden = frozenset() if options.show_hidden else problem.spec.hidden
    key = digest(problem.digest, [data for _, data in extra_files], options.seed)
    written, generated = cache.value(key, lambda: _make_rows(problem, extra_files, options.seed, hidden))
    moves = None
    if options.exhaustive:
        exhaustive, moves = cache.value(("moves", problem.digest), lambda: _make_exhaustive_rows(problem))
        generated += exhaustive
    subtasks = frozenset(name for name, group in problem.spec.groups.items() if group.is_subtask)
    return Suite(_as_cases(written), _as_cases(generated), moves, digest(key, options.exhaustive), subtasks, hidden)


@contextmanager
def hiding_faults(is_hidden: bool = True) -> Iterator[None]:
    """An error's message may quote a case, and Gradescope would show it to the student."""
    try:
        yield
    except JudgeError as error:
        if not is_hidden:
            raise
        advice = "`dice-judge check`, or `run` with --show-hidden, names it"
        raise JudgeError(f"a hidden group met a fault of the problem or the machine; {advice}") from error


def _as_cases(rows: _Rows) -> list[Case]:
    return list(map(Case._make, rows))


def _as_rows(cases: list[Case]) -> _Rows:
    return list(map(tuple, cases))


def _files_by_group(problem: Problem, names: list[str]) -> Iterator[tuple[GroupSpec, _Files]]:
    """In the order of the groups in problem.yaml. Those that it leaves out come last."""
    for group in problem.spec.groups.values():
        yield group, [(problem.folder / name, problem.files[name]) for name in names if Path(name).stem == group.name]


def _extra_files(problem: Problem, paths: Iterable[Path]) -> _Files:
    """Those of --cases. One of the problem's own files is not played twice."""
    files = []
    for path in paths:
        is_own = any(path.resolve() == (problem.folder / name).resolve() for name in problem.case_files)
        if not is_own:
            files.append((path, read_bounded(path, yaml_nodes.MAX_BYTES)))
    return files


def _make_rows(problem: Problem, extra_files: _Files, seed: int, hidden: frozenset[str]) -> tuple[_Rows, _Rows]:
    written = []
    ids: dict[str, yaml_nodes.Node] = {}
    for group, files in _files_by_group(problem, problem.case_files):
        with hiding_faults(group.name in hidden):
            written += _read(problem, group, files, ids)
    written += _read(problem, GroupSpec(EXTRA, problem.signature), extra_files, ids)

    generated = []
    secret = {case.request for case in written if case.group in problem.spec.hidden}
    for group, files in _files_by_group(problem, problem.stored_files):
        with hiding_faults(group.name in hidden):
            cases = _generated(problem, group, seed) if group.generated else _read(problem, group, files, {})
        # Where the inputs are few, a visible group would repeat the hidden case files, and so give them away.
        generated += cases if group.is_hidden else [case for case in cases if case.request not in secret] or cases
    if problem.has_reference:
        _check_reference_is_stateless(problem, written + generated, hidden)
    return _as_rows(written), _as_rows(generated)


def _read(problem: Problem, group: GroupSpec, files: _Files, ids: dict[str, yaml_nodes.Node]) -> list[Case]:
    from .case_files import read_cases

    found = read_cases(problem, files, group.signature, ids)
    return [one.case._replace(group=group.name, id=one.id, why=one.why) for one in found]


def _generated(problem: Problem, group: GroupSpec, seed: int) -> list[Case]:
    from .generation import inputs_of

    try:
        return _numbered(problem, inputs_of(problem, group, seed), group.name)
    except ReferenceFault as fault:
        names = ", ".join(problem.signature.names)
        question = "If the statement rules it out, is a constraint missing from problem.yaml?"
        raise JudgeError(f"{fault}. That input ({names}) was generated. {question}") from fault


def _numbered(problem: Problem, inputs: Iterable[Args], group: str) -> list[Case]:
    prefix = group.lstrip("-")
    numbered = enumerate(problem.make_cases(inputs), 1)
    return [Case(case.request, case.answer, group, f"{prefix}-{number}") for number, case in numbered]


def _check_reference_is_stateless(problem: Problem, cases: list[Case], hidden: frozenset[str]) -> None:
    """One loaded reference has answered them all. If that made a difference, the answers are not to be trusted."""
    step = max(1, len(cases) // 8)
    for case in cases[::step]:
        args = problem.signature.decode_args(case.request)
        with hiding_faults(case.group in hidden):
            if not problem.checker.same(problem.solve(args, afresh=True), problem.solve(args)):
                fault = "the reference is random, or keeps state between calls"
                raise fault_at(problem.folder / problem.reference_file, fault, args)


def _make_exhaustive_rows(problem: Problem) -> tuple[_Rows, dict[str, int]]:
    from .generation import from_hook

    if not problem.has_reference:
        raise JudgeError(f"{problem.folder}: --exhaustive needs a reference, and this problem has none")
    if not all(map(problem.hooks.has, ("exhaustive", "moves", "count_moves"))):
        raise JudgeError(
            f"{problem.folder}: --exhaustive needs `exhaustive`, `moves` and `count_moves` in solution/hooks.py"
        )
    inputs = list(filter(problem.is_legal, from_hook(problem, "exhaustive", problem.hooks.exhaustive())))
    moves = {"played": problem.hooks.moves_played(inputs), "total": problem.hooks.count_moves()}
    return _as_rows(_numbered(problem, inputs, EXHAUSTIVE)), moves
