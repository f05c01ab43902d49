"""Which officer pays for a rally, a boost or a delay, and how many order points the player can spare."""

from sim.engine.state import NOBODY
from sim.games.fire_and_sword.rules.command_range import command_bands, may_command
from sim.games.fire_and_sword.state import Battle, Unit, officer_at, side_at, side_of, turns_left
from sim.jit import inline, kernel


@kernel
def _richest_nearby(battle: Battle, unit: Unit) -> int:
    side, best, most = side_of(battle, unit), NOBODY, 0
    for place in range(side.officer_count):
        officer = side.officers[place]
        if officer.points > most and may_command(battle, place, unit) and command_bands(battle, officer, unit) == 1:
            best, most = place, officer.points
    return best


@inline
def paying_officer(battle: Battle, unit: Unit) -> int:
    """The index of the officer within 20 cm who has most points to spend on a unit, or `NOBODY`."""
    side = side_of(battle, unit)
    if side.officer_count == 1 and side.officers[0].points == 0:
        return NOBODY
    return _richest_nearby(battle, unit) if side.has_officers else 0


@inline
def available_points(battle: Battle, unit: Unit) -> int:
    place = paying_officer(battle, unit)
    return 0 if place == NOBODY else officer_at(side_of(battle, unit), place).points


@inline
def kept_for_bid(battle: Battle, side: int) -> int:
    return side_at(battle, side).tactics.bid * (battle.settings.bids_leftovers and turns_left(battle) > 0)


@inline
def spare_points(battle: Battle, unit: Unit) -> int:
    return max(available_points(battle, unit) - kept_for_bid(battle, unit.side), 0)
