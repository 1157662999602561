"""Mends faults of form in a copy of a submission, so that its logic can be judged. Only a CE comes here."""

from __future__ import annotations

import keyword
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..execution.compile_errors import NOT_AVAILABLE
from ..execution.form_errors import Flaw, FormError
from ..execution.language import Language
from ..execution.outline import (
    Block,
    braced_classes_of,
    functions_of,
    meant_for_method,
    owner_of,
    start_of_member,
    statements_of,
)
from ..execution.program import language_for, sources_of
from ..execution.source import Source, blanked, rewrite
from ..model import CompileError, Mended, Place, Submission
from ..problem.signature import Target
from ..text import clip

_IMPORT = r"\s*(#\s*include|import|from|using|(const|let|var)\b.*\brequire)\b"
_MISSING_MODULE = r"No module named '(\w+)"
_IMPORT_WORDS = {"import", "from", "as", "const", "let", "var", "require"}
_INSTEAD_OF_CONIO = "#define getch() 0\n#define _getch() 0\n#define clrscr()"  # These only pause or clear the window.

_FIRST_LINES = r"^(from __future__ .*|\s*package\s+[\w.]+\s*;)"  # An import must come after these.
_UNKNOWN_NAME = r"NameError: name '(\w+)'|cannot find symbol: \w+ (\w+)|CS(?:0246|0103): .*? name [`'](\w+)"
# For each language, this has a line of import and the names that it brings.
_IMPORTS = {
    "python": {
        "from typing import {}": "Any Callable Deque Dict Iterable Iterator List Optional Sequence Set Tuple Union",
        "from functools import {}": "cache cached_property lru_cache reduce total_ordering wraps",
        "from collections import {}": "Counter defaultdict deque namedtuple",
        "from dataclasses import {}": "dataclass field",
        "from enum import {}": "Enum IntEnum auto",
        "import {}": "collections dataclasses enum functools itertools math sys typing",
    },
    "java": {
        "import java.util.*;": (
            "ArrayDeque ArrayList Arrays Collections Comparator Deque HashMap HashSet LinkedList List Map "
            "PriorityQueue Queue Scanner Set Stack TreeMap TreeSet"
        )
    },
    "csharp": {
        "using System;": "Array Console Math",
        "using System.Collections.Generic;": "Dictionary HashSet IList List Queue Stack",
        "using System.Linq;": "Enumerable",
    },
}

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


class Change(NamedTuple):
    sentence: str  # This tells the student what to change.
    texts: Mapping[str, str]  # Each changed source has its new text, under its name.


@dataclass(frozen=True)
class Patient:
    language: Language
    target: Target
    sources: list[Source]  # The main one comes first.
    error: CompileError

    @property
    def flaw(self) -> Flaw | None:
        return self.error.flaw if isinstance(self.error, FormError) else None

    def line_at(self, place: Place) -> tuple[Source, range]:
        """Its source, and the offsets of the line there."""
        source = next(source for source in self.sources if source.name == place.file)
        lines = source.code.split("\n")[: place.line]
        end = sum(map(len, lines)) + len(lines) - 1
        return source, range(end - len(lines[-1]), end)


def without(source: Source, spans: Iterable[range]) -> dict[str, str]:
    text = source.text
    for span in spans:
        text = text[: span.start] + blanked(text[span.start : span.stop]) + text[span.stop :]
    return {source.name: text}


def spliced(source: Source, start: int, end: int, new: str) -> dict[str, str]:
    return {source.name: source.text[:start] + new + source.text[end:]}


def drop_unused(patient: Patient) -> Change | None:
    if NOT_AVAILABLE not in str(patient.error) or not patient.error.places:
        return None
    source, line = patient.line_at(patient.error.places[0])
    if not re.match(_IMPORT, source.code[line.start : line.stop]):
        return None
    text = source.text[line.start : line.stop].strip()
    module = re.search(_MISSING_MODULE, str(patient.error))
    what = f"the import of {module[1]}" if module else f"`{clip(text, 80)}`"
    sentence = f"Remove {what}: the judge lacks it, and the solution does not need it."
    if patient.language.whole.is_script:
        texts = _without_import_of_script(patient, source, line)
        return Change(sentence, texts) if texts else None
    if "conio.h" in text:
        return Change(sentence, spliced(source, line.start, line.stop, _INSTEAD_OF_CONIO))
    # If the solution needs it after all, the compiler will say so.
    return Change(sentence, without(source, _lines_like(source, text) or [line]))


def add_missing(patient: Patient) -> Change | None:
    unknown = re.search(_UNKNOWN_NAME, str(patient.error))
    if unknown is None or not patient.error.places:
        return None
    name = "".join(unknown.groups(""))
    source, _ = patient.line_at(patient.error.places[0])
    imports = _IMPORTS.get(patient.language.name, {})
    lines = {known: pattern.format(known) for pattern, names in imports.items() for known in names.split()}
    if name not in lines or f"\n{lines[name]}\n" in source.text:
        return None
    # A script would miss the others only once it is called.
    others = [known for known in lines if patient.language.whole.is_script and _is_unbound(known, source)]
    added = list(dict.fromkeys(lines[known] for known in (name, *others)))
    start = max((match.end() for match in re.finditer(_FIRST_LINES, source.code, re.MULTILINE)), default=0)
    sentence = f"Add {' and '.join(f'`{line}`' for line in added)} at the top."
    return Change(sentence, spliced(source, start, start, "\n" + "".join(f"{line}\n" for line in added)))


