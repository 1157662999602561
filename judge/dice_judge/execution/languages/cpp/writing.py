"""The C++ that the judge writes: the stub, a call, and the adapter between the driver and the submission."""

from __future__ import annotations

import re
from typing import Any

from ....model import Args
from ....problem.signatures.signature import Signature
from ....problem.types import NOTHING, Compound, Dict, Notation, Optional, Set, String, Tuple, ValueType
from ...building import stubs
from ...building.build import Build
from ...building.stubs import Template
from ...language import file_beside
from ...reading.outline import as_offered
from ...reading.source import Source

_TYPE_NAMES = {"long": "long long", "String": "string", "boolean": "bool"}
_CONTAINERS = ("map", "optional", "set", "stdexcept", "tuple")  # The signatures that are not plain need these headers.
_EXCEPTIONS = {
    "ValueError": "invalid_argument domain_error",
    "TypeError": "invalid_argument",
    **dict.fromkeys(("KeyError", "IndexError", "LookupError"), "out_of_range"),
    **dict.fromkeys(("ZeroDivisionError", "OverflowError", "ArithmeticError"), "domain_error overflow_error"),
}


def exceptions(name: str) -> list[str]:
    return _EXCEPTIONS.get(name, "runtime_error").split()


def _spelling(type_: ValueType, std: str, notation: Notation) -> str:
    """Of a type that is no scalar and no array."""
    assert isinstance(type_, Compound)
    if type_ is NOTHING:
        return "void"
    templates = {Dict: "map", Set: "set", Optional: "optional", Tuple: "pair" if len(type_.parts) == 2 else "tuple"}
    template = next((name for kind, name in templates.items() if isinstance(type_, kind)), "vector")
    return f"{std}{template}<{', '.join(part.spelling(notation) for part in type_.parts)}>"


def _literal(type_: ValueType, value: Any) -> str:
    assert isinstance(type_, Compound)
    items = ", ".join(part.literal(piece, _NOTATION) for part, piece in type_.pieces(value))
    return items or "nullopt" if isinstance(type_, Optional) else f"{{{items}}}"


def _shape(type_: ValueType) -> str:
    """As adapter.hpp names the problem's types."""
    if not isinstance(type_, Compound):
        return "Array<char>" if isinstance(type_, String) else type_.spelling(_NOTATION)
    if type_ is NOTHING:
        return "None"
    template = next((kind.__name__ for kind in (Dict, Set, Optional, Tuple) if isinstance(type_, kind)), "Array")
    return f"{template}<{', '.join(map(_shape, type_.parts))}>"


_NOTATION: Notation = Notation(
    _TYPE_NAMES,
    array_type="vector<{item}>",
    long_suffix="LL",
    control_character="\\{:03o}",
    other_type=lambda type_: _spelling(type_, "", _NOTATION),
    other_value=_literal,
)
# The adapter cannot count on `using namespace std`, and its `Int` is as wide as the submission wants it.
_ADAPTER_INPUT: Notation = Notation(
    _TYPE_NAMES | {"String": "std::string", "int": "Int"},
    array_type="std::vector<{item}>",
    other_type=lambda type_: _spelling(type_, "std::", _ADAPTER_INPUT),
)
_FRAME = """\
#include <iomanip>
#include <iostream>
#include <sstream>
$solution

string readLine() {
    string line;
    getline(cin, line);
    return line;
}

vector<string> wordsOf(const string& line) {
    istringstream stream(line);
    vector<string> words;
    for (string word; stream >> word;) words.push_back(word);
    return words;
}

int main() {
    cout << boolalpha << setprecision(17);
    string inputLine;
    vector<string> inputWords;
    $body
}
"""
TEMPLATE = Template(
    frame=_FRAME,
    notation=_NOTATION,
    read_line="readLine()",
    split="inputLine = $line;\ninputWords = wordsOf(inputLine);",
    word_count="inputWords.size()",
    parse={
        "int": "stoi($word)",
        "long": "stoll($word)",
        "double": "strtod($word.c_str(), nullptr)",
        "boolean": '$word == "true"',
        "char": "$word[0]",
        "String": "$word",
    },
    letter="inputLine[$index]",
    scalar="$type $name = $value;",
    array="$type $name($count);\nfor (size_t at = 0; at < $name.size(); at++) $name[at] = $value;",
    call="$type answer = $callee($arguments);",
    print_scalar="cout << $value << $separator;",
    print_array="for ($item item : $array) cout << $value << $separator;",
    rows="$type $name;\nwhile ((int)$name.size() < $count) {\n    $body\n    $name.push_back($row);\n}",
    each_row="for (auto& $row : $array) {\n    $body\n}",
    end_row='cout << "\\n";',
)
# The adapter calls a plain function through this class.
_FORWARDER = """\
struct Forwarder {{
    template <class... A>
    auto {name}(A&&... args) -> decltype({qualified}(static_cast<A&&>(args)...)) {{
        return {qualified}(static_cast<A&&>(args)...);
    }}
    template <class Zero>
    static auto parameters(Zero zero) -> decltype(parameters_of(zero, &{qualified}));
}};"""


