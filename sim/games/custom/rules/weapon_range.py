"""Whether a unit has an enemy in range, and which volley it would fire."""

from sim.combat.tables import OUT_OF_RANGE, band_at, matchup_at, row_at
from sim.engine.state import Tables
from sim.games.custom.state import Battle, Unit, gap
from sim.jit import inline


@inline
def volley_against(battle: Battle, tables: Tables, unit: Unit, enemy: Unit) -> int:
    """The row of tables that a unit would use against an enemy, or `OUT_OF_RANGE`."""
    matchup = matchup_at(tables.words, battle.settings.kinds, unit, enemy)
    band = band_at(tables.words, matchup, gap(battle, unit, enemy))
    return OUT_OF_RANGE if band == OUT_OF_RANGE else row_at(tables.words, matchup, band, unit, unit.moved)
