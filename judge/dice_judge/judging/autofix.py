"""Mends faults of form in a copy of a submission, so that its logic can be judged. Only a CE comes here."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from ..execution.building.form_errors import Flaw, FormError
from ..execution.language import Language
from ..execution.languages.python.blocks import block_around, broken_functions
from ..execution.program import adapter_of, sources_of
from ..execution.reading.needs import names_given_by, names_taken_by, unneeded_statements
from ..execution.reading.outline import Definition, Import, Use
from ..execution.reading.source import Source, blanked, rewrite, scan
from ..model import CompileError, FaultKind, Place, Report, Submission
from ..problem.signatures.signature import Signature, Target
from ..records import record
from ..text import clip

MAX_MENDS = 10
MAX_BYTES = 100_000  # A larger file is not mended, since some searches grow with the square of its size.

_INSTEAD_OF_CONIO = "#define getch() 0\n#define _getch() 0\n#define clrscr()"  # These only pause or clear the window.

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

# These find the code with which a student tries their own solution out.
_TRIAL_NAME = r"(?i:main|_tmain|test\w*)|\w+Tests?"
_TRIAL_CODE = (
    r"\b(assert|doctest|pytest|unittest|stdin|argv|console|__name__)\b"
    r"|\b(input|raw_input|prompt|print|exit|quit|describe|it|test|expect)\s*\(|^print\b"
)
_SYNTAX_ERROR = "SyntaxError|IndentationError|TabError"
_TEST_MARK = r"@(Test|Before|After|Parameterized)|\[(Test|Fact|Theory|SetUp)"


class Change(NamedTuple):
    sentence: str  # This tells the student what to change.
    texts: Mapping[str, str]  # Each changed source has its new text, under its name.


@record
class FixContext:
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


def drop_unused(context: FixContext) -> Change | None:
    fault = context.error.fault
    if fault.kind not in (FaultKind.MISSING_IMPORT, FaultKind.UNKNOWN_NAME) or not fault.places:
        return None
    source, line = context.line_at(fault.places[0])
    imports = [found for found in source.outline.imports if _overlap(found.span, line)]
    if not imports:
        return None
    text = source.text_in(line).strip()
    is_named = fault.kind is FaultKind.MISSING_IMPORT and fault.subject
    what = f"the import of {fault.subject}" if is_named else f"`{clip(text, 80)}`"
    sentence = f"Remove {what}: the judge lacks it, and the solution does not need it."
    if context.language.program.is_script:
        texts = _without_import_of_script(context, source, imports[0])
        return Change(sentence, texts) if texts else None
    if imports[0].module == "conio.h":
        return Change(sentence, spliced(source, line.start, line.stop, _INSTEAD_OF_CONIO))
    # If the solution needs it after all, the compiler will say so.
    return Change(sentence, without(source, [found.span for found in _of_the_same_library(source, imports[0])]))


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def _of_the_same_library(source: Source, wanted: Import) -> list[Import]:
    """A library such as JUnit is imported in several lines."""
    library = wanted.module.split(".")[:2]
    if library[0] in ("java", "System"):
        return [wanted]
    return [found for found in source.outline.imports if found.module.split(".")[:2] == library]


def _without_import_of_script(context: FixContext, source: Source, missing: Import) -> dict[str, str] | None:
    """No compiler would notice that the solution uses the import, so that is checked here."""
    outline = source.outline
    statement = next(span for span in outline.statements if missing.span.start in span)
    if not re.match(r"(import|from|const|let|var)\b", source.code_in(statement)):
        return None
    # Python's `import a, b` keeps the modules that are there.
    listed = [found for found in outline.imports if found.span.start in statement]
    is_list = len(listed) > 1 and source.code_in(statement).startswith("import")
    kept = [found for found in listed if is_list and found.module.partition(".")[0] != context.error.fault.subject]
    names = outline.names_in(statement, Use.BOUND).difference(*(outline.names_in(found.span) for found in kept))
    not_logic = {statement, *own_statements(context, source), *unneeded_statements(source, context.target)}
    if any(names & outline.names_in(span, Use.READ) for span in outline.statements if span not in not_logic):
        return None
    new = f"import {', '.join(source.text_in(found.span) for found in kept)}" if kept else ""
    return spliced(source, statement.start, statement.stop, new)


def add_missing(context: FixContext) -> Change | None:
    fault = context.error.fault
    if fault.kind is not FaultKind.UNKNOWN_NAME or not fault.places:
        return None
    source, line = context.line_at(fault.places[0])
    outline = source.outline
    imports = _IMPORTS.get(context.language.name, {})
    lines = {known: pattern.format(known) for pattern, names in imports.items() for known in names.split()}
    if fault.subject not in lines or f"\n{lines[fault.subject]}\n" in source.text:
        return None
    # A script would miss the others only once it is called.
    unbound = outline.names_in(None, Use.READ) - outline.names_in(None, Use.BOUND)
    others = [known for known in lines if context.language.program.is_script and known in unbound]
    added = list(dict.fromkeys(lines[known] for known in (fault.subject, *others)))
    must_be_first = [outline.package, *(found for found in outline.imports if found.module == "__future__")]
    start = max((found.span.stop for found in must_be_first if found and found.span.stop <= line.stop), default=0)
    sentence = f"Add {' and '.join(f'`{one}`' for one in added)} at the top."
    return Change(sentence, spliced(source, start, start, "\n" + "".join(f"{one}\n" for one in added)))


def make_public(context: FixContext) -> Change | None:
    name, method = context.target.names
    sentence = f"Make {method} public."
    if context.language.name == "cpp" and context.flaw in (Flaw.PRIVATE_METHOD, Flaw.NO_CONSTRUCTOR):
        openings = rf"(\bclass\s+{name}\b[^;{{]*\{{)(?!public:)|\b(?:private|protected)\s*:"
        return Change(sentence, _everywhere(context, openings, r"\1public:"))
    if context.language.name == "javascript" and context.flaw is Flaw.PRIVATE_METHOD:
        return Change(sentence, _everywhere(context, rf"#{method}\b", method))
    return None


def rename_method(context: FixContext) -> Change | None:
    found = _method_of(context)
    if context.flaw not in _MISSING or found is None or context.target.is_object:
        return None
    old = found[1].name
    method = context.target.method
    return Change(f"Rename {old} to {method}.", _renamed(context, old, method))


def rename_class(context: FixContext) -> Change | None:
    found = _method_of(context)
    old = found[1].owner if found else None
    name = context.target.class_name
    missing = Flaw.NO_METHOD if context.target.is_function else Flaw.NO_CLASS
    if context.flaw is not missing or old is None:
        return None
    return Change(f"Rename class {old} to {name}.", _renamed(context, old, name))


def add_self(context: FixContext) -> Change | None:
    found = _method_of(context)
    if context.language.name != "python" or context.flaw is not Flaw.OTHER_SIGNATURE or found is None:
        return None
    source, function = found
    if function.params[:1] == ("self",) or (context.target.is_function and not function.owner):
        return None
    start = source.code.index("(", function.at) + 1
    return Change(f"Give {function.name} the first parameter `self`.", spliced(source, start, start, "self, "))


def put_in_class(context: FixContext) -> Change | None:
    found = _method_of(context)
    if found is None or context.target.is_program or found[1].owner:
        return None
    source, function = found
    name, method = context.target.names
    sentence = f"Put {method} inside a class {name}."
    forwarder = _FORWARDERS.get(context.language.name)
    if forwarder is None:
        header = [source.outline.package, *source.outline.imports]
        start = max((line.span.stop for line in header if line), default=0)
        wrapped = f" public class {name} {{{source.text[start:]}\n}}"
        return Change(sentence, spliced(source, start, len(source.text), wrapped))
    if context.flaw not in _MISSING or function.name != method or context.target.is_function:
        return None
    if function.params[:1] == ("self",):
        forwarder = _LOST_ITS_INDENTATION if context.flaw is Flaw.NO_METHOD else _LOST_ITS_CLASS
    return Change(sentence, _followed(source, forwarder.format(owner=name, method=method)))


def _method_of(context: FixContext) -> tuple[Source, Definition] | None:
    """The function that is meant for the method, in the first file that has one."""
    for source in context.sources:
        if functions := source.outline.meant_for(context.target):
            return source, functions[0]
    return None


def _renamed(context: FixContext, old: str, new: str) -> dict[str, str]:
    """If the new name is taken, renaming might change what the code does. The path of an import stays as it is."""
    if old == new or new in context.sources[0].outline.names_in(None, Use.BOUND):
        return {}
    return _everywhere(context, rf"(?<![\w$])(?<!from )(?<!import ){re.escape(old)}\b", new)


def _everywhere(context: FixContext, pattern: str, template: str) -> dict[str, str]:
    return {
        source.name: rewrite(source, pattern, lambda match: match.expand(template)).text for source in context.sources
    }


def _followed(source: Source, text: str) -> dict[str, str]:
    return {source.name: f"{source.text}\n\n{text}\n"}


def drop_own_code(context: FixContext) -> Change | None:
    """In a whole program, `main` is the logic."""
    if not context.error.places or context.target.is_program:
        return None
    source, line = context.line_at(context.error.places[-1])
    if _has_syntax_error(context) and broken_functions(source, context.target.siblings):
        return None  # The parser may take that function's lines for trial code.
    is_script = context.language.program.is_script
    has_lost_its_name = is_script and context.flaw is Flaw.NO_CLASS and source.outline.declares(context.target)
    if context.flaw and not has_lost_its_name:
        return None
    spans = own_statements(context, source) if is_script else _own_members(context, source)
    is_trial = any(_overlap(span, line) for span in spans)
    needless = _needless_statements(context, source, line) if is_script else []
    if not is_trial and not needless:
        return None
    text = clip(source.text_in(line).strip(), 60)
    if is_script:
        spans += needless
        spans = [_with_semicolon(source, span) for span in spans if span.stop > line.start]  # The others have run well.
        advice = "or put it under a main guard: it runs when the judge loads the file"
    else:
        advice = "which does not compile here"
    what = "your own trial code" if is_trial else "the code that the solution does not need"
    return Change(f"Remove {what}, such as `{text}`, {advice}.", without(source, spans))


def _needless_statements(context: FixContext, source: Source, line: range) -> list[range]:
    """The statement at the line, if the solution does without it, and the later ones that would then fail too."""
    if source.outline.has_errors or _has_syntax_error(context):
        return []
    unneeded = unneeded_statements(source, context.target)
    failed = [span for span in unneeded if _overlap(span, line)]
    lost = {context.error.fault.subject}.union(*(names_given_by(source, span) for span in failed))
    for span in unneeded if failed else ():
        if span not in failed and names_taken_by(source, span) & lost:
            lost |= names_given_by(source, span)
            if span not in source.outline.top_level:  # A function fails only where it is called.
                failed.append(span)
    return failed


def _has_syntax_error(context: FixContext) -> bool:
    return context.language.name == "python" and bool(re.match(_SYNTAX_ERROR, context.error.fault.text))


def drop_broken(context: FixContext) -> Change | None:
    """In Python, a syntax error anywhere in a file stops all its functions."""
    target = context.target
    if not _has_syntax_error(context) or not context.error.places or target.is_program:
        return None
    source, line = context.line_at(context.error.places[0])
    name, span = next(iter(broken_functions(source, target.siblings)), None) or block_around(source, line)
    rest = scan(without(source, [span])[source.name], source.syntax)
    if not rest.outline.meant_for(target):
        return None
    unneeded = unneeded_statements(rest, target)
    lost = {name} if name else set(re.findall(r"^(?:class +)?(\w+)", source.code_in(span)))
    if any(names_taken_by(rest, one) & lost for one in rest.outline.statements if one not in unneeded):
        return None
    what = f"the function {name}" if name else f"`{clip(source.text_in(line).strip(), 60)}`"
    return Change(f"Remove {what}, whose syntax error stops the whole file.", {source.name: rest.text})


def _with_semicolon(source: Source, statement: range) -> range:
    """Python allows none that follows nothing."""
    semicolon = re.compile(r"[ \t]*;[ \t]*").match(source.code, statement.stop)
    return range(statement.start, semicolon.end()) if semicolon else statement


def own_statements(context: FixContext, source: Source) -> list[range]:
    """Those at a script's top level that try the solution out, and those that only use what they made."""
    outline = source.outline
    definitions = outline.top_level
    others = [span for span in outline.statements if span not in definitions]
    logic = [span for span, name in definitions.items() if not _is_trial(name, context)]
    used = {name for span in logic for name in outline.names_in(span, Use.READ) - outline.names_in(span, Use.BOUND)}
    needed = used & {name for span in others for name in outline.names_in(span, Use.BOUND)}
    own = [span for span, name in definitions.items() if _is_trial(name, context) and name not in used]
    # Whatever names one of these calls the solution, or reads input.
    triggers = {*context.target.names, *context.target.siblings, *(definitions[span] for span in own)}
    for span, name in definitions.items():
        if outline.calls(context.target, span) or re.search(context.language.program.entry, source.code_in(span)):
            triggers.add(name)
    results: set[str] = set()
    for span in others:
        code = source.code_in(span)
        if _declares_the_solution(code, context):
            continue
        names = outline.names_in(span)
        if re.search(_TRIAL_CODE, code) or names & triggers or (names & results and not names & needed):
            own.append(span)
            results |= outline.names_in(span, Use.BOUND)
    return own


