"""`sim run`: who wins, how, when, and at what cost."""

from sim.studies.run.result import RunResult
from sim.studies.run.study import run

__all__ = ["RunResult", "run"]
