"""A checker that is a program: testlib's checkers and interactors, and a Kattis package's validators."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ..execution.adapters.dialogue import TO_PROGRAM, Interactor, Turn, with_pipes
from ..execution.running.tools import TOOL_LIMITS, Ended, OwnProgram, Resident, Tool
from ..execution.sandbox.process import Sandbox
from ..files import read_bounded
from ..model import JudgeError
from ..problem.base import Answer, Case, Checked, Checker
from ..problem.on_files.file_problem import FileProblem, copy_as_text, path_of
from ..problem.on_files.tokens import start_of_output
from ..text import clip
from .jury import own_program

_LONGEST_REASON = 400
_MOST_LINES = 6
_LONGEST_MESSAGE = 2**20
_POINTS = ("partially correct", "points ")  # testlib starts its message so, and may exit with 0 all the same.
_INTERACTORS_FILE = "output"
_SCORE_FILES = ("score.txt", "score_multiplier.txt")


def checker_of(problem: FileProblem, sandbox: Sandbox, for_jury: bool) -> Checker:
    """For a problem that has a checker, an interactor or validators."""
    checker = problem.checker
    if problem.checker_path:
        checker = ProgramChecker(own_program("the checker", problem.checker_path, problem), sandbox)
    if problem.interactor_path:
        return TestlibInteractor(
            problem, own_program("the interactor", problem.interactor_path, problem), sandbox, checker
        )
    if problem.checker_path:
        return checker
    programs = [own_program("the validator", path, problem) for path in problem.validators]
    return (InteractiveValidator if problem.is_interactive else Validators)(problem, programs, sandbox, for_jury)


def _tool(own: OwnProgram, sandbox: Sandbox, is_interactive: bool = False) -> Resident[Tool]:
    """It is compiled and started now, so that a fault in it shows before anything is judged."""
    start = partial(Tool, own, role="checker", adjust=with_pipes if is_interactive else None)
    resident = Resident(own.compiled(None, TOOL_LIMITS, sandbox, is_kept=True), start)
    with resident.used() as tool:
        tool.try_starting()
    return resident


def _copies(tool: Tool, case: Case) -> tuple[Path, Path]:
    """Those of the input and the answer, where the tool can read them."""
    copies = (tool.inbox / "test", tool.inbox / "answer")
    for name, copy in zip((case.request, case.answer), copies, strict=True):
        copy.unlink(missing_ok=True)
        copy_as_text(name, copy)
    return copies


def _with_output(tool: Tool, case: Case, output: bytes) -> tuple[Path, Path, Path]:
    """Copies of the input, the output and the answer."""
    input_, answer = _copies(tool, case)
    copy = tool.inbox / "printed"
    copy.unlink(missing_ok=True)
    shutil.copyfile(answer if output == case.answer else path_of(output), copy)
    return input_, copy, answer


def _text_in(path: Path) -> str:
    with path.open("rb") as file:
        return file.read(8 * _LONGEST_REASON).decode(errors="replace").strip()


def _reason(who: str, what: str, said: str) -> str:
    lines = clip(said, _LONGEST_REASON).splitlines()[:_MOST_LINES]
    return f"{who} rejects the {what}." + "".join(f"\n  {line}" for line in lines)


def _rejection(output: bytes, who: str, said: str) -> Checked:
    start = start_of_output(output)
    return Checked(Answer.WRONG, start, _reason(who, "output", said) if start.strip() else "")


def _on(case: Case) -> str:
    return f" on the case {case.id}"


def _testlib_objection(own: OwnProgram, tool: Tool, case: Case) -> str | None:
    """Waits for a checker or an interactor, and gives its reason if it rejects."""
    ended = tool.finish()
    if ended.status is None or ended.status < 0:
        raise tool.error(ended, _on(case))
    said = f"{_text_in(ended.output)}\n{ended.errors}".strip()
    if ended.errors.startswith(_POINTS):
        raise own.error("It gives partial points, which dice-judge does not support.", _on(case))
    if ended.status > 2:
        rule = "Status 0 accepts, and 1 or 2 rejects"
        raise own.error(f"{rule}, but it exited with {ended.status}. {clip(said, 200)}", _on(case))
    return said if ended.status else None


class ProgramChecker(Checker):
    """It is run as `checker INPUT OUTPUT ANSWER`, as testlib's are."""

    def __init__(self, own: OwnProgram, sandbox: Sandbox) -> None:
        self._own = own
        self._tool = _tool(own, sandbox)

    def check_output(self, case: Case, output: bytes) -> Checked:
        reason = self._objection(case, output)
        if reason is None:
            return Checked(Answer.RIGHT, case.answer)
        # A checker that is broken may exit with 1 too, and that must not pass for a student's fault.
        if case.answer and (own_reason := self._objection(case, case.answer)) is not None:
            raise self._own.error(f"It rejects the jury's own answer. {clip(own_reason, 200)}", _on(case))
        return _rejection(output, "The checker", reason)

    def _objection(self, case: Case, output: bytes) -> str | None:
        with self._tool.used() as tool:
            tool.start(_with_output(tool, case, output))
            return _testlib_objection(self._own, tool, case)


