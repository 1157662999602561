"""C with gcc, as a whole program."""

import re

from ... import sanitizers
from ...advice import ASSERT_PLACE, GCC_ERROR
from ...build import Build, ToolRun
from ...source.rewriting import with_int_main
from ...whole.recipe import FailedBuild, Recipe
from .writing import TEMPLATE, function

# gcc 14 and clang 16 made errors of these, which older course material relies on.
_LAX = (
    "-Wno-implicit-int -Wno-implicit-function-declaration -Wno-int-conversion -Wno-incompatible-pointer-types "
    "-Wno-return-mismatch"
)
_WORDS_OF_C_23 = r"\b(bool|true|false|nullptr|constexpr|static_assert)\b"


def _as_c_23(build: Build, failed: FailedBuild) -> ToolRun:
    """From version 15, gcc takes C23 by default. With the header, older versions know its `bool` too."""
    if not re.search(_WORDS_OF_C_23, failed.run.output):
        return failed.run
    if any(source.has(r"\btypedef\b[^;]{0,200}\bbool\b|#\s*define\s+bool\b") for source in build.sources):
        return failed.run  # It is older code with a `bool` of its own, and so has another error.
    return build.run_tool([*failed.command, "-std=gnu2x", "-include", "stdbool.h"])


LANGUAGE = Recipe(
    title="C",
    suffixes=(".c",),
    install="install gcc (apt install gcc, or xcode-select --install)",
    build=f"gcc -std=gnu17 -O2 -w -pipe -DONLINE_JUDGE {_LAX} -o {{program}} {{main}} {{helpers}} -lm",
    error=GCC_ERROR,
    environment={"CPATH": "{folders}"},
    headers=(".h",),
    marks=(r"^\s*#\s*include\s*<std(io|lib)\.h>", r"\bscanf\s*\(", r"(?<!\.)\bprintf\s*\("),
    message=r"(?P<text>Assertion .* failed)",
    frame=ASSERT_PLACE,
    rewrite=with_int_main,
    second_try=_as_c_23,
    template=TEMPLATE,
    function=function,
    interruption=sanitizers.INTERRUPTION,
    has_sanitizers=True,
).language
