"""A student's Python file in a plain layout, with one statement a line, and the edits that can be made to it."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum, IntEnum
from functools import cached_property
from typing import Any, NamedTuple

from ...execution.languages.python.parsing import tree_of
from ...execution.reading.needs import unneeded_statements
from ...execution.reading.source import Source
from ...problem.signatures.signature import Target

INDENT = "    "
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
LOOPS = (ast.For, ast.While)
JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_STAND_ALONE = (ast.Name, ast.Constant, ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.Starred, ast.Slice)


class Rank(IntEnum):
    """The likeliest kind of edit comes first. The search ends with the first rank that has a repair."""

    SLIP = 1  # An operator, a number, a bound or an indentation is next to the right one.
    MIX_UP = 2  # Something else stands there, or something too much.
    BORROWED = 3  # A part of the reference takes the place of the student's, or joins it.
    STEP = 4  # A statement is added.
    MAKESHIFT = 5  # Such an edit often makes up for a fault that lies elsewhere.


class Spot(str, Enum):
    """Where an edit lies, as seen from its line."""

    ON = "on"
    BEFORE = "before"
    AFTER = "after"


class Edit(NamedTuple):
    """It replaces some lines of a script. Those count from 1, as the syntax tree's do."""

    rank: Rank
    topic: str  # An instructor's page groups students by this. It may quote the reference.
    replaced: range
    lines: Sequence[str]
    line: int  # This is the line of the student's own file that a report names.
    spot: Spot = Spot.ON


class Statement(NamedTuple):
    node: Any
    parent: Any
    block: list[Any]  # The statement is one of these.
    function: Any  # This is the outermost function around it, or else the module.
    loops: tuple[Any, ...]  # These loops of its own function lie around it, the innermost last.

    @property
    def index_in_block(self) -> int:
        return self.block.index(self.node)

    @property
    def depth(self) -> int:
        return len(self.loops)

    @property
    def span(self) -> range:
        return span_of(self.node)


def span_of(node: Any) -> range:
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    return range(first, node.end_lineno + 1)


def script_of(source: Source, target: Target) -> Script | None:
    """None if the text is too long or too deeply nested, or has an error."""
    if tree_of(source.text) is None:  # Its tree has lost the letters outside ASCII.
        return None
    with warnings.catch_warnings(), suppress(SyntaxError, ValueError, RecursionError):
        warnings.simplefilter("ignore")
        return Script(source, ast.parse(source.text), target)
    return None


