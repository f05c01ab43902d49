"""Which enemy a unit shoots, charges or fights, once it has moved. The survey has put a value on each."""

from sim.dice.sampling import capped_mean
from sim.dice.tables import CERTAIN
from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table import profile_layout as at
from sim.games.custom_table.ai.evaluation import MARGIN
from sim.games.custom_table.ai.roster import best_of, entry_of, gaps_from, note_units
from sim.games.custom_table.ai.survey import survey
from sim.games.custom_table.player_state import Prospects
from sim.games.custom_table.rules.attacks import NO_ATTACK
from sim.games.custom_table.rules.charges import Path, charge_path
from sim.games.custom_table.rules.lookup import length_at, word
from sim.games.custom_table.rules.proximity import near_point
from sim.games.custom_table.rules.shooting import aim
from sim.games.custom_table.state import Battle, Unit, side_at, unit_at
from sim.jit import inline, kernel
from sim.simd import LANES, load_vector, select, store_vector
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import length

_UNDERESTIMATE = 1.15  # an estimate knows nothing of auras, or of which models have fallen


@inline
def _prospects(battle: Battle, tables: Tables, unit: Unit) -> Prospects:
    """An order that the heuristic has not just made comes with no survey."""
    if not battle.plan.is_current:
        note_units(battle, tables)
        survey(battle, tables, unit, 0.0)
    return battle.plan.prospects


@kernel
def best_target(battle: Battle, tables: Tables, unit: Unit, weapon_set: int) -> int:
    """By the exact mean of the wounds that the shot would remove. NOBODY if it has no shot.

    It tries the enemies in the order of their estimates, until the rest are well below the best.
    """
    prospects, enemies, in_range = _prospects(battle, tables, unit), side_at(battle, 1 - unit.side), 0
    for first in range(enemies.first, enemies.end, LANES):
        gaps = gaps_from(battle, first, unit) - MARGIN
        near, far = load_vector(prospects.near_value, first), load_vector(prospects.far_value, first)
        store_vector(prospects.scores, first, select(gaps <= load_vector(prospects.near, first), near, far))
        in_range |= ((gaps <= unit.role.longest_range) & enemies.standing >> first) << first
    best, most = NOBODY, 0.0
    while in_range:
        number, hope = best_of(enemies, prospects.scores, in_range)
        if hope * _UNDERESTIMATE < most:
            break
        enemy, in_range = unit_at(battle, number), in_range & ~(1 << number)
        table = aim(battle, tables, unit, enemy, weapon_set)[0]
        if table != NO_ATTACK:
            value = capped_mean(tables.words, table, float(enemy.wounds_left)) * entry_of(prospects.shot_wound, number)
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


@inline
def _need_at(battle: Battle, unit: Unit, x: float, y: float) -> float:
    """What the unit would add to the objectives that score in this round, if it stood at a point."""
    need, reach = 0.0, battle.settings.objective_radius + unit.radius + EPSILON
    for number in range(battle.settings.objective_count):
        objective = battle.objectives[number]
        if length(objective.x - x, objective.y - y) <= reach:
            need = max(need, battle.plan.needs_now[number])
    return need


@kernel
def best_charge(battle: Battle, tables: Tables, unit: Unit, distances: int) -> int:
    """With the objective that it would leave or reach. NOBODY if no charge is expected to gain."""
    prospects, enemies, best, most = _prospects(battle, tables, unit), side_at(battle, 1 - unit.side), NOBODY, 0.0
    reach = unit.radius + length_at(tables, unit, distances + at.LONGEST)
    in_reach = near_point(battle.discs, enemies.standing, unit.x, unit.y, reach)
    here = _need_at(battle, unit, unit.x, unit.y)
    while in_reach:
        number, in_reach = pop_lowest(in_reach)
        path = charge_path(battle, unit, unit_at(battle, number))
        chance = charge_chance(tables, unit, distances, path)
        if chance > 0:
            there = _need_at(battle, unit, unit.x + path.ux * path.distance, unit.y + path.uy * path.distance)
            there *= 1 - entry_of(prospects.charge_risk, number)
            value = chance * (entry_of(prospects.charge_value, number) + there - here)
            best, most = (number, value) if value > most else (best, most)
    return best


@kernel
def best_foe(battle: Battle, tables: Tables, unit: Unit) -> int:
    """Of the enemies with which it is locked."""
    return best_of(side_at(battle, 1 - unit.side), _prospects(battle, tables, unit).charge_value, unit.engaged)[0]
