"""The starting hexes that no player chooses: those of units placed by hand, and of an army that is `listed`."""

from sim.engine.scenario import Fielded
from sim.games.memoir44.rules.hexes import COLUMNS, POSITIONS, ROWS, Position
from sim.games.memoir44.rules.terrain import Sites
from sim.games.memoir44.scenario.piece_schema import ArmName
from sim.games.memoir44.scenario.schema import PlacedUnit, Spec


def placed_at(unit: Fielded) -> Position | None:
    """The hex that the scenario itself gives a unit."""
    return unit.placed.position if isinstance(unit.placed, PlacedUnit) else None


def placed_by_hand(spec: Spec) -> dict[Position, int]:
    """The side of the unit on each hex."""
    return {at: unit.side for unit in spec.fielded() if (at := placed_at(unit))}


def arms_of_army(spec: Spec, side: int) -> list[ArmName]:
    return [spec.units[unit.type].arm for unit in spec.fielded() if unit.side == side and not unit.placed]


def army_zone(spec: Spec, side: int) -> list[Position]:
    """The free hexes of a side's half: row by row from its edge, and each row from the centre outwards."""
    edge, taken = 0 if spec.side_names[side] == spec.board.top else ROWS - 1, placed_by_hand(spec)
    free = [at for at in POSITIONS if abs(at[0] - edge) < ROWS // 2 and at not in taken]
    return sorted(free, key=lambda at: (abs(at[0] - edge), abs(at[1] - COLUMNS // 2)))


def listed_line(spec: Spec, sites: Sites, side: int) -> list[Position | None]:
    """Each unit of a side's army takes the first hex of the zone that it may stand on."""
    zone, line = army_zone(spec, side), list[Position | None]()
    for arm in arms_of_army(spec, side):
        line.append(next((at for at in zone if at not in line and arm not in sites[at].closed_to), None))
    return line


def fixed_places(spec: Spec, sites: Sites) -> dict[Position, int]:
    """The side of the unit on each hex that is held at the start of every battle."""
    listed = [side for side, given in enumerate(spec.sides.values()) if given.tactics.deployment == "listed"]
    return placed_by_hand(spec) | {at: side for side in listed for at in listed_line(spec, sites, side) if at}
