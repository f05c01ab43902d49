"""A real `dask scheduler` and real `dask worker` processes, all on loopback."""

import contextlib
import importlib.util
import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

import sim
from tests.support import FIREFIGHT, ROOT, SIM, command, parts_in, started, wait_until

pytestmark = [
    pytest.mark.cluster,
    pytest.mark.skipif(not importlib.util.find_spec("distributed"), reason="needs the cluster extra"),
]
DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask(contextlib.ExitStack):
    """Its processes run in a folder that holds none of the user's files."""

    def __init__(self, folder):
        super().__init__()
        self.folder, file = folder, folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", 0, "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def start(self, *arguments, **options):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": self.folder}
        return self.enter_context(started(*DASK, *arguments, *LOOPBACK, **quiet, **options))

    def worker(self, **options):
        return self.start("worker", self.address, "--nthreads", 1, "--no-nanny", **options)

    def ask(self, question):
        from distributed import Client

        with Client(self.address, set_as_default=False) as client:
            return question(client)


@pytest.fixture
def dask(tmp_path_factory):
    with Dask(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


def is_busy(name):
    def question(client):
        addresses = [a for a, worker in client.scheduler_info()["workers"].items() if worker["name"] == name]
        return any(client.processing().get(address) for address in addresses)

    return question


def test_a_sweep_survives_the_death_of_a_worker(dask, sweep, summary, tmp_path):
    dask.worker()
    victim = dask.start("worker", dask.address, "--nthreads", 1, "--no-nanny", "--name", "victim")
    dask.ask(lambda client: client.wait_for_workers(2, timeout=120))
    with started(*SIM, *sweep, "--scheduler", dask.address, "--out", tmp_path) as process:
        wait_until(lambda: dask.ask(is_busy("victim")))
        victim.kill()
        _, err = process.communicate(timeout=300)
    assert process.returncode == 0, err
    assert (tmp_path / "summary.csv").read_bytes() == summary


def test_one_run_waits_for_a_worker_and_is_played_there(dask):
    run = ["run", FIREFIGHT, "-n", "3e7", "--json"]
    with started(*SIM, *run, "--scheduler", dask.address) as process:
        wait_until(lambda: "Waiting for a worker" in process.stderr.readline())
        dask.worker()
        out, _ = process.communicate(timeout=300)
    assert out == command(*run).stdout
    assert list(dask.ask(lambda client: client.run(lambda: "sim.games.custom.turn" in sys.modules)).values()) == [True]


def test_a_worker_needs_none_of_the_files_that_a_scenario_includes(dask, tmp_path):
    scenario = sim.new("warhammer-40k", tmp_path / "mine.toml")
    (tmp_path / "short.toml").write_text("rules.turns = 2")
    scenario = sim.load(scenario, set={"include": ["warhammer-40k", str(tmp_path / "short.toml")]})
    for file in list(tmp_path.iterdir()):
        file.unlink()
    dask.worker()
    dask.ask(lambda client: client.wait_for_workers(1, timeout=120))
    options = {"vary": {"units.Militia.T": "3,5"}, "trials": 2_000_000}  # a small study ends before any worker starts
    there = sim.sweep(scenario, **options, scheduler=dask.address)
    assert list(dask.ask(lambda client: client.run(lambda: "sim.games.custom.turn" in sys.modules)).values()) == [True]
    assert there.to_dict() == sim.sweep(scenario, **options, jobs=1).to_dict()


@pytest.mark.parametrize("joins_late", [False, True])
def test_a_worker_with_another_version_is_refused(dask, sweep, joins_late):
    shutil.copytree(ROOT / "sim", dask.folder / "old" / "sim")
    (dask.folder / "old" / "sim" / "version.py").write_text('__version__ = "0.0.1"\n')
    old = {"env": os.environ | {"PYTHONPATH": str(dask.folder / "old")}}
    if not joins_late:
        dask.worker(**old)
        dask.ask(lambda client: client.wait_for_workers(1, timeout=120))
    with started(*SIM, *sweep, "--scheduler", dask.address) as process:
        if joins_late:
            wait_until(lambda: "Waiting for a worker" in process.stderr.readline())
            dask.worker(**old)
        _, err = process.communicate(timeout=300)
    assert process.returncode == 2
    assert "has wargame-sim 0.0.1" in err


def test_a_worker_that_pauses_at_its_memory_limit_ends_the_study(dask, monkeypatch):
    monkeypatch.setattr("sim.batch.dask_executor._LONGEST_PAUSE_SECONDS", 1)
    dask.start("worker", dask.address, "--nthreads", 1, "--no-nanny", "--memory-limit", "50MiB")
    with pytest.raises(OSError, match=r"has paused, since it uses .* of its 50.00 MiB; .* --memory-limit"):
        sim.run(FIREFIGHT, trials=10**12, scheduler=dask.address)


def test_a_worker_that_is_restarted_for_memory_without_end_ends_the_study(dask, monkeypatch):
    monkeypatch.setattr("sim.batch.dask_executor._LONGEST_PAUSE_SECONDS", 1)
    nanny = dask.start("worker", dask.address, "--nthreads", 1, "--memory-limit", "20MiB", start_new_session=True)
    dask.callback(os.killpg, nanny.pid, signal.SIGKILL)
    with pytest.raises(OSError, match=r"keeps restarting workers .* --memory-limit"):
        sim.run(FIREFIGHT, trials=10**12, scheduler=dask.address)


def test_losing_the_scheduler_ends_the_command_and_keeps_the_work(dask, tmp_path):
    dask.worker()
    with started(*SIM, "run", FIREFIGHT, "-n", "1e12", "--scheduler", dask.address, "--out", tmp_path) as process:
        wait_until(lambda: parts_in(tmp_path))
        dask.scheduler.kill()
        _, err = process.communicate(timeout=300)
    assert process.returncode == 1
    assert "lost the connection" in err
    assert "is safe" in err
