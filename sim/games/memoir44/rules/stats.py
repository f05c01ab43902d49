"""The statistics of a battle: its series after every turn, and each unit's fate at the end."""

from sim.engine.recording import count, tally_kills, tally_unit, track
from sim.engine.state import Tables
from sim.engine.tallies import CASUALTIES, SURVIVORS
from sim.games.memoir44.enums import MEDAL_SERIES, Counter
from sim.games.memoir44.state import Battle
from sim.jit import kernel


@kernel
def record_turn(battle: Battle, tables: Tables) -> None:
    for side in range(2):
        track(battle.core, tables, CASUALTIES, side, battle.sides[side].casualties)
        track(battle.core, tables, SURVIVORS, side, battle.sides[side].survivors)
        track(battle.core, tables, MEDAL_SERIES, side, battle.sides[side].medals)


@kernel
def finish(battle: Battle, tables: Tables) -> None:
    for index in range(battle.settings.unit_count):
        unit = battle.units[index]
        tally_unit(battle.core, tables, index, unit.fate, unit.start_figures - unit.figures, unit.figures, 1)
        tally_kills(battle.core, tables, index, unit.kills)
    for side in range(2):
        count(battle.core, tables, Counter.OBJECTIVE_MEDALS, side, battle.sides[side].objective_medals)
