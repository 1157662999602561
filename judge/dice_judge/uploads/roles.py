"""What a source file is to the problem: a solution, a stub, a test, or none of these."""

from __future__ import annotations

import re
from enum import IntEnum
from functools import cached_property
from pathlib import PurePath

from ..decoding import file_text
from ..execution.languages import language_of
from ..execution.source.outline import Block, meant_for_method
from ..execution.source.recognising import Source
from ..execution.source.rewriting import prepare
from ..model import SourceFile
from ..problem.target import Target

_BUILD_FOLDERS = frozenset({"build", "target", "out", "bin", "obj", "dist", "venv"})
_TEST_NAME = r"(^|[/_.-])([Tt]ests?|[Ss]pec)([/_.-]|[A-Z])|[a-z]Tests?\."
_TEST_CODE = r"\b(pytest|unittest|junit|NUnit|Xunit|[Aa]ssert\w*|expect)\b"
_PLACEHOLDER = (
    r"new\s+[\w<>]+[\[\]\w\s(){}]{0,60}|[\[\](){} ]{0,9}|\[0\] ?\* ?\w+|[\w:]+<[\w :]+> ?[({]\w*[)}]"
    r"|null|None|NULL|nullptr|nil|-?[01](\.0)?[Ln]?|[Ff]alse"
)
_EMPTY_STATEMENT = (
    rf"return\s*({_PLACEHOLDER})|pass|\.\.\.|(raise|throw)\b.*|todo!\(\s*\)|Default::default\(\)"
    r"|\*answerCount = 0|"
)


class Role(IntEnum):
    """The higher, the likelier it is that the file is the one to judge."""

    TEST = 0
    OTHER = 1
    UNASKED_PROGRAM = 2  # It is a whole program, where a class is wanted.
    PART = 3  # It has the class, but leaves the method's body to another file, as a header does.
    STUB = 4
    FUNCTION = 5  # It has the method, or one of a near name, but not the class.
    PROGRAM = 5  # It is a program in a language that has no other form. Its claim is as good as a function's.
    SOLUTION = 6


def is_test(path: str) -> bool:
    return bool(re.search(_TEST_NAME, path))


class Candidate:
    """Each fact is worked out when it is first needed."""

    def __init__(self, file: SourceFile, target: Target) -> None:
        self.file = file
        self.language = language_of(file.typed_name)
        self.stem = PurePath(file.name).name.partition(".")[0]
        self.is_built = not _BUILD_FOLDERS.isdisjoint(file.name.split("/")[:-1])
        self.must_be_program = target.is_program or (self.language is not None and self.language.is_whole)
        self._target = target

    @cached_property
    def text(self) -> str:
        return file_text(self.file.data)

    @cached_property
    def source(self) -> Source:
        return prepare(self.text, self.language.syntax, self._target) if self.language else Source(self.text, "")

    @property
    def content(self) -> tuple[str, str]:
        """Copies share this, however they were saved."""
        lines = [line.rstrip() for line in self.text.strip().split("\n")]
        return self.language.name if self.language else "", "\n".join(lines)

    @cached_property
    def role(self) -> Role:
        if self.language is None:
            return Role.OTHER
        if self.must_be_program:
            return self._role_as_program()
        if self._is_stub:
            return Role.STUB
        if self.defines_class:
            return Role.PART if self._is_part else Role.SOLUTION
        if self.function:
            return Role.FUNCTION
        if self._is_test:
            return Role.TEST
        return Role.UNASKED_PROGRAM if self.has_entry else Role.OTHER

    @cached_property
    def defines_class(self) -> bool:
        """Where a function is wanted, that counts as the class."""
        return self._target.name[1:] in self.text and self._target.is_defined_in(self.source.code)

    @cached_property
    def has_entry(self) -> bool:
        return self.language is not None and self.source.has(self.language.whole.entry)

    @cached_property
    def function(self) -> Block | None:
        """The function that is meant for the problem's method."""
        return max(meant_for_method(self.source, self._target), key=_length, default=None)

    def uses(self, other: Candidate) -> bool:
        """Whether it imports the other file, or calls the class that the other is named after."""
        stem = re.escape(other.stem)
        if other is self or other.stem not in self.text:
            return False
        if re.search(rf"\b(import|from|require|include|mod)\b.{{0,200}}\b{stem}\b", self.text):
            return True
        is_called = other.stem[:1].isupper() and self.source.has(rf"\b{stem}\s*[.(]")
        return is_called and not self.source.has(rf"\bclass\s+{stem}\b")

    def _role_as_program(self) -> Role:
        if self._is_test and not self.defines_class and self.function is None:
            return Role.TEST
        if not self.has_entry:
            return Role.OTHER
        if self._is_stub:
            return Role.STUB
        return Role.SOLUTION if self._target.is_program else Role.PROGRAM

    @property
    def _is_part(self) -> bool:
        may_continue_elsewhere = self.language is not None and (
            self.language.headers or self.source.has(r"\bpartial\b")
        )
        return self.function is None and bool(may_continue_elsewhere)

    @property
    def _is_stub(self) -> bool:
        if self.function is None:
            return False
        body = self.source.code[self.function.body : self.function.end]
        return all(re.fullmatch(_EMPTY_STATEMENT, part.strip()) for part in re.split(r"[;\n]", body))

    @property
    def _is_test(self) -> bool:
        looks_like_one = is_test(self.file.name) or self.source.has(_TEST_CODE)
        return looks_like_one and self._target.is_used_in(self.source.code)


def _length(block: Block) -> int:
    return block.end - block.body
