"""What it is worth to a unit to end its move on each of eight spots, which are weighed together as a SIMD vector."""

from typing import NamedTuple

from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.evaluation import charge_losses, man_value
from sim.games.napoleon.ai.outlook import rounds_left
from sim.games.napoleon.ai.target_choice import enemies_near
from sim.games.napoleon.enums import Arm
from sim.games.napoleon.rules.pool_tables import mean_dead
from sim.games.napoleon.rules.shooting import most_dice
from sim.games.napoleon.state import ALL_UNITS, Battle, Unit, may_be_within, nth_unit, side_at, unit_at, weights_of
from sim.jit import inline, scratch, unsigned
from sim.simd import ALL_LANES, LANES, Vector, maximum, select, sqrt
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import INF, block_of, extent, lines_crossing, to_local
from sim.tabletop.terrain import lines_blocked

CHARGE_LANE = LANES - 1  # where the unit's best charge would end, if it has one


class Spots(NamedTuple):
    x: Vector
    y: Vector
    block: Block  # the unit where it is now, but facing as it will on every spot
    exposed: int  # the mask of those without cover
    screens: tuple[int, int, int]  # friends that may be between it and an enemy


class _View(NamedTuple):
    """One enemy, as seen from each spot."""

    gap: Vector
    run: Vector  # the gap once the enemy has turned to face the unit
    in_our_arc: int
    in_their_arc: int


@inline
def _put(lanes: int, number: float, otherwise: Vector) -> Vector:
    return select(~lanes, otherwise, number)


@inline
def _larger(one: Vector, other: Vector) -> Vector:
    return select(one > other, one, other)


@inline
def _view_of(spots: Spots, enemy: Unit) -> _View:
    ours, theirs = spots.block, block_of(enemy.at)
    x, y = theirs.x - spots.x, theirs.y - spots.y
    right, ahead = abs(x * ours.dy - y * ours.dx), x * ours.dx + y * ours.dy
    deep, distance = extent(theirs, ours.dx, ours.dy), sqrt(x * x + y * y) + EPSILON
    across = maximum(right - (ours.half_width + extent(theirs, ours.dy, -ours.dx)), 0.0)
    along = maximum(abs(ahead) - (ours.half_depth + deep), 0.0)
    their_right, their_ahead = to_local(theirs, spots.x, spots.y)
    return _View(
        sqrt(across * across + along * along),
        distance - theirs.half_depth - (right * ours.half_width + abs(ahead) * ours.half_depth) / distance,
        ahead - ours.half_depth > across,
        their_ahead + (theirs.half_width + ours.half_width) > abs(their_right),
    )


@inline
def _volley(battle: Battle, tables: Tables, unit: Unit, target: Unit, gap: Vector, exposed: int) -> Vector:
    """The mean dead at each gap. The unit must have a range."""
    dead = gap * 0.0 + mean_dead(tables, unit, most_dice(unit, INF), False, target.men)
    if unit.canister_dice:
        dead = _put(gap <= unit.canister_range, mean_dead(tables, unit, unit.canister_dice, False, target.men), dead)
    near = mean_dead(tables, unit, most_dice(unit, 0.0), True, target.men)
    return select(gap <= unit.range, _put((gap <= battle.settings.short_range) & exposed, near, dead), 0.0)


@inline
def _order_chance(battle: Battle, unit: Unit) -> float:
    """The chance that it gets a double action in this phase, if it asks for one."""
    if not side_at(battle, unit.side).double_actions[unsigned(unit.arm)]:
        return 0.0
    return 0.5 if side_at(battle, 1 - unit.side).has_double_actions else 1.0


@inline
def _threat(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, run: Vector, exposed: int, later: float) -> Vector:
    """What infantry or cavalry could do to the unit with its next move, in this round or else `later`."""
    weights, threat = weights_of(battle, unit), run * 0.0
    if enemy.range:
        chance = later * weights.later_fire if enemy.has_acted else weights.unmoved_fire
        threat = _volley(battle, tables, enemy, unit, run - enemy.move, exposed) * (chance * man_value(unit, unit))
    ordered = weights.ordered_charge * _order_chance(battle, enemy) * (enemy.arm == Arm.CAVALRY)
    if run <= enemy.move * (2 if ordered else 1):
        lost, dead = charge_losses(battle, tables, enemy, unit)
        loss = lost * man_value(unit, unit) - weights.charger_losses * dead * man_value(enemy, unit)
        if enemy.combats:
            loss *= later * weights.engaged_charge
        else:
            loss *= later * weights.later_charge if enemy.has_acted else weights.unmoved_charge
        charge = _put(run <= enemy.move, loss, _put(run <= 2 * enemy.move, ordered * loss, run * 0.0))
        threat = _larger(threat, charge)
    return threat


