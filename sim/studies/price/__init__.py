"""`sim price`: what each unit is worth, and the proof of it."""

from sim.studies.price.report import PriceResult
from sim.studies.price.study import price

__all__ = ["PriceResult", "price"]
