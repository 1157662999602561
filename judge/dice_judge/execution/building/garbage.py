"""Fills the new variables of C and C++ with garbage, so that reading one before it is set cannot pass by luck.

Filling a large array takes time and memory that the code as written does not need. So a program that has one, and
breaks a limit, is compiled once more without the garbage: see `Program.stop_filling`.
"""

from __future__ import annotations

import re
import sys

from ...model import JudgeError
from .build import Build

_CHEAP_FRAME_BYTES = 4096
_ALLOCATES = r"\bmalloc\b|\bnew\b[^;(]{0,80}\["
# The linker sends the program's calls here. Only a block's start is filled, as AddressSanitizer does by default.
_HEAP = """\
typedef __SIZE_TYPE__ size_t;

static void* filled(void* block, size_t size) {
    return block ? __builtin_memset(block, 0xFE, size < 4096 ? size : 4096) : block;
}

#ifdef __cplusplus
extern "C" {
void* __real__Znam(size_t);
void* __wrap__Znam(size_t size) { return filled(__real__Znam(size), size); }
#endif
void* __real_malloc(size_t);
void* __wrap_malloc(size_t size) { return filled(__real_malloc(size), size); }
#ifdef __cplusplus
}
#endif
"""


def compiler_flags(build: Build) -> list[str]:
    """gcc can fill from version 12. The debug build gets zeros, so that another answer there shows the cause."""
    if not build.is_filled:
        return []
    flag = f"-ftrivial-auto-var-init={'zero' if build.is_debug else 'pattern'}"
    try:
        build.prebuilt("garbage-probe", {"probe.c": ""}, [*build.toolchain.programs, flag, "-E", "probe.c"])
    except JudgeError:
        return []
    return [flag, "-fstack-usage"]


def linker_flags(build: Build, ending: str) -> list[str]:
    """These fill what `malloc` and `new[]` give. The ending says whether the program is C or C++."""
    if not build.is_filled or build.is_sanitized or sys.platform != "linux":
        return []
    if not any(source.has(_ALLOCATES) for source in build.sources):
        return []
    name = f"garbage{ending}"
    command = [*build.toolchain.programs, "-O2", "-fPIC", "-fvisibility=hidden", "-c", name]
    folder = build.prebuilt("garbage-heap", {name: _HEAP}, command)
    (build.folder / "garbage.o").write_bytes((folder / "garbage.o").read_bytes())
    return ["garbage.o", "-Wl,--wrap=malloc,--wrap=_Znam"]


def is_costly(build: Build) -> bool:
    """Whether a function fills a large array, or one of any size. -fstack-usage gives a line for each function."""
    for report in build.folder.glob("*.su") if build.is_filled and not build.is_sanitized else ():
        for line in report.read_bytes().splitlines():
            frame = re.search(rb"\t(\d{1,20})\t([a-z,]+)$", line)
            if frame and (int(frame[1]) > _CHEAP_FRAME_BYTES or frame[2] == b"dynamic"):
                return True
    return False