@inline
def _exchange(
    battle: Battle, tables: Tables, unit: Unit, enemy: Unit, view: _View, exposed: int
) -> tuple[Vector, Vector]:
    """The value of the unit's volley in this round, and of infantry's that has moved. Firing first thins the reply."""
    weights, dead, lost = weights_of(battle, unit), view.gap * 0.0, view.gap * 0.0
    if unit.range:
        dead = _volley(battle, tables, unit, enemy, view.gap, 0 if enemy.has_cover else ALL_LANES)
        dead = select(view.in_our_arc, dead, 0.0)
    if enemy.arm == Arm.INFANTRY and enemy.range and not enemy.is_marching:
        lost = select(view.in_their_arc, _volley(battle, tables, enemy, unit, view.gap, exposed), 0.0)
    if battle.initiative == unit.side:
        lost = lost * (1.0 - dead * (weights.silenced_fire / enemy.men))
    else:
        dead = dead * (1.0 - lost * (weights.silenced_fire / unit.men))
    ours = 1.0 if enemy.has_acted | (enemy.arm == Arm.ARTILLERY) else weights.unmoved_target
    theirs = weights.moved_fire * enemy.has_acted
    return dead * (ours * man_value(enemy, unit)), lost * (theirs * man_value(unit, unit))


@inline
def _hidden(battle: Battle, spots: Spots, enemy: Unit) -> int:
    """The mask of the spots that terrain or friends hide from an enemy."""
    x, y = enemy.at.x, enemy.at.y
    hidden = lines_blocked(battle.terrain, battle.terrain.blocks_sight, x, y, spots.x, spots.y)
    for screen in spots.screens:
        if screen != NOBODY:
            hidden |= lines_crossing(block_of(unit_at(battle, screen).at), x, y, spots.x, spots.y)
    return hidden


@inline
def _gun_fire(battle: Battle, tables: Tables, unit: Unit, spots: Spots) -> Vector:
    """The mean dead if every enemy gun that sees it fired at it. Far guns have better targets than infantry."""
    enemies, lost = side_at(battle, 1 - unit.side), spots.x * 0.0
    for place in range(enemies.first, enemies.end):
        gun = nth_unit(battle, place)
        if gun.arm < Arm.ARTILLERY:
            break  # see MOVE_ORDER
        within = weights_of(battle, unit).gun_alert if unit.arm == Arm.INFANTRY else INF
        if gun.range and not gun.combats and may_be_within(unit, gun, within):
            right, ahead = to_local(block_of(gun.at), spots.x, spots.y)
            gap = sqrt(right * right + ahead * ahead) - (gun.at.half_depth + unit.at.half_depth)
            is_seen = (ahead + unit.radius > abs(right)) & ~_hidden(battle, spots, gun)
            lost = select(is_seen, lost + _volley(battle, tables, gun, unit, gap, spots.exposed), lost)
    return lost


@inline
def spot_values(battle: Battle, tables: Tables, unit: Unit, spots: Spots, charged: int) -> tuple[Vector, Vector]:
    """Its best volley from each spot, and the danger there. After a charge on `charged`, nobody can shoot at it."""
    weights, later, near = weights_of(battle, unit), 1.0 * (rounds_left(battle) > 0), scratch(ALL_UNITS)
    is_infantry, charge_lane = unit.arm == Arm.INFANTRY, (charged != NOBODY) << CHARGE_LANE
    guns = weights.guns_on_infantry if is_infantry else weights.guns_on_riders
    fire = _gun_fire(battle, tables, unit, spots) * (guns * man_value(unit, unit))
    volley = threats = spots.x * 0.0
    within = weights.infantry_alert if is_infantry else weights.rider_alert
    for place in range(enemies_near(battle, unit, within, near)):
        enemy = unit_at(battle, near[unsigned(place)])
        if enemy.arm != Arm.CAVALRY and (enemy.combats or (enemy.arm != Arm.INFANTRY and not is_infantry)):
            continue  # it is neither a target nor a threat
        view, hidden = _view_of(spots, enemy), _hidden(battle, spots, enemy)
        if not enemy.combats:
            ours, theirs = _exchange(battle, tables, unit, enemy, view, spots.exposed)
            volley, fire = _larger(volley, select(~hidden, ours, 0.0)), fire + select(~hidden, theirs, 0.0)
        if enemy.arm <= Arm.CAVALRY:
            threat = _threat(battle, tables, unit, enemy, view.run, spots.exposed, later)
            threat = select(hidden, threat * weights.screened_threat, threat)
            threats = threats + _put(charge_lane * (enemy.number == charged), 0.0, threat)
    danger = select(charge_lane, threats * weights.charge_exposure, threats + fire)
    most = weights.most_danger * unit.men * man_value(unit, unit)
    return _put(charge_lane, 0.0, volley), _put(danger > most, most, danger)
