"""Builds a package that rustc alone cannot, such as one with a library beside its program."""

from __future__ import annotations

import json
import shutil
from pathlib import Path

from ....model import JudgeError
from ...build import Build, ToolRun
from ...whole.recipe import PROGRAM, FailedBuild

_COPY = "package"
_FLAGS = ("--offline", "--quiet")


def with_cargo(build: Build, failed: FailedBuild) -> ToolRun:
    """Cargo writes beside the manifest, so it gets a copy of the files."""
    tree = build.tree
    manifest = tree.path_of(failed.manifest) if failed.manifest else None
    if manifest is None:
        return failed.run
    cargo = Path(build.toolchain.programs[0]).with_name("cargo")
    if not cargo.exists():
        if any(helper.name.endswith("lib.rs") for helper in build.helpers):
            raise JudgeError("a Rust package with a library needs Cargo beside rustc: apt install cargo")
        return failed.run

    copy = build.folder / _COPY
    tree.lay_out([build.source])
    for source in build.sources:
        if path := tree.path_of(source):
            build.write_source(f"{_COPY}/{path.relative_to(tree.root)}", source)
    settings = [f"RUSTC={build.toolchain.programs[0]}", "RUSTFLAGS=-Awarnings"]

    def run(action: str, *flags: str) -> ToolRun:
        place = ["--manifest-path", str(copy / manifest.relative_to(tree.root))]
        return build.run_tool([failed.command[0], *settings, str(cargo), action, *_FLAGS, *place, *flags])

    description = run("metadata", "--no-deps", "--format-version=1")
    if not description.succeeded:
        return description if "can't find crate" in failed.run.output else failed.run
    name = _program_of(build, description.output)
    if name is None:
        return failed.run
    built = run("build", "--release", "--message-format=short", "--target-dir=target", f"--bin={name}")
    if built.succeeded:
        shutil.move(build.folder / "target/release" / name, build.folder / PROGRAM)
    return built


def _program_of(build: Build, description: str) -> str | None:
    """Cargo's name for the program whose source is the main file."""
    main = build.tree.shortened(str(build.tree.path_of(build.source)))
    try:
        packages = json.loads(description)["packages"]
    except ValueError:
        return None
    targets = [target for package in packages for target in package["targets"] if target["kind"] == ["bin"]]
    return next((target["name"] for target in targets if target["src_path"] == f"{_COPY}/{main}"), None)
