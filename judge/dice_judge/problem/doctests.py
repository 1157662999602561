"""The key `doctests`: lines of Python that a submission in Python must run as the statement shows."""

from __future__ import annotations

import ast
from typing import NamedTuple

from ..text import clip
from .own_code.transcript import same_value
from .signatures.effects import printed_lines
from .yaml_nodes import Node

Step = tuple[str, str, list[str]]  # `transcript` gives one for each line.


class Doctest(NamedTuple):
    run: str
    prints: str = ""  # The functions print this. Where they print nothing, a submission may print what it likes.
    shows: str = ""  # This is its value, or those that it prints itself, as Python writes them.
    raises: str = ""

    def failure(self, step: Step, tolerance: float, is_unordered: bool) -> tuple[str, str] | None:
        """What was wanted and what happened instead, unless the two agree."""
        printed, shown, raised = step
        if raised or self.raises:
            happened = f"{raised[0]}: {shown}".removesuffix(": ") if raised else shown or "nothing"
            wanted = f"raise {self.raises}" if self.raises else self.shows or "no exception"
            return None if self.raises in raised else (wanted, clip(happened, 400))
        if self.prints and printed_lines(printed) != printed_lines(self.prints):
            return f"to print {self.prints!r}", f"printed {printed!r}" if printed else "printed nothing"
        if shown == self.shows or " at 0x" in self.shows:
            return None
        try:
            is_same = same_value(ast.literal_eval(self.shows), ast.literal_eval(shown), tolerance, is_unordered)
        except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
            is_same = False
        return None if is_same else (self.shows or "None", shown or "None")


def read_doctests(node: Node) -> tuple[Doctest, ...]:
    doctests = []
    for item in node.items("doctests"):
        fields = item.fields("a doctest", ["run"], optional=Doctest._fields[1:])
        doctest = Doctest(**{key: field.text(key) for key, field in fields.items()})
        try:
            compile(f"{doctest.run}\n", "", "single", dont_inherit=True)
        except (SyntaxError, ValueError, MemoryError, RecursionError):
            raise fields["run"].error("run must be one statement of Python") from None
        doctests.append(doctest)
    return tuple(doctests)
