"""`check`: is the corpus strong enough, is every known verdict reproduced, and could a wrong solution score well?"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from copy import copy
from dataclasses import field
from functools import partial
from itertools import accumulate, islice
from pathlib import PurePath
from random import Random
from statistics import median
from typing import Any

from ..decoding import SAVE_IT
from ..execution.languages import language_of, languages
from ..execution.program import adapter_for, adapter_of
from ..model import Args, Group, JudgeError, NoteKind, Report, SourceFile, Submission, Verdict
from ..problem.base import EXTRA, Case, Suite, rule_group
from ..problem.checker import Comparison
from ..problem.generation import count_before_hook, every_input, generate, has_own_inputs, of_any_size, widest_group
from ..problem.growing.cases import growth_of
from ..problem.loading import with_signature
from ..problem.own_code.hooks import HOOK_NAMES, CallEnd
from ..problem.signature_problem import SignatureProblem
from ..problem.signatures.effects import Effect
from ..problem.signatures.objects import ClassSignature
from ..problem.spec import MAX_ELEMENTS, SMALL_SPACE, GroupSpec
from ..records import record
from ..text import clip, counted, listed, suggest
from ..uploads.main_file import Candidate
from .encodings import misread_in
from .explain.counterexample import clear_inputs
from .judge import judge
from .known import WRONG, catalogue, known_submissions
from .play import thinned
from .reference import own_solutions, solution_in
from .setup import Setup
from .strength import strength_of
from .verdict import score

_CASES_PROBED = 40
_BYTES_REORDERED = 300_000
_MOST_DETAILS = 30
# To see that generation follows its seed, so many inputs are drawn three times.
_FEWEST_DRAWN_AGAIN = 10
_MOST_DRAWN_AGAIN = 1000
_ELEMENTS_DRAWN_AGAIN = 1_000_000

GOOD_SCORE = 50
_CONSTANTS_TRIED = 3
_DRAWS_COMPARED = 200
_FEWEST_FOR_A_MEDIAN = 30
_LEAST_OF_THE_MIDDLE = 0.1  # Inputs of middle length must keep this much of their usual share.


@record
class Check:
    title: str
    faults: list[str]
    skipped: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    details: list[str] = field(default_factory=list)


def audit(setup: Setup) -> Iterator[Check]:
    problem = with_signature(setup.problem, "`check`")
    suite = setup.load_suite()  # This raises if a case is illegal, or disagrees with the reference.
    agreement = " and agree with the reference" if problem.has_reference else ""
    yield Check(f"the cases are legal{agreement} ({len(suite.written)})", [])
    if misread := misread_in(problem):
        yield Check("the files are in UTF-8", [], warnings=[f"{name}: {SAVE_IT}" for name in misread])
    if problem.spec.grows:
        yield from _check_rules(problem, suite)
    else:
        yield from _check_draws(problem, suite, setup.options.seed)
    if problem.python_reference in problem.files:
        yield _check_strength(problem, suite)
    if problem.target.is_object:
        yield Check("the cases call every method", [], warnings=uncalled_members(problem, suite))
    yield from _check_languages(problem)
    if problem.signature.is_pythons and problem.reference_file in problem.files and problem.has_reference:
        yield Check("no answer rests on the order of a set or a dict", [], warnings=order_faults(problem, suite))
    yield Check("each hook is spelt as the judge expects", [], warnings=near_hooks(problem))
    if problem.hooks.has("accepts"):
        yield _check_accepts(problem, suite)
    if problem.spec.comparison is not Comparison.UNKNOWN and not problem.spec.has_floor:
        yield Check("no constant answer scores well", [], warnings=constant_answers(problem, suite))

    expected = known_submissions(problem)
    skipped = _without_toolchain(list(expected))
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        slips = pool.submit(lambda: list(_check_slips(problem, suite)))
        files = [file for file in expected if file not in skipped]
        reports = dict(zip(files, pool.map(partial(_judge_known, setup, problem), files), strict=True))
        wait([slips])
    finally:
        pool.shutdown(cancel_futures=True)
    yield _check_verdicts(reports, expected, skipped)
    yield _check_case_files(problem, {file: reports[file] for file in reports if expected[file] in WRONG})
    yield _check_catalogue(problem, reports)
    yield from slips.result()


def _check_draws(problem: SignatureProblem, suite: Suite, seed: int) -> Iterator[Check]:
    missed = missed_bounds(problem, suite)
    if problem.spec.generating and not problem.hooks.generates_by_group:
        yield Check("the cases reach every bound", missed)
    else:
        yield Check("the cases reach every bound", [], warnings=missed)
    if problem.spec.generating:
        if suite.unanswered:
            yield Check("the reference answers each input within the constraints", [suite.unanswered])
        yield Check("generation follows its seed", _seed_faults(problem, seed))
        yield Check("the generated cases are many and varied", [], warnings=weak_generation(problem, suite))


def _check_rules(problem: SignatureProblem, suite: Suite) -> Iterator[Check]:
    if not problem.spec.generating:
        return
    growth = growth_of(problem)
    rules = {rule_group(number): rule for number, rule in enumerate(growth.rules, 1)}
    details = [
        f"{name} is lost if, in line {rule.line}, {rule.words}" for name, rule in rules.items() if name in suite.groups
    ]
    details += [f"not tried: {words}" for words in growth.findings.left_out]
    yield Check(f"the cases grow from the examples ({len(suite.cases):,})", [], details=details)


def _check_strength(problem: SignatureProblem, suite: Suite) -> Check:
    """A mutant that survives may well be as right as the reference, so it is no fault."""
    cases, unreached, mutants, survivors = strength_of(problem, suite)
    file = problem.python_reference
    details = [f"{file}:{line}: no case gets here" for line in unreached]
    details += [f"{file}:{line}: no case notices if {words}" for line, words in survivors]
    if len(details) > _MOST_DETAILS:
        details[_MOST_DETAILS:] = [f"and {len(details) - _MOST_DETAILS} more"]
    reach = f"miss {counted(len(unreached), 'part')}" if unreached else "reach every line"
    title = f"{counted(cases, 'case')} {reach} of the reference, and {len(survivors)} of its {mutants} mutants survive"
    return Check(title, [], details=details)


def uncalled_members(problem: SignatureProblem, suite: Suite) -> list[str]:
    """A part of a class must not go ungraded in silence."""
    signature = problem.signature
    if not isinstance(signature, ClassSignature):
        return []
    called = {step[0] for case in suite.cases for step in signature.decode_args(case.request)[0]}
    lacking = [member for member in signature.members if member.key not in called]
    return [f"No case calls {member.label}, so it is not graded; add an example that does." for member in lacking]


def missed_bounds(problem: SignatureProblem, suite: Suite) -> list[str]:
    inputs = [problem.signature.decode_args(case.request) for case in suite.cases]
    missed = problem.signature.missed_bounds(inputs)
    return [f"no case has {label} of {name} at its bound {bound}" for name, label, bound in missed]


def _check_languages(problem: SignatureProblem) -> Iterator[Check]:
    """One that problem.yaml lists is promised to the students, so its obstacle is a fault."""
    allowed = problem.limits.languages
    titles: dict[str, list[str]] = {}
    for language in (languages()[name] for name in allowed or languages()):
        if obstacle := adapter_for(language, problem.signature, problem.target.is_program).obstacle:
            titles.setdefault(obstacle, []).append(language.title)
    sentences = [f"a submission in {' or '.join(names)} gets no grade: {why}" for why, names in titles.items()]
    if sentences:
        yield Check("each language can express it", sentences if allowed else [], warnings=[] if allowed else sentences)


def order_faults(problem: SignatureProblem, suite: Suite) -> list[str]:
    """A right solution may break a tie otherwise. So each dict is reversed, and the reference gets other hashes."""
    signature = problem.signature
    other = copy(problem)
    other.code = problem.new_code(hash_seed="1")
    cases = sorted(suite.cases[:_DRAWS_COMPARED], key=lambda case: len(case.request))
    for case, size in zip(cases, accumulate(len(case.request) for case in cases), strict=True):
        if size > _BYTES_REORDERED and case is not cases[0]:
            break
        args = signature.decode_args(case.request)
        reordered = tuple(dict(reversed(value.items())) if isinstance(value, dict) else value for value in args)
        if not all(problem.checker.accepts_values([case], one.answer) for _, one in other.answered([reordered])):
            advice = "settle ties, set `compare: unordered`, or write the hook `accepts`"
            return [f"{clip(signature.in_python(args), 200)} has another answer in another order; {advice}"]
    return []


def _accepts_faults(problem: SignatureProblem, suite: Suite) -> list[str]:
    """If the hook failed on a student's answer, that student would get no verdict."""
    signature = problem.signature
    returns = signature.returns
    rng = Random(0)
    returning = _returning(problem, suite)
    probed = returning[:: max(1, len(returning) // _CASES_PROBED)]
    try:
        for case in probed:
            right = _result_of(problem, case)
            near = [*islice(returns.shorter(right), 2), *islice(returns.simpler(right), 2)]
            odd = [returns.simplest, _result_of(problem, rng.choice(probed)), returns.sized(rng, 0.05)]
            replaced = []
            for leaf_type, old in returns.leaves(right)[:1]:
                extremes = [leaf_type.sized(rng, end) for end in (0, 1)]
                replaced += [returns.with_leaf_replaced(right, leaf_type, old, new) for new in extremes]
            for answer in near + odd + replaced:
                if answer != right:
                    problem.hooks.accepts(signature.decode_args(case.request), right, answer)
    except JudgeError as error:
        return [str(error)]
    return []


def _check_accepts(problem: SignatureProblem, suite: Suite) -> Check:
    """No submission makes the hook see the reference's own answer. But to refuse that hints at a fault in either."""
    title = "`accepts` takes the reference's answers, and copes with wrong ones"
    faults = _accepts_faults(problem, suite)
    cases = _returning(problem, suite)
    refused = [] if faults else [case for case in cases if not _takes_own_answer(problem, case)]
    if not refused:
        return Check(title, faults)
    given = clip(repr(problem.signature.decode_args(refused[0].request)), 200)
    remarks = [f"`accepts` refuses the reference's own answer to {refused[0].id} (for {given})"]
    return Check(title, remarks) if refused == cases else Check(title, [], warnings=remarks)


def _takes_own_answer(problem: SignatureProblem, case: Case) -> bool:
    right = _result_of(problem, case)
    try:
        return problem.hooks.accepts(problem.signature.decode_args(case.request), right, right)
    except JudgeError:
        return False


def _returning(problem: SignatureProblem, suite: Suite) -> list[Case]:
    """The cases on which the reference raises nothing."""
    return [case for case in suite.cases if not problem.signature.decode_answer(case.answer).raised]


def _result_of(problem: SignatureProblem, case: Case) -> Any:
    return problem.signature.decode_answer(case.answer).result


def _seed_faults(problem: SignatureProblem, seed: int) -> list[str]:
    group = widest_group(problem)
    affordable = _ELEMENTS_DRAWN_AGAIN // max(1, group.signature.most_elements)
    wanted = min(group.generated, _MOST_DRAWN_AGAIN, max(_FEWEST_DRAWN_AGAIN, affordable))
    inputs = generate(problem, seed, wanted)
    if inputs != generate(problem, seed, wanted):
        return ["the same seed gives different inputs; draw only from the `rng` that `generate` receives"]
    # The judge's own generator follows the seed, and would hide a hook that does not.
    tested = inputs[count_before_hook(wanted) :] if problem.hooks.has("generate") else inputs
    as_text = problem.signature.in_python
    shared = set(map(as_text, tested)) & set(map(as_text, generate(problem, seed + 1, wanted)))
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


def _judge_known(setup: Setup, problem: SignatureProblem, file: str) -> Report:
    if file == problem.reference_file and not file.endswith(".py"):
        return judge(setup, solution_in(problem, file))
    source = SourceFile(file, problem.files[file])
    is_program = setup.target.is_program and Candidate(source, setup.target).has_entry
    submission = Submission(source, is_program=is_program, is_exempt=file in own_solutions(problem))
    adapter = adapter_of(submission, problem.signature)
    is_baseline = submission.is_exempt and file != problem.reference_file
    if is_baseline and adapter and adapter.target.is_program:
        # Each case costs a process. No grade rests on a baseline's answers, and a benchmark checks those that it times.
        setup = Setup(setup.options, problem, setup.sandbox, thinned(setup.load_suite()))
    return judge(setup, submission)


def _check_verdicts(
    reports: Mapping[str, Report], expected: Mapping[str, Verdict], skipped: Mapping[str, str]
) -> Check:
    faults = []
    for file, report in reports.items():
        if report.verdict is not expected[file]:
            faults.append(f"{file} gets {report.verdict}, not {expected[file]}: {report.message}")
        # A faulty hook costs a student no verdict, so this is where its author learns of it.
        faults += [f"{file}: {note}" for note in report.notes_of(NoteKind.INCOMPLETE)]
    title = f"the known submissions get their verdicts ({len(reports)})"
    return Check(title, faults, [f"{file}: {advice}" for file, advice in skipped.items()])


def _check_case_files(problem: SignatureProblem, wrong: Mapping[str, Report]) -> Check:
    own_groups = {PurePath(name).stem for name in problem.case_files}
    faults = []
    for file, report in wrong.items():
        if all(group.passed == group.total for group in report.groups if group.name in own_groups):
            faults.append(f"{file} passes every case in cases/; add one that it fails")
    return Check(f"the case files alone catch every known-wrong submission ({len(wrong)})", faults)


def _check_catalogue(problem: SignatureProblem, reports: Mapping[str, Report]) -> Check:
    mistakes = catalogue(problem)
    faults = []
    for mistake in mistakes:
        if reports[mistake.file].mistake != mistake.name:
            faults.append(f"{mistake.file} is not diagnosed as itself; does another behave the same?")
    return Check(f"the catalogued mistakes are told apart ({len(mistakes)})", faults)


def _check_slips(problem: SignatureProblem, suite: Suite) -> Iterator[Check]:
    if not problem.hooks.has("known_slips"):
        return
    names = problem.hooks.slip_names()
    own_cases = [case for case in suite.written if case.group != EXTRA]
    inputs = [problem.signature.decode_args(case.request) for case in own_cases] + clear_inputs(problem)
    uncaught = []
    confused = []
    for index, name in enumerate(names):
        answers = problem.hooks.slip_answers(index, inputs)
        pairs = zip(own_cases, answers, strict=False)
        if all(answer is not None and problem.checker.accepts(case, Effect(answer)) for case, answer in pairs):
            uncaught.append(f"the slip {name} passes every case in cases/; add one that it fails")
        if problem.hooks.has("find_slips"):
            endings = [CallEnd.ERROR if answer is None else CallEnd.VALUE for answer in answers]
            found = problem.hooks.find_slips(list(zip(inputs, endings, answers, strict=True))).slips
            if [slip.name for slip in found] != [name]:
                confused.append(f"the slip {name} is diagnosed as {listed([slip.name for slip in found]) or 'nothing'}")
    yield Check(f"the case files alone catch every known slip ({len(set(names))})", uncaught)
    if problem.hooks.has("find_slips"):
        yield Check(f"the known slips are told apart ({len(set(names))})", confused)


def constant_answers(problem: SignatureProblem, suite: Suite) -> list[str]:
    """It tries what a stub returns, and the answers that carry the most weight."""
    signature = problem.signature
    cases = [case for case in suite.cases if case.group in problem.spec.groups]
    totals = Counter(case.group for case in cases)
    weights: dict[bytes, float] = {}
    for case in cases:
        share = problem.spec.groups[case.group].weight / totals[case.group]
        weights[case.answer] = weights.get(case.answer, 0.0) + share
    heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:_CONSTANTS_TRIED]
    of_a_stub = [signature.encode_answer(Effect(signature.returns.simplest))] if signature.answer.is_only_result else []
    candidates = dict.fromkeys([*heaviest, *of_a_stub])
    scores = {answer: _score_of(problem, cases, answer) for answer in candidates}
    best = max(scores, key=scores.__getitem__)
    if scores[best] < GOOD_SCORE:
        return []
    shown = clip(signature.shown(signature.decode_answer(best)), 60)
    advice = "set `score: achieved`, make groups `all_or_nothing`, or add cases with other answers"
    deed = shown.replace("raise", "raises", 1) if shown.startswith("raise ") else f"returns {shown}"
    return [f"a solution that always {deed} scores {scores[best]:g}; {advice}"]


def _score_of(problem: SignatureProblem, cases: list[Case], answer: bytes) -> float:
    totals = Counter(case.group for case in cases)
    try:
        passed = Counter(case.group for case in cases if problem.checker.accepts_values([case], answer))
    except JudgeError:
        return 0.0  # The check of `accepts` reports this.
    specs = [problem.spec.groups[name] for name in totals]
    return score(
        [Group(one.name, passed[one.name], totals[one.name], one.weight, one.is_all_or_nothing) for one in specs]
    )


def near_hooks(problem: SignatureProblem) -> list[str]:
    missing = [name for name in HOOK_NAMES if not problem.hooks.has(name)]
    warnings = []
    for name in problem.hooks.function_names():
        if name not in HOOK_NAMES and not name.startswith("_") and (meant := suggest(name, missing)):
            warnings.append(f"the judge never calls `{name}` in hooks.py; is it meant to be `{meant}`?")
    return warnings


def weak_generation(problem: SignatureProblem, suite: Suite) -> list[str]:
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
