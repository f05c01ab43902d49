"""Zero-sum matrix games: the Nash equilibrium and the value, by linear programming, and the logit equilibrium."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from sim.studies.stats.intervals import Floats

_E_FOLDS = 8  # by which the iteration shrinks its error


def equilibrium(payoffs: Floats) -> tuple[Floats, Floats]:
    """Of a zero-sum game: the mixed strategy over rows that guarantees most, and over columns that concedes least."""
    return maximin_strategy(payoffs), maximin_strategy(1 - payoffs.T)


def game_value(payoffs: Floats) -> float:
    return float((maximin_strategy(payoffs) @ payoffs).min())


def maximin_strategy(payoffs: Floats) -> Floats:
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


def logit_equilibrium(
    scores: Callable[[Floats], Floats], groups: NDArray[np.bool_], temperature: float, steepness: float = 1.0
) -> Floats:
    """Of a symmetric game: the mix in which each strategy's weight goes by exp(its score / temperature).

    Unlike Nash's, it is unique, and changes smoothly with the payoffs. `scores` gives each strategy's score against a
    mix, and `steepness` bounds how fast those change with it. Each row of `groups` marks strategies that together get
    an equal part of the mix. The method is extragradient, since plain iteration cycles.
    """
    members = groups.astype(np.float64)

    def mix_of(logits: Floats) -> Floats:
        weights = np.exp(logits - logits.max())
        return np.asarray(weights * (1 / (members @ weights) @ members) / len(members))

    step, logits = temperature / steepness, np.zeros(groups.shape[1])
    for _ in range(round(_E_FOLDS / step)):
        ahead = (1 - step) * logits + scores(mix_of(logits)) / steepness
        logits = (1 - step) * logits + scores(mix_of(ahead)) / steepness
    return mix_of(logits)
