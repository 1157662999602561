"""What is kept in the output folder so that the next run judges only what has changed."""

from __future__ import annotations

import json
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from .. import cache
from ..execution.languages import language_of, languages
from ..files import digest, write_atomic
from ..judging.setup import Setup
from ..model import Report, SourceFile, Submission, Verdict, report_from_json

_DAMAGE = (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError)


def toolchain_mark(language: str | None) -> str:
    """It changes when this machine's toolchain for the language does."""
    toolchain = languages()[language].find() if language else None
    return digest(language, toolchain and toolchain.identity)


def toolchain_marks() -> dict[str | None, str]:
    return {language: toolchain_mark(language) for language in (None, *languages())}


class SavedReports:
    def __init__(self, folder: Path, setup: Setup) -> None:
        self._folder = folder
        self._setup = setup

    def open(self) -> None:
        write_atomic(self._folder / "README", "Results kept for the next run of dice-judge grade. Safe to delete.\n")

    def key_of(self, submission: Submission) -> str:
        """It changes with anything but the toolchain that could change the submission's report."""
        setup = self._setup
        run = (cache.judge_digest(), setup.load_suite().digest, setup.sandbox.level, setup.options.sanitize)
        files = [(file.name, file.read_as, file.data) for file in submission.files]
        return digest(run, files, submission.is_program, submission.notes)

    def load(self, key: str, toolchains: Collection[str]) -> Report | None:
        """None if there is none, if it is not as it was saved, or if none of these toolchains gave it."""
        try:
            stored = json.loads((self._folder / f"{key}.json").read_bytes())
            checksum = stored.pop("checksum")
            holds = checksum == digest(key, json.dumps(stored)) and stored["toolchain"] in toolchains
            return report_from_json(stored) if holds else None
        except _DAMAGE:
            return None

    def save(self, key: str, report: Report, toolchain: str) -> None:
        if report.verdict is not Verdict.JE:  # The next run tries such a submission again.
            stored = report.to_json() | {"toolchain": toolchain}
            stored["checksum"] = digest(key, json.dumps(stored))
            write_atomic(self._folder / f"{key}.json", json.dumps(stored))

    def save_source(self, file: SourceFile) -> None:
        """A student whom --only keeps may be missing from the download, but still has a source on the page."""
        if self.load_source(file.sha256) is None:
            write_atomic(self._folder / f"{file.sha256}.source", file.data)

    def load_source(self, sha256: str | None) -> bytes | None:
        try:
            data = (self._folder / f"{sha256}.source").read_bytes()
        except (OSError, ValueError):
            return None
        return data if SourceFile("", data).sha256 == sha256 else None

    def files_judged_by(self, version: str) -> set[str]:
        """The digests of their main files."""
        digests = set()
        for path in self._folder.glob("*.json"):
            with suppress(*_DAMAGE):
                stored = json.loads(path.read_bytes())
                if stored["version"] == version:
                    digests.add(stored["sha256"])
        return digests

    def submission_behind(self, report: Report) -> Submission | None:
        """None unless all its files are here."""
        files = []
        for name, sha256 in {report.submission: report.sha256, **report.other_files}.items():
            data = self.load_source(sha256)
            if data is None:
                return None
            files.append(SourceFile(name, data))
        main, *others = files
        if report.language and not language_of(main.name):
            main = SourceFile(main.name, main.data, read_as=languages()[report.language].suffixes[0])
        return Submission(main, tuple(others), self._setup.target.is_program)
