"""`sim compare`: which choice is better, by how much, and whether that is noise."""

from sim.studies.compare.study import CompareResult, compare

__all__ = ["CompareResult", "compare"]
