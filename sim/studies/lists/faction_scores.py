"""The score of each faction's good lists against each other's, with an interval that allows for the choice of lists."""

import itertools
import math

import numpy as np

from sim.studies.lists import factions
from sim.studies.lists.double_oracle import Groups, factions_by_lot
from sim.studies.lists.findings import FactionScore
from sim.studies.lists.payoffs import Battles, Payoffs
from sim.studies.lists.space import ListSpace, Mix
from sim.studies.stats import intervals
from sim.studies.stats.intervals import Floats

_RESAMPLES = 24
_FOUND_AGAIN = 1 / 3  # the chance of a late list, in a resample


def measure(
    space: ListSpace, battles: Battles, pool: Payoffs, early: int, field: Mix, trials: int
) -> list[FactionScore]:
    """`field` is the pool's equilibrium with factions by lot, and so many of its lists were found `early`."""
    if not field:
        return []
    parts = {}
    for faction in space.factions:
        if own := {army: share for army, share in field.items() if space.faction_of(army) == faction}:
            parts[faction] = {army: share / sum(own.values()) for army, share in own.items()}
    pairs, fresh = list(itertools.combinations(parts, 2)), Payoffs(battles)
    fresh.play((parts[one], parts[other], trials) for one, other in pairs)
    margins, rows = intervals.critical_value() * _errors(space, pool, early, battles.rng), list(parts)
    estimates = {}
    for one, other in pairs:
        score, low, high = map(float, fresh.score(parts[one], parts[other]))
        margin = margins[rows.index(one), rows.index(other)]
        below, above = math.hypot(score - low, margin), math.hypot(high - score, margin)
        estimates[one, other] = (score, max(score - below, 0), min(score + above, 1))
    return factions.both_ways(estimates)


def _errors(space: ListSpace, pool: Payoffs, early: int, rng: np.random.Generator) -> Floats:
    """By two factions, the standard error that the choice of lists adds to their score.

    The equilibrium is solved again and again, with new noise on the scores, and without most of the lists that the
    search came to late. Another search might not have found those.
    """
    groups, solve = space.by_faction(pool.lists), factions_by_lot(space).solve

    def grid(scores: Floats, kept: Groups) -> Floats:
        among = np.ix_(kept, kept)
        parts = groups[:, kept] * solve(scores[among], groups[:, kept]) * len(groups)
        return np.asarray(parts @ pool.matrix[among] @ parts.T)

    certain = np.arange(len(pool.lists)) < early
    certain[groups.argmax(axis=1)] = True
    draws = rng.random((_RESAMPLES, len(certain))) < _FOUND_AGAIN
    grids = np.array([grid(pool.resampled(), certain | draw) for draw in draws])
    return np.asarray(np.sqrt(np.square(grids - grid(pool.matrix, np.ones_like(certain))).mean(axis=0)))
