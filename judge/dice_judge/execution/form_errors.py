"""Errors of form: the file compiles, but does not offer what the problem asks for."""

from __future__ import annotations

import re
from enum import Enum

from ..model import CompileError, Place
from ..problem.signature import Target
from ..text import suggest
from .outline import as_offered
from .source import Source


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
        super().__init__(str(error), *error.places)
        self.flaw = flaw


def form_error(flaw: Flaw, source: Source, target: Target, stub: str) -> FormError:
    """`stub` is the empty solution in the source's language."""
    return FormError(flaw, _worded(flaw, source, target, stub))


def _worded(flaw: Flaw, source: Source, target: Target, stub: str) -> CompileError:
    name = as_offered(target, [source]).class_name
    method = target.method
    declaration = _declaration_in(stub, method)
    if target.is_function and flaw not in (Flaw.NO_CONSTRUCTOR, Flaw.PRIVATE_METHOD):
        return _about_function(flaw, source, target, declaration)
    if flaw is Flaw.NO_CLASS:
        return _no_class(source, target, declaration)
    if flaw is Flaw.NO_METHOD:
        return _no_method(source, target, declaration)
    if flaw is Flaw.NO_CONSTRUCTOR:
        message = f"The judge cannot create a {name} without arguments. Give it a public constructor that takes none."
        return CompileError(message, _class_place(source, name))
    if flaw is Flaw.PRIVATE_METHOD:
        message = f"The method {method} is not public. Make it public: `{declaration}`."
    else:
        message = f"The method {method} has another signature than expected. Use `{declaration}`."
    return CompileError(message, _method_place(source, method))


def _about_function(flaw: Flaw, source: Source, target: Target, declaration: str) -> CompileError:
    wanted = target.method
    place = _method_place(source, "(?:{})".format("|".join(target.spellings)))
    offered = as_offered(target, [source])
    if flaw is Flaw.SEVERAL:
        advice = f"Keep one, or name the class of the right one {target.class_name}."
        return CompileError(f"More than one class has a method {wanted}. {advice}", place)
    if flaw is Flaw.OTHER_SIGNATURE:
        return CompileError(f"The function {wanted} has another signature than expected. Use `{declaration}`.", place)
    if offered.class_name != target.class_name:
        advice = f"Make it a plain function, or rename the class to {target.class_name}."
        return CompileError(f"Found {wanted} in class {offered.class_name}. {advice}", place)
    return _misnamed(source, "function", wanted) or CompileError(
        f"Found no function {wanted} at the top level. Write `{declaration}`.", place
    )


def _misnamed(source: Source, noun: str, wanted: str) -> CompileError | None:
    call_or_assignment = r"\s*(?:\(|=\s*(?:function\b|\())"
    found = suggest(wanted, _distinct_names(source, rf"\b(\w{{1,80}}){call_or_assignment}", most=500))
    if not found or found == wanted:
        return None
    place = source.place_of(rf"\b{found}{call_or_assignment}")
    return CompileError(f"Found {found}, but expected the {noun} {wanted}. Rename it.", place)


def _no_class(source: Source, target: Target, declaration: str) -> CompileError:
    wanted = target.class_name
    if target.is_declared_in(source.code) and (place := source.place_of(rf"(?m)^{wanted}\s*=(?!=|\s*class\b)")):
        return CompileError(f"This line gives the name {wanted} to something other than the class. Use another.", place)
    method_place = _method_place(source, target.method)
    names = _distinct_names(source, r"\b(?:class|struct)\s+(\w{1,80})", most=200)
    found = suggest(wanted, names)
    if not found and len(names) == 1 and method_place:
        found = names[0]
    if found and found != wanted:
        return CompileError(
            f"Found class {found}, but expected class {wanted}. Rename it.", _class_place(source, found)
        )
    message = f"Found no class {wanted} at the top level. Write one, with the method `{declaration}` in it."
    return CompileError(message, _class_place(source, wanted) or method_place)


def _no_method(source: Source, target: Target, declaration: str) -> CompileError:
    wanted = target.method
    if misnamed := _misnamed(source, "method", wanted):
        return misnamed
    message = f"Class {target.class_name} has no method {wanted}. Put `{declaration}` inside the class."
    return CompileError(message, _method_place(source, wanted) or _class_place(source, target.class_name))


def _declaration_in(stub: str, method: str) -> str:
    lines = [line for line in stub.split("\n") if f"{method}(" in line]
    return lines[0].strip(" {:")


def _distinct_names(source: Source, pattern: str, most: int) -> list[str]:
    names = dict.fromkeys(re.findall(pattern, source.code))
    return list(names)[:most]


def _class_place(source: Source, name: str) -> Place | None:
    return source.place_of(rf"\b(?:class|struct)\s+{name}\b")


def _method_place(source: Source, name: str) -> Place | None:
    return source.place_of(rf"(?<![.>\w]){name}\s*\(")
