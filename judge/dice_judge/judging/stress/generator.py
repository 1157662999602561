"""The search with a generator of the user's own. It, the brute force and the solution all work at once."""

from __future__ import annotations

import hashlib
import os
import shlex
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from ...decoding import CHUNK_BYTES
from ...execution.running.endings import fault_behind
from ...execution.running.replies import Kind
from ...execution.running.tools import Solver, Tool
from ...model import JudgeError
from ...problem.base import Case
from ...problem.on_files.file_problem import path_of, start_of
from ...records import record
from ...text import clip, shown
from ..caller import Caller
from ..verdict import Outcome, same_failure
from .arguments import Arguments
from .draws import Draws, OutOfTime, as_text, from_text, shrink

GROUP = "stress"
_DRAWS_FILE = "dice_judge_draws"  # execution/languages/python/draws.py knows this name too.
_MOST_DRAWS_BYTES = 32 * 2**20
# Without draws to shrink, it looks for a smaller finding among so many more seeds, for at most so long.
_MORE_SEEDS = 1000
_SECONDS_FOR_MORE_SEEDS = 3
_SEEDS_FOR_LOWER_VALUES = (3, 30, 300)  # Lower values get so few seeds first, and more while there is time.


@record
class Input:
    seed: int
    values: tuple[int, ...]  # These were drawn for the ranges in the generator's arguments.
    size: tuple[int, int]  # These count its words, and its bytes.
    digest: bytes
    draws_file: Path  # This lasts until the generator's next run.

    @property
    def draws(self) -> Draws:
        is_small = self.draws_file.stat().st_size <= _MOST_DRAWS_BYTES
        return from_text(self.draws_file.read_bytes()) if is_small else []


@record
class Finding:
    input: Input
    draws: Draws
    case: Case
    outcome: Outcome
    is_cut_short: bool = False
    is_replayed: bool = False  # The generator's draws were changed, so its arguments do not give this input.


