"""The range that the heuristic player closes to, with the stance `best_range`."""

from sim.combat.range_bands import UNLIMITED
from sim.combat.tables import BAND_WORDS, BANDS, FAR, FIRST_BAND, INDEX, OUT_OF_RANGE, matchup_at, row_at, table_at
from sim.dice.sampling import mean
from sim.engine.state import Tables
from sim.games.custom.ai.weights import TIE_RATIO
from sim.games.custom.state import Battle, Unit
from sim.jit import kernel


@kernel
def best_range(battle: Battle, tables: Tables, unit: Unit, enemy: Unit) -> int:
    """The longest range that gives the most mean damage, for a unit that stands and attacks.

    `ExactUnit.stops_at` makes the same choice for `--exact`.
    """
    words = tables.words
    matchup = matchup_at(words, battle.settings.kinds, unit, enemy)
    ratio = TIE_RATIO + battle.weights[unit.side].gain_to_close
    best, most = UNLIMITED, 0.0
    for band in range(words[matchup + BANDS] - 1, -1, -1):
        entry = matchup + FIRST_BAND + band * BAND_WORDS
        index = words[entry + INDEX]
        if index != OUT_OF_RANGE:
            damage = mean(words, table_at(words, matchup, row_at(words, matchup, index, unit, 0), enemy))
            if damage > most * ratio:
                best, most = words[entry + FAR], damage
    return best
