"""What a notebook's code finds in the sandbox in place of IPython. Nothing is shown, and no shell command runs."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ALLOW_TOP_LEVEL_AWAIT = 0x2000  # This is ast.PyCF_ALLOW_TOP_LEVEL_AWAIT.
IS_COROUTINE = 0x80  # This is inspect.CO_COROUTINE.
FUTURE_ANNOTATIONS = 0x1000000  # Of the imports from __future__, only this one still has an effect.


def compile_cells(text: str, file: str, marker: str) -> "list[Any]":
    """Each cell is compiled alone, keeps its line numbers, and inherits the earlier cells' imports from __future__."""
    cells = []
    flags = ALLOW_TOP_LEVEL_AWAIT
    lines_before = 0
    for cell in text.replace(f"\n{marker}", f"\n\0{marker}").split("\0"):
        cells.append(compile("\n" * lines_before + cell, file, "exec", flags))
        flags |= cells[-1].co_flags & FUTURE_ANNOTATIONS
        lines_before += cell.count("\n")
    return cells


def run_cells(cells: "list[Any]", namespace: "dict[str, Any]") -> None:
    """The cells that use `await` share one event loop."""
    loop = None
    for cell in cells:
        result = eval(cell, namespace)
        if cell.co_flags & IS_COROUTINE:
            loop = loop or __import__("asyncio").new_event_loop()
            loop.run_until_complete(result)


def display(*_: object, **__: object) -> None:
    pass


class Shell:
    def __getattr__(self, name: str) -> "Any":
        return display

    def getoutput(self, command: str) -> "list[str]":
        return []

    def run_line_magic(self, name: str, line: str) -> "Any":
        """These two magics may define what later cells use."""
        caller = sys._getframe(1)
        if name == "run" and line.strip().endswith(".py"):
            module = line.split()[-1].rpartition("/")[2].removesuffix(".py")
            exec(f"from {module} import *", caller.f_globals)
        if name != "time":
            return None
        try:
            code = compile(line, "<timed>", "eval")
        except SyntaxError:
            code = compile(line, "<timed>", "exec")
        return eval(code, caller.f_globals, caller.f_locals)


def get_ipython() -> Shell:
    return Shell()


def _any_way_to_display(name: str) -> "Any":
    if name.startswith("_"):
        raise AttributeError(name)
    return display


_package, _module = type(sys)("IPython"), type(sys)("IPython.display")
vars(_module).update(__getattr__=_any_way_to_display)
vars(_package).update(display=_module, get_ipython=get_ipython)
sys.modules.update({"IPython": _package, "IPython.display": _module})
