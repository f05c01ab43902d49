"""`sim price`: what each unit is worth, and a check of the new prices on fresh armies."""

from sim.studies.price.result import PriceResult
from sim.studies.price.study import price

__all__ = ["PriceResult", "price"]
