"""A Monte Carlo balance simulator for tabletop wargames.

>>> import sim
>>> result = sim.run("custom/firefight", trials=1e6)
>>> result.outcomes  # a pandas frame

Only the names in `__all__` are public.
"""

import pkgutil
from typing import TYPE_CHECKING, Any

from sim import cache  # noqa: F401 - first, so that it notes the time before any kernel's source is read
from sim.errors import InputError, InputWarning
from sim.version import __version__

if TYPE_CHECKING:
    from sim.loading.scenario import load
    from sim.studies.balance import balance
    from sim.studies.catalogue import check, new
    from sim.studies.catalogue import list_ as list
    from sim.studies.compare import compare
    from sim.studies.experiments import study
    from sim.studies.odds import odds
    from sim.studies.price import price
    from sim.studies.read import read
    from sim.studies.replay import replay
    from sim.studies.run import run
    from sim.studies.sweep import sweep
    from sim.studies.tune import tune

__all__ = [
    "InputError",
    "InputWarning",
    "__version__",
    "balance",
    "check",
    "compare",
    "list",
    "load",
    "new",
    "odds",
    "price",
    "read",
    "replay",
    "run",
    "study",
    "sweep",
    "tune",
]

# Each verb is imported when it is first used, so that `sim --help` starts at once.
_VERBS = {
    "balance": "sim.studies.balance:balance",
    "check": "sim.studies.catalogue:check",
    "compare": "sim.studies.compare:compare",
    "list": "sim.studies.catalogue:list_",
    "load": "sim.loading.scenario:load",
    "new": "sim.studies.catalogue:new",
    "odds": "sim.studies.odds:odds",
    "price": "sim.studies.price:price",
    "read": "sim.studies.read:read",
    "replay": "sim.studies.replay:replay",
    "run": "sim.studies.run:run",
    "study": "sim.studies.experiments:study",
    "sweep": "sim.studies.sweep:sweep",
    "tune": "sim.studies.tune:tune",
}


def __getattr__(name: str) -> Any:
    if name not in _VERBS:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    return pkgutil.resolve_name(_VERBS[name])


def __dir__() -> tuple[str, ...]:
    return tuple(__all__)
