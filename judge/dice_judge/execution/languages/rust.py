"""Rust with its standard library, as a whole program. Cargo builds a package that rustc alone cannot."""

from __future__ import annotations

import json
import shutil
from pathlib import Path

from ...model import JudgeError
from ...problem.signatures.signature import Signature
from ...problem.types import Notation
from ..building.build import Build, ToolRun
from ..building.likely_bugs import CONSTANT_CONDITION, NO_EFFECT, Rule, Warnings
from ..building.recipe import PROGRAM, FailedBuild, Recipe
from ..building.stubs import Template
from ..language import Language, WholeProgram
from ..reading.parsing import Grammar
from ..reading.source import SLASH_COMMENTS, Syntax

_NOTATION = Notation({"int": "i32", "long": "i64", "double": "f64", "boolean": "bool"}, array_type="Vec<{item}>")
_FRAME = """\
#![allow(non_snake_case, unused_variables)]

$solution

fn readLine() -> String {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    line.trim_end_matches(&['\\r', '\\n'][..]).to_string()
}

fn main() {
    $body
}
"""
TEMPLATE = Template(
    frame=_FRAME,
    notation=_NOTATION,
    read_line="readLine()",
    split="let inputLine = $line;\nlet inputWords: Vec<&str> = inputLine.split_whitespace().collect();",
    word_count="inputWords.len()",
    parse=dict.fromkeys(("usize", "int", "long", "double", "boolean", "char", "String"), "$word.parse().unwrap()"),
    letter="inputLine.as_bytes()[$index] as char",
    length_type="usize",
    scalar="let $name: $type = $value;",
    array="let $name: $type = (0..$count).map(|at| $value).collect();",
    call="let answer = $function($arguments);",
    print_scalar='println!("{}", $value);',
    print_array='for item in $array {\n    print!("{}{}", $value, $separator);\n}',
    rows="let mut $name: $type = Vec::new();\nfor _ in 0..$count {\n    $body\n    $name.push($row);\n}",
    each_row="for $row in $array {\n    $body\n}",
    end_row="println!();",
    as_length="($name as usize)",
)

_MANIFEST = "Cargo.toml"
_COPY = "package"
_FLAGS = ("--offline", "--quiet")


def function(signature: Signature) -> str:
    parameters = ", ".join(f"{param.name}: {param.type.spelling(_NOTATION)}" for param in signature.params)
    returns = signature.returns.spelling(_NOTATION)
    return f"fn {signature.target.method}({parameters}) -> {returns} {{\n    Default::default()\n}}\n"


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


_LITERALS = r"""\br(#*)".*?(?:"\2|\Z)|"(?:[^"\\]|\\.)*"?|'(?:[^'\\\n]|\\.\w{0,2})'"""  # A lifetime is none.
_LINTS = "-Awarnings --force-warn=unused-must-use --force-warn=unused-comparisons"
_WARNINGS = Warnings(
    r"^(?P<file>[^:\n]+):(?P<line>\d+):\d+: warning: (?P<text>.*?)(?:: .*)?$",
    [Rule(r"unused (comparison|\w+ operation)", NO_EFFECT), Rule("comparison is useless", CONSTANT_CONDITION)],
)
_RECIPE = Recipe(
    build=f"rustc --edition=2021 -O -Cstrip=debuginfo {_LINTS} --error-format=short -o {{program}} {{main}}",
    error=r"^(?P<file>[^:\n]+):(?P<line>\d+):\d+: error(?:\[\w+\])?: (?P<text>.*)",
    home="--print sysroot",
    manifest=_MANIFEST,
    second_try=with_cargo,
)
_GRAMMAR = Grammar(
    "tree_sitter_rust",
    functions=("function_item",),
    classes=("struct_item", "enum_item"),
    imports=("use_declaration", "mod_item"),
)
_RESERVED = (
    "_ Err None Ok Self Some abstract as async await become box break const continue crate do dyn else enum extern "
    "false final fn for if impl in let loop macro match mod move mut override priv pub ref return self static "
    "struct super trait true try type typeof unsafe unsized use virtual where while yield"
)

LANGUAGE = Language(
    name="rust",
    title="Rust",
    suffixes=(".rs",),
    install="install rustc 1.58 or later (apt install rustc, or brew install rust)",
    find=_RECIPE.find,
    program=WholeProgram(
        _RECIPE.compile,
        template=TEMPLATE,
        message=r"panicked at (?:.*:\d+:\d+:\n|')(?P<text>.*?)(?:', .*:\d+:\d+)?$",
        frame=r"(?P<file>[^\s/]+\.rs):(?P<line>\d{1,9}):\d",
    ),
    stub=function,
    syntax=Syntax(f"{SLASH_COMMENTS}|{_LITERALS}", _GRAMMAR.outline),
    reserved=_RESERVED,
    marks=(r"\bfn \w+\(", r"\blet mut\b", r"\bprintln!|^use std::"),
    manifest=_MANIFEST,
    warnings=_WARNINGS,
    out_of_memory=rb"memory allocation of \d+ bytes failed",
    stack_overflow=b"has overflowed its stack",
)
