"""The outline of a source file, in any language. Every position in it is an offset into the file's text."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from ...problem.signatures.signature import SOLUTION, Target
from ...text import suggest

_MOST_NAMES = 500  # Only this many functions are compared with the method's name.


class Definition(NamedTuple):
    """A class, or a function that has a body."""

    name: str
    at: int  # This is where its name stands.
    span: range  # This includes its annotations and modifiers.
    namespaces: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()  # It lies in these, the outermost first.
    params: tuple[str, ...] = ()
    body: tuple[range, ...] = ()  # These are a function's statements, or the one expression that it returns.

    @property
    def owner(self) -> str | None:
        return self.classes[-1] if self.classes else None


class Import(NamedTuple):
    module: str
    span: range  # Where one statement lists several modules, this is only its own part.


class Use(Enum):
    READ = auto()
    BOUND = auto()  # It is defined, assigned, imported or taken as a parameter.
    MEMBER = auto()  # It follows a dot.


class Name(NamedTuple):
    at: int
    text: str
    use: Use


@dataclass
class Outline:
    """Each list is in the order of the file. What is defined within a function is left out."""

    classes: list[Definition] = field(default_factory=list)
    functions: list[Definition] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    statements: list[range] = field(default_factory=list)  # These are at the top level.
    names: list[Name] = field(default_factory=list)
    lasting: list[Name] = field(default_factory=list)  # These variables outlive a call, also if a function has them.
    caches: list[Name] = field(default_factory=list)  # These functions keep their answers. Each is at its decorator.
    package: Import | None = None
    has_errors: bool = False  # Parts may then be missing. That proves no fault, since macros can confuse a parser.

    @cached_property
    def top_level(self) -> dict[range, str]:
        """The statements that define a class or a function, each with its name."""
        statements = set(self.statements)
        return {found.span: found.name for found in (*self.classes, *self.functions) if found.span in statements}

    def names_in(self, span: range | None = None, *uses: Use) -> set[str]:
        """By default, those of any use in the whole file."""
        names = self.names
        if span is not None:
            names = names[bisect_left(names, (span.start,)) : bisect_left(names, (span.stop,))]
        return {name.text for name in names if not uses or name.use in uses}

    def class_called(self, name: str) -> Definition | None:
        """The least nested one."""
        classes = [found for found in self.classes if found.name == name]
        return min(classes, key=lambda found: len(found.classes), default=None)

    def functions_called(self, *names: str) -> list[Definition]:
        return [function for function in self.functions if function.name in names]

    def methods_of(self, *classes: str) -> list[Definition]:
        return [function for function in self.functions if function.owner in classes]

    def first_mention(self, *texts: str) -> int | None:
        """Where one of them is defined or, failing that, first stands other than after a dot."""
        defined = [found.at for found in (*self.classes, *self.functions) if found.name in texts]
        mentioned = (name.at for name in self.names if name.text in texts and name.use is not Use.MEMBER)
        return min(defined, default=next(mentioned, None))

    def declares(self, target: Target) -> bool:
        """Whether it has the class, or the function. In a script, a function may make the object."""
        if target.is_function or target.is_object:
            return any(map(self.class_called, target.whole_classes)) or bool(self.functions_called(*target.spellings))
        makers = [function for function in self.functions_called(target.class_name) if function.owner is None]
        return bool(makers or self.class_called(target.class_name))

    def defines(self, target: Target) -> bool:
        """As `declares`. It also holds for a C++ file with the method's body, whose class is in a header."""
        owners = [function.owner for function in self.functions_called(target.method)]
        return self.declares(target) or target.class_name in owners

    def calls(self, target: Target, span: range | None = None) -> bool:
        uses = (Use.MEMBER, Use.READ) if target.is_function or target.is_object else (Use.MEMBER,)
        return not self.names_in(span, *uses).isdisjoint(target.spellings)

    def meant_for(self, target: Target) -> list[Definition]:
        """The functions that have the method's name or, if none does, the name that is nearest to it.

        For a class with state, they are the methods of that class, or of the nearest.
        """
        exact = self.functions_called(*(target.spellings if target.is_any else [target.method]))
        if exact := [*exact, *self.methods_of(*target.whole_classes)]:
            return exact
        if target.is_object:
            return self.methods_of(suggest(target.name, [found.name for found in self.classes[:_MOST_NAMES]]) or "")
        names = [function.name for function in self.functions if not function.name.lower().startswith("test")]
        nearest = target.nearest_method(names[:_MOST_NAMES])
        return self.functions_called(nearest) if nearest else []


def as_offered(target: Target, outlines: Iterable[Outline]) -> Target:
    """A function that these files have as a method becomes that method. Solution comes first, then no class."""
    if not target.is_function:
        return target
    names: dict[str | None, str] = {}
    for outline in outlines:
        for function in outline.functions_called(*target.spellings):
            names.setdefault(function.owner, function.name)
    owner = SOLUTION if SOLUTION in names else next(iter(names), None)
    if owner is None or (owner != SOLUTION and None in names):
        return target
    return replace(target, class_name=owner, method=names[owner], is_function=False)
