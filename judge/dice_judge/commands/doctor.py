from __future__ import annotations

from argparse import Namespace
from contextlib import closing

from .. import cache
from ..execution.language import Language
from ..execution.languages import languages
from ..execution.runner import Reset, Runner
from ..execution.sandbox.levels import obstacle
from ..judging.setup import Setup, set_up
from ..model import LEVELS, CompileError, JudgeError, Options, Submission
from ..reports.terminal import show
from ..reports.text import Line


def main(_: Namespace) -> int:
    show([("Isolation", "bold"), *(_line(level, obstacle(level), "") for level in LEVELS)])
    setup = set_up(Options())
    show([(f"Languages, each tried under isolation {setup.sandbox.level}", "bold")])
    for language in languages().values():
        toolchain = language.find()
        fault = _try(setup, language) if toolchain else language.install
        show([_line(language.name, fault, toolchain.programs[0] if toolchain else "")])
    show([(f"Cache: {cache.root()} (safe to delete)", "dim")])
    return 0


def _line(name: str, fault: str | None, detail: str) -> Line:
    return (f"  {'no' if fault else 'ok'}  {name:<11} {fault or detail}".rstrip(), "yellow" if fault else "green")


def _try(setup: Setup, language: Language) -> str | None:
    """Build the empty class and call it once."""
    stub = Submission(f"stub{language.suffixes[0]}", language.stub(setup.problem.signature).encode())
    try:
        with setup.build(stub) as program, closing(Runner(program)) as runner:
            (reply,) = runner.run([setup.suite.cases[0].request], Reset.STRICT)
    except (CompileError, JudgeError) as error:
        return str(error)
    return None if reply.kind == "value" else f"a trial call failed ({reply.kind})"
