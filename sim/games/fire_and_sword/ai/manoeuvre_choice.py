"""Which special manoeuvre the heuristic player wants of a unit."""

from sim.engine.state import NOBODY
from sim.games.fire_and_sword.ai.evaluation import is_shooter
from sim.games.fire_and_sword.enums import Arm, Manoeuvre, Obstacles
from sim.games.fire_and_sword.rules.constants import MAX_FRONTAGE_CHANGE
from sim.games.fire_and_sword.rules.formation import formed, may_be_within
from sim.games.fire_and_sword.rules.special_manoeuvres import ManoeuvreAction, may_split, mounting_manoeuvre, supplier
from sim.games.fire_and_sword.state import Battle, Unit, enemy_of, is_active, side_of, turns_left, unit_at, weights_of
from sim.jit import inline, kernel
from sim.tabletop.collision import has_room
from sim.tabletop.geometry import Quadrant, block_of, direction, quadrant


@inline
def _action(kind: Manoeuvre, number: int) -> ManoeuvreAction:
    return ManoeuvreAction(kind.value, number, 0.0, 0.0)


@inline
def needs_restocking(battle: Battle, unit: Unit) -> bool:
    is_low = weights_of(battle, unit).low_ammunition * unit.ammunition <= unit.full_ammunition > 0
    return is_low or unit.is_lancer != unit.has_lance


@kernel
def _is_threatened(battle: Battle, unit: Unit, edge: int, reach: float, by_horse: bool) -> bool:
    theirs = enemy_of(battle, unit)
    for number in range(theirs.first, theirs.end):
        enemy = unit_at(battle, number)
        is_threat = enemy.fights and is_active(enemy) and (enemy.speed.arm == Arm.HORSE or not by_horse)
        is_close = is_threat and may_be_within(enemy, unit.at.x, unit.at.y, reach)
        if is_close and quadrant(block_of(unit.at), enemy.at.x, enemy.at.y) == edge:
            return True
    return False


@kernel
def _facing_action(battle: Battle, unit: Unit, edge: int) -> ManoeuvreAction:
    """How to face an enemy on a flank or the rear. Only part of the unit turns if there is another enemy in front."""
    can_split = unit.speed.arm == Arm.FOOT and may_split(unit, edge)
    if can_split and _is_threatened(battle, unit, Quadrant.FRONT.value, weights_of(battle, unit).near_distance, False):
        return _action(Manoeuvre.TURN_PART, edge)
    if (edge == Quadrant.REAR and unit.turns_about) or unit.ranks == unit.frontage:
        return _action(Manoeuvre.TURN, edge if unit.turns_about or edge != Quadrant.REAR else Quadrant.RIGHT.value)
    reach = weights_of(battle, unit).reform_distance
    if reach and is_shooter(unit) and _is_threatened(battle, unit, Quadrant.FRONT.value, reach, False):
        return _action(Manoeuvre.NONE, 0)  # re-forming costs the shot
    enemy = unit_at(battle, unit.ai.enemy)
    ux, uy, _ = direction(enemy.at.x - unit.at.x, enemy.at.y - unit.at.y)
    return ManoeuvreAction(Manoeuvre.REFORM.value, min(unit.usual_frontage, unit.bases), ux, uy)


@inline
def _would_toggle_mounted(battle: Battle, unit: Unit) -> bool:
    """Whether to mount, dismount, limber or unlimber. It costs two turns in all, so only a long way is ridden."""
    plan, by_hand, weights = unit.ai, unit.speed.move, weights_of(battle, unit)
    if unit.speed.arm == Arm.GUN:
        if unit.mounted:
            return not plan.lacks_target or plan.distance < weights.near_distance
        is_slow = by_hand < weights.limber_speed or plan.distance - unit.weapon.maximum > weights.limber_moves * by_hand
        has_time = turns_left(battle) >= weights.limber_turns
        return plan.lacks_target and is_slow and plan.distance > weights.near_distance and has_time
    way = plan.distance - unit.weapon.long if plan.objective == NOBODY else plan.to_go
    if unit.mounted:
        return way <= 0 or plan.distance < unit.weapon.long
    is_far = way > weights.mount_moves * by_hand
    return is_far and unit.speeds[1].move > by_hand and plan.distance > weights.cavalry_distance


