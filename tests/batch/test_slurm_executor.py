"""A real one-node Slurm cluster, in a network namespace that has loopback only."""

import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import sim
from tests.support import FIREFIGHT, ROOT, SIM, command, default_signals, refusal

PROGRAMS = ("slurmctld", "slurmd", "sbatch", "munged", "ip", "unshare")
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"], "/usr/sbin", "/sbin"])
MISSING = [program for program in PROGRAMS if not shutil.which(program, path=PATH)]

pytestmark = [
    pytest.mark.cluster,
    pytest.mark.skipif(not importlib.util.find_spec("dask_jobqueue"), reason="needs the cluster extra"),
]
needs_slurm = pytest.mark.skipif(
    bool(MISSING) or os.geteuid() != 0, reason=f"needs root and Slurm (not found: {', '.join(MISSING) or 'root'})"
)


def with_slurm(script, folder):
    tool = ["bash", ROOT / "tests" / "tools" / "with-slurm", "bash", "-c", script]
    return subprocess.run(
        tool,
        cwd=folder,
        env=os.environ | {"PATH": PATH},
        capture_output=True,
        text=True,
        timeout=300,
        preexec_fn=default_signals,
    )


def through_slurm(*arguments, **settings):
    options = (f"--slurm={key}={value}" for key, value in ({"host": "127.0.0.1"} | settings).items())
    return shlex.join([*SIM, *arguments, *options])


@needs_slurm
def test_the_manual_s_job_array(tmp_path):
    (script,) = re.findall(
        r"```bash\n(#!/bin/bash\n.*?)```", (ROOT / "docs" / "cluster.md").read_text("utf-8"), re.DOTALL
    )
    (tmp_path / "sweep.sbatch").write_text(script)
    arguments = shlex.split(script[script.index("sim sweep") : script.index("--shard")].replace("\\\n", ""))[1:]
    command(*arguments, "--out", tmp_path / "local")
    done = with_slurm("sbatch --wait sweep.sbatch && sim report results/ford", tmp_path)
    assert done.returncode == 0, done.stderr
    assert len(list(tmp_path.glob("slurm-*.out"))) == 4
    assert (tmp_path / "results/ford/summary.csv").read_bytes() == (tmp_path / "local/summary.csv").read_bytes()


@needs_slurm
def test_workers_wait_in_the_queue_and_are_replaced_when_they_end(sweep, summary, tmp_path):
    """A job that fills the node holds ours in the queue. Then ours is ended as a time limit ends one."""
    script = f"""
        blocker=$(sbatch --parsable --cpus-per-task=4 --wrap 'sleep 600')
        {through_slurm(*sweep, "--out", "result", jobs=1)} & sweep=$!
        until [ -n "$(squeue -h -n wargame-sim -t pending)" ]; do sleep 0.2; done
        sleep 12; before=$(ls result/tallies); scancel $blocker
        until [ "$(ls result/tallies)" != "$before" ]; do sleep 0.05; done 2>/dev/null
        scancel --name wargame-sim
        wait $sweep && sleep 1 && echo "left: $(squeue -h -t pending,running | wc -l)"
    """
    done = with_slurm(script, tmp_path)
    assert "left: 0" in done.stdout, done.stderr
    assert len(list(tmp_path.glob("slurm-*.out"))) >= 3
    assert (tmp_path / "result" / "summary.csv").read_bytes() == summary


@needs_slurm
def test_jobs_that_cannot_start_are_reported(sweep, tmp_path):
    script = f"{through_slurm(*sweep, queue='none')}; echo $?; {through_slurm(*sweep, python='/bin/false')}; echo $?"
    done = with_slurm(script, tmp_path)
    assert done.stdout.split() == ["2", "1"], done.stderr
    assert "sbatch refused the job" in done.stderr
    assert "ended before their workers connected" in done.stderr


@needs_slurm
def test_ctrl_c_cancels_the_jobs_and_nothing_listens_beyond_loopback(tmp_path):
    script = f"""
        set -m  # or a command in the background would ignore SIGINT
        {through_slurm("run", FIREFIGHT, "-n", "1e12", "--out", "result")} & run=$!
        until [ "$(ls result/tallies | wc -l)" -gt 1 ]; do sleep 0.2; done 2>/dev/null
        ss --no-header --listening --tcp --numeric --processes | grep python | awk '{{print $4}}' >&2
        kill -INT $run; wait $run; echo $? $(squeue -h -t pending,running | wc -l)
    """
    done = with_slurm(script, tmp_path)
    assert done.stdout.split() == ["130", "0"], done.stderr
    listening = re.findall(r"^(\S+):\d+$", done.stderr, re.MULTILINE)
    assert len(listening) >= 3
    assert set(listening) == {"127.0.0.1"}


@needs_slurm
def test_the_user_s_variables_hide_no_job_and_a_hangup_cancels_them_all(tmp_path):
    """The jobs stay pending in a hidden partition. Standard error has gone when SIGHUP arrives, twice."""
    variables = "SQUEUE_STATES=running SQUEUE_PARTITION=main SQUEUE_NAMES=x SCANCEL_STATE=running SCANCEL_NAME=x"
    run = through_slurm(
        "run", FIREFIGHT, "-n", "1e12", "--out", "result", jobs=2, queue="hidden", job_extra_directives="--hold"
    )
    script = f"""
        mkdir spy; printf '#!/bin/sh\\n%s "$@" && echo >> polls\\n' $(which squeue) > spy/squeue; chmod +x spy/squeue
        mkfifo errors; cat errors >&2 & terminal=$!
        PATH=$PWD/spy:$PATH {variables} SBATCH_WAIT=1 {run} 2>errors & run=$!
        until [ "$(cat polls | wc -l)" -ge 2 ]; do sleep 0.2; done 2>/dev/null
        kill $terminal; wait $terminal; kill -HUP $run; kill -HUP $run; wait $run
        echo $? $(squeue --all --noheader --states=all --format=%T)
    """
    done = with_slurm(script, tmp_path)
    assert done.stdout.split() == ["129", "CANCELLED", "CANCELLED"], done.stderr


@needs_slurm
def test_a_python_program_that_is_terminated_cancels_its_jobs(tmp_path):
    slurm = {"host": "127.0.0.1", "job_extra_directives": "--hold"}
    program = shlex.join([sys.executable, "-c", f"import sim; sim.run({FIREFIGHT!r}, trials=10**12, slurm={slurm})"])
    script = f"""
        {program} & run=$!
        until [ -n "$(squeue -h)" ]; do sleep 0.2; done
        kill -TERM $run; wait $run; echo $? $(squeue --noheader --states=all --format=%T)
    """
    done = with_slurm(script, tmp_path)
    assert done.stdout.split() == ["143", "CANCELLED"], done.stderr


def test_bad_settings():
    assert 'did you mean "walltime"' in refusal(sim.run, FIREFIGHT, slurm=["waltime=1:00:00"])
    assert "slurm jobs" in refusal(sim.run, FIREFIGHT, slurm={"jobs": 0})
    assert "needs a unit" in refusal(sim.run, FIREFIGHT, slurm=["memory=4"])
    assert "needs a unit" in refusal(sim.run, FIREFIGHT, slurm=["memory=lots"], dry_run=True)
    assert "02:00:00" in refusal(sim.run, FIREFIGHT, slurm=["time=soon"], dry_run=True)
    assert "scheduler: " in refusal(sim.run, FIREFIGHT, scheduler="")
    assert "KEY=VALUE" in refusal(sim.run, FIREFIGHT, slurm=["jobs"])
