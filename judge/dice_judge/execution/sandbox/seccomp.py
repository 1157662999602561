"""The system call filter. It closes what namespaces and Landlock leave open, and is the same at both levels."""

from __future__ import annotations

import errno
import functools
import os
import struct

from .inside.confine import OWN_PID

_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}  # column below, AUDIT_ARCH value

# name=x86_64/aarch64; "-" where an architecture has no such call.
_DENIED = """
    socket=41/198 connect=42/203 bind=49/200
    setsid=112/157 setpgid=109/154 unshare=272/97 setns=308/268 mount=165/40
    ptrace=101/117 process_vm_readv=310/270 process_vm_writev=311/271 kcmp=312/272
    setpriority=141/140 ioprio_set=251/30 migrate_pages=256/238 move_pages=279/239
    chmod=90/- fchmod=91/52 fchmodat=268/53 chown=92/- fchown=93/55 lchown=94/- fchownat=260/54
    utime=132/- utimes=235/- futimesat=261/- utimensat=280/88 truncate=76/45
    setxattr=188/5 lsetxattr=189/6 fsetxattr=190/7 removexattr=197/14 lremovexattr=198/15 fremovexattr=199/16
    shmget=29/194 shmat=30/196 shmctl=31/195 semget=64/190 semop=65/193 semctl=66/191 semtimedop=220/192
    msgget=68/186 msgsnd=69/189 msgrcv=70/188 msgctl=71/187 mq_open=240/180 mq_unlink=241/181
    add_key=248/217 request_key=249/218 keyctl=250/219 syslog=103/116
    bpf=321/280 perf_event_open=298/241 userfaultfd=323/282 inotify_add_watch=254/27 fanotify_init=300/262
"""
_MISSING = "fallocate=285/47 memfd_create=319/279"  # callers cope with a kernel that lacks them
# These report success and do nothing, since runtimes complain when they fail.
_IGNORED = "sched_setaffinity=203/122 sched_setparam=142/118 sched_setscheduler=144/119 sched_setattr=314/274"
_SIGNALS = "kill=62/129 tkill=200/130 tgkill=234/131 rt_sigqueueinfo=129/138 rt_tgsigqueueinfo=297/240"
_FIRST_NEW_CALL = 424  # io_uring, pidfd, clone3, openat2 and whatever comes next; the x32 range too
_NEW_BUT_HARMLESS = (436, 439, 441)  # close_range, faccessat2, epoll_pwait2
_NAMESPACE_FLAGS = 0x7E020000
_HARMLESS_IOCTLS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # TCGETS, TIOCGWINSZ, FIO*
_OWNER_FCNTLS = (8, 15, 1024)  # F_SETOWN and F_SETOWN_EX aim SIGIO at a process; F_SETLEASE stalls readers

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_ALLOW, _ERRNO, _KILL = 0x7FFF0000, 0x00050000, 0x80000000
_DENY = _ERRNO | errno.EPERM


def supported() -> bool:
    return os.uname().sysname == "Linux" and os.uname().machine in _ARCHITECTURES


def _op(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, value)


def _by_argument(index: int, values: tuple[int, ...], then: int, otherwise: int, mask: int = 2**32 - 1) -> bytes:
    tests = b"".join(_op(_IF_EQUAL, value, 0, 1) + _op(_RETURN, then) for value in values)
    return _op(_LOAD, 16 + 8 * index) + _op(_AND, mask) + tests + _op(_RETURN, otherwise)


@functools.cache
def program(signals_contained: bool) -> bytes:
    """Classic BPF. Unless something else contains signals, only the first process can be signalled."""
    column, architecture = _ARCHITECTURES[os.uname().machine]
    read_only_truncate = ((os.O_TRUNC,), _DENY, _ALLOW, os.O_TRUNC | os.O_ACCMODE)  # open before Landlock 3
    rules = {
        _DENIED: _op(_RETURN, _DENY),
        _MISSING: _op(_RETURN, _ERRNO | errno.ENOSYS),
        _IGNORED: _op(_RETURN, _ERRNO),
        "prlimit64=302/261": _by_argument(0, (0, OWN_PID), _ALLOW, _DENY),
        _SIGNALS: _op(_RETURN, _ALLOW) if signals_contained else _by_argument(0, (OWN_PID,), _ALLOW, _DENY),
        "clone=56/220": _by_argument(0, (0,), _ALLOW, _DENY, _NAMESPACE_FLAGS),
        "socketpair=53/199": _by_argument(1, (1,), _ALLOW, _DENY, 0xF),  # a datagram pair could send anywhere
        "ioctl=16/29": _by_argument(1, _HARMLESS_IOCTLS, _ALLOW, _ERRNO | errno.ENOTTY),
        "fcntl=72/25": _by_argument(1, _OWNER_FCNTLS, _DENY, _ALLOW),
        "open=2/-": _by_argument(1, *read_only_truncate),
        "openat=257/56": _by_argument(2, *read_only_truncate),
    }
    code = _op(_LOAD, 4) + _op(_IF_EQUAL, architecture, 1, 0) + _op(_RETURN, _KILL) + _op(_LOAD, 0)
    for calls, action in rules.items():
        for call in calls.split():
            if (number := call.split("=")[1].split("/")[column]) != "-":
                code += _op(_IF_EQUAL, int(number), 0, len(action) // 8) + action
    for harmless in _NEW_BUT_HARMLESS:
        code += _op(_IF_EQUAL, harmless, 0, 1) + _op(_RETURN, _ALLOW)
    code += _op(_IF_AT_LEAST, _FIRST_NEW_CALL, 0, 1) + _op(_RETURN, _ERRNO | errno.ENOSYS)
    return code + _op(_RETURN, _ALLOW)
