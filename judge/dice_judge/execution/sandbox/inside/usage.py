"""What a process group uses right now."""

from __future__ import annotations

import os

HAS_PROC = os.path.exists("/proc/self/stat")
_TICK, _PAGE = os.sysconf("SC_CLK_TCK"), os.sysconf("SC_PAGE_SIZE")


class Member:
    def __init__(self, pid: int, cpu: float, resident: int, threads: int, runnable: bool) -> None:
        self.pid, self.cpu, self.resident, self.threads, self.runnable = pid, cpu, resident, threads, runnable


def members(group: int) -> list[Member]:
    return _from_proc(group) if HAS_PROC else from_ps(group)


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read(8192)


def _stat(folder: str) -> list[bytes]:
    return _read(f"{folder}/stat").rpartition(b")")[2].split()  # field 3 of proc_pid_stat(5) onwards


def _from_proc(group: int) -> list[Member]:
    found = []
    # Parents first, so that a child reaped during the scan is missed once rather than counted twice.
    for pid in sorted(map(int, filter(str.isdigit, os.listdir("/proc"))), key=lambda pid: pid != group):
        try:
            if os.getpgid(pid) != group:
                continue
            fields = _stat(f"/proc/{pid}")
            cpu, resident, threads = (sum(map(int, fields[11:15])) / _TICK, int(fields[21]) * _PAGE, int(fields[17]))
        except (OSError, IndexError):
            continue  # it has just ended
        found.append(Member(pid, cpu, resident, threads, fields[0] in b"RD"))
        try:
            for task in os.listdir(f"/proc/{pid}/task") if threads > 1 else ():
                if found[-1].runnable and found[-1].resident:
                    break
                fields = _stat(f"/proc/{pid}/task/{task}")
                found[-1].runnable |= fields[0] in b"RD"
                found[-1].resident = int(fields[21]) * _PAGE  # a leader that has exited reports none
        except (OSError, IndexError):
            found[-1].runnable = True
    return found


def from_ps(group: int) -> list[Member]:
    """For systems without /proc."""
    import subprocess

    found = []
    command = ["ps", "-A", "-o", "pid=", "-o", "pgid=", "-o", "time=", "-o", "rss=", "-o", "state="]
    for line in subprocess.check_output(command, text=True, env={"PATH": os.defpath}).splitlines():
        pid, pgid, clock, resident, state = line.split()
        if int(pgid) == group:
            cpu = sum(float(part) * 60**place for place, part in enumerate(reversed(clock.split(":"))))
            found.append(Member(int(pid), cpu, int(resident) * 1024, 1, state[0] in "RDU"))
    return found


def exceeds_memory(leader: int, group: list[Member], limit: int) -> bool:
    """One member alone, or all together but the leader, which may be the driver of a forked case."""
    if any(member.resident > limit for member in group):
        return True
    # Forks share their pages, so the plain sum is only a bound. But reading a share walks all of a process's pages.
    others = [member for member in group if member.pid != leader]
    return sum(member.resident for member in others) > limit and sum(map(_share, others)) > limit


def _share(member: Member) -> int:
    try:
        return int(_read(f"/proc/{member.pid}/smaps_rollup").partition(b"\nPss:")[2].split()[0]) * 1024
    except (OSError, IndexError) as error:
        ended = HAS_PROC and (isinstance(error, ProcessLookupError) or not os.path.exists(f"/proc/{member.pid}"))
        return 0 if ended else member.resident  # hiding its pages gains it nothing


def peak_resident(pid: int) -> int:
    try:
        return int(_read(f"/proc/{pid}/status").partition(b"VmHWM:")[2].split()[0]) * 1024
    except (OSError, IndexError):
        return 0


def exceeds_disk(folder: str, pids: list[int], limit: int) -> bool:
    """Counts files that are deleted but open too, and 16 KiB for each entry, so that their number is bounded."""
    used, waiting = 0, [folder]
    while waiting and used <= limit:
        try:
            for entry in os.scandir(waiting.pop()):
                used += 16384 + entry.stat(follow_symlinks=False).st_blocks * 512
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True  # a folder made unreadable, or too deep to name, could hide anything
    deleted = {}
    for pid in pids:
        try:
            for entry in os.scandir(f"/proc/{pid}/fd"):
                if (status := entry.stat()).st_nlink == 0:
                    deleted[status.st_ino] = status.st_blocks * 512
        except OSError:
            continue
    return used + sum(deleted.values()) > limit
