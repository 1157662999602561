"""Makes the edits of a rejected submission, and sifts them down to those that pass a sample of the cases."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice
from typing import NamedTuple

from ...execution.reading.source import scan
from ...execution.running.replies import Kind, fault_of
from ...model import Place
from ...problem.base import Case, spread
from ...problem.signature_problem import SignatureProblem
from ..play import SuiteRun
from .borrowing import Reference, added_words, borrowed_edits
from .edits import small_edits
from .screening import Call, Screen, Version, most_versions
from .script import Edit, Script, Spot, script_of
from .steps import added_steps
from .variables import Variables

# To judge a repair must take well under a second, so all the cases may take it only so many steps.
_MOST_STEPS = 15_000_000
_ONE_CASE_IN = 20  # This share of the cases foretells those steps.
_MOST_CHARACTERS = 8000  # Of the code that the solution needs. In more, the budget would cover few edits.
_SMALL_EDITS_FOR_ONE_TRIED = 10
_FEW = 5
_STEPS_TO_WATCH = 10_000
_LEAST_STEPS = 1000
_TIMES_AS_MANY_STEPS = 4  # A version may take so many more than the submission did.


class Candidate(NamedTuple):
    script: Script
    edit: Edit

    @property
    def place(self) -> Place:
        return Place(self.edit.line, self.script.source.name)


class Round(NamedTuple):
    cases: list[Case]
    most_steps: int


class Search:
    def __init__(self, problem: SignatureProblem, run: SuiteRun, screen: Screen) -> None:
        self._problem = problem
        self._run = run
        self._screen = screen
        self._build = run.caller.program.build
        self._failed = sorted(run.failed, key=_length_of)
        self._passed = sorted((case for case, outcome in run.played if outcome.passed), key=_length_of)
        errors = [outcome.reply.payload for _, outcome in run.played if outcome.reply.kind is Kind.ERROR]
        self._crash_places = self._build.tree.located(fault_of(errors[0]).places) if errors else ()
        self.stumbling_blocks: list[Case] = []  # An earlier candidate failed these, so the later ones must pass them.

    def candidates(self) -> Iterator[Candidate]:
        """The likeliest comes first."""
        scripts = list(filter(None, (script_of(source, self._build.target) for source in self._build.sources)))
        if not 0 < sum(len(line) for script in scripts for line in script.lines) <= _MOST_CHARACTERS:
            return
        reference = self._reference()
        found: dict[Version, Candidate] = {}
        watched: dict[Case, Call] = {}
        for script in scripts:
            watched = self._watch_failures(script)
            if not watched:
                return
            for edit in _edits_of(script, reference, _lines_run(watched)):
                found.setdefault(self._version(script, edit), Candidate(script, edit))
            found.pop(self._version(script, None), None)
        rounds = self._rounds(watched)
        doubtful = []
        by_rank = sorted(found, key=lambda version: found[version].edit.rank)
        for _, group in groupby(by_rank, key=lambda version: found[version].edit.rank):
            versions = list(group)
            for cases, most_steps in rounds:
                versions = self._screen.passing(versions, cases, most_steps)
            for version in self._likeliest_first({version: found[version] for version in versions}):
                candidate = found[version]
                if not self._passes_a_sample(version):
                    continue
                if not self._bypasses_code(candidate):
                    yield candidate
                elif candidate.edit.spot is Spot.ON:
                    doubtful.append(candidate)
        yield from doubtful

    def _watch_failures(self, script: Script) -> dict[Case, Call]:
        """Some short ones. There are none if the submission goes otherwise here, since any edit would then do."""
        shorter_half = self._failed[: len(self._failed) // 2 + 1]
        cases = self._failed[:_FEW] + spread(shorter_half[_FEW:], _FEW)
        calls = self._screen.watch(self._version(script, None), cases, _STEPS_TO_WATCH)
        return {} if any(map(self._screen.is_right, cases, calls)) else dict(zip(cases, calls, strict=False))

    def _rounds(self, watched: dict[Case, Call]) -> list[Round]:
        """Nearly every edit is out after the first, which has only the quickest failure."""
        quickest, *failed = sorted(watched, key=lambda case: watched[case].steps)
        steps = _LEAST_STEPS + _TIMES_AS_MANY_STEPS * watched[quickest].steps * _has_ended(watched[quickest])
        passed = spread(self._passed[: len(self._passed) // 2 + 1], 2 * _FEW)
        rounds = [
            Round([quickest], steps),
            Round(failed[:1] + failed[-1:] + passed[-2:], 3 * _STEPS_TO_WATCH),
            Round(failed[1:-1] + passed[:-2], 10 * _STEPS_TO_WATCH),
        ]
        return [one for one in rounds if one.cases]

    def _likeliest_first(self, candidates: dict[Version, Candidate]) -> list[Version]:
        """For those of one rank. A line at which a call crashed comes first, then one that many edits mend."""
        votes = Counter(one.place for one in candidates.values() if one.edit.spot is Spot.ON)

        def doubt(version: Version) -> tuple[bool, int, int, int]:
            one = candidates[version]
            # An earlier line can often make up for a later one's fault, and seldom the other way round.
            earliness = -one.edit.line if one.edit.spot is Spot.ON else 0
            return one.place not in self._crash_places, -votes[one.place], added_words(*one), earliness

        return sorted(candidates, key=doubt)

    def _passes_a_sample(self, version: Version) -> bool:
        cases = [case for case in self._run.suite.cases if not case.may_time_out]
        failed = [case for case in self._failed if not case.may_time_out]
        samples = filter(None, [self.stumbling_blocks, spread(failed, 6 * _FEW), cases[::_ONE_CASE_IN]])
        return all(self._screen.passing([version], sample, _MOST_STEPS // _ONE_CASE_IN) for sample in samples)

    def _bypasses_code(self, candidate: Candidate) -> bool:
        """Whether the edit keeps other lines from running. The fault most likely lies in those."""
        script, edit = candidate
        before, after = (self._code_run_by(self._version(script, one)) for one in (None, edit))
        removed = set(map(str.strip, script.lines_in(edit.replaced))) - set(map(str.strip, edit.lines))
        return bool(before - after - removed)

    def _code_run_by(self, version: Version) -> set[str]:
        cases = spread(self._failed, 2 * _FEW) + spread(self._passed, 2 * _FEW)
        ran = {line for call in self._screen.watch(version, cases, _STEPS_TO_WATCH) for line in call.lines}
        return {line.strip() for number, line in enumerate(version.text.split("\n"), 1) if number in ran}

    def _version(self, script: Script, edit: Edit | None) -> Version:
        path = self._build.tree.path_of(script.source) if script.source.name else ""
        return Version(str(path), script.text_with(edit))

    def _reference(self) -> Reference | None:
        """A kit has none."""
        problem = self._problem
        if problem.python_reference not in problem.files:
            return None
        source = scan(problem.code.text_of(problem.python_reference), self._build.source.syntax)
        script = script_of(source, replace(problem.target, is_program=False))
        return Reference(script) if script else None


def _edits_of(script: Script, reference: Reference | None, ran: frozenset[int]) -> list[Edit]:
    """The likeliest first. A long file has far more than could be tried, so not all are made."""
    most = most_versions(len(script.text_with(None)))
    variables = Variables(script.tree, script.statements)
    edits = list(islice(small_edits(script, variables, ran), _SMALL_EDITS_FOR_ONE_TRIED * most))
    edits += islice(added_steps(script, variables, ran), most)
    edits += islice(borrowed_edits(script, variables, reference, ran), 2 * most) if reference else ()
    return sorted(edits, key=lambda edit: edit.rank)[: 2 * most]  # Many edits give the same text.


def _has_ended(call: Call) -> bool:
    return call.steps < _STEPS_TO_WATCH


def _lines_run(watched: dict[Case, Call]) -> frozenset[int]:
    """Those that every failure ran. A call that was cut short might have gone on to others."""
    ended = [call.lines for call in watched.values() if _has_ended(call)]
    return frozenset.intersection(*ended) if ended else frozenset.union(*(call.lines for call in watched.values()))


def _length_of(case: Case) -> int:
    return len(case.request)
