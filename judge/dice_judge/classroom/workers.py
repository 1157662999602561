"""Judges or times many submissions on this machine's cores."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from typing import TYPE_CHECKING

from ..judging.setup import Setup
from ..model import JudgeError, Report

if TYPE_CHECKING:
    from multiprocessing.sharedctypes import Synchronized

Job = Callable[[Setup], Report]

# Each worker has its own copy of these.
_setup: Setup
_stopping = threading.Event()
_busy = threading.Event()


def in_workers(
    setup: Setup, jobs: Mapping[str, Job], keeps_to_a_core: bool = False
) -> Generator[tuple[str, Report], None, None]:
    """Each job's key and result, as they come. There is a worker for each core."""
    watched, lifeline = os.pipe()  # The workers stop when this pipe closes, as it does if we die.
    # Forked workers share the loaded suite, so an edit to the problem midway cannot reach some of them.
    setup.load_suite()
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(
        max_workers=min(_usable_cores(), len(jobs)),
        mp_context=context,
        initializer=_start,
        initargs=(setup, watched, lifeline, context.Value("i") if keeps_to_a_core else None),
    )
    try:
        keys = {pool.submit(_run, job): key for key, job in jobs.items()}
        for future in as_completed(keys):
            yield keys.pop(future), future.result()
    except BrokenProcessPool as error:
        raise JudgeError("a worker was killed; run the same command again to carry on") from error
    finally:
        os.close(lifeline)
        pool.shutdown(cancel_futures=True)
        os.close(watched)


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _start(setup: Setup, watched: int, lifeline: int, started: Synchronized[int] | None) -> None:
    """With `started`, which counts the workers, each takes a core of its own."""
    global _setup
    _setup = setup
    os.close(lifeline)
    if started and hasattr(os, "sched_setaffinity"):
        with started.get_lock():
            os.sched_setaffinity(0, [sorted(os.sched_getaffinity(0))[started.value]])
            started.value += 1
    for ignored in (signal.SIGINT, signal.SIGHUP):  # The parent decides what these mean.
        signal.signal(ignored, lambda *_: None)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGUSR1, _interrupt)
    threading.Thread(target=_follow_parent, args=(watched, threading.get_ident()), daemon=True).start()


def _follow_parent(watched: int, main_thread: int) -> None:
    """When the parent stops or dies, give the work in hand a moment to clean up, and go."""
    os.read(watched, 1)
    _stopping.set()
    signal.pthread_kill(main_thread, signal.SIGUSR1)
    time.sleep(1)
    os._exit(1)


def _interrupt(*_: object) -> None:
    if _busy.is_set():
        raise KeyboardInterrupt


def _run(job: Job) -> Report:
    _busy.set()
    try:
        if _stopping.is_set():
            raise KeyboardInterrupt
        return job(_setup)
    finally:
        _busy.clear()
