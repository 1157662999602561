"""A problem's folder: its files, and the trusted Python code among them."""

from __future__ import annotations

import io
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cached_property
from pathlib import Path
from typing import Any

from ..files import PACKAGE, digest, read_bounded, read_tree
from ..model import Args, JudgeError
from ..text import clip, decode
from . import wire, yaml_nodes
from .spec import GENERATED, read_spec
from .values import Param, normalise, violation

_IMPORTING = threading.RLock()  # sys.path and sys.stdout belong to the whole process


def default_folder() -> Path:
    """The problem that the wheel carries, or the checkout's."""
    bundled = PACKAGE / "default_problem"
    return bundled if bundled.is_dir() else PACKAGE.parents[1]


def read_files(folder: Path) -> dict[str, bytes]:
    """All that makes up the problem, by relative path."""
    if not (folder / "problem.yaml").exists():
        raise JudgeError(f"{folder}: no problem.yaml here; `dice-judge new DIR` starts a problem")
    files = {"problem.yaml": read_bounded(folder / "problem.yaml", yaml_nodes.MAX_BYTES)}
    for path in sorted((folder / "cases").glob("[!.]*")):
        if path.suffix.lower() in (".yaml", ".yml"):
            files[f"cases/{path.name}"] = read_bounded(path, yaml_nodes.MAX_BYTES)
    return files | {f"solution/{name}": data for name, data in read_tree(folder / "solution").items()}


class Problem:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or default_folder()
        self.files = read_files(self.folder)
        self.digest = digest(self.files)
        self.case_files = [name for name in self.files if name.startswith("cases/")]
        groups = [Path(name).stem for name in self.case_files]
        root = yaml_nodes.parse(str(self.folder / "problem.yaml"), self.files["problem.yaml"])
        self.spec = read_spec(root, groups)
        self.signature = self.spec.signature
        self.reference_file = f"solution/{self.signature.cls}.py"
        if not groups:
            raise JudgeError(f"{self.folder / 'cases'}: no cases; add a .yaml file with at least one")
        if GENERATED in groups:
            raise JudgeError(f"{self.folder / 'cases'}: rename {GENERATED}.yaml; the judge uses that group name")
        if self.reference_file not in self.files:
            raise JudgeError(f"{self.folder / self.reference_file}: the reference is missing")
        self._types = [param.type for param in self.signature.params]
        self._result = Param("the result", self.signature.returns)

    def encode(self, args: Args) -> bytes:
        return wire.encode(self._types, args)

    def decode(self, request: bytes) -> Args:
        return tuple(wire.decode(self._types, request))

    def undeclared(self, args: Args) -> str | None:
        """Why `args` breaks the constraints in problem.yaml, or None."""
        if len(args) != len(self._types):
            return f"{len(args)} arguments for {len(self._types)} parameters"
        return next(filter(None, map(violation, self.signature.params, args)), None)

    def illegal(self, args: Args) -> str | None:
        if fault := self.undeclared(args):
            return fault
        if validate := self.hook("validate"):
            with self.running("solution/hooks.py", args):
                fault = validate(*args)
                if not isinstance(fault, str | None):
                    raise TypeError("validate must return None for a legal input, or else a sentence")
        return fault

    def solve(self, args: Args) -> Any:
        """The reference's answer."""
        with self.running(self.reference_file, args):
            answer = self._reference(args)
        if fault := violation(self._result, answer):
            raise JudgeError(f"{self.folder / self.reference_file}: for {clip(repr(args), 200)}, {fault}")
        return answer

    def solver(self, file: str) -> Callable[[Args], Any]:
        """Load one of the problem's own Python solutions into this process."""
        signature = self.signature
        cls = self._execute(file).get(signature.cls)
        if not hasattr(cls, signature.method):
            raise JudgeError(f"{self.folder / file}: it lacks {signature.cls}.{signature.method}")

        def call(args: Args) -> Any:
            copies = [list(arg) if isinstance(arg, list) else arg for arg in args]
            return normalise(signature.returns, getattr(cls(), signature.method)(*copies))  # type: ignore[misc]

        return call

    def hook(self, name: str) -> Callable[..., Any] | None:
        return self._hooks.get(name)

    @contextmanager
    def running(self, file: str, args: Args | None = None) -> Iterator[None]:
        """Run the problem's own code: its prints are dropped, and its faults name their file and line."""
        try:
            with _IMPORTING, redirect_stdout(io.StringIO()):
                yield
        except JudgeError:
            raise
        except (Exception, SystemExit) as error:
            place, trace = str(self.folder / file), error.__traceback__
            while trace:
                if trace.tb_frame.f_code.co_filename.startswith(str(self.folder / "solution")):
                    place = f"{trace.tb_frame.f_code.co_filename}:{trace.tb_lineno}"
                trace = trace.tb_next
            given = f" (for {clip(repr(args), 200)})" if args else ""
            raise JudgeError(f"{place}: {type(error).__name__}: {error}{given}") from error

    @cached_property
    def _reference(self) -> Callable[[Args], Any]:
        return self.solver(self.reference_file)

    @cached_property
    def _hooks(self) -> dict[str, Any]:
        return self._execute("solution/hooks.py") if "solution/hooks.py" in self.files else {}

    def _execute(self, file: str) -> dict[str, Any]:
        """Run a module. It may import its neighbours in solution/, which no other problem then sees."""
        module = type(sys)("_dice_judge_problem")
        module.__file__ = str(self.folder / file)
        neighbours = {name.split("/")[1].removesuffix(".py") for name in self.files if name.startswith("solution/")}
        with self.running(file):
            shadowed = {name: sys.modules.pop(name) for name in neighbours & sys.modules.keys()}
            path, bytecode = sys.path, sys.dont_write_bytecode
            sys.path, sys.dont_write_bytecode = [str(self.folder / "solution"), *path], True
            sys.modules[module.__name__] = module
            try:
                exec(compile(decode(self.files[file]), module.__file__, "exec", dont_inherit=True), vars(module))
            finally:
                sys.path, sys.dont_write_bytecode = path, bytecode
                for name in (*neighbours, module.__name__):
                    sys.modules.pop(name, None)
                sys.modules.update(shadowed)
        return vars(module)
