"""`sim odds`: the exact result of one attack."""

from sim.studies.odds.study import OddsResult, odds

__all__ = ["OddsResult", "odds"]