def _turn(tool: Tool, arguments: Sequence[str | Path], verdict: Callable[[], str | None]) -> Turn:
    is_finished = False

    def finish() -> str | None:
        nonlocal is_finished
        is_finished = True
        return verdict()

    tool.start(arguments, stdin=tool.inbox / TO_PROGRAM)
    return Turn(tool.process, tool.inbox, finish, lambda: None if is_finished else tool.close())


class TestlibInteractor(Interactor):
    """It is run as `interactor INPUT OUTPUT ANSWER`. What it writes to OUTPUT is then checked as any output is."""

    def __init__(self, problem: FileProblem, own: OwnProgram, sandbox: Sandbox, checker: Checker) -> None:
        self._own = own
        self._tool = _tool(own, sandbox, is_interactive=True)
        self._checker = checker
        self.keeps_outputs_in: Callable[[Case], Path] | None = None  # Whoever sets this gets them as the answers.
        self._problem = problem

    def start(self, request: bytes) -> Turn:
        case = next(case for case in self._problem.suite.cases if case.request == request)
        with self._tool.used() as tool:
            input_, answer = _copies(tool, case)
            return _turn(tool, [input_, _INTERACTORS_FILE, answer], partial(self._verdict, tool, case))

    def _verdict(self, tool: Tool, case: Case) -> str | None:
        if (said := _testlib_objection(self._own, tool, case)) is not None:
            return _reason("The interactor", "dialogue", said)
        output = tool.written(_INTERACTORS_FILE)
        if self.keeps_outputs_in:
            output.rename(self.keeps_outputs_in(case))
            return None
        can_compare = case.answer and os.path.getsize(case.answer) and output.stat().st_size
        if not (can_compare or isinstance(self._checker, ProgramChecker)):
            return None
        checked = self._checker.check_output(case, os.fsencode(output))
        return None if checked.answer is Answer.RIGHT else f"In the interactor's own output: {checked.reason}"


class Validators(Checker):
    """Each is run as `validator INPUT ANSWER FEEDBACK_DIR/ FLAGS < OUTPUT`, and each must accept."""

    def __init__(self, problem: FileProblem, programs: Sequence[OwnProgram], sandbox: Sandbox, for_jury: bool) -> None:
        self._tools = [(own, _tool(own, sandbox, self.is_interactive)) for own in programs]
        self.said_to_jury: dict[Case, str] | None = None  # Whoever sets this gets each case's judgemessage.txt.
        self._problem = problem
        # The message for the jury may give the answer away.
        self._messages = ("teammessage.txt", "judgemessage.txt") if for_jury else ("teammessage.txt",)
        self.shows_inputs = for_jury  # The format keeps an interactive problem's inputs from the teams.

    def check_output(self, case: Case, output: bytes) -> Checked:
        for own, resident in self._tools:
            with resident.used() as tool:
                input_, printed, answer = _with_output(tool, case, output)
                tool.start(self._arguments(case, input_, answer), stdin=printed)
                if (said := self._objection(own, tool, case)) is not None:
                    return _rejection(output, "The problem's validator", said)
        return Checked(Answer.RIGHT, case.answer)

    def _arguments(self, case: Case, input_: Path, answer: Path) -> list[str | Path]:
        return [input_, answer, "./", *self._problem.own_arguments.get(case.request, self._problem.usual_arguments)]

    def _objection(self, own: OwnProgram, tool: Tool, case: Case) -> str | None:
        """Waits for a validator, and gives its messages if it rejects."""
        ended = tool.finish()
        if ended.status not in (42, 43):
            raise _failure(own, tool, ended, case)
        if any(_text_in(tool.written(name)) for name in _SCORE_FILES):
            raise own.error("dice-judge does not support scores from a validator.", _on(case))
        files = {name: tool.written(name) for name in self._messages}
        if self.said_to_jury is not None:
            said = read_bounded(files["judgemessage.txt"], _LONGEST_MESSAGE).decode(errors="replace")
            self.said_to_jury[case] = self.said_to_jury.get(case, "") + said
        return "\n".join(filter(None, map(_text_in, files.values()))) if ended.status == 43 else None


class InteractiveValidator(Interactor, Validators):
    """It gets the same arguments, and talks with the submission."""

    def start(self, request: bytes) -> Turn:
        ((own, resident),) = self._tools
        case = next(case for case in self._problem.suite.cases if case.request == request)

        def verdict() -> str | None:
            said = self._objection(own, tool, case)
            return None if said is None else _reason("The interactor", "dialogue", said)

        with resident.used() as tool:
            return _turn(tool, self._arguments(case, *_copies(tool, case)), verdict)


def _failure(own: OwnProgram, tool: Tool, ended: Ended, case: Case) -> JudgeError:
    if ended.status is None or ended.status < 0:
        return tool.error(ended, _on(case))
    return own.error(f"Status 42 accepts and 43 rejects, but it exited with {ended.status}.", _on(case))
