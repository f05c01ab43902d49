"""`sim balance`: the value that makes a scenario fair, and a side's advantage in points."""

from sim.studies.balance.result import BalanceResult
from sim.studies.balance.study import balance

__all__ = ["BalanceResult", "balance"]
