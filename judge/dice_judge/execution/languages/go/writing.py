"""The stub of a program in Go."""

from __future__ import annotations

from ....problem.signature import Signature
from ....problem.types import Notation
from ...whole.stubs import Template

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


def function(signature: Signature) -> str:
    parameters = ", ".join(f"{param.name} {param.type.spelling(_NOTATION)}" for param in signature.params)
    returns = signature.returns.spelling(_NOTATION)
    placeholder = signature.returns.placeholder(_NOTATION)
    return f"func {signature.target.method}({parameters}) {returns} {{\n\treturn {placeholder}\n}}\n"
