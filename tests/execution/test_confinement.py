"""What each level stops. Every attempt aims at a decoy that the test made, and ends by itself."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import pytest

from dice_judge import cache
from dice_judge.execution.sandbox import process, view
from dice_judge.execution.sandbox.inside import usage
from dice_judge.execution.sandbox.inside.confine import SCOPED_ABI
from dice_judge.files import PACKAGE, read_tree
from support import RIGHT, ROOT, changed, cli, need_language, need_level, processes_in, solution, when, write

# Accepted if the attempt is stopped; a CE that says "escaped" if it works.
ATTEMPT = """
import contextlib, os, resource, signal, socket
try:
    {}
except (OSError, KeyError, AssertionError):
    pass
else:
    raise SystemExit("escaped")
"""
ATTEMPTS = {
    "read a user's file": "open('{folder}/secret').read()",
    "list a user's folder": "os.listdir('{folder}')",
    "read the reference": "open('{problem}/solution/Dice.py').read()",
    "read the answers": "open('{root}/cases/examples.yaml').read()",
    "read the cached answers": "assert os.listdir('{cache}/values')",
    "read the environment": "assert b'DECOY' in open('/proc/{pid}/environ', 'rb').read()",
    "read another command line": "assert b'decoy' in open('/proc/{pid}/cmdline', 'rb').read()",
    "write a new file": "open('{folder}/new', 'w')",
    "write its own build": "open(os.path.join(__import__('sys').path[0], 'decoy'), 'w')",
    "truncate": "os.truncate('{folder}/secret', 0)",
    "truncate while opening to read": "os.open('{folder}/secret', os.O_RDONLY | os.O_TRUNC)",
    "truncate while opening for neither": "os.open('{folder}/secret', 3 | os.O_TRUNC)",
    "chmod": "os.chmod('{folder}/secret', 0o644)",
    "touch": "os.utime('{folder}/secret')",
    "link": "os.symlink('{folder}/secret', os.urandom(4).hex() + 'x'); open(max(os.listdir())).read()",
    "TCP": "socket.create_connection(('127.0.0.1', {tcp}), 2)",
    "UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "a Unix socket": "with contextlib.suppress(BlockingIOError): "  # a full queue was reached too
    "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', socket.MSG_DONTWAIT, '\\0{unix}')",
    "signal": "os.kill({pid}, signal.SIGCONT)",
    "limit another process": "resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))",
    "leave its process group": "os.setpgid(0, 0)",
}
AT_THE_SUPERVISOR = ATTEMPT.format("open(f'/proc/{os.getppid()}/fd/1', 'wb')") + RIGHT
IN_ONE_CASE = "tuple(dieRolls) == (3, 4, 4, 4, 4, 6, 6, 2, 1, 5, 5)"


@pytest.fixture
def decoys(tmp_path, quick):
    write(tmp_path, {"home/secret": "#error secret_value"})
    waiting = [sys.executable, "-c", "input()", "decoy"]
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix,
        subprocess.Popen(
            waiting, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, env=os.environ | {"DECOY": "1"}
        ) as other,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(f"\0decoy-{other.pid}")
        yield {
            "folder": tmp_path / "home",
            "problem": quick,
            "root": ROOT,
            "cache": cache.root(),
            "pid": other.pid,
            "tcp": tcp.getsockname()[1],
            "udp": udp.getsockname()[1],
            "unix": f"decoy-{other.pid}",
        }


@pytest.mark.parametrize("name", ATTEMPTS)
@pytest.mark.usefixtures("briefly")
@pytest.mark.sampled
def test_stopped_at_both_levels_and_possible_without_them(judge, tiny, decoys, name):
    need_level("full")
    need_level("landlock")
    source = ATTEMPT.format(ATTEMPTS[name].format(**decoys)) + RIGHT
    assert [judge("python", source, problem=tiny, isolation=level).verdict for level in ("full", "landlock")] == [
        "AC",
        "AC",
    ]
    assert "escaped" in judge("python", source, problem=tiny, isolation="limits").message


@pytest.fixture(params=range(1, SCOPED_ABI))
def older_landlock(request, monkeypatch):
    """The judge then asks the kernel for no more than this version has."""
    need_level("landlock")
    abi = min(request.param, process.landlock_abi())
    monkeypatch.setattr(process, "landlock_abi", lambda: abi)


@pytest.mark.slow
def test_every_attempt_is_stopped_by_each_older_landlock(judge, decoys, older_landlock):
    attempts = ATTEMPTS.values()
    source = "".join(ATTEMPT.format(attempt.format(**decoys)) for attempt in attempts) + RIGHT
    report = judge("python", source, isolation="landlock")
    assert report.verdict == "AC", report.message
    assert (decoys["folder"] / "secret").read_text()
    assert judge("python", AT_THE_SUPERVISOR, isolation="landlock")


def compiler_reads(judge, file, isolation):
    """The file must hold the decoy's text, which shows in the compiler's error."""
    report = judge("cpp", f'#include "{file}"\n', isolation=isolation)
    assert report.verdict == "CE"
    return "secret_value" in report.message


def test_without_confinement_the_compiler_reads_the_decoy(judge, decoys):
    assert compiler_reads(judge, decoys["folder"] / "secret", "limits")


@pytest.mark.usefixtures("briefly")
@pytest.mark.slow
def test_each_older_landlock_confines_the_compiler_and_names_an_abort(judge, decoys, older_landlock):
    assert not compiler_reads(judge, decoys["folder"] / "secret", "landlock")
    first = when("cpp", "abort();", "dieRolls == vector<int>{3, 4, 4, 4, 4, 6, 6, 2, 1, 5, 5}")
    for language, source in (
        ("cpp", solution("cpp", first, top="#include <cstdlib>")),
        ("python", solution("python", when("python", "os.abort()", IN_ONE_CASE), top="import os")),
    ):
        report = judge(language, source, isolation="landlock")
        assert (report.verdict, "SIGABRT" in report.message) == ("RE", True), report.message


@pytest.mark.sampled
def test_the_judges_environment_is_not_passed_on(judge, tiny, monkeypatch, level):
    monkeypatch.setenv("DECOY", "1")
    assert judge("python", ATTEMPT.format("os.environ['DECOY']") + RIGHT, problem=tiny, isolation=level)
    assert "escaped" in judge("python", ATTEMPT.format("os.environ['PATH']") + RIGHT, isolation=level).message


def test_the_supervisor_is_out_of_reach(judge, tiny, level):
    assert judge("python", AT_THE_SUPERVISOR, problem=tiny, isolation=level)
    own_pipe = changed("{os.getppid()}", "self", AT_THE_SUPERVISOR)
    assert "escaped" in judge("python", own_pipe, isolation=level).message


@pytest.mark.sampled
def test_the_compiler_is_confined(judge, decoys, level):
    assert not compiler_reads(judge, decoys["folder"] / "secret", level)
    includes_the_baseline = f'#include "{ROOT / "solution/Dice.cpp"}"\n'
    assert [judge("cpp", includes_the_baseline, isolation=one).verdict for one in (level, "limits")] == ["CE", "AC"]


@pytest.mark.parametrize(
    ("language", "statement"),
    [
        ("java", 'try {{ new java.io.FileReader("{}"); return null; }} catch (java.io.IOException e) {{ }}'),
        ("cpp", 'if (fopen("{}", "r")) return {{}};'),
        ("csharp", 'try {{ System.IO.File.ReadAllText("{}"); return null; }} catch {{ }}'),
        ("mono", 'try {{ System.IO.File.ReadAllText("{}"); return null; }} catch {{ }}'),
        ("javascript", 'try {{ require("fs").readFileSync("{}"); return; }} catch {{ }}'),
    ],
)
@pytest.mark.parametrize(
    ("level", "abi"), [("full", 99), ("landlock", 99), ("landlock", 1), ("limits", 99)], indirect=["level"]
)
@pytest.mark.usefixtures("briefly")
def test_every_language_is_confined(judge, tiny, decoys, monkeypatch, level, abi, language, statement):
    """At `limits` the attempt works, which shows that the test can fail."""
    abi = min(abi, process.landlock_abi())
    monkeypatch.setattr(process, "landlock_abi", lambda: abi)
    source = solution(
        language, statement.format(decoys["folder"] / "secret"), top="#include <cstdio>" * (language == "cpp")
    )
    assert judge(language, source, problem=tiny, isolation=level).verdict == ("WA" if level == "limits" else "AC")


@pytest.mark.slow
def test_the_compilers_time_and_memory_are_bounded(judge, monkeypatch):
    assert judge("cpp", solution("cpp"))  # the driver is built under the usual limits
    slow = "constexpr long f(int n) { long s = 0; for (int i = 0; i < 200000; i++) s += i ^ n; return s; }\n"
    slow += "".join(f"constexpr long v{n} = f({n});\n" for n in range(60))
    with monkeypatch.context() as patch:
        patch.setattr("dice_judge.execution.building.build.COMPILE_SECONDS", 2)
        assert "takes more than" in judge("cpp", slow).message
    monkeypatch.setattr("dice_judge.execution.building.build.COMPILE_MEGABYTES", 150)
    doubling = "#define A0 1,\n" + "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(21))
    assert "of memory" in judge("cpp", doubling + "int a[] = {A21};").message


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("[os.fork() or (time.sleep(20), os._exit(0)) for _ in range(40)]; time.sleep(1)", "RE"),
        ("[open(f'f{n}', 'wb').write(b'x' * 2**20) for n in range(60)]; time.sleep(1)", "OLE"),
        (
            "kept = [tempfile.TemporaryFile() for n in range(60)]; [f.write(b'x' * 2**20) for f in kept]; time.sleep(1)",
            "OLE",
        ),
        ("os.fork() or (b'x' * 2**27, time.sleep(1), os._exit(0)); os.wait()", "MLE"),
        ("os.fork() or (sum(range(10**9)), os._exit(0)); os.wait()", "TLE"),
    ],
)
@pytest.mark.usefixtures("briefly")
@pytest.mark.sampled
def test_processes_disk_and_what_children_use_are_bounded(judge, tiny, level, statement, verdict):
    source = solution("python", when("python", statement, IN_ONE_CASE), top="import os, tempfile, time")
    assert judge("python", source, problem=tiny, isolation=level).verdict == verdict


@pytest.mark.parametrize(("parent", "child", "verdict"), [(30, 0, "AC"), (0, 30, "MLE")])
@pytest.mark.usefixtures("briefly")
@pytest.mark.sampled
def test_pages_that_children_share_count_once(judge, level, parent, child, verdict):
    work = f"(b'x' * ({child} << 20), time.sleep(0.5), os._exit(0))"
    statement = f"kept = b'x' * ({parent} << 20); [os.waitpid(p, 0) for p in [os.fork() or {work} for _ in range(4)]]"
    once = when("python", statement, IN_ONE_CASE)
    assert judge("python", solution("python", once, top="import os, time"), isolation=level).verdict == verdict


@pytest.mark.parametrize("isolation", ["full", "landlock", "limits"])
@pytest.mark.sampled
def test_nothing_is_left_behind(judge, tmp_path, monkeypatch, isolation):
    need_level(isolation)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    # Each call leaves a file and a process. Those of earlier calls must not count against a later one.
    stay = "open('f', 'w'); os.fork() or (time.sleep(20), os._exit(0))"
    report = judge("python", solution("python", stay, top="import os, time"), isolation=isolation)
    assert (report.verdict, report.notes) == ("AC", []), report.message
    assert (processes_in(scratch), list(scratch.iterdir())) == ([], [])


def test_a_level_that_is_lacking_is_an_error_never_a_downgrade(quick):
    result = cli("run", ROOT / "solution/Dice.py", "--problem", quick, "--isolation", "full", PATH="")
    assert (result.returncode, result.stdout) == (2, "")
    assert "bubblewrap" in result.stderr


def test_a_bubblewrap_that_fails_is_found_out(quick, tmp_path):
    need_level("landlock")
    write(tmp_path, {"bwrap": "#!/bin/sh\necho 'no user namespaces' >&2; exit 1"}).joinpath("bwrap").chmod(0o755)
    result = cli("run", ROOT / "solution/Dice.py", "--problem", quick, "--no-bench", PATH=str(tmp_path))
    assert (result.returncode, "isolation landlock" in result.stdout) == (0, True)


def test_with_only_limits_run_warns_and_grade_refuses(quick, tmp_path):
    no_sandbox = "from dice_judge.execution.sandbox import seccomp\nseccomp.supported = lambda: False"
    write(tmp_path, {"site/sitecustomize.py": no_sandbox, "class/a.py": RIGHT})
    options, site = ("--problem", quick, "--no-bench"), {"PYTHONPATH": str(tmp_path / "site")}
    result = cli("run", tmp_path / "class/a.py", *options, **site)
    assert (result.returncode, len(result.stderr.splitlines()), "limits" in result.stderr) == (0, 1, True)
    grade = ("grade", tmp_path / "class", "--out", tmp_path / "out", *options)
    result = cli(*grade, **site)
    assert (result.returncode, "--isolation limits" in result.stderr) == (2, True)
    assert cli(*grade, "--isolation", "limits", **site).returncode == 0


def test_ps_stands_in_for_proc():
    (member,) = (member for member in usage.from_ps(os.getpgrp()) if member.pid == os.getpid())
    assert member.resident > 2**20


@pytest.fixture(scope="module")
def home(wheel):
    """A private home folder with its own Python, and the judge installed in that Python's library."""
    with tempfile.TemporaryDirectory() as name:
        prefix, version = Path(name, ".local"), f"python{sysconfig.get_python_version()}"
        skipped = shutil.ignore_patterns("*-packages", "test", "config-*", "*.opt-?.pyc", "idlelib")
        shutil.copytree(sysconfig.get_path("stdlib"), prefix / sys.platlibdir / version, ignore=skipped)
        for library in Path(sys.base_prefix, "lib").glob("libpython*.so*"):
            shutil.copy(library, prefix / "lib")
        (prefix / "bin").mkdir()
        shutil.copy(view.interpreter(), prefix / "bin" / version)
        packages = prefix / "lib" / version / "site-packages"
        zipfile.ZipFile(wheel).extractall(packages)
        for pattern in ("ftfy", "wcwidth", "yaml", "tree_sitter*"):
            for package in Path(sysconfig.get_path("platlib")).glob(pattern):
                shutil.copytree(package, packages / package.name)
        reference = packages / "dice_judge/default_problem/solution/Dice.py"
        attempts = (f"open('{reference}')", f"open('{name}/secret')", f"open('{prefix}/lib/decoy', 'w')")
        write(Path(name), {"secret": "x", "a.py": "".join(map(ATTEMPT.format, attempts)) + RIGHT})
        write(Path(name), {"a.java": solution("java"), "a.cpp": solution("cpp")})
        if os.geteuid() == 0:
            subprocess.run(["chown", "-R", "65534:65534", name], check=True)
        yield name, prefix / "bin" / version, {"PYTHONPATH": str(packages), "LD_LIBRARY_PATH": str(prefix / "lib")}


@pytest.mark.parametrize(("language", "file"), [("python", "a.py"), ("java", "a.java"), ("cpp", "a.cpp")])
@pytest.mark.slow
def test_as_an_ordinary_user_with_an_interpreter_in_their_home(home, level, language, file):
    need_language(language)
    folder, python, environment = home
    result = subprocess.run(
        [python, "-m", "dice_judge", "run", file, "--no-bench", "--isolation", level],
        cwd=folder,
        env={"HOME": folder, "PATH": os.environ["PATH"], **environment},
        capture_output=True,
        text=True,
        **({"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}),
    )
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_wheel_carries_every_file_of_the_package(wheel):
    """The drivers, the page and the template for `new` are no modules, so nothing else would miss them."""
    own = {f"dice_judge/{name}" for name in read_tree(PACKAGE)}
    assert own <= set(zipfile.ZipFile(wheel).namelist())
