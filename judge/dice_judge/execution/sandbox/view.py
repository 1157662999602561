"""Which files a confined process sees, as bubblewrap's mounts and as Landlock's rules."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Iterable, Sequence

from ...records import record

INSIDE = os.path.join(os.path.dirname(os.path.realpath(__file__)), "inside")
_SYSTEM_FOLDERS = ("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/include")
_SYSTEM_SETTINGS = ("/etc/ld.so.cache", "/etc/alternatives")
_DEVICES = ("/dev/zero", "/dev/random", "/dev/urandom")
_KERNEL_FACTS = ("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu")


@record
class View:
    tools: tuple[str, ...]  # A toolchain needs these paths besides the system's own.
    private: tuple[str, ...]  # These stay hidden, even inside a folder that is shown.
    readable: list[str]
    writable: str
    pipes: Sequence[str] = ()  # A mount that is read-only does not keep a process from writing to these.

    def mounts(self) -> list[str]:
        """The arguments for bubblewrap."""
        shown, hidden = _layout(self.tools, self.private)
        arguments = ["--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev"]
        masks = []
        for path in shown:
            real = os.path.realpath(path)
            arguments += ["--ro-bind", real, path]
            masks += [path + secret.removeprefix(real) for secret in hidden if _within(secret, real)]
        for mask in masks:
            arguments += ["--tmpfs", mask] if os.path.isdir(mask) else ["--ro-bind", os.devnull, mask]
        for path in (INSIDE, *self.readable):
            arguments += ["--ro-bind", path, path]
        arguments += ["--bind", self.writable, self.writable]
        for path in (*filter(os.path.isdir, masks), "/dev", "/"):
            arguments += ["--remount-ro", path]
        return arguments

    def rules(self) -> dict[str, list[str]]:
        """Landlock can only allow, so a folder that holds something hidden is allowed child by child."""
        shown, hidden = _layout(self.tools, self.private)
        readable = [*self.readable, *_DEVICES, *_KERNEL_FACTS]
        listable = []
        waiting = _outermost(map(os.path.realpath, shown))
        while waiting:
            path = waiting.pop()
            if not any(_within(secret, path) for secret in hidden):
                readable.append(path)
            elif path not in hidden:
                listable.append(path)
                waiting += [entry.path for entry in os.scandir(path) if not entry.is_symlink()]
        return {"readable": readable, "listable": listable, "writable": [self.writable, os.devnull, *self.pipes]}


@functools.cache
def interpreter() -> str:
    """The judge's own Python, outside any virtual environment."""
    base = os.path.join(sys.base_prefix, "bin", f"python{sys.version_info.major}.{sys.version_info.minor}")
    return os.path.realpath(base if os.path.exists(base) else sys.executable)


def _interpreter_paths() -> list[str]:
    paths = [interpreter()]
    for prefix in (sys.base_prefix, os.path.realpath(sys.base_prefix)):
        paths += [os.path.join(prefix, "lib"), os.path.join(prefix, sys.platlibdir)]
    return paths


@functools.lru_cache(maxsize=32)
def _layout(tools: tuple[str, ...], private: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The folders to show, and the real paths strictly inside them to hide again."""
    wanted = (*_SYSTEM_FOLDERS, *_SYSTEM_SETTINGS, *_interpreter_paths(), *tools)
    shown = _outermost(filter(os.path.exists, wanted))
    real_folders = set(map(os.path.realpath, shown))
    hidden = []
    # The user's own Python may import its packages, but not a copy of the judge among them.
    packages = [folder for folder in _package_folders(real_folders) if os.path.realpath(folder) not in tools]
    judges = [f"{folder}/dice_judge" for folder in tools if folder.endswith("-packages")]
    for path in filter(os.path.exists, (*private, *packages, *judges)):
        secret = os.path.realpath(path)
        if secret not in real_folders and any(_within(secret, folder) for folder in real_folders):
            hidden.append(secret)
    return shown, _outermost(hidden)


def _package_folders(folders: Iterable[str]) -> list[str]:
    """Where Python's packages may be installed. Any installed copy of the judge holds the reference."""
    found = []
    for folder in folders:
        if os.path.basename(folder).startswith("lib") and os.path.isdir(folder):
            for name in os.listdir(folder):
                if name.startswith("python"):
                    found += [f"{folder}/{name}/site-packages", f"{folder}/{name}/dist-packages"]
    return found


def _outermost(paths: Iterable[str]) -> list[str]:
    kept: list[str] = []
    for path in sorted(set(paths), key=lambda path: (len(path), path)):
        if not any(_within(path, folder) for folder in kept):
            kept.append(path)
    return kept


def _within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")
