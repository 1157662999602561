"""C++ with g++. A submission becomes a shared library, so its `main` and its globals cannot meet the driver's."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from ...building import sanitizers
from ...building.build import Toolchain, compiler_installation, compilers_called, with_own_settings
from ...building.compile_errors import ASSERT_PLACE
from ...building.likely_bugs import gcc_warnings
from ...language import Driver, Language, WholeProgram
from ...reading.parsing import Grammar
from ...reading.source import QUOTED, Syntax
from .compiling import HEADERS, LEAD_BYTE, UNITS, compile_library, compile_program
from .writing import TEMPLATE, call, stub

# A backslash at the end of a line continues a comment, unless it is half of a character.
_COMMENT = rf"(?P<comment>//(?:(?<!{LEAD_BYTE})\\\n|[^\n])*|/\*.*?(?:\*/|\Z))"
_NUMBER = r"(?P<code>\b\d[\w']*)"  # Its digit separators are no quotes.
_RAW_STRING = r'\b(?:u8|[uUL])?R"([^\s()\\]{0,16})\(.*?(?:\)\3"|\Z)'
_GRAMMAR = Grammar(
    "tree_sitter_cpp",
    functions=("function_definition", "lambda_expression"),
    classes=("class_specifier", "struct_specifier", "union_specifier", "enum_specifier"),
    imports=("preproc_include",),
    namespaces=("namespace_definition",),
)
_RESERVED = (
    "EOF NULL alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t char8_t "
    "class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue "
    "decltype default delete do double dynamic_cast else enum errno explicit export extern false float for friend "
    "goto if inline int linux long mutable namespace new noexcept not not_eq nullptr operator or or_eq private "
    "protected public register reinterpret_cast requires return short signed sizeof static static_assert "
    "static_cast string struct switch template this thread_local throw true try typedef typeid typename typeof "
    "union unix unsigned using vector virtual void volatile wchar_t while xor xor_eq"
)


def _find() -> Toolchain | None:
    found = next(compilers_called("g++"), None)
    if found is None:
        return None
    compiler = Path(found).resolve()
    return with_own_settings(Toolchain((str(compiler),), compiler_installation(compiler), {"LC_ALL": "C"}), "cpp")


LANGUAGE = Language(
    name="cpp",
    title="C++",
    suffixes=(*UNITS, ".hpp", ".h"),
    install="install g++ 9 or later (apt install g++, or xcode-select --install)",
    find=_find,
    driver=Driver(compile_library, call, partial(sanitizers.with_lines_of, "submission.so"), forks=True),
    stub=stub,
    syntax=Syntax("|".join((_COMMENT, _NUMBER, _RAW_STRING, QUOTED)), _GRAMMAR.outline),
    reserved=_RESERVED,
    program=WholeProgram(
        compile_program,
        template=TEMPLATE,
        message=r"(?P<text>Assertion .* failed|(?<=what\(\):  ).*)",
        frame=ASSERT_PLACE,
        clarify=sanitizers.clarify_program,
    ),
    marks=(r"^\s*#\s*include\s*<[\w/+]+(\+\.h)?>", r"\bstd::|\busing namespace\b", r"\bvector ?<", r"\bpublic:"),
    headers=HEADERS,
    warnings=gcc_warnings,
    interruption=sanitizers.INTERRUPTION,
    has_sanitizers=True,
    out_of_memory=b"std::bad_alloc",
)
