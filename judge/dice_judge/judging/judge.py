"""Judges one submission."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..execution.languages import language_of
from ..execution.program import Program
from ..execution.replies import Fault
from ..faults import message_of
from ..model import VERSION, CompileError, Group, JudgeError, Report, Submission, Verdict
from ..problem.case import Case
from ..uploads.finding import submission_at
from .caller import caller_of
from .caveats import caveats
from .quoting import encoding_advice, with_lines
from .setup import Setup
from .trial import Trial, play
from .verdict import Outcome, score


def judge_path(setup: Setup, path: Path, bench_seconds: float | None = None) -> Report:
    """Judge one student's work: a file, or a folder or zip that holds it."""
    try:
        submission = submission_at(path, setup.problem.signature.target)
    except CompileError as error:
        return unjudged(setup, path.name, Verdict.CE, str(error))
    return judge_submission(setup, submission, bench_seconds)


def judge_submission(setup: Setup, submission: Submission, bench_seconds: float | None = None) -> Report:
    """A fault of the submission, the machine or the judge is a verdict. Only a faulty suite raises JudgeError."""
    return replace(_judged(setup, submission, bench_seconds), sha256=submission.main.sha256)


def _judged(setup: Setup, submission: Submission, bench_seconds: float | None) -> Report:
    suite = setup.load_suite()
    try:
        with setup.compiled(submission) as program:
            with caller_of(program, setup.problem.checker, one_runner=setup.options.low_memory) as caller:
                trial = play(suite, caller, program.language.conventions if setup.problem.spec.tuples else 1)
                report = _report_of(setup, submission, trial)
                if not report.accepted:
                    return _explained(setup, submission, trial, report)
            return _timed(setup, program, report, bench_seconds) if bench_seconds else report
    except CompileError as error:
        return _compile_error(setup, submission, error)
    except Exception as error:
        return unjudged(setup, submission.name, Verdict.JE, message_of(error))


def add_benchmark(setup: Setup, submission: Submission, report: Report, seconds: float) -> Report:
    """For a submission that was accepted earlier."""
    try:
        with setup.compiled(submission) as program:
            return _timed(setup, program, report, seconds)
    except (CompileError, JudgeError, OSError) as error:
        return _not_timed(report, error)


def unjudged(setup: Setup, name: str, verdict: Verdict, message: str) -> Report:
    """The report of a submission that played no case."""
    language = language_of(name)
    return Report(
        submission=name,
        language=language.name if language else None,
        verdict=verdict,
        message=message,
        score=None if verdict is Verdict.JE else 0.0,
        seed=setup.options.seed,
        isolation=setup.sandbox.level,
        groups=_groups(setup, setup.load_suite().cases, []),
        version=VERSION,
    )


def _compile_error(setup: Setup, submission: Submission, error: CompileError) -> Report:
    fault = Fault(str(error), (error.line,) if error.line else ())
    message = "\n".join([with_lines(fault, submission), *encoding_advice(submission, fault.line)])
    report = unjudged(setup, submission.name, Verdict.CE, message)
    return replace(report, line=fault.line)


def _report_of(setup: Setup, submission: Submission, trial: Trial) -> Report:
    """The verdict and the score, which nothing changes afterwards."""
    first = trial.first_failure
    if first is None:
        message = f"All {len(trial.outcomes):,} cases passed."
    else:
        message = f"The case {trial.suite.cases[first].id} failed."
    groups = _groups(setup, trial.counted, trial.played)
    report = unjudged(setup, submission.name, trial.verdict, message)
    return replace(report, groups=groups, score=score(groups), coverage=_coverage(setup, trial), notes=caveats(trial))


def _explained(setup: Setup, submission: Submission, trial: Trial, report: Report) -> Report:
    from .explain import explain

    found = explain(setup.problem, trial)
    return replace(
        report,
        message=with_lines(found.fault, submission) if found.fault else report.message,
        line=found.fault.line if found.fault else None,
        counterexample=found.counterexample,
        walkthrough=found.walkthrough,
        diagnosis=found.diagnosis,
        mistake=found.mistake,
        notes=report.notes + found.notes,
    )


def _timed(setup: Setup, program: Program, report: Report, seconds: float) -> Report:
    from .benchmark import benchmark

    try:
        return replace(report, benchmark=benchmark(setup, program, seconds))
    except Exception as error:  # Speed never changes a verdict.
        return _not_timed(report, error)


def _not_timed(report: Report, error: Exception) -> Report:
    return replace(report, notes=[*report.notes, f"Not benchmarked: {message_of(error)}"])


def _groups(setup: Setup, counted: Sequence[Case], played: Sequence[tuple[Case, Outcome]]) -> list[Group]:
    totals = Counter(case.group for case in counted)
    passed = Counter(case.group for case, outcome in played if outcome.passed)
    weights = setup.problem.spec.weights
    return [Group(name, passed[name], total, weights.get(name, 0.0)) for name, total in totals.items()]


def _coverage(setup: Setup, trial: Trial) -> dict[str, int] | None:
    """Under --exhaustive, how many of the problem's moves were played."""
    moves = trial.suite.moves
    if moves is None or len(trial.outcomes) == len(trial.suite.cases):
        return moves
    inputs = [setup.problem.signature.decode_args(case.request) for case, _ in trial.played]
    return {**moves, "played": setup.problem.hooks.moves_played(inputs)}
