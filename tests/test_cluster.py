"""A real Dask scheduler and two workers, all on 127.0.0.1."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from dice_judge import JudgeError
from dice_judge.classroom.cluster import checked_address
from support import COMMAND, RIGHT, WRONG, cli, eventually, need_level, write

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def cluster(folder, protocol, environment):
    """Yields the address and the workers."""
    started = []

    def start(*args):
        command = [sys.executable, "-m", "dask", *args, *LOOPBACK, "--protocol", protocol]
        quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        own = {"DASK_TEMPORARY_DIRECTORY": str(folder)}
        started.append(subprocess.Popen(command, cwd=folder, env=os.environ | environment | own, **quiet))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        file = folder / "scheduler.json"
        eventually(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for _ in range(2):
            start("worker", address, "--nthreads", "1", "--no-nanny")
        yield address, started[1:]
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_the_grades_equal_the_local_ones_even_if_a_worker_dies(tmp_path, quick):
    need_level("landlock")
    sources = [RIGHT, WRONG, "(", RIGHT.replace("% iNumberOfPlayers", "")]
    write(tmp_path, {f"class/s{n}.py": sources[n % 4] for n in range(16)})
    write(tmp_path, {"more.yaml": f"cases: [{{id: x, args: {{iNumberOfPlayers: 3, dieRolls: {[2] * 10}}}}}]"})
    grade = ["grade", "class", "--problem", quick, "--no-bench", "--cases", "more.yaml", "--out"]
    assert cli(*grade, "local", cwd=tmp_path).returncode == 0
    (tmp_path / "elsewhere").mkdir()
    with (
        cluster(tmp_path / "elsewhere", "tcp", {}) as (address, workers),
        subprocess.Popen([*COMMAND, *grade, "remote", "--scheduler", address], cwd=tmp_path) as remote,
    ):
        eventually(lambda: len(list(tmp_path.glob("remote/.saved/*.json"))) >= 4)
        workers[0].kill()
        assert remote.wait(120) == 0
    assert (tmp_path / "remote/results.json").read_text() == (tmp_path / "local/results.json").read_text()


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
