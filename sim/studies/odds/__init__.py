"""`sim odds`: the exact result of one attack, or a grid of many."""

from sim.studies.odds.result import OddsResult
from sim.studies.odds.study import odds

__all__ = ["OddsResult", "odds"]
