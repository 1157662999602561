"""The system call filter. It closes what namespaces and Landlock leave open, and is the same at both levels."""

from __future__ import annotations

import errno
import functools
import os
import signal
import struct

from .inside.confine import OWN_PID

_DENIED = {
    "the network": "socket connect bind",
    "leaving the group or the namespaces": "setsid setpgid unshare setns mount",
    "looking into other processes": "ptrace process_vm_readv process_vm_writev kcmp",
    "slowing other processes": "setpriority ioprio_set migrate_pages move_pages",
    "modes and owners of files": "chmod fchmod fchmodat chown fchown lchown fchownat",
    "times and sizes of files": "utime utimes futimesat utimensat truncate",
    "attributes of files": "setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr",
    "shared memory and semaphores": "shmget shmat shmctl semget semop semctl semtimedop",
    "message queues": "msgget msgsnd msgrcv msgctl mq_open mq_unlink",
    "the kernel's keys and log": "add_key request_key keyctl syslog",
    "watching the machine": "bpf perf_event_open userfaultfd inotify_add_watch fanotify_init",
}
_MISSING = "memfd_create"  # Callers cope with a kernel that lacks this.
_UNSUPPORTED = "fallocate"  # Callers cope with a file system that lacks this.
# These report success and do nothing, since runtimes complain when they fail.
_IGNORED = "sched_setaffinity sched_setparam sched_setscheduler sched_setattr"
_SIGNALS = "kill rt_sigqueueinfo rt_tgsigqueueinfo"
_NEW_BUT_HARMLESS = "close_range faccessat2 epoll_pwait2"

_NAMESPACE_FLAGS = 0x7E020000
_RLIMIT_STACK = 3
_ACCESS_MODE = 3  # These bits of the flags of `open` hold it.
_NEITHER_READ_NOR_WRITE = 3
_CONNECTED_SOCKETS = {"SOCK_STREAM": 1, "SOCK_SEQPACKET": 5}  # Rust starts a process with a pair of the second.
_SOCKET_TYPE_MASK = 0xF
_HARMLESS_IOCTLS = {
    "TCGETS": 0x5401,
    "TIOCGWINSZ": 0x5413,
    "FIONREAD": 0x541B,
    "FIONBIO": 0x5421,
    "FIONCLEX": 0x5450,
    "FIOCLEX": 0x5451,
}
# The first two aim SIGIO at a process, and the third stalls other readers of a file.
_DENIED_FCNTLS = {"F_SETOWN": 8, "F_SETOWN_EX": 15, "F_SETLEASE": 1024}

# These are the instructions of classic BPF, what they can load from `struct seccomp_data`, and what they return.
_LOAD = 0x20
_AND = 0x54
_IF_EQUAL = 0x15
_IF_AT_LEAST = 0x35
_RETURN = 0x06
_NUMBER_OFFSET = 0
_ARCHITECTURE_OFFSET = 4
_ARGUMENTS_OFFSET = 16
_AUDIT_ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
_ALLOW = 0x7FFF0000
_KILL = 0x80000000
_TRAP = 0x00030000
_ERRNO = 0x00050000
_DENY = _ERRNO | errno.EPERM
_NO_SUCH_CALL = _ERRNO | errno.ENOSYS
_PRETEND = _ERRNO | 0

ARCHITECTURES = ("x86_64", "aarch64")

# Each call has a number for each architecture above, or None where that lacks it.
NUMBERS: dict[str, tuple[int | None, ...]] = {
    "add_key": (248, 217),
    "bind": (49, 200),
    "bpf": (321, 280),
    "chmod": (90, None),
    "chown": (92, None),
    "clone": (56, 220),
    "close_range": (436, 436),
    "connect": (42, 203),
    "epoll_pwait2": (441, 441),
    "faccessat2": (439, 439),
    "fallocate": (285, 47),
    "fanotify_init": (300, 262),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchown": (93, 55),
    "fchownat": (260, 54),
    "fcntl": (72, 25),
    "fremovexattr": (199, 16),
    "fsetxattr": (190, 7),
    "futimesat": (261, None),
    "inotify_add_watch": (254, 27),
    "ioctl": (16, 29),
    "ioprio_set": (251, 30),
    "kcmp": (312, 272),
    "keyctl": (250, 219),
    "kill": (62, 129),
    "lchown": (94, None),
    "lremovexattr": (198, 15),
    "lsetxattr": (189, 6),
    "memfd_create": (319, 279),
    "migrate_pages": (256, 238),
    "mount": (165, 40),
    "move_pages": (279, 239),
    "mq_open": (240, 180),
    "mq_unlink": (241, 181),
    "msgctl": (71, 187),
    "msgget": (68, 186),
    "msgrcv": (70, 188),
    "msgsnd": (69, 189),
    "open": (2, None),
    "openat": (257, 56),
    "perf_event_open": (298, 241),
    "prlimit64": (302, 261),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "ptrace": (101, 117),
    "removexattr": (197, 14),
    "request_key": (249, 218),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
    "sched_setaffinity": (203, 122),
    "sched_setattr": (314, 274),
    "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119),
    "semctl": (66, 191),
    "semget": (64, 190),
    "semop": (65, 193),
    "semtimedop": (220, 192),
    "setns": (308, 268),
    "setpgid": (109, 154),
    "setpriority": (141, 140),
    "setrlimit": (160, 164),
    "setsid": (112, 157),
    "setxattr": (188, 5),
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "shmget": (29, 194),
    "socket": (41, 198),
    "socketpair": (53, 199),
    "syslog": (103, 116),
    "tgkill": (234, 131),
    "tkill": (200, 130),
    "truncate": (76, 45),
    "unshare": (272, 97),
    "userfaultfd": (323, 282),
    "utime": (132, None),
    "utimensat": (280, 88),
    "utimes": (235, None),
}

