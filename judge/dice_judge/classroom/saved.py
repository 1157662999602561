"""Reports that are kept in the output folder, so that the next run judges only what has changed."""

from __future__ import annotations

import json
from pathlib import Path

from .. import cache
from ..execution.languages import language_of, languages
from ..files import digest, write_atomic
from ..judging.setup import Setup
from ..model import Report, Submission, Verdict, report_from_json


class SavedReports:
    def __init__(self, folder: Path, setup: Setup) -> None:
        write_atomic(folder / "README", "Results kept for the next run of dice-judge grade. Safe to delete.\n")
        self._folder = folder
        self._run = (cache.judge_digest(), setup.load_suite().digest, setup.sandbox.level)
        self._toolchains = {}
        for name, language in languages().items():
            if toolchain := language.find():
                self._toolchains[name] = toolchain.identity

    def key_of(self, submission: Submission) -> str:
        """It changes with anything that could change the submission's report."""
        language = language_of(submission.name)
        toolchain = self._toolchains.get(language.name) if language else None
        return digest(self._run, toolchain, [(file.name, file.data) for file in submission.files])

    def load(self, key: str) -> Report | None:
        try:
            return report_from_json(json.loads((self._folder / f"{key}.json").read_bytes()))
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return None

    def save(self, key: str, report: Report) -> None:
        if report.verdict is not Verdict.JE:  # The next run tries such a submission again.
            write_atomic(self._folder / f"{key}.json", json.dumps(report.to_json()))
