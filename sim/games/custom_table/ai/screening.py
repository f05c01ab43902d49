"""Where a friend should stand in this round, to keep a charge off the side's best gun."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table.ai.estimates import CHARGE_WOUNDS, THEIRS
from sim.games.custom_table.ai.evaluation import estimate, estimates_of, strength, weights_of
from sim.games.custom_table.ai.roster import best_of, gaps_from
from sim.games.custom_table.state import Battle, side_at, unit_at
from sim.jit import kernel
from sim.simd import LANES, load_vector, select, store_vector
from sim.tabletop.geometry import direction

_SCREEN_GAP = 2.0  # a screen's centre stands this many of the gun's radii from the gun's centre


@kernel
def plan_screen(battle: Battle, tables: Tables, side: int) -> None:
    screen, enemies, scores = side_at(battle, side).screen, side_at(battle, 1 - side), battle.plan.prospects.scores
    units, most, screen.gun, screen.worth = side_at(battle, side).standing, 0.0, NOBODY, 0.0
    while units:
        number, units = pop_lowest(units)
        unit = unit_at(battle, number)
        firepower = unit.role.firepower * strength(unit) * (1 - unit.role.assault)
        screen.gun, most = number if firepower > most else screen.gun, max(firepower, most)
    if screen.gun == NOBODY:
        return
    gun = unit_at(battle, screen.gun)
    for first in range(enemies.first, enemies.end, LANES):
        reach = load_vector(battle.roster.charge_reach, first) + load_vector(battle.roster.pace, first)
        wounds = estimate(tables, estimates_of(battle, gun, first), THEIRS + CHARGE_WOUNDS)
        store_vector(scores, first, select(gaps_from(battle, first, gun) < reach, wounds, 0.0))
    number, most = best_of(enemies, scores, enemies.standing)
    if most > 0:
        enemy, away = unit_at(battle, number), _SCREEN_GAP * gun.radius + battle.settings.spacing
        ux, uy, _ = direction(enemy.x - gun.x, enemy.y - gun.y)
        screen.x, screen.y = gun.x + ux * away, gun.y + uy * away
        wounds_lost = min(most * strength(enemy), gun.wounds_left)
        screen.worth = weights_of(battle, side).screening * wounds_lost * gun.role.worth_per_wound
