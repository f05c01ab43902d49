"""Submitting, watching and cancelling Slurm jobs, with `sbatch`, `squeue` and `scancel`."""

import os
import re
import shlex
import subprocess
import threading
from collections.abc import Collection, Iterator
from typing import NamedTuple

from sim.batch import interrupts
from sim.batch.progress import say

PROGRAMS = ("sbatch", "squeue", "scancel")
OUT_OF_MEMORY = "OUT_OF_MEMORY"

_FINAL_STATES = {"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "PREEMPTED", "TIMEOUT"}
_FINAL_STATES |= {OUT_OF_MEMORY}
# Variables that would make sbatch block or submit an array, or hide our jobs from the other two.
_UNWANTED_VARIABLES = {
    "sbatch": "SBATCH_WAIT|SBATCH_ARRAY_INX",
    "squeue": "SQUEUE_.*|SLURM_CLUSTERS",
    "scancel": "SCANCEL_.*|SLURM_CLUSTERS",
}


class SlurmError(OSError):
    """A Slurm command failed. The message is Slurm's own."""


class JobId(NamedTuple):
    number: str
    cluster: str = ""  # sbatch names one only if it was given a choice of clusters


class SlurmQueue:
    """The jobs of one study. `active` are those that are not known to have ended."""

    def __init__(self, script: str) -> None:
        self._script = script
        self._submitted: list[JobId] = []
        self._lock, self._is_closed = threading.Lock(), False
        self.active: set[JobId] = set()

    def fill(self, count: int) -> None:
        """Submit jobs until this many are active."""
        while len(self.active) < count:
            with interrupts.deferred(), self._lock:
                if self._is_closed:
                    return
                printed = _run("sbatch", "--parsable", script=self._script)
                if not (found := re.findall(r"^(\d+)(?:;(\S+))?$", printed, re.MULTILINE)):
                    raise SlurmError("it printed no job number; leave out --quiet and --test-only")
                self._submitted.append(job := JobId(*found[-1]))
                self.active.add(job)

    def remove_ended(self, jobs: Collection[JobId]) -> dict[JobId, str]:
        """Return the jobs that have ended, with their final states: empty for a job that Slurm has forgotten."""
        ended: dict[JobId, str] = {}
        for options, group in _by_cluster(jobs):
            # --all includes hidden partitions. A job in a federation or an array can have several lines.
            printed = _run("squeue", *options, "--all", "--me", "--states=all", "--noheader", "--format=%F %T")
            rows = re.findall(r"^(\d+) (\w+)", printed, re.MULTILINE)
            states = {number: state for number, state in rows if state in _FINAL_STATES}
            live = {number for number, state in rows if state not in _FINAL_STATES and state != "REVOKED"}
            ended |= {job: states.get(job.number, "") for job in group if job.number not in live}
        self.active -= ended.keys()
        return ended

    def close(self) -> None:
        """Cancel every job that was submitted, since Slurm can requeue one that had ended, and submit no more."""
        with interrupts.deferred(), self._lock:
            self._is_closed = True
            for options, group in _by_cluster(self._submitted):
                command = ["scancel", *options, "--quiet", *(job.number for job in group)]
                try:
                    _run(*command)
                except SlurmError as error:
                    say(f"warning: scancel failed: {error}\nJobs may be left. Cancel them with: {shlex.join(command)}")


def _by_cluster(jobs: Collection[JobId]) -> Iterator[tuple[list[str], list[JobId]]]:
    """For each cluster, the options that select it, and its jobs."""
    for cluster in sorted({job.cluster for job in jobs}):
        yield [f"--clusters={cluster}"] if cluster else [], [job for job in jobs if job.cluster == cluster]


def _run(*command: str, script: str = "") -> str:
    unwanted = _UNWANTED_VARIABLES[command[0]]
    variables = {name: text for name, text in os.environ.items() if not re.fullmatch(unwanted, name)}
    try:
        # In a session of its own, so that Ctrl-C cannot end sbatch between queueing a job and printing its number.
        done = subprocess.run(
            command, input=script, capture_output=True, errors="replace", env=variables, start_new_session=True
        )
    except OSError as error:
        raise SlurmError(error.strerror) from None
    if done.returncode:
        raise SlurmError(done.stderr.strip() or "no reason was given")
    return done.stdout
