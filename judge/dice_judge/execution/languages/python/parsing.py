"""Makes the outline of a Python file with the interpreter's own parser."""

from __future__ import annotations

import ast
import re
import warnings
from itertools import accumulate
from typing import Any

from ...reading.outline import Definition, Import, Name, Outline, Use
from ...reading.parsing import Grammar, in_ascii

MAX_CHARACTERS = 50_000  # In Python 3.10, `ast` can crash its process on a longer chain of operators.
# This reads what `ast` refuses, such as Python 2 or a file with a typing error.
_TOLERANT = Grammar(
    "tree_sitter_python",
    functions=("function_definition", "lambda"),
    classes=("class_definition",),
    imports=("import_statement", "import_from_statement", "future_import_statement"),
)
_CACHE = re.compile(r"(?i)cache\b|\bmemo")
_KEYWORD = re.compile(r"(?:def|class)[\s\\]+")


def outline_of(text: str) -> Outline:
    if module := tree_of(text):
        return _Reader(text).read(module)
    outline = _TOLERANT.outline(text)
    outline.has_errors |= len(text) <= MAX_CHARACTERS
    return outline


def tree_of(text: str) -> ast.Module | None:
    """None if the text is too long or has an error."""
    if len(text) > MAX_CHARACTERS:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(in_ascii(text))
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return None


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self._outline = Outline()

    def read(self, module: ast.Module) -> Outline:
        outline = self._outline
        outline.statements = list(map(self._span, module.body))
        for statement in module.body:
            self._add_definitions(statement, classes=())
        for node in ast.walk(module):
            self._add_names(node)
        outline.names.sort(key=lambda name: name.at)
        outline.imports.sort(key=lambda found: found.span.start)
        return outline

    def _add_definitions(self, node: ast.AST, classes: tuple[str, ...]) -> None:
        """It also looks into an `if` or a `try`, and a long chain of `elif` is deep, so it does not recurse there."""
        waiting = [node]
        while waiting:
            match node := waiting.pop():
                case ast.FunctionDef() | ast.AsyncFunctionDef():
                    self._add_function(self._name_of(node), node, classes, node.args, node.body)
                    for decorator in map(self._span, node.decorator_list):
                        if _CACHE.search(self._text, decorator.start, decorator.stop):
                            self._outline.caches.append(self._name_of(node)._replace(at=decorator.start))
                case ast.Assign(targets=[ast.Name() as target], value=ast.Lambda() as function):
                    self._add_function(self._name_at(target), node, classes, function.args, [function.body])
                case ast.Assign(targets=[ast.Name() as target]) | ast.AnnAssign(ast.Name() as target, value=ast.expr()):
                    self._outline.lasting.append(self._name_at(target))
                case ast.ClassDef():
                    name = self._name_of(node)
                    self._outline.classes.append(Definition(name.text, name.at, self._span(node), classes=classes))
                    for member in node.body:
                        self._add_definitions(member, (*classes, name.text))
                case ast.stmt() | ast.ExceptHandler():
                    waiting += reversed(list(ast.iter_child_nodes(node)))

    def _add_function(
        self, name: Name, node: ast.AST, classes: tuple[str, ...], args: ast.arguments, body: list[Any]
    ) -> None:
        params = tuple(arg.arg for arg in (*args.posonlyargs, *args.args))
        statements = tuple(map(self._span, body))
        with_defaults = zip(reversed([*args.posonlyargs, *args.args]), reversed(args.defaults), strict=False)
        for arg, default in [*with_defaults, *zip(args.kwonlyargs, args.kw_defaults, strict=True)]:
            if isinstance(default, (ast.List, ast.Dict, ast.Set, ast.Call, ast.BinOp)):  # It is made only once.
                self._outline.lasting.append(self._name(self._span(arg).start, arg.arg))
        self._outline.functions.append(
            Definition(name.text, name.at, self._span(node), (), classes, params, statements)
        )

    def _add_names(self, node: ast.AST) -> None:
        names = self._outline.names
        match node:
            case ast.Name():
                names.append(self._name_at(node, Use.READ if isinstance(node.ctx, ast.Load) else Use.BOUND))
            case ast.Attribute():
                names.append(self._name(self._span(node).stop - len(node.attr), node.attr, Use.MEMBER))
            case ast.arg():
                names.append(self._name(self._span(node).start, node.arg))
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names.append(self._name_of(node))
            case ast.alias(asname=str(alias)):
                names.append(self._name(self._span(node).stop - len(alias), alias))
            case ast.alias():
                names.append(self._name(self._span(node).start, node.name.partition(".")[0]))
            case ast.Import():
                self._outline.imports += [Import(alias.name, self._span(alias)) for alias in node.names]
            case ast.ImportFrom():
                self._outline.imports.append(Import("." * node.level + (node.module or ""), self._span(node)))

    def _name_of(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> Name:
        keyword = _KEYWORD.search(self._text, self._offset(node.lineno, node.col_offset))
        assert keyword
        return self._name(keyword.end(), node.name)

    def _name_at(self, node: ast.Name, use: Use = Use.BOUND) -> Name:
        return self._name(self._span(node).start, node.id, use)

    def _name(self, at: int, parsed: str, use: Use = Use.BOUND) -> Name:
        """The parser saw letters outside ASCII as underscores."""
        return Name(at, parsed if self._text.isascii() or "_" not in parsed else self._text[at : at + len(parsed)], use)

    def _span(self, node: Any) -> range:
        start = self._offset(node.lineno, node.col_offset)
        if decorators := getattr(node, "decorator_list", None):
            start = self._text.rindex("@", 0, self._span(decorators[0]).start)
        return range(start, self._offset(node.end_lineno, node.end_col_offset))

    def _offset(self, line: int, column: int) -> int:
        return self._line_starts[line - 1] + column
