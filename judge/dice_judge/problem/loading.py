"""Loads a problem from its folder, and the cases of one run with their answers."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from .. import cache
from ..files import digest, read_bounded
from ..model import COMPARISONS, Group, JudgeError, Options
from . import yaml_nodes
from .base import EXHAUSTIVE, EXTRA, GENERATED, MEGABYTES, SECONDS, Case, Problem, Suite, family_of, hiding_faults
from .homework import FUNCTIONS, Homework
from .on_files.file_problem import FileProblem, plain_problem, require_answers
from .on_files.tokens import Spacing, TokenChecker, TokenRule
from .own_code.hooks import fault_at
from .signature_problem import ReferenceFault, SignatureProblem, contents_of, default_folder, read_root, shortest_of
from .spec import TOLERANCES, GroupSpec

_PACKAGE_FOLDERS = ("data", "statement", "problem_statement")
_Files = list[tuple[Path, bytes]]
_Rows = list[tuple[Any, ...]]  # The cache keeps cases as plain tuples.


def load_problem(folder: Path | None, function: str | None = None) -> Problem:
    """With `function`, only that one of several."""
    problem = _problem_in(folder or default_folder())
    if function is None or function == problem.target.name and not isinstance(problem, Homework):
        return problem
    if not isinstance(problem, Homework):
        raise JudgeError(f"{problem.folder}: --function is for a problem with several functions")
    return problem.part_called(function)


def _problem_in(folder: Path) -> Problem:
    if folder.is_file():
        from .on_files.zipped import unpacked_problem

        return unpacked_problem(folder, _problem_in)
    if any((folder / name).is_dir() for name in _PACKAGE_FOLDERS):
        from .on_files import kattis

        if kattis.is_package(folder):
            return kattis.read_package(folder)
    if not (folder / "problem.yaml").exists():
        if (folder / "problem.xml").exists():
            from .on_files.polygon import read_polygon

            return read_polygon(folder)
        return plain_problem(folder)
    root, problem_file = read_root(folder)
    if FUNCTIONS in root.mapping("the problem"):
        return Homework(folder, root, problem_file)
    return SignatureProblem(folder, contents_of(folder, root, problem_file))


def apply_options(problem: Problem, options: Options) -> None:
    """Those that replace what the problem says. `judging/` makes the checker of --checker."""
    if isinstance(problem, Homework):
        for part in problem.parts:
            apply_options(part, options)
        return
    if isinstance(problem, FileProblem):
        _set_programs(problem, options)
    elif options.interactor:
        raise JudgeError(f"{problem.folder}: --interactor is for test files")
    if options.time_limit is not None:
        problem.limits = replace(problem.limits, seconds=_within("--time-limit", options.time_limit, *SECONDS))
    if options.memory_limit is not None:
        megabytes = int(_within("--memory-limit", options.memory_limit, *MEGABYTES))
        problem.limits = replace(problem.limits, megabytes=megabytes)
    if options.checker and not isinstance(problem, FileProblem):
        raise JudgeError(f"{problem.folder}: --checker is for test files; with a signature, write the hook `accepts`")
    if options.tolerance is not None:
        _set_tolerance(problem, _within("--tolerance", options.tolerance, *TOLERANCES))
    if options.compare is not None:
        _set_comparison(problem, options)


def _set_programs(problem: FileProblem, options: Options) -> None:
    """A program that lies among the test files is neither ignored nor run unasked."""
    problem.checker_path = options.checker or problem.checker_path
    problem.interactor_path = options.interactor or problem.interactor_path
    if problem.has_interactive_validator and (options.checker or options.interactor):
        raise JudgeError(f"{problem.folder}: its validator is its interactor, so drop --checker and --interactor")
    if problem.unused_interactor and not options.interactor:
        raise JudgeError(
            f"{problem.unused_interactor}: this looks like the problem's interactor; pass it as --interactor"
        )
    if problem.unused_checker and not (options.checker or options.compare or options.tolerance is not None):
        advice = "pass it as --checker, or pass --compare to do without it"
        raise JudgeError(f"{problem.unused_checker}: this looks like the problem's checker; {advice}")
    if not (options.against or problem.main_solution):
        require_answers(problem)


def _within(option: str, value: float, lowest: float, highest: float) -> float:
    if not lowest <= value <= highest:
        raise JudgeError(f"{option} is {value:g}; it must be from {lowest:,} to {highest:,}")
    return value


def _set_tolerance(problem: Problem, tolerance: float) -> None:
    def tolerant(rule: TokenRule) -> TokenRule:
        return replace(rule, absolute=tolerance, relative=tolerance, has_kattis_tolerance=False)

    if isinstance(problem, SignatureProblem) and not problem.hooks.has("accepts"):
        problem.checker = replace(problem.checker, tolerance=tolerance)
    else:
        _change_rules(problem, tolerant, "--tolerance")


def _set_comparison(problem: Problem, options: Options) -> None:
    if options.compare not in COMPARISONS:
        raise JudgeError(f"unknown comparison {options.compare!r}; choose from {', '.join(COMPARISONS)}")
    if not isinstance(problem, FileProblem):
        raise JudgeError(f"{problem.folder}: --compare is for test files; with a signature, values are compared")
    spacing = Spacing(options.compare)

    def spaced(rule: TokenRule) -> TokenRule:
        return replace(rule, spacing=spacing, ignores_case=rule.ignores_case and spacing is Spacing.WORDS)

    _change_rules(problem, spaced, "--compare")


def _change_rules(problem: Problem, change: Callable[[TokenRule], TokenRule], option: str) -> None:
    checker = problem.checker
    has_program = isinstance(problem, FileProblem) and (problem.validators or problem.checker_path)
    if not isinstance(checker, TokenChecker) or has_program:
        raise JudgeError(f"{option} cannot go with a checker, a validator or `accepts`, which alone says what is right")
    own_rules = {request: change(rule) for request, rule in checker.own_rules.items()}
    problem.checker = replace(checker, rule=change(checker.rule), own_rules=own_rules)


def with_signature(problem: Problem, purpose: str) -> SignatureProblem:
    """The problem, for a purpose that only one with a signature can serve."""
    if isinstance(problem, Homework):
        raise problem.one_at_a_time(purpose)
    if not isinstance(problem, SignatureProblem):
        raise JudgeError(f"{problem.folder}: {purpose} needs a problem.yaml with a signature")
    return problem


def signature_parts(problem: Problem, purpose: str) -> list[SignatureProblem]:
    """As `with_signature`, for a purpose that can serve several functions."""
    return problem.parts if isinstance(problem, Homework) else [with_signature(problem, purpose)]


def load_suite(problem: Problem, options: Options) -> Suite:
    """Raises JudgeError for a faulty case file or reference."""
    if isinstance(problem, FileProblem) and not options.cases and not options.exhaustive:
        return replace(problem.suite, hidden=frozenset()) if options.show_hidden else problem.suite
    return _suite_of(with_signature(problem, EXTRA if options.cases else EXHAUSTIVE), options)


def _suite_of(problem: SignatureProblem, options: Options) -> Suite:
    extra_files = _extra_files(problem, options.cases)
    if problem.spec.generating and not problem.has_reference:
        other = f"{problem.name}.java"
        advice = f"another ending will do, as in {other}; only a problem with `generated: 0` needs none"
        raise JudgeError(f"{problem.folder / problem.reference_file}: the reference is missing; {advice}")
    hidden = frozenset() if options.show_hidden else problem.spec.hidden
    key = digest(problem.digest, [data for _, data in extra_files], options.seed, options.tolerance)
    written, generated, idle, unanswered = cache.value(
        key, lambda: _make_rows(problem, extra_files, options.seed, hidden)
    )
    moves = None
    if options.exhaustive:
        exhaustive, moves = cache.value(("moves", problem.digest), lambda: _make_exhaustive_rows(problem))
        generated += exhaustive
    specs = problem.spec.groups.values()
    rows = written + generated
    groups = _groups_of(problem, {group for _, _, group, *_ in rows})
    return Suite(
        written=_as_cases(written),
        generated=_as_cases(generated),
        groups=groups,
        digest=digest(key, options.exhaustive),
        answer_bytes=max((len(answer) for _, answer, *_ in rows), default=0),
        moves=moves,
        subtasks=frozenset(one.name for one in specs if one.is_subtask),
        hidden=frozenset(name for name in groups if name in hidden or family_of(name) in hidden),
        unanswered=unanswered,
        idle=[frozenset(rows[index][0] for index in passed) for passed in idle],
    )


def _groups_of(problem: SignatureProblem, names: Collection[str]) -> dict[str, Group]:
    """For cases that are in these groups. The groups of the rules share the weight of `generated` with it."""
    specs = problem.spec.groups
    groups = {}
    for spec in specs.values():
        is_split = spec.name == GENERATED and problem.spec.grows
        family = [name for name in names if is_split and name not in specs and family_of(name) == GENERATED]
        family = sorted(family, key=lambda name: (len(name), name)) + [spec.name] * (spec.name in names or not family)
        for name in family:
            groups[name] = Group(name, 0, 0, spec.weight / len(family), spec.is_all_or_nothing, spec.is_hidden)
    return groups


def _as_cases(rows: _Rows) -> list[Case]:
    return list(map(Case._make, rows))


def _as_rows(cases: list[Case]) -> _Rows:
    return list(map(tuple, cases))


def _files_by_group(problem: SignatureProblem, names: list[str]) -> Iterator[tuple[GroupSpec, _Files]]:
    """In the order of the groups in problem.yaml. Those that it leaves out come last."""
    for group in problem.spec.groups.values():
        yield group, [(problem.folder / name, problem.files[name]) for name in names if Path(name).stem == group.name]


def _extra_files(problem: SignatureProblem, paths: Iterable[Path]) -> _Files:
    """Those of --cases. One of the problem's own files is not played twice."""
    files = []
    for path in paths:
        is_own = any(path.resolve() == (problem.folder / name).resolve() for name in problem.case_files)
        if not is_own:
            files.append((path, read_bounded(path, yaml_nodes.MAX_BYTES)))
    return files


