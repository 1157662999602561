"""Judges one submission."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..execution.program import Program, language_for
from ..execution.replies import Fault, Kind
from ..execution.sandbox.levels import choose_level
from ..execution.self_test import require_working_toolchain
from ..faults import message_of
from ..model import (
    VERSION,
    WRONG_VALUE,
    CompileError,
    Group,
    JudgeError,
    Mended,
    Note,
    Options,
    Place,
    Report,
    Submission,
    Verdict,
)
from ..problem.checker import Case, Comparison
from ..uploads.main_file import submission_at
from .play import Play, Trial, caveats, played
from .reporting import encoding_advice, mismatch, with_lines
from .setup import Setup, keeping_apart, set_up, set_up_untried
from .verdict import Outcome, score

if TYPE_CHECKING:
    from .benchmark.timing import Sample


@dataclass(frozen=True)
class Judged:
    """A verdict, at a moment when the compiled program can still be timed."""

    setup: Setup
    report: Report
    program: Program | None = None

    def timed(self, seconds: float | None, on_sample: Callable[[Sample], None] | None = None) -> Report:
        """The report, with a benchmark if the submission was accepted and some seconds are given."""
        if not seconds or not self.report.accepted or self.program is None:
            return self.report
        from .benchmark import benchmark
        from .benchmark.timing import Unfit

        try:
            return replace(self.report, benchmark=benchmark(self.setup, self.program, seconds, on_sample))
        except Exception as error:  # Speed never changes a verdict.
            return replace(_not_timed(self.report, error), fails_when_timed=isinstance(error, Unfit))


@contextmanager
def judged_alone(path: Path, options: Options) -> Iterator[Judged]:
    """For a command that judges one submission. Its own processes are the trial of the isolation."""
    options = keeping_apart([path], options)
    with judged_at(set_up_untried(options), path) as judged:
        has_started_a_driver = judged.report.verdict not in (Verdict.CE, Verdict.JE)
        if has_started_a_driver or choose_level(options.isolation) == judged.setup.sandbox.level:
            yield judged
            return
    with judged_at(set_up(options), path) as judged:
        yield judged


@contextmanager
def judged_at(setup: Setup, path: Path) -> Iterator[Judged]:
    """Judge one student's work: a file, or a folder or archive that holds it."""
    try:
        submission = submission_at(path, setup.target)
    except CompileError as error:
        yield Judged(setup, unjudged(setup, path.name, Verdict.CE, str(error)))
        return
    with _judged(setup, submission) as judged:
        yield judged


def judge_submission(setup: Setup, submission: Submission) -> Report:
    with _judged(setup, submission) as judged:
        return judged.report


def add_benchmark(setup: Setup, submission: Submission, report: Report, seconds: float) -> Report:
    """For a submission that was accepted earlier."""
    try:
        with setup.compiled(submission) as program:
            return Judged(setup, report, program).timed(seconds)
    except (CompileError, JudgeError, OSError) as error:
        return _not_timed(report, error)


@contextmanager
def _judged(setup: Setup, submission: Submission) -> Iterator[Judged]:
    """A fault of the submission, the machine or the judge is a verdict. Only a faulty suite raises JudgeError."""
    setup.load_suite()
    with ExitStack() as files:
        program = None
        try:
            try:
                program = files.enter_context(setup.compiled(submission))
                report = _verdict_on(setup, submission, program)
            except CompileError:
                _rule_out_the_machine(setup, submission)
                raise
        except CompileError as error:
            report = _with_mends(setup, submission, error, _compile_error(setup, submission, error))
        except Exception as error:
            report = unjudged(setup, submission.name, Verdict.JE, message_of(error))
        yield Judged(setup, _identified(report, submission), program)


def _verdict_on(setup: Setup, submission: Submission, program: Program) -> Report:
    with played(setup, submission, program) as play:
        report = _report_of(setup, submission, play)
        if not any(outcome.reply.kind is Kind.VALUE for outcome in play.whole.outcomes.values()):
            _rule_out_the_machine(setup, submission)
        if not report.accepted:
            return _explained(setup, submission, play, report)
    if setup.problem.checker.comparison is Comparison.UNKNOWN:
        from .undecided import unless_undecided

        return unless_undecided(report, play.visible)
    return report


def _rule_out_the_machine(setup: Setup, submission: Submission) -> None:
    """For a submission that gave no answer at all. If our own stub can give none either, this raises JudgeError."""
    language = language_for(submission)
    if language and language.find():
        require_working_toolchain(language, setup.problem.spec.limits, setup.sandbox)


