"""What a battle reports to the engine: its series after every turn, and each unit's fate at the end."""

from sim.engine.recording import tally_kills, tally_unit, track
from sim.engine.state import Tables
from sim.engine.tallies import CASUALTIES, SURVIVORS
from sim.games.fire_and_sword.enums import VICTORY_POINTS
from sim.games.fire_and_sword.state import Battle, unit_at
from sim.jit import inline, kernel


@inline
def _track(battle: Battle, tables: Tables, series: int, side: int, level: int) -> None:
    if level != battle.core.layout.series[series].levels[side]:
        track(battle.core, tables, series, side, level)


@inline
def record_turn(battle: Battle, tables: Tables) -> None:
    for side in range(2):
        ours = battle.sides[side]
        _track(battle, tables, CASUALTIES, side, ours.casualties)
        _track(battle, tables, SURVIVORS, side, ours.survivors)
        _track(battle, tables, VICTORY_POINTS, side, ours.victory_points)


@kernel
def finish(battle: Battle, tables: Tables) -> None:
    for number in range(battle.settings.unit_count):
        unit = unit_at(battle, number)
        tally_unit(battle.core, tables, number, unit.fate, unit.start_bases - unit.bases_left, unit.bases_left, 1)
        tally_kills(battle.core, tables, number, unit.kills)
