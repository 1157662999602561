"""Watches the submission's own run on the counterexample: its steps, what it prints, and why it gives no answer."""

from __future__ import annotations

import re
from dataclasses import replace

from ...execution.building.build import Build
from ...execution.reading.source import Source, tokens_of
from ...execution.running.replies import Kind
from ...execution.running.watching import Watched, watch
from ...model import Fault, FaultKind, Place, Step, Submission, Verdict
from ...problem.checker import ValueChecker
from ...text import clip, listed
from ..caller import Caller
from ..play import SuiteRun
from ..reporting import line_at
from ..verdict import decide
from .counterexample import Failure
from .describing import what_happened

MOST_STEPS = 12
_LAST_STEPS = 4  # Of a longer run, so many are from its end.
_SECONDS_FOR_A_TIME_OUT = 0.2  # A call that broke a limit is watched for only so long.
_MOST_FILES_TRIED = 2

_PRINTING_IS_IGNORED = "Return the answer; what is printed is ignored."
_EVERY_PATH = "Every path through the method must end in a `return` with the answer."
_UNDEFINED = "A path that ends without `return` gives that, and so does an element or a variable that was never set."
_FILE_NAME = r"""["'`]([\w./\\:-]{1,80}\.(?:txt|in|inp|out|dat|csv))["'`]"""
_BUFFER = r"\b(?:PrintWriter|BufferedWriter|StreamWriter|NewWriter)\b"


def own_run(caller: Caller, failure: Failure) -> Watched:
    """Nothing is seen where there can be nothing, or where the call goes otherwise when it is watched."""
    caller.stop()
    program = caller.program
    has_broken_limit = _has_broken_limit(failure)
    may_have_lost_output = failure.outcome.verdict is Verdict.RE  # A crash drops what is still in a buffer.
    has_printed = caller.warm.has_printed or caller.clean.has_printed or may_have_lost_output
    has_errors_to_show = program.adapter.target.is_program and not has_broken_limit
    if caller.seconds_left <= 0 or not (program.language.shows_steps or has_printed or has_errors_to_show):
        return Watched()
    watched = _watch(caller, failure)
    if has_broken_limit:
        return watched
    again = decide(watched.reply, failure.case, caller.checker).reply
    first = failure.outcome.reply
    is_same = again.kind is first.kind and (again.payload == first.payload or again.kind is not Kind.VALUE)
    return watched if is_same else Watched()


def _has_broken_limit(failure: Failure) -> bool:
    return failure.outcome.verdict not in (Verdict.WA, Verdict.RE)


def _watch(caller: Caller, failure: Failure, copy_of_input: str = "") -> Watched:
    program = caller.program
    if _has_broken_limit(failure):
        program = program.with_seconds(min(_SECONDS_FOR_A_TIME_OUT, failure.hangs_within, program.limits.seconds))
    return watch(program, failure.case.request, caller.array_form, copy_of_input)


def steps_of(watched: Watched, submission: Submission) -> list[Step]:
    steps = list(watched.trace.changes)
    first = steps[:MOST_STEPS]
    last = []
    if watched.trace.end and len(steps) > MOST_STEPS:
        first, last = steps[: MOST_STEPS - _LAST_STEPS], steps[-_LAST_STEPS:]
    shown = [_step(place, changes, submission) for place, changes in first + last]
    if first and (last or not watched.trace.end):
        shown[len(first) - 1] = replace(shown[len(first) - 1], cut=True)
    return shown


def returned_at(watched: Watched, failure: Failure, submission: Submission) -> Step | None:
    has_returned = failure.outcome.reply.kind in (Kind.VALUE, Kind.WRONG_TYPE) and not submission.is_program
    return _step(watched.trace.end, {}, submission) if watched.trace.end and has_returned else None


def _step(place: Place, changes: dict[str, str], submission: Submission) -> Step:
    where, code = line_at(place, submission) or ("", "")
    few = {clip(name, 40): clip(text, 60) for name, text in list(changes.items())[:6]}
    return Step(submission.file_at(place).name, place.line, few, where, code)


def prints_its_answer(watched: Watched, run: SuiteRun, failure: Failure, fault: Fault) -> bool:
    """For a call that gave nothing back. Whether the words of the right answer end what it printed."""
    checker = run.caller.checker
    if fault.kind not in (FaultKind.NOTHING, FaultKind.EXITED) or not isinstance(checker, ValueChecker):
        return False
    answer = checker.signature.shown(checker.signature.decode_answer(failure.case.answer))
    wanted, printed = (re.findall(r"-?[\w.]+|\[\]", text.lower()) for text in (answer, watched.printed))
    return bool(wanted) and printed[-len(wanted) :] == wanted


