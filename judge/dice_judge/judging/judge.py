"""Judges one submission."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from ..execution.language import Fault
from ..execution.languages import language_of
from ..execution.program import Program
from ..model import CompileError, Counterexample, Group, JudgeError, Report, Submission, Verdict
from ..problem.suite import count_moves
from ..text import clip, decode
from .setup import Setup
from .trial import Trial, first_failure
from .verdict import PASSED, Outcome, score, value_of


def judge_submission(setup: Setup, submission: Submission, bench_seconds: float | None = None) -> Report:
    """Never raises for a fault of the submission, the machine or the judge: those are verdicts."""
    setup.suite  # noqa: B018 - a faulty case file is an error of the call, not this submission's JE
    try:
        with setup.build(submission) as program:
            with closing(Trial(program)) as trial:
                report = _try(setup, submission, trial)
            return _timed(setup, program, report, bench_seconds) if report.accepted and bench_seconds else report
    except CompileError as error:
        fault = Fault(str(error), (error.line,) if error.line else ())
        return replace(unjudged(setup, submission.name, Verdict.CE, _locate(submission, fault)), line=error.line)
    except (JudgeError, OSError) as error:
        return unjudged(setup, submission.name, Verdict.JE, str(error))
    except Exception as error:
        return unjudged(setup, submission.name, Verdict.JE, f"a fault in dice-judge itself: {error!r}")


def add_benchmark(setup: Setup, submission: Submission, report: Report, seconds: float) -> Report:
    """For a submission that was accepted earlier."""
    try:
        with setup.build(submission) as program:
            return _timed(setup, program, report, seconds)
    except (CompileError, JudgeError, OSError) as error:
        return replace(report, notes=[*report.notes, f"Not benchmarked: {error}"])


def unjudged(setup: Setup, name: str, verdict: Verdict, message: str) -> Report:
    """The report of a submission that played no case."""
    language = language_of(name)
    points = None if verdict is Verdict.JE else 0.0
    return Report(
        name,
        language.name if language else None,
        verdict,
        message,
        points,
        setup.options.seed,
        setup.sandbox.level,
        _groups(setup, []),
    )


def _try(setup: Setup, submission: Submission, trial: Trial) -> Report:
    cases = setup.suite.cases
    outcomes = trial.play(setup.suite)
    groups = _groups(setup, outcomes)
    report = replace(
        unjudged(setup, submission.name, Verdict.AC, f"All {len(cases):,} cases passed."),
        groups=groups,
        score=score(groups),
        coverage=_coverage(setup, len(outcomes)),
    )
    if len(outcomes) < len(cases):
        report.notes.append(
            f"Stopped after repeated costly failures; the {len(cases) - len(outcomes):,} cases left count as failed."
        )
    first = first_failure(outcomes)
    assert first is not None or len(outcomes) == len(cases)
    return report if first is None else _explained(setup, submission, trial, report, outcomes, first)


def _explained(
    setup: Setup, submission: Submission, trial: Trial, report: Report, outcomes: list[Outcome], first: int
) -> Report:
    from .counterexample import minimise, returned, what_happened
    from .known import match
    from .walkthrough import walk_through

    problem, cases, signature = setup.problem, setup.suite.cases, setup.problem.signature
    case, outcome, shrunk = minimise(problem, trial, cases, outcomes, first)
    args, expected = problem.decode(case.request), value_of(case.answer, signature.returns)
    fault = what_happened(trial.program, outcome, expected)
    walkthrough = sentence = mistake = None
    if outcome.reply.kind in ("value", "error"):
        walkthrough, sentence = walk_through(problem, trial, args, outcome)
        if len(outcomes) == len(cases):
            mistake = match(problem, [(case, outcome), *zip(cases, outcomes, strict=True)])
    call = trial.program.language.call(signature, args)
    return replace(
        report,
        verdict=outcome.verdict,
        message=_locate(submission, fault),
        line=fault.lines[0] if fault.lines else None,
        counterexample=Counterexample(
            signature.named(args), expected, *returned(outcome, signature.returns), cases[first].id, call, shrunk
        ),
        diagnosis=mistake.sentence if mistake else sentence,
        mistake=mistake.name if mistake else None,
        walkthrough=walkthrough,
    )


def _timed(setup: Setup, program: Program, report: Report, seconds: float) -> Report:
    from .benchmark import benchmark

    try:
        return replace(report, benchmark=benchmark(setup, program, seconds))
    except (CompileError, JudgeError, OSError) as error:  # speed never changes a verdict
        return replace(report, notes=[*report.notes, f"Not benchmarked: {error}"])


def _groups(setup: Setup, outcomes: Sequence[Outcome]) -> list[Group]:
    names = [case.group for case in setup.suite.cases]
    passed = Counter(name for name, outcome in zip(names, outcomes, strict=False) if outcome is PASSED)
    weights = setup.problem.spec.weights
    return [Group(name, passed[name], total, weights.get(name, 0.0)) for name, total in Counter(names).items()]


def _coverage(setup: Setup, played: int) -> dict[str, int] | None:
    problem, suite = setup.problem, setup.suite
    if suite.moves is None or not (total := problem.hook("count_moves")):
        return None
    inputs = (problem.decode(case.request) for case in suite.cases[:played])
    with problem.running("solution/hooks.py"):
        return {"played": suite.moves if played == len(suite.cases) else count_moves(problem, inputs), "total": total()}


def _locate(submission: Submission, fault: Fault) -> str:
    """The text, then each line of the submission that led to it."""
    source = decode(submission.data).split("\n") if fault.lines else []
    places = (
        f"  {submission.name}:{line}: {clip(source[line - 1].strip(), 100)}"
        for line in fault.lines[:4]
        if line <= len(source)
    )
    return "\n".join([fault.text, *places])
