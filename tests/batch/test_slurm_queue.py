"""The Slurm commands, against stand-ins, for what a one-node cluster cannot show: failures, and several clusters."""

import os
from unittest.mock import MagicMock

import pytest

from sim.batch.slurm_queue import JobId, SlurmError, SlurmQueue
from sim.dependencies import UnsupportedVersionError

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-ins are shell scripts")


class FakeSlurm:
    """sbatch numbers its jobs from 1. Each program records its arguments."""

    def __init__(self, folder):
        self.folder = folder
        self.program("sbatch", f"echo $(wc -l < {folder}/sbatch.calls)")
        self.program("squeue", "")
        self.program("scancel", "")

    def program(self, name, body):
        (file := self.folder / name).write_text(f'#!/bin/sh\necho "$@" >> {file}.calls\n{body}\n')
        file.chmod(0o755)

    def calls(self, name):
        return (self.folder / f"{name}.calls").read_text().splitlines()


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    return FakeSlurm(tmp_path)


@pytest.fixture
def queue(slurm):
    return SlurmQueue("")


def test_every_job_is_cancelled_even_if_it_seemed_to_have_ended(slurm, queue):
    queue.fill(2)
    assert len(queue.remove_ended(set(queue.active))) == 2
    queue.fill(2)
    queue.close()
    queue.fill(5)
    assert (len(slurm.calls("sbatch")), slurm.calls("scancel")) == (4, ["--quiet 1 2 3 4"])


def test_each_job_is_looked_for_and_cancelled_on_its_own_cluster(slurm, queue):
    for count, cluster in enumerate(["east", "west"], 1):
        slurm.program("sbatch", f"echo 'Welcome to the 2 clusters'; echo '7;{cluster}'")
        queue.fill(count)
    slurm.program("squeue", "[ $1 = --clusters=west ] && printf 'CLUSTER: west\\n7 PENDING\\n' || echo 7 TIMEOUT")
    assert queue.remove_ended(set(queue.active)) == {JobId("7", "east"): "TIMEOUT"}
    queue.close()
    assert slurm.calls("scancel") == ["--clusters=east --quiet 7", "--clusters=west --quiet 7"]


def test_a_job_has_ended_only_if_no_line_says_otherwise(slurm, queue):
    queue.fill(5)
    slurm.program("squeue", "printf '1 REVOKED\\n1 PENDING\\n2 REVOKED\\n2 FAILED\\n3 SUSPENDED\\n4 REQUEUE_HOLD\\n'")
    assert queue.remove_ended(set(queue.active)) == {JobId("2"): "FAILED", JobId("5"): ""}


def test_sbatch_must_print_a_job_number(slurm, queue):
    slurm.program("sbatch", "")
    with pytest.raises(SlurmError, match="no job number"):
        queue.fill(1)


def test_a_failing_scancel_says_how_to_cancel_the_jobs(slurm, queue, capsys):
    queue.fill(2)
    slurm.program("scancel", "echo Unable to contact slurm controller >&2; exit 1")
    queue.close()
    assert "slurm controller\nJobs may be left. Cancel them with: scancel --quiet 1 2" in capsys.readouterr().err


@pytest.fixture
def module(monkeypatch):
    module = pytest.importorskip("sim.batch.slurm_executor")
    monkeypatch.setattr(module, "_SQUEUE_SECONDS", 0)
    return module


@pytest.fixture
def executor(module, queue):
    queue.fill(1)
    return module.SlurmExecutor(MagicMock(), "custom", queue, module.settings_for({"memory": "300MB"}))


def end_the_job(slurm, executor, state, connects=True):
    number = len(slurm.calls("sbatch"))
    if connects:
        executor._check_workers({"address": {"name": f"job-{number}", "nthreads": 1, "status": "running"}})
    slurm.program("squeue", f"echo {number} {state}")
    executor._check_workers({})


def test_a_failing_squeue_is_reported_once_and_no_job_is_replaced(slurm, executor, capsys):
    slurm.program("squeue", "echo Socket timed out >&2; exit 1")
    for _ in range(3):
        executor._check_workers({})
    (warning,) = capsys.readouterr().err.splitlines()
    assert "squeue failed" in warning
    assert "Socket timed out" in warning
    assert (len(slurm.calls("squeue")), len(slurm.calls("sbatch"))) == (3, 1)


@pytest.mark.parametrize(
    ("state", "connects", "message"),
    [
        ("OUT_OF_MEMORY", True, "killed 3 jobs that ran out of memory; ask for more than --slurm memory=300MB"),
        ("OUT_OF_MEMORY", False, "killed 3 jobs that ran out of memory"),
        ("FAILED", True, "before their workers finished a task.*--slurm memory=300MB"),
        ("FAILED", False, "before their workers connected"),
        ("TIMEOUT", True, "--slurm walltime=01:00:00"),
    ],
)
def test_jobs_are_not_resubmitted_without_end(slurm, module, executor, state, connects, message):
    for _ in range(2):
        end_the_job(slurm, executor, state, connects)
    with pytest.raises(module.ClusterError, match=message):
        end_the_job(slurm, executor, state, connects)
    assert len(slurm.calls("sbatch")) == 3


def test_jobs_that_finish_tasks_are_always_replaced(slurm, executor, capsys):
    for _ in range(5):
        executor._tasks_finished += 1
        end_the_job(slurm, executor, "OUT_OF_MEMORY")
    assert len(slurm.calls("sbatch")) == 6
    assert capsys.readouterr().err.count("--slurm memory=300MB") == 1


@pytest.mark.parametrize("script", ["#!/bin/sh\nworker --name other -n 1", "#!/bin/sh\nw --name dummy-name -n 1\nwait"])
def test_a_job_script_of_another_shape_is_refused(module, script):
    with pytest.raises(UnsupportedVersionError, match=r"dask-jobqueue .* job script"):
        module.edited_script(script)
