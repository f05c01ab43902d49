"""`sim tune`: the tactics that serve a side best, or both sides."""

from sim.studies.tune.result import TuneResult
from sim.studies.tune.study import tune

__all__ = ["TuneResult", "tune"]
