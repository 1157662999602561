"""Checks a problem against itself: is the corpus strong enough, and is every known verdict reproduced?"""

from __future__ import annotations

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from ..execution.languages import language_of
from ..model import Args, Submission, Verdict
from ..problem.generation import generate
from ..problem.loading import Problem
from ..problem.spec import GENERATED
from ..problem.values import Param, is_array
from .judge import judge_submission
from .known import catalogue, known_submissions
from .setup import Setup


@dataclass(frozen=True)
class Check:
    title: str
    faults: list[str]
    skipped: list[str] = field(default_factory=list)


def audit(setup: Setup) -> Iterator[Check]:
    problem, suite = setup.problem, setup.suite  # loading it checks every case
    yield Check(f"the cases are legal and agree with the reference ({suite.written})", [])
    inputs = [problem.decode(case.request) for case in suite.cases]
    yield Check("the cases reach every bound", list(_unreached(problem, inputs)))
    yield Check("generation follows its seed", _seed_faults(problem, setup.options.seed))
    yield from _known(setup)


def _unreached(problem: Problem, inputs: list[Args]) -> Iterator[str]:
    for index, param in enumerate(problem.signature.params):
        for what, bounds, seen in _measures(param, [args[index] for args in inputs]):
            for bound in bounds or ():
                if bound not in seen:
                    yield f"no case has {what} of {param.name} at its bound {bound}"


def _measures(param: Param, values: list[Any]) -> Iterator[tuple[str, tuple[Any, Any] | None, set[Any]]]:
    items = [item for value in values for item in value] if is_array(param.type) else values
    yield "a value", param.range, set(items)
    yield "the length", param.length, set(map(len, values)) if param.length else set()
    yield "an element's length", param.item_length, set(map(len, items)) if param.item_length else set()


def _seed_faults(problem: Problem, seed: int) -> list[str]:
    wanted = problem.spec.generated
    once, again, other = (generate(problem, its_seed, wanted) for its_seed in (seed, seed, seed + 1))
    if once != again:
        return ["the same seed gives different inputs; draw only from the `rng` that `generate` receives"]
    # With a hook, the first tenth comes from the judge's own generator, which would hide a hook that is deaf.
    own = slice(wanted // 10 if problem.hook("generate") else 0, None)
    shared = set(map(repr, once[own])) & set(map(repr, other))
    if (
        len(once) == wanted
        and len(shared) > 0.95 * len(once[own])
        and len(generate(problem, seed, 2 * wanted)) > 1.2 * wanted
    ):
        return ["another seed gives the same inputs; draw from the `rng` that `generate` receives"]
    return []


def _known(setup: Setup) -> Iterator[Check]:
    problem, expected = setup.problem, known_submissions(setup.problem)
    skipped = []
    for file in list(expected):
        if (language := language_of(file)) and not language.find():
            skipped.append(f"{file}: {language.install}")
            del expected[file]
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        judged = pool.map(lambda file: judge_submission(setup, Submission(file, problem.files[file])), expected)
        reports = dict(zip(expected, judged, strict=True))
    finally:
        pool.shutdown(cancel_futures=True)
    faults = [
        f"{file} gets {report.verdict}, not {expected[file]}: {report.message}"
        for file, report in reports.items()
        if report.verdict is not expected[file]
    ]
    yield Check(f"the known submissions get their verdicts ({len(reports)})", faults, skipped)
    wrong = [file for file, verdict in expected.items() if verdict in (Verdict.WA, Verdict.RE)]
    faults = [
        f"{file} passes every case in cases/; add one that it fails"
        for file in wrong
        if all(g.passed == g.total for g in reports[file].groups if g.name != GENERATED and g.name[:2] != "--")
    ]
    yield Check(f"the case files alone catch every known-wrong submission ({len(wrong)})", faults)
    mistakes = catalogue(problem)
    faults = [
        f"{mistake.file} is not diagnosed as itself; does another behave the same?"
        for mistake in mistakes
        if reports[mistake.file].mistake != mistake.name
    ]
    yield Check(f"the catalogued mistakes are told apart ({len(mistakes)})", faults)
