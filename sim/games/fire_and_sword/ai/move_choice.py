"""How the heuristic player moves a unit, with the order that it has."""

from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.ai.evaluation import best_charge, is_shooter, look_round
from sim.games.fire_and_sword.ai.manoeuvre_choice import CLOSE, next_chore
from sim.games.fire_and_sword.ai.positioning import customer, is_staying, seeks_enemy, stand_off
from sim.games.fire_and_sword.ai.reactions import turns_left
from sim.games.fire_and_sword.enums import SMALL_SHIFT, Arm, Manoeuvre, Order, Rank, Spirit
from sim.games.fire_and_sword.rules.charges import begin_charge
from sim.games.fire_and_sword.rules.formation import BERTH, find_lane
from sim.games.fire_and_sword.rules.movement import advance, change_frontage, lane_ahead, ride, take_lane, turn, wheel
from sim.games.fire_and_sword.rules.special_manoeuvres import MANOEUVRES_A_TURN, manoeuvre
from sim.games.fire_and_sword.state import Battle, Unit, enemy_of, side_of, unit_at
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import Quadrant, block_of, direction, quadrant, rotated, to_local

_SECOND_BEST = 2.0  # how much worse a charge may have become since it was ordered
_FAR = 45.0  # beyond this the enemy is no reason to keep a line, or a friend's shot
_FOOTHOLD = 3.0  # how far onto an objective a unit goes
_BEHIND = 9.0  # where an officer keeps, from the middle of his units
_DETOUR_COS, _DETOUR_SIN = 0.8, 0.6


@kernel
def _wheel_to(battle: Battle, tables: Tables, unit: Unit, right: float, ahead: float) -> None:
    """To a direction in the unit's own frame: forward if there is room, and else backward."""
    ux, uy, _ = direction(right * unit.at.dy + ahead * unit.at.dx, ahead * unit.at.dy - right * unit.at.dx)
    for backward in (False, True):
        if wheel(battle, tables, unit, ux, uy, backward):
            return


@kernel
def _head_for(battle: Battle, tables: Tables, unit: Unit, x: float, y: float, slack: float) -> None:
    """Wheels are dear, so it turns only until its path comes within `slack` of a point."""
    right, ahead = to_local(block_of(unit.at), x, y)
    if ahead < -abs(right):
        turn(battle, tables, unit, Quadrant.REAR.value)
    elif abs(right) > 2 * abs(ahead) + slack + unit.at.half_width and unit.ranks == unit.frontage:
        turn(battle, tables, unit, Quadrant.RIGHT.value if right > 0 else Quadrant.LEFT.value)
    right, ahead = to_local(block_of(unit.at), x, y)
    if ahead <= 0:
        _wheel_to(battle, tables, unit, right, ahead)
    elif abs(right) > slack + unit.at.half_width / 2:
        _wheel_to(battle, tables, unit, right - (0.7 if right > 0 else -0.7) * slack, ahead)


@kernel
def _press_on(battle: Battle, tables: Tables, unit: Unit, distance: float, goal: int) -> None:
    """Straight ahead, or round a friend or bad ground that would stop it well short."""
    at, wanted = unit.at, min(distance, unit.doings.move_left)
    if wanted <= EPSILON:
        return
    through = unit.plan.distance > _FAR or turns_left(battle) == 0
    lane = lane_ahead(battle, unit, wanted, through)
    is_baulked = lane.met == NOBODY or (lane.met != goal and unit_at(battle, lane.met).side == unit.side)
    if is_baulked and lane.run < wanted / 2 and distance - lane.run > _FOOTHOLD:
        best, most = 0.0, lane.run + _FOOTHOLD
        for aside in (_DETOUR_SIN, -_DETOUR_SIN):
            ux, uy = rotated(at.dx, at.dy, aside, _DETOUR_COS)
            run = find_lane(battle, unit, ux, uy, wanted, BERTH, through).run
            if run > most:
                best, most = aside, run
        if best:
            _wheel_to(battle, tables, unit, best, _DETOUR_COS)
        lane = lane_ahead(battle, unit, wanted, through or best == 0)
    take_lane(battle, tables, unit, lane)


@inline
def _edge_closer(battle: Battle, tables: Tables, unit: Unit) -> None:
    """A shift, if that brings the enemy into a nearer range."""
    distance, weapon = unit.plan.distance, unit.weapon
    beyond = distance - (weapon.long if distance > weapon.long + EPSILON else weapon.short)
    if EPSILON < beyond <= SMALL_SHIFT and is_shooter(unit):
        advance(battle, tables, unit, min(beyond + 0.5, SMALL_SHIFT), False)


@inline
def _dress_ranks(battle: Battle, tables: Tables, unit: Unit, stays: bool) -> None:
    """Into column for a long way, and into line before the enemy is met."""
    plan, gait = unit.plan, unit.gait
    if unit.frontage < min(unit.usual_frontage, unit.bases) and (stays or plan.distance < _FAR):
        change_frontage(battle, tables, unit, True)
    elif unit.frontage == 2 and gait.march > 0 and min(plan.journey, plan.distance - _FAR) > 4 * gait.move:
        change_frontage(battle, tables, unit, False)


