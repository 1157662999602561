"""The user's toolchains.yaml: flags and libraries, another Python, and languages of their own.

It says which programs run and what the sandbox shows. So it comes only from the user's settings, or from the command.
"""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from ...files import digest, read_bounded
from ...model import FORMAT, JudgeError
from ...records import record

if TYPE_CHECKING:
    from ...problem.yaml_nodes import Node

_KEYS = {"c": ("flags", "include"), "cpp": ("flags", "include"), "python": ("interpreter",)}
_NAME = r"[a-z][a-z0-9_+#-]{0,29}"
_PLACEHOLDERS = ("{main}", "{program}")


@record
class Entry:
    """What the file says of one language. Its paths are absolute."""

    flags: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    interpreter: str = ""
    endings: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    run: tuple[str, ...] = ()


_entries: dict[str, Entry] = {}


@functools.cache
def built_in_names() -> list[str]:
    return sorted(path.stem for path in (Path(__file__).parents[1] / "languages").glob("[!_.]*"))


def default_file() -> Path:
    """A relative XDG_CONFIG_HOME does not count, as its specification says."""
    home = os.environ.get("XDG_CONFIG_HOME", "")
    return Path(home if os.path.isabs(home) else os.path.expanduser("~/.config"), "dice-judge", "toolchains.yaml")


def use_toolchains(path: Path | None) -> None:
    """From now on, this process finds its languages by this file, or else by the default one."""
    if path is None and default_file().is_absolute() and default_file().exists():
        path = default_file()
    entries = _read(path) if path else {}
    if entries != _entries:  # On a cluster, another thread may be judging by the same entries.
        _entries.clear()
        _entries.update(entries)
    toolchains_mark.cache_clear()


def refuse_toolchains_in(uploads: Iterable[Path], path: Path | None) -> None:
    file = path or default_file()
    for upload in uploads:
        if file.exists() and any(one.is_relative_to(upload.resolve()) for one in (file.resolve(), file.absolute())):
            raise JudgeError(f"{file}: it lies in {upload}, so a student could have written it; keep yours elsewhere")


def entries() -> Mapping[str, Entry]:
    return _entries


def entry_for(language: str) -> Entry:
    return _entries.get(language, Entry())


def toolchains_as_file() -> str:
    """For a worker on another machine."""
    import json
    import shlex

    file: dict[str, object] = {"format": FORMAT}
    for name, entry in _entries.items():
        fields = {**vars(entry), "build": shlex.join(entry.build), "run": shlex.join(entry.run)}
        file[name] = {key: value for key, value in fields.items() if value}
    return json.dumps(file, ensure_ascii=False)


@functools.cache
def toolchains_mark() -> str:
    """It changes with the file's meaning, and with any file in an included folder. With no entry, it is empty."""
    stamps = []
    for top in (folder for entry in _entries.values() for folder in entry.include):
        for folder, inner, names in os.walk(top):
            inner[:] = sorted(name for name in inner if not name.startswith("."))
            statuses = {path: os.stat(path) for name in sorted(names) if os.path.isfile(path := f"{folder}/{name}")}
            stamps += [(path, status.st_size, status.st_mtime_ns) for path, status in statuses.items()]
    return digest(sorted(_entries.items()), stamps) if _entries else ""


def _read(path: Path) -> dict[str, Entry]:
    from ...problem import yaml_nodes

    root = yaml_nodes.parse_with_cache(str(path), read_bounded(path, yaml_nodes.MAX_BYTES), may_be_empty=True)
    fields = dict(root.mapping("the toolchains"))
    if (version := fields.pop("format", None)) and version.text("format") != str(FORMAT):
        raise version.error(f"this judge reads format {FORMAT}")
    return {name: _entry(name, node, path.absolute().parent) for name, node in fields.items()}


def _entry(name: str, node: Node, folder: Path) -> Entry:
    if name in built_in_names() and name not in _KEYS:
        raise node.error(f"{name} takes no settings; for another command, add a language under a name of your own")
    if name not in built_in_names() and not (re.fullmatch(_NAME, name) and "run" in node.mapping(name)):
        raise node.error(f"`{name}` is none of {', '.join(_KEYS)}, nor a name in small letters with a `run` command")
    fields = (
        node.fields(name, [], _KEYS[name])
        if name in _KEYS
        else node.fields(name, ["endings", "run"], ["build", "include"])
    )

    def words(key: str) -> tuple[str, ...]:
        return _words(fields[key], key) if key in fields else ()

    def found(key: str, text: str, is_program: bool = False) -> str:
        """A program's bare name is sought on PATH. Any other path starts at the file's own folder."""
        if is_program and "/" not in text:
            return text
        path = os.path.normpath(folder / os.path.expanduser(text))
        if not (os.path.isfile(path) if is_program else os.path.isdir(path)):
            raise fields[key].error(f"{key} names {path}, which is no {'file' if is_program else 'folder'}")
        return path

    def command(key: str) -> tuple[str, ...]:
        first, *rest = words(key) or ("",)
        for unknown in set(re.findall(r"\{\w+\}", " ".join(words(key)))).difference(_PLACEHOLDERS):
            raise fields[key].error(f"{key} has {unknown}; known: {', '.join(_PLACEHOLDERS)}")
        return (first if "{" in first else found(key, first, is_program=True), *rest) if first else ()

    endings = tuple(ending.lower() for ending in words("endings"))
    if name not in _KEYS and not (words("run") and endings and all(re.fullmatch(r"\.[\w+]+", one) for one in endings)):
        raise node.error(f"{name} needs a `run` command, and `endings` such as [.kt]")
    interpreter = fields["interpreter"].text("interpreter") if "interpreter" in fields else ""
    return Entry(
        flags=words("flags"),
        include=tuple(os.path.realpath(found("include", text)) for text in words("include")),
        interpreter=interpreter and found("interpreter", interpreter, is_program=True),
        endings=endings,
        build=command("build"),
        run=command("run"),
    )


def _words(node: Node, key: str) -> tuple[str, ...]:
    """A list, or one text that is split as a shell would split it. No shell ever runs."""
    import shlex

    if isinstance(node.content, dict):
        raise node.error(f"{key} must be a text or a list; put quotes around one that starts with a brace")
    try:
        words = (
            shlex.split(node.content.replace("\xa0", " "))
            if isinstance(node.content, str)
            else [one.text(key) for one in node.content]
        )
    except ValueError as error:
        raise node.error(f"{key}: {error}") from error
    for sign in {"&&", "|", ";", "<", ">"}.intersection(words):
        raise node.error(f"{key} has `{sign}`, but no shell runs it; write `sh -c '...'`")
    return tuple(words)
