"""Passing men between two units of one arm."""

from sim.engine.recording import count, note
from sim.engine.state import Tables
from sim.games.napoleon.enums import Counter, EventKind
from sim.games.napoleon.rules.collision import BEARINGS, DETOURS, place_unit, resized
from sim.games.napoleon.rules.guards import keeps_tether
from sim.games.napoleon.state import Battle, Unit, side_at
from sim.jit import inline, kernel
from sim.tabletop.collision import has_room
from sim.tabletop.geometry import block_of, moved, touch
from sim.tabletop.steering import detour

_MAX_SHIFT = 20  # in centimetres


@inline
def most_transferable(battle: Battle, giver: Unit, receiver: Unit) -> int:
    """How many men could pass if the two were touching: the giver has a floor, and the receiver a ceiling."""
    if giver.arm != receiver.arm or giver.side != receiver.side or giver.number == receiver.number:
        return 0
    if giver.combats or receiver.combats or not side_at(battle, giver.side).has_merging:
        return 0
    return max(min(giver.men - giver.merge_floor, receiver.full_men - receiver.men), 0)


@kernel
def _make_room(battle: Battle, unit: Unit, men: int) -> bool:
    """A unit that grows shifts to the nearest place where it fits."""
    grown = resized(unit, men, unit.is_marching)
    is_tethered = keeps_tether(battle, unit, block_of(unit.at))
    for shift in range(_MAX_SHIFT + 1):
        for bearing in range(BEARINGS if shift else 1):
            ux, uy = detour(-grown.dx, -grown.dy, DETOURS, bearing)
            to = moved(grown, ux, uy, float(shift))
            if has_room(battle, unit, to) and (keeps_tether(battle, unit, to) or not is_tethered):
                place_unit(battle, unit, to)
                return True
    return False


@kernel
def merge(battle: Battle, tables: Tables, giver: Unit, receiver: Unit, wanted: int) -> None:
    """Pass as many of the men wanted as the rules allow. They take on the receiver's profile."""
    men = min(wanted, most_transferable(battle, giver, receiver))
    is_legal = men > 0 and touch(block_of(giver.at), block_of(receiver.at))
    if not (is_legal and _make_room(battle, receiver, receiver.men + men)):
        return
    place_unit(battle, giver, resized(giver, giver.men - men, giver.is_marching))
    giver.men -= men
    receiver.men += men
    count(battle.core, tables, Counter.MERGES, giver.side, 1)
    count(battle.core, tables, Counter.MEN_TRANSFERRED, giver.side, men)
    facts = men, giver.men, receiver.men, 0
    note(battle.core, tables, EventKind.MERGE, giver.side, giver.number, receiver.number, facts)
