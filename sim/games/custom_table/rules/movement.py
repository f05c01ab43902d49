"""Moving. A unit goes in a straight line, through friends but not through enemies, and ends clear of all."""

import math

from sim.dice.streams import happens
from sim.engine.bits import pop_lowest
from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table import profile_layout as at
from sim.games.custom_table.enums import Counter, EventKind, Purpose
from sim.games.custom_table.rules.auras import update_auras
from sim.games.custom_table.rules.casualties import disengage, inflict
from sim.games.custom_table.rules.lookup import in_ticks, word
from sim.games.custom_table.rules.morale import check_after_attack
from sim.games.custom_table.rules.proximity import near_path, near_point, set_position
from sim.games.custom_table.rules.rolls import roll_key
from sim.games.custom_table.rules.terrain import area_at, area_interval, distance_to_enter, is_in_cover
from sim.games.custom_table.state import Battle, Unit, enemies_of, friends_of, is_within, unit_at
from sim.jit import inline, kernel, unsigned
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import direction
from sim.tabletop.terrain import on_table, sweep_to_edge

SHORTEST_MOVE = 0.01
"""A unit that could go no further than this stays where it is. It also stops this far short of difficult ground."""


@inline
def others_on_table(battle: Battle, unit: Unit) -> int:
    return friends_of(battle, unit) | enemies_of(battle, unit)


@inline
def may_move(battle: Battle, unit: Unit) -> bool:
    return battle.settings.reserve_moves != 0 or not unit.arrived


@kernel
def has_room(battle: Battle, unit: Unit, x: float, y: float, others: int, from_enemies: float) -> bool:
    """Whether a unit could stand at a point: on the table, and clear of impassable terrain and of the `others`."""
    if not on_table(battle.terrain, Block(x, y, 0.0, 1.0, unit.radius, unit.radius)):
        return False
    others = near_point(battle.discs, others, x, y, unit.radius + from_enemies)
    while others:
        number, others = pop_lowest(others)
        other = unit_at(battle, number)
        if is_within(other, x, y, unit.radius + from_enemies * (other.side != unit.side) - EPSILON):
            return False
    areas = battle.terrain.impassable
    while areas:
        number, areas = pop_lowest(areas)
        enter, leave = area_interval(area_at(battle, number), unit.radius, x, y, 1.0, 0.0)
        if enter < -EPSILON and leave > EPSILON:
            return False
    return True


@inline
def may_arrive_at(battle: Battle, unit: Unit, x: float, y: float) -> bool:
    """A reserve arrives beyond `reserve_distance`, so a charge of just that distance falls short."""
    distance = max(battle.settings.reserve_distance + SHORTEST_MOVE, battle.settings.spacing)
    return has_room(battle, unit, x, y, others_on_table(battle, unit), distance)


@kernel
def clear_run(battle: Battle, unit: Unit, ux: float, uy: float, run: float, others: int, spacing: float) -> float:
    """The most of `run` that a unit can go and have room at the end. Its centre may not cross an enemy's disc."""
    terrain, before = battle.terrain, -1.0
    if max(abs(unit.x + ux * run) - terrain.half_width, abs(unit.y + uy * run) - terrain.half_depth) > -unit.radius:
        run = min(run, sweep_to_edge(terrain, Block(unit.x, unit.y, 0.0, 1.0, unit.radius, unit.radius), ux, uy))
    others = near_path(battle.discs, others, unit, ux, uy, run, unit.radius + spacing)
    while run != before:  # stopping short of one obstacle may leave it on another
        before, units, areas = run, others, terrain.impassable
        while units:
            number, units = pop_lowest(units)
            other = unit_at(battle, number)
            x, y, is_enemy = other.x - unit.x, other.y - unit.y, other.side != unit.side
            along, aside, clearance = x * ux + y * uy, x * uy - y * ux, unit.radius + other.radius + spacing * is_enemy
            ends_on = (run - along) ** 2 + aside**2 < (clearance - EPSILON) ** 2
            if ends_on | (is_enemy & (abs(aside) < other.radius) & (along > 0) & (along < run)):
                run = max(along - math.sqrt(clearance**2 - aside**2), 0.0)
        while areas:
            number, areas = pop_lowest(areas)
            enter, leave = area_interval(area_at(battle, number), unit.radius, unit.x, unit.y, ux, uy)
            if enter < run - EPSILON and leave > EPSILON and (run < leave - EPSILON or not unit.ignores_terrain):
                run = max(enter, 0.0)
    return run


