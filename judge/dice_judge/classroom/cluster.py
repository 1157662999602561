"""Judges many submissions on a Dask cluster. The problem travels with them, so no disk is shared."""

from __future__ import annotations

import asyncio
import ipaddress
import logging
import marshal
import os
import warnings
import zlib
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from .. import cache
from ..execution.building.toolchains import toolchains_as_file
from ..faults import message_of
from ..files import read_bounded, scratch_folder, write_atomic
from ..judging.judge import judge
from ..judging.reporting import blank_report
from ..judging.setup import Setup, set_up
from ..model import Fault, JudgeError, Options, Report, Submission, Verdict
from ..problem.base import Problem
from ..problem.loading import signature_parts
from ..problem.on_files.file_problem import FileProblem
from ..problem.yaml_nodes import MAX_BYTES
from ..records import record
from ..text import clip
from .grading import Finished, Pool, toolchain_mark, toolchain_marks

MAX_PROBLEM_BYTES = 64 * 2**20  # The scheduler and each worker hold the test files in memory.
_PROBLEM = "problem"  # A worker puts the files into these two folders.
_TOOLCHAINS = "toolchains.yaml"
_WAIT_SECONDS = 30  # We wait this long for the scheduler, and for a first or a new worker.
_CARRY_ON = "Once it is reachable, the same command carries on from the results so far."


def checked_address(address: str) -> str:
    if "://" not in address:
        address = f"tcp://{address}"
    host = _host_of(address)
    if not host or not address.startswith(("tcp://", "tls://")):
        raise JudgeError(f"--scheduler {address}: expected tcp://HOST:PORT or tls://HOST:PORT")
    if not _is_loopback(host) and not address.startswith("tls://"):
        raise JudgeError(f"--scheduler {address}: off loopback the address must be tls://; see docs/grading.md")
    return address


def _host_of(address: str) -> str | None:
    """None if the host or the port is malformed."""
    try:
        parts = urlsplit(address)
        host, _port = parts.hostname, parts.port
    except ValueError:
        return None
    return host


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def cluster_pool(address: str, isolation: str | None, warn: Callable[[str], None]) -> Pool:
    def judge(setup: Setup, submissions: Mapping[str, Submission]) -> Generator[Finished, None, None]:
        packed = _packed(setup, isolation)
        with _connected(address) as client:
            yield from _Dispatcher(client, packed, setup, warn).reports_of(submissions)

    def toolchains() -> set[str]:
        with _connected(address) as client:
            client.wait_for_workers(1, timeout=_WAIT_SECONDS)
            by_worker = client.run(toolchain_marks, on_error="ignore")
        return {mark for marks in by_worker.values() for mark in marks.values()}

    return Pool(judge, toolchains)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError as error:
        raise JudgeError("--scheduler needs the `cluster` extra: pip install '.[cluster]' in the checkout") from error

    logging.disable()  # Dask logs, with tracebacks, what it also raises. The judge itself logs nothing.
    try:
        with Client(address, timeout=_WAIT_SECONDS, security=_security_for(address)) as client:
            yield client
    except (Exception, asyncio.CancelledError) as error:  # Dask has no common class for its errors.
        cause = clip(" ".join(str(error).split()), 300) or type(error).__name__
        raise JudgeError(f"--scheduler {address}: {Fault(cause).with_hint(_CARRY_ON).text}") from error


def _security_for(address: str) -> Any:
    from distributed import Security

    if not address.startswith("tls://"):
        return None
    security = Security(require_encryption=True)
    if not security.tls_ca_file or not security.tls_client_cert:
        raise JudgeError("Dask's configuration names no CA file and client certificate; see docs/grading.md")
    return security


@dataclass
class _Task:
    key: str
    submission: Submission
    failures: dict[str, str] = field(default_factory=dict)  # Each worker that gave a JE has its message here.
    allowed: set[str] | None = None  # It waits for one of these workers, or else for any.


