"""The command line within the test's own process, for tests that grade many times. Start-up is most of a small run."""

import gc
import io
import os
from contextlib import redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest import mock

from dice_judge.cli import main


def cli(*args, cwd):
    """As `support.cli`. The signal handlers and the garbage collector stay as pytest has them."""
    stdout, stderr = io.StringIO(), io.StringIO()
    folder_before = os.getcwd()
    os.chdir(cwd)
    try:
        with (
            redirect_stdout(stdout),
            redirect_stderr(stderr),
            mock.patch("dice_judge.cli._prepare_process"),
            mock.patch.object(gc, "freeze"),
        ):
            status = main(list(map(str, args)))
    finally:
        os.chdir(folder_before)
    assert "in dice-judge itself" not in stdout.getvalue() + stderr.getvalue()
    return CompletedProcess(args, status, stdout.getvalue(), stderr.getvalue())


def grade(folder, problem, *more):
    """Grades `class` into `out`, both in the folder."""
    return cli("grade", "class", "--out", "out", "--problem", problem, "--no-bench", *more, cwd=folder)
