"""Judges many submissions on a Dask cluster. Each task carries the problem, so no disk is shared."""

from __future__ import annotations

import asyncio
import ipaddress
import logging
import marshal
import zlib
from collections.abc import Generator, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from .. import cache
from ..files import read_bounded, scratch_folder, write_atomic
from ..judging.judge import judge_submission, unjudged
from ..judging.setup import Setup, set_up
from ..model import JudgeError, Options, Report, Submission, Verdict
from ..problem.yaml_nodes import MAX_BYTES

_PATIENCE = 30  # seconds to wait for the scheduler, and for a first or a new worker


def checked_address(address: str) -> str:
    address = address if "://" in address else f"tcp://{address}"
    try:
        parts = urlsplit(address)
        host, _ = parts.hostname or "", parts.port
    except ValueError:
        host = ""
    if not host or not address.startswith(("tcp://", "tls://")):
        raise JudgeError(f"--scheduler {address}: expected tcp://HOST:PORT or tls://HOST:PORT")
    try:
        loopback = host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        loopback = False
    if not loopback and not address.startswith("tls://"):
        raise JudgeError(f"--scheduler {address}: off loopback the address must be tls://; see docs/grading.md")
    return address


def judge_on_cluster(
    address: str, isolation: str | None, setup: Setup, submissions: Mapping[str, Submission]
) -> Generator[tuple[str, Report], None, None]:
    """Each key and its report, as they finish."""
    try:
        from distributed import Client, Security, wait
    except ImportError as error:
        raise JudgeError("--scheduler needs the `cluster` extra: pip install '.[cluster]' in the checkout") from error

    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs, with tracebacks, what it also raises
    extra = {f"extra/{n}.yaml": read_bounded(path, MAX_BYTES) for n, path in enumerate(setup.options.cases)}
    bundle = zlib.compress(marshal.dumps(setup.problem.files | extra))
    job = (cache.judge_digest(), bundle, replace(setup.options, isolation=isolation, private=()))
    try:
        security = Security(require_encryption=True) if address.startswith("tls://") else None
        if security and not (security.tls_ca_file and security.tls_client_cert):
            raise JudgeError("Dask's configuration names no CA file and client certificate; see docs/grading.md")
        with Client(address, timeout=_PATIENCE, security=security) as client:
            keys = {client.submit(_task, *job, it, pure=False): key for key, it in submissions.items()}
            while keys:
                client.wait_for_workers(1, timeout=_PATIENCE)
                try:
                    finished = wait(list(keys), timeout=5, return_when="FIRST_COMPLETED").done
                except (TimeoutError, asyncio.TimeoutError):
                    continue
                for future in finished:
                    key = keys.pop(future)
                    yield key, _result(future, setup, submissions[key])
    except (Exception, asyncio.CancelledError) as error:  # Dask has no common class for its errors
        raise JudgeError(f"--scheduler {address}: {str(error) or type(error).__name__}") from error


def _result(future: Any, setup: Setup, submission: Submission) -> Report:
    if error := future.exception():
        return unjudged(setup, submission.name, Verdict.JE, f"on the cluster: {error}")
    report: Report = future.result()
    return report


def _task(judge_digest: str, bundle: bytes, options: Options, submission: Submission) -> Report:
    if judge_digest != cache.judge_digest():
        raise JudgeError("the worker runs another version of dice-judge; install the same one everywhere")
    with scratch_folder() as folder:
        for name, data in marshal.loads(zlib.decompress(bundle)).items():
            write_atomic(folder / name, data)
        cases = tuple(folder / f"extra/{number}.yaml" for number in range(len(options.cases)))
        setup = set_up(replace(options, problem=folder, cases=cases))
        if setup.sandbox.level == "limits":  # a submission could reach the scheduler, which runs whatever it is sent
            raise JudgeError("the worker cannot confine submissions; `dice-judge doctor` there says why")
        return judge_submission(setup, submission)
