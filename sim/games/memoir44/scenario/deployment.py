"""Where units start."""

import itertools
from collections import Counter

from sim.engine.game import Data
from sim.engine.identity_cache import by_identity
from sim.engine.scenario import Army, Fielded
from sim.games.memoir44.ai.deployment_choice import Planner
from sim.games.memoir44.rules.hexes import Position
from sim.games.memoir44.rules.terrain import ARMS, Sites, sites_of
from sim.games.memoir44.scenario.fixed_places import arms_of_army, army_zone, listed_line, placed_at, placed_by_hand
from sim.games.memoir44.scenario.schema import Dropped, Spec

Deployment = list[tuple[Fielded, Position | None]]


def deployment(spec: Spec, sites: Sites) -> Deployment:
    """Where each unit starts, in the first set-up. Paratroops have no hex, nor has a unit with no room."""
    armies = [iter(set_ups(spec, sites, side, 1)[0]) for side in range(2)]
    return [(unit, placed_at(unit) if unit.placed else next(armies[unit.side])) for unit in spec.fielded()]


def set_ups(spec: Spec, sites: Sites, side: int, count: int) -> list[list[Position | None]]:
    """Up to so many ways to set up a side's `army`, each a hex for each of its units."""
    name = spec.side_names[side]
    if not any(spec.sides[name].army.values()):
        return [[]]
    if spec.sides[name].tactics.deployment == "listed":
        return [listed_line(spec, sites, side)]
    planner = Planner(spec, sites, side, army_zone(spec, side), placed_by_hand(spec))
    return planner.set_ups(arms_of_army(spec, side), count)


def placed_sides(spec: Spec) -> dict[str, Data]:
    sides: dict[str, Data] = {name: {"army": {}, "units": {}} for name in spec.sides}
    for unit, position in deployment(spec, sites_of(spec)):
        if position and not unit.placed:
            sides[spec.side_names[unit.side]]["units"][unit.id] = {"type": unit.type, "position": list(position)}
    for name, side in spec.sides.items():
        sides[name]["units"] |= {key: unit.model_dump(exclude_none=True) for key, unit in side.units.items()}
    return sides


def is_dropped(unit: Fielded) -> bool:
    return isinstance(unit.placed, Dropped)


@by_identity
def _own_hexes(spec: Spec, side: int) -> dict[Position, list[str]]:
    """Those of the units that a side places by hand, each with the arms that may start there."""
    sites, hexes = sites_of(spec), (at for at, whose in placed_by_hand(spec).items() if whose == side)
    return {at: [arm for arm in ARMS if sites[at].may_start(arm)] for at in hexes}


def muster(spec: Spec, side: int, army: Army) -> Data:
    """A generated army takes over the hexes of the side's own units, each kind in turn. The rest are deployed."""
    free, left, units = dict(_own_hexes(spec, side)), Counter(army), {}
    kinds = sorted(army) if spec.sides[spec.side_names[side]].tactics.deployment == "best" else list(army)
    for number, kind in itertools.product(range(1, max(army.values(), default=0) + 1), kinds):
        if left[kind] and (position := next((at for at in free if spec.units[kind].arm in free[at]), None)):
            del free[position]
            left[kind] -= 1
            units[f"{kind}_{number}"] = {"type": kind, "position": list(position)}
    return {"army": dict(+left), "units": units, "paradrop": {}}