class Script:
    """Only the top-level statements that the solution needs are laid out anew. The others stay as they are."""

    def __init__(self, source: Source, original: ast.Module, target: Target) -> None:
        self.source = source
        self._siblings = target.siblings
        unneeded = {source.place_at(span.start).line for span in unneeded_statements(source, target)}
        needed = [node for node in original.body if span_of(node).start not in unneeded or _is_future(node)]
        own_lines = source.text.split("\n")
        self._whole: list[str] = []
        self.lines: list[str] = []  # These lack what the solution does not need.
        taken = 0
        for node in needed:
            between = own_lines[taken : span_of(node).start - 1]
            laid_out = ast.unparse(_without_docstrings(node)).lstrip("\n").split("\n")
            self._whole += [*between, *laid_out]
            self.lines += [*[""] * len(between), *map(_letting_the_search_stop, laid_out)]
            taken = span_of(node).stop - 1
        self._whole += own_lines[taken:]
        self.tree = ast.parse("\n".join(self.lines))
        pairs = zip(self.tree.body, needed, strict=True)
        self._originals = {new: old for pair in pairs for new, old in _counterparts(*pair)}

    def own_line(self, node: Any, at_end: bool = False) -> int:
        """The line of the student's file that a node comes from."""
        original = self._originals[node]
        line: int = original.end_lineno if at_end else original.lineno
        return line

    def own_span_from(self, line: int) -> range:
        """That line of the student's file, and the rest of any statement that starts on it."""
        ends = [self.own_line(one.node, at_end=True) for one in self.statements if self.own_line(one.node) == line]
        return range(line, max(ends, default=line) + 1)

    def text_with(self, edit: Edit | None, whole: bool = False) -> str:
        lines = self._whole if whole else self.lines
        if edit:
            lines = [*lines[: edit.replaced.start - 1], *edit.lines, *lines[edit.replaced.stop - 1 :]]
        return "\n".join(lines) + "\n"

    def lines_in(self, span: range) -> list[str]:
        return self.lines[span.start - 1 : span.stop - 1]

    def margin_of(self, node: Any) -> str:
        line: str = self.lines[node.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def text_of(self, node: Any) -> str:
        """Of an expression, or of the first line of a statement."""
        line: str = self.lines[node.lineno - 1]
        if isinstance(node, ast.stmt):
            return line.strip()
        return line.encode()[node.col_offset : node.end_col_offset].decode(errors="ignore")

    def operand(self, node: Any) -> str:
        """Its text, fit to stand beside any operator."""
        return self.text_of(node) if isinstance(node, _STAND_ALONE) else f"({self.text_of(node)})"

    def replacing(self, node: Any, text: str, rank: Rank, topic: str) -> Edit:
        """For an expression, or the first line of a statement."""
        if isinstance(node, ast.stmt):
            new = self.margin_of(node) + text
        else:
            line = self.lines[node.lineno - 1].encode()
            before, after = (
                part.decode(errors="ignore") for part in (line[: node.col_offset], line[node.end_col_offset :])
            )
            is_bare = isinstance(node, (ast.Slice, ast.Starred)) or text.isidentifier()
            new = f"{before}{text}{after}" if is_bare else f"{before}({text}){after}"
        return Edit(rank, topic, range(node.lineno, node.lineno + 1), [new], self.own_line(node))

    def inserting(self, node: Any, spot: Spot, lines: Sequence[str], rank: Rank, topic: str) -> Edit:
        """Beside a statement, and as far indented."""
        at = span_of(node).start if spot is Spot.BEFORE else span_of(node).stop
        indented = [self.margin_of(node) + line for line in lines]
        return Edit(rank, topic, range(at, at), indented, self.own_line(node, spot is Spot.AFTER), spot)

    def guarding(self, statement: Statement, header: str, topic: str) -> Edit:
        """Puts a statement of one line under an `if`."""
        margin = self.margin_of(statement.node)
        lines = [margin + header, margin + INDENT + self.text_of(statement.node)]
        return Edit(Rank.MAKESHIFT, topic, statement.span, lines, self.own_line(statement.node))

    def is_elif(self, node: Any) -> bool:
        return self.text_of(node).startswith("elif ")

    def spots_beside(self, statement: Statement, for_jump: bool = False) -> list[Spot]:
        """Where a statement could be added. A jump would cut off whatever follows it in its block."""
        node = statement.node
        if self.is_elif(node) or isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            return []
        is_open_end = node is statement.block[-1] and not isinstance(node, JUMPS)
        return [Spot.BEFORE] * (not for_jump) + [Spot.AFTER] * is_open_end

    @cached_property
    def statements(self) -> list[Statement]:
        """Another function of the problem is judged on its own cases, so none of its statements is among these."""
        return [one for one in statements_in(self.tree) if getattr(one.function, "name", "") not in self._siblings]

    def first_uses(self, function: Any, names: Iterable[str]) -> Iterator[tuple[str, Any]]:
        """Each name that the function uses, with the first statement of its body that does."""
        for name in names:
            users = (node for node in function.body for part in ast.walk(node) if getattr(part, "id", "") == name)
            if node := next(users, None):
                yield name, node

    def statements_on(self, lines: Collection[int]) -> list[Statement]:
        return [one for one in self.statements if one.node.lineno in lines]


def statements_in(parent: Any, function: Any = None, loops: tuple[Any, ...] = ()) -> Iterator[Statement]:
    """In the order of the text."""
    if function is None or (isinstance(parent, FUNCTIONS) and not isinstance(function, FUNCTIONS)):
        function = parent
    for name in ("body", "handlers", "cases", "orelse", "finalbody"):
        block = getattr(parent, name, [])
        inner = (
            () if isinstance(parent, FUNCTIONS) else loops + (parent,) * (isinstance(parent, LOOPS) and name == "body")
        )
        for node in block:
            if isinstance(node, ast.stmt):
                yield Statement(node, parent, block, function, inner)
            yield from statements_in(node, function, inner)


def callee_of(node: Any) -> str:
    """It is empty unless the node calls a plain name."""
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def parameters_of(function: Any) -> list[str]:
    return [arg.arg for arg in function.args.args if arg.arg != "self"] if isinstance(function, FUNCTIONS) else []


def expressions_in(statement: Any) -> Iterator[tuple[Any, Any]]:
    """Those of its first line, each with its parent. Annotations are left out."""
    waiting = [statement]
    for parent in waiting:
        for name, field in ast.iter_fields(parent):
            for node in field if isinstance(field, list) else [field]:
                is_other_line = isinstance(node, (ast.stmt, ast.ExceptHandler, ast.match_case))
                if isinstance(node, ast.AST) and not is_other_line and name not in ("annotation", "returns"):
                    waiting.append(node)
                    if isinstance(node, ast.expr):
                        yield node, parent


def _is_future(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.module == "__future__"


def _without_docstrings(statement: ast.stmt) -> ast.stmt:
    """Students also put them after the code."""
    for node in ast.walk(statement):
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            code = [one for one in node.body if not (isinstance(one, ast.Expr) and isinstance(one.value, ast.Constant))]
            node.body = code or [ast.copy_location(ast.Pass(), node.body[0])]
    return statement


def _letting_the_search_stop(line: str) -> str:
    """A bare `except` would catch what ends an endless loop."""
    return line.replace("except:", "except Exception:") if line.strip() == "except:" else line


def _counterparts(new: ast.AST, old: Any) -> Iterator[tuple[ast.AST, Any]]:
    """Where the two trees differ in shape, the nearest node above stands in."""
    yield new, old
    new_children, old_children = (list(ast.iter_child_nodes(node)) for node in (new, old))
    if len(new_children) != len(old_children):
        old_children = [old] * len(new_children)
        if isinstance(new, ast.ExceptHandler):
            old_children = [old, *old.body]
    for pair in zip(new_children, old_children, strict=True):
        yield from _counterparts(*pair)
