"""A checker that is a program: that of --checker, or a Kattis package's validators."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ..execution.sandbox.process import Sandbox
from ..execution.tools import TOOL_LIMITS, Ended, OwnProgram, Resident, Tool
from ..files import read_bounded
from ..model import JudgeError
from ..problem.base import Answer, Case, Checked, Checker
from ..problem.file_problem import FileProblem, copy_as_text, path_of
from ..problem.tokens import start_of_output
from ..text import clip

_LONGEST_REASON = 400
_MOST_LINES = 6
_LONGEST_MESSAGE = 2**20
_POINTS = ("partially correct", "points ")  # testlib starts its message so, and may exit with 0 all the same.
_SCORE_FILES = ("score.txt", "score_multiplier.txt")


def _tool(own: OwnProgram, sandbox: Sandbox) -> Resident[Tool]:
    """It is compiled and started now, so that a fault in it shows before anything is judged."""
    resident = Resident(own.compiled(None, TOOL_LIMITS, sandbox, is_kept=True), partial(Tool, own, role="checker"))
    with resident.used() as tool:
        tool.try_starting()
    return resident


def _copies(tool: Tool, case: Case, output: Path) -> tuple[Path, Path, Path]:
    """Those of the input, the output and the answer, where the tool can read them."""
    copies = (tool.inbox / "input", tool.inbox / "output", tool.inbox / "answer")
    for copy in copies:
        copy.unlink(missing_ok=True)
    copy_as_text(case.request, copies[0])
    copy_as_text(case.answer, copies[2])
    shutil.copyfile(copies[2] if output == path_of(case.answer) else output, copies[1])
    return copies


def _text_in(path: Path) -> str:
    with path.open("rb") as file:
        return file.read(8 * _LONGEST_REASON).decode(errors="replace").strip()


def _rejection(output: bytes, who: str, said: str) -> Checked:
    lines = clip(said, _LONGEST_REASON).splitlines()[:_MOST_LINES]
    reason = f"{who} rejects the output." + "".join(f"\n  {line}" for line in lines)
    start = start_of_output(output)
    return Checked(Answer.WRONG, start, reason if start.strip() else "")


def _on(case: Case) -> str:
    return f" on the case {case.id}"


class ProgramChecker(Checker):
    """It is run as `checker INPUT OUTPUT ANSWER`, as testlib's are."""

    def __init__(self, own: OwnProgram, sandbox: Sandbox) -> None:
        self._own = own
        self._tool = _tool(own, sandbox)

    def check_output(self, case: Case, output: bytes) -> Checked:
        with self._tool.used() as tool:
            reason = self._objection(tool, case, path_of(output))
            if reason is None:
                return Checked(Answer.RIGHT, case.answer)
            # A checker that is broken may exit with 1 too, and that must not pass for a student's fault.
            if (own_reason := self._objection(tool, case, path_of(case.answer))) is not None:
                raise self._own.error(f"It rejects the jury's own answer. {clip(own_reason, 200)}", _on(case))
        return _rejection(output, "The checker", reason)

    def _objection(self, tool: Tool, case: Case, output: Path) -> str | None:
        tool.start(_copies(tool, case, output))
        ended = tool.finish()
        if ended.status is None or ended.status < 0:
            raise tool.error(ended, _on(case))
        said = f"{_text_in(ended.output)}\n{ended.errors}".strip()
        if ended.errors.startswith(_POINTS):
            raise self._own.error("It gives partial points, which dice-judge does not support.", _on(case))
        if ended.status > 2:
            rule = "Status 0 accepts, and 1 or 2 rejects"
            raise self._own.error(f"{rule}, but it exited with {ended.status}. {clip(said, 200)}", _on(case))
        return said if ended.status else None


class Validators(Checker):
    """Each is run as `validator INPUT ANSWER FEEDBACK_DIR/ FLAGS < OUTPUT`, and each must accept."""

    def __init__(self, problem: FileProblem, programs: Sequence[OwnProgram], sandbox: Sandbox, for_jury: bool) -> None:
        self._tools = [(own, _tool(own, sandbox)) for own in programs]
        self.said_to_jury: dict[Case, str] | None = None  # Whoever sets this gets each case's judgemessage.txt.
        self._usual_arguments = problem.usual_arguments
        self._own_arguments = problem.own_arguments
        # The message for the jury may give the answer away.
        self._messages = ("teammessage.txt", "judgemessage.txt") if for_jury else ("teammessage.txt",)

    def check_output(self, case: Case, output: bytes) -> Checked:
        for own, resident in self._tools:
            with resident.used() as tool:
                input_, printed, answer = _copies(tool, case, path_of(output))
                flags = self._own_arguments.get(case.request, self._usual_arguments)
                tool.start([input_, answer, "./", *flags], stdin=printed)
                ended = tool.finish()
                if ended.status not in (42, 43):
                    raise _failure(own, tool, ended, case)
                if any(_text_in(tool.written(name)) for name in _SCORE_FILES):
                    raise own.error("dice-judge does not support scores from a validator.", _on(case))
                files = {name: tool.written(name) for name in self._messages}
                if self.said_to_jury is not None:
                    said = read_bounded(files["judgemessage.txt"], _LONGEST_MESSAGE).decode(errors="replace")
                    self.said_to_jury[case] = self.said_to_jury.get(case, "") + said
                if ended.status == 43:
                    messages = map(_text_in, files.values())
                    return _rejection(output, "The problem's validator", "\n".join(filter(None, messages)))
        return Checked(Answer.RIGHT, case.answer)


def _failure(own: OwnProgram, tool: Tool, ended: Ended, case: Case) -> JudgeError:
    if ended.status is None or ended.status < 0:
        return tool.error(ended, _on(case))
    return own.error(f"Status 42 accepts and 43 rejects, but it exited with {ended.status}.", _on(case))
