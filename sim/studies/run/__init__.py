"""`sim run`: who wins, how, when, and at what cost."""

from sim.studies.run.study import RunResult, run

__all__ = ["RunResult", "run"]
