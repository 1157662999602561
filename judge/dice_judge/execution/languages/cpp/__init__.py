"""C++ with g++. A submission becomes a shared library, so its `main` and its globals cannot meet the driver's."""

from __future__ import annotations

import os
import re
import shutil
import sys
from glob import escape, glob
from pathlib import Path

from ....model import Args, CompileError, JudgeError
from ....problem.values import Signature, base_of, is_array
from ...advice import ONE_FILE, compiler_error, form_error
from ...language import Fault, Language, Launch, Toolchain, Workshop, installation, packaged
from ...literals import literal, parameters
from ...source import QUOTED, Source

_LINUX = sys.platform == "linux"
# The assertions turn an index out of range into an error with a line, instead of an answer that depends on luck.
_FLAGS = ("-O2", "-g1", "-fPIC", "-w", "-fvisibility=hidden", "-D_GLIBCXX_ASSERTIONS", "-pipe")
_STANDARD = "-std=gnu++17"
_LIBRARY = ("-shared", "-Wno-narrowing", "-o", "submission.so") + _LINUX * (
    *("-fno-gnu-unique", "-fmax-errors=20"),  # a library with unique symbols cannot be unloaded
    "-Wl,--no-undefined,-Bsymbolic-functions,--dynamic-list-cpp-new",
)
_EVERYTHING = r"^[ \t]*#[ \t]*include[ \t]*<bits/stdc\+\+\.h>"
_CLASHES = r"reference to '(\w+)' is ambiguous|\b(\w+)(?:\s*\[\d*\])*' redeclared as different|'::(main)' must return"
_UNDECLARED = r"not (been )?declared|does not name a (template )?type|not a member of 'std'|incomplete type"
_NEWER = r"\b(ranges|views|concept|consteval|span|ssize|erase_if|popcount|contains|(starts|ends)_with)\b|<=>"
_ERROR = r"^submission\.cpp:(?P<line>\d+):\d+: (?:fatal )?error: (?P<text>.*)"
_HINTS = {
    "No such file or directory|Permission denied": ONE_FILE,
    "undefined reference": "Something is declared but never defined. Define it in this file.",
    "not declared|does not name a type": "Check the spelling, and that it is declared before this line.",
}
_FORM_CAUSES = {
    "class": "'{cls}' .*(does not name a type|has not been declared)",
    "constructor": r"{cls}::{cls}\(|abstract class",
    "private-method": "is (private|protected) within",
    "method": "no member named",
}


def _find() -> Toolchain | None:
    found = (shutil.which("g++", path=folder) for folder in os.get_exec_path())
    real = (Path(path).resolve() for path in found if path)
    if not (compiler := next((path for path in real if path.name != "ccache"), None)):
        return None
    prefix = compiler.parents[1]
    extras = (str(compiler.parent), str(prefix / "include"), *glob(f"{escape(str(prefix))}/*-linux-*"))
    return Toolchain((str(compiler),), (*installation(str(compiler)), *extras), {"LC_ALL": "C"})


def _spell(type_: str, std: str = "", int_: str = "int") -> str:
    names = {"int": int_, "long": "long long", "String": f"{std}string", "boolean": "bool"}
    base = names.get(base_of(type_), base_of(type_))
    return f"{std}vector<{base}>" if is_array(type_) else base


def _qualified(source: Source, cls: str) -> str:
    scopes: list[str | None] = []
    for match in re.finditer(rf"\bnamespace\s+([\w:]+)\s*\{{|[{{}}]|\b(?:class|struct)\s+{cls}\b", source.code):
        if match[0] == "}":
            del scopes[-1:]
        elif match[0].endswith("{"):
            scopes.append(match[1])
        else:
            return "::".join(["", *filter(None, scopes), cls])
    return f"::{cls}"


def _adapter(source: Source, signature: Signature) -> str:
    """What follows the submission in its file, once the submission's macros are undefined."""
    names = [f"a{index}" for index in range(len(signature.params))]
    fields = (f"{_spell(p.type, 'std::', 'Int')} {name};" for p, name in zip(signature.params, names, strict=True))
    spelt = " ".join(map(_spell, (signature.returns, *(param.type for param in signature.params))))
    text = packaged(__file__, "adapter.hpp")
    for placeholder, value in {
        "INCLUDES": "\n".join(f"#include <{header}>" for header in ("string", "vector") if header in spelt),
        "CLASS": _qualified(source, signature.cls),
        "METHOD": signature.method,
        "FIELDS": " ".join(fields),
        "EACH_FIELD": ", ".join(f"in.{name}" for name in names),
        "RETURNS": _spell(signature.returns, "std::"),
    }.items():
        text = text.replace(f"DICE_JUDGE_{placeholder}", value)
    defined = set(re.findall(r"#\s*define\s+(\w+)", source.code)) - {signature.cls, signature.method}
    undefines = "".join(f"#undef {name}\n" for name in sorted(defined) if not name.startswith("_"))
    return f'\n\n#line 1 "adapter"\n{undefines}{text}'


def _precompiled(shop: Workshop) -> list[Path]:
    # g++ needs a real header beside the precompiled one, for when it is included a second time.
    files = {"bits/stdc++.h": "#include_next <bits/stdc++.h>\n"}
    command = [*shop.toolchain.programs, _STANDARD, *_FLAGS, "-x", "c++-header", *files, "-o", "bits/stdc++.h.gch"]
    try:
        return [shop.prebuilt("cpp-header", files, command)]
    except JudgeError:  # no such header: the submission's own error will say so
        return []