@kernel
def _restocking_action(battle: Battle, unit: Unit) -> ManoeuvreAction:
    if supplier(battle, unit, Manoeuvre.RESUPPLY.value) != NOBODY:
        return _action(Manoeuvre.RESUPPLY, 0)
    if unit.ammunition < unit.full_ammunition and unit.fallen_rounds:
        return _action(Manoeuvre.GATHER, 0)
    can_share = unit.ammunition < unit.full_ammunition and supplier(battle, unit, Manoeuvre.SHARE.value) != NOBODY
    return _action(Manoeuvre.SHARE if can_share else Manoeuvre.NONE, 0)


@inline
def firing_line(battle: Battle, unit: Unit) -> int:
    """The frontage that foot want when they stand and fire, since only the front rank does."""
    weights, usual = weights_of(battle, unit), min(unit.usual_frontage, unit.bases)
    if unit.speed.arm != Arm.FOOT or not is_shooter(unit) or unit.ai.distance > weights.line_distance:
        return usual
    may_stand = side_of(battle, unit).tactics.may_stand
    share = weights.line_countermarch * may_stand if unit.tactics.countermarch else weights.line_width
    return usual + int(share * (unit.bases - usual) + 0.5)


@kernel
def _widest_frontage(battle: Battle, unit: Unit, wanted: int) -> int:
    """The widest that one manoeuvre can reach, and that there is room for."""
    for frontage in range(min(wanted, unit.frontage + MAX_FRONTAGE_CHANGE), unit.frontage, -1):
        if has_room(battle, unit, formed(battle, block_of(unit.at), unit.bases, frontage)):
            return frontage
    return unit.frontage


@inline
def next_manoeuvre(battle: Battle, unit: Unit, is_staying: bool) -> ManoeuvreAction:
    """The most urgent manoeuvre. A unit that means to move on wants only those that help it on its way."""
    plan, weights = unit.ai, weights_of(battle, unit)
    if unit.mounting_cost and _would_toggle_mounted(battle, unit):
        return ManoeuvreAction(mounting_manoeuvre(unit), 0, 0.0, 0.0)
    if needs_restocking(battle, unit) and (is_staying or unit.ammunition == 0):
        action = _restocking_action(battle, unit)
        if action.kind != Manoeuvre.NONE:
            return action
    if not is_staying:
        return _action(Manoeuvre.CLEAR_OBSTACLES if unit.obstacles == Obstacles.SET else Manoeuvre.NONE, 0)
    enemy = unit_at(battle, plan.enemy)
    edge = quadrant(block_of(unit.at), enemy.at.x, enemy.at.y).value
    second, is_close = unit.second_front, plan.distance < max(weights.near_distance, unit.weapon.long)
    if edge != Quadrant.FRONT and edge != second and is_close:
        return _facing_action(battle, unit, edge)
    if second != Quadrant.FRONT and not _is_threatened(battle, unit, second, weights.second_front_distance, False):
        return _action(Manoeuvre.TURN_PART, Quadrant.FRONT.value)
    line = min(unit.usual_frontage, unit.bases)
    if unit.frontage < line:
        return _action(Manoeuvre.CHANGE_FRONTAGE, min(line, unit.frontage + MAX_FRONTAGE_CHANGE))
    can_set, reach = unit.obstacles == Obstacles.CARRIED and not unit.mounted, weights.cavalry_distance
    if can_set and (unit.obstacles_cover > 0 or _is_threatened(battle, unit, Quadrant.FRONT.value, reach, True)):
        return _action(Manoeuvre.SET_OBSTACLES, 0)
    line = firing_line(battle, unit)
    if line > unit.frontage and second == Quadrant.FRONT:
        line = _widest_frontage(battle, unit, line)
        return _action(Manoeuvre.CHANGE_FRONTAGE if line > unit.frontage else Manoeuvre.NONE, line)
    return _action(Manoeuvre.NONE, 0)
