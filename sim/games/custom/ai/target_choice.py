"""Which enemy the heuristic player attacks: the best, the weakest or the nearest."""

from sim.combat.tables import OUT_OF_RANGE, matchup_at, table_at
from sim.dice.sampling import capped_mean, mean
from sim.engine.state import NOBODY, Tables
from sim.games.custom.ai.weights import TIE_RATIO
from sim.games.custom.enums import Targeting
from sim.games.custom.rules.weapon_range import volley_against
from sim.games.custom.state import Battle, Side, Unit, gap
from sim.jit import inline, unsigned


@inline
def preferred_target(battle: Battle, tables: Tables, unit: Unit, theirs: Side, targeting: Targeting) -> int:
    """The best enemy is the one that loses the most points on average. Ties go to the file's order."""
    words = tables.words
    choice, best_score, best_table = NOBODY, 0.0, 0
    for place in range(theirs.standing):
        index = theirs.standing_units[unsigned(place)]
        enemy = battle.units[unsigned(index)]
        row = volley_against(battle, tables, unit, enemy)
        if row == OUT_OF_RANGE:
            continue
        table = table_at(words, matchup_at(words, battle.settings.kinds, unit, enemy), row, enemy)
        if targeting == Targeting.BEST:
            wounds_to_take = max(enemy.wounds_left - enemy.expected_damage, 0.0)
            score = capped_mean(words, table, wounds_to_take) * enemy.points_per_wound
            margin = (score + enemy.points_per_wound) * (TIE_RATIO - 1)
        else:
            score = -float(enemy.wounds_left if targeting == Targeting.WEAKEST else gap(battle, unit, enemy))
            margin = 0.0
        if choice == NOBODY or score > best_score + margin:
            choice, best_score, best_table = index, score, table
    if choice != NOBODY:
        weight = battle.weights[unsigned(unit.side)].overkill_avoidance
        battle.units[unsigned(choice)].expected_damage += weight * mean(words, best_table)
    return choice
