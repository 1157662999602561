from __future__ import annotations

import shlex
from argparse import Namespace

from ..files import PACKAGE, read_tree, write_atomic
from ..model import JudgeError
from ..reports.terminal import show


def main(args: Namespace) -> int:
    files = {args.folder / name: data for name, data in read_tree(PACKAGE / "problem" / "template").items()}
    if taken := [path for path in files if path.exists()]:
        raise JudgeError(f"{taken[0]}: it exists already; nothing was written")
    for path, data in files.items():
        write_atomic(path, data)
    show((f"Wrote {path}", "") for path in files)
    show([(f"Edit them, then run: dice-judge check --problem {shlex.quote(str(args.folder))}", "bold")])
    return 0
