"""`--slurm`: Dask workers that are started as Slurm jobs, and replaced when they end."""

import contextlib
import logging
import math
import shutil
import socket
import time
from collections.abc import Iterator, Mapping
from typing import Any

import distributed
from dask_jobqueue import SLURMCluster

from sim.batch import interrupts
from sim.batch.dask_executor import ClusterError, DaskExecutor, Workers
from sim.batch.progress import say
from sim.batch.slurm_options import settings_for
from sim.batch.slurm_queue import OUT_OF_MEMORY, PROGRAMS, JobId, SlurmError, SlurmQueue
from sim.dependencies import UnsupportedVersionError
from sim.errors import InputError
from sim.words import counted

_SQUEUE_SECONDS = 5.0
_FAILURES_PER_JOB = 3
_NAME_PLACEHOLDER = " --name dummy-name "
_LOGS = "read their logs, which are in the current folder or in --slurm log_directory=DIR"


class SlurmExecutor(DaskExecutor):
    """Keeps a number of jobs in the queue, and gives up if they keep ending while no task is finished.

    It submits the jobs itself, because dask-jobqueue's `scale` neither notices that a job ends nor reports a refusal.
    """

    def __init__(self, client: Any, game: str, queue: SlurmQueue, settings: Mapping[str, Any]) -> None:
        super().__init__(client, game)
        self._queue, self._settings = queue, settings
        keys = [key for key in ("memory", "job_mem") if key in settings]
        self._memory_advice = "ask for more than " + " and ".join(f"--slurm {key}={settings[key]}" for key in keys)
        self._has_connected: set[JobId] = set()
        self._failed: dict[JobId, str] = {}  # the jobs that have ended since a task was last finished, and how
        self._tasks_seen, self._last_squeue = 0, -math.inf
        self._warnings: set[str] = set()

    def size(self) -> int:
        return max(int(self._settings["jobs"] * self._settings["cores"]), 2)

    def _check_workers(self, workers: Workers) -> None:
        super()._check_workers(workers)
        names = {worker["name"] for worker in workers.values()}
        working = {job for job in self._queue.active if f"job-{job.number}" in names}
        self._has_connected |= working
        if time.monotonic() - self._last_squeue < _SQUEUE_SECONDS:
            return
        self._last_squeue = time.monotonic()
        try:
            ended = self._queue.remove_ended(self._queue.active - working)
        except SlurmError as error:
            self._warn_once(f"squeue failed, and jobs that end cannot be replaced until it works: {error}")
        else:
            self._count_failures(ended, others_work=bool(working))
        try:
            self._queue.fill(self._settings["jobs"])
        except SlurmError as error:  # Slurm may only be busy, so the next poll tries again
            self._warn_once(f"sbatch refused a job: {error}")

    def _count_failures(self, ended: Mapping[JobId, str], others_work: bool) -> None:
        if self._tasks_finished > self._tasks_seen:
            self._tasks_seen, self._failed = self._tasks_finished, {}
        for job, state in ended.items():
            if state == OUT_OF_MEMORY:
                self._warn_once(f"Slurm killed a job that ran out of memory; {self._memory_advice}")
            if state == OUT_OF_MEMORY or job in self._has_connected or not others_work:  # else only its node is bad
                self._failed[job] = state
        if len(self._failed) >= _FAILURES_PER_JOB * self._settings["jobs"]:
            raise ClusterError(self._diagnosis())

    def _diagnosis(self) -> str:
        states = list(self._failed.values())
        if killed := states.count(OUT_OF_MEMORY):
            return f"Slurm killed {counted(killed, 'job')} that ran out of memory; {self._memory_advice}"
        if "TIMEOUT" in states:
            advice = f"ask for more than --slurm walltime={self._settings['walltime']}"
            return f"Slurm jobs keep reaching their time limit before they finish a task; {advice}"
        when = "finished a task" if self._has_connected & self._failed.keys() else "connected"
        advice = f"If they ran out of memory, {self._memory_advice}"  # without cgroups, Slurm does not say so
        return f"{len(states)} Slurm jobs ended before their workers {when}; {_LOGS}. {advice}"

    def _warn_once(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            say(f"warning: {message}")


def edited_script(script: str) -> str:
    """dask-jobqueue's job script, changed so that the worker is named after its job."""
    setup, _, worker = script.rstrip().rpartition("\n")
    if not setup.startswith("#!") or worker.count(_NAME_PLACEHOLDER) != 1:
        raise UnsupportedVersionError("dask-jobqueue", "its job script does not end with the worker's command")
    # A worker can hang as it ends. Slurm can then find and kill it only if the job's shell has waited for it.
    return f"{setup}\ntrap : TERM\n{worker.replace(_NAME_PLACEHOLDER, ' --name job-$SLURM_JOB_ID ')}\n"


def _own_address() -> str:
    """The address at which compute nodes can reach this machine. By default Dask would listen on every interface."""
    try:
        with socket.create_server((socket.gethostname(), 0)) as server:
            return str(server.getsockname()[0])
    except OSError:
        say("warning: this machine's name leads to none of its addresses; trying 127.0.0.1. See --slurm host=...")
        return "127.0.0.1"


def _start_scheduler(settings: Mapping[str, Any]) -> Any:
    """A `SLURMCluster` with no jobs. It supplies the Dask scheduler and the job script."""
    passed_on = {key: value for key, value in settings.items() if key not in ("jobs", "host", "worker_extra_args")}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0", "allowed_failures": 1_000_000}
    if settings.get("host") or not settings.get("interface"):
        scheduler["host"] = settings.get("host") or _own_address()
    worker = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", *settings.get("worker_extra_args", ())]
    if str(scheduler.get("host")).startswith(("127.", "localhost")) and not settings.get("interface"):
        worker = ["--host", scheduler["host"], *worker]  # only this machine can take part, so listen nowhere else
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it would log every job that reaches its time limit
    try:
        # One process per job: kernels release the GIL, so its threads use all the job's cores.
        return SLURMCluster(
            processes=1,
            nanny=False,
            worker_extra_args=worker,
            scheduler_options=scheduler,
            silence_logs=False,
            **passed_on,
        )
    except (ValueError, TypeError) as error:
        raise InputError(f"--slurm: {error}") from None


def _close(client_or_cluster: Any) -> None:
    with contextlib.suppress(OSError, RuntimeError):
        client_or_cluster.close(timeout=0.5)


@contextlib.contextmanager
def allocated(given: Mapping[str, Any], game: str) -> Iterator[SlurmExecutor]:
    settings = settings_for(given)
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        raise InputError(f"--slurm: there is no {missing[0]} here; run this on the cluster's login node")
    with interrupts.clean_up_before_termination(), contextlib.ExitStack() as stack:
        stack.callback(_close, cluster := _start_scheduler(settings))
        stack.callback(_close, client := distributed.Client(cluster, set_as_default=False))
        queue = stack.enter_context(contextlib.closing(SlurmQueue(edited_script(cluster.job_script()))))
        executor = SlurmExecutor(client, game, queue, settings)
        try:
            queue.fill(settings["jobs"])
        except SlurmError as error:
            raise InputError(f"--slurm: sbatch refused the job: {error}") from None
        jobs, cores = counted(settings["jobs"], "Slurm job"), counted(settings["cores"], "core")
        say(f"Submitted {jobs} of {cores}. Waiting for the queue.")
        with executor.monitored():
            yield executor
