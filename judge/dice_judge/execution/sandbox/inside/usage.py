"""What a process group uses right now."""

from __future__ import annotations

import os

HAS_PROC = os.path.exists("/proc/self/stat")
_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
_BYTES_PER_ENTRY = 16 * 1024  # Each file and folder counts this much more, so that their number is bounded.
MAX_DEPTH = 50  # Files may be nested this deep. The time to walk them grows with the square of that.


class Member:
    def __init__(self, pid: int, cpu: float, resident: int, threads: int, runnable: bool) -> None:
        self.pid = pid
        self.cpu = cpu  # These seconds include those of the children that it has waited for.
        self.resident = resident
        self.threads = threads
        self.runnable = runnable


def members(group: int) -> list[Member]:
    return _from_proc(group) if HAS_PROC else from_ps(group)


def other_group_in(session: int) -> int | None:
    """Seen from outside, the command's group is the one that the supervisor's session has besides its own."""
    for pid in (int(name) for name in (os.listdir("/proc") if HAS_PROC else ()) if name.isdigit()):
        try:
            if os.getsid(pid) == session != os.getpgid(pid):
                return os.getpgid(pid)
        except OSError:
            continue
    return None


def _from_proc(group: int) -> list[Member]:
    pids = [int(name) for name in os.listdir("/proc") if name.isdigit()]
    # The leader comes first, so that a child reaped during the scan is missed once rather than counted twice.
    pids.sort(key=lambda pid: pid != group)
    found = []
    for pid in pids:
        try:
            if os.getpgid(pid) != group:
                continue
            member = _read_stat(pid, f"/proc/{pid}")
        except (OSError, IndexError):
            continue  # It has just ended.
        if member.threads > 1:
            _look_at_threads(member)
        found.append(member)
    return found


def _read_stat(pid: int, folder: str) -> Member:
    # The command's name may hold anything, so the fields are counted from its end: 0 is field 3 of proc_pid_stat(5).
    fields = _read(f"{folder}/stat").rpartition(b")")[2].split()
    return Member(
        pid,
        cpu=sum(map(int, fields[11:15])) / _TICKS_PER_SECOND,
        resident=int(fields[21]) * _PAGE_BYTES,
        threads=int(fields[17]),
        runnable=fields[0] in b"RD",
    )


def _look_at_threads(member: Member) -> None:
    """Any thread may be the one that runs, and a first thread that has exited reports no memory."""
    folder = f"/proc/{member.pid}/task"
    try:
        for name in os.listdir(folder):
            if member.runnable and member.resident:
                return
            thread = _read_stat(member.pid, f"{folder}/{name}")
            member.runnable = member.runnable or thread.runnable
            member.resident = thread.resident
    except (OSError, IndexError):
        member.runnable = True  # A thread has just ended, so it ran.


def from_ps(group: int) -> list[Member]:
    """For systems without /proc."""
    import subprocess

    found = []
    command = ["ps", "-A", "-o", "pid=", "-o", "pgid=", "-o", "time=", "-o", "rss=", "-o", "state="]
    for line in subprocess.check_output(command, text=True, env={"PATH": os.defpath}).splitlines():
        pid, pgid, clock, kibibytes, state = line.split()
        if int(pgid) == group:
            found.append(Member(int(pid), _seconds(clock), int(kibibytes) * 1024, 1, state[0] in "RDU"))
    return found


def _seconds(clock: str) -> float:
    """The seconds in a time such as 1:02:03.5."""
    seconds = 0.0
    for part in clock.split(":"):
        seconds = 60 * seconds + float(part)
    return seconds


def exceeds_memory(leader: int, group: list[Member], limit: int) -> bool:
    """One member alone, or all together but the leader, which may be the driver of a forked case."""
    if any(member.resident > limit for member in group):
        return True
    # Forks share their pages, so the plain sum is only a bound. But reading a share walks all of a process's pages.
    others = [member for member in group if member.pid != leader]
    if sum(member.resident for member in others) <= limit:
        return False
    return sum(map(_share_of_memory, others)) > limit


def _share_of_memory(member: Member) -> int:
    try:
        return _bytes_after(b"\nPss:", f"/proc/{member.pid}/smaps_rollup")
    except (OSError, IndexError) as error:
        is_gone = isinstance(error, ProcessLookupError) or not os.path.exists(f"/proc/{member.pid}")
        if HAS_PROC and is_gone:
            return 0
        return member.resident  # So hiding its pages gains it nothing.


def exceeds_disk(folder: str, pids: list[int], limit: int) -> bool:
    used = _deleted_but_open(pids)
    waiting = [(folder, 0)]
    while waiting:
        path, depth = waiting.pop()
        try:
            for entry in os.scandir(path):
                used += _BYTES_PER_ENTRY + entry.stat(follow_symlinks=False).st_blocks * 512
                if used > limit or depth == MAX_DEPTH:
                    return True
                if entry.is_dir(follow_symlinks=False):
                    waiting.append((entry.path, depth + 1))
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True  # A folder that was made unreadable, or is too long to name, could hide anything.
    return used > limit


def _deleted_but_open(pids: list[int]) -> int:
    sizes = {}
    for pid in pids:
        try:
            for entry in os.scandir(f"/proc/{pid}/fd"):
                status = entry.stat()
                if status.st_nlink == 0:
                    sizes[status.st_ino] = status.st_blocks * 512
        except OSError:
            continue
    return sum(sizes.values())


def _bytes_after(label: bytes, path: str) -> int:
    kibibytes = _read(path).partition(label)[2].split()[0]
    return int(kibibytes) * 1024


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read(8192)
