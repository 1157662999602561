"""The command line. Whatever happens in a command, it ends with a status that a CI job can trust."""

from __future__ import annotations

import argparse
import gc
import importlib
import io
import math
import os
import signal
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from . import faults
from .commands import Status
from .model import BENCH_SECONDS, COMPARISONS, ISOLATION_LEVELS, VERSION
from .text import printable

_REMEMBERED = {
    "roster": "Canvas's gradebook or Moodle's worksheet, for which to write upload/",
    "policy": "penalties and overrides, in YAML",
}


def main(argv: Sequence[str] | None = None) -> int:
    if os.name != "posix":
        print("dice-judge: it needs Linux or macOS; on Windows, use WSL", file=sys.stderr)
        return Status.FAULT
    _prepare_process()
    args = parser().parse_args(argv)
    if args.debug:
        faults.start_debugging()
    try:
        command = importlib.import_module(f"{__package__}.commands.{args.command}")
        status: Status = command.main(args)
        sys.stdout.flush()
        gc.freeze()  # The interpreter then ends without searching all its objects for cycles.
        return status
    except KeyboardInterrupt:
        print("dice-judge: interrupted", file=sys.stderr)
        return Status.INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Otherwise the interpreter's last flush would complain.
        return Status.FAULT
    except Exception as error:
        # Python's own status for an uncaught error is 1, which would read as a rejection.
        print(printable(f"dice-judge: {faults.message_of(error)}"), file=sys.stderr)
        return Status.FAULT


def _prepare_process() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:  # A signal that nohup ignores stays ignored.
            signal.signal(number, _exit_tidily)
    gc.set_threshold(50_000)  # A suite is many small objects, and has no cycles.


def _exit_tidily(number: int, frame: object) -> None:
    sys.exit(128 + number)


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="dice-judge",
        description="A judge for TopCoder-style and contest problems.",
        epilog="Exit status: 0 accepted, 1 rejected, 2 the call, the problem or the machine is at fault.",
    )
    _add_common_options(top)
    top.set_defaults(debug=False)
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add_command(name: str, summary: str) -> ArgumentParser:
        command = commands.add_parser(name, help=summary)
        _add_common_options(command)
        return command

    run = add_command("run", "judge one submission, then benchmark it")
    _add_judging_options(run, bench_seconds=BENCH_SECONDS)
    _add_function_option(run)
    run.add_argument("file", type=Path, metavar="FILE", help="the source file, or a folder or archive that holds it")
    purpose = "your own accepted solution: the baseline, which also answers test inputs that have no answer file"
    run.add_argument("--against", type=Path, metavar="FILE", help=purpose)
    run.add_argument("--save-case", type=Path, metavar="FILE", help="add the failing input to this YAML case file")
    run.add_argument("--gradescope", type=Path, metavar="FILE", help="write the result as Gradescope's results.json")
    run.add_argument("--low-memory", action="store_true", help="for a small container: one process at a time")
    run.add_argument("--show-hidden", action="store_true", help="for the instructor: explain hidden groups too")

    stress = add_command("stress", "run a solution beside a brute force until they differ")
    _add_stress_options(stress)
    _add_function_option(stress)

    grade = add_command("grade", "judge a folder or zip of submissions")
    _add_judging_options(grade, bench_seconds=0.0)
    _add_class_options(grade)

    check = add_command("check", "audit the problem: corpus, reference, known submissions")
    _add_suite_options(check)
    _add_function_option(check)

    _add_toolchains_option(add_command("doctor", "list the toolchains and the isolation that work here"))

    new = add_command("new", "start another problem")
    new.add_argument("folder", type=Path, metavar="DIR")
    new.add_argument(
        "--from",
        dest="source",
        type=Path,
        metavar="FILE",
        help="a TopCoder statement, or a .py reference with doctests",
    )
    new.add_argument("--reference", type=Path, metavar="FILE", help="a right solution to that statement")
    new.add_argument("--tests", type=Path, metavar="FILE", help="a pytest or unittest file, whose calls are examples")
    new.add_argument(
        "--supply",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="every submission may import or open it",
    )

    kit = add_command("kit", "write the student's copy of the problem")
    _add_problem_option(kit)
    _add_replacing_options(kit)
    kit.add_argument("--seed", type=int, default=0, metavar="N", help="picks the generated cases (default: 0)")
    kit.add_argument("--program", action="store_true", help="ask for whole programs")
    kit.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")

    stub = add_command("stub", "print the empty class or function, to hand out")
    _add_problem_option(stub)
    _add_function_option(stub)
    stub.add_argument("--program", action="store_true", help="add the reading and printing of a whole program")
    stub.add_argument("language", metavar="LANGUAGE", help="a language, as `doctor` names it")
    return top


def _add_common_options(command: ArgumentParser) -> None:
    command.add_argument("--version", action="version", version=f"dice-judge {VERSION}")
    # With a default, a command would undo a --debug that stands before it.
    command.add_argument(
        "--debug", action="store_true", default=argparse.SUPPRESS, help="show the traceback behind an error"
    )


