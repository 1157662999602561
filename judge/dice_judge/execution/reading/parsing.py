"""Makes an outline with tree-sitter. A grammar is imported only when a file in its language is read."""

from __future__ import annotations

import importlib
import re
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ...records import record
from .outline import Definition, Import, Name, Outline, Use

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_SECONDS = 3.0  # Recovering from errors can take the parser very long. It then gets no more of the file.
MAX_NESTING = 100  # A class that lies within more classes and namespaces than this is left out.
_BYTES_AT_ONCE = 4096

# The grammars agree on most of their words. These sets hold types of nodes, from all of them.
_WRAPPERS = {  # One of these counts as part of the definition in it.
    *("decorated_definition", "template_declaration", "export_statement", "global_statement"),
    *("expression_statement", "declaration", "lexical_declaration", "variable_declaration"),
}
_ASSIGNMENTS = {  # Each has the field of what it binds, which also names a class or function that has no name.
    "assignment": "left",
    "assignment_expression": "left",
    "variable_declarator": "name",
    "init_declarator": "declarator",
    "field_definition": "property",
    "pair": "key",
    "for_statement": "left",
    "for_in_statement": "left",
    "enhanced_for_statement": "name",
    "foreach_statement": "left",
    "short_var_declaration": "left",
    "range_clause": "left",
    "var_spec": "name",
    "const_spec": "name",
}
_DECLARATIONS = {"declaration", "field_declaration", "field_definition"}  # These may be static.
_VARIABLES = {*_DECLARATIONS, "variable_declarator", "init_declarator", "array_declarator", "pointer_declarator"}
_BINDING_FIELDS = {"declarator", "parameter", "parameters", "pattern"}
_BINDERS = {"parameters", "formal_parameters", "parameter_list", "import_clause", "import_statement"}
_READ_FIELDS = {"type", "value", "right", "default_value", "object", "index", "subscript", "size"}
_BLOCKS = {"block", "statement_block", "compound_statement", "constructor_body", "arrow_expression_clause"}
_NAME_FIELDS = ("name", "pattern", "left")
_DOTS = {".", "->", "?.", "optional_chain"}
_NO_CLASSES = {"prototype", "this", "module", "exports", "window", "globalThis"}  # JavaScript assigns to these.


@record
class Grammar:
    """A grammar's package, and its types of node for each part of an outline."""

    package: str
    functions: tuple[str, ...]
    classes: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()
    namespaces: tuple[str, ...] = ()
    package_clause: str = ""

    def tree_of(self, text: str) -> Node:
        from tree_sitter import Language, Parser

        data = in_ascii(text).encode()
        deadline = time.thread_time() + MAX_SECONDS

        def read(offset: int, _: object) -> bytes:
            return data[offset : offset + _BYTES_AT_ONCE] if time.thread_time() < deadline else b""

        parser = Parser(Language(importlib.import_module(self.package).language()))
        return parser.parse(read).root_node

    def outline(self, text: str) -> Outline:
        started = time.thread_time()
        root = self.tree_of(text)
        has_errors = root.has_error or time.thread_time() - started >= MAX_SECONDS
        outline = Outline(statements=list(map(_span, _parts(root))), has_errors=has_errors)
        _Reader(self, text, outline).read(root)
        return outline


def in_ascii(text: str) -> str:
    """Parsers count bytes. With one byte for each character, their offsets are those of the text."""
    return re.sub(r"[^\0-\x7f]", "_", text)


class _Context(NamedTuple):
    """What lies around a node."""

    namespaces: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    function: str | None = None
    use: Use = Use.READ
    wrapper: Node | None = None  # This is the outermost of those that directly hold the node.
    assigned_to: Node | None = None
    lasts: bool = True  # A variable that is declared here outlives a call.


