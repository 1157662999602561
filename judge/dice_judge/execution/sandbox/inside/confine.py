"""What a child does to itself between fork and exec: rlimits, no privileges, Landlock, seccomp."""

from __future__ import annotations

import ctypes
import os
import resource
import stat
import struct
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LIBC = ctypes.CDLL(None, use_errno=True)
PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_SECCOMP, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = (1, 4, 22, 36, 38)
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_SPECIAL_FILES = 1 << 6 | 1 << 9 | 1 << 11  # making character devices, sockets and block devices
_RIGHTS_BY_ABI = {1: 13, 2: 14, 3: 15, 4: 15}  # how many file rights each version knows; 16 from then on
SCOPED_ABI = 6  # from here on Landlock itself keeps signals inside the sandbox
OWN_PID = 0x7FFFFFF1  # stands for the child's id in a seccomp program


def _call(function: str, *args: int | bytes | None) -> int:
    result: int = getattr(_LIBC, function)(*(ctypes.c_long(a) if isinstance(a, int) else a for a in args))
    if result < 0:
        raise OSError(f"{function}({args[0]!r}): {os.strerror(ctypes.get_errno())}")
    return result


def prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        _call("prctl", option, value, 0, 0, 0)


def landlock_abi() -> int:
    """The kernel's Landlock version; 0 if it has none."""
    try:
        return _call("syscall", _CREATE_RULESET, None, 0, 1) if sys.platform == "linux" else 0
    except OSError:
        return 0


def confine(spec: dict[str, Any]) -> None:
    for name, wanted in spec["rlimits"].items():
        hard = resource.getrlimit(getattr(resource, name))[1]
        value = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        try:
            resource.setrlimit(getattr(resource, name), (value, value))
        except (ValueError, OSError):
            if sys.platform == "linux":  # macOS refuses some; the supervisor's polling remains
                raise
    if spec["core"] is not None:
        os.sched_setaffinity(0, [spec["core"]])
    if spec["seccomp"]:
        prctl(PR_SET_NO_NEW_PRIVS, 1)
        if spec["landlock"]:
            _landlock(**spec["landlock"])
        _call("capset", struct.pack("Ii", 0x20080522, 0), bytes(24))  # root keeps its id and loses its powers
        program = spec["seccomp"].replace(struct.pack("I", OWN_PID), struct.pack("I", os.getpid()))
        buffer = ctypes.create_string_buffer(program)
        _call("prctl", PR_SET_SECCOMP, 2, struct.pack("HP", len(program) // 8, ctypes.addressof(buffer)), 0, 0)
    prctl(PR_SET_PDEATHSIG, 9)


def _landlock(abi: int, readable: list[str], listable: list[str], writable: list[str]) -> None:
    every = (1 << _RIGHTS_BY_ABI.get(abi, 16)) - 1
    attributes = struct.pack("QQQ", every, 0, 3) if abi >= SCOPED_ABI else struct.pack("Q", every)
    ruleset = _call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    for paths, rights in (
        (readable, _EXECUTE | _READ_FILE | _READ_DIR),
        (listable, _READ_DIR),
        (writable, every & ~_SPECIAL_FILES),
    ):
        for path in paths:
            try:
                fd = os.open(path, os.O_PATH)
            except OSError:
                continue
            if not stat.S_ISDIR(os.fstat(fd).st_mode):
                allowed = rights & (_EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE)
            else:
                allowed = rights
            _call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, fd), 0)
            if path == "/proc/self":
                os.set_inheritable(fd, True)  # the rule follows the inode, which procfs renews unless it is held
            else:
                os.close(fd)
    _call("syscall", _RESTRICT_SELF, ruleset, 0)
