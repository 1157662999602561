"""JavaScript on Node: a plain class, a CommonJS module or an ES module."""

from __future__ import annotations

import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from signal import SIGINT
from typing import Any

from ....model import Args, CompileError, Fault, FaultKind, Place
from ....problem.signatures.signature import Signature
from ....problem.types import Compound, Dict, Notation, Optional, Set, Text, ValueType
from ...building import stubs
from ...building.build import Build, Toolchain, installation
from ...building.compile_errors import NOT_AVAILABLE, THIS_LINE
from ...building.stubs import Template
from ...language import Driver, Interruption, Language, Launch, WholeProgram, file_beside
from ...reading.parsing import Grammar
from ...reading.source import QUOTED, SLASH_COMMENTS, Syntax
from . import lint

_MAIN = ".submission"
_IMPORT = r"^\s*import\b(?!\s*\()"
_EXPORT = r"^\s*export\b"
_ONLY_GAPS = r"\[(?: (?:NaN|<\d+ empty items?>),?)+ \]"
_UNFILLED = "No element is a number. One that was never set is undefined, and adding to that gives NaN: fill with 0."
_MOST_CHECKS = 10

_GRAMMAR = Grammar(
    "tree_sitter_javascript",
    functions=(
        *("function_declaration", "function_expression", "arrow_function", "method_definition"),
        *("generator_function_declaration", "generator_function"),
    ),
    classes=("class_declaration", "class"),
    imports=("import_statement", "call_expression"),
)
_RESERVED = (
    "arguments await break case catch class const continue debugger default delete do else enum eval export extends "
    "false finally for function if implements import in instanceof interface let new null package private protected "
    "public return static super switch this throw true try typeof var void while with yield"
)
_EXCEPTIONS = {"TypeError": ["TypeError"], **dict.fromkeys(("ValueError", "IndexError", "KeyError"), ["RangeError"])}
_BACKQUOTED = r"`(?:[^`\\]|\\.)*`?"
# A slash starts a regular expression where no value has just ended.
_REGEX = r"(?:(?<=[(,=:\[!&|?;])|(?<=[,=:&|?] )|(?<=return ))/(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)*/?"
_FRAME = """\
$solution

function main() {
  const inputLines = require("fs").readFileSync(0, "utf8").split(/\\r?\\n/).values();
  let inputLine, inputWords;
  $body
}

if (require.main === module) main();
"""


def _literal(type_: ValueType, value: Any) -> str:
    """Of a type that is no scalar and no array."""
    assert isinstance(type_, Compound)
    items = ", ".join(part.literal(piece, _NOTATION) for part, piece in type_.pieces(value))
    match type_:
        case Optional():
            return items or "null"
        case Set():
            return f"new Set([{items}])"
        case Dict() if isinstance(type_.parts[0], Text):
            key, item = type_.parts
            pairs = (f"{key.literal(name, _NOTATION)}: {item.literal(value[name], _NOTATION)}" for name in value)
            return f"{{{', '.join(pairs)}}}"
        case Dict():
            return f"new Map([{items}])"
    return f"[{items}]"


_NOTATION = Notation(array_value="[{items}]", long_suffix="n", other_value=_literal)
_TEMPLATE = Template(
    frame=_FRAME,
    notation=_NOTATION,
    read_line="inputLines.next().value",
    split="inputLine = $line;\ninputWords = inputLine.match(/\\S+/g) ?? [];",
    word_count="inputWords.length",
    parse={
        **dict.fromkeys(("int", "double"), "Number($word)"),
        **dict.fromkeys(("char", "String"), "$word"),
        "long": "BigInt($word)",
        "boolean": '$word === "true"',
    },
    letter="inputLine[$index]",
    scalar="const $name = $value;",
    array="const $name = Array.from({ length: $count }, (_, at) => $value);",
    call="const answer = $new$callee($arguments);",
    print_scalar="console.log(String($value));",
    print_array="console.log($array.join($separator));",
    rows="const $name = [];\nwhile ($name.length < $count) {\n  $body\n  $name.push($row);\n}",
    each_row="for (const $row of $array) {\n  $body\n}",
)


