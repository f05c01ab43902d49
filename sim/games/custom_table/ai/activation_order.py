"""What a side works out as a round starts: the order in which its units act, and where a screen should stand."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table.ai.evaluation import is_support, melee_value, scores_now, strength, weights_of
from sim.games.custom_table.rules.morale import must_recover
from sim.games.custom_table.state import Battle, Unit, enemies_of, gap, side_at, unit_at
from sim.jit import inline, kernel
from sim.tabletop.geometry import INF, direction

_SCREEN_GAP = 2.0  # a screen's centre stands this many of the gun's radii from the gun's centre


@inline
def _note_reach(unit: Unit, enemy: Unit, distance: float) -> None:
    role, others = unit.role, ~(1 << enemy.number)
    unit.can_shoot = unit.can_shoot & others | int(distance <= role.best_range + role.advance) << enemy.number
    unit.can_charge = unit.can_charge & others | int(distance <= role.charge_reach) << enemy.number


@kernel
def note_position(battle: Battle, unit: Unit) -> tuple[int, float]:
    """Note which enemies a unit could attack, and which could attack it. Returns the nearest, and the gap."""
    enemies, nearest, least = enemies_of(battle, unit), NOBODY, INF
    while enemies:
        number, enemies = pop_lowest(enemies)
        enemy = unit_at(battle, number)
        distance = gap(unit, enemy)
        _note_reach(unit, enemy, distance)
        _note_reach(enemy, unit, distance)
        nearest, least = number if distance < least else nearest, min(distance, least)
    return nearest, least


@kernel
def plan_round(battle: Battle, tables: Tables, side: int) -> None:
    ours, weights = side_at(battle, side), weights_of(battle, side)
    units, screen, most = ours.standing, ours.screen, 0.0
    screen.worth, stride = 0.0, battle.settings.zone_depth + 1
    while units:
        number, units = pop_lowest(units)
        unit = unit_at(battle, number)
        role, (nearest, distance) = unit.role, note_position(battle, unit)
        firepower = role.firepower * strength(unit)
        unit.priority = (
            weights.first_near * stride / (stride + distance)
            + weights.first_to_charge * role.assault * (distance <= role.charge_reach)
            + weights.first_firepower * firepower * (distance <= role.best_range + role.advance)
            - weights.last_support * is_support(unit)
            - weights.last_to_run * scores_now(battle) * role.pace / (stride + role.pace)
        )
        if nearest != NOBODY and firepower * (1 - role.assault) > most:
            enemy, most, screen.worth = unit_at(battle, nearest), firepower * (1 - role.assault), 0.0
            if distance < enemy.role.charge_reach + enemy.role.pace:
                ux, uy, _ = direction(enemy.x - unit.x, enemy.y - unit.y)
                screen.gun, away = number, _SCREEN_GAP * unit.radius + battle.settings.spacing
                screen.x, screen.y = unit.x + ux * away, unit.y + uy * away
                charge = melee_value(battle, tables, weights, enemy, unit, role.worth_per_wound, True)
                screen.worth = weights.screening * max(charge, 0.0)


@kernel
def next_unit(battle: Battle, among: int) -> Unit:
    best, most = NOBODY, -INF
    while among:
        number, among = pop_lowest(among)
        unit = unit_at(battle, number)
        priority = unit.priority + weights_of(battle, unit.side).first_shaken * must_recover(battle, unit)
        best, most = (number, priority) if priority > most else (best, most)
    return unit_at(battle, best)
