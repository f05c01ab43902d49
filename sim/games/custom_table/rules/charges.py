"""A charge: a straight move into contact with one enemy, the melee, and then parting or staying locked."""

from typing import NamedTuple

import numpy as np

from sim.engine.bits import pop_lowest
from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table.enums import Counter, EventKind
from sim.games.custom_table.rules.lookup import in_ticks
from sim.games.custom_table.rules.melee import fight
from sim.games.custom_table.rules.movement import (
    clear_run,
    has_room,
    is_dangerous,
    note_place,
    others_on_table,
    place,
    roll_for_terrain,
)
from sim.games.custom_table.rules.proximity import MARGIN, near_path
from sim.games.custom_table.rules.terrain import distance_to_enter
from sim.games.custom_table.state import Battle, Unit, enemies_of, gap, is_standing, mark_changed, unit_at
from sim.jit import inline, kernel
from sim.simd import LANES, load_vector
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF, direction
from sim.tabletop.steering import detour, detours

_ROUND_THE_TARGET = detours((30, 60, 90))
_CONTACT_POINTS = (1 << len(_ROUND_THE_TARGET)) - 1  # as a set
_SINES, _COSINES = (np.resize(column, LANES).astype(np.float32) for column in _ROUND_THE_TARGET.T)
_SIDESTEPS = detours((30, 60, 90, 120, 150))
_SIDESTEP_DIRECTIONS = len(_SIDESTEPS)
_LONGEST_SIDESTEP = 4  # times the spacing


class Path(NamedTuple):
    ux: float
    uy: float
    distance: float  # INF if there is no way into contact
    is_difficult: bool


@inline
def surely_blocked(battle: Battle, unit: Unit, target: Unit, others: int) -> int:
    """The set of the points of contact that one of the `others` stands on, or as an enemy bars the way to.

    It tests them all at once, in single precision, and leaves out any that is in doubt.
    """
    (ux, uy, distance), radii = direction(target.x - unit.x, target.y - unit.y), unit.radius + target.radius
    sines, cosines, blocked = load_vector(_SINES, 0) * radii, load_vector(_COSINES, 0) * radii, 0
    end_x, end_y = distance * ux - (cosines * ux + sines * uy), distance * uy - (cosines * uy - sines * ux)
    squares = end_x * end_x + end_y * end_y
    others = near_path(battle.discs, others, unit, ux, uy, distance, radii)
    while others:
        number, others = pop_lowest(others)
        other = unit_at(battle, number)
        x, y, inner = other.x - unit.x, other.y - unit.y, max(other.radius - MARGIN, 0.0)
        clearance = max(unit.radius + other.radius - MARGIN, 0.0)
        ends_on = (end_x - x) * (end_x - x) + (end_y - y) * (end_y - y) < clearance**2
        along, aside = end_x * x + end_y * y, end_y * x - end_x * y
        crosses = (aside * aside < squares * inner**2) & (along > 0.0) & (along < squares)
        blocked |= ends_on | crosses * (other.side != unit.side)
    return blocked


@kernel
def charge_path(battle: Battle, unit: Unit, target: Unit) -> Path:
    """To the nearest point of contact that it can reach and has room on. It may come within the spacing of others."""
    from_x, from_y, _ = direction(unit.x - target.x, unit.y - target.y)
    others, radii = others_on_table(battle, unit) & ~(1 << target.number), unit.radius + target.radius
    attempts = _CONTACT_POINTS & ~surely_blocked(battle, unit, target, others)
    while attempts:
        attempt, attempts = pop_lowest(attempts)
        out_x, out_y = detour(from_x, from_y, _ROUND_THE_TARGET, attempt)
        ux, uy, distance = direction(target.x + out_x * radii - unit.x, target.y + out_y * radii - unit.y)
        if clear_run(battle, unit, ux, uy, distance, others, 0.0) >= distance - EPSILON:
            in_the_open = distance_to_enter(battle, battle.difficult, unit, ux, uy, distance)
            return Path(ux, uy, distance, in_the_open < distance)
    return Path(0.0, 0.0, INF, False)


