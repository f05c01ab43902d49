"""`sim meta`: the lists that good players will bring, and the units that nobody will take."""

from sim.studies.meta.result import MetaResult
from sim.studies.meta.study import meta

__all__ = ["MetaResult", "meta"]
