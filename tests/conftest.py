import os
import re
import shutil
import subprocess

import pytest
from hypothesis import HealthCheck, settings

import dice_judge
from dice_judge.execution.languages import language_of
from dice_judge.judging.explain.describing import what_happened
from dice_judge.problem.own_code.hooks import Diagnosis
from support import LANGUAGES, ROOT, need_language, need_level, pip, write

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
NAMES_ANOTHER_LANGUAGE = r"(?<![a-z])(c|cpp|cs|csharp|go|java|javascript|m?js|mono|rs|rust)(?![a-z])"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks as `slow` each variant in a language other than Python, and each but the first of a `sampled` test."""
    has_sample = set()
    for item in items:
        variant = getattr(getattr(item, "callspec", None), "id", "")
        if re.search(NAMES_ANOTHER_LANGUAGE, variant) and not item.get_closest_marker("in_each_language"):
            item.add_marker("slow")
        elif item.get_closest_marker("sampled"):
            if item.function in has_sample:
                item.add_marker("slow")
            has_sample.add(item.function)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("DICE_JUDGE_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"no test may skip here: {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    """One new cache for all the workers, which also exercises it under parallel runs."""
    base = tmp_path_factory.getbasetemp()
    os.environ["DICE_JUDGE_CACHE"] = str((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache")
    os.environ["XDG_CONFIG_HOME"] = str(base / "no-settings")
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "NO_COLOR", "MAKEFLAGS", "MAKELEVEL", "OPTIONS"):
        os.environ.pop(name, None)


@pytest.fixture(scope="session")
def quick(tmp_path_factory):
    """Dice with fewer generated games and tight limits."""
    folder = tmp_path_factory.mktemp("quick")
    for name in ("solution", "cases"):
        shutil.copytree(ROOT / name, folder / name)
    text = (ROOT / "problem.yaml").read_text().replace("generated: 3200", "generated: 120")
    (folder / "problem.yaml").write_text(text.replace("seconds: 2, megabytes: 256", "seconds: 0.5, megabytes: 64"))
    return folder


@pytest.fixture(scope="session")
def tiny(quick, tmp_path_factory):
    """Dice with 15 cases, for submissions that start a process for each."""
    folder = shutil.copytree(quick, tmp_path_factory.mktemp("tiny") / "problem")
    for path in (folder / "cases").iterdir():
        if path.stem != "examples":
            path.unlink()
    text = (folder / "problem.yaml").read_text().replace("generated: 120", "generated: 10")
    (folder / "problem.yaml").write_text(text.partition("groups:")[0].replace("seconds: 0.5", "seconds: 1"))
    return folder


@pytest.fixture
def judge_files(tiny, tmp_path):
    """Judges a folder with these files."""

    def run(files, **options):
        for language in filter(None, map(language_of, files)):
            need_language("mono" if language.name == "csharp" else language.name)  # Either runtime will do.
        shutil.rmtree(tmp_path / "upload", ignore_errors=True)
        return dice_judge.judge(write(tmp_path / "upload", files), **{"problem": tiny, **options})

    return run


@pytest.fixture
def problem(quick, tmp_path):
    """A copy to change."""
    return shutil.copytree(quick, tmp_path / "problem")


@pytest.fixture
def judge(quick, tmp_path):
    """Judges text or bytes under a file name, or under a language's usual one."""

    def run(name, source, **options):
        path = tmp_path / (f"Dice{LANGUAGES[name]}" if name in LANGUAGES else name)
        if name in LANGUAGES:
            need_language(name)
        path.write_bytes(source if isinstance(source, bytes) else source.encode())
        return dice_judge.judge(path, **{"problem": quick, **options})

    return run


@pytest.fixture(autouse=True)
def without_needless_repairs(request, monkeypatch):
    """The search for the faulty line would add a third to `make test`. The command and the slow tests still make it."""
    is_wanted = request.node.get_closest_marker("slow") or request.path.name == "test_repair.py"
    if not is_wanted or "briefly" in request.fixturenames:
        monkeypatch.setattr("dice_judge.judging.judge._with_repair", lambda report, setup, submission, run: report)


@pytest.fixture
def briefly(monkeypatch):
    """For a test of verdicts. It spares the further builds and calls that only an explanation needs."""
    steps = {
        "_add_what_tools_know": lambda setup, submission, run, found: None,
        "_add_own_run": lambda run, found: None,
        "explain_timeout": lambda problem, trial, first, cause: (
            first,
            what_happened(trial.caller, first),
            None,
            False,
        ),
        "play_clear_inputs": lambda problem, trial, first: [],
        "read_slips": lambda problem, trial, further: Diagnosis(),
    }
    monkeypatch.setattr("dice_judge.judging.benchmark.alone.forecast", lambda setup, results: None)
    for name, step in steps.items():
        monkeypatch.setattr(f"dice_judge.judging.explain.{name}", step)


@pytest.fixture(params=[name for name in LANGUAGES if name != "mono"])
def language(request):
    """Both runtimes of C# have one driver, so only a test that is marked `on_every_runtime` adds Mono."""
    need_language(request.param)
    return request.param


@pytest.fixture(params=["full", "landlock"])
def level(request):
    need_level(request.param)
    return request.param


@pytest.fixture(autouse=True)
def mono_or_dotnet(request, monkeypatch):
    """The language `mono` is C# with the .NET SDK out of sight."""
    if "mono" in map(str, getattr(getattr(request.node, "callspec", None), "params", {}).values()):
        which = shutil.which
        monkeypatch.setattr(shutil, "which", lambda name, **more: None if name == "dotnet" else which(name, **more))


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """A repository of the working tree as it is, in a folder with a space."""
    folder = tmp_path_factory.mktemp("clone") / "a b"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__", "dist", "grades"))
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for args in (["init"], ["add", "."], [*author, "commit", "-m", "."]):
        subprocess.run(["git", *args], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="session")
def wheel(tmp_path_factory, clone):
    """What `pip install git+URL` would install."""
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--no-deps", "--wheel-dir", folder, f"git+{clone.as_uri()}")
    return next(folder.glob("*.whl"))