def _is_unbound(name: str, source: Source) -> bool:
    is_used = source.has(rf"@{name}\b|(?<![.\w]){name}[(\[.]")
    return is_used and not source.has(rf"\b(def|class|import|for)\b[^:\n]*\b{name}\b(?!\[)|\b{name}\s*[,=]")


def _lines_like(source: Source, text: str) -> list[range]:
    """A library such as JUnit is imported in several lines."""
    library = re.match(r"import (?:static )?(\w+\.\w+)\.", text)
    if library is None or library[1].startswith("java."):
        return []
    pattern = rf"\bimport (static )?{re.escape(library[1])}\.[\w.*]+;"
    return [range(*match.span()) for match in re.finditer(pattern, source.code)]


def _without_import_of_script(patient: Patient, source: Source, line: range) -> dict[str, str] | None:
    """No compiler would notice that the solution uses the import, so that is checked here."""
    statements = statements_of(source)
    statement = next((span for span in statements if span.start == line.start), None)
    if statement is None:
        return None
    code = source.code[statement.start : statement.stop]
    kept = ""
    missing = re.search(_MISSING_MODULE, str(patient.error))
    if missing and code.startswith("import "):
        modules = [module.strip() for module in code.removeprefix("import ").split(",")]
        code = " ".join(module for module in modules if re.match(rf"{missing[1]}\b", module))
        kept = "".join(f"import {module}\n" for module in modules if not re.match(rf"{missing[1]}\b", module))
    names = set(re.findall(r"[\w$]+", re.sub(r"^from \S+", "", code))) - _IMPORT_WORDS
    not_logic = [statement, *own_statements(patient, source)]
    logic = " ".join(source.code[span.start : span.stop] for span in statements if span not in not_logic)
    if names & set(re.findall(r"(?<![.\w$])[\w$]+", logic)):
        return None
    return spliced(source, statement.start, statement.stop, kept)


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


_DEFINITION = r"(?:@.*\n\s*)*(?:export\s+)?(?:default\s+)?(?:async\s+)?(?:def|class|function)\s+([\w$]+)"
_IMPORT2 = r"(import|from|export|module\.exports)\b|.*\brequire\s*\("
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
    return bool(re.match(rf"{_IMPORT2}|((const|let|var)\s+)?({declaration})", code))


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


MAX_MENDS = 10
MAX_BYTES = 100_000  # A larger file is not mended, since some searches grow with the square of its size.

# The first that applies is made, and the copy is then tried again. Each has its name in reports.
MENDS: dict[str, Callable[[Patient], Change | None]] = {
    "unused_import": drop_unused,
    "missing_import": add_missing,
    "own_code": drop,
    "public": make_public,
    "method_name": rename_method,
    "class_name": rename_class,
    "missing_self": add_self,
    "plain_function": put_in_class,
}


def mend(
    submission: Submission, error: CompileError, target: Target, judge: Callable[[Submission], Mended]
) -> tuple[Mended | None, list[dict[str, str]]]:
    """What the mended copy gets, and the mends. If it still does not compile, there is neither."""
    mends: list[dict[str, str]] = []
    concerned = [submission.main, *map(submission.file_at, error.places)]
    if any(len(file.data) > MAX_BYTES for file in concerned):
        return None, []
    submission = replace(submission, others=tuple(file for file in submission.others if len(file.data) <= MAX_BYTES))
    for _ in range(MAX_MENDS):
        found = _first_mend(submission, error, target)
        if found is None:
            break
        name, change = found
        if (record := {"name": name, "sentence": change.sentence}) not in mends:
            mends.append(record)
        submission = _changed(submission, change)
        try:
            return judge(submission), mends
        except CompileError as next_error:
            error = next_error
    return None, []


def _first_mend(submission: Submission, error: CompileError, target: Target) -> tuple[str, Change] | None:
    language = language_for(submission)
    if language is None:
        return None
    try:
        patient = Patient(language, target, sources_of(submission, language, target), error)
    except CompileError:
        return None  # It is no source code at all.
    for name, apply in MENDS.items():
        change = apply(patient)
        if change and any(source.text != change.texts.get(source.name, source.text) for source in patient.sources):
            return name, change
    return None


def _changed(submission: Submission, change: Change) -> Submission:
    """The byte-order mark overrides a line that names the file's old encoding."""
    files = []
    for name, file in [("", submission.main), *((file.name, file) for file in submission.others)]:
        files.append(replace(file, data=change.texts[name].encode("utf-8-sig")) if name in change.texts else file)
    return replace(submission, main=files[0], others=tuple(files[1:]))
