"""Seeks the inputs that tell one behaviour of the reference from another. The result does not depend on the seed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from ...model import Args
from ...text import clip
from ..types import Union
from .facts import Trial
from .instrument import Mutant
from .scope import Scope
from .variations import Variations

MOST_RULES = 10  # Each gets a group, so that lacking one costs a share however rare its inputs are.
BATCH = 60
# The search makes so many batches of inputs in each of its phases, unless the reference's steps run out.
_PLAIN_BATCHES = 20
_BOLD_BATCHES = 25
_BATCHES_FOR_MUTANTS = 25
_STEPS_IN_A_PHASE = 400_000
_SHARE_OF_THE_STEPS = 4  # A call may take only this part of the steps that a case may, so that more calls are made.
_NUMBERS_COUNTED = 10_000
_COUNTED_AT_ONCE = 250
_KEPT_OF_A_PATH = 16
_TRIED_ON_MUTANTS = 400
_TRIED_ON_RULES = 120
_BOUNDARY_STARTS = 60
_MOST_FAULTS = 3
_MOST_BROKEN = 2
_LARGE_INPUTS = 8


class Findings(NamedTuple):
    """This is plain data, which the cache keeps."""

    telling: list[Args]
    rules: list[int]  # Each is the index of a mutant that lacks a rule. The rule that matters least often is first.
    parents: list[Args]  # The other cases grow from these.
    near: list[Args]  # These differ from an example in one character.
    required: list[Args]  # A rule needs these, so no solution may be too slow for them.
    shown_by: dict[int, frozenset[int]]
    left_out: list[str]


def size_of(trial: Trial) -> tuple[int, str]:
    return len(trial.text), trial.text


class Pool:
    """Inputs by the path that the reference takes on them."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self.paths: dict[Hashable, list[Trial]] = {}
        self._lists: list[list[Trial]] = []
        self._by_mark: dict[int, list[list[Trial]]] = {}
        self._marks: list[int] = []

    def add(self, trial: Trial, most: int = _KEPT_OF_A_PATH) -> None:
        assert trial.answer
        result = trial.answer.result
        # Without a branch, the answers True and False may lie on one path.
        path = trial.marks, trial.answer.raised, result if isinstance(result, bool) else not result
        if path not in self.paths:
            self.paths[path] = []
            self._lists.append(self.paths[path])
            for mark in sorted(trial.marks):
                self._marks += [] if mark in self._by_mark else [mark]
                self._by_mark.setdefault(mark, []).append(self.paths[path])
        kept = self.paths[path]
        if len(kept) < most:
            kept.append(trial)
        elif size_of(trial) < size_of(kept[0]):
            kept[0] = trial
        else:
            kept[self._rng.randrange(1, most)] = trial

    def any_input(self, with_mark: int | None = None) -> Trial:
        """Mostly one with a mark that is chosen first, so that a rare mark comes as often as a common one."""
        rng = self._rng
        if with_mark is None and self._marks and rng.random() < 0.7:
            with_mark = rng.choice(self._marks)
        lists = self._lists if with_mark is None else self._by_mark.get(with_mark, self._lists)
        return rng.choice(rng.choice(lists))

    def evenly(self) -> list[Trial]:
        """All its inputs: one of each path, then another of each, and so on."""
        deepest = max(map(len, self._lists), default=0)
        return [trials[turn] for turn in range(deepest) for trials in self._lists if turn < len(trials)]


class Breeder:
    """Makes inputs that it has not made before."""

    def __init__(self, scope: Scope, rng: Random) -> None:
        self._scope = scope
        self._rng = rng
        self._variations = scope.variations(rng)
        self._signature = scope.problem.signature
        self._seen = {self._signature.in_python(trial.args) for trial in scope.examples}

    def batch(self, any_parent: Callable[[], Trial], boldness: float = 0.0) -> list[Args]:
        rng = self._rng
        inputs = []
        for _ in range(BATCH):
            parent = rng.choice(self._scope.examples) if rng.random() < 0.15 else any_parent()
            inputs.append(self._signature.conformed(self._variations.of(parent, rng.random() < boldness)))
        return self.new_among(inputs)

    def new_among(self, inputs: Iterable[Args]) -> list[Args]:
        by_text = {self._signature.in_python(args): args for args in inputs}
        new = [args for text, args in by_text.items() if text not in self._seen]
        self._seen.update(by_text)
        return new


def search(scope: Scope) -> Findings:
    return _Search(scope).findings()


