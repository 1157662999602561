"""chardet takes as long to load as the judge does, so a fork asks it about the submission on another core meanwhile."""

from __future__ import annotations

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from . import decoding

_MOST_BYTES = 2**18  # A larger file is most likely an archive.


@contextmanager
def reading_ahead(path: Path) -> Iterator[None]:
    """It changes no result. Enter it before any thread is started."""
    try:
        is_worthwhile = path.is_file() and path.stat().st_size <= _MOST_BYTES
        data = path.read_bytes() if is_worthwhile else b""
    except OSError:
        data = b""  # The command will say what is wrong with the file.
    if not data:
        yield
        return
    reading_end, writing_end = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            os.write(writing_end, decoding.file_encoding(data).encode())
        finally:
            os._exit(0)
    os.close(writing_end)
    decoding.promised[data] = cache(lambda: os.read(reading_end, 100).decode())
    try:
        yield
    finally:
        del decoding.promised[data]
        os.close(reading_end)
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