def _add_problem_option(command: ArgumentParser) -> None:
    purpose = "the problem, test files, or a Kattis or Polygon package, as a folder or a zip (default: Dice)"
    command.add_argument("--problem", type=Path, metavar="DIR", help=purpose)


def _add_function_option(command: ArgumentParser) -> None:
    command.add_argument("--function", metavar="NAME", help="only this one of the problem's functions")


def _add_replacing_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--compare", choices=COMPARISONS, help="what must match in a test file (default: lines if laid out, or words)")
    add("--tolerance", type=float, metavar="X", help="fractions match within this absolute or relative error")
    add("--checker", type=Path, metavar="FILE", help="decides on test files, run as `checker INPUT OUTPUT ANSWER`")
    add("--interactor", type=Path, metavar="FILE", help="talks with the submission, run as testlib's interactors are")
    add("--time-limit", type=_positive, metavar="S", help="CPU seconds for a case, in place of the problem's")
    add("--memory-limit", type=int, metavar="MB", help="in place of the problem's")


def _add_machine_options(command: ArgumentParser) -> None:
    purpose = "insist on this level (default: the best that works)"
    command.add_argument("--isolation", choices=ISOLATION_LEVELS, help=purpose)
    _add_toolchains_option(command)


def _add_toolchains_option(command: ArgumentParser) -> None:
    purpose = "your own flags, libraries and languages (default: ~/.config/dice-judge/toolchains.yaml)"
    command.add_argument("--toolchains", type=Path, metavar="FILE", help=purpose)


def _add_report_options(command: ArgumentParser) -> None:
    command.add_argument("--json", type=Path, metavar="FILE", help="write the result as JSON")
    command.add_argument("--junit", type=Path, metavar="FILE", help="write the result as JUnit XML")


def _add_stress_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("file", type=Path, metavar="FILE", help="the solution")
    add("brute", type=Path, metavar="BRUTE", help="a solution that is surely right, however slow")
    purpose = "prints one input; a file alone gets a seed, or give its arguments, as in 'gen.cpp {1..200} {seed}'"
    add("--gen", help=f"{purpose} (default: the constraints)")
    add("--seconds", type=_positive, default=10.0, metavar="S", help="search for this long (default: 10)")
    add("--seed", type=int, default=0, metavar="N", help="the generator's seeds start after this one (default: 0)")
    add("--save", type=Path, metavar="DIR", help="where a finding goes (default: the test files, or stress-NAME)")
    add("--program", action="store_true", help="without --gen: both are whole programs")
    _add_problem_option(command)
    _add_replacing_options(command)
    _add_machine_options(command)
    _add_report_options(command)
    command.set_defaults(gradescope=None)


def _add_suite_options(command: ArgumentParser) -> None:
    _add_problem_option(command)
    add = command.add_argument
    add("--cases", type=Path, action="append", default=[], metavar="FILE", help="more cases; may be repeated")
    add("--seed", type=int, default=0, metavar="N", help="picks the generated cases (default: 0)")
    add("--exhaustive", action="store_true", help="also play every move that the problem has")
    _add_replacing_options(command)
    _add_machine_options(command)


def _add_judging_options(command: ArgumentParser, bench_seconds: float) -> None:
    _add_suite_options(command)
    add = command.add_argument
    add("--program", action="store_true", help="judge whole programs, which read standard input and print the answer")
    add("--sanitize", action="store_true", help="run C and C++ under ASan and UBSan too; a finding is an RE")
    _add_report_options(command)
    add("--bench-seconds", type=_positive, default=bench_seconds, metavar="S", help="time longer, for more precision")
    either = command.add_mutually_exclusive_group()
    either.add_argument("--no-bench", action="store_true", help="skip the benchmark")
    either.add_argument(
        "--max-ratio", type=_positive, metavar="R", help="exit 1 if surely slower than R times the baseline"
    )


def _add_class_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("path", type=Path, metavar="PATH", help="a folder or a zip, as it was downloaded")
    add("--out", type=Path, required=True, metavar="DIR", help="where the grades go")
    add("--layout", help="whose files are whose: canvas, moodle, plain, or a pattern such as '*/{student}'")
    for name, purpose in _REMEMBERED.items():
        either = command.add_mutually_exclusive_group()
        either.add_argument(f"--{name}", type=Path, metavar="FILE", help=f"{purpose}; --out keeps a copy")
        either.add_argument(f"--no-{name}", action="store_true", help=f"drop the {name} that --out keeps")
    add("--assignment", metavar="TITLE", help="the roster's column, where it has several")
    add("--replace-grades", action="store_true", help="also upload over the roster's grades that were set by hand")
    add("--only", action="append", default=[], metavar="STUDENT", help="judge this one anew, and keep the rest")
    add("--baseline", type=Path, metavar="FILE", help="an earlier results.json; exit 1 if anyone got worse")
    add("--require-accepted", action="store_true", help="exit 1 unless everyone is accepted")
    add("--scheduler", metavar="ADDRESS", help="judge on this Dask cluster")


def _positive(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise argparse.ArgumentTypeError(f"expected a number above 0, not {text!r}")
    return number
