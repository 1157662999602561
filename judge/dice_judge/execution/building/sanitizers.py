"""C and C++ once more: under AddressSanitizer and UBSan, and with warnings."""

from __future__ import annotations

import os
import re
import shutil
import signal
import sys
from collections.abc import Sequence
from dataclasses import replace

from ...model import Fault, Place
from ...problem.base import Limits
from ...problem.signatures.signature import Target
from ..language import Interruption, Language
from ..running.replies import MAX_PLACES
from ..sandbox.process import Sandbox
from .build import Build
from .compile_errors import advised
from .likely_bugs import GCC_FLAGS

CHECKS = ("-fsanitize=address,undefined", "-fno-sanitize=vptr", "-fno-sanitize-recover=all")
# With 32 random bits in its addresses, Linux may put a movable program where older sanitizers keep their heap.
FIXED_ADDRESS = ("-no-pie",) if sys.platform == "linux" else ()
# At -Og no two lines share their code, and gcc still traces uninitialised reads.
_FLAGS = ("-Og", "-gdwarf-4", "-g1", "-fno-omit-frame-pointer", *CHECKS)

# Lines are looked up later, and only for the one case that is shown. Finding leaks would need ptrace.
ENVIRONMENT = {
    "ASAN_OPTIONS": "detect_leaks=0:symbolize=0:print_legend=0:handle_abort=1:handle_sigill=1:"
    "quarantine_size_mb=8:max_malloc_fill_size=1048576",
    "UBSAN_OPTIONS": "symbolize=0:print_stacktrace=1",
}
INTERRUPTION = Interruption(signal.SIGABRT)

_REPORT = r"ERROR: (?P<address>AddressSanitizer: [\w-]+)|: runtime error: (?P<undefined>.*)"
_CAUGHT = "ABRT|SEGV|FPE|ILL|BUS|stack-overflow"  # These are its names for a deadly signal.
_FRAME = r"^ +#(\d+) 0x\w+ +\(\S*\bprogram\+(0x[0-9a-f]+)\)"
_OUTSIDE = "An index lies outside its array."
_HINTS = {
    r"buffer-(?:over|under)flow|out of bounds|insufficient space": _OUTSIDE,
    "use-after-": "This uses memory that no longer belongs to the program.",
    "without returning a value": "The function needs a `return` on every path.",
    "signed integer overflow": "The result does not fit its type.",
}


def obstacle(language: Language, target: Target, sandbox: Sandbox) -> str | None:
    """AddressSanitizer reads /proc/self, which Landlock opens to a sandbox's first process only."""
    if language.has_sanitizers and target.is_program and sandbox.level == "landlock":
        return "the sanitizers cannot run a whole program under Landlock; install bubblewrap"
    return None


def added_to(flags: Sequence[str]) -> list[str]:
    """The compiler's usual flags, changed for a sanitized build."""
    kept = [flag for flag in flags if flag != "-w"]
    return [*kept, *_FLAGS, *(f"-W{name}" for name in GCC_FLAGS.split())]


def with_room_for_checks(limits: Limits) -> Limits:
    return replace(limits, seconds=2 * limits.seconds, megabytes=limits.megabytes * 5 // 4 + 64)


def finding_in(errors: str) -> str | None:
    """From what a whole program printed. A signal that was only caught is no finding."""
    report = re.search(_REPORT, errors)
    if report is None or re.search(rf": ({_CAUGHT})$", report["address"] or ""):
        return None
    return report["address"] or f"UBSan: {report['undefined']}"


def caught_signal(errors: str) -> int | None:
    """AddressSanitizer turns a deadly signal into a report, and exits with status 1."""
    report = re.search(rf"ERROR: AddressSanitizer: ({_CAUGHT})", errors)
    return signal.Signals[f"SIG{report[1].replace('stack-overflow', 'SEGV')}"] if report else None


def addresses_in(errors: str) -> tuple[Place, ...]:
    """Those of a whole program's own code in the report's first stack, as a driver gives them."""
    addresses = []
    depth = -1
    for number, address in re.findall(_FRAME, errors, re.MULTILINE):
        if int(number) <= depth:
            break
        depth = int(number)
        addresses.append(Place(int(address, 16)))
    return tuple(addresses[:MAX_PLACES])


def with_lines_of(binary: str, build: Build, fault: Fault) -> Fault:
    """For a fault whose places are addresses in that file. A finding gets a hint too."""
    if fault.text.startswith(("AddressSanitizer: ", "UBSan: ")):
        fault = advised(replace(fault, text=re.sub(r" 0x[0-9a-f]+", "", fault.text)), _HINTS)
    addr2line = shutil.which("addr2line", path=os.defpath)
    if not fault.places or not addr2line:
        return replace(fault, places=())
    run = build.run_tool([addr2line, "-i", "-e", binary, *(hex(place.line) for place in fault.places)])
    frames = re.findall(r"^(.+):([1-9]\d{0,8})", run.output, re.MULTILINE)
    return replace(fault, places=build.tree.located(Place(int(line), file) for file, line in frames))


def clarify_program(build: Build, fault: Fault) -> Fault:
    return with_lines_of("program", build, fault) if build.is_sanitized else fault
