"""`sim playtests`: whether a log of real games agrees with the model."""

from sim.studies.playtests.result import PlaytestsResult
from sim.studies.playtests.study import playtests

__all__ = ["PlaytestsResult", "playtests"]
