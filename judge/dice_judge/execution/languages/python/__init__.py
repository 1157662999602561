"""Python 3, on the judge's own interpreter, with the standard library only, unless toolchains.yaml names another."""

from __future__ import annotations

import functools
import keyword
import marshal
import re
import sys
from dataclasses import replace
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from signal import SIGABRT

from ....files import PACKAGE
from ....model import HASH_SEED, Fault, FaultKind
from ....problem.signatures.signature import Signature
from ...building.build import Build
from ...building.compile_errors import MISSING_LIBRARY, THIS_LINE, Hint, Hints, advised
from ...building.stubs import Template
from ...language import Driver, Interruption, Language, Launch, WholeProgram
from ...reading.outline import Use
from ...reading.source import QUOTED, Source, Syntax
from . import lint
from .interpreter import OWN, find
from .parsing import outline_of
from .writing import NOTATION, step, stub

CELL_MARKER = "# ---- code cell "  # A notebook comes as one file, with this and a number before each cell.
_COMMENT = r"(?P<comment>#[^\n]*)"
_TRIPLE_QUOTED = r"""("{3}|'{3})(?:[^\\]|\\.?)*?(?:\2|\Z)"""
_SHARED = PACKAGE / "problem" / "own_code"  # The problem's own code runs on these modules too.
_FLAGS = ("-S", "-s", "-B")
_ACT_WHEN_IMPORTED = {"antigravity", "this"}
_EXPORTED_MAGIC = r"\bget_ipython\(\)\.(run_|system|getoutput|magic)"  # Jupyter's export to a script writes these.
_TEMPLATE = Template(
    frame='$solution\n\n\ndef main():\n    $body\n\n\nif __name__ == "__main__":\n    main()\n',
    notation=NOTATION,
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
_PYTHON_2_NAME = "That is Python 2; the judge runs Python 3 (range for xrange, items() for iteritems())."
_DIVISION = "`/` gives a float in Python 3, where Python 2 divided whole numbers. Write `//` for that."
_FLOAT_FOR_INT = (
    r"^TypeError: .*(integers.*not float|slice indices|'float' object cannot be interpreted|non-int of type 'float')"
)
_HINTS: Hints = {
    r"NameError: name '(?:xrange|raw_input|unicode|long|cmp)'|'(?:iteritems|has_key|maxint)'": _PYTHON_2_NAME,
    "NameError: name '(reduce)'": Hint(_PYTHON_2_NAME, FaultKind.UNKNOWN_NAME),
    r"^NameError(?:: name '(\w+)')?": Hint("Check the spelling and the imports.", FaultKind.UNKNOWN_NAME),
    "^EOFError": "Nothing comes on standard input: the judge passes arguments. Remove input().",
    r"^(?:ModuleNotFoundError|ImportError)(?:: No module named '(\w+))?": MISSING_LIBRARY,
    "^(?:IndentationError|TabError)": "Indent each block evenly, with spaces only.",
    "^SyntaxError": THIS_LINE,
}


def _compile(build: Build, signature: Signature) -> Launch:
    """The driver compiles the file when it loads it."""
    _write_module(build, "leftovers")
    if signature.target.is_function:
        _write_module(build, "transcript", _SHARED)
    build.supply(signature.supplied)
    launch = _launch(build, _write_module(build, "driver"), has_others=bool(signature.supplied))
    return replace(launch, environment={**launch.environment, "DICE_JUDGE_CONTRACT": signature.contract})


def _write_module(build: Build, name: str, folder: Path = Path(__file__).parent) -> str:
    """One of those that run inside the sandbox. Only the judge's own interpreter can take its bytecode."""
    if build.toolchain.variant == OWN:
        return build.write(f"dice_judge_{name}.py", (folder / f"{name}.py").read_text("utf-8"))
    path = build.folder / f"dice_judge_{name}.pyc"
    path.write_bytes(_bytecode_of(folder / f"{name}.py"))
    return str(path)


@functools.cache
def _bytecode_of(path: Path) -> bytes:
    """This spares each process the compiling. The interpreter skips the rest of the header, which PEP 552 gives."""
    loader = SourceFileLoader(path.stem, str(path))
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(loader.get_code(path.stem))


def _compile_program(build: Build) -> Launch:
    _write_module(build, "driver")
    _write_module(build, "draws")
    return _launch(build, _write_module(build, "script"))


def _launch(build: Build, runner: str, has_others: bool = False) -> Launch:
    _write_module(build, "engine", _SHARED)
    prelude = prelude_for(build.source) if build.target.is_function or build.target.is_object else ""
    is_notebook = ".ipynb" in build.tree.main_name.lower()
    if is_notebook or any(source.has(_EXPORTED_MAGIC) for source in build.sources):
        _write_module(build, "kernel")
        prelude += "\nfrom dice_judge_kernel import display, get_ipython"
    environment = {"PYTHONHASHSEED": HASH_SEED, "PYTHONUTF8": "1", "DICE_JUDGE_PRELUDE": prelude}
    if is_notebook:
        environment["DICE_JUDGE_CELL_MARKER"] = CELL_MARKER
    if build.helpers or has_others:
        tree = build.tree
        tree.lay_out(build.sources)
        above = [str(folder) for folder in tree.main_folder.parents if folder.is_relative_to(tree.root)]
        environment["DICE_JUDGE_FOLDERS"] = ":".join([*tree.folders, *above, str(tree.root)])
    _write_module(build, "steps")
    submission = build.write_source("submission", build.source)
    return Launch([*build.toolchain.programs, *_FLAGS, runner, submission], environment=environment)


def _early_imports(build: Build) -> dict[str, str]:
    """The environment for the driver's `import_early`."""
    names = {found.module.partition(".")[0] for outline in build.outlines for found in outline.imports}
    own_names = {Path(helper.name).stem for helper in build.helpers}
    imports = (names & sys.stdlib_module_names) - own_names - _ACT_WHEN_IMPORTED
    packages = names - imports - own_names - _ACT_WHEN_IMPORTED if build.toolchain.variant == OWN else ()
    return {"DICE_JUDGE_IMPORTS": " ".join(sorted(imports)), "DICE_JUDGE_PACKAGES": " ".join(sorted(packages))}


def _forking_starter(build: Build) -> Launch:
    """The modules that the program names are imported once, before the forks."""
    command = [*build.toolchain.programs, *_FLAGS, _write_module(build, "script"), "--serve"]
    return Launch(command, environment=_early_imports(build))


def _trials(build: Build, launch: Launch) -> Launch:
    """It takes the submission's path and what follows that: the driver's arguments, or nothing."""
    arguments = launch.command[launch.command.index(str(build.folder / "submission")) :]
    command = [*build.toolchain.programs, *_FLAGS, _write_module(build, "trials"), *arguments]
    return replace(launch, command=command, environment={**launch.environment, **_early_imports(build)})


def prelude_for(source: Source) -> str:
    """The imports of those that the file mentions. Its own definitions come first all the same."""
    if not source.is_from_leetcode:
        return ""
    words = source.outline.names_in(None, Use.READ)
    lines = [f"import {module}" for module in _NAMES if module in words]
    for module, names in _NAMES.items():
        lines += [f"from {module} import {name}" for name in names.split() if name in words]
    return "; ".join(lines)


def clarify(build: Build, fault: Fault) -> Fault:
    fault = replace(fault, text=build.tree.shortened(fault.text))
    if _is_python_2_syntax(build, fault):
        return fault.with_hint(_PYTHON_2_SYNTAX)
    has_fraction = fault.kind is FaultKind.FRACTION or re.search(_FLOAT_FOR_INT, fault.text)
    if has_fraction and any(source.divides for source in build.sources):
        return fault.with_hint(_DIVISION)
    return advised(fault, _HINTS)


def clarify_program(build: Build, fault: Fault) -> Fault:
    if fault.text.startswith("EOFError"):
        return fault.with_hint("The program reads more lines than the input has.")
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
    find=find,
    # Arrays come as lists, or as tuples as they did on TopCoder.
    driver=Driver(
        _compile, Signature.in_python, clarify, step=step, forks=True, array_forms=2, warm_calls=100, runs_doctests=True
    ),
    stub=stub,
    comment="#",
    syntax=Syntax("|".join((_COMMENT, _TRIPLE_QUOTED, QUOTED)), outline_of),
    reserved=" ".join([*keyword.kwlist, "self"]),
    program=WholeProgram(
        _compile_program,
        entry=r"(?<![\w.])input\s*\(|\bstdin\b|\bfileinput\b|\bopen\(0\b",
        template=_TEMPLATE,
        message=r"^raised (?P<text>.*)",
        frame=r"^at (?P<file>.+):(?P<line>\d{1,9})$",
        traceback=r"^raised ",
        clarify=clarify_program,
        is_script=True,
        starter=_forking_starter,
    ),
    marks=(r"^\s*def \w+\(.*:", r"^class \w+(\(.*\))?:", r"^\s*(for \w.* in |elif |if ).*:\s*$", r"^print\(.*\)\s*$"),
    warnings=lint.warnings,
    shows_steps=True,
    trials=_trials,
    interruption=Interruption(SIGABRT, {"PYTHONFAULTHANDLER": "1"}, r'^  File "(?P<file>.+)", line (?P<line>\d{1,9})'),
    spare_megabytes=16,
    out_of_memory=b"\nraised MemoryError",
    stack_overflow=b"\nraised RecursionError",
)