def _make_rows(
    problem: SignatureProblem, extra_files: _Files, seed: int, hidden: frozenset[str]
) -> tuple[_Rows, _Rows, list[list[int]], str]:
    """The cases that are played first, the others, the indexes behind `Suite.idle`, and `Suite.unanswered`."""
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
            if group.generated and problem.spec.grows:
                telling, cases = _grown(problem, group, seed, written)
                written += telling
            else:
                cases = _drawn(problem, group, seed) if group.generated else _read(problem, group, files, {})
        # Where the inputs are few, a visible group would repeat the hidden case files, and so give them away.
        generated += cases if group.is_hidden else [case for case in cases if case.request not in secret] or cases
    if problem.has_reference:
        _check_reference_is_stateless(problem, written + generated, hidden)
    unanswered = _advice_for(problem, shortest_of(problem.unanswered)) if problem.unanswered else ""
    return _as_rows(written), _as_rows(generated), _idle_passes(problem, written + generated), unanswered


def _idle_passes(problem: SignatureProblem, cases: list[Case]) -> list[list[int]]:
    if not problem.spec.has_floor or problem.checker.is_undecided:
        return []
    from .scoring import idle_passes

    groups = _groups_of(problem, {case.group for case in cases})
    return idle_passes(problem, cases, {name: group.weight for name, group in groups.items()})


