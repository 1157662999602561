"""Finds the submission among one student's files: the main file, and those that go with it. In doubt, it stops."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from ..decoding import file_text
from ..execution.languages import is_manifest, is_source, language_of
from ..execution.reading.outline import Definition, Use
from ..execution.reading.source import MAX_BYTES, Source, ending_of, prepare
from ..file_kinds import OPENED_ARCHIVES, TEXTS, FileKind, kind_of
from ..files import read_bounded
from ..model import CompileError, SourceFile, Submission
from ..problem.on_files.file_problem import ANY_NAME, files_in
from ..problem.signatures.signature import Target
from ..text import listed

if TYPE_CHECKING:
    from .upload import Upload

MAX_HELPERS = 200  # Only this many other files, the nearest, are offered to the main one.

_BUILD_FOLDERS = frozenset({"build", "target", "out", "bin", "obj", "dist", "venv"})
_INCLUDED_NAME = r'^[ \t]*#[ \t]*include[ \t]*["<](?:[^">\n]{0,200}/)?([^">/\n]{1,200})[">]'
_TEST_NAME = r"(^|[/_.-])([Tt]ests?|[Ss]pec)([/_.-]|[A-Z])|[a-z]Tests?\."
_TEST_CODE = r"\b(pytest|unittest|junit|NUnit|Xunit|[Aa]ssert\w*|expect)\b"
_PLACEHOLDER = (
    r"new\s+[\w<>]+[\[\]\w\s(){}]{0,60}|[\[\](){} ]{0,9}|\[0\] ?\* ?\w+|[\w:]+<[\w :]+> ?[({]\w*[)}]"
    r"|null|None|NULL|nullptr|nil|-?[01](\.0)?[Ln]?|[Ff]alse"
)
_EMPTY_STATEMENT = (
    rf"(return\s*)?({_PLACEHOLDER})|pass|\.\.\.|(raise|throw)\b.*|todo!\(\s*\)|Default::default\(\)"
    r"|\*answerCount = 0|"
)


def submission_at(path: Path, target: Target) -> Submission:
    """In a file, a folder or an archive."""
    if path.is_dir() or (not is_source(path.name) and _needs_opening(path)):
        from .upload import Upload, entries_at

        return submission_in(Upload(entries_at(path)), target)
    file = SourceFile(path.name, read_bounded(path, MAX_BYTES))
    return submission_among([Candidate(file, target)], target)


def program_at(path: Path, target: Target, main: str = "", names: str = ANY_NAME) -> Submission:
    """One of the user's own, such as a checker. A file comes with those beside it that it uses, such as testlib.h.

    In a folder, `main` may name the main file, and only files that match `names` count.
    """
    if path.is_dir():  # Unlike a student's folder, it may have links.
        paths = files_in(path, names)
        readers = {file.relative_to(path).as_posix(): partial(read_bounded, file, MAX_BYTES) for file in paths}
        wanted = [name for name in readers if is_source(name) or is_manifest(os.path.basename(name))]
        files = [SourceFile(name, readers[name]()) for name in wanted]
        return _with_included(_program_among(files, target, main), readers)
    file = SourceFile(path.name, read_bounded(path, MAX_BYTES))
    beside = filter(Path.is_file, sorted(path.parent.iterdir()))
    readers = {other.name: partial(read_bounded, other, MAX_BYTES) for other in beside}
    return _with_included(Submission(file, helpers_used(file, readers, target), target.is_program), readers)


def _program_among(files: list[SourceFile], target: Target, main: str) -> Submission:
    sources = {file.name: file for file in files if is_source(file.name)}
    if main and main not in sources:
        raise CompileError(f"It has no source file {main}.")
    if main:
        return Submission(sources[main], tuple(file for file in files if file.name != main), target.is_program)
    if not sources:
        raise CompileError("It has no source file in a language that the judge runs.")
    return submission_among([Candidate(file, target) for file in sources.values()], target, files)


def _with_included(submission: Submission, readers: Mapping[str, Callable[[], bytes]]) -> Submission:
    """In C and C++, a file that is included may have any ending, or none."""
    language = language_of(submission.main.typed_name)
    if language is None or not language.headers:
        return submission
    waiting: dict[str, list[str]] = {}
    for path in readers:
        if not is_source(path):
            waiting.setdefault(os.path.basename(path), []).append(path)
    files = list(submission.files)
    for file in files if waiting else ():
        for name in re.findall(_INCLUDED_NAME, file_text(file.data), re.MULTILINE):
            paths = waiting.pop(name, [])[: 2 * MAX_HELPERS - len(files)]
            found = (SourceFile(path, readers[path]()) for path in paths)
            files += [one for one in found if not kind_of(start=one.data)]  # A compiled `queue` is no <queue>.
    return replace(submission, others=tuple(files[1:]))


def helpers_used(main: SourceFile, nearby: Mapping[str, Callable[[], bytes]], target: Target) -> tuple[SourceFile, ...]:
    """The files that it uses, and those that they use. Each is read only if its name is mentioned."""
    users = [Candidate(main, target)]
    language = users[0].language
    endings = (*language.suffixes, *language.headers) if language else ()
    waiting = [name for name in nearby if name != main.name and ending_of(name) in endings]
    for user in users:
        for name in [name for name in waiting if PurePath(name).stem in user.text]:
            other = Candidate(SourceFile(name, nearby[name]()), target)
            if user.uses(other):
                users.append(other)
                waiting.remove(name)
    return tuple(user.file for user in users[1:])


def submission_in(upload: Upload, target: Target) -> Submission:
    """Raises CompileError unless exactly one file can be the main one."""
    candidates = [Candidate(file, target) for file in upload.sources]
    notes: dict[str, str] = {}
    if not any(candidate.role >= Role.FUNCTION for candidate in candidates):
        typed, notes = _typed_candidates(upload, target)
        candidates += typed
    if not any(candidate.role > Role.OTHER for candidate in candidates) and (upload.unreadable or not candidates):
        raise _without_source(upload, target)
    submission = _with_included(submission_among(candidates, target, upload.manifests), upload.readers)
    if submission.name in notes:
        return replace(submission, notes=(notes[submission.name], *submission.notes))
    return submission


def solutions_in(upload: Upload, target: Target) -> list[Candidate]:
    """Each file that may be somebody's solution, with copies and stubs."""
    solutions = []
    for candidate in (Candidate(file, target) for file in upload.sources):
        is_solution = candidate.role >= Role.STUB if candidate.must_be_program else candidate.may_define_class
        if is_solution and not candidate.is_built and not is_test(candidate.file.name):
            solutions.append(candidate)
    return solutions


