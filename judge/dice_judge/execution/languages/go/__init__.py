"""Go with its standard library, as a whole program."""

import re
from signal import SIGQUIT

from ...build import Build, ToolRun
from ...language import Interruption
from ...source.recognising import QUOTED, SLASH_COMMENTS
from ...whole.recipe import PROGRAM, FailedBuild, Recipe
from .writing import TEMPLATE, function

_MANIFEST = "go.mod"
_AS_GOPATH = "GO111MODULE=off"
_AS_MODULE = ("GO111MODULE=on", "GOPROXY=off", "GOFLAGS=-buildvcs=false")


def _as_module(build: Build, failed: FailedBuild) -> ToolRun:
    """The student's go.mod may want a newer Go, or libraries that no file uses. So only the module's name is kept."""
    if failed.manifest is None:
        return failed.run
    name = re.search(r'^\s*module\s+"?(\w[^\s"]*)', failed.manifest.text, re.MULTILINE)
    path = build.tree.path_of(failed.manifest)
    if name is None or path is None:
        return failed.run
    made = build.folder / _MANIFEST
    made.unlink(missing_ok=True)
    if not build.run_tool([*build.toolchain.programs, "mod", "init", name[1]]).succeeded:
        return failed.run
    made.replace(path)
    changes = {_AS_GOPATH: _AS_MODULE, PROGRAM: [str(build.folder / PROGRAM)]}
    command = [new for word in failed.command for new in changes.get(word, [word])]
    return build.run_tool(["/bin/sh", "-c", 'cd "$0" && exec "$@"', str(path.parent), *command])


LANGUAGE = Recipe(
    title="Go",
    suffixes=(".go",),
    install="install Go 1.18 or later (apt install golang-go, or brew install go)",
    build="go build -p 2 -ldflags=-w -o {program} {main} {helpers}",
    error=r"^(?P<file>[^:\n]+\.go):(?P<line>\d+):(?:\d+:)? (?P<text>.*)",
    home="env GOROOT",
    environment={"CGO_ENABLED": "0", "GO111MODULE": "off", "GOTOOLCHAIN": "local"},
    library_cache=".cache/go-build",
    syntax=f"{SLASH_COMMENTS}|`[^`]*`?|{QUOTED}",
    marks=(r"^package main\b", r"^func \w+\(", r":=", r"\bfmt\."),
    message=r"^(?:panic|fatal error): (?P<text>.*)",
    frame=r"^\t(?:.*/)?(?P<file>[^/\n]+\.go):(?P<line>\d{1,9})",
    out_of_memory=b"runtime: out of memory",
    stack_overflow=b"goroutine stack exceeds",
    manifest=_MANIFEST,
    second_try=_as_module,
    template=TEMPLATE,
    function=function,
    interruption=Interruption(SIGQUIT),
).language
