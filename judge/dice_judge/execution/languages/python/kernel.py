"""What a notebook's code finds in the sandbox in place of IPython. Nothing is shown, and no shell command runs."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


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