def _needs_opening(path: Path) -> bool:
    kind = kind_of(path.name)
    return kind in OPENED_ARCHIVES or (path.is_file() and kind in (FileKind.NOTEBOOK, *TEXTS))


def _typed_candidates(upload: Upload, target: Target) -> tuple[list[Candidate], dict[str, str]]:
    """The text files that hold a solution, and for each a note on how it was read."""
    from .embedded import typed_code

    candidates = []
    notes = {}
    for typed in map(typed_code, upload.texts):
        readings = [Candidate(typed.read_as(language), target) for language in typed.languages]
        is_code = typed.is_likely_code or (typed.marks and any(reading.may_define_class for reading in readings))
        readings = [reading for reading in readings if is_code and reading.role > Role.OTHER]
        titles = [reading.language.title for reading in readings if reading.language]
        if len(readings) > 1:
            raise CompileError(f"{typed.name} may hold {' or '.join(titles)}. Give the file its language's ending.")
        if readings:
            candidates += readings
            prose = ", without the prose around the code" if typed.has_lost_prose else ""
            notes[typed.name] = f"Read {typed.name} as {titles[0]}{prose}."
    return candidates, notes


def _without_source(upload: Upload, target: Target) -> CompileError:
    if upload.unreadable:
        reason = listed(upload.unreadable)
    elif upload.other_files:
        reason = f"Found no source file in a language that the judge runs, only {listed(upload.other_files)}"
    else:
        reason = "The upload is empty"
    return CompileError(f"{reason}. Hand in the source of {target.label}.")


