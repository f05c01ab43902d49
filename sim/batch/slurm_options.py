"""The keys of `--slurm KEY=VALUE`: their defaults, synonyms and checks."""

import inspect
import re
from collections.abc import Mapping
from typing import Any

from dask.utils import parse_bytes
from dask_jobqueue.core import Job
from dask_jobqueue.slurm import SLURMJob

from sim.errors import InputError, hint, shown
from sim.loading import option_values

_DEFAULTS = {"jobs": 1, "cores": 1, "memory": "2GB", "walltime": "01:00:00", "job_name": "wargame-sim"}
_SYNONYMS = {"partition": "queue", "time": "walltime", "mem": "memory"}
_LISTS = ("job_extra_directives", "job_script_prologue", "job_directives_skip", "worker_extra_args")
_NOT_OFFERED = ("self", "scheduler", "name", "processes", "nanny", "config_name", "base_class_kwargs")
_TIME = re.compile(r"(\d+-)?\d+(:\d+){0,2}|infinite|unlimited", re.IGNORECASE)


def settings_for(given: Mapping[str, Any]) -> dict[str, Any]:
    """`jobs` and `host`, and whatever dask-jobqueue takes for a Slurm job."""
    passed_on = {*inspect.signature(Job.__init__).parameters, *inspect.signature(SLURMJob.__init__).parameters}
    known = [*dict.fromkeys([*_DEFAULTS, "host", *_SYNONYMS, *sorted(passed_on.difference(_NOT_OFFERED))])]
    settings: dict[str, Any] = {}
    for key, value in given.items():
        if (name := key.replace("-", "_")) not in known:
            raise InputError(f"--slurm: unknown key {shown(key)}; {hint(key, known)}")
        name = _SYNONYMS.get(name, name)
        values = [*option_values.as_list(settings.get(name)), *option_values.as_list(value)]
        if name not in _LISTS and (name in settings or isinstance(value, list)):
            raise InputError(f"--slurm {key}: found {shown(values)}, but it takes one value, given once")
        settings[name] = list(map(str, values)) if name in _LISTS else value
    settings = _DEFAULTS | settings
    for key in ("jobs", "cores"):
        settings[key] = option_values.whole(settings[key], f"--slurm {key}", 1, 100_000)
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
