"""Errors of form: the file compiles, but does not offer what the problem asks for."""

from __future__ import annotations

from enum import Enum

from ...model import CompileError, Fault, FaultKind, Place
from ...problem.signatures.signature import Target
from ...text import suggest
from ..reading.outline import Use, as_offered
from ..reading.source import Source

_MOST_NAMES = 500  # Only this many are compared with the wanted one.


class Flaw(Enum):
    """The values are the drivers' words."""

    NO_CLASS = "class"
    NO_METHOD = "method"
    PRIVATE_METHOD = "private-method"
    NO_CONSTRUCTOR = "constructor"
    OTHER_SIGNATURE = "signature"
    SEVERAL = "several"  # More than one class has the function.

    @classmethod
    def _missing_(cls, value: object) -> Flaw:
        return cls.OTHER_SIGNATURE  # A submission can forge any word, and that must not stop the judge.


class FormError(CompileError):
    def __init__(self, flaw: Flaw, error: CompileError) -> None:
        super().__init__(error.fault)
        self.flaw = flaw


def form_error(flaw: Flaw, source: Source, target: Target, stub: str) -> FormError:
    """`stub` is the empty solution in the source's language."""
    return FormError(flaw, _worded(flaw, source, target, stub))


def _worded(flaw: Flaw, source: Source, target: Target, stub: str) -> CompileError:
    name = as_offered(target, [source.outline]).class_name
    method = target.method
    if target.is_object:
        return _no_class(source, target, "")
    declaration = _declaration_in(stub, target)
    if target.is_function and flaw not in (Flaw.NO_CONSTRUCTOR, Flaw.PRIVATE_METHOD):
        return _about_function(flaw, source, target, declaration)
    if flaw is Flaw.NO_CLASS:
        return _no_class(source, target, declaration)
    if flaw is Flaw.NO_METHOD:
        return _no_method(source, target, declaration)
    if flaw is Flaw.NO_CONSTRUCTOR:
        message = f"The judge cannot create a {name} without arguments. Give it a public constructor that takes none."
        return CompileError(message, source.place_of(name))
    if flaw is Flaw.PRIVATE_METHOD:
        message = f"The method {method} is not public. Make it public: `{declaration}`."
    else:
        message = f"The method {method} has another signature than expected. Use `{declaration}`."
    return CompileError(message, source.place_of(method))


def _about_function(flaw: Flaw, source: Source, target: Target, declaration: str) -> CompileError:
    wanted = target.method
    place = source.place_of(*target.spellings)
    offered = as_offered(target, [source.outline])
    if flaw is Flaw.SEVERAL:
        advice = f"Keep one, or name the class of the right one {target.class_name}."
        return CompileError(f"More than one class has a method {wanted}. {advice}", place)
    if flaw is Flaw.OTHER_SIGNATURE:
        return CompileError(f"The function {wanted} has another signature than expected. Use `{declaration}`.", place)
    if offered.class_name != target.class_name:
        advice = f"Make it a plain function, or rename the class to {target.class_name}."
        return CompileError(f"Found {wanted} in class {offered.class_name}. {advice}", place)
    message = f"Found no function {wanted} at the top level. Write `{declaration}`."
    return _misnamed(source, "function", target) or _not_found(message, place, source, target)


def _not_found(message: str, place: Place | None, source: Source, target: Target) -> CompileError:
    """What the file defines in the wrong place has been written all the same."""
    is_written = source.outline.meant_for(target) or source.has(rf"\b(def|function)\s+{target.method}\b")
    kind = FaultKind.OTHER if is_written else FaultKind.NOT_WRITTEN
    return CompileError(Fault(message, (place,) if place else (), kind))


def _misnamed(source: Source, noun: str, target: Target) -> CompileError | None:
    wanted = target.method
    found = target.nearest_method([function.name for function in source.outline.functions[:_MOST_NAMES]])
    if not found or found == wanted:
        return None
    return CompileError(f"Found {found}, but expected the {noun} {wanted}. Rename it.", source.place_of(found))


def _no_class(source: Source, target: Target, declaration: str) -> CompileError:
    wanted = target.class_name
    if place := _rebinding_of_class(source, target):
        return CompileError(f"This line gives the name {wanted} to something other than the class. Use another.", place)
    method_place = source.place_of(target.method)
    names = list(dict.fromkeys(found.name for found in source.outline.classes[:_MOST_NAMES]))
    found = suggest(wanted, names)
    if not found and len(names) == 1 and method_place:
        found = names[0]
    if found and found != wanted:
        return CompileError(f"Found class {found}, but expected class {wanted}. Rename it.", source.place_of(found))
    contents = f"with the method `{declaration}` in it" if declaration else "as the stub shows it"
    message = f"Found no class {wanted} at the top level. Write one, {contents}."
    return _not_found(message, source.place_of(wanted) if found else method_place, source, target)


def _rebinding_of_class(source: Source, target: Target) -> Place | None:
    """Where a script that has defined the class gives its name to something else."""
    defined = source.outline.class_called(target.class_name)
    if defined is None:
        return None
    later = {statement.start for statement in source.outline.statements if statement.start >= defined.span.stop}
    for name in source.outline.names:
        if name.at in later and name.text == defined.name and name.use is Use.BOUND:
            return source.place_at(name.at)
    return None


def _no_method(source: Source, target: Target, declaration: str) -> CompileError:
    wanted = target.method
    if misnamed := _misnamed(source, "method", target):
        return misnamed
    message = f"Class {target.class_name} has no method {wanted}. Put `{declaration}` inside the class."
    return _not_found(message, source.place_of(wanted) or source.place_of(target.class_name), source, target)


def _declaration_in(stub: str, target: Target) -> str:
    lines = [line for line in stub.split("\n") if not line.lstrip().startswith("//")]
    return next(line for line in lines if any(f"{name}(" in line for name in target.spellings)).strip(" {:")