def compile_class(build: Build, signature: Signature) -> Launch:
    """Node's own loader compiles the file, as a script or as a module, when the driver loads it."""
    target = signature.target
    names = target.names if target.is_function else [target.class_name]
    values = ", ".join(f'typeof {name} === "undefined" ? undefined : {name}' for name in names)
    declaring = f"\n;__diceJudgeDeclare({values});\n"
    main = _lay_out(build, declaring)
    if not build.helpers and (build.ending == ".mjs" or build.source.has(f"{_IMPORT}|{_EXPORT}")):
        body = replace(build.source, text=_as_function(build.source.text, declaring))
        build.tree.write(main.with_name(f"{_MAIN}.body.mjs"), body)
    driver = build.write("driver.cjs", file_beside(__file__, "driver.cjs"))
    root = build.tree.root
    arguments = [str(root), str(main.relative_to(root)), build.ending, str(len(build.helpers))]
    return Launch([*_node(build), "--preserve-symlinks", driver, *arguments])


def _as_function(module: str, appended: str) -> str:
    """A module whose one export runs this one's body, on the same lines. That is 20 times as quick as an import."""
    letters = list(module)
    imports = []
    for statement in _GRAMMAR.tree_of(module).named_children:
        if statement.type not in ("import_statement", "export_statement"):
            continue
        if statement.type == "import_statement":
            imports.append(module[statement.start_byte : statement.end_byte])
        value = statement.child_by_field_name("value")
        kept = statement.child_by_field_name("declaration") or value
        dropped = slice(statement.start_byte, kept.start_byte if kept else statement.end_byte)
        start = ";0," if value else ";"  # After a comma, braces are an object and a class needs no name.
        letters[dropped] = start + re.sub(r"[^\n]", " ", module[dropped])[len(start) :]
    return "\n".join([f"export default function () {{{''.join(letters)}{appended}}}", *imports])


def compile_program(build: Build) -> Launch:
    main = _lay_out(build)
    likely = [".mjs"] if build.source.has(f"{_IMPORT}|{_EXPORT}") else [".cjs", ".mjs"]
    errors = []
    for ending in likely if build.ending == ".js" else [build.ending]:
        path = f"{main}{ending}"
        error = _syntax_error(build, path)
        if error is None:
            return Launch([*_node(build), path])
        errors.append(error)
    raise CompileError(clarify(build, errors[0]))


def _node(build: Build) -> list[str]:
    memory = (f"--max-old-space-size={build.limits.megabytes + 16}", "--max-semi-space-size=4")
    return [*build.toolchain.programs, *memory, "--stack-size={stack}"]


def _lay_out(build: Build, appended: str = "") -> Path:
    """The main file is written with both endings. This returns its path without one."""
    tree = build.tree
    if build.helpers:
        tree.lay_out(build.sources)
    for ending in (".cjs", ".mjs"):
        tree.write(tree.main_folder / f"{_MAIN}{ending}", build.source, appended)
    # Node before 22 learns from this file alone whether a helper's .js is a module. Without it, it looks further up.
    imports_modules = build.source.has(_IMPORT) and any(helper.has(_EXPORT) for helper in build.helpers)
    (tree.root / "package.json").write_text('{"type": "module"}' if imports_modules else "{}")
    build.write("package.json", "{}")
    return tree.main_folder / _MAIN


def clarify(build: Build, fault: Fault) -> Fault:
    if missing := re.search(r"Cannot find (?:module|package) '(.*?)'", fault.text):
        places = fault.places or _place_that_imports(build, missing[1])
        return Fault(missing[0], places, FaultKind.MISSING_IMPORT).with_hint(NOT_AVAILABLE)
    if fault.kind is FaultKind.FRACTION and any(source.divides for source in build.sources):
        return fault.with_hint("`/` does not round in JavaScript: 3 / 2 is 1.5.")
    if fault.kind is FaultKind.WRONG_TYPE and re.match(_ONLY_GAPS, fault.subject):
        return fault.with_hint(_UNFILLED)
    if not fault.text.startswith("SyntaxError"):
        return fault
    places = fault.places or _place_of_syntax_error(build, fault.text)
    end = build.source.end_of_code
    if places and places[0].file == end.file and places[0].line > end.line:
        return Fault("SyntaxError: the file ends too early", (end,)).with_hint("Close every brace and bracket.")
    return replace(fault, places=places).with_hint(THIS_LINE)


def _place_that_imports(build: Build, name: str) -> tuple[Place, ...]:
    for source in build.sources:
        for found in source.outline.imports:
            if Path(found.module).name == Path(name).name:
                return (source.place_at(found.span.stop),)
    return ()