def _declares_the_solution(code: str, context: FixContext) -> bool:
    """Whether a statement imports, exports, or adds to the class."""
    name, method = context.target.names
    linking = r"(import|from|export|module\.exports)\b|.*\brequire\s*\("
    declaration = rf"{name}\s*[.\[][\w.\]\s]*=(?!=)|{name}\s*=\s*\{{|{method}\s*="
    return bool(re.match(rf"{linking}|((const|let|var)\s+)?({declaration})", code))


def _own_members(context: FixContext, source: Source) -> list[range]:
    outline = source.outline
    methods = outline.functions_called(context.target.method)[:10]
    spans = []
    for found in (*outline.functions, *outline.classes):
        is_marked = re.search(_TEST_MARK, source.code[found.span.start : found.at])
        holds_the_method = any(method.at in found.span for method in methods)
        if (is_marked or _is_trial(found.name, context)) and not holds_the_method:
            spans.append(found.span)
    return spans


def _is_trial(name: str, context: FixContext) -> bool:
    return bool(re.fullmatch(_TRIAL_NAME, name)) and name not in context.target.names


# The first that applies is made, and the copy is then tried again. Each has its name in reports.
MENDS: dict[str, Callable[[FixContext], Change | None]] = {
    "unused_import": drop_unused,
    "missing_import": add_missing,
    "own_code": drop_own_code,
    "syntax_error": drop_broken,
    "public": make_public,
    "method_name": rename_method,
    "class_name": rename_class,
    "missing_self": add_self,
    "plain_function": put_in_class,
}


