"""The score of each faction's good lists against each other's, with an interval that allows for the choice of lists."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from sim.studies.lists import factions
from sim.studies.lists.double_oracle import factions_by_lot
from sim.studies.lists.findings import FactionScore
from sim.studies.lists.payoffs import Battles, Payoffs
from sim.studies.lists.space import ListSpace, Mix
from sim.studies.stats import intervals
from sim.studies.stats.intervals import Floats

_RESAMPLES = 24


def measure(space: ListSpace, battles: Battles, pool: Payoffs, field: Mix, trials: int) -> list[FactionScore]:
    """`field` is the pool's equilibrium with factions by lot. The scores come from fresh battles."""
    parts = {}
    for faction in space.factions:
        if own := {army: share for army, share in field.items() if space.faction_of(army) == faction}:
            parts[faction] = {army: share / sum(own.values()) for army, share in own.items()}
    pairs, fresh = list(itertools.combinations(parts, 2)), Payoffs(battles)
    fresh.play((parts[one], parts[other], trials) for one, other in pairs)
    grids = list(_resampled_grids(space, pool))
    margins, rows = intervals.critical_value() * np.std(grids, axis=0, ddof=1), list(parts)
    estimates = {}
    for one, other in pairs:
        score, low, high = map(float, fresh.score(parts[one], parts[other]))
        margin = margins[rows.index(one), rows.index(other)]
        below, above = math.hypot(score - low, margin), math.hypot(high - score, margin)
        estimates[one, other] = (score, max(score - below, 0), min(score + above, 1))
    return factions.both_ways(estimates)


def _resampled_grids(space: ListSpace, pool: Payoffs) -> Iterator[Floats]:
    """Faction against faction, with the lists that might as well have been brought.

    Each time, the equilibrium is solved again with new noise on the scores, as large as that of their battles.
    """
    groups, matrix = space.by_faction(pool.lists), pool.matrix
    for _ in range(_RESAMPLES):
        parts = groups * factions_by_lot(space).solve(pool.resampled(), groups) * len(groups)
        yield parts @ matrix @ parts.T
