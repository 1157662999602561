"""Seeded inputs: from the problem's own generator if it has one, and from its declared constraints."""

from __future__ import annotations

import marshal
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence, Sized
from functools import partial
from itertools import chain, islice
from random import Random
from typing import Any

from ..files import digest
from ..model import Args, JudgeError
from .base import GENERATED, Case
from .signature_problem import SignatureProblem
from .signatures.signature import Param, Signature
from .spec import GroupSpec
from .types import Scalar, String
from .types.base import MANY
from .types.bounds import Impossible

_TRIES_PER_INPUT = 20  # A small input space or a strict validator yields fewer inputs than are wanted.
_MISSES_IN_A_ROW = 50  # After this many inputs outside a group's `where`, the hook is left alone.
_Draws = Iterator[Args | None]  # A draw is None where its first arguments left no choice for the others.

_MOST_TO_REPEAT = 200  # A longer input has repeats by chance, and each element takes time.
_DRAWS_TO_BALANCE = 3
_FEWEST_TO_BALANCE = 8  # The inputs at the bounds come first, and must stay.
_FEWEST_FRESH = 3
_BYTES_PER_ELEMENT = 4
_SPARE = 2  # With relations, some inputs are dead ends or are counted twice, so this many times more are tried.


def seed_of(problem: SignatureProblem, group: GroupSpec, seed: int) -> int | str:
    own_seed: int | str = seed if group.name == GENERATED else f"{seed} {group.name}"
    if group.is_hidden:
        # Students know the seed and the constraints, but not the reference.
        return f"{own_seed} {digest(problem.code.text_of(problem.reference_file))}"
    return own_seed


def cases_of(problem: SignatureProblem, group: GroupSpec, seed: int) -> Iterator[Case]:
    """The cases that a group draws. There are none for the inputs that the reference does not answer."""
    own_seed = seed_of(problem, group, seed)
    inputs: Iterable[Args] | None = _own_inputs(problem, own_seed, group.generated, group)
    if inputs is None and (every := every_input(group.signature, group.most_enumerated)) is not None:
        Random(f"order {own_seed}").shuffle(every)  # If only some are played, they must be a fair sample.
        inputs = list(filter(problem.is_legal, every))
        if not inputs:
            raise _no_input(problem, group)
    if inputs is None and problem.hooks.has("generate"):
        inputs = _drawn(problem, own_seed, group.generated, group)
    if inputs is not None:
        return (case for _, case in problem.answered(inputs))
    draws = _drawn(problem, own_seed, _DRAWS_TO_BALANCE * group.generated, group)
    spare = problem.answered(draws, draws_ahead=not problem.hooks.has("validate"))
    return _balanced((case for _, case in spare), group.generated)


def _balanced(cases: Iterable[Case], wanted: int) -> Iterator[Case]:
    """If it can be helped, no answer is that of more than half the cases, so that `return False` earns little."""
    uses: Counter[bytes] = Counter()
    set_aside = []
    for case in cases:
        if 2 * uses[case.answer] >= max(wanted, _FEWEST_TO_BALANCE):
            set_aside.append(case)
            continue
        uses[case.answer] += 1
        yield case
        if uses.total() == wanted:
            return
    yield from set_aside[: wanted - uses.total()]


def widest_group(problem: SignatureProblem) -> GroupSpec:
    return _widest(problem.spec.generating)


def _widest(groups: Iterable[GroupSpec]) -> GroupSpec:
    return max(groups, key=lambda group: (not group.is_narrowed, group.signature.most_elements))


def generate(problem: SignatureProblem, seed: int | str, wanted: int) -> list[Args]:
    return list(_inputs_in(problem, widest_group(problem), seed, wanted))


def _inputs_in(problem: SignatureProblem, group: GroupSpec, seed: int | str, wanted: int) -> Iterable[Args]:
    if problem.spec.grows:
        from .growing.cases import growth_of

        return growth_of(problem).inputs(group, seed, wanted)
    return _own_inputs(problem, seed, wanted, group) or _drawn(problem, seed, wanted, group)


