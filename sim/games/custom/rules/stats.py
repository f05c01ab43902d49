"""What a battle reports to the engine: its series after every turn, and each unit's fate at the end."""

from sim.engine.recording import tally_kills, tally_unit, track
from sim.engine.state import Tables
from sim.engine.tallies import CASUALTIES, SURVIVORS, Fate
from sim.games.custom.state import Battle
from sim.jit import inline, kernel


@inline
def record_turn(battle: Battle, tables: Tables) -> None:
    for side in range(2):
        track(battle.core, tables, CASUALTIES, side, battle.sides[side].casualties)
        track(battle.core, tables, SURVIVORS, side, battle.sides[side].survivors)


@kernel
def finish(battle: Battle, tables: Tables) -> None:
    for index in range(battle.settings.unit_count):
        unit = battle.units[index]
        fate = Fate.FLED if unit.fled else Fate.SURVIVED if unit.models_left else Fate.DESTROYED
        losses = unit.start_models - unit.models_left
        tally_unit(battle.core, tables, index, fate, losses, unit.models_left, 1)
        tally_kills(battle.core, tables, index, unit.kills)
