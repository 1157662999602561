"""C++ with g++. A submission becomes a shared library, so its `main` and its globals cannot meet the driver's."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from ... import sanitizers
from ...build import Toolchain, compiler_installation, compilers_called
from ...compile_errors import ASSERT_PLACE
from ...language import Language, WholeProgram
from ...source import QUOTED
from .compiling import HEADERS, LEAD_BYTE, compile_library, compile_program
from .writing import TEMPLATE, call, stub

# A backslash at the end of a line continues a comment, unless it is half of a character.
_COMMENT = rf"(?P<comment>//(?:(?<!{LEAD_BYTE})\\\n|[^\n])*|/\*.*?(?:\*/|\Z))"
_NUMBER = r"(?P<code>\b\d[\w']*)"  # Its digit separators are no quotes.
_RAW_STRING = r'\b(?:u8|[uUL])?R"([^\s()\\]{0,16})\(.*?(?:\)\3"|\Z)'


def _find() -> Toolchain | None:
    found = next(compilers_called("g++"), None)
    if found is None:
        return None
    compiler = Path(found).resolve()
    return Toolchain((str(compiler),), compiler_installation(compiler), {"LC_ALL": "C"})


LANGUAGE = Language(
    name="cpp",
    title="C++",
    suffixes=(".cpp", ".cc", ".cxx", ".c++", ".hpp", ".h"),
    install="install g++ 9 or later (apt install g++, or xcode-select --install)",
    syntax="|".join((_COMMENT, _NUMBER, _RAW_STRING, QUOTED)),
    find=_find,
    compile=compile_library,
    stub=stub,
    call=call,
    whole=WholeProgram(
        compile_program,
        entry=r"\bmain\s*\(",
        template=TEMPLATE,
        message=r"(?P<text>Assertion .* failed|(?<=what\(\):  ).*)",
        frame=ASSERT_PLACE,
        clarify=sanitizers.clarify_program,
    ),
    marks=(r"^\s*#\s*include\s*<[\w/+]+(\+\.h)?>", r"\bstd::|\busing namespace\b", r"\bvector ?<", r"\bpublic:"),
    headers=HEADERS,
    clarify=partial(sanitizers.with_lines_of, "submission.so"),
    interruption=sanitizers.INTERRUPTION,
    has_sanitizers=True,
    out_of_memory=b"std::bad_alloc",
    forks=True,
)
