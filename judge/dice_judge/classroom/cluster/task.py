"""What a worker is sent, and what it does with it. Each task carries the problem, so no disk is shared."""

from __future__ import annotations

import marshal
import zlib
from dataclasses import dataclass, replace

from ... import cache
from ...faults import message_of
from ...files import read_bounded, scratch_folder, write_atomic
from ...judging.judge import judge
from ...judging.setup import Setup, set_up
from ...model import JudgeError, Options, Report, Submission, Verdict
from ...problem.loading import with_signature
from ...problem.yaml_nodes import MAX_BYTES
from ..saved import toolchain_mark


@dataclass(frozen=True)
class Parcel:
    """All that a worker needs besides the submission."""

    judge_digest: str
    packed_files: bytes  # These are the problem's files, and those of --cases.
    options: Options


def parcel_of(setup: Setup, isolation: str | None) -> Parcel:
    files = dict(with_signature(setup.problem, "a cluster").files)
    for number, path in enumerate(setup.options.cases):
        files[_extra_file(number)] = read_bounded(path, MAX_BYTES)
    options = replace(setup.options, isolation=isolation, private=())
    return Parcel(cache.judge_digest(), zlib.compress(marshal.dumps(files)), options)


def _extra_file(number: int) -> str:
    return f"extra/{number}.yaml"


def task(parcel: Parcel, submission: Submission) -> tuple[str, Report | str, str]:
    """This runs on a worker. It returns its address, the report or else why there is none, and its toolchain's mark."""
    from distributed import get_worker

    address = get_worker().address
    try:
        report = _judge(parcel, submission)
    except Exception as error:
        return address, message_of(error), ""
    return address, report.message if report.verdict is Verdict.JE else report, toolchain_mark(report.language)


def _judge(parcel: Parcel, submission: Submission) -> Report:
    if parcel.judge_digest != cache.judge_digest():
        raise JudgeError("the worker runs another version of dice-judge; install the same one everywhere")
    with scratch_folder() as folder:
        for name, data in marshal.loads(zlib.decompress(parcel.packed_files)).items():
            write_atomic(folder / name, data)
        cases = tuple(folder / _extra_file(number) for number in range(len(parcel.options.cases)))
        setup = set_up(replace(parcel.options, problem=folder, cases=cases))
        if setup.sandbox.level == "limits":
            # A submission could then reach the scheduler, which runs whatever it is sent.
            raise JudgeError("the worker cannot confine submissions; `dice-judge doctor` there says why")
        return judge(setup, submission)
