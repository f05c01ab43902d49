"""What the heuristic player makes of the battle before it moves: what men are worth, and how hard to press."""

from typing import NamedTuple

from sim.games.napoleon.ai.weights import Weights
from sim.games.napoleon.enums import FACES, Arm, Stance
from sim.games.napoleon.rules.double_actions import orders_left
from sim.games.napoleon.state import Battle, Side, Unit, nth_unit, side_at, standing_count
from sim.jit import inline, kernel


@inline
def rounds_left(battle: Battle) -> int:
    """After the one that is being played, or has just been."""
    return battle.settings.last_turn - battle.core.turn


@inline
def battle_left(battle: Battle, last_rounds: float) -> float:
    """From 1 down to 0 as the end nears, by either side's losses or over so many last rounds."""
    losses = max(battle.sides[0].share_lost, battle.sides[1].share_lost)
    return max(min(rounds_left(battle) / last_rounds, 1 - losses / battle.settings.break_at), 0.0)


@inline
def _man_value(battle: Battle, unit: Unit, weights: Weights, future: float) -> float:
    """His points, and a share of what his unit could yet do. A command unit is worth the abilities that it has left."""
    owner = side_at(battle, unit.side)
    if unit.arm == Arm.COMMAND:
        orders = orders_left(owner) + owner.rerolls / weights.command_rerolls + weights.command_base
        return unit.share_per_man + weights.command_per_order * orders
    worth = (weights.infantry_worth, weights.cavalry_worth, weights.gun_worth)[unit.arm]
    men = unit.men if unit.arm == Arm.ARTILLERY else unit.full_men  # one gunner fires all of a gun's dice
    wavering = weights.wavering_value * (unit.flees_on * (unit.full_men - unit.men) / (FACES * unit.full_men))
    return unit.share_per_man * (1 + wavering) + weights.any_man + future * worth * (1 / men)


@inline
def _future(battle: Battle, weights: Weights) -> float:
    return battle_left(battle, weights.worth_last_rounds) / battle.settings.unit_count


@kernel
def value_men(battle: Battle) -> None:
    """Each side values all the men by its own weights."""
    first, second = battle.weights[0], battle.weights[1]
    futures = _future(battle, first), _future(battle, second)
    for place in range(standing_count(battle)):
        unit = nth_unit(battle, place)
        values = _man_value(battle, unit, first, futures[0]), _man_value(battle, unit, second, futures[1])
        unit.ai.man_values[0], unit.ai.man_values[1] = values


class Forces(NamedTuple):
    """What a side has left. A unit of infantry or cavalry counts by the share of its men that it still has."""

    infantry: float  # without guards, which are not free to advance
    cavalry: float
    guns: int
    guns_firing: int


@kernel
def forces_of(battle: Battle, ours: Side) -> Forces:
    infantry = cavalry = 0.0
    guns = guns_firing = 0
    for place in range(ours.first, ours.end):
        unit = nth_unit(battle, place)
        is_free_infantry, is_gun = (unit.arm == Arm.INFANTRY) & (unit.is_guard == 0), unit.arm == Arm.ARTILLERY
        strength = unit.men / unit.full_men
        infantry += strength * is_free_infantry
        cavalry += strength * (unit.arm == Arm.CAVALRY)
        guns += is_gun
        guns_firing += is_gun & (unit.ai.had_target != 0)
    return Forces(infantry, cavalry, guns, guns_firing)


@inline
def _boldness(weights: Weights, own: Forces, enemy: Forces) -> float:
    """Cavalry that outnumbers the guns' escort, and has little infantry to wait for, does better to ride at them."""
    rest = own.infantry + enemy.infantry + enemy.cavalry + weights.gun_odds * enemy.guns
    odds = own.cavalry / max(rest, 1.0)
    return min(max(weights.boldness * (odds - weights.bold_odds), 0.0), 1.0)


@kernel
def set_aggression(battle: Battle, side: int, own: Forces, enemy: Forces) -> None:
    """A side that would win by waiting takes care and waits. One that would lose attacks, the more so near the end."""
    ours, theirs, weights = side_at(battle, side), side_at(battle, 1 - side), battle.weights[side]
    guns = (own.guns_firing - enemy.guns_firing) / battle.settings.unit_count
    lead = theirs.share_lost - ours.share_lost + weights.gun_lead * guns * rounds_left(battle)
    scaled_lead = lead / (abs(lead) + weights.clear_lead)  # from -1 to 1
    lateness = 1 - battle_left(battle, weights.late_rounds)
    ours.tactics.caution *= 1 + weights.lead_caution * scaled_lead
    ours.boldness = _boldness(weights, own, enemy)
    if ours.tactics.stance == Stance.ADVANCE:
        late = weights.late_aggression * lateness * (lead <= 0)
        ours.aggression = max(1 - weights.lead_patience * scaled_lead + late, 0.0)
    else:
        ours.aggression = 0.0 if ours.tactics.stance == Stance.HOLD else -1.0
