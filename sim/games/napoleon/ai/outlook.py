"""What the heuristic player makes of the battle before it moves: what men are worth, and how hard to press."""

from sim.games.napoleon.enums import FACES, Arm, Stance
from sim.games.napoleon.rules.double_actions import orders_left
from sim.games.napoleon.state import Battle, Side, Unit, nth_unit, side_at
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
def _man_value(battle: Battle, unit: Unit, judge: int, future: float) -> float:
    """His points, and a share of what his unit could yet do. A command unit is worth the abilities that it has left."""
    owner, weights = side_at(battle, unit.side), battle.weights[judge]
    if unit.arm == Arm.COMMAND:
        orders = orders_left(owner) + owner.rerolls / weights.command_rerolls + weights.command_base
        return unit.share_per_man + weights.command_per_order * orders
    worth = (weights.infantry_worth, weights.cavalry_worth, weights.gun_worth)[unit.arm]
    men = unit.men if unit.arm == Arm.ARTILLERY else unit.full_men  # one gunner fires all of a gun's dice
    wavering = weights.wavering_value * unit.flees_on / FACES * (1 - unit.men / unit.full_men)
    return unit.share_per_man * (1 + wavering) + weights.any_man + future * worth / men


@kernel
def value_men(battle: Battle, judge: int) -> None:
    future = battle_left(battle, battle.weights[judge].worth_last_rounds) / battle.settings.unit_count
    for place in range(battle.sides[1].end):
        unit = nth_unit(battle, place)
        unit.ai.man_values[judge] = _man_value(battle, unit, judge, future)


@inline
def _guns_firing(battle: Battle, ours: Side) -> int:
    guns = 0
    for place in range(ours.first, ours.end):
        unit = nth_unit(battle, place)
        guns += (unit.arm == Arm.ARTILLERY) & (unit.ai.had_target != 0)
    return guns


@inline
def _infantry_share(battle: Battle, ours: Side) -> float:
    """The share of its points that is left in infantry which is free to advance."""
    share = 0.0
    for place in range(ours.first, ours.end):
        unit = nth_unit(battle, place)
        share += unit.men * unit.share_per_man * ((unit.arm == Arm.INFANTRY) & (unit.is_guard == 0))
    return share


@kernel
def set_aggression(battle: Battle, side: int) -> None:
    """A side that would win by waiting takes care and waits. One that would lose attacks, the more so near the end."""
    ours, theirs, weights = side_at(battle, side), side_at(battle, 1 - side), battle.weights[side]
    guns = (_guns_firing(battle, ours) - _guns_firing(battle, theirs)) / battle.settings.unit_count
    lead = theirs.share_lost - ours.share_lost + weights.gun_lead * guns * rounds_left(battle)
    scaled_lead = lead / (abs(lead) + weights.clear_lead)  # from -1 to 1
    lateness = 1 - battle_left(battle, weights.late_rounds)
    ours.tactics.caution *= 1 + weights.lead_caution * scaled_lead
    ours.cavalry_attacks = lead < 0 and _infantry_share(battle, ours) < weights.lone_cavalry
    if ours.tactics.stance == Stance.ADVANCE:
        late = weights.late_aggression * lateness * (lead <= 0)
        ours.aggression = max(1 - weights.lead_patience * scaled_lead + late, 0.0)
    else:
        ours.aggression = 0.0 if ours.tactics.stance == Stance.HOLD else -1.0
