"""The players' small decisions, which the rules ask for as they arise."""

from sim.engine.players import pick_any, plays_at_random
from sim.engine.state import NOBODY
from sim.games.fire_and_sword.enums import MOST_BOOST, Arm
from sim.games.fire_and_sword.rules.command import points_at_hand
from sim.games.fire_and_sword.state import Battle, Unit, side_at, side_of
from sim.jit import inline, kernel

_KEPT_FROM_RALLIES = 3  # the orders are still to be paid for


@inline
def turns_left(battle: Battle) -> int:
    """After this one."""
    return battle.rules.last_turn - battle.core.turn


@inline
def is_random(battle: Battle, unit: Unit) -> bool:
    return plays_at_random(battle.core, unit.side)


@inline
def by_chance(battle: Battle) -> bool:
    return pick_any(battle.core, 2) == 1


@inline
def kept_for_bid(battle: Battle, side: int) -> int:
    return side_at(battle, side).tactics.bid * (battle.rules.bids_leftovers and turns_left(battle) > 0)


@inline
def spare_points(battle: Battle, unit: Unit) -> int:
    return max(points_at_hand(battle, unit) - kept_for_bid(battle, unit.side), 0)


@kernel
def any_boost(battle: Battle, unit: Unit) -> int:
    return pick_any(battle.core, min(points_at_hand(battle, unit), MOST_BOOST) + 1)


@inline
def morale_boost(battle: Battle, unit: Unit, needed: int, is_rally: bool) -> int:
    if is_random(battle, unit):
        return any_boost(battle, unit)
    if not side_of(battle, unit).tactics.boosts_morale:
        return 0
    return max(min(spare_points(battle, unit) - _KEPT_FROM_RALLIES * is_rally, 9 - needed), 0)


@inline
def melee_boost(battle: Battle, unit: Unit) -> int:
    """A point does more for the Morale test that may follow, so the heuristic player never boosts a blow."""
    return any_boost(battle, unit) if is_random(battle, unit) else 0


@inline
def would_evade(battle: Battle, unit: Unit, charger: Unit) -> bool:
    """Light horse stand only against an enemy with far fewer dice."""
    if is_random(battle, unit):
        return by_chance(battle)
    return 2 * charger.bases * charger.melee > unit.bases * unit.melee


@inline
def would_pursue(battle: Battle, unit: Unit) -> bool:
    """Foot do not leave an objective to do it, and at the very end nor do horse."""
    if is_random(battle, unit):
        return by_chance(battle)
    is_holding = unit.plan.objective != NOBODY and unit.plan.journey == 0
    is_needed = is_holding and (unit.gait.arm != Arm.HORSE or turns_left(battle) == 0)
    return side_of(battle, unit).tactics.pursue and not is_needed


@inline
def first_to_order(battle: Battle) -> int:
    """The winner of the initiative would rather see the enemy's rallies before his own orders."""
    is_winner = plays_at_random(battle.core, battle.initiative) and by_chance(battle)
    return battle.initiative if is_winner else 1 - battle.initiative


@inline
def first_to_resolve(battle: Battle) -> int:
    """The unit with which the winner of the initiative starts each step of combat: his own first one."""
    if plays_at_random(battle.core, battle.initiative):
        return pick_any(battle.core, battle.rules.unit_count)
    return side_at(battle, battle.initiative).first