class _Reader:
    def __init__(self, grammar: Grammar, text: str, outline: Outline) -> None:
        self._grammar = grammar
        self._text = text
        self._outline = outline

    def read(self, root: Node) -> None:
        """A tree may be far deeper than Python lets a function recurse."""
        waiting = [(root, _Context())]
        while waiting:
            node, context = waiting.pop()
            if node.type.endswith(("identifier", "identifier_pattern", "implicit_parameter")) and not node.child_count:
                name = Name(node.start_byte, self._text_of(node), context.use)
                self._outline.names.append(name)
                if context.lasts and context.use is Use.BOUND and node.parent and node.parent.type in _VARIABLES:
                    self._outline.lasting.append(name)
            elif node.child_count:
                waiting += reversed(list(self._children(node, self._visit(node, context))))

    def _visit(self, node: Node, context: _Context) -> _Context:
        """Note what the node is, and return the context within it."""
        grammar = self._grammar
        if node.type in _DECLARATIONS and not context.lasts and _is_static(node):
            context = context._replace(lasts=True)
        elif context.lasts and (node.type in grammar.functions or node.type in grammar.classes):
            context = context._replace(lasts=False)
        if node.type in _WRAPPERS:
            return context._replace(wrapper=context.wrapper or node)
        if node.type in _ASSIGNMENTS:
            return context._replace(assigned_to=node.child_by_field_name(_ASSIGNMENTS[node.type]))
        inside = context._replace(wrapper=None, assigned_to=None) if context.wrapper or context.assigned_to else context
        if node.type in grammar.functions:
            return self._add_function(node, context, inside)
        if node.type in grammar.classes or node.type in grammar.namespaces:
            return self._add_scope(node, context, inside)
        if node.type in grammar.imports:
            self._add_import(node)
        elif node.type == grammar.package_clause:
            self._outline.package = Import("".join(self._text_of(_parts(node)[-1]).split()), _span(node))
        return inside._replace(use=Use.BOUND) if node.type in _BINDERS else inside

    def _children(self, node: Node, context: _Context) -> Iterator[tuple[Node, _Context]]:
        is_definition = node.type in self._grammar.functions or node.type in self._grammar.classes
        binding_field = "name" if is_definition else _ASSIGNMENTS.get(node.type)
        cursor = node.walk()
        has_child = cursor.goto_first_child()
        follows_dot = False
        while has_child and (child := cursor.node):
            if child.is_named:
                if follows_dot:
                    use = Use.MEMBER
                elif cursor.field_name in _BINDING_FIELDS or (binding_field and cursor.field_name == binding_field):
                    use = Use.BOUND
                else:
                    use = Use.READ if cursor.field_name in _READ_FIELDS or context.use is Use.MEMBER else context.use
                yield child, context if use is context.use else context._replace(use=use)
            follows_dot = child.type in _DOTS
            has_child = cursor.goto_next_sibling()

    def _add_function(self, node: Node, context: _Context, inside: _Context) -> _Context:
        header = _header_of(node)
        name = context.assigned_to or header.child_by_field_name("name") or header.child_by_field_name("declarator")
        body = node.child_by_field_name("body")
        found = self._definition(node, name, context) if name and body else None
        if found is None or name is None or body is None:
            return inside
        if context.function is not None:
            # In old JavaScript a function is a class, whose methods it assigns to `this`.
            if not self._text_of(name).startswith("this."):
                return inside
            found = found._replace(classes=found.classes or (context.function,))
        listed = header.child_by_field_name("parameters")
        params = tuple(self._text_of(_name_in(param)) for param in _parts(listed)) if listed else ()
        self._outline.functions.append(found._replace(params=params, body=_statements_of(body)))
        return inside._replace(function=found.name)

    def _add_scope(self, node: Node, context: _Context, inside: _Context) -> _Context:
        name = context.assigned_to or node.child_by_field_name("name")
        is_only_declared = node.type.endswith("_specifier") and node.child_by_field_name("body") is None
        found = self._definition(node, name, context) if name and not is_only_declared else None
        if found is None or context.function is not None:
            return inside
        if node.type in self._grammar.namespaces:
            return inside._replace(namespaces=(*context.namespaces, *found.classes, found.name))
        self._outline.classes.append(found)
        return inside._replace(classes=(*found.classes, found.name))

    def _definition(self, node: Node, name: Node, context: _Context) -> Definition | None:
        """A name such as `Rules<T>::next` or `Rules.prototype.next` also gives the class."""
        written = re.sub(r"<.*>", "", self._text_of(name))
        words = re.findall(r"[\w$]+", written)
        if not words or len(context.namespaces) + len(context.classes) > MAX_NESTING:
            return None
        classes = (*context.classes, *(word for word in words[:-1] if word not in _NO_CLASSES))
        last_word = max(name.start_byte, name.end_byte - len(words[-1]))
        return Definition(words[-1], last_word, _span(context.wrapper or node), context.namespaces, classes)

    def _add_import(self, node: Node) -> None:
        parts = _parts(node)
        if node.type == "call_expression":  # JavaScript's `require` is an ordinary function.
            is_import = self._text_of(parts[0]) in ("require", "import")
            named = _parts(parts[-1]) if is_import else []
        else:
            fields = map(node.child_by_field_name, ("source", "path", "module_name"))
            named = [*filter(None, fields), *parts]
        if named:
            self._outline.imports.append(Import(self._text_of(named[0]).strip("<>\"'`"), _span(node)))

    def _text_of(self, node: Node) -> str:
        """Only names are asked for, so a node that is very long is cut off."""
        return self._text[node.start_byte : min(node.end_byte, node.start_byte + 500)]


def _span(node: Node) -> range:
    return range(node.start_byte, node.end_byte)


def _parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.type.endswith("comment")]


def _is_static(declaration: Node) -> bool:
    """The word stands in it, or in one of its modifiers."""
    return any(part.type == "static" for child in declaration.children for part in (child, *child.children))


def _header_of(function: Node) -> Node:
    """In C and C++, the name and the parameters lie within the pointers and references of the result's type."""
    header = function
    while header.child_by_field_name("parameters") is None and (inner := _declarator_in(header)):
        header = inner
    return header


def _declarator_in(node: Node) -> Node | None:
    if node.type in ("reference_declarator", "parenthesized_declarator", "attributed_declarator"):
        return next(iter(_parts(node)), None)
    return node.child_by_field_name("declarator")


def _name_in(param: Node) -> Node:
    while inner := _declarator_in(param) or next(filter(None, map(param.child_by_field_name, _NAME_FIELDS)), None):
        param = inner
    return param


def _statements_of(body: Node) -> tuple[range, ...]:
    statements = _parts(body) if body.type in _BLOCKS else [body]
    if statements and statements[0].type == "statement_list":  # Go has this one more level.
        statements = _parts(statements[0])
    return tuple(map(_span, statements))
