"""What a submission must offer, and so how it is called: a method of its class, a function, or a whole program.

Outside the languages, `execution/form.py` and the mends, no code reads the names in this record.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ..text import suggest
from .yaml_nodes import Node

SOLUTION = "Solution"  # A function may be a method of this class, as on LeetCode. The drivers know the name too.


def target_keys(root: Node) -> list[str]:
    """The keys of problem.yaml that must declare it."""
    fields = root.mapping("the problem")
    if "function" not in fields:
        return ["class", "method"]
    if "class" in fields or "method" in fields:
        raise fields["function"].error("give either `function`, or `class` and `method`")
    return []


@dataclass(frozen=True)
class Target:
    class_name: str
    method: str
    is_program: bool = False  # The problem's own solutions are classes or functions all the same.
    is_function: bool = False  # `method` then names it, and the class is only where it may stand.

    @classmethod
    def read(cls, fields: Mapping[str, Node]) -> Target:
        if "function" in fields:
            return cls(SOLUTION, fields["function"].identifier("function"), is_function=True)
        return cls(fields["class"].identifier("class"), fields["method"].identifier("method"))

    @property
    def name(self) -> str:
        """The problem's title, and the stem of the reference's and the baselines' files."""
        return self.method if self.is_function else self.class_name

    @property
    def label(self) -> str:
        """What a message asks a student to hand in."""
        if self.is_program:
            return "a program"
        return f"the function {self.method}" if self.is_function else f"class {self.class_name}"

    @property
    def full_name(self) -> str:
        return self.method if self.is_function else f"{self.class_name}.{self.method}"

    @property
    def callee(self) -> str:
        """What stands before a call's arguments, without any `new`."""
        return self.method if self.is_function else f"{self.class_name}().{self.method}"

    @property
    def names(self) -> list[str]:
        return [self.class_name, self.method]

    @property
    def spellings(self) -> list[str]:
        """Of the method's name. In C#, that of a function may start with a capital."""
        return [self.method, self.method[0].upper() + self.method[1:]] if self.is_function else [self.method]

    @property
    def driver_arguments(self) -> list[str]:
        return ["" if self.is_function else self.class_name, self.method]

    def is_declared_in(self, code: str) -> bool:
        """`code` is source text in any language, with its comments and literals blanked."""
        if self.is_function:
            return bool(re.search(_function_pattern("|".join(self.spellings)), code))
        declaration = rf"\b(?:class|struct|record|function)\s+{self.class_name}\b(?!\s*;)"
        assignment = rf"\b{self.class_name}\s*=\s*class\b"
        return bool(re.search(f"{declaration}|{assignment}", code))

    def is_defined_in(self, code: str) -> bool:
        """As `is_declared_in`. It also holds for a C++ file with the method's body, whose class is in a header."""
        body = rf"\b{self.class_name}\s*::\s*{self.method}\s*\([^;(){{}}]*\)\s*(const\s*)?\{{"
        return self.is_declared_in(code) or bool(re.search(body, code))

    def nearest_method(self, names: list[str]) -> str | None:
        """The one of the names that is the method's, or is most likely meant for it."""
        if self.method in names:
            return self.method
        plain_names = {name.replace("_", ""): name for name in reversed(names)}
        found = suggest(self.method.replace("_", ""), list(plain_names))
        return plain_names[found] if found else None

    def is_used_in(self, code: str) -> bool:
        before = r"\b" if self.is_function else r"[.>]\s*"
        return bool(re.search(rf"{before}{self.method}\s*\(", code))

    def is_misnamed_in(self, text: str) -> bool:
        """Whether it has the method's name but not the class's, as a solution in another class or in none would."""
        return self.method in text and not re.search(rf"\b{self.name}\b", text)


def _function_pattern(names: str) -> str:
    params = r"\((?:[^(){};]|\([^(){};]{0,200}\)){0,2000}\)"
    name = rf"(?<![\w$])(?:{names})\s{{0,80}}"
    assigned = rf"{name}[=:]\s{{0,80}}(?:function\b|lambda\b|(?:{params}|\w{{1,80}})\s{{0,80}}=>)"
    braced = rf"(?<!\.){name}{params}\s{{0,80}}(?:(?:const|noexcept|throws|->)[\w\s<>:,.]{{0,120}})?(?:\{{|=>)"
    return rf"\bdef\s+{name}\(|{assigned}|{braced}"
