"""The stub of a program in Rust."""

from __future__ import annotations

from ....problem.signature import Signature
from ....problem.types import Notation
from ...whole.stubs import Template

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


def function(signature: Signature) -> str:
    parameters = ", ".join(f"{param.name}: {param.type.spelling(_NOTATION)}" for param in signature.params)
    returns = signature.returns.spelling(_NOTATION)
    return f"fn {signature.target.method}({parameters}) -> {returns} {{\n    Default::default()\n}}\n"
