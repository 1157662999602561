"""Finds the constraint that would keep out the inputs on which a reference fails, by trying it on many."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from ..model import Args, JudgeError
from . import survey, yaml_nodes
from .base import Case
from .case_files import on_one_line
from .constraints import read_params
from .generation import sample
from .hooks import Call as Request
from .hooks import ProblemCode, raising
from .modest_bounds import sequence_types
from .signature import Param, Signature
from .signature_problem import ReferenceFault, SignatureProblem
from .spec import GroupSpec
from .types import Number
from .yaml_nodes import Node

_SECONDS_A_CALL = 0.05  # A reference that takes longer would make hundreds of cases slow.
_MOST_SLOW_CALLS = 12
_INPUTS_TRIED = 300
_MOST_CHANCE = 0.001
_LITTLE = 0.2
_LEAST_PRECISION = 0.8  # At least this share of what a constraint keeps out must be failures.


class Call(NamedTuple):
    """The fields after the first are those of `survey.ending`."""

    args: Args
    ending: str
    exception: str = ""
    message: str = ""
    result: Any = None
    after: Args = ()


class Constraint(NamedTuple):
    param: str
    key: str
    value: Any

    @property
    def text(self) -> str:
        return f"`{self.key}: {on_one_line(self.value)}`"


def calls_of(code: ProblemCode, file: str, signature: Signature, inputs: Sequence[Args]) -> list[Call]:
    """It leaves out the rest once several calls were slow."""
    calls: list[Call] = []
    callee = signature.target.driver_arguments
    for start in range(0, len(inputs), _MOST_SLOW_CALLS):
        batch = inputs[start : start + _MOST_SLOW_CALLS]
        endings = code.try_each(file, "ending", [Request((*callee, args, _SECONDS_A_CALL), args) for args in batch])
        calls += [Call(args, *ending) for args, ending in zip(batch, raising(endings), strict=True)]
        if sum(call.ending == survey.SLOW for call in calls) >= _MOST_SLOW_CALLS:
            break
    return calls


def constraint_against(
    failed: Sequence[Args], passed: Sequence[Args], kept: Sequence[Args], signature: Signature, params: Node
) -> Constraint | None:
    """One that keeps out the first of the failed inputs, and none of those to be `kept`.

    The best keeps out many failures and nothing else. The next keeps out them all, and so few of the others that this
    is no chance or no loss. Otherwise one will do that keeps out mostly failures.
    """
    merits: dict[tuple[bool, bool, float], Constraint] = {}
    for constraint in _candidates(signature, failed, passed, kept):
        try:
            where = yaml_nodes.parse("", json.dumps({constraint.param: {constraint.key: constraint.value}}).encode())
            violation = replace(signature, params=read_params(params, where)).violation
        except JudgeError:
            continue  # The parameter takes no such constraint.
        if not violation(failed[0]) or any(map(violation, kept)):
            continue
        won, lost = (sum(1 for args in inputs if violation(args)) for inputs in (failed, passed))
        chance = ((won + lost) / (len(failed) + len(passed))) ** won
        is_complete = won == len(failed) and (chance < _MOST_CHANCE or lost < _LITTLE * len(passed))
        gain = won - _LEAST_PRECISION * (won + lost)
        is_shape = constraint.value is True  # A shape keeps out most inputs, and so many failures by chance.
        if (is_complete or (gain > 0 and not is_shape)) and lost < len(passed):
            is_free = lost == 0 and won >= _LITTLE * len(failed)
            merits.setdefault((is_free, is_complete, gain), constraint)
    return merits[max(merits)] if merits else None


def _candidates(
    signature: Signature, failed: Sequence[Args], passed: Sequence[Args], kept: Sequence[Args]
) -> Iterator[Constraint]:
    """Of those that do equally well, the first is taken. A formula is left as it is."""
    for index, param in enumerate(signature.params):
        earlier = signature.params[:index]
        for level, kind in sequence_types(param.type):
            length = kind.levels[0]
            low, high = length.shortest, length.longest
            lengths = [*([shortest, high] for shortest in (1, 2, 3)), [low, high // 2], *_sizes(earlier)]
            key = "item_" * level + "length"
            yield from (Constraint(param.name, key, bounds) for bounds in lengths if not length.formulas)
        seen = [[leaf for args in some for _, leaf in param.type.leaves(args[index])] for some in (kept, passed)]
        failing = [args[index] for args in failed] if isinstance(param.type, Number) else []
        yield from (Constraint(param.name, "range", bounds) for bounds in _ranges(param, earlier, seen, failing))
        yield from (Constraint(param.name, shape, True) for shape in ("rectangular", "distinct", "sorted"))
        for leaves in seen:
            letters = {letter for leaf in leaves if isinstance(leaf, str) for letter in leaf}
            yield Constraint(param.name, "alphabet", "".join(sorted(letters)))


def _sizes(earlier: Sequence[Param]) -> Iterator[str]:
    for param in earlier:
        if param.type.has_length:
            yield f"len({param.name})"
            yield from [f"len({param.name}[0])"] if len(param.type.levels) > 1 else []
        elif isinstance(param.type, Number):
            yield param.name


def _ranges(param: Param, earlier: Sequence[Param], seen: list[list[Any]], failing: list[Any]) -> Iterator[list[Any]]:
    """`seen` has its scalars in the inputs that are kept, and in those that passed."""
    numbers = [leaf for leaf in param.type.leaf_types if isinstance(leaf, Number)]
    if not numbers or numbers[0].formulas:
        return
    low, high = (int(end) if end == int(end) else end for end in numbers[0].bounds)
    yield from ([lowest, high] for lowest in (0, 1, 2))
    for size in _sizes(earlier):
        for lowest in dict.fromkeys((low, 0, 1)):
            yield from ([lowest, size], [lowest, f"{size} - 1"])
        yield from ([size, high], [f"{size} + 1", high])
    yield from ([f"max({one.name}) + 1", high] for one in earlier)
    yield [low, high // 2]
    if failing and type(failing[0]) is int:
        yield from ([low, min(failing) - 1], [max(failing) + 1, high])
    kept, passed = ([leaf for leaf in leaves if type(leaf) in (int, float)] for leaves in seen)
    for values in (kept, [number for number in passed if type(number) is int]):
        yield from ([min(values), high], [low, max(values)]) if values else ()


def hook_advice(signature: Signature, hooks_file: object) -> str:
    hook = f"`def validate({', '.join(signature.names)}):`"
    return (
        f"write {hook} in {hooks_file}, and have it return a sentence for such an input. If few random inputs are "
        "legal, have the hook `generate` build them"
    )


def advice_for(problem: SignatureProblem, group: GroupSpec, fault: ReferenceFault, written: Sequence[Case]) -> str:
    """For a reference that has failed on a generated input."""
    constraint = None
    with suppress(JudgeError):
        if fault.given and problem.reference_file.endswith(".py"):
            (call,) = calls_of(problem.code, problem.reference_file, group.signature, [fault.given])
            if call.ending == survey.RAISED:
                return f"If students must raise it too, list {call.exception} under `raises`. Or narrow the bounds."
        constraint = _constraint_for(problem, group, fault, written)
    if constraint is None:
        hook = hook_advice(problem.signature, problem.hooks.file)
        return f"If the statement rules it out, is a constraint missing from problem.yaml? Or {hook}."
    return f"If the statement rules it out, give {constraint.param} the constraint {constraint.text} in problem.yaml."


def _constraint_for(
    problem: SignatureProblem, group: GroupSpec, fault: ReferenceFault, written: Sequence[Case]
) -> Constraint | None:
    signature = group.signature
    inputs = list(filter(problem.is_legal, sample(signature, min(_INPUTS_TRIED, 2 * signature.batch_size))))
    slow = []
    if problem.reference_file.endswith(".py"):
        calls = calls_of(problem.code, problem.reference_file, signature, inputs)
        slow = [call.args for call in calls if call.ending == survey.SLOW]
        inputs = [call.args for call in calls if call.ending != survey.SLOW]
    elif fault.given is None:
        return None  # Each further failure would take as long.
    failed = [fault.given] if fault.given else slow
    passed = []
    for args in inputs:
        try:
            problem.solve(args)
            passed.append(args)
        except ReferenceFault:
            failed.append(args)
    kept = [signature.decode_args(case.request) for case in written if not group.is_narrowed]
    return constraint_against(failed, passed, kept, signature, problem.root.mapping("")["params"]) if failed else None