@inline
def _lock(battle: Battle, unit: Unit, target: Unit) -> None:
    """If melees lock: with its target, and with any other enemy that it has come within the spacing of."""
    enemies = enemies_of(battle, unit) if battle.settings.locks else 0
    while enemies:
        number, enemies = pop_lowest(enemies)
        enemy = unit_at(battle, number)
        if number == target.number or gap(unit, enemy) < battle.settings.spacing - EPSILON:
            unit.engaged, enemy.engaged = unit.engaged | 1 << number, enemy.engaged | 1 << unit.number
            mark_changed(battle, enemy)


@kernel
def _sidestep(battle: Battle, unit: Unit, ux: float, uy: float, most: float) -> tuple[float, float, float]:
    """The direction and length of the shortest step that leaves it room, turning least from (ux, uy). Else a 0."""
    others, spacing = others_on_table(battle, unit), battle.settings.spacing
    for spacings in range(1, _LONGEST_SIDESTEP + 1):
        step = spacings * spacing
        for attempt in range(_SIDESTEP_DIRECTIONS if step <= most else 0):
            out_x, out_y = detour(ux, uy, _SIDESTEPS, attempt)
            if clear_run(battle, unit, out_x, out_y, step, others, spacing) >= step - EPSILON:
                return out_x, out_y, step
    return ux, uy, 0.0


@inline
def _separate(battle: Battle, tables: Tables, unit: Unit, target: Unit, path: Path) -> None:
    """The charger steps straight back from a target that is still there. If it has no room, it sidesteps."""
    others, spacing = others_on_table(battle, unit), battle.settings.spacing
    ux, uy, _ = direction(unit.x - target.x, unit.y - target.y)
    step, x, y = spacing * is_standing(battle, target), unit.x, unit.y
    if not has_room(battle, unit, x + ux * step, y + uy * step, others, spacing):
        ux, uy, step = _sidestep(battle, unit, ux, uy, path.distance)
        if not step:  # back along its path
            unit.x, unit.y, ux, uy = x - path.ux * path.distance, y - path.uy * path.distance, -path.ux, -path.uy
            step = path.distance - clear_run(battle, unit, path.ux, path.uy, path.distance, others, spacing)
    if step:
        place(battle, tables, unit, x + ux * step, y + uy * step)
        note_place(battle, tables, EventKind.SEPARATE, unit, NOBODY, (step, 0.0))
    else:
        unit.x, unit.y = x, y


@kernel
def charge(battle: Battle, tables: Tables, unit: Unit, target: Unit, allowance: tuple[float, float]) -> None:
    """`allowance` is what was rolled: for the open, and for difficult ground. If it falls short, the unit stays."""
    core, path = battle.core, charge_path(battle, unit, target)
    if path.distance == INF:
        return
    allowed = allowance[1] if path.is_difficult else allowance[0]
    if path.distance > allowed + EPSILON:
        count(core, tables, Counter.FAILED_CHARGES, unit.side, 1)
        values = in_ticks(path.distance), 0, 0, in_ticks(allowed)
        note(core, tables, EventKind.FAILED_CHARGE, unit.side, unit.number, target.number, values)
        return
    is_risky, unit.moved = is_dangerous(battle, unit, path.ux, path.uy, path.distance), True
    count(core, tables, Counter.CHARGES, unit.side, 1)
    place(battle, tables, unit, unit.x + path.ux * path.distance, unit.y + path.uy * path.distance)
    note_place(battle, tables, EventKind.CHARGE, unit, target.number, (path.distance, allowed))
    if is_risky:
        roll_for_terrain(battle, tables, unit, True)
    if is_standing(battle, unit):
        _lock(battle, unit, target)
        fight(battle, tables, unit, target, True)
    if is_standing(battle, unit) and not battle.settings.locks:
        _separate(battle, tables, unit, target, path)
