"""The facts about a position from which search's value is fitted. `Weights` says what each means."""

import math
from typing import NamedTuple

from sim.engine.state import Tables
from sim.games.fire_and_sword.ai.estimates import frontal_lead, volley_wounds
from sim.games.fire_and_sword.ai.evaluation import nearest_enemy, strength_of
from sim.games.fire_and_sword.ai.weights import Features
from sim.games.fire_and_sword.enums import Arm, MoraleState, Order
from sim.games.fire_and_sword.rules.charges import takes_in_flank
from sim.games.fire_and_sword.rules.victory import held_points, loss_points
from sim.games.fire_and_sword.state import Battle, Stage, is_active, side_at, turns_left, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import length

_SMALL = 0.2  # a strength, added to keep a ratio finite


class _Army(NamedTuple):
    """Sums over a side's units. Those after `fleeing` count only the fighting units that are not in flight."""

    left: float
    fleeing: float
    strength: float
    shaken: float
    horse: float
    ordered: float
    fire: float
    charge: float
    flanks: float


@kernel
def _army(battle: Battle, side: int) -> _Army:
    ours = side_at(battle, side)
    left = fleeing = strength = shaken = horse = ordered = fire = charge = flanks = 0.0
    for number in range(ours.first, ours.end):
        unit = unit_at(battle, number)
        share = unit.is_present * unit.share * unit.wounds / unit.wounds_each
        left, fleeing = left + share, fleeing + share * (unit.morale_state == MoraleState.FLEEING)
        if unit.fights and is_active(unit):
            own, (nearest, distance) = strength_of(unit), nearest_enemy(battle, unit)
            enemy, strength = unit_at(battle, nearest), strength + own
            shaken += own * (unit.morale_state == MoraleState.DISORGANISED)
            horse += own * (unit.speed.arm == Arm.HORSE)
            ordered += own * (unit.order != Order.NONE)
            wound = enemy.is_present * enemy.power / enemy.wounds_each
            fire += wound * volley_wounds(unit, enemy, distance - unit.speed.move) * min(unit.ammunition, 3) / 3
            charge += wound * min(frontal_lead(battle, unit, enemy), enemy.wounds)
            is_in_reach = enemy.is_present and distance <= unit.speed.move + unit.speed.extra
            flanks += own * (is_in_reach and takes_in_flank(enemy, unit.at.x, unit.at.y))
    return _Army(left, fleeing, strength, shaken, horse, ordered, fire, charge, flanks)


@inline
def _control(battle: Battle, side: int, turns: int) -> float:
    """The objectives' victory points, each shared out by the strength that could reach it in time."""
    lead = 0.0
    for place in range(battle.settings.objective_count):
        objective, total, ours = battle.objectives[place], _SMALL, 0.0
        for number in range(battle.settings.unit_count):
            unit = unit_at(battle, number)
            way = length(objective.x - unit.at.x, objective.y - unit.at.y) - objective.radius - unit.at.half_depth
            nearness = max(1 - max(way, 0.0) / (unit.speed.move * turns + EPSILON), 0.0)
            pull = (unit.fights & is_active(unit)) * strength_of(unit) * nearness * nearness
            total, ours = total + pull, ours + (pull if unit.side == side else -pull)
        lead += objective.victory_points * ours / total
    return lead


@inline
def _rule_of_thumb(battle: Battle, side: int, held: int) -> float:
    """The lead in victory points, wounds and morale, as log-odds. Objectives count for more as the end nears."""
    weights = battle.weights[side]
    lead = held / (1 + turns_left(battle) * weights.value_discount)
    for number in range(battle.settings.unit_count):
        unit = unit_at(battle, number)
        disorder = weights.value_disorganised * (unit.morale_state == MoraleState.DISORGANISED)
        shaken = weights.value_fleeing if unit.morale_state == MoraleState.FLEEING else disorder
        left = unit.is_present * (1 - shaken) * unit.share * unit.wounds / unit.wounds_each
        lead += (battle.settings.loss_points + weights.value_army) * (left if unit.side == side else -left)
    lead += weights.value_order_point * side_at(battle, side).officers[0].points
    return math.copysign(math.log(1 + 2 * abs(lead) / weights.value_scale), lead)


@inline
def _order_points(battle: Battle, side: int) -> float:
    ours, points = side_at(battle, side), 0
    for place in range(ours.officer_count):
        points += ours.officers[place].rating
    return min(points / max(ours.fighters, 1), 1.0)


@kernel
def features(battle: Battle, tables: Tables, side: int) -> Features:
    (first, second), settings = held_points(battle), battle.settings
    is_new_turn = int(battle.stage == Stage.FIRST_BID)  # its number has yet to be counted
    held, turns = (first - second) * (1 - 2 * side), max(turns_left(battle) + 1 - is_new_turn, 1)
    stake = settings.loss_points + 1.0
    for place in range(settings.objective_count):
        stake += battle.objectives[place].victory_points
    ours, theirs, late = _army(battle, side), _army(battle, 1 - side), 1 / turns
    score = held + loss_points(battle, side) - loss_points(battle, 1 - side)
    losses, control = settings.loss_points / stake, _control(battle, side, turns) / stake
    both, early = ours.strength + theirs.strength + _SMALL, 1 - 0.8 * late
    strength = math.log((ours.strength + _SMALL) / (theirs.strength + _SMALL))
    surprise = int(side_at(battle, side).is_surprised) - int(side_at(battle, 1 - side).is_surprised)
    return Features(
        lead=_rule_of_thumb(battle, side, held),
        score=score / (abs(score) + 1) * late,
        losses=losses * (ours.left - theirs.left),
        losses_late=losses * (ours.left - theirs.left) * late,
        flight=ours.fleeing - theirs.fleeing,
        held=held / stake,
        held_late=held / stake * late,
        control=control,
        control_late=control * late,
        strength=strength * early,
        numbers=strength * early * math.log(1 + both),
        disorder=(ours.shaken - theirs.shaken) / both,
        horse=(ours.horse - theirs.horse) / both * early,
        orders=(ours.ordered - theirs.ordered) / both,
        fire=(ours.fire - theirs.fire) / both * early,
        charge=(ours.charge - theirs.charge) / both * early,
        flanks=(ours.flanks - theirs.flanks) / both,
        surprise=float(surprise * (battle.core.turn + is_new_turn == 1)),
        command=(_order_points(battle, side) - _order_points(battle, 1 - side)) * early,
    )