class _Dispatcher:
    """A JE is the worker's fault, such as a missing compiler, so the submission then goes to the other workers.

    Dask itself moves the tasks of a worker that dies. Its `retries` cannot do the rest: a worker that fails at once is
    always idle, so it gets the same task again until the retries are used up.
    """

    def __init__(self, client: Any, packed: _PackedSetup, setup: Setup, warn: Callable[[str], None]) -> None:
        self._client = client
        # All tasks share this one's result. Unlike scattered data, it is made again if the worker that holds it dies.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            self._packed = client.submit(_unchanged, packed, pure=False)
        self._setup = setup
        self._warn = warn
        self._warned: set[str] = set()
        self._tasks: dict[Any, _Task] = {}  # Each is under its future.

    def reports_of(self, submissions: Mapping[str, Submission]) -> Iterator[Finished]:
        for key, submission in submissions.items():
            self._send(_Task(key, submission))
        while self._tasks:
            self._client.wait_for_workers(1, timeout=_WAIT_SECONDS)
            finished = self._wait()
            workers = set(self._client.nthreads())
            for future in finished | self._stranded(workers):
                task = self._tasks.pop(future)
                result = self._result_of(future, task) if future in finished else None
                task.allowed = workers - task.failures.keys()
                if result is not None:
                    yield result
                elif task.allowed:
                    self._send(task)
                else:
                    yield self._given_up(task)

    def _send(self, task: _Task) -> None:
        future = self._client.submit(_run_on_worker, self._packed, task.submission, pure=False, workers=task.allowed)
        self._tasks[future] = task

    def _wait(self) -> set[Any]:
        """The futures that have finished. It gives up soon, since the workers may be gone."""
        from distributed import wait

        try:
            return set(wait(list(self._tasks), timeout=5, return_when="FIRST_COMPLETED").done)
        except (TimeoutError, asyncio.TimeoutError):
            return set()

    def _stranded(self, workers: set[str]) -> set[Any]:
        """The futures that wait for workers which are all gone."""
        return {future for future, task in self._tasks.items() if task.allowed and not task.allowed & workers}

    def _result_of(self, future: Any, task: _Task) -> Finished | None:
        """None if its worker could not judge it."""
        if error := future.exception():
            return self._unjudged(task, f"on the cluster: {error}")
        worker, result, toolchain = future.result()
        if isinstance(result, Report):
            return Finished(task.key, result, toolchain)
        task.failures[worker] = result
        if worker not in self._warned:
            self._warned.add(worker)
            self._warn(f"The worker {worker} failed, and the others take over where it does: {result}")
        return None

    def _given_up(self, task: _Task) -> Finished:
        failures = [f"on the worker {worker}: {message}" for worker, message in task.failures.items()]
        return self._unjudged(task, "\n".join(failures))

    def _unjudged(self, task: _Task, message: str) -> Finished:
        return Finished(task.key, blank_report(self._setup, task.submission.name, Verdict.JE, message), toolchain="")


@record
class _PackedSetup:
    """All that a worker needs besides the submission."""

    judge_digest: str
    packed_files: bytes  # These are the problem's files, and those of --cases.
    options: Options


def _packed(setup: Setup, isolation: str | None) -> _PackedSetup:
    files = _files_of(setup.problem)
    for number, path in enumerate(setup.options.cases):
        files[_extra_file(number)] = read_bounded(path, MAX_BYTES)
    programs = setup.given_programs
    for role, own in programs.items():
        files |= {f"{role}/{file.name}": file.data for file in own.submission.files}
    paths = {role: Path(role, own.submission.name) for role, own in programs.items()}
    files[_TOOLCHAINS] = toolchains_as_file().encode()
    options = replace(
        setup.options,
        isolation=isolation,
        private=(),
        checker=paths.get("checker"),
        interactor=paths.get("interactor"),
        time_limit=setup.problem.limits.seconds,  # One that was inferred must be the same on every worker.
    )
    return _PackedSetup(cache.judge_digest(), zlib.compress(marshal.dumps(files)), options)


def _files_of(problem: Problem) -> dict[str, bytes]:
    if not isinstance(problem, FileProblem):
        return {f"{_PROBLEM}/{name}": data for name, data in signature_parts(problem, "a cluster")[0].files.items()}
    paths = [*problem.paths, *problem.shown_paths]
    if sum(path.stat().st_size for path in paths) > MAX_PROBLEM_BYTES:
        limit = f"the limit of {MAX_PROBLEM_BYTES // 2**20} MiB for --scheduler"
        raise JudgeError(f"{problem.folder}: its files pass {limit}; grade on this machine")
    return {f"{_PROBLEM}/{os.path.relpath(path, problem.folder)}": path.read_bytes() for path in paths}


def _extra_file(number: int) -> str:
    return f"extra/{number}.yaml"


def _unchanged(packed: _PackedSetup) -> _PackedSetup:
    return packed


def _run_on_worker(packed: _PackedSetup, submission: Submission) -> tuple[str, Report | str, str]:
    """Returns the worker's address, the report or else why there is none, and its toolchain's mark."""
    from distributed import get_worker

    address = get_worker().address
    try:
        report = _judge(packed, submission)
    except Exception as error:
        return address, message_of(error), ""
    if report.verdict is Verdict.JE:
        return address, report.message, ""
    return address, report, toolchain_mark(report.language)


def _judge(packed: _PackedSetup, submission: Submission) -> Report:
    if packed.judge_digest != cache.judge_digest():
        raise JudgeError("the worker runs another version of dice-judge; install the same one everywhere")
    with scratch_folder() as folder:
        for name, data in marshal.loads(zlib.decompress(packed.packed_files)).items():
            write_atomic(folder / name, data)
        cases = tuple(folder / _extra_file(number) for number in range(len(packed.options.cases)))
        checker, interactor = (path and folder / path for path in (packed.options.checker, packed.options.interactor))
        options = replace(packed.options, problem=folder / _PROBLEM, cases=cases, toolchains=folder / _TOOLCHAINS)
        setup = set_up(replace(options, checker=checker, interactor=interactor))
        if setup.sandbox.level == "limits":
            # A submission could then reach the scheduler, which runs whatever it is sent.
            raise JudgeError("the worker cannot confine submissions; `dice-judge doctor` there says why")
        return judge(setup, submission)
