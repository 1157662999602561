"""Rewrites an ES module as CommonJS. Node cannot unload an ES module, and each case needs the file evaluated anew."""

from __future__ import annotations

import re

from ...source.recognising import Source
from ...source.rewriting import rewrite

_NOT_A_MEMBER = r"(?<![.\w$])"
# The module's name is a literal, so in the code it is a run of spaces.
_IMPORT = _NOT_A_MEMBER + r"import\b(?!\s*[.(:])(?P<names>[\w$\s{},*]{1,500}?(?=\bfrom\b))?(?P<from>from|) +(?=;|$)"
_EXPORT_LIST = _NOT_A_MEMBER + r"export\s*\{(?P<names>[^{}]*)\}"
_REPLACEMENTS = {
    r"\A#!.*": "",
    r"\bimport\.meta\b": "({})",
    _NOT_A_MEMBER + r"export\s+default\s+(?=(class|function)\s+(?!extends\b)[\w$])": "",
    _NOT_A_MEMBER + r"export\s+default\b": "module.exports =",
    _NOT_A_MEMBER + r"export\s+(?=(class|function|async|const|let|var)\b)": "",
}


def as_commonjs(source: Source) -> Source:
    rewritten = rewrite(source, _IMPORT, lambda match: _as_require(match, source.text))
    for pattern, replacement in _REPLACEMENTS.items():
        rewritten = rewrite(rewritten, pattern, replacement)
    return rewrite(rewritten, _EXPORT_LIST, _as_assignment)


def _as_require(statement: re.Match[str], text: str) -> str:
    module_name = text[statement.end("from") : statement.end()].strip()
    require = f"require({module_name})"
    names = re.sub(r"\*\s*as\b", "", statement["names"] or "")
    declarations = ""
    for binding in re.findall(r"\{[^}]*\}|[\w$]+(?!\S*\s+as\b)", names):
        pattern = re.sub(r"\bas\b", ":", binding)
        declarations += f"const {pattern} = {require}; "
    return declarations or require


def _as_assignment(statement: re.Match[str]) -> str:
    properties = []
    for entry in statement["names"].split(","):
        # An entry is `name`, or `name as exported`.
        if words := entry.split():
            properties.append(f"{words[-1]}: {words[0]}")
    return f"Object.assign(module.exports, {{{', '.join(properties)}}})"
