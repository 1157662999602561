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

SCOPED_ABI = 6  # From this version on, Landlock itself keeps signals inside the sandbox.
OWN_PID = 0x7FFFFFF1  # This stands for the child's id in a seccomp program.

# These are the options of prctl(2).
PR_SET_PDEATHSIG = 1
PR_SET_DUMPABLE = 4
PR_SET_SECCOMP = 22
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38

# Landlock's system calls have the same numbers on every architecture.
_CREATE_RULESET = 444
_ADD_RULE = 445
_RESTRICT_SELF = 446

# These are Landlock's rights.
_EXECUTE = 1 << 0
_WRITE_FILE = 1 << 1
_READ_FILE = 1 << 2
_READ_DIR = 1 << 3
_MAKE_CHARACTER_DEVICE = 1 << 6
_MAKE_SOCKET = 1 << 9
_MAKE_BLOCK_DEVICE = 1 << 11
_TRUNCATE = 1 << 14
_RIGHTS_BY_ABI = {1: 13, 2: 14, 3: 15, 4: 15}  # Each version knows this many rights. Later ones know 16.

_SCOPE_SOCKETS_AND_SIGNALS = 3
_RULE_PATH_BENEATH = 1
_SECCOMP_MODE_FILTER = 2
_CAPABILITY_VERSION_3 = 0x20080522
_SIGKILL = 9
_LIBC = ctypes.CDLL(None, use_errno=True)


def with_stack(command: list[str], wanted: int) -> list[str]:
    """Sets the stack's size, and returns the command to run. The hard limit stays, so that raising it is no error."""
    _, hard = resource.getrlimit(resource.RLIMIT_STACK)
    size = _at_most(wanted, hard)
    try:
        resource.setrlimit(resource.RLIMIT_STACK, (size, hard))
    except (ValueError, OSError):  # macOS refuses this call from Python (CPython's issue 78783), but not from a shell.
        return ["/bin/sh", "-c", f'ulimit -S -s {size // 1024} && exec "$@"', "sh", *command]
    return command


def confine(spec: dict[str, Any]) -> None:
    for name, wanted in spec["rlimits"].items():
        _set_limit(getattr(resource, name), wanted)
    if spec["core"] is not None:
        os.sched_setaffinity(0, [spec["core"]])
    if spec["seccomp"]:
        prctl(PR_SET_NO_NEW_PRIVS, 1)
        if spec["landlock"]:
            _restrict_files(**spec["landlock"])
        _drop_capabilities()
        _filter_system_calls(spec["seccomp"])
    prctl(PR_SET_PDEATHSIG, _SIGKILL)


def prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        _call("prctl", option, value, 0, 0, 0)


def landlock_abi() -> int:
    """The kernel's Landlock version; 0 if it has none."""
    try:
        return _call("syscall", _CREATE_RULESET, None, 0, 1) if sys.platform == "linux" else 0
    except OSError:
        return 0


def _call(function: str, *args: int | bytes | None) -> int:
    c_args = [ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args]
    result: int = getattr(_LIBC, function)(*c_args)
    if result < 0:
        raise OSError(f"{function}({args[0]!r}): {os.strerror(ctypes.get_errno())}")
    return result


def _at_most(wanted: int, hard: int) -> int:
    return wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)


def _set_limit(limit: int, wanted: int) -> None:
    _, hard = resource.getrlimit(limit)
    value = _at_most(wanted, hard)
    try:
        resource.setrlimit(limit, (value, value))
    except (ValueError, OSError):
        # macOS refuses some limits. The supervisor's polling remains there.
        if sys.platform == "linux":
            raise


def _drop_capabilities() -> None:
    """Root keeps its id, and loses its powers."""
    header = struct.pack("Ii", _CAPABILITY_VERSION_3, 0)
    empty_sets = bytes(24)
    _call("capset", header, empty_sets)


def _filter_system_calls(template: bytes) -> None:
    program = template.replace(struct.pack("I", OWN_PID), struct.pack("I", os.getpid()))
    buffer = ctypes.create_string_buffer(program)
    instructions = len(program) // 8
    _call(
        "prctl", PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, struct.pack("HP", instructions, ctypes.addressof(buffer)), 0, 0
    )


def _restrict_files(abi: int, readable: list[str], listable: list[str], writable: list[str]) -> None:
    every_right = (1 << _RIGHTS_BY_ABI.get(abi, 16)) - 1
    attributes = struct.pack("Q", every_right)
    if abi >= SCOPED_ABI:
        network_rights = 0
        attributes += struct.pack("QQ", network_rights, _SCOPE_SOCKETS_AND_SIGNALS)
    ruleset = _call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    for path in readable:
        _allow(ruleset, path, _EXECUTE | _READ_FILE | _READ_DIR)
    for path in listable:
        _allow(ruleset, path, _READ_DIR)
    for path in writable:
        _allow(ruleset, path, every_right & ~(_MAKE_CHARACTER_DEVICE | _MAKE_SOCKET | _MAKE_BLOCK_DEVICE))
    _call("syscall", _RESTRICT_SELF, ruleset, 0)


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        fd = os.open(path, os.O_PATH)
    except OSError:
        return
    if not stat.S_ISDIR(os.fstat(fd).st_mode):
        rights &= _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
    _call("syscall", _ADD_RULE, ruleset, _RULE_PATH_BENEATH, struct.pack("=Qi", rights, fd), 0)
    if path == "/proc/self":
        os.set_inheritable(fd, True)  # The rule follows the inode, which procfs renews unless it is held open.
    else:
        os.close(fd)
