"""Real processes that share a folder, are interrupted, or are killed."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys

import pytest

import sim
from sim.batch.executors import default_jobs
from tests.support import FIREFIGHT, SIM, command, default_signals, parts_in, started, wait_until

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def stored_trials(folder):
    return int(sim.read(folder).summary["trials"].sum())


def test_two_workers(sweep, summary, tmp_path):
    command(*sweep, "-j", 2, "--out", tmp_path)
    assert (tmp_path / "summary.csv").read_bytes() == summary


def test_three_shards_at_once(sweep, summary, tmp_path):
    with contextlib.ExitStack() as stack:
        shards = [stack.enter_context(started(*SIM, *sweep, "--shard", f"{i}/3", "--out", tmp_path)) for i in range(3)]
        assert [(shard.communicate(), shard.returncode)[1] for shard in shards] == [0, 0, 0]
    command("report", tmp_path)
    assert (tmp_path / "summary.csv").read_bytes() == summary


def test_two_commands_on_one_folder_play_each_battle_once(sweep, summary, tmp_path):
    with started(*SIM, *sweep, "-j", 1, "--out", tmp_path) as first:
        wait_until(lambda: parts_in(tmp_path))
        first.send_signal(signal.SIGSTOP)  # so that it is still at work, however slowly the second starts
        with started(*SIM, *sweep, "--out", tmp_path) as second:
            assert "Another command is working" in second.stderr.readline()
            first.send_signal(signal.SIGCONT)
            assert "Played 3,000,000 battles" in first.communicate()[1]
            assert "Played 0 battles" in second.communicate()[1]
    assert (tmp_path / "summary.csv").read_bytes() == summary


@pytest.mark.parametrize(
    ("number", "status", "words"),
    [(signal.SIGINT, 130, "Interrupted"), (signal.SIGTERM, 143, "SIGTERM"), (1, 129, "SIGHUP"), (9, -9, None)],
)
def test_a_stopped_sweep_resumes_to_the_same_bytes(number, status, words, sweep, summary, tmp_path):
    with started(*SIM, *sweep, "--out", tmp_path, preexec_fn=default_signals) as process:
        wait_until(lambda: parts_in(tmp_path))
        process.send_signal(number)
        out, err = process.communicate()
    assert (process.returncode, out) == (status, "")
    assert words is None or (words in err and "is safe" in err and "Traceback" not in err)
    assert 0 < (kept := stored_trials(tmp_path)) < 3_000_000
    assert f"found {kept:,} already stored" in command(*sweep, "--out", tmp_path).stderr
    assert (tmp_path / "summary.csv").read_bytes() == summary


def test_a_terminal_that_closes_under_the_progress_bar_stops_the_study(tmp_path):
    terminal, stderr = os.openpty()
    run = ["run", FIREFIGHT, "-n", "1e12", "-j", 1, "--out", tmp_path]
    options = {"stderr": stderr, "env": os.environ | {"TERM": "xterm"}, "preexec_fn": default_signals}
    with started(*SIM, *run, **options) as process:
        os.close(stderr)
        wait_until(lambda: b"Playing" in os.read(terminal, 4096))
        os.close(terminal)
        process.send_signal(signal.SIGHUP)
        assert process.wait(300) == 129
    assert sim.read(tmp_path).trials > 0


def test_under_nohup_a_study_outlives_its_terminal(sweep, summary, tmp_path):
    with started("nohup", *SIM, *sweep, "--out", tmp_path) as process:
        wait_until(lambda: parts_in(tmp_path))
        process.stderr.close()
        process.send_signal(signal.SIGHUP)
        assert process.wait(300) == 0
    assert (tmp_path / "summary.csv").read_bytes() == summary


def test_a_signal_stores_what_was_not_yet_due_to_be_stored(tmp_path):
    script = (
        "import os, signal, sys; from sim.batch import parts; from sim.cli import main;"
        "parts._SHORTEST_WAIT_SECONDS = parts._LONGEST_WAIT_SECONDS = 1e9; add = parts.Parts.add;"
        "parts.Parts.add = lambda self, rows: (os.kill(os.getpid(), signal.SIGTERM), add(self, rows)); main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "run", FIREFIGHT, "-n", "1e12", "--out", tmp_path], timeout=600
    )
    assert done.returncode == 143
    assert sim.read(tmp_path).trials == 1


@pytest.mark.skipif(not shutil.which("taskset"), reason="needs taskset")
def test_one_allowed_core_means_one_worker():
    script = "from sim.batch.executors import default_jobs; print(default_jobs())"
    core = str(min(os.sched_getaffinity(0)))
    assert subprocess.check_output(["taskset", "-c", core, sys.executable, "-c", script], text=True) == "1\n"


def test_a_slurm_allocation_of_one_core_means_one_worker(monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    assert default_jobs() == 1
