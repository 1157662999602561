"""Which of a student's source files is the main one, and which go with it."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

from ..execution.source.names import ending_of
from ..model import CompileError, SourceFile, Submission
from ..problem.target import Target
from ..text import listed
from .roles import Candidate, Role, is_test

MAX_HELPERS = 200  # Only this many other files, the nearest, are offered to the main one.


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
    return list({one.content: one for one in reversed(rivals)}.values())[::-1]


def _narrowed(rivals: list[Candidate], test: Callable[[Candidate], bool]) -> list[Candidate]:
    """A test narrows the choice, unless it would leave nothing."""
    return list(filter(test, rivals)) or rivals


def _runs_a_script(candidate: Candidate, others: Sequence[Candidate]) -> bool:
    """A script may leave the reading of its input to a file that it imports."""
    is_script = candidate.language is not None and candidate.language.whole.is_script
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
        is_helper = other.language is main.language and not other.defines_class
        is_part_of_it = main.uses(other) if main.must_be_program else is_helper
        if other.role is Role.STUB and other.content != main.content:
            passed_over.append(f"{other.file.name} (an empty stub)")
        elif other.role >= Role.PROGRAM and not is_part_of_it and other.content != main.content:
            passed_over.append(other.file.name)
    return (f"Judged {main.file.name}, and not {listed(passed_over)}.",) if passed_over else ()
