"""Judges many submissions on this machine's cores."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Generator, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from functools import partial

from ..judging.judge import judge
from ..judging.setup import Setup
from ..model import JudgeError, Report, Submission
from .grading import Finished, Pool, toolchain_marks

# Each worker has its own copy of these.
_setup: Setup
_stopping = threading.Event()
_busy = threading.Event()


def local_pool() -> Pool:
    marks = toolchain_marks()
    return Pool(partial(_judge_locally, marks), marks.values)


def _judge_locally(
    marks: Mapping[str | None, str], setup: Setup, submissions: Mapping[str, Submission]
) -> Generator[Finished, None, None]:
    watched, lifeline = os.pipe()  # The workers stop when this pipe closes, as it does if we die.
    # Forked workers share the loaded suite, so an edit to the problem midway cannot reach some of them.
    setup.load_suite()
    pool = ProcessPoolExecutor(
        max_workers=min(_usable_cores(), len(submissions)),
        mp_context=multiprocessing.get_context("fork"),
        initializer=_start,
        initargs=(setup, watched, lifeline),
    )
    try:
        keys = {pool.submit(_judge, submission): key for key, submission in submissions.items()}
        for future in as_completed(keys):
            report = future.result()
            yield Finished(keys.pop(future), report, marks[report.language])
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


def _start(setup: Setup, watched: int, lifeline: int) -> None:
    global _setup
    _setup = setup
    os.close(lifeline)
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


def _judge(submission: Submission) -> Report:
    _busy.set()
    try:
        if _stopping.is_set():
            raise KeyboardInterrupt
        return judge(_setup, submission)
    finally:
        _busy.clear()
