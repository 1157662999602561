"""Hands submissions to the workers until each has a report."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...judging.reporting import blank_report
from ...judging.setup import Setup
from ...model import Report, Submission, Verdict
from ..grading import Finished
from .task import Parcel, task

PATIENCE = 30  # We wait this many seconds for the scheduler, and for a first or a new worker.


@dataclass
class _Errand:
    key: str
    submission: Submission
    failures: dict[str, str] = field(default_factory=dict)  # Each worker that gave a JE has its message here.
    allowed: set[str] | None = None  # It waits for one of these workers, or else for any.


class Dispatcher:
    """A JE is the worker's fault, such as a missing compiler, so the submission then goes to the other workers."""

    def __init__(self, client: Any, parcel: Parcel, setup: Setup, warn: Callable[[str], None]) -> None:
        self._client = client
        self._parcel = parcel
        self._setup = setup
        self._warn = warn
        self._warned: set[str] = set()
        self._errands: dict[Any, _Errand] = {}  # Each is under its future.

    def reports_of(self, submissions: Mapping[str, Submission]) -> Iterator[Finished]:
        for key, submission in submissions.items():
            self._send(_Errand(key, submission))
        while self._errands:
            self._client.wait_for_workers(1, timeout=PATIENCE)
            finished = self._wait()
            workers = set(self._client.nthreads())
            for future in finished | self._stranded(workers):
                errand = self._errands.pop(future)
                result = self._result_of(future, errand) if future in finished else None
                errand.allowed = workers - errand.failures.keys()
                if result is not None:
                    yield result
                elif errand.allowed:
                    self._send(errand)
                else:
                    yield self._given_up(errand)

    def _send(self, errand: _Errand) -> None:
        future = self._client.submit(task, self._parcel, errand.submission, pure=False, workers=errand.allowed)
        self._errands[future] = errand

    def _wait(self) -> set[Any]:
        """The futures that have finished. It gives up soon, since the workers may be gone."""
        from distributed import wait

        try:
            return set(wait(list(self._errands), timeout=5, return_when="FIRST_COMPLETED").done)
        except (TimeoutError, asyncio.TimeoutError):
            return set()

    def _stranded(self, workers: set[str]) -> set[Any]:
        """The futures that wait for workers which are all gone."""
        return {future for future, errand in self._errands.items() if errand.allowed and not errand.allowed & workers}

    def _result_of(self, future: Any, errand: _Errand) -> Finished | None:
        """None if its worker could not judge it."""
        if error := future.exception():
            return self._unjudged(errand, f"on the cluster: {error}")
        worker, result, toolchain = future.result()
        if isinstance(result, Report):
            return Finished(errand.key, result, toolchain)
        errand.failures[worker] = result
        if worker not in self._warned:
            self._warned.add(worker)
            self._warn(f"The worker {worker} failed, and the others take over where it does: {result}")
        return None

    def _given_up(self, errand: _Errand) -> Finished:
        failures = [f"on the worker {worker}: {message}" for worker, message in errand.failures.items()]
        return self._unjudged(errand, "\n".join(failures))

    def _unjudged(self, errand: _Errand, message: str) -> Finished:
        return Finished(
            errand.key, blank_report(self._setup, errand.submission.name, Verdict.JE, message), toolchain=""
        )
