"""How much good lists spend on each unit."""

from collections.abc import Iterable, Sequence

import numpy as np

from sim.studies.lists.findings import ScoredList, UnitUse, Use
from sim.studies.lists.space import ArmyList, ListSpace, Mix
from sim.studies.stats.intervals import Floats

RARELY = 0.3  # of a unit's share in random lists. Among six units, that is 5% of the points
_ALIKE = 0.25  # a distance between two lists' shares of the budget
_FEW_LISTS = 2


def uses(space: ListSpace, near_best: Sequence[ArmyList], mix: Mix, field: Mix) -> list[UnitUse]:
    """`mix` is the equilibrium, if one was sought. `field` holds each faction's good lists, if there are factions."""
    weights = _weights(space, near_best, mix)
    shares, at_random = _spending(space, near_best, weights), _spending(space, space.random_lists, None)
    in_faction = {}
    for each in space.factions:
        if own := [army for army in field if space.faction_of(army) == each]:
            in_faction[each] = _spending(space, own, np.array([field[army] for army in own]))
    found = []
    for column, name in enumerate(space.names):
        faction = space.sampler.config.units[name].faction or None
        held = [name in dict(army) for army in near_best if _may_hold(space, army, faction)]
        taken: Use = "rarely" if shares[column] < RARELY * at_random[column] else "sometimes"
        use = UnitUse(
            name=name,
            faction=faction,
            points=space.prices[column],
            share=shares[column],
            random_share=at_random[column],
            faction_share=in_faction[faction][column] if faction in in_faction else None,
            taken="never" if not any(held) else "always" if all(held) and taken != "rarely" else taken,
            alternative=None,
        )
        found.append(use)
    return found


def alternative(space: ListSpace, use: UnitUse, best_first: Iterable[ArmyList]) -> ArmyList | None:
    """The best list that takes a unit which good lists never take, or that leaves one which they always take."""
    lists = (army for army in best_first if _may_hold(space, army, use.faction) and use.taken in ("never", "always"))
    return next((army for army in lists if (use.name in dict(army)) == (use.taken == "never")), None)


def tested(use: UnitUse, alternative: ScoredList | None, to_match: float) -> UnitUse:
    """A unit counts as always taken only if the best list without it is shown to be worse."""
    if use.taken == "always" and alternative and alternative.high >= to_match:
        return use.model_copy(update={"taken": "sometimes"})
    return use.model_copy(update={"alternative": alternative})


def _weights(space: ListSpace, near_best: Sequence[ArmyList], mix: Mix) -> Floats:
    """Luck can make a list or two near-best. So a faction with no more, which the mix rarely holds, gets only that."""
    weights, factions = 1 / _neighbours(space.coordinates(near_best)), space.by_faction(near_best)
    weights, in_mix = weights / weights.sum(), np.array([mix.get(army, 0.0) for army in near_best])
    for own in factions if mix else ():
        if own.sum() <= _FEW_LISTS and in_mix[own].sum() < RARELY / len(space.factions or [None]):
            weights[own] = np.minimum(weights[own], in_mix[own])
    return np.asarray(weights)


def _may_hold(space: ListSpace, army: ArmyList, faction: str | None) -> bool:
    return faction is None or space.faction_of(army) in (None, faction)


def _spending(space: ListSpace, lists: Sequence[ArmyList], weights: Floats | None) -> Floats:
    spent = (np.ones(len(lists)) if weights is None else weights) @ space.shares(lists)
    return np.asarray(spent / (spent.sum() or 1))


def _neighbours(points: Floats) -> Floats:
    """How many lists are like each one, itself included.

    Lists that are alike count as one between them. Otherwise a unit's share would go by how many small variations of
    its lists the search happened to find.
    """
    return np.asarray(np.exp(-((points[:, None] - points) ** 2).sum(axis=2) / (2 * _ALIKE**2)).sum(axis=1))