@inline
def allowed_run(
    battle: Battle, unit: Unit, ux: float, uy: float, wanted: float, allowance: tuple[float, float]
) -> float:
    """`allowance` is the move in the open, and that of a move which touches difficult ground."""
    run = min(wanted, allowance[0])
    if run > allowance[1] and battle.difficult:
        in_the_open = distance_to_enter(battle, battle.difficult, unit, ux, uy, run + 2 * SHORTEST_MOVE)
        run = min(run, max(allowance[1], in_the_open - SHORTEST_MOVE))
    return run


@kernel
def place(battle: Battle, tables: Tables, unit: Unit, x: float, y: float) -> None:
    """Put a unit on a point, and bring up to date all that depends on where it is."""
    set_position(battle, unit, x, y)
    unit.objectives = 0
    unit.in_cover = is_in_cover(battle, x, y)
    for number in range(battle.settings.objective_count):
        objective = battle.objectives[unsigned(number)]
        unit.objectives |= (
            int(is_within(unit, objective.x, objective.y, battle.settings.objective_radius + EPSILON)) << number
        )
    update_auras(battle, tables, unit)


@inline
def note_place(
    battle: Battle, tables: Tables, kind: int, unit: Unit, target: int, lengths: tuple[float, float]
) -> None:
    """`lengths` are how far it went, and how far it was allowed."""
    if len(tables.log):
        values = in_ticks(lengths[0]), in_ticks(unit.x), in_ticks(unit.y), in_ticks(lengths[1])
        note(battle.core, tables, kind, unit.side, unit.number, target, values)


@kernel
def suffer_terrain(battle: Battle, tables: Tables, unit: Unit, wounds: int) -> None:
    taken, kills = inflict(battle, tables, unit, wounds)
    count(battle.core, tables, Counter.TERRAIN_WOUNDS, unit.side, taken)
    note(battle.core, tables, EventKind.DANGER, unit.side, unit.number, NOBODY, (taken, kills, unit.models_left, 0))
    check_after_attack(battle, tables, unit)


@kernel
def roll_for_terrain(battle: Battle, tables: Tables, unit: Unit, is_charge: bool) -> None:
    """Each model rolls, and each failure is a wound."""
    wounds = 0
    for model in range(unit.models_left):
        key = roll_key(battle, unit, Purpose.DANGER, 2 * model + is_charge)
        wounds += happens(key, word(tables, unit, at.DANGER_CHANCE))
    suffer_terrain(battle, tables, unit, wounds)


@inline
def is_dangerous(battle: Battle, unit: Unit, ux: float, uy: float, run: float) -> bool:
    return battle.dangerous != 0 and distance_to_enter(battle, battle.dangerous, unit, ux, uy, run) < run


@kernel
def move_towards(
    battle: Battle, tables: Tables, unit: Unit, x: float, y: float, allowance: tuple[float, float]
) -> None:
    """Go as far towards a point as the rules allow. A unit in melee that gets clear of it has fallen back."""
    ux, uy, wanted = direction(x - unit.x, y - unit.y)
    run = allowed_run(battle, unit, ux, uy, wanted, allowance)
    run = clear_run(battle, unit, ux, uy, run, others_on_table(battle, unit), battle.settings.spacing)
    if run < SHORTEST_MOVE:
        return
    is_risky, unit.moved = is_dangerous(battle, unit, ux, uy, run), True
    count(battle.core, tables, Counter.MOVES, unit.side, 1)
    count(battle.core, tables, Counter.FALL_BACKS, unit.side, int(unit.engaged != 0))
    disengage(battle, unit)
    place(battle, tables, unit, unit.x + ux * run, unit.y + uy * run)
    note_place(battle, tables, EventKind.MOVE, unit, NOBODY, (run, allowance[0]))
    if is_risky:
        roll_for_terrain(battle, tables, unit, False)