def fresh_cases(problem: SignatureProblem, seed: int, wanted: int, most_bytes: int) -> list[Case]:
    """Others than the suite's of this seed. They keep to a visible group's constraints, if one draws its inputs."""
    group = _widest([group for group in problem.spec.generating if not group.is_hidden] or problem.spec.generating)
    if not problem.spec.grows:  # Long inputs are slow to draw, and more so if most draws are repeats.
        wanted = min(wanted, max(_FEWEST_FRESH, most_bytes // (_BYTES_PER_ELEMENT * group.signature.most_elements + 1)))
    inputs = []
    for args in _inputs_in(problem, group, f"fresh {seed}", wanted):
        inputs.append(args)
        most_bytes -= len(problem.signature.encode_args(args))
        if most_bytes < 0:
            break
    cases = (case for _, case in problem.answered(inputs))
    return [case._replace(group=GENERATED, id=f"fresh-{number}") for number, case in enumerate(cases, 1)]


def cases_among(problem: SignatureProblem, inputs: Sequence[Args]) -> list[tuple[Args, Case]]:
    """For made-up inputs that keep to the constraints. Gives those that a solution must answer, each with its case."""
    if problem.spec.grows and problem.spec.generating:
        from .growing.cases import growth_of

        inputs = [trial.args for trial in growth_of(problem).scope.admitted(inputs)]
    return list(problem.answered(inputs))


def has_own_inputs(problem: SignatureProblem, group: GroupSpec) -> bool:
    return _own_inputs(problem, 0, group.generated, group) is not None


def _own_inputs(problem: SignatureProblem, seed: int | str, wanted: int, group: GroupSpec) -> Iterator[Args] | None:
    """Those that `generate(rng, group)` has for this group, if any. Only the hook may know the group's rule."""
    if not problem.hooks.generates_by_group:
        return None
    inputs = _offered(problem, Random(f"inputs {seed}"), group, _Sieve(problem), wanted)
    first = next(inputs, None)
    return None if first is None else chain([first], inputs)


def _offered(problem: SignatureProblem, rng: Random, group: GroupSpec, sieve: _Sieve, wanted: int) -> Iterator[Args]:
    with problem.hooks.generating(rng, group.name) as inputs:
        offered = from_hook(problem, "generate", inputs)
        yield from sieve.take(_within(group.signature, offered) if group.is_narrowed else offered, wanted)


def _drawn(problem: SignatureProblem, seed: int | str, wanted: int, group: GroupSpec) -> Iterator[Args]:
    """Up to `wanted` distinct legal inputs. A `generate` hook supplies nine in ten."""
    rng = Random(f"inputs {seed}")
    signature = group.signature
    sieve = _Sieve(problem)
    has_hook = problem.hooks.has("generate")
    # Beside a hook, the few draws of a named group would seldom reach the bounds. Nor would those with relations.
    if not has_hook or group.name != GENERATED or signature.has_relations:
        yield from sieve.take(_at_the_bounds(signature, rng), wanted)
    if has_hook:
        yield from sieve.take(of_any_size(signature, rng), count_before_hook(wanted))
        yield from _offered(problem, rng, group, sieve, wanted)
    draws = (args and _with_repeats(signature, args, rng) for args in of_any_size(signature, rng))
    yield from sieve.take(draws, wanted)
    if not sieve.count:
        raise _no_input(problem, group)


def _no_input(problem: SignatureProblem, group: GroupSpec) -> JudgeError:
    if problem.hooks.has("validate"):
        return JudgeError(f"{problem.folder}: `validate` refuses every generated input; add a `generate` hook")
    return JudgeError(f"{problem.folder / 'problem.yaml'}: found no input within the constraints of {group.name}")


def count_before_hook(wanted: int) -> int:
    """Where there is a `generate` hook, this many of the inputs still come from the constraints, and come first."""
    return wanted // 10


def from_hook(problem: SignatureProblem, hook_name: str, inputs: Iterable[Args]) -> Iterator[Args]:
    """What a hook yields must keep to the constraints in problem.yaml."""
    for args in inputs:
        if violation := problem.signature.violation(args):
            raise JudgeError(f"{problem.folder / problem.hooks.file}: `{hook_name}` made an illegal input: {violation}")
        yield args


def _within(signature: Signature, inputs: Iterable[Args]) -> Iterator[Args]:
    misses = 0
    for args in inputs:
        misses = misses + 1 if signature.violation(args) else 0
        if misses == _MISSES_IN_A_ROW:
            return
        if misses == 0:
            yield args


class _Sieve:
    """Lets distinct legal inputs through, and counts them."""

    def __init__(self, problem: SignatureProblem) -> None:
        self.count = 0
        self._problem = problem
        self._seen: set[int] = set()

    def take(self, candidates: _Draws, wanted: int) -> Iterator[Args]:
        """Until the count reaches `wanted`."""
        for args in islice(candidates, wanted * _TRIES_PER_INPUT):
            if self.count >= wanted:
                return
            key = self._key_of(args) if args else 0
            if args and key not in self._seen and self._problem.is_legal(args):
                self._seen.add(key)
                self.count += 1
                yield args

    def _key_of(self, args: Args) -> int:
        """Marshal's version 2 writes equal values alike, and is far quicker than text. But a set has no fixed order."""
        signature = self._problem.signature
        is_plain = all(type_.is_plain for type_ in signature.types)
        return hash(marshal.dumps(args, 2) if is_plain else signature.in_python(args))


def _at_the_bounds(signature: Signature, rng: Random) -> _Draws:
    """The largest input and the smallest, and then two more of the greatest length."""
    corners = (_draw(signature, rng, size, signature.names) for size in (1.0, 0.0))
    return chain(corners, islice(_of_one_size(signature, rng, 1.0), 2))


def of_any_size(signature: Signature, rng: Random) -> _Draws:
    """Half the time all lengths move together, since parallel arrays must often be equally long."""
    while True:
        shared_size = rng.choice((0.0, 1.0, rng.random(), rng.random() ** 3))
        for size, sized in ((shared_size, signature.sizes), (None, frozenset[str]())):
            yield _draw(signature, rng, size, sized)


def _of_one_size(signature: Signature, rng: Random, size: float) -> _Draws:
    while True:
        yield _draw(signature, rng, size, signature.sizes)


def _draw(signature: Signature, rng: Random, size: float | None, sized: Collection[str]) -> Args | None:
    """The numbers that `sized` names follow the size, as lengths do."""
    args: list[Any] = []
    try:
        for param in signature.params:
            type_ = signature.type_after(args)
            is_sized = size is not None and param.name in sized
            args.append(type_.sized(rng, size or 0.0) if is_sized else type_.generate(rng, size))
    except Impossible:
        return None
    return tuple(args)


def _with_repeats(signature: Signature, args: Args, rng: Random) -> Args:
    """Text becomes sentences of a few words, and values turn up again elsewhere, as a key that is looked for does."""
    if sum(len(value) for value in args if isinstance(value, Sized)) > _MOST_TO_REPEAT:
        return args
    repeats = _Repeats(rng)
    types = signature.types_in(args)
    changed = list(args)
    for index in sorted(range(len(args)), key=lambda index: isinstance(types[index], Scalar)):
        is_lone = isinstance(types[index], Scalar)
        changed[index] = types[index].with_leaves(
            args[index], partial(repeats.instead_of, signature.params[index], is_lone)
        )
    repeating = signature.conformed(tuple(changed))
    return args if signature.violation(repeating) else repeating


class _Repeats:
    """It remembers the values of one input. Those that stand alone come last, since they may be sought in the rest."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._share_of_echoes = rng.choice((0.0, 0.2, 0.6))
        self._has_sentences = rng.random() < 0.8
        self._vocabulary = rng.randint(1, 6)
        self._words: list[str] = []
        self._seen: dict[str, list[Any]] = {}  # Each type's name has the values so far.

    def instead_of(self, param: Param, is_lone: bool, type_: Scalar, leaf: Any) -> Any:
        rng = self._rng
        seen = self._seen.setdefault(type_.name, [])
        new = leaf
        favourites = [value for name, value in param.often if name == type_.name]
        if favourites and rng.random() < 0.3:
            new = type_.echo(rng.choice(favourites), rng)
        elif rng.random() < (0.5 if is_lone and seen else self._share_of_echoes):
            new = type_.echo(rng.choice(seen or [leaf]), rng)
        elif isinstance(type_, String) and " " in type_.letters and self._has_sentences:
            self._words += [type_.draw_word(rng) for _ in range(self._vocabulary - len(self._words))]
            new = type_.sentence(len(leaf), self._words + rng.sample(favourites, min(2, len(favourites))), rng)
            seen += new.split()[:1]
        seen.append(leaf if type_.violation(new, "") else new)
        return seen[-1]


def every_input(signature: Signature, most: int) -> list[Args] | None:
    """None if there are more than `most`."""
    starts: list[Args] = [()]
    for _ in signature.params:
        types = []
        for start in starts:
            try:
                types.append((start, signature.type_after(start)))
            except Impossible:
                continue
        room = most * _SPARE if signature.has_relations else most
        for _, type_ in types:
            room -= type_.count
            if room < 0 or type_.count == MANY:
                return None
        starts = [(*start, value) for start, type_ in types for value in type_.each_value()]
    distinct = list({signature.in_python(args): args for args in starts}.values())
    return distinct if len(distinct) <= most else None