def _compile(shop: Workshop, source: Source, flags: list[str]) -> str | None:
    (shop.folder / "submission.cpp").write_text(source.text + _adapter(source, shop.signature), "utf-8")
    headers = _precompiled(shop) if re.search(_EVERYTHING, source.code, re.MULTILINE) or "-include" in flags else []
    first = [f"-I{folder}" for folder in headers]
    if headers and re.match(r"(\s*#\s*include\s*<[\w./]+>)*\s*" + _EVERYTHING[1:], source.code[:5000]):
        first += ["-include", "bits/stdc++.h"]  # g++ uses a precompiled header only if it comes first
    command = [*shop.toolchain.programs, _STANDARD, *_FLAGS, *first, *flags, *_LIBRARY, "submission.cpp"]
    return shop.run(command, headers)


def _mend(shop: Workshop, source: Source, flags: list[str], output: str) -> tuple[Source, list[str]]:
    """Another way to compile what older, newer or laxer compilers accept; the same again if there is none."""
    clashes = {"".join(groups) for groups in re.findall(_CLASHES, output)} - {shop.signature.cls}
    if clashes:  # a global named like something in the library: y1, next, size
        names = "|".join(sorted(clashes))
        pattern = rf"(?<![.\w<])(?<!->)(?<!std::)({names})\b|(?<=<)({names})\b(?![>.])"  # not members or headers
        source = source.replace(pattern, lambda match: match[0] + "_")
    wanted = []
    if "extra qualification" in output:
        wanted += ["-fpermissive"]
    if re.search(_UNDECLARED, output) and "-include" not in flags and _precompiled(shop):
        (shop.folder / "std.h").write_text("using namespace std;\n")
        wanted += ["-include", "bits/stdc++.h", "-include", "std.h"]
    if re.search(_NEWER, source.code) and re.search(_NEWER, output):
        wanted += ["-std=gnu++20"]
    return source, flags + [flag for flag in wanted if flag not in flags]


def _rejection(shop: Workshop, output: str) -> CompileError:
    first = re.search(r"^(\S+):\d+:\d+: (?:fatal )?error: (.*)", output, re.MULTILINE)
    if first and first[1] == "adapter":
        if shop.source.code.count("{") != shop.source.code.count("}") or "expected" in first[2][:8]:
            return CompileError(
                "The file ends inside a declaration. Close every brace, and end the class with `};`.",
                shop.source.line_at(len(shop.source.code.rstrip())),
            )
        signs = {cause: sign.format(cls=shop.signature.cls) for cause, sign in _FORM_CAUSES.items()}
        cause = next((cause for cause, sign in signs.items() if re.search(sign, first[2])), "signature")
        return form_error(cause, shop.source, shop.signature, _stub(shop.signature))
    if not re.search(_ERROR, output, re.MULTILINE):
        # From inside a header or from the linker: blame the line that led there.
        line = re.search(r"submission\.cpp:(\d+)", output)
        cause = first[2] if first else "".join(re.findall("undefined reference to .*", output)[:1])
        if cause:
            output = f"submission.cpp:{line[1]}:1: error: {cause}" if line else cause
    return compiler_error(output, _ERROR, _HINTS)


def _build(shop: Workshop) -> Launch:
    files = {"driver.cpp": packaged(__file__, "driver.cpp")}
    command = [*shop.toolchain.programs, _STANDARD, "-O2", "-rdynamic", "-pthread", *files, "-ldl", "-o", "driver"]
    driver = shop.prebuilt("cpp-driver", files, command, lambda folder: (folder / "driver").chmod(0o700))
    # Plug-ins leave #line directives, which would move the errors away from the file's real lines.
    attempt: tuple[Source, list[str]] = shop.source.replace(r"^[ \t]*#[ \t]*line\b.*", lambda _: ""), []
    for attempts_left in (3, 2, 1, 0):
        if (output := _compile(shop, *attempt)) is None:
            break
        previous, attempt = attempt, _mend(shop, *attempt, output)
        if attempt == previous or not attempts_left:
            raise _rejection(shop, output)
    return Launch([str(driver / "driver"), str(shop.folder / "submission.so")], [driver])


def _clarify(shop: Workshop, fault: Fault) -> Fault:
    """The driver reports addresses in the library; turn them into lines."""
    if not (fault.lines and (tool := shutil.which("addr2line", path=os.defpath))):
        return Fault(fault.text)
    script = f'"$0" -i -e submission.so {" ".join(map(hex, fault.lines))}; exit 1'  # only a failure's output is kept
    output = shop.run(["/bin/sh", "-c", script, tool]) or ""
    return Fault(fault.text, tuple(map(int, re.findall(r"submission\.cpp:([1-9]\d{0,8})", output))))


def _stub(signature: Signature) -> str:
    return (
        "#include <string>\n#include <vector>\nusing namespace std;\n\n"
        f"class {signature.cls} {{\npublic:\n"
        f"    {_spell(signature.returns)} {signature.method}({parameters(signature, _spell)}) {{\n"
        "        return {};\n    }\n};\n"
    )


def _call(signature: Signature, args: Args) -> str:
    pairs = zip(signature.params, args, strict=True)
    values = (literal(param.type, value, "LL", control="\\{:03o}") for param, value in pairs)
    return f"{signature.cls}().{signature.method}({', '.join(values)})"


LANGUAGE = Language(
    name="cpp",
    title="C++",
    suffixes=(".cpp", ".cc", ".cxx", ".c++", ".hpp", ".h"),
    install="install g++ 9 or later (apt install g++, or xcode-select --install)",
    syntax=r"(?P<comment>//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z))|(?P<code>\b\d[\w']*)|"
    + r'\b(?:u8|[uUL])?R"([^\s()\\]{0,16})\(.*?(?:\)\3"|\Z)|'
    + QUOTED,
    find=_find,
    build=_build,
    stub=_stub,
    call=_call,
    clarify=_clarify,
    forks=True,
)
