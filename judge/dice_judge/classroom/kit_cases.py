"""Which cases a kit gets. A table of them must not pass `grade`, and they must neither hold nor betray a hidden one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..files import digest
from ..judging.setup import Setup
from ..model import JudgeError
from ..problem.base import Case, Suite, family_of
from ..problem.generation import every_input
from ..problem.signature_problem import SignatureProblem

_IN_THE_STATEMENT = r"(?i)(.*/)?(sample|example)"  # A group or a case of such a name is public anyway.
_NEARLY_ALL = 4  # With over this many times more inputs than cases, a gap among a kit's inputs tells nothing.
_FEWEST_DECOYS = 2  # The inputs that a kit lacks must be this many times as many as the hidden ones.


class KitCases(NamedTuple):
    written: list[Case]
    generated: list[Case]
    notes: list[str]


def cases_for_kit(setup: Setup) -> KitCases:
    graded = setup.load_suite()
    visible = graded.visible_part
    problem = setup.problem
    generated = visible.generated
    if isinstance(problem, SignatureProblem) and problem.spec.generating:
        generated = _own_generated(setup, problem, graded)
        _refuse_to_betray(problem, graded, given={case.request for case in visible.written + generated})
    given = {case.request for case in visible.written + generated}
    if not all(case.request in given for case in graded.cases):
        return KitCases(visible.written, generated, [])

    samples = {case.request for case in graded.cases if _is_in_the_statement(case)}
    kept_back = set(_half_of([case for case in graded.cases if case.request not in samples], problem.digest))
    if not kept_back:
        return KitCases(visible.written, generated, ["It holds every case, so grade on more than these."])
    note = f"Kept back {len(kept_back):,} of the {len(given):,} cases, so that a table of its answers cannot pass."
    written = [case for case in visible.written if case.request not in kept_back]
    generated = [case for case in generated if case.request not in kept_back]
    return KitCases(written, generated, [f"{note} To choose them yourself, hide a group."])


def _is_in_the_statement(case: Case) -> bool:
    return any(re.match(_IN_THE_STATEMENT, name) for name in (case.group, case.id))


def _own_generated(setup: Setup, problem: SignatureProblem, graded: Suite) -> list[Case]:
    """They come from a seed that students cannot know. Where inputs are few, they still meet the graded ones."""
    seed = int(digest("kit", setup.options.seed, problem.digest), 16)
    drawn = Setup(replace(setup.options, seed=seed), problem, setup.sandbox).load_suite().visible_part.generated
    public = {case.request for case in graded.visible_part.written}
    hidden = {case.request for case in graded.hidden_part.cases}
    known = public | hidden
    unknown = [case for case in graded.visible_part.generated if case.request not in known]
    kept_back = hidden.union(_half_of(unknown, problem.digest))
    counts = Counter(family_of(case.group) for case in graded.visible_part.written)
    cases = []
    for case in (case for case in drawn if case.request not in kept_back):
        family = family_of(case.group)
        counts[family] += 1
        cases.append(case._replace(id=f"{family}-{counts[family]}"))  # A gap in the ids would tell.
    return cases


def _half_of(cases: Sequence[Case], secret: str) -> list[bytes]:
    """The inputs of every second case with each answer, so that no one default can stand in for them all."""
    order = {case.request: (case.answer, digest(secret, case.request)) for case in cases}
    return sorted(order, key=order.__getitem__)[1::2]


def _refuse_to_betray(problem: SignatureProblem, graded: Suite, given: Collection[bytes]) -> None:
    """Where inputs are few, a student can list those that the kit lacks. The hidden ones must be lost among them."""
    hidden = [case for case in graded.hidden_part.cases if case.request not in given]
    if not hidden:
        return
    inputs = every_input(problem.signature, most=_NEARLY_ALL * (len(given) + len(hidden)))
    if inputs is None:
        return
    lacking = sum(map(problem.is_legal, inputs)) - len(given)
    counts = Counter(case.group for case in graded.hidden_part.generated)
    whole = [name for name, count in counts.items() if every_input(problem.spec.groups[name].signature, count)]
    if whole or lacking < _FEWEST_DECOYS * len({case.request for case in hidden}):
        name = next(iter(whole), hidden[0].group)
        cause = f"the problem has only {len(inputs):,} inputs, so the kit would hold the hidden ones or lack just those"
        advice = "allow more inputs, give the group fewer cases, or do not hide it"
        raise JudgeError(f"{problem.folder}: the group {name} cannot be kept secret: {cause}; {advice}")
