"""Judges many submissions on a Dask cluster."""

from __future__ import annotations

import asyncio
import ipaddress
import logging
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from ...judging.setup import Setup
from ...model import Fault, JudgeError, Submission
from ...text import clip
from ..grading import Finished, Pool
from ..saved import toolchain_marks
from .dispatcher import PATIENCE, Dispatcher
from .task import parcel_of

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
        parcel = parcel_of(setup, isolation)
        with _connected(address) as client:
            yield from Dispatcher(client, parcel, setup, warn).reports_of(submissions)

    def toolchains() -> set[str]:
        with _connected(address) as client:
            client.wait_for_workers(1, timeout=PATIENCE)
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
        with Client(address, timeout=PATIENCE, security=_security_for(address)) as client:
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
