"""The C++ that the judge writes: the stub, a call, and the adapter between the driver and the submission."""

from __future__ import annotations

import re

from ....model import Args
from ....problem.signature import Signature
from ....problem.types import Notation
from ... import stubs
from ...build import Build
from ...language import file_beside
from ...outline import as_offered
from ...source import Source
from ...stubs import Template

_TYPE_NAMES = {"long": "long long", "String": "string", "boolean": "bool"}
_NOTATION = Notation(_TYPE_NAMES, array_type="vector<{item}>", long_suffix="LL", control_character="\\{:03o}")
# The adapter cannot count on `using namespace std`, and its `Int` is as wide as the submission wants it.
_ADAPTER_RESULT = Notation(_TYPE_NAMES | {"String": "std::string"}, array_type="std::vector<{item}>")
_ADAPTER_INPUT = Notation({**_ADAPTER_RESULT.type_names, "int": "Int"}, array_type=_ADAPTER_RESULT.array_type)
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
}};"""


def stub(signature: Signature) -> str:
    lines = [f"{stubs.declaration(signature, _NOTATION)} {{", "    return {};", "}"]
    if not signature.target.is_function:
        lines = [f"class {signature.target.class_name} {{", "public:", *(f"    {line}" for line in lines), "};"]
    return "\n".join(["#include <string>", "#include <vector>", "using namespace std;", "", *lines, ""])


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
    result = signature.returns.spelling(_ADAPTER_RESULT)
    all_types = " ".join([result, *fields.values()])
    words = {
        "INCLUDES": "\n".join(f"#include <{header}>" for header in ("string", "vector") if header in all_types),
        **callee,
        "METHOD": signature.target.method,
        "FIELDS": " ".join(f"{type_} {name};" for name, type_ in fields.items()),
        "EACH_FIELD": ", ".join(f"in.{name}" for name in fields),
        "RETURNS": result,
    }
    text = file_beside(__file__, "adapter.hpp")
    for word, value in words.items():
        text = text.replace(f"DICE_JUDGE_{word}", value)
    return f'#line 1 "adapter"\n{_undefines(build.sources, signature)}{text}'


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
