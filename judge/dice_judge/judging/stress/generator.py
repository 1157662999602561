"""The search with a generator of the user's own. It, the brute force and the solution all work at once."""

from __future__ import annotations

import hashlib
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from ...decoding import CHUNK_BYTES
from ...execution.endings import fault_behind
from ...execution.replies import Kind
from ...execution.tools import Solver, Tool
from ...model import JudgeError
from ...problem.base import Case
from ...problem.file_problem import path_of
from ..caller import Caller
from ..verdict import Outcome, same_failure
from .draws import Draws, OutOfTime, as_text, from_text, shrink

GROUP = "stress"
_DRAWS_FILE = "dice_judge_draws"  # execution/languages/python/draws.py knows this name too.
_MOST_DRAWS_BYTES = 32 * 2**20
# Without draws to shrink, it looks for a smaller finding among so many more seeds, for at most so long.
_MORE_SEEDS = 1000
_SECONDS_FOR_MORE_SEEDS = 3


@dataclass(frozen=True)
class Input:
    seed: int
    size: tuple[int, int]  # These count its words, and its bytes.
    digest: bytes
    draws_file: Path  # This lasts until the generator's next run.

    @property
    def draws(self) -> Draws:
        is_small = self.draws_file.stat().st_size <= _MOST_DRAWS_BYTES
        return from_text(self.draws_file.read_bytes()) if is_small else []


@dataclass(frozen=True)
class Finding:
    input: Input
    draws: Draws
    case: Case
    outcome: Outcome
    is_cut_short: bool = False


class Search:
    def __init__(
        self, caller: Caller, brute: Solver, generator: Tool, folder: Path, on_progress: Callable[[str], None]
    ) -> None:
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
        for made in self._inputs_from(first_seed):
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
        best = self._with_fewer_draws(finding, time.monotonic() + seconds) if finding.draws else None
        best = best or self._among_more_seeds(finding)
        return replace(best, case=best.case._replace(id=f"seed {finding.input.seed}"))

    def _with_fewer_draws(self, first: Finding, deadline: float) -> Finding | None:
        """None if the draws do not decide the input."""
        best = first
        latest = None
        passed = set()

        def replayed(draws: Draws) -> Draws | None:
            nonlocal latest
            if time.monotonic() > deadline:
                raise OutOfTime
            latest = self._replayed(first.input.seed, draws)
            return latest.draws if latest else None

        def is_better(draws: Draws, has_simpler_draws: bool) -> bool:
            nonlocal best
            assert latest
            if latest.digest in passed or (latest.size, not has_simpler_draws) > (best.input.size, False):
                return False
            if latest.digest != best.input.digest:
                passed.add(latest.digest)
                better = self._alike(first, latest, draws)
                if better is None:
                    return False
                best = better
            return True

        same = self._replayed(first.input.seed, first.draws)
        if same is None or same.digest != first.input.digest:
            return None
        is_smallest = shrink(first.draws, replayed, is_better)
        return replace(best, is_cut_short=not is_smallest)

    def _among_more_seeds(self, first: Finding) -> Finding:
        best = replace(first, draws=[])
        deadline = time.monotonic() + _SECONDS_FOR_MORE_SEEDS
        with suppress(JudgeError):
            for made in self._inputs_from(first.input.seed + 1):
                if made.size < best.input.size:
                    best = self._alike(first, made, []) or best
                if made.seed >= first.input.seed + _MORE_SEEDS or time.monotonic() > deadline:
                    break
        return best

    def _alike(self, first: Finding, made: Input, draws: Draws) -> Finding | None:
        try:
            outcome = self._outcome_of(made)
        except JudgeError:
            return None
        return self._kept(made, draws, outcome) if same_failure(outcome, first.outcome) else None

    def _inputs_from(self, first_seed: int) -> Iterator[Input]:
        self._generator.start([str(first_seed)])
        for seed in count(first_seed):
            made = self._made(seed)
            self._generator.start([str(seed + 1)])
            yield made

    def _replayed(self, seed: int, draws: Draws) -> Input | None:
        given = self._generator.inbox / "draws"
        given.unlink(missing_ok=True)
        given.write_bytes(as_text(draws) + b"\n")
        self._generator.start([str(seed)], stdin=given)
        try:
            return self._made(seed)
        except JudgeError:
            return None

    def _made(self, seed: int) -> Input:
        """What the generator has printed becomes the input in hand."""
        ended = self._generator.finish()
        if ended.reply.kind is not Kind.PRINTED:
            raise self._generator.error(ended, f" on the seed {seed}")
        path = _moved(ended.output, self._in_hand.request)
        sha256 = hashlib.sha256()
        words = 0
        with path.open("rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                sha256.update(chunk)
                words += len(chunk.split())
            return Input(seed, (words, file.tell()), sha256.digest()[:8], self._generator.written(_DRAWS_FILE))

    def _outcome_of(self, made: Input) -> Outcome:
        case = self._in_hand._replace(id=f"seed {made.seed}")
        outcomes = self._caller.call([case])
        (reply,) = self._brute.replies([case.request])
        if reply.kind is not Kind.PRINTED:
            raise self._brute.own.error(fault_behind(self._brute.program, reply), f" on the input of seed {made.seed}")
        _moved(path_of(reply.payload), case.answer)
        return next(outcomes)

    def _kept(self, made: Input, draws: Draws, outcome: Outcome) -> Finding:
        _moved(path_of(self._in_hand.request), self._found.request)
        _moved(path_of(self._in_hand.answer), self._found.answer)
        return Finding(made, draws, self._found, outcome)


def _moved(path: Path, name: bytes) -> Path:
    path_of(name).unlink(missing_ok=True)  # Some file systems write a file that replaces another out to the disk.
    return path.rename(path_of(name))
