"""A problem's own solutions in any language, and one of them as its reference."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from ..execution.languages import language_of
from ..execution.running.endings import fault_behind
from ..execution.running.replies import Kind, Reply
from ..execution.running.tools import TOOL_LIMITS, OwnProgram, Resident, Solver
from ..execution.sandbox.process import Sandbox
from ..model import Args, Fault, JudgeError, SourceFile, Submission
from ..problem.base import Limits
from ..problem.own_code.hooks import seconds_for_own_code
from ..problem.signature_problem import ANSWER_BYTES, SignatureProblem
from ..problem.signatures.effects import Effect
from ..problem.signatures.text_format import read_answer
from ..text import clip, shown
from ..uploads.main_file import Candidate, helpers_used


def own_solutions(problem: SignatureProblem) -> list[str]:
    """The reference and the baselines: the files in solution/ that are named after the problem."""
    named = [file for file in problem.files if PurePath(file).with_suffix("") == PurePath("solution", problem.name)]
    return [file for file in named if (language := language_of(file)) and not file.endswith(language.headers)]


def solution_in(problem: SignatureProblem, file: str) -> Submission:
    """One of those, with the helpers that it uses. It is a whole program only if it lacks the class or function."""
    main = SourceFile(file, problem.files[file])
    candidate = Candidate(main, problem.target)
    is_program = candidate.has_entry and not (candidate.defines_class and candidate.function)
    nearby = {name: partial(problem.files.__getitem__, name) for name in problem.files if name.startswith("solution/")}
    return Submission(main, helpers_used(main, nearby, problem.target), is_program, is_exempt=True)


def find_reference(problem: SignatureProblem, sandbox: Sandbox) -> None:
    """For a problem that has none in Python."""
    for file in own_solutions(problem)[:1]:
        own = OwnProgram("the reference", problem.folder, solution_in(problem, file))
        problem.use_reference(file, Reference(own, problem, sandbox).answers)


def generous(limits: Limits) -> Limits:
    """Those of a solution that is trusted, but need not be quick."""
    megabytes = max(limits.megabytes, TOOL_LIMITS.megabytes)
    return replace(TOOL_LIMITS, seconds=seconds_for_own_code(limits.seconds), megabytes=megabytes)


class Reference:
    """It runs as a submission does, and is compiled only if the cache lacks an answer."""

    def __init__(self, own: OwnProgram, problem: SignatureProblem, sandbox: Sandbox) -> None:
        self._own = own
        self._signature = problem.signature
        limits = replace(generous(problem.limits), answer_bytes=ANSWER_BYTES)
        self._solver = Resident(own.compiled(problem.signature, limits, sandbox), partial(Solver, own))

    def answers(self, inputs: Sequence[Args], afresh: bool) -> list[Effect | JudgeError]:
        """A JudgeError stands for an error. One that would be slow to meet again and again is raised."""
        answers = []
        with self._solver.used() as solver:
            replies = solver.replies(list(map(self._signature.encode_args, inputs)), afresh)
            for args, reply in zip(inputs, replies, strict=True):
                answer: Effect | JudgeError | None = self._answer_in(reply)
                if answer is None:
                    answer = self._own.error(self._fault_of(solver, reply), f" on {clip(repr(args), 200)}")
                if isinstance(answer, JudgeError) and reply.kind.is_costly:
                    raise answer
                answers.append(answer)
        return answers

    def _answer_in(self, reply: Reply) -> Effect | None:
        if reply.kind is Kind.PRINTED:
            answer = read_answer(self._signature.returns, reply.payload.decode(errors="replace"))
            return None if answer is None else Effect(answer)
        if reply.kind is not Kind.VALUE:
            return None
        effect = self._signature.decode_answer(reply.payload)
        return effect._replace(raised=effect.raised[:1], error="")

    def _fault_of(self, solver: Solver, reply: Reply) -> Fault:
        if reply.kind is not Kind.PRINTED:
            return fault_behind(solver.program, reply)
        printed = clip(shown(reply.payload[:200].decode(errors="replace")), 120)
        return Fault(f"It printed {printed}, which is not the expected {self._signature.returns.name}.")
