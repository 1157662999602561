"""Judges many submissions on a Dask cluster. Each task carries the problem, so no disk is shared."""

from __future__ import annotations

import asyncio
import ipaddress
import logging
import marshal
import zlib
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from .. import cache
from ..files import read_bounded, scratch_folder, write_atomic
from ..judging.judge import judge_submission, unjudged
from ..judging.setup import Setup, set_up
from ..model import JudgeError, Options, Report, Submission, Verdict
from ..problem.yaml_nodes import MAX_BYTES

_PATIENCE = 30  # We wait this many seconds for the scheduler, and for a first or a new worker.


@dataclass(frozen=True)
class _Parcel:
    """All that a worker needs besides the submission."""

    judge_digest: str
    packed_files: bytes  # These are the problem's files, and those of --cases.
    options: Options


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


def judge_on_cluster(
    address: str, isolation: str | None, setup: Setup, submissions: Mapping[str, Submission]
) -> Generator[tuple[str, Report], None, None]:
    """Each key and its report, as they finish."""
    try:
        from distributed import Client
    except ImportError as error:
        raise JudgeError("--scheduler needs the `cluster` extra: pip install '.[cluster]' in the checkout") from error

    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # It logs, with tracebacks, what it also raises.
    parcel = _parcel_of(setup, isolation)
    try:
        with Client(address, timeout=_PATIENCE, security=_security_for(address)) as client:
            keys = {}
            for key, submission in submissions.items():
                keys[client.submit(_task, parcel, submission, pure=False)] = key
            for future in _as_they_finish(client, set(keys)):
                key = keys.pop(future)
                yield key, _result(future, setup, submissions[key])
    except (Exception, asyncio.CancelledError) as error:  # Dask has no common class for its errors.
        raise JudgeError(f"--scheduler {address}: {str(error) or type(error).__name__}") from error


def _parcel_of(setup: Setup, isolation: str | None) -> _Parcel:
    files = dict(setup.problem.files)
    for number, path in enumerate(setup.options.cases):
        files[_extra_file(number)] = read_bounded(path, MAX_BYTES)
    options = replace(setup.options, isolation=isolation, private=())
    return _Parcel(cache.judge_digest(), zlib.compress(marshal.dumps(files)), options)


def _extra_file(number: int) -> str:
    return f"extra/{number}.yaml"


def _security_for(address: str) -> Any:
    from distributed import Security

    if not address.startswith("tls://"):
        return None
    security = Security(require_encryption=True)
    if not security.tls_ca_file or not security.tls_client_cert:
        raise JudgeError("Dask's configuration names no CA file and client certificate; see docs/grading.md")
    return security


def _as_they_finish(client: Any, waiting: set[Any]) -> Iterator[Any]:
    """Unlike Dask's own `as_completed`, this gives up once the cluster has no workers."""
    from distributed import wait

    while waiting:
        client.wait_for_workers(1, timeout=_PATIENCE)
        try:
            finished = wait(list(waiting), timeout=5, return_when="FIRST_COMPLETED").done
        except (TimeoutError, asyncio.TimeoutError):
            continue
        waiting -= finished
        yield from finished


def _result(future: Any, setup: Setup, submission: Submission) -> Report:
    if error := future.exception():
        return unjudged(setup, submission.name, Verdict.JE, f"on the cluster: {error}")
    report: Report = future.result()
    return report


def _task(parcel: _Parcel, submission: Submission) -> Report:
    """This runs on a worker."""
    if parcel.judge_digest != cache.judge_digest():
        raise JudgeError("the worker runs another version of dice-judge; install the same one everywhere")
    with scratch_folder() as folder:
        for name, data in marshal.loads(zlib.decompress(parcel.packed_files)).items():
            write_atomic(folder / name, data)
        cases = tuple(folder / _extra_file(number) for number in range(len(parcel.options.cases)))
        setup = set_up(replace(parcel.options, problem=folder, cases=cases))
        if setup.sandbox.level == "limits":
            # A submission could then reach the scheduler, which runs whatever it is sent.
            raise JudgeError("the worker cannot confine submissions; `dice-judge doctor` there says why")
        return judge_submission(setup, submission)
