"""What an output folder holds on to between runs: the policy, the roster, and the files that came with --only."""

from __future__ import annotations

import base64
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..files import read_bounded
from ..grades import Notice, Student
from ..model import FORMAT, JudgeError, SourceFile, Submission
from .gradebooks.gradebook import MAX_BYTES
from .output import REMEMBERED, OutputFolder

_INDEX = f"{REMEMBERED}/index.json"
_COPIES = {"policy": f"{REMEMBERED}/policy.yaml", "roster": f"{REMEMBERED}/roster.csv"}


@dataclass(frozen=True)
class Regrade:
    """A submission that --only put in the place of a student's earlier ones."""

    student: Student
    submission: Submission
    replaces: Sequence[str]  # These are the fingerprints of those. Any other upload is newer than the regrade.


@dataclass(frozen=True)
class Input:
    """The policy or the roster of a run."""

    option: str
    path: Path  # This is the user's own file, or else the folder's copy.
    data: bytes
    origin: str  # The user's own file was here.
    is_copy: bool = False

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """An error in a file that the user did not name says where the file came from."""
        try:
            yield
        except JudgeError as error:
            if not self.is_copy:
                raise
            advice = f"pass another --{self.option}, or --no-{self.option}"
            raise JudgeError(f"{error} (this is the folder's copy of {self.origin}; {advice})") from error

    @property
    def notices(self) -> list[Notice]:
        if not self.is_copy:
            return []
        sentence = f"Using the {self.option} that the folder keeps, from {self.origin}"
        if Path(self.origin).is_file() and read_bounded(Path(self.origin), MAX_BYTES) != self.data:
            return [Notice(f"{sentence}. That file has changed since; pass --{self.option} to use it as it is now.")]
        return [Notice(f"{sentence}; --no-{self.option} drops it.")]


@dataclass(frozen=True)
class Remembered:
    inputs: dict[str, Input] = field(default_factory=dict)  # Each is under its option's name.
    assignment: str | None = None
    regrades: Sequence[Regrade] = ()

    def files(self) -> dict[str, str | bytes]:
        index = {
            "format": FORMAT,
            "origins": {option: kept.origin for option, kept in self.inputs.items()},
            "assignment": self.assignment,
            "regrades": list(map(_stored, self.regrades)),
        }
        copies = {_COPIES[option]: kept.data for option, kept in self.inputs.items()}
        return {**copies, _INDEX: json.dumps(index)}


def given_input(option: str, path: Path) -> Input:
    return Input(option, path, read_bounded(path, MAX_BYTES), str(path.resolve()))


def read_remembered(folder: OutputFolder) -> Remembered | None:
    """None if the folder has no index, as before version 0.3.0."""
    path = folder.path / _INDEX
    if not path.exists():
        return None
    try:
        index = json.loads(path.read_bytes())
        inputs = {}
        for option, origin in index["origins"].items():
            copy = folder.path / _COPIES[option]
            inputs[option] = Input(option, copy, copy.read_bytes(), str(origin), is_copy=True)
        return Remembered(inputs, index["assignment"], list(map(_regrade_of, index["regrades"])))
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        advice = "restore it, or delete it and give the policy, the roster and the regrades again"
        raise JudgeError(f"{path.parent}: it is damaged; {advice}") from error


def _stored(regrade: Regrade) -> dict[str, Any]:
    submission = regrade.submission
    files = [[file.name, base64.b64encode(file.data).decode(), file.read_as] for file in submission.files]
    return {"student": asdict(regrade.student), "files": files, "notes": submission.notes, "replaces": regrade.replaces}


def _regrade_of(stored: Any) -> Regrade:
    main, *others = (SourceFile(name, base64.b64decode(data), read_as) for name, data, read_as in stored["files"])
    submission = Submission(main, tuple(others), notes=tuple(stored["notes"]))
    return Regrade(Student(**stored["student"]), submission, list(stored["replaces"]))
