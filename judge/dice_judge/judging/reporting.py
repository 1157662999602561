"""Fills in a report: the verdict and the score, what they rest on, and a fault with the student's own lines."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from ..decoding import file_text, is_guessed
from ..execution.adapters.adapter import returned
from ..execution.languages import language_of
from ..execution.program import adapter_of
from ..execution.reading.source import scan
from ..execution.running.replies import Kind, Reply
from ..file_kinds import FileKind, kind_of
from ..model import (
    VERSION,
    CompileError,
    Fault,
    FaultKind,
    Group,
    Mended,
    Note,
    NoteKind,
    Part,
    Place,
    Report,
    SourceFile,
    Submission,
    Verdict,
)
from ..problem.base import GENERATED, Case, Suite, family_of
from ..problem.homework import Homework, group_name
from ..problem.loading import with_signature
from ..text import clip, counted, listed
from ..uploads.main_file import mismatch
from .play import LONG_ANSWER_BYTES, Results, SuiteRun
from .setup import Setup
from .verdict import BEST_REJECTED_SCORE, error_type, floor_of, score, weighted_mean

if TYPE_CHECKING:
    from .endless import Sample

_MOST_LINES = 4
_MOST_FAILED_CASES = 40
_TOPICS = {
    FaultKind.MISSING_IMPORT: "Compile error from a missing import",
    FaultKind.UNKNOWN_NAME: "Compile error from an unknown name",
    FaultKind.FORBIDDEN: "Compile error from a forbidden name",
    FaultKind.NOT_WRITTEN: "Never written",
}


def blank_report(setup: Setup, name: str, verdict: Verdict, message: str) -> Report:
    """That of a submission that played no case."""
    suite = setup.load_suite()
    reports = [blank_report(part, name, verdict, message) for part in setup.parts if part is not setup]
    return Report(
        submission=name,
        language=None,
        verdict=verdict,
        message=message,
        score=None if verdict is Verdict.JE else 0.0,
        seed=setup.options.seed,
        isolation=setup.sandbox.level,
        groups=_groups(suite, suite.cases, []),
        version=VERSION,
        functions=_parts(setup, reports),
    )


def _parts(setup: Setup, reports: Sequence[Report]) -> list[Part]:
    problem = setup.problem
    if not isinstance(problem, Homework):
        return []
    return list(map(Part, [part.target.name for part in problem.parts], problem.weights, reports))


def combined(setup: Setup, submission: Submission, reports: Sequence[Report]) -> Report:
    """That of a submission, from those of its parts. Its explanation is that of the part that gives the verdict."""
    parts = _parts(setup, reports)
    if not parts:
        return reports[0]
    weights = {name: group.weight for name, group in setup.load_suite().groups.items()}
    groups = []
    for part in parts:
        named = {group_name(part.function, group.name): group for group in part.report.groups}
        groups += [replace(group, name=name, weight=weights[name]) for name, group in named.items()]
    chief = min(parts, key=lambda part: _precedence(part.report.verdict))
    report = replace(
        chief.report, submission=submission.name, groups=groups, functions=parts, mistake=None, mistakes=[]
    )
    report = replace(report, floor=0.0, failed_cases={})
    report = replace(report, notes=_notes(parts, submission), mended=_mended(parts), mends=_mends(parts))
    report = identified(report, setup, submission)
    if report.accepted:
        return replace(report, message="All {total:,} cases passed.".format(**report.cases))
    if report.fails_as_a_whole:
        return report
    report = replace(report, message=f"{chief.function}: {report.message}")
    if report.verdict is Verdict.JE:
        return report
    overall = _overall([Mended(one.verdict, one.score or 0.0) for one in reports], parts)
    return replace(report, verdict=overall.verdict, score=overall.score)


def _precedence(verdict: Verdict) -> int:
    """The function with the lowest gives the submission its verdict."""
    return {Verdict.JE: 0, Verdict.CE: 2, Verdict.AC: 3}.get(verdict, 1)


def _overall(results: Sequence[Mended], parts: Sequence[Part]) -> Mended:
    """The verdict and the score of a file whose functions get these."""
    verdict = min((result.verdict for result in results), key=_precedence)
    if verdict is Verdict.CE and any(result.verdict is not Verdict.CE for result in results):
        verdict = Verdict.WA  # Only a submission of which nothing ran is a CE.
    percent = weighted_mean([result.score for result in results], [part.weight for part in parts])
    return Mended(verdict, percent if verdict is Verdict.AC else min(percent, BEST_REJECTED_SCORE))


def _notes(parts: Sequence[Part], submission: Submission) -> list[Note]:
    """Without those on how the submission was found, which `identified` adds."""
    notes = [(part.function, note) for part in parts for note in part.report.notes if note not in submission.notes]
    return [Note(f"{function}: {note}", note.kind) for function, note in notes]


def _mended(parts: Sequence[Part]) -> Mended | None:
    if not any(part.report.mended for part in parts):
        return None
    results = [part.report.mended or Mended(part.report.verdict, part.report.score or 0.0) for part in parts]
    return _overall(results, parts)


def _mends(parts: Sequence[Part]) -> list[dict[str, str]]:
    return list({mend["sentence"]: mend for part in parts for mend in part.report.mends}.values())


def identified(report: Report, setup: Setup, submission: Submission) -> Report:
    adapter = adapter_of(submission, setup.parts[0].problem.signature)
    return replace(
        report,
        language=adapter.language.name if adapter else None,
        program=adapter is not None and adapter.target.is_program,
        sha256=submission.main.sha256,
        other_files=submission.other_digests,
        notes=[*map(Note, submission.notes), *report.notes],
    )


def report_of_results(setup: Setup, submission: Submission, results: Results) -> Report:
    """The verdict and the score, which nothing changes afterwards."""
    run = results.whole
    first = run.first_failure
    failed_again = set() if setup.problem.fresh_state else results.failed_again
    verdict = run.verdict
    if first is not None:
        message = f"The case {run.suite.cases[first].id} failed."
    elif failed_again:
        verdict = Verdict.WA
        message = "It goes wrong when it is called again."
    else:
        message = f"All {len(run.outcomes):,} cases passed."
    cases = run.counted
    passed = [case for case, outcome in run.played if outcome.passed and not (failed_again and case in failed_again)]
    groups, unearned = _with_requirements(_groups(run.suite, cases, passed), run.suite)
    idle = ([case for case in cases if case.request in inputs] for inputs in run.suite.idle)
    floor = floor_of(_groups(run.suite, cases, its_passes) for its_passes in idle)
    report = blank_report(setup, submission.name, verdict, message)
    notes = _caveats(results, setup.load_suite()) + unearned
    report = replace(report, groups=groups, score=score(groups, floor), floor=floor, notes=notes)
    return replace(
        report, coverage=_coverage(setup, results.visible), failed_cases=_failed_cases(setup, results.visible)
    )


def _failed_cases(setup: Setup, run: SuiteRun) -> dict[str, str]:
    """What came back is given as text, or else as the verdict."""
    signature = setup.problem.signature
    failed = {}
    for case, outcome in islice((pair for pair in run.played if not pair[1].passed), _MOST_FAILED_CASES):
        text = outcome.verdict.value
        if outcome.reply.kind is Kind.ERROR:
            text = error_type(outcome.reply).decode(errors="replace") or text
        elif signature and outcome.verdict is Verdict.WA and _is_short(outcome.reply):
            text = returned(outcome.reply, signature)[1]
        failed[case.id] = clip(text, 60)
    return failed


def _is_short(reply: Reply) -> bool:
    return reply.kind is not Kind.UNKEPT and len(reply.payload) <= LONG_ANSWER_BYTES


def report_of_compile_error(setup: Setup, submission: Submission, error: CompileError) -> Report:
    report = with_fault(blank_report(setup, submission.name, Verdict.CE, ""), error.fault, submission)
    advice = []
    for place in error.places[:1]:
        advice = _encoding_advice(submission, place) or _look_alike_advice(submission, place)
    message = "\n".join([report.message, *advice, *mismatch(submission, setup.target)])
    return replace(report, message=message, topics=[_TOPICS[error.fault.kind]] if error.fault.kind in _TOPICS else [])


def with_fault(report: Report, fault: Fault, submission: Submission) -> Report:
    report = replace(report, message=with_lines(fault, submission))
    if not fault.places:
        return report
    return replace(report, line=fault.places[0].line, file=submission.file_at(fault.places[0]).name)


def with_lines(fault: Fault, submission: Submission) -> str:
    lines = filter(None, (line_at(place, submission) for place in fault.places[:_MOST_LINES]))
    return "\n".join([fault.text, *(f"  {where}: {code}" for where, code in lines)])


def line_at(place: Place, submission: Submission) -> tuple[str, str] | None:
    """Where it is, in the student's terms, and its text."""
    file = submission.file_at(place)
    lines = file_text(file.data).split("\n")
    if not 1 <= place.line <= len(lines):
        return None
    return _where(file, lines, place.line), clip(lines[place.line - 1].strip(), 100)


