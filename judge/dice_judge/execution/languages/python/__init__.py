"""Python 3, on the judge's own interpreter, with the standard library only."""

from __future__ import annotations

import functools
import marshal
import re
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from signal import SIGABRT

from ....model import HASH_SEED, Args
from ....problem.signature import Signature
from ....problem.types import Notation
from ...build import Build
from ...language import Interruption, Language, Launch, WholeProgram, file_beside
from ...sandbox.view import interpreter
from ...source.recognising import QUOTED
from ...toolchain import Toolchain
from ...whole.stubs import Template
from .hints import clarify, clarify_program
from .leetcode import prelude_for

_NOTATION = Notation(placeholders={"double": "0.0", "char": '" "', "boolean": "False"}, array_value="[{items}]")
_COMMENT = r"(?P<comment>#[^\n]*)"
_TRIPLE_QUOTED = r"""("{3}|'{3})(?:[^\\]|\\.?)*?(?:\2|\Z)"""
_FLAGS = ("-S", "-s", "-B")
_ACT_WHEN_IMPORTED = {"antigravity", "this"}
_EXPORTED_MAGIC = r"\bget_ipython\(\)\.(run_|system|getoutput|magic)"  # Jupyter's export to a script writes these.
_TEMPLATE = Template(
    frame='$solution\n\n\ndef main():\n    $body\n\n\nif __name__ == "__main__":\n    main()\n',
    notation=_NOTATION,
    read_line="input()",
    split="inputLine = $line\ninputWords = inputLine.split()",
    word_count="len(inputWords)",
    parse={
        **dict.fromkeys(("int", "long"), "int($word)"),
        **dict.fromkeys(("char", "String"), "$word"),
        "double": "float($word)",
        "boolean": '$word == "true"',
    },
    letter="inputLine[$index]",
    scalar="$name = $value",
    array="$name = [$value for at in range($count)]",
    call="answer = $callee($arguments)",
    print_scalar="print($value)",
    print_array="print(*[$value for item in $array], sep=$separator)",
    rows="$name = []\nfor _ in range($count):\n    $body\n    $name.append($row)",
    each_row="for $row in $array:\n    $body",
    show={"boolean": "str($value).lower()"},
)


def _find() -> Toolchain:
    return Toolchain((interpreter(),))


def _compile(build: Build) -> Launch:
    """The driver compiles the file when it loads it."""
    driver = build.folder / "driver.pyc"
    driver.write_bytes(_driver_bytecode())
    return _launch(build, str(driver))


@functools.cache
def _driver_bytecode() -> bytes:
    """This spares each process the compiling. The interpreter skips the rest of the header, which PEP 552 gives."""
    loader = SourceFileLoader("driver", str(Path(__file__).with_name("driver.py")))
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(loader.get_code("driver"))


def _compile_program(build: Build) -> Launch:
    build.write("dice_judge_driver.py", file_beside(__file__, "driver.py"))
    return _launch(build, build.write("script", file_beside(__file__, "script.py")))


def _launch(build: Build, runner: str) -> Launch:
    prelude = prelude_for(build.source) if build.signature.target.is_function else ""
    if ".ipynb" in build.tree.main_name.lower() or any(source.has(_EXPORTED_MAGIC) for source in build.sources):
        build.write("dice_judge_kernel.py", file_beside(__file__, "kernel.py"))
        prelude += "\nfrom dice_judge_kernel import display, get_ipython"
    environment = {"PYTHONHASHSEED": HASH_SEED, "PYTHONUTF8": "1", "DICE_JUDGE_PRELUDE": prelude}
    if build.helpers:
        tree = build.tree
        tree.lay_out(build.sources)
        above = [str(folder) for folder in tree.main_folder.parents if folder.is_relative_to(tree.root)]
        environment["DICE_JUDGE_FOLDERS"] = ":".join([*tree.folders, *above, str(tree.root)])
    submission = build.write_source("submission", build.source)
    return Launch([interpreter(), *_FLAGS, runner, submission], environment=environment)


def _forking_starter(build: Build) -> Launch:
    """The library's modules that the program names are imported once, before the forks."""
    names: set[str] = set()
    for source in build.sources:
        for statement in re.findall(r"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]([\w \t,.]+))", source.code, re.MULTILINE):
            names.update(re.findall(r"\w+", " ".join(statement)))
    own_names = {Path(helper.name).stem for helper in build.helpers}
    imports = (names & sys.stdlib_module_names) - own_names - _ACT_WHEN_IMPORTED
    command = [interpreter(), *_FLAGS, str(build.folder / "script"), "--serve"]
    return Launch(command, environment={"DICE_JUDGE_IMPORTS": " ".join(sorted(imports))})


def _stub(signature: Signature) -> str:
    if signature.target.is_function:
        header = f"def {signature.target.method}({', '.join(signature.names)}):"
        return f"{header}\n    return {signature.returns.placeholder(_NOTATION)}\n"
    return (
        f"class {signature.target.class_name}:\n"
        f"    def {signature.target.method}(self, {', '.join(signature.names)}):\n"
        f"        return {signature.returns.placeholder(_NOTATION)}\n"
    )


def _call(signature: Signature, args: Args) -> str:
    return f"{signature.target.callee}({', '.join(map(repr, args))})"


LANGUAGE = Language(
    name="python",
    title="Python",
    suffixes=(".py", ".py3", ".pyw"),
    install="",
    syntax="|".join((_COMMENT, _TRIPLE_QUOTED, QUOTED)),
    find=_find,
    compile=_compile,
    stub=_stub,
    call=_call,
    whole=WholeProgram(
        _compile_program,
        entry=r"(?<![\w.])input\s*\(|\bstdin\b|\bfileinput\b|\bopen\(0\b",
        template=_TEMPLATE,
        message=r"^raised (?P<text>.*)",
        frame=r"^at (?P<file>.+):(?P<line>\d{1,9})$",
        clarify=clarify_program,
        is_script=True,
        starter=_forking_starter,
    ),
    marks=(r"^\s*def \w+\(.*:", r"^class \w+(\(.*\))?:", r"^\s*(for \w.* in |elif |if ).*:\s*$", r"^print\(.*\)\s*$"),
    clarify=clarify,
    interruption=Interruption(SIGABRT, {"PYTHONFAULTHANDLER": "1"}, r'^  File "(?P<file>.+)", line (?P<line>\d{1,9})'),
    forks=True,
    conventions=2,  # Arrays come as lists, or as tuples as they did on TopCoder.
    spare_megabytes=16,
    warm_calls=100,
    out_of_memory=b"\nraised MemoryError",
    stack_overflow=b"\nraised RecursionError",
)
