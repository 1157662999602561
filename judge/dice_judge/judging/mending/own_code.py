"""Mends a file whose own trials get in the way: input(), asserts, unit tests, or a `main` that does not compile."""

from __future__ import annotations

import keyword
import re

from ...execution.form import Flaw
from ...execution.source.outline import braced_classes_of, functions_of, start_of_member, statements_of
from ...execution.source.recognising import Source
from ...text import clip
from .patient import Change, Patient, without

_DEFINITION = r"(?:@.*\n\s*)*(?:export\s+)?(?:default\s+)?(?:async\s+)?(?:def|class|function)\s+([\w$]+)"
_IMPORT = r"(import|from|export|module\.exports)\b|.*\brequire\s*\("
_TRIAL_NAME = r"(?i:main|_tmain|test\w*)|\w+Tests?"
_TRIAL_CODE = (
    r"\b(assert|doctest|pytest|unittest|stdin|argv|console|__name__)\b"
    r"|\b(input|raw_input|prompt|print|exit|quit|describe|it|test|expect)\s*\(|^print\b"
)
_TEST_MARK = r"@(Test|Before|After|Parameterized)|\[(Test|Fact|Theory|SetUp)"
_ASSIGNED = r"([\w$]+)\s*(?=(?:,\s*[\w$]+\s*){0,9}[\]}]?\s*=(?!=))"


def drop(patient: Patient) -> Change | None:
    """In a whole program, `main` is the logic."""
    if not patient.error.places or patient.language.is_whole:
        return None
    source, line = patient.line_at(patient.error.places[-1])
    is_script = patient.language.whole.is_script
    has_lost_its_name = is_script and patient.flaw is Flaw.NO_CLASS and patient.target.is_declared_in(source.code)
    if patient.flaw and not has_lost_its_name:
        return None
    spans = own_statements(patient, source) if is_script else _own_members(patient, source)
    if not any(span.start < line.stop <= span.stop + 1 for span in spans):
        return None
    text = clip(source.text[line.start : line.stop].strip(), 60)
    if is_script:
        spans = [span for span in spans if span.stop > line.start]  # What came before has run well.
        advice = "or put it under a main guard: it runs when the judge loads the file"
    else:
        advice = "which does not compile here"
    return Change(f"Remove your own trial code, such as `{text}`, {advice}.", without(source, spans))


def own_statements(patient: Patient, source: Source) -> list[range]:
    """Those at a script's top level that try the solution out, and those that only use what they made."""
    statements = {span: source.code[span.start : span.stop] for span in statements_of(source)}
    definitions = {span: match[1] for span, code in statements.items() if (match := re.match(_DEFINITION, code))}
    logic = [statements[span] for span, name in definitions.items() if not _is_trial(name, patient)]
    called = set(re.findall(r"(?<![.\w$])([\w$]+)\(", " ".join(logic)))
    own = [span for span, name in definitions.items() if _is_trial(name, patient) and name not in called]
    needed = _globals_used_by(logic)
    # Whatever names one of these calls the solution, or reads input.
    triggers = {*patient.target.names, *(definitions[span] for span in own)}
    for span, name in definitions.items():
        if patient.target.is_used_in(statements[span]) or re.search(patient.language.whole.entry, statements[span]):
            triggers.add(name)
    results: set[str] = set()
    for span, code in statements.items():
        if span in definitions or _declares_the_solution(code, patient):
            continue
        words = _words(code)
        if re.search(_TRIAL_CODE, code) or words & triggers or (words & results and not words & needed):
            own.append(span)
            results.update(re.findall(_ASSIGNED, code))
    return own


def _globals_used_by(definitions: list[str]) -> set[str]:
    """Roughly: the names that they read, and neither set nor take as parameters."""
    names = set()
    for code in definitions:
        locals_ = re.findall(r"(?:\bdef\s+\w+\s*\(|\bfor\b)(.*?)(?:\bin\b|$)", code, re.MULTILINE)
        read = set(re.findall(r"(?<![.\w$])[A-Za-z_$][\w$]*\b(?!\s*\()", code))
        names |= read - _words(" ".join(locals_)) - set(re.findall(_ASSIGNED, code))
    return {name for name in names if not keyword.iskeyword(name)}


def _declares_the_solution(code: str, patient: Patient) -> bool:
    name, method = patient.target.names
    declaration = rf"{name}\s*[.\[][\w.\]\s]*=(?!=)|{name}\s*=\s*(class|function|\{{)|{method}\s*="
    return bool(re.match(rf"{_IMPORT}|((const|let|var)\s+)?({declaration})", code))


def _own_members(patient: Patient, source: Source) -> list[range]:
    functions = functions_of(source)
    methods = [block.start for block in functions if block.name == patient.target.method][:10]
    spans = []
    for block in [*functions, *braced_classes_of(source)]:
        start = start_of_member(source, block)
        is_marked = re.search(_TEST_MARK, source.code[start : block.start])
        holds_the_method = any(block.start <= offset < block.end for offset in methods)
        if (is_marked or _is_trial(block.name, patient)) and not holds_the_method:
            spans.append(range(start, block.end + 1))
    return spans


def _is_trial(name: str, patient: Patient) -> bool:
    return bool(re.fullmatch(_TRIAL_NAME, name)) and name not in patient.target.names


def _words(code: str) -> set[str]:
    return set(re.findall(r"[\w$]+", code))