class Search:
    def __init__(
        self,
        caller: Caller,
        brute: Solver,
        generator: Tool,
        arguments: Arguments,
        folder: Path,
        on_progress: Callable[[str], None],
    ) -> None:
        self._arguments = arguments
        self.tried = 0
        self.distinct: set[bytes] = set()
        self._caller = caller
        self._brute = brute
        self._generator = generator
        self._on_progress = on_progress
        self._in_hand = Case(os.fsencode(folder / "input"), os.fsencode(folder / "answer"), GROUP)
        self._found = Case(os.fsencode(folder / "found.in"), os.fsencode(folder / "found.out"), GROUP)

    def first_finding(self, first_seed: int, seconds: float) -> Finding | None:
        deadline = time.monotonic() + seconds
        for made in self._inputs((seed, self._arguments.drawn(seed)) for seed in count(first_seed)):
            self.tried += 1
            self.distinct.add(made.digest)
            outcome = self._outcome_of(made)
            if not outcome.passed:
                return self._kept(made, made.draws, outcome)
            self._on_progress(f"{self.tried:,} inputs")
            if time.monotonic() > deadline:
                break
        return None

    def smallest(self, finding: Finding, seconds: float) -> Finding:
        """One that fails alike. A fault of the brute force or the generator now only rules an input out."""
        self._generator.close()  # It was at work on the next seed.
        self._on_progress("shrinking")
        start = time.monotonic()
        lowered = self._with_lower_values(finding, start + seconds / (4 if finding.draws else 1))
        best = self._with_fewer_draws(lowered, start + seconds) if lowered.draws else None
        best = best or self._among_more_seeds(lowered)
        return replace(best, case=best.case._replace(id=f"seed {finding.input.seed}"))

    def _with_lower_values(self, first: Finding, deadline: float) -> Finding:
        """Other arguments give another input altogether, so each try is a small search of its own."""
        best = first
        tried: Counter[tuple[int, ...]] = Counter()  # Each set of values has had so many seeds.
        for seeds in _SEEDS_FOR_LOWER_VALUES if self._arguments.has_seed else (1,):
            while values := next((one for one in self._arguments.lower(best.input.values) if tried[one] < seeds), None):
                if time.monotonic() > deadline:
                    return replace(best, is_cut_short=seeds == _SEEDS_FOR_LOWER_VALUES[0])
                tried[values] += 1
                made = self._attempt(tried[values], values)
                if made is None:
                    tried[values] = seeds  # The generator may refuse these values, as with more edges than pairs.
                elif made.size[0] <= best.input.size[0] and made.digest not in self.distinct:
                    self.distinct.add(made.digest)
                    best = self.alike(first, made, made.draws) or best
        return best

    def _with_fewer_draws(self, first: Finding, deadline: float) -> Finding | None:
        """None if the draws do not decide the input."""
        replaying = _Replaying(self, first, deadline)
        if replaying.replayed(first.draws) is None or not replaying.is_unchanged():
            return None
        is_smallest = shrink(first.draws, replaying)
        return replace(replaying.best, is_cut_short=not is_smallest, is_replayed=replaying.best is not first)

    def _among_more_seeds(self, first: Finding) -> Finding:
        best = replace(first, draws=[])
        deadline = time.monotonic() + _SECONDS_FOR_MORE_SEEDS
        with suppress(JudgeError):
            seeds = range(first.input.seed + 1, first.input.seed + 1 + _MORE_SEEDS * self._arguments.has_seed)
            for made in self._inputs((seed, first.input.values) for seed in seeds):
                if made.size < best.input.size:
                    best = self.alike(first, made, []) or best
                if time.monotonic() > deadline:
                    break
        return best

    def alike(self, first: Finding, made: Input, draws: Draws) -> Finding | None:
        """For the input in hand, if it fails as the first did."""
        try:
            outcome = self._outcome_of(made)
        except JudgeError:
            return None
        return self._kept(made, draws, outcome) if same_failure(outcome, first.outcome) else None

    def _inputs(self, runs: Iterable[tuple[int, tuple[int, ...]]]) -> Iterator[Input]:
        """For each seed with its values. The generator works on the next while this one is judged."""
        previous = None
        for run in chain(runs, [None]):
            made = self._made(*previous) if previous else None
            if run:
                self._generator.start(self._arguments.filled(*run))
            if made:
                yield made
            previous = run

    def replayed(self, original: Input, draws: Draws) -> Input | None:
        given = self._generator.inbox / "draws"
        given.unlink(missing_ok=True)
        given.write_bytes(as_text(draws) + b"\n")
        return self._attempt(original.seed, original.values, given)

    def _attempt(self, seed: int, values: tuple[int, ...], stdin: Path = Path(os.devnull)) -> Input | None:
        self._generator.start(self._arguments.filled(seed, values), stdin)
        try:
            return self._made(seed, values)
        except JudgeError:
            return None

    def _name_of(self, seed: int, values: tuple[int, ...]) -> str:
        is_plain = self._arguments == Arguments()
        return f"seed {seed}" if is_plain else f"arguments `{shlex.join(self._arguments.filled(seed, values))}`"

    def _made(self, seed: int, values: tuple[int, ...]) -> Input:
        """What the generator has printed becomes the input in hand."""
        ended = self._generator.finish()
        if ended.reply.kind is not Kind.PRINTED:
            raise self._generator.error(ended, f" on the {self._name_of(seed, values)}")
        path = _moved(ended.output, self._in_hand.request)
        sha256 = hashlib.sha256()
        words = 0
        with path.open("rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                sha256.update(chunk)
                words += len(chunk.split())
            return Input(seed, values, (words, file.tell()), sha256.digest()[:8], self._generator.written(_DRAWS_FILE))

    def _outcome_of(self, made: Input) -> Outcome:
        case = self._in_hand._replace(id=f"seed {made.seed}")
        outcomes = self._caller.call([case])
        (reply,) = self._brute.replies([case.request])
        if reply.kind is not Kind.PRINTED:
            fault = fault_behind(self._brute.program, reply)
            if reply.kind is Kind.CPU:
                fault = fault.with_hint("Have the generator make smaller inputs.")
            given = clip(shown(start_of(case.request)), 100) if made.size[0] else "which is empty"
            raise self._brute.own.error(fault, f" on the input of {self._name_of(made.seed, made.values)}, {given}")
        _moved(path_of(reply.payload), case.answer)
        return next(outcomes)

    def _kept(self, made: Input, draws: Draws, outcome: Outcome) -> Finding:
        _moved(path_of(self._in_hand.request), self._found.request)
        _moved(path_of(self._in_hand.answer), self._found.answer)
        return Finding(made, draws, self._found, outcome)


class _Replaying:
    """The generator as `shrink` sees it."""

    def __init__(self, search: Search, first: Finding, deadline: float) -> None:
        self.best = first
        self._search = search
        self._first = first
        self._deadline = deadline
        self._latest = first.input
        self._judged: set[bytes] = set()

    def replayed(self, draws: Draws) -> Draws | None:
        if time.monotonic() > self._deadline:
            raise OutOfTime
        made = self._search.replayed(self._first.input, draws)
        if made is None:
            return None
        self._latest = made
        return made.draws

    def is_unchanged(self) -> bool:
        return self._latest.digest == self.best.input.digest

    def is_better(self, has_simpler_draws: bool) -> bool:
        made, size = self._latest, self.best.input.size
        if self.is_unchanged():
            return has_simpler_draws
        if made.digest in self._judged or made.size > size or (made.size == size and not has_simpler_draws):
            return False
        self._judged.add(made.digest)
        better = self._search.alike(self._first, made, self._first.draws)
        self.best = better or self.best
        return better is not None


def _moved(path: Path, name: bytes) -> Path:
    path_of(name).unlink(missing_ok=True)  # Some file systems write a file that replaces another out to the disk.
    return path.rename(path_of(name))
