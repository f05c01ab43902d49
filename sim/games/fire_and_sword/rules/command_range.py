"""Which officers can command a unit, and how far they are from it."""

from sim.engine.state import NOBODY
from sim.games.fire_and_sword.enums import Rank
from sim.games.fire_and_sword.rules.constants import COMMAND_RANGE
from sim.games.fire_and_sword.state import Battle, Officer, Unit, is_active, officer_at, side_of, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import block_of, distance_to, gap


@inline
def is_in_command(battle: Battle, officer: Officer) -> bool:
    return officer.unit == NOBODY or is_active(unit_at(battle, officer.unit))


@inline
def _bands_in(distance: float) -> int:
    return int((distance - EPSILON) * (1 / COMMAND_RANGE)) + 1


@kernel
def _bands_between(officer: Unit, unit: Unit) -> int:
    """Bounds from the officer's centre nearly always agree, which saves measuring the exact gap."""
    distance = distance_to(block_of(unit.at), officer.at.x, officer.at.y)
    most = _bands_in(max(distance - min(officer.at.half_width, officer.at.half_depth), 0.0))
    is_settled = most == _bands_in(max(distance - officer.radius, 0.0))
    return most if is_settled else _bands_in(gap(block_of(officer.at), block_of(unit.at)))


@inline
def command_bands(battle: Battle, officer: Officer, unit: Unit) -> int:
    """An officer's distance from a unit in bands of 20 cm, rounded up; at least 1."""
    return 1 if officer.unit == NOBODY else _bands_between(unit_at(battle, officer.unit), unit)


@inline
def may_command(battle: Battle, place: int, unit: Unit) -> bool:
    """A colonel commands only his own regiment, and himself."""
    officer = officer_at(side_of(battle, unit), place)
    is_his = officer.rank != Rank.COLONEL or unit.colonel == place or unit.number == officer.unit
    return is_his and is_in_command(battle, officer)