def stub(*signatures: Signature) -> str:
    target = signatures[0].target
    lines = stubs.members(list(map(_function, signatures)), "" if target.is_function else "    ")
    if not target.is_function:
        lines = [f"class {target.class_name} {{", "public:", *lines, "};"]
    headers = ["string", "vector", *([] if all(signature.is_plain for signature in signatures) else _CONTAINERS)]
    return "\n".join([*(f"#include <{header}>" for header in sorted(headers)), "using namespace std;", "", *lines, ""])


def _function(signature: Signature) -> list[str]:
    body = [] if signature.returns is NOTHING else ["    return {};"]
    declaration = stubs.declaration(signature, _NOTATION, by_reference="&")
    return [*stubs.comment(signature, exceptions), f"{declaration} {{", *body, "}"]


def call(signature: Signature, args: Args) -> str:
    return stubs.call(signature, args, _NOTATION)


def adapters(build: Build, signature: Signature) -> list[str]:
    """What the compiler reads after the submission. Where macros confuse the parser, it may try two."""
    target = build.target
    if not target.is_function:
        return [_adapter(build, signature, _as_method(build))]
    offered = as_offered(target, build.outlines)
    callees = [_as_function(build), _as_method(build)]
    if not offered.is_function and offered.class_name == target.class_name:
        callees.reverse()
    is_sure = not any(outline.has_errors for outline in build.outlines)
    return [_adapter(build, signature, callee) for callee in (callees[:1] if is_sure else callees)]


def _adapter(build: Build, signature: Signature, callee: dict[str, str]) -> str:
    fields = {f"a{index}": type_.spelling(_ADAPTER_INPUT) for index, type_ in enumerate(signature.types)}
    shapes = list(map(_shape, signature.types))
    headers = [header for header in ("string", "vector") if header in " ".join(fields.values())]
    if not signature.is_plain:
        fields = {name: f"Parameter<{index}, {fields[name]}>" for index, name in enumerate(fields)}
        headers += _CONTAINERS
    words = {
        "INCLUDES": "\n".join(f"#include <{header}>" for header in headers),
        **callee,
        "IS_RICH": "0" if signature.is_plain else "1",
        "METHOD": signature.target.method,
        "FIELDS": " ".join(f"{type_} {name};" for name, type_ in fields.items()),
        "EACH_FIELD": ", ".join(f"in.{name}" for name in fields),
        "TAKE_FIELDS": " ".join(f"Wire<{shape}>::take(channel, in.a{index});" for index, shape in enumerate(shapes)),
        "HOW": "0L" if signature.changes else "0",
        "MAY_RAISE": "true" if signature.raises else "false",
        "TRY": "try" if signature.raises else "",
        "CATCHES": _catches(signature),
        "RETURNS": _shape(signature.returns),
        "PUT_CHANGED": " ".join(
            f"Wire<{shapes[index]}>::put(channel, inputs[i].a{index});" for index in signature.changed_places
        ),
    }
    text = file_beside(__file__, "adapter.hpp")
    for word, value in words.items():
        text = text.replace(f"DICE_JUDGE_{word}", value)
    return f'#line 1 "adapter"\n{_undefines(build.sources, signature)}{text}'


def _catches(signature: Signature) -> str:
    """Any other exception is left alone, so that its stack still shows the line."""
    bits: dict[str, int] = {}
    for index, name in enumerate(signature.raises):
        for kind in exceptions(name):
            bits[kind] = bits.get(kind, 0) | 1 << index
    base_last = sorted(bits, key=lambda kind: kind == "runtime_error")
    return " ".join(
        f'catch (const std::{kind}& error) {{ raised[i].note(error, "std::{kind}", {bits[kind]}); }}'
        for kind in base_last
    )


def _as_function(build: Build) -> dict[str, str]:
    name = build.target.method
    functions = [found for outline in build.outlines for found in outline.functions_called(name)]
    class_names = {found.name for outline in build.outlines for found in outline.classes}
    # In `a::f`, the first name is a namespace unless a class has it.
    plain = [found for found in functions if class_names.isdisjoint(found.classes)]
    qualified = _qualified(*plain[0].namespaces, *plain[0].classes, name) if plain else _qualified(name)
    return {"FORWARDER": _FORWARDER.format(name=name, qualified=qualified), "CLASS": "Forwarder"}


def _as_method(build: Build) -> dict[str, str]:
    name = build.target.class_name
    declared = build.class_source.outline.class_called(name)
    namespaces = declared.namespaces if declared else ()
    return {"FORWARDER": "", "CLASS": _qualified(*namespaces, name)}


def _undefines(sources: list[Source], signature: Signature) -> str:
    """The submission's macros must not rewrite the adapter, except where they stand for what it calls."""
    macros = {name for source in sources for name in re.findall(r"#\s*define\s+(\w+)", source.code)}
    macros -= {signature.target.class_name, signature.target.method}
    return "".join(f"#undef {name}\n" for name in sorted(macros) if not name.startswith("_"))


def _qualified(*names: str) -> str:
    return "".join(f"::{name}" for name in names)
