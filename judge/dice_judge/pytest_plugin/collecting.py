"""One test for each submission that is named."""

from __future__ import annotations

import os
import warnings
from collections.abc import Generator, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from ..faults import message_of
from ..judging.judge import judge_path
from ..judging.setup import Setup, keeping_apart, set_up
from ..model import JudgeError, Options
from ..reports.lines import UNCONFINED, report_text
from ..text import printable

if TYPE_CHECKING:
    from .timing import Timing


class Judging:
    """The hooks that a project gets once it names a submission."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._has_test_paths = config.args_source is pytest.Config.ArgsSource.ARGS
        named = config.getoption("dice_judge")
        if named and not self._has_test_paths:
            config.args = []  # Like a path, a submission on the command line says that only this is wanted.
        self.paths = list(dict.fromkeys(map(self._absolute, named or self._configured())))

    @cached_property
    def setup(self) -> Setup:
        get = self._config.getoption
        options = Options(
            problem=self._path_of("dice_problem"),
            seed=get("dice_seed"),
            isolation=get("dice_isolation"),
            program=get("dice_program"),
            compare=get("dice_compare"),
            tolerance=get("dice_tolerance"),
            checker=self._path_of("dice_checker"),
            interactor=self._path_of("dice_interactor"),
            against=self._path_of("dice_against"),
            toolchains=self._path_of("dice_toolchains"),
            time_limit=get("dice_time_limit"),
            memory_limit=get("dice_memory_limit"),
        )
        setup = set_up(keeping_apart(self.paths, options))
        if setup.sandbox.level == "limits":
            warnings.warn(UNCONFINED.text, stacklevel=1)
        return setup

    def pytest_sessionstart(self) -> None:
        """Refuse a speed check that cannot be made. pytest-benchmark would pass it, or end in a traceback."""
        benchmarks = self._config.pluginmanager.get_plugin("pytest-benchmark")
        if benchmarks is None or not benchmarks.compare_fail:
            return
        if not _is_timing(benchmarks):
            raise pytest.UsageError(
                "--benchmark-compare-fail needs times: drop --benchmark-disable and --benchmark-skip, "
                "or turn xdist off with -n0"
            )
        if not benchmarks.compared_mapping:
            raise pytest.UsageError("there is no readable saved run to compare with; save one first")

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        report = yield
        if isinstance(collector, pytest.Session) and self.paths:
            report.result.append(
                Submissions.from_parent(collector, name="dice-judge", nodeid="dice-judge", judging=self)
            )
        return report

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """pytest would import what looks like a test in a submission, with no sandbox around it."""
        return True if collection_path in (*self.paths, self._path_of("dice_against")) else None

    def _configured(self) -> Iterator[Path]:
        if self._has_test_paths:
            return
        root = self._config.rootpath
        for pattern in self._config.getini("dice_judge_submissions"):
            is_plain_path = (root / pattern).exists() or os.path.isabs(pattern)
            found = [root / pattern] if is_plain_path else sorted(root.glob(pattern))
            if not found:
                raise pytest.UsageError(printable(f"dice_judge_submissions: nothing in {root} matches {pattern}"))
            yield from found

    def _path_of(self, option: str) -> Path | None:
        path = self._config.getoption(option)
        return self._absolute(path) if path else None

    def _absolute(self, path: Path) -> Path:
        """Another test may change the working folder."""
        absolute = Path(os.path.abspath(self._config.invocation_params.dir / path))
        if not absolute.exists():
            raise pytest.UsageError(printable(f"{path}: no such file or folder"))
        return absolute


class Submissions(pytest.Collector):
    def __init__(self, *, judging: Judging, **node: Any) -> None:
        super().__init__(**node)
        self._judging = judging

    def collect(self) -> Iterator[pytest.Item]:
        timing = self._timing()
        for path in self._judging.paths:
            yield self._test_of(path, timing)

    def _timing(self) -> Timing | None:
        benchmarks = self.config.pluginmanager.get_plugin("pytest-benchmark")
        if benchmarks is None or not _is_timing(benchmarks):
            return None
        from .timing import Timing

        timing = Timing(benchmarks, is_alone=len(self._judging.paths) == 1)
        self.config.pluginmanager.register(timing)
        return timing

    def _test_of(self, path: Path, timing: Timing | None) -> pytest.Item:
        def judge(benchmark: Any) -> None:
            try:
                report = judge_path(self._judging.setup, path, partial(timing.record, benchmark) if timing else None)
                if not report.accepted:
                    pytest.fail(report_text(report), pytrace=False)
            except JudgeError as error:
                raise pytest.fail.Exception(printable(message_of(error)), pytrace=False) from None
            finally:
                if timing:
                    timing.release(benchmark)

        name = printable(os.path.relpath(path, self.config.rootpath)).replace("\n", " ")
        # pytest hands out fixtures by the names of a function's parameters.
        test = SubmissionTest.from_parent(self, name=name, callobj=judge if timing else lambda: judge(None))
        if timing:
            test.add_marker(timing.marker)
        return test


class SubmissionTest(pytest.Function):
    def reportinfo(self) -> tuple[Path, int, str]:
        return self.config.rootpath / "dice-judge", 0, self.name


def _is_timing(benchmarks: Any) -> bool:
    return not (benchmarks.disabled or benchmarks.skip)
