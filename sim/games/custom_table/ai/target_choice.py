"""Which enemy a unit shoots, charges or fights, once it has moved."""

from sim.dice.sampling import capped_mean
from sim.dice.tables import CERTAIN
from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table import profile_layout as at
from sim.games.custom_table.ai.estimates import FAR, NEAR_WOUNDS
from sim.games.custom_table.ai.evaluation import (
    estimate,
    estimates_of,
    melee_value,
    objective_worth,
    strength,
    weights_of,
    wound_worth,
)
from sim.games.custom_table.rules.attacks import NO_ATTACK
from sim.games.custom_table.rules.charges import Path, charge_path
from sim.games.custom_table.rules.lookup import length_at, word
from sim.games.custom_table.rules.shooting import aim
from sim.games.custom_table.state import Battle, Unit, enemies_of, gap, is_within, unit_at
from sim.jit import kernel
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF

_UNDERESTIMATE = 1.15  # an estimate knows nothing of auras, or of which models have fallen


@kernel
def best_target(battle: Battle, tables: Tables, unit: Unit, weapon_set: int) -> int:
    """By the exact mean of the wounds that the shot would remove. NOBODY if it has no shot.

    Once it has one, it passes over enemies whose estimates are well below that.
    """
    weights, enemies, best, most = weights_of(battle, unit.side), enemies_of(battle, unit), NOBODY, 0.0
    objective = objective_worth(battle, weights)
    while enemies:
        number, enemies = pop_lowest(enemies)
        enemy = unit_at(battle, number)
        worth, ours = wound_worth(battle, weights, enemy, objective), estimates_of(battle, unit, enemy)
        hope = min(estimate(tables, ours, NEAR_WOUNDS) * strength(unit), enemy.wounds_left) * worth
        is_near = is_within(unit, enemy.x, enemy.y, enemy.radius + estimate(tables, ours, FAR) + EPSILON)
        if most and not (is_near and hope * _UNDERESTIMATE > most):
            continue
        table = aim(battle, tables, unit, enemy, weapon_set)[0]
        if table != NO_ATTACK:
            value = capped_mean(tables.words, table, float(enemy.wounds_left)) * worth
            best, most = (number, value) if value > most else (best, most)
    return best


@kernel
def charge_chance(tables: Tables, unit: Unit, distances: int, path: Path) -> float:
    row, below = distances + at.RESULTS, 0
    while (
        below < CERTAIN
        and length_at(tables, unit, row + (at.DIFFICULT if path.is_difficult else at.OPEN)) + EPSILON < path.distance
    ):
        row, below = row + at.RESULT_WORDS, word(tables, unit, row + at.LIMIT)
    return 1 - below / CERTAIN


@kernel
def best_charge(battle: Battle, tables: Tables, unit: Unit, distances: int) -> int:
    """NOBODY if no charge is expected to gain."""
    weights, enemies, best, most = weights_of(battle, unit.side), enemies_of(battle, unit), NOBODY, 0.0
    objective, longest = objective_worth(battle, weights), length_at(tables, unit, distances + at.LONGEST)
    while enemies:
        number, enemies = pop_lowest(enemies)
        enemy = unit_at(battle, number)
        if gap(unit, enemy) <= longest + EPSILON:
            value = melee_value(
                battle, tables, weights, unit, enemy, wound_worth(battle, weights, enemy, objective), True
            )
            if value > most:
                value *= charge_chance(tables, unit, distances, charge_path(battle, unit, enemy))
                best, most = (number, value) if value > most else (best, most)
    return best


@kernel
def best_foe(battle: Battle, tables: Tables, unit: Unit) -> tuple[int, float]:
    """Of the enemies with which it is locked; and what fighting that one is worth."""
    weights, enemies, best, most = weights_of(battle, unit.side), unit.engaged, NOBODY, -INF
    while enemies:
        number, enemies = pop_lowest(enemies)
        enemy = unit_at(battle, number)
        worth = wound_worth(battle, weights, enemy, objective_worth(battle, weights))
        value = melee_value(battle, tables, weights, unit, enemy, worth, False)
        best, most = (number, value) if value > most else (best, most)
    return best, most
