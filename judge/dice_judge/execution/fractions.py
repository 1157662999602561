"""For the languages in which `/` does not round."""

from __future__ import annotations

import re

from .build import Build
from .replies import Fault


def divides(build: Build) -> bool:
    """A division that is rounded on its own line does not count."""
    rounded = r"\b(?:int|round|floor|ceil|trunc|parseInt)\s*\(|\| ?0|~~"
    lines = [line for source in build.sources for line in source.code.split("\n")]
    return any(re.search(r"(?<!/)/(?!/)", line) and not re.search(rounded, line) for line in lines)


def has_fraction_from_division(build: Build, fault: Fault) -> bool:
    """Whether a result that should be whole has a fraction, and the code has a `/` that can have made it."""
    if build.signature.returns.scalar.python_type is not int:
        return False
    return bool(re.match(r"(Returned|Printed) .*\d\.\d", fault.text)) and divides(build)
