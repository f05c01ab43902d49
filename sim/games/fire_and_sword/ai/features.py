"""The facts about a position from which search's value is fitted. `Weights` says what each means."""

import math
from typing import NamedTuple

from sim.engine.state import Tables
from sim.games.fire_and_sword.ai.estimates import frontal_lead, volley_wounds
from sim.games.fire_and_sword.ai.evaluation import is_shooter, nearest_enemy, strength_of
from sim.games.fire_and_sword.ai.weights import Features
from sim.games.fire_and_sword.enums import Arm, MoraleState, Order
from sim.games.fire_and_sword.rules.charges import takes_in_flank
from sim.games.fire_and_sword.rules.command_range import is_in_command
from sim.games.fire_and_sword.rules.order_points import order_cost
from sim.games.fire_and_sword.rules.victory import held_points, loss_points
from sim.games.fire_and_sword.state import Battle, Stage, Unit, is_active, side_at, turns_left, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import length

_SMALL = 0.2  # a strength, added to keep a ratio finite
_FEW_WOUNDS = 2.4  # the same in wounds
_OUT_OF_COMMAND = 4  # an order that costs this much is hardly ever given


class _Army(NamedTuple):
    """Sums over a side's units. Those after `fleeing` count only the fighting units that are not in flight."""

    left: float
    fleeing: float
    wounds: float
    strength: float
    shaken: float
    horse: float
    shot: float
    pikes: float
    guns: float
    ordered: float
    stranded: float
    needs: float


class _Threats(NamedTuple):
    """What a side's units could do to their nearest enemies, in strength."""

    fire: float
    charge: float
    charge_now: float
    flanks: float


@inline
def _strength(unit: Unit) -> float:
    """Unlike `strength_of`, it counts spare wounds."""
    return unit.power * unit.wounds / unit.wounds_each


@kernel
def _army(battle: Battle, side: int) -> _Army:
    ours = side_at(battle, side)
    left = fleeing = wounds = strength = shaken = horse = shot = pikes = guns = ordered = stranded = needs = 0.0
    for number in range(ours.first, ours.end):
        unit = unit_at(battle, number)
        share = unit.is_present * unit.share * unit.wounds / unit.wounds_each
        left, fleeing = left + share, fleeing + share * (unit.morale_state == MoraleState.FLEEING)
        if unit.fights and is_active(unit):
            own, arm, is_shaken = _strength(unit), unit.speed.arm, unit.morale_state == MoraleState.DISORGANISED
            wounds, strength, shaken = wounds + unit.wounds, strength + own, shaken + own * is_shaken
            horse, guns = horse + own * (arm == Arm.HORSE), guns + own * (arm == Arm.GUN)
            shot, pikes = shot + own * ((arm == Arm.FOOT) & is_shooter(unit)), pikes + own * unit.has_pikes
            needs += int(unit.order == Order.NONE) + is_shaken
            if unit.order != Order.NONE:
                ordered += own
            else:
                stranded += own * (min(order_cost(battle, max(unit.colonel, 0), unit), _OUT_OF_COMMAND) - 1)
    return _Army(left, fleeing, wounds, strength, shaken, horse, shot, pikes, guns, ordered, stranded, needs)


@kernel
def _threats(battle: Battle, side: int) -> _Threats:
    ours = side_at(battle, side)
    fire = charge = charge_now = flanks = 0.0
    for number in range(ours.first, ours.end):
        unit = unit_at(battle, number)
        if unit.fights and is_active(unit):
            nearest, distance = nearest_enemy(battle, unit)
            enemy = unit_at(battle, nearest)
            wound = enemy.is_present * enemy.power / enemy.wounds_each
            fire += wound * volley_wounds(unit, enemy, distance - unit.speed.move) * min(unit.ammunition, 3) / 3
            lead = wound * min(frontal_lead(battle, unit, enemy), enemy.wounds)
            is_in_reach = enemy.is_present and distance <= unit.speed.move + unit.speed.extra
            charge, charge_now = charge + lead, charge_now + lead * is_in_reach
            flanks += _strength(unit) * (is_in_reach and takes_in_flank(enemy, unit.at.x, unit.at.y))
    return _Threats(fire, charge, charge_now, flanks)


