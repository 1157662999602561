"""Rust with rustc and its standard library, as a whole program."""

from ...source.recognising import SLASH_COMMENTS
from ...whole.recipe import Recipe
from .cargo import with_cargo
from .writing import TEMPLATE, function

_LITERALS = r"""\br(#*)".*?(?:"\2|\Z)|"(?:[^"\\]|\\.)*"?|'(?:[^'\\\n]|\\.\w{0,2})'"""  # A lifetime is none.

LANGUAGE = Recipe(
    title="Rust",
    suffixes=(".rs",),
    install="install rustc 1.58 or later (apt install rustc, or brew install rust)",
    build="rustc --edition=2021 -O -Cstrip=debuginfo -Awarnings --error-format=short -o {program} {main}",
    error=r"^(?P<file>[^:\n]+):(?P<line>\d+):\d+: error(?:\[\w+\])?: (?P<text>.*)",
    home="--print sysroot",
    syntax=f"{SLASH_COMMENTS}|{_LITERALS}",
    marks=(r"\bfn \w+\(", r"\blet mut\b", r"\bprintln!|^use std::"),
    message=r"panicked at (?:.*:\d+:\d+:\n|')(?P<text>.*?)(?:', .*:\d+:\d+)?$",
    frame=r"(?P<file>[^\s/]+\.rs):(?P<line>\d{1,9}):\d",
    out_of_memory=rb"memory allocation of \d+ bytes failed",
    stack_overflow=b"has overflowed its stack",
    manifest="Cargo.toml",
    second_try=with_cargo,
    template=TEMPLATE,
    function=function,
).language