# From here on come io_uring, pidfd, clone3, openat2, whatever is added next, and the x32 range.
FIRST_NEW_NUMBER = 424


def supported() -> bool:
    return os.uname().sysname == "Linux" and os.uname().machine in ARCHITECTURES


@functools.cache
def program(signals_contained: bool) -> bytes:
    """Classic BPF. Unless something else contains signals, only the first process can be signalled."""
    machine = os.uname().machine
    column = ARCHITECTURES.index(machine)
    code = _instruction(_LOAD, _ARCHITECTURE_OFFSET)
    code += _instruction(_IF_EQUAL, _AUDIT_ARCHITECTURES[machine], skip_if_true=1)
    code += _returning(_KILL)
    code += _instruction(_LOAD, _NUMBER_OFFSET)
    for names, action in _rules(signals_contained):
        for name in names.split():
            number = NUMBERS[name][column]
            if number is not None:
                code += _when(_IF_EQUAL, number, action)
    code += _when(_IF_AT_LEAST, FIRST_NEW_NUMBER, _returning(_NO_SUCH_CALL))
    return code + _returning(_ALLOW)


def _rules(signals_contained: bool) -> list[tuple[str, bytes]]:
    """Names of calls, and the code that decides on them."""
    signals = _returning(_ALLOW) if signals_contained else _by_argument(0, [OWN_PID], _ALLOW, _DENY)
    return [
        (" ".join(_DENIED.values()), _returning(_DENY)),
        (_MISSING, _returning(_NO_SUCH_CALL)),
        (_UNSUPPORTED, _returning(_ERRNO | errno.EOPNOTSUPP)),
        (_IGNORED, _returning(_PRETEND)),
        ("prlimit64", _own_limits_but_the_stacks()),
        ("setrlimit", _by_argument(0, [_RLIMIT_STACK], _PRETEND, _ALLOW)),
        (_SIGNALS, signals),
        ("tkill", signals if signals_contained else _own_signals_only(signal_index=1)),
        ("tgkill", signals if signals_contained else _own_signals_only(signal_index=2)),
        ("clone", _by_argument(0, [0], _ALLOW, _DENY, mask=_NAMESPACE_FLAGS)),
        # A datagram pair could send anywhere.
        ("socketpair", _by_argument(1, list(_CONNECTED_SOCKETS.values()), _ALLOW, _DENY, mask=_SOCKET_TYPE_MASK)),
        ("ioctl", _by_argument(1, list(_HARMLESS_IOCTLS.values()), _ALLOW, _ERRNO | errno.ENOTTY)),
        ("fcntl", _by_argument(1, list(_DENIED_FCNTLS.values()), _DENY, _ALLOW)),
        ("open", _unless_unchecked(flags_index=1)),
        ("openat", _unless_unchecked(flags_index=2)),
        (_NEW_BUT_HARMLESS, _returning(_ALLOW)),
    ]


def _own_limits_but_the_stacks() -> bytes:
    """Contest code asks for an endless stack. It is told yes, and keeps the one that fits its memory limit.

    A call that sets a limit differs from one that reads it by its null pointer for the old limit.
    """
    own_process = _by_argument(0, [0, OWN_PID], _ALLOW, _DENY)
    low_half, high_half = (_instruction(_LOAD, _ARGUMENTS_OFFSET + 8 * 3 + half) for half in (0, 4))
    if_only_setting = low_half + _when(_IF_EQUAL, 0, high_half + _when(_IF_EQUAL, 0, _returning(_PRETEND)))
    return _instruction(_LOAD, _ARGUMENTS_OFFSET + 8) + _when(_IF_EQUAL, _RLIMIT_STACK, if_only_setting) + own_process


def _unless_unchecked(flags_index: int) -> bytes:
    """Before its version 3, Landlock lets a file be emptied by opening it with O_TRUNC and no right to write.

    Linux has two such modes: O_RDONLY, and 3, which neither reads nor writes and so needs no right at all.
    """
    flags = [os.O_RDONLY | os.O_TRUNC, _NEITHER_READ_NOR_WRITE, _NEITHER_READ_NOR_WRITE | os.O_TRUNC]
    return _by_argument(flags_index, flags, _DENY, _ALLOW, mask=os.O_TRUNC | _ACCESS_MODE)


def _own_signals_only(signal_index: int) -> bytes:
    """The filter cannot tell a fork's id from a stranger's, so it denies a fork the signal that `abort` sends itself.

    `abort` would then end in a segmentation fault. It gets SIGSYS instead, which the judge reports as SIGABRT.
    """
    code = _instruction(_LOAD, _ARGUMENTS_OFFSET)
    code += _when(_IF_EQUAL, OWN_PID, _returning(_ALLOW))
    return code + _by_argument(signal_index, [signal.SIGABRT], _TRAP, _DENY)


def _by_argument(index: int, values: list[int], then: int, otherwise: int, mask: int = 2**32 - 1) -> bytes:
    """Return `then` if the masked argument is one of the values."""
    code = _instruction(_LOAD, _ARGUMENTS_OFFSET + 8 * index)
    code += _instruction(_AND, mask)
    for value in values:
        code += _when(_IF_EQUAL, value, _returning(then))
    return code + _returning(otherwise)


def _when(test: int, value: int, action: bytes) -> bytes:
    return _instruction(test, value, skip_if_false=len(action) // 8) + action


def _returning(result: int) -> bytes:
    return _instruction(_RETURN, result)


def _instruction(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)
