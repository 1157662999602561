"""Puts one failure into words."""

from __future__ import annotations

import json
import re
import signal
from typing import Any

from ...execution import replies
from ...execution.interrupt import prints
from ...execution.program import Program
from ...execution.replies import Fault, Kind, Reply
from ...execution.sandbox.process import DISK_MEGABYTES, OUTPUT_MEGABYTES
from ...model import WRONG_VALUE, Counterexample
from ...problem.checker import Case, Checker, Comparison
from ...problem.signature import Signature
from ...problem.spec import Limits
from ...problem.text_format import output_text
from ...text import clip, counted, told_apart
from ..caller import Caller
from ..play import Trial
from .counterexample import Failure

_PRINTING_IS_IGNORED = "Return the answer; what is printed is ignored."
_EVERY_PATH = "Every path through the method must end in a `return` with the answer."
_ONLY_THE_ANSWER = "Print only the answer: no prompt, label, bracket or length. Standard error is free for debugging."
_NOT_ONE_OF_THEM = "This problem has several right answers, and yours is none of them. The one expected is an example."
_NOTHING = ("None", "null", "undefined")  # A method that lacks its `return` gives one of these.
_SEEN_AT_A_GLANCE = 20  # In a longer answer, the place of the difference is named.


def counterexample_of(program: Program, failure: Failure, first_case: Case) -> Counterexample:
    signature = program.signature
    args = signature.decode_args(failure.case.request)
    reply = failure.outcome.reply
    expected = signature.decode_answer(failure.case.answer)
    actual, actual_text = returned(reply, signature)
    is_whole = program.language.is_whole
    if is_whole and reply.kind is Kind.VALUE:
        actual_text = output_text(signature.returns, signature.decode_answer(reply.payload))
    return Counterexample(
        args=signature.named(args),
        expected=expected,
        actual=actual,
        actual_text=actual_text,
        case=first_case.id,
        call=program.call_of(args),
        shrunk=failure.shrunk,
        cut_short=failure.is_cut_short,
        expected_output=output_text(signature.returns, expected) if is_whole else None,
        why=first_case.why,
        chosen=failure.is_chosen,
    )


def returned(reply: Reply, signature: Signature) -> tuple[Any, str]:
    """What came back, as a JSON value and as text."""
    if reply.kind in (Kind.WRONG_TYPE, Kind.HUGE):
        text = replies.text_of(reply.payload)
        return text, text
    if reply.kind is not Kind.VALUE:
        return None, "nothing"
    value = signature.decode_answer(reply.payload)
    try:
        return value, json.dumps(value, ensure_ascii=False, allow_nan=False)
    except ValueError:
        return shown(value), shown(value)  # JSON has no NaN and no infinity.


def shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def what_happened(caller: Caller, failure: Failure) -> Fault:
    program = caller.program
    kind, payload, _ = failure.outcome.reply
    if kind is Kind.VALUE:
        return Fault(_wrong_value(caller, failure.case.answer, payload))
    if kind is Kind.WRONG_TYPE and program.language.is_whole:
        return program.clarify(Fault(_stray_output(program.signature, replies.text_of(payload))))
    if kind is Kind.WRONG_TYPE:
        return program.clarify(Fault(_wrong_type(caller, failure)))
    if kind is Kind.HUGE:
        return Fault(f"Returned {clip(replies.text_of(payload), 120)}, which is far longer than the answer.")
    if kind in (Kind.ERROR, Kind.CRASH):
        return program.clarify(replies.fault_of(payload)).without_repeats()
    if kind is Kind.EXIT:
        places = program.clarify(replies.fault_of(payload)).places
        return Fault(f"The program exited instead of returning.{_hint_on_printing(caller, failure)}", places)
    if kind in (Kind.FORK_DIED, Kind.PROCESS_DIED):
        return Fault(_death(caller, failure))
    return Fault(_rules(program.limits).get(kind, "The program wrote to the judge's own channel (file descriptor 4)."))


def hidden_failure(trial: Trial) -> str:
    """For a trial whose first failure is in a hidden group. No word of it is the submission's own."""
    assert trial.first_failure is not None
    group = trial.suite.cases[trial.first_failure].group
    sentence = f"A case of the hidden group {group} failed, so no input is shown."
    kind = trial.outcomes[trial.first_failure].reply.kind
    rule = _rules(trial.caller.program.limits).get(kind)
    return f"{sentence} {rule}" if rule else sentence


