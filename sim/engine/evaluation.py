"""The evaluation function that the built-in games share: logistic regression on a position's features."""

import math

from sim.engine.state import State, Tables
from sim.jit import Array, inline, kernel

_MAX_EXPONENT = 700.0  # beyond this, plain Python's `exp` overflows


@inline
def win_probability(features: tuple[float, ...], coefficients: Array[float]) -> float:
    log_odds = 0.0
    for index in range(len(features)):
        log_odds += coefficients[index] * features[index]
    return 1 / (1 + math.exp(min(-log_odds, _MAX_EXPONENT)))


@kernel
def no_features(battle: State, tables: Tables, side: int) -> tuple[float, ...]:
    """For a game that offers none. Numba cannot index an empty tuple."""
    return (0.0,)