def _place_of_syntax_error(build: Build, message: str) -> tuple[Place, ...]:
    """Node prints that of a module, but leaves it out of the error that `import` throws."""
    helpers = filter(None, map(build.tree.path_of, build.helpers[:_MOST_CHECKS]))
    for path in (build.tree.main_folder / f"{_MAIN}.mjs", *helpers):
        error = _syntax_error(build, str(path))
        if error and error.text[:100] == message[:100]:
            return error.places
    return ()


def _syntax_error(build: Build, path: str) -> Fault | None:
    run = build.run_tool([*build.toolchain.programs, "--check", path])
    if run.succeeded:
        return None
    line = re.search(r"\.[cm]?js:(\d{1,9})$", run.output, re.MULTILINE)
    messages = re.findall(r"^\w+Error: .{0,400}", run.output, re.MULTILINE)
    places = build.tree.located([Place(int(line[1]), path)]) if line else ()
    return Fault(messages[-1] if messages else "SyntaxError: Node cannot read the file", places)


def _find() -> Toolchain | None:
    found = shutil.which("node") or shutil.which("nodejs")
    if not found:
        return None
    node = Path(found).resolve()
    is_version_managers_shim = not node.name.startswith("node") or node.stat().st_size < 4096
    if is_version_managers_shim:
        asked = subprocess.run([found, "-p", "process.execPath"], capture_output=True, text=True)
        if asked.returncode != 0:
            return None
        node = Path(asked.stdout.strip()).resolve()
    return Toolchain((str(node),), (*installation(node), "/usr/share/nodejs"), {"OPENSSL_CONF": "/dev/null"})


def _exceptions(name: str) -> list[str]:
    return [*_EXCEPTIONS.get(name, []), "Error", "RangeError", name]


def _stub(*signatures: Signature) -> str:
    target = signatures[0].target
    lines = stubs.members(list(map(_function, signatures)), "" if target.is_function else "  ")
    if not target.is_function:
        lines = [f"class {target.class_name} {{", *lines, "}"]
    return "\n".join(lines) + "\n"


def _function(signature: Signature) -> list[str]:
    notes = []
    if not signature.is_plain:
        types = ", ".join(f"{param.name}: {signature.name_of(param.type)}" for param in signature.params)
        notes.append(f"({types}) -> {signature.name_of(signature.returns)}")
    if any("dict" in type_.driver_name for type_ in signature.types):
        notes.append("A dict is an object if its keys are text, and otherwise a Map.")
    if any(leaf.name == "long" for type_ in signature.types for leaf in type_.leaf_types):
        notes.append("A long is a BigInt.")
    keyword = "function " if signature.target.is_function else ""
    return [
        *stubs.comment(signature, _exceptions, *notes),
        f"{keyword}{signature.target.method}({', '.join(signature.names)}) {{",
        f"  return {signature.returns.placeholder(_NOTATION) if signature.returns.is_plain else 'null'};",
        "}",
    ]


def _call(signature: Signature, args: Args) -> str:
    return stubs.call_with_new(signature, args, _NOTATION)


LANGUAGE = Language(
    name="javascript",
    title="JavaScript",
    suffixes=(".js", ".mjs", ".cjs"),
    install="install Node.js 18 or later (apt install nodejs, or brew install node)",
    find=_find,
    driver=Driver(compile_class, _call, clarify, _exceptions, warm_calls=6000),
    stub=_stub,
    syntax=Syntax("|".join((SLASH_COMMENTS, _BACKQUOTED, _REGEX, QUOTED)), _GRAMMAR.outline),
    reserved=_RESERVED,
    program=WholeProgram(
        compile_program,
        entry=r"\bprocess\.stdin\b|\breadFileSync\s*\(|\bcreateInterface\b",
        template=_TEMPLATE,
        message=r"^(?P<text>\w*Error\b.*)",
        frame=r"(?P<file>[^/\s(:]+\.[cm]?js)(?:\?\d+)?:(?P<line>\d{1,9})",
        traceback=r"^Node\.js v\d",
        clarify=clarify,
        is_script=True,
        starts_slowly=True,
    ),
    marks=(r"\b(const|let) \w+ =", r"===|!==", r"\bfunction\b|\bmodule\.exports\b", r"^\s+\w+\([\w, ]*\) ?\{"),
    warnings=lint.warnings,
    interruption=Interruption(SIGINT, {"NODE_OPTIONS": "--trace-sigint"}),
    tries_small_stack=True,
    spare_megabytes=96,
    spare_seconds=0.1,
    out_of_memory=b"JavaScript heap out of memory|Array buffer allocation failed",
    stack_overflow=b"RangeError: Maximum call stack size",
)