def with_cause(fault: Fault, watched: Watched, run: SuiteRun, failure: Failure) -> Fault:
    """For any fault. It says why there was no answer, or why a whole program never saw its input."""
    build = run.caller.program.build
    if build.target.is_program:
        has_ended_well = failure.outcome.verdict is Verdict.WA
        has_seen_the_end = has_ended_well and watched != Watched()
        if not has_seen_the_end and (missing := _missing_file(run.caller, failure)):
            return missing
        return _for_program(fault, watched, run, build) if has_ended_well else fault
    if fault.kind not in (FaultKind.NOTHING, FaultKind.EXITED):
        return fault
    never_answers = not any(outcome.reply.kind is Kind.VALUE for _, outcome in run.played)
    if prints_its_answer(watched, run, failure, fault) or (never_answers and watched.printed.strip()):
        return fault.with_hint(_PRINTING_IS_IGNORED)
    if fault.subject == "undefined":
        return fault.with_hint(_UNDEFINED)
    end = watched.trace.end
    if fault.subject != "None" or end is None:  # Java and C# do not compile without their `return`.
        return fault
    if re.search(r"\breturn\b", build.source_at(end).code_of_line(end.line)):
        return replace(fault.with_hint("It comes from this line:"), places=(end,))
    return fault.with_hint(_EVERY_PATH)


def _missing_file(caller: Caller, failure: Failure) -> Fault | None:
    """A crash or a hang may come before any reading, so a file is blamed only if the program ends well with it."""
    names = _file_names(caller.program.build)
    in_its_folder = [name for name in names if "/" not in name]
    for name in in_its_folder[:_MOST_FILES_TRIED]:
        if caller.seconds_left <= 0:
            break
        again = _watch(caller, failure, name)
        ends_well = decide(again.reply, failure.case, caller.checker).verdict in (Verdict.AC, Verdict.WA)
        if ends_well and again.has_kept_copy and not again.has_read:
            hint = f"It wants its input in a file, but there is no file {name}. Use standard input and standard output."
            fault = what_happened(caller, failure).with_hint(hint)
            return replace(fault, places=(names[name],), kind=FaultKind.MISSING_FILE)
    return None


def _for_program(fault: Fault, watched: Watched, run: SuiteRun, build: Build) -> Fault:
    names = _file_names(build)
    made = [name for name in watched.files if name in names]
    is_silent = fault.kind is FaultKind.SILENT
    if is_silent and watched.files:
        hint = f"It writes to the file {listed(made or watched.files, 2)}. The judge reads only standard output"
        reading = "." if watched.has_read else ", and gives the input on standard input."
        return replace(fault.with_hint(hint + reading), places=tuple(names[name] for name in made[:1]))
    if not watched.has_read and names:
        name = next(iter(names))
        hint = f"It reads nothing from standard input, where the judge gives the input: there is no file {name}."
        return Fault(fault.followed_by(hint), (names[name],), fault.kind, has_hint=True)
    if not is_silent:
        return fault
    if any(outcome.passed and outcome.reply.payload.strip(b"0 ") for _, outcome in run.played):
        return replace(fault, text=f"{fault.text} It prints an answer for other inputs, but not for this one.")
    for source in build.sources:
        if (buffer := re.search(_BUFFER, _without_imports(source))) and not source.has(r"(?i)flush|close|using ?\("):
            hint = "This writer keeps the text until it is flushed, and nothing flushes or closes it:"
            return replace(fault.with_hint(hint), places=(source.place_at(buffer.start()),))
    if watched.printed.strip():
        return fault.with_hint("It writes only to standard error. The answer must go to standard output.")
    if not watched.has_read:
        return fault.with_hint("It reads no input either. Does anything call the code that does?")
    return replace(fault, text=f"{fault.text} Print the answer to standard output.")


def _file_names(build: Build) -> dict[str, Place]:
    names = {}
    for source in build.sources:
        for token in tokens_of(source.syntax).finditer(source.text):
            if name := re.fullmatch(_FILE_NAME, token[0]):
                names[name[1]] = source.place_at(token.start())
    return names


def _without_imports(source: Source) -> str:
    return re.sub(r"(?m)^import .*", lambda line: " " * len(line[0]), source.code)
