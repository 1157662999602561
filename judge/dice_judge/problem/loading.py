"""A problem, loaded from its folder."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import Any

from ..files import PACKAGE, digest, read_bounded, read_tree
from ..model import Args, JudgeError
from ..text import clip
from . import yaml_nodes
from .case import Case
from .checker import Checker
from .own_code import OwnCode
from .spec import GENERATED, read_spec

HOOKS_FILE = "solution/hooks.py"
MAX_ANSWER_BYTES = 1_000_000  # The drivers refuse 500,000 elements, which take more than this.
Solver = Callable[[Args], Any]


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
    for name, data in read_tree(folder / "solution").items():
        files[f"solution/{name}"] = data
    return files


class Problem:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or default_folder()
        self.files = read_files(self.folder)
        self.digest = digest(self.files)
        self.case_files = [name for name in self.files if name.startswith("cases/")]
        self.code = OwnCode(self.folder, self.files)

        groups = [Path(name).stem for name in self.case_files]
        root = yaml_nodes.parse(str(self.folder / "problem.yaml"), self.files["problem.yaml"])
        self.spec = read_spec(root, groups)
        self.signature = self.spec.signature
        self.checker = Checker(self.signature)
        self.name = self.signature.target.name
        self.reference_file = f"solution/{self.name}.py"

        if not groups:
            raise JudgeError(f"{self.folder / 'cases'}: no cases; add a .yaml file with at least one")
        if GENERATED in groups:
            raise JudgeError(f"{self.folder / 'cases'}: rename {GENERATED}.yaml; the judge uses that group name")
        if self.reference_file not in self.files:
            raise JudgeError(f"{self.folder / self.reference_file}: the reference is missing")

    def violation(self, args: Args) -> str | None:
        """Why the input is not legal, by problem.yaml or by the `validate` hook; or None."""
        if violation := self.signature.violation(args):
            return violation
        validate = self.hook("validate")
        if validate is None:
            return None
        with self.running_hooks(args):
            objection = validate(*args)
            if not isinstance(objection, str | None):
                raise TypeError("validate must return None for a legal input, or else a sentence")
        return objection

    def is_legal(self, args: Args) -> bool:
        return not self.violation(args)

    def solve(self, args: Args) -> Any:
        """The reference's answer."""
        with self.code.running(self.reference_file, args):
            answer = self._reference(args)
        if violation := self.signature.returns.violation(answer, "the result"):
            raise JudgeError(f"{self.folder / self.reference_file}: for {clip(repr(args), 200)}, {violation}")
        return answer

    def make_case(self, args: Args, group: str = "", id_: str = "") -> Case:
        answer = self.signature.encode_answer(self.solve(args))
        if len(answer) > MAX_ANSWER_BYTES:
            raise JudgeError(f"{self.folder / self.reference_file}: an answer is larger than the limit of 1 MB")
        return Case(self.signature.encode_args(args), answer, group, id_)

    def load_solver(self, file: str) -> Solver:
        """Load one of the problem's own Python solutions into this process."""
        target = self.signature.target
        function = target.find_in(self.code.execute(file))
        if function is None:
            raise JudgeError(f"{self.folder / file}: it lacks {target.full_name}")

        def solve(args: Args) -> Any:
            copies = [list(arg) if isinstance(arg, list) else arg for arg in args]  # It may change its arguments.
            return self.signature.returns.normalise(function(*copies))

        return solve

    def hook(self, name: str) -> Callable[..., Any] | None:
        """Call what this returns within `running_hooks`."""
        return self._hooks.get(name)

    def running_hooks(self, args: Args | None = None) -> AbstractContextManager[None]:
        return self.code.running(HOOKS_FILE, args)

    @cached_property
    def _reference(self) -> Solver:
        return self.load_solver(self.reference_file)

    @cached_property
    def _hooks(self) -> dict[str, Any]:
        return self.code.execute(HOOKS_FILE) if HOOKS_FILE in self.files else {}
