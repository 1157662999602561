"""Finds the line of a rejected Python file at which one small change makes every case pass.

A changed version may hold a part of the reference. So it runs only in processes of its own, and nothing is kept of
them but whether each answer was right. Hidden cases play no part.
"""

from __future__ import annotations

import ast
import difflib
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from itertools import islice

from ... import cache
from ...model import Change, CompileError, Fault, Note, NoteKind, Repair, Report, Submission, Verdict
from ...problem.base import Case, Suite
from ...problem.generation import fresh_cases
from ...problem.signature_problem import SignatureProblem
from ..play import SuiteRun
from ..reporting import line_at, with_lines
from ..setup import Setup
from .screening import Screen
from .script import Spot
from .search import Candidate, Search

Judge = Callable[[Setup, Submission], Report]  # This raises CompileError.

_MOST_BYTES = 4_000_000  # To judge a repair on longer cases would take over a second.
_MOST_JUDGED = 2
_MOST_STUMBLING_BLOCKS = 3
_FRESH_CASES = 200  # Of thousands of edits, one may fit the visible cases by chance.
_FRESH_BYTES = 200_000


def with_repair(report: Report, setup: Setup, submission: Submission, run: SuiteRun, judge: Judge) -> Report:
    """For a report that explains a failure in `run`, which has the visible cases."""
    problem = setup.problem
    if not isinstance(problem, SignatureProblem) or problem.checker.is_undecided:
        return report
    if not (problem.spec.generating or problem.stored_files):
        return report  # Too many wrong programs pass a few cases that someone wrote.
    if sum(len(case.request) + len(case.answer) for case in run.suite.cases) > _MOST_BYTES:
        return report
    run.caller.stop()
    try:
        candidate = _find_repair(setup, problem, submission, run, judge)
        return _naming(candidate, report, setup, submission) if candidate else report
    except Exception as error:  # Its message could quote the changed code.
        sentence = f"The explanation is incomplete: the search for the faulty line met a {type(error).__name__}."
        return replace(report, notes=[*report.notes, Note(sentence, NoteKind.INCOMPLETE)])


def _find_repair(
    setup: Setup, problem: SignatureProblem, submission: Submission, run: SuiteRun, judge: Judge
) -> Candidate | None:
    """A candidate is judged as any submission is, so nothing that the search's process claims is trusted."""
    with closing(Screen(run.caller)) as screen:
        search = Search(problem, run, screen)
        for candidate in islice(search.candidates(), _MOST_JUDGED):
            screen.close()  # Under --low-memory, only one process may live at a time.
            suite = _suite_to_pass(problem, run, setup.options.seed)
            try:
                report = judge(Setup(setup.options, problem, setup.sandbox, suite), _with_edit(submission, candidate))
            except CompileError:
                continue
            if report.accepted:
                return candidate
            failed = [case for case in suite.cases if case.id in report.failed_cases]
            search.stumbling_blocks += failed[:_MOST_STUMBLING_BLOCKS]
    return None


def _suite_to_pass(problem: SignatureProblem, run: SuiteRun, seed: int) -> Suite:
    """The visible cases, and fresh ones. A kit can draw none, but the search has seen few of its stored ones."""
    visible = run.suite
    generated = [case for case in visible.generated if not (case.may_time_out and run.too_large)]
    if problem.spec.generating:
        rows = cache.value(
            ("fresh", problem.digest, seed),
            lambda: list(map(tuple, fresh_cases(problem, seed, _FRESH_CASES, _FRESH_BYTES))),
        )
        known = {case.request for case in visible.cases}
        generated += [case for case in map(Case._make, rows) if case.request not in known]
    return replace(visible, generated=generated, moves=None)


def _with_edit(submission: Submission, candidate: Candidate) -> Submission:
    script, edit = candidate
    data = script.text_with(edit, whole=True).encode()
    return submission.with_files([replace(submission.file_at(candidate.place), data=data)])


def _naming(candidate: Candidate, report: Report, setup: Setup, submission: Submission) -> Report:
    """A warning outside the line's statement would point away from the fault, so it goes."""
    script, edit = candidate
    file = submission.file_at(candidate.place).name
    where, _ = line_at(candidate.place, submission) or ("", "")
    line = f"line {edit.line}" if where.endswith(f":{edit.line}") else "this line"  # A notebook counts in cells.
    noun = "visible case" if setup.load_suite().hidden else "case"
    if edit.spot is Spot.ON:
        sentence = f"One small change on {line} makes every {noun} pass:"
    else:
        sentence = f"A step is missing {edit.spot.value} {line}. With it, every {noun} passes:"
    before, after = (ast.unparse(ast.parse(script.text_with(one))).split("\n") for one in (None, edit))
    diff = list(difflib.unified_diff(before, after, n=1, lineterm=""))[3:]  # The first three lines are its heading.
    near = [line_at(candidate.place._replace(line=number), submission) for number in script.own_span_from(edit.line)]
    report = replace(
        report,
        repair=Repair(file, edit.line),
        repair_message=with_lines(Fault(sentence, (candidate.place,)), submission),
        change=Change(edit.topic, diff),
        warnings=[warning for warning in report.warnings if any(f"\n  {one[0]}: " in warning for one in near if one)],
    )
    has_line_of_error = report.line and report.verdict is not Verdict.WA
    return report if has_line_of_error else replace(report, line=edit.line, file=file)