def _wrong_value(caller: Caller, answer: bytes, payload: bytes) -> str:
    program = caller.program
    signature = program.signature
    expected = signature.decode_answer(answer)
    actual = signature.decode_answer(payload)
    if actual == [] and program.language.is_whole:
        return _stray_output(signature, "")
    if caller.checker.has_own_rule:
        return _NOT_ONE_OF_THEM
    if isinstance(actual, list) and len(actual) != len(expected):
        if program.language.is_whole:
            noun = "row" if isinstance(actual[0], list) else "value"
            sentence = f"Printed {counted(len(actual), noun)} instead of {len(expected):,}."
            has_extras = actual[-len(expected) :] == expected and any(actual[: -len(expected)])
            return f"{sentence} {_ONLY_THE_ANSWER}" if has_extras else sentence
        return f"Returned {counted(len(actual), 'element')} instead of {len(expected):,}."
    if caller.checker.comparison is Comparison.UNORDERED:
        first_missing = caller.checker.first_missing
        missing, extra = told_apart(shown(first_missing(expected, actual)), shown(first_missing(actual, expected)), 60)
        return f"Any order will do, but the answer has one {missing} too few and one {extra} too many."
    if isinstance(actual, (list, str)) and len(expected) > _SEEN_AT_A_GLANCE:
        return _first_difference(caller.checker, expected, actual)
    return WRONG_VALUE


def _first_difference(checker: Checker, expected: Any, actual: Any) -> str:
    index = 0
    while checker.same(expected[index : index + 1], actual[index : index + 1]):
        index += 1
    wanted, given = told_apart(shown(expected[index : index + 3]), shown(actual[index : index + 3]), 60)
    return f"The answer first differs from the reference's at index {index:,}: {given} instead of {wanted}."


def _wrong_type(caller: Caller, failure: Failure) -> str:
    text = replies.text_of(failure.outcome.reply.payload)
    sentence = f"Returned {clip(text, 120)}, which is not the expected {caller.program.signature.returns.name}."
    if text not in _NOTHING:
        return sentence
    if hint := _hint_on_printing(caller, failure):
        return sentence + hint
    # Java and C# do not compile without their `return`, so their null was meant.
    return sentence if text == "null" else f"{sentence} {_EVERY_PATH}"


def _hint_on_printing(caller: Caller, failure: Failure) -> str:
    """It starts with a space, and is empty unless the call does print."""
    if caller.program.language.is_whole or caller.seconds_left <= 0:
        return ""
    caller.stop()
    has_printed = prints(caller.program, failure.case.request, caller.convention)
    return f" {_PRINTING_IS_IGNORED}" if has_printed else ""


def _stray_output(signature: Signature, text: str) -> str:
    if not text.strip():
        return "Printed nothing. Print the answer to standard output."
    printed = clip(shown(text.strip()), 120)
    sentence = f"Printed {printed}, which is not the expected {signature.returns.name}."
    has_only_numbers = re.fullmatch(r"(?:[-\d.\s]|NaN|undefined|None)*", text)
    is_one_value = signature.returns.has_length or len(text.split()) == 1
    return sentence if has_only_numbers and is_one_value else f"{sentence} {_ONLY_THE_ANSWER}"


def _death(caller: Caller, failure: Failure) -> str:
    status = failure.outcome.reply.payload  # This is that of an exit, or minus a signal's number.
    if not status.startswith(b"-"):
        sentence = f"The program exited with status {replies.text_of(status[:4])} instead of returning."
        return sentence + _hint_on_printing(caller, failure)
    names = {b"-%d" % number: number.name for number in signal.Signals}
    names[b"-%d" % signal.SIGSYS] = "SIGABRT"  # sandbox/seccomp.py says why.
    return f"The program was killed by {names.get(status, 'a signal')}."


def _rules(limits: Limits) -> dict[Kind, str]:
    return {
        Kind.CPU: f"A call used more than {limits.seconds:g} s of CPU time.",
        Kind.WALL: f"A call slept or waited for more than twice the limit of {limits.seconds:g} s.",
        Kind.MEMORY: f"A call needed more than {limits.megabytes} MB of memory.",
        Kind.OUTPUT: (
            f"A call printed more than {OUTPUT_MEGABYTES} MB. Remove the debug output, or the loop that repeats it."
        ),
        Kind.DISK: (
            f"A call wrote more than {DISK_MEGABYTES} MB of files, nested them too deeply or made a folder unreadable. "
            "The method needs no files."
        ),
        Kind.PROCESSES: "A call started too many processes or threads.",
    }
