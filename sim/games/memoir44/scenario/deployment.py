"""Where units start."""

import itertools
from collections import Counter

from sim.engine.game import Data
from sim.engine.scenario import Army, Fielded
from sim.games.memoir44.rules.hexes import POSITIONS, ROWS, Position
from sim.games.memoir44.rules.terrain import Sites, sites_of
from sim.games.memoir44.scenario.schema import Dropped, PlacedUnit, Spec

Deployment = list[tuple[Fielded, Position | None]]


def deployment(spec: Spec, sites: Sites) -> Deployment:
    """Where each unit starts. Paratroops have no hex, and nor has a unit for which there is no room.

    The units of an `army` fill their side's half from its edge, each row from the centre outwards.
    """
    units = list(spec.fielded())
    taken = set(map(placed_at, units))

    def place(unit: Fielded) -> Position | None:
        if unit.placed:
            return placed_at(unit)
        edge = 0 if spec.side_names[unit.side] == spec.board.top else ROWS - 1
        arm = spec.units[unit.type].arm
        free = [at for at in POSITIONS if abs(at[0] - edge) < 4 and at not in taken and arm not in sites[at].closed_to]
        best = min(free, key=lambda at: (abs(at[0] - edge), abs(at[1] - 12)), default=None)
        taken.update([best] if best else [])
        return best

    return [(unit, place(unit)) for unit in units]


def placed_at(unit: Fielded) -> Position | None:
    """The hex that the scenario itself gives a unit."""
    return unit.placed.position if isinstance(unit.placed, PlacedUnit) else None


def is_dropped(unit: Fielded) -> bool:
    return isinstance(unit.placed, Dropped)


def muster(spec: Spec, side: int, army: Army) -> Data:
    """A generated army takes over the hexes of the side's own units, each kind in turn. The rest line its edge."""
    sites, left, units = sites_of(spec), Counter(army), {}
    free = [at for unit in spec.fielded() if unit.side == side and (at := placed_at(unit))]
    for number, kind in itertools.product(range(1, max(army.values(), default=0) + 1), army):
        position = next((at for at in free if sites[at].may_start(spec.units[kind].arm)), None)
        if left[kind] and position:
            free.remove(position)
            left[kind] -= 1
            units[f"{kind}_{number}"] = {"type": kind, "position": list(position)}
    return {"army": dict(+left), "units": units, "paradrop": {}}
