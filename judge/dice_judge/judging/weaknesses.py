"""What `check` warns of: a problem that works, but may let a wrong solution score well."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from statistics import median

from ..model import Args, Group, JudgeError
from ..problem.case import Case
from ..problem.enumeration import every_input
from ..problem.generation import has_own_inputs, of_any_size
from ..problem.groups import MAX_ELEMENTS, SMALL_SPACE, GroupSpec
from ..problem.hooks import HOOK_NAMES
from ..problem.loading import Problem
from ..problem.suite import Suite
from ..text import clip, counted, suggest
from .verdict import score

GOOD_SCORE = 50
_CONSTANTS_TRIED = 3
_DRAWS_COMPARED = 200
_FEWEST_FOR_A_MEDIAN = 30
_LEAST_OF_THE_MIDDLE = 0.1  # Inputs of middle length must keep this much of their usual share.


def constant_answers(problem: Problem, suite: Suite) -> list[str]:
    """It tries what a stub returns, and the answers that carry the most weight."""
    signature = problem.signature
    cases = [case for case in suite.cases if case.group in problem.spec.groups]
    totals = Counter(case.group for case in cases)
    weights: dict[bytes, float] = {}
    for case in cases:
        share = problem.spec.groups[case.group].weight / totals[case.group]
        weights[case.answer] = weights.get(case.answer, 0.0) + share
    heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:_CONSTANTS_TRIED]
    candidates = dict.fromkeys([*heaviest, signature.encode_answer(signature.returns.simplest)])
    scores = {answer: _score_of(problem, cases, answer) for answer in candidates}
    best = max(scores, key=scores.__getitem__)
    if scores[best] < GOOD_SCORE:
        return []
    shown = clip(json.dumps(signature.decode_answer(best)), 60)
    advice = "make groups `all_or_nothing`, or add cases with other answers"
    return [f"a solution that always returns {shown} scores {scores[best]:g}; {advice}"]


def _score_of(problem: Problem, cases: list[Case], answer: bytes) -> float:
    totals = Counter(case.group for case in cases)
    try:
        passed = Counter(case.group for case in cases if problem.checker.accepts_encoded([case], answer))
    except JudgeError:
        return 0.0  # The check of `accepts` reports this.
    specs = [problem.spec.groups[name] for name in totals]
    return score(
        [Group(one.name, passed[one.name], totals[one.name], one.weight, one.is_all_or_nothing) for one in specs]
    )


def near_hooks(problem: Problem) -> list[str]:
    missing = [name for name in HOOK_NAMES if not problem.hooks.has(name)]
    warnings = []
    for name in problem.hooks.function_names():
        if name not in HOOK_NAMES and not name.startswith("_") and (meant := suggest(name, missing)):
            warnings.append(f"the judge never calls `{name}` in hooks.py; is it meant to be `{meant}`?")
    return warnings


def weak_generation(problem: Problem, suite: Suite) -> list[str]:
    warnings = []
    for group in problem.spec.generating:
        cases = [case for case in suite.generated if case.group == group.name]
        if has_own_inputs(problem, group):
            if 2 * len(cases) < group.generated:
                share = f"{counted(len(cases), 'case')} of {group.generated:,}"
                warnings.append(f"`generate` gives {group.name} only {share}")
            continue
        affordable = MAX_ELEMENTS // max(1, group.signature.most_elements)
        every = every_input(group.signature, max(group.most_enumerated, min(SMALL_SPACE, affordable)))
        if every and len(every) <= group.most_enumerated:
            continue
        if every:
            advice = f"`generated: {len(every)}` plays them all"
            warnings.append(f"{group.name} has only {len(every):,} possible inputs; {advice}")
        if problem.hooks.has("validate"):
            inputs = [problem.signature.decode_args(case.request) for case in cases]
            cause = "`validate` and `generate` leave" if problem.hooks.has("generate") else "`validate` leaves"
            advice = "declare the constraint in problem.yaml, or have the hook `generate` build such inputs"
            warnings += [f"{cause} {group.name} {loss}; {advice}" for loss in _losses(group, inputs)]
    return warnings


def _losses(group: GroupSpec, inputs: Sequence[Args]) -> Iterator[str]:
    """How the inputs fall short of those that the constraints alone give."""
    if 2 * len(inputs) < group.generated:
        yield f"only {counted(len(inputs), 'case')} of {group.generated:,}"
    draws = islice(of_any_size(group.signature, Random(0)), min(group.generated, _DRAWS_COMPARED))
    unfiltered = list(filter(None, draws))
    for index, param in enumerate(group.signature.params):
        if not param.type.has_length or not unfiltered:
            continue
        kept, usual = ([len(args[index]) for args in some] for some in (inputs, unfiltered))
        if 2 * max(kept) < max(usual):
            yield f"only short cases: {param.name} is at most {max(kept):,} long, where {max(usual):,} is allowed"
        elif len(kept) < _FEWEST_FOR_A_MEDIAN:
            continue
        elif 2 * median(kept) < median(usual):
            yield f"mostly short cases: the median length of {param.name} is {median(kept):g}, not {median(usual):g}"
        else:
            yield from _gap(param.name, kept, usual)


def _gap(name: str, kept: list[int], usual: list[int]) -> Iterator[str]:
    """A rule such as "is a permutation" may let through only the shortest and the longest."""
    quarter = (max(usual) - min(usual) + 1) // 4
    middle = range(min(usual) + quarter, max(usual) - quarter + 1)
    kept_there = sum(length in middle for length in kept)
    usual_there = sum(length in middle for length in usual)
    if kept_there / len(kept) < _LEAST_OF_THE_MIDDLE * usual_there / len(usual):
        where = f"{name} is {middle[0]:,} to {middle[-1]:,} long"
        yield f"few cases of middle length: {where} in {kept_there:,} of {len(kept):,}"
