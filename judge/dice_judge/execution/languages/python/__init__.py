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
from ....problem.signature import SOLUTION, Signature
from ....problem.types import Notation
from ...build import Build, Toolchain
from ...compile_errors import NOT_AVAILABLE, THIS_LINE, first_match, with_hint
from ...fractions import divides, has_fraction_from_division
from ...language import Interruption, Language, Launch, WholeProgram, file_beside
from ...replies import Fault
from ...sandbox.view import interpreter
from ...source import QUOTED, Source
from ...stubs import Template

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

_NAMES = {
    "typing": "Any Callable Deque Dict Iterable Iterator List Optional Sequence Set Tuple Union",
    "collections": "Counter OrderedDict defaultdict deque namedtuple",
    "heapq": "heapify heappop heappush heappushpop heapreplace nlargest nsmallest",
    "bisect": "bisect_left bisect_right insort",
    "functools": "cache cmp_to_key lru_cache reduce",
    "itertools": "accumulate chain combinations groupby pairwise permutations product zip_longest",
    "math": "ceil comb factorial floor gcd inf isqrt lcm log log2 prod sqrt",
    "operator": "itemgetter xor",
    "string": "ascii_lowercase ascii_uppercase",
    "copy": "deepcopy",
    "re": "",
    "sys": "",
}

_PYTHON_2_LINE = r"^(print|exec)\s+[^\s(=]|^except\s+[\w.]+\s*,|^raise\s+\w+\s*,|<>|`.*`|\b\d+L\b|\bur['\"]"
_PYTHON_2_SYNTAX = "That is Python 2 syntax; the judge runs Python 3. Write print(x), `except E as e` and !=."
_DIVISION = "`/` gives a float in Python 3, where Python 2 divided whole numbers. Write `//` for that."
_FLOAT_FOR_INT = (
    r"^TypeError: .*(integers.*not float|slice indices|'float' object cannot be interpreted|non-int of type 'float')"
)
_HINTS = {
    r"NameError: name '(xrange|raw_input|unicode|long|reduce|cmp)'|'(iteritems|has_key|maxint)'": (
        "That is Python 2; the judge runs Python 3 (range for xrange, items() for iteritems())."
    ),
    "^NameError": "Check the spelling and the imports.",
    "^EOFError": "Nothing comes on standard input: the judge passes arguments. Remove input().",
    "^(ModuleNotFoundError|ImportError)": NOT_AVAILABLE,
    "^(IndentationError|TabError)": "Indent each block evenly, with spaces only.",
    "^SyntaxError": THIS_LINE,
}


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


def prelude_for(source: Source) -> str:
    """The imports of those that the file mentions. Its own definitions come first all the same."""
    if not source.has(rf"^class\s+{SOLUTION}\b"):
        return ""
    words = set(re.findall(r"(?<![\w.])\w+", source.code))
    lines = [f"import {module}" for module in _NAMES if module in words]
    for module, names in _NAMES.items():
        lines += [f"from {module} import {name}" for name in names.split() if name in words]
    return "; ".join(lines)


def clarify(build: Build, fault: Fault) -> Fault:
    hint = first_match(fault.text, _HINTS)
    if _is_python_2_syntax(build, fault):
        hint = _PYTHON_2_SYNTAX
    elif has_fraction_from_division(build, fault) or (re.search(_FLOAT_FOR_INT, fault.text) and divides(build)):
        hint = _DIVISION
    text = build.tree.shortened(fault.text)
    return Fault(with_hint(text, hint) if hint else text, fault.places)


def clarify_program(build: Build, fault: Fault) -> Fault:
    if fault.text.startswith("EOFError"):
        return Fault(with_hint(fault.text, "The program reads more lines than the input has."), fault.places)
    return clarify(build, fault)


def _is_python_2_syntax(build: Build, fault: Fault) -> bool:
    if not fault.text.startswith("SyntaxError"):
        return False
    line = build.text_at(fault.places[0]) if fault.places else ""
    return "call to 'print'" in fault.text or bool(re.search(_PYTHON_2_LINE, line[:200]))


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
