"""`--slurm`: Dask workers started as Slurm jobs, and replaced when they end."""

import contextlib
import inspect
import logging
import re
import shutil
import socket
import subprocess
import threading
from collections.abc import Generator, Iterable, Iterator, Mapping
from typing import Any

import distributed
from dask.utils import parse_bytes
from dask_jobqueue import SLURMCluster
from dask_jobqueue.core import Job
from dask_jobqueue.slurm import SLURMJob

from sim.batch import interrupts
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
_TIME = re.compile(r"(\d+-)?\d+(:\d+){0,2}|infinite|unlimited", re.IGNORECASE)
_LOOK_SECONDS = 5.0
_FAILURES_A_JOB = 3


def settings_for(given: Mapping[str, Any]) -> dict[str, Any]:
    """`jobs` and `host`, and whatever dask-jobqueue takes for a Slurm job."""
    passed_on = {*inspect.signature(Job.__init__).parameters, *inspect.signature(SLURMJob.__init__).parameters}
    known = [*dict.fromkeys([*_USUAL, "host", *_SYNONYMS, *sorted(passed_on.difference(_NOT_OFFERED))])]
    settings: dict[str, Any] = {}
    for key, value in given.items():
        if (name := key.replace("-", "_")) not in known:
            raise InputError(f"--slurm: unknown key {shown(key)}; {hint(key, known)}")
        name = _SYNONYMS.get(name, name)
        values = [*options.as_list(settings.get(name)), *options.as_list(value)]
        if name not in _LISTS and (name in settings or isinstance(value, list)):
            raise InputError(f"--slurm {key}: found {shown(values)}, but it takes one value, given once")
        settings[name] = list(map(str, values)) if name in _LISTS else value
    settings = _USUAL | settings
    for key in ("jobs", "cores"):
        settings[key] = options.whole(settings[key], f"--slurm {key}", 1, 100_000)
    if not _is_amount_of_memory(settings["memory"]):
        raise InputError(f"--slurm memory: found {shown(settings['memory'])}, but it needs a unit, such as 4GB")
    if not _TIME.fullmatch(walltime := str(settings["walltime"])):
        raise InputError(f"--slurm walltime: found {shown(walltime)}, but it must look like 02:00:00 or 1-12:00:00")
    return settings | {"walltime": walltime}


def _is_amount_of_memory(value: Any) -> bool:
    try:
        return isinstance(value, str) and bool(parse_bytes(value) >= 1 << 20)
    except ValueError:
        return False


def _own_address() -> str:
    """Where compute nodes can reach this machine. Left to itself, Dask would listen on every interface."""
    try:
        with socket.create_server((socket.gethostname(), 0)) as server:
            return str(server.getsockname()[0])
    except OSError:
        say("warning: this machine's name leads to none of its addresses; trying 127.0.0.1. See --slurm host=...")
        return "127.0.0.1"


def _slurm(*command: str, script: str = "") -> "subprocess.CompletedProcess[str]":
    # In a session of its own, so that Ctrl-C cannot end sbatch between queueing a job and giving its number.
    return subprocess.run(command, input=script, capture_output=True, text=True, start_new_session=True)


class _Keeper(threading.Thread):
    """Keeps so many jobs in Slurm's queue, and gives up if they keep ending before their workers connect.

    It submits dask-jobqueue's script itself: that library's `scale` neither sees a job end nor reports a refusal.
    """

    def __init__(self, cluster: Any, client: Any, jobs: int) -> None:
        super().__init__(daemon=True)
        self._cluster, self._client, self._wanted = cluster, client, jobs
        setting_up, worker = cluster.job_script().replace("dummy-name", "job-$SLURM_JOB_ID").rstrip().rsplit("\n", 1)
        # A worker can hang as it ends. Slurm may then find it, to kill it, only if the job's shell has waited for it.
        self._script = f"{setting_up}\ntrap : TERM\n{worker}\n"
        self._jobs: set[str] = set()
        self._done, self._submitting = threading.Event(), threading.Lock()
        self.failure: str | None = None

    def submit(self) -> str | None:
        """Fill the queue, and give Slurm's reason if it refuses."""
        while len(self._jobs) < self._wanted and not self._done.is_set():
            with interrupts.held(), self._submitting:
                answer = _slurm("sbatch", "--parsable", script=self._script)
                if answer.returncode:
                    return answer.stderr.strip() or "no reason was given"
                self._jobs.add(answer.stdout.split()[-1].partition(";")[0])
        return None

    def run(self) -> None:
        connected: set[str] = set()
        stillborn = 0
        while not self._done.wait(_LOOK_SECONDS):
            working = {str(each.name).removeprefix("job-") for each in list(self._cluster.scheduler.workers.values())}
            connected |= working
            ended = self._ended(self._jobs - working)
            self._jobs = self._jobs - ended
            stillborn = 0 if working else stillborn + len(ended - connected)
            if stillborn >= _FAILURES_A_JOB * self._wanted:
                logs = "read their logs, which are in the current folder or in --slurm log_directory=DIR"
                self.failure = f"{stillborn} Slurm jobs ended before their workers connected; {logs}"
                self._client.close(timeout=1)  # which cancels the tasks that the main thread is waiting for
                return
            if refusal := self.submit():  # Slurm may only be busy, so try again at the next look
                say(f"warning: sbatch refused a job: {refusal}")

    @staticmethod
    def _ended(jobs: set[str]) -> set[str]:
        if not jobs:
            return set()
        answer = _slurm("squeue", "--me", "--noheader", "--format=%i")
        return set() if answer.returncode else jobs.difference(answer.stdout.split())

    def cancel(self) -> None:
        self._done.set()
        with self._submitting:
            if self._jobs:
                _slurm("scancel", *self._jobs)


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
    if not shutil.which("sbatch"):
        raise InputError("--slurm: there is no sbatch here; run this on the cluster's login node")
    jobs, host = settings.pop("jobs"), settings.pop("host", None)
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0", "allowed_failures": 1_000_000}
    if host or not settings.get("interface"):
        scheduler["host"] = host or _own_address()
    quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", *settings.pop("worker_extra_args", ())]
    if str(scheduler.get("host")).startswith(("127.", "localhost")) and not settings.get("interface"):
        quiet = ["--host", scheduler["host"], *quiet]  # only this machine can take part, so listen nowhere else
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
        if refusal := crew.keeper.submit():
            raise InputError(f"--slurm: sbatch refused the job: {refusal}")
        say(f"Submitted {counted(jobs, 'Slurm job')} of {counted(settings['cores'], 'core')}. Waiting for the queue.")
        crew.keeper.start()
        yield crew
    finally:
        crew.keeper.cancel()  # first, in case closing is cut short
        for closing in (client, cluster):
            with contextlib.suppress(OSError, RuntimeError):
                closing.close(timeout=0.5)