@kernel
def _march(battle: Battle, tables: Tables, unit: Unit) -> None:
    plan, stays = unit.plan, unit.plan.stays
    enemy = unit_at(battle, plan.enemy)
    _dress_ranks(battle, tables, unit, stays)
    if not unit.fights:
        number = NOBODY if stays else customer(battle, unit)  # opening out may have brought it into touch
        if number != NOBODY:
            friend = unit_at(battle, number)
            _head_for(battle, tables, unit, friend.at.x, friend.at.y, friend.at.half_depth)
            _press_on(battle, tables, unit, _FAR, friend.number)
        return
    if stays:
        _edge_closer(battle, tables, unit)
    elif seeks_enemy(battle, unit):
        _head_for(
            battle,
            tables,
            unit,
            enemy.at.x,
            enemy.at.y,
            enemy.at.half_width + plan.distance * 0.25,
        )
        aim = BERTH if plan.is_blind and unit.gait.arm == Arm.GUN else 0.8 * stand_off(battle, unit)
        is_groping = plan.is_blind and plan.distance < stand_off(battle, unit)
        _press_on(battle, tables, unit, plan.distance / 2 if is_groping else plan.distance - aim, NOBODY)
    else:
        objective = battle.objectives[plan.objective]
        _head_for(battle, tables, unit, objective.x, objective.y, 0.8 * objective.radius)
        _press_on(battle, tables, unit, plan.journey + _FOOTHOLD + objective.radius / 4, NOBODY)
    must_hold = plan.objective != NOBODY and turns_left(battle) == 0
    if plan.distance < _FAR and not must_hold and quadrant(block_of(unit.at), enemy.at.x, enemy.at.y) != Quadrant.FRONT:
        _head_for(battle, tables, unit, enemy.at.x, enemy.at.y, plan.distance / 2)


@inline
def _stand(battle: Battle, tables: Tables, unit: Unit) -> None:
    """A second manoeuvre costs the shot, so it is made only by a unit that has none."""
    stays = unit.plan.wish != Order.DEFENCE or unit.plan.stays
    for _ in range(MANOEUVRES_A_TURN):
        drill = next_chore(battle, unit, stays)
        if drill.kind == Manoeuvre.NONE or not manoeuvre(battle, tables, unit, drill):
            break
        if is_shooter(unit) and unit.plan.distance <= unit.weapon.maximum:
            break
    _edge_closer(battle, tables, unit)


@kernel
def attend(battle: Battle, tables: Tables, officer: Unit) -> None:
    """An officer keeps behind the middle of his units, and nearer to those that need rallying."""
    side, x, y, total = side_of(battle, officer), 0.0, 0.0, 0.0
    for number in range(side.first, side.end):
        unit = unit_at(battle, number)
        is_his = unit.colonel != NOBODY and side.officers[unit.colonel].unit == officer.number
        counts = unit.is_present & unit.fights & (is_his | (officer.rank != Rank.COLONEL))
        weight = counts * (1 + 2 * (unit.spirit != Spirit.GOOD_ORDER))
        x, y, total = x + weight * unit.at.x, y + weight * unit.at.y, total + weight
    if total:
        ride(battle, tables, officer, x / total, y / total - _BEHIND * side.forward)


@inline
def _charge(battle: Battle, tables: Tables, unit: Unit) -> None:
    """As it was planned if the enemy has not moved since, and else at whoever is best now."""
    is_as_planned = unit.plan.wish == Order.CHARGE and not enemy_of(battle, unit).has_moved
    if is_as_planned and begin_charge(battle, tables, unit, unit_at(battle, unit.plan.target)):
        return
    target, _ = best_charge(battle, unit, unit.plan.margin - _SECOND_BEST)
    if target != NOBODY:
        begin_charge(battle, tables, unit, unit_at(battle, target))


@inline
def move(battle: Battle, tables: Tables, unit: Unit) -> None:
    """With no order, only those who are in no state to fight fall back."""
    if unit.order == Order.CHARGE:
        _charge(battle, tables, unit)
        return
    if unit.order == Order.NONE and unit.fights and unit.spirit == Spirit.GOOD_ORDER:
        return
    if enemy_of(battle, unit).has_moved or not unit.fights:  # a wagon goes by where its friends are
        look_round(battle, unit)
        unit.plan.stays = is_staying(battle, unit)
    if unit.order == Order.MOVE:
        _march(battle, tables, unit)
    elif unit.order == Order.DEFENCE:
        _stand(battle, tables, unit)
    elif unit.plan.distance < CLOSE and (unit.plan.objective == NOBODY or unit.plan.journey > 0):
        advance(battle, tables, unit, CLOSE if unit.at.dy * side_of(battle, unit).forward < 0 else -CLOSE, False)
