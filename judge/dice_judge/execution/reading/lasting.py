"""Names the variables in which one call can leave something for the next."""

from __future__ import annotations

import re

from ...model import Fault, Place
from ...text import listed
from ..building.build import Build
from ..building.likely_bugs import reached_functions

_MOST = 3
_ADDING = r"(?i:add|append|clear|delete|emplace|extend|insert|merge|pop|push|put|remove|set|shift|unshift|update)\w*"
_CHANGING = rf"(?:\[[^\n]{{0,80}}?\]|\.\w+){{0,5}}\s*(?:[-+*/%|&^?]{{0,2}}=(?!=)|\+\+|--|\.{_ADDING}\()"


def leftovers_in(build: Build) -> Fault:
    """All that it lists outlive a call. Those that the code plainly changes are preferred to tables that it reads."""
    functions = list(reached_functions(build))
    used = {name for source, function in functions for name in source.outline.names_in(function.span)}
    bodies = [source.code[span.start : span.stop] for source, function in functions for span in function.body]
    code = "\n".join(bodies)
    lasting: dict[str, Place] = {}
    caches: dict[str, Place] = {}
    for source in build.sources:
        caches |= {name.text: source.place_at(name.at) for name in source.outline.caches if name.text in used}
        for name in source.outline.lasting:
            if name.text in used:
                lasting.setdefault(name.text, source.place_at(name.at))
    changed = [name for name in lasting if _changes(code, re.escape(name))]
    # A variable that each call sets anew does no harm, but makes the answers in a cache stale.
    if caches and all(re.search(rf"\b{re.escape(name)}\s*=(?!=)", code) for name in changed):
        subject = listed([f"`{name}`" for name in list(caches)[:_MOST]])
        return Fault(f"The cache of {subject} keeps answers from one call to the next:", tuple(caches.values()))
    names = (changed or list(lasting))[:_MOST]
    if not names:
        return Fault("Something outside the call, such as a cache or a file, keeps what an earlier call put there.")
    subject = listed([f"`{name}`" for name in names])
    keeps = "keep their values" if names[1:] else "keeps its value"
    return Fault(f"{subject} {keeps} from one call to the next:", tuple(dict.fromkeys(map(lasting.__getitem__, names))))


def _changes(code: str, name: str) -> bool:
    return bool(re.search(rf"(\+\+|--){name}\b|\b{name}{_CHANGING}", code))
