"""C with gcc, as a whole program. In its stub, an array comes with its count."""

from __future__ import annotations

import re

from ...problem.signatures.signature import Signature
from ...problem.types import Array, Notation
from ..building import sanitizers
from ..building.build import Build, ToolRun, with_own_settings
from ..building.compile_errors import ASSERT_PLACE, GCC_ERROR
from ..building.likely_bugs import gcc_warnings
from ..building.recipe import FailedBuild, Recipe
from ..building.stubs import Template
from ..language import Language, WholeProgram
from ..reading.parsing import Grammar
from ..reading.source import Syntax, with_int_main

_NOTATION = Notation({"long": "long long", "String": "char*", "boolean": "bool"}, array_type="{item}*")
_FRAME = """\
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

$solution

char* inputLine;
char** inputWords;
int inputWordCount;

char* readLine(void) {
    size_t length = 0, room = 64;
    char* line = malloc(room);
    for (int letter; (letter = getchar()) != EOF && letter != '\\n';) {
        if (length + 1 == room) line = realloc(line, room *= 2);
        line[length++] = letter;
    }
    line[length] = 0;
    return line;
}

void splitLine(char* line) {
    inputLine = line;
    inputWords = malloc((strlen(line) + 1) * sizeof *inputWords);
    inputWordCount = 0;
    char* copy = strcpy(malloc(strlen(line) + 1), line);
    for (char* word = strtok(copy, " "); word; word = strtok(NULL, " ")) inputWords[inputWordCount++] = word;
}

int main(void) {
    $body
    return 0;
}
"""
TEMPLATE = Template(
    frame=_FRAME,
    notation=_NOTATION,
    read_line="readLine()",
    split="splitLine($line);",
    word_count="inputWordCount",
    parse={
        "int": "atoi($word)",
        "long": "atoll($word)",
        "double": "atof($word)",
        "boolean": 'strcmp($word, "true") == 0',
        "char": "$word[0]",
        "String": "$word",
    },
    letter="inputLine[$index]",
    scalar="$type $name = $value;",
    array=(
        "int ${name}Count = $count;\n"
        "$type $name = calloc(${name}Count + 1, sizeof($item));\n"
        "for (int at = 0; at < ${name}Count; at++) $name[at] = $value;"
    ),
    array_argument="$name, ${name}Count",
    call="$type answer = $function($arguments);",
    call_for_array="int answerCount = 0;\n$type answer = $function($arguments, &answerCount);",
    print_scalar="printf($value);\nprintf($separator);",
    print_array=(
        "for (int at = 0; at < answerCount; at++) {\n"
        "    $item item = answer[at];\n"
        "    printf($value);\n"
        "    printf($separator);\n"
        "}"
    ),
    show={
        "int": '"%d", $value',
        "long": '"%lld", $value',
        "double": '"%.17g", $value',
        "boolean": '$value ? "true" : "false"',
        "char": '"%c", $value',
        "String": '"%s", $value',
    },
)

# gcc 14 and clang 16 made errors of these, which older course material relies on.
_LAX = (
    "-Wno-implicit-int -Wno-implicit-function-declaration -Wno-int-conversion -Wno-incompatible-pointer-types "
    "-Wno-return-mismatch"
)
_WORDS_OF_C_23 = r"\b(bool|true|false|nullptr|constexpr|static_assert)\b"


def function(signature: Signature) -> str:
    parameters = []
    for param in signature.params:
        parameters.append(f"{param.type.spelling(_NOTATION)} {param.name}")
        if isinstance(param.type, Array):
            parameters.append(f"int {param.name}Count")
    returns = signature.returns
    body = f"return {returns.placeholder(_NOTATION)};"
    if isinstance(returns, Array):
        parameters.append("int* answerCount")
        body = "*answerCount = 0;\n    return NULL;"
    return f"{returns.spelling(_NOTATION)} {signature.target.method}({', '.join(parameters)}) {{\n    {body}\n}}\n"


def _as_c_23(build: Build, failed: FailedBuild) -> ToolRun:
    """From version 15, gcc takes C23 by default. With the header, older versions know its `bool` too."""
    if not re.search(_WORDS_OF_C_23, failed.run.output):
        return failed.run
    if any(source.has(r"\btypedef\b[^;]{0,200}\bbool\b|#\s*define\s+bool\b") for source in build.sources):
        return failed.run  # It is older code with a `bool` of its own, and so has another error.
    return build.run_tool([*failed.command, "-std=gnu2x", "-include", "stdbool.h"])


_RECIPE = Recipe(
    build=f"gcc -std=gnu17 -O2 -w -pipe -DONLINE_JUDGE {_LAX} -o {{program}} {{main}} {{helpers}} -lm",
    error=GCC_ERROR,
    environment={"CPATH": "{folders}"},
    includes_files=True,
    rewrite=with_int_main,
    second_try=_as_c_23,
)
_GRAMMAR = Grammar("tree_sitter_c", ("function_definition",), ("struct_specifier",), imports=("preproc_include",))
_RESERVED = (
    "EOF NULL alignas alignof asm auto bool break case char const constexpr continue default do double else enum "
    "errno extern false float for goto if inline int linux long nullptr register restrict return short signed "
    "sizeof static static_assert struct switch thread_local true typedef typeof union unix unsigned void volatile "
    "while"
)

LANGUAGE = Language(
    name="c",
    title="C",
    suffixes=(".c",),
    install="install gcc (apt install gcc, or xcode-select --install)",
    find=lambda: with_own_settings(_RECIPE.find(), "c"),
    program=WholeProgram(
        _RECIPE.compile,
        template=TEMPLATE,
        message=r"(?P<text>Assertion .* failed)",
        frame=ASSERT_PLACE,
        clarify=sanitizers.clarify_program,
    ),
    stub=function,
    syntax=Syntax(parse=_GRAMMAR.outline),
    reserved=_RESERVED,
    marks=(r"^\s*#\s*include\s*<std(io|lib)\.h>", r"\bscanf\s*\(", r"(?<!\.)\bprintf\s*\("),
    headers=(".h",),
    warnings=gcc_warnings,
    interruption=sanitizers.INTERRUPTION,
    has_sanitizers=True,
)
