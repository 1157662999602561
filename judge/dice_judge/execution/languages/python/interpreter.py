"""Which Python runs submissions: the judge's own, or the one that toolchains.yaml names, with its packages."""

from __future__ import annotations

import functools
import os
import shutil
import subprocess
from glob import escape, glob

from ....model import JudgeError
from ....text import clip
from ...building.build import Toolchain
from ...building.toolchains import entry_for
from ...sandbox.view import interpreter

_OLDEST = [3, 9]  # The driver needs this version.
_ASKING_SECONDS = 30
_QUESTION = """
import json, sys
real = getattr(sys, "_base_executable", sys.executable)
print(json.dumps([sys.version_info[:2], real, sys.base_prefix, sys.path]))
"""
# A numerical library would start a thread for each core, and their time would count.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
OWN = "the user's own"


def find() -> Toolchain:
    named = entry_for("python").interpreter
    return _asked(named) if named else Toolchain((interpreter(),))


@functools.cache
def _asked(named: str) -> Toolchain:
    """It runs outside its virtual environment, whose packages it gets by PYTHONPATH. No .pth file adds a folder."""
    import json

    try:
        command = [shutil.which(named) or named, "-E", "-B", "-c", _QUESTION]
        asked = subprocess.run(command, capture_output=True, cwd="/", stdin=subprocess.DEVNULL, timeout=_ASKING_SECONDS)
        version, real, prefix, folders = json.loads(asked.stdout)
    except (OSError, ValueError, TypeError, subprocess.TimeoutExpired) as error:
        raise JudgeError(
            f"{named}: toolchains.yaml names it, but it is no Python that runs: {clip(str(error), 200)}"
        ) from error
    if version < _OLDEST:
        raise JudgeError(f"{named}: toolchains.yaml names it, but it is older than Python {_OLDEST[0]}.{_OLDEST[1]}")
    real = os.path.realpath(real)
    packages = [
        os.path.realpath(folder) for folder in folders if folder.endswith("-packages") and os.path.isdir(folder)
    ]
    homes = {prefix, os.path.realpath(prefix)}
    libraries = [f"{home}/{name}" for home in sorted(homes) for name in ("lib", "lib64")]
    libraries += glob(f"{escape(os.path.dirname(real))}/libpypy*")
    environment = {"PYTHONPATH": os.pathsep.join(packages), **_ONE_THREAD}
    return Toolchain((real,), (real, *libraries, *packages), environment, variant=OWN)
