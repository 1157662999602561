"""Makes one call in a process of its own, and interrupts it to see where its time goes."""

from __future__ import annotations

from dataclasses import replace

from ...model import Fault, Place
from ..adapters.stdio import places_in
from ..program import Program
from ..sandbox.process import Ending, Job, Process
from . import replies
from .replies import Kind
from .session import Session, new_job


def running_at(program: Program, request: bytes, array_form: int, seconds: float) -> tuple[Place, ...]:
    """Where it is after so much time, the innermost line first, if its runtime says."""
    language = program.language
    interruption = language.interruption
    if interruption is None:
        return ()

    def adjust(job: Job) -> Job:
        moment = round(1000 * seconds)
        added = {name: value.format(milliseconds=moment) for name, value in interruption.environment.items()}
        return replace(
            job,
            seconds=seconds + language.spare_seconds,
            environment={**job.environment, **added},
            last_signal=int(interruption.signal),
        )

    if program.launch.watched:
        ending = _run_whole(program, request, adjust(new_job(program)))
    else:
        reply, ending = Session(program, adjust).only_call(request, array_form)
        if reply.kind is Kind.ERROR and program.build.is_sanitized:  # This driver catches the signal itself.
            return program.clarify(replies.fault_of(reply.payload)).places
    printed = ending.tail.decode(errors="replace")
    places = places_in(printed, interruption.frame or language.program.frame, program.build)
    return program.clarify(Fault("", places)).places


def _run_whole(program: Program, request: bytes, job: Job) -> Ending:
    its_input = program.build.folder / "dice_judge_input"
    program.adapter.write_input(request, its_input)
    command = program.with_stack_size(program.launch.watched)
    job = replace(job, command=command, input=str(its_input), startup_seconds=job.seconds)
    return Process(program.build.sandbox, job).wait()
