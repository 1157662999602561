"""A real Dask scheduler and two workers, all on 127.0.0.1."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from dice_judge import JudgeError
from dice_judge.classroom.cluster import _judge, _packed, checked_address
from dice_judge.execution.languages import languages
from dice_judge.judging.setup import set_up
from dice_judge.model import Options, Submission
from support import (
    COMMAND,
    RIGHT,
    WRONG,
    baseline,
    cli,
    eventually,
    judged,
    need_language,
    need_level,
    quick_grade,
    results,
    solution,
    write,
)

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def cluster(folder, protocol, environment, first_worker=None):
    """Yields the address, and the scheduler with its workers. `first_worker` adds to that one's environment."""
    started = []

    def start(*args, **own):
        command = [sys.executable, "-m", "dask", *args, *LOOPBACK, "--protocol", protocol]
        quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        own["DASK_TEMPORARY_DIRECTORY"] = str(folder)
        started.append(subprocess.Popen(command, cwd=folder, env=os.environ | environment | own, **quiet))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        file = folder / "scheduler.json"
        eventually(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for own in (first_worker or {}, {}):
            start("worker", address, "--nthreads", "1", "--no-nanny", **own)
        yield address, started
    finally:
        for process in started:
            process.kill()
            process.wait()


@pytest.mark.slow
def test_the_grades_equal_the_local_ones_even_if_a_worker_dies(tmp_path, quick):
    need_level("landlock")
    sources = [RIGHT, WRONG, "(", RIGHT.replace("% iNumberOfPlayers", "")]
    write(tmp_path, {f"class/s{n}.py": sources[n % 4] for n in range(12)})
    write(tmp_path, {"more.yaml": f"cases: [{{id: x, args: {{iNumberOfPlayers: 3, dieRolls: {[2] * 10}}}}}]"})
    grade = ["grade", "class", "--problem", quick, "--no-bench", "--cases", "more.yaml", "--out"]
    assert cli(*grade, "local", cwd=tmp_path).returncode == 0
    (tmp_path / "elsewhere").mkdir()
    with (
        cluster(tmp_path / "elsewhere", "tcp", {}) as (address, (_, worker, _)),
        subprocess.Popen([*COMMAND, *grade, "remote", "--scheduler", address], cwd=tmp_path) as remote,
    ):
        try:
            eventually(lambda: len(list(tmp_path.glob("remote/.saved/*.json"))) >= 4)
            worker.kill()
            assert remote.wait(120) == 0
        finally:
            remote.kill()
    assert (tmp_path / "remote/results.json").read_text() == (tmp_path / "local/results.json").read_text()


@pytest.mark.slow
def test_a_worker_without_a_toolchain_is_named_and_a_lost_scheduler_is_one_line(tmp_path, quick):
    need_level("landlock")
    need_language("javascript")
    from distributed import Client

    write(tmp_path, {f"class/s{n}.js": baseline("javascript") + f"// {n}" for n in range(6)})
    with cluster(tmp_path, "tcp", {}, first_worker={"PATH": ""}) as (address, (scheduler, _, able_worker)):
        grade = ["grade", "class", "--problem", quick, "--no-bench", "--scheduler", address, "--out"]
        with Client(address) as client:
            client.wait_for_workers(2)
        result = cli(*grade, "out", cwd=tmp_path)
        assert [row["verdict"] for row in results(tmp_path / "out").values()] == ["AC"] * 6
        (worker,) = re.findall(r"The worker (tcp://127\S+) failed.* no JavaScript toolchain", result.stderr)

        able_worker.kill()
        assert cli(*grade, "unable", cwd=tmp_path).returncode == 2
        assert f"on the worker {worker}: no JavaScript" in results(tmp_path / "unable")["s0"]["message"]

        slow = solution("python", "time.sleep(0.02)", top="import time")
        write(tmp_path, {f"class/t{n}.py": slow + f"# {n}" for n in range(6)})
        with subprocess.Popen([*COMMAND, *grade, "lost"], cwd=tmp_path, stderr=subprocess.PIPE, text=True) as lost:
            lost.stderr.readline()  # The first result is in.
            scheduler.kill()
            complaint = lost.stderr.read()
        assert (lost.returncode, "Traceback" in complaint) == (2, False), complaint
        assert complaint.splitlines()[-1].startswith(f"dice-judge: --scheduler {address}: ")


@pytest.mark.slow
def test_a_result_is_judged_anew_when_the_workers_toolchain_changes(tmp_path, tiny):
    need_level("landlock")
    need_language("javascript")
    prefix = Path(languages()["javascript"].find().programs[0]).parents[1]
    write(tmp_path, {"class/a.js": baseline("javascript"), "class/b.py": RIGHT, "node/bin/README": ""})
    (tmp_path / "node/lib").symlink_to(prefix / "lib")
    node = shutil.copy(prefix / "bin/node", tmp_path / "node/bin")
    with cluster(tmp_path, "tcp", {"PATH": f"{tmp_path}/node/bin:{os.defpath}"}) as (address, _):
        grade = ("grade", "class", "--problem", tiny, "--no-bench", "--out", "out", "--scheduler", address)
        assert [judged(cli(*grade, cwd=tmp_path)) for _ in range(2)] == [2, 0]
        os.utime(node, (0, 0))
        assert judged(cli(*grade, cwd=tmp_path)) == 1


@pytest.mark.slow
def test_over_tls(tmp_path, quick):
    need_level("landlock")
    from distributed import Security

    made = Security.temporary()
    write(tmp_path, {"class/a.py": RIGHT, "cert.pem": made.tls_ca_file, "key.pem": made.tls_client_key})
    settings = {"CA_FILE": "cert.pem"}
    for role in ("CLIENT", "SCHEDULER", "WORKER"):
        settings |= {f"{role}__CERT": "cert.pem", f"{role}__KEY": "key.pem"}
    environment = {f"DASK_DISTRIBUTED__COMM__TLS__{name}": str(tmp_path / file) for name, file in settings.items()}
    with cluster(tmp_path, "tls", environment) as (address, _):
        grade = ("grade", "class", "--problem", quick, "--no-bench", "--out", "out", "--scheduler", address)
        assert cli(*grade, cwd=tmp_path).returncode == 2  # without a certificate
        assert cli(*grade, cwd=tmp_path, **environment).returncode == 0


@pytest.mark.parametrize(
    "address", ["tcp://example.invalid:1", "example.invalid:1", "127.0.0.1.invalid:1", "inproc://x", ":x"]
)
def test_an_address_off_loopback_needs_tls(address):
    with pytest.raises(JudgeError, match="tls://"):
        checked_address(address)  # only parses; nothing is contacted


def test_never_with_the_limits_level(tmp_path):
    result = cli(
        "grade", tmp_path, "--out", tmp_path / "o", "--scheduler", "tcp://127.0.0.1:1", "--isolation", "limits"
    )
    assert (result.returncode, "limits" in result.stderr) == (2, True)


def test_test_files_and_their_checker_travel_with_each_task(tmp_path, monkeypatch):
    """This is what a worker does, without the scheduler that the tests above have."""
    need_level("landlock")
    files = {"p/test/1.in": "1", "p/test/1.out": "2", "c.py": "import sys, rule; exit(rule.of(sys.argv[2]))"}
    write(tmp_path, files | {"rule.py": "def of(output): return int(open(output).read()) % 2"})
    setup = set_up(Options(tmp_path / "p", checker=tmp_path / "c.py"))
    packed = _packed(setup, None)
    monkeypatch.setattr("dice_judge.classroom.cluster.MAX_PROBLEM_BYTES", 1)
    with pytest.raises(JudgeError, match="grade on this machine"):
        _packed(setup, None)
    shutil.rmtree(tmp_path)
    reports = [_judge(packed, Submission.of_one_file("a.py", text)) for text in (b"print(4)", b"print(5)")]
    assert [report.verdict for report in reports] == ["AC", "WA"]


def test_the_scheduler_gets_the_problem_once_however_many_students_there_are(tmp_path, monkeypatch):
    need_level("landlock")
    from distributed import Client

    sizes = []
    submit = Client.submit

    def measured(client, function, *args, **options):
        sizes.append(sum(len(getattr(arg, "packed_files", b"")) for arg in args))
        return submit(client, function, *args, **options)

    monkeypatch.setattr(Client, "submit", measured)
    write(tmp_path, {"t/1.in": "", "t/1.out": "1", **{f"class/s{n}.py": f"print({n})" for n in range(4)}})
    (tmp_path / "elsewhere").mkdir()
    with cluster(tmp_path / "elsewhere", "tcp", {}) as (address, _):
        result = quick_grade(tmp_path, "t", "--scheduler", address)
    assert (result.returncode, "1 AC, 3 WA" in result.stdout) == (0, True), result.stderr
    assert list(map(bool, sizes)) == [True, False, False, False, False]
