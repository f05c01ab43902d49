"""What it is worth to a unit to end its move on each of eight spots, which are weighed together as a SIMD vector."""

from typing import NamedTuple

from sim.engine.state import NOBODY, Tables
from sim.games.napoleon.ai.evaluation import charge_losses, man_value
from sim.games.napoleon.ai.outlook import rounds_left
from sim.games.napoleon.ai.scans import LIST_LENGTH, enemies_in_reach
from sim.games.napoleon.enums import Arm
from sim.games.napoleon.rules.pool_tables import mean_dead
from sim.games.napoleon.rules.shooting import most_dice
from sim.games.napoleon.state import Battle, Unit, nth_unit, side_at, unit_at, weights_of
from sim.jit import inline, scratch, unsigned
from sim.simd import ALL_LANES, Vector, maximum, select, sqrt
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import INF, block_of, extent, lines_crossing, to_local
from sim.tabletop.terrain import lines_blocked
from sim.tabletop.terrain_index import areas_in_bounds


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
def _threat(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, run: Vector, exposed: int) -> Vector:
    """What infantry or cavalry could do to the unit with its next move, in this round or else in the next."""
    weights, threat, later = weights_of(battle, unit), run * 0.0, rounds_left(battle) > 0
    if enemy.range:
        chance = later * weights.later_fire if enemy.has_acted else weights.unmoved_fire
        threat = _volley(battle, tables, enemy, unit, run - enemy.move, exposed) * (chance * man_value(unit, unit))
    if run <= enemy.move:
        lost, dead = charge_losses(battle, tables, enemy, unit)
        loss = lost * man_value(unit, unit) - weights.charger_losses * dead * man_value(enemy, unit)
        loss *= later * weights.later_charge if enemy.has_acted else weights.unmoved_charge
        threat = _put((run <= enemy.move) & (threat < loss), loss, threat)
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
def _hidden(battle: Battle, unit: Unit, spots: Spots, enemy: Unit) -> int:
    """The mask of the spots that terrain or friends hide from an enemy."""
    x, y, at, terrain = enemy.at.x, enemy.at.y, unit.at, battle.terrain
    left, right, back, front = at.x - unit.move, at.x + unit.move, at.y - unit.move, at.y + unit.move
    areas = areas_in_bounds(terrain.index, min(x, left), max(x, right), min(y, back), max(y, front))
    hidden = lines_blocked(terrain, terrain.blocks_sight & areas, x, y, spots.x, spots.y)
    for screen in spots.screens:
        if screen != NOBODY:
            hidden |= lines_crossing(block_of(unit_at(battle, screen).at), x, y, spots.x, spots.y)
    return hidden


@inline
def _gun_fire(battle: Battle, tables: Tables, unit: Unit, spots: Spots) -> Vector:
    """The mean dead if every enemy gun that sees it fired at it."""
    enemies, lost = side_at(battle, 1 - unit.side), spots.x * 0.0
    for place in range(enemies.first, enemies.end):
        gun = nth_unit(battle, place)
        if gun.arm < Arm.ARTILLERY:
            break  # see MOVE_ORDER
        if gun.range and not gun.combats:
            right, ahead = to_local(block_of(gun.at), spots.x, spots.y)
            gap = sqrt(right * right + ahead * ahead) - (gun.at.half_depth + unit.at.half_depth)
            in_range = (ahead + unit.radius > abs(right)) & (gap <= gun.range)
            if in_range:
                seen = in_range & ~_hidden(battle, unit, spots, gun)
                lost = select(seen, lost + _volley(battle, tables, gun, unit, gap, spots.exposed), lost)
    return lost


@inline
def spot_values(battle: Battle, tables: Tables, unit: Unit, spots: Spots) -> tuple[Vector, Vector]:
    """Its best volley from each spot, and the danger there. Infantry ignores guns, which have dearer targets."""
    weights, is_infantry, near = weights_of(battle, unit), unit.arm == Arm.INFANTRY, scratch(LIST_LENGTH)
    volley = danger = spots.x * 0.0
    if not is_infantry:
        fear = weights.guns_on_riders * (1 - side_at(battle, unit.side).boldness * (unit.arm == Arm.CAVALRY))
        danger = _gun_fire(battle, tables, unit, spots) * (fear * man_value(unit, unit))
    within = weights.infantry_alert if is_infantry else weights.rider_alert
    for place in range(enemies_in_reach(battle, unit, within, near)):
        enemy = unit_at(battle, near[unsigned(place)])
        is_mobile = enemy.arm <= Arm.CAVALRY
        if enemy.combats or not (is_infantry | is_mobile):
            continue  # it is neither a target nor a threat
        view = _view_of(spots, enemy)
        threatened = (view.run <= enemy.move + enemy.range) * is_mobile
        if not (threatened | (view.gap <= unit.range)):
            continue  # nor is it from any of these spots
        seen = ~_hidden(battle, unit, spots, enemy)
        ours, theirs = _exchange(battle, tables, unit, enemy, view, spots.exposed)
        if is_mobile:
            theirs = theirs + _threat(battle, tables, unit, enemy, view.run, spots.exposed)
        volley, danger = select(seen & (ours > volley), ours, volley), select(seen, danger + theirs, danger)
    most = weights.most_danger * unit.men * man_value(unit, unit)
    return volley, _put(danger > most, most, danger)
