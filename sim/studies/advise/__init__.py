"""`sim advise`: what the side to move should do in a position."""

from sim.studies.advise.result import AdviseResult
from sim.studies.advise.study import advise

__all__ = ["AdviseResult", "advise"]
