"""`sim replay`: one battle of a run, told turn by turn."""

from sim.studies.replay.study import ReplayResult, replay

__all__ = ["ReplayResult", "replay"]