def _read(problem: SignatureProblem, group: GroupSpec, files: _Files, ids: dict[str, yaml_nodes.Node]) -> list[Case]:
    from .case_files import read_cases

    found = read_cases(problem, files, group.signature, ids)
    return [one.case._replace(group=group.name, id=one.id, why=one.why) for one in found]


def _drawn(problem: SignatureProblem, group: GroupSpec, seed: int) -> list[Case]:
    from .generation import cases_of

    try:
        cases = _numbered(cases_of(problem, group, seed), group.name)
        if not cases and problem.unanswered:
            raise shortest_of(problem.unanswered)
    except ReferenceFault as fault:
        raise JudgeError(_advice_for(problem, fault)) from fault
    if not cases:
        raise JudgeError(f"{problem.folder / problem.reference_file}: every input of {group.name} fails an assert")
    return cases


def _advice_for(problem: SignatureProblem, fault: ReferenceFault) -> str:
    """For a reference that has failed on a generated input."""
    names = ", ".join(problem.signature.names)
    return (
        f"{fault}. That input ({names}) was generated. If the statement rules it out, is a constraint missing from "
        f"problem.yaml? Any rule can be an `assert` in a Python reference, or `def validate({names}):` in "
        f"{problem.hooks.file}. An exception that students must raise too goes under `raises`."
    )


def _grown(
    problem: SignatureProblem, group: GroupSpec, seed: int, written: list[Case]
) -> tuple[list[Case], list[Case]]:
    """The cases that are the same at every seed, and the others."""
    from .generation import seed_of
    from .growing.cases import growth_of

    growth = growth_of(problem)
    taken = {case.request for case in written if case.group != EXTRA}
    telling = growth.telling_cases(group, taken)
    seeded = growth.seeded_cases(group, seed_of(problem, group, seed), group.generated - len(telling))
    cases = _numbered([*telling, *(case for case in seeded if case.request not in taken)], group.name)
    return cases[: len(telling)], cases[len(telling) :]


def _numbered(cases: Iterable[Case], group: str) -> list[Case]:
    """A case that has no group yet gets this one."""
    prefix = group.lstrip("-")
    numbered = enumerate(cases, 1)
    return [case._replace(group=case.group or group, id=f"{prefix}-{number}") for number, case in numbered]


def _check_reference_is_stateless(problem: SignatureProblem, cases: list[Case], hidden: frozenset[str]) -> None:
    """One loaded reference has answered them all. If that made a difference, the answers are not to be trusted."""
    step = max(1, len(cases) // 8)
    for case in cases[::step]:
        args = problem.signature.decode_args(case.request)
        with hiding_faults(family_of(case.group) in hidden):
            if not problem.checker.same(problem.solve(args, afresh=True), problem.solve(args)):
                fault = "the reference is random, or keeps state between calls"
                raise fault_at(problem.folder / problem.reference_file, fault, args)


def _make_exhaustive_rows(problem: SignatureProblem) -> tuple[_Rows, dict[str, int]]:
    from .generation import from_hook

    if not problem.has_reference:
        raise JudgeError(f"{problem.folder}: --exhaustive needs a reference, and this problem has none")
    if not all(map(problem.hooks.has, ("exhaustive", "moves", "count_moves"))):
        raise JudgeError(
            f"{problem.folder}: --exhaustive needs `exhaustive`, `moves` and `count_moves` in {problem.hooks.file}"
        )
    inputs = list(filter(problem.is_legal, from_hook(problem, "exhaustive", problem.hooks.exhaustive())))
    moves = {"played": problem.hooks.moves_played(inputs), "total": problem.hooks.count_moves()}
    return _as_rows(_numbered(problem.make_cases(inputs), EXHAUSTIVE)), moves
