"""Which files a confined process sees, as bubblewrap's mounts and as Landlock's rules."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Iterable

INSIDE = os.path.join(os.path.dirname(os.path.realpath(__file__)), "inside")
_SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/include"),
    *("/etc/ld.so.cache", "/etc/alternatives"),
)
_DEVICES = ("/dev/zero", "/dev/random", "/dev/urandom")
_KERNEL_FACTS = ("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu")


@functools.cache
def interpreter() -> str:
    """The judge's own Python, outside any virtual environment."""
    base = os.path.join(sys.base_prefix, "bin", "python{}.{}".format(*sys.version_info))
    return os.path.realpath(base if os.path.exists(base) else sys.executable)


def interpreter_paths() -> tuple[str, ...]:
    prefixes = dict.fromkeys((sys.base_prefix, os.path.realpath(sys.base_prefix)))
    return (interpreter(), *(os.path.join(prefix, lib) for prefix in prefixes for lib in ("lib", sys.platlibdir)))


def _within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def _outermost(paths: Iterable[str]) -> list[str]:
    kept: list[str] = []
    for path in sorted(set(paths), key=lambda path: (len(path), path)):
        if not any(_within(path, folder) for folder in kept):
            kept.append(path)
    return kept


@functools.lru_cache(maxsize=32)
def _layout(tools: tuple[str, ...], private: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The folders to show, and the real paths strictly inside them to hide again."""
    shown = _outermost(filter(os.path.exists, (*_SYSTEM, *interpreter_paths(), *tools)))
    real = {os.path.realpath(path) for path in shown}
    # Any installed copy of the judge holds the reference.
    libraries = (folder for folder in real if os.path.basename(folder).startswith("lib") and os.path.isdir(folder))
    pythons = [f"{folder}/{name}" for folder in libraries for name in os.listdir(folder) if name.startswith("python")]
    packages = [f"{python}/{kind}-packages" for python in pythons for kind in ("site", "dist")]
    secrets = {os.path.realpath(path) for path in (*private, *packages) if os.path.exists(path)}
    hidden = (path for path in secrets if path not in real and any(_within(path, folder) for folder in real))
    return shown, _outermost(hidden)


def mounts(tools: tuple[str, ...], private: tuple[str, ...], readable: Iterable[str], folder: str) -> list[str]:
    shown, hidden = _layout(tools, private)
    arguments = ["--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev"]
    masks = []
    for path in shown:
        real = os.path.realpath(path)
        arguments += ["--ro-bind", real, path]
        masks += [path + secret[len(real) :] for secret in hidden if _within(secret, real)]
    for mask in masks:
        arguments += ["--tmpfs", mask] if os.path.isdir(mask) else ["--ro-bind", os.devnull, mask]
    for path in (INSIDE, *readable):
        arguments += ["--ro-bind", path, path]
    arguments += ["--bind", folder, folder]
    for path in (*filter(os.path.isdir, masks), "/dev", "/"):
        arguments += ["--remount-ro", path]
    return arguments


def rules(
    tools: tuple[str, ...], private: tuple[str, ...], readable: Iterable[str], folder: str
) -> dict[str, list[str]]:
    """Landlock can only allow, so a folder that holds something hidden is allowed child by child."""
    shown, hidden = _layout(tools, private)
    allowed, listable = [*readable, *_DEVICES, *_KERNEL_FACTS], []
    waiting = _outermost(map(os.path.realpath, shown))
    while waiting:
        path = waiting.pop()
        if not any(_within(secret, path) for secret in hidden):
            allowed.append(path)
        elif path not in hidden:
            listable.append(path)
            waiting += [entry.path for entry in os.scandir(path) if not entry.is_symlink()]
    return {"readable": allowed, "listable": listable, "writable": [folder, os.devnull]}