def _where(file: SourceFile, lines: list[str], number: int) -> str:
    if kind_of(file.name) is not FileKind.NOTEBOOK:
        return f"{file.name}:{number}"
    from ..uploads.embedded import place_in_cells  # A plain file is judged without this module and its imports.

    return f"{file.name}, {place_in_cells(lines, number)}"


def _encoding_advice(submission: Submission, place: Place) -> list[str]:
    """For a line that does not compile. Every code page is read as cp1252, so its letters may be misread."""
    data = submission.file_at(place).data
    if not is_guessed(data):
        return []
    lines = file_text(data).split("\n")
    if "".join(lines[place.line - 1 : place.line]).isascii():
        return []
    return ["The file is not in UTF-8, so the letters in this line may be misread. Save it as UTF-8."]


def _look_alike_advice(submission: Submission, place: Place) -> list[str]:
    """For a line that does not compile, and has a mark such as a full-width semicolon or a curly quote in its code."""
    language = language_of(submission.main.typed_name)
    if language is None:
        return []
    code = scan(file_text(submission.file_at(place).data), language.syntax).code_of_line(place.line)
    for char in code:
        if not char.isascii() and unicodedata.category(char)[0] in "PS" and (name := unicodedata.name(char, "")):
            return [f"The `{char}` in this line is a {name.lower()} (U+{ord(char):04X}). Type the plain mark instead."]
    return []