class Mending(NamedTuple):
    copy: Submission
    report: Report  # This is what the copy gets.
    mends: list[dict[str, str]]


def mend(
    submission: Submission, error: CompileError, signature: Signature | None, judge: Callable[[Submission], Report]
) -> Mending | None:
    """None if no copy compiles."""
    mends: list[dict[str, str]] = []
    concerned = [submission.main, *map(submission.file_at, error.places)]
    if any(len(file.data) > MAX_BYTES for file in concerned):
        return None
    submission = replace(submission, others=tuple(file for file in submission.others if len(file.data) <= MAX_BYTES))
    for _ in range(MAX_MENDS):
        found = _first_mend(submission, error, signature)
        if found is None:
            break
        name, change = found
        if (entry := {"name": name, "sentence": change.sentence}) not in mends:
            mends.append(entry)
        submission = _changed(submission, change)
        try:
            return Mending(submission, judge(submission), mends)
        except CompileError as next_error:
            error = next_error
    return None


def _first_mend(submission: Submission, error: CompileError, signature: Signature | None) -> tuple[str, Change] | None:
    adapter = adapter_of(submission, signature)
    if adapter is None:
        return None
    try:
        context = FixContext(adapter.language, adapter.target, sources_of(submission, adapter), error)
    except CompileError:
        return None  # It is no source code at all.
    for name, apply in MENDS.items():
        change = apply(context)
        if change and any(source.text != change.texts.get(source.name, source.text) for source in context.sources):
            return name, change
    return None


def _changed(submission: Submission, change: Change) -> Submission:
    """The byte-order mark overrides a line that names the file's old encoding."""
    files = []
    for name, file in [("", submission.main), *((file.name, file) for file in submission.others)]:
        files.append(replace(file, data=change.texts[name].encode("utf-8-sig")) if name in change.texts else file)
    return replace(submission, main=files[0], others=tuple(files[1:]))
