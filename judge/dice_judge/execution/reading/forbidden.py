"""Finds where a submission uses or imports a name that the problem forbids. Its own names are no fault."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePath

from ...model import CompileError, Fault, FaultKind
from ...problem.signatures.signature import Target, spellings_of
from .needs import unneeded_statements
from .outline import Definition, Import, Name, Use
from .source import Source

_QUALIFIER = re.compile(r"(\w+)\s*(?:\.|::)\s*\Z")
_LONGEST_QUALIFIER = 200
_TRIAL = r"(?i)main$|test"
_MAIN_GUARD = r"if\s*\(?\s*(__name__|require\.main)\s*=="


def refuse_forbidden(sources: Sequence[Source], target: Target, forbidden: Collection[str], is_script: bool) -> None:
    """Raises CompileError at the first such line. The main source comes first."""
    used = _used(sources)
    own = _OwnNames(used)
    for source in used:
        trials = _trial_statements(source, target) if is_script else []
        if faults := list(_faults(source, target, forbidden, own, trials)):
            at, name = min(faults)
            message = f"This problem forbids `{name}`. Write that part yourself."
            raise CompileError(Fault(message, (source.place_at(at),), FaultKind.FORBIDDEN))


def _used(sources: Sequence[Source]) -> list[Source]:
    """The main file, and those that it leads to. Another file, such as a test, may use what it likes."""
    used, waiting = list(sources[:1]), list(sources[1:])
    for user in used:
        words = user.outline.names_in().union(*(_words_of(user, found) for found in user.outline.imports))
        for other in list(waiting):
            offered = {PurePath(other.name).stem, *(found.name for found in other.outline.classes)}
            if offered & words:
                used.append(other)
                waiting.remove(other)
    return used


def _words_of(source: Source, found: Import) -> set[str]:
    """Those of the module, and of what is taken from it."""
    return set(re.findall(r"\w+", f"{found.module} {source.code_in(found.span)}"))


def _trial_statements(source: Source, target: Target) -> list[range]:
    """The code at a script's top level that defines nothing for the solution, such as a test."""
    outline = source.outline
    starts = [found.span.start for found in outline.imports]
    starts += [found.at for found in outline.functions + outline.classes]
    return [span for span in unneeded_statements(source, target) if not any(start in span for start in starts)]


def _faults(
    source: Source, target: Target, forbidden: Collection[str], own: _OwnNames, trials: Sequence[range]
) -> Iterator[tuple[int, str]]:
    """Each is an offset and a name. What serves only another function, or only tries this one out, does not count."""
    outline = source.outline
    mine = _reached(source, target.spellings)
    others = spellings_of(*target.siblings)
    guards = []
    if not target.is_program:
        others += [found.name for found in outline.functions if re.match(_TRIAL, found.name)]
        guards = [span for span in outline.statements if re.match(_MAIN_GUARD, source.code_in(span))]
    theirs = [*guards, *trials, *(found.span for found in _reached(source, others) if found not in mine)]
    only_theirs = set().union(*(outline.names_in(span) for span in theirs))
    only_theirs -= set().union(*(outline.names_in(found.span) for found in mine))
    for found in outline.imports:
        words = _words_of(source, found)
        is_theirs = words & only_theirs or any(found.span.start in span for span in theirs)
        if not is_theirs:
            yield from ((found.span.start, name) for name in words if name in forbidden and name not in own.top_level)
    elsewhere = [*theirs, *(found.span for found in outline.imports)]
    for name in outline.names:
        is_used = name.text in forbidden and name.use is not Use.BOUND
        if is_used and not any(name.at in span for span in elsewhere) and not own.covers(source, name):
            yield name.at, name.text


def _reached(source: Source, names: Sequence[str]) -> list[Definition]:
    """The functions and the classes of these names, and all that they call."""
    outline = source.outline
    reached = outline.functions_called(*names) + outline.methods_of(*names)
    seen = set(names)
    for function in reached:
        new = outline.names_in(function.span) - seen
        seen |= new
        reached += outline.functions_called(*new) + outline.methods_of(*new)
    return reached


class _OwnNames:
    def __init__(self, sources: Sequence[Source]) -> None:
        definitions = [found for source in sources for found in (*source.outline.classes, *source.outline.functions)]
        self._defined = {found.name for found in definitions}
        self._members = {found.name for found in definitions if found.classes or found.namespaces}
        self._members.update(*map(_fields_in, sources))
        self._modules = {PurePath(source.name).stem for source in sources}
        # These have members. In JavaScript, a function with a capital may stand for a class.
        self._owners = self._modules | {found.name for source in sources for found in source.outline.classes}
        self._owners |= {name for name in self._defined if name[:1].isupper()}
        # Only a file of its own can give an import such a name.
        self.top_level = self._modules | {
            found.name for source in sources[1:] for found in (*source.outline.classes, *source.outline.functions)
        }

    def covers(self, source: Source, name: Name) -> bool:
        """Whether the name stands for something of the submission's own there."""
        found = _QUALIFIER.search(source.code, max(0, name.at - _LONGEST_QUALIFIER), name.at)
        qualifier = found[1] if found else ""
        if qualifier in ("self", "this") or (qualifier and qualifier in self._owners):
            return True
        imported = set().union(*(_words_of(source, one) for one in source.outline.imports))
        if qualifier == "std" or qualifier in imported or qualifier[:1].isupper():
            return False
        if name.use is Use.MEMBER:
            return name.text in self._members  # No parser knows an object's type, so the doubt is in its favour.
        return name.text in self._defined or _is_variable(source, name)


def _fields_in(source: Source) -> set[str]:
    outline = source.outline
    in_classes = set().union(*(outline.names_in(found.span, Use.BOUND) for found in outline.classes))
    local = set().union(*(outline.names_in(found.span, Use.BOUND) for found in outline.functions))
    return (in_classes - local) | set(re.findall(r"\b(?:self|this)\.(\w+)", source.code))


def _is_variable(source: Source, name: Name) -> bool:
    """Whether it gets a value in the function that uses it, or outside any."""
    functions = [found.span for found in source.outline.functions]
    imports = [found.span for found in source.outline.imports]
    own_function = next((span for span in functions if name.at in span), range(0))
    for other in source.outline.names:
        is_bound = other.text == name.text and other.use is Use.BOUND
        if is_bound and (other.at in own_function or not any(other.at in span for span in (*functions, *imports))):
            return True
    return False