def _groups(suite: Suite, counted: Sequence[Case], passing: Sequence[Case]) -> list[Group]:
    """A group that an option adds has no weight."""
    totals = Counter(case.group for case in counted)
    passed = Counter(case.group for case in passing)
    groups = []
    # Groups come in the order of their first cases, but those of the rules keep the order of their numbers.
    rules = iter([name for name in suite.groups if name in totals and family_of(name) == GENERATED])
    for name in [next(rules) if name in suite.groups and family_of(name) == GENERATED else name for name in totals]:
        terms = suite.groups.get(name, Group(name, 0, 0, weight=0.0))
        groups.append(replace(terms, passed=passed[name], total=totals[name]))
    return groups


def _with_requirements(groups: list[Group], suite: Suite) -> tuple[list[Group], list[Note]]:
    """No case of a group counts as passed unless the groups that it requires pass in full."""
    failed = {group.name for group in groups if group.passed < group.total}
    counted = []
    notes = []
    for group in groups:
        missing = [name for name in suite.requires.get(group.name, ()) if name in failed]
        if missing and group.passed and group.weight:
            notes.append(Note(f"The cases of {group.name} count as failed, since it requires {listed(missing)}."))
            failed.add(group.name)
            group = replace(group, passed=0)
        counted.append(group)
    return counted, notes


