"""Which special manoeuvre the heuristic player wants of a unit."""

from sim.engine.state import NOBODY
from sim.games.fire_and_sword.ai.reactions import turns_left
from sim.games.fire_and_sword.enums import Arm, Manoeuvre, Obstacles
from sim.games.fire_and_sword.rules.formation import is_near
from sim.games.fire_and_sword.rules.special_manoeuvres import Drill, change_of_seat, may_split, supplier
from sim.games.fire_and_sword.state import Battle, Unit, enemy_of, is_steady, unit_at
from sim.jit import inline, kernel
from sim.tabletop.geometry import Quadrant, block_of, direction, quadrant

CLOSE = 25.0  # an enemy so near must be faced
_HORSE_REACH = 45.0


@inline
def _drill(kind: Manoeuvre, number: int) -> Drill:
    return Drill(kind.value, number, 0.0, 0.0)


@inline
def is_running_short(unit: Unit) -> bool:
    return 3 * unit.ammunition <= unit.full_ammunition > 0 or unit.is_lancer != unit.has_lance


@kernel
def _is_threatened(battle: Battle, unit: Unit, edge: int, reach: float, by_horse: bool) -> bool:
    theirs = enemy_of(battle, unit)
    for number in range(theirs.first, theirs.end):
        enemy = unit_at(battle, number)
        is_threat = enemy.fights and is_steady(enemy) and (enemy.gait.arm == Arm.HORSE or not by_horse)
        is_close = is_threat and is_near(enemy, unit.at.x, unit.at.y, reach)
        if is_close and quadrant(block_of(unit.at), enemy.at.x, enemy.at.y) == edge:
            return True
    return False


@kernel
def _facing_up(battle: Battle, unit: Unit, edge: int) -> Drill:
    """To an enemy off one of its other edges: with part of the unit if there is another in front."""
    can_split = unit.gait.arm == Arm.FOOT and may_split(unit, edge)
    if can_split and _is_threatened(battle, unit, Quadrant.FRONT.value, CLOSE, False):
        return _drill(Manoeuvre.TURN_PART, edge)
    if (edge == Quadrant.REAR and unit.turns_about) or unit.ranks == unit.frontage:
        return _drill(Manoeuvre.TURN, edge if unit.turns_about or edge != Quadrant.REAR else Quadrant.RIGHT.value)
    enemy = unit_at(battle, unit.plan.enemy)
    ux, uy, _ = direction(enemy.at.x - unit.at.x, enemy.at.y - unit.at.y)
    return Drill(Manoeuvre.REFORM.value, min(unit.usual_frontage, unit.bases), ux, uy)


@inline
def _would_change_seat(battle: Battle, unit: Unit) -> bool:
    """Getting on and off costs two turns, so only a long way is ridden."""
    plan, by_hand = unit.plan, unit.gait.move
    if unit.gait.arm == Arm.GUN:
        if unit.mounted:
            return not plan.is_blind or plan.distance < CLOSE
        is_slow = by_hand < 5 or plan.distance - unit.weapon.maximum > 2 * by_hand
        return plan.is_blind and is_slow and plan.distance > CLOSE and turns_left(battle) >= 3
    way = plan.distance - unit.weapon.long if plan.objective == NOBODY else plan.journey
    if unit.mounted:
        return way <= 0 or plan.distance < unit.weapon.long
    return way > 4 * by_hand and unit.other_gait.move > by_hand and plan.distance > _HORSE_REACH


@kernel
def _restocking(battle: Battle, unit: Unit) -> Drill:
    if supplier(battle, unit, Manoeuvre.RESUPPLY.value) != NOBODY:
        return _drill(Manoeuvre.RESUPPLY, 0)
    if unit.ammunition < unit.full_ammunition and unit.fallen_rounds:
        return _drill(Manoeuvre.GATHER, 0)
    can_share = unit.ammunition < unit.full_ammunition and supplier(battle, unit, Manoeuvre.SHARE.value) != NOBODY
    return _drill(Manoeuvre.SHARE if can_share else Manoeuvre.NONE, 0)


@inline
def next_chore(battle: Battle, unit: Unit, is_staying: bool) -> Drill:
    """The most pressing one. A unit that means to move on wants only those that help it on its way."""
    plan = unit.plan
    if unit.mounting_cost and _would_change_seat(battle, unit):
        return Drill(change_of_seat(unit), 0, 0.0, 0.0)
    if is_running_short(unit) and (is_staying or unit.ammunition == 0):
        drill = _restocking(battle, unit)
        if drill.kind != Manoeuvre.NONE:
            return drill
    if not is_staying:
        return _drill(Manoeuvre.CLEAR_OBSTACLES if unit.obstacles == Obstacles.SET else Manoeuvre.NONE, 0)
    enemy = unit_at(battle, plan.enemy)
    edge = quadrant(block_of(unit.at), enemy.at.x, enemy.at.y).value
    if edge != Quadrant.FRONT and edge != unit.second_front and plan.distance < max(CLOSE, unit.weapon.long):
        return _facing_up(battle, unit, edge)
    if unit.second_front != Quadrant.FRONT and not _is_threatened(battle, unit, unit.second_front, 1.5 * CLOSE, False):
        return _drill(Manoeuvre.TURN_PART, Quadrant.FRONT.value)
    if unit.frontage < min(unit.usual_frontage, unit.bases):
        return _drill(Manoeuvre.CHANGE_FRONTAGE, min(unit.usual_frontage, unit.bases, unit.frontage + 2))
    if unit.obstacles == Obstacles.CARRIED and not unit.mounted:
        is_worth_it = unit.obstacles_cover > 0 or _is_threatened(battle, unit, Quadrant.FRONT.value, _HORSE_REACH, True)
        return _drill(Manoeuvre.SET_OBSTACLES if is_worth_it else Manoeuvre.NONE, 0)
    return _drill(Manoeuvre.NONE, 0)
