"""The command line. Exit status: 0 accepted, 1 rejected, 2 the call, the problem or the machine is at fault."""

from __future__ import annotations

import argparse
import gc
import importlib
import io
import math
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from .model import BENCH_SECONDS, LEVELS, JudgeError
from .text import printable


def _positive(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number above 0, not {text!r}")


def _parser() -> argparse.ArgumentParser:
    problem = argparse.ArgumentParser(add_help=False)
    problem.add_argument("--problem", type=Path, metavar="DIR", help="the problem's folder (default: Dice)")

    suite = argparse.ArgumentParser(add_help=False, parents=[problem])
    add = suite.add_argument
    add("--cases", type=Path, action="append", default=[], metavar="FILE", help="more cases; may be repeated")
    add("--seed", type=int, default=0, metavar="N", help="picks the generated cases (default: 0)")
    add("--exhaustive", action="store_true", help="also play every move that the problem has")
    add("--isolation", choices=LEVELS, help="insist on this level (default: the best that works)")

    judging = argparse.ArgumentParser(add_help=False, parents=[suite])
    add = judging.add_argument
    add("--json", type=Path, metavar="FILE", help="write the result as JSON")
    add("--junit", type=Path, metavar="FILE", help="write the result as JUnit XML")
    add("--bench-seconds", type=_positive, default=BENCH_SECONDS, metavar="S", help="time longer, for more precision")
    add = judging.add_mutually_exclusive_group().add_argument
    add("--no-bench", action="store_true", help="skip the benchmark")
    add("--max-ratio", type=_positive, metavar="R", help="exit 1 if surely slower than R times the baseline")

    parser = argparse.ArgumentParser(
        prog="dice-judge",
        description="A judge for TopCoder-style problems.",
        epilog=__doc__.partition(". ")[2] if __doc__ else None,
    )
    command = parser.add_subparsers(dest="command", required=True, metavar="COMMAND").add_parser

    add = command("run", parents=[judging], help="judge one submission, then benchmark it").add_argument
    add("file", type=Path, metavar="FILE", help="the source file, or a folder or zip that holds it")
    add("--save-case", type=Path, metavar="FILE", help="add the failing input to this YAML case file")
    add("--gradescope", type=Path, metavar="FILE", help="write the result as Gradescope's results.json")

    add = command("grade", parents=[judging], help="judge a folder or zip of submissions").add_argument
    add("path", type=Path, metavar="PATH", help="a folder, or a zip from Canvas or Moodle")
    add("--out", type=Path, required=True, metavar="DIR", help="where the grades go")
    add("--baseline", type=Path, metavar="FILE", help="an earlier results.json; exit 1 if anyone got worse")
    add("--scheduler", metavar="ADDRESS", help="judge on this Dask cluster")

    command("check", parents=[suite], help="audit the problem: corpus, reference, known submissions")
    command("doctor", help="list the toolchains and the isolation that work here")
    command("new", help="start another problem").add_argument("folder", type=Path, metavar="DIR")
    add = command("stub", parents=[problem], help="print the empty class, to hand out").add_argument
    add("language", metavar="LANGUAGE", help="a language, as `doctor` names it")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if os.name != "posix":
        print("dice-judge: it needs Linux or macOS; on Windows, use WSL", file=sys.stderr)
        return 2
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) == signal.SIG_DFL:  # nohup's choice stands
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    gc.set_threshold(50_000)  # a suite is many small objects and no cycles
    args = _parser().parse_args(argv)
    try:
        status: int = importlib.import_module(f"{__package__}.commands.{args.command}").main(args)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        print("dice-judge: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or the interpreter's last flush would complain
    except (JudgeError, OSError) as error:
        print(printable(f"dice-judge: {error}"), file=sys.stderr)
    except Exception as error:  # Python's own status for this is 1, which would read as a rejection
        print(printable(f"dice-judge: a fault in dice-judge itself: {error!r}"), file=sys.stderr)
    return 2
