"""`sim sweep`: how the result changes over a grid, or over a sample of many settings."""

from sim.studies.sweep.result import SweepResult
from sim.studies.sweep.study import sweep

__all__ = ["SweepResult", "sweep"]
