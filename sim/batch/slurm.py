"""`--slurm`: Dask workers started as Slurm jobs, and replaced when they end."""

import contextlib
import inspect
import logging
import shutil
import socket
import subprocess
import threading
from collections.abc import Generator, Iterable, Iterator, Mapping
from typing import Any

import distributed
from dask_jobqueue import SLURMCluster
from dask_jobqueue.core import Job
from dask_jobqueue.slurm import SLURMJob

from sim.batch.cluster import Cluster, ClusterError
from sim.batch.progress import say
from sim.batch.tasks import Receipt, Task
from sim.errors import InputError, hint, shown
from sim.loading import options
from sim.words import counted

_USUAL = {"jobs": 1, "cores": 1, "memory": "2GB", "walltime": "01:00:00", "job_name": "wargame-sim"}
_SYNONYMS = {"partition": "queue", "time": "walltime", "mem": "memory"}
_LISTS = ("job_extra_directives", "job_script_prologue", "job_directives_skip", "worker_extra_args")
_NOT_OFFERED = ("self", "scheduler", "name", "processes", "nanny", "config_name", "base_class_kwargs")
_LOOK_SECONDS = 5.0
_FAILURES_A_JOB = 3


def settings_for(given: Mapping[str, Any]) -> dict[str, Any]:
    """`jobs` and `host`, and whatever dask-jobqueue takes for a Slurm job."""
    passed_on = {*inspect.signature(Job.__init__).parameters, *inspect.signature(SLURMJob.__init__).parameters}
    known = [*dict.fromkeys([*_USUAL, "host", *_SYNONYMS, *sorted(passed_on.difference(_NOT_OFFERED))])]
    settings: dict[str, Any] = dict(_USUAL)
    for key, value in given.items():
        if (name := key.replace("-", "_")) not in known:
            raise InputError(f"--slurm: unknown key {shown(key)}; {hint(key, known)}")
        settings[_SYNONYMS.get(name, name)] = [value] if name in _LISTS and isinstance(value, str) else value
    for key in ("jobs", "cores"):
        settings[key] = options.whole(settings[key], f"--slurm {key}", 1, 100_000)
    if not isinstance(settings["memory"], str):
        raise InputError(f"--slurm memory: found {shown(settings['memory'])}, but it needs a unit, such as 4GB")
    return settings | {"walltime": str(settings["walltime"])}


def _own_address() -> str:
    """Where compute nodes can reach this machine. Left to itself, Dask would listen on every interface."""
    try:
        with socket.create_server((socket.gethostname(), 0)) as server:
            return str(server.getsockname()[0])
    except OSError:
        say("warning: this machine's name leads to none of its addresses; trying 127.0.0.1. See --slurm host=...")
        return "127.0.0.1"


class _Keeper(threading.Thread):
    """Keeps so many jobs in Slurm's queue, and gives up if they keep ending before their workers connect."""

    def __init__(self, cluster: Any, client: Any, jobs: int) -> None:
        super().__init__(daemon=True)
        self._cluster, self._client, self._jobs = cluster, client, jobs
        self.done = threading.Event()
        self.failure: str | None = None

    def submit(self) -> None:
        self._cluster.scale(jobs=self._jobs)
        self._cluster.sync(self._cluster._correct_state)

    def run(self) -> None:
        connected: set[str] = set()
        stillborn = 0
        while not self.done.wait(_LOOK_SECONDS):
            working = {worker.name for worker in list(self._cluster.scheduler.workers.values())}
            connected |= working
            absent = {name: job.job_id for name, job in list(self._cluster.workers.items()) if name not in working}
            ended = absent.keys() - self._still_queued(absent)
            stillborn = 0 if working else stillborn + sum(name not in connected for name in ended)
            if stillborn >= _FAILURES_A_JOB * self._jobs:
                logs = "pass --slurm log_directory=DIR and read the logs there"
                self.failure = f"{stillborn} Slurm jobs ended before their workers connected; {logs}"
                self._client.close(timeout=1)  # which cancels the tasks that the main thread is waiting for
                return
            for name in ended:
                self._cluster.worker_spec.pop(name, None)
            if len(self._cluster.worker_spec) < self._jobs or len(self._cluster.workers) < self._jobs:
                with contextlib.suppress(RuntimeError):  # sbatch may be busy: try again at the next look
                    self.submit()

    @staticmethod
    def _still_queued(jobs: dict[str, str]) -> set[str]:
        if not jobs:
            return set()
        answer = subprocess.run(["squeue", "--me", "--noheader", "--format=%i"], capture_output=True, text=True)
        return {name for name, job in jobs.items() if answer.returncode or job is None or job in answer.stdout.split()}


class _Allocation(Cluster):
    keeper: _Keeper

    def perform(self, tasks: Iterable[Task]) -> Generator[Receipt, None, None]:
        try:
            yield from super().perform(tasks)
        except ClusterError as error:
            raise ClusterError(self.keeper.failure or str(error)) from None


@contextlib.contextmanager
def allocated(given: Mapping[str, Any], game: str) -> Iterator[Cluster]:
    settings = settings_for(given)
    if not shutil.which(settings.get("submit_command", "sbatch").split()[0]):
        raise InputError("--slurm: there is no sbatch here; run this on the cluster's login node")
    jobs, host = settings.pop("jobs"), settings.pop("host", None)
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0", "allowed_failures": 1_000_000}
    if host or not settings.get("interface"):
        scheduler["host"] = host or _own_address()
    quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", *settings.pop("worker_extra_args", ())]
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # a worker whose time is up is no news
    try:
        # One process a job: kernels release the GIL, so its threads use all the job's cores.
        cluster = SLURMCluster(
            processes=1,
            nanny=False,
            worker_extra_args=quiet,
            scheduler_options=scheduler,
            silence_logs=False,
            **settings,
        )
    except (ValueError, TypeError) as error:
        raise InputError(f"--slurm: {error}") from None
    client = distributed.Client(cluster, set_as_default=False)
    crew = _Allocation(client, game, jobs * settings["cores"])
    crew.keeper = _Keeper(cluster, client, jobs)
    try:
        try:
            crew.keeper.submit()
        except RuntimeError as error:
            raise InputError(
                f"--slurm: sbatch refused the job: {str(error).rpartition('stderr:')[2].strip()}"
            ) from None
        say(f"Submitted {counted(jobs, 'Slurm job')} of {counted(settings['cores'], 'core')}. Waiting for the queue.")
        crew.keeper.start()
        yield crew
    finally:
        crew.keeper.done.set()
        if queued := [job.job_id for job in list(cluster.workers.values()) if job.job_id]:
            subprocess.run(["scancel", *queued], capture_output=True)  # first, in case closing is cut short
        for closing in (client, cluster):
            with contextlib.suppress(OSError, RuntimeError):
                closing.close(timeout=0.5)