def submission_among(candidates: list[Candidate], target: Target, manifests: Sequence[SourceFile] = ()) -> Submission:
    rivals = rivals_among(candidates)
    names = listed(sorted(one.file.name for one in rivals))
    if not rivals[0].defines_class and rivals[0].role is Role.TEST:
        raise CompileError(f"No solution found, only tests of one: {names}. Hand in {target.label} itself.")
    if len(rivals) > 1:
        how_many = "More than one" if rivals[0].role >= Role.PART else "None"
        verb = "is" if target.is_program else "defines"
        raise CompileError(f"{how_many} of these files {verb} {target.label}: {names}. Hand in exactly one that does.")
    (main,) = rivals
    others = [one for one in candidates if one is not main]
    wanted = main.language and main.language.manifest
    own_manifests = [file for file in manifests if os.path.basename(file.name) == wanted]
    helpers = (*_helpers_of(main, others), *own_manifests[:MAX_HELPERS])
    return Submission(main.file, helpers, target.is_program, _passed_over(main, others))


def rivals_among(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those with an equal claim to be the main file. Of copies, the one that is nearest to the top stays."""
    rivals = sorted(candidates, key=lambda one: (one.file.name.count("/"), one.file.name))
    if len(rivals) < 2:
        return rivals
    rivals = _narrowed(rivals, lambda one: one.role > Role.STUB or _runs_a_script(one, candidates))
    rivals = _narrowed(rivals, lambda one: one.role > Role.TEST)
    rivals = _narrowed(rivals, lambda one: not one.is_built)
    rivals = _narrowed(rivals, lambda one: not is_test(one.file.name))
    programs = [one for one in rivals[:MAX_HELPERS] if one.must_be_program]
    rivals = _narrowed(rivals, lambda one: not any(program.uses(one) for program in programs))
    best = max(one.role for one in rivals)
    rivals = _narrowed(rivals, lambda one: one.role is best)
    rivals = _narrowed(rivals, lambda one: not one.file.read_as)
    rivals = list({one.content: one for one in reversed(rivals)}.values())[::-1]
    return rivals[:1] if _share_the_work(rivals) else rivals


def _share_the_work(rivals: Sequence[Candidate]) -> bool:
    """Whether each has other functions of the problem, in one language. `for_function` then finds each one's file."""
    names = [name for one in rivals for name in one.functions]
    return len({one.language and one.language.name for one in rivals}) == 1 and len(set(names)) == len(names) > 1


def for_function(submission: Submission, target: Target) -> Submission:
    """For one of several functions. If only another file has it, that becomes the main one."""
    if not submission.others or not target.siblings:
        return submission
    candidates = [Candidate(file, target) for file in submission.files]
    holders = [one.file for one in candidates if one.role is Role.SOLUTION and not is_test(one.file.name)]
    if not holders or holders[0] is submission.main:
        return submission
    return replace(submission, main=holders[0], others=tuple(file for file in submission.files if file != holders[0]))


def _narrowed(rivals: list[Candidate], test: Callable[[Candidate], bool]) -> list[Candidate]:
    """A test narrows the choice, unless it would leave nothing."""
    return list(filter(test, rivals)) or rivals


def _runs_a_script(candidate: Candidate, others: Sequence[Candidate]) -> bool:
    """A script may leave the reading of its input to a file that it imports."""
    is_script = candidate.language is not None and candidate.language.program.is_script
    readers = (other for other in others[:MAX_HELPERS] if other.role is Role.SOLUTION)
    return (
        candidate.must_be_program and is_script and candidate.role is Role.OTHER and any(map(candidate.uses, readers))
    )


def _helpers_of(main: Candidate, others: list[Candidate]) -> tuple[SourceFile, ...]:
    if main.language is None:
        return ()
    endings = (*main.language.suffixes, *main.language.headers)
    helpers = [one for one in others if ending_of(one.file.name) in endings]
    helpers.sort(key=lambda one: (one.is_built, _distance(main.file.name, one.file.name), one.file.name))
    helpers = helpers[:MAX_HELPERS]
    # Tests and what a build left behind only slow the compiler, unless another file asks for them.
    doubtful = [one for one in helpers if one.is_built or is_test(one.file.name)]
    users = [main, *(one for one in helpers if one not in doubtful)]
    unused = [one for one in doubtful if not main.is_built and not any(one.stem in user.text for user in users)]
    return tuple(one.file for one in helpers if one not in unused)


def _distance(path: str, other: str) -> int:
    return os.path.relpath(f"/{other}", os.path.dirname(f"/{path}")).count("/")


def _passed_over(main: Candidate, others: list[Candidate]) -> tuple[str, ...]:
    """A note on the files that might also have been meant."""
    passed_over = []
    for other in others[:MAX_HELPERS]:
        has_other_parts = other.defines_class and other.functions and other.functions.isdisjoint(main.functions)
        is_helper = other.language is main.language and (has_other_parts or not other.defines_class)
        is_part_of_it = main.uses(other) if main.must_be_program else is_helper
        if other.role is Role.STUB and other.content != main.content:
            passed_over.append(f"{other.file.name} (an empty stub)")
        elif other.role >= Role.PROGRAM and not is_part_of_it and other.content != main.content:
            passed_over.append(other.file.name)
    return (f"Judged {main.file.name}, and not {listed(passed_over)}.",) if passed_over else ()


class Role(IntEnum):
    """The higher, the likelier it is that the file is the one to judge."""

    TEST = 0
    OTHER = 1
    UNASKED_PROGRAM = 2  # It is a whole program, where a class is wanted.
    PART = 3  # It has the class, but leaves the method's body to another file, as a header does.
    STUB = 4
    UNREAD = 5  # It names the class and the method, but the parser could not follow it far enough to find them.
    FUNCTION = 6  # It has the method, or one of a near name, but not the class.
    PROGRAM = 6  # It is a program in a language that has no other form. Its claim is as good as a function's.
    SOLUTION = 7


def is_test(path: str) -> bool:
    return bool(re.search(_TEST_NAME, path))


class Candidate:
    """Each fact is worked out when it is first needed."""

    def __init__(self, file: SourceFile, target: Target) -> None:
        self.file = file
        self.language = language_of(file.typed_name)
        self.stem = PurePath(file.name).name.partition(".")[0]
        self.is_built = not _BUILD_FOLDERS.isdisjoint(file.name.split("/")[:-1])
        self.must_be_program = target.is_program or (self.language is not None and self.language.driver is None)
        self._target = target

    @cached_property
    def text(self) -> str:
        return file_text(self.file.data)

    @cached_property
    def source(self) -> Source:
        return prepare(self.text, self.language.syntax, self._target) if self.language else Source(self.text, "")

    @property
    def content(self) -> tuple[str, str]:
        """Copies share this, however they were saved."""
        lines = [line.rstrip() for line in self.text.strip().split("\n")]
        return self.language.name if self.language else "", "\n".join(lines)

    @cached_property
    def role(self) -> Role:
        if self.language is None:
            return Role.OTHER
        if self.must_be_program:
            return self._role_as_program()
        if self._is_stub:
            return Role.STUB
        if self.defines_class and not self._is_part:
            return Role.SOLUTION
        if self.defines_class:
            return Role.UNREAD if self._is_unread else Role.PART
        if self.function:
            return Role.FUNCTION
        if self._is_test:
            return Role.TEST
        if self._is_unread:
            return Role.UNREAD
        return Role.UNASKED_PROGRAM if self.has_entry else Role.OTHER

    @cached_property
    def defines_class(self) -> bool:
        """Where a function is wanted, that counts as the class."""
        return self._is_named and self.source.outline.defines(self._target)

    @property
    def may_define_class(self) -> bool:
        return self.defines_class or (self._is_named and self.role is Role.UNREAD)

    @cached_property
    def has_entry(self) -> bool:
        return self.language is not None and self.source.has(self.language.program.entry)

    @cached_property
    def function(self) -> Definition | None:
        """The function that is meant for the problem's method. A library, as in a venv, is not read for a near name."""
        if self.is_built and not self._names_the_method:
            return None
        return max(self.source.outline.meant_for(self._target), key=_length_of_body, default=None)

    @property
    def functions(self) -> set[str]:
        """Where several are wanted, those that it defines."""
        outline = self.source.outline
        found = [
            *outline.functions_called(*self._target.spellings),
            *map(outline.class_called, self._target.whole_classes),
        ]
        return {one.name for one in found if one and self._target.is_any}

    def uses(self, other: Candidate) -> bool:
        """Whether it imports the other file, or calls the class that the other is named after."""
        if other is self or other.stem not in self.text:
            return False
        outline = self.source.outline
        imports = " ".join(self.source.text_in(found.span) for found in outline.imports)
        if re.search(rf"\b{re.escape(other.stem)}\b", imports):
            return True
        is_called = other.stem[:1].isupper() and other.stem in outline.names_in(None, Use.READ)
        return is_called and outline.class_called(other.stem) is None

    def _role_as_program(self) -> Role:
        if self._is_test and not self.defines_class and self.function is None:
            return Role.TEST
        if not self.has_entry:
            return Role.OTHER
        if self._is_stub:
            return Role.STUB
        return Role.SOLUTION if self._target.is_program else Role.PROGRAM

    @property
    def _is_part(self) -> bool:
        may_continue_elsewhere = self.language is not None and (
            self.language.headers or self.source.has(r"\bpartial\b")
        )
        return self.function is None and bool(may_continue_elsewhere)

    @property
    def _is_stub(self) -> bool:
        if self.function is None:
            return False
        outline = self.source.outline
        functions = outline.functions_called(*self.functions) + outline.methods_of(*self._target.whole_classes)
        functions = functions or [self.function]
        spans = [span for function in functions for span in function.body]
        statements = (" ".join(self.source.code_in(span).split()).rstrip("; ") for span in spans)
        return all(re.fullmatch(_EMPTY_STATEMENT, statement) for statement in statements)

    @property
    def _is_unread(self) -> bool:
        words = set(re.findall(r"\w+", self.source.code)) if self._names_the_method else set()
        has_class = self._target.is_function or self._target.is_any or self._target.name in words
        return has_class and not words.isdisjoint(self._target.spellings) and self.source.outline.has_errors

    @property
    def _is_named(self) -> bool:
        return (
            self._names_the_method
            if self._target.is_function or self._target.is_any
            else self._target.name in self.text
        )

    @property
    def _names_the_method(self) -> bool:
        return self._target.is_named_in(self.text)

    @property
    def _is_test(self) -> bool:
        looks_like_one = self._names_the_method and (is_test(self.file.name) or self.source.has(_TEST_CODE))
        return looks_like_one and self.source.outline.calls(self._target)


def _length_of_body(function: Definition) -> int:
    return sum(map(len, function.body))


def mismatch(submission: Submission, target: Target) -> list[str]:
    """A sentence, if a class was handed in where a program is wanted or the other way round."""
    main = Candidate(submission.main, target)
    if main.language is None or main.language.driver is None:
        return []
    is_class = main.defines_class and main.function is not None
    if not submission.is_program and main.has_entry and not is_class:
        return [
            f"This looks like a whole program, but the judge calls {target.full_name}. "
            "If programs that read standard input are wanted, pass --program."
        ]
    if submission.is_program and is_class and not main.has_entry:
        return [f"This has {target.full_name} but reads no input. `stub --program` hands out the reading and printing."]
    return []