def _identified(report: Report, submission: Submission) -> Report:
    language = language_for(submission)
    return replace(
        report,
        language=language.name if language else None,
        program=bool(language and language.is_whole),
        sha256=submission.main.sha256,
        other_files=submission.other_digests,
        notes=[*map(Note, submission.notes), *report.notes],
    )


def unjudged(setup: Setup, name: str, verdict: Verdict, message: str) -> Report:
    """The report of a submission that played no case."""
    return Report(
        submission=name,
        language=None,
        verdict=verdict,
        message=message,
        score=None if verdict is Verdict.JE else 0.0,
        seed=setup.options.seed,
        isolation=setup.sandbox.level,
        groups=_groups(setup, setup.load_suite().cases, []),
        version=VERSION,
    )


def _compile_error(setup: Setup, submission: Submission, error: CompileError) -> Report:
    lines = [with_lines(Fault(str(error), error.places), submission)]
    if error.places:
        lines += encoding_advice(submission, error.places[0])
    lines += mismatch(submission, setup.target)
    return _located(unjudged(setup, submission.name, Verdict.CE, "\n".join(lines)), submission, error.places)


def _located(report: Report, submission: Submission, places: Sequence[Place]) -> Report:
    if not places:
        return report
    return replace(report, line=places[0].line, file=submission.file_at(places[0]).name)


def _with_mends(setup: Setup, submission: Submission, error: CompileError, report: Report) -> Report:
    """The verdict stays CE, whatever happens here."""
    from .autofix import mend

    def result_of(mended: Submission) -> Mended:
        with setup.compiled(mended) as program, played(setup, mended, program) as play:
            trial = play.whole
            return Mended(trial.verdict, score(_groups(setup, trial.counted, trial.played)))

    try:
        mended, mends = mend(submission, error, setup.target, result_of)
    except Exception as failure:
        return report.with_notes(f"Its logic could not be judged: {message_of(failure)}")
    return replace(report, mended=mended, mends=mends)


def _report_of(setup: Setup, submission: Submission, play: Play) -> Report:
    """The verdict and the score, which nothing changes afterwards."""
    trial = play.whole
    first = trial.first_failure
    if first is None:
        message = f"All {len(trial.outcomes):,} cases passed."
    else:
        message = f"The case {trial.suite.cases[first].id} failed."
    groups = _groups(setup, trial.counted, trial.played)
    report = unjudged(setup, submission.name, trial.verdict, message)
    notes = caveats(play, setup.load_suite())
    return replace(report, groups=groups, score=score(groups), coverage=_coverage(setup, play.visible), notes=notes)


def _explained(setup: Setup, submission: Submission, play: Play, report: Report) -> Report:
    from .explain import explain
    from .explain.describing import hidden_failure

    if play.visible.first_failure is None:
        return replace(report, message=hidden_failure(play.whole))
    found = explain(setup, submission, play)
    return replace(
        _located(report, submission, found.fault.places if found.fault else ()),
        message=with_lines(found.fault, submission) if found.fault else report.message,
        counterexample=found.counterexample,
        walkthrough=found.walkthrough,
        diagnosis=found.diagnosis,
        mistake=found.slips[0].name if len(found.slips) == 1 else None,
        mistakes=[{"name": slip.name, "sentence": slip.sentence} for slip in found.slips],
        pattern=found.pattern,
        warnings=[with_lines(warning, submission) for warning in found.warnings],
        notes=report.notes
        + found.notes
        + list(map(Note, mismatch(submission, setup.target) if submission.is_program else [])),
        only_differs=bool(found.fault and found.fault.text == WRONG_VALUE),
    )


def _not_timed(report: Report, error: Exception) -> Report:
    return report.with_notes(f"Not benchmarked: {message_of(error)}")


def _groups(setup: Setup, counted: Sequence[Case], outcomes: Sequence[tuple[Case, Outcome]]) -> list[Group]:
    totals = Counter(case.group for case in counted)
    passed = Counter(case.group for case, outcome in outcomes if outcome.passed)
    groups = []
    for name, total in totals.items():
        spec = setup.problem.spec.groups.get(name)
        terms = (spec.weight, spec.is_all_or_nothing, spec.is_hidden) if spec else (0.0, False, False)
        groups.append(Group(name, passed[name], total, *terms))
    return groups


def _coverage(setup: Setup, trial: Trial) -> dict[str, int] | None:
    """Under --exhaustive, how many of the problem's moves were played."""
    moves = trial.suite.moves
    if moves is None or len(trial.outcomes) == len(trial.suite.cases):
        return moves
    inputs = [setup.problem.signature.decode_args(case.request) for case, _ in trial.played]
    return {**moves, "played": setup.problem.hooks.moves_played(inputs)}
