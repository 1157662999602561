"""Checks a problem against itself: is the corpus strong enough, and is every known verdict reproduced?"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePath
from random import Random

from ..execution.languages import language_of
from ..model import JudgeError, Report, SourceFile, Submission, Verdict
from ..problem.checker import Comparison
from ..problem.generation import count_before_hook, generate, widest_group
from ..problem.hooks import CallEnd
from ..problem.loading import Problem
from ..problem.suite import EXTRA, Suite
from ..text import clip, listed
from ..uploads.roles import Candidate
from .explain import INCOMPLETE
from .explain.counterexample import clear_inputs
from .judge import judge_submission
from .known import WRONG, catalogue, known_submissions
from .setup import Setup
from .weaknesses import constant_answers, near_hooks, weak_generation

_CASES_PROBED = 40


@dataclass(frozen=True)
class Check:
    title: str
    faults: list[str]
    skipped: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def audit(setup: Setup) -> Iterator[Check]:
    problem = setup.problem
    suite = setup.load_suite()  # This raises if a case is illegal, or disagrees with the reference.
    agreement = " and agree with the reference" if problem.has_reference else ""
    yield Check(f"the cases are legal{agreement} ({len(suite.written)})", [])
    missed = _missed_bounds(problem, suite)
    if problem.spec.generating and not problem.hooks.generates_by_group:
        yield Check("the cases reach every bound", missed)
    else:
        yield Check("the cases reach every bound", [], warnings=missed)
    if problem.spec.generating:
        yield Check("generation follows its seed", _seed_faults(problem, setup.options.seed))
        yield Check("the generated cases are many and varied", [], warnings=weak_generation(problem, suite))
    yield Check("each hook is spelt as the judge expects", [], warnings=near_hooks(problem))
    if problem.hooks.has("accepts"):
        yield Check(
            "`accepts` takes the reference's answers, and copes with wrong ones", _accepts_faults(problem, suite)
        )
    if problem.spec.comparison is not Comparison.UNKNOWN:
        yield Check("no constant answer scores well", [], warnings=constant_answers(problem, suite))

    expected = known_submissions(problem)
    skipped = _without_toolchain(list(expected))
    reports = _judge_all(setup, [file for file in expected if file not in skipped])
    yield _check_verdicts(reports, expected, skipped)
    yield _check_case_files(problem, {file: reports[file] for file in reports if expected[file] in WRONG})
    yield _check_catalogue(problem, reports)
    if problem.hooks.has("known_slips"):
        yield from _check_slips(problem, suite)


def _missed_bounds(problem: Problem, suite: Suite) -> list[str]:
    inputs = [problem.signature.decode_args(case.request) for case in suite.cases]
    missed = problem.signature.missed_bounds(inputs)
    return [f"no case has {label} of {name} at its bound {bound}" for name, label, bound in missed]


def _accepts_faults(problem: Problem, suite: Suite) -> list[str]:
    """If the hook failed on a student's answer, that student would get no verdict."""
    signature = problem.signature
    returns = signature.returns
    rng = Random(0)
    probed = suite.cases[:: max(1, len(suite.cases) // _CASES_PROBED)]
    try:
        for case in suite.cases:
            if not problem.checker.accepts(case, signature.decode_answer(case.answer)):
                given = clip(repr(signature.decode_args(case.request)), 200)
                return [f"`accepts` refuses the reference's own answer to {case.id} (for {given})"]
        for case in probed:
            right = signature.decode_answer(case.answer)
            near = [*islice(returns.shorter(right), 2), *islice(returns.simpler(right), 2)]
            odd = [returns.simplest, signature.decode_answer(rng.choice(probed).answer), returns.sized(rng, 0.05)]
            extreme = [returns.scalar.sized(rng, end) for end in (0, 1)]
            replaced = [
                returns.replace_scalar(right, old, new) for old in returns.scalars_in(right)[:1] for new in extreme
            ]
            for answer in near + odd + replaced:
                problem.checker.accepts(case, answer)
    except JudgeError as error:
        return [str(error)]
    return []


def _seed_faults(problem: Problem, seed: int) -> list[str]:
    wanted = widest_group(problem).generated
    inputs = generate(problem, seed, wanted)
    if inputs != generate(problem, seed, wanted):
        return ["the same seed gives different inputs; draw only from the `rng` that `generate` receives"]
    # The judge's own generator follows the seed, and would hide a hook that does not.
    tested = inputs[count_before_hook(wanted) :] if problem.hooks.has("generate") else inputs
    shared = set(map(repr, tested)) & set(map(repr, generate(problem, seed + 1, wanted)))
    is_nearly_the_same = len(inputs) == wanted and len(shared) > 0.95 * len(tested)
    # Where the problem has hardly more inputs than are wanted, every seed must give the same ones.
    if is_nearly_the_same and len(generate(problem, seed, 2 * wanted)) > 1.2 * wanted:
        return ["another seed gives the same inputs; draw from the `rng` that `generate` receives"]
    return []


def _without_toolchain(files: list[str]) -> dict[str, str]:
    """Each file that cannot be judged here, with what to install."""
    missing = {}
    for file in files:
        language = language_of(file)
        if language and not language.find():
            missing[file] = language.install
    return missing


def _judge_all(setup: Setup, files: list[str]) -> dict[str, Report]:
    def judge_file(file: str) -> Report:
        source = SourceFile(file, setup.problem.files[file])
        is_program = setup.target.is_program and Candidate(source, setup.target).has_entry
        return judge_submission(setup, Submission(source, is_program=is_program))

    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        return dict(zip(files, pool.map(judge_file, files), strict=True))
    finally:
        pool.shutdown(cancel_futures=True)


def _check_verdicts(
    reports: Mapping[str, Report], expected: Mapping[str, Verdict], skipped: Mapping[str, str]
) -> Check:
    faults = []
    for file, report in reports.items():
        if report.verdict is not expected[file]:
            faults.append(f"{file} gets {report.verdict}, not {expected[file]}: {report.message}")
        # A faulty hook costs a student no verdict, so this is where its author learns of it.
        faults += [f"{file}: {note}" for note in report.notes if note.startswith(INCOMPLETE)]
    title = f"the known submissions get their verdicts ({len(reports)})"
    return Check(title, faults, [f"{file}: {advice}" for file, advice in skipped.items()])


def _check_case_files(problem: Problem, wrong: Mapping[str, Report]) -> Check:
    own_groups = {PurePath(name).stem for name in problem.case_files}
    faults = []
    for file, report in wrong.items():
        if all(group.passed == group.total for group in report.groups if group.name in own_groups):
            faults.append(f"{file} passes every case in cases/; add one that it fails")
    return Check(f"the case files alone catch every known-wrong submission ({len(wrong)})", faults)


def _check_catalogue(problem: Problem, reports: Mapping[str, Report]) -> Check:
    mistakes = catalogue(problem)
    faults = []
    for mistake in mistakes:
        if reports[mistake.file].mistake != mistake.name:
            faults.append(f"{mistake.file} is not diagnosed as itself; does another behave the same?")
    return Check(f"the catalogued mistakes are told apart ({len(mistakes)})", faults)


def _check_slips(problem: Problem, suite: Suite) -> Iterator[Check]:
    names = problem.hooks.slip_names()
    own_cases = [case for case in suite.written if case.group != EXTRA]
    inputs = [problem.signature.decode_args(case.request) for case in own_cases] + clear_inputs(problem)
    uncaught = []
    confused = []
    for index, name in enumerate(names):
        answers = problem.hooks.slip_answers(index, inputs)
        pairs = zip(own_cases, answers, strict=False)
        if all(answer is not None and problem.checker.accepts(case, answer) for case, answer in pairs):
            uncaught.append(f"the slip {name} passes every case in cases/; add one that it fails")
        if problem.hooks.has("find_slips"):
            endings = [CallEnd.ERROR if answer is None else CallEnd.VALUE for answer in answers]
            found = problem.hooks.find_slips(list(zip(inputs, endings, answers, strict=True))).slips
            if [slip.name for slip in found] != [name]:
                confused.append(f"the slip {name} is diagnosed as {listed([slip.name for slip in found]) or 'nothing'}")
    yield Check(f"the case files alone catch every known slip ({len(set(names))})", uncaught)
    if problem.hooks.has("find_slips"):
        yield Check(f"the known slips are told apart ({len(set(names))})", confused)