def _coverage(setup: Setup, run: SuiteRun) -> dict[str, int] | None:
    """Under --exhaustive, how many of the problem's moves were played."""
    moves = run.suite.moves
    if moves is None or len(run.outcomes) == len(run.suite.cases):
        return moves
    problem = with_signature(setup.problem, "--exhaustive")
    inputs = [problem.signature.decode_args(case.request) for case, _ in run.played]
    return {**moves, "played": problem.hooks.moves_played(inputs)}


def _caveats(results: Results, suite: Suite) -> list[Note]:
    notes = _caveats_of_run(results.visible, suite.visible_part)
    if results.hidden:
        for note in _caveats_of_run(results.hidden, suite.hidden_part):
            notes.append(Note(f"{note} This is about the hidden groups.", note.kind))
    return notes


def _caveats_of_run(run: SuiteRun, whole_suite: Suite) -> list[Note]:
    notes = []
    if len(run.suite.cases) < len(whole_suite.cases):
        share = f"{len(run.suite.generated):,} of the {len(whole_suite.generated):,} generated cases"
        sentence = f"A whole program in this language starts slowly, so it is judged on the case files and on {share}."
        notes.append(Note(sentence, NoteKind.SLOW_START))
    sample = run.sample
    if sample and (sample.stopped or sample.left_out):
        notes.append(Note(_of_sample(sample), NoteKind.ENDLESS))
    if unplayed := run.cases_left - (len(sample.stopped) if sample else 0):
        sentence = f"After repeated costly failures, {unplayed:,} cases were not run. They count as failed."
        notes.append(Note(sentence))
    if run.too_large:
        sentence = "It broke a limit on an input that is larger than the statement promises."
        notes.append(Note(f"{sentence} {counted(len(run.too_large), 'such case')} did not count.", NoteKind.TOO_LARGE))
    if run.excused - run.too_large - (sample.left_out if sample else set()):
        notes.append(Note(_out_of_time(run), NoteKind.OUT_OF_TIME))
    if run.unsanitized:
        sentence = f"The sanitizers could not check {run.unsanitized:,} cases within the limits."
        notes.append(Note(f"{sentence} They count as they ran without.", NoteKind.UNSANITIZED))
    if run.first_try and run.first_try.first_failure is None:
        notes.append(Note("It is right when it gets lists, but it must be so with tuples too."))
    elif run.first_try:
        notes.append(Note(_with_tuples(run.first_try), NoteKind.TUPLES))
    return notes


def _of_sample(sample: Sample) -> str:
    sentences = []
    if sample.stopped:
        calls = counted(len(sample.stopped), "later call")
        sentences.append(f"The judge stopped {calls} after {sample.patience:g} s, and counts that as failing.")
    if sample.left_out:
        sentences.append(f"The score rests on a random sample, without {counted(len(sample.left_out), 'other case')}.")
    return " ".join(sentences)


def _out_of_time(run: SuiteRun) -> str:
    played = sum(index >= len(run.suite.written) for index in run.outcomes)
    budget = f"{run.caller.program.limits.total_seconds:g} s (limits.total_seconds)"
    return (
        f"Time ran out: it used more than {budget}, so the verdict and the score rest on the case files and on "
        f"{played:,} of the {len(run.suite.generated):,} generated cases."
    )


def _with_tuples(with_lists: SuiteRun) -> str:
    index = with_lists.first_failure
    assert index is not None
    failure = f"it gets {with_lists.verdict} on the case {with_lists.suite.cases[index].id}"
    return (
        f"Judged with tuples, as TopCoder passed arrays. With lists {failure}. "
        "`tuples: false` in problem.yaml allows only lists."
    )