@inline
def _control(battle: Battle, side: int, turns: int) -> tuple[float, float]:
    """Two leads in the objectives' victory points.

    In the first, each is shared out by the strength that could reach it in time. In the second, one unit is enough.
    """
    by_strength = by_reach = 0.0
    for place in range(battle.settings.objective_count):
        objective, total, lead, our_reach, their_reach = battle.objectives[place], _SMALL, 0.0, 0.0, 0.0
        for number in range(battle.settings.unit_count):
            unit = unit_at(battle, number)
            way = length(objective.x - unit.at.x, objective.y - unit.at.y) - objective.radius - unit.at.half_depth
            nearness = max(1 - max(way, 0.0) / (unit.speed.move * turns + EPSILON), 0.0)
            nearness *= unit.fights & is_active(unit)
            pull, reach = strength_of(unit) * nearness * nearness, min(2 * nearness, 1.0) * (unit.speed.arm != Arm.GUN)
            total += pull
            if unit.side == side:
                lead, our_reach = lead + pull, max(our_reach, reach)
            else:
                lead, their_reach = lead - pull, max(their_reach, reach)
        by_strength += objective.victory_points * lead / total
        by_reach += objective.victory_points * (our_reach - their_reach)
    return by_strength, by_reach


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
def _order_points(battle: Battle, side: int) -> int:
    ours, points = side_at(battle, side), 0
    for place in range(ours.officer_count):
        points += ours.officers[place].rating * is_in_command(battle, ours.officers[place])
    return points


@inline
def _log_ratio(ours: float, theirs: float, small: float) -> float:
    return math.log((ours + small) / (theirs + small))


@kernel
def features(battle: Battle, tables: Tables, side: int) -> Features:
    (first, second), settings = held_points(battle), battle.settings
    is_new_turn = int(battle.stage == Stage.FIRST_BID)  # its number has yet to be counted
    held, turns = (first - second) * (1 - 2 * side), max(turns_left(battle) + 1 - is_new_turn, 1)
    stake = settings.loss_points + 1.0
    for place in range(settings.objective_count):
        stake += battle.objectives[place].victory_points
    ours, theirs, late = _army(battle, side), _army(battle, 1 - side), 1 / turns
    made, faced = _threats(battle, side), _threats(battle, 1 - side)
    score = held + loss_points(battle, side) - loss_points(battle, 1 - side)
    losses, (control, reach) = settings.loss_points / stake, _control(battle, side, turns)
    both, early = ours.strength + theirs.strength + _SMALL, 1 - 0.8 * late
    strength = _log_ratio(ours.strength, theirs.strength, _SMALL)
    surprise = int(side_at(battle, side).is_surprised) - int(side_at(battle, 1 - side).is_surprised)
    our_points, their_points = _order_points(battle, side), _order_points(battle, 1 - side)
    our_units, their_units = max(side_at(battle, side).fighters, 1), max(side_at(battle, 1 - side).fighters, 1)
    return Features(
        lead=_rule_of_thumb(battle, side, held),
        score=score / (abs(score) + 1) * late,
        losses=losses * (ours.left - theirs.left),
        losses_late=losses * (ours.left - theirs.left) * late,
        flight=ours.fleeing - theirs.fleeing,
        flight_late=losses * (ours.fleeing - theirs.fleeing) * late,
        flight_small=(ours.fleeing - theirs.fleeing) / (1 + both),
        held=held / stake,
        held_late=held / stake * late,
        control=control / stake,
        control_late=control / stake * late,
        reach=reach / stake * late,
        strength=strength * early,
        numbers=strength * early * math.log(1 + both),
        share=(ours.strength - theirs.strength) / both * early,
        wounds=_log_ratio(ours.wounds, theirs.wounds, _FEW_WOUNDS) * early,
        disorder=(ours.shaken - theirs.shaken) / both,
        horse=(ours.horse - theirs.horse) / both * early,
        shot=(ours.shot - theirs.shot) / both * early,
        pikes=(ours.pikes - theirs.pikes) / both * early,
        guns=(ours.guns - theirs.guns) / both * early,
        orders=(ours.ordered - theirs.ordered) / both,
        stranded=(ours.stranded - theirs.stranded) / both * early,
        fire=(made.fire - faced.fire) / both * early,
        charge=(made.charge - faced.charge) / both * early,
        charge_now=losses * (made.charge_now - faced.charge_now) / both * early,
        flanks=(made.flanks - faced.flanks) / both,
        surprise=float(surprise * (battle.core.turn + is_new_turn == 1)),
        command=(min(our_points / our_units, 1.0) - min(their_points / their_units, 1.0)) * early,
        points=(our_points - their_points) / both * early,
        shortage=max(ours.needs - our_points, 0) / our_units - max(theirs.needs - their_points, 0) / their_units,
    )
