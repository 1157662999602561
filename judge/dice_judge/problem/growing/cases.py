"""The cases of a problem that has `grow: true`: the telling ones, and those that the seed adds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import PurePath
from random import Random

from ... import cache
from ...model import Args, JudgeError
from ..base import GENERATED, Case, rule_group
from ..case_files import read_cases
from ..signature_problem import SignatureProblem
from ..spec import GroupSpec
from .facts import Trial
from .scope import Scope
from .search import BATCH, Breeder, Findings, Pool, search, size_of

_FROM_THE_HOOK = 100
_TRIES_PER_INPUT = 8
_SPARE = 2  # This many times the wanted inputs are made, so that a rare path gets its share.
_STEPS_PER_INPUT = 2000
_LONGEST_TO_GROW_FROM = 10_000  # In characters. The search makes thousands of inputs as long as its examples.


def growth_of(problem: SignatureProblem) -> Growth:
    if not isinstance(problem.growth, Growth):
        problem.growth = Growth(problem)
    return problem.growth


class Growth:
    def __init__(self, problem: SignatureProblem) -> None:
        if problem.python_reference not in problem.files:
            raise JudgeError(f"{problem.folder / problem.python_reference}: `grow: true` needs this reference")
        self._problem = problem
        self.scope = Scope(problem, _examples_of(problem))
        self.findings = Findings._make(cache.value(("search", problem.digest), lambda: tuple(search(self.scope))))
        self.scope.shown_by = self.findings.shown_by
        self.rules = [self.scope.reference.facts.mutants[index] for index in self.findings.rules]

    def telling_cases(self, group: GroupSpec, taken: set[bytes]) -> list[Case]:
        """Those that fit the group, and that no other has taken."""
        signature = group.signature
        inputs = [args for args in self.findings.telling if not signature.violation(args)]
        inputs = [args for args in inputs if signature.encode_args(args) not in taken][: group.generated]
        return self._cases(self._trials(inputs), group)

    def seeded_cases(self, group: GroupSpec, seed: int | str, wanted: int) -> list[Case]:
        return self._cases(sorted(self._grown(group, seed, wanted), key=size_of), group)

    def inputs(self, group: GroupSpec, seed: int | str, wanted: int) -> list[Args]:
        """For a benchmark or a stress test. Where inputs are few, the search has found them all."""
        grown = [trial.args for trial in self._grown(group, seed, wanted)]
        inputs = [*grown, *self.findings.telling, *(trial.args for trial in self.scope.examples)][:wanted]
        promised = [args for args in inputs if not self.scope.is_larger_than_promised(args)]
        return promised or inputs

    def _grown(self, group: GroupSpec, seed: int | str, wanted: int) -> list[Trial]:
        """Up to so many new inputs, evenly from the reference's paths."""
        scope = self.scope
        rng = Random(f"inputs {seed}")
        breeder = Breeder(scope, rng)
        breeder.new_among(self.findings.telling)
        parents = Pool(rng)
        found = Pool(rng)
        near = rng.sample(self.findings.near, min(len(self.findings.near), wanted // 3))
        chosen = self._trials(list(_fitted(group, breeder.new_among(near))))
        for trial in self._trials(self.findings.parents):
            parents.add(trial)
        for trial in _rarest(parents, wanted // 5):
            if any(_fitted(group, breeder.new_among([trial.args]))):
                chosen.append(trial)
        any_parent = parents.any_input if parents.paths else lambda: rng.choice(scope.examples)
        in_order: list[Trial] = []
        last_step = scope.reference.steps + _STEPS_PER_INPUT * max(wanted, BATCH)
        # Nearly every story has a path of its own, so stories count as they come.
        is_story = self._problem.target.is_object
        enough = wanted - len(chosen) if is_story else _SPARE * wanted
        for _ in range(_TRIES_PER_INPUT * wanted // BATCH + 1):
            if len(in_order) >= enough or scope.reference.steps > last_step:
                break
            for trial in scope.admitted(_fitted(group, breeder.batch(any_parent, boldness=0.1))):
                parents.add(trial, most=BATCH)
                found.add(trial, most=wanted + 1)
                in_order.append(trial)
        return (chosen + (in_order if is_story else found.evenly()))[:wanted]

    def _trials(self, inputs: Sequence[Args]) -> list[Trial]:
        return [trial for trial in self.scope.reference.trials(inputs, self.scope.most_steps) if trial.answer]

    def _cases(self, trials: Sequence[Trial], group: GroupSpec) -> list[Case]:
        """Those that are larger than the statement promises come last."""
        names = dict(zip((trial.text for trial in trials), self._groups_of(trials, group), strict=False))
        cases = []
        for args, case in self._problem.answered([trial.args for trial in trials]):
            name = names.get(group.signature.in_python(args), group.name)
            may_time_out = self.scope.is_larger_than_promised(args) and args not in self.findings.required
            cases.append(case._replace(group=name, may_time_out=may_time_out))
        return sorted(cases, key=lambda case: case.may_time_out)

    def _groups_of(self, trials: Sequence[Trial], group: GroupSpec) -> Iterator[str]:
        """As far as the steps go. Only the group `generated` is split into rules."""
        if group.name != GENERATED or group.is_all_or_nothing:
            return
        reference = self.scope.reference
        last_step = reference.steps + _STEPS_PER_INPUT * group.generated
        for start in range(0, len(trials), BATCH):
            if reference.steps > last_step:
                return
            for needed in reference.kills(trials[start : start + BATCH], self.rules, first_only=True):
                yield rule_group(self.rules.index(needed[0]) + 1) if needed else group.name


def _rarest(pool: Pool, count: int) -> list[Trial]:
    """The search may have worked long for those, so they are cases at every seed."""
    return [trial for its in sorted(pool.paths.values(), key=len) for trial in its][:count]


def _fitted(group: GroupSpec, inputs: Iterable[Args]) -> Iterable[Args]:
    if not group.is_narrowed:
        return inputs
    return (args for args in inputs if not group.signature.violation(args))


def _examples_of(problem: SignatureProblem) -> list[Args]:
    """The visible case files, the calls in the reference's doctests, and the first inputs of the hook `generate`."""
    signature = problem.signature
    shown = [name for name in problem.case_files if PurePath(name).stem not in problem.spec.hidden]
    inputs = [one.args for one in read_cases(problem, [(problem.folder / name, problem.files[name]) for name in shown])]
    has_doctests = ">>>" in problem.code.text_of(problem.python_reference)
    calls = (
        problem.code.ask(problem.python_reference, "surveyed", "examples", signature.contract) if has_doctests else []
    )
    in_doctests = filter(problem.is_legal, (signature.normalised(args) for _, args, *_ in calls if args))
    inputs += [args for args, _ in problem.answered(in_doctests)]
    if problem.hooks.has("generate"):
        with problem.hooks.generating(Random(0), GENERATED) as offered:
            inputs += filter(problem.is_legal, islice(offered, _FROM_THE_HOOK))
    if not inputs:
        raise JudgeError(f"{problem.folder}: `grow: true` needs a case in a group that is not hidden, to grow from")
    by_text = {signature.in_python(args): args for args in inputs}
    short = [args for text, args in by_text.items() if len(text) <= _LONGEST_TO_GROW_FROM]
    return short or list(by_text.values())
