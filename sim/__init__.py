"""A Monte Carlo balance simulator for tabletop wargames.

>>> import sim
>>> result = sim.run("custom/firefight", trials=1e4)
>>> outcomes = result.outcomes  # a pandas frame

Only the names in `__all__` are public, with the attributes that their docstrings list.
"""

import importlib
from typing import TYPE_CHECKING

from sim import cache  # noqa: F401 - first, so that it notes the time before any kernel's source is read
from sim.errors import InputError, InputWarning
from sim.version import __version__

__all__ = [
    "AdviseResult",
    "BalanceResult",
    "CompareResult",
    "InputError",
    "InputWarning",
    "Listing",
    "MetaResult",
    "OddsResult",
    "PlaytestsResult",
    "PriceResult",
    "ReplayResult",
    "Result",
    "RunResult",
    "Scenario",
    "SweepResult",
    "TuneResult",
    "__version__",
    "advise",
    "balance",
    "check",
    "compare",
    "compile",
    "list",
    "load",
    "meta",
    "new",
    "odds",
    "playtests",
    "price",
    "read",
    "replay",
    "run",
    "study",
    "sweep",
    "tune",
]

if TYPE_CHECKING:
    from sim.loading.scenario import Scenario, load
    from sim.studies.advise import AdviseResult, advise
    from sim.studies.balance import BalanceResult, balance
    from sim.studies.catalogue import Listing, check, new
    from sim.studies.catalogue import compile_ as compile
    from sim.studies.catalogue import list_ as list
    from sim.studies.common.result import Result
    from sim.studies.compare import CompareResult, compare
    from sim.studies.experiments import study
    from sim.studies.meta import MetaResult, meta
    from sim.studies.odds import OddsResult, odds
    from sim.studies.playtests import PlaytestsResult, playtests
    from sim.studies.price import PriceResult, price
    from sim.studies.read import read
    from sim.studies.replay import ReplayResult, replay
    from sim.studies.run import RunResult, run
    from sim.studies.sweep import SweepResult, sweep
    from sim.studies.tune import TuneResult, tune
else:
    # Each name is imported when it is first used, so that `sim --help` starts at once. A study's package is named
    # after its verb, and also exports its result class.
    _OTHER_MODULES = {
        **dict.fromkeys(("Scenario", "load"), "loading.scenario"),
        **dict.fromkeys(("Listing", "check", "compile", "list", "new"), "studies.catalogue"),
        "Result": "studies.common.result",
        "study": "studies.experiments",
    }

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'sim' has no attribute {name!r}")
        module = _OTHER_MODULES.get(name, f"studies.{name.removesuffix('Result').lower()}")
        return getattr(importlib.import_module(f"sim.{module}"), name + "_" * (name in ("compile", "list")))


def __dir__() -> tuple[str, ...]:
    return tuple(__all__)
