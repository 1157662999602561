"""Go with its standard library, as a whole program."""

from __future__ import annotations

import re
from signal import SIGQUIT

from ...problem.signatures.signature import Signature
from ...problem.types import Notation
from ..building.build import Build, ToolRun
from ..building.recipe import PROGRAM, FailedBuild, Library, Recipe
from ..building.stubs import Template
from ..language import Interruption, Language, WholeProgram
from ..reading.parsing import Grammar
from ..reading.source import QUOTED, SLASH_COMMENTS, Syntax

_TYPE_NAMES = {"long": "int64", "double": "float64", "boolean": "bool", "char": "byte", "String": "string"}
_NOTATION = Notation(_TYPE_NAMES, array_type="[]{item}", array_value="nil")
_FRAME = """\
package main

import (
\t"bufio"
\t"fmt"
\t"os"
\t"strconv"
\t"strings"
)

$solution

var inputReader = bufio.NewReader(os.Stdin)
var inputLine string
var inputWords []string

func readLine() string {
\tline, _ := inputReader.ReadString('\\n')
\treturn strings.TrimRight(line, "\\r\\n")
}

func toInteger(word string) int64 {
\tnumber, _ := strconv.ParseInt(word, 10, 64)
\treturn number
}

func toFloat(word string) float64 {
\tnumber, _ := strconv.ParseFloat(word, 64)
\treturn number
}

func main() {
\toutputWriter := bufio.NewWriter(os.Stdout)
\tdefer outputWriter.Flush()
\t$body
}
"""
TEMPLATE = Template(
    frame=_FRAME,
    notation=_NOTATION,
    read_line="readLine()",
    split="inputLine = $line\ninputWords = strings.Fields(inputLine)",
    word_count="len(inputWords)",
    parse={
        "int": "int(toInteger($word))",
        "long": "toInteger($word)",
        "double": "toFloat($word)",
        "boolean": '$word == "true"',
        "char": "$word[0]",
        "String": "$word",
    },
    letter="inputLine[$index]",
    scalar="$name := $value",
    array="$name := make($type, $count)\nfor at := range $name {\n\t$name[at] = $value\n}",
    call="answer := $function($arguments)",
    print_scalar="fmt.Fprint(outputWriter, $value, $separator)",
    print_array="for _, item := range $array {\n\tfmt.Fprint(outputWriter, $value, $separator)\n}",
    rows="$name := make($type, $count)\nfor $index := range $name {\n\t$body\n\t$name[$index] = $row\n}",
    each_row="for _, $row := range $array {\n\t$body\n}",
    end_row="fmt.Fprintln(outputWriter)",
    show={"char": "string(rune($value))"},
)

_MANIFEST = "go.mod"
_AS_GOPATH = "GO111MODULE=off"
_AS_MODULE = ("GO111MODULE=on", "GOPROXY=off", "GOFLAGS=-buildvcs=false")


def function(signature: Signature) -> str:
    parameters = ", ".join(f"{param.name} {param.type.spelling(_NOTATION)}" for param in signature.params)
    returns = signature.returns.spelling(_NOTATION)
    placeholder = signature.returns.placeholder(_NOTATION)
    return f"func {signature.target.method}({parameters}) {returns} {{\n\treturn {placeholder}\n}}\n"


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


_USUAL_IMPORTS = 'package main; import (_ "bufio"; _ "fmt"; _ "os"; _ "strconv"; _ "strings"); func main() {}'
_RECIPE = Recipe(
    build="go build -p 2 -ldflags=-w -o {program} {main} {helpers}",
    error=r"^(?P<file>[^:\n]+\.go):(?P<line>\d+):(?:\d+:)? (?P<text>.*)",
    home="env GOROOT",
    environment={"CGO_ENABLED": "0", "GO111MODULE": "off", "GOTOOLCHAIN": "local"},
    manifest=_MANIFEST,
    library=Library(".cache/go-build", _USUAL_IMPORTS),
    second_try=_as_module,
)
_GRAMMAR = Grammar(
    "tree_sitter_go",
    functions=("function_declaration", "method_declaration"),
    classes=("type_spec",),
    imports=("import_spec",),
    package_clause="package_clause",
)
_RESERVED = (
    "_ break case chan const continue default defer else fallthrough false for func go goto if import interface map "
    "nil package range return select struct switch type var"
)

LANGUAGE = Language(
    name="go",
    title="Go",
    suffixes=(".go",),
    install="install Go 1.18 or later (apt install golang-go, or brew install go)",
    find=_RECIPE.find,
    program=WholeProgram(
        _RECIPE.compile,
        template=TEMPLATE,
        message=r"^(?:panic|fatal error): (?P<text>.*)",
        frame=r"^\t(?:.*/)?(?P<file>[^/\n]+\.go):(?P<line>\d{1,9})",
        traceback=r"^goroutine \d+ .*\]:$",
    ),
    stub=function,
    syntax=Syntax(f"{SLASH_COMMENTS}|`[^`]*`?|{QUOTED}", _GRAMMAR.outline),
    reserved=_RESERVED,
    marks=(r"^package main\b", r"^func \w+\(", r":=", r"\bfmt\."),
    manifest=_MANIFEST,
    interruption=Interruption(SIGQUIT),
    out_of_memory=b"runtime: out of memory",
    stack_overflow=b"goroutine stack exceeds",
)
