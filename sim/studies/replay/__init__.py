"""`sim replay`: one battle of a run, told turn by turn."""

from sim.studies.replay.result import ReplayResult
from sim.studies.replay.study import replay

__all__ = ["ReplayResult", "replay"]
