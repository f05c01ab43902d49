"""The Nash equilibrium and the value of a zero-sum matrix game, by linear programming."""

import numpy as np

from sim.studies.stats.intervals import Floats


def equilibrium(payoffs: Floats) -> tuple[Floats, Floats]:
    """Of a zero-sum game: the mixed strategy over rows that guarantees most, and over columns that concedes least."""
    return _maximin_strategy(payoffs), _maximin_strategy(1 - payoffs.T)


def game_value(payoffs: Floats) -> float:
    return float((_maximin_strategy(payoffs) @ payoffs).min())


def _maximin_strategy(payoffs: Floats) -> Floats:
    from scipy.optimize import linprog

    rows, columns = payoffs.shape
    solution = linprog(  # the unknowns are the mix, and what it guarantees
        c=[*np.zeros(rows), -1],
        A_ub=np.column_stack([-payoffs.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[[*np.ones(rows), 0]],
        b_eq=[1],
    )
    mix: Floats = solution.x[:rows].clip(min=0).round(12) + 0.0
    return mix / float(mix.sum())
