"""`sim compare`: which choice is better, by how much, and whether that is noise."""

from sim.studies.compare.result import CompareResult
from sim.studies.compare.study import compare

__all__ = ["CompareResult", "compare"]