class _Search:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._reference = scope.reference
        self._rng = Random(0)
        self._breeder = Breeder(scope, self._rng)
        self._most_steps = scope.most_steps // _SHARE_OF_THE_STEPS
        self._pool = Pool(self._rng)
        self._admitted: list[Trial] = []
        self._usual_marks: set[int] = set()  # The inputs that break no habit have these.
        self._odd: list[tuple[Trial, list[int]]] = []  # Each of these has the habits that it breaks.
        self._faults: dict[str, Trial] = {}  # Each way in which the reference fails has its smallest input.
        self._killers: dict[Mutant, Trial] = {}
        for trial in scope.examples:
            self._usual_marks |= trial.marks
            if trial.answer:
                self._admit(trial)

    def findings(self) -> Findings:
        variations = self._scope.variations(self._rng)
        neighbours = self._breeder.new_among(
            new for trial in self._scope.examples for new in variations.near(trial.args)
        )
        near = self._try(self._rng.sample(neighbours, min(len(neighbours), _TRIED_ON_MUTANTS)))
        for _ in self._phase(_PLAIN_BATCHES):
            self._explore(boldness=0.0)
        for _ in self._phase(_BOLD_BATCHES):
            self._explore(boldness=0.6)
        self._count_through()
        self._go_to_boundaries(variations)
        self._admit_what_is_shown()
        self._kill_mutants()
        rules = self._rules()
        mutants = self._reference.facts.mutants
        telling = sorted([*self._smallest_with_each_trait(), *self._killers.values(), *rules.values()], key=size_of)
        by_size = sorted(self._pool.evenly(), key=size_of)
        telling += by_size[len(by_size) // 2 :: len(by_size) // (2 * _LARGE_INPUTS) + 1]
        parents = [*self._killers.values(), *self._pool.evenly()[:_TRIED_ON_MUTANTS]]
        admitted = {trial.text for trial in self._admitted}
        return Findings(
            telling=_inputs_of(telling),
            rules=list(map(mutants.index, rules)),
            parents=_inputs_of(parents),
            near=_inputs_of(trial for trial in near if trial.text in admitted),
            required=_inputs_of(self._required(rules)),
            shown_by=self._scope.shown_by,
            left_out=self._left_out(),
        )

    def _phase(self, batches: int) -> Iterator[int]:
        end = self._reference.steps + _STEPS_IN_A_PHASE
        return (number for number in range(batches) if self._reference.steps < end)

    def _any_parent(self) -> Trial:
        return self._pool.any_input() if self._admitted else self._rng.choice(self._scope.examples)

    def _admit(self, trial: Trial) -> None:
        self._admitted.append(trial)
        self._pool.add(trial)

    # Branches

    def _explore(self, boldness: float) -> None:
        promising = [trial for trial, _ in self._odd[-BATCH:] if not trial.marks <= self._usual_marks]

        def any_parent() -> Trial:
            return self._rng.choice(promising) if promising and self._rng.random() < 0.2 else self._any_parent()

        self._try(self._breeder.batch(any_parent, boldness))

    def _try(self, inputs: Sequence[Args]) -> list[Trial]:
        """Gives those that the reference answers."""
        candidates = [(args, self._scope.habits_broken(args)) for args in inputs]
        tried = [(args, broken) for args, broken in candidates if broken is not None and len(broken) <= _MOST_BROKEN]
        trials = self._scope.answered([args for args, _ in tried], self._most_steps)
        for trial, (_, broken) in zip(trials, tried, strict=True):
            if not broken:
                self._usual_marks |= trial.marks
            if trial.fault and not (broken or trial.answer):
                self._faults[trial.fault] = min(trial, self._faults.get(trial.fault, trial), key=size_of)
            if trial.answer and broken:
                self._odd.append((trial, broken))
            elif trial.answer:
                self._admit(trial)
        return [trial for trial in trials if trial.answer]

    def _go_to_boundaries(self, variations: Variations) -> None:
        """From the smallest input with each mark, as from each month to its last day."""
        starts = list({trial.text: trial for trial in self._smallest_with_each_trait()}.values())
        for number in self._phase(min(len(starts), _BOUNDARY_STARTS)):
            self._try(self._breeder.new_among(islice(variations.at_boundaries(starts[number]), BATCH)))

    def _count_through(self) -> None:
        """Of the first numbers, only a few may have the property that is asked about."""
        signature = self._scope.problem.signature
        if [type_.python_type for type_ in signature.types] != [int] or signature.returns.python_type not in (
            bool,
            str,
        ):
            return
        for number in self._phase(_NUMBERS_COUNTED // _COUNTED_AT_ONCE):
            numbers = range(number * _COUNTED_AT_ONCE, (number + 1) * _COUNTED_AT_ONCE)
            self._try(self._breeder.new_among((one,) for one in numbers))

    def _admit_what_is_shown(self) -> None:
        scope = self._scope
        for trial, broken in self._odd:
            marks = scope.proofs_in(trial, scope.habits[broken[0]], self._usual_marks)
            if marks and len(broken) == 1:
                scope.shown_by[broken[0]] = marks.union(scope.shown_by.get(broken[0], ()))
        for trial, broken in self._odd:
            if scope.is_shown(trial, broken):
                self._admit(trial)

    def _left_out(self) -> list[str]:
        """For each parameter, the habits that kept out an input which the reference answers. Then other reasons."""
        scope = self._scope
        unshown = {broken[0] for _, broken in self._odd if len(broken) == 1} - set(scope.shown_by)
        words: dict[str, dict[str, None]] = {name: {} for name in scope.problem.signature.names}
        for habit in (scope.habits[index] for index in sorted(unshown)):
            words.setdefault(f"{habit.param} of {habit.member}" if habit.member else habit.param, {})[habit.words] = (
                None
            )
        faults = [f"inputs on which it {fault}, as {clip(one.text, 80)}" for fault, one in self._faults.items()]
        by_param = [f"{param}: {', '.join(its)}" for param, its in words.items() if its]
        return [*by_param, *scope.doubts, *faults[:_MOST_FAULTS]]

    def _smallest_with_each_trait(self) -> list[Trial]:
        smallest: dict[Hashable, Trial] = {}
        for trial in sorted(self._admitted, key=size_of):
            for trait in (*sorted(trial.marks), *self._edges_of(trial.args)):
                smallest.setdefault(trait, trial)
        return list(smallest.values())

    def _edges_of(self, args: Args) -> Iterator[Hashable]:
        """What a solution may branch on, though the reference does not."""
        for place, values in self._scope.places.found_in(args).items():
            if values and place.parent and isinstance(place.parent.type, Union):
                yield place, "present"
            if values and place.is_number:
                yield place, "least", int(max(-2, min(2, *values)))
                yield from ((place, end) for end in place.stated_bounds if end in values)
            elif values and place.type.has_length:
                yield place, "shortest", min(3, *map(len, values))
            if len(values) > 1 and not place.parts:
                yield place, "different", min(len(values) - len(set(values)), 1), len(set(values)) == 1

    # Mutants

    def _kill_mutants(self) -> None:
        by_size = sorted(self._pool.evenly()[:_TRIED_ON_MUTANTS], key=size_of)
        for number in self._phase(len(by_size) // 10 + 1):
            self._try_on_survivors(by_size[10 * number : 10 * number + 10])
        for _ in self._phase(_BATCHES_FOR_MUTANTS):
            if not (self._survivors and self._admitted):
                return
            trials = self._scope.admitted(self._breeder.batch(self._near_a_survivor()), self._most_steps)
            for trial in trials:
                self._admit(trial)
            self._try_on_survivors(sorted(trials, key=size_of))

    def _near_a_survivor(self) -> Callable[[], Trial]:
        """Chooses inputs that get to where some surviving mutant differs."""
        marks = sorted({mutant.needs for mutant in self._survivors})
        return lambda: self._pool.any_input(with_mark=self._rng.choice(marks))

    @property
    def _survivors(self) -> list[Mutant]:
        return [mutant for mutant in self._reference.facts.mutants if mutant not in self._killers]

    def _try_on_survivors(self, trials: Sequence[Trial]) -> None:
        for trial, killed in zip(trials, self._reference.kills(trials, self._survivors), strict=True):
            for mutant in killed:
                self._killers.setdefault(mutant, trial)

    def _required(self, of_rules: dict[Mutant, Trial]) -> list[Trial]:
        """A condition without which the reference is only slower, as that of a memo, requires nothing."""
        pairs = [(rule, trial) for rule, trial in (*self._killers.items(), *of_rules.items()) if rule.is_rule]
        return [trial for rule, trial in pairs if self._reference.kills([trial], [rule], by_answer=True)[0]]

    def _rules(self) -> dict[Mutant, Trial]:
        """The rules that get a group, and an input for each. An input belongs to the rarest rule that it needs."""
        rules = [mutant for mutant in self._killers if mutant.is_rule]
        by_work = sorted(self._pool.evenly()[: 2 * _TRIED_ON_RULES], key=lambda trial: trial.steps)
        sample = [self._killers[rule] for rule in rules]
        needs = self._reference.kills(sample, rules)
        for number in self._phase(_TRIED_ON_RULES // 10):
            more = by_work[10 * number : 10 * number + 10]
            sample += more
            needs += self._reference.kills(more, rules)
        uses = Counter(rule for needed in needs for rule in needed)
        waiting = sorted(zip(sample, needs, strict=True), key=lambda pair: size_of(pair[0]))
        chosen: dict[Mutant, Trial] = {}
        for rule in sorted(rules, key=lambda rule: (uses[rule], rule)):
            own = [trial for trial, needed in waiting if rule in needed]
            if own and len(chosen) < MOST_RULES:
                chosen[rule] = own[0]
                waiting = [(trial, needed) for trial, needed in waiting if rule not in needed]
        return chosen


def _inputs_of(trials: Iterable[Trial]) -> list[Args]:
    return list({trial.text: trial.args for trial in trials}.values())
