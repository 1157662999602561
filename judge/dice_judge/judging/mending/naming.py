"""Mends a method that the judge cannot reach: it is not public, has a near name, or is in another class or in none."""

from __future__ import annotations

import re

from ...execution.form import Flaw
from ...execution.source.outline import Block, meant_for_method, owner_of
from ...execution.source.recognising import Source
from ...execution.source.rewriting import rewrite
from .patient import Change, Patient, spliced

_MISSING = (Flaw.NO_CLASS, Flaw.NO_METHOD)
_IMPORT_LINE = r"^\s*(import|using|package)\s[\w\s.*]+;"
# In these languages a function may stand alone. This text, after it, offers it as the method.
_FORWARDERS = {
    "python": "class {owner}:\n    {method} = staticmethod({method})",
    "javascript": "class {owner} {{ {method}(...all) {{ return {method}(...all); }} }}",
    "cpp": (
        "struct {owner} {{ template <class... All> auto {method}(All&&... all) -> decltype(::{method}(all...)) "
        "{{ return ::{method}(all...); }} }};"
    ),
}
# These two are for a Python function that takes `self`.
_LOST_ITS_CLASS = "class {owner}:\n    {method} = {method}"
_LOST_ITS_INDENTATION = "{owner}.{method} = {method}"


def make_public(patient: Patient) -> Change | None:
    name, method = patient.target.names
    sentence = f"Make {method} public."
    if patient.language.name == "cpp" and patient.flaw in (Flaw.PRIVATE_METHOD, Flaw.NO_CONSTRUCTOR):
        openings = rf"(\bclass\s+{name}\b[^;{{]*\{{)(?!public:)|\b(?:private|protected)\s*:"
        return Change(sentence, _everywhere(patient, openings, r"\1public:"))
    if patient.language.name == "javascript" and patient.flaw is Flaw.PRIVATE_METHOD:
        return Change(sentence, _everywhere(patient, rf"#{method}\b", method))
    return None


def rename_method(patient: Patient) -> Change | None:
    found = _method_of(patient)
    if patient.flaw not in _MISSING or found is None:
        return None
    old = found[1].name
    method = patient.target.method
    return Change(f"Rename {old} to {method}.", _renamed(patient, old, method))


def rename_class(patient: Patient) -> Change | None:
    found = _method_of(patient)
    old = owner_of(*found) if found else None
    name = patient.target.class_name
    missing = Flaw.NO_METHOD if patient.target.is_function else Flaw.NO_CLASS
    if patient.flaw is not missing or old is None:
        return None
    return Change(f"Rename class {old} to {name}.", _renamed(patient, old, name))


def add_self(patient: Patient) -> Change | None:
    found = _method_of(patient)
    if patient.language.name != "python" or patient.flaw is not Flaw.OTHER_SIGNATURE or found is None:
        return None
    source, block = found
    if re.match(r"\s*self\b", block.params) or (patient.target.is_function and not owner_of(source, block)):
        return None
    start = source.code.index("(", block.start) + 1
    return Change(f"Give {block.name} the first parameter `self`.", spliced(source, start, start, "self, "))


def put_in_class(patient: Patient) -> Change | None:
    found = _method_of(patient)
    if found is None or patient.language.is_whole or owner_of(*found):
        return None
    source, block = found
    name, method = patient.target.names
    sentence = f"Put {method} inside a class {name}."
    forwarder = _FORWARDERS.get(patient.language.name)
    if forwarder is None:
        start = max((line.end() for line in re.finditer(_IMPORT_LINE, source.code, re.MULTILINE)), default=0)
        wrapped = f" public class {name} {{{source.text[start:]}\n}}"
        return Change(sentence, spliced(source, start, len(source.text), wrapped))
    if patient.flaw not in _MISSING or block.name != method or patient.target.is_function:
        return None
    if re.match(r"\s*self\b", block.params):
        forwarder = _LOST_ITS_INDENTATION if patient.flaw is Flaw.NO_METHOD else _LOST_ITS_CLASS
    return Change(sentence, _followed(source, forwarder.format(owner=name, method=method)))


def _method_of(patient: Patient) -> tuple[Source, Block] | None:
    """The function that is meant for the method, in the first file that has one."""
    for source in patient.sources:
        if functions := meant_for_method(source, patient.target):
            return source, functions[0]
    return None


def _renamed(patient: Patient, old: str, new: str) -> dict[str, str]:
    """If the new name is taken, renaming might change what the code does. The path of an import stays as it is."""
    if old == new or patient.sources[0].has(rf"\b(?:def|class|struct|function)\s+{new}\b|\b{new}\s*=[^=]"):
        return {}
    return _everywhere(patient, rf"(?<![\w$])(?<!from )(?<!import ){re.escape(old)}\b", new)


def _everywhere(patient: Patient, pattern: str, template: str) -> dict[str, str]:
    return {
        source.name: rewrite(source, pattern, lambda match: match.expand(template)).text for source in patient.sources
    }


def _followed(source: Source, text: str) -> dict[str, str]:
    return {source.name: f"{source.text}\n\n{text}\n"}
